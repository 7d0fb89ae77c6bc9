"""A replay takes each moment's standing from running totals, and must find what the record of that moment shows."""

import random
from datetime import timedelta

import numpy as np
import pytest
from import_support import load
from support import NOW

from journal_skill.analytics.risk import limits, replay
from journal_skill.analytics.risk.allowance import allowances
from journal_skill.analytics.risk.situation import Situation

START = NOW.replace(tzinfo=None) - timedelta(days=60)


def whole_trades(rng, count):
    """They overlap, some have no stop or are in another currency (one has no rate), and
    losses come in quick runs at growing size."""
    yield "opened,closed,symbol,direction,quantity,entry_price,exit_price,stop_price,currency"
    at, size = START, 10
    for n in range(count):
        at += timedelta(minutes=rng.choice([7, 7, 7, 9, 1500]), seconds=n)
        closed, size = at + timedelta(minutes=rng.choice([2, 2, 2, 2, 90, 3000])), 10 if size > 100 else 2 * size
        prices = f"100,{100 + rng.choice([-3, -2, -1, 6])},{rng.choice([97, 97, ''])}"
        currency = "USD" if n % 5 else rng.choice(["EUR", "EUR", "CHF", "TWD"])
        yield f"{at},{closed},{rng.choice(['AMD', 'AMD', 'KO'])},long,{size},{prices},{currency}"


def spreads_and_partial_exits(rng):
    yield "time,symbol,side,quantity,price,effect"
    for n in range(4):
        at, price = START + timedelta(days=5 * n, hours=rng.randrange(24)), rng.choice([1, 5])
        yield from (
            f"{at},XYZ261218P{100 + n},sell,1,3,open",
            f"{at},XYZ261218P{90 + n},buy,1,2,open",
            f"{at + timedelta(days=1)},XYZ261218P{100 + n},buy,1,{price},close",
            f"{at + timedelta(days=1, seconds=20)},XYZ261218P{90 + n},sell,1,1,close",
            f"{at + timedelta(days=1, seconds=10)},MSFT,buy,20,100,open",
            f"{at + timedelta(days=2)},MSFT,sell,10,{97 + price},close",
            f"{at + timedelta(days=3)},MSFT,sell,10,101,close",
        )


def what_advice_reads(situation):
    used = [room.used for room in limits.standing(situation) if not np.isnan(room.limit)]
    for allowed in allowances(situation):
        used += [allowed.money, allowed.rooms.floor.level, allowed.rooms.is_over, len(list(allowed.stops()))]
        used += what_advice_reads(allowed.situation) if allowed.situation is not situation else []
    return [*used, situation.equity.current, situation.evidence_count, situation.revenge and situation.revenge.growth]


def compare_each_moment(monkeypatch):
    """From here on, a replay reads the record as it stood. Returns the moments that it has found alike both ways."""
    situations, compared = replay.situations, []

    def as_it_stood(record, times):
        for past in situations(record, times):
            whole = Situation(record.as_of(past.now), past.now)
            assert what_advice_reads(past) == pytest.approx(what_advice_reads(whole), nan_ok=True)
            compared.append(whole)
            yield whole

    monkeypatch.setattr(replay, "situations", as_it_stood)
    return compared


@pytest.mark.parametrize("seed", range(3))
def test_running_totals_agree_with_the_record_as_it_stood(j, monkeypatch, seed):
    rng = random.Random(seed)
    j.call("journal_init", starting_equity=20_000)
    if seed == 1:
        text = (settings := j.root / "settings.md").read_text()
        for name in ("max_trades_per_day", "max_consecutive_losses"):
            settings.write_text(text := text.replace(f"{name}:\n", f"{name}: 3\n"))
    load(j, *whole_trades(rng, 100))
    if seed:
        load(j, *spreads_and_partial_exits(rng), name="fills.csv")
    j.call("record_transfer", amount=-3000, timestamp=(START + timedelta(days=9)).isoformat())
    quick, compared = j.call("replay"), compare_each_moment(monkeypatch)
    assert j.call("replay") == quick
    assert quick["trades"] >= 100
    assert len(compared) > 80 and quick["advised"] != quick["advised_by_edge_alone"]
    assert seed or any(situation.revenge for situation in compared)
    latest = j.call("replay", since=(START + timedelta(days=16)).isoformat())
    assert 0 < latest["trades"] < quick["trades"] / 2


@pytest.mark.parametrize("floor", ["static", "end_of_day", "trailing"])
def test_running_totals_agree_in_accounts_with_rules(j, monkeypatch, floor):
    rng = random.Random(floor)
    for name, most in (("Small", 300), ("Large", 9000)):
        rules = {"max_drawdown": most, "max_daily_loss": most / 2, "drawdown_type": floor}
        j.call("set_account", account=name, starting_equity=20_000, **rules)
        load(j, *whole_trades(rng, 50), name=f"{name}.csv", account=name)
    load(j, *spreads_and_partial_exits(rng), name="fills.csv", account="Large")
    j.call("record_transfer", account="Small", kind="reset", amount=80, timestamp=f"{START + timedelta(days=5)}")
    j.call("record_transfer", account="Large", kind="payout", amount=500, timestamp=f"{START + timedelta(days=7)}")
    questions = ({}, {"account": "Small"}, {"account": "Large"})
    quick, compared = [j.call("replay", **asked) for asked in questions], compare_each_moment(monkeypatch)
    assert [j.call("replay", **asked) for asked in questions] == quick
    assert {rooms.is_over for situation in compared for rooms in situation.accounts} == {True, False}


def test_a_plan_counts_from_when_it_was_made_until_it_ran_out(j, clock):
    clock.now = NOW - timedelta(days=50)
    j.call("create_trading_plan", trigger_type="market_condition", trigger_condition={"symbol": "KO"},
           planned_action={"type": "skip"}, reasoning="Results are due", expiry_days=3)  # fmt: skip
    clock.now = NOW
    days = (NOW - timedelta(days=ago, hours=1) for ago in range(45, 53))
    rows = (f"{day},{day + timedelta(minutes=5)},KO,long,1,100,102" for day in days)
    load(j, "opened,closed,symbol,direction,quantity,entry_price,exit_price", *rows)
    assert j.call("replay")["verdicts"]["skip"]["trades"] == 3
