"""The SQLite index of the pages. It is disposable: everything in it is read from the markdown."""

import contextlib
import os
import sqlite3
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import orjson

from ...model.settings import Settings
from ...model.trade_edits.edits import EXIT_CALLS
from ...model.values import Value
from ..git.command import Git
from ..pages import links
from ..pages.page import Page, parse
from ..synced import copies
from ..synced.copy_names import originals
from ..synced.placeholders import EMPTY, NOT_DOWNLOADED, is_in_cloud
from ..watch.watcher import Watcher
from .former_currency import FormerCurrency
from .log_tables import LOG_TABLES
from .page_summary import summarise
from .seal import SEALED, sealed

FILE = ".journal-fts.sqlite"
VERSION = 19
"""Raise it whenever the tables, or what is derived from a page, change."""
LARGEST_PAGE = 16 * 2**20
BATCH = 2000
TAGGED = "tags != '  '"
"""A query must say this to use the index of tags."""

Lock = Callable[[], contextlib.AbstractContextManager[None]]

TABLES = f"""
CREATE TABLE files(
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, signature INTEGER, unread INTEGER, name TEXT,
    type TEXT, title TEXT, tags TEXT, problem TEXT, trade_id TEXT, open INTEGER, imported_at REAL,
    underlying TEXT, family TEXT, began REAL, ended REAL, position TEXT, properties {SEALED}, row {SEALED},
    copy_of TEXT, placeholder INTEGER
);
CREATE UNIQUE INDEX by_path ON files(path, signature);
CREATE INDEX by_position ON files(position) WHERE position IS NOT NULL;
CREATE INDEX newest ON files(began DESC, path);
CREATE INDEX by_name ON files(name);
CREATE INDEX by_type ON files(type, path);
CREATE INDEX tagged ON files(path, tags, type) WHERE {TAGGED};
CREATE INDEX by_trade ON files(trade_id) WHERE trade_id IS NOT NULL;
CREATE INDEX open_trades ON files(path) WHERE open;
CREATE INDEX imported ON files(imported_at) WHERE imported_at IS NOT NULL;
CREATE INDEX loose_exits ON files(trade_id) WHERE instr(properties, '{EXIT_CALLS}');
CREATE INDEX by_time ON files(underlying, ended, began) WHERE underlying IS NOT NULL;
CREATE INDEX by_start ON files(family, began) WHERE family IS NOT NULL;
CREATE INDEX by_end ON files(family, ended) WHERE family IS NOT NULL;
CREATE INDEX problems ON files(path) WHERE problem IS NOT NULL;
CREATE INDEX strays ON files(path) WHERE copy_of IS NOT NULL OR placeholder;
CREATE TABLE lookalikes(original TEXT, path TEXT, PRIMARY KEY(original, path)) WITHOUT ROWID;
CREATE INDEX by_lookalike ON lookalikes(path);
CREATE INDEX unread ON files(id) WHERE unread;
CREATE VIRTUAL TABLE words USING fts5(
    title, tags, body, tokenize='porter unicode61 remove_diacritics 2'
);
CREATE TABLE document_files(path TEXT PRIMARY KEY, digest TEXT, searchable INTEGER DEFAULT 0, unsearched TEXT);
CREATE TABLE documents(id INTEGER PRIMARY KEY, digest TEXT UNIQUE, problem TEXT, timed_out_after REAL, pages BLOB);
CREATE VIRTUAL TABLE pieces USING fts5(
    body, page UNINDEXED, start UNINDEXED, tokenize='porter unicode61 remove_diacritics 2'
);
CREATE TABLE links(
    name TEXT, target TEXT, source TEXT, PRIMARY KEY(name, target, source)
) WITHOUT ROWID;
CREATE INDEX by_source ON links(source);
CREATE TABLE one_currency(settings TEXT);
{LOG_TABLES}
"""


class IndexedPage(NamedTuple):
    path: str
    title: str
    properties: dict[str, Value]


