"""The journal's past, and taking a change back."""

from ...model.errors import JournalError, invalid
from ...store import paths
from ...store.git import history
from ...store.git.merging import merged
from ...store.index import text_index
from ...store.pages import open_positions
from ..arguments import Limit, Offset
from ..context import Context
from ..registry import Reply, operation


@operation()
def page_history(ctx: Context, path: str | None = None, limit: Limit = 20, offset: Offset = 0) -> Reply:
    """The commits that changed a page, through renames, newest first. Without a path, the whole journal's."""
    path = None if path is None else past_or_present(ctx, path)
    found = history.commits(ctx.store.git, path, offset + limit + 1)
    if path and not found and not ctx.store.is_file(path):
        raise JournalError("not_found", f"There has never been a page {path}. Find it with search.")
    listed = [
        {"commit": c.id, "time": ctx.clock_text(c.time.timestamp()), "author": c.author, "message": c.message}
        for c in found[offset : offset + limit]
    ]
    return {"commits": listed} | ({"next_offset": offset + limit} if len(found) > offset + limit else {})


def past_or_present(ctx: Context, name: str) -> str:
    """The path of a page that may have been deleted."""
    try:
        return ctx.find(name)
    except JournalError:
        return ctx.store.inside(name)


@operation(writes=True, destructive=True)
def undo(ctx: Context, commit: str) -> Reply:
    """Take back one commit, as a new commit. Refuses where later work would be lost. Sources stay."""
    store, git = ctx.store, ctx.store.git
    commit = history.find_commit(git, commit)
    parents = git.text("rev-parse", f"{commit}^@").split()
    if len(parents) != 1:
        raise invalid("That commit created the journal or merged two histories, and cannot be undone.")
    changes: dict[str, bytes | None] = {}
    for path in history.changed_paths(git, commit):
        if not paths.is_raw(path):
            paths.check_writable(store.inside(path))
            before, after = (history.content_at(git, at, path) for at in (parents[0], commit))
            now = store.read(path)
            if (restored := _restored(path, before, after, now, ctx)) != now:
                changes[path] = restored
    for path in [path for path in changes if path.startswith("journal/tickers/") and changes[path] is None]:
        if set(text_index.backlinks(store.index, path)[0]) - changes.keys() and len(changes) > 1:
            del changes[path]  # it came with a trade, and later ones link to it
    if not changes:
        raise invalid("There is nothing to undo: that commit only filed sources, or is already undone.")
    subject = history.commits(git, None, 1, commit)[0].message
    return ctx.commit(f"Undo: {subject}\n\nThis reverts commit {commit}.", changes).reply() | {"pages": len(changes)}


def _restored(path: str, before: bytes | None, after: bytes | None, now: bytes | None, ctx: Context) -> bytes | None:
    versions = [None if content is None else _comparable(path, content) for content in (before, after, now)]
    was, became, current = versions
    if was in (became, current):
        return now
    if current == became:
        return before if before is None or b"\r\n" not in (now or b"") else _with_crlf(before)
    if was is None and path.startswith("journal/tickers/") and not _alone(ctx, path):
        return now
    result = None if was is None or became is None or current is None else merged(ctx.store.git, became, current, was)
    if result is None:
        raise JournalError(
            "conflict",
            f"{path} has changed since that commit, and undoing it would lose the later work. "
            "Undo the later commits first (see page_history), or edit the page.",
        )
    return _with_crlf(result) if b"\r\n" in (now or b"") else result


def _alone(ctx: Context, path: str) -> bool:
    return not text_index.backlinks(ctx.store.index, path, 1)[1]


def _comparable(path: str, content: bytes) -> bytes:
    """git may check pages out with CRLF, and the list of open positions follows from the trades."""
    content = content.replace(b"\r\n", b"\n")
    return open_positions.blanked(content.decode("latin-1")).encode("latin-1") if path == paths.INDEX else content


def _with_crlf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
