import pytest
from support import refused, trade

from journal_skill import JournalError
from journal_skill.model.rules.action import new_action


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
    trade(j, -150, days_ago=0)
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


def stored(j, name="mine", **properties):
    lines = "".join(f"{key}: {value}\n" for key, value in ({"type": "plan", "when": "[]"} | properties).items())
    j.call("write_page", path=f"journal/plans/{name}.md", content=f"---\n{lines}---\n")


def problems(j):
    found = j.call("check_journal")["problems"]
    return [(problem["kind"], problem["message"]) for problem in found if problem["path"].startswith("journal/plans/")]


SKIPS = """skip skip_trade do_not_trade dont_trade doNotTrade sit_out stand_aside no_new_positions no_trade stay_flat
    stop stop_trading stop_for_the_day stop_trading_for_the_rest_of_the_day pause_strategy halt_all_trading block_trade
    avoid_new_entries no_more_trades_today walk_away stay_out_of_the_market call_it_a_day do_not_open_new_positions"""
HALVES = (
    "reduce reduce_size reduce_position_size cut_size trade_smaller half_size size_down lower_risk cut_size_in_half"
)
REMINDS = """alert remind stop_to_breakeven no_action move_stop_to_breakeven tighten_stop stop_loss take_profit buy
    new_stop break_even_stop move_the_stop
    review_thesis sell_half cut_losses place_limit_order increase_size remind_no_averaging_down"""
UNCLEAR = """avoid_chasing no_averaging_down block_calendar reduce_stop_distance reduce_screen_time skip_lunch wait
    stop_at_3_losses do_not_move_stop long_only limit_size reduce_size_25 take_a_break alert_and_skip no_shorts
    cancel_trade adjust_size"""


@pytest.mark.parametrize(
    ("wordings", "factor"), [(SKIPS, 0), (HALVES, 0.5), ("quarter_size", 0.25), (REMINDS, 1)], ids=[0, 0.5, 0.25, 1]
)
def test_plain_wording_is_taken_as_it_is_meant(wordings, factor):
    assert [wording for wording in wordings.split() if new_action(wording, {}).factor != factor] == []


@pytest.mark.parametrize(
    ("wording", "details"),
    [
        *((wording, {}) for wording in UNCLEAR.split()),
        ("skip_trade", {"factor": "0.5"}),
        ("reduce_size", {"percent": "25"}),
        ("reduce_size", {"factor": "50"}),
        ("reduce_size", {"factor": "half"}),
        ("limit_size", {"factor": "50"}),
        ("no_action", {"factor": "0.5"}),
        ("tighten_stop", {"factor": "0.5"}),
    ],
)
def test_what_might_skip_or_reduce_is_refused(wording, details):
    with pytest.raises(JournalError, match="size to keep"):
        new_action(wording, details)


def test_a_refused_action_writes_nothing_and_says_what_to_write(j):
    arguments = {"trigger_type": "t", "trigger_condition": {}, "reasoning": "r"}
    error = refused(j, "create_trading_plan", planned_action={"type": "avoid_chasing"}, **arguments)
    assert all(word in error.message for word in ("skip_trade", "reduce_size", "remind"))


@pytest.mark.parametrize(
    ("action", "kind", "factor"),
    [
        ({"type": "do_not_trade"}, "skip", 0),
        ({"type": "sit_out"}, "skip", 0),
        ({"type": "Don't trade today"}, "skip", 0),
        ({"type": "limit_size", "factor": 0.3}, "reduce", 0.3),
        ({"type": "stop_to_breakeven"}, "remind", 1),
        ({"type": "no_action"}, "remind", 1),
    ],
)
def test_the_reply_says_what_a_plan_does_and_check_trade_does_it(j, action, kind, factor):
    before = j.call("check_trade", symbol="NVDA")["size_multiplier"]
    made = plan(j, {}, action)
    assert (made["action"], made["size_factor"]) == (kind, factor)
    assert (
        j.call("check_trade", symbol="NVDA")["size_multiplier"] == pytest.approx(before * factor, abs=0.011) and before
    )
    assert problems(j) == []


@pytest.mark.parametrize(
    ("action", "kind"), [("avoid_chasing", "skip"), ("reduce_churn", "reduce"), ("wait", "remind")]
)
def test_a_stored_plan_that_is_not_clear_does_as_it_did_and_is_reported(j, action, kind):
    stored(j, action=action)
    (shown,) = j.call("check_active_plans")["triggered"]
    assert shown["action"] == kind and "not clear" in shown["problem"]
    assert (j.call("check_trade", symbol="NVDA")["size_multiplier"] == 0) == (kind == "skip")
    assert problems(j) == [("unclear_action", shown["problem"])]


