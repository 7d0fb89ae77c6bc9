"""Fills on a coin exchange, where a fee may be paid in either asset of the pair, or in a third."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, tzinfo
from decimal import Decimal

from ....model.fill import ZERO, Fill
from ....model.statement import Execution
from ...parsing import cells
from ...parsing.table import Table

AMOUNT = re.compile(r"([-+]?[\d.,]+(?:[eE][-+]\d+)?) ?([A-Za-z].*)")


def with_unit(text: str, likely: Iterable[str]) -> tuple[str, str]:
    """`0.5BTC` as its number and its asset. Only knowing the asset tells where `0.51INCH` divides."""
    for asset in sorted(likely, key=len, reverse=True):
        if asset and text.upper().endswith(asset):
            return text[: -len(asset)].strip(), asset
    found = AMOUNT.fullmatch(text[:100])
    return (found[1], found[2].upper()) if found and not cells.PLAIN.fullmatch(text) else (text, "")


def times(table: Table, heading: str, texts: list[str], zone: tzinfo) -> list[datetime]:
    """To the second, as the exchanges' files have them. A heading such as `Date(UTC+8)` outranks `zone`."""
    stated = re.search(r"UTC ?(?:[-+][\d:]+)?", heading.upper())
    moments = table.times(heading, texts, zone=(stated and cells.zone(stated[0])) or zone)
    return [moment.replace(microsecond=0) for moment in moments]


def time_heading(table: Table) -> str:
    timed = (name for name in table.header.cells if re.match(r"(transaction|exec)?(date|time)", cells.key(name)))
    return next(timed, "Time")


def paying(execution: Execution, fee: Decimal | None, asset: str, base: str | None = None) -> Execution:
    """The execution with its fee, which is in the pair's currency if `asset` names none."""
    if not fee or asset in ("", execution.currency):
        return replace(execution, fill=replace(execution.fill, fees=fee))
    free: Fill = replace(execution.fill, fees=ZERO)
    if asset == base:
        return replace(execution, fill=free, base_fee=fee)
    return replace(execution, fill=free, other_fee=(fee, asset))
