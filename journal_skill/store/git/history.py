"""Reading the past from git.

GitPython runs the commands, and their output is read here: its commit objects cannot read a SHA-256 repository.
"""

import os
import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from ...model.errors import JournalError
from ..paths import SETTINGS
from .command import Git

END_OF_TIME = datetime.max.replace(tzinfo=UTC)


class Commit(NamedTuple):
    id: str
    time: datetime
    author: str
    message: str
    path: str | None
    """The page's name at that commit."""


class Change(NamedTuple):
    commit: str
    time: datetime
    files: list[str]


class PageChange(NamedTuple):
    commit: str
    time: datetime
    path: str
    former: str | None
    """Its path before, if this commit moved it."""


def has_commits(git: Git) -> bool:
    return _head(git) is not None


def _head(git: Git) -> str | None:
    return found[0] if os.path.isdir(git.folder) and (found := git.read("HEAD")) else None


def commits(git: Git, path: str | None, limit: int = -1, *, renames: bool = True) -> list[Commit]:
    """Newest first, through renames. `git log --follow` would also follow a trade page into any other
    that resembles it."""
    found: list[Commit] = []
    start = _head(git)
    while start and len(found) != limit:
        most = limit - len(found) if limit > 0 else -1
        listed = git.text("log", f"-n{most}", "--format=%H%x00%aI%x00%an%x00%s", start, "--", *filter(None, [path]))
        entries = [line.split("\0") for line in listed.split("\n") if line]
        found += [Commit(id, datetime.fromisoformat(at), who, what, path) for id, at, who, what in entries]
        if not (renames and entries and path) or not (path := _former_name(git, found[-1].id, path)):
            break
        start = f"{found[-1].id}^"
    return found


def _former_name(git: Git, commit: str, path: str) -> str | None:
    return next((old for old, new in _renames(git, commit).items() if new == path), None)


def _renames(git: Git, commit: str) -> dict[str, str]:
    options = ("-r", "-z", "-M30%", "--diff-filter=R", "--name-status", "--no-commit-id")
    fields = git.text("diff-tree", *options, commit).split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=False))


def find_commit(git: Git, name: str) -> str:
    plausible = re.fullmatch(r"([0-9a-fA-F]{4,64}|HEAD)(~\d{0,6}|\^)?", name) and has_commits(git)
    if not (found := git.read(f"{name}^{{commit}}") if plausible else None):
        raise JournalError("not_found", f"There is no commit {name[:70]!r}. page_history lists them.")
    return found[0]


def parents(git: Git, commit: str) -> list[str]:
    found: list[str] = []
    while parent := git.read(f"{commit}^{len(found) + 1}"):
        found.append(parent[0])
    return found


def subject(git: Git, commit: str) -> str:
    """The first paragraph of its message, on one line."""
    message = (git.read(commit) or ("", b""))[1].decode(errors="replace").partition("\n\n")[2]
    return " ".join(message.strip().partition("\n\n")[0].splitlines())


def authored_at(git: Git, commit: str) -> float | None:
    found = re.search(rb"(?m)^author .*> (\d+) ", (git.read(commit) or ("", b""))[1])
    return float(found[1]) if found else None


def content_at(git: Git, commit: str, path: str | None) -> bytes | None:
    found = git.read(f"{commit}:{path}") if path else None
    return found[1] if found else None


def content_as_of(git: Git, path: str, moment: datetime) -> bytes | None:
    """A page as it was last committed by then, under the name it had. None if there was no such page."""
    last = next((commit for commit in commits(git, path) if commit.time <= moment), None)
    return content_at(git, last.id, last.path) if last else None


def content_under_any_name(git: Git, commit: str, path: str) -> bytes | None:
    """A page as it was at a commit, though it may have been moved since."""
    for name in dict.fromkeys([path, *(change.path for change in commits(git, path))]):
        if (content := content_at(git, commit, name)) is not None:
            return content
    return None


def changed_paths(git: Git, commit: str) -> Iterator[str]:
    """`commit` is an id."""
    listed = git.settled("diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id", commit)
    return filter(None, listed.decode(errors="replace").split("\0"))


