"""The trades and the orders of TopstepX, and of other prop firms on ProjectX."""

from ....model.fill import ZERO, Fill
from ....model.statement import Execution, Statement
from ....model.values import tidy
from ...parsing import broker, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ._futures import PairedRow, add_paired

TRADES = ("ContractName", "EnteredAt", "ExitedAt", "EntryPrice", "ExitPrice", "PnL")
ORDERS = ("ContractName", "FilledAt", "ExecutePrice", "PositionDisposition")
SIDES = {"bid": "buy", "ask": "sell"}


def identify(source: Source) -> bool:
    return bool(source.table(*TRADES) or source.table(*ORDERS))


def extract(source: Source) -> Statement:
    statement = Statement(format="topstepx-trades", account="TopstepX", currency="USD")
    if table := source.table(*TRADES):
        add_paired(statement, _trades(table))
        return statement
    table = source.table(*ORDERS)
    assert table
    statement.format = "topstepx-orders"
    statement.executions = _orders(broker.keep(table, "ExecutePrice", bool, "not filled", statement.skipped))
    return statement


def _trades(table: Table) -> list[PairedRow]:
    """PnL is before Fees and Commissions."""
    fees = platforms.added_up(table, "Fees", "Commissions")
    columns = (
        [None] * len(table.rows),
        broker.names(table, "ContractName"),
        broker.sides(table, "Type"),
        broker.sizes(table, "Size"),
        table.times("EnteredAt", order="mdy"),
        table.times("ExitedAt", order="mdy"),
        table.amounts("EntryPrice"),
        table.amounts("ExitPrice"),
        [gross - (fee or ZERO) for gross, fee in zip(table.amounts("PnL"), fees, strict=True)],
        fees,
        broker.ids(table, "Id"),
    )
    return [PairedRow(*values) for values in zip(*columns, strict=True)]


def _orders(table: Table) -> list[Execution]:
    """An order that reverses a position may be called closing, so that counts only before any has opened one."""
    columns = (
        platforms.accounts(table, "AccountName"),
        broker.names(table, "ContractName"),
        table.times("FilledAt", order="mdy"),
        broker.sides(table, "Side", [SIDES.get(side.lower(), side) for side in table.texts("Side")]),
        broker.sizes(table, "Size"),
        table.amounts("ExecutePrice"),
        [text.lower() == "closing" for text in table.texts("PositionDisposition")],
    )
    rows = sorted(zip(*columns, strict=True), key=lambda row: (row[2], row[-1]))
    opened = set()
    executions = []
    for account, symbol, time, side, size, price, closing in rows:
        if not closing:
            opened.add((account, symbol))
        executions.append(
            Execution(
                symbol=symbol,
                fill=Fill(time, side, size, tidy(price)),
                effect=None if (account, symbol) in opened else "close",
                account=account and f"TopstepX {account}",
            )
        )
    return executions
