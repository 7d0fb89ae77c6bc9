"""One trade: reading it, writing on it, and recording one."""

import base64
import os
import re

import pytest
from playwright.sync_api import expect
from support import git, trade

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
HAND_OVER = """([kind, name, type, bytes]) => {
    const files = new DataTransfer();
    files.items.add(new File([new Uint8Array(bytes)], name, { type }));
    const event = new Event(kind, { bubbles: true, cancelable: true });
    document.querySelector("h1").dispatchEvent(Object.assign(event, { clipboardData: files, dataTransfer: files }));
    return event.defaultPrevented;
}"""


def held(j, id="t"):
    return j.call("get_trade_reflection", trade_id=id)["trade"]


def commits(j):
    return int(git(j.root, "rev-list", "--count", "HEAD"))


def test_a_trade_stands_beside_its_thesis_as_it_was_and_its_screenshot_opens(tourist, demo):
    tourist.open("trade", id=demo.open_trade)
    expect(tourist.card("Thesis at entry")).to_contain_text("Estimates lag")
    expect(tourist.card("Thesis at entry")).not_to_contain_text("double ordering")
    expect(tourist.card("Since the entry")).to_contain_text("double ordering")
    tourist.card("Screenshots").locator("img").click()
    expect(tourist.page.get_by_role("dialog").locator("img")).to_be_visible()
    tourist.page.keyboard.press("Escape")


def test_all_that_is_said_of_a_trade_is_one_commit_and_stays_text(user, j):
    markup = "</textarea><img src=x onerror=alert(1)>"
    trade(j, 50, trade_id="t", reflection=markup, tags=["late"], properties={"mood": markup, "sleep": 7})
    j.call("write_page", path="journal/theses/Chips.md", content="# Chips\n")
    rules = "---\nrules:\n  - quantity <= 50\n  - Wait for the retest\n---\n"
    j.call("write_page", path="journal/playbooks/all.md", content=rules)
    user.open("trade", id="t")
    expect(user.field("note reflection")).to_have_value(markup)
    expect(user.page.locator(".rule").first).to_contain_text("Broken")
    before = held(j), commits(j)
    user.fill(**{"note reflection": "Early.", "note reasoning": "A gap.", "note context": "Quiet.", "own sleep": ""})
    user.fill(**{"own strategy": "Gap", "own mood": "calm"}, new_name="grade", more_tags="no plan, news")
    user.choose("own thesis", "journal/theses/Chips.md")
    for name in ("late", "fomo", "Broke: Wait for the retest"):
        user.page.get_by_role("checkbox", name=name).click()
    user.press("Save")
    expect(user.alert).to_contain_text("a name and a value")
    user.fill(new_value="B")
    user.press("Save")
    said = {"reflection": "Early.", "reasoning": "A gap.", "context": "Quiet.", "strategy": "Gap", "mood": "calm"}
    said |= {"grade": "B", "tags": ["fomo", "no-plan", "news"], "broke": ["Wait for the retest"]}
    now = held(j)
    assert {name: now[name] for name in said} == said
    assert ("sleep" in now, "Chips" in now["thesis"], commits(j)) == (False, True, before[1] + 1)
    user.press("Undo", user.notice)
    assert held(j) == before[0]


def test_a_note_that_the_agent_added_meanwhile_is_not_written_over(user, j):
    trade(j, 50, trade_id="t")
    user.open("trade", id="t")
    user.fill(**{"note reflection": "Mine."})
    j.call("remember_trade", trade_id="t", reflection="The agent's.")
    user.press("Save")
    expect(user.page.locator(".clash")).to_contain_text("The agent's.")
    expect(user.field("note reflection")).to_have_value("Mine.")
    assert held(j)["reflection"] == "The agent's."


