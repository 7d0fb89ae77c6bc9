"""The expected R of a setup, from every closed trade. docs/methods/sizing.md explains the method."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from ...model.row import OUTCOME
from ..recall.similarity import Setup
from ..table import stats
from ..table.labels import Floats, Ints
from ..table.positions import outcomes, positions
from ..table.trades import Trades
from .drift import drift
from .factors import Category, Scale
from .regression import DOUBT, TINY, Regression, prior_variance, shrink

RECENT, OLDER = 5000, 2000
"""How many of the latest trades are read, and how many more of the strategies that those say least about."""
MOST_FIELDS = 14
MOST_MODELS = 4
REACH = 1.4
"""Deviations that hold 90% of a belief with a sharp peak and long tails, like Student's t with 3 or 4 degrees."""


class Prior(NamedTuple):
    alone: float
    paired: float
    drifting: float


PRIORS = {
    "strategy": Prior(0.6, 0.55, 3.0),
    "agent": Prior(0.7, 0.8, 1.0),
    "symbol": Prior(0.5, 0.25, 1.0),
    "weekday": Prior(0.05, 0.0, 0.01),
}
USUAL = Prior(0.5, 0.25, 0.3)
"""A strategy is what most often works in one setting and not in another, and what most often stops working."""
CLOCK = 0.5
"""The hour, like the weekday, was not named by the trader, and is less likely to matter than what was."""


class Edge(NamedTuple):
    mean: float
    deviation: float
    change: float
    """The part of the mean that is the present differing from the past."""
    parts: Mapping[tuple[str, ...], float]
    """The part that each field, and each pair of fields, adds to the average trade's."""
    departure: float = 0.0
    """By how much such trades now differ from the rest of the record."""

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - REACH * self.deviation, self.mean + REACH * self.deviation


UNKNOWN = Edge(0.0, 0.5, 0.0, {})


class Evidence(NamedTuple):
    """One entry for each position, in the order of their closes."""

    trades: Trades
    """A ticket of each."""
    r: Floats
    estimated: int
    """How many are measured against the usual loss."""
    tickets: int
    unread: int
    """Closed trades that are too old to be read."""


def evidence(closed: Trades) -> Evidence:
    return closed.memo("evidence", lambda: _evidence(closed))


def _evidence(closed: Trades) -> Evidence:
    read = closed[_window(closed)] if len(closed) > RECENT + OLDER else closed
    (r, estimated), held = stats.in_r(read), positions(read)
    if len(held.first) == len(read):
        return Evidence(read, r, int(estimated.sum()), len(read), len(closed) - len(read))
    order, unstopped = np.argsort(last := held.last), int((~held.any(~estimated)).sum())
    return Evidence(read[last[order]], outcomes(read).r[order], unstopped, len(read), len(closed) - len(read))


