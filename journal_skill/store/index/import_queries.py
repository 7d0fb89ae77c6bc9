"""What an import asks of the index."""

from collections.abc import Callable, Iterable, Iterator

import orjson

from ...model.row import Row
from .index import Index


def log_files(index: Index, folder: str) -> list[str]:
    return [path for path, _, _ in index.under(folder) if path.endswith(".jsonl")]


def trade_ids(index: Index) -> set[str]:
    return {id for (id,) in index.rows("SELECT trade_id FROM files WHERE trade_id IS NOT NULL")}


def recorded_trades(index: Index, imported_since: float, wanted: Callable[[str], bool]) -> Iterator[Row]:
    """Those whose id is wanted, without the imported ones that were over before that time."""
    sql = "SELECT trade_id, row FROM files WHERE trade_id IS NOT NULL AND (imported_at IS NULL OR imported_at >= ?)"
    return (Row.decoded(encoded) for id, encoded in index.rows(sql, imported_since) if wanted(id))


def accounts_of(index: Index, ids: Iterable[str]) -> set[str | None]:
    """Those that the pages of these trades name."""
    sql = "SELECT row FROM files WHERE trade_id IN (SELECT value FROM json_each(?))"
    return {Row.decoded(encoded).account for (encoded,) in index.rows(sql, orjson.dumps(list(ids)).decode())}
