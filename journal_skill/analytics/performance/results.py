"""What a period made. Performance, the calendar, lists and reviews all read this, so they agree."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...model.account import INCOME
from ...model.trading_day import ALL_TIME, Period
from ...model.values import DAY
from ..table import stats
from ..table.labels import Floats, Ints, Mask
from ..table.money import Amounts, Converted
from ..table.record import Record
from ..table.trades import Trades


class Part(NamedTuple):
    """Some of a `Results`, as indices."""

    closed: Ints
    exits: Ints

    @classmethod
    def none(cls) -> "Part":
        return cls(np.empty(0, np.intp), np.empty(0, np.intp))


@dataclass(frozen=True, eq=False)
class Results:
    """Trades are counted on the day that they close. Money is counted on the day of each exit."""

    record: Record
    period: Period
    closed: Trades
    exits: Amounts
    unfiltered: Record | None = None
    """That `record` was picked from."""

    @classmethod
    def of(cls, record: Record, period: Period = ALL_TIME) -> "Results":
        closed = record.closed
        if period == ALL_TIME:
            return closed.memo("results", lambda: cls(record, period, closed, record.exits))
        return cls(record, period, closed[period.covers(closed.time, closed.close_day)], record.exits.within(period))

    @cached_property
    def in_r(self) -> stats.InR:
        """Of `closed`. A filter leaves each trade's R as it is, also where that is measured against the usual loss."""
        if self.unfiltered is None or not np.isnan(self.closed.pnl_r).any():
            return stats.in_r(self.closed)
        return stats.in_r_among(self.closed, Results.of(self.unfiltered, self.period).closed)

    @cached_property
    def all(self) -> Part:
        return Part(np.arange(len(self.closed)), np.arange(len(self.exits)))

    @cached_property
    def trades(self) -> Trades:
        """`closed`, and after them those that only had a partial exit or closed a leg in the period."""
        if self._one_exit_each:
            return self.closed
        others = self.exits.trade[self.closed.index_of(self.exits.trade) < 0]
        in_order = others[np.sort(np.unique(others, return_index=True)[1])]
        return Trades(self.closed.columns, np.append(self.closed.slots, in_order)) if len(others) else self.closed

    @cached_property
    def owner(self) -> Ints:
        """For each exit, its trade among `trades`."""
        return self.all.closed if self._one_exit_each else self.trades.index_of(self.exits.trade)

    @cached_property
    def made(self) -> Floats:
        """For each of `trades`, what it made within the period."""
        return np.bincount(self.owner, self.exits.amount, len(self.trades)).astype(float)

    @cached_property
    def converted(self) -> Converted:
        """The exits in the journal's currency."""
        return self.exits.in_currency(self.record.finances.settings.base_currency, self.record.finances.rates)

    @cached_property
    def net_each(self) -> Floats:
        """`made`, in the journal's currency. NaN where there is no rate, or no exit whose result is known."""
        made = np.bincount(self.owner, self.converted.values, len(self.trades))
        return np.where(np.bincount(self.owner, minlength=len(self.trades)) > 0, made, np.nan)

    @property
    def is_foreign(self) -> bool:
        return bool(self.converted.used or self.converted.unrated)

    def net(self, exits: Ints | slice = slice(None)) -> float:
        """In the journal's currency. NaN if one of them has no rate."""
        return float(self.converted.values[exits].sum())

    def costs(self) -> dict[str, float]:
        """By currency, the fees that the exits are net of."""
        return replace(self.exits, amount=np.nan_to_num(self.exits.cost)).totals()

    def income(self) -> dict[str, float]:
        return self._cash(*INCOME)

    def account_fees(self) -> dict[str, float]:
        """A cost is positive, as a trade's fees are."""
        return {currency: -total for currency, total in self._cash("fee").items()}

    def part(self, kept: Mask) -> Part:
        """Of some of `trades`."""
        closed = np.flatnonzero(kept[: len(self.closed)])
        return Part(closed, closed if self._one_exit_each else np.flatnonzero(kept[self.owner]))

    def with_outcome(self, *, won: bool) -> Part:
        return self.part(np.append(self.closed.won == won, np.zeros(len(self.trades) - len(self.closed), bool)))

    def beyond_closed(self) -> dict[str, float]:
        """By currency, what the exits came to beyond the whole results of the trades that closed."""
        if self._one_exit_each:
            return {}
        beyond = self.made - np.append(np.nan_to_num(self.closed.pnl), np.zeros(len(self.trades) - len(self.closed)))
        return {currency: total for currency, total in stats.totals(self.trades, beyond).items() if round(total, 8)}

    def only(self, part: Part) -> "Results":
        closed, exits = self.closed[part.closed], self.exits[part.exits]
        return Results(self.record, self.period, closed, exits, self.unfiltered or self.record)

    def by_currency(self, part: Part) -> dict[str, Part]:
        if len(names := self.trades.currency.names) == 1:
            return {names[0]: part} if len(part.closed) or len(part.exits) else {}
        codes = self.trades.currency.codes
        closed, exits = codes[part.closed], codes[self.owner[part.exits]]
        return {names[c]: Part(part.closed[closed == c], part.exits[exits == c]) for c in np.union1d(closed, exits)}

    def total(self, part: Part) -> float:
        """Of a part in one currency. NaN where no result is known."""
        return float(self.exits.amount[part.exits].sum()) if len(part.exits) else np.nan

    def gained_and_lost(self, part: Part) -> tuple[float, float]:
        """By its closed winners, and by its closed losers. Both are positive."""
        pnl = self.closed.pnl[part.closed]
        return float(np.fmax(pnl, 0).sum()), -float(np.fmin(pnl, 0).sum())

    def in_money(self, part: Part) -> "Money":
        """Of a part in one currency."""
        pnl, exits = stats.known(self.closed.pnl[part.closed]), self.exits
        amounts, costs = exits.amount[part.exits], stats.known(exits.cost[part.exits])
        wins, count = np.count_nonzero(pnl > 0), len(pnl)
        gained, lost = self.gained_and_lost(part)
        return Money(
            total_pnl=self.total(part),
            avg_pnl=(gained - lost) / (count or np.nan),
            avg_winner=gained / (wins or np.nan),
            avg_loser=-lost / (count - wins or np.nan),
            best_trade=pnl.max() if count else np.nan,
            worst_trade=pnl.min() if count else np.nan,
            profit_factor=gained / (lost or np.nan),
            max_drawdown=stats.falls(running(amounts, exits.moment[part.exits])[1]).max() if len(amounts) else np.nan,
            fees=costs.sum() if len(costs) else np.nan,
        )

    @cached_property
    def _one_exit_each(self) -> bool:
        return self.exits.trade is self.closed.slots or bool(np.array_equal(self.exits.trade, self.closed.slots))

    def _cash(self, *kinds: str) -> dict[str, float]:
        cash = self.record.cash
        return cash[cash.of_kind(*kinds) & self.period.covers(cash.time, cash.day)].totals() if len(cash) else {}


