"""Where each line of the log of imports stands, and what it is about, so that an import reads only those it needs.

The index holds no figure. An entry's row lasts from its own file `until` the one that replaces it, so the log can
also be read as it stood before any file.
"""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import BinaryIO, NamedTuple

import orjson

from ...model.errors import JournalError, invalid
from ...model.imports.imported import Origin, place_in_log
from ..index.index import Index
from ..watch.files import UNSURE
from .import_lines import VERSION, Line, Newer, check_known, decoded, outline

LINE_FIELDS = frozenset({
    "version", "origin", "said", "retired", "page", "anchor", "trade_of", "as", "undone", "import",
    "key", "rank", "is", "item", "void", "overruled", "dropped",
})  # fmt: skip
IMPORT_LINE = b'{"import":'
TABLES = ("log_files", "log_lines", "log_entries", "log_pages")


class Where(NamedTuple):
    """A line's place."""

    file: int
    start: int
    length: int
    seal: int


@contextlib.contextmanager
def understood(path: str) -> Iterator[None]:
    try:
        yield
    except Newer as newer:
        message = f"{path} was written by a newer version of journal-skill ({newer}). Upgrade journal-skill."
        raise JournalError("newer_format", message) from None
    except (ValueError, LookupError, TypeError, ArithmeticError, AttributeError, AssertionError):
        raise invalid(f"{path} has been damaged. Restore it with git, or delete it.") from None


def line_at(log_file: BinaryIO, where: Where) -> Line:
    log_file.seek(where.start)
    if zlib.crc32(text := log_file.read(where.length)) != where.seal:
        raise sqlite3.DatabaseError("the index is damaged")
    line: Line = orjson.loads(text)
    return line


def refresh(index: Index, paths: Sequence[str]) -> None:
    """A file's number is its place among `paths`. All are indexed anew from the first that has changed."""
    sql = "SELECT path, signature FROM files WHERE path IN (SELECT value FROM json_each(?)) ORDER BY path"
    present = index.rows(sql, orjson.dumps(paths).decode())
    if (indexed := index.rows("SELECT path, signature FROM log_files ORDER BY file")) == present:
        return
    first = next((n for n, (a, b) in enumerate(zip(indexed, present, strict=False)) if a != b), None)
    first = min(len(indexed), len(present)) if first is None else first
    with index.writing():
        _forget_flat(index, first)
        for table in TABLES:
            index.db.execute(f"DELETE FROM {table} WHERE file >= ?", (first,))
        index.db.execute("UPDATE log_entries SET until = NULL WHERE until >= ?", (first,))
        for number, (path, signature) in enumerate(present[first:], first):
            with understood(path), open(os.path.join(index.root, path), "rb") as lines:
                version = _FileIndexer(index.db, number, index.settings.zone).take_all(lines)
            sure = None if signature == UNSURE else signature
            index.db.execute("INSERT INTO log_files VALUES (?, ?, ?, ?)", (number, path, sure, version))
        _forget_flat(index, first)


def _forget_flat(index: Index, first: int) -> None:
    """From the earliest entry that the files from `first` on add, replace or drop."""
    sql = (
        "SELECT account, symbol, min(time) FROM (SELECT account, symbol, time FROM log_entries WHERE file >= ?1 "
        "UNION ALL SELECT account, symbol, time FROM log_entries WHERE until >= ?1) GROUP BY account, symbol"
    )
    index.db.executemany("DELETE FROM log_flat WHERE account = ? AND symbol = ? AND time >= ?", index.rows(sql, first))


class _FileIndexer:
    def __init__(self, db: sqlite3.Connection, file: int, zone: tzinfo) -> None:
        self.db, self.file, self.zone = db, file, zone
        self.version = 1
        sql = "SELECT id, name FROM log_lines WHERE kind IN ('said', 'origin', 'earlier origin') ORDER BY id DESC"
        self._origin: tuple[int | None, str] | None = db.execute(f"{sql} LIMIT 1").fetchone()
        """The row of the line that the next entries are from, and its account. It may be in the file before."""

    def take_all(self, lines: BinaryIO) -> int:
        """Returns the file's version."""
        start = 0
        for text in lines:
            where = Where(self.file, start, len(text), zlib.crc32(text))
            start += len(text)
            if text.startswith(IMPORT_LINE):
                self._line("import", where)
            else:
                self._take(orjson.loads(text), where)
        return self.version

    def _take(self, line: Line, where: Where) -> None:
        if "version" in line and line["version"] > VERSION:
            raise Newer(f"its version is {line['version']}, and this one reads up to {VERSION}")
        check_known(line.keys(), LINE_FIELDS)
        if "is" in line:
            self._entry(line, where)
        elif "page" in line:
            self.db.execute("INSERT INTO log_pages VALUES (?, ?, ?)", (self.file, line["anchor"], line["page"]))
        elif "origin" in line:
            kind = "said" if "said" in line else "origin" if self.version >= 3 else "earlier origin"
            account = decoded(Origin, line["origin"], self.zone).folded_account
            self._origin = self._line(kind, where, account), account
        elif "dropped" in line:
            self._end(line["key"])
        elif "trade_of" in line:
            assert line["as"] in ("kept", "told", "told exit")
            self._line(line["as"], where, line["trade_of"])
        elif "retired" in line or "undone" in line:
            self._line("retired" if "retired" in line else "undone", where)
        else:
            self.version = line["version"]

    def _line(self, kind: str, where: Where, name: str | None = None) -> int | None:
        return self.db.execute("INSERT INTO log_lines VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*where, kind, name)).lastrowid

    def _entry(self, line: Line, where: Where) -> None:
        about = outline(line, self.zone)
        assert self._origin
        place = self._end(line["key"]) or place_in_log(self.file, where.start)
        values = (*where, line["key"], place, *self._origin, *about)
        self.db.execute(f"INSERT INTO log_entries VALUES ({'?, ' * len(values)}NULL)", values)

    def _end(self, key: str) -> int | None:
        """Returns the place that the entry had."""
        sql = "SELECT rowid, place FROM log_entries WHERE key = ? AND until IS NULL"
        row: int | None
        place: int | None
        row, place = self.db.execute(sql, (key,)).fetchone() or (None, None)
        if row:
            self.db.execute("UPDATE log_entries SET until = ? WHERE rowid = ?", (self.file, row))
        return place
