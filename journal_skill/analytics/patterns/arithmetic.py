"""Where the money went. These are sums over the past, of the kinds that tend to carry on, and need no test."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from ..edge.sizing import LOPSIDED
from ..facts import before_entries
from ..performance.results import Results
from ..table import stats
from ..table.labels import Mask
from ..table.money import converted
from ..table.positions import outcomes, positions
from ..table.record import Record
from ..wording import amounts, counted
from .biases import HOLDING_LOSERS, biases
from .measure import measured
from .significance import beyond_luck

OUTSIZED, OVERSIZED = 3, 2
"""Times the usual loss, and times the usual size."""
WORTH_SAYING = 0.05
"""Of the result, for costs, and of all that was lost, for the other leaks."""
FEW = 3
OVERSIZING = "oversized_trades"


class Leak(NamedTuple):
    amount: float
    text: str
    name: str
    """It is a bias's, where it tells of that."""
    members: Mask | None = None
    """Of the closed trades."""
    cap: float | None = None
    """The loss at which a stop would end it."""


class Sums:
    """Of a record's closed trades."""

    def __init__(self, record: Record) -> None:
        self.record, self.closed = record, record.closed
        self.values, self.unit = measured(record, record.closed)
        self.total, self.lost = float(self.values.sum()), -float(self.values[self.values < 0].sum())

    def overall(self) -> str:
        values, unit, held = self.values, self.unit, len(positions(self.closed).first)
        wins, losses = values[self.closed.won], -values[~self.closed.won]
        count = counted(len(values), "trade") + (f" ({counted(held, 'position')})" if held < len(values) else "")
        text = f"{count}: {len(wins):,} won ({len(wins) / len(values):.0%}), {unit.signed(self.total)} in all."
        if wins.any() and losses.any():
            win, loss = wins.mean(), losses.mean()
            level = f" (counting {even:,} that broke even)" if (even := np.count_nonzero(losses == 0)) else ""
            text += (
                f" The average win is {unit.size(win)} and the average loss {unit.size(loss)}{level}, "
                f"so {loss / (win + loss):.0%} must win to break even."
            )
        if beyond := amounts(Results.of(self.record).beyond_closed()):
            text += f" That leaves out {beyond} from partial exits of trades still open."
        return text

    def luck(self) -> str:
        """The next trade may be the worst again, or the best, so the total must stand with one more against it."""
        results, days = positions(self.closed).total(self.values), outcomes(self.closed).days
        against = min(results.min(), -np.median(np.abs(results))) if self.total > 0 else max(results.max(), 0)
        results, days = np.append(results, against), np.append(days, days.max() + 1)
        what = "profit" if self.total > 0 else "loss" if self.total < 0 else "result"
        if not (beyond_luck(results, days) and results.sum() * self.total > 0):
            return f"This {what} cannot yet be told from luck."
        unseen = len(self.record.open) if self.total > 0 else 0
        return f"This {what} is more than luck" + (
            f", but leaves out {counted(unseen, 'open trade')}." if unseen else "."
        )

    def leaks(self) -> list[Leak]:
        """The largest first."""
        large_losses = [*self._outsized_losses()] or [*self._ruinous_losses()]
        others = (*large_losses, *self._oversized_trades(), *self._held_losers())
        found = [*self._costs(), *(x for x in others if x.amount >= WORTH_SAYING * self.lost)]
        return sorted(found, key=lambda leak: -leak.amount)

    def concentration(self) -> Iterator[str]:
        """Where a few trades, a day or a month made most of the profit, or of the loss."""
        if abs(self.total) <= WORTH_SAYING * self.lost:  # any one trade would be all of it
            return
        sign, best, what = (1, "best", "profit") if self.total > 0 else (-1, "worst", "loss")
        each = positions(self.closed).total(self.values)
        few = f"your {FEW} {best} {'positions' if len(each) < len(self.values) else 'trades'}"
        parts = [(few, sign * np.sort(sign * each)[-FEW:].sum())] if len(each) > FEW else []
        parts += [(f"your {best} {name}, {label},", made) for name, label, made in self._extreme_periods(sign)]
        if said := [f"{name} came to {self.unit.signed(made)}" for name, made in parts if made / self.total > 0.5]:
            share = max(made / self.total for _, made in parts)
            yield f"A few results make {'more than all' if share > 1 else 'most'} of the {what}: {'; '.join(said)}."

    def _extreme_periods(self, sign: int) -> Iterator[tuple[str, str, float]]:
        """By the day of each of their exits."""
        results = Results.of(self.record)
        if not self.unit.currency or np.isnan(results.converted.values).any():
            days, values = self.closed.close_day, self.values
        else:
            exits = results.exits[results.owner < len(self.closed)]
            days, values = exits.day, exits.in_currency(self.unit.currency, self.record.finances.rates).values
        days, day_of = np.unique(days, return_inverse=True)
        dates = np.datetime64(date.min) + (days.astype(np.intp) - 1)
        for name, length, form in (("day", "D", "%Y-%m-%d"), ("month", "M", "%B %Y")):
            starts, period = np.unique(dates.astype(f"datetime64[{length}]"), return_inverse=True)
            if len(starts) > FEW:
                made = np.bincount(period[day_of], values)
                yield name, format(starts[most := (sign * made).argmax()].item(), form), float(made[most])

    def _costs(self) -> Iterator[Leak]:
        closed, unit = self.closed, self.unit
        if not unit.currency:
            return
        rates, fees = self.record.finances.rates, np.nan_to_num(closed.fees)
        paid = float(
            converted(fees, closed.currency, closed.account, closed.close_day, unit.currency, rates).values.sum()
        )
        if paid > 0 and paid >= WORTH_SAYING * abs(gross := self.total + paid):
            if gross > paid:
                effect = f", {paid / gross:.0%} of the gross profit of {unit.size(gross)}"
            else:
                effect = f", and turned a gross result of {unit.signed(gross)} into {unit.signed(self.total)}"
            yield Leak(paid, f"Costs took {unit.size(paid)}{effect}.", "fees_and_costs", fees > 0)

    def _outsized_losses(self) -> Iterator[Leak]:
        """Trade by trade, as `what_if` applies `max_loss`."""
        values, unit = self.values, self.unit
        cap = float(f"{OUTSIZED * stats.usual_loss(values):.3g}")
        if (outsized := values < -cap).any():
            excess, worst = -float((values[outsized] + cap).sum()), self.closed.row(values.argmin())
            text = (
                f"Outsized losses cost {unit.size(excess)} beyond {unit.size(cap)} each, about {OUTSIZED} times your "
                f"usual loss. That is {outsized.sum():,} of {counted(np.count_nonzero(values < 0), 'loss')}, with "
                f"{-values[outsized].sum() / self.lost:.0%} of all you lost. The worst is {worst.symbol} on "
                f"{date.fromordinal(worst.close_day or worst.entry_day)}, {unit.signed(values.min())}."
            )
            if (as_large := float(np.maximum(values - cap, 0).sum())) > excess / 2:
                text += f" Your wins run large too, and made {unit.size(as_large)} beyond the same mark."
            yield Leak(excess, text, "outsized_losses", outsized, cap)

    def _ruinous_losses(self) -> Iterator[Leak]:
        """Where most trades win and every loss is huge, none stands out from the usual loss."""
        wins = self.values[self.values > 0]
        if 2 * len(wins) > len(self.values) and (ruinous := self.values < -LOPSIDED * wins.max()).any():
            lost = -float(self.values[ruinous].sum())
            yield Leak(
                lost,
                f"Losses of over {LOPSIDED} times your best win cost {self.unit.size(lost)}: "
                f"{counted(np.count_nonzero(ruinous), 'loss')} undid {lost / wins.mean():,.0f} average wins.",
                "ruinous_losses",
                ruinous,
                float(LOPSIDED * wins.max()),
            )

    def _oversized_trades(self) -> Iterator[Leak]:
        if not self.unit.currency:
            return
        times = before_entries(self.record, self.closed).fact("size_vs_usual")
        oversized = times >= OVERSIZED
        made, times = self.values[oversized], times[oversized]
        if made.sum() < 0 and (extra := float((made / times - made).sum())) > 0:
            yield Leak(
                extra,
                f"Oversized trades cost {self.unit.size(extra)} more than at your usual size: "
                f"{counted(len(made), 'trade')} of {OVERSIZED} times that size or more came to "
                f"{self.unit.signed(made.sum())}.",
                OVERSIZING,
                oversized,
            )

    def _held_losers(self) -> Iterator[Leak]:
        habit = next(bias for bias in biases(self.closed) if bias.bias == HOLDING_LOSERS)
        if (extra := habit.cost.get(self.unit.currency or "", 0)) > 0 and len(habit.cost) == 1:
            yield Leak(
                extra,
                f"Holding losers cost {self.unit.size(extra)}: the longer-held half of them lost that much more than "
                f"the others. {habit.evidence} {habit.advice}",
                habit.bias,
            )
