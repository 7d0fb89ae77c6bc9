"""Checking the trades that were built from a file against the total that it prints."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NotRequired, TypedDict

from ...model.fill import ZERO
from ...model.trade import Trade
from ...model.values import money

HALF_A_CENT = Decimal("0.00501")


class FileTotal(TypedDict):
    stated: float | None
    ours: float | None
    agrees: bool
    costs_of_open_trades: NotRequired[float | None]
    difference: NotRequired[float | None]


def realised(trade: Trade) -> Decimal | None:
    return trade.pnl if trade.status == "closed" else trade.realised_pnl


def checked(stated: Decimal, trades: Sequence[Trade]) -> FileTotal:
    """A broker's total may already hold the costs of positions that are still open."""
    ours = sum((realised(trade) or ZERO for trade in trades), ZERO)
    with_open = sum(map(booked, trades), ZERO)
    check = FileTotal(stated=money(stated), ours=money(ours), agrees=True)
    if abs(ours - stated) < HALF_A_CENT:
        return check
    if abs(with_open - stated) < HALF_A_CENT:
        return {**check, "costs_of_open_trades": money(ours - with_open)}
    return {**check, "agrees": False, "difference": money(ours - stated)}


def booked(trade: Trade) -> Decimal:
    if trade.status != "open":
        return trade.pnl or ZERO
    return sum(((fill.profit or ZERO) - (fill.fees or ZERO) for fill in trade.fills), ZERO)
