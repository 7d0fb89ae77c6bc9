"""Being told of changes: when notices are believed, and when the files are compared."""

import os
import sys
import threading
import time
from unittest import mock

import pytest
from support import git, refused, trade
from unreliable import spoil

from journal_skill import Journal
from journal_skill.interfaces.cli import main
from journal_skill.store.watch import choice, cookies, files, watcher


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a busy machine does not decide which way a test goes."""
    monkeypatch.setattr(watcher, "LEAST_PATIENCE", 5)
    monkeypatch.setattr(watcher, "MOST_PATIENCE", 5)


@pytest.fixture
def listed(monkeypatch):
    """The folders that have been listed."""
    seen, listing = [], files.Files.listing
    monkeypatch.setattr(files.Files, "listing", lambda self, folder: seen.append(folder) or listing(self, folder))
    return seen


def total(j):
    return j.call("get_strategy_performance")["totals"].get("USD", 0)


def settled(j):
    """A page worth 50, in a journal that has since been asked until it listens."""
    page = j.root / trade(j, 50)["path"]
    assert [total(j) for _ in range(3)] == [50] * 3
    return page


def edit(page, pnl=70):
    page.write_text(page.read_text().replace("pnl: 50", f"pnl: {pnl}"))


@pytest.mark.parametrize("way", ["", "portable"])
def test_reading_writing_and_an_edit_by_hand_list_no_folder_of_trades(j, monkeypatch, listed, way):
    monkeypatch.setenv("JOURNAL_WATCH", way)
    page = settled(j)
    listed.clear()
    trade(j, 5)
    edit(page)
    assert total(j) == 75
    assert set(listed) <= {""}


def test_a_new_file_of_anothers_lists_its_own_folder_alone(j, monkeypatch, listed):
    monkeypatch.setenv("JOURNAL_WATCH", "portable")
    settled(j)
    listed.clear()
    (j.root / "journal/theses/MU.md").write_text("quokka")
    assert j.call("search", query="quokka")["results"]
    assert listed == ["journal/theses/"]


@pytest.mark.parametrize("fault", ["delayed", "merged", "overflowed", "silent"])
def test_an_edit_shows_whatever_becomes_of_its_notice(j, monkeypatch, fault):
    spoil(monkeypatch, fault)
    monkeypatch.setattr(watcher, "LEAST_PATIENCE", 0.01)
    monkeypatch.setattr(watcher, "MOST_PATIENCE", 0.01)
    edit(settled(j))
    assert total(j) == 70


def test_a_checkout_shows_though_the_cookie_overtakes_its_notices(j, monkeypatch):
    counts = spoil(monkeypatch, "overtaken")
    settled(j)
    trade(j, 5)
    assert total(j) == 55
    counts.clear()
    git(j.root, "reset", "--hard", "HEAD~")
    assert total(j) == 50
    assert +counts == {"by notices": 1}


def test_a_burst_of_edits_is_not_taken_on_trust(j, monkeypatch):
    counts = spoil(monkeypatch, "whole")
    settled(j)
    counts.clear()
    for number in range(watcher.BURST + 1):
        (j.root / f"journal/{number}.md").write_text("A note.")
    total(j)
    assert +counts == {"by comparing": 1}


@pytest.fixture
def by_hand(tmp_path):
    """Cookies over a stream that says only what the test makes it say."""
    (tmp_path / ".git").mkdir()
    return cookies.Cookies(str(tmp_path), lambda root, hear: mock.Mock())


def test_a_dead_stream_is_waited_for_only_once(by_hand):
    assert by_hand.take(0.01) is None
    start = time.monotonic()
    assert by_hand.take(60) is None
    assert time.monotonic() - start < 30


def test_a_stream_that_is_slower_than_comparing_is_not_waited_for(by_hand):
    by_hand.take(0)
    by_hand._made_at -= 100
    by_hand._hear(by_hand._cookie)
    start = time.monotonic()
    assert by_hand.take(60) is None
    assert time.monotonic() - start < 30


def test_only_the_latest_cookie_is_proof_and_only_after_an_earlier_one_was_heard(by_hand, monkeypatch):
    def take(heard):
        monkeypatch.setattr(by_hand, "_make_cookie", lambda: by_hand._hear(heard or by_hand._cookie) or True)
        by_hand._hear("journal/a.md")
        return by_hand.take(0)

    assert [take(None), take(None), take(by_hand._cookie), take(None)] == [
        None,
        {"journal/a.md"},
        None,
        {"journal/a.md"},
    ]


@pytest.mark.parametrize("way", ["", "portable"])
def test_an_edit_shows_after_more_notices_than_linux_keeps(j, monkeypatch, way):
    monkeypatch.setenv("JOURNAL_WATCH", way)
    page = settled(j)
    for _ in range(9000):
        os.utime(j.root / "SCHEMA.md"), os.utime(j.root / "settings.md")
    edit(page)
    assert total(j) == 70


def test_cookies_leave_nothing_behind(j, monkeypatch):
    monkeypatch.setenv("JOURNAL_WATCH", "portable")
    settled(j)
    before = sorted(os.listdir(j.root / ".git")), j.root.stat().st_mtime_ns
    total(j)
    assert (sorted(os.listdir(j.root / ".git")), j.root.stat().st_mtime_ns) == before
    assert git(j.root, "status", "--porcelain") == ""


@pytest.mark.parametrize("why", ["read-only", "no repository", "its repository is elsewhere", "network drive"])
def test_where_nothing_can_be_proved_the_files_are_compared(j, monkeypatch, tmp_path, why):
    page = settled(j)
    j.close()
    counts = spoil(monkeypatch, "whole")
    if why == "read-only":
        opened = os.open
        monkeypatch.setattr(os, "open", lambda file, *how: opened("/" if "~$" in str(file) else file, *how))
    elif why == "network drive":
        monkeypatch.setattr(choice, "_kind_of_disk", lambda root: "smbfs")
    else:
        (j.root / ".git").rename(tmp_path / "elsewhere")
        if why != "no repository":
            (j.root / ".git").write_text(f"gitdir: {tmp_path / 'elsewhere'}\n")
    assert [total(j), total(j), edit(page), total(j)] == [50, 50, None, 70]
    assert not counts["by notices"]


@pytest.mark.parametrize("way", ["", "portable"])
def test_a_shell_command_asks_for_no_notices_and_lists_each_folder_once(j, monkeypatch, listed, way):
    settled(j)
    monkeypatch.setenv("JOURNAL_WATCH", way)
    monkeypatch.setattr(watcher, "notices_for", lambda root: pytest.fail("it listens"))
    listed.clear()
    assert main(["--root", str(j.root), "remember-trade", "--symbol", "MU", "--direction", "long", "--pnl", "5"]) == 0
    assert len(listed) == len(set(listed)) > 3


def test_an_unknown_way_is_refused(j, monkeypatch):
    settled(j)
    j.close()
    monkeypatch.setenv("JOURNAL_WATCH", "fast")
    assert "portable" in refused(j, "list_pages").message


@pytest.mark.parametrize("way", ["", "portable", "compare"])
def test_a_page_renamed_by_case_is_one_page_on_a_disk_that_is_blind_to_case(j, monkeypatch, way):
    monkeypatch.setenv("JOURNAL_WATCH", way)
    j.call("write_page", path="journal/theses/mu.md", content="# Memory\n")
    settled(j)
    (j.root / "journal/theses/mu.md").rename(j.root / "journal/theses/MU.md")
    status = files._status
    monkeypatch.setattr(files, "_status", lambda file: status(file.replace("/mu.md", "/MU.md") if way else file))
    assert [page["path"] for page in j.call("list_pages", prefix="journal/theses")["pages"]] == ["journal/theses/MU.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="only there may a process with threads fork")
def test_a_forked_child_leaves_its_parents_stream_alone(j, monkeypatch):
    counts = spoil(monkeypatch, "whole")
    page = settled(j)
    if not (child := os.fork()):
        try:
            os._exit(int(total(j)))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 50
    counts.clear()
    edit(page)
    assert total(j) == 70
    assert +counts == {"by notices": 1}


def test_closing_ends_the_stream(root, monkeypatch):
    monkeypatch.setenv("JOURNAL_WATCH", "portable")
    before = set(threading.enumerate())
    with Journal(root) as j:
        settled(j)
        started = set(threading.enumerate()) - before
    for thread in started:
        thread.join(5)
    assert started and not any(thread.is_alive() for thread in started)
