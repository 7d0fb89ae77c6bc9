"""What happened to a trade, as the subject of its commit."""

from datetime import datetime, tzinfo
from decimal import Decimal

from ...model.trade import PROPERTIES, Trade
from ...model.values import time_text


def subject(old: Trade | None, new: Trade, currency: str, zone: tzinfo) -> str:
    what = f"{new.symbol} {new.direction or ''}".strip()
    result = f": {new.pnl:+f} {currency}" if new.pnl is not None else ""
    if old is None and new.status != "closed":
        price = f" at {new.entry_price:f}" if new.entry_price is not None else ""
        return f"{new.status.title()} {what}{price}"
    if old is None or old.status != new.status:
        return f"{'Record' if old is None else 'Close' if new.status == 'closed' else 'Reopen'} {what}{result}"
    gone, come = ([fill for fill in a.fills if fill not in b.fills] for a, b in ((old, new), (new, old)))
    if old.status == "open" and len(new.fills) > max(len(old.fills), 1):
        last = (come or new.fills)[-1]
        return f"{'Add to' if last.side == new.fills[0].side else 'Reduce'} {what}: {last.quantity:f} at {last.price:f}"
    pairs = {name: (getattr(old, name), getattr(new, name)) for name in PROPERTIES if name != "tags"}
    if len(gone) == len(come) == 1:
        pairs = {
            f"{come[0].side} {name}": (getattr(gone[0], name), getattr(come[0], name))
            for name in ("price", "quantity", "fees", "time")
        } | {"pnl": pairs["pnl"]}
    changes = [f"{name} {_text(a, zone)} to {_text(b, zone)}" for name, (a, b) in pairs.items() if a and a != b]
    if changes:
        return f"Correct {what}: {', '.join(changes[:3])}"
    if (stop := new.extra.get("last_stop")) != old.extra.get("last_stop"):
        return f"Move the stop of {what} to {stop}"
    added = [f"{name} {_text(b, zone)}" for name, (a, b) in pairs.items() if a != b]
    return f"Set {what}: {', '.join(added[:3])}" if added else f"Add notes to {what}"


def _text(value: object, zone: tzinfo) -> str:
    if isinstance(value, datetime):
        return time_text(value, zone)[:19].replace("T", " ").removesuffix(":00")
    return f"{value:f}" if isinstance(value, Decimal) else "unknown" if value is None else str(value)
