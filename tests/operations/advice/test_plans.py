import pytest
from support import refused, trade


def plan(j, condition, action='{"type": "skip_trade"}', **more):
    arguments = {"trigger_type": "market_condition", "reasoning": "It has cost me before."} | more
    return j.call("create_trading_plan", trigger_condition=condition, planned_action=action, **arguments)


def fires(j, **facts):
    return bool(j.call("check_active_plans", **facts)["triggered"])


@pytest.mark.parametrize(
    "condition", [{"price_below": 95}, '{"price": {"lt": 95}}', {"price": "< 95"}, {"price": "under 95"}]
)
def test_a_plan_that_lacks_its_input_is_pending(j, condition):
    plan(j, condition)
    reply = j.call("check_active_plans")
    assert reply["triggered"] == []
    assert reply["pending"][0]["needs"] == ["price"]
    assert [fires(j, price=price) for price in (94.99, 95, 96)] == [True, False, False]


def test_every_part_of_a_condition_must_hold(j):
    plan(j, '{"regime": ["ranging", "volatile"], "atr_d1_min": 100, "atr_d1_max": 200}')
    assert [fires(j, context_regime="Ranging", context_atr_d1=atr) for atr in (99, 100, 200, 201)] == [0, 1, 1, 0]
    assert not fires(j, context_regime="trending_up", context_atr_d1=150)


def test_the_clock_and_the_record_are_inputs(j, clock):
    j.call("journal_init", starting_equity=1000)
    plan(j, {"hour": 15, "weekday": "mon", "drawdown_pct_min": 0.1, "consecutive_losses": {">=": 1}})
    assert not fires(j)
    trade(j, -150)
    assert fires(j)
    clock.advance(hours=1)
    assert not fires(j)


@pytest.mark.parametrize(
    "condition",
    [
        "when it feels right",
        {"moon": "full"},
        {"price": "cheap"},
        {"price": {"near": 5}},
        {"rsi": None},
        {"weekday": "payday"},
    ],
)
def test_a_condition_that_cannot_be_tested_is_refused(j, condition):
    arguments = {"trigger_type": "t", "planned_action": {"type": "alert"}, "reasoning": "r"}
    assert refused(j, "create_trading_plan", trigger_condition=condition, **arguments).reason == "invalid"


def test_a_plan_can_test_the_users_own_property(j):
    trade(j, 5, properties={"mood": "calm"})
    plan(j, {"mood": "tired"})
    assert fires(j, properties={"mood": "Tired"})


def test_a_plan_lives_from_its_making_to_its_expiry(j, clock):
    plan(j, {}, expiry_days=2)
    assert [fires(j, as_of=f"2026-{day}") for day in ("05-31", "06-02", "06-03")] == [False, True, False]
    clock.advance(days=2)
    assert j.call("check_active_plans")["active_count"] == 0


def test_a_retry_makes_one_plan_and_a_cancelled_one_can_be_made_again(j):
    first = plan(j, {"regime": "ranging"})
    assert plan(j, {"regime": "ranging"})["committed"] is False
    j.call("edit_page", path=first["path"], properties={"status": "cancelled"})
    assert j.call("check_active_plans")["active_count"] == 0
    assert plan(j, {"regime": "ranging"})["path"] != first["path"]
    assert fires(j, context_regime="ranging")


def test_hand_edits_count_and_a_broken_plan_is_named(j, root):
    path = plan(j, {"price_below": 95})["path"]
    page = root / path
    page.write_text(page.read_text().replace("95", "90"))
    assert [fires(j, price=price) for price in (89, 92)] == [True, False]
    for broken in ("price < ninety", 'price": ['):
        page.write_text(page.read_text().replace("price < 90", broken).replace("price < ninety", broken))
        assert j.call("check_active_plans", price=89)["unreadable"][0]["path"] == path


def test_plans_are_recalled_as_prospective_memories(j):
    plan(j, {"symbol": "AMD"})
    wanted = plan(j, {"regime": "ranging"})
    memories = j.call("recall_memories", context_regime="ranging", memory_types=["prospective"])["memories"]
    assert [m["triggered"] for m in memories] == [True, False]
    assert memories[0]["memory_id"] == wanted["plan_id"]
