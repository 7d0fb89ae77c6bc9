"""The changes that take one commit back, and keep the work that came after it."""

from ..model.errors import JournalError, invalid
from . import paths
from .git import history
from .git.merging import merged
from .index import text_index
from .pages import open_positions
from .store import Store


def reversal(store: Store, commit: str) -> dict[str, bytes | None]:
    """New content by path, where None deletes. Sources stay."""
    git = store.git
    parents = history.parents(git, commit)
    if len(parents) != 1:
        raise invalid("That commit created the journal or merged two histories, and cannot be undone.")
    changes: dict[str, bytes | None] = {}
    for path in history.changed_paths(git, commit):
        if not paths.is_raw(path):
            if path != paths.SETTINGS:
                paths.check_writable(store.inside(path))
            before, after = (history.content_at(git, at, path) for at in (parents[0], commit))
            now = store.read(path)
            if (restored := _restored(store, path, before, after, now)) != now:
                changes[path] = restored
    _spare_ticker_pages(store, changes)
    return changes


def _spare_ticker_pages(store: Store, changes: dict[str, bytes | None]) -> None:
    """One that came with a trade stays if later pages link to it."""
    for path in [path for path in changes if path.startswith(paths.TICKERS) and changes[path] is None]:
        if _linking_to(store, path) - changes.keys() and len(changes) > 1:
            del changes[path]


def _restored(store: Store, path: str, before: bytes | None, after: bytes | None, now: bytes | None) -> bytes | None:
    """A file that the commit took from `before` to `after`, as it would be `now` without that commit."""
    was, became, current = (_comparable(path, content) for content in (before, after, now))
    if was in (became, current):
        return now
    if current == became:
        return _with_line_ends_of(now, before)
    if was is None and path.startswith(paths.TICKERS) and _linking_to(store, path):
        return now
    result = None if was is None or became is None or current is None else merged(store.git, became, current, was)
    if result is None:
        raise JournalError(
            "conflict",
            f"{path} has changed since that commit, and undoing it would lose the later work. "
            "Undo the later commits first (see page_history), or edit the page.",
        )
    return _with_line_ends_of(now, result)


def _linking_to(store: Store, path: str) -> set[str]:
    return set(text_index.backlinks(store.index, path)[0])


def _comparable(path: str, content: bytes | None) -> bytes | None:
    """git may check pages out with CRLF, and the list of open positions follows from the trades."""
    if content is None:
        return None
    content = content.replace(b"\r\n", b"\n")
    return open_positions.blanked(content.decode("latin-1")).encode("latin-1") if path == paths.INDEX else content


def _with_line_ends_of(model: bytes | None, content: bytes | None) -> bytes | None:
    if content is None or b"\r\n" not in (model or b""):
        return content
    return content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
