"""Where the trader stood at each of many moments, from running totals that are worked out once.

A total that cannot tell, as while a spread is open, leaves the answer to the record as it stood.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from ...model.trading_day import NEVER, Cutoff
from ..facts import History
from ..patterns.habits import Episode, revenge_on
from ..performance.equity import Equity, equity
from ..table import stats
from ..table.labels import Floats, Labels, Mask
from ..table.money import converted
from ..table.record import Record
from ..today import Events
from .open_risk import Holdings
from .situation import Situation


def situations(record: Record, times: Floats) -> Iterator[Situation]:
    whole = record.timeless or record
    totals = None if whole.until != NEVER or whole.of_ruled_accounts() else _Totals(whole, times)
    for index, now in enumerate(map(Cutoff, times.tolist())):
        if totals and not totals.mid_order[index]:
            yield _Past(record.as_of(now), now, totals=totals, index=index)
        else:
            yield Situation(record.as_of(now), now)


class _Totals:
    """Each list has an entry for each moment."""

    def __init__(self, record: Record, times: Floats) -> None:
        self.record, self.times, self.equity = record, times, equity(record)
        self.closed = record.closed[:]
        """A copy, so that what is remembered of it goes when this does."""
        self.closed_by: list[int] = np.searchsorted(self.closed.time, times, side="right").tolist()
        self.mid_order = self._any(record.exits.time, record.exits.moment)
        """Between the exits of one order's legs, which are netted."""
        self._held = held = record.trades[~record.trades.status.matches("hold")]
        self._ends = np.where(held.status.matches("open"), np.inf, held.time)
        self._in_parts = held.stepped | (record.pages.index_of(held.slots) < 0)
        self.in_parts = self._any(held.began[self._in_parts], self._ends[self._in_parts])
        """While a trade with several legs, entries or exits is open."""
        self._usual_loss = cache(self._usual_of_first)

    @cached_property
    def pnl_today(self) -> list[float]:
        count = len(self.times)
        history = History(self.record, self.times, Labels.repeated("", count), np.full(count, np.nan))
        found: list[float] = history.pnl_today.tolist()
        return found

    def open_risk(self, index: int) -> float | None:
        """In the currency of the equity. None while a trade is open whose risk changes with time."""
        unsteady, at_stops, unstopped = self._risks
        if unsteady[index]:
            return None
        if not unstopped[index]:
            return at_stops[index]
        return at_stops[index] + unstopped[index] * self._usual_loss(self._losses[1][index])

    @cached_property
    def _risks(self) -> tuple[list[bool], list[float], list[float]]:
        assert self.equity
        held, ends = self._held, self._ends
        has_stop = ~(np.isnan(held.stop_price) & np.isnan(held.last_stop))
        unsteady = self._in_parts | (has_stop & np.isnan(held.multiplier)) | (held.expires < ends)
        unsteady |= ~held.currency.matches(self.equity.currency) | (held.unquoted == 1)
        steady = ~unsteady & (ends > self.times.min())
        pages = held[steady].undecided()
        risk = Holdings(self.record, 0, pages, pages.quantity, pages[:0]).page_risk
        at_stops, unstopped = (self._sum(v, pages.began, ends[steady]) for v in (np.nan_to_num(risk), np.isnan(risk)))
        return self._any(held.began[unsteady], ends[unsteady]), at_stops.round(8).tolist(), unstopped.tolist()

    @cached_property
    def _losses(self) -> tuple[Floats, list[int]]:
        """In the order of their closes, and how many there had been."""
        assert self.equity
        closed, rates = self.closed, self.record.finances.rates
        pnl = converted(
            closed.pnl, closed.currency, closed.account, closed.close_day, self.equity.currency, rates
        ).values
        return pnl[pnl < 0], np.searchsorted(closed.time[pnl < 0], self.times, side="right").tolist()

    def _usual_of_first(self, count: int) -> float:
        return stats.usual_loss(self._losses[0][:count]) if count else 0.0

    def _sum(self, values: Floats | Mask, starts: Floats, ends: Floats) -> Floats:
        return Events(values.astype(float), starts, starts, np.maximum(starts, ends)).sum_at(self.times)

    def _any(self, starts: Floats, ends: Floats) -> list[bool]:
        found: list[bool] = (self._sum(np.ones(len(starts)), starts, ends) > 0).tolist()
        return found


@dataclass(frozen=True, eq=False)
class _Past(Situation):
    """A count that has no limit is not worked out."""

    totals: _Totals = field(kw_only=True)
    index: int = field(kw_only=True)

    @cached_property
    def equity(self) -> Equity | None:
        return (whole := self.totals.equity) and whole.until(self.now.time)

    @property
    def pnl_today(self) -> float:
        return self.totals.pnl_today[self.index]

    @property
    def trades_today(self) -> float:
        return super().trades_today if self.record.limits.max_trades_per_day else np.nan

    @property
    def losing_streak(self) -> float:
        return super().losing_streak if self.record.limits.max_consecutive_losses else np.nan

    @property
    def evidence_count(self) -> int:
        return super().evidence_count if self.totals.in_parts[self.index] else self.totals.closed_by[self.index]

    @property
    def revenge(self) -> Episode | None:
        return super().revenge if self.totals.in_parts[self.index] else revenge_on(self.totals.closed, self._clock)

    def open_risk(self, currency: str) -> float:
        found = self.totals.open_risk(self.index)
        return super().open_risk(currency) if found is None else found
