"""One set of files from the changes that two copies of a journal have made."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypedDict

from ...model.names import fold
from ..git.command import Git
from ..git.commits import TreeEntries, TreeEntry
from ..store import Store
from .merge_page import reconcile, set_aside

FILE = b"100644"


class FileChange(NamedTuple):
    """None stands for no file."""

    was: TreeEntry | None
    now: TreeEntry | None


Difference = dict[str, FileChange]
"""By path."""


class Meeting(NamedTuple):
    """A file that both copies changed."""

    was: TreeEntry | None
    ours: TreeEntry | None
    theirs: TreeEntry | None


class Conflict(TypedDict):
    path: str
    other_version: str | None
    message: str


def differences(git: Git, start: str, end: str) -> Difference:
    def entry(mode: bytes, id: bytes) -> TreeEntry | None:
        return None if mode == b"000000" else TreeEntry(mode, bytes.fromhex(id.decode()))

    listed = git.run("diff-tree", "-r", "-z", "--no-renames", start, end)
    found = re.findall(rb":(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0", listed)
    return {path.decode(errors="replace"): FileChange(entry(a, was), entry(b, now)) for a, b, was, now, path in found}


def combine(store: Store, mine: Difference, other: Difference) -> tuple[dict[str, TreeEntry | None], list[Conflict]]:
    """The entries that turn our files into the merged ones."""
    entries = {path: change.now for path, change in other.items() if path not in mine}
    meetings = {path: Meeting(mine[path].was, mine[path].now, other[path].now) for path in mine.keys() & other.keys()}
    for path, moved in _edits_of_moved_pages(meetings, mine, other).items():
        entries |= moved
        del meetings[path]
    for path, twin in _other_spellings(mine, other).items():
        meetings[path], entries[twin] = Meeting(None, mine[twin].now, other[path].now), None
    conflicts = []
    for path, meeting in sorted(meetings.items()):
        settled, conflict = _settle(store, path, meeting)
        entries |= settled
        if conflict:
            conflicts.append(conflict)
    return dict(sorted(entries.items(), key=lambda item: item[1] is not None)), conflicts  # deletions make room


def _edits_of_moved_pages(
    meetings: Mapping[str, Meeting], mine: Difference, other: Difference
) -> dict[str, TreeEntries]:
    """An edit follows a page that the other side moved. By the page's old path, the entries that see to it."""
    ours_moved, theirs_moved = _moves(mine), _moves(other)
    followed: dict[str, TreeEntries] = {}
    for path, (_, ours, theirs) in meetings.items():
        if ours and path in theirs_moved and theirs_moved[path] not in mine:
            followed[path] = {theirs_moved[path]: ours, path: None}
        elif theirs and path in ours_moved and ours_moved[path] not in other:
            followed[path] = {ours_moved[path]: theirs}
    return followed


def _other_spellings(mine: Difference, other: Difference) -> dict[str, str]:
    """For a file that they added, ours that Windows and macOS take for the same one."""
    ours = {fold(path): path for path in _added(mine) if path not in other}
    return {path: ours[fold(path)] for path in _added(other) if path not in mine and fold(path) in ours}


def _settle(store: Store, path: str, meeting: Meeting) -> tuple[TreeEntries, Conflict | None]:
    git, (was, ours, theirs) = store.git, meeting
    if ours == theirs:
        return {}, None
    if not (ours and theirs):
        kept = Conflict(
            path=path, other_version=None, message="One copy deleted or moved it and the other changed it. It is kept."
        )
        return {path: theirs} if theirs else {}, kept
    base = _content(git, path, was) if was else None
    result = reconcile(git, store.settings.zone, path, base, _content(git, path, ours), _content(git, path, theirs))
    entries = {path: TreeEntry(theirs.mode, stored(git, path, result.content).id)}
    if result.aside is None:
        return entries, None
    place, content = set_aside(path, result.aside)
    entries[place] = stored(git, place, content)
    return entries, Conflict(
        path=path, other_version=place, message="Both copies changed it. Compare it with the other version."
    )


def _added(difference: Difference) -> list[str]:
    return [path for path, (was, now) in difference.items() if now and not was]


def _moves(difference: Difference) -> Mapping[str, str]:
    arrived = {now: path for path, (was, now) in difference.items() if not was}
    return {path: arrived[was] for path, (was, now) in difference.items() if not now and was in arrived}


def _content(git: Git, path: str, entry: TreeEntry) -> bytes:
    return git.run("cat-file", "--filters", f"--path={path}", entry.id.hex())


def stored(git: Git, path: str, content: bytes) -> TreeEntry:
    id = git.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=content)
    return TreeEntry(FILE, bytes.fromhex(id.decode()))
