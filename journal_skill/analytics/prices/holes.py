"""Whether bars are missing, or the market was shut."""

from collections import Counter
from functools import cached_property

import numpy as np

from ...model.prices import clock
from ...model.prices.bars import DAY, EPOCH_DAY, HOUR, MINUTE
from ...model.prices.hours import COINS, NEW_YORK, SHARES, UNKNOWN, is_working_day, seconds_open
from ..table.labels import Ints
from .series import Series

LONGEST_LULL, MOST_MISSING = 5 * MINUTE, 0.2
"""A minute in which nothing traded has no bar. Lulls this short may make up this share of a trade."""
HABITUAL = 3


class Holes:
    def __init__(self, series: Series) -> None:
        self._series, self._bars = series, series.bars
        self._missing: dict[int, float] = {}

    def spoil(self, first: int, last: int) -> bool:
        """Whether too much is missing between two bars for their extremes to be trusted."""
        bars, gaps = self._bars, self._gaps
        inside = gaps[slice(*gaps.searchsorted((first, last)))]
        if not len(inside):
            return False
        if self._series.hours == SHARES and not bars.daily and self._on_one_date(first, last):
            missing = (bars.start[inside + 1] - bars.end[inside]).tolist()  # it may be abroad, or before the open
        else:
            missing = [self._missing_after(at) for at in inside.tolist()]
        total: float = sum(missing)
        return max(missing) > LONGEST_LULL or total > MOST_MISSING * (total + (last - first + 1) * bars.size)

    def end_of_run(self, first: int, stop: int) -> int:
        """`stop`, or the first bar before it that comes after a hole."""
        gaps = self._gaps[slice(*self._gaps.searchsorted((first, stop - 1)))].tolist()
        return next((at + 1 for at in gaps if self.spoil(first, at + 1)), stop)

    @cached_property
    def _gaps(self) -> Ints:
        """The bars that the next does not follow at once."""
        bars = self._bars
        return np.flatnonzero(np.diff(bars.day) > 1 if bars.daily else bars.start[1:] > bars.end[:-1])

    def _on_one_date(self, first: int, last: int) -> bool:
        dates = clock.readings(self._bars.start[[first, last]], NEW_YORK) // DAY
        return bool(dates[0] == dates[1])

    def _missing_after(self, at: int) -> float:
        """In seconds of trading."""
        if at not in self._missing:
            self._missing[at] = self._missing_days(at) if self._bars.daily else self._missing_hours(at)
        return self._missing[at]

    def _missing_days(self, at: int) -> float:
        skipped = range(int(self._bars.day[at]) + 1, int(self._bars.day[at + 1]))
        return DAY * (len(skipped) if self._series.hours == COINS else sum(map(is_working_day, skipped)))

    def _missing_hours(self, at: int) -> float:
        stopped, resumed = float(self._bars.end[at]), float(self._bars.start[at + 1])
        missing = seconds_open(self._series.hours, stopped, resumed)
        if (
            missing
            and self._series.hours in (SHARES, UNKNOWN)
            and self._breaks[_times_of_day(stopped, resumed)] >= HABITUAL
        ):
            whole_days = range(int(stopped // DAY) + 1, int(resumed // DAY))
            return DAY * sum(is_working_day(day + EPOCH_DAY) for day in whole_days)
        return missing

    @cached_property
    def _breaks(self) -> Counter[tuple[float, float]]:
        """A market whose hours we do not know shows them, by stopping and resuming at the same times each day."""
        stops, resumptions = self._bars.end[self._gaps], self._bars.start[self._gaps + 1]
        long = resumptions - stops >= HOUR / 4
        return Counter(map(_times_of_day, stops[long].tolist(), resumptions[long].tolist()))


def _times_of_day(stopped: float, resumed: float) -> tuple[float, float]:
    return stopped % DAY, resumed % DAY
