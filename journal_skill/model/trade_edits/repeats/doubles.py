"""Whether a call that is no plain retry may still tell of what is recorded, as when it brings the broker's net."""

from dataclasses import replace
from datetime import tzinfo

from ...consistency import CENT
from ...costs import allowance
from ...fill import CALL, ZERO, Fill
from ...instruments.instrument import ONE
from ...trade import Trade
from ...values import is_bare_date
from ..told import Told
from ..told_exits import as_part
from .retries import RETRY, is_same, looks_alike

OF_THE_RESULT = ("pnl", "pnl_r", "fees", "multiplier")


def may_be_recorded(recorded: Trade, new: Trade, told: Told, zone: tzinfo) -> bool:
    """`new` is the closed trade that the call would make. It may be the whole of `recorded`, or one of its parts."""
    exits = [fill for fill in recorded.fills if fill.side != recorded.fills[0].side]
    parts = [replace(as_part(recorded, fill), closed=fill.time, pnl=None) for fill in exits if len(exits) > 1]
    is_priced = new.exit_price is not None and new.quantity is not None
    return any(
        _may_be_then(trade, new, told, zone) and _agrees_but_for_costs(trade, new, told)
        for trade in (recorded, *parts * is_priced)
    )


def exit_lacking_costs(trade: Trade, told: Told) -> Fill | None:
    """A part that was just told, of this size and price, to which this call may be adding its fees or its net."""
    said = told.details
    if told.correction or said.closed:
        return None
    for fill in reversed(trade.fills):
        is_like = (fill.quantity, fill.price) == (said.quantity, said.exit_price) and fill.profit is None
        is_recent = trade.status == "closed" or told.now - fill.time <= RETRY
        if is_like and is_recent and (fill.id or "").startswith(CALL) and fill.id != told.fill_id:
            priced = as_part(trade, fill).priced_pnl
            other_net = said.pnl is not None and priced is not None and abs(priced - said.pnl) > CENT
            return fill if other_net or (said.fees and fill.fees is None) else None
    return None


def _may_be_then(recorded: Trade, new: Trade, told: Told, zone: tzinfo) -> bool:
    """Of two on one day. A trade that was just told with no time bears the time of its telling. But the same call
    with a time of its own is how a second such trade is recorded."""
    said = told.details
    then, now = recorded.latest_moment, new.latest_moment
    if is_bare_date(then, zone) or is_bare_date(now, zone) or not (said.closed or said.fills or said.opened):
        return True
    if now == then:
        return not said.opened or recorded.opened in (None, said.opened)
    says_more = bool(said.fills) or new.pnl not in (None, recorded.pnl)
    return says_more and now < then and told.now - RETRY <= then <= told.now


def _agrees_but_for_costs(recorded: Trade, new: Trade, told: Told) -> bool:
    said = told.details.without("opened", "closed", "fills", *OF_THE_RESULT)
    alike = replace(new, opened=None, currency=recorded.currency)
    return looks_alike(recorded, alike, said) and is_same(recorded, alike, said, "") and _is_one_result(recorded, new)


def _is_one_result(one: Trade, other: Trade) -> bool:
    """Of two that differ in no price or size. One of them must have its prices, as many trades make about as much."""
    priced = [trade for trade in (one, other) if trade.move is not None and trade.quantity]
    if one.pnl is None or other.pnl is None:
        return len(priced) == 2
    if one.currency != other.currency:
        return len(priced) == 2 and one.pnl != other.pnl  # a result that is converted is another amount
    if not priced:
        return False
    trade, size = priced[0], priced[0].quantity or ZERO
    value = abs(trade.entry_price or ZERO) * size * (trade.multiplier or trade.instrument.likely_size(size) or ONE)
    return abs(one.pnl - other.pnl) <= allowance(trade).on(size, value)
