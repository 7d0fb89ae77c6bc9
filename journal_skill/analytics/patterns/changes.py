"""What to change: the leaks and the habits as one list, each with its trades and a rule to try."""

from typing import NamedTuple

from ...model.names import fold
from ...model.rules.condition import Condition, Where, describe
from ..table import stats
from ..table.positions import positions
from ..table.record import Record
from ..table.trades import Trades
from .arithmetic import OVERSIZED, OVERSIZING, Leak, Sums
from .biases import HOLDING_LOSERS, Bias, biases
from .findings import LEAST_TRADES, patterns

IN_R = "R"
"""Stands for the currency, where some results are not known in money."""


class Remedy(NamedTuple):
    """As `what_if` takes it."""

    where: Where = ()
    size_factor: float = 0
    max_loss: float | None = None


class Habit(NamedTuple):
    name: str
    evidence: str
    advice: str
    cost: dict[str, float]
    """By currency. A loss is positive."""
    trades: Trades
    remedy: Remedy | None


def title(name: str) -> str:
    return "Holding losers" if name == HOLDING_LOSERS else name.replace("_", " ").capitalize()


def habits(record: Record) -> list[Habit]:
    """Those that were found, the costliest first. They overlap, so their costs do not add up."""
    return record.closed.memo("habits", lambda: _habits(record))


def _habits(record: Record) -> list[Habit]:
    if not len(record.closed):
        return []
    sums = Sums(record)
    found = [_of_bias(sums, bias) for bias in biases(record.closed) if bias.detected]
    if len(record.closed) >= LEAST_TRADES:
        found += [_of_leak(sums, leak, sums.closed[leak.members]) for leak in sums.leaks() if leak.members is not None]
    return sorted(found, key=lambda habit: -habit.cost.get(sums.unit.currency or IN_R, 0))


def _of_bias(sums: Sums, bias: Bias) -> Habit:
    remedy = Remedy(bias.occasion) if bias.occasion else _stop_at(sums, stats.usual_loss(sums.values))
    return Habit(title(bias.bias), bias.evidence, bias.advice, bias.cost, bias.trades, remedy)


def _of_leak(sums: Sums, leak: Leak, trades: Trades) -> Habit:
    halve = Remedy((Condition("size_vs_usual", ">=", str(OVERSIZED)),), 1 / OVERSIZED)
    remedy = halve if leak.name == OVERSIZING else _stop_at(sums, leak.cap)
    return Habit(title(leak.name), leak.text, "", {sums.unit.currency or IN_R: leak.amount}, trades, remedy)


def _stop_at(sums: Sums, loss: float | None) -> Remedy | None:
    """A rule's stop is in the journal's currency."""
    if loss and loss > 0 and sums.unit.currency == sums.record.finances.settings.base_currency:
        return Remedy(max_loss=float(f"{loss:.3g}"))
    return None


def trades_of_habit(record: Record, name: str) -> Trades:
    return next((habit.trades for habit in habits(record) if fold(habit.name) == fold(name)), record.closed[:0])


def trades_of_pattern(record: Record, name: str) -> Trades:
    evidence = record.evidence
    named = (finding for finding in patterns(evidence).findings if fold(describe(finding.where)) == fold(name))
    return next((evidence[finding.members[positions(evidence).codes]] for finding in named), evidence[:0])
