"""Taking an import back, whatever has been imported or written since."""

from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...importers import registry
from ...importers.parsing.source import Source
from ...importers.reconcile.add_statement import parts_of
from ...importers.reconcile.corrections import replay
from ...model.errors import JournalError, invalid
from ...model.imports.imported import Import, ImportLog, LoggedItem, file_name, time_of
from ...model.names import STATEMENTS
from ...model.trade import Trade
from ...store import paths
from ...store.git import history
from ...store.imports import import_log, sheet_layouts
from ...store.imports.import_log import Logged
from ...store.pages import trade_page
from ...store.pages.page import parse
from ...store.store import Changes
from ..context import Context
from . import import_accounts, import_effects, import_notes, import_pages
from .import_effects import NEARBY

HOUR = 3600
"""By which a change of the clocks can part two ways of comparing times."""


class TakenBack(NamedTuple):
    changes: Changes
    notes: list[str]


def changes(ctx: Context, commit: str) -> TakenBack | None:
    """None if reversing the commit's lines will do: it is no import, or nothing has been built on it."""
    changed = list(history.changed_paths(ctx.store.git, commit))
    logged = sorted(path for path in changed if path.startswith(import_log.FOLDER) and path.endswith(".jsonl"))
    if not logged or len(history.parents(ctx.store.git, commit)) != 1:
        return None
    is_last = all(path in logged or path < logged[0] for path in import_log.files(ctx.store))
    if is_last and all(_is_as_left(ctx, commit, path) for path in changed):
        return None
    undos = import_log.undone(ctx.store)
    undone = {path for files in undos.values() for path in files}
    if not undone.isdisjoint(logged) or (not any(map(ctx.store.is_file, logged)) and _added(ctx, commit, logged)):
        raise invalid("There is nothing to undo: that import has been taken back already.")
    first = _first_to_make_again(logged[0], undos)
    undone = {path for path in (*undone, *logged) if path >= first}
    imports = import_log.imports_since(ctx.store, first)
    _require_rows([each.made for each in imports if each.path in logged])
    return _taken_back(ctx, commit, imports, logged, undone)


def _require_rows(made: list[Import]) -> None:
    if not made:
        raise JournalError(
            "conflict",
            "That commit took an import back, and the trades have changed since. To have them again, import the file "
            f"again: it is in {STATEMENTS}.",
        )
    if not any(each.parts for each in made):
        raise JournalError(
            "conflict", "That renamed an account which has changed since. Rename it back with set_account."
        )


def _first_to_make_again(first: str, undos: dict[str, list[str]]) -> str:
    """The log before it must hold no import that has been taken back since."""
    for undo, files in reversed(undos.items()):
        first = min(first, *files) if undo > first else first
    return first


def _is_as_left(ctx: Context, commit: str, path: str) -> bool:
    if paths.is_raw(path) or path == paths.INDEX:
        return True
    return history.content_at(ctx.store.git, commit, path) == ctx.store.read(path)


def _added(ctx: Context, commit: str, logged: list[str]) -> bool:
    return history.content_at(ctx.store.git, commit, logged[0]) is not None


def _taken_back(ctx: Context, commit: str, imports: list[Logged], logged: list[str], undone: set[str]) -> TakenBack:
    log, start = import_log.read(ctx.store), import_log.read(ctx.store, before=min(undone))
    wanted = replay.replayed(start, _remaining(ctx, imports, undone))
    change = replay.difference(log, wanted, import_log.changed_since(ctx.store, min(undone)))
    if not all(each.whole for each in imports if each.path in logged):
        log.told = ChainMap(log.told, dict(_told_before(ctx, commit)))
    keys = _around(log, change)
    outcome = import_pages.reconcile(ctx, import_effects.rebuilt(ctx, log, change, keys), log, change, keys)
    accounts = import_accounts.reconcile(ctx, log, change)
    changes = {**outcome.changes, **accounts.pages, **import_log.taken_back(ctx.store, log, change, logged)}
    return TakenBack({**changes, **_forgotten_layouts(ctx, commit)}, list(import_notes.on_pages(outcome)))


def _forgotten_layouts(ctx: Context, commit: str) -> Changes:
    """The columns that the import was told may be what was wrong with it."""
    git = ctx.store.git
    layouts = (path for path in history.changed_paths(git, commit) if path.startswith(sheet_layouts.FOLDER))
    return {path: history.content_at(git, f"{commit}^", path) for path in layouts if _is_as_left(ctx, commit, path)}


def _remaining(ctx: Context, imports: list[Logged], undone: set[str]) -> Iterator[Import]:
    """`imports` are those from the first that is taken back."""
    lost: list[LoggedItem] = []
    for each in imports:
        if each.path in undone:
            lost += [row for rows in each.made.parts for row in rows]
            yield replay.without_rows(each.made)
        else:
            yield each.made if each.whole or not _may_repeat(each, lost) else _with_repeats(ctx, each, lost)


def _may_repeat(logged: Logged, lost: list[LoggedItem]) -> bool:
    origins = [rows[0].origin for rows in logged.made.parts]
    return any(
        row.origin.may_share_account(origin) and (origin.start is None or origin.start <= time_of(row.item))
        for origin in origins
        for row in lost
    )


def _with_repeats(ctx: Context, logged: Logged, lost: list[LoggedItem]) -> Import:
    """An earlier version made this import, so only its file can show which of the lost rows it has too."""
    origin = logged.made.parts[0][0].origin
    data, readings = ctx.store.read(ctx.store.inside(origin.source)) or b"", []
    for order in ("dmy", "mdy"):
        with suppress(JournalError):
            statement = registry.read(Source(file_name(origin), data, ctx.zone, date_order=order))
            readings.append(parts_of(ImportLog(), statement, origin))
    if not readings:
        raise JournalError(
            "conflict",
            f"{origin.source} may have some of the same trades, and its import did not log which. Undo that import "
            "first (see page_history), then this one, and import that file again.",
        )
    made = (replay.with_repeats(logged.made, parts, lost) for parts in readings)
    return max(made, key=lambda each: sum(map(len, each.parts)))


def _told_before(ctx: Context, commit: str) -> Iterator[tuple[str, Trade]]:
    """Earlier versions did not log the trades that had been told before their import."""
    git = ctx.store.git
    for path in history.changed_paths(git, commit):
        if path.startswith(paths.TRADES) and (content := history.content_at(git, f"{commit}^", path)):
            with suppress(JournalError):
                trade = trade_page.read(parse(content.decode(errors="replace")), path, ctx.zone)
                if not trade.imported:
                    yield trade.id, trade


def _around(log: ImportLog, change: ImportLog) -> set[str]:
    """The keys of the entries whose trades may take over from those that go."""
    changed = [*change.entries.values(), *(log.entries[key] for key in change.dropped)]
    times = [time_of(entry.item) for entry in changed]
    if not times:
        return set()
    first, last = min(times) - NEARBY, max(times) + NEARBY
    log.load(log.unread.during([(first.timestamp() - HOUR, last.timestamp() + HOUR)], log.related))
    return {key for key, entry in log.entries.items() if first <= time_of(entry.item) <= last} | change.entries.keys()
