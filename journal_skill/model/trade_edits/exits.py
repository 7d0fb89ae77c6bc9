"""Closing a trade, whole or in parts, and correcting its exits."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from ..consistency import CENT, ROUGHLY, agrees, check_sign, contradiction
from ..errors import JournalError, invalid
from ..fill import ZERO, Fill, exit_side, gross_by_prices, settle
from ..instruments.currencies import PENNY
from ..trade import Details, Trade
from ..values import tidy
from .corrections import corrected
from .edits import Close, CorrectExit
from .fills import own_fills, refilled, refuse_lookalike
from .pricing import Pricing, pnl_of_later_exit, priced, priced_by_exit, refuse_unclear_result, result_of
from .told_exits import as_part


def closed(trade: Trade, edit: Close, pricing: Pricing) -> Trade:
    if trade.status != "open":
        raise invalid(f"{trade.id} is not open, so it cannot be closed.")
    pricing = replace(pricing, is_answered=edit.names_currency and trade.currency != "GBX")
    refuse_unclear_result(trade, edit, pricing)
    trade, pnl = priced_by_exit(trade, edit, pricing), pnl_of_later_exit(trade, edit, pricing)
    if _needs_no_fills(trade, edit):
        outcome = Details(exit_price=edit.price, quantity=edit.quantity, fees=edit.fees, pnl=edit.pnl, pnl_r=edit.pnl_r)
        trade = replace(trade, status="closed", closed=edit.time, **outcome.stated())
        return replace(priced(trade, result_of(trade), pricing), realised_pnl=None)
    if edit.price is None:
        raise invalid(f"{trade.id} is entered or closed in parts, so each exit needs its exit_price.")
    trade = priced(trade, "from prices" if edit.pnl is None else "given", pricing)
    position = settle(own_fills(trade), None)
    size = edit.quantity or position.steps[-1].held
    exit = Fill(edit.time, exit_side(position.direction), size, edit.price, edit.fees, id=edit.fill_id)
    if edit.timed:
        refuse_lookalike(trade.fills, exit)
    trade = _with_exit(trade, exit, pnl)
    return replace(trade, pnl_r=edit.pnl_r) if trade.status == "closed" else trade


def with_corrected_exit(trade: Trade, edit: CorrectExit, pricing: Pricing) -> Trade:
    rest, was = _without_exit(trade, edit.time)
    fees = was.fees if edit.fees is None else edit.fees
    exit = Fill(edit.time or was.time, was.side, edit.quantity or was.quantity, edit.price, fees, id=was.id)
    if edit.pnl is None and exit == replace(was, profit=None):
        return corrected(trade, edit.along_with, pricing)
    if edit.pnl is None and was.profit is not None:
        raise invalid("The result of that exit was given, and does not follow from its price. Give its pnl too.")
    return _with_exit(corrected(rest, edit.along_with, pricing), exit, edit.pnl)


def _needs_no_fills(trade: Trade, edit: Close) -> bool:
    """One entry and one exit are told by the trade's own figures, unless each has its own fees."""
    whole = edit.quantity is None or trade.quantity in (None, edit.quantity)
    has_own = edit.fees is not None or (edit.pnl is not None and trade.multiplier == PENNY)
    two_fees = trade.fees is not None and has_own and bool(trade.quantity) and edit.price is not None
    return whole and not trade.fills and not two_fees


def _without_exit(trade: Trade, at: datetime | None) -> tuple[Trade, Fill]:
    """The trade less its exit at that time or, if it has none then, its last exit; and that exit."""
    fills = own_fills(trade)
    exits = [n for n, fill in enumerate(fills) if fill.side != fills[0].side]
    if not exits:
        raise invalid(f"{trade.id} has no exit to correct. Leave correction out to record one.")
    n = max(exits, key=lambda n: (at is not None and fills[n].time.timestamp() == at.timestamp(), n))
    return refilled(trade, fills[:n] + fills[n + 1 :]), fills[n]


def _with_exit(trade: Trade, exit: Fill, pnl: Decimal | None) -> Trade:
    """Take some or all off an open trade. `pnl` is the net of this exit."""
    fills, before = own_fills(trade), trade.realised_pnl or ZERO
    new = refilled(trade, [*fills, exit])
    if pnl is None:
        return new
    total = new.pnl if new.status == "closed" else new.realised_pnl
    part = as_part(trade, exit)
    if total is None:
        if sum(fill.side != exit.side for fill in fills) == 1:
            check_sign(part, pnl)
    elif abs(total - before - pnl) <= CENT or (new.status == "closed" and abs(total - pnl) <= CENT):
        return new  # the prices give it, for this exit or for the whole trade
    elif not agrees(part, total - before - pnl):
        raise contradiction(
            f"This exit comes to {total - before:f} by its price, but pnl is {pnl:f}. Give the net of this "
            "exit alone, or correct lot_size, fees or multiplier."
        )
    if new.status == "closed" and before and _may_be_whole(new, before, pnl):
        raise JournalError(
            "ambiguous",
            f"Earlier exits of {trade.id} made {before:f}, so {pnl:f} looks like the net of the whole trade. If it is, "
            f"give pnl {pnl - before:f}, the net of this exit alone. If it is this exit's, give its "
            f"{'multiplier' if trade.multiplier is None else 'fees'} too.",
        )
    costs = settle([*fills, replace(exit, profit=ZERO)], trade.multiplier).steps[-1].realised or ZERO
    return refilled(trade, [*fills, replace(exit, profit=tidy(before + pnl - costs))])


def _may_be_whole(closed: Trade, before: Decimal, pnl: Decimal) -> bool:
    """Whether the last exit's `pnl` fits the whole trade better than that exit. Without a multiplier, what the
    earlier exits made shows about what this one did."""
    if closed.pnl is not None:
        shortfall = closed.pnl - pnl
        return abs(shortfall) < abs(shortfall - before) and agrees(replace(closed, fees=None), shortfall)
    *earlier, last = (points or ZERO for points in gross_by_prices(closed.fills, Decimal(1)))
    return bool(sum(earlier)) and abs(before + before * last / sum(earlier) - pnl) <= ROUGHLY * abs(before)
