"""The log of imports: one file for each, as lines of JSON, and one for each import that was taken back.

No answer is read from it. A file has what the import changed, which lets the next tell what a statement repeats and
what on a page is someone's correction. Its last line has the statement's own rows, from which the import can be made
again once an earlier one is taken back. A file is written once and never changed, so git merges need no care.
"""

from bisect import bisect_left
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

from ...model.imports.imported import Import, ImportLog, LoggedItem, Origin, time_of
from ...model.imports.unread import Wanted
from ...model.trade import Trade
from ..index import import_queries
from ..paths import IMPORTS, TRADES
from ..store import Store
from . import log_index
from .import_lines import VERSION, Line, decoded, encoded, entry_line, entry_of
from .indexed_log import IndexedLog
from .log_index import understood

T = TypeVar("T")
FOLDER = IMPORTS
LINES_A_FILE = 100_000


class Logged(NamedTuple):
    """An import in the log."""

    path: str
    made: Import
    whole: bool
    """Whether it has the rows that the file repeated too."""


def files(store: Store) -> list[str]:
    return import_queries.log_files(store.index, FOLDER)


def read(store: Store, related: Wanted = lambda _: True, before: str | None = None) -> ImportLog:
    """With few entries loaded, or none. `before` is a file, to read the log as it stood without it and the later."""
    indexed = _indexed(store, before)
    if not (numbers := [_number(path) for path in indexed.paths]):
        return ImportLog(related=related, all_loaded=True)
    log = ImportLog(
        pages=_writable(indexed.pages()),
        kept=_writable(indexed.trades("kept")),
        told=_writable(indexed.trades("told")),
        told_exits=_writable(indexed.trades("told exit")),
        length=len(numbers),
        forked=len(set(numbers)) < len(numbers),
        unread=indexed,
        related=related,
    )
    for path, line, row, kind in indexed.lines("kind IN ('said', 'earlier origin', 'retired')"):
        with understood(path):
            if kind == "retired":
                log.origins.pop(tuple(line["retired"]), None)
                continue
            origin = decoded(Origin, line["origin"], indexed.zone)
            if kind == "said":
                log.origins[origin.part], log.said[origin.part] = origin, line["said"]
            else:
                log.origins.setdefault(origin.part, origin)
                log.said.setdefault(origin.part, []).extend(indexed.keys_under(row))
    log.load(indexed.far_reaching(related))
    return log


def undone(store: Store) -> dict[str, list[str]]:
    """By each file that took an import back, in order, the files of that import."""
    return {path: line["undone"] for path, line, _, _ in _indexed(store).lines("kind = 'undone'")}


def changed_since(store: Store, first: str) -> list[str]:
    """The keys of the entries that this file and the later ones add, replace or drop."""
    indexed = _indexed(store)
    return indexed.changed_since(bisect_left(indexed.paths, first))


def imports_since(store: Store, first: str) -> list[Logged]:
    """Those of this file and the later ones, each with its own rows."""
    paths, imports = _indexed(store).paths, list[Logged]()
    for number in range(bisect_left(paths, first), len(paths)):
        then = IndexedLog(store, paths[: number + 1])
        for path, line, _, _ in then.lines("kind = 'import' AND file = ?2", number):
            with understood(path):
                imports.append(Logged(path, _import(then, line["import"]), whole=True))
        if then.version < 3:
            _add_earlier_import(imports, paths[number], then.logged_in(number))
    return imports


def _indexed(store: Store, before: str | None = None) -> IndexedLog:
    store.require_downloaded(FOLDER, TRADES)
    log_index.refresh(store.index, paths := files(store))
    return IndexedLog(store, paths[: bisect_left(paths, before)] if before else paths)


def _writable(logged: Mapping[str, T]) -> MutableMapping[str, T]:
    """A ChainMap writes only to its first."""
    return ChainMap({}, cast(MutableMapping[str, T], logged))


def written(store: Store, log: ImportLog, added: ImportLog, made: Import) -> dict[str, bytes]:
    """The new files for an import, if it changes anything."""
    if not (added.entries or added.dropped or added.pages):
        return {}
    parts = [{"origin": rows[0].origin, "rows": [_row(row, log, added) for row in rows]} for rows in made.parts]
    answers = {name: value for name, value in vars(made).items() if value}
    name = made.parts[0][0].origin.digest[:8] if made.parts else "renamed"
    return _files(store, [*_lines(log, added), {"import": answers | {"parts": parts}}], name)


