"""How far the present differs from the average of the past, for each group of trades.

Each hypothesis is that one group's mean stepped at one moment, or slid all along. They compete with each
other and with "nothing changed", and the answer is their average, weighted by the evidence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..table.labels import Floats, Ints

BLOCKS = 16
SHORTEST_BLOCK = 12
CHANGE, HALFWAY = 0.5, 100
"""The chance of a change in a long record. One of HALFWAY trades has had time for half that."""
SLIDE = 0.3
"""The chance that a change is gradual."""
SIZES = np.array([0.4, 0.8])[:, None, None]
"""Of a change, in units of the results' spread."""
FADING = 0.4
"""Edges fade more often than they grow: the prior's mean, in units of its deviation."""
MOST_CHANGES = 2
FREAK = 2.5
"""One result counts for no more than this, so that a lull in rare losses is not read as a change."""


class Drift(NamedTuple):
    """For each change that was looked for and each group, the mean and the mean square of its part."""

    means: Floats
    squares: Floats

    def now(self, groups: Sequence[int]) -> tuple[float, float]:
        """The mean and variance for a trade in these groups, of which each change befalls at most one."""
        means = self.means[:, groups].sum(axis=1)
        return float(means.sum()), float(self.squares[:, groups].sum() - means @ means)


def drift(rest: Floats, members: Sequence[Ints], shares: Floats) -> Drift:
    """`rest` is in time order, with a spread of 1. Each of `members` gives every trade a group, by its
    index in `shares`, which divide the chance of a change among the groups."""
    count, (means, squares) = len(rest), np.zeros((2, MOST_CHANGES, len(shares)))
    chance = CHANGE * count / (count + HALFWAY)
    rest, shares = np.clip(rest, -FREAK, FREAK), shares / shares.sum()
    latest = count // (BLOCKS << np.arange(1, 8))
    cuts = np.union1d(np.arange(1, BLOCKS) * count // BLOCKS, count - latest[latest >= SHORTEST_BLOCK])
    block, blocks = np.searchsorted(cuts, np.arange(count), side="right"), len(cuts) + 1
    cells = np.array(members) * blocks + block

    def sums(values: Floats | None) -> Floats:
        weights = None if values is None else np.tile(values, len(members))
        return np.bincount(cells.ravel(), weights, len(shares) * blocks).reshape(-1, blocks).astype(float)

    # Each shape is how a block differs from the present.
    shapes = np.vstack((np.tri(blocks - 1, blocks), 1.5 * (1 - np.append(cuts, count) / max(count, 1))))
    chances = np.outer(shares, np.append(np.full(blocks - 1, (1 - SLIDE) / (blocks - 1)), SLIDE))
    counts = sums(None)
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    usual = counts @ shapes.T / totals
    left = SIZES**2 / (1 + SIZES**2 * (counts @ shapes.T**2 - totals * usual**2))
    before = np.log(chances * chance / (1 - chance) / len(SIZES)) + 0.5 * (np.log(left / SIZES**2) - FADING**2)
    for nth in range(MOST_CHANGES):
        found = sums(rest)
        change = left * (found @ shapes.T - usual * found.sum(axis=1, keepdims=True) + FADING / SIZES)
        evidence = before + 0.5 * change**2 / left
        peak = max(evidence.max(), 0)
        belief = np.exp(evidence - peak)
        belief /= belief.sum() + np.exp(-peak)
        expected = (belief * change).sum(axis=0)
        means[nth] = -(expected * usual).sum(axis=1)
        squares[nth] = ((belief * (change**2 + left)).sum(axis=0) * usual**2).sum(axis=1)
        rest = rest - (expected @ shapes + means[nth, :, None]).ravel()[cells].sum(axis=0)
    return Drift(means, squares)
