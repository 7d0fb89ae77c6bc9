"""What to change, Try a rule, Forecast and Theses."""

from playwright.sync_api import expect
from prop_accounts import evaluation
from support import trade
from visitor import dollars

THESIS = "journal/theses/nvda-demand.md"


def test_a_habit_and_a_pattern_lead_to_all_their_trades_and_to_a_rule(tourist, truth):
    revenge = truth("get_behavioral_analysis")["biases"][0]
    tourist.open("habits")
    expect(tourist.card("Revenge trading")).to_contain_text(f"Cost ${revenge['cost']:,.2f}")
    tourist.follow(f"{revenge['trade_count']} trades", tourist.card("Revenge trading"))
    tourist.sees(f"{revenge['trade_count']} trades · {dollars(-revenge['cost'])}")
    tourist.back()
    tourist.follow("Try a rule", tourist.card("Revenge trading"))
    expect(tourist.field("fact1")).to_have_value("minutes_since_loss")
    tourist.sees(f"Saved ${truth('what_if', skip_when=['minutes_since_loss <= 30'])['saved']:,.2f}", "Beyond chance")
    tourist.fill(value1="5")  # typed and left, it must not stand beside the next rule's answer
    tourist.back()
    pattern = truth("get_habits")["patterns"][0]
    tourist.follow(f"Try a rule on {pattern['name']}")
    expect(tourist.field("value1")).to_have_value(pattern["rule"]["conditions"][0]["value"])
    tourist.back()
    tourist.card("Patterns that hold up").locator(".pattern a").first.click()
    tourist.sees(f"{pattern['trades']} trades · {dollars(pattern['pnl']['USD'])}")


def test_a_rule_is_chosen_from_lists_tried_and_made_a_plan(user, j):
    for days_ago, (pnl, mood) in enumerate([(-300, "tired"), (100, "calm"), (-100, "tired")], 1):
        trade(j, pnl, days_ago, properties={"mood": mood})
    user.open("rule")
    user.choose("fact1", "mood")
    expect(user.main.locator("datalist option")).to_have_count(2)
    user.fill(value1="tired", max_loss="1,5x")
    user.choose("size_factor", "0.5")
    user.press("Try it")
    expect(user.alert).to_contain_text("“Largest loss”")
    user.fill(max_loss="")
    user.press("Try it")
    user.reload()
    user.sees("Saved $200.00", "May be luck")
    user.press("Make the plan")
    (plan,) = j.call("check_active_plans", properties={"mood": "tired"})["triggered"]
    assert plan["planned_action"] == {"type": "reduce_size", "factor": 0.5}
    user.press("Undo", user.notice)
    assert j.call("check_active_plans")["active_count"] == 0
    for refused in ({"stop_r": 1}, {"fact1": "drawdown_pct", "test1": ">", "value1": 5}, {"stop_r": 1, "max_loss": 9}):
        user.open("rule", **refused)
        assert "_" not in user.alert.inner_text()
        expect(user.field("stop_r")).to_be_visible()


def test_a_plan_is_listed_and_cancelled(user, j):
    rule = {"trigger_condition": ["losses_today >= 0"], "planned_action": {"type": "skip_trade"}}
    j.call("create_trading_plan", trigger_type="rest", reasoning="Tired.", **rule)
    user.open("check", symbol="AMD")
    user.sees("you can cancel it under Adjustments")
    user.open("adjustments")
    expect(user.card("Your plans")).to_contain_text("If “Losses today” >= 0: skip trade")
    user.press("Cancel the plan")
    expect(user.card("Your plans")).to_have_count(0)
    assert j.call("check_trade", symbol="AMD")["verdict"] != "skip"


def test_the_forecast_gives_an_accounts_odds(user, j):
    evaluation(j, max_drawdown=2000, drawdown_type="static", profit_target=3000)
    rows = [f"2026-03-{day:02},XYZ,{450 if day % 3 else -800}" for day in range(1, 29)]
    j.call("import_content", name="t.csv", content="\n".join(["date,symbol,pnl", *rows]), account="Eval")
    trade(j, 5, account="Other")
    user.open("forecast")
    user.follow("Eval")
    user.fill(trades=50, size_factor=2)
    user.press("Forecast")
    found = j.call("forecast", account="Eval", trades=50, size_factor=2)
    user.sees(*map(dollars, found["interval"]))
    for name, field in {"a breach": "chance_of_breach", "the target": "chance_of_target"}.items():
        shown = user.main.locator(".tiles > div", has_text=f"Chance of {name}").locator("dd").first.inner_text()
        assert abs(int(shown[:-1]) - 100 * found[field]) <= 0.5
    user.fill(trades=0)
    user.press("Forecast")
    expect(user.alert).to_contain_text("“Trades ahead”")


def test_a_thesis_is_ended_and_given_its_verdict(user, j):
    j.call("write_page", path=THESIS, content="---\ntype: thesis\nsymbol: NVDA\nstatus: active\n---\n# Demand\n")
    user.open("theses")
    user.choose("status", "invalidated")
    user.press("Save")
    expect(user.card("Need a look")).to_contain_text("Was it right, wrong or unclear?")
    expect(user.main.get_by_role("link", name="Demand", exact=True)).to_have_count(2)
    user.choose("verdict", "wrong")
    user.press("Save")
    expect(user.card("Need a look")).to_have_count(0)
    (thesis,) = j.call("review_theses")["theses"]
    assert (thesis["status"], thesis["verdict"]) == ("invalidated", "wrong")
    user.fill(name="AMD: share gains?")
    user.press("Start it")
    user.press("Save")
    assert j.call("review_theses", status="watching")["total"] == 1
