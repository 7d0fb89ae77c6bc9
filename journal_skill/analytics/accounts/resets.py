"""Trades that dates alone do not put on one side of a reset."""

import numpy as np

from ...model.trading_day import Cutoff, Period
from ..performance.funding import funding, has_only_a_date
from ..table.record import Record
from ..table.trades import Trades
from .balances import attempts
from .breaches import floor_touched


def unplaced_trades(record: Record) -> Trades:
    """Of one account: those with only a date that count before its latest reset, and may have come after it. Where
    the floor was touched on that day, they are taken to be what the reset was for."""
    funds, closed = funding(record), record.closed
    if not funds or len(tried := attempts(record)) < 2:
        return closed[:0]
    cash = funds.cash.within(Period(until=record.until))
    reset = np.flatnonzero(cash.of_kind("reset"))[-1]
    if (touch := next(floor_touched(record, tried[-2]), None)) and touch.day >= cash.day[reset]:
        return closed[:0]
    before = closed[(closed.close_day >= cash.day[reset]) & (closed.time <= cash.moment[reset])]
    return before[has_only_a_date(record, before.time)]


def needs_the_time(record: Record, day: int) -> bool:
    """For a reset of one account: whether it had exits that day, and had not touched its floor on an earlier one."""
    if not (record.exits.day == day).any():
        return False
    before = record.as_of(Cutoff(float(record.exits.time.max()), day - 1))
    return next(floor_touched(before, attempts(before)[-1]), None) is None
