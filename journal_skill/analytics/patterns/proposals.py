"""From findings to adjustments, and what happened after one was applied."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...model.rules.adjustment import Adjustment
from ...model.rules.condition import Where
from ..facts import meeting
from ..performance.charts import Z_90
from ..table.positions import outcomes, positions
from ..table.record import Record
from ..table.trades import Trades
from .biases import biases
from .candidates import CHOSEN
from .findings import LEAST_TRADES, Finding, patterns
from .lessons import stated
from .significance import Shuffle

UNCHECKABLE = {"mistake", "tags", "thesis"}
"""What `check_trade` is not told before a trade."""


def proposals(closed: Trades) -> Iterator[Adjustment]:
    """With their evidence: one for each finding that a rule can act on, and a limit on a day's trades where the later
    ones lose."""
    for finding in patterns(closed).findings:
        if draft := _for_finding(closed, finding):
            yield replace(draft, evidence=stated(closed, finding))
    for bias in biases(closed):
        if bias.skip_when:
            yield Adjustment(path="", kind="disable", where=bias.skip_when, evidence=bias.evidence)


def _for_finding(closed: Trades, finding: Finding) -> Adjustment | None:
    """Skip a group that surely loses, halve one that loses and lags, and prefer one that earns and leads."""
    where, r = finding.where, outcomes(closed).r[finding.members]
    if any(condition.field in UNCHECKABLE or "[[" in condition.value for condition in where):
        return None
    if finding.effect > 0:
        chosen = all(condition.field in CHOSEN for condition in where)
        return Adjustment(path="", kind="prefer", where=where) if r.mean() > 0 and chosen else None
    if r.mean() + Z_90 * r.std(ddof=1) / np.sqrt(len(r)) < 0:
        return _ban(where)
    return Adjustment(path="", kind="size", where=where, size_factor=0.5) if r.mean() < 0 else None


def _ban(where: Where) -> Adjustment:
    for condition in where:
        rest = tuple(other for other in where if other != condition)
        if condition.field == "direction":
            allowed = "short" if condition.value == "long" else "long"
            return Adjustment(path="", kind="direction", where=rest, direction=allowed)
        if condition[:2] == ("confidence", "<") and not rest and 0 < float(condition.value) <= 1:
            return Adjustment(path="", kind="min_confidence", where=(), min_confidence=float(condition.value))
    return Adjustment(path="", kind="disable", where=where)


class Aftermath(NamedTuple):
    """Positions that were entered since, against all before. The means are NaN without any."""

    positions: int
    mean: float
    mean_before: float
    verdict: str
    covered: Trades
    """Those since that the adjustment is about."""


def aftermath(record: Record, adjustment: Adjustment, since: float) -> Aftermath:
    closed = record.closed
    of, began = outcomes(closed), closed.began
    later = began[positions(closed).first] >= since
    after, before = of.r[later], of.r[~later]
    verdict = "too early to tell"
    if min(len(after), len(before)) >= LEAST_TRADES:
        z = Shuffle(of.r, of.days).welch(np.flatnonzero(later))
        verdict = "no clear change" if abs(z) < Z_90 else "it seems to have helped" if z > 0 else "results are worse"
    taken = closed[began >= since]
    means = (float(part.mean()) if len(part) else np.nan for part in (after, before))
    return Aftermath(
        len(after), next(means), next(means), verdict, taken[meeting(taken, adjustment.covers, record, as_rule=True)]
    )
