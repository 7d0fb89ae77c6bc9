"""The running facts agree with the finished ones, and chance is seldom taken for a rule that works."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pytest
from simulated import record, ticket
from support import NOW

from journal_skill import Journal
from journal_skill.analytics.facts import before_entries
from journal_skill.analytics.scenarios.obeying import caught
from journal_skill.analytics.scenarios.what_if import Change, Trial
from journal_skill.model.rules.facts import FROM_RECORD
from journal_skill.model.rules.grammar import parse_conditions

RULES = {
    "trades_today": ">= 3",
    "losses_today": ">= 2",
    "pnl_today": "<= -150",
    "consecutive_losses": ">= 2",
    "consecutive_wins": ">= 4",
    "minutes_since_loss": "< 200",
    "size_vs_usual": "> 1.4",
    "drawdown_pct": ">= 0.1",
}


@pytest.fixture(scope="module")
def untidy(tmp_path_factory):
    """Tickets, copies, overlaps, scratches, a future's day, bare dates, partial exits, open trades and transfers."""

    rng, root = np.random.default_rng(0), tmp_path_factory.mktemp("untidy")
    rows, time = ["id,symbol,account,direction,opened,closed,quantity,pnl"], NOW.replace(tzinfo=None) - timedelta(60)
    for n in range(250):
        time += timedelta(minutes=int(rng.integers(15, 500)))
        symbol, dated = rng.choice(["KO", "MESM6"]), rng.random() < 0.05
        for copy, account in enumerate(("a", rng.choice(["a", "b"]))[: rng.integers(1, 3)]):
            times = time + timedelta(seconds=copy), time + timedelta(minutes=int(rng.exponential(90)) + 1)
            opened, closed = (moment.date() if dated else moment for moment in times)
            result = rng.choice([-120, -40, 0, 60, 150])
            rows.append(f"t{n}-{copy},{symbol},{account},long,{opened},{closed},{rng.integers(1, 5)},{result}")
    (source := root / "trades.csv").write_text("\n".join(rows))
    with Journal(root / "journal", clock=lambda: NOW) as j:
        j.call("journal_init", starting_equity=5000)
        j.call("import_trades", path=str(source))
        for days, amount in ((50, 3000), (30, -4000)):
            at = (NOW - timedelta(days)).isoformat()
            j.call("record_transfer", amount=amount, account="a", timestamp=at)
            held = j.call(
                "store_trade_memory", symbol="PG", direction="long", entry_price=50, lot_size=90, timestamp=at
            )
            later = (NOW - timedelta(days, hours=-3)).isoformat()
            j.call("remember_trade", trade_id=held["memory_id"], exit_price=45, lot_size=40, timestamp=later)
        yield j._bookkeeper.books().record()


@pytest.mark.parametrize("fact", FROM_RECORD)
@pytest.mark.parametrize("also", [[], ["hour >= 9"]])
def test_each_decision_is_the_one_that_the_record_of_the_kept_trades_gives(untidy, fact, also):
    first, *others = where = parse_conditions([f"{fact} {RULES[fact]}", *also])
    skipped = caught(untidy, where, 0)
    kept = replace(untidy.only(~np.isin(untidy.trades.slots, untidy.entered.slots[skipped])), all_cash=untidy.all_cash)
    facts = replace(before_entries(untidy, untidy.entered), record=kept)
    expected = first.holds_for(facts.for_rules(fact)) & (not others or untidy.entered.hour >= 9)
    assert 5 < skipped.sum() < len(skipped) - 5
    assert skipped.tolist() == expected.tolist()


def noise(rng, count=150, mean=0.0, dips=False):
    """No stops, sizes that vary tenfold, and days that share their luck."""
    trades, moods = [], rng.normal(0, 0.2, count)
    for n in range(count):
        size, walk = round(100 * rng.lognormal(0, 0.8)) + 1, np.cumsum(rng.normal(0, 0.1, 100))
        r = round(walk[-1] + (0 if dips else mean + moods[n // 5]), 2)
        opened = NOW + timedelta(days=n // 5, hours=n % 5)
        made = replace(BLANK, id=f"t{n}", opened=opened, closed=opened + timedelta(minutes=30), quantity=Decimal(size))
        dip = Decimal(f"{size * min(walk.min(), r, 0):.2f}") if dips else None
        trades.append(replace(made, exit_price=Decimal(f"{100 + r:.2f}"), mae=dip))
    return record(trades)


BLANK = ticket(0, 0, NOW, stop=False)


def test_noise_is_seldom_beyond_chance_at_any_size_or_for_a_trader_who_loses():
    rng = np.random.default_rng(1)
    records = [noise(rng, mean=mean) for mean in (0, -0.3) for _ in range(40)]
    for rule in (
        "size_vs_usual >= 2",
        "hour >= 19",
        "weekday = Monday",
        "minutes_since_loss < 45",
        "consecutive_wins >= 3",
    ):
        alarms = [Trial(each, Change(parse_conditions([rule]), 0, None)).whole.beyond_chance for each in records]
        assert None not in alarms and sum(alarms[:40]) <= 4, rule
        assert "size" in rule or sum(alarms[40:]) <= 4, rule  # a loser's large trades do lose more


def test_a_stop_on_a_random_walk_is_seldom_beyond_chance():
    rng = np.random.default_rng(2)
    records = [noise(rng, dips=True) for _ in range(40)]
    for cap in (100, 400):
        alarms = [Trial(each, Change(None, 0, cap)).whole.beyond_chance for each in records]
        assert None not in alarms and sum(alarms) <= 4
