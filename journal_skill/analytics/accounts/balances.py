"""An account's balance after each moment at which money moved, which all its rules are measured on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...model.account import PAID_IN_OR_OUT
from ...model.trading_day import Period
from ..performance.funding import Funding, funding, has_only_a_date, moving_the_balance
from ..table.labels import Floats, Ints, Mask
from ..table.money import KINDS, Amounts
from ..table.record import Record

EXIT, RESET = KINDS.index("exit"), KINDS.index("reset")
NO_RESULT = [KINDS.index(kind) for kind in PAID_IN_OR_OUT]


@dataclass(frozen=True, eq=False)
class Balances:
    """From the account's start, or from a reset, until the next reset. The exits of one moment are netted."""

    currency: str
    start: float
    """0 where nobody has said what the account started with."""
    change: Floats
    time: Floats
    day: Floats
    kind: Ints
    """An index into `KINDS`."""
    trade: Ints
    """The slot of the trade that lost most at each moment, or -1."""

    def __len__(self) -> int:
        return len(self.change)

    @cached_property
    def after(self) -> Floats:
        return (self.start + np.cumsum(self.change)).round(8)

    @property
    def current(self) -> float:
        return round(self.start + float(self.change.sum()), 8)

    @cached_property
    def is_exit(self) -> Mask:
        return np.equal(self.kind, EXIT)

    @cached_property
    def results(self) -> Floats:
        """`change`, without the money that was paid in or out."""
        return np.where(np.isin(self.kind, NO_RESULT), 0, self.change)

    @property
    def profit(self) -> float:
        return round(float(self.results.sum()), 8)

    @cached_property
    def deposited(self) -> Floats:
        """So far, at each moment."""
        return np.cumsum(np.maximum(self.change - self.results, 0))


def so_far_each_day(amounts: Floats, days: Floats) -> Floats:
    """Along the last axis, the running total that starts anew with each day."""
    order = np.argsort(days, kind="stable")
    totals, first = np.cumsum(amounts[..., order], axis=-1), np.searchsorted(days[order], days[order])
    found: Floats = (totals - (totals - amounts[..., order])[..., first])[..., np.argsort(order)].round(8)
    return found


def attempts(record: Record) -> list[Balances]:
    """Of one account. Each reset begins another, so the last is the one in hand."""
    return record.closed.memo("attempts", lambda: _attempts(record))


def _attempts(record: Record) -> list[Balances]:
    own_currency = record.finances.currency_of(record.account)
    funds = funding(record) or Funding(own_currency, 0.0, moving_the_balance(record.cash))
    cash = _dated_payouts_last(record, funds.cash.within(Period(until=record.until)))
    parts = [_netted(record, record.exits, funds.currency), _each(record, cash, funds.currency)]
    change, time, day, kind, trade = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((kind == RESET, time))
    between = np.split(order, np.flatnonzero(kind[order] == RESET))
    return [
        Balances(funds.currency, funds.start, change[these], time[these], day[these], kind[these], trade[these])
        for these in (between[0], *(after_reset[1:] for after_reset in between[1:]))
    ]


def _dated_payouts_last(record: Record, cash: Amounts) -> Amounts:
    """Money that left on a date, with no time, left after that day's trades and holds no floor down. On the day of a
    reset it stays before the reset."""
    out = cash.of_kind("payout", "transfer") & (cash.amount < 0) & ~np.isin(cash.day, cash.day[cash.of_kind("reset")])
    exits, moments, places = record.exits, cash.moment.copy(), np.flatnonzero(out)
    for at in places[has_only_a_date(record, cash.time[places])]:
        moments[at] = exits.moment[exits.day == cash.day[at]].max(initial=moments[at])
    return replace(cash, moment=moments)


Moves = tuple[Floats, Floats, Floats, Ints, Ints]


def _each(record: Record, amounts: Amounts, currency: str) -> Moves:
    """An amount with no rate is left out, as it is of equity."""
    values = np.nan_to_num(amounts.in_currency(currency, record.finances.rates).values)
    return values, amounts.moment, amounts.day, amounts.kind, amounts.trade


def _netted(record: Record, exits: Amounts, currency: str) -> Moves:
    values, time, day, kind, trade = _each(record, exits, currency)
    first = np.flatnonzero(np.diff(time, prepend=-np.inf))
    if len(first) == len(time):
        return values, time, day, kind, trade
    worst = np.lexsort((values, time))[first]
    return np.add.reduceat(values, first), time[first], day[first], kind[first], trade[worst]
