"""Exits that were told with their net result. Each keeps it as its `profit`, which holds any costs not stated."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from ..consistency import agrees
from ..fill import ZERO, Fill, gross_by_prices, stated_costs
from ..trade import Trade
from ..values import tidy


def carried_nets(
    old: Trade, fills: Sequence[Fill], multiplier: Decimal | None, *, all_costs: bool = False
) -> tuple[Fill, ...]:
    """`fills` are the trade's own, corrected. A net that the prices bore out follows them, and costs that it already
    held do not come off again. `all_costs`: the fees are now those of the whole trade, so no others are left."""
    told = [n for n, fill in enumerate(old.fills) if old.has_told_net(fill) and fills[n].profit is not None]
    if not told:
        return tuple(fills)
    carried = list(fills)
    gross, new_gross = gross_by_prices(old.fills, old.multiplier), gross_by_prices(fills, multiplier)
    costs, new_costs = stated_costs(old.fills), stated_costs(fills)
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
    return replace(trade, exit_price=exit.price, quantity=exit.quantity, fees=exit.fees, fills=())
