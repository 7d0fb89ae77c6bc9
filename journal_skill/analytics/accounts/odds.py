"""The chances that an account's next trades touch its floor, or reach its target first."""

from typing import NamedTuple

import numpy as np

from ..table.labels import Floats, Ints, Mask
from .balances import so_far_each_day
from .rooms import AccountRooms

LATEST_DAYS = 20


class Odds(NamedTuple):
    """NaN where the account has no such rule."""

    floor: float
    daily_limit: float
    target: float
    trades_a_day: float


def odds(account: AccountRooms, futures: Floats) -> Odds:
    """`futures` has a row of results for each, in the account's currency. One ends at the floor, or at a target that
    has yet to be reached."""
    rules, count = account.record.rules, futures.shape[1]
    _, each_day = np.unique(account.record.closed.close_day, return_counts=True)
    a_day = float(each_day[-LATEST_DAYS:].mean())
    days, running = _days(account, count, a_day), futures.cumsum(axis=1).round(8)
    to_target = float(rules.profit_target or np.inf) - account.balances.profit
    out, passed = (
        _out(account, running, days),
        _first(running >= to_target) if to_target > 0 else np.full(len(running), count),
    )
    lost_today = np.where(days == 0, -account.pnl_today, 0) - so_far_each_day(futures, days)
    stopped = _first(lost_today >= float(rules.max_daily_loss or np.inf))
    return Odds(
        floor=float(np.mean((out < count) & (out <= passed))) if account.floor else np.nan,
        daily_limit=float(np.mean((stopped < count) & (stopped <= np.minimum(out, passed))))
        if rules.max_daily_loss
        else np.nan,
        target=float(np.mean(passed < out if to_target > 0 else out >= 0)) if rules.profit_target else np.nan,
        trades_a_day=a_day,
    )


def _days(account: AccountRooms, count: int, a_day: float) -> Floats:
    """Of each trade, with today as 0. Today is over once it has had its usual number, or its loss."""
    daily = account.rooms.get("max_daily_loss")
    done = float(np.count_nonzero(account.record.closed.close_day >= account.today))
    done_today = a_day if account.day_has_ended or (daily and daily.breach) else min(done, a_day)
    return np.floor((done_today + np.arange(count)) / a_day + 1e-9)


def _out(account: AccountRooms, running: Floats, days: Floats) -> Ints:
    """For each future, the trade that touches the floor: -1 if that has happened, and past the last if none does."""
    if (floor := account.floor) is None:
        return np.full(len(running), running.shape[1])
    room, now, rules = account.rooms["max_drawdown"], account.balances.current, account.record.rules
    if room.breach:
        return np.full(len(running), -1)
    balances, peak = now + running, np.array(-np.inf)
    if rules.floor_type == "trailing":
        peak = np.maximum.accumulate(balances, axis=1)
    elif rules.floor_type == "end_of_day":
        peak = _highest_earlier_close(balances, days, now if days[0] else -np.inf)
    return _first(balances <= np.clip(peak - room.limit, floor.level, floor.ceiling).round(8))


def _highest_earlier_close(balances: Floats, days: Floats, start: float) -> Floats:
    """At each trade of each future: the highest balance with which an earlier day ended, or `start`."""
    begins_day = np.diff(days, prepend=days[:1]) > 0
    return np.maximum.accumulate(np.where(begins_day, np.maximum(np.roll(balances, 1, -1), start), start), axis=-1)


def _first(happens: Mask) -> Ints:
    found: Ints = np.where(happens.any(axis=1), happens.argmax(axis=1), happens.shape[1])
    return found
