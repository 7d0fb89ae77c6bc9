"""When a market trades, so that a date gets its times and a night is told from a hole in the bars."""

from dataclasses import replace
from datetime import date
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from ..instruments.instrument import Instrument
from . import clock
from .bars import DAY, EPOCH_DAY, HOUR, Bars

NEW_YORK = ZoneInfo("America/New_York")


class Hours(NamedTuple):
    name: str
    opens: float
    closes: float
    """These two: in seconds from New York's midnight on each weekday. The evening before is negative."""


SHARES = Hours("shares", 9.5 * HOUR, 16 * HOUR)
FUTURES = Hours("futures", -6 * HOUR, 17 * HOUR)
FOREX = Hours("forex", -6 * HOUR, 17 * HOUR)
COINS = Hours("coins", 0, DAY)
UNKNOWN = Hours("unknown", -7 * HOUR, 17 * HOUR)
"""Every exchange has closed by 17:00 in New York, so no day is seen too early."""


def hours_of(traded: Instrument) -> Hours:
    if traded.future:
        by_day_only = traded.future.in_cents or traded.underlying in ("ZM", "ZR")  # grains and livestock
        return FUTURES if traded.on_cme and not by_day_only else UNKNOWN
    return {"share": SHARES, "option": SHARES, "forex": FOREX, "coin": COINS}.get(traded.kind, UNKNOWN)


def placed(bars: Bars, hours: Hours) -> Bars:
    """Daily bars with their times. An exchange's day is its session, whatever time a file gives it."""
    if not bars.daily or not (hours in (SHARES, FUTURES) or np.isnan(bars.start).any()):
        return bars
    midnight = (bars.day - EPOCH_DAY) * DAY
    if hours == COINS:
        return replace(bars, start=midnight, end=midnight + DAY)
    opens = (UNKNOWN if hours == FOREX else hours).opens
    start, end = (clock.instants(midnight + at, NEW_YORK) for at in (opens, hours.closes))
    return replace(bars, start=start, end=end)


def seconds_open(hours: Hours, start: float, end: float) -> float:
    """For how long between two times the market was trading."""
    if hours == COINS:
        return end - start
    first, last = clock.readings(np.array([start, end]), NEW_YORK).tolist()
    sessions = (
        (day, min(last, day * DAY + hours.closes) - max(first, day * DAY + hours.opens))
        for day in range(int(first // DAY), int(last // DAY) + 2)
    )
    return float(sum(length for day, length in sessions if length > 0 and is_working_day(day + EPOCH_DAY)))


@cache
def is_working_day(ordinal: int) -> bool:
    day = date.fromordinal(ordinal)
    return day.weekday() < 5 and day not in _holidays(day.year)


@cache
def _holidays(year: int) -> frozenset[date]:
    """New York's, with its half days: on any of them a market may shut early."""
    from holidays import HALF_DAY, PUBLIC, financial_holidays

    return frozenset(financial_holidays("NYSE", years=year, categories=(PUBLIC, HALF_DAY)))
