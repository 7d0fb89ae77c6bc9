"""Whether some positions differ from the rest by more than chance would make them."""

import math
from typing import NamedTuple

import numpy as np

from . import stats
from .ledger import Floats, Ints, Mask
from .positions import positions
from .trades import Trades

FEWEST = 5
"""On each side of a comparison."""
TRIMMED = 0.02
WIN_RATE_SHARE = 0.8
"""Of the chance of a false alarm. The test of means has the rest."""


def tail(z: float) -> float:
    """The chance that a standard normal value is at least `z`."""
    return math.erfc(z / math.sqrt(2)) / 2


class Shuffle:
    """How unusual the mean of some values is, had they been dealt out at random."""

    def __init__(self, values: Floats, days: Ints) -> None:
        spread = values.std() if len(values) else 0.0
        self.scores: Floats = (values - values.mean()) / spread if spread > 1e-12 else np.zeros(len(values))
        self._days, self._skew = days, float(np.mean(self.scores**2 * self.scores)) if len(values) else 0.0

    def z(self, members: Ints) -> float:
        """As a standard normal value, allowing for skew and for the luck that one day's trades share."""
        n, m = len(self.scores), len(members)
        if min(m, n - m) < FEWEST:
            return 0.0
        weight = m * (1 - m / n)
        z = float(self.scores[members].sum()) / math.sqrt(weight * n / (n - 1))
        if abs(z) < 1.5:
            return z
        z /= math.sqrt(self._crowding(members))
        # The sum is taken for a Poisson count of the same skew, and this is the root of its deviance.
        bend = max(z * self._skew * (1 - 2 * m / n) / math.sqrt(weight), -0.999)
        return z if abs(bend) < 1e-3 else z * math.sqrt(2 * ((1 + bend) * math.log1p(bend) - bend)) / abs(bend)

    def welch(self, members: Ints) -> float:
        """The same by Welch's test, which holds where the members are more scattered than the rest."""
        own, n = self.scores[members], len(self.scores)
        counts, sums, squares = (
            np.array([part, whole - part]) for part, whole in ((len(own), n), (own.sum(), 0), (own @ own, n))
        )
        errors = np.maximum(squares - sums**2 / counts, 1e-9) / (counts - 1) / counts
        gap, freedom = sums[0] / counts[0] - sums[1] / counts[1], errors.sum() ** 2 / (errors**2 / (counts - 1)).sum()
        return math.copysign(math.sqrt((freedom - 0.5) * math.log1p(gap**2 / errors.sum() / freedom)), gap)

    def _crowding(self, members: Ints) -> float:
        """By how much the variance grows because the members bunch on days that go well or badly as a whole."""
        inside = np.full(len(self.scores), -len(members) / len(self.scores))
        inside[members] += 1
        rest = self.scores - inside * (inside @ self.scores) / (inside @ inside)
        counts, by_day, bunched = (np.bincount(self._days, weights) for weights in (None, rest, inside))
        shared = (by_day @ by_day - rest @ rest) / max(counts @ (counts - 1), 1)
        return 1 + float(np.clip(shared, 0, 1) * max(bunched @ bunched / (inside @ inside) - 1, 0))


class Outcomes(NamedTuple):
    """Of each position, in the order of entry."""

    r: Floats
    won: Mask
    days: Ints


def outcomes(closed: Trades) -> Outcomes:
    """The tickets of a position average their R. Without stops their results add up, in usual losses."""
    return closed.memo("outcomes", lambda: _outcomes(closed))


def _outcomes(closed: Trades) -> Outcomes:
    held, results = positions(closed), stats.results(closed)
    r, total = held.mean(results.r), held.total(results.r)
    if len(r) < len(closed) and (summed := held.mean(results.estimated.astype(float)) == 1).any():
        r[summed] = total[summed] / stats.usual_loss(total[summed])
    pnl, days = held.total(closed.number("pnl")), closed.number("_day")[held.first].astype(np.intp)
    return Outcomes(r, np.where(np.isnan(pnl), r, pnl) > 0, days - days.min(initial=days.max(initial=0)))


class Difference(NamedTuple):
    effect: float
    """The members' mean R less that of the rest, with every result in full."""
    p: float
    """The one-sided chance of as plain a difference, allowing for both tests."""
    scores: Floats
    """What the stronger test compared."""


class Contrast:
    """Win rates are steady under heavy tails, and trimmed means see a change in the size of results. Either
    may show a difference, but it counts only if the full results bear it out."""

    def __init__(self, of: Outcomes, among: Ints | None = None) -> None:
        of = of if among is None else Outcomes(of.r[among], of.won[among], of.days[among])
        self.r, self.won, days = of
        self._trimmed = np.clip(self.r, *np.quantile(self.r, [TRIMMED, 1 - TRIMMED])) if len(self.r) else self.r
        self._wins, self._means = Shuffle(self.won.astype(float), days), Shuffle(self._trimmed, days)
        self._by_wins_alone = np.where(self.won, *(stats.mean(self._trimmed[side]) for side in (self.won, ~self.won)))

    def of(self, members: Ints) -> Difference | None:
        by_wins, by_means = self._wins.z(members), self._means.z(members)
        if max(abs(by_wins), abs(by_means)) < 1.5:
            return None
        effect = gap(self.r, members)
        sign = math.copysign(1, effect)
        # A higher win rate that smaller wins or larger losses pay for is no advantage.
        implied = gap(self._by_wins_alone, members)
        borne_out = min(abs(effect) * 2, sign * gap(self._trimmed, members)) >= abs(implied) / 2
        p_wins = tail(sign * by_wins) / WIN_RATE_SHARE if borne_out else 1.0
        p_means = tail(min(sign * by_means, sign * self._means.welch(members))) / (1 - WIN_RATE_SHARE)
        return Difference(effect, min(p_wins, p_means, 1), (self._wins if p_wins < p_means else self._means).scores)


def gap(values: Floats, members: Ints) -> float:
    """The members' mean less that of the rest."""
    own = values[members].sum()
    return float(own / len(members) - (values.sum() - own) / (len(values) - len(members)))


def ranks(values: Floats) -> Floats:
    """From 0 to 1. Equal values share a rank."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    found: Floats = (np.cumsum(counts) - counts / 2)[codes] / len(values)
    return found