def _window(closed: Trades) -> Ints:
    codes = closed.labels("strategy" if closed.strategy.known.any() else "symbol").codes + 1
    later = np.bincount(codes[-RECENT:], minlength=codes.max() + 1)
    wanted = np.flatnonzero(later[codes[:-RECENT]] < OLDER // 10)[-OLDER:]
    start = len(closed) - RECENT - OLDER + len(wanted)
    return np.concatenate((wanted[wanted < start], np.arange(start, len(closed))))


def edge(closed: Trades, setup: Setup) -> Edge:
    """Only what the setup states is modelled, so a property that is filled in after the close, such as how a
    trade ended, cannot take the credit from those that are known before it."""
    if not len(closed):
        return UNKNOWN
    trades, r, *_ = evidence(closed)
    labels = [name for name in setup.categories if name not in OUTCOME and is_recorded(trades, name)]
    numbers = [name for name in setup.numbers if name not in OUTCOME and _is_measured(trades, name)]
    if "session" in labels and "hour" in numbers:
        numbers.remove("hour")
    labels = sorted(labels, key=lambda name: (name not in PRIORS, name))[:MOST_FIELDS]
    key = tuple(labels), tuple(sorted(numbers)[:MOST_FIELDS])
    models: dict[object, Model] = closed.memo("edge models", dict)
    if key not in models:
        if len(models) >= MOST_MODELS:
            del models[next(iter(models))]
        with _threads().limit(limits=1):  # at these sizes, threads spend longer waiting than they save
            models[key] = Model(trades, r, *key)
    return models[key].predict(setup)


def is_recorded(trades: Trades, label: str) -> bool:
    return trades.memo(("is recorded", label), lambda: bool(trades.labels(label).known.any()))


def _is_measured(trades: Trades, number: str) -> bool:
    return trades.memo(("is measured", number), lambda: not np.isnan(trades.numbers(number)).all())


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()


class Model:
    def __init__(self, trades: Trades, r: Floats, labels: tuple[str, ...], numbers: tuple[str, ...]) -> None:
        extremes = min(1 + len(r) // 200, (len(r) - 1) // 2)
        tame = np.clip(r, *np.partition(r, [extremes, -1 - extremes])[[extremes, -1 - extremes]])
        self._unit = float(np.sqrt((tame @ tame + DOUBT) / (len(r) + DOUBT)))
        self._categories = [Category(n, trades.labels(n), *PRIORS.get(n, USUAL)[:2]) for n in labels]
        self._scales = [Scale(name, trades.numbers(name), CLOCK if name == "hour" else 1) for name in numbers]
        factors = [factor for field in self._categories for factor in field.factors]
        factors += [factor for field in self._scales for factor in field.factors]
        self._fit = fit = Regression(factors, tame / self._unit, r / self._unit)

        rest, self._rare = fit.rest, []
        for field in self._categories:
            effects, variances = np.zeros((2, len(field.counts)))
            if field.counts[field.rare].any():
                score = np.bincount(field.codes, rest, len(field.counts))[field.rare] / fit.noise
                precision = field.counts[field.rare] / fit.noise + TINY
                kept, variances[field.rare] = shrink(score, precision, np.zeros(1, np.intp), np.array([field.alone]))
                effects[field.rare] = kept * score / precision
                rest = rest - effects[field.codes]
            else:
                variances[field.rare] = prior_variance(field.alone)
            self._rare.append((effects, variances))

        shares = [np.ones(1)]
        for field in self._categories:
            shares.append(PRIORS.get(field.name, USUAL).drifting * (field.counts + TINY) / len(r))
        self._offsets = np.cumsum([len(share) for share in shares])[:-1]
        members = [
            np.zeros(len(r), np.intp),
            *(f.codes + o for f, o in zip(self._categories, self._offsets, strict=True)),
        ]
        self._spread = float(np.sqrt((fit.tame_rest @ fit.tame_rest + DOUBT) / (len(r) + DOUBT)))
        self._drift = drift(fit.tame_rest / self._spread, members, np.concatenate(shares))
        self._common_drift = self._drift.now([0])[0]
        # The next trade may be the worst loss again, or the first full loss of a record that has none.
        self._unseen = (max(1.0, -float(r.min())) / (len(r) + DOUBT)) ** 2

    def predict(self, setup: Setup) -> Edge:
        levels = [field.level(setup.categories[field.name]) for field in self._categories]
        points = [field.point(level) for field, level in zip(self._categories, levels, strict=True)]
        points += [field.point(setup.numbers[field.name]) for field in self._scales]
        terms, variance = self._fit.predict(np.concatenate([[], *points]))
        parts: dict[tuple[str, ...], float] = defaultdict(float)
        for fields, part in zip(self._fit.terms, (self._unit * terms).tolist(), strict=True):
            parts[fields] += part
        for field, level, (effects, variances) in zip(self._categories, levels, self._rare, strict=True):
            parts[field.name,] += self._unit * float(effects[level])
            variance += variances[level]
        moved, doubt = self._drift.now([0, *(self._offsets + np.array(levels, np.intp))])
        change, variance = self._unit * self._spread * moved, variance + self._spread**2 * doubt
        deviation = float(np.sqrt(self._unit**2 * variance + self._unseen))
        average, own_change = parts.pop(()), change - self._unit * self._spread * self._common_drift
        apart = sum(parts.values())
        return Edge(average + apart + change, deviation, change, parts, departure=apart + own_change)
