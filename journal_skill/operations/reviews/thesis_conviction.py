"""Whether conviction and confidence have meant anything, as a reply says it."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

import numpy as np

from ...analytics.table import stats
from ...analytics.table.labels import Ints, Mask
from ...analytics.table.positions import Outcomes, outcomes, positions
from ...analytics.table.trades import Trades
from ...analytics.theses.conviction import FEWEST_GROUPS, FEWEST_POSITIONS, Comparison, Finding, compare, high_from
from ...analytics.wording import counted
from ...model.theses.thesis import CONVICTIONS, VERDICTS
from ...model.values import figure
from .thesis_trades import NONE, Attribution


class AtLevel(TypedDict):
    positions: int
    win_rate: float | None
    mean_r: float | None
    theses: NotRequired[int]


class Meaning(TypedDict):
    finding: Finding
    text: str
    difference_r: float | None
    interval: list[float | None] | None
    """95%."""
    levels: dict[str, AtLevel]
    verdicts: NotRequired[dict[str, dict[str, int]]]
    """By the conviction that each thesis began with."""


def of_conviction(evidence: Trades, attribution: Attribution) -> Meaning:
    """By the conviction at each position's first entry."""
    firsts, results = evidence[positions(evidence).first], outcomes(evidence)
    thesis, level = attribution.of(firsts), np.full(len(firsts), NONE)
    for index in np.flatnonzero(thesis != NONE).tolist():
        then = attribution.at_entry(thesis[index], firsts, index)
        level[index] = CONVICTIONS.index(then.conviction) if then and then.conviction in CONVICTIONS else NONE
    known = level != NONE
    at_level = {name: level == n for n, name in enumerate(CONVICTIONS)}
    meaning = _meaning(results, known, at_level["high"], thesis, "high conviction", "theses", at_level)
    for name, shown in meaning["levels"].items():
        shown["theses"] = len(np.unique(thesis[at_level[name]]))
    if unknown := int(np.count_nonzero((thesis != NONE) & ~known)):
        meaning["text"] += f" Left out, as the conviction at entry is not known: {counted(unknown, 'position')}."
    if verdicts := _verdicts(attribution):
        meaning["verdicts"] = verdicts
    return meaning


def of_confidence(evidence: Trades) -> Meaning:
    """Of all trades that have one, with a thesis or without."""
    confidence, results = evidence.confidence[positions(evidence).first], outcomes(evidence)
    known = ~np.isnan(confidence)
    if (least := high_from(confidence[known])) is None:
        meaning = _meaning(results, known, known, results.days, "high confidence", "days", {})
        meaning["text"] = "There is too little to tell: no two closed trades were given a different confidence."
        return meaning
    at_level = {f"{least:g} or more": confidence >= least, f"under {least:g}": confidence < least}
    return _meaning(
        results, known, confidence >= least, results.days, f"confidence of {least:g} or more", "days", at_level
    )


def _meaning(
    results: Outcomes, known: Mask, sure: Mask, groups: Ints, what: str, units: str, at_level: Mapping[str, Mask]
) -> Meaning:
    found = compare(results.r[known], sure[known], groups[known])
    sure_ones, rest = int(sure.sum()), int((known & ~sure).sum())
    if found.finding == "too little to tell":
        text = (
            f"There is too little to tell whether {what} does better: {counted(sure_ones, 'closed position')} with it, "
            f"and {rest} with less. Each side needs {FEWEST_POSITIONS}, from {FEWEST_GROUPS} different {units}."
        )
    else:
        text = _sentence(found, what, sure_ones, rest)
    interval = [figure(found.difference + side * found.margin, 2) for side in (-1, 1)]
    return {
        "finding": found.finding,
        "text": text,
        "difference_r": figure(found.difference, 2),
        "interval": None if None in interval else interval,
        "levels": {name: _at_level(results, members) for name, members in at_level.items() if members.any()},
    }


def _sentence(found: Comparison, what: str, sure: int, rest: int) -> str:
    done = (
        "has not clearly done better or worse"
        if found.finding == "no clear difference"
        else f"has done {found.finding}"
    )
    interval = f"{found.difference - found.margin:+.2f}R to {found.difference + found.margin:+.2f}R"
    return (
        f"{what.capitalize()} {done} than the rest: {found.difference:+.2f}R a position (95% interval {interval}), "
        f"in {sure} positions against {rest}."
    )


def _at_level(results: Outcomes, members: Mask) -> AtLevel:
    return {
        "positions": int(members.sum()),
        "win_rate": figure(stats.win_rate(results.won[members]), 2),
        "mean_r": figure(stats.mean(results.r[members]), 3),
    }


def _verdicts(attribution: Attribution) -> dict[str, dict[str, int]]:
    judged = [(life.first_conviction, life.latest.verdict) for life in attribution.lives]
    counts = {level: {verdict: judged.count((level, verdict)) for verdict in VERDICTS} for level in CONVICTIONS}
    return {level: own for level, own in counts.items() if any(own.values())}