def test_screenshots_are_pasted_dropped_and_chosen_and_one_that_fails_waits(user, j):
    trade(j, 50, trade_id="t")
    user.open("trade", id="t")
    picture, shown, before = base64.b64decode(PNG), user.card("Screenshots").locator("img"), commits(j)
    for count, kind in enumerate(("paste", "drop"), 1):
        assert user.page.evaluate(HAND_OVER, [kind, "image.png", "image/png", [*picture, count]])
        expect(shown).to_have_count(count)
    user.page.route("**/attach_screenshots", lambda route: route.abort())
    user.page.locator("[type=file]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture})
    expect(user.alert).to_contain_text("does not answer")
    user.page.unroute("**/attach_screenshots")
    user.follow("Changes")
    user.back()
    user.press("Try again")
    expect(shown).to_have_count(3)
    assert commits(j) == before + 3
    user.page.evaluate(HAND_OVER, ["drop", "bars.csv", "text/csv", [*b"Date,Close"]])
    expect(user.page.locator("h1")).to_have_text("Import")


def test_a_trade_is_closed_in_parts_and_a_fill_is_corrected(user, j):
    entry = {"entry_price": 100, "lot_size": 30, "fees": 2.3800978, "timestamp": "2026-05-28T14:30:05+00:00"}
    j.call("journal_init", timezone="America/New_York")
    j.call("store_trade_memory", symbol="AMD", direction="long", trade_id="t", **entry)
    user.open("trade", id="t")
    user.fill(exit_price=110, lot_size=10, exit_timestamp="2026-05-29T11:00")
    user.press("Record the exit")
    expect(user.page.locator(".tiles")).to_contain_text("Still held20Of 30 entered")
    user.sees("Fees $2.38", "2026-05-28 10:30")
    assert not any(raw in user.main.inner_text() for raw in ("2.3800978", "T10:30", "14:30"))
    user.fill(exit_price=105)
    user.press("Record the exit")
    expect(user.notice).to_contain_text("+$197.62")
    user.page.get_by_text("Correct a fill").click()
    user.field("fill").select_option(label="2026-05-29 11:00 sell 10 at 110.00")
    user.fill(price=111)
    user.press("Correct the fill")
    expect(user.page.locator(".tiles")).to_contain_text("+$207.62")


def test_a_net_that_fits_two_currencies_is_asked_about_and_answered(user, j):
    j.call("journal_init", currency="EUR")
    j.call(
        "store_trade_memory", symbol="AMD", direction="long", trade_id="t", entry_price=9, lot_size=9, currency="USD"
    )
    user.open("trade", id="t")
    user.fill(exit_price=7, pnl=-24)
    user.press("Record the exit")
    expect(user.alert).to_contain_text("may be in EUR or in USD")
    user.fill(pnl_currency="EUR")
    user.press("Record the exit")
    expect(user.notice).to_contain_text("€24.00")


def test_figures_are_corrected_and_a_price_changed_by_hand_is_warned_of(user, j):
    path = j.root / trade(j, 500, trade_id="t", stop_price=95)["path"]
    user.open("trade", id="t")
    user.page.get_by_text("Correct the figures").click()
    user.fill(exit_price="1,5x")
    user.press("Correct")
    expect(user.alert).to_contain_text("“Exit” is '1,5x'")
    user.fill(exit_price=110, stop_price=98)
    user.press("Correct")
    expect(user.page.locator(".tiles")).to_contain_text("+$1,000.00Result+5.000R")
    lines = [line for line in path.read_text().splitlines(True) if "_as_recorded" not in line]
    path.write_text("".join(lines).replace("exit_price: 110", "exit_price: 90"))
    expect(user.main.locator(".warning").first).to_contain_text("1000")
    assert "_" not in user.main.locator(".warning").first.inner_text()


def test_a_position_shows_its_legs(user, j):
    for id, symbol in (("t", "KO"), ("b", "PEP")):
        trade(j, 10, trade_id=id, symbol=symbol, properties={"position": "pair"})
    user.open("trade", id="t")
    expect(user.card("A position of 2 legs")).to_contain_text("+$20.00")
    user.follow("PEP")
    expect(user.page.locator("h1")).to_contain_text("PEP")


@pytest.mark.parametrize("ending", [{}, {"exit_price": 104, "entry_timestamp": "2026-06-01T15:30"}])
def test_a_thesis_edited_in_an_editor_is_the_thesis_at_entry_of_the_trade_recorded_next(user, j, clock, ending):
    path = j.root / j.call("write_page", path="journal/theses/AMD.md", content="# AMD\n\nFirst thoughts.\n")["path"]
    user.open("record")
    user.fill(symbol="amd", entry_price=100, lot_size=10, stop_price=98, reasoning="A gap.", **ending)
    path.write_text("# AMD\n\nSecond thoughts.\n")
    clock.advance(minutes=10)
    os.utime(path, (clock.now.timestamp(),) * 2)
    clock.advance(hours=1)
    user.press("Record")
    expect(user.card("Thesis at entry")).to_contain_text("Second thoughts.")
    user.sees("+2.000R" if ending else "Still held")
    path.write_text("# AMD\n\nHindsight.\n")
    expect(user.card("Since the entry")).to_contain_text("Hindsight.")
    expect(user.card("Thesis at entry")).not_to_contain_text("Hindsight.")


def test_a_trade_is_not_recorded_twice_unless_it_is_said_to_be_another(user, j):
    for _ in range(2):
        user.open("record")
        user.fill(symbol="AMD", entry_price=100, exit_price=101, lot_size=10)
        user.press("Record")
    expect(user.alert).to_contain_text("recorded already")
    user.field("separate").check()
    user.press("Record")
    assert j.call("list_trades")["totals"] == {"USD": 20}


def test_a_position_is_added_to_and_a_second_exit_like_the_first_is_not_dropped_in_silence(user, j):
    entry = {"entry_price": 100, "lot_size": 10, "timestamp": "2026-05-28T10:00"}
    j.call("store_trade_memory", symbol="AMD", direction="long", trade_id="t", **entry)
    user.open("trade", id="t")
    user.page.get_by_text("Add to the position").click()
    user.fill(price=104, quantity=30, time="2026-05-28T11:00")
    user.press("Record the entry")
    user.sees("103.00", "Still held40")
    for _ in range(2):
        user.fill(exit_price=110, lot_size=10)
        user.press("Record the exit")
    expect(user.alert).to_contain_text("recorded already")
    user.fill(exit_timestamp="2026-05-29T11:00")
    user.press("Record the exit")
    user.sees("Still held20")


def test_times_that_cannot_be_right_are_asked_about_in_the_screen_s_words(user, j):
    user.open("record")
    user.fill(symbol="AMD", entry_price=100, exit_price=101, lot_size=10, entry_timestamp="2026-05-28T10:00")
    user.press("Record")
    expect(user.alert).to_contain_text("entered before today")
    user.fill(exit_timestamp="2027-05-28T11:00")
    user.press("Record")
    expect(user.alert).to_have_text("2027-05-28 is in the future. Correct the date.")
    user.fill(exit_timestamp="2026-05-28T11:00")
    user.press("Record")
    user.page.get_by_text("Correct the figures").click()
    user.fill(closed="2026-05-27T11:00")
    user.press("Correct")
    expect(user.alert).to_have_text(re.compile(r"^The exit \(2026-05-27 11:00"))


def test_a_trade_that_breaks_its_accounts_rule_says_so(user, j):
    j.call("set_account", account="Eval", starting_equity=50_000, max_daily_loss=500)
    user.open("record")
    user.fill(symbol="AMD", entry_price=100, exit_price=94, lot_size=100, account="Eval")
    user.press("Record")
    expect(user.notice).to_contain_text("the day was down 600.00 USD, and the limit is 500.00")
    expect(user.notice).not_to_contain_text("max_daily_loss")


def test_a_trade_that_is_typed_again_with_its_net_is_asked_about_in_the_screens_words(user, j):
    j.call("remember_trade", symbol="MES", direction="long", entry_price=6000, exit_price=6010, lot_size=2)
    user.open("record")
    user.fill(symbol="MES", entry_price="6000", exit_price="6010", lot_size="2", pnl="95")
    user.press("Record")
    expect(user.alert).to_contain_text("open it and correct it there. If this is another, tick “It is a separate")
    assert j.call("get_strategy_performance")["totals"] == {"USD": 100}
