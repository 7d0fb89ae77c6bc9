"""OKX's Trading History: the ledger of the trading account, with spot, perpetuals and futures."""

import re
from datetime import datetime
from typing import Literal

from ....model.fill import ZERO, Fill, Side
from ....model.statement import Charge, Execution, Skipped, StatedResult, Statement
from ...parsing import broker, cells
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table
from . import _coins as coins
from . import _wallet as wallet
from ._wallet import Change

HEADINGS = ("Order id", "Time", "Trade Type", "Amount", "Fee", "Position Change", "Balance Change")
SYMBOL, ACTION, RESULT = ("Symbol", "Instrument"), ("Action", "Type"), ("PnL", "PL")
CONTRACT = re.compile(r"swap|perpetual|futures|expiry", re.IGNORECASE)
HOLDING_COST = re.compile(r"funding|fees?$|penalty", re.IGNORECASE)
FILL = re.compile(r"\b(buy|sell|long|short)\b", re.IGNORECASE)


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    table = table.only(map(_without_marks, table.rows))
    user = re.search(r"UID\W+(\d+)", _title(table))
    statement = Statement(format="okx-csv", account=f"OKX {user[1]}" if user else "OKX")
    spot, table = table.split("Trade Type", lambda kind: kind.lower() in ("spot", "convert"))
    contracts, table = table.split("Trade Type", CONTRACT.search)
    transfers, table = table.split(ACTION, lambda action: action.lower() in ("transfer in", "transfer out"))
    _book_spot(statement, spot)
    _book_contracts(statement, contracts)
    for change in _changes(transfers):
        wallet.book_transfer(statement, change)
    statement.skipped += [
        Skipped(row.number, f"not read ({kind[:60]})")
        for row, kind in zip(table.rows, table.texts("Trade Type"), strict=True)
    ]
    if unread := sorted({kind.lower() for kind in table.texts("Trade Type") if re.match("(?i)margin|option", kind)}):
        statement.notes.append(f"Rows of {' and '.join(unread[:2])} are not read, and are in no total.")
    statement.executions = broker.in_sequence(statement.executions)
    statement.notes += coins.on_several_pairs(statement.executions)
    return statement


def _without_marks(row: Row) -> Row:
    """OKX starts every line with a byte order mark."""
    return Row(row.number, [cell.replace("\ufeff", "").strip('"') if "\ufeff" in cell else cell for cell in row.cells])


def _title(table: Table) -> str:
    """UID:1234,Account Type:Main,Time Zone:UTC+8"""
    return " ".join(cell for row in table.source.rows[:5] if row.number < table.header.number for cell in row.cells)


def _times(table: Table) -> list[datetime]:
    stated = re.search(r"UTC[-+][\d:]+|(?<=Zone:)UTC", f"{_title(table)} {table.source.name}")
    return table.times("Time", zone=(stated and cells.zone(stated[0])) or None)


def _assets(table: Table) -> list[str]:
    """Of the balance. Older files have two columns named Unit, and it is the last."""
    units = [at for at, name in enumerate(table.header.cells) if cells.key(name) in ("unit", "balanceunit")]
    return broker.names(table, units[-1] if units else "Balance Unit")


def _changes(table: Table) -> list[Change]:
    """A fee is negative, and is inside Balance Change."""
    columns = _times(table), table.texts(ACTION), _assets(table), table.amounts("Balance Change"), table.amounts("Fee")
    return [
        Change(row=row.number, time=time, what=what, asset=asset, amount=net - fee, fee=-fee, id=id)
        for row, id, time, what, asset, net, fee in zip(table.rows, broker.ids(table, "id"), *columns, strict=True)
    ]


def _book_spot(statement: Statement, table: Table) -> None:
    """A fill has a row for each asset. Nothing pairs them, so an order's fills at one time and price are one."""
    names = dict(zip((row.number for row in table.rows), broker.names(table, SYMBOL), strict=True))
    orders = dict(zip(names, zip(table.texts("Order id"), table.numbers("Filled Price"), strict=True), strict=True))
    changes = sorted(_changes(table), key=lambda change: (change.id or "").zfill(30))
    for rows in wallet.grouped(changes, lambda change: (names[change.row], orders[change.row], change.time)):
        base, quote, *_ = (*names[rows[0].row].split("-"), "")
        if set(wallet.traded(rows)) == {base, quote}:
            wallet.book_trade(statement, rows, base, quote)
        else:
            wallet.skip(statement, rows, wallet.HALF_A_TRADE)


def _book_contracts(statement: Statement, table: Table) -> None:
    costs, table = table.split(ACTION, HOLDING_COST.search)
    fills, others = table.split(ACTION, FILL.search)
    statement.charges += _charges(costs)
    statement.executions += (executions := _executions(fills))
    statement.stated.results += [
        StatedResult(symbol=each.symbol, amount=each.fill.profit, currency=each.currency, before_fees=True)
        for each in executions
        if each.fill.profit
    ]
    columns = others.texts(ACTION), others.numbers(RESULT), others.numbers("Fee")
    for row, action, result, fee in zip(others.rows, *columns, strict=True):
        if result or fee:
            raise others.error(row, ACTION, action, "which has a result but no side. Write Buy or Sell")
        statement.skipped.append(Skipped(row.number, f"not a trade ({action[:60]})"))


def _charges(table: Table) -> list[Charge]:
    """In isolated margin they come out of the position, and not out of the balance."""
    amounts = zip(*(table.numbers(name) for name in (RESULT, "Fee", "Balance Change", "Position Change")), strict=True)
    columns = _times(table), broker.names(table, SYMBOL), amounts, _assets(table), broker.ids(table, "id")
    return [
        Charge(time, symbol, -((result or ZERO) + (fee or ZERO) or balance or position or ZERO), asset, id)
        for time, symbol, (result, fee, balance, position), asset, id in zip(*columns, strict=True)
    ]


def _executions(table: Table) -> list[Execution]:
    """Sizes are in contracts, whose worth the file does not give. So the name stays OKX's, and so does the result."""
    if table.rows and not table.has("Filled Price"):
        raise table.source.error(table.rows[0], "this older file has no prices. Export Trading History again.")
    figures = broker.sizes(table, "Amount"), table.amounts("Filled Price"), table.amounts("Fee"), table.amounts(RESULT)
    columns = broker.names(table, SYMBOL), _assets(table), _times(table), table.texts(ACTION), broker.ids(table, "id")
    executions = []
    for (symbol, asset, time, action, id), amounts in zip(
        zip(*columns, strict=True), zip(*figures, strict=True), strict=True
    ):
        quantity, price, fee, result = amounts
        side, effect, position = _meaning(action.lower())
        fill = Fill(time, side, quantity, price, -fee, result, id)
        executions.append(Execution(symbol=symbol, fill=fill, currency=asset, effect=effect, position=position))
    return executions


def _meaning(action: str) -> tuple[Side, Literal["open", "close"] | None, str | None]:
    """One-way mode says Buy and Sell. Hedge mode names the position, which all but an Open make smaller."""
    word = FILL.findall(action)[0]
    if word in ("buy", "sell"):
        return broker.SIDES[word], None, None
    opens = "open" in action
    return "buy" if opens == (word == "long") else "sell", "open" if opens else "close", word
