"""Making a whole, consistent trade out of what someone says about it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from .errors import JournalError, invalid
from .fills import ZERO, Fill, entry_side, exit_side, settle
from .instruments import contract
from .trade import Trade, with_fills
from .values import tidy

CENT = Decimal("0.011")
USUAL_COSTS = Decimal("0.02")
"""The most that unstated costs are believed to take, as a share of the position's value."""
FROM_FILLS = {"direction", "entry_price", "exit_price", "quantity", "fees", "opened", "closed"}
PRICING = {"direction", "entry_price", "exit_price", "quantity", "fees", "multiplier"}
FIGURES = PRICING | FROM_FILLS | {"status", "pnl", "pnl_r", "stop_price", "fills"}


def contradiction(message: str) -> JournalError:
    return JournalError("contradiction", message)


def completed(trade: Trade, *, multiplier_stated: bool) -> Trade:
    """Work out `pnl` and `pnl_r` where the rest allows, and refuse figures that cannot all be true."""
    if trade.opened and trade.closed and _before(trade.closed, trade.opened):
        raise contradiction(
            f"The exit ({trade.closed:%Y-%m-%d %H:%M %Z}) is before the entry "
            f"({trade.opened:%Y-%m-%d %H:%M %Z}). Correct one of the times."
        )
    if trade.status != "closed":
        if trade.fills and trade.realised_pnl is None and len({fill.side for fill in trade.fills}) > 1:
            raise _needs_multiplier(trade)
        return trade
    if trade.pnl is not None:
        trade = _checked_pnl(trade, trade.pnl, multiplier_stated)
    elif (priced := trade.priced_pnl) is not None:
        trade = replace(trade, pnl=priced)
    elif trade.quantity and trade.move is not None:
        raise _needs_multiplier(trade)
    elif trade.move is None and trade.pnl_r is None:
        raise invalid("A closed trade needs its result. Give pnl, or entry_price and exit_price.")
    if trade.pnl_r is None:
        return replace(trade, pnl_r=trade.priced_r)
    _check_r(trade, trade.pnl_r)
    return trade


def disagreement(trade: Trade) -> str | None:
    """Why the stated result cannot be the one that the prices, the size and the multiplier give."""
    if trade.pnl is None or (priced := trade.priced_pnl) is None or _agrees(trade, priced - trade.pnl):
        return None
    return (
        f"{trade.quantity:f} {trade.direction} from {trade.entry_price:f} to {trade.exit_price:f} at "
        f"{trade.multiplier:f} a point comes to {priced:f}, but pnl is {trade.pnl:f}."
    )


def corrected(old: Trade, given: Mapping[str, Any]) -> Trade:
    """`old` with other values. A result that followed from the old ones is cleared, to be worked out anew."""
    changed = {name: value for name, value in given.items() if getattr(old, name) != value}
    new = replace(old, **changed)
    if old.fills and changed.keys() & FROM_FILLS:
        new = replace(new, fills=_corrected_fills(old, changed))
    if old.status == "open" and new.fills and changed.keys() & PRICING:
        return with_fills(new, new.fills)
    if "pnl" not in given and old.pnl is not None and changed.keys() & PRICING:
        new = replace(new, pnl=_carried_pnl(old, old.pnl, new, changed))
    if "pnl_r" not in given and changed.keys() & (PRICING | {"pnl", "stop_price"}):
        pnl = new.priced_pnl if new.pnl is None else new.pnl
        if new.stop_distance is not None:
            new = replace(new, pnl_r=None)
        elif old.pnl and old.pnl_r is not None and pnl is not None:  # the risk was stated as a ratio
            new = replace(new, pnl_r=tidy(old.pnl_r * pnl / old.pnl, 3))
        elif old.stop_distance is not None or pnl != old.pnl:
            new = replace(new, pnl_r=None)
    return new


