"""Fidelity's history, of one account or of several. It has days, but no times."""

import re
from datetime import datetime

from ....model.fill import ZERO
from ....model.statement import StatedBalance, StatedCash, Statement
from ...ledger import lines
from ...ledger.book import SWEEPS, book
from ...parsing import cells
from ...parsing.source import Source
from ...parsing.table import Table

HEADINGS = ("Run Date", "Action", "Symbol", "Quantity", "Amount")
ACTIONS: lines.Actions = {
    r"^(buy|sell) cancel": "cancel",
    r"^(purchase into|redemption from) core|^journaled jnl vs a/c types|^short vs margin mark": "sweep",
    r"^you bought (opening|closing) .*cancelled trade": "cancel",
    r"^you bought opening": "buy to open",
    r"^you sold (opening|short sale)": "sell to open",
    r"^you bought (closing|short cover)": "buy to close",
    r"^you sold closing": "sell to close",
    r"^you bought": "buy",
    r"^you sold": "sell",
    r"^reinvestment": "trade",
    r"^(expired|assigned|exercised)": "removal",
    r"^distribution spin": "in kind",
    r"^in lieu": "proceeds",
    r"^(distribution|reverse split|merger|name change|redemption|tender|conversion|exchanged)": "exchange",
    r"^(foreign tax|adj foreign tax|non-resident tax|adj non-resident)": "withholding",
    r"^(fee charged|adjust fee|advisor|adr fee)": "fee",
    r"^(interest|margin interest|muni (exempt|taxable) int)": "interest",
    r"^(dividend|\w+-term cap gain|return of capital)": "dividend",
    r"^(transfer|journaled|received from you|delivered to you|rollover|conv(ersion)? to roth)": "in kind",
    r"^(direct|electronic funds|check|debit card|wire|bill payment|cash |other (credit|debit))": "transfer",
    r"^\w*\W?\w* ?(contr|distr)": "transfer",
}
LAYOUT = lines.Layout(
    actions=ACTIONS,
    action=["Action"],
    time="Run Date",
    description=("Description", "Security Description"),
    fees=["Commission", "Fees"],
)
AS_OF = re.compile(r"\bas of (\w{2,3}[-/]\d\d[-/]\d{2,4})", re.IGNORECASE)
NUMBER = re.compile(r"(?<![A-Za-z0-9])[A-Z]?\d{8,9}\b|(?<=Account_)[A-Z]?\d{8,9}")
CASH = re.compile(r"[A-Z]{3}XX|FCASH|CORE|Q[A-Z]{3}Q")
"""Money-market funds, and deposits at a bank."""


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    number = NUMBER.search(source.name) if "account" in source.name.lower() and not table.has("Account") else None
    statement = Statement(format="fidelity-history-csv", account=_account(number[0] if number else ""), currency="USD")
    read = lines.read(table, LAYOUT, statement)
    for line in read:
        named = table.cell(line.row, ("Account Number", "Account"))
        line.account = _account(found[0] if (found := NUMBER.search(named)) else named) if named else None
        line.time = _day(line)
        line.description = "" if line.description == "No Description" else line.description
        _correct(line, table)
    book(source, read, statement)
    if read:
        _add_balance(read, table, statement)
    return statement


def _add_balance(read: list[lines.Line], table: Table, statement: Statement) -> None:
    """Cash Balance holds the core fund, so only sweeps into other funds move it. The latest rows may have none yet."""
    first, last = (lines.amount_in(table.cell(line.row, "Cash Balance"), table) for line in (read[0], read[-1]))
    if first is not None and last is not None:
        moved = ZERO if read[0].meaning == "sweep" else read[0].amount or ZERO
        statement.stated.balances.append(StatedBalance(opening=first - moved, closing=last))
        sweeps = [line for line in read if line.meaning == "sweep"]
        ordered = {line.symbol for line in sweeps if line.action.upper().startswith("YOU")}
        swept = sum((line.amount or ZERO for line in sweeps if line.symbol in ordered), ZERO)
        others = [row for row in statement.stated.unread_cash if row.symbol != SWEEPS]
        statement.stated.unread_cash = [*others, StatedCash(symbol=SWEEPS, amount=swept)]


def _account(number: str) -> str:
    return f"Fidelity {cells.line(number)[:40]}".strip()


def _day(line: lines.Line) -> datetime:
    """An expiry or an assignment is listed on the next working day."""
    try:
        day = cells.moment(found[1], "mdy") if line.quantity and (found := AS_OF.search(line.action)) else None
    except ValueError:
        return line.time
    return day.replace(tzinfo=line.time.tzinfo) if day else line.time


def _correct(line: lines.Line, table: Table) -> None:
    if table.cell(line.row, ("Type", "Security Type")).lower() == "shares":
        line.amount = None  # their market value, which is no cash
    if line.quantity and CASH.fullmatch(line.symbol) and line.price in (1, None):
        line.meaning = "sweep"
    elif line.action.upper().startswith("DISTRIBUTION") and line.point_value == 1:
        line.meaning = "split" if line.quantity else "dividend"
    if (currency := table.cell(line.row, "Currency").upper()) != "USD" and re.fullmatch("[A-Z]{3}", currency):
        line.currency = currency
