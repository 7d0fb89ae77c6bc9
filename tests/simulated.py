"""Trades made in memory, for the statistics that need hundreds of them."""

from datetime import timedelta
from decimal import Decimal

from journal_skill.analytics.record import Record
from journal_skill.model.row import to_row
from journal_skill.model.settings import Settings
from journal_skill.model.trade import PROPERTIES, Trade


def ticket(n, r, opened, minutes=30, quantity=100, stop=True, **more):
    """A long from 100 with its stop at 99, which makes `r` for each share."""
    given = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "exit_price": round(100 + r, 4)}
    given |= {"quantity": quantity, "multiplier": 1, "stop_price": 99 if stop else None} | more
    known = {
        k: Decimal(str(v)) if PROPERTIES[k] is Decimal else v
        for k, v in given.items()
        if k in PROPERTIES and v is not None
    }
    extra = {name: str(value) for name, value in given.items() if name not in PROPERTIES}
    closed = opened + timedelta(minutes=minutes)
    return Trade(id=f"t{n}", status="closed", opened=opened, closed=closed, extra=extra, **known)


def record(trades):
    settings = Settings()
    return Record.of(to_row(trade, f"journal/trades/{trade.id}.md", settings) for trade in trades)
