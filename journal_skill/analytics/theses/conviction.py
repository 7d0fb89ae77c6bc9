"""Whether the trades that the trader was surest of did better than the rest."""

import math
from typing import Literal, NamedTuple

import numpy as np

from ..table.labels import Floats, Ints, Mask

FEWEST_GROUPS, FEWEST_POSITIONS = 5, 8
"""On each side."""
Z_95 = 1.96

Finding = Literal["better", "worse", "no clear difference", "too little to tell"]


class Comparison(NamedTuple):
    finding: Finding
    difference: float = np.nan
    """The mean R of the sure ones, less that of the rest."""
    margin: float = np.nan
    """Half of its 95% interval."""


def compare(r: Floats, sure: Mask, groups: Ints) -> Comparison:
    """Of positions. Those of one group, a thesis or a day, share their luck: ten trades on one good call are one good
    call. The errors are a jackknife's that leaves out a group at a time, with Welch's degrees of freedom."""
    sides = [(r[side], np.unique(groups[side], return_inverse=True)[1]) for side in (sure, ~sure)]
    counts = np.array([codes.max(initial=-1) + 1 for _, codes in sides])
    if counts.min() < FEWEST_GROUPS or min(len(values) for values, _ in sides) < FEWEST_POSITIONS:
        return Comparison("too little to tell")
    # A few losers at -1R each have no scatter of their own, and prove no more than any few trades do.
    usual = sum(values.var() * len(values) for values, _ in sides) / (len(r) - 2)
    errors = np.array([max(_squared_error(values, codes), usual / len(values), 1e-12) for values, codes in sides])
    freedom = errors.sum() ** 2 / (errors**2 / (counts - 1)).sum()
    margin = math.sqrt(freedom * math.expm1(Z_95**2 / (freedom - 0.5)) * errors.sum())
    difference = float(r[sure].mean() - r[~sure].mean())
    finding: Finding = "no clear difference" if abs(difference) <= margin else "better" if difference > 0 else "worse"
    return Comparison(finding, difference, margin)


def _squared_error(values: Floats, codes: Ints) -> float:
    without_each = (values.sum() - np.bincount(codes, values)) / (len(values) - np.bincount(codes))
    return float(without_each.var() * (len(without_each) - 1))


def high_from(confidence: Floats) -> float | None:
    """The least confidence that counts as high: that which parts the trades most evenly, whatever their results."""
    levels, counts = np.unique(confidence, return_counts=True)
    below = np.cumsum(counts)[:-1]
    return float(levels[1:][np.argmin(np.abs(2 * below - len(confidence)))]) if len(below) else None
