"""Results added up by trading day, for a calendar."""

from bisect import bisect_left, bisect_right
from datetime import date

import numpy as np

from .results import Results

EPOCH = date(1970, 1, 1).toordinal()


class Days:
    def __init__(self, own: Results, everything: Results) -> None:
        """`own` is the part of `everything` that is in one currency."""
        self._days = np.unique(np.append(everything.exits.day, own.closed.close_day))
        closes, exits, others = (
            np.searchsorted(self._days, days) for days in (own.closed.close_day, own.exits.day, everything.exits.day)
        )
        self._ordinals = self._days.tolist()
        self._trades, self._exits = (np.bincount(day, minlength=len(self._days)).tolist() for day in (closes, exits))
        self._made = np.bincount(exits, own.exits.amount, len(self._days)).tolist()
        self._net = (
            np.bincount(others, everything.converted.values, len(self._days)).tolist()
            if everything.is_foreign
            else None
        )

    def months(self) -> list[date]:
        """The first day of each with any result."""
        months: list[date] = np.unique((self._days.astype(int) - EPOCH).astype("M8[D]").astype("M8[M]")).tolist()
        return months

    def between(self, first: date, last: date) -> tuple[int, float | None, float | None]:
        """The trades that closed, what was made if there was any exit, and the net where currencies are converted."""
        span = slice(bisect_left(self._ordinals, first.toordinal()), bisect_right(self._ordinals, last.toordinal()))
        made = sum(self._made[span]) if any(self._exits[span]) else None
        return sum(self._trades[span]), made, sum(self._net[span]) if self._net and span.stop > span.start else None
