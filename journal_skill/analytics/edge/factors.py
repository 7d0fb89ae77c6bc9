"""A property of trades as columns for a regression, and a setup's value of it on the same scale."""

import numpy as np

from ...model.names import fold
from ..table.labels import Floats, Ints, Labels
from .regression import Factor

MOST_LEVELS = 12
QUANTILES = np.array([0.02, 0.06, 0.12, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.88, 0.94, 0.98])
BENDS = 3
STRETCH = 0.75
"""How much more the extremes of a number count than their rank alone says."""
TREND, CURVE = np.array([0.3, 0.2]), np.array([0.17, 0.0])
"""The chances, alone and paired, of a number's steady rise or fall, and of any other shape."""


class Category:
    """Levels are numbered: each label, then "not recorded", then "never seen". The commonest are in the
    factor; the others are `rare`, and the factor takes them for average."""

    def __init__(self, name: str, labels: Labels, alone: float, paired: float) -> None:
        self.name, self.alone = name, alone
        self._levels = {fold(label): code for code, label in enumerate(labels.names)}
        self.codes: Ints = np.where(labels.codes < 0, len(labels.names), labels.codes)
        self.counts = np.bincount(self.codes, minlength=len(labels.names) + 2)
        ranked, most = np.argsort(-self.counts, kind="stable"), min(MOST_LEVELS, np.count_nonzero(self.counts))
        common, self.rare = ranked[:most], ranked[most:]
        components = _components(self.counts[common], np.eye(len(common)), MOST_LEVELS)
        self._table = np.zeros((len(components), len(self.counts)))
        self._table[:, common] = components
        self.factors = [Factor(name, self._table.take(self.codes, axis=1), alone, paired)]

    def level(self, label: str) -> int:
        return self._levels.get(fold(label.strip()), len(self.counts) - 1)

    def point(self, level: int) -> Floats:
        return self._table[:, level]


class Scale:
    """A number by its rank, so that neither its unit nor a wild value matters. Unknown is average."""

    def __init__(self, name: str, values: Floats, credit: float) -> None:
        known = ~np.isnan(values)
        ranked = np.sort(values[known])
        cuts = np.unique(ranked[(QUANTILES * len(ranked)).astype(int)])
        self._cuts = cuts[cuts > ranked[0]]
        codes = np.where(known, np.searchsorted(self._cuts, values, side="right"), -1)
        counts = np.bincount(codes[known])
        middle = (np.cumsum(counts) - counts / 2) / len(ranked)
        score = 2 * np.arctanh(STRETCH * (2 * middle - 1))  # a variance of about 1, and less where many are tied
        score -= score @ counts / len(ranked)
        untrended = np.eye(len(counts)) - np.outer(score, score * counts) / (score**2 @ counts or 1.0)
        smooth = 3 * np.exp(-0.5 * np.subtract.outer(score, score) ** 2)
        table = np.vstack((score, _components(counts, untrended @ smooth @ untrended.T, BENDS)))
        self._table = np.column_stack((table, np.zeros(len(table))))
        columns = self._table.take(codes, axis=1)
        self.name = name
        self.factors = [Factor(name, columns[:1], *credit * TREND), Factor(name, columns[1:], *credit * CURVE)]

    def point(self, value: float) -> Floats:
        return self._table[:, self._cuts.searchsorted(value, side="right")]


def _components(counts: Ints, kernel: Floats, most: int) -> Floats:
    """Effects of levels whose prior covariance is `kernel`, as a few parts that are centred and
    uncorrelated over the trades, and whose coefficients are independent with variance 1."""
    if len(counts) == 1:
        return np.zeros((0, 1))
    share = counts / counts.sum()
    row, root = kernel @ share, np.sqrt(share)
    centred = kernel - row - row[:, None] + share @ row
    values, vectors = np.linalg.eigh(centred * root * root[:, None])
    kept = np.flatnonzero(values > 1e-9)[::-1][:most]
    table: Floats = (centred @ (vectors[:, kept] * root[:, None] / np.sqrt(values[kept]))).T
    return table
