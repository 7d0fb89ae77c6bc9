"""Finding the tables of a MetaTrader 5 report, and reading their rows."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from ....model.consistency import CENT
from ....model.errors import JournalError
from ....model.fill import ZERO, Fill, Side
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table
from ._metatrader import SIDES, TIME, tables
from ._mt5_positions import Deal, Position

WHEN, TICKET, SYMBOL, TYPE = range(4)
"""In every table."""
VOLUME, PRICE, STOP, TARGET, CLOSED, EXIT, COMMISSION, SWAP, PROFIT = range(4, 13)
"""Of positions and orders."""
ENTRY, DEAL_VOLUME, DEAL_PRICE, ORDER = range(4, 8)
DEAL_WIDTHS = (13, 14, 15)
"""The tester has no Fee column, and an exchange account may show Cost."""
ENTRIES = ("in", "out", "in/out", "inout", "out by")
THOUSANDS = {"K": 1000, "M": 1_000_000}


def report_tables(source: Source) -> dict[str, Table]:
    found: dict[str, Table] = {}
    for table in tables(source, WHEN):
        width, rows = len(table.header.cells), table.rows
        if width >= DEAL_WIDTHS[0] and any(row.cell(ENTRY).lower() in ENTRIES for row in rows):
            kind, table = "deals", _up_to_comment(table)
        elif any(TIME.match(row.cell(CLOSED)) for row in rows):
            orders = any("/" in row.cell(VOLUME) for row in rows)
            kind = "orders" if orders else "positions" if width == PROFIT + 1 and _has_tickets(table) else ""
        else:
            continue
        found[kind] = found[kind].only([*found[kind].rows, *rows]) if kind in found else table
    return found


def _up_to_comment(deals: Table) -> Table:
    """Without columns that someone has added on the right. The true width is the one at which each deal's
    profit and costs are the change in its balance."""

    def cut(width: int, rows: list[Row]) -> Table:
        header, *rest = (Row(row.number, row.cells[:width]) for row in (deals.header, *rows))
        return Table(deals.source, header, rest)

    def agreement(width: int) -> int:
        sample = cut(width, deals.rows[:50])
        try:
            balances, changes = sample.amounts(width - 2), [profit - fees for profit, fees in money(sample)]
        except JournalError:
            return 0
        steps = zip(pairwise(balances), changes[1:], strict=True)
        return sum(bool(change) and abs(after - before - change) < CENT for (before, after), change in steps)

    widths = [width for width in DEAL_WIDTHS if width <= len(deals.header.cells)]
    return cut(max(reversed(widths), key=agreement), deals.rows)


def _has_tickets(table: Table) -> bool:
    return any(row.cell(TICKET).isdecimal() for row in table.rows)


def _volumes(table: Table, at: int) -> list[Decimal]:
    """Large ones are written as 1.5K."""
    texts = table.texts(at)
    values = table.amounts(at, [text.rstrip("KM") if text[-1:] in THOUSANDS else text for text in texts])
    for row, text, value in zip(table.rows, texts, values, strict=True):
        if value <= 0:
            raise table.error(row, at, text, "and must be above zero. Save the report again")
    return [value * THOUSANDS.get(text[-1], 1) for value, text in zip(values, texts, strict=True)]


def _side(text: str) -> Side:
    return "buy" if text.lower() == "buy" else "sell"


def read_positions(table: Table) -> Iterator[Position]:
    table, _ = table.split(TYPE, lambda kind: kind.lower() in SIDES)
    columns = (table.times(WHEN), table.times(CLOSED), _volumes(table, VOLUME))
    prices = (
        table.amounts(PRICE),
        table.amounts(EXIT),
        table.amounts(PROFIT),
        table.numbers(STOP),
        table.numbers(TARGET),
    )
    for row, *values in zip(table.rows, *columns, *prices, strict=True):
        yield Position(row.cell(TICKET)[:40], table.named(row, SYMBOL), _side(row.cell(TYPE)), *values)


def money(table: Table) -> list[tuple[Decimal, Decimal]]:
    """Of each deal: its profit and its costs. The table ends with swap, profit, balance and comment, after a
    commission and, but for the tester's, a fee."""
    profit_at = len(table.header.cells) - 3
    costs = zip(*(table.numbers(at) for at in range(max(ORDER + 1, profit_at - 3), profit_at)), strict=True)
    rows = zip(table.numbers(profit_at), costs, strict=True)
    return [(profit or ZERO, ZERO - sum(part or ZERO for part in parts)) for profit, parts in rows]


def read_deals(table: Table) -> Iterator[Deal]:
    columns = table.times(WHEN), _volumes(table, DEAL_VOLUME), table.amounts(DEAL_PRICE), money(table)
    deals = []
    for row, time, volume, price, (profit, fees) in zip(table.rows, *columns, strict=True):
        fill = Fill(time, _side(row.cell(TYPE)), volume, price, fees, profit, row.cell(TICKET)[:40])
        deals.append(Deal(table.named(row, SYMBOL), fill, row.cell(ENTRY).lower(), row.cell(ORDER)[:40]))
    yield from sorted(deals, key=lambda deal: (deal.fill.time, (deal.fill.id or "").zfill(20)))
