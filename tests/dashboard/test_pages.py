"""Finding and reading pages."""

import base64
import re

from pdfs import pdf
from playwright.sync_api import expect
from support import git

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"/>'
FILLING = "The supply of parts grew, and the chain of stores has a risk.\n\n"


def write(j, path, content):
    j.call("write_page", path=path, content=content)


def test_a_search_keeps_its_words_and_opens_a_long_filing_at_the_match(user, j):
    write(j, "raw/filings/annual.md", f"# Annual\n\n{FILLING * 1500}We see supply chain risks.\n\n{FILLING * 1500}End.")
    write(j, "journal/notes/mine.md", "Supply chain risk, in my words.")
    slides = pdf(*[FILLING.strip()] * 40, "More supply chain risk.")
    j.call("attach_content", name="slides.pdf", content=base64.b64encode(slides).decode())
    user.open("pages")
    user.fill(query="“supply chain risk”")
    user.choose("prefix", "raw/")
    expect(user.field("query")).to_have_value("“supply chain risk”")
    expect(user.main.locator("mark")).to_have_text([re.compile("supply chain risks?")] * 2)
    user.follow(re.compile("slides"))
    expect(user.main.locator(".sought")).to_be_in_viewport()
    user.back()
    user.follow("Annual")
    expect(user.main.locator(".sought")).to_have_text("supply chain risks")
    expect(user.main.locator(".sought")).to_be_in_viewport()
    user.sees("cannot be edited")
    user.press("Show more")
    user.sees("End.")
    user.follow("Read from the top")
    expect(user.main.locator("h1")).to_be_in_viewport()
    assert user.download("Download") == (j.root / "raw/filings/annual.md").read_bytes()


def test_every_version_and_backlink_can_be_reached_and_a_version_restored(user, j):
    path = "journal/notes/topic.md"
    for number in range(12):
        j.call("save_page", path=path, text=f"Take {number}.", version=j.call("open_page", path=path)["version"])
        (j.root / f"journal/notes/2025-01-{number + 10}.md").write_text("[[topic]]")
    user.open("page", path="topic")
    for title in ("History", "Linked from"):
        user.press("Show older", user.card(title))
    expect(user.card("Linked from").get_by_role("link")).to_have_text([f"2025-01-{day}" for day in range(21, 9, -1)])
    versions = user.card("History").get_by_role("link")
    expect(versions).to_have_text([re.compile(r"^\d{4}-\d\d-\d\d")] * 12)
    day = versions.last.text_content()
    versions.last.click()
    user.sees("Take 0.", f"as it was on {day}")
    user.press("Restore this version")
    assert (j.root / path).read_text() == "Take 0."
    user.press("Undo", user.notice)
    user.sees("Take 11.")


def test_a_page_reads_as_in_obsidian_and_keeps_its_picture_when_drawn_again(user, j):
    write(j, "raw/media/c.svg", SVG)
    top = "%% hidden %% ==bright== https://example.com [down](#far%20down) Grew.[^1]\n\n- [x] done\n\n![[c.svg|200]]"
    write(j, "journal/notes/a.md", f"{top}\n\n{FILLING * 60}## Far down\n\n{FILLING * 60}[^1]: The note.")
    fetched = []
    user.page.on("request", lambda sent: "/files/" in sent.url and fetched.append(sent.url))
    user.open("page", path="a")
    expect(user.main).not_to_contain_text("hidden")
    expect(user.main.locator("mark")).to_have_text("bright")
    expect(user.main.get_by_role("checkbox", name="done")).to_be_checked()
    expect(user.main.get_by_role("link", name="https://example.com")).to_have_attribute("target", "_blank")
    for name, text in [("down", "Far down"), ("[1]", "The note.")] * 2:
        user.follow(name)
        expect(user.main.get_by_text(text)).to_be_in_viewport()

    picture = user.main.get_by_role("button", name="Enlarge c.svg")
    assert picture.bounding_box()["width"] == 200
    picture.press("Enter")
    assert user.page.locator("dialog img").bounding_box()["width"] > 350
    j.call("edit_page", path="a", old="bright", new="brighter")
    user.sees("brighter")
    user.page.keyboard.press("Escape")
    expect(user.page.locator("dialog")).to_have_count(0)
    expect(picture).to_be_focused()
    assert len(fetched) == 1


def test_a_page_that_was_missing_appears_at_the_same_address(user, j):
    write(j, "journal/notes/other.md", "x")
    user.open("page", path="late")
    expect(user.alert).to_have_text("There is no page late. Find it under Pages.")
    (j.root / "journal/notes/late.md").write_text("Written in an editor.")
    user.sees("Written in an editor.")
    user.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    user.open("page", path="later")
    (j.root / "journal/notes/later.md").write_text("And another.")
    user.press("Try again")
    user.sees("And another.")


def test_a_page_is_renamed_with_its_links_and_deleted(user, j):
    write(j, "journal/notes/a.md", "Mine.")
    write(j, "journal/notes/b.md", "[[a]]")
    user.open("page", path="a")
    user.main.get_by_text("Rename or delete").click()
    user.fill(new_path="journal/notes/b")
    user.press("Rename")
    expect(user.alert).to_contain_text("already exists")
    user.fill(new_path="journal/theses/c")
    user.press("Rename")
    user.sees("journal/theses/c.md")
    assert (j.root / "journal/notes/b.md").read_text() == "[[journal/theses/c]]"
    user.main.get_by_text("Rename or delete").click()
    user.press("Delete the page")
    expect(user.notice).to_contain_text("still linked from 1 page")
    assert git(j.root, "ls-files", "journal/theses/*.md") == ""
    user.press("Undo", user.notice)
    expect(user.card("Theses").get_by_role("link")).to_have_text("c")


def test_a_reviews_line_is_drawn(tourist, truth):
    [review] = truth("list_pages", prefix="journal/reviews/", limit=1)["pages"]
    tourist.open("page", path=review["path"])
    heights = re.search(r"line \[(.*)\]", truth("read_page", path=review["path"])["content"])[1]
    chart = tourist.charts()[0]
    assert [point["y"] for point in chart["datasets"][0]["data"]] == [float(y) for y in heights.split(",")]
