"""Fills, and what the fills of one position add up to."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from typing import Literal, NamedTuple

from .errors import JournalError
from .values import tidy

Direction = Literal["long", "short"]
Side = Literal["buy", "sell"]
SIDES: dict[str, Side] = {"buy": "buy", "sell": "sell"}
ZERO = Decimal(0)
CALL = "call-"
"""How the id of an exit that was told begins."""
Lots = deque[tuple[Decimal, Decimal, Decimal]]
"""What is held, oldest first: quantity, price, and the fees not yet realised."""


@dataclass(frozen=True, slots=True)
class Fill:
    time: datetime
    side: Side
    quantity: Decimal
    price: Decimal
    fees: Decimal | None = None
    """A cost is positive. None: the source does not say."""
    profit: Decimal | None = None
    """What the broker says this fill realised, before fees. It outranks our arithmetic."""
    id: str | None = None

    @property
    def is_told(self) -> bool:
        """Whether it is an exit that a call made, and no file or list of fills."""
        return (self.id or "").startswith(CALL)


class Step(NamedTuple):
    """A position just after one of its fills."""

    time: datetime
    held: Decimal
    realised: Decimal | None
    """So far, net of the fees on what has been closed. None: unknown without a multiplier."""


@dataclass(frozen=True, slots=True)
class Settled:
    """What the fills of one trade add up to."""

    direction: Direction
    quantity: Decimal
    """All that was entered."""
    entry_price: Decimal
    exit_price: Decimal | None
    fees: Decimal | None
    steps: tuple[Step, ...]


def entry_side(direction: Direction) -> Side:
    return "buy" if direction == "long" else "sell"


def exit_side(direction: Direction) -> Side:
    return "sell" if direction == "long" else "buy"


def settle(fills: Sequence[Fill], multiplier: Decimal | None) -> Settled:
    """Add up one position's fills, given in time order. Exits close the oldest lots first."""
    opening = fills[0].side
    entries = [fill for fill in fills if fill.side == opening]
    exits = [fill for fill in fills if fill.side != opening]
    fees = [fill.fees for fill in fills if fill.fees is not None]
    return Settled(
        direction="long" if opening == "buy" else "short",
        quantity=sum((fill.quantity for fill in entries), ZERO),
        entry_price=average_price(entries),
        exit_price=average_price(exits) if exits else None,
        fees=sum(fees, ZERO) if fees else None,
        steps=_steps(fills, multiplier),
    )


def _steps(fills: Sequence[Fill], multiplier: Decimal | None) -> tuple[Step, ...]:
    opening = fills[0].side
    lots: Lots = deque()
    held = ZERO
    realised: Decimal | None = ZERO
    steps = []
    for fill in fills:
        if fill.side == opening:
            lots.append((fill.quantity, fill.price, fill.fees or ZERO))
            held += fill.quantity
        elif fill.quantity > held:
            raise JournalError(
                "contradiction",
                f"The {fill.side} of {fill.quantity:f} on {fill.time:%Y-%m-%d} is more than the {held:f} "
                "held. Correct the quantity, or record the rest as a new trade in the other direction.",
            )
        else:
            held -= fill.quantity
            net = _net_of_exit(fill, lots, multiplier)
            realised = None if net is None or realised is None else realised + net
        steps.append(Step(fill.time, held, None if realised is None else tidy(realised)))
    return tuple(steps)


def _net_of_exit(exit: Fill, lots: Lots, multiplier: Decimal | None) -> Decimal | None:
    """It takes its quantity out of `lots`."""
    cost, entry_fees = _take(lots, exit.quantity)
    gross = exit.profit
    if gross is None and multiplier is not None:
        gross = (exit.quantity * exit.price - cost) * multiplier * (1 if exit.side == "sell" else -1)
    return None if gross is None else gross - entry_fees - (exit.fees or ZERO)


def gross_by_prices(fills: Sequence[Fill], multiplier: Decimal | None) -> list[Decimal | None]:
    """What each fill realises by its price, before costs."""
    return _realised_by([replace(fill, fees=None, profit=None) for fill in fills], multiplier)


def stated_costs(fills: Sequence[Fill]) -> list[Decimal]:
    """The stated fees that each exit bears: its own, and those of the entries that it closes."""
    return [-(net or ZERO) for net in _realised_by([replace(fill, profit=ZERO) for fill in fills], None)]


def _realised_by(fills: Sequence[Fill], multiplier: Decimal | None) -> list[Decimal | None]:
    totals = pairwise([ZERO, *(step.realised for step in _steps(fills, multiplier))])
    return [None if before is None or after is None else after - before for before, after in totals]


def average_price(fills: Sequence[Fill]) -> Decimal:
    if len(fills) == 1:
        return fills[0].price
    value = sum((fill.quantity * fill.price for fill in fills), ZERO)
    mean = value / sum(fill.quantity for fill in fills)
    return tidy(mean, max(8, 8 - mean.adjusted()))


def _take(lots: Lots, quantity: Decimal) -> tuple[Decimal, Decimal]:
    """Remove `quantity` from the oldest lots, and return its cost and its share of their fees."""
    cost = fees = ZERO
    while quantity > 0 and lots:
        size, price, fee = lots.popleft()
        taken = min(size, quantity)
        share = fee if taken == size else fee * taken / size
        if taken < size:
            lots.appendleft((size - taken, price, fee - share))
        cost, fees, quantity = cost + taken * price, fees + share, quantity - taken
    return cost, fees
