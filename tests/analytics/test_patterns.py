from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pytest
from simulated import daily, file_in, london_and_asia, record, ticket, two_to_one
from support import NOW

from journal_skill.analytics.patterns.findings import patterns
from journal_skill.analytics.patterns.heuristics import hints
from journal_skill.analytics.patterns.lessons import lessons
from journal_skill.model.rules.condition import by_field

EVEN = [1, -1] * 5


def found(trades):
    return [
        (by_field(f.where), "worse" if f.effect < 0 else "better") for f in patterns(record(trades).closed).findings
    ]


def fired(trades):
    return {hint.rule for hint in hints(record(trades))}


def test_nine_trades_are_too_few_and_ten_losses_are_warned_of(j):
    file_in(j, daily([-1] * 10))
    nine = j.call("find_patterns", as_of=(NOW - timedelta(hours=30)).isoformat())
    assert (nine["status"], nine["findings"], nine["tentative"]) == ("insufficient_data", [], [])
    ten = j.call("find_patterns")
    assert ten["status"] == "ok" and [hint["rule"] for hint in ten["tentative"]] == ["low_win_rate"]
    assert ten["tentative"][0]["text"] == "The win rate is low, 0%."
    assert j.call("get_agent_state")["lessons"].startswith(
        "10 trades: 0 won (0%), -1,000.00 USD in all.\nThis loss is more"
    )
    assert j.call("find_patterns", since=str(NOW.date() - timedelta(9)))["status"] == "insufficient_data"


def test_zero_is_a_loss_and_a_missing_indicator_is_null(j):
    file_in(j, daily([1] * 7 + [0] * 3))
    reply = j.call("find_patterns")
    assert (reply["winners"], reply["losers"], reply["rsi_correlation"]) == (7, 3, None)


def test_london_and_asia_are_both_findings(j):
    file_in(j, london_and_asia())
    asia, london = j.call("find_patterns")["findings"]
    assert (asia["where"], asia["effect"], asia["pnl"]) == ({"session": "asia"}, -1.8, {"USD": -800})
    assert (london["where"], london["effect"], london["win_rate"]) == ({"session": "london"}, 1.8, 100)


@pytest.mark.parametrize(
    ("results", "rules"),
    [
        ([1] * 8 + [-1] * 12, set()),
        ([1] * 7 + [-1] * 13, {"low_win_rate"}),
        ([1] * 11 + [-1] * 9, set()),
        ([1] * 12 + [-1] * 8, {"high_win_rate"}),
        ([3, -1] * 5, set()),
        ([3.1, -1] * 5, {"positive_mean_return"}),
        ([1, -3] * 5, set()),
        ([1, -3.1] * 5, {"negative_mean_return"}),
    ],
)
def test_rules_of_thumb_on_results(results, rules):
    assert fired(daily(results)) == rules


@pytest.mark.parametrize("correlation", [-0.31, -0.29, 0.29, 0.31])
def test_rules_of_thumb_on_indicators(correlation):
    results, unrelated = np.array([1, -1] * 6), np.array([1, 1, -1, -1] * 3)
    values = correlation * results + np.sqrt(1 - correlation**2) * unrelated
    missing = [None] * 2
    rsi, band = (50 + 10 * values).tolist() + missing, (0.5 + values / 4).tolist() + missing
    expected = {-0.31: {"rsi_correlation", "bollinger_correlation"}, 0.31: {"rsi_correlation"}}
    assert fired(daily([1, -1] * 7, rsi=rsi, bollinger_position=band)) == expected.get(correlation, set())


@pytest.mark.parametrize(
    ("winners", "losers", "rules"),
    [(5, 20.01, {"short_holds_better"}), (20.01, 5, {"long_holds_better"}), (5.01, 21, set()), (5, 20, set())],
)
def test_short_holds_end_at_five_days_and_long_ones_start_after_twenty(winners, losers, rules):
    assert fired(daily(EVEN, minutes=[1440 * winners, 1440 * losers] * 5)) == rules


@pytest.mark.parametrize(("counts", "fires"), [([3] * 20, False), ([4] + [3] * 19, True), ([9] + [3] * 20, False)])
def test_over_three_a_day_on_the_last_twenty_dates(counts, fires):
    times = [NOW + timedelta(days=2 * day, hours=-n) for day, count in enumerate(counts) for n in range(count)]
    assert ("busy_days" in fired([ticket(n, EVEN[n % 2], time) for n, time in enumerate(times)])) == fires


