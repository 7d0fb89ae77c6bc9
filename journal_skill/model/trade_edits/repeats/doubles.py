"""Whether a call that is no plain retry may still tell of what is recorded, as when it brings the broker's net."""

from dataclasses import replace
from datetime import tzinfo
from decimal import Decimal

from ...consistency import CENT
from ...costs import allowance
from ...fill import ZERO, Fill
from ...instruments.currencies import counts_as
from ...instruments.instrument import ONE
from ...trade import Trade
from ...values import is_bare_date
from ..told import Told, is_told_exit
from ..told_exits import as_part
from .retries import RETRY, is_same, looks_alike

OF_THE_RESULT = ("pnl", "pnl_r", "fees", "multiplier")


def may_be_recorded(recorded: Trade, new: Trade, told: Told, zone: tzinfo) -> bool:
    """`new` is the closed trade that the call would make."""
    return _may_be_then(recorded, new, told, zone) and _agrees_but_for_costs(recorded, new, told)


def exit_told_as_trade(recorded: Trade, new: Trade, told: Told, zone: tzinfo) -> Fill | None:
    """Of a trade that was closed in parts, the exit that this may be."""
    exits = recorded.exits
    for fill in reversed(exits if len(exits) > 1 and new.quantity else []):
        if may_be_recorded(replace(as_part(recorded, fill), closed=fill.time, pnl=None), new, told, zone):
            return fill
    return None


def exit_lacking_costs(trade: Trade, told: Told, zone: tzinfo) -> Fill | None:
    """A part that was told today, of this size and price, to which this call may be adding its fees or its net."""
    said = told.details
    if told.correction:
        return None
    since, part = told.retried_since(zone), said.without("fees")
    for fill in reversed(trade.fills):
        is_like = is_told_exit(fill, part) and fill.profit is None
        is_recent = trade.status == "closed" or fill.time >= since
        if is_like and is_recent and fill.id != told.fill_id:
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
    mine, theirs = (trade.priced_pnl if trade.pnl is None else trade.pnl for trade in (one, other))
    if not priced or mine is None or theirs is None:
        return len(priced) == 2
    if not counts_as(*sorted((one.currency or "", other.currency or ""), key=len)):
        dollars = mine / allowance(one).per_dollar, theirs / allowance(other).per_dollar
        is_about = one.quantity == other.quantity and abs(dollars[0] - dollars[1]) <= max(map(abs, dollars)) / 2
        return mine != theirs and (len(priced) == 2 or is_about)  # a result that is converted is another amount
    return abs(mine - theirs) <= _most_costs(priced[0], exactly=len(priced) == 1)


def _most_costs(trade: Trade, *, exactly: bool) -> Decimal:
    """`exactly` takes its fees for all its costs, if it states any."""
    size = trade.quantity or ZERO
    value = abs(trade.entry_price or ZERO) * size * (trade.multiplier or trade.instrument.likely_size(size) or ONE)
    return trade.fees if exactly and trade.fees else allowance(trade).on(size, value)
