"""Webull's records of orders, in shares or in options. They have no fees, expiries or splits."""

import re
from datetime import timedelta
from decimal import Decimal
from typing import Literal

from ....model.fill import Fill
from ....model.instruments.options import coded_option
from ....model.statement import Execution, Skipped, Statement
from ...ledger.holdings import on_hidden_splits
from ...parsing import broker, symbols
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table

HEADINGS = ("Symbol", "Side", "Status", "Filled", "Total Qty", "Avg Price", "Placed Time", "Filled Time")
OPTION = re.compile(r"^(?P<root>[\w.]+) (?P<day>\d+/\d+/\d+) .*?(?P<right>CALL|PUT) \$(?P<strike>[\d,.]+)")
SHARE_EFFECTS: dict[str, Literal["open", "close"]] = {"short": "open", "sell": "close"}
FIRST_WEEKS = timedelta(days=30)
"""So soon after a file begins, an option that is sold and never bought back is taken to have been held."""


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    """An order that was cancelled may have been filled in part. A spread has a row of its own above its legs."""
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="webull-orders-csv", account="Webull", currency="USD")
    table = broker.keep(table, "Filled", lambda size: size.strip("0.,-"), "nothing was filled", statement.skipped)
    table, spreads = table.split("Symbol", bool)
    statement.skipped += [Skipped(row.number, "a spread, which is read from its legs") for row in spreads.rows]
    columns = (
        table.times("Filled Time", zone=source.timezone or broker.EASTERN, order="mdy"),
        broker.sides(table, "Side"),
        broker.sizes(table, "Filled"),
        table.amounts("Avg Price", [price.lstrip("@") for price in table.texts("Avg Price")]),
    )
    fills = [Fill(*values) for values in zip(*columns, strict=True)]
    early = min(fill.time for fill in fills) + FIRST_WEEKS if fills else None
    statement.executions = broker.oldest_first(
        [
            _execution(table, row, fill, early=bool(early and fill.time < early))
            for row, fill in zip(table.rows, fills, strict=True)
        ]
    )
    splits = on_hidden_splits(statement.executions)
    statement.notes.append(f"Webull's orders show no expiries, assignments or splits.{splits}")
    return statement


def _execution(table: Table, row: Row, fill: Fill, *, early: bool) -> Execution:
    name = table.named(row, "Symbol")
    coded = coded_option(name)
    in_words = symbols.from_words(OPTION, name) or symbols.from_words(OPTION, table.cell(row, "Name").upper())
    if option := coded.symbol if coded else in_words:
        maybe_held = early and fill.side == "sell" and bool(table.cell(row, "Name"))
        return Execution(symbol=option, fill=fill, multiplier=Decimal(100), maybe_held=maybe_held)
    if re.search(r"\b(CALL|PUT)\b|\d{6}[CP]", name):
        raise table.error(row, "Symbol", name, "which names no option. Export the file again")
    effect = SHARE_EFFECTS.get(table.cell(row, "Side").lower())
    return Execution(symbol=symbols.share(name), fill=fill, multiplier=Decimal(1), effect=effect)
