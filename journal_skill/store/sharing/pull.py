"""Taking in the commits of another copy of the journal.

`git merge` would stop half way with markers in the pages, and a kill or a full disk would tear them. Here
the merge is worked out among git's objects, and the pages then change as in any other write.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ...model.errors import JournalError
from ...model.names import fold
from .. import paths
from ..git import history
from ..git.command import Git
from ..git.commits import Entries, Entry
from ..pages import open_positions
from ..store import Store, settings_of
from ..writing.atomic_write import Content
from .merge_page import reconcile, set_aside

FILE = b"100644"
Difference = dict[str, tuple[Entry | None, Entry | None]]
"""By path: what it was, and what it became."""


class Conflict(NamedTuple):
    path: str
    other_version: str | None
    message: str


def take_in(store: Store, theirs: str, when: datetime) -> tuple[int, list[Conflict]]:
    """Needs the lock, and the user's edits committed. Returns how many files changed here."""
    git, writer = store.git, store.writer()
    ours = str(writer.committer.head())
    base = git.attempt("merge-base", ours, theirs)[1].decode().strip()
    if base == theirs:
        return 0, []
    start = base or git.text("hash-object", "-t", "tree", "--stdin")
    mine, other = _difference(git, start, ours), _difference(git, start, theirs)
    _check_settings(git, (ours, mine), (theirs, other), related=bool(base))
    entries, conflicts = _combine(store, mine, other)
    folder = Path(tempfile.mkdtemp(prefix="incoming-", dir=writer.scratch))
    try:
        changes = _checked_out(git, entries, folder)
        if base == ours:
            commit = theirs
        else:
            pages = {path: _page(new) for path, new in changes.items() if path.endswith(".md")}
            for path, text in open_positions.refreshed(store, pages).items():
                changes[path] = content = text.encode()
                entries[path] = _stored(git, path, content)
            commit = str(writer.committer.build(entries, [ours, theirs], "Merge the shared journal", when))
        writer.check_out(changes, ours, commit, when)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    return len(changes), conflicts


def _page(content: Content) -> bytes | None:
    return content.read_bytes() if isinstance(content, Path) else content


def _difference(git: Git, start: str, end: str) -> Difference:
    def entry(mode: bytes, id: bytes) -> Entry | None:
        return None if mode == b"000000" else (mode, bytes.fromhex(id.decode()))

    listed = git.run("diff-tree", "-r", "-z", "--no-renames", start, end)
    found = re.findall(rb":(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0", listed)
    return {path.decode(errors="replace"): (entry(a, was), entry(b, now)) for a, b, was, now, path in found}


def _check_settings(git: Git, *sides: tuple[str, Difference], related: bool) -> None:
    """Times and money on the pages are read by the settings, so a journal that has trades keeps its own."""
    (ours, mine), (theirs, other) = sides
    if (content := history.content_at(git, theirs, paths.SETTINGS)) is None and not related:
        raise JournalError("not_a_journal", "The remote holds something that is no journal. Choose an empty one.")
    try:
        there, here = settings_of(content or b""), settings_of(history.content_at(git, ours, paths.SETTINGS) or b"")
    except JournalError as error:
        raise JournalError(error.reason, f"The remote's settings.md: {error}") from None
    for name, blank in () if related else (("currency", "USD"), ("timezone", "UTC")):
        own, shared = getattr(here, name) or blank, getattr(there, name) or blank
        yielding = mine if getattr(there, name) else other
        if own != shared and any(path.startswith(paths.TRADES) and path.endswith(".md") for path in yielding):
            raise JournalError(
                "conflict",
                f"This journal's {name} is {own} and the remote's is {shared}, so merging would change what "
                f"their trades say. Give both the same {name} in settings.md, check the trades, then retry.",
            )


