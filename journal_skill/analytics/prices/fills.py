"""The fills of trades, and whether bars agree with them."""

from typing import Any, NamedTuple

import numpy as np

from ...model.prices.bars import DAY, MINUTE, Floats
from ...model.prices.hours import SHARES
from ...model.trading_day import Cutoff
from ..table.labels import Ints, Mask
from ..table.trades import Trades
from .series import Series

SPREAD, SHARE_OF_RANGE = 0.0003, 0.1
"""A fill may lie outside its bar by this share of the price, or of the bar: many bars are of bids alone."""


class Fills(NamedTuple):
    """By trade, and then by time."""

    trade: Ints
    time: Floats
    day: Floats
    price: Floats
    change: Floats
    """In the quantity held."""
    dated: Mask
    """Known by its day alone."""

    def only(self, which: Mask | slice) -> "Fills":
        return Fills._make(column[which] for column in self)

    def of(self, trade: int) -> "Fills":
        return self.only(slice(*self.trade.searchsorted((trade, trade + 1))))


class Fit(NamedTuple):
    bar: Ints
    """For each fill, the bar that holds its time, or -1."""
    inside: Mask
    """Whether its price was traded then."""

    @property
    def outside(self) -> Mask:
        return (self.bar >= 0) & ~self.inside


def fills_of(pages: Trades, until: Cutoff) -> Fills:
    """A page with no fills of its own has its entry and its exit. One with no time of entry has none."""
    steps, size = pages.steps, np.nan_to_num(pages.quantity, nan=1.0)
    real = steps.change != 0
    plain = np.flatnonzero(np.bincount(steps.trade[real], minlength=len(pages)) == 0)
    parts: tuple[tuple[Any, ...], ...] = (
        (steps.trade, steps.time, steps.day, np.where(real, steps.price, np.nan), steps.change),
        (plain, pages.opened[plain], pages.entry_day[plain], pages.entry_price[plain], size[plain]),
        (plain, pages.time[plain], pages.close_day[plain], pages.exit_price[plain], -size[plain]),
    )
    trade, time, day, price, change = map(np.concatenate, zip(*parts, strict=True))
    known = np.flatnonzero(~np.isnan(price + pages.opened[trade]) & until.covers(time, day))
    known = known[np.argsort(trade[known], kind="stable")]
    return Fills(
        trade[known], time[known], day[known], price[known], change[known], pages.dates_only[trade[known]] == 1
    )


def fit(series: Series, fills: Fills) -> Fit:
    """Clocks differ a little, and many times are cut to the minute, so the bars a minute either side count too."""
    bars, held = series.bars, _holding(series, fills)
    near = [held, *(_holding(series, fills, shift) for shift in (-MINUTE, MINUTE) if not bars.daily)]
    low = np.min([np.where(at < 0, np.inf, bars.low[at]) for at in near], axis=0)
    high = np.max([np.where(at < 0, -np.inf, bars.high[at]) for at in near], axis=0)
    slack = np.maximum(SPREAD * np.abs(fills.price), SHARE_OF_RANGE * (bars.high[held] - bars.low[held]))
    return Fit(held, (held >= 0) & (fills.price >= low - slack) & (fills.price <= high + slack))


def _holding(series: Series, fills: Fills, shift: float = 0) -> Ints:
    """A fill before the open or after the close of a share's session goes with that day's bar."""
    bars, times = series.bars, fills.time + shift
    if not bars.daily:
        at = np.searchsorted(bars.start, times, side="right") - 1
        return np.where((at >= 0) & (times <= bars.end[at]) & ~fills.dated, at, -1)
    midnight = bars.start - (SHARES.opens if series.hours == SHARES else 0)
    at = np.searchsorted(midnight, times, side="right") - 1
    by_day = np.minimum(np.searchsorted(bars.day, fills.day), len(bars) - 1)
    by_time = np.where((at >= 0) & (times < midnight[at] + DAY), at, -1)
    return np.where(fills.dated, np.where(bars.day[by_day] == fills.day, by_day, -1), by_time)