class Index:
    """Properties and trades are indexed as soon as a file changes. Words and links wait, marked `unread`,
    until a question needs them (`store.text_index`)."""

    def __init__(self, git: Git, settings: Settings, lock: Lock | None, *, listens: bool) -> None:
        """Without the journal's lock, under which its file is made, it is kept in memory.
        Unless it `listens` for changes, each refresh compares the files."""
        self.root = root = git.root
        self.settings = settings
        self.changed: set[str] = set()
        """Paths indexed since whoever mirrors the trades last emptied this."""
        self.revision = int.from_bytes(os.urandom(6))
        """Rises when a file may have changed. No two indexes start from the same."""
        self._file = os.path.join(root, FILE)
        self._pending: set[str] = set()
        self.db = _on_disk(root, lock) if lock else _created(":memory:")
        self.former_currency = FormerCurrency(git, self.db, settings)
        self._verified = False
        self._identity = self._identify()
        reading = f"{settings.zone} {settings.base_currency}"
        self.watcher = Watcher(root, zlib.crc32(reading.encode()), listens=listens)

    def close(self) -> None:
        self.watcher.close()
        self.db.close()

    def replaced(self) -> bool:
        """Whether someone has deleted or damaged the file under this connection."""
        return self._identify() != self._identity

    def refresh(self) -> None:
        self._pending |= self.watcher.changed(lambda: dict(self.rows("SELECT path, signature FROM files")))
        self._pending |= self._lookalikes(self._pending)
        paths = sorted(self._pending)
        for start in range(0, len(paths), BATCH):
            with self.writing():
                for path in paths[start : start + BATCH]:
                    self._index(path)
        self.changed |= self._pending
        self.revision += any(not path.endswith("/") for path in paths)  # such folders are looked at every time
        self._pending = set()

    def verify_properties(self) -> None:
        """Once, for a query that rules pages out by their properties without returning them."""
        if not self._verified:
            deque(self.db.execute("SELECT properties FROM files"), maxlen=0)
            self._verified = True

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Files are read inside the transaction, so a slow process cannot replace new by old."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.db.execute(sql, values).fetchall()

    def namesakes(self, path: str) -> list[str]:
        return [found for (found,) in self.rows("SELECT path FROM files WHERE name = ?", links.link_name(path))]

    def resolve(self, target: str, source: str = "") -> str | None:
        return links.resolve(target, source, self.namesakes(target))

    def trade_path(self, trade_id: str) -> str | None:
        found = self.rows("SELECT path FROM files WHERE trade_id = ? ORDER BY length(path), path", trade_id)
        return found[0][0] if found else None

    def under(self, folder: str) -> list[IndexedPage]:
        """The files in a folder and below it, by path. Here and in `of_type`, conflict copies are left out."""
        return self._listed("path > ? AND path < ?", folder, f"{folder}\U0010ffff")

    def of_type(self, kind: str) -> list[IndexedPage]:
        """The agent's pages of one type, wherever they have been moved to."""
        return self._listed("type = ? AND path GLOB 'journal/*'", kind)

    def has_type(self, kind: str) -> bool:
        return bool(self.rows("SELECT 1 FROM files WHERE type = ? LIMIT 1", kind))

    def problems(self, *, of_type: str | None = None, under: str = "") -> dict[str, str]:
        """Why each unreadable page cannot be read, by path. `under` is a folder, or any start of a path."""
        sql = (
            "SELECT path, problem FROM files INDEXED BY problems "
            "WHERE problem IS NOT NULL AND path >= ?1 AND path < ?2 AND (?3 IS NULL OR type = ?3)"
        )
        return dict(self.rows(sql, under, f"{under}\U0010ffff", of_type))

    def page(self, path: str, known: dict[str, Value] | None = None) -> Page:
        """Read for the index, where one bad file must not stop the rest."""
        if path.endswith("/") and os.path.islink(os.path.join(self.root, path[:-1])):
            return Page(
                "", problem="it is a symbolic link, and those are never followed. Put the pages themselves here"
            )
        if path.endswith("/"):
            return Page("", problem="this folder cannot be opened. Give it read permission")
        if not path.endswith((".md", ".jsonl")):
            return Page("", problem=NOT_DOWNLOADED if is_in_cloud(self.root, path) else None)
        try:
            with open(os.path.join(self.root, path), "rb", buffering=0) as file:
                if not (size := os.fstat(file.fileno()).st_size) and path.startswith(copies.COUNTED_PLACES):
                    return Page("", problem=EMPTY)
                if not path.endswith(".md"):
                    return Page("")
                if size > LARGEST_PAGE:
                    return Page("", problem=f"it is over the limit of {LARGEST_PAGE >> 20} MB for a page")
                return parse(file.readall().decode(), known)
        except UnicodeDecodeError as error:
            return Page(error.object.decode(errors="replace"), problem="it is not UTF-8. Save it as UTF-8")
        except OSError as error:
            why = NOT_DOWNLOADED if is_in_cloud(self.root, path) else f"it cannot be opened ({error.strerror})"
            return Page("", problem=why)

    def known_page(self, path: str) -> Page:
        """As `page`, with the properties that were indexed, which saves parsing them."""
        stored = self.rows("SELECT properties FROM files WHERE path = ?", path)
        return self.page(path, orjson.loads(stored[0][0]) if stored else None)

    def _listed(self, condition: str, *values: object) -> list[IndexedPage]:
        sql = f"SELECT path, title, properties FROM files WHERE {condition} AND copy_of IS NULL ORDER BY path"
        found = self.rows(sql, *values)
        return [IndexedPage(path, title, orjson.loads(properties)) for path, title, properties in found]

    def _lookalikes(self, changed: set[str]) -> set[str]:
        """The pages that these changes may have made copies, or made count."""
        if not changed:
            return set()
        siblings = (of for path in changed for of in originals(path, loose=False) if copies.has_stand_in(*of))
        named = orjson.dumps([*changed, *(of.path for of in siblings)]).decode()
        sql = "SELECT path FROM lookalikes WHERE original IN (SELECT value FROM json_each(?))"
        return {path for (path,) in self.rows(sql, named)}

    def _original_of(self, path: str, page: Page) -> str | None:
        if not (named := copies.candidates(path, page)):
            return None
        self.db.executemany("INSERT OR IGNORE INTO lookalikes VALUES (?, ?)", [(of.path, path) for of in named])
        return copies.original_of(self.root, path, page, named, self.page)

    def _index(self, path: str) -> None:
        signature = self.watcher.signature(path)
        for number, unread in self.rows("DELETE FROM files WHERE path = ? RETURNING id, unread", path):
            self.db.execute("DELETE FROM lookalikes WHERE path = ?", (path,))
            if not unread:
                self.db.execute("DELETE FROM words WHERE rowid = ?", (number,))
                self.db.execute("DELETE FROM links WHERE source = ?", (path,))
        if signature is not None:
            summary = summarise(page := self.page(path), path, self.settings, self.former_currency.of)
            if original := self._original_of(path, page):
                summary = summary.of_a_copy()
            properties, row = sealed(summary.properties.encode()).decode(), summary.row and sealed(summary.row)
            stored = summary._replace(properties=properties, row=row)
            self.db.execute(
                f"INSERT INTO files VALUES (NULL, ?, ?, 1, ?, {'?, ' * len(stored)}?, ?)",
                (path, signature, links.link_name(path), *stored, original, page.problem in (NOT_DOWNLOADED, EMPTY)),
            )

    def _identify(self) -> tuple[int, bool] | None:
        try:
            status = os.stat(self._file)
        except OSError:
            return None
        return status.st_ino, status.st_size > 0


