"""Between a zone's clock and Unix time, for many times at once. A clock's reading is seconds since its 1970."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo

import numpy as np

from .bars import DAY, HOUR, Floats

EPOCH = datetime(1970, 1, 1)


def instants(readings: Floats, zone: tzinfo) -> Floats:
    """A clock that is put back shows an hour twice. A reading that is no later than one before it is the second."""

    def offset(reading: float, fold: int = 0) -> float:
        return _seconds((EPOCH + timedelta(seconds=reading)).replace(tzinfo=zone, fold=fold).utcoffset())

    offsets = _offsets(readings, offset)
    behind = np.maximum.accumulate(readings)[:-1] - readings[1:]
    for at in (np.flatnonzero((behind >= 0) & (behind < HOUR)) + 1).tolist():
        offsets[at] = offset(readings[at], fold=1)
    return readings - offsets


def readings(times: Floats, zone: tzinfo) -> Floats:
    start = EPOCH.replace(tzinfo=UTC)
    return times + _offsets(times, lambda at: _seconds((start + timedelta(seconds=at)).astimezone(zone).utcoffset()))


def _offsets(times: Floats, offset: Callable[[float], float]) -> Floats:
    """The zone is asked once for each day, but for the days on which it changes."""
    if not len(times):
        return times.copy()
    days = np.floor(times / DAY)
    runs = np.flatnonzero(np.append(True, days[1:] != days[:-1]))
    ends, midnights = np.append(runs[1:], len(times)), (days[runs] * DAY).tolist()
    known = {at: offset(at) for at in {*midnights, *(at + DAY for at in midnights)}}
    found = np.repeat([known[at] for at in midnights], ends - runs)
    for first, last, at in zip(runs.tolist(), ends.tolist(), midnights, strict=True):
        if known[at] != known[at + DAY]:
            found[first:last] = list(map(offset, times[first:last].tolist()))
    return found


def _seconds(offset: timedelta | None) -> float:
    return offset.total_seconds() if offset else 0.0
