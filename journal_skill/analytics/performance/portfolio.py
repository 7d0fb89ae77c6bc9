"""How strategies add up, from their results on each day with any exit."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..table.labels import Floats, Ints
from ..table.money import Amounts

FEWEST_DAYS = 5


class Pair(NamedTuple):
    first: int
    second: int
    correlation: float
    shared_days: int


class Shares(NamedTuple):
    """NaN where it is not defined."""

    days: int
    result_shares: Floats
    """Of the net result. One that went against the total is negative."""
    risk_shares: Floats
    """Of the variance of the daily total. One that hedges the others is negative."""
    pairs: list[Pair]
    """Those that closed trades on five of the same days, the most correlated first."""


def shares_of(exits: Amounts, groups: list[Ints]) -> Shares:
    """Of exits in one currency. Those in no group count in the totals."""
    pnl, day = exits.amount, (exits.day - exits.day.min()).astype(np.intp)
    day = (np.cumsum(np.bincount(day) > 0) - 1)[day]
    total = np.bincount(day, pnl)
    daily = np.array([np.bincount(day[part], pnl[part], len(total)) for part in groups], float)
    active = np.array([np.bincount(day[part], minlength=len(total)) > 0 for part in groups], float)
    swings, swing = daily - daily.mean(axis=1, keepdims=True), total - total.mean()
    products, shared = np.einsum("id,jd->ij", swings, swings), np.einsum("id,jd->ij", active, active)
    pairs = [
        Pair(a, b, float(products[a, b] / scale), int(shared[a, b]))
        for a, b in combinations(range(len(groups)), 2)
        if shared[a, b] >= FEWEST_DAYS and (scale := np.sqrt(products[a, a] * products[b, b])) > 1e-12
    ]
    variance = swing @ swing if len(total) >= FEWEST_DAYS else 0
    return Shares(
        days=len(total),
        result_shares=daily.sum(axis=1) / (round(total.sum(), 8) or np.nan),
        risk_shares=np.einsum("id,d->i", swings, swing) / (round(variance, 12) or np.nan),
        pairs=sorted(pairs, key=lambda pair: -abs(pair.correlation)),
    )
