"""What a ledger's fills show only in sequence: which sales are shorts, and which shares may have split."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from ...model.fill import ZERO, Fill
from ...model.instruments.options import coded_option
from ...model.statement import Execution
from ..reconcile.hidden_splits import fell_overnight
from .lines import Line

SOON = timedelta(days=4)
DELIVERY = re.compile(r"\b(assigned|exercised)\b", re.IGNORECASE)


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


def falls_while_held(executions: Sequence[Execution]) -> Iterator[tuple[Execution, Decimal]]:
    """Each fill of shares at a price that has fallen as in a split, with how many were held until then."""
    held: dict[str, Decimal] = defaultdict(Decimal)
    last: dict[str, Fill] = {}
    for each in (each for each in executions if each.multiplier == 1):
        name, fill = each.symbol, each.fill
        if each.is_event:
            last.pop(name, None)
        else:
            if held[name] and name in last and fell_overnight(last[name], fill):
                yield each, held[name]
            last[name] = fill
        held[name] = max(held[name] + (fill.quantity if fill.side == "buy" else -fill.quantity), ZERO)


def on_hidden_splits(executions: Sequence[Execution]) -> str:
    """For a file that lists none. Where no more is sold than was bought, nothing tells a split from a loss."""
    sales = (
        each for each, held in falls_while_held(executions) if each.effect == "close" and each.fill.quantity <= held
    )
    names = ", ".join(sorted({each.symbol for each in sales})[:10])
    return f" {names} fell by over a third while held. If that was a split, correct the trade." if names else ""