class Money(NamedTuple):
    """NaN where it is not defined. The total, the drawdown and the fees are of exits, and the rest of closed trades."""

    total_pnl: float = np.nan
    avg_pnl: float = np.nan
    avg_winner: float = np.nan
    avg_loser: float = np.nan
    best_trade: float = np.nan
    worst_trade: float = np.nan
    profit_factor: float = np.nan
    max_drawdown: float = np.nan
    fees: float = np.nan


def running(amounts: Floats, moments: Floats) -> tuple[Floats, Floats]:
    """Each moment, and the total after it."""
    total = np.cumsum(amounts)
    if (together := moments[1:] == moments[:-1]).any():
        last = np.append(~together, True)
        return moments[last], total[last]
    return moments, total


def holding_buckets(closed: Trades) -> dict[str, Mask]:
    """Each begins where the one before ends. A record of day trades has finer ones first."""
    held, ends = closed.held_for, {"to_5_days": 5 * DAY, "to_20_days": 20 * DAY, "over_20_days": np.inf}
    if np.count_nonzero((held < DAY) & (closed.dates_only != 1)) > 0.9 * np.count_nonzero(held >= 0):
        ends = {
            "to_1_minute": 60,
            "to_5_minutes": 300,
            "to_30_minutes": 1800,
            "to_2_hours": 7200,
            "to_1_day": DAY,
        } | ends
    return {
        name: (start < held) & (held <= end)
        for name, (start, end) in zip(ends, pairwise([-1, *ends.values()]), strict=True)
    }