def with_more_fills(trade: Trade, fills: Sequence[Fill]) -> Trade:
    """Add the fills that the trade lacks. Equal fills are counted, since brokers do repeat themselves."""
    present, new = list(own_fills(trade)), []
    unmatched = [_identity(fill) for fill in present]
    for fill in fills:
        if _identity(fill) in unmatched:
            unmatched.remove(_identity(fill))
        else:
            new.append(fill)
    if not new:
        return trade
    if trade.status == "closed":
        raise invalid(f"{trade.id} is closed. Record a new trade, or correct its fills with replace_fills.")
    return refilled(trade, present + new)


def refilled(trade: Trade, fills: Sequence[Fill]) -> Trade:
    new = with_fills(trade, tuple(sorted(fills, key=lambda fill: fill.time.timestamp())))
    if trade.direction not in (None, new.direction):
        raise contradiction(f"The trade is {trade.direction}, but its earliest fill is a {new.fills[0].side}.")
    return replace(new, pnl_r=None)


def with_exit(trade: Trade, exit: Fill, pnl: Decimal | None) -> Trade:
    """Take some or all off an open trade. `pnl` is the net of this exit."""
    fills, before = own_fills(trade), trade.realised_pnl or ZERO
    new = refilled(trade, [*fills, exit])
    if pnl is None:
        return new
    total = new.pnl if new.status == "closed" else new.realised_pnl
    if total is not None and new.status == "closed" and abs(total - pnl) <= CENT:
        return new  # the whole trade's result was given, and it agrees
    if total is not None and abs(total - before - pnl) <= CENT:
        return new
    leg = replace(trade, exit_price=exit.price, quantity=exit.quantity, fees=exit.fees)
    if total is not None and not _agrees(leg, total - before - pnl):
        raise contradiction(
            f"This exit comes to {total - before:f} by its price, but pnl is {pnl:f}. Give the net of this "
            "exit alone, or correct lot_size, fees or multiplier."
        )
    if total is None and sum(fill.side != exit.side for fill in fills) == 1:
        _check_sign(leg, pnl)
    costs = settle([*fills, replace(exit, profit=ZERO)], trade.multiplier).steps[-1].realised or ZERO
    return refilled(trade, [*fills, replace(exit, profit=tidy(before + pnl - costs))])


def own_fills(trade: Trade) -> tuple[Fill, ...]:
    """Its fills, or those that its prices stand for."""
    if trade.fills:
        return trade.fills
    if trade.direction is None or trade.quantity is None or trade.entry_price is None:
        raise invalid(f"{trade.id} has no direction, lot_size or entry_price. Give it those first.")
    entry = Fill(trade.began, entry_side(trade.direction), trade.quantity, trade.entry_price, trade.fees)
    if trade.exit_price is None or trade.closed is None:
        return (entry,)
    return entry, Fill(trade.closed, exit_side(trade.direction), trade.quantity, trade.exit_price)


def _identity(fill: Fill) -> object:
    return fill.time.timestamp(), fill.side, fill.quantity, fill.price


def _before(closed: datetime, opened: datetime) -> bool:
    """A close that is known only by its day may stand at the midnight before the entry."""
    same_day = closed.time() == datetime.min.time() and closed.date() == opened.astimezone(closed.tzinfo).date()
    return closed.timestamp() < opened.timestamp() and not same_day


def _needs_multiplier(trade: Trade) -> JournalError:
    return JournalError(
        "needs_multiplier",
        f"What a point of {trade.symbol} is worth for each lot is not known, so the result cannot be worked "
        "out. Give pnl as the broker shows it, or multiplier (1 for shares, 100 for an ounce-priced gold lot).",
    )


def _agrees(trade: Trade, shortfall: Decimal) -> bool:
    """Whether a result `shortfall` under the priced one is explained by rounding or by unstated costs."""
    value = abs((trade.entry_price or ZERO) * (trade.quantity or ZERO) * (trade.multiplier or ZERO))
    rounding = CENT + value / 100_000
    return -rounding <= shortfall <= (rounding if trade.fees is not None else max(value * USUAL_COSTS, Decimal(5)))


