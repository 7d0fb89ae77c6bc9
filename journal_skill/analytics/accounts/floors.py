"""The balance that an account must stay above."""

from typing import NamedTuple

import numpy as np

from ...model.account_rules.rules import AccountRules
from ..performance.funding import funding
from ..table.labels import Floats
from ..table.record import Record
from .balances import Balances, so_far_each_day
from .open_profit import highs


class Floors(NamedTuple):
    """After each moment."""

    in_force: Floats
    next_day: Floats
    """Should the day end there."""
    first: float
    ceiling: float
    """Where it stops rising."""


def floors(record: Record, balances: Balances, rules: AccountRules) -> Floors:
    """A payout leaves the floor where it is. A deposit lifts it and its lock with the balance, and buys no room."""
    drawdown, start, deposited = float(rules.max_drawdown or 0), balances.start, balances.deposited
    own = balances.after - deposited
    if rules.floor_type == "static":
        peak = peak_next_day = np.full(len(own), start)
    elif rules.floor_type == "trailing":
        tops = np.fmax(own, own - balances.results + highs(record, balances))
        peak = peak_next_day = np.maximum.accumulate(np.maximum(tops, start))
    else:
        before_payouts = own - so_far_each_day(np.minimum(balances.change - balances.results, 0), balances.day)
        peak = highest_earlier_close(before_payouts, balances.day, start)
        peak_next_day = np.maximum(peak, before_payouts)
    ceiling = _ceiling(record, rules, start - drawdown)
    in_force, next_day = ((np.minimum(top - drawdown, ceiling) + deposited).round(8) for top in (peak, peak_next_day))
    return Floors(in_force, next_day, start - drawdown, round(ceiling + float(deposited.max(initial=0)), 8))


def highest_earlier_close(balances: Floats, days: Floats, start: float) -> Floats:
    """At each moment, along the last axis: the highest balance with which an earlier day ended, or `start`."""
    begins_day = np.diff(np.maximum.accumulate(days), prepend=days[:1]) > 0
    return np.maximum.accumulate(np.where(begins_day, np.maximum(np.roll(balances, 1, -1), start), start), axis=-1)


def _ceiling(record: Record, rules: AccountRules, first: float) -> float:
    """A lock that contradicts the other rules is named elsewhere, and never lowers the floor."""
    locks = rules.drawdown_locks_at and rules.floor_type != "static" and funding(record)
    return lock if locks and (lock := float(rules.drawdown_locks_at or 0)) >= first else np.inf
