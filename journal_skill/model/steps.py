"""What each exit of a trade made, so that it can count on its own day."""

from dataclasses import replace
from datetime import tzinfo
from decimal import Decimal
from typing import NamedTuple

from .consistency import CENT
from .errors import JournalError
from .fill import ZERO, Fill, settle
from .trade import Trade
from .trading_day import DayStart


class Step(NamedTuple):
    """One fill of a trade that has several."""

    time: float
    day: int
    price: float
    change: float
    """In the quantity held: an exit's is negative."""
    held: float
    made: float | None
    """What an exit realised, net of its costs and of those of the entries that it closed."""
    cost: float | None
    has_costs: bool = False
    """Whether what an exit made is after its costs, as its net or its fees were told."""


def steps_of(trade: Trade, time: float, start: DayStart, zone: tzinfo) -> list[Step]:
    """Empty for a trade with one entry and one exit. `time` is its close or, while it is open, its entry.

    The page's result is what counts, so the last exit takes up whatever the fills leave unexplained."""
    closed = trade.status == "closed"
    steps = _from_fills(trade, start, zone) if len(trade.fills) > (2 if closed and trade.opened else 1) else []
    result = trade.pnl if closed else trade.realised_pnl
    exits = [n for n, step in enumerate(steps) if step.change < 0]
    if closed and not exits:
        return []
    if result is None:
        return [step._replace(made=None) for step in steps] if closed else steps
    if not exits:  # a result that was typed on an open trade
        held = steps[-1].held if steps else float(trade.quantity or 0)
        return [*steps, Step(time, start.day_of(time, zone), 0, 0, held, float(result), None)]
    steps = _net_if_told(steps, trade, result)
    *earlier, last = (steps[n] for n in exits)
    last = last._replace(made=float(result - sum(Decimal(repr(step.made or 0)) for step in earlier)))
    steps[exits[-1]] = _closing(last, earlier, trade, time, start.day_of(time, zone)) if closed else last
    return steps


def _net_if_told(steps: list[Step], trade: Trade, result: Decimal) -> list[Step]:
    """A result that its fills do not give was told for the whole trade."""
    is_told = trade.source is None and abs(float(result) - sum(step.made or 0 for step in steps)) > CENT
    return [step._replace(has_costs=True) for step in steps] if is_told else steps


def _closing(last: Step, earlier: list[Step], trade: Trade, time: float, day: int) -> Step:
    cost = None if trade.fees is None else float(trade.fees) - sum(step.cost or 0 for step in earlier)
    return last._replace(time=time, day=day, cost=cost)


def _from_fills(trade: Trade, start: DayStart, zone: tzinfo) -> list[Step]:
    # Fees that were told with an exit are that exit's alone. Any others may be those of the whole trade.
    fees_cover_all = any(fill.fees is not None and not fill.is_told for fill in trade.fills)

    def step(fill: Fill, change: Decimal, held: Decimal, made: Decimal | None, cost: Decimal) -> Step:
        at, exit = fill.time.timestamp(), change < 0
        money = (
            None if made is None or not exit else float(made),
            float(cost) if exit and trade.fees is not None else None,
        )
        has_costs = trade.has_told_net(fill) or (trade.source is None and (fees_cover_all or fill.fees is not None))
        return Step(at, start.day_of(at, zone), float(fill.price), float(change), float(held), *money, has_costs)

    if trade.opened is None:  # it began before its first fill, so only the broker knows what an exit made
        return [
            step(fill, -fill.quantity, ZERO, fill.profit and fill.profit - (fill.fees or ZERO), fill.fees or ZERO)
            for fill in trade.fills
            if fill.side == trade.fills[-1].side
        ]
    try:
        net = settle(trade.fills, trade.point_value).steps
        gross = (
            settle([replace(fill, fees=None) for fill in trade.fills], trade.point_value).steps if trade.fees else net
        )
    except JournalError:  # more was sold than bought
        return []
    steps, held, realised, costs = [], ZERO, ZERO, ZERO
    for fill, after, before_costs in zip(trade.fills, net, gross, strict=True):
        if after.realised is None or before_costs.realised is None:
            steps.append(step(fill, after.held - held, after.held, None, ZERO))
        else:
            cost = before_costs.realised - after.realised - costs
            steps.append(step(fill, after.held - held, after.held, after.realised - realised, cost))
            realised, costs = after.realised, costs + cost
        held = after.held
    return steps
