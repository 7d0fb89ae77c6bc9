"""A day, and going through its trades."""

import pytest
from playwright.sync_api import expect
from support import trade


@pytest.fixture
def user(user, j):
    trade(j, -5, 4, trade_id="earlier")
    for n in range(5):
        trade(j, 10 + n, trade_id=f"t{n}", entry_timestamp=f"2026-05-29T1{n}:00", timestamp=f"2026-05-29T1{n}:30")
    user.open("day")
    return user


def written(j, id):
    sheet = j.call("get_trade_sheet", trade_id=id)
    return sheet["notes"]["reflection"], sheet["tags"]


def test_five_trades_are_tagged_and_noted_in_three_keys_each_without_waiting(user, j):
    keyboard = user.page.keyboard
    for n in range(5):
        keyboard.type(f"{n + 1}nNote {n}, jk")
        keyboard.press("Control+Enter")
    user.settle()
    tags = ["chased", "fomo", "early-exit", "moved-stop", "oversized"]
    assert [written(j, f"t{n}") for n in range(5)] == [(f"Note {n}, jk", [tags[n]]) for n in range(5)]
    expect(user.page.get_by_text("Noted")).to_have_count(5)


NO_SAVING = """() => {
    window.connected = window.fetch;
    window.fetch = (address, options) => (address.includes("revise") ? Promise.reject() : connected(address, options));
}"""


def test_what_is_typed_outlives_moving_on_a_reload_and_a_failed_save(user, j):
    keyboard, note = user.page.keyboard, user.field("note reflection")
    keyboard.type("jnHalf a thought")
    keyboard.press("Escape")
    keyboard.type("j")
    expect(note).to_have_value("")
    expect(user.page.locator(".walk > li").nth(1)).to_contain_text("Unsaved")
    user.reload()
    keyboard.type("kn, finished")
    user.page.evaluate(NO_SAVING)
    keyboard.press("Control+Enter")
    expect(user.page.locator(".walk > li").nth(1).get_by_role("alert")).to_be_visible()
    user.page.evaluate("void (window.fetch = window.connected)")
    trade(j, 1, 0, trade_id="later")
    keyboard.type("k")
    keyboard.press("Control+Enter")
    user.settle()
    assert written(j, "t1") == ("Half a thought, finished", [])
    user.sees("May 29")


def test_the_plan_is_written_beside_the_trades_and_the_review_follows(user, j):
    j.call("write_page", path="journal/playbooks/Breakout.md", content="---\nrules:\n  - hour < 13.5\n---\n")
    user.sees("+$60.00")
    expect(user.card("Rules")).to_contain_text("hour < 13.5")
    user.fill(plan="Only gaps, 1 j k.", notes="<b>Slow</b>")
    user.press("Save the day")
    user.sees("no plan from before")
    user.follow("Previous day")
    user.sees("May 28", "−$5.00")
    expect(user.field("plan")).to_have_value("")
    user.follow("Next day")
    expect(user.field("notes")).to_have_value("<b>Slow</b>")
    user.fill(**{"note reflection": "Not saved yet."})
    user.press("Write the day's review")
    expect(user.alert).to_contain_text("not saved yet: NVDA")
    user.press("Save and go on")
    user.press("Write the day's review")
    assert "Only gaps" in (j.root / "journal/reviews/day-2026-05-29.md").read_text()


def test_a_key_means_the_same_tag_on_the_next_evening(user, j):
    j.call("revise_trades", trade_ids=["earlier"], add_tags=["news", "revenge"])
    user.reload()
    user.page.keyboard.type("17")
    user.press("Save and go on")
    assert written(j, "t0") == ("", ["chased", "news"])
