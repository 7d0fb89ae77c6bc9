"""Writing pages."""

import re

import pytest
from playwright.sync_api import expect

PATH = "journal/notes/a.md"
SEND = """(area, [kind, name]) => {
  const data = new DataTransfer();
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" id="${kind}"/>`;
  data.items.add(new File([svg], name, { type: "image/svg+xml" }));
  const event = new Event(kind, { bubbles: true, cancelable: true });
  area.dispatchEvent(Object.assign(event, { clipboardData: data, dataTransfer: data }));
}"""


@pytest.fixture
def file(user, j):
    """The page that is in the editor."""
    j.call("write_page", path=PATH, content="one\ntwo\nthree\nfour\n")
    user.open("edit", path=PATH)
    return j.root / PATH


def test_a_long_windows_page_is_edited_from_the_keyboard_and_the_rest_stays(user, j):
    text = "\ufeff---\r\ntype: note\r\n---\r\n" + "A line of the page.\r\n" * 4000
    j.call("write_page", path=PATH, content=text)
    user.open("page", path=PATH)
    user.follow("Edit")
    expect(user.field("text")).to_be_focused()
    user.page.keyboard.press("Control+End")
    user.page.keyboard.type("[[x]]\n")
    user.page.keyboard.press("Control+Enter")
    expect(user.notice).to_contain_text("Saved. No page is called x.")
    assert (j.root / PATH).read_bytes() == f"{text}[[x]]\r\n".encode()
    user.press("Undo", user.notice)
    assert (j.root / PATH).read_bytes() == text.encode()


def test_a_new_page_starts_from_its_template_and_outlives_a_refusal(user, j):
    user.open("pages")
    user.choose("kind", "thesis")
    user.fill(name="EUR/USD falls")
    user.press("Start writing")
    text = user.field("text").input_value()
    assert "type: thesis" in text
    assert "# EUR/USD falls" in text
    user.fill(text=text.replace("symbol:", "symbol: a: b"))
    user.press("Save")
    expect(user.alert).to_contain_text("line 3")
    user.reload()
    user.fill(text=user.field("text").input_value().replace("a: b", "EURUSD"))
    user.press("Save")
    expect(user.main.locator("h1")).to_have_text("EUR/USD falls")
    assert (j.root / "journal/theses/EUR-USD falls.md").read_text() == text.replace("symbol:", "symbol: EURUSD")

    user.open("pages")
    user.choose("kind", "day")
    user.fill(day="2026-03-02")
    user.press("Start writing")
    user.press("Save")
    assert "type: day" in (j.root / "journal/days/2026-03-02.md").read_text()
    j.call("write_page", path="raw/research/s.md", content="x")
    user.open("edit", path="raw/research/s.md")
    expect(user.alert).to_have_text(re.compile("sources never change. Note a correction on a page that links to it.$"))


def test_a_change_elsewhere_to_other_lines_is_merged_though_the_screen_had_not_seen_it(user, file):
    file.write_text("one\ntwo\nthree\nfour\nfive\n")
    expect(user.field("text")).to_have_value(re.compile("five"))
    user.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    user.fill(text="ONE\ntwo\nthree\nfour\nfive\n")
    file.write_text("one\nTWO\nthree\nfour\nfive\n")
    user.press("Save")
    expect(user.notice).to_contain_text("with the changes that were made elsewhere")
    assert file.read_text() == "ONE\nTWO\nthree\nfour\nfive\n"


@pytest.mark.parametrize(
    ("choice", "kept"), [("Keep both", "theirs\nmine"), ("Keep mine", "mine"), ("Take theirs", "theirs")]
)
def test_a_clash_shows_both_texts(user, file, choice, kept):
    user.fill(text="mine\ntwo\nthree\nfour\n")
    file.write_text(theirs := "theirs\ntwo\nthree\nFOUR\n")
    user.sees("changed elsewhere while you were typing")
    user.press("Save")
    expect(user.main.locator(".clash pre")).to_have_text(["mine", "theirs"])
    assert file.read_text() == theirs
    user.press(choice)
    user.press("Save")
    assert file.read_text() == f"{kept}\ntwo\nthree\nFOUR\n"


def test_what_is_typed_outlives_the_page(user, file):
    user.fill(text="one\nmine\n")
    file.unlink()
    user.sees("moved or deleted")
    user.press("Save")
    assert file.read_text() == "one\nmine\n"


def test_pictures_are_filed_and_embedded_at_the_caret(user, j, file):
    area = user.field("text")
    area.evaluate("area => area.setSelectionRange(4, 4)")
    for event in (["paste", "image.svg"], ["drop", "image.svg"], ["drop", "run.exe"]):
        area.evaluate(SEND, event)
        user.settle()
    expect(user.alert).to_contain_text("run.exe was not added")
    assert "#/edit" in user.page.url
    user.press("Save")
    embedded = re.fullmatch(r"one\n!\[\[(.*)\]\]\n!\[\[(.*)\]\]\ntwo\nthree\nfour\n", file.read_text())
    assert [re.search('id="(.*)"', (j.root / path).read_text())[1] for path in embedded.groups()] == ["paste", "drop"]
    expect(user.main.locator(".prose img")).to_have_count(2)


def test_a_playbook_s_rules_are_typed_one_to_a_line(user, j):
    user.open("edit", path="journal/playbooks/Gap.md")
    user.press("Save")
    expect(user.notice).to_contain_text("Type them under “Rules”")
    user.fill(rules="- hour < 11\n\n2. Wait: for the #retest, [[always]]")
    user.press("Save the rules")
    expect(user.notice).to_contain_text("The journal checks: hour < 11. You confirm: Wait: for the #retest")
    expect(user.field("rules")).to_have_value("hour < 11\nWait: for the #retest, [[always]]")
    assert "## The setup" in (j.root / "journal/playbooks/Gap.md").read_text()


def test_a_page_that_is_given_a_name_alone_stays_in_its_folder(user, j):
    user.open("page", path=j.call("write_page", path="journal/notes/a.md", content="# A\n")["path"])
    user.page.get_by_text("Rename or delete").click()
    user.fill(new_path="views/New name")
    user.press("Rename")
    expect(user.alert).to_have_text(re.compile("^Only pages under journal/ .* views/New name"))
    user.fill(new_path="New name")
    user.press("Rename")
    assert (j.root / "journal/notes/New name.md").exists()
