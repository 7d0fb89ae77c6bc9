"""What an import asks of the index."""

from collections.abc import Iterable, Sequence

import orjson

from ...model.row import Row
from .index import Index


def log_files(index: Index, folder: str) -> list[str]:
    return [path for path, _, _ in index.under(folder) if path.endswith(".jsonl")]


def trade_ids(index: Index, among: Iterable[str]) -> set[str]:
    sql = "SELECT trade_id FROM files WHERE trade_id IN (SELECT value FROM json_each(?))"
    return {id for (id,) in index.rows(sql, orjson.dumps(list(among)).decode())}


def trades_during(index: Index, spans: Sequence[tuple[str, float, float]]) -> list[tuple[str, bytes]]:
    """The id and the row of each that began or ended in a span: of a family of symbols, from one time to another."""
    found = (
        "SELECT files.id FROM json_each(?1) AS span CROSS JOIN files WHERE family = json_extract(span.value, '$[0]') "
        "AND {} BETWEEN json_extract(span.value, '$[1]') AND json_extract(span.value, '$[2]')"
    )
    sql = f"SELECT trade_id, row FROM files WHERE id IN ({found.format('began')} UNION {found.format('ended')})"
    return index.rows(f"{sql} ORDER BY trade_id", orjson.dumps(spans).decode())


def accounts_of(index: Index, ids: Iterable[str]) -> set[str | None]:
    """Those that the pages of these trades name."""
    sql = "SELECT row FROM files WHERE trade_id IN (SELECT value FROM json_each(?))"
    return {Row.decoded(encoded).account for (encoded,) in index.rows(sql, orjson.dumps(list(ids)).decode())}
