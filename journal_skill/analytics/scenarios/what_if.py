"""A rule, tried on the trader's own history."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.rules.condition import Where
from ...model.rules.facts import FACTS
from ..patterns.candidates import restates_result
from ..patterns.significance import FEWEST, Contrast, beyond_luck, spread
from ..performance.charts import Z_90
from ..performance.results import Results
from ..prices.other_exit import Levels
from ..prices.prices import Prices
from ..table import stats
from ..table.labels import Floats, Ints, Mask
from ..table.positions import outcomes, positions
from ..table.record import Record
from .excursions import Exits
from .obeying import caught

FALSE_ALARMS = 0.05


class Change(NamedTuple):
    where: Where | None
    """The trades to take at `size_factor`. No conditions is every trade, and None is no trade."""
    size_factor: float
    max_loss: float | None
    levels: Levels | None = None
    """Another stop or target. Never together with `max_loss`."""


class Effect(NamedTuple):
    trades: int
    """The closed ones that the change touches."""
    saved: float
    """In the journal's currency. NaN if an amount that it needs has no rate."""
    beyond_chance: bool | None


@dataclass(frozen=True, eq=False)
class Trial:
    """Its arrays follow `Results.trades`: the closed trades, and then the open ones that have had an exit."""

    record: Record
    change: Change
    prices: Prices | None = None

    @cached_property
    def results(self) -> Results:
        return Results.of(self.record)

    @cached_property
    def made(self) -> Floats:
        """A trade with no `pnl` counts in no total."""
        return np.where(np.isnan(self.results.net_each) & (self.results.made == 0), 0, self.results.net_each)

    @cached_property
    def caught(self) -> Mask:
        if (where := self.change.where) is None:
            return np.zeros(len(self.made), bool)
        found = caught(self.record, where, self.change.size_factor)
        return found[self.record.entered.index_of(self.results.trades.slots)]

    @cached_property
    def exits(self) -> Exits:
        return Exits(self.record, self.prices)

    @cached_property
    def by_levels(self) -> Floats:
        """For each closed trade, what another stop or target saved at its own size. NaN where that is not known."""
        levels = self.change.levels
        return self.exits.saved_by(levels) if levels else np.zeros(len(self.record.closed))

    @cached_property
    def stopped(self) -> Mask:
        """The closed trades that lost more than `max_loss`, or are known to have dipped that far, or that another
        stop or target ends otherwise."""
        found, closed = np.zeros(len(self.made), bool), slice(len(self.record.closed))
        found[closed] = np.nan_to_num(self.by_levels) * self._shares[closed] != 0
        if cap := self.change.max_loss:
            shares = self._shares[closed]
            lost, dipped = -shares * self.made[closed], shares * self.exits.dips
            found[closed] = ((lost > cap) | (dipped >= cap) | (np.isnan(lost) & (shares > 0))) & (lost != cap)
        return found

    @cached_property
    def unknown_dips(self) -> int:
        """How many closed trades `max_loss` might also have stopped out. With any, what it saved is an upper bound."""
        if not self.change.max_loss:
            return 0
        closed, unknown = slice(len(self.record.closed)), np.isnan(self.exits.dips)
        sure = self.stopped[closed] & (not unknown.all())
        return int((unknown & ~sure & (self._shares[closed] > 0)).sum())

    @cached_property
    def hindsight(self) -> list[str]:
        """The trader's own properties among the conditions that restate the result."""
        closed, own = self.record.closed, {c.field for c in self.change.where or () if c.field not in FACTS}
        return sorted(name for name in own if restates_result(closed[positions(closed).first], name, outcomes(closed)))

    @cached_property
    def by_size(self) -> Floats:
        """What skipping or reducing saved on each trade."""
        return np.where(self.caught, (self.change.size_factor - 1) * self.made, 0)

    @cached_property
    def by_stop(self) -> Floats:
        saved, closed = np.zeros(len(self.made)), slice(len(self.record.closed))
        shares, stopped = self._shares[closed], self.stopped[closed]
        if cap := self.change.max_loss:
            losses = self.exits.losses_at(cap / np.where(stopped, shares, 1), stopped)
            saved[closed] = np.where(stopped, -shares * (losses + self.made[closed]), 0)
        else:
            saved[closed] = np.where(stopped, shares * self.by_levels, 0)
        return saved

    @cached_property
    def whole(self) -> Effect:
        return self.effect(np.ones(len(self.made), bool))

    def halves(self) -> list[Mask]:
        """By entry, with as many closed positions in each. Empty for fewer than two."""
        closed, began = self.record.closed, self.results.trades.began
        if len((held := positions(closed)).first) < 2:
            return []
        middle = len(held.first) // 2
        later = np.append(held.codes >= middle, began[len(closed) :] >= closed.began[held.first[middle]])
        return [~later, later]

    def effect(self, among: Mask) -> Effect:
        touched, saved = (self.caught | self.stopped) & among, float((self.by_size + self.by_stop)[among].sum())
        count = int(touched[: len(self.record.closed)].sum())
        if self.unknown_dips or self.hindsight or np.isnan(saved):
            return Effect(count, saved, None)
        parts = (self.caught, self._caught_worse_trades), (self.stopped, self._stop_paid)
        tested = [test(self.positions_of(among)) for mask, test in parts if (mask & among).any()]
        return Effect(count, saved, saved > 0 and all(tested))

    def interval(self) -> tuple[float, float]:
        """90%, for what the change saves on average over a record like this one."""
        if len(touched := self.positions_of(self.caught | self.stopped)) < FEWEST:
            return np.nan, np.nan
        each = self._per_position(self.by_size + self.by_stop)[touched]
        reach = Z_90 * spread(each - each.mean(), outcomes(self.record.closed).days[touched])
        return self.whole.saved - reach, self.whole.saved + reach

    def positions_of(self, trades: Mask) -> Ints:
        """The closed positions that have any of these."""
        return np.flatnonzero(positions(self.record.closed).any(trades[: len(self.record.closed)]))

    def _caught_worse_trades(self, among: Ints) -> bool:
        """Than the rest, by the test for findings: skipping any trades at all helps a trader who loses. A change to
        every trade has no rest, and is beyond chance if the loss is."""
        of, members = outcomes(self.record.closed), np.flatnonzero(np.isin(among, self.positions_of(self.caught)))
        if len(members) == len(among):
            return beyond_luck(self._per_position(self.by_size)[among], of.days[among])
        found = Contrast(of, among).of(members)
        return found is not None and found.effect < 0 and found.p <= FALSE_ALARMS

    def _stop_paid(self, among: Ints) -> bool:
        """A stop saves a little often and costs a lot seldom, so one more stopped winner is thought possible."""
        saved, days = self._per_position(self.by_stop)[among], outcomes(self.record.closed).days[among]
        missed = (self.change.max_loss or 0) + np.nan_to_num(stats.mean(self.made[self.made > 0]))
        saved, days = np.append(saved, -missed), np.append(days, days.max(initial=0) + 1)
        return saved.sum() > 0 and beyond_luck(saved, days)

    def _per_position(self, values: Floats) -> Floats:
        return positions(self.record.closed).total(values[: len(self.record.closed)])

    @cached_property
    def _shares(self) -> Floats:
        return np.where(self.caught, self.change.size_factor, 1.0)
