"""What happened to a trade, as the subject of its commit. It is read from the trade before and after, since an
edit may change less than it says, or more."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from decimal import Decimal

from ...model.fill import Fill
from ...model.trade import PROPERTIES, PROSE, Trade
from ...model.trade_edits.edits import LAST_STOP
from ...model.values import time_text

MOST_NAMED = 3


def subject(old: Trade | None, new: Trade, currency: str, zone: tzinfo) -> str:
    what = f"{new.symbol} {new.direction or ''}".strip()
    result = f": {new.pnl:+f} {currency}" if new.pnl is not None else ""
    if old is None:
        price = f" at {new.entry_price:f}" if new.entry_price is not None else ""
        return f"Record {what}{result}" if new.status == "closed" else f"{new.status.title()} {what}{price}"
    if old.status != new.status:
        return f"{'Close' if new.status == 'closed' else 'Reopen'} {what}{result}"
    if old.status == "open" and len(new.fills) > max(len(old.fills), 1):
        last = (_fills_beyond(new, old) or new.fills)[-1]
        return f"{'Add to' if last.side == new.fills[0].side else 'Reduce'} {what}: {last.quantity:f} at {last.price:f}"
    return _amendment(old, new, what, zone)


def subject_of_many(changed: Sequence[tuple[Trade, Trade]], home: str, zone: tzinfo) -> str:
    """Each trade before and after."""
    if len(changed) == 1:
        old, new = changed[0]
        return subject(old, new, new.currency or home, zone)
    if all(old.status != new.status for old, new in changed):
        return f"Close {len(changed)} trades"
    names = {name for old, new in changed for name in _changed_names(old, new)}
    return f"Edit {len(changed)} trades: {', '.join(sorted(names)[: 2 * MOST_NAMED])}"


def _changed_names(old: Trade, new: Trade) -> list[str]:
    own = [name for name in {**old.extra, **new.extra} if old.extra.get(name) != new.extra.get(name)]
    return [name for name in (*PROPERTIES, *PROSE) if getattr(old, name) != getattr(new, name)] + own


def _amendment(old: Trade, new: Trade, what: str, zone: tzinfo) -> str:
    changes = [(name, was, now) for name, (was, now) in _compared(old, new).items() if was != now]
    if corrected := [f"{name} {_text(was, zone)} to {_text(now, zone)}" for name, was, now in changes if was]:
        return f"Correct {what}: {', '.join(corrected[:MOST_NAMED])}"
    if (stop := new.extra.get(LAST_STOP)) and stop != old.extra.get(LAST_STOP):
        return f"Move the stop of {what} to {stop}"
    added = [f"{name} {_text(now, zone)}" for name, _, now in changes]
    return f"Set {what}: {', '.join(added[:MOST_NAMED])}" if added else f"Add notes to {what}"


def _compared(old: Trade, new: Trade) -> dict[str, tuple[object, object]]:
    """Where one fill has changed, its own figures say more than the averages that follow from it."""
    gone, come = _fills_beyond(old, new), _fills_beyond(new, old)
    if len(gone) == len(come) == 1:
        names = ("price", "quantity", "fees", "time")
        of_fill = {f"{come[0].side} {name}": (getattr(gone[0], name), getattr(come[0], name)) for name in names}
        return {**of_fill, "pnl": (old.pnl, new.pnl)}
    return {name: (getattr(old, name), getattr(new, name)) for name in PROPERTIES if name != "tags"}


def _fills_beyond(trade: Trade, other: Trade) -> list[Fill]:
    known = set(other.fills)
    return [fill for fill in trade.fills if fill not in known]


def _text(value: object, zone: tzinfo) -> str:
    if isinstance(value, datetime):
        return time_text(value, zone)[:19].replace("T", " ").removesuffix(":00")
    return f"{value:f}" if isinstance(value, Decimal) else "unknown" if value is None else str(value)
