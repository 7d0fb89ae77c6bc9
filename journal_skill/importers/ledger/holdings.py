"""What a ledger's fills show only in sequence: which sales are shorts, and which shares may have split."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from ...model.fill import ZERO, Fill
from ...model.instruments.options import coded_option
from ...model.statement import Execution
from .lines import Line

SOON = timedelta(days=4)
DELIVERY = re.compile(r"\b(assigned|exercised)\b", re.IGNORECASE)
SPLIT_AT_LEAST = Decimal("1.6")


def shorts_first(executions: Sequence[Execution]) -> list[Execution]:
    """Where only the day is known, a purchase that says no more covers that day's short sale."""

    def place(each: Execution) -> tuple[datetime, bool]:
        short = each.effect == "open" and each.fill.side == "sell" and not coded_option(each.symbol)
        return each.fill.time, not (short and each.fill.time.time() == time.min)

    return sorted(executions, key=place)


def net_off_openings(executions: Sequence[Execution]) -> list[Execution]:
    """An option cannot be held long and short overnight, so a row that says it opens the other side closes it."""
    closing = {_place(each) for each in executions if each.effect == "close"}
    held: dict[object, Decimal] = defaultdict(Decimal)
    since: dict[object, date] = {}
    netted = []
    for each in executions:
        name, fill = (each.account, each.symbol), each.fill
        size = fill.quantity if fill.side == "buy" else -fill.quantity
        if each.effect == "open" and held[name] * size < 0 and since[name] < fill.time.date():
            each = each if _place(each) in closing else replace(each, effect=None)
        if each.effect == "open":
            held[name], since[name] = held[name] + size, fill.time.date()
        elif held[name] * size < 0 or each.is_event:
            held[name] = held[name] + size if abs(size) < abs(held[name]) and not each.is_event else ZERO
        netted.append(each)
    return netted


def _place(each: Execution) -> object:
    return each.account, each.symbol, each.fill.time.date()


def allow_delivered_shorts(executions: Sequence[Execution], lines: Sequence[Line]) -> list[Execution]:
    """Shares that an option delivered leave the account short, if just as many are bought back within days."""
    sales = (line for line in lines if line.meaning == "sell")
    said = {(s.account, s.symbol, s.time.date()) for s in sales if DELIVERY.search(f"{s.action} {s.description}")}
    removed: dict[object, list[datetime]] = defaultdict(list)
    bought: dict[object, list[datetime]] = defaultdict(list)
    for each in executions:
        if each.removal and (option := coded_option(each.symbol)):
            removed[each.account, option.underlying, option.strike].append(each.fill.time)
        elif each.fill.side == "buy" and not each.is_event:
            bought[each.account, each.symbol, each.fill.quantity].append(each.fill.time)

    def is_short(sale: Execution) -> bool:
        fill = sale.fill
        delivered = any(abs(at - fill.time) <= SOON for at in removed.get((sale.account, sale.symbol, fill.price), ()))
        later = bought.get((sale.account, sale.symbol, fill.quantity), ()) if delivered or _place(sale) in said else ()
        return any(fill.time <= at <= fill.time + SOON for at in later)

    return [
        replace(each, effect=None) if each.effect == "close" and each.multiplier == 1 and is_short(each) else each
        for each in executions
    ]


def allow_day_shorts(executions: Sequence[Execution]) -> list[Execution]:
    """For a broker that marks no short: a sale may be one if it is bought back later that day."""
    bought: dict[tuple[str, date], Decimal] = defaultdict(Decimal)
    allowed = []
    for each in reversed(executions):
        fill, day = each.fill, (each.symbol, each.fill.time.date())
        if fill.side == "buy" and not each.is_event:
            bought[day] += fill.quantity
        elif each.effect == "close" and fill.quantity <= bought[day]:
            bought[day] -= fill.quantity
            each = replace(each, effect=None)
        allowed.append(each)
    return allowed[::-1]


def on_hidden_splits(executions: Sequence[Execution]) -> str:
    """For a file that lists none: a warning of shares whose price and size jump in opposite ways while held."""
    held: dict[str, Decimal] = defaultdict(Decimal)
    last: dict[str, Fill] = {}
    doubtful = set()
    for each in (each for each in executions if each.multiplier == 1):
        name, fill = each.symbol, each.fill
        if each.effect == "close" and held[name] and last[name].price and fill.time.date() > last[name].time.date():
            price, size = fill.price / last[name].price, fill.quantity / held[name]
            if (price < SPLIT_AT_LEAST**-1 and size > 1) or (price > SPLIT_AT_LEAST**2 and size * price < 2):
                doubtful.add(name)
        held[name] = max(held[name] + (fill.quantity if fill.side == "buy" else -fill.quantity), ZERO)
        last[name] = fill
    names = ", ".join(sorted(doubtful)[:10])
    return f" {names} may have split while held, and would then have a wrong result: check that." if names else ""
