"""Correcting a trade's values, and what then becomes of its fills and its result."""

from collections.abc import Set
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ..consistency import AS_RECORDED, disagreement, follows_fills
from ..errors import invalid
from ..fill import ZERO, Fill
from ..trade import Trade, with_fills
from ..values import tidy
from .edits import FROM_FILLS, PRICING, Correct
from .pricing import Pricing, priced, refuse_multiplier_of_account, result_of
from .repricing import converted, following_currency, following_exits, following_symbol
from .told_currency import for_prices, for_result, with_currency_of_pnl
from .told_exits import carried_nets

NEVER_CLEARED = PRICING | FROM_FILLS | {"symbol", "status", "currency"}
IN_A_FILL = {"entry_price": "price", "exit_price": "price", "opened": "time", "closed": "time", "quantity": "quantity"}


def corrected(old: Trade, edit: Correct, pricing: Pricing) -> Trade:
    edit = for_prices(old, edit, pricing)
    old, edit = for_result(old, edit, pricing), with_currency_of_pnl(old, edit, pricing)
    new = carried_through(converted(old, edit.values, pricing.settings.base_currency), edit)
    if edit.values.multiplier or edit.values.currency:
        refuse_multiplier_of_account(new, pricing)
    return new if new.quantity == old.quantity else priced(new, result_of(new), pricing)


def carried_through(old: Trade, edit: Correct) -> Trade:
    """A result that followed from the old values is worked out anew, or cleared so that it will be."""
    if needed := edit.cleared & NEVER_CLEARED:
        raise invalid(f"{min(needed)} cannot be removed. Give its right value instead.")
    values: dict[str, Any] = edit.values.stated() | dict.fromkeys(edit.cleared)
    new = replace(old, **{name: value for name, value in values.items() if getattr(old, name) != value})
    new = following_exits(old, following_currency(old, following_symbol(old, new, values.keys()), values.keys()))
    changed = {name for name in (*values, "multiplier") if getattr(old, name) != getattr(new, name)}
    if old.fills and changed & FROM_FILLS:
        new = replace(new, fills=_corrected_fills(old, new, changed & FROM_FILLS))
    if changed & PRICING:
        new = replace(new, fills=carried_nets(old, new.fills, new.multiplier, all_costs="fees" in changed))
    if "fees" in changed:
        new = replace(new, fills=tuple(map(_with_no_further_fees, new.fills)))
    if old.status == "open" and new.fills and changed & PRICING:
        return with_fills(new, new.fills)
    if "pnl" in values:  # which settles an earlier change by hand
        new = replace(new, extra={name: value for name, value in new.extra.items() if name != AS_RECORDED})
    return _with_result(old, new, values.keys(), changed)


def _with_no_further_fees(fill: Fill) -> Fill:
    """Once those of the whole trade are stated, an exit that was told without any has none of its own."""
    is_bare = fill.is_told and fill.fees is None and fill.profit is None
    return replace(fill, fees=ZERO) if is_bare else fill


def _with_result(old: Trade, new: Trade, stated: Set[str], changed: Set[str]) -> Trade:
    if "pnl" not in stated:
        only_renamed = changed & PRICING == {"multiplier"} and new.multiplier is None and "symbol" not in changed
        if changed & PRICING and not only_renamed and old.pnl is not None:
            new = replace(new, pnl=_carried_pnl(old, old.pnl, new, changed))
        elif stated & PRICING and disagreement(old):  # a price that was changed by hand is confirmed
            return replace(new, pnl=None, pnl_r=new.pnl_r if "pnl_r" in stated else None)
    if "pnl_r" not in stated and changed & (PRICING | {"pnl", "stop_price"}):
        return replace(new, pnl_r=_carried_r(old, new))
    return new


def _carried_r(old: Trade, new: Trade) -> Decimal | None:
    """An R that the stop gave is cleared. One that was stated keeps its ratio to the result."""
    stop_removed = old.stop_distance is not None and new.stop_price is None
    if new.stop_distance is not None or stop_removed:
        return None
    pnl = new.priced_pnl if new.pnl is None else new.pnl
    if old.pnl and old.pnl_r is not None and pnl is not None:
        return tidy(old.pnl_r * pnl / old.pnl, 3)
    return old.pnl_r if old.stop_distance is None and pnl == old.pnl else None


def _carried_pnl(old: Trade, pnl: Decimal, new: Trade, changed: Set[str]) -> Decimal | None:
    """What becomes of a result when the figures behind it are corrected."""
    if old.fills and all(fill.profit is None for fill in old.fills) and follows_fills(old, "pnl", *PRICING):
        return with_fills(new, new.fills).pnl
    if old.priced_pnl is not None and new.priced_pnl is not None and not disagreement(old):
        if "fees" in changed and not old.states_costs:
            return _exactly_priced(new)
        return new.priced_pnl - (old.priced_pnl - pnl)
    return _carried_brokers_pnl(old, pnl, new, {name for name in changed & PRICING if getattr(old, name) is not None})


def _exactly_priced(trade: Trade) -> Decimal | None:
    """An average price is rounded, and the fills are not."""
    by_fills = trade.fills and all(fill.profit is None for fill in trade.fills) and follows_fills(trade, *PRICING)
    return with_fills(trade, trade.fills).pnl if by_fills else trade.priced_pnl


def _carried_brokers_pnl(old: Trade, pnl: Decimal, new: Trade, moved: Set[str]) -> Decimal:
    """One that the old prices did not give stands only where the correction cannot have changed it."""
    old, new = (replace(trade, multiplier=trade.multiplier or trade.usual_multiplier) for trade in (old, new))
    explained = new.priced_pnl is not None and not disagreement(new)
    if moved == {"fees"} and old.fees is not None and new.fees is not None:
        return pnl if explained and disagreement(old) else pnl + old.fees - new.fees
    if not moved or explained:
        return pnl
    raise invalid(
        f"Changing {', '.join(sorted(moved))} may change the result, which was given as {pnl:f} and cannot be "
        "worked out from the prices. Give pnl too, even if it stays the same."
    )


def _corrected_fills(old: Trade, new: Trade, changed: Set[str]) -> tuple[Fill, ...]:
    """A side that has one fill can be corrected by the trade's own figures."""
    fills = list(old.fills)
    for name in sorted(changed):
        value = getattr(new, name)
        if name == "fees":
            fills[-1] = replace(fills[-1], fees=value - sum(fill.fees or ZERO for fill in fills[:-1]))
            continue
        for n in _fills_behind(old, name):
            fills[n] = replace(fills[n], **{IN_A_FILL[name]: value})
    return tuple(fills)


def _fills_behind(trade: Trade, name: str) -> list[int]:
    """The places of the fills whose own price, time or quantity this figure is."""
    entries = [n for n, fill in enumerate(trade.fills) if fill.side == trade.fills[0].side]
    exits = [n for n, fill in enumerate(trade.fills) if fill.side != trade.fills[0].side]
    if name in ("entry_price", "opened") and len(entries) == 1:
        return entries
    if name in ("exit_price", "closed") and len(exits) == 1:
        return exits
    if name == "quantity" and len(entries) == 1 and (trade.status == "open" or len(exits) == 1):
        return entries if trade.status == "open" else entries + exits
    raise invalid(
        f"{name} of {trade.id} follows from its {len(trade.fills)} fills. Give remember_trade the right exit_price "
        "or fill with correction, or the whole list with replace_fills; get_trade_reflection shows it."
    )
