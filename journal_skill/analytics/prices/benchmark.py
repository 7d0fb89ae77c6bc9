"""The account beside holding something else, over the same days."""

from typing import NamedTuple

import numpy as np

from ...model.prices.bars import DAY, Bars
from ...model.trading_day import Cutoff, Period
from ..performance.equity import equity
from ..table.record import Record

STALE = 5 * DAY
"""A close that is older than this does not stand for the start."""


class Comparison(NamedTuple):
    start: float
    end: float
    start_price: float
    end_price: float
    account: float
    """Time-weighted, as a fraction. NaN where the equity is not known."""
    begins_late: bool
    ends_early: bool
    """These two: whether the bars leave out some of the account's results."""

    @property
    def holding(self) -> float:
        return self.end_price / self.start_price - 1


def start_of(record: Record, period: Period) -> float:
    """The period's, or the first entry if that is later."""
    return max(period.after.time, float(record.entered.began.min(initial=np.inf)))


def compared(record: Record, period: Period, bars: Bars) -> Comparison | None:
    """From the last close before the start, to the last bar. None if there are no bars in the period."""
    start = start_of(record, period)
    before = int(np.searchsorted(bars.end, start + 1, side="right")) - 1
    if before == len(bars) - 1:
        return None
    has_close = before >= 0 and start - bars.end[before] < STALE
    begun, price = (
        (bars.end[before], bars.close[before]) if has_close else (bars.start[before + 1], bars.open[before + 1])
    )
    exits = record.exits
    inside = period.covers(exits.time, exits.day)
    late = bool(begun - start > DAY and (inside & (exits.time < begun)).any())
    last_day = Cutoff(float(bars.end[-1]), int(bars.day[-1]) if bars.daily else None)
    early = bool((inside & ~last_day.covers(exits.time, exits.day)).any())
    shared = Period(Cutoff(float(begun)) if late else period.after, last_day if early else period.until)
    known = equity(record, shared)
    account = known.time_weighted_return if known and not known.unrated else np.nan
    return Comparison(float(begun), float(bars.end[-1]), float(price), float(bars.close[-1]), account, late, early)
