"""Reading lines of the log of imports through its index."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby
from typing import Any, TypeVar

import orjson

from ...model.imports.imported import LoggedItem, Origin
from ...model.imports.unread import Flat, Span, Stream, Unread, Wanted
from ...model.trade import Trade
from ..store import Store
from .import_lines import Line, decoded, entry_of
from .log_index import Where, line_at, understood

T = TypeVar("T")
LISTED = "(SELECT value FROM json_each(?2))"
IN_SPANS = "time BETWEEN json_extract(span.value, '$[0]') AND json_extract(span.value, '$[1]')"
EACH_SPAN = "json_each(?2) AS span CROSS JOIN"


class IndexedLog(Unread[LoggedItem]):
    """The log as it stood after `paths`, which are the first of its files or all of them."""

    def __init__(self, store: Store, paths: Sequence[str]) -> None:
        self.store, self.index, self.paths, self.zone = store, store.index, paths, store.settings.zone
        self._origins: dict[int, Origin] = {}

    @property
    def version(self) -> int:
        """Of its last file."""
        return int(self.rows("SELECT version FROM log_files WHERE file = ?1 - 1")[0][0])

    def rows(self, sql: str, *values: object) -> list[Any]:
        """`?1` is the number of files."""
        return self.index.rows(sql, len(self.paths), *values)

    def lines(self, condition: str, *values: object) -> Iterator[tuple[str, Line, int, str]]:
        """Of those that are no entries, in order: each one's path, content, row and kind."""
        sql = f"SELECT file, start, length, seal, id, kind FROM log_lines WHERE file < ?1 AND {condition} ORDER BY id"
        return self._with_lines(self.rows(sql, *values))

    def read(self, keys: Iterable[str]) -> Iterator[tuple[int, LoggedItem]]:
        return self._entries(f"{_STANDING} AND entry.key IN {LISTED}", _listed(keys))

    def logged_in(self, file: int) -> list[LoggedItem]:
        return [entry for _, entry in self._entries("file < ?1 AND file = ?2", file)]

    def changed_since(self, file: int) -> list[str]:
        sql = "SELECT key FROM log_entries WHERE file >= ?1 UNION ALL SELECT key FROM log_entries WHERE until >= ?1"
        return [key for (key,) in self.index.rows(sql, file)]

    def keys_under(self, origin_row: int) -> list[str]:
        sql = "SELECT key FROM log_entries WHERE +file < ?1 AND origin = ?2 ORDER BY rowid"
        return [key for (key,) in self.rows(sql, origin_row)]

    def of_symbols(self, wanted: Wanted) -> list[str]:
        return self._keys("TRUE", wanted=wanted)

    def on_days(self, first: date, last: date, at: Iterable[Span] | None = None) -> list[str]:
        spans = [(_seconds(first, -2), _seconds(last, 3))] if at is None else at
        days = first.isoformat(), last.isoformat()
        return self._keys(f"{IN_SPANS} AND day BETWEEN ?3 AND ?4", _listed(spans), *days, join=EACH_SPAN)

    def during(self, spans: Iterable[Span], wanted: Wanted) -> list[str]:
        return self._keys(IN_SPANS, _listed(spans), join=EACH_SPAN, wanted=wanted)

    def near(self, symbol: str, spans: Iterable[Span]) -> list[str]:
        return self._keys(f"{IN_SPANS} AND symbol = ?3", _listed(spans), symbol, join=EACH_SPAN)

    def with_ids(self, ids: Iterable[str], wanted: Wanted) -> list[str]:
        return self._keys(f"own_id IN {LISTED}", _listed(ids), wanted=wanted)

    def far_reaching(self, wanted: Wanted) -> list[str]:
        return self._keys("far_reaching = 1", wanted=wanted)

    def whole_trades(self, ended_since: float, wanted: Wanted) -> list[str]:
        return self._keys("ended >= ?2", ended_since, wanted=wanted)

    def in_stream(self, stream: Stream, since: float) -> list[str]:
        return self._keys("account = ?2 AND symbol = ?3 AND time >= ?4 AND ended IS NULL", *stream, since)

    def anchors_on(self, pages: Iterable[str]) -> list[str]:
        sql = f"SELECT anchor FROM log_pages WHERE +file < ?1 AND page IN {LISTED}"
        return [anchor for (anchor,) in self.rows(sql, _listed(pages))]

    def flat_before(self, stream: Stream, time: float) -> Flat | None:
        sql = "SELECT time, currency FROM log_flat WHERE account = ? AND symbol = ? AND time < ? ORDER BY time DESC"
        return next((Flat(*row) for row in self.index.rows(f"{sql} LIMIT 1", *stream, time)), None)

    def remember_flat(self, stream: Stream, moments: Iterable[Flat]) -> None:
        if rows := [(*stream, *moment) for moment in moments]:
            with self.index.writing():
                self.index.db.executemany("INSERT OR REPLACE INTO log_flat VALUES (?, ?, ?, ?)", rows)

    def pages(self) -> Mapping[str, str]:
        def page(anchor: str) -> str | None:
            found = self.rows("SELECT page FROM log_pages WHERE +file < ?1 AND anchor = ?2 ORDER BY rowid", anchor)
            return found[-1][0] if found else None

        return _LookedUp(page, lambda: self.rows("SELECT DISTINCT anchor FROM log_pages WHERE file < ?1"))

    def trades(self, kind: str) -> Mapping[str, Trade]:
        """By the id on a page."""

        def trade(id: str) -> Trade | None:
            for path, line, _, _ in list(self.lines("kind = ?2 AND name = ?3", kind, id))[-1:]:
                with understood(path):
                    found: Trade = decoded(Trade, line["item"], self.zone)
                    return found
            return None

        sql = "SELECT DISTINCT name FROM log_lines WHERE +file < ?1 AND kind = ?2"
        return _LookedUp(trade, lambda: self.rows(sql, kind))

    def _keys(self, condition: str, *values: object, join: str = "", wanted: Wanted = lambda _: True) -> list[str]:
        sql = f"SELECT entry.key, symbol FROM {join} log_entries AS entry WHERE {_STANDING} AND {condition}"
        return [key for key, symbol in self.rows(sql, *values) if wanted(symbol)]

    def _entries(self, condition: str, *values: object) -> Iterator[tuple[int, LoggedItem]]:
        sql = f"SELECT file, start, length, seal, place, origin FROM log_entries AS entry WHERE {condition}"
        for path, lines in groupby(self._with_lines(sorted(self.rows(sql, *values))), lambda each: each[0]):
            with understood(path):
                found = [(place, entry_of(line, self._origin(row), self.zone)) for _, line, place, row in lines]
            yield from found

    def _origin(self, row: int) -> Origin:
        if row not in self._origins:
            ((_, line, _, _),) = self.lines("id = ?2", row)
            self._origins[row] = decoded(Origin, line["origin"], self.zone)
        return self._origins[row]

    def _with_lines(self, rows: list[Any]) -> Iterator[Any]:
        """Each row begins with a `Where`, which gives way to the path and the line."""
        for file, its_rows in groupby(rows, lambda row: row[0]):
            with understood(path := self.paths[file]), open(self.store.full(path), "rb") as log_file:
                found = [(path, line_at(log_file, Where(*row[:4])), *row[4:]) for row in its_rows]
            yield from found


_STANDING = "+file < ?1 AND (+until IS NULL OR +until >= ?1)"
"""The plus signs keep SQLite from searching by these."""


class _LookedUp(Mapping[str, T]):
    def __init__(self, value: Callable[[str], T | None], names: Callable[[], list[tuple[str]]]) -> None:
        self._value, self._names = value, names
        self._known: dict[str, T | None] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._known:
            self._known[name] = self._value(name)
        if (value := self._known[name]) is None:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return (name for (name,) in self._names())

    def __len__(self) -> int:
        return len(self._names())


def _listed(values: Iterable[object]) -> str:
    return orjson.dumps(list(values)).decode()


def _seconds(day: date, later: int) -> float:
    """Of its start in UTC, some days later."""
    return (day.toordinal() - date(1970, 1, 1).toordinal() + later) * 86400.0
