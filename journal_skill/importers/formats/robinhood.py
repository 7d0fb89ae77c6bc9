"""Robinhood's account activity report. It has days, but no times."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal

from ...model.account import Transfer, TransferKind
from ...model.fill import ZERO, Fill, Side
from ...model.statement import Charge, Execution, Statement
from ...model.values import tidy
from ..parsing import broker, cash, symbols
from ..parsing.source import Source
from ..parsing.table import Table

DATE, CODE = "Activity Date", "Trans Code"
HEADINGS = (DATE, "Instrument", "Description", CODE, "Quantity", "Amount")
TRADES: dict[str, tuple[Side, Literal["open", "close"] | None]] = {
    "BTO": ("buy", "open"), "STO": ("sell", "open"), "BTC": ("buy", "close"), "STC": ("sell", "close"),
    "BUY": ("buy", None), "SELL": ("sell", None), "SS": ("sell", "open"), "BC": ("buy", "close"),
}  # fmt: skip
REMOVALS = {"OEXP", "OASGN", "OEXCS"}
SPLITS = {"SPL", "SPR"}
TRANSFERS = {"ACH", "RTP", "DCF", "WIRE", "XENT", "XENT_CC"}
INCOME_AND_FEES: dict[str, TransferKind] = {
    "CDIV": "dividend", "MDIV": "dividend", "DTAX": "withholding", "INT": "interest", "IADJ": "interest",
    "MINT": "interest", "SLIP": "interest", "GOLD": "fee", "DFEE": "fee", "AFEE": "fee",
}  # fmt: skip
"""MDIV is paid in lieu on lent shares, SLIP for lending them, and MINT is margin interest."""
SETTLEMENT = "OCC"
"""The cash that an index option pays or costs at expiry."""
OPTION = re.compile(r"(?P<root>[\w.]+) (?P<day>\d+/\d+/\d+) (?P<right>Call|Put) \$(?P<strike>[\d,.]+)", re.IGNORECASE)
DELIVERY = re.compile(r"Options? (Assigned|Exercised)", re.IGNORECASE)


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="robinhood-activity-csv", account="Robinhood", currency="USD")
    paid = {*TRANSFERS, *INCOME_AND_FEES, SETTLEMENT}
    known = {*TRADES, *REMOVALS, *SPLITS, *paid}
    table = broker.keep(table, CODE, lambda code: code.upper() in known, "not a trade ({})", statement.skipped)
    payments, moves = table.split(CODE, lambda code: code.upper() in paid)
    _book(payments, statement)
    statement.executions = broker.net_splits(broker.oldest_first(_executions(moves)))
    return statement


def _book(table: Table, statement: Statement) -> None:
    """The fee for an instant transfer has the transfer's code."""
    columns = table.times(DATE, order="mdy"), broker.names(table, CODE), table.amounts("Amount")
    for day, code, amount, ticker, text in zip(*columns, *map(table.texts, ("Instrument", "Description")), strict=True):
        if code == SETTLEMENT:
            statement.charges.append(Charge(day, symbols.from_words(OPTION, text), -amount))
            continue
        kind = INCOME_AND_FEES.get(code) or ("fee" if cash.kind_in(text) == "fee" else "transfer")
        symbol = symbols.share(ticker[:40]) if ticker and code in INCOME_AND_FEES else None
        statement.transfers.append(Transfer(day, amount, note=" ".join(text.split()), kind=kind, symbol=symbol))


def _executions(table: Table) -> list[Execution]:
    sizes = table.texts("Quantity")
    columns = (
        table.times(DATE, order="mdy"),
        broker.names(table, CODE),
        broker.names(table, "Instrument"),
        table.texts("Description"),
        table.amounts("Quantity", [size.rstrip("Ss") for size in sizes]),
        table.numbers("Price"),
        table.numbers("Amount"),
    )
    executions: list[Execution] = []
    delivered = []
    for row, size, day, code, ticker, text, quantity, price, amount in zip(table.rows, sizes, *columns, strict=True):
        contract = symbols.from_words(OPTION, text)
        if not contract and code in ("BTO", "STO", "BTC", "STC", *REMOVALS):
            raise table.error(row, "Description", text, "which names no option. Export the report again")
        if not quantity or (code in TRADES and price is None and amount is None):
            raise table.source.error(row, "the trade has no quantity or no amount. Export the report again.")
        multiplier = Decimal(100 if contract else 1)
        side, effect = TRADES.get(code, ("sell" if size[-1] in "Ss" else "buy", None))
        fill = Fill(day, side, abs(quantity), ZERO, ZERO)
        if code in TRADES:
            fill = _priced(fill, multiplier, price, amount, free=code == "BUY")
        if DELIVERY.search(text) and code == "SELL":
            delivered.append(len(executions))
        executions.append(
            Execution(
                symbol=contract or symbols.share(ticker),
                fill=fill,
                multiplier=multiplier,
                effect=effect,
                removal=code in REMOVALS,
                split=code in SPLITS,
                spot=code == "SELL",
            )
        )
    _allow_shorts(executions, delivered)
    return executions


def _priced(fill: Fill, multiplier: Decimal, price: Decimal | None, amount: Decimal | None, free: bool) -> Fill:
    """Amount is exact and Price is rounded. What lies between them is the fee, where there can be one."""
    if amount is None:
        return replace(fill, price=price or ZERO)
    units = fill.quantity * multiplier
    fee = ((price or ZERO) * units - amount) if fill.side == "sell" else (abs(amount) - (price or ZERO) * units)
    if price is None or free or fee < 0:
        return replace(fill, price=tidy(abs(amount) / units, 10))
    return replace(fill, price=price, fees=tidy(fee))


def _allow_shorts(executions: list[Execution], delivered: list[int]) -> None:
    """Shares that an option delivered leave the account short, if they are bought back within days."""
    bought: dict[tuple[str, Decimal], set[datetime]] = defaultdict(set)
    for execution in executions:
        if execution.fill.side == "buy":
            bought[execution.symbol, execution.fill.quantity].add(execution.fill.time)
    for at in delivered:
        sale = executions[at]
        if bought[sale.symbol, sale.fill.quantity] & {sale.fill.time + timedelta(days=days) for days in range(5)}:
            executions[at] = replace(sale, spot=False)
