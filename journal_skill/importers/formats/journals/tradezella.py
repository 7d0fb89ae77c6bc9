"""TradeZella's export of trades. Its user chooses the columns, and each category of tags is one."""

import re
from dataclasses import replace

from ....model.statement import Statement
from ....model.trade import Trade
from ...parsing.source import Source
from ...parsing.table import Table
from ...spreadsheet import sheet

HEADINGS = "Open Date", "Symbol", "Side", "Net P&L"
ITS_OWN = ("Zella Score", "Net ROI", "Adjusted Cost", "Realized RR")
WORKED_OUT = (
    "Adjusted Cost", "Adjusted Proceeds", "Avg Buy Price", "Avg Sell Price", "Duration", "Net ROI", "Pips", "Points",
    "Return Per Pip", "Ticks Value", "Ticks Per Contract",
)  # fmt: skip
MEANINGS = {
    "Playbook": "strategy",
    "Realized RR": "pnl_r",
    **dict.fromkeys(("Setups", "Mistakes", "Custom Tags", "Tags"), "tags"),
    **dict.fromkeys(WORKED_OUT, "ignore"),
}
NOTES = re.compile(r"(?i)\bnotes?\b")


def identify(source: Source) -> bool:
    return (table := source.table(*HEADINGS)) is not None and table.has(ITS_OWN)


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = sheet.read(table, Statement(format="tradezella"), MEANINGS | _notes(table))
    statement.trades = list(map(_without_unset, statement.trades))
    return statement


def _notes(table: Table) -> dict[str, str]:
    return dict.fromkeys(filter(NOTES.search, table.header.cells), "reflection")


def _without_unset(trade: Trade) -> Trade:
    """A risk or a target that was never entered is written as 0."""
    unset = {name for name in ("trade_risk", "initial_target") if not re.search("[1-9]", str(trade.extra.get(name)))}
    return replace(trade, extra={name: value for name, value in trade.extra.items() if name not in unset})
