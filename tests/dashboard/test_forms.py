"""What every form does, seen in the settings."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def user(user, j):
    j.call("journal_init", currency="USD", timezone="UTC", starting_equity=1000)
    user.open("settings")
    return user


def settings(j):
    return j.call("journal_rules")["settings"]


def edit(j, **properties):
    j.call("edit_page", path="settings.md", properties=properties)


def test_what_is_typed_outlives_another_view_a_reload_and_a_refusal(user, j):
    user.fill(starting_equity="2,5x")
    user.follow("Changes")
    user.back()
    user.reload()
    user.press("Save")
    expect(user.alert).to_contain_text("“Starting balance”")
    expect(user.field("starting_equity")).to_have_value("2,5x")
    user.fill(starting_equity="2500")
    user.press("Save")
    assert settings(j)["starting_equity"] == 2500
    user.press("Undo", user.notice)
    expect(user.field("starting_equity")).to_have_value("1000")


def test_untouched_fields_follow_the_journal_while_one_types(user, j):
    user.fill(starting_equity="2500")
    edit(j, max_trades_per_day=4)
    expect(user.field("max_trades_per_day")).to_have_value("4")
    expect(user.field("starting_equity")).to_be_focused()
    user.page.keyboard.press("Enter")
    expect(user.notice).to_contain_text("saved")
    assert (settings(j)["starting_equity"], settings(j)["max_trades_per_day"]) == (2500, 4)


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", 2500), ("Take theirs", 1800)])
def test_a_field_that_was_changed_elsewhere_is_not_overwritten_unasked(user, j, choice, kept):
    user.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    user.fill(starting_equity="2500", max_trades_per_day="3")
    edit(j, starting_equity=1800)
    user.press("Save")
    expect(user.page.locator(".clash")).to_contain_text("1800")
    assert (settings(j)["starting_equity"], settings(j)["max_trades_per_day"]) == (1800, None)
    user.press(choice)
    user.press("Save")
    assert (settings(j)["starting_equity"], settings(j)["max_trades_per_day"]) == (kept, 3)
