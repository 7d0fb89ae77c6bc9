"""Tradervue's export of trades, with their notes and tags."""

from dataclasses import replace
from decimal import Decimal

from ....model.statement import Statement
from ....model.trade import Trade
from ....model.values import tidy
from ...parsing.source import Source
from ...spreadsheet import sheet

HEADINGS = "Open Datetime", "Close Datetime", "Symbol", "Volume", "Exec Count"
MEANINGS = {"Volume": "quantity", "Shared": "ignore", "Gross P&L (%)": "ignore", "Gross P&L (t)": "ignore"}
NEARLY = Decimal("0.02")


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = sheet.read(table, Statement(format="tradervue"), MEANINGS)
    statement.trades = list(map(_sized, statement.trades))
    if still_open := sum(trade.status == "open" for trade in statement.trades):
        statement.notes.append(f"What the partial exits of open trades ({still_open}) made counts once they close.")
    return statement


def _sized(trade: Trade) -> Trade:
    """Volume counts what was bought and what was sold, unless the result shows it to be the size."""
    if not (volume := trade.quantity) or (trade.status == "open" and trade.extra.get("exec_count") != "1"):
        return replace(trade, quantity=None)
    size = volume if trade.status == "open" or _point_value(trade, volume) else tidy(volume / 2)
    return replace(trade, quantity=size, multiplier=_point_value(trade, size))


def _point_value(trade: Trade, size: Decimal) -> Decimal | None:
    """The usual one, or an option's, if that gives the result at this size."""
    revealed = replace(trade, quantity=size, multiplier=None).point_value
    likely = filter(None, (trade.usual_multiplier, Decimal(100)))
    return next((value for value in likely if revealed and abs(revealed / value - 1) < NEARLY), None)
