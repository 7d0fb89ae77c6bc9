"""What the record teaches, in sentences."""

from collections.abc import Iterator

import numpy as np

from ...model.rules.condition import describe
from ..prices.prices import Prices
from ..table import stats
from ..table.labels import Mask
from ..table.positions import outcomes, positions
from ..table.record import Record
from ..table.trades import Trades
from ..wording import amounts, counted
from .arithmetic import Sums
from .biases import biases
from .exit_habits import exit_lessons
from .findings import LEAST_TRADES, Finding, patterns

MOST_LEAKS, MOST_STRENGTHS = 4, 2


def lessons(record: Record, prices: Prices | None = None) -> str:
    """A line each, for a prompt: the result, where the money went, and then what has passed a test."""
    taught = record.closed.memo("lessons", lambda: "\n".join(_lessons(record)))
    return "\n".join([taught, *exit_lessons(record.closed, prices)])


def stated(closed: Trades, finding: Finding) -> str:
    (r, won, _), (where, members, others, *_) = outcomes(closed), finding
    return (
        f"{describe(where)} won {won[members].sum()} of {members.sum()} and averages {r[members].mean():+.2f}R"
        f"{_in_all(closed, members)}, against {r[others].mean():+.2f}R for the other {others.sum()}."
    )


def net(closed: Trades, members: Mask) -> dict[str, float]:
    """Of some positions, by currency."""
    return stats.totals(closed, np.where(members[positions(closed).codes], closed.pnl, np.nan))


def _in_all(closed: Trades, members: Mask) -> str:
    return f" ({total} in all)" if (total := amounts(net(closed, members))) else ""


def _lessons(record: Record) -> Iterator[str]:
    closed, told = record.closed, set()
    if len(closed) < LEAST_TRADES:
        yield f"{counted(len(closed), 'closed trade')}; patterns need {LEAST_TRADES}."
    else:
        leaks = (sums := Sums(record)).leaks()
        told = {leak.name for leak in leaks}
        yield from (sums.overall(), sums.luck(), *(leak.text for leak in leaks), *sums.concentration())
        yield from _findings(record.evidence)
    habits = (bias for bias in biases(closed) if bias.detected and bias.bias not in told)
    yield from (f"Habit: {bias.evidence} {bias.advice}" for bias in habits)


def _findings(closed: Trades) -> Iterator[str]:
    found, r = patterns(closed).findings, outcomes(closed).r
    for finding in [f for f in found if f.effect < 0][:MOST_LEAKS]:
        yield f"{'Stop or cut' if r[finding.members].mean() < 0 else 'Weaker'}: {stated(closed, finding)}"
    for finding in [f for f in found if f.effect > 0][:MOST_STRENGTHS]:
        yield f"{'Loses less' if r[finding.members].mean() < 0 else 'Keep'}: {stated(closed, finding)}"
    if not found:
        yield "No strategy, symbol, time or other property does better or worse than chance explains."
    elif stats.in_r(closed).estimated.any():
        yield "Where a trade has no first stop on record, 1R is your usual loss."
