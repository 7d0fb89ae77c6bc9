"""The most that a position of options can lose."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..row import Row


class _Held(NamedTuple):
    units: float
    """The money made on a rise of 1 in the leg's own price. Negative for a short."""
    cost: float
    strike: float
    right: str | None
    expiry: date

    def result_at(self, price: float, day: date) -> float:
        worth = max(self.strike - price if self.right == "put" else price - self.strike, 0)
        return self.units * ((0 if self.expiry < day else worth) - self.cost)


def largest_loss(legs: Sequence[tuple[Row, float]]) -> float | None:
    """Of legs in one underlying, each with the quantity still held, from their entry prices. It is infinite where the
    loss grows with the price for ever, and None where a figure is lacking or no leg is an option.

    At each expiry, a later leg is worth at least what exercising it gives. An earlier one may be worthless."""
    held = [_held(row, quantity) for row, quantity in legs]
    known = [leg for leg in held if leg]
    if len(known) < len(held) or not any(leg.right for leg in known) or len({row.underlying for row, _ in legs}) > 1:
        return None
    days, prices = {leg.expiry for leg in known}, {0.0, *(leg.strike for leg in known)}
    if any(sum(leg.units for leg in known if leg.right != "put" and leg.expiry >= day) < -1e-9 for day in days):
        return math.inf
    return max(0.0, -min(sum(leg.result_at(price, day) for leg in known) for day in days for price in prices))


def _held(row: Row, quantity: float) -> _Held | None:
    traded = row.instrument
    if row.direction is None or row.entry_price is None or traded.point_value is None or math.isnan(quantity):
        return None
    units = quantity * float(traded.point_value) * (1 if row.direction == "long" else -1)
    if option := traded.option:
        return _Held(units, row.entry_price, float(option.strike), option.right, option.expiry or date.max)
    return _Held(units, row.entry_price, 0.0, None, date.max)
