"""The next trades, as stretches of the past drawn again. docs/methods/what-if.md explains the method."""

from typing import NamedTuple

import numpy as np

from ..patterns.measure import Unit
from ..performance.results import Results
from ..table import stats
from ..table.labels import Floats
from ..table.record import Record
from ..wording import counted

FEWEST, AHEAD, PATHS = 10, 20, 4000
STRETCH = 10
"""Trades that are drawn in a row, so that streaks and tickets of one position stay together."""
WINDOW = 20
"""Trades over which the size of results is measured."""
FIRST_GUESS, MOST_CHANGE = 0.5, 0.6
"""Of the change in that size from one window to the next, as a logarithm."""


class Outlook(NamedTuple):
    low: float
    middle: float
    high: float
    """These three: the total's 5th, 50th and 95th percentiles."""
    drawdown: float
    """Passed one time in ten."""
    chance_of_loss: float

    def in_words(self, trades: int, currency: str) -> str:
        unit = Unit(currency)
        return (
            f"Nine times in ten, your next {counted(trades, 'trade')} would come to between {unit.signed(self.low)} "
            f"and {unit.signed(self.high)}. One time in ten, a fall on the way would pass {unit.size(self.drawdown)}."
        )


def past_results(record: Record) -> Floats:
    """Of the closed trades whose result is known in the journal's currency, in the order of their closes."""
    return stats.known(Results.of(record).net_each[: len(record.closed)])


def paths(past: Floats, trades: int) -> Floats:
    """One row for each simulated future, with the result of each of its trades. The same past gives the same rows."""
    rng, stretch = np.random.default_rng(0), min(STRETCH, len(past) // 5)
    weights = 1 / (np.arange(len(past))[::-1] + max(trades, WINDOW))
    weights /= weights.sum()
    ends = rng.choice(len(past), (PATHS, -(-trades // stretch), 1), p=weights)
    drawn = past.take(ends + np.arange(1 - stretch, 1), mode="wrap").reshape(PATHS, -1)[:, -trades:]
    # The record's own mean is uncertain, and the size of trades will not stay as it is.
    doubt = np.sqrt(weights @ (past - weights @ past) ** 2 / len(past))
    change = size_change(past) * np.sqrt(min(trades / WINDOW, 1))
    found: Floats = (drawn + rng.normal(0, doubt, (PATHS, 1))) * rng.lognormal(0, change, (PATHS, 1))
    return found


def size_change(past: Floats) -> float:
    """The standard deviation of that change, from its mean absolute value, which one freak moves less."""
    sizes = np.abs(past[len(past) % WINDOW :]).reshape(-1, WINDOW).mean(axis=1)
    changes = np.append(np.abs(np.diff(np.log(sizes[sizes > 0]))), FIRST_GUESS)
    return min(float(np.sqrt(np.pi / 2) * changes.mean()), MOST_CHANGE)


def outlook(futures: Floats) -> Outlook:
    running = futures.cumsum(axis=1)
    low, middle, high = np.quantile(running[:, -1], [0.05, 0.5, 0.95]).tolist()
    drawdown = float(np.quantile(stats.falls(running).max(axis=1), 0.9))
    return Outlook(low, middle, high, drawdown, float(np.mean(running[:, -1] < 0)))
