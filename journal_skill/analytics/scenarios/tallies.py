"""The facts of a record that is still being made.

`facts.History` reads a record that is finished. Under a rule, each decision changes the record that the next one sees,
so the same facts are kept as running tallies. tests/analytics/test_obeying.py holds every one of them to `History`.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable
from functools import cached_property
from heapq import heappop, heappush
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from ...model.account import PAID_IN_OR_OUT
from ...model.trading_day import Period
from .. import today
from ..facts import USUAL_OF
from ..performance.funding import funding
from ..table import stats
from ..table.labels import Floats
from ..table.record import Record
from ..table.streaks import signed_results

Taken = dict[int, float]
"""Of one position: each ticket that is not skipped, by its place in `Record.entered`, and the share of it taken."""
_Exit = tuple[float, float, float, float]
"""The amount, the time, the moment and the day's end."""


class _Close(NamedTuple):
    time: float
    order: int
    result: float
    day_ends: float


class Tickets:
    """What each of `Record.entered` brings to the facts, as lists, which are quicker than arrays one item at a time."""

    def __init__(self, record: Record) -> None:
        self.record, self.entered = record, record.entered
        self.began: list[float] = self.entered.began.tolist()

    @cached_property
    def entry_day_ends(self) -> Floats:
        entered = self.entered
        return today.Events.of(self.record, entered, entered.began, entered.began, entered.entry_day).ends

    def exits(self, ticket: int) -> list[_Exit]:
        each, starts = self._exits
        return each[starts[ticket] : starts[ticket + 1]]

    @cached_property
    def _exits(self) -> tuple[list[_Exit], list[int]]:
        """Ticket by ticket, and where each ticket's begin."""
        exits, events = self.record.exits, today.exits(self.record, 0)
        order = stats.by_code(owners := self.entered.index_of(exits.trade))
        columns = (column[order].tolist() for column in (events.values, events.times, exits.moment, events.ends))
        starts = np.searchsorted(owners[order], np.arange(len(self.entered) + 1))
        return list(zip(*columns, strict=True)), starts.tolist()

    def close(self, taken: Taken) -> _Close | None:
        """Of the position, with its last ticket's time."""
        places, times, results, day_ends = self._closes
        last, result = -1, 0.0
        for ticket, share in taken.items():
            if (place := places[ticket]) >= 0:
                last, result = max(last, place), result + results[place] * share
        return _Close(times[last], last, round(result, 8), day_ends[last]) if last >= 0 else None

    @cached_property
    def _closes(self) -> tuple[list[int], list[float], list[float], list[float]]:
        """Each ticket's place among the closed trades, or -1. Then their times, results and days' ends."""
        closed = self.record.closed
        events = today.Events.of(self.record, closed, signed_results(closed), closed.time, closed.close_day)
        places = closed.index_of(self.entered.slots)
        return places.tolist(), events.times.tolist(), events.values.tolist(), events.ends.tolist()


class Tally:
    """One fact. What a position will do to it waits in `due` until its time has come."""

    def __init__(self, tickets: Tickets) -> None:
        self.tickets = tickets
        self.due: list[Any] = []

    def enter(self, taken: Taken) -> None:
        raise NotImplementedError

    def at(self, time: float, ticket: int) -> float:
        """Times must not go back."""
        raise NotImplementedError

    def _next_by(self, time: float) -> Any:
        return heappop(self.due) if self.due and self.due[0][0] <= time else None


class _DaySum(Tally):
    total = shown = 0.0

    def count(self, value: float, time: float, day_ends: float) -> None:
        heappush(self.due, (time, value))
        heappush(self.due, (day_ends, -value))

    def at(self, time: float, ticket: int) -> float:
        if self.due and self.due[0][0] <= time:
            while change := self._next_by(time):
                self.total = round(self.total + change[1], 10)
            self.shown = round(self.total, 8)
        return self.shown


class _TradesToday(_DaySum):
    def enter(self, taken: Taken) -> None:
        first = min(taken, key=self.tickets.began.__getitem__)
        self.count(1, self.tickets.began[first], float(self.tickets.entry_day_ends[first]))


class _LossesToday(_DaySum):
    def enter(self, taken: Taken) -> None:
        if (close := self.tickets.close(taken)) and close.result < 0:
            self.count(1, close.time, close.day_ends)


class _PnlToday(_DaySum):
    def enter(self, taken: Taken) -> None:
        for ticket, share in taken.items():
            for amount, time, _, day_ends in self.tickets.exits(ticket):
                self.count(amount * share, time, day_ends)


