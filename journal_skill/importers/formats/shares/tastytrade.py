"""tastytrade's transaction history, and that of tastyworks before it."""

import re
from collections import defaultdict
from decimal import Decimal

from ....model.fill import ZERO
from ....model.instruments.instrument import instrument
from ....model.instruments.options import option_symbol
from ....model.statement import StatedResult, Statement
from ....model.values import tidy
from ...ledger import lines
from ...ledger.book import book
from ...ledger.fills import TRADING, side_of
from ...ledger.lines import Line
from ...parsing import cells
from ...parsing.source import Source
from ...parsing.table import Table

ACTIONS: lines.Actions = {
    r"^receive deliver.*(symbol change|split|merger)": "exchange",
    r"^receive deliver.*(acat|transfer|awarded)": "in kind",
    r"^receive deliver.*(removal|expiration|cash settle)": "removal",
    r"^(trade|receive deliver).*buy.to.open": "buy to open",
    r"^(trade|receive deliver).*sell.to.open": "sell to open",
    r"^(trade|receive deliver).*buy.to.close": "buy to close",
    r"^(trade|receive deliver).*sell.to.close": "sell to close",
    r"^(trade|receive deliver).*\b(buy|bought)\b": "buy",
    r"^(trade|receive deliver).*\b(sell|sold)\b": "sell",
    r"^receive deliver.*(assignment|exercise)": "removal",
    r"^money movement.*mark to market": "sweep",
    r"^money movement.*(\binterest on|\b(credit|debit) interest|lending|from \S+ thru)": "interest",
    r"^money movement (dividend)": "dividend",
    r"^money movement.*(\bfee\b|balance adjustment)": "fee",
    r"^money movement": "transfer",
}
LAYOUT = lines.Layout(
    actions=ACTIONS,
    action=[("Type", "Transaction Code"), ("Sub Type", "Transaction Subcode"), "Action", "Description"],
    time=("Date", "Date/Time"),
    price=None,
    amount=("Value", "Amount"),
    fees=["Commissions", "Fees"],
)
PRICE = re.compile(r" @ (-?[\d,]*\.?\d+)")
OPTION_ON_FUTURE = re.compile(r"/(?P<root>\w+?\d) ?\w+ +(?P<day>\d{6})(?P<right>[CP])(?P<strike>[\d.]+)$")
ACCOUNT = re.compile(r"(?<![A-Za-z0-9])[x]?(\d[A-Z]{2}\d{5})(?![A-Za-z0-9])")


def _table(source: Source) -> Table | None:
    new = source.table("Date", "Type", "Action", "Instrument Type", "Value", "Average Price", "Call or Put")
    return new or source.table("Date/Time", "Transaction Code", "Transaction Subcode", "Buy/Sell", "Amount")


def identify(source: Source) -> bool:
    return _table(source) is not None


def extract(source: Source) -> Statement:
    table = _table(source)
    assert table
    number = ACCOUNT.search(source.name)
    account = f"tastytrade {number[1]}" if number else "tastytrade"
    statement = Statement(format="tastytrade-transactions-csv", account=account, currency="USD")
    read = lines.read(table, LAYOUT, statement)
    futures: dict[str, list[Line]] = defaultdict(list)
    for line in read:
        _correct(line, table)
        if table.cell(line.row, "Symbol").startswith("/") and line.meaning in (*TRADING, "sweep"):
            futures[line.symbol].append(line)
    for rows in futures.values():
        _price_future(rows, statement)
    for line in read:
        line.amount = None if line.amount is None else line.amount - line.fees
    return book(source, read, statement)


def _correct(line: Line, table: Table) -> None:
    """Value is before fees. Only the description has the price of one share."""
    line.symbol = _contract(line, table)
    line.price = cells.number(found[1]) if (found := PRICE.search(line.description)) else None
    if " " in line.symbol and line.price and line.amount and line.quantity:
        line.multiplier = tidy(Decimal(f"{abs(line.amount / line.quantity / line.price):.4g}"))
    if line.meaning in ("exchange", "in kind"):
        selling = re.search(r"\bsell", f"{line.action} {table.cell(line.row, 'Buy/Sell')}", re.IGNORECASE)
        line.quantity = -abs(line.quantity) if selling else abs(line.quantity)
        line.amount = None if line.meaning == "in kind" else line.amount
    elif line.meaning == "transfer" and line.symbol:
        line.meaning = "dividend"


def _contract(line: Line, table: Table) -> str:
    if found := OPTION_ON_FUTURE.search(line.symbol):
        day = "20{}{}-{}{}-{}{}".format(*found["day"])
        return f"{found['root']} {day} {found['strike']}{found['right']}"
    if right := table.cell(line.row, "Call/Put"):
        row = table.only([line.row])
        expiry, strike = row.times("Expiration Date", order="mdy")[0], row.amounts("Strike")[0]
        return option_symbol(line.symbol, expiry.date(), right, strike)
    return line.symbol.lstrip("/")


def _price_future(rows: list[Line], statement: Statement) -> None:
    """Its rows' values are daily settlements. From flat to flat they add up to its result, and so give the value of
    a point where that is not known."""
    symbol, settled = rows[0].symbol, sum((line.amount or ZERO for line in rows), ZERO)
    point = instrument(f"/{symbol}").point_value_at(next((line.price for line in rows if line.price), None))
    if (points := _points_made(rows)) is not None:
        statement.stated.results.append(StatedResult(symbol=symbol, amount=settled, before_fees=True))
        if point is None and settled * points > 0:
            point = tidy(Decimal(f"{settled / points:.4g}"))
    for line in rows:
        line.amount, line.multiplier, line.unsized = None, point, point is None
        if line.meaning == "sell":
            line.meaning, line.quantity = "trade", -abs(line.quantity)


def _points_made(rows: list[Line]) -> Decimal | None:
    """None unless the rows run from flat to flat."""
    sold = [(abs(r.quantity) * (1 if side_of(r) == "sell" else -1), r.price) for r in rows if r.meaning in TRADING]
    if rows[0].amount or rows[-1].meaning not in TRADING or sum(size for size, _ in sold):
        return None
    return sum((size * (price or ZERO) for size, price in sold), ZERO)
