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
    condition, values = scope.as_sql()
    [(total,)] = index.rows(f"SELECT count(*) FROM files WHERE {condition}", *values)
    return _newest(index, condition, values, total, limit), total


def linking_to(index: Index, path: str, limit: int) -> tuple[list[PageLabel], int]:
    """As `in_scope`."""
    sources, total = text_index.backlinks(index, path)
    among = "+path IN (SELECT value FROM json_each(?))"
    return _newest(index, among, [orjson.dumps(sources).decode()], total, limit), total


def _newest(index: Index, condition: str, values: Sequence[object], total: int, limit: int) -> list[PageLabel]:
    """Of the `total` that meet the condition."""
    sql = f"SELECT began, path, title, type FROM files INDEXED BY newest WHERE {condition}"
    found = index.rows(f"{sql} AND began IS NULL", *values)
    if dated := min(limit, total - len(found)):
        found += index.rows(f"{sql} AND began IS NOT NULL ORDER BY began DESC, path LIMIT ?", *values, dated)
    found.sort(key=lambda row: (-(row[0] or _time_of(index, row[1])), row[1]))
    return [PageLabel(*row[1:]) for row in found[:limit]]


def _time_of(index: Index, path: str) -> float:
    with suppress(ValueError, OverflowError, OSError):
        if named := DATE.search(path.rpartition("/")[2]):
            return datetime.fromisoformat(named[0]).replace(tzinfo=index.settings.zone).timestamp()
    with suppress(OSError):
        return os.path.getmtime(os.path.join(index.root, path))
    return 0
