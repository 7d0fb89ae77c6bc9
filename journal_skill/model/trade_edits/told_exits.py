"""Exits that were told with their net result. Each keeps it as its `profit`, which holds any costs not stated."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from ..consistency import agrees
from ..fill import ZERO, Fill, settle
from ..trade import Trade
from ..values import tidy
from .edits import CALL


def carried_nets(
    old: Trade, fills: Sequence[Fill], multiplier: Decimal | None, *, all_costs: bool = False
) -> tuple[Fill, ...]:
    """`fills` are the trade's own, corrected. A net that the prices bore out follows them, and costs that it already
    held do not come off again. `all_costs`: the fees are now those of the whole trade, so no others are left."""
    told = [n for n, fill in enumerate(old.fills) if _has_told_net(old, fill) and fills[n].profit is not None]
    if not told:
        return tuple(fills)
    carried = list(fills)
    gross, new_gross = gross_by_prices(old.fills, old.multiplier), gross_by_prices(fills, multiplier)
    costs, new_costs = _costs(old.fills), _costs(fills)
    for n in told:
        exit, was, now = old.fills[n], gross[n], new_gross[n]
        profit = (exit.profit or ZERO) + (new_costs[n] - costs[n] if exit.fees is None else ZERO)
        if was is None or now is None or not agrees(as_part(old, exit), was - (exit.profit or ZERO)):
            carried[n] = replace(fills[n], profit=tidy(profit))
        else:
            carried[n] = replace(fills[n], profit=None if all_costs else tidy(profit + now - was))
    return tuple(carried)


def as_part(trade: Trade, exit: Fill) -> Trade:
    """The part of a trade that this exit closes."""
    return replace(trade, exit_price=exit.price, quantity=exit.quantity, fees=exit.fees)


def gross_by_prices(fills: Sequence[Fill], multiplier: Decimal | None) -> list[Decimal | None]:
    """What each fill realises by its price, before costs."""
    return [*_realised([replace(fill, fees=None, profit=None) for fill in fills], multiplier)]


def _costs(fills: Sequence[Fill]) -> list[Decimal]:
    """The stated fees that each exit bears: its own, and those of the entries that it closes."""
    return [-(net or ZERO) for net in _realised([replace(fill, profit=ZERO) for fill in fills], None)]


def _realised(fills: Sequence[Fill], multiplier: Decimal | None) -> Iterator[Decimal | None]:
    for before, after in pairwise([ZERO, *(step.realised for step in settle(fills, multiplier).steps)]):
        yield None if before is None or after is None else after - before


def _has_told_net(trade: Trade, fill: Fill) -> bool:
    """A broker's profit is before costs, and is its own."""
    told = trade.source is None or (fill.id or "").startswith(CALL)
    return fill.profit is not None and told and trade.opened is not None