@pytest.mark.parametrize(
    ("column", "where"),
    [
        (lambda bad, rng: {"mood": "tired" if bad else rng.choice(["calm", "keen"])}, {"mood": "tired"}),
        (lambda bad, rng: {"mistake": "chased"} if bad else {}, {"mistake": "chased"}),
        (lambda bad, rng: {"tags": (rng.choice(["a", "b"]).item(), *["news"] * bad)}, {"tags": "news"}),
        (lambda bad, rng: {"sleep": 5 if bad else rng.integers(6, 9)}, {"sleep": "under 6"}),
        (lambda bad, rng: {"hours": -6 if bad else -rng.integers(3)}, {"hour": "09:00 to 10:00"}),
    ],
)
def test_a_leak_is_named_in_any_kind_of_property(column, where):
    rng, trades = np.random.default_rng(1), []
    for n in range(200):
        own = column(bad := n % 4 == 0, rng)
        opened = NOW + timedelta(days=n, hours=int(own.pop("hours", 0)))
        trades.append(ticket(n, two_to_one(rng, -0.8 if bad else 0.6), opened, **own))
    same_trades = {"hour": "08:00 to 12:00"} if "hour" in where else where
    assert found(trades)[0] in [(where, "worse"), (same_trades, "worse")]


def test_a_weekday_and_a_pair_are_named_and_a_bystander_is_not():
    rng = np.random.default_rng(2)
    friday = [(NOW - timedelta(days=210 - n)).weekday() == 4 for n in range(210)]
    trades = daily([two_to_one(rng, -0.9 if bad else 0.7) for bad in friday])
    assert found(trades) == [({"weekday": "Friday"}, "worse")]
    setups = [(n % 2, n // 2 % 2) for n in range(400)]
    crossed = daily(
        [two_to_one(rng, -0.7 if a == b else 0.8) for a, b in setups],
        strategy=["AB"[a] for a, _ in setups],
        regime=[("calm", "wild")[b] for _, b in setups],
    )
    assert found(crossed) and all(list(where) == ["strategy", "regime"] for where, _ in found(crossed))
    asia = [n % 3 == 0 for n in range(300)]
    trades = daily(
        [two_to_one(rng, -0.8 if bad else 0.7) for bad in asia],
        session=["asia" if bad else "london" for bad in asia],
        mood=["tired" if rng.random() < (0.8 if bad else 0.1) else "calm" for bad in asia],
    )
    assert [list(where) for where, _ in found(trades)] == [["session"]] * 2


def test_what_restates_the_outcome_is_no_finding():
    rng = np.random.default_rng(3)
    results = [two_to_one(rng, 0) for _ in range(120)]
    restated = {
        "outcome": ["good" if r > 0 else "bad" for r in results],
        "ergebnis": ["Gewinn" if r > 0 else "Verlust" for r in results],
        "punkte": [round(10 * r) for r in results],
        "exit reason": [rng.choice(["time", "level" if r > 0 else "rule"]) for r in results],
    }
    labels = {"comment": [rng.choice(["", "[tp]" if r > 0 else "[sl]"]) for r in results]}
    labels |= {"tags": [("winner",) if r > 0 else () for r in results], "mae": [min(r, 0) for r in results]}
    result = patterns(record(daily(results, **restated, **labels)).closed)
    assert (result.findings, result.left_out) == ([], sorted(restated))


def test_a_position_of_many_tickets_is_one_piece_of_evidence():
    others = daily([1, -1] * 15, strategy="A")
    together = [ticket(f"x{n}", -1, NOW + timedelta(seconds=n), strategy="B") for n in range(30)]
    apart = [ticket(f"x{n}", -1, NOW + timedelta(days=n), strategy="B") for n in range(30)]
    assert found(others + together) == [] and ({"strategy": "B"}, "worse") in found(others + apart)


def test_a_win_rate_that_sizes_pay_for_is_no_finding_and_one_huge_loss_counts_in_full():
    trend, scalp = ([8] + [-1] * 8) * 10, ([0.25] * 8 + [-2]) * 10
    assert found(daily(trend + scalp, strategy=["Trend"] * 90 + ["Scalp"] * 90)) == []
    trades = daily([0.1] * 39 + [-20] + [1, -1] * 20, strategy=["Premium"] * 40 + ["Other"] * 40)
    assert ({"strategy": "Premium"}, "better") not in found(trades)
    assert "Outsized losses cost 1,700.00 USD beyond 300.00 USD each" in lessons(record(trades))


def test_noise_with_wild_results_and_lucky_days_rarely_has_a_finding():
    rng, alarms = np.random.default_rng(4), 0
    blank = [ticket(n, 1, NOW + timedelta(days=n // 5, hours=n % 5)) for n in range(100)]
    for _ in range(60):
        results = rng.standard_t(2, 100) + np.repeat(rng.normal(0, 1, 20), 5)
        named = rng.integers(3, size=(100, 2)).astype(str).tolist()
        trades = zip(blank, map(Decimal, results), named, strict=True)
        alarms += bool(found([replace(t, pnl=r, pnl_r=r, strategy=a, regime=b) for t, r, (a, b) in trades]))
    assert alarms <= 5
