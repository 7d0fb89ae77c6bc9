"""Kills and failures at each step of a write, and what else can happen to a folder that is in use."""

import errno
import gc
import itertools
import os
import shutil
import signal
import sqlite3
import time
from functools import partial, partialmethod
from pathlib import Path

import pytest
from ordeals import forked, needs_fork, settled
from support import files, git, refused, trade

from journal_skill import Journal, JournalError
from journal_skill.store.git.command import Git
from journal_skill.store.index.index import FILE
from journal_skill.store.writing import atomic_write

OLD, NEW, LINKING = "journal/theses/old.md", "journal/theses/new.md", "journal/linking.md"
DISK = [(os, "replace"), (os, "rename"), (os, "remove"), (os, "link"), (os, "fsync")]


def move(j):
    return j.call("move_page", path=OLD, new_path=NEW, rewrite_links=True)


def pages(root):
    return {path.relative_to(root).as_posix(): content for path, content in files(root).items()}


def at_step(patch, step, happen, places=DISK):
    count = itertools.count()

    def counted(real, *arguments, **more):
        if next(count) == step:
            happen()
        return real(*arguments, **more)

    for owner, name in places:
        wrap = partialmethod if isinstance(owner, type) else partial
        patch.setattr(owner, name, wrap(partial(counted, getattr(owner, name))))
    return count


