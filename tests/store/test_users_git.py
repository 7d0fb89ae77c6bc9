"""The journal's repository is also the user's."""

import os
import shutil
import subprocess

import pytest
from support import git, refused, trade

from journal_skill import Journal, JournalError
from journal_skill.store.git import packing, staging
from journal_skill.store.git.command import Git
from journal_skill.store.writing.writer import Writer

PAGE = "journal/theses/nvda.md"


@pytest.fixture
def j(j):
    j.call("write_page", path=PAGE, content="One.\n")
    return j


def edit(j, word):
    return j.call("edit_page", path=PAGE, section="Notes", new=word)


def story(root, most):
    return git(root, "log", f"-{most}", "--format=%an: %s").splitlines()


def test_staged_files_stay_staged_and_uncommitted(j, root):
    (root / "journal/mine.md").write_text("Mine.")
    git(root, "add", "journal/mine.md")
    trade(j, 5)
    assert git(root, "status", "--porcelain") == "A  journal/mine.md"


def test_a_staged_version_and_a_later_one_are_both_kept_as_the_users(j, root):
    (root / PAGE).write_text("Staged.\n")
    git(root, "add", PAGE)
    (root / PAGE).write_text("Later.\n")
    edit(j, "Agent")
    assert [git(root, "show", f"HEAD~{n}:{PAGE}") for n in (2, 1)] == ["Staged.", "Later."]
    assert [line.partition(":")[0] for line in story(root, 3)] == ["journal-skill", "Trader", "Trader"]


def test_a_commit_of_edits_names_only_the_edited_pages(j, root):
    (root / PAGE).write_text("By hand.\n")
    j.call("move_page", path=PAGE, new_path="journal/theses/ai.md")
    assert story(root, 2)[1] == f"Trader: Edit by hand: {PAGE}"


def test_what_the_user_ignores_is_saved_and_never_committed(j, root):
    j.call("write_page", path="journal/private/first.md", content="Tracked.\n")
    (root / "journal/private/.gitignore").write_text("*.md\n!open.md\n")
    reply = j.call("write_page", path="journal/private/fears.md", content="Secret.\n")
    assert not reply["committed"] and "git ignores journal/private/fears.md" in reply["warning"]
    assert j.call("write_page", path="journal/private/open.md", content="Open.\n")["committed"]
    assert j.call("edit_page", path="first", old="Tracked", new="Still")["committed"]
    assert "by hand" in refused(j, "delete_page", path="journal/private/fears.md").message
    assert git(root, "ls-files", "journal/private").split() == ["journal/private/first.md", "journal/private/open.md"]
    assert "fears" not in git(root, "log", "--name-only")


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick", "checkout"])
def test_while_git_is_busy_writes_wait_and_reads_go_on(j, root, command):
    git(root, "switch", "--create", "side")
    edit(j, "Side")
    git(root, "switch", "main")
    edit(j, "Main")
    if command == "checkout":
        git(root, "checkout", "--detach")
    else:
        with pytest.raises(subprocess.CalledProcessError):
            git(root, command, "side")
    assert refused(j, "log", kind="note", message="Now").reason == "git_busy"
    assert "Main" in j.call("read_page", path=PAGE)["content"]
    git(root, *(("switch", "main") if command == "checkout" else (command, "--abort")))
    assert j.call("log", kind="note", message="Now")["committed"]