class _Streaks(Tally):
    wins = losses = 0
    last_loss = loss_day_ends = -math.inf

    def enter(self, taken: Taken) -> None:
        if close := self.tickets.close(taken):
            heappush(self.due, close)

    def catch_up(self, time: float) -> None:
        while close := self._next_by(time):
            self.wins = self.wins + 1 if close.result > 0 else 0
            if close.result > 0:
                self.losses = 0
            elif close.result < 0:
                self.losses, self.last_loss = self.losses + 1, close.time
                self.loss_day_ends = max(self.loss_day_ends, close.day_ends)


class _Wins(_Streaks):
    def at(self, time: float, ticket: int) -> float:
        self.catch_up(time)
        return self.wins


class _Losses(_Streaks):
    def at(self, time: float, ticket: int) -> float:
        self.catch_up(time)
        return self.losses if time < self.loss_day_ends else 0


class _MinutesSinceLoss(_Streaks):
    def at(self, time: float, ticket: int) -> float:
        self.catch_up(time)
        return round((time - self.last_loss) / 60, 3)


class _SizeVsUsual(Tally):
    def __init__(self, tickets: Tickets) -> None:
        super().__init__(tickets)
        entered = tickets.entered
        self.sizes = entered.quantity.tolist()
        self.kinds = list(zip(entered.underlying.codes.tolist(), entered.account.values.tolist(), strict=True))
        self.latest: dict[tuple[int, int], deque[float]] = defaultdict(lambda: deque(maxlen=USUAL_OF))

    def enter(self, taken: Taken) -> None:
        for ticket, share in taken.items():
            if self.sizes[ticket] > 0:
                heappush(self.due, (self.tickets.began[ticket], ticket, self.sizes[ticket] * share))

    def at(self, time: float, ticket: int) -> float:
        while entry := self._next_by(time):
            self.latest[self.kinds[entry[1]]].append(entry[2])
        return self.sizes[ticket] / median(sizes) if (sizes := self.latest[self.kinds[ticket]]) else math.nan


_RESULT, _PAID, _RESET = range(3)
"""The kinds of money that move a balance, in the order that they count at one moment."""


class _Drawdown(Tally):
    value = peak = 1.0
    balance, fall, is_one_account = 0.0, math.nan, False

    def __init__(self, tickets: Tickets) -> None:
        super().__init__(tickets)
        self.accounts: list[int] = tickets.entered.account.values.tolist()
        self.since_reset: dict[int, float] = defaultdict(float)
        if funds := funding(record := tickets.record):
            cash, self.balance, self.fall = funds.cash.within(Period(until=record.until)), funds.start, 0.0
            amounts = np.nan_to_num(cash.in_currency(funds.currency, record.finances.rates).values)
            kinds = np.select([cash.of_kind("reset"), cash.of_kind(*PAID_IN_OR_OUT)], [_RESET, _PAID], _RESULT)
            flows = (column.tolist() for column in (cash.moment, kinds, amounts, cash.account.values))
            self.due, self.is_one_account = sorted(zip(*flows, strict=True)), funds.accounts == 1

    def enter(self, taken: Taken) -> None:
        for ticket, share in taken.items() if not math.isnan(self.fall) else ():
            for amount, _, moment, _ in self.tickets.exits(ticket):
                heappush(self.due, (moment, _RESULT, amount * share, self.accounts[ticket]))

    def at(self, time: float, ticket: int) -> float:
        while flow := self._next_by(time):
            kind, amount = flow[1], self._booked(*flow[1:])
            while self.due and self.due[0][:2] == flow[:2]:
                amount += self._booked(*heappop(self.due)[1:])
            if kind == _RESET and self.is_one_account:
                self.value = self.peak = 1.0
            self._move(amount, result=amount if kind == _RESULT else 0)
        return self.fall

    def _booked(self, kind: int, amount: float, account: int) -> float:
        """A reset puts back what the account has lost under the rule, which is not what it really lost."""
        amount = -self.since_reset[account] if kind == _RESET else amount
        self.since_reset[account] += amount
        return amount

    def _move(self, amount: float, result: float) -> None:
        if self.balance > 0 and self.balance + result > 0:
            self.value *= 1 + result / self.balance
        self.balance, self.peak = self.balance + amount, max(self.peak, self.value)
        self.fall = 1 if self.balance <= 0 and result else 1 - self.value / self.peak


TALLIES: dict[str, Callable[[Tickets], Tally]] = {
    "trades_today": _TradesToday,
    "losses_today": _LossesToday,
    "pnl_today": _PnlToday,
    "consecutive_losses": _Losses,
    "consecutive_wins": _Wins,
    "minutes_since_loss": _MinutesSinceLoss,
    "size_vs_usual": _SizeVsUsual,
    "drawdown_pct": _Drawdown,
}
