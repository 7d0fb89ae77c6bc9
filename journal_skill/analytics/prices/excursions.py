"""How far a trade went against the trader, and how far their way."""

from typing import NamedTuple

import numpy as np

from ...model.prices.bars import Floats
from ..table.labels import Ints
from .chart import Path
from .course import Course, course_of


class Excursion(NamedTuple):
    worst_price: float
    best_price: float
    mae_r: float
    mfe_r: float
    """These two: from the average entry as it then stood. The first is at most 0, and the second at least."""
    lowest: float
    highest: float
    """These two: of the whole trade's result so far, before costs, in price times quantity."""


class Holding(NamedTuple):
    """After each fill, in signed prices."""

    average: Floats
    held: Floats
    paid: Floats
    """Net of what the exits brought in."""


def holding_of(path: Path) -> Holding:
    prices, changes = path.side * path.fills.price, path.fills.change
    held, averages, average = np.cumsum(changes), [], 0.0
    for price, change, after in zip(prices.tolist(), changes.tolist(), held.tolist(), strict=True):
        average += (price - average) * change / after if change > 0 else 0
        averages.append(average)
    return Holding(np.array(averages), held, np.cumsum(prices * changes))


def first_stop(path: Path, stop_distance: float) -> float:
    """Signed. The distance is from the average of all the entries."""
    entries = path.fills.change > 0
    return float(path.side * np.average(path.fills.price[entries], weights=path.fills.change[entries]) - stop_distance)


def excursion_of(path: Path, stop_distance: float) -> Excursion:
    course, prices, size = course_of(path), (path.side * path.fills.price).tolist(), float(path.fills.change[0])
    worst, best = min(float(course.worst.min()), *prices), max(float(course.best.max()), *prices)
    if len(prices) == 1 + path.closed:
        adverse, favourable = worst - prices[0], best - prices[0]
        in_r = adverse / stop_distance, favourable / stop_distance
        return Excursion(path.side * worst, path.side * best, *in_r, adverse * size, favourable * size)
    return Excursion(path.side * worst, path.side * best, *_scaled(path, course, stop_distance))


def _scaled(path: Path, course: Course, stop_distance: float) -> tuple[float, float, float, float]:
    """A bar that holds a fill may have made its extreme before the fill or after. The milder reading counts.

    An add at a worse price narrows the distance to the stop, and must not magnify what came before it."""
    average, held, paid = holding_of(path)
    prices, (earliest, latest) = path.side * path.fills.price, states_during(path, course)
    one_r = np.maximum(stop_distance, average - first_stop(path, stop_distance))
    moved = np.append(0, (prices[1:] - average[:-1]) / one_r[:-1])
    against, ahead = np.full((2, len(earliest)), -np.inf), np.full((2, len(earliest)), np.inf)
    for later in range(int((latest - earliest).max()) + 1):
        at = np.minimum(earliest + later, latest)
        against = np.maximum(against, [(course.worst - average[at]) / one_r[at], course.worst * held[at] - paid[at]])
        ahead = np.minimum(ahead, [(course.best - average[at]) / one_r[at], course.best * held[at] - paid[at]])
    at_fills = np.array([moved, prices * held - paid])
    adverse, lowest = np.hstack((against, at_fills)).min(axis=1).tolist()
    favourable, highest = np.hstack((ahead, at_fills)).max(axis=1).tolist()
    return adverse, favourable, lowest, highest


def states_during(path: Path, course: Course) -> tuple[Ints, Ints]:
    """For each part of the course, the last fill before it began, and the last before it ended."""
    fills, bars = path.fills, path.bars
    times = fills.time
    if fills.dated[0]:  # each stands in the middle of its day's bar
        at = np.searchsorted(bars.day, fills.day)
        times = (bars.start[at] + bars.end[at]) / 2
    earliest = np.searchsorted(times, course.start, side="right") - 1
    latest = np.maximum(earliest, np.searchsorted(times, course.end) - 1)
    most = len(times) - 1 - path.closed
    return np.clip(earliest, 0, most), np.clip(latest, 0, most)
