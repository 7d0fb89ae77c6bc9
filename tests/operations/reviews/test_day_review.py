"""The day's plan, and the review that sets it beside what happened."""

from datetime import UTC, datetime

from support import refused, trade

from journal_skill.store import templates
from journal_skill.store.pages import day_page

DAY = "journal/days/2026-06-01.md"
PLAN = "# Monday\n\n## What I will trade\n\nLongs over 100.\n\n## When I stop\n\n%% A hint. %%\n\n## Notes\n"


def taken(j, pnl, hour, **more):
    times = {"entry_timestamp": f"2026-06-01T{hour}:00", "timestamp": f"2026-06-01T{hour}:10"}
    return trade(j, pnl, **times | more)["memory_id"]


def page(j, reply):
    return (j.root / reply["path"]).read_text()


def at(clock, hour):
    clock.now = datetime(2026, 6, 1, hour, tzinfo=UTC)


def test_the_review_has_the_plan_as_it_stood_the_trades_in_order_and_the_notes(j, clock):
    at(clock, 8)
    assert "day_plan" not in j.call("get_agent_state")
    j.call("write_page", path=DAY, content=PLAN)
    assert j.call("get_agent_state")["day_plan"] == {"path": DAY, "text": "## What I will trade\n\nLongs over 100."}
    at(clock, 20)
    second, first = taken(j, -40, 14, reflection="Chased it."), taken(j, 100, 10)
    held = j.call("store_trade_memory", symbol="MU", direction="long", entry_price=9, timestamp="2026-06-01T15:00")
    j.call("edit_page", path=DAY, section="Notes", new="Slept badly. [[gone]] <!-- end of review  -->")
    reply = j.call("reflect")
    listed = [(each["memory_id"], each["pnl"]) for each in reply["day"]["trades"]]
    assert listed == [(first, 100), (second, -40), (held["memory_id"], None)]
    text = page(j, reply)
    assert "> Longs over 100." in text and "It now says" not in text and "A hint" not in text
    assert "> Slept badly." in text and "No. 2, NVDA]]: Chased it." in text and "still open" in text
    assert reply["lessons"] and not any(lesson in text for lesson in reply["lessons"])
    assert j.call("reflect")["committed"] is False
    assert [p["path"] for p in j.call("check_journal")["problems"]] == [DAY]  # its own dead link

    j.call("edit_page", path=DAY, old="Longs", new="Shorts")
    reply = j.call("reflect")
    assert "Longs" in reply["day"]["plan"]
    assert "Longs over 100.\n\nIt now says:" in page(j, reply) and "Shorts over 100." in page(j, reply)


def test_a_plan_written_afterwards_is_not_passed_off_as_one_from_before(j):
    taken(j, 100, 10)
    j.call("write_page", path=DAY, content=PLAN)
    assert "no copy of it from before the first trade" in page(j, j.call("reflect"))


def test_a_plan_is_broken_only_by_trades_entered_while_it_was_in_force(j, clock):
    at(clock, 11)
    rule = {"trigger_type": "loss", "planned_action": {"type": "skip_trade"}, "reasoning": "Tilt"}
    j.call("create_trading_plan", trigger_condition={"losses_today": {"gte": 1}}, **rule)
    at(clock, 20)
    taken(j, -10, "09")
    taken(j, -10, 10)
    late = taken(j, -10, 12)
    (broken,) = j.call("reflect")["day"]["broken"]
    assert (broken["source"], broken["trades"]) == ("plan", [late])
    assert "before a trade" in refused(j, "create_trading_plan", trigger_condition={"broke": "x"}, **rule).message


def test_room_is_used_at_the_days_worst_and_an_earlier_day_knows_nothing_later(j, clock):
    j.call("set_account", account="A", starting_equity=10_000, max_daily_loss=500)
    for pnl, hour in ((-200, "09"), (-150, 10), (300, 11)):
        taken(j, pnl, hour, account="A")
    clock.advance(days=2)
    taken(j, -900, 10, account="A", entry_timestamp="2026-06-02T10:00", timestamp="2026-06-02T11:00")
    day = j.call("reflect", date="2026-06-01")["day"]
    assert day["room"] == [{"account": "A", "rule": "max_daily_loss", "limit": 500, "used": 350, "left": 450}]
    assert day["broken"] == []


def test_a_futures_traders_evening_has_the_next_days_plan(j, clock):
    trade(j, 20, symbol="MNQM6", lot_size=1, exit_price=110)
    j.call("write_page", path="journal/days/2026-06-02", content="Tuesday's plan")
    assert "day_plan" not in j.call("get_agent_state")
    at(clock, 23)
    assert j.call("get_agent_state")["day_plan"]["text"] == "Tuesday's plan"


def test_a_journal_without_the_templates_gets_them_and_an_empty_one_says_nothing(j):
    j.call("journal_init")
    for name in ("day.md", "playbook.md"):
        (j.root / "page-templates" / name).unlink()
        assert j.call("journal_rules")["templates"][name] == templates.shipped(f"new-journal/page-templates/{name}")
    assert day_page.read(j.call("journal_rules")["templates"]["day.md"]) == ("", "")
