"""The prices that a trade is sure to have seen, in order.

The bars of its entry and its exit also hold prices from before and after it. Of those two, only the close of the
first and the open of the last count. Prices here are signed, so that up is the trade's way for a short too.
"""

from typing import NamedTuple

import numpy as np

from ...model.prices.bars import HOUR, Bars, Floats
from .chart import Path

FEWEST_AFTER = 5


class Course(NamedTuple):
    open: Floats
    best: Floats
    worst: Floats
    start: Floats
    end: Floats

    def then(self, *others: "Course") -> "Course":
        return Course._make(map(np.concatenate, zip(self, *others, strict=True)))


def course_of(path: Path) -> Course:
    """Without the prices of the fills themselves."""
    bars, fills, whole = path.bars, path.fills, path.whole
    parts, by_day = [of_bars(bars, whole, path.side)], fills.dated[0]
    if whole.start > path.first and (by_day or fills.time[0] < bars.end[path.first]):
        parts.insert(0, moment(path.side * bars.close[path.first], bars.end[path.first]))
    if whole.stop == path.last and (by_day or fills.time[-1] > bars.start[path.last]):
        parts.append(moment(path.side * bars.open[path.last], bars.start[path.last]))
    return parts[0].then(*parts[1:])


def unsure_bars(path: Path) -> list[int]:
    """Those of the entry and the exit, where only a part of them lies within the trade."""
    exit_inside = path.whole.stop == path.last and (
        path.fills.dated[-1] or path.fills.time[-1] > path.bars.start[path.last]
    )
    return [path.first] * (path.whole.start > path.first) + [path.last] * bool(exit_inside)


def bars_after(path: Path, count: int = 0) -> slice:
    """`count` whole bars after the exit, or else as many as the trade lasted, as far as there are any. A
    continuous future is not followed past a break, in which it may have rolled, nor a share past a split."""
    bars = path.bars
    start = path.last + int(path.fills.dated[-1] or path.fills.time[-1] > bars.start[path.last])
    stop = min(len(bars), start + (count or max(path.last - path.first, FEWEST_AFTER)))
    stop = min([stop, *(at for at in path.overlay.splits.tolist() if at >= start)])
    if path.overlay.stand_in and start < stop:
        breaks = np.flatnonzero(bars.start[start:stop] - bars.end[start - 1 : stop - 1] >= HOUR / 2)
        stop = start + int(breaks[0]) if len(breaks) else stop
    return slice(start, path.overlay.holes.end_of_run(path.last, stop))


def of_bars(bars: Bars, which: slice, side: int) -> Course:
    good, bad = (bars.high, bars.low)[::side]
    return Course(side * bars.open[which], side * good[which], side * bad[which], bars.start[which], bars.end[which])


def moment(price: float, time: float) -> Course:
    prices, times = np.array([price]), np.array([time])
    return Course(prices, prices, prices, times, times)
