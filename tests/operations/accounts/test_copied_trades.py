"""A trader who copies each trade to several accounts, one of them twice the size."""

import pytest
from prop_accounts import check, evaluation, mnq, room, state

LOTS = {"A": 1, "B": 1, "C": 2}


@pytest.fixture
def copier(j):
    for name, lots in LOTS.items():
        evaluation(j, name, starting_equity=50_000 * lots, max_drawdown=2000 * lots)
    for day, pnl in enumerate([100, -120, -110, 90, -130], start=4):
        for name, lots in LOTS.items():
            mnq(j, f"2026-05-{day:02}T10:00", pnl * lots, name, lots)
    return j


def test_one_check_gives_the_size_for_each_account_and_shows_each_trade_once(copier):
    checked = check(copier, 10, account=None)
    assert len({each["time"] for each in checked["similar_trades"]}) == 3
    small, large = (int(50_000 * lots * checked["size_multiplier"] / 100 / 20) for lots in (1, 2))
    assert 0 < checked["quantity"] == small < large
    assert f"take at most {small} in A, {small} in B, {large} in C." in " ".join(checked["reasons"])
    assert "take at most" not in " ".join(copier.call("check_trade", symbol="MNQM6")["reasons"])


def test_the_larger_accounts_usual_size_is_not_oversized(copier):
    assert "Oversized" not in state(copier, account=None)["lessons"]
    mnq(copier, "2026-05-11T10:00", -400, "A", 2)
    assert "Oversized trades cost 200.00 USD" in state(copier, account=None)["lessons"]
    tried = copier.call("what_if", skip_when=["size_vs_usual >= 2"])
    assert (tried["trades"], tried["saved"]) == (1, 400)


def test_a_profit_after_the_floor_was_touched_does_not_pass(j):
    evaluation(j, max_drawdown=2000, drawdown_type="end_of_day", profit_target=3000)
    mnq(j, "2026-05-04T10:00", -2100)
    mnq(j, "2026-05-05T10:00", 6000)
    assert state(j)["profit_target"] == {"target": 3000, "profit": 3900, "left": 0, "reached": False}
    assert room(j, "max_drawdown") == (2000, 0)
