"""What the price has done since a thesis was written, and whether it crossed a level that the thesis named."""

from typing import NamedTuple

import numpy as np

from ...model.prices import clock
from ...model.prices.bars import DAY, Bars, Floats, Quote
from ...model.prices.hours import COINS, NEW_YORK, Hours
from ...model.theses.thesis import Level
from ..table.labels import Mask

OLDEST_PRICE = 5 * DAY
"""A close stands for the price at a later time over a long weekend, and no longer."""
LIKE_A_SPLIT = 1.45
"""A jump from one bar's close to the next one's open, either way."""


class Crossing(NamedTuple):
    time: float
    """When the first bar that shows it closed."""
    price: float


def price_at(bars: Bars, time: float) -> Quote | None:
    quote = bars.closed_by(time).latest
    return quote if quote and time - quote.time <= OLDEST_PRICE else None


def change_pct(then: Quote, now: Quote) -> float:
    return 100 * (now.price / then.price - 1) if then.price > 0 else np.nan


def has_jump(bars: Bars, since: float) -> bool:
    """Whether the bars may not be adjusted for a split."""
    later = bars[max(len(bars.closed_by(since)) - 1, 0) :]
    before, after = later.close[:-1], later.open[1:]
    return bool((np.maximum(before, after) > LIKE_A_SPLIT * np.minimum(before, after)).any())


def is_beyond(level: Level, price: float) -> bool:
    return bool(_beyond(level, np.array(price)))


def crossing(bars: Bars, hours: Hours, level: Level, since: float) -> Crossing | None:
    """The first. Of a bar that had begun by `since` only the close counts, as its extremes may have come before."""
    later = bars[len(bars.closed_by(since)) :]
    if level.on_close:
        later = later if later.daily else _last_of_each_session(later, hours)
        prices = later.close
    else:
        prices = np.where(later.start < since, later.close, later.low if level.side == "below" else later.high)
    crossed = np.flatnonzero(_beyond(level, prices))
    return Crossing(float(later.end[crossed[0]]), float(prices[crossed[0]])) if len(crossed) else None


def _beyond(level: Level, prices: Floats) -> Mask:
    """To touch a target is to reach it."""
    past = float(level.price) - prices if level.side == "below" else prices - float(level.price)
    return past >= 0 if level.is_target else past > 0


def _last_of_each_session(bars: Bars, hours: Hours) -> Bars:
    start = bars.start if hours == COINS else clock.readings(bars.start, NEW_YORK)
    return bars[DAY - (start - hours.closes) % DAY <= bars.end - bars.start]
