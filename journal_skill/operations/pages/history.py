"""The journal's past, and taking a change back."""

from typing import NotRequired, TypedDict

from ...model.errors import JournalError, invalid
from ...store.git import history
from ...store.undo import reversal
from ...store.writing.writer import Committed
from ..accounts import renaming
from ..arguments import Limit, Offset
from ..context import Context
from ..registry import operation


class Revision(TypedDict):
    commit: str
    time: str | None
    author: str
    message: str


class History(TypedDict):
    commits: list[Revision]
    next_offset: NotRequired[int]


class Undone(Committed):
    pages: int
    notes: list[str]


@operation()
def page_history(ctx: Context, path: str | None = None, limit: Limit = 20, offset: Offset = 0) -> History:
    """The commits that changed a page, through renames, newest first. Without a path, the whole journal's."""
    path = None if path is None else past_or_present(ctx, path)
    found = history.commits(ctx.store.git, path, offset + limit + 1)
    if path and not found and not ctx.store.is_file(path):
        raise JournalError("not_found", f"There has never been a page {path}. Find it with search.")
    listed: list[Revision] = [
        {"commit": c.id, "time": ctx.clock_text(c.time.timestamp()), "author": c.author, "message": c.message}
        for c in found[offset : offset + limit]
    ]
    if len(found) > offset + limit:
        return {"commits": listed, "next_offset": offset + limit}
    return {"commits": listed}


def past_or_present(ctx: Context, name: str) -> str:
    """The path of a page that may have been deleted."""
    try:
        return ctx.find(name)
    except JournalError:
        return ctx.store.inside(name)


@operation(writes=True, destructive=True)
def undo(ctx: Context, commit: str) -> Undone:
    """Take back one commit, as a new commit. Refuses where later work would be lost. Sources stay."""
    from ..imports import take_back  # the importers are slow to load

    git = ctx.store.git
    commit = history.find_commit(git, commit)
    changes, notes = take_back.changes(ctx, commit) or (reversal(ctx.store, commit), [])
    if not changes:
        raise invalid("There is nothing to undo: that commit only filed sources, or is already undone.")
    subject = history.subject(git, commit)
    ctx.renamed = renaming.undone(ctx, subject, changes)
    saved = ctx.commit(f"Undo: {subject}\n\nThis reverts commit {commit}.", changes)
    return {**saved.reply(), "pages": len(changes), "notes": notes}