def log(git: Git, places: Collection[str], span: str = "HEAD", limit: int = -1) -> list[Change]:
    """The commits that touched these files or folders, newest first, each with its time and those files.
    `span` names commits by their ids, or as HEAD."""
    if not places or not (head := _head(git)):
        return []
    asked = f"{span.replace('HEAD', head)}\n--\n" + "".join(f"{place}\n" for place in places)
    options = (f"-n{limit}", "--stdin", "-z", "--format=%x01%H%x00%aI", "--name-only", "--no-renames")
    found = []
    for entry in git.settled("log", *options, stdin=asked.encode()).decode(errors="replace").split("\x01")[1:]:
        commit, time, *files = entry.split("\0")
        found.append(Change(commit, datetime.fromisoformat(time), [file.lstrip("\n") for file in files if file]))
    return found


def page_changes(git: Git, places: Collection[str]) -> Iterator[PageChange]:
    """Each time that a page in these places was written, moved or deleted, oldest first."""
    options = ("--stdin", "-z", "--reverse", "--format=%x01%H%x00%aI", "--name-status", "-M")
    asked = "HEAD\n--\n" + "".join(f"{place}\n" for place in places)
    listed = git.run("log", *options, stdin=asked.encode()) if has_commits(git) else b""
    for entry in listed.decode(errors="replace").split("\x01")[1:]:
        commit, time, *rest = entry.split("\0")
        for status in (fields := filter(None, (field.lstrip("\n") for field in rest))):
            former = next(fields) if status.startswith("R") else None
            if (path := next(fields)).endswith(".md") and path.isprintable():
                yield PageChange(commit, datetime.fromisoformat(time), path, former)


def after(git: Git, commit: str, places: Collection[str]) -> set[str]:
    """Which of the commits to these places came later. Times cannot order two within one second."""
    return {later for later, _, _ in log(git, places, f"{commit}..HEAD")}


def ages(git: Git, places: Collection[str]) -> dict[str, int]:
    """For each file in these places, how many of their commits have come since it last changed."""
    return {file: age for age, (_, _, files) in reversed(list(enumerate(log(git, places)))) for file in files}


def ever_changed(git: Git, folder: str) -> set[str]:
    """The files in a folder that were changed or deleted after they were added, in a commit or on disk."""
    listing = ("-z", "--name-only", "--no-renames", "--diff-filter=MDT")
    committed = git.text("log", "--format=", "--diff-merges=combined", *listing, "--", folder)
    uncommitted = git.text("--no-optional-locks", "diff", *listing, "HEAD", "--", folder)
    return set(filter(None, f"{committed}\0{uncommitted}".split("\0")))


def first_commit(git: Git, path: str) -> str | None:
    return next(reversed(git.text("rev-list", "HEAD", "--", path).split()), None)


def is_as_committed(git: Git, commit: str, path: str) -> bool:
    """Whether the file on disk is what that commit has."""
    return git.text("hash-object", "--", path) == git.text("rev-parse", f"{commit}:{path}")


def modified(git: Git, path: str) -> datetime:
    """When a file was last saved. For one that is gone, that is not known."""
    try:
        return datetime.fromtimestamp(os.stat(os.path.join(git.root, path)).st_mtime, UTC)
    except (OSError, OverflowError, ValueError):
        return END_OF_TIME


def edited_at(git: Git, places: Collection[str], now: datetime) -> datetime:
    """By when the uncommitted edits to these files had all been made. A file that claims to be older than its last
    commit, or than the journal, was restored or copied, and is known only as of `now`."""
    saved = max(modified(git, path) for path in places)
    if saved >= now:
        return now
    return saved_at(saved, next((change.time for change in log(git, places, limit=1)), None) or began(git), now)


def saved_at(claimed: datetime, last_commit: datetime | None, now: datetime) -> datetime:
    return claimed if last_commit and last_commit <= claimed < now else now


def began(git: Git) -> datetime | None:
    """When the journal was made."""
    return next((change.time for change in reversed(log(git, [SETTINGS]))), None)


def present_name(git: Git, path: str) -> str | None:
    """Where a page that is gone has been moved to."""
    for _ in range(20):
        last = commits(git, path, 1)
        if not last or not (moved := _renames(git, last[0].id).get(path)):
            return None
        if content_at(git, "HEAD", path := moved) is not None:
            return path
    return None
