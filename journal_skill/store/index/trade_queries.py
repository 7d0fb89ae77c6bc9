"""Looking trades up in the index, for a write that should not wait for the whole table to load."""

from collections.abc import Callable

import orjson

from ...model.row import Row, column
from ...model.trade import Trade, from_properties
from ...model.trade_edits.edits import EXIT_CALLS
from .index import Index


def open_trades(index: Index, wanted: Callable[[str], bool]) -> list[Trade]:
    """Every open trade whose symbol is wanted, the latest first. They have their properties, but no words or fills."""
    found = {}
    for id, encoded in index.rows("SELECT trade_id, properties FROM files WHERE open ORDER BY path DESC"):
        properties = orjson.loads(encoded)
        symbol = properties.get("symbol")
        if isinstance(symbol, str) and symbol and not wanted(symbol):  # most need not be parsed
            continue
        if wanted((trade := from_properties(properties, index.settings.zone, id)).symbol):
            found[id] = trade
    return list(found.values())


def imported_between(index: Index, start: float, end: float) -> list[Row]:
    """The imported trades that closed between these Unix times, and all that are open."""
    sql = (
        "SELECT row FROM files WHERE imported_at BETWEEN ? AND ? AND NOT open "
        "UNION ALL SELECT row FROM files INDEXED BY open_trades WHERE open AND imported_at"
    )
    return [Row.decoded(encoded) for (encoded,) in index.rows(sql, start, end)]


def expired_options(index: Index, now: float) -> list[Row]:
    """Those that are still open after their expiry."""
    rows = (Row.decoded(encoded) for (encoded,) in index.rows("SELECT row FROM files WHERE open ORDER BY path"))
    return [row for row in rows if row.expires and row.expires < now]


def has_contracts_on(index: Index, underlying: str) -> bool:
    """Whether any trade is in an option or a future on it."""
    sql = f"""SELECT 1 FROM files WHERE instr(row, '"{column("derivative")}"') AND instr(row, ?) LIMIT 1"""
    return bool(index.rows(sql, orjson.dumps({column("underlying"): underlying})[1:-1]))


def exited_by(index: Index, call: str) -> list[str]:
    """The ids of the trades that list this among the calls that made their exits."""
    sql = f"SELECT trade_id FROM files WHERE instr(properties, '{EXIT_CALLS}') AND instr(properties, ?)"
    return [id for (id,) in index.rows(sql, call) if id]


def problem_of(index: Index, path: str) -> str | None:
    """Why this page, if it is a trade's, cannot be read."""
    found = index.rows("SELECT problem FROM files WHERE path = ? AND type = 'trade'", path)
    return found[0][0] if found else None
