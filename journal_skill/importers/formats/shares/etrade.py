"""E*TRADE's transaction history, in its layouts before and after Morgan Stanley's. It has days, but no times."""

import re

from ....model.fill import ZERO
from ....model.statement import StatedBalance, Statement
from ...ledger import lines
from ...ledger.book import book
from ...parsing import symbols
from ...parsing.source import Source
from ...parsing.table import Table

ACTIONS: lines.Actions = {
    r"cancel": "cancel",
    r"^bought to open": "buy to open",
    r"^sold (to open|short)": "sell to open",
    r"^bought to (close|cover)": "buy to close",
    r"^sold to close": "sell to close",
    r"^bought": "buy",
    r"^sold": "sell",
    r"^0$": "trade",  # as some files have for every trade
    r"^option (expir|assign|exercis)": "removal",
    r"^(stock )?(split|dividend shares)": "split",
    r"reorg|merger|exchange|split|redemption|conversion|name change": "exchange",
    r"in lieu": "proceeds",
    r"tax|withh": "withholding",
    r"fee": "fee",
    r"interest": "interest",
    r"dividend|cap(ital)? gain|reinvest": "dividend",
    r"transfer|receive|deliver|journal": "in kind",
    r"deposit|withdraw|wire|contribution|distribution|direct debit|\bach\b|check|funds": "transfer",
    r"adjustment|misc|other": "cash",
}
LAYOUT = lines.Layout(
    actions=ACTIONS,
    action=[("Activity Type", "TransactionType")],
    time=("Activity/Trade Date", "TransactionDate"),
    fees=["Commission"],
)
OPTION = re.compile(r"\b(?P<right>CALL|PUT) +(?P<root>[\w.]+) +(?P<day>\d+/\d+/\d+) +(?P<strike>[\d.,]+)")
OPTION_SYMBOL = re.compile(
    r"^(?P<root>[\w.]+) (?P<day>[A-Z]{3} \d+ '\d\d) \$(?P<strike>[\d.,]+) (?P<right>CALL|PUT)", re.IGNORECASE
)
ACCOUNT = re.compile(r"(?:For Account|Account Activity for).*?(\d{4})\b", re.IGNORECASE)
MONEY_MARKET = re.compile(r"[A-Z]{3}XX|MSBNK|#\d+")


def _table(source: Source) -> Table | None:
    old = source.table("TransactionDate", "TransactionType", "SecurityType", "Symbol", "Quantity", "Amount")
    return old or source.table("Activity/Trade Date", "Activity Type", "Symbol", "Quantity", "Amount")


def identify(source: Source) -> bool:
    return _table(source) is not None


def extract(source: Source) -> Statement:
    table = _table(source)
    assert table
    above = [row for row in source.rows[:20] if row.number < table.header.number]
    number = ACCOUNT.search(" ".join(cell[:200] for row in above for cell in row.cells[:2]))
    statement = Statement(format="etrade-transactions", account=f"ETRADE {number[1] if number else ''}".strip())
    statement.currency = "USD"
    for row in (row for row in above if row.cell(0).lower() == "total:"):
        if total := lines.amount_in(next(filter(None, row.cells[1:]), ""), table):
            statement.stated.balances.append(StatedBalance(opening=ZERO, closing=total))
    read = lines.read(table, LAYOUT, statement)
    for line in read:
        line.symbol, line.price = _symbol(line, table), line.price or None
        line.meaning = _meaning(line)
    return book(source, read, statement, all_fees=False)


def _symbol(line: lines.Line, table: Table) -> str:
    """An option's Symbol may be only its underlying, and a bond has none."""
    option = symbols.from_words(OPTION, line.description) or symbols.from_words(OPTION_SYMBOL, line.symbol)
    if not option and re.search("to (open|close)", line.action, re.IGNORECASE):
        raise table.error(line.row, "Description", line.description, "which names no option. Export the file again")
    return option or line.symbol or (table.cell(line.row, "Cusip").strip("-")[:20] if line.quantity else "")


def _meaning(line: lines.Line) -> lines.Meaning:
    """A dividend that has a quantity buys that many shares. The shares that an option delivers may have its action."""
    is_option = line.point_value != 1
    if not line.quantity:
        return "cash" if line.meaning == "trade" else line.meaning
    if MONEY_MARKET.fullmatch(line.symbol):
        return "sweep"
    if line.meaning == "dividend" and line.quantity > 0 >= (line.amount or 0):
        return "buy" if line.amount else "split"
    if line.meaning == "trade" and is_option and not line.amount:
        return "removal"
    if line.meaning == "trade" or (line.meaning == "removal" and not is_option):
        return "buy" if line.quantity > 0 else "sell"
    return line.meaning