def _checked_pnl(trade: Trade, pnl: Decimal, multiplier_stated: bool) -> Trade:
    why = disagreement(trade)
    if why or trade.priced_pnl is None:
        _check_sign(trade, pnl)
    if why and multiplier_stated:
        raise contradiction(f"{why} Correct the one that is wrong, or leave pnl out.")
    usual = contract(trade.symbol)
    return replace(trade, multiplier=None) if why and usual and usual.multiplier == trade.multiplier else trade


def _check_sign(trade: Trade, pnl: Decimal) -> None:
    if (move := trade.move) is None or trade.entry_price is None:
        return
    gross = pnl + (trade.fees or ZERO)
    eaten = trade.fees is None and move <= abs(trade.entry_price) * USUAL_COSTS
    if (move < 0 < gross) or (gross < 0 < move and not eaten):
        raise contradiction(
            f"A {trade.direction} from {trade.entry_price:f} to {trade.exit_price:f} "
            f"{'loses' if move < 0 else 'gains'}, but pnl is {pnl:+f}. Correct the direction, a price or pnl; "
            "if costs or swap explain it, give them as fees (income is negative)."
        )


def _check_r(trade: Trade, stated: Decimal) -> None:
    if trade.pnl is not None and stated * trade.pnl < 0:
        raise contradiction(f"pnl is {trade.pnl:+f} but pnl_r is {stated:+f}. Correct one of the signs.")
    if (priced := trade.priced_r) is None or trade.move is None or trade.stop_distance is None:
        return
    gap = min(abs(stated - priced), abs(stated - trade.move / trade.stop_distance))
    if gap > Decimal("0.1") + abs(priced) / 10:
        raise contradiction(
            f"With the stop at {trade.stop_price:f} this is {priced:+f}R, but pnl_r is {stated:+f}. "
            "stop_price is the stop at entry. Correct it, or leave pnl_r out."
        )


def _carried_pnl(old: Trade, pnl: Decimal, new: Trade, changed: Mapping[str, Any]) -> Decimal | None:
    """What becomes of a result when the figures behind it are corrected."""
    moved = {name for name in changed.keys() & PRICING if getattr(old, name) is not None}
    if old.priced_pnl is not None and new.priced_pnl is not None and not disagreement(old):
        unstated = old.priced_pnl - pnl
        return new.priced_pnl - (ZERO if "fees" in changed and old.fees is None else unstated)
    if moved == {"fees"} and old.fees is not None and new.fees is not None:
        return pnl + old.fees - new.fees
    if new.multiplier is None and (usual := contract(new.symbol)):
        new = replace(new, multiplier=usual.multiplier)
    if not moved or (new.priced_pnl is not None and not disagreement(new)):
        return pnl
    raise invalid(
        f"Changing {', '.join(sorted(moved))} may change the result, which was given as {pnl:f} and cannot be "
        "worked out from the prices. Give pnl too, even if it stays the same."
    )


def _corrected_fills(old: Trade, changed: Mapping[str, Any]) -> tuple[Fill, ...]:
    """A side that has one fill can be corrected by the trade's own figures."""
    fills = list(old.fills)
    entries = [n for n, fill in enumerate(fills) if fill.side == fills[0].side]
    exits = [n for n, fill in enumerate(fills) if fill.side != fills[0].side]
    places = {
        "entry_price": (entries, "price"),
        "opened": (entries, "time"),
        "exit_price": (exits, "price"),
        "closed": (exits, "time"),
    }
    for name in changed.keys() & FROM_FILLS:
        which, field = places.get(name, ([], ""))
        if len(which) == 1:
            fills[which[0]] = replace(fills[which[0]], **{field: changed[name]})
        elif name == "fees":
            others = sum((fill.fees or ZERO for fill in fills[:-1]), ZERO)
            fills[-1] = replace(fills[-1], fees=changed[name] - others)
        elif name == "quantity" and len(entries) == 1 and (old.status == "open" or len(exits) == 1):
            for n in entries if old.status == "open" else entries + exits:
                fills[n] = replace(fills[n], quantity=changed[name])
        else:
            raise invalid(
                f"{name} of {old.id} follows from its {len(fills)} fills. To correct them, send the whole list "
                "as fills with replace_fills; get_trade_reflection shows it."
            )
    return tuple(fills)
