"""What counts towards a day: entries, losses and exits, each until its own trading day ends."""

from typing import NamedTuple

import numpy as np

from ..model.trading_day import end_of_day
from .performance.equity import equity
from .table.labels import Floats
from .table.positions import positions
from .table.record import Record
from .table.streaks import runs
from .table.trades import Trades

ON_THE_STROKE = 2e-3
"""Seconds. A trade's facts are read an instant before its entry, and one at the very start of a day is in that day."""


class Events(NamedTuple):
    values: Floats
    times: Floats
    days: Floats
    ends: Floats
    """Of each one's trading day."""

    @classmethod
    def of(cls, record: Record, trades: Trades, values: Floats, times: Floats, days: Floats) -> "Events":
        start_of = record.finances.day_start
        each = list(zip(trades.account.texts(), (trades.on_cme == 1).tolist(), days.astype(int).tolist(), strict=True))
        ends = {(name, cme, day): end_of_day(start_of(name, on_cme=cme), day) for name, cme, day in set(each)}
        last_instants = np.array([ends[one] for one in each], float) - ON_THE_STROKE
        return cls(values, times, days, np.maximum(last_instants, times))

    def sum_on(self, day: int, times: int) -> Floats:
        return np.full(times, self.values[self.days == day].sum())

    def sum_at(self, moments: Floats) -> Floats:
        """At each, of those that have come and whose own trading day has not ended."""
        if len(moments) == 1:
            return np.array([self.values[(self.times <= moments) & (moments < self.ends)].sum()])
        return _sum_by(self.times, self.values, moments) - _sum_by(self.ends, self.values, moments)


_NOTHING = Events(*np.empty((4, 0)))


def entries(record: Record, first_day: int) -> Events:
    if not (recent := record.entered.entry_day >= first_day).any():
        return _NOTHING
    first = (entered := record.entered[recent])[positions(entered).first]
    return Events.of(record, first, np.ones(len(first)), first.began, first.entry_day)


def losses(record: Record, first_day: int) -> Events:
    if record.closed.won[recent := record.closed.close_day >= first_day].all():
        return _NOTHING
    found = runs(record.closed[recent])
    losers = found.closers[found.last_loss[1:] > found.last_loss[:-1]]
    return Events.of(record, losers, np.ones(len(losers)), losers.time, losers.close_day)


def exits(record: Record, first_day: int) -> Events:
    if not (recent := record.exits.day >= first_day).any():
        return _NOTHING
    made, funds = record.exits[np.flatnonzero(recent)], equity(record)
    currency = funds.currency if funds else record.finances.settings.base_currency
    values = made.in_currency(currency, record.finances.rates).values
    owners = Trades(record.trades.columns, made.trade)
    return Events.of(record, owners, np.where(np.isnan(values), 0, values), made.time, made.day)


def _sum_by(times: Floats, values: Floats, moments: Floats) -> Floats:
    order = np.argsort(times, kind="stable")
    return np.append(0.0, np.cumsum(values[order]))[np.searchsorted(times[order], moments, side="right")]
