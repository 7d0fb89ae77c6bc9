"""Each fact has one meaning, for a rule, a limit, a filter and a group."""

import pytest
from books import performance, round_trip


def skip_when(j, *conditions):
    when = "".join(f'  - "{condition}"\n' for condition in conditions)
    j.call("write_page", path="journal/plans/p.md", content=f"---\ntype: plan\naction: skip_trade\nwhen:\n{when}---\n")


def fires(j, **arguments):
    return bool(j.call("check_active_plans", **arguments)["triggered"])


def traded(j, day, *results, **more):
    """One an hour from 09:00, each held for ten minutes."""
    for hour, pnl in enumerate(results, 9):
        round_trip(j, "KO", pnl, f"{day}T{hour:02}:00", f"{day}T{hour:02}:10", **more)


def test_four_losing_tickets_are_one_loss_for_plans_and_limits(j):
    for ticket in range(4):
        traded(j, "2026-06-01", -10, trade_id=f"t{ticket}")
    skip_when(j, "consecutive_losses >= 2")
    state = j.call("get_agent_state")
    assert (state["consecutive_losses"], state["limits"]["max_consecutive_losses"]["used"]) == (1, 1)
    assert not fires(j)


def test_a_result_of_zero_neither_extends_nor_ends_a_losing_streak(j):
    traded(j, "2026-06-01", -10, 0, 0)
    state = j.call("get_agent_state")
    assert (state["consecutive_losses"], state["recommended_action"]) == (1, "normal")
    assert performance(j)["overall"]["win_rate"] == 0


def test_a_long_streak_is_counted_whole(j):
    for day in range(1, 11):
        traded(j, f"2026-05-{day:02}", *[-1] * 8)
    assert j.call("get_agent_state")["consecutive_losses"] == 80


def test_a_rule_on_a_losing_streak_ends_with_the_day_of_the_latest_loss(j, clock):
    skip_when(j, "consecutive_losses >= 2")
    traded(j, "2026-05-29", -10)
    traded(j, "2026-06-01", -10)
    assert j.call("check_trade", symbol="KO")["verdict"] == "skip"
    clock.advance(days=12)
    assert j.call("check_trade", symbol="KO")["verdict"] != "skip"
    assert j.call("get_agent_state")["consecutive_losses"] == 2


def test_a_bare_date_has_no_hour(j):
    skip_when(j, "hour >= 20")
    assert fires(j, as_of="2026-06-01T21:00")
    assert j.call("check_active_plans", as_of="2026-06-01")["pending"][0]["needs"] == ["hour"]


@pytest.mark.parametrize(
    ("fact", "now", "before_each"),
    [
        ("trades_today", 4, {"0": 2, "1": 1, "2": 1, "3": 1}),
        ("losses_today", 3, {"0": 3, "1": 1, "2": 1}),
        ("pnl_today", -40, {"-10": 1, "0": 2, "10": 1, "20": 1}),
        ("consecutive_losses", 3, {"0": 2, "1": 2, "2": 1}),
        ("consecutive_wins", 0, {"0": 4, "1": 1}),
        ("minutes_since_loss", 170, {"50": 2, "4310": 1, "4370": 1, "(none)": 1}),
        ("drawdown_pct", 0.08, {"0": 1, "0.02": 1, "0.03": 1, "0.04": 1, "0.05": 1}),
    ],
)
def test_a_fact_is_what_was_known_just_before_the_entry(j, fact, now, before_each):
    j.call("journal_init", starting_equity=1000)
    traded(j, "2026-05-29", -40)
    traded(j, "2026-06-01", 20, -10, -20, -30)
    groups = performance(j, group_by=fact)["groups"]
    assert {name: group["trade_count"] for name, group in groups.items()} == before_each
    for value, count in before_each.items():
        if value != "(none)" and fact != "drawdown_pct":
            assert j.call("list_trades", where=[f"{fact} = {value}"])["total"] == count
    skip_when(
        j, f"{fact} > {max(now - 0.001, 0) if fact == 'drawdown_pct' else now - 0.001}", f"{fact} < {now + 0.001}"
    )
    assert fires(j)


def test_size_is_set_against_the_usual_one_in_that_underlying(j):
    for day, size in ((4, 100), (5, 100), (6, 300)):
        traded(j, f"2026-05-0{day}", 5, lot_size=size)
    assert list(performance(j, group_by="size_vs_usual")["groups"]) == ["1", "3", "(none)"]
    skip_when(j, "size_vs_usual > 2")
    verdicts = [j.call("check_trade", symbol="KO", lot_size=size)["verdict"] for size in (200, 250)]
    assert verdicts[0] != "skip" == verdicts[1]
    assert "Give lot_size." in " ".join(j.call("check_trade", symbol="KO")["reasons"])


def test_filters_take_the_conditions_that_rules_do(j):
    traded(j, "2026-05-04", 1, 2, 4, session="asia", tags=["fomo", "late"])
    round_trip(j, "MNQM6", 8, "2026-05-05T10:00", "2026-05-05T11:00", session="london")
    asked = {
        "session != asia": 8,
        "symbol = MNQ | AMD": 8,
        "symbol = AMD, MNQ or MU": 8,
        "hour < 10": 1,
        "hour >= 10:30": 4,
        "tags = fomo": 7,
        "tags != fomo": 8,
        "weekday = tue": 8,
    }
    assert {line: performance(j, where=[line])["net"] for line in asked} == asked
