"""The log of imports: one file for each, as lines of JSON, and one for each import that was taken back.

No answer is read from it. A file has what the import changed, which lets the next tell what a statement repeats and
what on a page is someone's correction. Its last line has the statement's own rows, from which the import can be made
again once an earlier one is taken back. A file is written once and never changed, so git merges need no care.
"""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import NamedTuple

import orjson

from ...model.errors import JournalError, invalid
from ...model.imported import Import, ImportLog, LoggedItem, Origin, Unread, time_of
from ...model.trade import Trade
from ..index import import_queries
from ..paths import IMPORTS, TRADES
from ..store import Store
from .import_lines import Line, Newer, check_known, day_of, decoded, encoded, entry_line, entry_of

FOLDER = IMPORTS
LINES_A_FILE = 100_000
VERSION = 3
"""On each file's first line. A file with none is of version 1. Before 3, only what an import added was logged."""
LINE_FIELDS = frozenset({
    "version", "origin", "said", "retired", "page", "anchor", "trade_of", "as", "undone", "import",
    "key", "rank", "is", "item", "void", "overruled", "dropped",
})  # fmt: skip
IMPORT_LINE = b'{"import":'


class Logged(NamedTuple):
    """An import in the log."""

    path: str
    made: Import
    whole: bool
    """Whether it has the rows that the file repeated too."""


class History(NamedTuple):
    log: ImportLog
    imports: list[Logged]
    undone: set[str]
    """The log's files whose imports have been taken back."""


def files(store: Store) -> list[str]:
    return import_queries.log_files(store.index, FOLDER)


def read(store: Store, wanted: Callable[[str | None], bool], paths: Sequence[str] | None = None) -> ImportLog:
    """With the entries whose trade's symbol is wanted, and the others unread. A transfer is in no trade."""
    reader = _Reader(store, wanted)
    for path in files(store) if paths is None else paths:
        reader.read(path)
    return reader.log


def history(store: Store) -> History:
    reader = _HistoryReader(store)
    for path in files(store):
        reader.read(path)
    return History(reader.log, reader.imports, reader.undone)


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


def _page_trades(log: ImportLog) -> dict[str, dict[str, Trade]]:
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


@contextlib.contextmanager
def _understood(path: str) -> Iterator[None]:
    try:
        yield
    except Newer as newer:
        message = f"{path} was written by a newer version of journal-skill ({newer}). Upgrade journal-skill."
        raise JournalError("newer_format", message) from None
    except (ValueError, LookupError, TypeError, ArithmeticError, AttributeError, AssertionError):
        raise invalid(f"{path} has been damaged. Restore it with git, or delete it.") from None


class _Reader:
    def __init__(self, store: Store, wanted: Callable[[str | None], bool]) -> None:
        store.require_downloaded(FOLDER, TRADES)
        self.store, self.wanted, self.zone = store, wanted, store.settings.zone
        self.log = ImportLog(decode=lambda unread: _decoded(unread, store.settings.zone))
        self.origin: Origin | None = None
        self.path, self.version = "", 1
        self._said: list[str] = []

    def read(self, path: str) -> None:
        self.log.forked |= _number(path) == _number(self.path)
        self.path, self.version = path, 1
        self.log.length += 1
        with _understood(path), open(self.store.full(path), "rb") as lines:
            for text in lines:
                self.take(text)

    def take(self, text: bytes) -> None:
        if text.startswith(IMPORT_LINE):
            return
        line, log = orjson.loads(text), self.log
        if "version" in line and line["version"] > VERSION:
            raise Newer(f"its version is {line['version']}, and this one reads up to {VERSION}")
        check_known(line.keys(), LINE_FIELDS)
        if "is" in line:
            self._entry(line, text)
        elif "page" in line:
            log.pages[line["anchor"]] = line["page"]
        elif "origin" in line:
            self._origin(line)
        elif "dropped" in line:
            log.entries.pop(line["key"], None)
            log.unread.pop(line["key"], None)
        elif "retired" in line:
            log.origins.pop(tuple(line["retired"]), None)
        elif "trade_of" in line:
            _page_trades(log)[line["as"]][line["trade_of"]] = decoded(Trade, line["item"], self.zone)
        elif "undone" not in line:
            self.version = line["version"]

    def _origin(self, line: Line) -> None:
        log, origin = self.log, decoded(Origin, line["origin"], self.zone)
        if "said" in line:
            log.origins[origin.part], log.said[origin.part] = origin, line["said"]
        elif self.version < 3:
            log.origins.setdefault(origin.part, origin)
            self._said = log.said.setdefault(origin.part, [])
        self.origin = origin

    def _entry(self, line: Line, text: bytes) -> None:
        log, key, symbol = self.log, line["key"], None if line["is"] == "transfer" else line["item"].get("symbol")
        assert self.origin
        if self.version < 3:
            self._said.append(key)
        if self.wanted(symbol):
            log.unread.pop(key, None)
            log.entries[key] = entry_of(line, self.origin, self.zone)
        else:
            log.entries.pop(key, None)
            log.unread[key] = Unread(symbol, day_of(line), self.origin, text)


