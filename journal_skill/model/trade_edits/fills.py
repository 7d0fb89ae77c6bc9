"""Adding, correcting and replacing a trade's fills."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, time

from ..consistency import contradiction
from ..errors import invalid
from ..fill import Fill, entry_side, exit_side
from ..trade import Details, Trade, with_fills
from .edits import AddFills, CorrectFills, FillsEdit
from .pricing import Pricing, Result, priced, priced_by_pnl
from .told_exits import carried_nets


def filled(trade: Trade, edit: FillsEdit, pricing: Pricing) -> Trade:
    """The fills decide the prices, the size and the times."""
    fills, stated = edit.fills, edit.stated
    if stated.fees is not None and all(fill.fees is None for fill in fills):
        fills, stated = (*fills[:-1], replace(fills[-1], fees=stated.fees)), replace(stated, fees=None)
    trade = replace(
        trade, direction=stated.direction or trade.direction, multiplier=stated.multiplier or trade.multiplier
    )
    merge = _merger(edit)
    unpriced = merge(trade, fills)
    money = priced(unpriced, _result(unpriced, stated), pricing)
    trade = merge(replace(trade, currency=money.currency, multiplier=money.multiplier), fills)
    _check_against_fills(trade, stated)
    trade = replace(trade, **stated.only("pnl", "pnl_r").stated())
    return trade if stated.pnl is None else priced_by_pnl(trade, pricing)


def _merger(edit: FillsEdit) -> Callable[[Trade, Sequence[Fill]], Trade]:
    if isinstance(edit, AddFills):
        return _with_more_fills
    return _with_mended_fills if isinstance(edit, CorrectFills) else refilled


def _result(trade: Trade, stated: Details) -> Result:
    if stated.pnl is not None:
        return "given"
    return "from prices" if len({fill.side for fill in trade.fills}) > 1 else None


def _check_against_fills(trade: Trade, stated: Details) -> None:
    for name, value in stated.only("entry_price", "exit_price", "quantity", "fees").stated().items():
        actual = getattr(trade, name)
        if actual is not None and abs(actual - value) > abs(value) / 1000:
            raise contradiction(f"The fills give {name} {actual:f}, not {value:f}. Leave {name} out.")
    if trade.status != "closed" and (stated.pnl is not None or stated.pnl_r is not None):
        raise contradiction("The fills leave the position open, so it has no pnl yet. Add the last exit.")


def _with_more_fills(trade: Trade, fills: Sequence[Fill]) -> Trade:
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
    return refilled(trade, [*carried_nets(trade, present, trade.multiplier), *new])


def _with_mended_fills(trade: Trade, fills: Sequence[Fill]) -> Trade:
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
    return refilled(trade, carried_nets(trade, present, trade.multiplier))


def refuse_lookalike(present: Iterable[Fill], fill: Fill) -> None:
    """A mistyped fill that is sent again with the right price must not count twice."""
    if had := next((had for had in present if _alike(had, fill) and had.price != fill.price), None):
        raise invalid(
            f"There is already a {had.side} of {had.quantity:f} at that time, at {had.price:f}. "
            "If that was a slip, repeat this with correction. If this is another, give it its own time."
        )


def refilled(trade: Trade, fills: Sequence[Fill]) -> Trade:
    """In time order. A fill that is known only by its day comes after those of that day that were told before it."""
    places: list[float] = []
    latest: dict[date, float] = {}
    for fill in fills:
        day, at = fill.time.astimezone(fills[-1].time.tzinfo).date(), fill.time.timestamp()
        latest[day] = max(at, latest.get(day, at))
        places.append(latest[day] if fill.time.time() == time.min else at)
    in_order = tuple(fills[n] for n in sorted(range(len(fills)), key=places.__getitem__))
    if trade.direction and (first := in_order[0]).side != entry_side(trade.direction):
        raise contradiction(
            f"The trade is {trade.direction}, but its earliest fill is a {first.side}, at {first.time:%Y-%m-%d %H:%M}. "
            "An exit cannot come before the entry."
        )
    return replace(with_fills(trade, in_order), pnl_r=None)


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