def _combine(store: Store, mine: Difference, other: Difference) -> tuple[dict[str, Entry | None], list[Conflict]]:
    """The entries that turn our files into the merged ones."""
    git, conflicts = store.git, []
    entries = {path: now for path, (_, now) in other.items() if path not in mine}
    meetings = {path: (mine[path][0], mine[path][1], other[path][1]) for path in mine.keys() & other.keys()}
    ours_moved, theirs_moved = _moves(mine), _moves(other)
    for path, (_, ours, theirs) in list(meetings.items()):  # an edit follows a page that the other side moved
        if ours and path in theirs_moved and theirs_moved[path] not in mine:
            entries[theirs_moved[path]], entries[path] = ours, None
            del meetings[path]
        elif theirs and path in ours_moved and ours_moved[path] not in other:
            entries[ours_moved[path]] = theirs
            del meetings[path]
    added = {fold(path): path for path, (was, now) in mine.items() if now and not was and path not in other}
    for path, (was, theirs) in other.items():  # two spellings of one name are one file on Windows and macOS
        if theirs and not was and (twin := added.get(fold(path))) and path not in mine:
            meetings[path], entries[twin] = (None, mine[twin][1], theirs), None
    for path, (was, ours, theirs) in sorted(meetings.items()):
        if ours == theirs:
            continue
        if not (ours and theirs):
            entries |= {path: theirs} if theirs else {}
            conflicts.append(Conflict(path, None, "One copy deleted or moved it and the other changed it. It is kept."))
            continue
        base = _content(git, path, was) if was else None
        result = reconcile(git, store.settings.zone, path, base, *(_content(git, path, e) for e in (ours, theirs)))
        entries[path] = (theirs[0], _stored(git, path, result.content)[1])
        if result.aside is not None:
            place, content = set_aside(path, result.aside)
            entries[place] = _stored(git, place, content)
            conflicts.append(Conflict(path, place, "Both copies changed it. Compare it with the other version."))
    return dict(sorted(entries.items(), key=lambda item: item[1] is not None)), conflicts  # deletions make room


def _moves(difference: Difference) -> Mapping[str, str]:
    arrived = {now: path for path, (was, now) in difference.items() if not was}
    return {path: arrived[was] for path, (was, now) in difference.items() if not now and was in arrived}


def _content(git: Git, path: str, entry: Entry) -> bytes:
    return git.run("cat-file", "--filters", f"--path={path}", entry[1].hex())


def _stored(git: Git, path: str, content: bytes) -> Entry:
    return FILE, bytes.fromhex(git.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=content).decode())


def _checked_out(git: Git, entries: Entries, folder: Path) -> dict[str, Content]:
    """The files as git would put them on this disk, with its line ends and filters."""
    listed = ""
    for path, entry in entries.items():
        odd = paths.UNSPEAKABLE.search(path) or re.search(r"(?i)\ufffd|^\.journal-|(^|/)\.(\.|git)?(/|$)", path)
        if odd or paths.linked(git.root, path.split("/")) or (entry and not entry[0].startswith(b"100")):
            raise _unsafe(path)
        listed += f"{entry[0].decode()} {entry[1].hex()}\t{path}\0" if entry else ""
    index = {"GIT_INDEX_FILE": str(folder / "index")}
    git.run("-c", "core.splitIndex=false", "update-index", "-z", "--index-info", stdin=listed.encode(), **index)
    git.run("checkout-index", "--all", f"--prefix={folder.as_posix()}/files/", stdin=b"", **index)
    changes: dict[str, Content] = {path: entry and folder / "files" / path for path, entry in entries.items()}
    for path, file in changes.items():
        if file and not os.path.isfile(file):  # git has left out a name that is unsafe on this system
            raise _unsafe(path)
    return changes


def _unsafe(path: str) -> JournalError:
    return JournalError(
        "outside_journal",
        f"The remote changes {path!r:.200}, which is a link, a submodule or a name that is unsafe here. "
        "Nothing was merged. Remove it there, or merge with git yourself.",
    )
