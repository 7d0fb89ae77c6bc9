"""Which position each deal of a MetaTrader 5 report belongs to, which the report does not say.

A position's id is the order that opened it. An exit's position is found from the table of closed
positions, and from the exit's profit. Each deal keeps its own profit, so totals do not depend on this.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from ....model.fill import ZERO, Fill, Side

MOST_COMPARED = 500


class Deal(NamedTuple):
    symbol: str
    fill: Fill
    entry: str
    order: str


class Position(NamedTuple):
    """A row of the table of closed positions."""

    id: str
    symbol: str
    side: Side
    opened: datetime
    closed: datetime
    volume: Decimal
    entry_price: Decimal
    exit_price: Decimal
    profit: Decimal
    last_stop: Decimal | None
    target: Decimal | None


@dataclass
class _Held:
    id: str
    side: Side
    volume: Decimal
    price: Decimal
    row: Position | None
    realised: Decimal = ZERO


def positions_of(deals: Sequence[Deal], closed: Sequence[Position], *, netting: bool) -> list[str | None]:
    """None for an exit from a position that the report shows nowhere."""
    rows = {position.id: position for position in closed}
    opened_here = {deal.order for deal in deals if deal.entry == "in"}
    books: dict[str, dict[str, _Held]] = defaultdict(dict)
    for row in closed:
        if row.id not in opened_here and deals and row.opened <= deals[0].fill.time:
            books[row.symbol][row.id] = _Held(row.id, row.side, row.volume, row.entry_price, row)
    points = _point_values(deals, closed)
    found = []
    for deal in deals:
        book, fill = books[deal.symbol], deal.fill
        if netting and book:
            held: _Held | None = next(iter(book.values()))
        elif deal.entry == "in":
            held = book.setdefault(deal.order, _Held(deal.order, fill.side, ZERO, fill.price, rows.get(deal.order)))
        else:
            fitting = (held for held in islice(book.values(), MOST_COMPARED) if held.side != fill.side)
            held = min(fitting, key=lambda held: _misfit(held, fill, points.get(deal.symbol)), default=None)
            held = held if held and held.volume >= fill.quantity else None
        found.append(held.id if held else None)
        if held and not _still_open(held, deal):
            del book[held.id]
    return found


def _still_open(held: _Held, deal: Deal) -> bool:
    fill = deal.fill
    held.volume += fill.quantity if fill.side == held.side else -fill.quantity
    held.realised += fill.profit or ZERO
    if held.volume < 0 and not deal.entry.startswith("out"):  # a reversed position keeps its id
        held.side, held.volume, held.row = fill.side, -held.volume, None
    return held.volume > 0 and not (held.row and held.row.closed < fill.time)


def _misfit(held: _Held, fill: Fill, point: Decimal | None) -> tuple[object, ...]:
    row, profit = held.row, fill.profit or ZERO
    last = held.volume == fill.quantity
    move = (fill.price - held.price) * (1 if held.side == "buy" else -1) * fill.quantity
    return (
        held.volume < fill.quantity,
        row is not None and (row.closed != fill.time if last else row.closed < fill.time),
        not (row and last and row.profit == held.realised + profit),
        abs(move * ((row and _point_value(row)) or point or ZERO) - profit),
        not last,
    )


def _point_value(row: Position) -> Decimal | None:
    """None where the profit is so small that its rounding would mislead."""
    move = (row.exit_price - row.entry_price) * (1 if row.side == "buy" else -1) * row.volume
    return row.profit / move if move and abs(row.profit) >= 1 else None


def _point_values(deals: Sequence[Deal], closed: Sequence[Position]) -> dict[str, Decimal]:
    """By symbol, what a point is worth for a lot: from a closed position, else from flat to flat."""
    flows: dict[str, tuple[Decimal, Decimal, Decimal]] = defaultdict(lambda: (ZERO, ZERO, ZERO))
    largest: dict[str, tuple[Decimal, Decimal]] = {}
    for deal in deals:
        fill = deal.fill
        bought = fill.quantity if fill.side == "buy" else -fill.quantity
        held, cash, profit = flows[deal.symbol]
        held, cash, profit = held + bought, cash - bought * fill.price, profit + (fill.profit or ZERO)
        flows[deal.symbol] = (held, cash, profit) if held else (ZERO, ZERO, ZERO)
        if not held and cash:
            largest[deal.symbol] = max(largest.get(deal.symbol, (ZERO, ZERO)), (abs(profit), profit / cash))
    points = {symbol: value for symbol, (_, value) in largest.items()}
    return points | {row.symbol: value for row in closed if (value := _point_value(row))}
