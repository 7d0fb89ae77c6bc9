"""Trades that were open together. Each has its own peak, and the account's is known only where they moved as one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.positions.legs import ONE_ORDER
from ..table.labels import Floats, Ints, Mask
from ..table.trades import Trades

SAME_PRICE = 1e-6
"""As a share of it."""


@dataclass(frozen=True, eq=False)
class Overlaps:
    """A run is the trades from flat to flat. The arrays follow `closed`, and their money is in one currency."""

    closed: Trades
    best: Floats
    """The most that each was ahead."""
    per_point: Floats
    """What each makes when the price rises by 1, so a short's is negative."""

    @cached_property
    def unsettled(self) -> Mask:
        """Those whose own peaks do not settle the account's."""
        _, day_of, each_day = np.unique(self.closed.close_day, return_inverse=True, return_counts=True)
        in_no_order = (self.closed.dates_only == 1) & (each_day[day_of] > 1)
        found: Mask = in_no_order | ((np.bincount(self._run)[self._run] > 1) & ~self._as_one)
        return found

    @cached_property
    def others_ahead(self) -> Floats:
        """At each one's best price, what the tickets that outlasted it were ahead. Of those that closed at one moment,
        only the last has it."""
        at_its_best = self._best_price * self._later(self.per_point) - self._later(self._cost)
        ends_moment = np.diff(self.closed.time, append=np.inf) > 0
        return np.where(self._as_one & ends_moment, np.minimum(at_its_best, self._later(self.best)), 0)

    @cached_property
    def _as_one(self) -> Mask:
        """Tickets of one contract and direction, all open at once, that began together or saw the same best price."""
        closed, price = self.closed, self._best_price
        alike = self._within(closed.contract.values, 0) & self._within(np.sign(self.per_point), 0)
        plain = ~self._most(closed.stepped | (closed.dates_only == 1) | np.isnan(price)).astype(bool)
        all_open = self._most(closed.began) < -self._most(-closed.time)
        one_peak = self._within(closed.began, ONE_ORDER) | self._within(price, SAME_PRICE * np.abs(price))
        found: Mask = alike & plain & all_open & one_peak
        return found

    @cached_property
    def _best_price(self) -> Floats:
        return self.closed.entry_price + self.best / np.where(self.per_point == 0, np.nan, self.per_point)

    @property
    def _cost(self) -> Floats:
        return self.closed.entry_price * self.per_point

    @cached_property
    def _run(self) -> Ints:
        next_entry = np.minimum.accumulate(self.closed.began[::-1])[::-1]
        return np.cumsum(next_entry >= np.append(-np.inf, self.closed.time)[:-1]) - 1

    @cached_property
    def _starts(self) -> Ints:
        return np.flatnonzero(np.diff(self._run, prepend=-1))

    def _most(self, values: Floats | Ints | Mask) -> Floats:
        """For each trade, the largest in its run."""
        return np.maximum.reduceat(values.astype(float), self._starts)[self._run]

    def _within(self, values: Floats | Ints, spread: Floats | float) -> Mask:
        return np.less_equal(self._most(values) + self._most(-values), spread)

    def _later(self, values: Floats) -> Floats:
        """For each trade, the sum over the rest of its run."""
        so_far = np.cumsum(np.where(self._as_one, values, 0))
        found: Floats = so_far[np.append(self._starts[1:], len(values)) - 1][self._run] - so_far
        return found