def taken_back(store: Store, log: ImportLog, change: ImportLog, paths: Sequence[str]) -> dict[str, bytes]:
    name = paths[0].removeprefix(FOLDER).removesuffix(".jsonl")
    return _files(store, [*_lines(log, change), {"undone": paths}], f"undo-{name}")


def _files(store: Store, lines: Iterable[Line], name: str) -> dict[str, bytes]:
    """They sort after the others, and a long import takes several."""
    last = _number((files(store) or [FOLDER])[-1])
    first, zone = int(last) + 1 if last.isdecimal() else 1, store.settings.zone
    contents: dict[int, bytearray] = defaultdict(lambda: bytearray(encoded({"version": VERSION}, zone)))
    for number, line in enumerate(lines):
        contents[first + number // LINES_A_FILE] += encoded(line, zone)
    return {f"{FOLDER}{number:06}-{name}.jsonl": bytes(content) for number, content in contents.items()}


def _number(path: str) -> str:
    return path.removeprefix(FOLDER).partition("-")[0]


def _lines(log: ImportLog, added: ImportLog) -> Iterator[Line]:
    origin = None
    for entry in added.entries.values():
        if entry.origin is not origin:
            yield {"origin": (origin := entry.origin)}
        yield entry_line(entry)
    for part in dict.fromkeys([*added.origins, *added.said]):
        yield {"origin": added.origins.get(part) or log.origins[part], "said": added.said.get(part) or log.said[part]}
    yield from ({"retired": part} for part in sorted(added.retired, key=str))
    yield from ({"key": key, "dropped": True} for key in sorted(added.dropped))
    yield from ({"anchor": anchor, "page": page} for anchor, page in added.pages.items())
    for kind, trades in _page_trades(added).items():
        yield from ({"trade_of": page, "as": kind, "item": trade} for page, trade in trades.items())


def _page_trades(log: ImportLog) -> dict[str, Mapping[str, Trade]]:
    return {"kept": log.kept, "told": log.told, "told exit": log.told_exits}


def _row(row: LoggedItem, log: ImportLog, added: ImportLog) -> str | Line:
    """Its key will do where the entry says just the same."""
    entry = added.entries.get(row.key) or log.entries.get(row.key)
    same = (
        entry
        and (entry.item is row.item or entry.item == row.item)
        and (entry.rank, entry.void) == (row.rank, row.void)
    )
    return row.key if same else entry_line(row)


def _import(then: IndexedLog, line: Line) -> Import:
    """`then` is the log as the import left it."""
    keys = [row for part in line["parts"] for row in part["rows"] if isinstance(row, str)]
    entries = {entry.key: entry for _, entry in then.read(keys)}

    def row_of(row: str | Line, origin: Origin) -> LoggedItem:
        if isinstance(row, str):
            return replace(entries[row], origin=origin, overruled=())
        return entry_of(row, origin, then.zone)

    parts = []
    for part in line["parts"]:
        origin = decoded(Origin, part["origin"], then.zone)
        parts.append([row_of(row, origin) for row in part["rows"]])
    relabelled = tuple((tuple(part), account) for part, account in line.get("relabelled", ()))
    return replace(Import(**line), parts=parts, relabelled=relabelled)


def _add_earlier_import(imports: list[Logged], path: str, added: list[LoggedItem]) -> None:
    """Its rows are the entries under its own file's name. A long one goes on in the next file."""
    digest = path.removesuffix(".jsonl").rpartition("-")[2]
    own = [entry for entry in added if entry.origin.digest.startswith(digest)]
    if own and imports and imports[-1].made.parts[-1][0].origin.digest == own[0].origin.digest:
        rows = [row for part in imports[-1].made.parts for row in part]
        if len(rows) >= LINES_A_FILE - len(imports[-1].made.parts):
            own, path = [*rows, *own], imports.pop().path
    parts: dict[str | None, list[LoggedItem]] = defaultdict(list)
    for entry in own:
        parts[entry.origin.stated_account].append(entry)
    if parts:
        imports.append(Logged(path, Import(parts=list(map(_as_given, parts.values()))), whole=False))


def _as_given(rows: list[LoggedItem]) -> list[LoggedItem]:
    origin = rows[-1].origin
    account = None if origin.account == origin.stated_account else origin.account
    origin = replace(origin, account=account, end=max(time_of(row.item) for row in rows))
    return [replace(row, origin=origin) for row in rows]
