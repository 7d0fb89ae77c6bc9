import os

import pytest
from support import git

PATH = "journal/theses/chips.md"
TEXT = "---\nsymbol: NVDA\nstatus: active\n---\n# Chips\n\nDemand holds.\n\nMargins too.\n"
ENTRY = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "lot_size": 10}


@pytest.fixture(autouse=True)
def thesis(j, clock):
    j.call("write_page", path=PATH, content=TEXT)
    clock.advance(days=1)


def save(j, clock, text, path=PATH):
    """As an editor does, at the time on the clock."""
    (j.root / path).write_text(text)
    os.utime(j.root / path, (clock.now.timestamp(),) * 2)
    clock.advance(hours=1)


def enter(j, clock, how):
    """Returns what is left to do before the journal has the trade."""
    at = clock.now
    if how == "told":
        j.call("store_trade_memory", **ENTRY)
    clock.advance(hours=1)
    if how == "imported":
        rows = f"time,symbol,side,quantity,price\n{at:%Y-%m-%d %H:%M},NVDA,buy,10,100\n"
        return lambda: j.call("import_content", name="a.csv", content=rows)
    return lambda: how == "told later" and j.call("store_trade_memory", **ENTRY, timestamp=at)


def seen(j):
    return j.call("get_trade_reflection", trade_id="NVDA")


HOWS = pytest.mark.parametrize("how", ["told", "told later", "imported"])


@HOWS
@pytest.mark.parametrize("created", [False, True])
def test_an_edit_in_an_editor_before_the_entry_counts_and_one_after_does_not(j, clock, how, created):
    path = "journal/theses/nvda.md" if created else PATH
    if created:
        j.call("delete_page", path=PATH)
    save(j, clock, TEXT + "Before.\n", path)
    enter(j, clock, how)()
    save(j, clock, TEXT + "Before.\nAfter.\n", path)
    reply = seen(j)
    assert reply["thesis_at_entry"] == TEXT + "Before.\n"
    assert reply["thesis_changes"].splitlines()[1:] == ["+After."]


def test_the_same_when_the_files_times_are_no_help(j):
    (j.root / PATH).write_text(TEXT + "Before.\n")
    j.call("store_trade_memory", **ENTRY)
    j.call("edit_page", path=PATH, old="Before.", new="After.")
    assert seen(j)["thesis_at_entry"] == TEXT + "Before.\n"


@HOWS
def test_edits_between_the_entry_and_its_recording_are_hindsight(j, clock, how):
    save(j, clock, TEXT + "Before.\n")
    record = enter(j, clock, how)
    j.call("edit_page", path=PATH, old="Before.", new="After.")
    save(j, clock, TEXT + "Later still.\n")
    record()
    assert seen(j)["thesis_at_entry"] == TEXT + "Before.\n"


@HOWS
@pytest.mark.parametrize("recorded_first", [False, True])
@pytest.mark.parametrize("fate", ["invalidated", "succeeded", "deleted", "removed", "renamed", "renamed and committed"])
def test_it_is_found_whatever_became_of_its_page(j, clock, how, recorded_first, fate):
    record, now_at = enter(j, clock, how), PATH
    if recorded_first:
        record()
    if fate in ("invalidated", "succeeded"):
        j.call("edit_page", path=PATH, properties={"status": "invalidated"})
        if fate == "succeeded":
            j.call("write_page", path="journal/theses/nvda.md", content="# The other way\n")
    elif fate == "deleted":
        j.call("delete_page", path=PATH)
    elif fate == "removed":
        (j.root / PATH).unlink()
    else:
        (j.root / PATH).rename(j.root / (now_at := "journal/theses/AI chips.md"))
        save(j, clock, TEXT + "After.\n", now_at)
        for page in j.root.glob("journal/trades/*/*/*.md"):
            page.write_text(page.read_text().replace("journal/theses/chips", "AI chips"))
        if fate != "renamed":
            git(j.root, "add", "-A")
            git(j.root, "commit", "-m", "Backup")
    if not recorded_first:
        record()
    reply = seen(j)
    assert (reply["thesis_at_entry"], reply["thesis"]) == (TEXT, now_at)
    assert ("deleted" in reply.get("thesis_note", "")) == (fate in ("deleted", "removed"))
    assert ("+After." in reply["thesis_changes"]) == fate.startswith("renamed")
    assert "Demand" in j.call("render_page", path=reply["thesis_path_at_entry"], at=reply["thesis_commit"])["html"]


@HOWS
def test_a_rename_alone_before_the_entry_leaves_one_thesis(j, clock, how):
    save(j, clock, TEXT)
    (j.root / PATH).rename(j.root / "journal/theses/new.md")
    enter(j, clock, how)()
    assert (seen(j)["thesis_at_entry"], seen(j)["thesis"]) == (TEXT, "journal/theses/new.md")


@HOWS
def test_one_that_had_ended_before_the_entry_is_not_its_thesis(j, clock, how):
    save(j, clock, TEXT.replace("active", "closed"))
    enter(j, clock, how)()
    assert seen(j)["thesis_at_entry"] is None


def test_with_no_entry_time_it_says_so(j):
    j.call("edit_page", path=PATH, old="holds.", new="was never going to hold.")
    id = j.call("remember_trade", **ENTRY, exit_price=90)["memory_id"]
    reply = seen(j)
    assert reply["thesis_at_entry"] is None and "entry time is not known" in reply["thesis_note"]
    assert "never" in reply["thesis_when_recorded"]
    j.call("remember_trade", trade_id=id, entry_timestamp="2026-06-02T10:00")
    assert seen(j)["thesis_at_entry"] == TEXT


def test_a_thesis_from_after_the_entry_is_not_passed_off(j):
    j.call("remember_trade", **ENTRY, exit_price=90, entry_timestamp="2026-05-20T10:00")
    assert seen(j)["thesis_at_entry"] is None and "before the entry" in seen(j)["thesis_note"]


def test_one_that_is_told_with_an_open_trade_stands_in_and_says_so(j):
    j.call("store_trade_memory", **ENTRY, timestamp="2026-05-20T10:00")
    j.call("edit_page", path=PATH, old="holds.", new="fades.")
    assert seen(j)["thesis_at_entry"] == TEXT and "before the entry" in seen(j)["thesis_note"]


def test_of_several_it_does_not_choose(j, clock):
    j.call("write_page", path="journal/theses/nvda.md", content="# Another\n")
    enter(j, clock, "imported")()
    assert seen(j)["thesis_at_entry"] is None and PATH in seen(j)["thesis_note"]


@pytest.mark.parametrize("place", ["end", "top", "middle"])
def test_the_newest_change_is_shown_however_much_came_before(j, clock, place):
    enter(j, clock, "told")
    lines = [f"- Day {n}: {'more of the same, ' * 6}\n" for n in range(60)]
    if place == "middle":
        j.call("edit_page", path=PATH, old="Margins too.\n", new="Margins too.\n" + "".join(lines))
    lines.insert({"end": 60, "top": 0, "middle": 30}[place], "THESIS BROKEN\n")
    save(j, clock, TEXT + "".join(lines))
    changes = seen(j)["thesis_changes"]
    assert "+THESIS BROKEN" in changes and len(changes) < 4100
