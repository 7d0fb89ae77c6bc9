"""Alpaca's account activities, as sync saves them."""

from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal

from ...model.account import Transfer, TransferKind
from ...model.fill import ZERO, Fill
from ...model.instruments.currencies import QUOTES
from ...model.instruments.options import coded_option
from ...model.statement import Charge, Execution, Skipped, Statement
from ...model.values import tidy
from ..parsing import broker, records, symbols
from ..parsing.source import Source
from ..parsing.table import Table

REMOVALS = ("OPEXP", "OPASN", "OPEXC", "OPXRC")
SPLITS = ("SPLIT", "SSP")
CASH: dict[str, TransferKind] = {
    **dict.fromkeys(("CSD", "CSW", "JNLC", "ACATC"), "transfer"),
    **dict.fromkeys(("DIV", "DIVCGL", "DIVCGS", "DIVROC", "DIVTXEX", "CGD"), "dividend"),
    **dict.fromkeys(("DIVFT", "DIVNRA", "DIVTW", "INTNRA", "INTTW"), "withholding"),
    **dict.fromkeys(("DIVFEE", "PTC", "PTR"), "fee"),
    "INT": "interest",
}
CHARGES = ("FEE", "CFEE", "OPCSH")
DAY_END = time(23, 59, 59)


def identify(source: Source) -> bool:
    return records.is_synced(source, "alpaca")


def extract(source: Source) -> Statement:
    saved, activities = records.synced(source)
    statement = Statement(format="alpaca-json", account=f"Alpaca {saved.get('number')}", currency="USD")
    table = records.table(source, activities)
    table = broker.keep(table, "status", lambda status: status != "canceled", "it was {}", statement.skipped)
    fills, others = table.split("activity_type", "FILL".__eq__)
    columns = (
        broker.names(fills, "symbol"),
        fills.times("transaction_time"),
        broker.sides(fills, "side"),
        broker.sizes(fills, "qty"),
        fills.amounts("price"),
        fills.texts("id"),
    )
    executions = [
        _execution(name, Fill(at.replace(microsecond=0), side, size, price, ZERO, id=id))
        for name, at, side, size, price, id in zip(*columns, strict=True)
    ]
    statement.executions = broker.net_splits(sorted(executions + _others(others, statement), key=broker.time_of))
    return statement


def _execution(name: str, fill: Fill) -> Execution:
    if option := coded_option(name.upper()):
        return Execution(symbol=option.symbol, fill=fill, multiplier=Decimal(100))
    pair = symbols.pair(name, QUOTES) if len(name) > 5 else None
    symbol, currency = ("".join(pair), pair[1]) if pair else (name, None)
    return Execution(symbol=symbol, fill=fill, multiplier=Decimal(1), currency=currency, spot=bool(pair))


def _others(table: Table, statement: Statement) -> list[Execution]:
    """These have a day and no time. A split precedes the day's fills, and the rest follow them."""
    executions = []
    texts = map(table.texts, ("activity_type", "symbol", "description", "id"))
    numbers = map(table.numbers, ("qty", "price", "net_amount"))
    for row, day, *values in zip(table.rows, table.times("date"), *texts, *numbers, strict=True):
        kind, name, text, id, size, price, amount = values
        at = datetime.combine(day, time.min if kind in SPLITS else DAY_END, broker.EASTERN)
        moved = _execution(name, Fill(at, broker.side_of(size or ZERO), abs(size or ZERO), ZERO, ZERO, id=id))
        if size and kind in (*REMOVALS, *SPLITS):
            executions.append(replace(moved, removal=kind in REMOVALS, split=kind in SPLITS))
        elif size and price and kind == "OPTRD":
            executions.append(replace(moved, fill=replace(moved.fill, price=price)))
        elif size and kind == "CFEE" and not amount:  # taken in coins, which leave their trade as its dust
            statement.charges.append(Charge(at, moved.symbol, tidy(abs(size) * (price or ZERO)), id=id))
        elif amount and kind in CHARGES:
            statement.charges.append(Charge(at, moved.symbol or None, -amount, id=id))
        elif amount and kind in CASH:
            statement.transfers.append(Transfer(day, amount, None, text, id, CASH[kind], name or None))
        else:
            statement.skipped.append(Skipped(row.number, f"not a trade ({kind[:20]})"))
    return executions
