"""Which pages there are, asked of the index."""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from ...model.names import fold
from ...model.trade import Trade, from_properties
from .index import TAGGED, Index
from .page_summary import doubt_in
from .property_filter import PropertyFilter


class Scope(NamedTuple):
    """The pages that a listing or a search covers. A tag covers those nested under it."""

    prefix: str | None = None
    type: str | None = None
    tag: str | None = None

    def as_sql(self) -> tuple[str, list[object]]:
        """A condition on `files`, and its values."""
        conditions: list[str] = ["1"]
        values: list[object] = []
        if prefix := (self.prefix or "").replace("\\", "/").lstrip("/"):
            conditions.append("files.path >= ? AND files.path < ?")
            values += [prefix, f"{prefix}\U0010ffff"]
        if self.type:
            conditions.append("files.type = ?")
            values.append(self.type.lower())
        if tag := fold((self.tag or "").lstrip("#")):
            conditions.append(f"files.{TAGGED} AND (instr(files.tags, ?) OR instr(files.tags, ?))")
            values += [f" {tag} ", f" {tag}/"]
        return " AND ".join(conditions), values


class PageLabel(NamedTuple):
    path: str
    title: str
    type: str | None


class IndexedTrade(NamedTuple):
    path: str
    trade: Trade
    """As far as the page's properties tell."""
    doubt: str | None


def listing(index: Index, scope: Scope, limit: int, offset: int) -> tuple[list[PageLabel], int]:
    """Some of the pages, by path, and how many there are."""
    condition, values = scope.as_sql()
    sql = f"SELECT path, title, type FROM files WHERE {condition} ORDER BY path LIMIT ? OFFSET ?"
    found = index.rows(sql, *values, limit, offset)
    [(total,)] = index.rows(f"SELECT count(*) FROM files WHERE {condition}", *values)
    return list(map(PageLabel._make, found)), total


def listing_where(
    index: Index, scope: Scope, wanted: PropertyFilter, limit: int, offset: int
) -> tuple[list[PageLabel], int]:
    """As `listing`, of the pages whose properties pass."""
    condition, values = scope.as_sql()
    patterns = [f"%{word}%" for word in wanted.words()]
    if patterns:
        index.verify_properties()
    sql = f"SELECT path, title, type, properties FROM files WHERE {condition}{' AND properties LIKE ?' * len(patterns)}"
    passing = [row[:3] for row in index.db.execute(sql, [*values, *patterns]) if wanted.passes(orjson.loads(row[3]))]
    return list(map(PageLabel._make, sorted(passing)[offset : offset + limit])), len(passing)


def without_properties(index: Index, prefix: str | None) -> dict[str, str]:
    """By path, why a page's properties cannot be read, so that no filter can judge it."""
    condition, values = Scope(prefix).as_sql()
    sql = "SELECT path, problem FROM files INDEXED BY problems WHERE problem IS NOT NULL AND properties GLOB '{}*' AND "
    return dict(index.rows(sql + condition, *values))


def title_and_trade_id(index: Index, path: str) -> tuple[str, str | None]:
    """A page that is gone has its path for a title."""
    found = index.rows("SELECT title, trade_id FROM files WHERE path = ?", path)
    return found[0] if found else (path, None)


def other_than_trades(index: Index) -> list[str]:
    return [path for (path,) in index.rows("SELECT path FROM files WHERE type IS NOT 'trade'")]


def suspect_trades(index: Index) -> Iterator[IndexedTrade]:
    """Those that have a doubt, or another's id or entry time. Of two with one id, the one that counts comes first."""
    repeated = "{0} IN (SELECT {0} FROM files WHERE {1} IS NOT NULL GROUP BY {0} HAVING count(*) > 1)"
    same_id, same_time = repeated.format("trade_id", "trade_id"), repeated.format("began", "underlying")
    suspect = f"""{same_id} OR {same_time} OR instr(row, '"doubt":')"""
    sql = f"SELECT path, trade_id, properties, row FROM files WHERE {suspect} ORDER BY length(path), path"
    for path, id, properties, row in index.db.execute(sql):
        yield IndexedTrade(path, from_properties(orjson.loads(properties), index.settings.zone, id), doubt_in(row))
