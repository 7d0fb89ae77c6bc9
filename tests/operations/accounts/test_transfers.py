"""Money that leaves an account lowers its equity."""

import pytest

from journal_skill import JournalError


def equity(j):
    return j.call("get_agent_state")["current_equity"]


def trade(j, **more):
    j.call("remember_trade", symbol="KO", direction="long", pnl=20, timestamp="2026-03-20", **more)


@pytest.mark.parametrize("kind", ["transfer", "fee", "payout", "dividend"])
def test_money_out_of_an_unknown_account_is_refused(j, kind):
    j.call("set_account", account="IBKR", starting_equity=50000)
    with pytest.raises(JournalError, match="Give one of IBKR"):
        j.call("record_transfer", account="Interactive Brokers", amount=-30000, kind=kind)
    assert j.call("list_accounts")["names"] == ["IBKR"]


def test_an_account_that_has_only_trades_is_known_and_a_deposit_opens_one(j):
    trade(j, account="Cash")
    assert j.call("record_transfer", account="cash", amount=-5)["committed"]
    assert j.call("record_transfer", account="New", amount=5)["committed"]


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        ([-30000], 20000),
        ([50000, -30000], 20000),
        ([49990, -30000], 20000),
        ([-30000, 10000], 30000),
        ([-30000, 30000], 50000),
        ([60000, -10000], 50000),
        ([20000, 30000], 50000),
    ],
)
def test_withdrawals_before_the_first_trade_count_unless_they_made_the_start(j, amounts, expected):
    j.call("journal_init", starting_equity=50000)
    for day, amount in enumerate(amounts, 1):
        j.call("record_transfer", amount=amount, timestamp=f"2026-03-0{day}")
    assert equity(j) == expected
    trade(j)
    assert equity(j) == expected + 20


@pytest.mark.parametrize(("amount", "note"), [(300, "withdrawal to bank"), (300, "Withdrew"), (-300, "a deposit")])
def test_a_note_that_says_the_opposite_of_the_sign_is_refused(j, amount, note):
    with pytest.raises(JournalError, match=f"give amount {-amount}\\."):
        j.call("record_transfer", amount=amount, note=note)
    assert j.call("record_transfer", amount=-amount, note=note)["committed"]


@pytest.mark.parametrize(
    ("amount", "note"),
    [(300, "withdrawal reversed"), (300, "deposit, withdrawn from savings"), (-300, "bounced deposit")],
)
def test_a_note_that_explains_itself_is_taken(j, amount, note):
    assert j.call("record_transfer", amount=amount, note=note)["amount"] == amount
