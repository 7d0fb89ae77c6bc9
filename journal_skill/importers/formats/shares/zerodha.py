"""Zerodha's tradebook. It has no charges, expiries, splits or bonus shares."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from ....model.fill import ZERO, Fill, Side
from ....model.statement import Execution, Statement
from ...ledger.holdings import allow_day_shorts, on_hidden_splits
from ...parsing import broker
from ...parsing.source import Source

HEADINGS = ("trade_date", "segment", "trade_type", "quantity", "price", "order_execution_time")
INDIA = ZoneInfo("Asia/Kolkata")
SERIES = re.compile(r"-(BE|BZ|BL|SM|ST|EQ|[ABTXZ]|XT)$")
"""A share keeps its name when its exchange moves it to another series."""
DERIVATIVES = {"FO", "NFO", "BFO"}
IN_LOTS = {"COM", "MCX", "CDS", "CD", "BCD"}
"""Their quantities are lots, of sizes that the file does not give."""
CLIENT = re.compile(r"\b[A-Z]{2,3}\d{3,4}\b")


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="zerodha-tradebook", account=_account(source), currency="INR")
    table = broker.keep(table, "trade_type", bool, "it is neither a purchase nor a sale", statement.skipped)
    columns = (
        table.times("order_execution_time", zone=INDIA, order="dmy"),
        broker.sides(table, "trade_type"),
        broker.sizes(table, "quantity"),
        table.amounts("price"),
    )
    ids = broker.ids(table, "trade_id")
    fills = [Fill(time, side, size, price, id=id) for time, side, size, price, id in zip(*columns, ids, strict=True)]
    names = [SERIES.sub("", name) for name in broker.names(table, ("symbol", "tradingsymbol"))]
    read = zip(map(_execution, names, table.texts("segment"), fills), table.texts("isin"), strict=True)
    in_order = sorted(read, key=lambda pair: pair[0].fill.time)
    executions = allow_day_shorts([execution for execution, _ in in_order])
    statement.executions = list(_with_changes(executions, [isin for _, isin in in_order], statement))
    statement.notes.append(
        f"The tradebook shows no expiries, splits or bonus shares.{on_hidden_splits(statement.executions)}"
    )
    return statement


def _account(source: Source) -> str:
    """A workbook names its client. A CSV does so only in its own name."""
    named = (" ".join(row.cells[1:3]) for row in source.rows[:20] if row.cell(0).lower() == "client id")
    found = CLIENT.search(next(named, source.name if source.name.lower().startswith("tradebook-") else ""))
    return f"Zerodha {found[0]}" if found else "Zerodha"


def _with_changes(executions: list[Execution], isins: list[str], statement: Statement) -> Iterator[Execution]:
    """An ISIN under another name is a change of ticker. A name under another ISIN has split, by a ratio that the
    file does not give, so what was held leaves with no result."""
    held: dict[str, Decimal] = defaultdict(Decimal)
    name_of: dict[str, str] = {}
    isin_of: dict[str, str] = {}
    for each, isin in zip(executions, isins, strict=True):
        name, fill, old = each.symbol, each.fill, name_of.get(isin, each.symbol)
        if isin and held[old] and old != name:
            yield replace(_event(old, fill, "sell", held[old]), exchanged_for=name)
            yield replace(_event(name, fill, "buy", held[old]), exchanged_for=old)
            held[name] += held.pop(old)
        elif isin and held[name] and isin_of.get(name, isin) != isin:
            yield replace(_event(name, fill, "sell", held.pop(name)), in_kind=True)
            statement.notes.append(f"{name} has a new ISIN, as after a split. What was held until then has no result.")
        name_of[isin], isin_of[name] = name, isin
        held[name] = max(held[name] + (fill.quantity if fill.side == "buy" else -fill.quantity), ZERO)
        yield replace(each, details={"isin": isin[:12]}) if isin else each


def _event(symbol: str, before: Fill, side: Side, quantity: Decimal) -> Execution:
    fill = Fill(before.time - timedelta(seconds=1), side, quantity, ZERO)
    return Execution(symbol=symbol, fill=fill, multiplier=Decimal(1))


def _execution(symbol: str, segment: str, fill: Fill) -> Execution:
    if segment.upper() in IN_LOTS:
        return Execution(symbol=symbol, fill=fill)
    held = segment.upper() not in DERIVATIVES and fill.side == "sell"
    return Execution(symbol=symbol, fill=fill, multiplier=Decimal(1), effect="close" if held else None)
