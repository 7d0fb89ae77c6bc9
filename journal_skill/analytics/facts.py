"""The one builder of the facts that conditions test, for the trade in mind and for each trade of the past."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..model.rules.condition import COMPARE, Condition, Where
from ..model.rules.facts import FROM_RECORD
from ..model.trading_day import Cutoff
from . import today
from .performance.equity import equity
from .table.labels import SEPARATOR, Floats, Ints, Labels, Mask
from .table.positions import positions
from .table.record import Record
from .table.stats import split
from .table.streaks import Runs, latest_runs, runs
from .table.trades import Trades

DAYS_APART = 2
"""How far another clock's trading day can be behind the journal's date."""
NO_UNDERLYING = Labels.repeated("")
USUAL_OF = 20
"""How many of the latest trades in an underlying make its usual size."""
WITHIN_THE_DAY = ("trades_today", "losses_today", "pnl_today", "minutes_since_loss")


@dataclass(frozen=True, eq=False)
class History:
    """What the record showed at each of some moments. NaN is "not known"."""

    record: Record
    at: Floats
    underlyings: Labels
    sizes: Floats
    """These two: of the trade that is entered at each moment."""
    day: int | None = None
    """Where the moment is the end of a trading day: that day."""
    timed: Mask | bool = True
    """False for a moment that is known only by its date."""
    is_present: bool = False
    """Whether there is one moment, and the record ends with it."""
    accounts: Ints | None = None
    """Of the trade that is entered at each moment, as `Labels.values`. Without them, all accounts are as one."""

    @classmethod
    def at_present(cls, record: Record, now: Cutoff) -> "History":
        return cls(record, np.array([now.time]), NO_UNDERLYING, np.array([np.nan]), day=now.day, is_present=True)

    def fact(self, name: str) -> Floats:
        values: Floats = getattr(self, name)
        return np.where(self.timed, values, np.nan) if name in WITHIN_THE_DAY else values

    def for_rules(self, name: str) -> Floats:
        """A rule on a losing streak fires only on the day of the latest loss, since obeying it could never end it."""
        if name != "consecutive_losses":
            return self.fact(name)
        return self.consecutive_losses * (self.losses_today > 0) if self.losses_today.any() else self.losses_today

    @cached_property
    def trades_today(self) -> Floats:
        return self._today(today.entries)

    @cached_property
    def losses_today(self) -> Floats:
        return self._today(today.losses)

    @cached_property
    def pnl_today(self) -> Floats:
        """Of exits, in the currency of the equity. An amount with no rate is left out, as it is of equity."""
        return self._today(today.exits).round(8)

    @property
    def consecutive_losses(self) -> Floats:
        return self._runs.losses[self._closed_by_then].astype(float)

    @property
    def consecutive_wins(self) -> Floats:
        return self._runs.wins[self._closed_by_then].astype(float)

    @property
    def minutes_since_loss(self) -> Floats:
        """Infinite where there has been none."""
        last_loss = np.append(self._runs.closers.time, -np.inf)[self._runs.last_loss[self._closed_by_then]]
        minutes: Floats = np.maximum(self.at - last_loss, 0) / 60
        return minutes.round(3)

    @property
    def drawdown_pct(self) -> Floats:
        if (funds := equity(self.record)) is None or self.is_present:
            return np.full(len(self.at), funds.drawdown if funds else np.nan)
        return np.append(0.0, funds.drawdowns)[np.searchsorted(funds.times, self.at, side="right")]

    @property
    def size_vs_usual(self) -> Floats:
        ratios: Floats = self.sizes / self.usual_sizes
        return ratios

    @property
    def usual_sizes(self) -> Floats:
        """The median of the latest trades in the same underlying and account, since a larger account trades larger."""
        usual, entered = np.full(len(self.at), np.nan), self.record.entered
        names = self.underlyings.names
        for name, these in zip(names, split(self.underlyings.codes, len(names)), strict=True):
            earlier = np.flatnonzero(entered.underlying.matches(name) & (entered.quantity > 0))
            earlier = earlier[np.argsort(entered.began[earlier], kind="stable")]
            for now, before in self._by_account(these, earlier):
                known = np.searchsorted(entered.began[before], self.at[now], side="right")
                padded = np.append(np.full(USUAL_OF, np.nan), entered.quantity[before])
                latest, count = np.sort(sliding_window_view(padded, USUAL_OF)[known]), np.minimum(known, USUAL_OF)
                each = np.arange(len(now))
                usual[now] = (latest[each, (count - 1) // 2] + latest[each, count // 2]) / 2
        return usual

    def _by_account(self, moments: Ints, entries: Ints) -> list[tuple[Ints, Ints]]:
        if self.accounts is None:
            return [(moments, entries)]
        asked, entered = self.accounts[moments], self.record.entered.account.values[entries]
        accounts = np.flatnonzero(np.bincount(asked + 1)) - 1
        return [(moments.compress(asked == account), entries.compress(entered == account)) for account in accounts]

    @cached_property
    def _runs(self) -> Runs:
        return (latest_runs if self.is_present else runs)(self.record.closed)

    @cached_property
    def _closed_by_then(self) -> Ints:
        times = self._runs.closers.time
        return np.array([len(times)]) if self.is_present else np.searchsorted(times, self.at, side="right")

    def _today(self, events_since: Callable[[Record, int], today.Events]) -> Floats:
        if not len(self.at):
            return self.at
        first_day = self.day or self.record.finances.day_of(Cutoff(float(self.at.min()))) - DAYS_APART
        found = self.record.closed.memo((events_since, first_day), lambda: events_since(self.record, first_day))
        return found.sum_on(self.day, len(self.at)) if self.day else found.sum_at(self.at)


def before_entries(record: Record, trades: Trades) -> History:
    """Just before each of these trades, or before the first of the tickets that it was opened with."""
    held = positions(trades)
    at = trades.began[held.first][held.codes] - 1e-3
    timed = ~np.isnan(trades.hour)
    return History(record, at, trades.underlying, trades.quantity, timed=timed, accounts=trades.account.values)


def meeting(trades: Trades, where: Where, record: Record | None = None, *, as_rule: bool = False) -> Mask:
    """The trades that meet all the conditions. Without the `record` that they are part of, none meets one on it."""
    history = before_entries(record, trades) if record and any(c.field in FROM_RECORD for c in where) else None
    met = np.ones(len(trades), bool)
    for condition in where:
        if condition.field not in FROM_RECORD:
            met &= _meeting(trades, condition)
        elif history:
            met &= condition.holds_for((history.for_rules if as_rule else history.fact)(condition.field))
        else:
            met[:] = False
    return met


def verdicts(trades: Trades, condition: Condition, history: History) -> tuple[Mask, Mask]:
    """The trades whose fact is known, and those that meet it as a rule. `history` is before their entries."""
    if condition.field in FROM_RECORD:
        values = history.for_rules(condition.field)
        needs_the_time = condition.field == "consecutive_losses"
        return ~np.isnan(values) & (history.timed if needs_the_time else True), condition.holds_for(values)
    name = "entry_price" if condition.field == "price" else condition.field
    known = ~np.isnan(trades.numbers(name))
    if condition.test not in COMPARE:
        known |= trades.labels(name).known | (name == "tags")
    return known, _meeting(trades, condition)


def _meeting(trades: Trades, condition: Condition) -> Mask:
    if condition.field == "symbol":
        named = reduce(np.logical_or, (trades.matches("symbol", value) for value in condition.values))
        return named if condition.test == "=" else ~named
    name = "entry_price" if condition.field == "price" else condition.field
    labels = trades.labels(name)
    holding = [condition.holds(text.split(SEPARATOR) if SEPARATOR in text else text) for text in labels.names]
    untagged = name == "tags" and condition.holds([])
    met: Mask = np.array([*holding, untagged])[labels.codes] | condition.holds_for(trades.numbers(name))
    return met