def test_a_stored_plan_that_skipped_and_is_a_reminder_says_so(j):
    stored(j, action="stop_to_breakeven")
    advice = j.call("check_trade", symbol="NVDA")
    assert advice["size_multiplier"] > 0 and any("no longer skips" in reason for reason in advice["reasons"])
    assert "no longer skips" in j.call("check_active_plans")["triggered"][0]["problem"]
    assert [kind for kind, _ in problems(j)] == ["unclear_action"]
    j.call("edit_page", path="journal/plans/mine.md", properties={"reminder": True})
    assert problems(j) == []


def test_a_plan_on_a_future_follows_the_roll(j):
    plan(j, {"symbol": "MNQ"})
    assert [fires(j, symbol=symbol) for symbol in ("MNQH6", "NQH6")] == [True, False]


def test_a_page_may_use_shorthand(j):
    stored(j, when="[side is buy, atr above 2]", action="skip")
    assert [fires(j, direction="long", context_atr_d1=atr) for atr in (2, 3)] == [False, True]


def test_an_expired_plan_is_reported_until_it_is_let_go(j, clock):
    path = plan(j, {}, expiry_days=2)["path"]
    clock.advance(days=3)
    assert j.call("check_active_plans")["expired"] == [{"path": path, "expiry": "2026-06-03T15:00:00+00:00"}]
    ((kind, message),) = problems(j)
    assert kind == "expired_plan" and "2026-06-03" in message
    j.call("edit_page", path=path, properties={"status": "expired"})
    assert problems(j) == [] and "expired" not in j.call("check_active_plans")


@pytest.mark.parametrize(
    ("when", "kind"),
    [("[price = cheap]", "unreadable"), ("[soon]", "unreadable"), ("[moon = full]", "untestable_rule")],
)
def test_check_journal_names_a_plan_that_cannot_work(j, when, kind):
    stored(j, when=when, action="skip")
    assert [found for found, _ in problems(j)] == [kind]


@pytest.mark.parametrize(
    "condition", ['["price < 95", "rsi < 30"]', "price < 95 and rsi < 30", " price below 95 AND rsi under 30"]
)
def test_conditions_may_be_text_as_the_shell_gives_them(j, condition):
    assert plan(j, condition, "skip")["action"] == "skip"
    assert [fires(j, price=price, rsi=rsi) for price, rsi in ((94, 29), (95, 29), (94, 30))] == [True, False, False]


def test_an_action_may_be_plain_words(j):
    made = [plan(j, "price < 95", words) for words in ("half size", "Look at the spread")]
    assert [(each["action"], each["size_factor"]) for each in made] == [("reduce", 0.5), ("remind", 1)]


@pytest.mark.parametrize(
    ("condition", "action"),
    [
        ("regime = ranging or rsi < 30", "skip"),
        ("when it feels wrong", "skip"),
        ("", "skip"),
        ("[95]", "skip"),
        ("price < 95", "avoid chasing"),
        ("price < 95", ""),
        ("price < 95", '["skip"]'),
    ],
)
def test_text_that_is_not_clear_makes_no_plan(j, condition, action):
    j.call("journal_init")
    given = {"trigger_type": "rule", "reasoning": "Why.", "trigger_condition": condition, "planned_action": action}
    assert refused(j, "create_trading_plan", **given).reason == "invalid"


def test_the_root_of_weekly_index_options_finds_them(j):
    plan(j, "symbol = SPXW")
    trade(j, -100, symbol="SPXW260619P05000000", lot_size=1)
    assert fires(j, symbol="SPXW260619C06000000") and not fires(j, symbol="SPY")
    assert j.call("what_if", skip_when=["symbol = SPXW"])["saved"] == 100


def test_only_the_plans_in_force_are_listed(j, clock):
    plan = {"trigger_type": "rest", "planned_action": {"type": "skip_trade"}, "reasoning": "Tired."}
    j.call("create_trading_plan", trigger_condition=["rsi > 80"], expiry_days=1, **plan)
    kept = j.call("create_trading_plan", trigger_condition=["rsi > 70"], **plan)
    clock.advance(days=2)
    listed = {"path": kept["path"], "text": "If rsi > 70: skip trade", "expiry": kept["expiry"]}
    assert j.call("list_plans")["plans"] == [listed]
