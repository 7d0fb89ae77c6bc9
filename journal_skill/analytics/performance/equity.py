"""Equity and drawdown. Deposits and withdrawals move the first and never the second."""

from typing import NamedTuple

import numpy as np

from ...model.account import PAID_IN_OR_OUT
from ...model.trading_day import ALL_TIME, Period
from ..table.labels import Floats, Mask
from ..table.record import Record
from .funding import Funding, funding


class Equity(NamedTuple):
    currency: str
    start: float
    current: float
    drawdown: float
    """The fall from the peak, as a fraction."""
    times: Floats
    balances: Floats
    drawdowns: Floats
    """These three: after each moment at which money moved."""
    converted: bool
    """Whether it holds amounts in other currencies."""
    unrated: dict[str, float]
    """By currency, what is left out for want of a rate."""
    results: Floats
    """For each of `times`: what was made, or 0 for a deposit or a withdrawal."""

    @property
    def time_weighted_return(self) -> float:
        """As a fraction. NaN if money was made or lost on no equity."""
        moved = self.results != 0
        before = (self.balances - self.results)[moved]
        return float(np.prod(self.balances[moved] / before)) - 1 if (before > 0).all() else np.nan

    def until(self, time: float) -> "Equity":
        """As it stood then. `converted` and `unrated` stay those of the whole."""
        end = int(self.times.searchsorted(time, side="right"))
        now = (float(self.balances[end - 1]), float(self.drawdowns[end - 1])) if end else (self.start, 0.0)
        so_far = self.times[:end], self.balances[:end], self.drawdowns[:end]
        return Equity(self.currency, self.start, *now, *so_far, self.converted, self.unrated, self.results[:end])

    @property
    def peak(self) -> float:
        """What the equity would be without the drawdown."""
        return self.current / (1 - self.drawdown) if self.drawdown < 1 else float(self.balances.max(initial=0))


def equity(record: Record, period: Period = ALL_TIME) -> Equity | None:
    """Of a whole account or journal. None where nobody has said what it started with. A period's drawdown starts
    with the period."""
    funds = funding(record)
    return funds and record.closed.memo(("equity", period), lambda: _equity(record, funds, period))


def _equity(record: Record, funds: Funding, period: Period) -> Equity:
    rates, cash = record.finances.rates, funds.cash.within(Period(until=record.until))
    flows, used, unrated = record.exits.in_currency(funds.currency, rates)
    times, days, moments, deposits = (
        record.exits.time,
        record.exits.day,
        record.exits.moment,
        np.zeros(len(flows), bool),
    )
    if len(cash):
        moved = cash.in_currency(funds.currency, rates)
        used = used | moved.used
        unrated = {name: unrated.get(name, 0) + moved.unrated.get(name, 0) for name in unrated | moved.unrated}
        at = np.searchsorted(moments, cash.moment, side="right")
        flows, times, days = (
            np.insert(flows, at, moved.values),
            np.insert(times, at, cash.time),
            np.insert(days, at, cash.day),
        )
        moments, deposits = np.insert(moments, at, cash.moment), np.insert(deposits, at, cash.of_kind(*PAID_IN_OR_OUT))
    flows, start = np.nan_to_num(flows) if unrated else flows, funds.start
    if period != ALL_TIME:
        start += float(flows[period.after.covers(times, days)].sum())
        inside = period.covers(times, days)
        flows, moments, deposits = flows[inside], moments[inside], deposits[inside]
    moments, flows, deposits = _netted(moments, flows, deposits)
    balances = start + np.cumsum(flows)
    results = np.where(deposits, 0, flows)
    drawdowns = _drawdowns(balances, flows, results)
    if len(cash) and funds.accounts == 1:  # a reset starts the account's drawdown anew
        for at_reset in np.searchsorted(moments, cash.moment[cash.of_kind("reset")], side="right") - 1:
            since = slice(max(at_reset, 0), None)
            drawdowns[since] = _drawdowns(balances[since], flows[since], results[since])
    last = float(drawdowns[-1]) if len(flows) else 0.0
    current = start + float(flows.sum())
    return Equity(funds.currency, start, current, last, moments, balances, drawdowns, bool(used), unrated, results)


def _netted(moments: Floats, flows: Floats, deposits: Mask) -> tuple[Floats, Floats, Mask]:
    together = (moments[1:] == moments[:-1]) & (deposits[1:] == deposits[:-1])
    if not together.any():
        return moments, flows, deposits
    starts = np.flatnonzero(np.append(True, ~together))
    return moments[starts], np.add.reduceat(flows, starts), deposits[starts]


def _drawdowns(balances: Floats, flows: Floats, results: Floats) -> Floats:
    """Of the value of one unit of the account, as a fund would price it. A wiped-out account starts anew."""
    before = balances - flows
    growth = 1 + np.divide(results, before, out=np.zeros(len(flows)), where=before > 0)
    value = np.cumprod(np.where(growth > 0, growth, 1))
    drawdowns: Floats = 1 - value / np.maximum.accumulate(np.maximum(value, 1))
    drawdowns[(balances <= 0) & (results != 0)] = 1
    return drawdowns
