"""Which trades a chart or a list is about."""

import math
from datetime import timedelta
from typing import Annotated, TypedDict

import numpy as np

from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...model.values import money
from ..arguments import Account, AsOf, Name, Since, Until
from ..context import Context
from ..registry import Reply, operation
from .performance import period

MOST_CHOICES = 100


class Selection(TypedDict, total=False):
    """Take it as `**selection: Unpack[Selection]`. A closed trade falls on the day of its close."""

    strategy_name: Name
    symbol: Name
    since: Since
    until: Until
    account: Account
    as_of: AsOf


Currency = Annotated[Name | None, "Of the money figures; by default the most traded"]


def span(ctx: Context, selection: Selection) -> tuple[float, float]:
    return period(ctx, selection.get("since"), selection.get("until"))


def record_of(ctx: Context, selection: Selection) -> Record:
    """Over all time."""
    record = ctx.record(selection.get("account"), selection.get("as_of"))
    return record.where(strategy=selection.get("strategy_name"), symbol=selection.get("symbol"))


def within(trades: Trades, start: float, end: float, by: str = "_at") -> Trades:
    if (start, end) == (-math.inf, math.inf):
        return trades
    return trades[(trades.number(by) >= start) & (trades.number(by) <= end)]


def closed_trades(ctx: Context, selection: Selection) -> Trades:
    return within(record_of(ctx, selection).closed, *span(ctx, selection))


def most_used(trades: Trades, name: str) -> list[str]:
    codes, labels = trades.groups(name)
    order = np.argsort(-np.bincount(codes + 1, minlength=len(labels) + 1)[1:], kind="stable")
    return [labels[code] for code in order[:MOST_CHOICES]]


def one_currency(ctx: Context, closed: Trades, asked: str | None) -> tuple[Trades, Reply]:
    """The trades in the currency that was asked for, or else the most traded, and a reply that names it."""
    held = most_used(closed, "currency")
    currency = asked.upper() if asked else held[0] if held else ctx.settings.base_currency
    if others := [other for other in held if other.upper() != currency.upper()]:
        return closed.where(currency=currency), {"currency": currency, "other_currencies": others}
    return closed, {"currency": currency}


@operation(mcp=False)
def get_filters(ctx: Context) -> Reply:
    """What the trades can be filtered by: the most used accounts, strategies, symbols and currencies, and
    the first day of some usual periods. Also the settings that figures are read by."""
    trades, today = ctx.everything(), ctx.moment(None).date()
    fields = {"accounts": "account", "strategies": "strategy", "symbols": "symbol", "currencies": "currency"}
    return {
        "trades": len(trades),
        "today": today,
        "timezone": str(ctx.zone),
        "currency": ctx.settings.base_currency,
        "starting_equity": money(ctx.settings.starting_equity),
        **{key: most_used(trades, name) for key, name in fields.items()},
        "periods": {
            "Last 7 days": today - timedelta(days=6),
            "Last 30 days": today - timedelta(days=29),
            "Last 90 days": today - timedelta(days=89),
            "This month": today.replace(day=1),
            "This year": today.replace(month=1, day=1),
        },
    }
