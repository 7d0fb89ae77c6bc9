"""What MetaTrader's reports have in common.

Their headings are translated, but their columns keep one order and `buy` and `sell` stay English. So a
table is known by its shape, and read by position.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from ....model.account import Transfer
from ....model.values import Value
from ...parsing import cash, cells
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table

TIME = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}[ T,]+\d{1,2}:\d\d")
SIDES = ("buy", "sell")
NARROWEST = 9
CSV_HEAD = 200


def tables(source: Source, time_at: int) -> Iterator[Table]:
    """Each run of rows that have a time in this column, without the columns that its header spans."""
    header: Row | None = None
    rows: list[Row] = []
    for row in (*source.rows, None):
        if row and TIME.match(row.cell(time_at)):
            rows.append(row)
        elif row is None or _is_header(row):
            if header and rows:
                used = [at for at, name in enumerate(header.cells) if name or _unnamed(header, at)]
                narrowed = [Row(row.number, [row.cell(at) for at in used]) for row in (header, *rows)]
                yield Table(source, narrowed[0], narrowed[1:])
            header, rows = row, []


def looks_like(source: Source, time_at: int, side_at: int) -> bool:
    """A quick test, before any table is made."""
    rows = source.rows[:CSV_HEAD] if source.kind == "csv" else source.rows
    return any(row.cell(side_at).lower() in SIDES and TIME.match(row.cell(time_at)) for row in rows)


def labelled(source: Source, label: str) -> str:
    """What follows a label such as `Currency:`, in its cell or in the next."""
    pattern = re.compile(rf"(?:^|\s)(?:{label}) ?: ?(.*)", re.IGNORECASE)
    for row in source.rows:
        for at, cell in enumerate(row.cells):
            if ":" in cell and (found := pattern.search(cell[:300])):
                return found[1] or next((other for other in row.cells[at + 1 :] if other), "")
    return ""


def amount(text: str) -> Decimal | None:
    """A figure of the summary, or None where it is not one."""
    try:
        return cells.number(text)
    except ValueError:
        return None


def levels(**prices: Decimal | None) -> dict[str, Value]:
    """Zero stands for a stop or a target that is not set."""
    return {name: f"{price:f}" for name, price in prices.items() if price}


def balance_row(time: datetime, amount: Decimal, comment: str, id: str | None) -> Transfer:
    """Many brokers book dividends, interest and fees as they do deposits, and only the comment tells."""
    return Transfer(time, amount, note=comment[:200], id=id, kind=cash.kind_in(comment) or "transfer")


def _is_header(row: Row) -> bool:
    named = [cell for cell in row.cells if cell]
    return len(named) >= NARROWEST and not any(cell[0].isdigit() or cell[0] == "-" for cell in named)


def _unnamed(header: Row, at: int) -> bool:
    """MetaTrader 4 leaves the heading over an open trade's close time empty."""
    return at == 8 and cells.key(header.cell(7)) == "tp"
