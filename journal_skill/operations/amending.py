"""The trade that results when what a call gives meets what the journal has."""

from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from ..model import recording
from ..model.errors import invalid
from ..model.fills import Fill, exit_side, settle
from ..model.instruments import contract
from ..model.names import wikilink
from ..model.trade import PROPERTIES, Trade
from ..model.values import exact
from ..store.trade_page import PROSE
from . import trade_pages
from .context import Context

RETRY = timedelta(minutes=10)
"""How long an identical call that names no time is taken for a retry, across midnight or for an exit."""


def new(ctx: Context, trade_id: str, status: Any, given: dict[str, Any]) -> Trade:
    trade = Trade(id=trade_id, status=status, **given)
    if status == "open" and trade.stop_price not in (None, trade.entry_price) and trade.stop_distance is None:
        raise recording.contradiction(
            f"A {trade.direction} at {trade.entry_price} cannot start with its stop at {trade.stop_price}. "
            "Correct the direction or the stop."
        )
    return _priced(ctx, _begun(ctx, trade), by_prices=_unpriced(trade))


def _begun(ctx: Context, trade: Trade) -> Trade:
    thesis = None if trade.thesis else trade_pages.thesis_for(ctx, trade.symbol)
    return replace(trade, thesis=wikilink(thesis)) if thesis else trade


def _priced(ctx: Context, trade: Trade, *, by_prices: bool) -> Trade:
    """With its currency, and the multiplier that the symbol implies or that all its earlier trades state.

    A result that is worked out `by_prices` is in the instrument's currency; one that is given is in the
    journal's. Where those differ, an open trade waits to see which it gets.
    """
    known, currency = contract(trade.symbol), ctx.settings.currency
    if known and known.currency not in (None, ctx.settings.base_currency):
        currency = known.currency if by_prices else None if trade.status == "open" else currency
    trade = replace(trade, currency=trade.currency or currency)
    if trade.multiplier is not None or trade.quantity is None:
        return trade
    if known:
        return replace(trade, multiplier=known.multiplier)
    if trade.pnl is None:
        same = {"symbol": trade.symbol, "currency": trade.currency or ctx.settings.base_currency}
        stated = ctx.record(trade.account).decisions.where(**same).number("multiplier")
        if len(values := set(stated[stated > 0].tolist())) == 1:
            return replace(trade, multiplier=exact(values.pop()))
    return trade


def _unpriced(trade: Trade) -> bool:
    return trade.status == "closed" and trade.pnl is None and trade.quantity is not None


def _merged(old: Trade, given: dict[str, Any]) -> dict[str, Any]:
    """Words, tags and the user's properties are added to what the trade has, never put in its place."""
    merged = dict(given)
    for name in given.keys() & PROSE:
        was = getattr(old, name)
        merged[name] = was if f"\n\n{given[name]}\n\n" in f"\n\n{was}\n\n" else f"{was}\n\n{given[name]}".strip()
    if "tags" in given:
        merged["tags"] = tuple(dict.fromkeys(old.tags + given["tags"]))
    if "extra" in given:
        merged["extra"] = {**old.extra, **given["extra"]}
    return merged


def amended(ctx: Context, old: Trade, given: dict[str, Any], call: str, closed: datetime | None) -> Trade:
    """A correction, a close or a partial exit. An exit carries the `call` that made it, to know its retry."""
    given, exit_id = _merged(old, given), f"call-{call}"
    for fill in old.fills:
        if fill.id == exit_id and (closed or old.status == "closed" or ctx.now - fill.time <= RETRY):
            return old
    if not (old.status == "open" and given.keys() & {"exit_price", "pnl", "pnl_r"}):
        if old.status != "closed" and (closed or given.keys() & {"exit_price", "pnl", "pnl_r"}):
            raise invalid(f"{old.id} is {old.status}. Only an open trade can be closed, by exit_price or pnl.")
        trade = recording.corrected(old, given | ({"closed": closed} if closed else {}))
        return _priced(ctx, trade, by_prices=_unpriced(trade)) if old.quantity != trade.quantity else trade
    size = given.get("quantity")
    whole = not old.fills and (size is None or old.quantity in (None, size))
    if whole and not (old.fees is not None and "fees" in given and old.quantity and "exit_price" in given):
        trade = replace(old, status="closed", closed=closed or ctx.now, **given)
        return _priced(ctx, trade, by_prices=_unpriced(trade))
    if "exit_price" not in given:
        raise invalid(f"{old.id} is closed in parts, so each exit needs its exit_price.")
    price, fees, pnl, pnl_r, _ = (given.pop(n, None) for n in ("exit_price", "fees", "pnl", "pnl_r", "quantity"))
    trade = _priced(ctx, recording.corrected(old, given), by_prices=pnl is None)
    position = settle(recording.own_fills(trade), None)
    side, size = exit_side(position.direction), size or position.steps[-1].held
    trade = recording.with_exit(trade, Fill(closed or ctx.now, side, size, price, fees, id=exit_id), pnl)
    return replace(trade, pnl_r=pnl_r) if trade.status == "closed" else trade


def filled(
    ctx: Context, old: Trade | None, trade_id: str, given: dict[str, Any], fills: list[Fill], replacing: bool
) -> Trade:
    """The fills decide the prices, the size and the times. Any that are stated as well must agree."""
    stated = {name: given.pop(name) for name in recording.FROM_FILLS - {"direction"} if name in given}
    result: dict[str, Any] = {name: given.pop(name) for name in ("pnl", "pnl_r") if name in given}
    if "fees" in stated and all(fill.fees is None for fill in fills):
        fills[-1] = replace(fills[-1], fees=stated.pop("fees"))
    if old is None:
        trade = _begun(ctx, Trade(id=trade_id, status="closed", closed=fills[-1].time, **given))
    else:
        trade = replace(old, **_merged(old, given))
    trade = _priced(ctx, trade if old else replace(trade, quantity=fills[0].quantity), by_prices="pnl" not in result)
    trade = recording.with_more_fills(trade, fills) if old and not replacing else recording.refilled(trade, fills)
    for name, value in stated.items():
        actual = getattr(trade, name)
        if isinstance(value, Decimal) and actual is not None and abs(actual - value) > abs(value) / 1000:
            raise recording.contradiction(f"The fills give {name} {actual:f}, not {value:f}. Leave {name} out.")
    if result and trade.status != "closed":
        raise recording.contradiction("The fills leave the position open, so it has no pnl yet. Add the last exit.")
    return replace(trade, **result)


def subject(old: Trade | None, new: Trade, currency: str) -> str:
    """What happened, for the commit."""
    what = f"{new.symbol} {new.direction or ''}".strip()
    result = f": {new.pnl:+f} {currency}" if new.pnl is not None else ""
    if old is None and new.status != "closed":
        price = f" at {new.entry_price:f}" if new.entry_price is not None else ""
        return f"{new.status.title()} {what}{price}"
    if old is None or old.status != new.status:
        return f"{'Record' if old is None else 'Close' if new.status == 'closed' else 'Reopen'} {what}{result}"
    if old.status == "open" and len(new.fills) > max(len(old.fills), 1):
        last = new.fills[-1]
        return f"{'Add to' if last.side == new.fills[0].side else 'Reduce'} {what}: {last.quantity:f} at {last.price:f}"
    pairs = {name: (getattr(old, name), getattr(new, name)) for name in PROPERTIES}
    corrections = [f"{name} {a} to {b}" for name, (a, b) in pairs.items() if a and a != b and name != "tags"]
    return f"Correct {what}: {', '.join(corrections[:3])}" if corrections else f"Add notes to {what}"
