"""How much of each of the user's limits is used. NaN means "not known"."""

from typing import NamedTuple

import numpy as np

from .situation import Situation


class Room(NamedTuple):
    """In the unit of the setting: percent of equity, or a count. One that is not set is NaN, and is never reached."""

    limit: float
    used: float

    @property
    def left(self) -> float:
        return 0.0 if self.used > self.limit else self.limit - self.used

    @property
    def reached(self) -> bool:
        return self.used >= self.limit - 1e-9


class Standing(NamedTuple):
    """Each under the name of its setting."""

    max_open_risk_pct: Room
    max_daily_loss_pct: Room
    max_drawdown_pct: Room
    max_trades_per_day: Room
    max_consecutive_losses: Room

    def rooms(self) -> dict[str, Room]:
        return self._asdict()

    def to_risk(self, name: str) -> float:
        """What a new trade may lose under that limit. Open stops count towards the drawdown, but not towards the day's
        loss, since they may be held for weeks."""
        room: Room = getattr(self, name)
        if name != "max_drawdown_pct" or not self.max_open_risk_pct.used > 0:
            return room.left
        return max(round(room.left - self.max_open_risk_pct.used * (1 - room.used / 100), 8), 0.0)

    def reached(self) -> list[str]:
        """A sentence for each limit that allows no further trade now."""
        return [
            f"{SAID[name].format(room.used)} ({name} is {room.limit:g}).{WAY_OUT.get(name, '')}"
            for name, room in self.rooms().items()
            if room.reached
        ]


SAID = {
    "max_open_risk_pct": "Open trades already risk {:.1f}% of equity",
    "max_daily_loss_pct": "Down {:.1f}% today: no more trades until tomorrow",
    "max_drawdown_pct": "Equity is {:.1f}% below its peak",
    "max_trades_per_day": "{:.0f} trades today: no more until tomorrow",
    "max_consecutive_losses": "{:.0f} losses in a row, the latest today: no more trades until tomorrow",
}
WAY_OUT = {
    "max_open_risk_pct": " To free some, record an exit or a tighter stop.",
    "max_drawdown_pct": " Time does not lift this. The trader can raise it in settings.md, or on the account's page.",
}
"""Of the limits that a new trading day does not reset."""


def standing(situation: Situation) -> Standing:
    limits, equity = situation.record.limits, situation.equity
    at_risk = lost = drawdown = np.nan
    if equity:
        drawdown, made = 100 * equity.drawdown, situation.pnl_today
        if equity.current - made > 0:
            lost = 100 * max(-made, 0) / (equity.current - made)
        if equity.current > 0:
            at_risk = 100 * situation.open_risk(equity.currency) / equity.current
    return Standing(
        Room(limits.max_open_risk_pct, at_risk),
        Room(limits.max_daily_loss_pct, lost),
        Room(limits.max_drawdown_pct, drawdown),
        Room(limits.max_trades_per_day or np.nan, situation.trades_today),
        Room(limits.max_consecutive_losses or np.nan, situation.losing_streak),
    )
