"""Taking in the commits of another copy of the journal.

`git merge` would stop half way with markers in the pages, and a kill or a full disk would tear them. Here
the merge is worked out among git's objects, and the pages then change as in any other write.
"""

import os
import re
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from ...model.errors import JournalError
from .. import paths
from ..git import history
from ..git.command import Git
from ..git.commits import TreeEntries
from ..pages import open_positions
from ..store import Store, settings_of
from ..writing.atomic_write import Content
from .merge_files import Conflict, Difference, combine, differences, stored


def take_in(store: Store, theirs: str, when: datetime) -> tuple[int, list[Conflict]]:
    """Needs the lock, and the user's edits committed. Returns how many files changed here."""
    git, writer = store.git, store.writer()
    ours = str(writer.committer.head())
    base = git.attempt("merge-base", ours, theirs)[1].decode().strip()
    if base == theirs:
        return 0, []
    start = base or git.text("hash-object", "-t", "tree", "--stdin")
    mine, other = differences(git, start, ours), differences(git, start, theirs)
    _check_settings(git, (ours, mine), (theirs, other), related=bool(base))
    entries, conflicts = combine(store, mine, other)
    folder = Path(tempfile.mkdtemp(prefix="incoming-", dir=writer.scratch))
    try:
        changes = _checked_out(git, entries, folder)
        if base == ours:
            commit = theirs
        else:
            pages = {path: _page(new) for path, new in changes.items() if path.endswith(".md")}
            for path, text in open_positions.refreshed(store, pages).items():
                changes[path] = content = text.encode()
                entries[path] = stored(git, path, content)
            commit = str(writer.committer.build(entries, [ours, theirs], "Merge the shared journal", when))
        writer.check_out(changes, ours, commit, when)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    return len(changes), conflicts


def _page(content: Content) -> bytes | None:
    return content.read_bytes() if isinstance(content, Path) else content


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


def _checked_out(git: Git, entries: TreeEntries, folder: Path) -> dict[str, Content]:
    """The files as git would put them on this disk, with its line ends and filters."""
    listed = ""
    for path, entry in entries.items():
        odd = paths.UNSPEAKABLE.search(path) or re.search(r"(?i)\ufffd|^\.journal-|(^|/)\.(\.|git)?(/|$)", path)
        if odd or paths.linked(git.root, path.split("/")) or (entry and not entry.mode.startswith(b"100")):
            raise _unsafe(path)
        listed += f"{entry.mode.decode()} {entry.id.hex()}\t{path}\0" if entry else ""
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
