"""Invented bars that pass through the simulated trader's fills."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

MINUTES, EACH_DAY = 5, 78
WOBBLE = 0.0008


def bars(days: Sequence[datetime], fills: Sequence[tuple[datetime, float]], seed: int) -> str:
    """As TradingView would save them. Between two fills the price drifts from one to the other."""
    starts = [day.replace(hour=9, minute=30) + timedelta(minutes=MINUTES * n) for day in days for n in range(EACH_DAY)]
    times = np.array([start.timestamp() for start in starts])
    filled, prices = np.array(sorted((time.timestamp(), price) for time, price in fills)).T
    holding, random = np.searchsorted(times, filled, side="right") - 1, np.random.default_rng(seed)
    edges = np.interp(np.arange(len(times) + 1), holding + 0.5, prices) * random.normal(1, WOBBLE, len(times) + 1)
    opens, closes = edges[:-1], edges[1:]
    highs = np.maximum(opens, closes) * random.uniform(1, 1 + WOBBLE, len(times))
    lows = np.minimum(opens, closes) * random.uniform(1 - WOBBLE, 1, len(times))
    np.maximum.at(highs, holding, prices)
    np.minimum.at(lows, holding, prices)
    rows = np.column_stack((times, opens, highs, lows, closes)).tolist()
    return "time,open,high,low,close,simulated\n" + "".join(
        "{:.0f},{:.2f},{:.2f},{:.2f},{:.2f},1\n".format(*row) for row in rows
    )
