"""Which day a trade's money belongs to, and which periods that day falls in."""

import math
import re
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zoneinfo import ZoneInfo

from .errors import invalid
from .settings import parse_zone
from .values import parse_end, parse_time

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
NOON = time(12)


class DayStart(NamedTuple):
    """When a trading day begins. One that begins after noon is named for the date that follows. Days are ordinals."""

    at: time
    zone: tzinfo

    def day_of(self, seconds: float, journal_zone: tzinfo) -> int:
        """A time that is known only by its date stands at the journal's midnight, and is of that date."""
        on_journal_clock = datetime.fromtimestamp(seconds, journal_zone)
        if self == (time.min, journal_zone) or on_journal_clock.time() == time.min:
            return on_journal_clock.toordinal()
        local = on_journal_clock.astimezone(self.zone)
        return local.toordinal() + (self.at >= NOON) - (local.time() < self.at)


@lru_cache(maxsize=16_384)
def end_of_day(start: DayStart, day: int) -> float:
    """In Unix seconds: when the next day begins."""
    next_begins_on = date.fromordinal(day) + timedelta(days=start.at < NOON)
    return datetime.combine(next_begins_on, start.at, start.zone).timestamp()


def day_start(account_says: DayStart | None, *, on_cme: bool, zone: tzinfo) -> DayStart:
    """A CME future's day starts at 18:00 in New York, on the evening before. Any other starts at midnight."""
    return account_says or (DayStart(time(18), ZoneInfo("America/New_York")) if on_cme else DayStart(time.min, zone))


def parse_day_start(text: str, zone: tzinfo) -> DayStart:
    if not (found := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?: +(\S+))?", text.strip())):
        raise invalid(f"day_starts is {text[:40]!r}. Write it like 18:00 America/New_York.")
    return DayStart(time(int(found[1]), int(found[2])), parse_zone(found[3]) if found[3] else zone)


def weekday_of(day: int) -> str:
    return WEEKDAYS[(day - 1) % 7]


class Cutoff(NamedTuple):
    """A moment, or the end of a trading day, which comes at its own time for each instrument and account."""

    time: float
    day: int | None = None

    @classmethod
    def at_end_of(cls, text: str, zone: tzinfo, name: str) -> "Cutoff":
        end = parse_end(text, zone, name)
        return cls(end.timestamp(), end.toordinal() if len(text.strip()) <= 10 else None)

    def covers(self, times: "NDArray[np.float64]", days: "NDArray[np.float64]") -> "NDArray[np.bool_]":
        return times <= self.time if self.day is None else days <= self.day


DAWN, NEVER = Cutoff(-math.inf), Cutoff(math.inf)


class Period(NamedTuple):
    after: Cutoff = DAWN
    until: Cutoff = NEVER

    @classmethod
    def of(cls, since: str | None, until: str | None, zone: tzinfo) -> "Period":
        """Both ends are inside it. Bare dates name trading days."""
        after, end = DAWN, Cutoff.at_end_of(until, zone, "until") if until else NEVER
        if since:
            start = parse_time(since, zone, "since")
            after = Cutoff(start.timestamp() - 1e-6, start.toordinal() - 1 if len(since.strip()) <= 10 else None)
        if after.time >= end.time:
            raise invalid(f"since ({since}) is after until ({until}). Swap them.")
        return cls(after, end)

    def covers(self, times: "NDArray[np.float64]", days: "NDArray[np.float64]") -> "NDArray[np.bool_]":
        return self.until.covers(times, days) & ~self.after.covers(times, days)


ALL_TIME = Period()
