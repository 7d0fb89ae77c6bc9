"""How one trade would have ended with another stop or target. Prices are signed, as in `course`."""

from typing import NamedTuple

import numpy as np

from ...model.prices.bars import Floats
from ..table.labels import Ints
from .chart import Path
from .course import Course, bars_after, course_of, moment, of_bars
from .excursions import first_stop, holding_of, states_during

AT_LEVEL = 0.05
"""An exit this near its stop or its target, in R, was made by it."""
LAST_MOMENTS = 3
"""The exit, the open of its bar and the bar before: an exit's time is often noted a little late."""
TIMES_AS_LONG, FEWEST_BARS = 10, 60
"""How long a trade is followed once it has outlived its real exit."""


class Levels(NamedTuple):
    stop_r: float | None
    target_r: float | None


def result_with(path: Path, levels: Levels, stop_distance: float, own_target: float) -> float | None:
    """In price times quantity, before costs. None if the trade would have ended as it did.

    An exit by choice still happens. One at the trade's own stop or target does not, if the new one lies beyond it."""
    average, held, paid = holding_of(path)
    own_stop = first_stop(path, stop_distance)
    one_r = np.where(average > own_stop, average - own_stop, np.nan)
    stops, targets = average - (levels.stop_r or np.inf) * one_r, average + (levels.target_r or np.inf) * one_r
    course, state = _to_the_exit(path)
    near, own_target = AT_LEVEL * stop_distance, path.side * own_target
    if hit := _first_hit(course, stops[state], targets[state]):
        at, price = hit
        is_own = at == len(state) - 1 and min(abs(price - own_stop), abs(price - own_target)) < near / 100
        return None if is_own else float(price * held[state[at]] - paid[state[at]])
    was_stopped = levels.stop_r and _ended_by(-own_stop, -course.worst, near)
    took_target = levels.target_r and _ended_by(own_target, course.best, near)
    if not ((was_stopped and stops[-2] < own_stop) or (took_target and targets[-2] > own_target)):
        return None
    stop, target = stops[-2] if levels.stop_r else own_stop, targets[-2] if levels.target_r else own_target
    return float(_going_on(path, stop, target) * held[-2] - paid[-2])


def loss_at_cap(path: Path, cap: float) -> float:
    """What a stop at a loss of `cap` would have lost, in price times quantity: more, if a bar opened beyond it."""
    (_, held, paid), (course, state) = holding_of(path), _to_the_exit(path)
    reached = np.flatnonzero(paid[state] - course.worst * held[state] >= cap)[:1]
    return float((paid[state] - course.open * held[state])[reached].max(initial=cap))


def _to_the_exit(path: Path) -> tuple[Course, Ints]:
    """With the last exit as its end, and for each part the fill after which it began."""
    course, exit = course_of(path), path.side * path.fills.price[-1]
    last = moment(exit, path.fills.time[-1])
    if path.fills.time[-1] > path.bars.start[path.last] or path.fills.dated[-1]:  # the price moved there, with no gap
        last = last._replace(open=np.array([np.nan]))
    return course.then(last), np.append(states_during(path, course)[0], len(path.fills.time) - 2)


def _ended_by(level: float, reached: Floats, near: float) -> bool:
    """`reached` ends with the exit, and rises towards the level. A gap or slippage may put an exit beyond its level,
    but a trade that was held on past the level ended by choice."""
    beyond = reached[-1] - level
    return bool(beyond >= -near and (beyond <= near or not (reached[:-LAST_MOMENTS] > level + near).any()))


def _first_hit(course: Course, stops: Floats, targets: Floats) -> tuple[int, float] | None:
    """A gap fills at the open. Where one bar holds both, the stop is hit first."""
    stopped = course.worst <= stops
    if not len(hits := np.flatnonzero(stopped | (course.best >= targets))):
        return None
    at = int(hits[0])
    if course.open[at] <= stops[at] or course.open[at] >= targets[at]:
        return at, float(course.open[at])
    return at, float(stops[at] if stopped[at] else targets[at])


def _going_on(path: Path, stop: float, target: float) -> float:
    """The price at which it ends. Neither level was reached before the real exit, so all of that bar counts."""
    after = bars_after(path, max(TIMES_AS_LONG * (path.last - path.first), FEWEST_BARS))
    course = of_bars(path.bars, slice(path.last, max(after.stop, path.last + 1)), path.side)
    course.open[0] = path.side * path.fills.price[-1]
    hit = _first_hit(course, np.full(len(course.open), stop), np.full(len(course.open), target))
    return hit[1] if hit else float(path.side * path.bars.close[path.last + len(course.open) - 1])