def discard(root: str) -> None:
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(OSError):
            os.remove(os.path.join(root, FILE + suffix))


def _on_disk(root: str, lock: Lock) -> sqlite3.Connection:
    file = os.path.join(root, FILE)
    if db := _opened(file):
        return db
    with lock():
        if db := _opened(file):  # another process has just made it
            return db
        discard(root)
        return _created(file)


def _connect(file: str) -> sqlite3.Connection:
    return sqlite3.connect(
        file, timeout=120, detect_types=sqlite3.PARSE_DECLTYPES, isolation_level=None, check_same_thread=False
    )


def _opened(file: str) -> sqlite3.Connection | None:
    """None unless the file is a finished index of this version."""
    if not os.path.isfile(file) or not os.path.getsize(file) or os.path.islink(file):
        return None
    db = _connect(file)
    with contextlib.suppress(sqlite3.Error):
        if db.execute("PRAGMA user_version").fetchone()[0] == VERSION:
            return db.execute("PRAGMA synchronous = NORMAL").connection
    db.close()
    return None


def _created(file: str) -> sqlite3.Connection:
    db = _connect(file)
    pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
    try:
        db.executescript(f"{pragmas} BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {VERSION}; COMMIT")
    except sqlite3.Error:
        db.close()
        raise
    return db
