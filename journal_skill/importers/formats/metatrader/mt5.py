"""MetaTrader 5's history report, as a workbook or a web page, and its Strategy Tester report."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Literal

from ....model.account import Transfer, TransferKind
from ....model.consistency import CENT
from ....model.fill import ZERO
from ....model.statement import Charge, Execution, Skipped, Statement
from ....model.trade import DIRECTIONS, Trade
from ...parsing import platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ._metatrader import SIDES, amount, balance_row, labelled, levels, looks_like
from ._mt5_positions import Deal, Position, positions_of
from ._mt5_tables import (
    COMMISSION,
    ENTRIES,
    ENTRY,
    STOP,
    SWAP,
    SYMBOL,
    TARGET,
    TICKET,
    TYPE,
    WHEN,
    money,
    read_deals,
    read_positions,
    report_tables,
)

ACCOUNT = re.compile(r"(\d+) \(([A-Z]{3,5})\b")
INCOME: dict[str, TransferKind] = {"dividend": "dividend", "interest": "interest", "tax": "withholding"}
"""By a word in the deal's type."""


def identify(source: Source) -> bool:
    return looks_like(source, WHEN, TYPE) and bool(report_tables(source).keys() & {"deals", "positions"})


def extract(source: Source) -> Statement:
    found = report_tables(source)
    statement = Statement(format="mt5-history", stated_net=_stated_net(source))
    top = [cell for row in source.rows[:10] for cell in row.cells]
    if account := next(filter(None, map(ACCOUNT.match, top)), None):
        statement.account, statement.currency = f"MT5 {account[1]}", account[2]
    closed = list(read_positions(found["positions"])) if "positions" in found else []
    if "deals" not in found:
        statement.trades = list(_whole(found["positions"], closed))
        return statement
    trades, others = found["deals"].split(ENTRY, lambda entry: entry.lower() in ENTRIES)
    trades, cancelled = trades.split(TYPE, lambda kind: kind.lower() in SIDES)
    statement.skipped += [Skipped(row.number, f"a {row.cell(TYPE)[:20]} deal") for row in cancelled.rows]
    deals = list(read_deals(trades))
    netting = any("netting" in cell.lower() for cell in top) or any(deal.entry in ("in/out", "inout") for deal in deals)
    statement.executions = list(_executions(deals, positions_of(deals, closed, netting=netting), closed, found))
    _book(statement, others)
    statement.opening_balance = _opening_balance(found["deals"])
    if account is None and "positions" not in found and _is_test(source, found["deals"]):
        _as_backtest(statement, source)
    return statement


def _whole(table: Table, closed: list[Position]) -> Iterator[Trade]:
    """For a report that has been cut down to its positions."""
    table, _ = table.split(TYPE, lambda kind: kind.lower() in SIDES)
    for position, commission, swap in zip(closed, table.numbers(COMMISSION), table.numbers(SWAP), strict=True):
        fees = ZERO - (commission or ZERO) - (swap or ZERO)
        yield Trade(
            id=position.id,
            status="closed",
            symbol=position.symbol,
            direction=DIRECTIONS[position.side],
            opened=position.opened,
            closed=position.closed,
            entry_price=position.entry_price,
            exit_price=position.exit_price,
            target_price=position.target or None,
            quantity=position.volume,
            fees=fees,
            pnl=position.profit - fees,
            extra=levels(last_stop=position.last_stop),
        )


def _executions(
    deals: list[Deal], positions: list[str | None], closed: list[Position], found: dict[str, Table]
) -> Iterator[Execution]:
    """The stop at entry is the one on the opening order. A position's own S/L is where it stood at the end."""
    planned = {}
    if orders := found.get("orders"):
        planned = dict(
            zip(orders.texts(TICKET), zip(orders.numbers(STOP), orders.numbers(TARGET), strict=True), strict=True)
        )
    ended = {position.id: position for position in closed}
    begun = set()
    for deal, position in zip(deals, positions, strict=True):
        details = {}
        if deal.entry in ("in/out", "inout") or (
            deal.entry == "in" and position == deal.order and position not in begun
        ):
            stop, target = planned.get(deal.order, (None, None))
            at_risk = stop is not None and (stop < deal.fill.price) == (deal.fill.side == "buy")
            last = ended[position].last_stop if position in ended and deal.entry == "in" else None
            details = levels(
                stop_price=stop if at_risk else None, target_price=target, last_stop=None if last == stop else last
            )
            begun.add(position)
        effect: Literal["open", "close"] | None = (
            "open" if deal.entry == "in" else "close" if deal.entry.startswith("out") else None
        )
        yield Execution(symbol=deal.symbol, fill=deal.fill, effect=effect, position=position, details=details or None)


def _book(statement: Statement, table: Table) -> None:
    """Deals that are no trades."""
    for row, time, (profit, fees) in zip(table.rows, table.times(WHEN), money(table), strict=True):
        kind, id, symbol = row.cell(TYPE).lower(), row.cell(TICKET)[:40], row.cell(SYMBOL)[:200].upper() or None
        if kind == "credit" or profit == fees:
            statement.skipped.append(Skipped(row.number, f"{kind[:20]}, which does not change the balance"))
        elif kind in ("balance", "bonus", "correction"):
            statement.transfers.append(balance_row(time, profit - fees, row.cells[-1] or kind, id))
        elif income := next((INCOME[word] for word in kind.split() if word in INCOME), None):
            statement.transfers.append(Transfer(time, profit - fees, None, row.cells[-1][:200], id, income, symbol))
        else:
            statement.charges.append(Charge(time, symbol, fees - profit, id=id))


def _opening_balance(deals: Table) -> Decimal | None:
    """Each deal shows the balance after it."""
    first = deals.only([min(zip(deals.times(WHEN), deals.rows, strict=True), key=lambda pair: pair[0])[1]])
    (profit, fees), balance = money(first)[0], amount(first.rows[0].cells[-2])
    return None if balance is None or first.rows[0].cell(TYPE).lower() == "credit" else balance - profit + fees


def _stated_net(source: Source) -> Decimal | None:
    """In any language, it is the figure that the next two, gross profit and gross loss, add up to."""
    if (stated := amount(labelled(source, "Total Net Profit"))) is not None:
        return stated
    summary = [row for row in source.rows if row.cell(0).endswith(":")]
    figures = [[value for cell in row.cells if (value := amount(cell)) is not None] for row in summary]
    across = (row[:3] for row in figures if len(row) >= 3)
    down = ([row[0] for row in figures[n : n + 3] if row] for n in range(len(figures)))
    threes = (three for three in (*across, *down) if len(three) == 3)
    return next((net for net, won, lost in threes if won > 0 > lost and abs(net - won - lost) < CENT), None)


def _is_test(source: Source, deals: Table) -> bool:
    """The tester's report has its results above its deals."""
    return sum(row.cell(0).endswith(":") for row in source.rows if row.number < deals.header.number) > 10


def _as_backtest(statement: Statement, source: Source) -> None:
    values = (next(filter(None, row.cells[1:]), "") for row in source.rows if row.cell(0).endswith(":"))
    expert, *settings = islice(values, 11)
    run = [(e.fill.id, float(e.fill.price), float(e.fill.quantity)) for e in statement.executions]
    platforms.as_backtest(statement, expert, run)
    statement.format = "mt5-tester"
    statement.currency = next((value for value in settings[2:] if re.fullmatch("[A-Z]{3}", value)), None)
    if statement.transfers and statement.opening_balance == 0:
        statement.opening_balance = statement.transfers.pop(0).amount
