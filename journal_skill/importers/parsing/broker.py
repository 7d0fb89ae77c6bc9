"""What the readers of brokers' fills have in common."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from ...model.fill import Side
from ...model.statement import Execution, Skipped
from .table import Column, Table

EASTERN = ZoneInfo("America/New_York")
SIDES: dict[str, Side] = {"buy": "buy", "long": "buy", "sell": "sell", "short": "sell", "sell_short": "sell"}


def sides(table: Table, column: Column, texts: Sequence[str] | None = None) -> list[Side]:
    """`texts` stands in for the column's cells, where a broker has words of its own."""
    texts = table.texts(column) if texts is None else texts
    for row, text in zip(table.rows, texts, strict=True):
        if text.lower() not in SIDES:
            raise table.error(row, column, text, "which is neither buy nor sell. Correct it")
    return [SIDES[text.lower()] for text in texts]


def side_of(quantity: Decimal) -> Side:
    return "buy" if quantity > 0 else "sell"


def names(table: Table, column: Column) -> list[str]:
    return [table.named(row, column) for row in table.rows]


def sizes(table: Table, column: Column, texts: Sequence[str] | None = None) -> list[Decimal]:
    """Quantities, where another column gives the side."""
    values = table.amounts(column, texts)
    for row, value in zip(table.rows, values, strict=True):
        if not value:
            raise table.error(row, column, "0", "and a fill needs a quantity. Correct it, or remove the row")
    return [abs(value) for value in values]


def ids(table: Table, column: Column) -> list[str | None]:
    """An id that a spreadsheet program has rounded, such as 1.63781E+11, no longer tells rows apart."""
    return [None if re.fullmatch(r"\d[.,]\d+E\+\d+|-*", text, re.IGNORECASE) else text for text in table.texts(column)]


def keep(table: Table, column: Column, test: Callable[[str], object], why: str, skipped: list[Skipped]) -> Table:
    """The rows whose cell passes the test. The others join `skipped`, with the cell in place of `{}`."""
    kept, rest = table.split(column, test)
    texts = rest.texts(column)
    skipped += [
        Skipped(row.number, why.format(text[:60] or "blank")) for row, text in zip(rest.rows, texts, strict=True)
    ]
    return kept


def oldest_first(executions: Sequence[Execution]) -> list[Execution]:
    """For a format that lists the newest first, unless its owner has sorted it the other way.
    Fills that share a time keep the order in which they happened."""
    rising = bool(executions) and executions[0].fill.time < executions[-1].fill.time
    return sorted(executions if rising else reversed(executions), key=time_of)


def time_of(execution: Execution) -> datetime:
    return execution.fill.time


def in_sequence(executions: Sequence[Execution]) -> list[Execution]:
    """For a broker whose ids count up: they order the fills that share a time."""
    if not all(execution.fill.id for execution in executions):
        return oldest_first(executions)
    return sorted(
        executions, key=lambda execution: (execution.fill.time, (execution.fill.id or "").partition("/")[0].zfill(30))
    )


def net_splits(executions: Sequence[Execution]) -> list[Execution]:
    """A split that is listed as the old shares going and the new ones coming is one change in the holding."""
    change: dict[tuple[str, datetime], Decimal] = defaultdict(Decimal)
    for execution in executions:
        if execution.split:
            fill = execution.fill
            change[execution.symbol, fill.time] += fill.quantity if fill.side == "buy" else -fill.quantity
    netted = []
    for execution in executions:
        if not execution.split:
            netted.append(execution)
        elif net := change.pop((execution.symbol, execution.fill.time), None):
            netted.append(replace(execution, fill=replace(execution.fill, side=side_of(net), quantity=abs(net))))
    return netted
