"""What an account's rules still allow at one moment."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...model.trading_day import Cutoff
from ..facts import History
from ..performance.funding import trades_on_cme
from ..risk.open_risk import holdings
from ..table.record import Record
from .balances import Balances, attempts
from .breaches import Breach, daily_losses, floor_touched
from .floors import floors


class AccountRoom(NamedTuple):
    """In money, or for `max_quantity` in contracts."""

    limit: float
    used: float
    left: float
    """Under a floor that no longer follows the balance, it can be more than `limit`."""
    breach: Breach | None = None
    """That still holds: of the floor until a reset, and of the daily loss until the next day."""


class Floor(NamedTuple):
    level: float
    rising: bool
    """False once it is locked, and for a static one."""
    ceiling: float


@dataclass(frozen=True, eq=False)
class AccountRooms:
    record: Record
    """Of the account, as it stood."""
    balances: Balances
    today: int
    day_has_ended: bool
    pnl_today: float
    floor: Floor | None
    rooms: dict[str, AccountRoom]
    """By the name of each limit that the account has: `max_daily_loss`, `max_drawdown` and `max_quantity`."""

    @property
    def account(self) -> str:
        return self.record.account or ""

    @property
    def may_lose(self) -> tuple[float, str]:
        """The loss that would break a rule, and which. Open trades have yet to be taken off."""
        in_money = ((room.left, name) for name, room in self.rooms.items() if name != "max_quantity")
        return min(in_money, default=(np.inf, ""))

    @property
    def home_rate(self) -> float:
        """What 1 of its currency is worth in the journal's. NaN if that is not known."""
        finances, currency = self.record.finances, self.balances.currency
        if currency == (home := finances.settings.base_currency):
            return 1.0
        return quote.rate if (quote := finances.rates.quote(currency, home, self.today, self.account)) else np.nan

    def left_at_home(self, rule: str) -> float:
        """For comparing accounts."""
        rate = 1.0 if rule == "max_quantity" else float(np.nan_to_num(self.home_rate, nan=1.0))
        return self.rooms[rule].left * rate

    @property
    def is_over(self) -> bool:
        """Whether it touched its floor on an earlier day."""
        room = self.rooms.get("max_drawdown")
        return bool(room and room.breach and room.breach.day < self.today)


def account_rooms(record: Record, now: Cutoff) -> list[AccountRooms]:
    """Of the record's account, or of each that has rules. `record` holds nothing later than `now`."""
    return [_rooms_of(own, now) for own in record.of_ruled_accounts()]


def in_play(accounts: list[AccountRooms]) -> list[AccountRooms]:
    """One that is over does not hold back the others for ever."""
    return [account for account in accounts if not account.is_over] or accounts


def _rooms_of(record: Record, now: Cutoff) -> AccountRooms:
    rules, balances, rooms = record.rules, attempts(record)[-1], {}
    today = record.finances.day_of(now, record.account, on_cme=trades_on_cme(record.entered))
    made, floor = _made_today(record, now, balances, today), None
    if limit := float(rules.max_daily_loss or 0):
        breach = next((found for found in daily_losses(record, balances) if found.day >= today), None)
        used = max(-made, 0.0)
        rooms["max_daily_loss"] = AccountRoom(limit, used, 0.0 if breach else max(limit - used, 0.0), breach)
    if limit := float(rules.max_drawdown or 0):
        floor, breach = (
            _floor(record, balances, today + (now.day is not None)),
            next(floor_touched(record, balances), None),
        )
        above = min(round(balances.current - floor.level, 8), 0.0 if breach else np.inf)
        rooms["max_drawdown"] = AccountRoom(limit, max(limit - above, 0.0), max(above, 0.0), breach)
    if limit := float(rules.max_quantity or 0):
        held = float(np.nansum(holdings(record, now).held))
        rooms["max_quantity"] = AccountRoom(limit, held, max(limit - held, 0.0))
    return AccountRooms(record, balances, today, now.day is not None, made, floor, rooms)


def _made_today(record: Record, now: Cutoff, balances: Balances, today: int) -> float:
    """A reset begins the day anew."""
    if len(attempts(record)) > 1:
        return round(float(balances.change[balances.is_exit & (balances.day >= today)].sum()), 8)
    return float(History.at_present(record, now).pnl_today[0])


def _floor(record: Record, balances: Balances, first_unfinished_day: int) -> Floor:
    found = floors(record, balances, record.rules, first_unfinished_day)
    return Floor(found.now, record.rules.floor_type != "static" and found.now < found.ceiling, found.ceiling)
