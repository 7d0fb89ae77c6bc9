"""What earlier pages in an instrument say that a point of a new trade is worth."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ..account import is_backtest
from ..instruments.currencies import PENNY, counts_as
from ..instruments.instrument import MOST_LOTS, ONE, is_power_of_ten
from ..names import fold
from ..row import Row
from ..trade import Trade
from ..values import exact

FARTHEST, FARTHEST_ABROAD = 4, 1.25
SMALLER_UNIT = 0.05
"""In dollars. A penny and a yen are worth less."""
MOST_CONTRACTS = 20
"""How many times an earlier quantity of a future may be, before it may be one of its namesake's shares."""


class Point(NamedTuple):
    """The money that one share, contract or lot makes on a move of 1. None is "not known"."""

    amount: Decimal | None
    currency: str | None


def precedents(trade: Trade, earlier: Sequence[Row], home: str) -> dict[Point, bool]:
    """Each value that the pages give, and whether it fits this trade's price and size. The latest come first."""
    found: dict[Point, bool] = {}
    for row in _of_its_account(trade, [row for row in map(_as_quoted, earlier) if row.id != trade.id and _lasts(row)]):
        point = Point(exact(row.multiplier or 0), row.currency)
        if trade.currency in (None, point.currency, _in_pounds(point).currency):
            point = next((known for known in found if _in_pounds(known) == _in_pounds(point)), point)
            found[point] = found.get(point) or _fits(trade, row, home)
    return found


def in_smaller_unit(trade: Trade, unsized: Sequence[Row]) -> bool:
    """Whether the latest result of a share at a like price was a small part of what its prices give in dollars."""
    rows = (row for row in unsized if row.id != trade.id and row.currency == "USD" and _fits(trade, row, "USD"))
    shown = next(filter(None, (row.shown_point or row.rough_point for row in rows)), None)
    return shown is not None and shown < SMALLER_UNIT


def farthest(currency: str, home: str) -> float:
    """How many times higher or lower a share's price may be, and still be of the same listing. Many that are listed
    abroad have the same ticker in New York."""
    return FARTHEST if currency in ("USD", home) or (currency, home) == ("GBX", "GBP") else FARTHEST_ABROAD


def _as_quoted(row: Row) -> Row:
    return replace(row, currency=row.price_currency, multiplier=1) if row.price_currency else row


def _of_its_account(trade: Trade, rows: list[Row]) -> list[Row]:
    """A share is the same at every broker, and a lot is not."""
    own = [row for row in rows if fold(row.account or "") == fold(trade.account or "")]
    if own or (trade.account and not trade.instrument.is_share):
        return own
    return [row for row in rows if not is_backtest(row.account or "")]


def _lasts(row: Row) -> bool:
    """Whether its multiplier is a size. One with that day's exchange rate in it is wrong on another."""
    if row.unquoted or not row.multiplier:
        return False
    traded, size = row.instrument, exact(row.multiplier)
    if is_power_of_ten(size):
        return True
    if traded.priced_in:
        return counts_as(row.currency, traded.priced_in)
    return not traded.is_share or size % 1 == 0


def _fits(trade: Trade, row: Row, home: str) -> bool:
    traded, price = trade.instrument, trade.entry_price or trade.exit_price
    if traded.kind == "forex" and trade.quantity and row.quantity:
        return (trade.quantity > MOST_LOTS) == (row.quantity > MOST_LOTS)
    if traded.future_size and row.derivative and float(trade.quantity or 0) >= MOST_CONTRACTS * (row.quantity or 1):
        return False
    if traded.option or not (price and row.entry_price):
        return True
    apart = farthest(row.currency, home) if traded.kind == "share" and not trade.currency else FARTHEST
    return 1 / apart < abs(float(price) / row.entry_price) < apart


def _in_pounds(point: Point) -> Point:
    return Point(PENNY, "GBP") if point == (ONE, "GBX") else point
