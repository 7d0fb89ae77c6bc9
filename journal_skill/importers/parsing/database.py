"""Another program's SQLite database, which is opened only in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ...model.errors import invalid
from .file import DATABASE, File


def columns(file: File, table: str) -> set[str]:
    """None, unless the file is a database with that table."""
    if not file.data.startswith(DATABASE):
        return set()
    with _opened(file) as db:
        return {row["name"] for row in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def tables(file: File, *names: str) -> dict[str, list[dict[str, Any]]]:
    """The rows of those of these tables that it has."""
    with _opened(file) as db:
        present = {row["name"] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        return {name: [dict(row) for row in db.execute(f"SELECT * FROM {name}")] for name in names if name in present}


@contextmanager
def _opened(file: File) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(file.data[:18] + b"\1\1" + file.data[20:])  # in memory it can have no write-ahead log
            db.row_factory = sqlite3.Row
            yield db
    except sqlite3.Error as error:
        raise invalid(f"{file.name} cannot be read ({error}). Stop its program, and copy it again.") from None
