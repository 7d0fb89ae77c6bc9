"""What the record teaches, in sentences."""

from collections.abc import Iterator

import numpy as np

from ...model.rules.condition import describe
from ..recall.similarity import top
from ..table import stats
from ..table.labels import Mask
from ..table.positions import outcomes, positions
from ..table.record import Record
from ..table.trades import Trades
from ..wording import amounts, counted
from .biases import biases
from .findings import LEAST_TRADES, Finding, patterns
from .heuristics import hints
from .significance import FEWEST

MOST_LEAKS, MOST_STRENGTHS, WORST = 4, 2, 5
OUTSIZED = 3
"""A loss of more than this many R."""


def lessons(record: Record) -> str:
    """A line each, for a prompt: plain facts, then what is established, then what is only tentative."""
    return record.closed.memo("lessons", lambda: "\n".join(_lessons(record)))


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
    closed = record.closed
    if len(closed) < LEAST_TRADES:
        yield f"{counted(len(closed), 'closed trade')}; patterns need {LEAST_TRADES}."
    else:
        yield from (_overall(closed), *_costs(closed), *_worst_losses(closed), *_findings(record.evidence))
    yield from (f"Habit: {bias.evidence} {bias.advice}" for bias in biases(closed) if bias.detected)
    yield from (f"Tentative: {hint.text}" for hint in hints(record))


def _overall(closed: Trades) -> str:
    (r, won, _), unstopped = outcomes(closed), stats.in_r(closed).estimated
    count = f"{counted(len(r), 'position')} ({len(closed)} tickets)" if len(r) < len(closed) else f"{len(r)} trades"
    text = f"{count}: {won.sum()} won, {r.mean():+.2f}R on average{_in_all(closed, np.ones(len(r), bool))}."
    if unstopped.any():
        which = "With no first stop on record" if unstopped.all() else f"For the {unstopped.sum()} with no first stop"
        text += f" {which}, 1R is your usual loss."
    return text


def _costs(closed: Trades) -> Iterator[str]:
    results = stats.totals(closed, closed.pnl)
    for currency, fees in stats.totals(closed, closed.fees).items():
        if fees > abs(result := results.get(currency, np.inf)) / 2:
            paid, before = amounts({currency: -fees}), amounts({currency: result + fees})
            yield f"Costs matter: they came to {paid}, on a result of {before} before them."


def _worst_losses(closed: Trades) -> Iterator[str]:
    (r, won, _), held = outcomes(closed), positions(closed)
    outsized = r < -OUTSIZED
    if outsized.any() and (share := r[outsized].sum() / r[r < 0].sum()) >= 0.25:
        yield (
            f"Cap your losses: {outsized.sum()} of {(~won).sum()} ran past {OUTSIZED}R{_in_all(closed, outsized)}, "
            f"{share:.0%} of all R lost. The worst is {closed.row(held.first[r.argmin()]).id}, {r.min():+.1f}R."
        )
    if len(closed.currency.names) == 1 and (~won).sum() >= 2 * WORST:
        worst = top(np.nan_to_num(-held.total(closed.pnl)), WORST)
        sizes, symbols = held.total(closed.quantity), closed.contract.codes[held.first]
        usual = np.array([np.median(sizes[symbols == symbols[index]]) or np.nan for index in worst])
        if (times := np.median(sizes[worst] / usual)) >= 2 and stats.mean(closed.pnl) < 0:
            total = _in_all(closed, np.isin(np.arange(len(r)), worst))
            yield f"Keep size steady: your {WORST} worst losses{total} came at about {times:.0f} times the usual size."


def _findings(closed: Trades) -> Iterator[str]:
    found, r = patterns(closed).findings, outcomes(closed).r
    for finding in [f for f in found if f.effect < 0][:MOST_LEAKS]:
        yield f"{'Stop or cut' if r[finding.members].mean() < 0 else 'Weaker'}: {stated(closed, finding)}"
    for finding in [f for f in found if f.effect > 0][:MOST_STRENGTHS]:
        yield f"{'Loses less' if r[finding.members].mean() < 0 else 'Keep'}: {stated(closed, finding)}"
    if not found:
        yield "No strategy, symbol, time or other property does better or worse than chance explains."
        yield from _costliest(closed)


def _costliest(closed: Trades) -> Iterator[str]:
    """The strategy, or else the symbol, that has lost the most R while lagging the rest."""
    r, first = outcomes(closed).r, positions(closed).first
    name = "strategy" if len(closed.strategy.names) > 1 else "symbol"
    codes, labels = closed.labels(name).codes, closed.labels(name).names
    counts, lost = (np.bincount(codes[first] + 1, weights, len(labels) + 1)[1:] for weights in (None, r))
    lost = np.where((counts >= FEWEST) & (counts <= len(r) / 2) & (lost < counts * r.mean()), lost, 0)
    if lost.min() < 0:
        code = int(lost.argmin())
        text = f"{name} {labels[code]} has lost {-lost[code]:.1f}R in {counts[code]} trades"
        yield f"Tentative: {text}{_in_all(closed, codes[first] == code)}, which may be chance."
