"""Platforms' lists of trades that were logged as sheets, a page for each row, before they were read as fills."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime
from decimal import Decimal

from ...model.fill import Side, entry_side, exit_side
from ...model.imported import LoggedItem
from ...model.instruments.instrument import instrument
from ...model.statement import SHEET, Execution
from ...model.trade import Trade

PAIRED = ("ninjatrader-trades", "sierra-chart-trades", "topstepx-trades")


def repeated_rows(known: Sequence[LoggedItem], new: Sequence[LoggedItem]) -> dict[str, LoggedItem]:
    """By the key of a new fill, the logged row that has it, where that row's entry and exit are both among them."""
    fills: dict[Hashable, list[str]] = defaultdict(list)
    for entry in new:
        if isinstance(item := entry.item, Execution):
            fill = item.fill
            fills[_leg(item.symbol, item.effect, fill.side, fill.time, fill.price, fill.quantity)].append(entry.key)
    rows: dict[str, LoggedItem] = {}
    for entry in known:
        if entry.origin.is_outdated and entry.origin.format == SHEET and isinstance(entry.item, Trade):
            legs = [fills[leg] for leg in _legs(entry.item)]
            if legs and all(legs):
                rows |= {keys.pop(): entry for keys in legs}
    return rows


def _legs(trade: Trade) -> list[Hashable]:
    if not (trade.direction and trade.opened and trade.closed):
        return []
    unread = str(trade.extra.get("trade_quantity"))  # Sierra Chart's heading was not understood
    size = Decimal(unread) if unread.isdecimal() else trade.quantity
    return [
        _leg(trade.symbol, "open", entry_side(trade.direction), trade.opened, trade.entry_price, size),
        _leg(trade.symbol, "close", exit_side(trade.direction), trade.closed, trade.exit_price, size),
    ]


def _leg(
    symbol: str, effect: str | None, side: Side, time: datetime, price: Decimal | None, size: Decimal | None
) -> Hashable:
    """By the wall clock, as either file may have been read in the wrong zone."""
    return instrument(symbol).name, effect, side, time.replace(tzinfo=None, microsecond=0), price, size
