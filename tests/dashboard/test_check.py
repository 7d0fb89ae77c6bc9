"""The check before a trade."""

from urllib.parse import parse_qsl

from playwright.sync_api import expect

ORDER = {"symbol": "AMD", "entry_price": "100", "stop_price": "98"}


def check(user, **asked):
    user.fill(**asked)
    user.press("Check")


def test_an_answer_outlives_back_and_the_theme_and_goes_when_the_question_changes(tourist, truth):
    asked = {"symbol": "ACMEX", "strategy_name": "Pullback", "entry_price": "90", "stop_price": "88"}
    answer = truth("check_trade", **asked)
    tourist.open("check")
    check(tourist, **asked)
    tourist.card("Similar trades").get_by_role("link").first.click()
    tourist.settle()
    tourist.back()
    tourist.press("Light / dark")
    tourist.sees(answer["verdict"].capitalize(), f"Size, at most{answer['quantity']:,.0f} shares")
    expect(tourist.field("stop_price")).to_have_value("88")
    tourist.fill(stop_price="95")
    expect(tourist.main).not_to_contain_text("Size, at most")
    tourist.choose("direction", "long")
    tourist.press("Check")
    expect(tourist.alert).to_contain_text("cannot have its stop")


def test_the_rules_get_their_fields_and_the_size_follows_the_journal(user, j):
    j.call("journal_init", starting_equity=10_000)
    j.call("import_content", name="a.csv", content="Symbol,Closed,PnL,Mood\nAMD,2026-03-02,0,calm\n")
    rule = "type: adjustment\nstatus: applied\nkind: disable\nwhere: [mood = frustrated]"
    j.call("write_page", path="journal/adjustments/a.md", content=f"---\n{rule}\n---\n")
    book = "type: playbook\nstrategy: Gaps\nrules: [rsi < 70, Waited for the close]"
    j.call("write_page", path="journal/playbooks/Gaps.md", content=f"---\n{book}\n---\n")
    user.open("check")
    assert user.main.locator('[id="known property.mood"] option').count() == 2
    check(user, **ORDER, strategy_name="Gaps", rsi=80, **{"property.mood": "frustrated"})
    expect(user.main.locator(".verdict")).to_contain_text("Skip")
    user.sees("Broken rsi < 70")
    check(user, context_regime="ranging", session="london", **{"property.mood": "calm"})
    user.main.get_by_label("Waited for the close").check()
    user.sees("All confirmed")
    j.call("edit_settings", starting_equity=20_000)
    market = {"rsi": 80, "context_regime": "ranging", "session": "london", "properties": {"mood": "calm"}}
    size = j.call("check_trade", **ORDER, strategy_name="Gaps", **market)["quantity"]
    user.sees(f"{size:.0f} shares")
    carried = user.page.get_by_role("link", name="Record this trade").get_attribute("href").partition("?")[2]
    assert dict(parse_qsl(carried)) == {
        **ORDER,
        "direction": "long",
        "strategy_name": "Gaps",
        "lot_size": f"{size:.0f}",
        "rsi": "80",
        "context_regime": "ranging",
        "session": "london",
        "property.mood": "calm",
    }
    user.follow("Record this trade")
    expect(user.main.get_by_label("Mood")).to_have_value("calm")
    user.press("Record")
    (opened,) = j.call("list_trades", status="open")["trades"]
    assert opened["quantity"] == size
    lines = set(next(j.root.rglob(f"{opened['memory_id']}.md")).read_text().splitlines())
    assert {"mood: calm", "regime: ranging", "session: london", "rsi: 80"} <= lines
    user.open("check", **ORDER)
    user.sees("Already open in AMD: long AMD since 20")
    user.open("check", symbol="NQ", entry_price=21_000, stop_price=20_000)
    user.sees("No size fits at this stop", "0 contracts")


def test_what_a_size_lacks_is_asked_for_on_the_spot(user, j):
    j.call(
        "import_content", name="a.csv", content="Symbol,Closed,PnL\nSAP,2026-03-02,0\n", account="Euro", currency="EUR"
    )
    user.open("check")
    check(user, symbol="DE40", entry_price=20_000, stop_price=19_990)
    user.sees("What did Euro start with?", "Starting balance, EUR")
    user.fill(starting_equity=50_000)
    user.press("Save the balance")
    user.press("Give the money per point")
    user.page.keyboard.type("5")
    user.press("Check")
    size = j.call("check_trade", symbol="DE40", entry_price=20_000, stop_price=19_990, multiplier=5)["quantity"]
    user.sees(f"{size:g} lots", "Started with €50,000.00")
    user.fill(symbol="AMD")
    expect(user.field("multiplier")).to_have_value("")
