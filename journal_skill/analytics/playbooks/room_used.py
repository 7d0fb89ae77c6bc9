"""How much of each limit one day took."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model.trading_day import Cutoff
from ..accounts.rooms import AccountRooms, account_rooms
from ..risk import limits
from ..risk.situation import Situation
from ..table.record import Record


class RoomUsed(NamedTuple):
    account: str | None
    """None for a limit of the journal's."""
    rule: str
    limit: float
    used: float
    """Of an account's daily loss, at the day's worst. Of the others, at its end."""
    left: float


def rooms_used(record: Record, end: Cutoff) -> list[RoomUsed]:
    """`record` holds nothing later than `end`."""
    ruled = account_rooms(record, end)
    standing = limits.standing(Situation(record, end)).rooms()
    daily = ("max_trades_per_day",) if ruled else ("max_daily_loss_pct", "max_trades_per_day")
    own = (RoomUsed(None, name, room.limit, room.used, room.left) for name, room in standing.items() if name in daily)
    return [*(room for each in ruled for room in _of_account(each)), *(r for r in own if not np.isnan(r.left))]


def _of_account(found: AccountRooms) -> Iterator[RoomUsed]:
    if found.is_over:
        return
    if room := found.rooms.get("max_daily_loss"):
        exits = found.balances.change[found.balances.is_exit & (found.balances.day == found.today)]
        worst = abs(float(np.cumsum(exits).min(initial=0)))
        yield RoomUsed(found.account, "max_daily_loss", room.limit, worst, room.left)
    if room := found.rooms.get("max_drawdown"):
        yield RoomUsed(found.account, "max_drawdown", room.limit, room.used, room.left)