def killed_at(step, root, do, places=(*DISK, (Git, "start"))):
    """Whether the process met that step before it had finished."""

    def child():
        at_step(pytest.MonkeyPatch(), step, lambda: os.kill(os.getpid(), signal.SIGKILL), places)
        with Journal(root) as j:
            do(j)

    status = os.waitstatus_to_exitcode(os.waitpid(forked(child), 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


@pytest.fixture
def linked(j):
    j.call("write_page", path=OLD, content="Thesis.\n")
    j.call("write_page", path=LINKING, content="[[old]]\n")
    j.close()
    return j


def copies(root):
    for step in itertools.count():
        yield step, shutil.copytree(root, root.with_name(f"copy{step}"))


@needs_fork
@pytest.mark.parametrize("sharing", [False, True])
def test_a_kill_at_any_step_leaves_a_move_whole_or_absent(linked, root, sharing):
    before, outcomes = pages(root), set()
    if sharing:
        git(root.parent, "clone", "--quiet", root, "other")
        git(root, "remote", "add", "origin", root.parent / "other")
    with Journal(root.parent / "other" if sharing else shutil.copytree(root, root.parent / "other")) as other:
        move(other)
    for step, copy in copies(root):
        killed = killed_at(step, copy, lambda j: j.share(push=False), DISK) if sharing else killed_at(step, copy, move)
        with Journal(copy) as j:
            j.call("list_pages")
        assert pages(copy) in (before, pages(other.root)), step
        outcomes.add(pages(copy) == before)
        assert settled(copy) and "by hand" not in git(copy, "log"), step
        if not killed:
            break
    assert outcomes == {True, False}


@needs_fork
def test_a_kill_at_any_step_of_creation(tmp_path):
    for step in itertools.count(0, 3):
        root = tmp_path / str(step)
        killed = killed_at(step, root, lambda j: j.call("journal_init"))
        with Journal(root) as j:
            assert trade(j, 5)["committed"]
        assert settled(root) and git(root, "log", "--format=%s").splitlines()[1:] == ["Create the journal"], step
        if not killed:
            break


@needs_fork
@pytest.mark.parametrize("step", [1, 2])
def test_edits_made_after_a_kill_survive_recovery_even_during_a_merge(linked, root, step):
    assert killed_at(step, root, move, [(os, "replace")])
    (root / LINKING).write_text("Written after the crash.\n")
    (root / ".git/MERGE_HEAD").write_text(git(root, "rev-parse", "HEAD"))
    assert linked.call("read_page", path=LINKING)["content"] == "Written after the crash.\n"
    assert (root / OLD).exists() and not (root / NEW).exists()


@pytest.mark.parametrize("links", [True, False])
def test_a_failure_at_any_step_leaves_the_pages_as_they_were(linked, root, monkeypatch, links):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if not links:
        monkeypatch.setattr(os, "link", fail)
    before, refusals = pages(root), 0
    for step, copy in copies(root):
        with Journal(copy) as j, monkeypatch.context() as patch:
            j.call("list_pages")
            count = at_step(patch, step, fail, DISK[:2] + DISK[4:])
            try:
                if not (reply := move(j))["committed"]:  # there was room for the pages, and then none for git
                    assert "Saved, not committed" in reply["warning"] and (copy / NEW).exists()
                    assert j.call("log", kind="upkeep", message="Made room.")["committed"]
                    assert git(copy, "log", "-1", "--format=%s", "HEAD^").startswith("Move")
            except JournalError as error:
                assert error.reason == "io" and "No space" in error.message and pages(copy) == before
                assert move(j)["committed"]
                refusals += 1
        assert sorted(os.listdir(copy / ".git/journal-skill")) == ["generation", "writes"]
        if next(count) <= step + 1 and refusals <= step:
            break
    assert refusals > 5


def test_a_page_that_cannot_be_replaced_blocks_nothing_else(linked, monkeypatch):
    def replace(source, target, real=os.replace):
        if target.endswith("linking.md"):
            raise PermissionError(errno.EACCES, "Permission denied", source)
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    assert "linking.md" in refused(linked, "move_page", path=OLD, new_path=NEW, rewrite_links=True).message
    assert trade(linked, 5)["committed"]


@needs_fork
def test_a_disk_that_takes_no_more(linked, root):
    def child():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        with Journal(root) as j:
            assert refused(j, "edit_page", path=OLD, section="More", new="word " * 1000).reason == "io"
            assert j.call("search", query="thesis")["results"]

    assert os.waitpid(forked(child), 0)[1] == 0
    assert trade(linked, 5)["committed"] and settled(root)


@pytest.mark.parametrize("step", range(3))
def test_an_editor_that_saves_during_a_write_loses_nothing(linked, root, monkeypatch, step):
    with open(root / OLD, "a") as editor:
        at_step(monkeypatch, step, lambda: (editor.write("By hand.\n"), editor.flush()))
        linked.call("edit_page", path=OLD, old="Thesis.", new="Agent.")
    assert (root / OLD).read_text() == "Agent.\nBy hand.\n"


def test_a_reader_never_answers_from_half_a_write(linked, root, monkeypatch):
    """The reader has begun when the writer starts, and reads when only the deletion is done."""
    put, begin = atomic_write.Swap._put, type(linked._store).begin

    def die(self, file, step):
        if step.path == NEW:
            monkeypatch.setattr(atomic_write.Swap, "_restore", lambda *_: None)
            raise KeyboardInterrupt
        put(self, file, step)

    def overtaken(store):
        begin(store)
        monkeypatch.undo()
        monkeypatch.setattr(atomic_write.Swap, "_put", die)
        with Journal(root) as writer, pytest.raises(KeyboardInterrupt):
            move(writer)
        monkeypatch.undo()
        assert not (root / OLD).exists()

    monkeypatch.setattr(type(linked._store), "begin", overtaken)
    assert [page["path"] for page in linked.call("list_pages", prefix="journal/theses")["pages"]] == [OLD]


@pytest.mark.parametrize("damage", ["figure", "noise", "cut", "version", "deleted"])
def test_a_damaged_index_changes_no_answer(j, root, damage):
    trade(j, 125, reflection="Chased it.")
    questions = [("get_strategy_performance", {}), ("search", {"query": "chased"}), ("list_pages", {})]
    answers = [j.call(name, **arguments) for name, arguments in questions]
    j.close()
    content = (root / FILE).read_bytes()
    assert b'"pnl":125' in content
    damaged = {
        "figure": content.replace(b'"pnl":125', b'"pnl":925'),
        "noise": content[:8192] + bytes(range(256)) * ((len(content) - 8192) // 256),
        "cut": content[:5000],
        "version": content[:60] + b"\0\0\0\x63" + content[64:],
    }
    (root / FILE).write_bytes(damaged[damage]) if damage in damaged else (root / FILE).unlink()
    assert [j.call(name, **arguments) for name, arguments in questions] == answers
    assert j._store.index_on_disk
    with sqlite3.connect(root / FILE) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def damage_index(j, old, new):
    j.close()
    content = (j.root / FILE).read_bytes()
    assert old in content
    (j.root / FILE).write_bytes(content.replace(old, new))


def test_a_row_of_the_index_is_checked_when_it_is_read_and_not_before(j, root):
    trade(j, 125)
    j.call("list_pages")
    damage_index(j, b'"pnl":125', b'"pnl":925')
    j.call("list_pages")
    assert b'"pnl":925' in (root / FILE).read_bytes()
    assert j.call("get_strategy_performance")["totals"] == {"USD": 125}


def test_damage_hides_no_page_from_a_filter(j):
    trade(j, 125)
    j.call("list_pages")
    damage_index(j, b'"strategy":"Breakout"', b'"strategy":"Breakoux"')
    assert j.call("list_pages", where={"strategy": "Breakout"})["total"] == 1


def test_damage_does_not_let_a_trade_be_recorded_twice(j):
    trade(j, 125)
    j.call("list_pages")
    damage_index(j, b'"pnl":125', b'"pnl":925')
    trade(j, 125)
    assert j.call("get_strategy_performance")["totals"] == {"USD": 125}


@pytest.mark.parametrize("path", ["journal/log.md", "journal/index.md", "SCHEMA.md", "settings.md"])
def test_no_fixed_page_is_read_through_a_link(linked, root, tmp_path, path):
    (tmp_path / "secret").write_text("---\nkey: secret\n---\n")
    (root / path).unlink()
    (root / path).symlink_to(tmp_path / "secret")
    call = ("log", {"kind": "note", "message": "Hi"}) if path.startswith("journal/") else ("journal_rules", {})
    assert refused(linked, call[0], **call[1]).reason == "outside_journal"


@pytest.mark.parametrize("how", ["replaced", "repository deleted"])
def test_the_folder_may_change_under_a_running_journal(j, root, tmp_path, how):
    def total():
        return j.call("get_strategy_performance")["totals"].get("USD", 0)

    trade(j, 1)
    shutil.copytree(root, tmp_path / "backup")
    trade(j, 10)
    assert total() == 11
    if how == "replaced":
        root.rename(tmp_path / "away")
        (tmp_path / "backup").rename(root)
    else:
        shutil.rmtree(root / ".git")
    left = {"replaced": 1, "repository deleted": 11}[how]
    assert total() == left
    assert trade(j, 100)["commit"] == git(root, "rev-parse", "HEAD")
    assert total() == left + 100 and settled(root)
    git(root, "fsck", "--strict")


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="counts through /proc")
def test_a_journal_that_is_never_closed_frees_what_it_holds(root):
    def held():
        gc.collect()
        return len(os.listdir("/proc/self/fd"))

    counts = []
    for pnl in range(3):
        assert trade(Journal(root), pnl)["committed"]
        counts.append(held())
    assert len(set(counts)) == 1


@needs_fork
def test_a_forked_child_and_its_parent_both_go_on(j, root):
    trade(j, 1)
    assert os.waitpid(forked(lambda: trade(j, 10)), 0)[1] == 0
    assert trade(j, 100)["committed"]
    assert j.call("get_strategy_performance")["totals"] == {"USD": 111}
    idle = forked(lambda: time.sleep(600))  # it holds the parent's pipes
    j.close()
    os.kill(idle, signal.SIGKILL)
    os.waitpid(idle, 0)


def test_a_folder_that_cannot_be_opened_is_named(j, root, monkeypatch):
    def guard(real):
        def listing(path):
            if str(path).endswith("2026/04/"):
                raise PermissionError(errno.EACCES, "Permission denied", path)
            return real(path)

        return listing

    trade(j, 1), trade(j, 10, days_ago=45)
    j.close()
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", guard(os.scandir))
        patch.setattr(os, "listdir", guard(os.listdir))
        reply = j.call("get_strategy_performance")
    assert reply["totals"] == {"USD": 1} and reply["unreadable"][0]["path"] == "journal/trades/2026/04/"
    (root / "journal/trades/2026/04").chmod(0o755)
    assert "unreadable" not in (reply := j.call("get_strategy_performance")) and reply["totals"] == {"USD": 11}


def test_a_folder_in_another_case_is_refused_on_a_disk_that_is_blind_to_it(linked, monkeypatch):
    for name in ("isdir", "exists"):
        real = getattr(os.path, name)
        monkeypatch.setattr(os.path, name, lambda path, real=real: real(path) or real(str(path).lower()))
    assert "journal/theses" in refused(linked, "write_page", path="journal/Theses/a.md", content="A").message
    assert linked.call("write_page", path="journal/theses/a.md", content="A")["committed"]
