"""Changing a trade: corrections, more fills and exits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from ..consistency import CENT, agrees, check_sign, contradiction, disagreement, follows_fills
from ..errors import invalid
from ..fill import ZERO, Fill, entry_side, exit_side, settle
from ..trade import Trade, with_fills
from ..values import tidy

FROM_FILLS = {"direction", "entry_price", "exit_price", "quantity", "fees", "opened", "closed"}
PRICING = {"direction", "entry_price", "exit_price", "quantity", "fees", "multiplier"}
FIGURES = PRICING | FROM_FILLS | {"status", "pnl", "pnl_r", "stop_price", "fills"}


def corrected(old: Trade, given: Mapping[str, Any]) -> Trade:
    """`old` with other values. A result that followed from the old ones is cleared, to be worked out anew."""
    changed = {name: value for name, value in given.items() if getattr(old, name) != value}
    new = replace(old, **changed)
    if old.fills and changed.keys() & FROM_FILLS:
        new = replace(new, fills=_corrected_fills(old, changed))
    if old.status == "open" and new.fills and changed.keys() & PRICING:
        return with_fills(new, new.fills)
    if "pnl" not in given and not changed.keys() & PRICING and given.keys() & PRICING and disagreement(old):
        return replace(new, pnl=None, pnl_r=given.get("pnl_r"))  # a price that was changed by hand is confirmed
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
    """Add the fills that the trade lacks, and fees to those that it has. Equal fills are counted, since
    brokers do repeat themselves."""
    present, new = list(own_fills(trade)), []
    unmatched = dict(enumerate(present))
    for fill in fills:
        n = next((n for n, had in unmatched.items() if _alike(had, fill) and had.price == fill.price), None)
        if n is None:
            new.append(fill)
        elif unmatched.pop(n) and fill.fees is not None:
            present[n] = replace(present[n], fees=fill.fees)
    if not new and tuple(present) == own_fills(trade):
        return trade
    if new and trade.status == "closed":
        raise invalid(f"{trade.id} is closed. Record a new trade, or give correction to mend one of its fills.")
    for fill in new:
        refuse_lookalike(unmatched.values(), fill)
    return refilled(trade, present + new)


def refuse_lookalike(present: Iterable[Fill], fill: Fill) -> None:
    """A mistyped fill that is sent again with the right price must not count twice."""
    if had := next((had for had in present if _alike(had, fill) and had.price != fill.price), None):
        raise invalid(
            f"There is already a {had.side} of {had.quantity:f} at that time, at {had.price:f}. "
            "If that was a slip, repeat this with correction. If this is another, give it its own time."
        )


def with_mended_fills(trade: Trade, fills: Sequence[Fill]) -> Trade:
    """Each fill takes the place of the one on its side at its time."""
    present = list(own_fills(trade))
    for fill in fills:
        same = [n for n, had in enumerate(present) if _when(had) == _when(fill)]
        if len(same) != 1:
            raise invalid(
                f"{trade.id} has {len(same)} {fill.side}s at {fill.time:%Y-%m-%d %H:%M:%S}, so there is no one "
                "fill to correct. Send the whole list with replace_fills; get_trade_reflection shows it."
            )
        had = present[same[0]]
        present[same[0]] = replace(fill, fees=had.fees if fill.fees is None else fill.fees, id=had.id)
    return refilled(trade, present)


def without_exit(trade: Trade, at: datetime | None) -> tuple[Trade, Fill]:
    """The trade less its exit at that time or, if it has none then, its last exit; and that exit."""
    fills = own_fills(trade)
    exits = [n for n, fill in enumerate(fills) if fill.side != fills[0].side]
    if not exits:
        raise invalid(f"{trade.id} has no exit to correct. Leave correction out to record one.")
    n = max(exits, key=lambda n: (at is not None and fills[n].time.timestamp() == at.timestamp(), n))
    return refilled(trade, fills[:n] + fills[n + 1 :]), fills[n]


def refilled(trade: Trade, fills: Sequence[Fill]) -> Trade:
    """In time order. A fill that is known only by its day comes after those of that day that were told before it."""
    places: list[float] = []
    latest: dict[date, float] = {}
    for fill in fills:
        day, at = fill.time.astimezone(fills[-1].time.tzinfo).date(), fill.time.timestamp()
        latest[day] = max(at, latest.get(day, at))
        places.append(latest[day] if fill.time.time() == time.min else at)
    new = with_fills(trade, tuple(fills[n] for n in sorted(range(len(fills)), key=places.__getitem__)))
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
    if total is not None and not agrees(leg, total - before - pnl):
        raise contradiction(
            f"This exit comes to {total - before:f} by its price, but pnl is {pnl:f}. Give the net of this "
            "exit alone, or correct lot_size, fees or multiplier."
        )
    if total is None and sum(fill.side != exit.side for fill in fills) == 1:
        check_sign(leg, pnl)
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


def _when(fill: Fill) -> object:
    return fill.time.timestamp(), fill.side


def _alike(one: Fill, other: Fill) -> bool:
    return one.quantity == other.quantity and _when(one) == _when(other)


def _carried_pnl(old: Trade, pnl: Decimal, new: Trade, changed: Mapping[str, Any]) -> Decimal | None:
    """What becomes of a result when the figures behind it are corrected."""
    moved = {name for name in changed.keys() & PRICING if getattr(old, name) is not None}
    if old.fills and all(fill.profit is None for fill in old.fills) and follows_fills(old, "pnl", *PRICING):
        return with_fills(new, new.fills).pnl
    if old.priced_pnl is not None and new.priced_pnl is not None and not disagreement(old):
        unstated = old.priced_pnl - pnl
        return new.priced_pnl - (ZERO if "fees" in changed and old.fees is None else unstated)
    if moved == {"fees"} and old.fees is not None and new.fees is not None:
        return pnl + old.fees - new.fees
    if new.multiplier is None:
        new = replace(new, multiplier=new.usual_multiplier)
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
                f"{name} of {old.id} follows from its {len(fills)} fills. Give the right exit_price or fill with "
                "correction, or the whole list with replace_fills; get_trade_reflection shows it."
            )
    return tuple(fills)
