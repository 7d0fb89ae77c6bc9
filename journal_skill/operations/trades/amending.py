"""The trade that results when what a call gives meets what the journal has."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from ...model.consistency import contradiction
from ...model.errors import invalid
from ...model.fill import Fill, exit_side, settle
from ...model.names import wikilink
from ...model.trade import PROSE, Trade
from ...model.trade_edits import edits
from ..context import Context
from . import trade_pages
from .pricing import Result, priced, result_of

RETRY = timedelta(minutes=10)
"""How long an identical call that names no time is taken for a retry, across midnight, or for an exit or transfer."""
ENDING = {"exit_price", "pnl", "pnl_r"}


def new(ctx: Context, trade_id: str, status: Any, given: dict[str, Any]) -> Trade:
    trade = Trade(id=trade_id, status=status, **given)
    if status == "open" and trade.stop_price not in (None, trade.entry_price) and trade.stop_distance is None:
        raise contradiction(
            f"A {trade.direction} at {trade.entry_price} cannot start with its stop at {trade.stop_price}. "
            "Correct the direction or the stop."
        )
    return priced(ctx, _begun(ctx, trade), result_of(trade))


def _begun(ctx: Context, trade: Trade) -> Trade:
    thesis = None if trade.thesis else trade_pages.thesis_for(ctx, trade.symbol)
    return replace(trade, thesis=wikilink(thesis)) if thesis else trade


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


def is_retry(ctx: Context, old: Trade, call: str, *, timed: bool) -> bool:
    """Whether this very call made one of the trade's exits, which may have been corrected since."""
    made = (fill for fill in old.fills if fill.id == f"call-{call}")
    return any(timed or old.status == "closed" or ctx.now - fill.time <= RETRY for fill in made)


def amended(ctx: Context, old: Trade, given: dict[str, Any], call: str, closed: datetime | None) -> Trade:
    """A correction, a close or a partial exit. An exit carries the `call` that made it, to know its retry."""
    given, exit_id = _with_symbol(old, _merged(old, given)), f"call-{call}"
    if not (old.status == "open" and given.keys() & ENDING):
        if old.status == "hold" and (closed or given.keys() & ENDING):
            raise invalid(f"{old.id} is a hold, so it has no exit. Record a trade with no trade_id.")
        if old.status == "open" and closed:
            raise invalid("timestamp is the time of an exit. Give exit_price or pnl with it, or leave it out.")
        trade = edits.corrected(old, given | ({"closed": closed} if closed else {}))
        return priced(ctx, trade, result_of(trade)) if old.quantity != trade.quantity else trade
    size = given.get("quantity")
    whole = not old.fills and (size is None or old.quantity in (None, size))
    if whole and not (old.fees is not None and "fees" in given and old.quantity and "exit_price" in given):
        trade = replace(old, status="closed", closed=closed or ctx.now, **given)
        return priced(ctx, trade, result_of(trade))
    if "exit_price" not in given:
        raise invalid(f"{old.id} is entered or closed in parts, so each exit needs its exit_price.")
    price, fees, pnl, pnl_r, _ = (given.pop(n, None) for n in ("exit_price", "fees", "pnl", "pnl_r", "quantity"))
    trade = priced(ctx, edits.corrected(old, given), "from prices" if pnl is None else "given")
    position = settle(edits.own_fills(trade), None)
    side, size = exit_side(position.direction), size or position.steps[-1].held
    exit = Fill(closed or ctx.now, side, size, price, fees, id=exit_id)
    if closed:
        edits.refuse_lookalike(old.fills, exit)
    trade = edits.with_exit(trade, exit, pnl)
    return replace(trade, pnl_r=pnl_r) if trade.status == "closed" else trade


