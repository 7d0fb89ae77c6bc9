"""The balance that an account must stay above."""

from typing import NamedTuple

import numpy as np

from ...model.account_rules.rules import AccountRules
from ..performance.funding import funding
from ..table.labels import Floats
from ..table.record import Record
from .balances import Balances
from .open_profit import highs


class Floors(NamedTuple):
    in_force: Floats
    """After each moment."""
    now: float
    ceiling: float
    """Where it stops rising."""


def floors(record: Record, balances: Balances, rules: AccountRules, first_unfinished_day: float = np.inf) -> Floors:
    """A payout leaves the floor where it is. A deposit lifts it and its lock with the balance, and buys no room."""
    drawdown, start = float(rules.max_drawdown or 0), balances.start
    if rules.floor_type == "static":
        peaks = np.full(len(balances) + 1, start)
    elif rules.floor_type == "trailing":
        own = balances.after - balances.deposited
        tops = np.fmax(own, own - balances.results + highs(record, balances))
        peaks = np.maximum.accumulate(np.maximum(np.append(tops, start), start))
    else:
        today = balances.day[balances.is_exit].max(initial=first_unfinished_day)
        peaks = _highest_close_before(balances, np.append(balances.day, today))
    ceiling, deposited = _ceiling(record, rules, start - drawdown), balances.deposited
    deposited = np.append(deposited, deposited.max(initial=0))
    levels = (np.minimum(peaks - drawdown, ceiling) + deposited).round(8)
    return Floors(levels[:-1], float(levels[-1]), round(ceiling + float(deposited[-1]), 8))


def _highest_close_before(balances: Balances, asked: Floats) -> Floats:
    """For each day that is asked about, the highest balance with which an earlier one ended, or the start. Deposits
    are left out. A day's balance is struck before a payout that follows its last exit."""
    days, day_of = np.unique(balances.day, return_inverse=True)
    paid_out, last_exit = np.minimum(balances.change - balances.results, 0), np.full(len(days), -1)
    np.maximum.at(last_exit, day_of[balances.is_exit], np.flatnonzero(balances.is_exit))
    paid_afterwards = np.bincount(day_of, paid_out * (np.arange(len(balances)) > last_exit[day_of]), len(days))
    closes = balances.start + np.cumsum(np.bincount(day_of, balances.results + paid_out, len(days))) - paid_afterwards
    return np.maximum.accumulate(np.append(balances.start, closes))[np.searchsorted(days, asked)]


def _ceiling(record: Record, rules: AccountRules, first: float) -> float:
    """A lock that contradicts the other rules is named elsewhere, and never lowers the floor."""
    locks = rules.drawdown_locks_at and rules.floor_type != "static" and funding(record)
    return lock if locks and (lock := float(rules.drawdown_locks_at or 0)) >= first else np.inf
