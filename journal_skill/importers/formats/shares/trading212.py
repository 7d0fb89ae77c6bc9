"""Trading 212's history of an Invest or ISA account. Trades are kept in the currency that paid for them."""

import re
from dataclasses import replace
from datetime import UTC
from decimal import Decimal

from ....model.errors import invalid
from ....model.statement import StatedResult, Statement
from ...ledger import lines
from ...ledger.book import book
from ...ledger.lines import Line
from ...parsing import broker
from ...parsing.source import Source
from ...parsing.table import Table

HEADINGS = ("Action", "Time", "ISIN", "Ticker", "No. of shares", "Price / share")
ACTIONS: lines.Actions = {
    r"\bbuy$": "buy",
    r"\bsell$": "sell",
    r"^stock split (open|close)": "exchange",
    r"^(transfer (in|out)|stock distribution|custom stock distribution|spin.?off|equity rights)": "in kind",
    r"^stock dividend": "split",
    r"^dividend": "dividend",
    r"interest": "interest",
    r"^(deposit|withdrawal|card (debit|credit|refund)|spending cashback)": "transfer",
    r"^(new card cost|adr fee)": "fee",
    r"^result adjustment": "cash",
}
COSTS = re.compile(r"(?!currency \(|withholding|deposit)(.*\b(fee|tax|duty|levy))( \([A-Z]{3}\))?$", re.IGNORECASE)
LEAVING = re.compile(r"(close|out)$", re.IGNORECASE)


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None or source.table("Time (UTC)", *HEADINGS[2:]) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS[2:])
    assert table
    total, result = _heading(table, "Total"), _heading(table, "Result")
    if total is None:
        raise invalid(f"{source.name} has no Total column. Export the history again.")
    layout = lines.Layout(
        actions=ACTIONS,
        action=["Action"],
        time=("Time", "Time (UTC)"),
        symbol="Ticker",
        description="Notes",
        quantity="No. of shares",
        price=None,
        amount=total,
        order="dmy",
        zone=source.timezone or UTC,
    )
    statement = Statement(format="trading212-history-csv", account="Trading 212")
    read = lines.read(table, layout, statement)
    table = table.only(line.row for line in read)
    for line, id in zip(read, broker.ids(table, "ID"), strict=True):
        line.id, line.currency, line.multiplier = id, _currency(table, line, total), Decimal(1)
        line.symbol = line.symbol or table.cell(line.row, "ISIN")[:20].upper()
        if line.meaning in ("exchange", "in kind"):
            line.quantity, line.amount = -line.quantity if LEAVING.search(line.action) else line.quantity, None
        elif line.action.lower() in ("withdrawal", "card debit") and line.amount:
            line.amount = -abs(line.amount)
    _add_costs(table, read)
    currencies = [line.currency for line in read if line.currency]
    statement.currency = max(sorted(set(currencies)), key=currencies.count, default=None)
    book(source, read, statement)
    _add_results(table, read, result, statement)
    return statement


def _heading(table: Table, name: str) -> str | None:
    """Older files have the account's currency in it."""
    return next((h for h in table.header.cells if re.fullmatch(rf"{name}( \([A-Z]{{3}}\))?", h, re.IGNORECASE)), None)


def _currency(table: Table, line: Line, heading: str) -> str | None:
    found = re.search(r"\(([A-Za-z]{3})\)$", heading)
    return (found[1] if found else table.cell(line.row, f"Currency ({heading})")[:3]).upper() or None


def _is_paid_in(table: Table, line: Line, heading: str) -> bool:
    """Whether that column is in the currency of the row's total."""
    return _currency(table, line, heading) in (None, line.currency)


def _add_costs(table: Table, read: list[Line]) -> None:
    """They are inside Total. One in another currency stays in the price."""
    for heading in filter(COSTS.match, table.header.cells):
        for line, cost in zip(read, table.numbers(heading), strict=True):
            if cost and line.meaning in ("buy", "sell") and _is_paid_in(table, line, heading):
                line.fees += abs(cost)


def _add_results(table: Table, read: list[Line], heading: str | None, statement: Statement) -> None:
    """Result is before fees, and against the average cost. It stands in where the purchase is not in the file."""
    sales = {}
    for line, result in zip(read, table.numbers(heading), strict=True):
        if heading and result is not None and line.meaning == "sell" and _is_paid_in(table, line, heading):
            stated = StatedResult(symbol=line.symbol, amount=result, currency=line.currency, before_fees=True)
            statement.stated.results.append(stated)
            sales[line.symbol, line.time, line.quantity, line.id] = result - line.fees
    statement.executions = [
        replace(each, net_realised=sales.get((each.symbol, each.fill.time, each.fill.quantity, each.fill.id)))
        if each.effect == "close"
        else each
        for each in statement.executions
    ]
