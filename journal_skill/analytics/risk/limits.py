"""How much of each of the user's limits is used. NaN means "not known"."""

from datetime import datetime, time
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import instrument
from ...model.settings import Limits
from ...model.values import figure
from ..performance.equity import Equity
from ..table import stats
from ..table.columns import Floats, Mask
from ..table.positions import outcomes, positions
from ..table.record import Record
from ..table.trades import Trades

LATEST = 9
"""How many of a symbol's trades are asked what a point is worth."""
AGREEMENT = 0.15


class Room(NamedTuple):
    """In the unit of the setting: percent of equity, or a count."""

    limit: float
    used: float

    @property
    def left(self) -> float:
        return float(np.maximum(self.limit - self.used, 0))

    @property
    def reached(self) -> bool:
        return self.used >= self.limit - 1e-9


class OpenRisk(NamedTuple):
    amounts: Floats
    """For each open trade, what it stands to lose, in the currency that was asked for."""
    estimated: Mask
    """Where that is the trader's usual loss (NaN without one), for want of a stop, a point value or a rate."""


class Standing(NamedTuple):
    """Each under the name of its setting."""

    max_open_risk_pct: Room
    max_daily_loss_pct: Room
    max_drawdown_pct: Room
    max_trades_per_day: Room
    max_consecutive_losses: Room

    def reached(self) -> list[str]:
        """A sentence for each limit that allows no further trade now."""
        rooms: dict[str, Room] = self._asdict()
        return [
            f"{SAID[name].format(room.used)} ({name} is {room.limit:g}).{WAY_OUT.get(name, '')}"
            for name, room in rooms.items()
            if room.reached
        ]

    def reply(self) -> dict[str, dict[str, float | None]]:
        rooms: dict[str, Room] = self._asdict()
        return {n: {"limit": r.limit, "used": figure(r.used, 2), "left": figure(r.left, 2)} for n, r in rooms.items()}


SAID = {
    "max_open_risk_pct": "Open trades already risk {:.1f}% of equity",
    "max_daily_loss_pct": "Down {:.1f}% today: no more trades until tomorrow",
    "max_drawdown_pct": "Equity is {:.1f}% below its peak",
    "max_trades_per_day": "{:.0f} trades today: no more until tomorrow",
    "max_consecutive_losses": "{:.0f} losses in a row today: no more trades until tomorrow",
}
WAY_OUT = {
    "max_open_risk_pct": " To free some, record an exit or a tighter stop.",
    "max_drawdown_pct": " Time does not lift this. If the trader decides to go on, raise it in settings.md.",
}
"""Of the limits that midnight does not reset."""


def standing(record: Record, equity: Equity | None, limits: Limits, now: datetime) -> Standing:
    """`now` is on the journal's clock, whose midnight resets the daily limits and the run of losses."""
    today = now.toordinal()
    closed = record.closed[record.closed.number("_close_day") == today]
    entries = _entries(record.closed, today) + _entries(record.open, today)
    at_risk = lost = drawdown = np.nan
    if equity:
        drawdown = 100 * equity.drawdown
        made = np.nansum(closed.number("pnl")[closed.matches("currency", equity.currency)])
        if closed.number("_stepped").any() or record.realised.any():
            yesterday = record.as_of(datetime.combine(now, time.min, now.tzinfo).timestamp() - 1e-3)
            made += _from_partial_exits(record, equity.currency) - _from_partial_exits(yesterday, equity.currency)
        if equity.current - made > 0:
            lost = 100 * max(-made, 0) / (equity.current - made)
        if equity.current > 0:
            at_risk = 100 * np.nansum(open_risk(record, equity.currency).amounts) / equity.current
    return Standing(
        Room(limits.max_open_risk_pct, float(at_risk)),
        Room(limits.max_daily_loss_pct, float(lost)),
        Room(limits.max_drawdown_pct, drawdown),
        Room(limits.max_trades_per_day, entries),
        Room(limits.max_consecutive_losses, _losing_run(closed)),
    )


def _entries(trades: Trades, day: int) -> int:
    entered = trades[trades.number("_day") == day]
    return len(positions(entered).first) if len(entered) > 1 else len(entered)


def _losing_run(closed: Trades) -> int:
    """In positions, so that closing one in four tickets is one loss."""
    if closed.won.all():
        return 0
    return max(-stats.streak(outcomes(closed).won[np.argsort(positions(closed).last)]), 0)


def open_risk(record: Record, currency: str) -> OpenRisk:
    return record.open.memo(("risk", currency), lambda: _open_risk(record, currency))


def _open_risk(record: Record, currency: str) -> OpenRisk:
    trades = record.open
    if not len(trades):
        return OpenRisk(np.zeros(0), np.zeros(0, bool))
    side = np.select([trades.matches("direction", "long"), trades.matches("direction", "short")], [1.0, -1.0], np.nan)
    stop = np.where(np.isnan(trades.number("last_stop")), trades.number("stop_price"), trades.number("last_stop"))
    distance = np.maximum(side * (trades.number("entry_price") - stop), 0)
    point = np.where(trades.matches("currency", currency), trades.number("multiplier"), np.nan)
    codes, symbols = trades.groups("symbol")
    for code in np.unique(codes[np.isnan(point) & (distance > 0) & trades.matches("currency", currency)]):
        unpriced = np.isnan(point) & (codes == code) & trades.matches("currency", currency)
        point[unpriced] = point_value(record, symbols[code], currency)
    amounts = np.where(distance == 0, 0, distance * record.held * point)
    if (estimated := np.isnan(amounts)).any():
        pnl = record.closed.number("pnl")[record.closed.matches("currency", currency)]
        amounts[estimated] = stats.usual_loss(pnl) if (pnl < 0).any() else np.nan
    return OpenRisk(amounts, estimated)


def point_value(record: Record, symbol: str, currency: str) -> float:
    """The money, in `currency`, that one share or lot makes on a move of 1. It is what the symbol's pages
    state or its name implies, unless its latest results agree on another."""
    closed = record.closed.where(symbol=symbol)
    mine = closed[closed.matches("currency", currency)][-LATEST:]
    size = (mine.number("exit_price") - mine.number("entry_price")) * mine.number("quantity")
    gross = np.abs(mine.number("pnl") + np.nan_to_num(mine.number("fees")))
    shown = np.divide(gross, np.abs(size), out=np.full(len(mine), np.nan), where=(size != 0) & (gross > 0))
    shown, stated, known = stats.known(shown), stats.known(mine.number("multiplier")), instrument(symbol)
    elsewhere = len(closed) > len(mine) == 0 or known.currency not in (None, currency)
    said = (
        float(stated[-1])
        if len(stated)
        else float(known.point_value)
        if known.point_value and not elsewhere
        else np.nan
    )
    if not len(shown):
        return said
    agreed = (
        value for value in (said, float(np.median(shown))) if np.mean(np.abs(shown / value - 1) <= AGREEMENT) > 0.5
    )
    return next(agreed, said)


def _from_partial_exits(record: Record, currency: str) -> float:
    return float(record.realised[record.open.matches("currency", currency)].sum())
