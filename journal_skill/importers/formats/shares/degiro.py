"""DEGIRO's transactions, in any language. A product is known by its ISIN, and kept in the account's currency."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from ....model.errors import invalid
from ....model.fill import ZERO
from ....model.statement import Statement
from ...ledger import holdings
from ...ledger.book import book
from ...ledger.lines import Line
from ...parsing import broker, cells
from ...parsing.source import Source
from ...parsing.table import Table

DATE, TIME, PRODUCT, ISIN = range(4)
UNNAMED = re.compile(r"|Unnamed.*|Column ?\d+", re.IGNORECASE)
DERIVATIVE = re.compile(r"\b\d\d[A-Z]{3}\d\d$")
"""An option's name ends in its expiry. It may be sold first."""


class Columns(NamedTuple):
    quantity: int
    value: int
    exchange_fee: int | None
    fee: int
    total: int
    order: int


def identify(source: Source) -> bool:
    return _table(source) is not None


def _table(source: Source) -> Table | None:
    """The account statement has one more date before the product."""
    for sheet, at in source.tops():
        keys = [cells.key(cell) for cell in sheet[at].cells]
        named = any(re.fullmatch("(code)?isin", key) for key in keys[ISIN : ISIN + 2])
        if named and keys[0].startswith(("dat", "fecha")) and sum(map(bool, map(UNNAMED.fullmatch, keys[5:11]))) > 0:
            return source.table_at(sheet, at) if sum(map(bool, keys)) > 8 else None
    return None


def extract(source: Source) -> Statement:
    table = _table(source)
    assert table
    at = _columns(table)
    statement, read, left_out = Statement(format="degiro-transactions", account="DEGIRO"), [], ZERO
    table = table.split(DATE, bool)[0]  # a long name runs on in a row of its own
    table = broker.keep(table, ISIN, bool, "it names no product", statement.skipped)
    stamps = [f"{day[:10]} {time}" for day, time in zip(table.texts(DATE), table.texts(TIME), strict=True)]
    times = table.times(DATE, stamps, order="dmy")
    sums = table.amounts(at.quantity), table.amounts(at.total), table.numbers(at.value)
    costs = table.numbers(at.exchange_fee), table.numbers(at.fee)
    for row, time, quantity, total, value, exchange_fee, fee in zip(table.rows, times, *sums, *costs, strict=True):
        fees = -(fee or ZERO) - (exchange_fee or ZERO)
        if exchange_fee and value is not None and abs(value + (fee or ZERO) - total) < abs(value - fees - total):
            fees, left_out = fees + exchange_fee, left_out - exchange_fee
        name = cells.line(row.cell(PRODUCT)[:100])
        line = Line(row=row, time=time, meaning="trade", action="", symbol=table.named(row, ISIN), description=name)
        line.quantity, line.amount, line.fees, line.multiplier = quantity, total, fees, Decimal(1)
        line.currency, line.details = _currency(table, line, at), {"product": name}
        line.meaning = "sell" if quantity < 0 and not DERIVATIVE.search(name) else "trade"
        read.append(line)
    _mark_exchanges([line for line in read if not any(line.row.cells[at.order : at.order + 2])])
    statement.currency = read[0].currency if read else None
    book(source, read if read and read[0].time < read[-1].time else read[::-1], statement)
    statement.executions = holdings.allow_day_shorts(statement.executions)
    if left_out:
        statement.notes.append(f"The file's totals, and so the results, leave out {left_out:f} of AutoFX fees.")
    return statement


def _columns(table: Table) -> Columns:
    """By their places, counted back from the order's id. A currency has a column with no heading."""
    headings = table.header.cells
    named = [at for at, heading in enumerate(headings) if at > ISIN and not UNNAMED.fullmatch(heading)]
    exchange_fee = next((at for at in named if "autofx" in cells.key(headings[at])), None)
    named = [at for at in named if at != exchange_fee]
    if "isin" not in cells.key(headings[ISIN]):
        raise invalid(
            f"{table.source.name} is DEGIRO's account statement. Export Transactions instead: Inbox, Transactions."
        )
    order = next((at for at in named[8:10] if re.search("ord|zlec|objedn", cells.key(headings[at]))), None)
    if order is None:
        raise invalid(f"{table.source.name} has other columns than DEGIRO's Transactions. Export that again.")
    quantity, _price, _local_value, value, _rate, fee, total = [at for at in named if at < order][-7:]
    return Columns(quantity, value, exchange_fee, fee, total, order)


def _currency(table: Table, line: Line, at: Columns) -> str:
    places = (table.header.cell(at.total)[-4:], line.row.cell(at.total + 1), line.row.cell(at.total - 1))
    if currency := next((text.strip() for text in places if re.fullmatch(" ?[A-Z]{3}", text)), table.source.currency):
        return currency
    raise table.source.error(line.row, "its total has no currency. Give currency.", {"currency": None})


def _mark_exchanges(without_order: list[Line]) -> None:
    """A split or a change of product is a sale and a purchase of one value, at one time, that nobody ordered."""
    alike: dict[object, list[Line]] = defaultdict(list)
    for line in without_order:
        alike[line.time, round(abs(line.amount or ZERO))].append(line)
    for pair in alike.values():
        if len(pair) == 2 and pair[0].quantity * pair[1].quantity < 0 and not any(line.fees for line in pair):
            for line in pair:
                line.meaning = "exchange"
