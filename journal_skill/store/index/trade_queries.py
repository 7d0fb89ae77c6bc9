"""Looking trades up in the index, for a write that should not wait for the whole table to load."""

import math
from collections.abc import Callable

import orjson

from ...model.names import fold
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


def row_at(index: Index, path: str) -> Row | None:
    return next(iter(_rows(index, "path = ? AND row IS NOT NULL", path)), None)


def other_contracts(index: Index, row: Row, within: float, if_delivered: float) -> list[Row]:
    """On the same underlying, those that may have a fill within so many seconds of one of this trade's.
    `if_delivered` is for where just one of the two is an option."""
    times = sorted({row.began, row.time, *(step.time for step in row.steps or ())})
    condition = (
        "underlying = ?1 AND ended >= ?2 - ?9 AND began <= ?3 + ?9 AND NOT instr(row, ?4) AND EXISTS ("
        "SELECT 1 FROM json_each(?5) WHERE "
        f"""iif(instr(row, '"{column("steps")}"'), max(began - value, value - ended), """
        "min(abs(began - value), abs(ended - value))) <= iif((instr(row, ?6) > 0) = ?7, ?8, ?9))"
    )
    contract, option = _having("contract", row.contract), _having("derivative", "option")
    alike = option, row.derivative == "option", within, if_delivered
    return _rows(index, condition, row.underlying, times[0], times[-1], contract, orjson.dumps(times).decode(), *alike)


def in_position(index: Index, label: str) -> list[Row]:
    """Those whose `position` is this, in any case."""
    return _rows(index, "position = ?", fold(label))


def with_figure(index: Index, trade: Trade, name: str, start: float, end: float) -> list[Row]:
    """Those on its underlying that have its status and its value of this figure, and that closed between these Unix
    times or, if they are open, began then."""
    ended, began = ((math.inf, math.inf), start) if trade.status == "open" else ((start, end), -math.inf)
    sql = "SELECT row FROM files WHERE underlying = ? AND ended BETWEEN ? AND ? AND began BETWEEN ? AND ?"
    figure = _having(name, float(getattr(trade, name)))
    found = index.rows(sql, trade.instrument.underlying, *ended, began, end)
    return [Row.decoded(encoded) for (encoded,) in found if figure in encoded]  # in SQL, damage would hide a match


def last_closed(index: Index, trade: Trade, start: float, end: float, most: int) -> list[Row]:
    """Of those on its underlying that closed between these Unix times."""
    condition = "underlying = ? AND ended BETWEEN ? AND ? ORDER BY ended DESC LIMIT ?"
    return _rows(index, condition, trade.instrument.underlying, start, end, most)


def with_multiplier(index: Index, trade: Trade) -> list[Row]:
    """The latest in its contract that state one, or the currency of their prices, the latest first. Every new trade
    asks, so it looks only so far."""
    latest = "SELECT row FROM files WHERE underlying = ? ORDER BY ended DESC, began DESC LIMIT 300"
    traded, stated = trade.instrument, (f'"{column(name)}":'.encode() for name in ("multiplier", "price_currency"))
    sql = f"SELECT row FROM ({latest}) WHERE instr(row, ?) AND (instr(row, ?) OR instr(row, ?)) LIMIT 20"
    found = index.rows(sql, traded.underlying, _having("contract", traded.name), *stated)
    return [Row.decoded(encoded) for (encoded,) in found]


def without_multiplier(index: Index, trade: Trade) -> list[Row]:
    """Of the latest few that are closed in its contract, those that state none, the latest first."""
    traded = trade.instrument
    rows = _rows(index, "underlying = ? AND NOT open ORDER BY ended DESC, began DESC LIMIT 10", traded.underlying)
    return [row for row in rows if row.contract == traded.name and not row.multiplier]


def exited_by(index: Index, call: str) -> list[str]:
    """The ids of the trades that list this among the calls that made their exits."""
    sql = f"SELECT trade_id FROM files WHERE instr(properties, '{EXIT_CALLS}') AND instr(properties, ?)"
    return [id for (id,) in index.rows(sql, call) if id]


def problem_of(index: Index, path: str) -> str | None:
    """Why this page, if it is a trade's, cannot be read."""
    found = index.rows("SELECT problem FROM files WHERE path = ? AND type = 'trade'", path)
    return found[0][0] if found else None


def _rows(index: Index, condition: str, *values: object) -> list[Row]:
    return [Row.decoded(encoded) for (encoded,) in index.rows(f"SELECT row FROM files WHERE {condition}", *values)]


def _having(field: str, value: object) -> bytes:
    """What the encoded row of a trade with this value contains."""
    return orjson.dumps({column(field): value})[1:-1]