def test_writes_that_a_signer_refused_are_later_committed_as_the_agents(j, root):
    git(root, "config", "commit.gpgsign", "true")
    git(root, "config", "gpg.program", "false")
    for reply in (trade(j, 5), edit(j, "First"), edit(j, "Second")):
        assert not reply["committed"] and reply["warning"].startswith("Saved, not committed")
    git(root, "config", "commit.gpgsign", "false")
    assert edit(j, "Third")["committed"]
    assert story(root, 3) == [f"journal-skill: Edit {PAGE}: Notes"] * 2 + ["journal-skill: Record NVDA long: +5 USD"]
    assert "Second" in git(root, "show", f"HEAD~:{PAGE}") and git(root, "status", "--porcelain") == ""


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs a signer")
def test_commits_are_signed_where_the_user_signs(j, root, tmp_path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    for setting in (("gpg.format", "ssh"), ("user.signingkey", tmp_path / "key"), ("commit.gpgsign", "true")):
        git(root, "config", *setting)
    assert "SSH SIGNATURE" in git(root, "cat-file", "commit", trade(j, 5)["commit"])
    assert git(root, "rev-list", "--count", "HEAD") == "3"


def test_leftover_locks_are_named_and_left(j, root):
    locks = [root / ".git/index.lock", root / ".git/refs/heads/main.lock"]
    for lock, named in zip(locks, ("index.lock", "main.lock"), strict=True):
        lock.touch()
        os.utime(lock, (0, 0))
        assert named in edit(j, named)["warning"]
    for lock in locks:
        lock.unlink()
    assert "warning" not in trade(j, 5)
    j.close()
    assert git(root, "status", "--porcelain") == "" and "by hand" not in git(root, "log")


def test_a_commit_by_a_timer_in_the_middle_of_a_write(j, root, monkeypatch):
    ask = Git.ask

    def interrupted(self, command, *more):
        if command[0] == "update-ref":
            monkeypatch.undo()
            git(root, "commit", "--allow-empty", "--only", "-m", "vault backup")
        return ask(self, command, *more)

    monkeypatch.setattr(staging, "QUICK_INDEX", 0)
    monkeypatch.setattr(Git, "ask", interrupted)
    assert edit(j, "Agent")["committed"]
    assert story(root, 2) == [f"journal-skill: Edit {PAGE}: Notes", "Trader: vault backup"]
    j.close()
    assert git(root, "status", "--porcelain") == ""


def test_autocrlf_and_other_forms_of_index(j, root):
    git(root, "config", "core.autocrlf", "true")
    git(root, "update-index", "--index-version=4", "--split-index")
    (root / PAGE).unlink()
    git(root, "restore", PAGE)
    edit(j, "Agent")
    j.call("write_page", path="raw/data/a.csv", content="a\r\nb\n")
    assert (root / PAGE).read_bytes() == b"One.\r\n\r\n## Notes\r\n\r\nAgent\r\n"
    assert git(root, "cat-file", "-s", "HEAD:raw/data/a.csv") == "5"
    assert "by hand" not in git(root, "log") and git(root, "status", "--porcelain") == ""


def test_a_page_is_committed_as_the_users_filter_gives_it(j, root):
    git(root, "config", "filter.upper.clean", "tr a-z A-Z")
    (root / "journal/.gitattributes").write_text("secret.md filter=upper\n")
    for name in ("secret", "plain"):
        j.call("write_page", path=f"journal/{name}.md", content="quiet\n")
    assert [git(root, "show", f"HEAD:journal/{name}.md") for name in ("secret", "plain")] == ["QUIET", "quiet"]
    assert git(root, "fsck", "--strict", "--unreachable") == ""


@pytest.mark.parametrize("move", [("pack-refs", "--all"), ("switch", "-c", "other"), ("reset", "--hard", "HEAD~1")])
def test_a_write_goes_on_top_of_wherever_the_user_has_put_the_branch(j, root, move):
    edit(j, "First")
    git(root, *move)
    parent = git(root, "rev-parse", "HEAD")
    assert edit(j, "Second")["commit"] == git(root, "rev-parse", "HEAD")
    assert git(root, "rev-parse", "HEAD~1") == parent and git(root, "status", "--porcelain") == ""


def test_a_journal_inside_another_repository_has_its_own(tmp_path):
    git(tmp_path, "init")
    with Journal(tmp_path / "inner") as inner:
        assert trade(inner, 5)["commit"] == git(inner.root, "rev-parse", "HEAD")
    assert git(tmp_path, "rev-list", "--all") == git(tmp_path, "ls-files") == ""


@pytest.mark.parametrize("kind", ["sha256", "worktree", "no repository"])
def test_other_kinds_of_repository(j, root, tmp_path, kind):
    other = tmp_path / "other"
    if kind == "worktree":
        git(root, "worktree", "add", other)
    else:
        shutil.copytree(root, other, ignore=shutil.ignore_patterns(".git", ".journal-*"))
    if kind == "sha256":
        git(other, "init", "--object-format=sha256")
        git(other, "add", "--all")
        git(other, "commit", "-m", "Start")
    with Journal(other) as copy:
        assert copy.call("undo", commit=edit(copy, "Agent")["commit"])["committed"]
        assert len(copy.call("page_history", path=PAGE)["commits"]) == 3
    assert git(other, "status", "--porcelain") == ""
    git(other, "fsck", "--strict")


def test_a_page_that_has_become_a_folder(j, root):
    (root / PAGE).unlink()
    j.call("write_page", path=f"{PAGE}/more.md", content="More.\n")
    git(root, "fsck", "--strict")
    assert refused(j, "write_page", path="journal/GIT~1/a.md", content="A").reason == "invalid"


def test_the_repository_is_packed_as_it_grows(j, root, monkeypatch):
    monkeypatch.setattr(packing, "LOOSE", 0)
    (root / ".git/objects/17").mkdir(exist_ok=True)
    for n in range(20):
        assert trade(j, n)["committed"]
    j.close()
    assert list(root.glob(".git/objects/pack/*.pack")) and not list(root.glob(".git/**/*.lock"))
    git(root, "fsck", "--strict")
    assert len(j.call("page_history", limit=50)["commits"]) == 22


def test_git_is_given_a_map_of_the_commits_though_each_process_writes_only_once(j, root, monkeypatch):
    monkeypatch.setattr(packing, "STRETCH", 5)
    for n in range(3):
        assert not list(root.glob(".git/objects/info/commit-graphs/*.graph"))
        with Journal(root) as brief:
            edit(brief, f"Note {n}")
    assert list(root.glob(".git/objects/info/commit-graphs/*.graph"))
    assert len(j.call("page_history", path=PAGE)["commits"]) == 4


def test_a_git_that_is_too_old_is_named(root, monkeypatch):
    monkeypatch.setattr("git.cmd.Git.version_info", (2, 25, 1))
    with Journal(root) as old, pytest.raises(JournalError, match=r"2\.25\.1 is too old"):
        trade(old, 5)


@pytest.mark.parametrize("how", ["changed", "committed", "deleted", "linked"])
def test_a_source_that_was_tampered_with_can_be_restored_as_told(j, root, how):
    source = root / j.call("write_page", path="raw/filings/8-K (it's late).md", content="Revenue fell.\n")["path"]
    source.unlink()
    if how == "linked":
        source.symlink_to(root / PAGE)
    elif how != "deleted":
        source.write_text("Revenue rose.\n")
    if how == "committed":
        git(root, "commit", "-am", "Nothing to see")
    (problem,) = j.call("check_journal", kind="source_changed")["problems"]
    subprocess.run(problem["message"].partition("with: ")[2], shell=True, cwd=root, check=True)
    assert source.read_text() == "Revenue fell.\n"
    assert j.call("check_journal", kind="source_changed")["problems"] == []


def test_a_trades_history_shows_its_recording_and_each_correction(j, root, clock):
    recorded = trade(j, 500, trade_id="T1")
    clock.advance(days=1)
    j.call("remember_trade", trade_id="T1", exit_price=104)
    (page := root / recorded["path"]).write_text(page.read_text().replace("Breakout", "Pullback"))
    j.call("remember_trade", trade_id="T1", reflection="Early.")
    history = j.call("page_history", path=recorded["path"])["commits"]
    assert [entry["message"].split()[0] for entry in history] == ["Add", "Edit", "Correct", "Record"]
    assert "105 to 104" in history[2]["message"] and history[3]["time"] < history[2]["time"]


@pytest.mark.skipif(os.name == "nt", reason="the editor is a shell command")
@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("words", [["-a"], ["SCHEMA.md"]])
def test_a_write_while_the_users_editor_is_open_outlasts_their_next_commit(j, root, monkeypatch, large, words):
    monkeypatch.setattr(staging, "QUICK_INDEX", 0 if large else staging.QUICK_INDEX)
    (root / "SCHEMA.md").write_text("By hand.\n")
    identity = ["-c", "user.name=Trader", "-c", "user.email=trader@example.com"]
    editor = {**os.environ, "GIT_EDITOR": "echo open; read closed; echo Mine >"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["git", *identity, "commit", *words], cwd=root, env=editor, **pipes) as theirs:
        assert b"open" in theirs.stdout.readline()
        recorded = trade(j, 5)
        j.close()
        theirs.communicate(b"\n")
    assert recorded["committed"] and theirs.returncode
    git(root, "commit", "-a", "-m", "Again")
    assert git(root, "show", "--format=", "--name-status") == "M\tSCHEMA.md"
    assert git(root, "ls-tree", "HEAD", recorded["path"]) and git(root, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    "write",
    [
        lambda j: trade(j, 5),
        lambda j: edit(j, "Agent"),
        lambda j: j.call("record_transfer", amount=100),
        lambda j: j.call("import_content", name="a.csv", content="symbol,direction,closed,pnl\nAMD,long,2026-05-04,5"),
        lambda j: j.call("reflect"),
    ],
)
def test_a_write_that_another_git_commits_first_says_so(j, root, monkeypatch, write):
    commit = Writer._commit

    def overtaken(self, *arguments):
        git(root, "add", "--all")
        git(root, "commit", "-m", "vault backup")
        return commit(self, *arguments)

    monkeypatch.setattr(Writer, "_commit", overtaken)
    reply = write(j)
    assert not reply["committed"] and git(root, "rev-parse", "HEAD")[:12] in reply["warning"]


@pytest.mark.parametrize("off", ["false", "no", "0"])
def test_without_filemode_a_page_keeps_the_mode_that_git_has(j, root, off):
    git(root, "config", "core.filemode", off)
    git(root, "update-index", "--chmod=+x", PAGE)
    git(root, "commit", "-m", "Mode")
    (root / "journal/log.md").chmod(0o755)
    edit(j, "Agent")
    j.call("log", kind="note", message="Now")
    assert [git(root, "ls-tree", "HEAD", path)[:6] for path in (PAGE, "journal/log.md")] == ["100755", "100644"]
    assert "by hand" not in git(root, "log") and git(root, "status", "--porcelain") == ""


@pytest.mark.skipif(os.name == "nt", reason="needs Unix permissions")
@pytest.mark.parametrize(
    ("setting", "umask", "file", "folder"),
    [("group", 0o077, 0o440, 0o2770), ("all", 0o077, 0o444, 0o2775), ("0640", 0o022, 0o440, 0o2750)],
)
def test_a_shared_repository_gets_the_permissions_that_git_would_give(root, setting, umask, file, folder):
    before = os.umask(umask)
    try:
        root.mkdir()
        git(root, "init", f"--shared={setting}")
        with Journal(root) as shared:
            trade(shared, 5)
    finally:
        os.umask(before)
    objects = list(root.glob(".git/objects/??/*"))
    assert {each.stat().st_mode & 0o555 for each in objects} == {file}
    folders = {each.parent for each in objects} | {root / ".git/journal-skill"}
    assert {each.stat().st_mode & 0o7777 for each in folders} == {folder}
    assert (root / ".journal-fts.sqlite").stat().st_mode & 0o777 == folder & 0o666


@pytest.mark.parametrize("used", [True, False])
def test_a_folder_that_is_moved_under_a_server_is_not_started_again(j, root, tmp_path, used):
    with Journal(root) as server:
        if used:
            trade(server, 5)
        root.rename(tmp_path / "moved")
        for call in (
            lambda: trade(server, 7),
            lambda: server.call("get_agent_state"),
            lambda: server.call("journal_init"),
        ):
            with pytest.raises(JournalError, match="no longer at"):
                call()
        assert not root.exists()
        (tmp_path / "moved").rename(root)
        assert trade(server, 7)["committed"]
        assert server.call("get_strategy_performance")["totals"] == {"USD": 12 if used else 7}


def test_a_server_that_starts_after_the_move_says_that_it_began_a_new_journal(j, root, tmp_path):
    root.rename(tmp_path / "moved")
    with Journal(root) as restarted:
        assert "moved" in trade(restarted, 5)["new_journal"] and "new_journal" not in trade(restarted, 7)
