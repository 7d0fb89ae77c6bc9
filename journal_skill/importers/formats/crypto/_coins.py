"""Fills on a coin exchange, where a fee may be paid in either asset of the pair, or in a third."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import NamedTuple

from ....model.fill import ZERO, Fill
from ....model.instruments.currencies import DOLLAR_COINS, FIAT
from ....model.statement import Execution
from ....model.values import tidy
from ...parsing import cells
from ...parsing.table import Column, Table

AMOUNT = re.compile(r"([-+]?[\d.,]+(?:[eE][-+]\d+)?) ?([A-Za-z].*)")
COIN_MOVED = "a coin was sent or received, which opens and closes no trade"


def is_money(asset: str) -> bool:
    return asset in FIAT or asset in DOLLAR_COINS


def with_unit(text: str, likely: Iterable[str]) -> tuple[str, str]:
    """`0.5BTC` as its number and its asset. Only knowing the asset tells where `0.51INCH` divides."""
    for asset in sorted(likely, key=len, reverse=True):
        if asset and text.upper().endswith(asset):
            return text[: -len(asset)].strip(), asset
    found = AMOUNT.fullmatch(text[:100])
    return (found[1], found[2].upper()) if found and not cells.PLAIN.fullmatch(text) else (text, "")


class WithUnits(NamedTuple):
    figures: list[str]
    units: list[str]


def with_units(table: Table, column: Column, pairs: Iterable[tuple[str, str]]) -> WithUnits:
    """A column in which each figure may be followed by its asset."""
    cut = [with_unit(text, (*pair, "BNB")) for text, pair in zip(table.texts(column), pairs, strict=True)]
    return WithUnits([figure for figure, _ in cut], [unit for _, unit in cut])


def times(table: Table, heading: str, texts: list[str], zone: tzinfo) -> list[datetime]:
    """To the second, as the exchanges' files have them. A heading such as `Date(UTC+8)` outranks `zone`."""
    stated = re.search(r"UTC ?(?:[-+][\d:]+)?", heading.upper())
    moments = table.times(heading, texts, zone=(stated and cells.zone(stated[0])) or zone)
    return [moment.replace(microsecond=0) for moment in moments]


def time_heading(table: Table) -> str:
    timed = (name for name in table.header.cells if re.match(r"(transaction|exec|utc)?(date|time)", cells.key(name)))
    return next(timed, "Time")


def paying(execution: Execution, fee: Decimal | None, asset: str, base: str | None = None) -> Execution:
    """The execution with its fee, which is in the pair's currency if `asset` names none."""
    if not fee or asset in ("", execution.currency):
        return replace(execution, fill=replace(execution.fill, fees=fee))
    free: Fill = replace(execution.fill, fees=ZERO)
    if asset == base:
        return replace(execution, fill=free, base_fee=fee)
    return replace(execution, fill=free, other_fee=(fee, asset))


def spot(base: str, quote: str, fill: Fill) -> Execution:
    """Its `base_fee` is 0 and not None, so that another report of the same fill cannot add its fee a second time."""
    return Execution(
        symbol=base + quote, fill=fill, currency=quote, multiplier=Decimal(1), spot=True, position="spot", base_fee=ZERO
    )


def price(value: Decimal, quantity: Decimal) -> Decimal:
    """To 14 figures, which gives the value back to well within a cent."""
    exact = value / quantity
    return tidy(exact, max(0, 13 - exact.adjusted()))


def on_several_pairs(executions: Iterable[Execution]) -> list[str]:
    """A note, if a coin may have been bought in one pair, and sold or spent in another."""
    quotes: dict[str, set[str]] = defaultdict(set)
    for execution in executions:
        if execution.spot and execution.currency:
            quotes[execution.symbol.removesuffix(execution.currency)].add(execution.currency)
    spent = {quote for found in quotes.values() for quote in found if not is_money(quote)}
    names = ", ".join(sorted(base for base, found in quotes.items() if len(found) > 1 or base in spent)[:8])
    return [f"Traded in several pairs: {names}. A sale closes only purchases in its own pair."] if names else []
