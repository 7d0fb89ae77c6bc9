"""What a thinkorswim statement says of its own balance and positions."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import takewhile

from ....model.fill import ZERO, Fill
from ....model.instruments.options import coded_option
from ....model.statement import Execution, StatedBalance, StatedPosition, Statement
from ...ledger.holdings import falls_while_held
from ...ledger.lines import amount_in
from ...parsing import broker, symbols
from ...parsing.source import Source
from ...parsing.table import Table

CLOSE = time(16)


def add_balance(table: Table, statement: Statement) -> None:
    """A spreadsheet program may have sorted the rows, so the first must be a day's opening balance."""
    table = table.split("Type", bool)[0]
    if table.rows and table.texts("Type")[0] == "BAL":
        opening, closing = (amount_in(table.texts("Balance")[at], table) for at in (0, -1))
        if opening is not None and closing is not None:
            statement.stated.balances.append(StatedBalance(opening=opening, closing=closing))


def add_positions(source: Source, statement: Statement, last_cash: datetime | None) -> None:
    """An option that is past its expiry, is no longer held and moved no cash has expired, with a row or without."""
    if not any(row.cell(0) in ("Equities", "Options", "Profits and Losses") for row in source.rows):
        return
    statement.stated.positions = list(_positions(source))
    listed = {position.symbol for position in statement.stated.positions}
    last_fill = {each.symbol: each.fill.time for each in statement.executions}
    for symbol, size in _held(statement.executions).items():
        expiry = option.expiry if (option := coded_option(symbol)) else None
        if size and symbol not in listed and expiry and last_cash and expiry < last_cash.date():
            at = max(datetime.combine(expiry, CLOSE, broker.EASTERN), last_fill[symbol])
            fill = Fill(at, broker.side_of(-size), abs(size), ZERO, ZERO)
            statement.executions.append(Execution(symbol=symbol, fill=fill, multiplier=Decimal(100), removal=True))
    statement.executions += _left_at_splits(statement, statement.stated.positions)
    statement.executions.sort(key=broker.time_of)


def _left_at_splits(statement: Statement, positions: list[StatedPosition]) -> list[Execution]:
    """paperMoney writes no row for a split. Shares that fell as in one, and of which more are held than the rows
    give, leave with no result."""
    ours = _held(statement.executions)
    more = {position.symbol for position in positions if position.quantity > ours[position.symbol] >= 0}
    leaving: dict[str, Execution] = {}
    for each, held in falls_while_held(statement.executions):
        if each.symbol in more:
            fill = Fill(each.fill.time - timedelta(seconds=1), "sell", held, ZERO)
            leaving.setdefault(
                each.symbol, Execution(symbol=each.symbol, fill=fill, multiplier=Decimal(1), in_kind=True)
            )
    if leaving:
        statement.notes.append(f"{', '.join(leaving)} seems to have split with no row. What was held has no result.")
    return list(leaving.values())


def _held(executions: list[Execution]) -> dict[str, Decimal]:
    held: dict[str, Decimal] = defaultdict(Decimal)
    for each in executions:
        size = each.fill.quantity if each.fill.side == "buy" else -each.fill.quantity
        if each.removal or each.effect == "close":
            size = min(abs(size), abs(held[each.symbol])).copy_sign(-held[each.symbol])
        held[each.symbol] += size
    return held


def _positions(source: Source) -> Iterator[StatedPosition]:
    rows = source.rows
    for at, row in enumerate(rows[:-1]):
        if row.cell(0) in ("Equities", "Options", "Futures") and not any(row.cells[1:4]):
            table = Table(source, rows[at + 1], list(takewhile(lambda below: any(below.cells[1:4]), rows[at + 2 :])))
            for line in table.split("Symbol", bool)[0].rows:
                option, name = coded_option(table.cell(line, "Option Code")), table.cell(line, "Symbol")[:40]
                if quantity := amount_in(table.cell(line, "Qty"), table):
                    symbol = option.symbol if option else symbols.share(name.lstrip("/").partition(":")[0])
                    yield StatedPosition(symbol=symbol, quantity=quantity)
