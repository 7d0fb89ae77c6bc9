"""Whether some positions differ from the rest by more than chance would make them."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..table import stats
from ..table.labels import Floats, Ints, Mask
from ..table.positions import Outcomes

FEWEST = 5
"""On each side of a comparison."""
TRIMMED = 0.02
SCREEN = 2.0
"""Well below this many deviations nothing could pass, so the finer corrections are skipped."""
SEEN, UNLIKELY = 8, 3.0
"""With fewer wins than this, a group's win rate must be this many deviations short of what it needs."""
OFFSET = 2.5
"""Deviations by which wins must be smaller, or losses larger, to discount a win rate."""
WIN_RATE_SHARE = 0.8
"""Of the chance of a false alarm. The test of means has the rest."""


def tail(z: float) -> float:
    """The chance that a standard normal value is at least `z`."""
    return math.erfc(z / math.sqrt(2)) / 2


def spread(values: Floats, days: Ints) -> float:
    """The standard error of a total whose terms are as likely to be gains as losses. One day's may share their luck."""
    by_day = np.bincount(days, values)
    return math.sqrt(max(values @ values, by_day @ by_day))


def beyond_luck(values: Floats, days: Ints) -> bool:
    """Whether their total is too far from zero, either way, to be chance. It is, by chance, one time in twenty."""
    return bool(abs(values.sum()) > 2 * spread(values, days) + 1e-9)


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
        if abs(z) < SCREEN - 0.4:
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
        (counts, sums), part = self._by_day, len(members) / len(self.scores)
        weight, own = len(members) * (1 - part), self.scores[members].sum()
        bunched = np.bincount(self._days[members], minlength=len(counts)) - part * counts
        # What is left of each day's sum, and of the squares, once the members' own difference is taken out.
        by_day, squares = sums - bunched * own / weight, len(self.scores) - own**2 / weight
        shared = (by_day @ by_day - squares) / max(counts @ (counts - 1), 1)
        return 1 + float(np.clip(shared, 0, 1) * max(bunched @ bunched / weight - 1, 0))

    @cached_property
    def _by_day(self) -> tuple[Ints, Floats]:
        return np.bincount(self._days), np.bincount(self._days, self.scores).astype(float)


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
        self._of = of if among is None else Outcomes(of.r[among], of.won[among], of.days[among])
        r, won, days = self._of
        self._trimmed = np.clip(r, *np.quantile(r, [TRIMMED, 1 - TRIMMED])) if len(r) else r
        self._wins, self._means, self._full = (Shuffle(v, days) for v in (won.astype(float), self._trimmed, r))
        self._by_wins_alone = np.where(won, *(stats.mean(self._trimmed.compress(side)) for side in (won, ~won)))

    def of(self, members: Ints) -> Difference | None:
        by_wins, by_means = self._wins.z(members), self._means.z(members)
        if max(abs(by_wins), abs(by_means)) < SCREEN:
            return None
        effect = gap(self._of.r, members)
        sign = math.copysign(1, effect)
        if self._still_to_come(members, sign):
            return None
        p_wins = 1.0 if self._paid_for(members, effect) else tail(sign * by_wins) / WIN_RATE_SHARE
        p_means = tail(min(sign * by_means, sign * self._full.welch(members))) / (1 - WIN_RATE_SHARE)
        return Difference(effect, min(p_wins, p_means, 1), (self._wins if p_wins < p_means else self._means).scores)

    def _still_to_come(self, members: Ints, sign: float) -> bool:
        """A group that trails with few wins (or leads with few losses) may only be waiting for them. At its own
        sizes, some rate of wins would bring it level with the rest, and its rate must fall clearly short of that."""
        # Turned so that the group trails, and what it lacks is gains.
        everything, lacking = -sign * self._of.r, self._of.won == (sign < 0)
        own, gained = everything[members], lacking[members]
        if gained.sum() >= SEEN or gained.all():
            return False
        rest, rest_gained = np.delete(everything, members), np.delete(lacking, members)
        loss, target = -own[~gained].mean(), rest.mean()
        scale = np.fmax(loss / (-stats.mean(rest[~rest_gained]) or np.inf), 1)
        likely = np.nan_to_num(stats.mean(rest[rest_gained])) * scale
        gain = np.fmax(stats.mean(own[gained]), (own[gained].sum() + likely) / (gained.sum() + 1))
        rate, needed = gained.mean(), float(np.clip((target + loss) / (gain + loss or np.inf), 1e-9, 1 - 1e-9))
        surprise = sum(p * math.log(p / q) for p, q in ((rate, needed), (1 - rate, 1 - needed)) if p)
        return bool(2 * len(own) * surprise < UNLIKELY**2)

    def _paid_for(self, members: Ints, effect: float) -> bool:
        """A higher win rate that comes with smaller wins or larger losses need be no advantage."""
        sign, implied = math.copysign(1, effect), abs(gap(self._by_wins_alone, members))
        if min(2 * abs(effect), sign * gap(self._trimmed, members)) < implied / 2:
            return True
        among = ((sizes, place[members.compress(side[members])]) for side, place, sizes in self._sides)
        return any(sign * sizes.z(own) < -OFFSET for sizes, own in among)

    @cached_property
    def _sides(self) -> list[tuple[Mask, Ints, Shuffle]]:
        r, won, days = self._of
        return [
            (side, np.cumsum(side) - 1, Shuffle(ranks(r.compress(side)), days.compress(side))) for side in (won, ~won)
        ]


def gap(values: Floats, members: Ints) -> float:
    """The members' mean less that of the rest."""
    own = values[members].sum()
    return float(own / len(members) - (values.sum() - own) / (len(values) - len(members)))


def ranks(values: Floats) -> Floats:
    """From 0 to 1. Equal values share a rank."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    found: Floats = (np.cumsum(counts) - counts / 2)[codes] / len(values)
    return found