def _decoded(unread: Unread, zone: tzinfo) -> LoggedItem:
    with _understood(f"A file in {FOLDER}"):
        return entry_of(orjson.loads(unread.line), unread.origin, zone)


class _HistoryReader(_Reader):
    """Reads every entry, and each import's own rows."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, lambda _: True)
        self.imports: list[Logged] = []
        self.undone: set[str] = set()
        self._added: list[LoggedItem] = []

    def read(self, path: str) -> None:
        self._added = []
        super().read(path)
        if self.version < 3:
            self._earlier_import(path)

    def take(self, text: bytes) -> None:
        super().take(text)
        if text.startswith(IMPORT_LINE):
            self.imports.append(Logged(self.path, self._import(orjson.loads(text)["import"]), whole=True))
        elif text.startswith(b'{"undone":'):
            self.undone.update(orjson.loads(text)["undone"])

    def _entry(self, line: Line, text: bytes) -> None:
        super()._entry(line, text)
        self._added.append(self.log.entries[line["key"]])

    def _import(self, line: Line) -> Import:
        parts = []
        for part in line["parts"]:
            origin = decoded(Origin, part["origin"], self.zone)
            parts.append([self._row(row, origin) for row in part["rows"]])
        relabelled = tuple((tuple(part), account) for part, account in line.get("relabelled", ()))
        return replace(Import(**line), parts=parts, relabelled=relabelled)

    def _row(self, row: str | Line, origin: Origin) -> LoggedItem:
        if isinstance(row, str):
            return replace(self.log.entries[row], origin=origin, overruled=())
        return entry_of(row, origin, self.zone)

    def _earlier_import(self, path: str) -> None:
        """Its rows are the entries under its own file's name. A long one goes on in the next file."""
        digest = path.removesuffix(".jsonl").rpartition("-")[2]
        own = [entry for entry in self._added if entry.origin.digest.startswith(digest)]
        if own and self.imports and self.imports[-1].made.parts[-1][0].origin.digest == own[0].origin.digest:
            rows = [row for part in self.imports[-1].made.parts for row in part]
            if len(rows) >= LINES_A_FILE - len(self.imports[-1].made.parts):
                own, path = [*rows, *own], self.imports.pop().path
        parts: dict[str | None, list[LoggedItem]] = defaultdict(list)
        for entry in own:
            parts[entry.origin.stated_account].append(entry)
        if parts:
            self.imports.append(Logged(path, Import(parts=list(map(_as_given, parts.values()))), whole=False))


def _as_given(rows: list[LoggedItem]) -> list[LoggedItem]:
    origin = rows[-1].origin
    account = None if origin.account == origin.stated_account else origin.account
    origin = replace(origin, account=account, end=max(time_of(row.item) for row in rows))
    return [replace(row, origin=origin) for row in rows]
