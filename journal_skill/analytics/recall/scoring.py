"""Outcome-weighted recall: score = Q × Sim × Rec × Conf × Aff."""

from typing import Literal, NamedTuple

import numpy as np

from ...model.row import Row
from ...model.values import DAY
from ..table import stats
from ..table.labels import Floats, Ints, Mask
from ..table.positions import positions
from ..table.trades import Trades
from .similarity import Setup, similarity, top

Order = Literal["balanced", "outcome", "losses_first"]

NEAR = 0.6
"""Trades at least this share as alike as the last one needed are "the most similar"."""
DEEP_DRAWDOWN = 0.2
MOST_COPIES = 20
STREAK = 3


class Mood(NamedTuple):
    drawdown: float
    streak: int


class Factors(NamedTuple):
    Q: Floats
    Sim: Floats
    Rec: Floats
    Conf: Floats
    Aff: Floats

    @property
    def score(self) -> Floats:
        return self.Q * self.Sim * self.Rec * self.Conf * self.Aff


class Recalled(NamedTuple):
    shown: Ints
    factors: Factors
    """Of those that are shown."""
    similar: Ints
    """The trades that the base rate is about."""


def quality(r: Floats) -> Floats:
    odds_against: Floats = np.exp(-2 * np.clip(r, -50, 50) / 1.5)
    return 1 / (1 + odds_against)


def recency(age: Floats) -> Floats:
    months: Floats = np.maximum(age, 0) / DAY / 30
    return (1 + months) ** -0.5


def affect(r: Floats, confidence: Floats, mood: Mood) -> Floats:
    """In a drawdown or a run of losses, large losses rise and wins sink a little. In a winning streak,
    losses rise the more, the surer the trader was."""
    worry = min(1.0, max(mood.drawdown / DEEP_DRAWDOWN, -mood.streak / (2 * STREAK) * (mood.streak <= -STREAK)))
    relevance = worry * np.clip(-r / 2, -0.5, 1)
    if mood.streak >= STREAK:
        relevance = relevance + min(1.0, mood.streak / (2 * STREAK)) * (r <= 0) * confidence
    return 1 + 0.3 * np.clip(relevance, -1, 1)


def factors(r: Floats, alike: Floats, age: Floats, confidence: Floats, mood: Mood) -> Factors:
    return Factors(quality(r), alike, recency(age), 0.5 + 0.5 * confidence, affect(r, confidence, mood))


def most_similar(alike: Floats, limit: int) -> tuple[Ints, float]:
    """The trades that are about as alike as the `limit` closest, and the likeness of the last of those."""
    if not len(alike):
        return np.empty(0, np.intp), 1.0
    nth = len(alike) - min(limit, len(alike))
    bar = float(np.partition(alike, nth)[nth])
    return np.flatnonzero(alike >= NEAR * bar), bar


def recall(closed: Trades, setup: Setup, now: float, mood: Mood, limit: int, order: Order) -> Recalled:
    alike, r = similarity(closed, setup), stats.in_r(closed).r
    similar, bar = most_similar(alike, max(limit, 10))
    pool = similar if order == "balanced" else np.arange(len(closed))
    confidence = closed.confidence[pool]
    confidence = np.where(np.isnan(confidence), 0.5, np.clip(confidence, 0, 1))
    parts = factors(r[pool], alike[pool], now - closed.time[pool], confidence, mood)
    score = parts.score
    if order == "balanced":
        picked = _balanced(score, r[pool], closed.won[pool], np.where(parts.Sim * NEAR > bar, parts.Sim, 0), limit)
    else:
        picked = top(score if order == "outcome" else score / parts.Q * (1 - parts.Q), limit)
    return Recalled(pool[picked], Factors(*(part[picked] for part in parts)), similar)


def worst_loss(closed: Trades, among: Ints) -> Row | None:
    won = closed.won[among]
    return None if won.all() else closed.row(among[np.argmin(np.where(won, np.inf, stats.in_r(closed).r[among]))])


def precedents(
    closed: Trades, setup: Setup, about: str | None, shown: int, pooled: int
) -> tuple[list[Row], Row | None]:
    """The nearest trades, and the worst loss of the `pooled` nearest or of any that shares the field `about`."""
    alike = similarity(closed, setup)
    pool = closed.matches(about, setup.categories[about]).copy() if about else np.ones(len(closed), bool)
    pool[most_similar(alike, pooled)[0]] = True
    return _without_copies(closed[top(alike, shown * MOST_COPIES)])[:shown].rows(), worst_loss(
        closed, np.flatnonzero(pool)
    )


def _without_copies(nearest: Trades) -> Trades:
    """The first of each that several accounts took."""
    if len(nearest.account.names) < 2:
        return nearest
    return nearest[np.sort(np.unique(positions(nearest).codes, return_index=True)[1])]


def _balanced(score: Floats, r: Floats, won: Mask, standing_out: Floats, limit: int) -> Ints:
    """As many wins and losses as the record has, and of each, the best score from every range of size.

    A few trades that are far more alike than the rest have their places whatever their outcome, so that
    the one old loss that fits the question is not outvoted.
    """
    limit = min(limit, len(score))
    marked = np.flatnonzero(standing_out > 0)
    certain = marked[top(standing_out[marked], (limit + 2) // 3)]
    sure_wins = int(won[certain].sum())
    wins = round(limit * int(won.sum()) / max(len(won), 1))
    wins = min(max(wins, sure_wins), limit - (len(certain) - sure_wins))
    free = np.ones(len(score), bool)
    free[certain] = False
    picked = list(certain)
    for side, count in ((won, wins - sure_wins), (~won, limit - wins - len(certain) + sure_wins)):
        members = np.flatnonzero(side & free)
        if count := min(count, len(members)):
            by_size = members[np.argsort(np.abs(r[members]))]
            picked += [part[np.argmax(score[part])] for part in np.array_split(by_size, count)]
    shown = np.array(picked, np.intp)
    return shown[np.argsort(-score[shown], kind="stable")]
