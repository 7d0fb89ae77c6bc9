"""Equity and drawdown. Deposits and withdrawals move the first and never the second."""

from typing import NamedTuple

import numpy as np

from ...model.account import Account, is_backtest
from ...model.names import fold
from ...model.trading_day import ALL_TIME, Period
from ..table.labels import Floats, Mask
from ..table.money import Amounts
from ..table.record import Record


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

    @property
    def peak(self) -> float:
        """What the equity would be without the drawdown."""
        return self.current / (1 - self.drawdown) if self.drawdown < 1 else float(self.balances.max(initial=0))


class Funding(NamedTuple):
    currency: str
    start: float
    cash: Amounts
    """The deposits, withdrawals and income that come on top of the start."""


def equity(record: Record, period: Period = ALL_TIME) -> Equity | None:
    """Of a whole account or journal. None where nobody has said what it started with. A period's drawdown starts
    with the period."""
    whole = record.timeless or record
    funds = whole.trades.memo("funding", lambda: funding(whole))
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
        moments, deposits = np.insert(moments, at, cash.moment), np.insert(deposits, at, cash.of_kind("transfer"))
    flows, start = np.nan_to_num(flows) if unrated else flows, funds.start
    if period != ALL_TIME:
        start += float(flows[period.after.covers(times, days)].sum())
        inside = period.covers(times, days)
        flows, moments, deposits = flows[inside], moments[inside], deposits[inside]
    moments, flows, deposits = _netted(moments, flows, deposits)
    balances = start + np.cumsum(flows)
    drawdowns = _drawdowns(balances, flows, results := np.where(deposits, 0, flows))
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


def funding(record: Record) -> Funding | None:
    """From the account's page, or else from the settings."""
    settings, name = record.finances.settings, record.account
    accounts = [
        a for a in record.finances.accounts if (fold(a.name) == fold(name) if name else not is_backtest(a.name))
    ]
    stated = [account for account in accounts if account.starting_equity is not None]
    if settings.starting_equity is not None and not (name and stated):
        return _from_settings(record, float(settings.starting_equity))
    if not stated:
        return None
    covered = np.any([record.trades.account.matches(account.name) for account in stated], axis=0)
    return _from_accounts(record, stated) if covered.all() else None


def _from_settings(record: Record, start: float) -> Funding | None:
    """The user's figure is for when trading began, so deposits before the first trade are already in it. So is the
    money that opened a later account, if it is that very figure."""
    cash, currency = record.cash, record.finances.settings.base_currency
    if not len(cash):
        return Funding(currency, start, cash) if record.is_whole_journal else None
    opening = _opening_deposits(record, start)
    if not record.is_whole_journal:
        return Funding(cash[opening].currency.names[0], start, cash[~opening]) if opening.any() else None
    early = cash.of_kind("transfer") & (cash.time <= record.trades.began.min(initial=np.inf))
    return Funding(currency, start, cash[~(early if early.any() else opening)])


def _opening_deposits(record: Record, start: float) -> Mask:
    """An account's first deposits, from before its first trade, if they come to `start`."""
    cash, found = record.cash, np.zeros(len(record.cash), bool)
    for name in cash.account.names:
        first_trade = record.trades.began[record.trades.account.matches(name)].min(initial=np.inf)
        early = np.flatnonzero(cash.account.matches(name) & cash.of_kind("transfer") & (cash.time <= first_trade))
        reached = np.flatnonzero(np.abs(np.cumsum(cash.amount[early]) - start) < 0.005)
        if len(reached) and first_trade < np.inf:
            found[early[: reached[0] + 1]] = True
            break
    return found


def _from_accounts(record: Record, stated: list[Account]) -> Funding | None:
    """Accounts in several currencies are added up in the journal's, each at the rate of its first trade's day."""
    home = record.finances.settings.base_currency
    currencies = {account.currency or home for account in stated}
    currency, start = currencies.pop() if len(currencies) == 1 else home, 0.0
    for account in stated:
        rate = 1.0
        if account.starting_equity and (own := account.currency or home) != currency:
            days = np.append(record.trades.where(account=account.name).entry_day, record.trades.entry_day[-1:])
            if not (quote := len(days) and record.finances.rates.quote(own, currency, int(days.min()), account.name)):
                return None
            rate = quote.rate
        start += float(account.starting_equity or 0) * rate
    counted = np.any([record.cash.account.matches(account.name) for account in stated], axis=0)
    return Funding(currency, start, record.cash[counted])
