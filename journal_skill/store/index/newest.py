"""Pages with the newest first: a trade by its entry, another page by the date in its name or else by its last save."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

import orjson

from . import text_index
from .index import Index
from .page_queries import PageLabel, Scope

DATE = re.compile(r"\d{4}-\d\d-\d\d")


def in_scope(index: Index, scope: Scope, limit: int) -> tuple[list[PageLabel], int]:
    """The first `limit`, and how many there are."""
    return _newest(index, *scope.as_sql(), limit)


def linking_to(index: Index, path: str, limit: int) -> tuple[list[PageLabel], int]:
    """As `in_scope`."""
    sources, _ = text_index.backlinks(index, path)
    return _newest(index, "path IN (SELECT value FROM json_each(?))", [orjson.dumps(sources).decode()], limit)


def _newest(index: Index, condition: str, values: Sequence[object], limit: int) -> tuple[list[PageLabel], int]:
    sql = f"SELECT began, path, title, type FROM files WHERE {condition} ORDER BY began IS NULL DESC, began DESC, path"
    count = f"SELECT count(*), count(*) - count(began) FROM files WHERE {condition}"
    [(total, undated)] = index.rows(count, *values)
    found = index.rows(f"{sql} LIMIT ?", *values, undated + limit)
    found.sort(key=lambda row: (-(row[0] or _time_of(index, row[1])), row[1]))
    return [PageLabel(*row[1:]) for row in found[:limit]], total


def _time_of(index: Index, path: str) -> float:
    with suppress(ValueError, OverflowError, OSError):
        if named := DATE.search(path.rpartition("/")[2]):
            return datetime.fromisoformat(named[0]).replace(tzinfo=index.settings.zone).timestamp()
    with suppress(OSError):
        return os.path.getmtime(os.path.join(index.root, path))
    return 0
