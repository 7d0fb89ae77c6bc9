"""A position as its fills come in, and what splits and transfers do to it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

from ...model.fill import ZERO, Fill, Side, settle
from ...model.imports.imported import LoggedItem
from ...model.instruments.instrument import Instrument, instrument
from ...model.statement import Execution
from ...model.values import tidy
from .earlier_reading import misread_instrument


class TradeFill(NamedTuple):
    entry: LoggedItem
    execution: Execution
    fill: Fill
    """All of the execution's, or the part that is in this trade."""


@dataclass
class RoundTrip:
    """A position, from its first fill."""

    opening: Side
    legs: list[TradeFill] = field(default_factory=list)
    held: Decimal = ZERO
    began_before: bool = False
    charged: list[str] = field(default_factory=list)
    entered: Decimal = ZERO
    dust: Decimal = ZERO
    renamed: str | None = None
    """Its symbol now, if that is no longer its first fill's."""
    split_by_guess: bool = False
    """A split's ratio was worked out from the shares that it added, which is right only if all are known."""
    odd_split: datetime | None = None
    """When that gave a ratio that splits do not have."""
    split_in_doubt: bool = False
    """It has no result of ours, as its shares may have split by a ratio that is not known."""

    @property
    def symbol(self) -> str:
        return self.renamed or self.legs[0].execution.symbol

    @property
    def keys(self) -> tuple[str, ...]:
        return (*(leg.entry.key for leg in self.legs), *self.charged)

    @property
    def anchor(self) -> str:
        """A fill that reverses a position is in two runs, one of each direction."""
        return self.legs[0].entry.key + ("-" if self.opening == "sell" else "")

    @property
    def exits(self) -> list[TradeFill]:
        return [leg for leg in self.legs if leg.fill.side != self.opening]

    def stated(self, name: str) -> Any:
        return next((value for leg in self.legs if (value := getattr(leg.execution, name))), None)

    @property
    def instrument(self) -> Instrument:
        """What the source says that a point is worth outranks the name."""
        symbol = self.symbol
        stated: Decimal | None = self.stated("multiplier") or (Decimal(1) if self.stated("spot") else None)
        if (misread := misread_instrument(symbol)) and all(leg.entry.origin.is_outdated for leg in self.legs):
            return replace(misread, point_value=stated, stated=True) if stated else misread
        return instrument(symbol, stated)

    @property
    def multiplier(self) -> Decimal | None:
        """Where the broker gives the profit, the symbol is not asked: its lots may be of any size."""
        traded = self.instrument
        if not traded.stated and any(leg.execution.fill.profit is not None for leg in self.legs):
            return None
        return traded.point_value_at(self.legs[0].fill.price)

    def settled_fills(self) -> tuple[Fill, ...]:
        """An exit from lots that are not known gets the profit that gives the broker's result."""
        fills = [leg.fill for leg in self.legs]
        if self.began_before or not any(leg.execution.held_before for leg in self.legs):
            return tuple(fills)
        plain = [replace(fill, profit=ZERO) if fill.side != self.opening else fill for fill in fills]
        for at, (before, after) in enumerate(pairwise(settle(plain, None).steps), 1):
            execution, costs = self.legs[at].execution, (before.realised or ZERO) - (after.realised or ZERO)
            if execution.net_realised is not None and (execution.held_before or ZERO) > before.held:
                fills[at] = replace(fills[at], profit=execution.net_realised + costs)
        return tuple(fills)

    def restate(self, held: Decimal) -> None:
        """What is held becomes that many shares. Each fill keeps its value, and the last entry takes up what
        rounding leaves."""
        if held <= 0 or held == self.held or self.began_before:
            return
        sizes = [tidy(leg.fill.quantity * held / self.held, 12) for leg in self.legs]
        signs = [1 if leg.fill.side == self.opening else -1 for leg in self.legs]
        last_entry = max(at for at, sign in enumerate(signs) if sign > 0)
        sizes[last_entry] += held - sum(size * sign for size, sign in zip(sizes, signs, strict=True))
        if min(sizes) > 0:
            self.legs = [
                leg._replace(
                    fill=replace(leg.fill, quantity=size, price=tidy(leg.fill.price * leg.fill.quantity / size, 12))
                )
                for leg, size in zip(self.legs, sizes, strict=True)
            ]
            self.held = held

    def take_out(self, quantity: Decimal) -> None:
        """The oldest of what is held leaves at its cost, with its fees, as if it had not been entered."""
        exited, kept = sum((leg.fill.quantity for leg in self.exits), ZERO), []
        self.held -= quantity
        for leg in self.legs:
            if leg.fill.side == self.opening:
                gone = min(quantity, max(leg.fill.quantity - exited, ZERO))
                exited, quantity = max(exited - leg.fill.quantity, ZERO), quantity - gone
                leg = leg._replace(fill=divided(leg, gone)[1].fill) if gone else leg
            if leg.fill.quantity:
                kept.append(leg)
            else:
                self.charged.append(leg.entry.key)
        self.legs = kept

    def absorb(self, other: "RoundTrip") -> None:
        """As when shares are exchanged for some that are held already."""
        self.legs = sorted((*self.legs, *other.legs), key=lambda leg: leg.fill.time)
        self.held, self.entered = self.held + other.held, self.entered + other.entered
        self.charged += other.charged
        self.began_before |= other.began_before


def divided(leg: TradeFill, quantity: Decimal) -> tuple[TradeFill, TradeFill]:
    """The part that closes what is held, which has all of the result, and the rest."""
    fill = leg.fill
    share = None if fill.fees is None else tidy(fill.fees * quantity / fill.quantity)
    left = None if fill.fees is None or share is None else fill.fees - share
    rest = replace(fill, quantity=fill.quantity - quantity, fees=left, profit=None)
    return (
        leg._replace(fill=replace(fill, quantity=quantity, fees=share)),
        TradeFill(leg.entry, replace(leg.execution, net_realised=None, other_fee=None), rest),
    )