def names_an_exit(old: Trade, given: dict[str, Any], correction: bool) -> bool:
    """Whether a call is about one of the exits of a trade that is closed in parts: it corrects it, or repeats it."""
    partial = correction and old.quantity is not None and given.get("quantity", old.quantity) < old.quantity
    if "exit_price" not in given or (old.status != "open" and len(old.fills) <= 2 and not partial):
        return False
    exits = [(fill.time, fill.quantity, fill.price) for fill in old.fills if fill.side != old.fills[0].side]
    return correction or (given.get("closed"), given.get("quantity"), given["exit_price"]) in exits


def mended_exit(old: Trade, given: dict[str, Any], closed: datetime | None) -> Trade:
    """One exit of a trade with fills, at another price. What is not given of that exit stays."""
    rest, was = edits.without_exit(old, closed)
    price, size, fees, pnl = (given.pop(name, None) for name in ("exit_price", "quantity", "fees", "pnl"))
    exit = Fill(
        closed or was.time, was.side, size or was.quantity, price, was.fees if fees is None else fees, id=was.id
    )
    if exit == replace(was, profit=None) and pnl is None:
        return edits.corrected(old, _merged(old, given))
    if pnl is None and was.profit is not None:
        raise invalid("The result of that exit was given, and does not follow from its price. Give its pnl too.")
    return edits.with_exit(edits.corrected(rest, _merged(old, given)), exit, pnl)


def stop_moved(old: Trade, given: dict[str, Any]) -> dict[str, Any]:
    """The stop at entry defines 1R, so a later one is kept beside it, as `last_stop`."""
    if (stop := given.get("stop_price")) is None or old.status == "hold":
        return given
    last, ending = old.extra.get("last_stop"), given.keys() & ENDING
    if stop == old.stop_price:
        moved = last is not None and old.status == "open" and not ending
    elif old.status == "closed":
        moved = last == f"{stop:f}"
    else:
        moved = old.stop_price is not None or last is not None or replace(old, stop_price=stop).stop_distance is None
    if not moved:
        return given
    extra = {**given.get("extra", {}), "last_stop": f"{stop:f}"}
    return {name: value for name, value in given.items() if name != "stop_price"} | {"extra": extra}


def _with_symbol(old: Trade, given: dict[str, Any]) -> dict[str, Any]:
    """A multiplier that came from the symbol changes with it."""
    was, now = old.usual_multiplier, replace(old, symbol=given.get("symbol", old.symbol)).usual_multiplier
    if was and was == old.multiplier and now != was:
        return {"multiplier": now} | given
    return given


def filled(
    ctx: Context,
    old: Trade | None,
    trade_id: str,
    given: dict[str, Any],
    fills: list[Fill],
    merge: Callable[[Trade, list[Fill]], Trade],
) -> Trade:
    """The fills decide the prices, the size and the times. Any that are stated as well must agree."""
    stated = {name: given.pop(name) for name in edits.FROM_FILLS - {"direction"} if name in given}
    result: dict[str, Any] = {name: given.pop(name) for name in ("pnl", "pnl_r") if name in given}
    if "fees" in stated and all(fill.fees is None for fill in fills):
        fills[-1] = replace(fills[-1], fees=stated.pop("fees"))
    if old is None:
        trade = _begun(ctx, Trade(id=trade_id, status="closed", closed=fills[-1].time, **given))
    else:
        trade = replace(old, **_merged(old, given))
    merge = merge if old else edits.refilled
    shape = merge(trade, fills)
    source: Result = "given" if "pnl" in result else "from prices" if len({f.side for f in shape.fills}) > 1 else None
    money = priced(ctx, shape, source)
    trade = merge(replace(trade, currency=money.currency, multiplier=money.multiplier), fills)
    for name, value in stated.items():
        actual = getattr(trade, name)
        if isinstance(value, Decimal) and actual is not None and abs(actual - value) > abs(value) / 1000:
            raise contradiction(f"The fills give {name} {actual:f}, not {value:f}. Leave {name} out.")
    if result and trade.status != "closed":
        raise contradiction("The fills leave the position open, so it has no pnl yet. Add the last exit.")
    return replace(trade, **result)
