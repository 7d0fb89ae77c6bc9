from datetime import timedelta

import numpy as np
import pytest
from simulated import daily, file_in, record, ticket, two_to_one
from support import NOW, trade

from journal_skill.analytics.patterns.biases import biases, nth_of_day
from journal_skill.analytics.patterns.habits import revenge_on


def losses(sizes, apart=10, **more):
    start = NOW - timedelta(minutes=apart * len(sizes))
    return [
        ticket(n, -1, start + timedelta(minutes=apart * n), minutes=5, quantity=size, **more)
        for n, size in enumerate(sizes)
    ]


def test_losses_at_doubling_size_are_an_episode_until_the_day_ends():
    closed = record(losses([1, 2, 4, 8, 16, 32])).closed
    episode = revenge_on(closed, NOW)
    assert episode.trades.ids() == [f"t{n}" for n in range(6)]
    assert episode.text == "6 losses in 55 minutes, while the size grew 32-fold"
    assert revenge_on(closed, NOW + timedelta(hours=10)) is None
    assert revenge_on(closed, NOW - timedelta(minutes=40)) is None


@pytest.mark.parametrize("trades", [[], losses([1, 4]), losses([1] * 6), losses([1, 2, 4], 60), losses([1, 2, 4], 0)])
def test_two_losses_a_steady_size_a_pause_or_one_split_order_is_no_episode(trades):
    assert revenge_on(record(trades).closed, NOW + timedelta(hours=1)) is None


def test_overlapping_losses_are_an_episode_and_one_position_scaled_into_is_not():
    def episode(held):
        start = NOW - timedelta(hours=2)
        trades = [ticket(n, -1, start + timedelta(minutes=8 * n), held(n), 2**n) for n in range(6)]
        return revenge_on(record(trades).closed, NOW)

    assert episode(lambda n: 15).losses == 6 and episode(lambda n: 60 - 8 * n) is None


def test_an_episode_is_flagged_at_once_with_its_trades_and_cost(j):
    file_in(j, losses([1, 2, 4, 8, 16, 32]))
    revenge, *others = j.call("get_behavioral_analysis")["biases"]
    assert (revenge["bias"], revenge["detected"], revenge["cost"]) == ("revenge_trading", True, 63)
    assert revenge["trades"] == [f"t{n}" for n in range(6)] and not any(bias["detected"] for bias in others)
    assert j.call("get_agent_state")["recommended_action"] == "stop_trading"
    habit, mood = j.call("recall_memories", memory_types=["procedural", "affective"])["memories"]
    assert habit["memory_id"] == "habit:revenge_trading" and "6 losses in a row" in mood["text"]


@pytest.mark.parametrize("habit", [None, "larger", "quicker", "disposition_effect", "overtrading"])
def test_each_habit_is_found_and_no_other(habit):
    rng, trades, lost = np.random.default_rng(0), [], False
    for day in range(60):
        time = NOW + timedelta(days=day, hours=-14)
        for nth in range(5):
            time += timedelta(minutes=5 if habit == "quicker" and lost else rng.uniform(5, 150))
            r = two_to_one(rng, -0.8 if habit == "overtrading" and nth >= 3 else 0.3)
            held = rng.uniform(10, 40) * (2 if habit == "disposition_effect" and r < 0 else 1)
            size = round(rng.uniform(90, 110) * (1.5 if habit == "larger" and lost else 1))
            trades.append(ticket(len(trades), r, time, held, size))
            time, lost = time + timedelta(minutes=held), r < 0
    expected = "revenge_trading" if habit in ("larger", "quicker") else habit
    assert [bias.bias for bias in biases(record(trades).closed) if bias.detected] == [expected] * bool(habit)


def test_holding_and_sizing_figures(j):
    file_in(j, daily([2, -1] * 2, minutes=[10, 30] * 2, quantity=[50, 150] * 2))
    (row,) = j.call("get_behavioral_analysis")["behaviors"]
    assert (row["avg_hold_winners"], row["avg_hold_losers"], row["disposition_ratio"]) == (600, 1800, 3)
    assert (row["lot_sizing_variance"], row["kelly_fraction_suggested"], row["sample_size"]) == (0.25, None, 4)


def test_an_empty_journal_has_a_state_and_no_invented_figure(j):
    state = j.call("get_agent_state")
    assert [state[name] for name in ("current_equity", "peak_equity", "drawdown_pct", "risk_appetite")] == [None] * 4
    assert state["confidence_level"] == 0.5 and "starting_equity" in state["notes"][0]
    assert not any(bias["detected"] for bias in j.call("get_behavioral_analysis")["biases"])
    assert j.call("recall_memories", memory_types=["procedural", "affective"])["memories"] == []


def test_state_follows_trade_time_and_a_withdrawal_is_no_drawdown(j):
    j.call("journal_init", starting_equity=9900)
    for days_ago, pnl in ((3, -500), (2, -300), (1, -200), (80, 100)):
        trade(j, pnl, days_ago)
    state = j.call("get_agent_state")
    assert (state["consecutive_losses"], state["consecutive_wins"], state["recommended_action"]) == (
        3,
        0,
        "reduce_size",
    )
    assert (state["current_equity"], state["peak_equity"], state["drawdown_pct"]) == (9000, 10_000, 0.1)
    assert (state["risk_appetite"], state["confidence_level"]) == (0.75, round(0.55 * 0.9**3, 4))
    j.call("record_transfer", amount=-4500)
    state = j.call("get_agent_state")
    assert (state["current_equity"], state["drawdown_pct"]) == (4500, 0.1)


def test_a_days_trades_are_numbered_when_the_next_days_future_comes_between_them(j):
    evening = NOW.replace(hour=22, minute=10) - timedelta(days=4)  # after 18:00 in New York, and before midnight
    trades = daily([1, -1] * 8)[:10] + [
        ticket(f"late{n}", 1, evening + timedelta(minutes=20 * n), minutes=5, symbol=symbol)
        for n, symbol in enumerate(["MNQM6", "NVDA", "MNQM6", "NVDA", "NVDA"])
    ]
    assert nth_of_day(record(trades).closed)[-5:].tolist() == [1, 1, 2, 2, 3]
    file_in(j, trades)
    assert j.call("get_agent_state")["consecutive_wins"] == 5
