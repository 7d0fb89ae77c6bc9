"""Charles Schwab's transaction history. It has days, but no times."""

import re

from ....model.fill import ZERO
from ....model.statement import StatedBalance, Statement
from ...ledger import lines
from ...ledger.book import book
from ...parsing import symbols
from ...parsing.source import Source

HEADINGS = ("Date", "Action", "Symbol", "Quantity", "Fees & Comm", "Amount")
ACTIONS: lines.Actions = {
    r"^cancel": "cancel",
    r"^buy to open": "buy to open",
    r"^(sell to open|sell short|short sale)": "sell to open",
    r"^buy to (close|cover)": "buy to close",
    r"^sell to close": "sell to close",
    r"^(buy|reinvest shares)$": "buy",
    r"^sell$": "sell",
    r"^reinvestment adj": "trade",
    r"expired|assigned|exercise": "removal",
    r"^(stock split|stock div)": "split",
    r"split|merger|name change|conversion|redemption|reorg|liquidation|tender": "exchange",
    r"in lieu": "proceeds",
    r"tax|withholding": "withholding",
    r"\bfee\b": "fee",
    r"interest": "interest",
    r"\bdiv|cap gain|return of capital": "dividend",
    r"journal|(security|internal) transfer|spin-?off|stock plan": "in kind",
    r"moneylink|wire|funds (received|paid)|deposit|withdrawal|transfer|award|check|visa|\batm\b|\bach\b": "transfer",
    r"misc|adjustment": "cash",
}
LAYOUT = lines.Layout(actions=ACTIONS, action=["Action"], time="Date", fees=["Fees & Comm"])
OPTION = re.compile(r"^(?P<root>[\w./]+) (?P<day>\d+/\d+/\d+) (?P<strike>[\d.,]+) (?P<right>[CP])$")
ACCOUNT = re.compile(r"for account .*?(\d{3})\b|(\d{3})_Transactions_", re.IGNORECASE)
"""In the title of an older file, and in the name of a newer one."""
MONEY_MARKET = re.compile(r"[A-Z]{3}XX")


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    number = ACCOUNT.search(f"{source.rows[0].cell(0)[:200]} {source.name}")
    account = f"Schwab {number[1] or number[2]}" if number else "Schwab"
    statement = Statement(format="schwab-transactions-csv", account=account, currency="USD")
    totals, table = table.split("Date", lambda text: text.lower() == "transactions total")
    for total in filter(None, (lines.amount_in(text, table) for text in totals.texts("Amount"))):
        statement.stated.balances.append(StatedBalance(opening=ZERO, closing=total))
    read = lines.read(table, LAYOUT, statement)
    for line in read:
        line.symbol = symbols.from_words(OPTION, table.cell(line.row, "Symbol").upper()) or line.symbol
        if line.quantity and not line.symbol:
            line.symbol = line.description.upper()[:40]  # as for a company that no longer exists
        if line.quantity and MONEY_MARKET.fullmatch(line.symbol):
            line.meaning = "sweep"
    return book(source, read, statement)
