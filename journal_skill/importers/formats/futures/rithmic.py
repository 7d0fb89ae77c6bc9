"""The orders of Rithmic's R|Trader Pro, in the columns that its user has chosen."""

import re
from decimal import Decimal

from ....model.fill import Fill
from ....model.statement import Execution, Skipped, Statement
from ....model.values import tidy
from ...parsing import broker, cells, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ._futures import prices

ORDERS = ("Buy/Sell", "Symbol", "Avg Fill Price")
PERFORMANCE = ("Entry Order Number", "Entry Buy/Sell", "Trade P&L")
FILLED_AT = re.compile(r"Update Time(?: \((\w+)\))?", re.IGNORECASE)
SIDES = {"B": "buy", "S": "sell"}
WANTED = "its Order History, with the columns Qty Filled, Avg Fill Price, Update Time and Commission Fill Rate"


def identify(source: Source) -> bool:
    titles = {cells.key(row.cell(0)) for sheet in source.sheets[:1] for row in sheet[:100]}
    has_orders = "completedorders" in titles and source.table("Buy/Sell")
    return bool(has_orders or source.table("Buy/Sell", "Qty To Fill") or source.table(*PERFORMANCE))


def extract(source: Source) -> Statement:
    if source.table(*PERFORMANCE):
        raise platforms.other_report(source, "Rithmic's Performance report", WANTED)
    statement = Statement(format="rithmic-orders", account="Rithmic", currency=source.currency or "USD")
    found = platforms.sections(source)
    completed = found.get("completedorders") or source.table("Buy/Sell")
    if not (completed and completed.has(*ORDERS) and any(map(FILLED_AT.fullmatch, completed.header.cells))):
        raise platforms.other_report(source, "a list of Rithmic's orders that lacks a column", WANTED)
    executions = _executions(completed, statement.skipped)
    if (working := found.get("workingorders")) and working.has(*ORDERS, "Qty Filled"):
        executions += _executions(working, statement.skipped)
    statement.executions = broker.in_sequence(executions)
    statement.notes += platforms.note_unless_flat(executions)
    return statement


def _executions(table: Table, skipped: list[Skipped]) -> list[Execution]:
    """An order that is cancelled, or still working, may have been filled in part."""
    table = broker.keep(table, "Avg Fill Price", lambda price: price.strip("0.,"), "not filled", skipped)
    clock = next(filter(None, map(FILLED_AT.fullmatch, table.header.cells)), None)
    columns = (
        platforms.accounts(table, "Account"),
        broker.names(table, "Symbol"),
        table.times(clock[0] if clock else "Update Time", zone=cells.zone(clock[1]) if clock and clock[1] else None),
        broker.sides(table, "Buy/Sell", [SIDES.get(side, side) for side in table.texts("Buy/Sell")]),
        _sizes(table),
        prices(table, "Avg Fill Price"),
        table.numbers("Commission"),
        table.numbers("Commission Fill Rate"),
        broker.ids(table, "Order Number"),
    )
    return [
        Execution(
            symbol=symbol,
            fill=Fill(time, side, size, tidy(price), fee or (rate and rate * size), id=id),
            account=account,
        )
        for account, symbol, time, side, size, price, fee, rate, id in zip(*columns, strict=True)
    ]


def _sizes(table: Table) -> list[Decimal]:
    if not table.has("Qty Filled"):
        for row, status in zip(table.rows, table.texts("Status"), strict=True):
            if status.lower() != "filled":
                raise table.error(row, "Status", status, "and how much was filled is not given. Export Qty Filled too")
    return broker.sizes(table, ("Qty Filled", "Qty To Fill"))
