"""Semantic memory: what the record says of a strategy, overall and in one context."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..table import stats
from ..table.labels import Mask
from ..table.trades import Trades
from .similarity import Setup

CONTEXTS = ("regime", "session", "symbol")
FEWEST = 3
MOST_STRATEGIES = 12


class Belief(NamedTuple):
    where: dict[str, str]
    members: Mask
    wins: int
    trades: int

    @property
    def win_probability(self) -> float:
        """The mean of the Beta posterior, from a uniform prior."""
        return (self.wins + 1) / (self.trades + 2)

    @property
    def interval(self) -> tuple[float, float]:
        """The posterior's central 90%."""
        chance = np.linspace(0.00025, 0.99975, 2000)
        log_density = self.wins * np.log(chance) + (self.trades - self.wins) * np.log1p(-chance)
        mass = np.cumsum(np.exp(log_density - log_density.max()))
        low, high = chance[np.searchsorted(mass, mass[-1] * np.array([0.05, 0.95]))]
        return float(low), float(high)


def beliefs(closed: Trades, setup: Setup) -> Iterator[Belief]:
    """About the strategy that was asked for, or else the most traded ones."""
    codes, labels = closed.strategy.codes, closed.strategy.names
    most_traded = np.argsort(-np.bincount(codes[codes >= 0], minlength=len(labels)), kind="stable")
    asked = setup.categories.get("strategy")
    for code in np.unique(codes[closed.strategy.matches(asked)]) if asked else most_traded[:MOST_STRATEGIES]:
        own = codes == code
        contexts = [{}, *({name: setup.categories[name]} for name in CONTEXTS if name in setup.categories)]
        for context in contexts:
            members = np.logical_and.reduce([own, *(closed.matches(*pair) for pair in context.items())])
            count = int(members.sum())
            if count >= FEWEST and (not context or count < own.sum()):
                yield Belief({"strategy": labels[code], **context}, members, int(closed.won[members].sum()), count)


def mean_r(closed: Trades, belief: Belief) -> float:
    return stats.mean(stats.in_r(closed).r[belief.members])
