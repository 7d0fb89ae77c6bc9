"""The `mae` and `mfe` that the trader typed. Pages do not say their unit, so the trades' own results settle it."""

from typing import Literal, NamedTuple

import numpy as np

from ..table import stats
from ..table.labels import Floats
from ..table.trades import Trades

Reading = Literal["a price", "money", "a price distance", "R"]
LEAST, ENOUGH = 0.9, 10
MOST = {"mae": 3.0, "mfe": 10.0}
"""A trade went at least as far as it ended. Of `ENOUGH` trades, a quarter did not go this many times as far."""


class Scale(NamedTuple):
    """For each trade, what turns one unit into another. Money is in the trade's own currency."""

    side: Floats
    gross: Floats
    per_point: Floats
    """The money that the whole trade makes on a move of 1."""
    risk: Floats
    stop_distance: Floats


class Typed(NamedTuple):
    money: Floats
    distance: Floats
    r: Floats
    """These three are positive, or NaN."""
    read_as: Reading | None
    """None where no page has one, or they fit no reading."""


def scale_of(trades: Trades) -> Scale:
    side = np.where(trades.direction.matches("short"), -1.0, 1.0)
    gross = trades.pnl + np.nan_to_num(trades.fees)
    shown = _ratio(gross, side * (trades.exit_price - trades.entry_price))
    stated = trades.quantity * trades.multiplier
    per_point = np.where(np.isnan(stated), shown, stated)
    risk = np.where(np.isnan(trades.risk), _ratio(trades.pnl, trades.pnl_r), trades.risk)
    to_stop = side * (trades.entry_price - trades.stop_price)
    return Scale(side, gross, per_point, risk, np.where(to_stop > 0, to_stop, risk / per_point))


def typed(closed: Trades, name: Literal["mae", "mfe"]) -> Typed:
    """It is money, unless the results show that it cannot be. `mfe` is first tried in the unit of `mae`."""
    stated, scale, way = closed.numbers(name), scale_of(closed), -1 if name == "mae" else 1
    if _are_prices(closed, stated, way * scale.side):
        return _from_distance(np.abs(stated - closed.entry_price), scale, "a price")
    size = np.abs(stated)
    readings = [
        Typed(size, size / scale.per_point, size / scale.risk, "money"),
        _from_distance(size, scale, "a price distance"),
        Typed(size * scale.risk, size * scale.stop_distance, size, "R"),
    ]
    if name == "mfe":
        usual = typed(closed, "mae").read_as
        readings.sort(key=lambda reading: reading.read_as != usual)
    ended = way * scale.gross
    for reading in readings:
        if not np.isnan(reading.money).all() and _fits(reading.money[ended > 0] / ended[ended > 0], MOST[name]):
            return reading
    unknown = np.full(len(closed), np.nan)
    return Typed(unknown, unknown, unknown, None)


def _from_distance(distance: Floats, scale: Scale, reading: Reading) -> Typed:
    return Typed(distance * scale.per_point, distance, distance / scale.stop_distance, reading)


def _fits(reach_over_result: Floats, most: float) -> bool:
    if not len(ratios := stats.known(reach_over_result)):
        return True
    low = float(np.quantile(ratios, 0.25))
    return low >= LEAST and (low <= most or len(ratios) < ENOUGH)


def _are_prices(closed: Trades, stated: Floats, outwards: Floats) -> bool:
    """Whether each is near the entry price, and beyond both the entry and the exit."""
    beyond = (outwards * (stated - closed.entry_price) >= 0) & (outwards * (stated - closed.exit_price) >= 0)
    near = np.abs(stated - closed.entry_price) < 0.25 * closed.entry_price
    known = ~np.isnan(stated)
    return bool(known.any() and (beyond & near)[known].all())


def _ratio(above: Floats, below: Floats) -> Floats:
    """NaN unless it is positive."""
    ratio: Floats = np.divide(above, below, out=np.full(len(above), np.nan), where=above * below > 0)
    return ratio
