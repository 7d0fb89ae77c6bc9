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
from ..table.trades import Trades
from ..today import Events
from .open_risk import Holdings, results_in
from .situation import Situation


def situations(record: Record, times: Floats) -> Iterator[Situation]:
    whole = record.timeless or record
    totals = _Totals(whole, times) if whole.until == NEVER else None
    for index, now in enumerate(map(Cutoff, times.tolist())):
        yield _from_totals(Situation(record.as_of(now), now), totals, index)


def _from_totals(then: Situation, totals: "_Totals | None", index: int) -> Situation:
    if totals is None or totals.mid_order[index]:
        return then
    return _Past(then.record, then.now, then.traded, then.whole, totals=totals, index=index)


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
        self.of_account = cache(lambda own: _Totals(own, times))

    @cached_property
    def pnl_today(self) -> list[float]:
        count = len(self.times)
        history = History(self.record, self.times, Labels.repeated("", count), np.full(count, np.nan))
        found: list[float] = history.pnl_today.tolist()
        return found

    def open_risk(self, index: int) -> float | None:
        """In the currency of the equity. None while a trade is open whose risk changes with time."""
        unsteady, at_stops, unstopped = self._risks
        return None if unsteady[index] else at_stops[index] + self.usual_losses(unstopped[index], index)

    def usual_losses(self, count: float, index: int) -> float:
        """What so many positions are taken to risk when their risk is not known."""
        return count * self._usual_loss(self._losses[1][index]) if count else 0.0

    @cached_property
    def _risks(self) -> tuple[list[bool], list[float], list[float]]:
        held, ends = self._held, self._ends
        bounded = ~(np.isnan(held.stop_price) & np.isnan(held.last_stop)) | held.derivative.matches("option")
        unpriced = np.isnan(held.multiplier) | (held.unquoted == 1)
        unsteady = self._in_parts | (bounded & unpriced) | (held.expires < ends)
        steady = ~unsteady & (ends > self.times.min())
        pages = held[steady].undecided()
        risk = Holdings(self.record, 0, pages, pages.quantity, pages[:0]).page_risk
        at_stops = self._at_each_days_rate(np.nan_to_num(risk), pages, ends[steady])
        unstopped = self._sum(np.isnan(risk), pages.began, ends[steady])
        cannot_tell = np.isnan(at_stops) | self._any(held.began[unsteady], ends[unsteady])
        return cannot_tell.tolist(), at_stops.tolist(), unstopped.tolist()

    def _at_each_days_rate(self, risk: Floats, pages: Trades, ends: Floats) -> Floats:
        """The sum of those that are open, in the currency of the equity. NaN where one of them has no rate."""
        assert self.equity
        home, count = self.equity.currency, len(self.times)
        foreign = ~pages.currency.matches(home) & (risk > 0)
        total = self._sum(np.where(foreign, 0, risk), pages.began, ends).round(8)
        kinds = zip(pages.currency[foreign].texts(), pages.account[foreign].texts(), strict=True)
        for currency, account in dict.fromkeys(kinds):
            these = foreign & np.equal(pages.currency.texts(), currency) & np.equal(pages.account.texts(), account)
            sums = self._sum(risk[these], pages.began[these], ends[these]).round(8)
            labels = Labels.repeated(currency, count), Labels.repeated(account, count)
            total += converted(sums, *labels, self._days, home, self.record.finances.rates).values
        return total

    @cached_property
    def _days(self) -> Floats:
        return np.array([self.record.finances.day_of(Cutoff(time)) for time in self.times.tolist()], float)

    @cached_property
    def _losses(self) -> tuple[Floats, list[int]]:
        """In the order of their closes, and how many of them there had been. Of those before the first moment, as
        many of the largest as of the smallest are left out, where they are too far out to be the median."""
        assert self.equity
        pnl = results_in(self.equity.currency, self.record)
        losses, counts = pnl[pnl < 0], np.searchsorted(self.closed.time[pnl < 0], self.times, side="right")
        earlier, later = np.sort(losses[: counts.min()]), losses[counts.min() : counts.max()]
        outer = max((len(earlier) - len(later)) // 2 - 1, 0)
        return np.append(earlier[outer : len(earlier) - outer], later), (counts - 2 * outer).tolist()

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

    def of(self, record: Record) -> Situation:
        if record is self.record:
            return self
        whole = record.timeless
        totals = self.totals.of_account(whole) if whole and whole.until == NEVER else None
        return _from_totals(super().of(record), totals, self.index)

    @property
    def pnl_today(self) -> float:
        return super().pnl_today if self.record.rules else self.totals.pnl_today[self.index]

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
        if (found := self.totals.open_risk(self.index)) is not None:
            return found
        if self.record.timeless is not self.totals.record:  # its legs are grouped as they were then
            return super().open_risk(currency)
        stated = self.holdings.stated_in(currency)
        return float(np.nansum(stated)) + self.totals.usual_losses(int(np.isnan(stated).sum()), self.index)
