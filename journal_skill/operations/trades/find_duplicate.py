"""Trades in the journal that a newly told one may be about."""

from collections.abc import Iterator
from decimal import Decimal

import orjson

from ...importers.reconcile import merge_with_page
from ...model.instruments.instrument import instrument
from ...model.names import fold
from ...model.row import Row
from ...model.trade import PROSE, Trade
from ...model.values import DAY, figure
from ..context import Context
from . import trade_pages
from .trade_pages import Stored

SPOKEN_RESULT = 0.1
"""How far a remembered result may be from the broker's."""
SAME_MOMENT = 600
OPEN = "SELECT row FROM files WHERE open ORDER BY path DESC LIMIT 50"


def imported(ctx: Context, told: Trade) -> Stored | None:
    """The imported trade that this one repeats, as when a sync was quicker than the conversation. One that
    already has other words about it has been told before, so this is another."""
    at = (told.closed or told.began).timestamp()
    sql = (
        "SELECT row FROM files WHERE imported_at BETWEEN ? AND ? AND NOT open "
        "UNION ALL SELECT row FROM files INDEXED BY open_trades WHERE open AND imported_at"
    )
    near = [
        (gap, row["id"])
        for row in _in_symbol(ctx, told.symbol, sql, at - DAY, at + DAY)
        if _same_story(row, told) and (gap := merge_with_page.distance(row, told)) is not None
    ]
    for _, id in sorted(near):
        stored = trade_pages.require(ctx, id)
        words = [(getattr(told, name), getattr(stored.trade, name)) for name in PROSE]
        if all(new in old for new, old in words if new and old):
            return stored
    return None


def still_open(ctx: Context, told: Trade) -> str | None:
    """The id of an open trade that this one may have been meant to close."""
    for row in _in_symbol(ctx, told.symbol, OPEN):
        same_entry = row.get("entry_price") == figure(told.entry_price, 18) and told.status == "closed"
        if told.direction and (same_entry or row.get("direction") != told.direction):
            return str(row["id"])
    return None


def open_trades(ctx: Context, symbol: str | None) -> str:
    """For a refusal: the ids that may have been meant."""
    ids = [row["id"] for row in _in_symbol(ctx, symbol, OPEN)][:10]
    return f"Open now: {', '.join(ids)}." if ids else "list_pages with type trade shows the trades."


def _in_symbol(ctx: Context, symbol: str | None, sql: str, *values: object) -> Iterator[Row]:
    rows = (orjson.loads(encoded) for (encoded,) in ctx.store.index.rows(sql, *values))
    return (row for row in rows if not symbol or instrument(row["symbol"]).family == instrument(symbol).family)


def _same_story(row: Row, told: Trade) -> bool:
    """Prices near each other are not enough for one who trades the same level all day."""
    if told.strategy and fold(row.get("strategy", told.strategy)) != fold(told.strategy):
        return False
    if row["status"] == "open":
        return True
    if told.status == "open":
        return bool(abs(row["_began"] - told.began.timestamp()) <= SAME_MOMENT)
    move = abs(row["exit_price"] - row["entry_price"]) if row.keys() >= {"entry_price", "exit_price"} else None
    same_move = _near(move, told.move and abs(told.move)) and bool(row["_won"]) == ((told.pnl or told.move or 0) > 0)
    return same_move or _near(row.get("pnl"), told.pnl)


def _near(known: float | None, said: Decimal | None) -> bool:
    return known is not None and said is not None and abs(known - float(said)) <= SPOKEN_RESULT * abs(known)
