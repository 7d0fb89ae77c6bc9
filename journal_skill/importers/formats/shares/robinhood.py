"""Robinhood's account activity report. It has days, but no times."""

import re
from collections import Counter
from dataclasses import replace

from ....model.statement import Execution, Statement
from ...ledger import lines
from ...ledger.book import book
from ...ledger.lines import Line
from ...parsing import cash, symbols
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table

HEADINGS = ("Activity Date", "Instrument", "Description", "Trans Code", "Quantity", "Amount")
ACTIONS: lines.Actions = {
    r"^BTO$": "buy to open",
    r"^(STO|SS)$": "sell to open",
    r"^(BTC|BC)$": "buy to close",
    r"^STC$": "sell to close",
    r"^BUY$": "buy",
    r"^SELL$": "sell",
    r"^(BCXL|SCXL)$": "cancel",
    r"^(OEXP|OASGN|OEXCS)$": "removal",
    r"^(SPL|SPR|SDIV)$": "split",
    r"^(SXCH|OCA|MRGS|MRGC|LIQ)$": "exchange",
    r"^(ACATI|ACATO|ITRF|REC|SOFF)$": "in kind",
    r"^(OCC|CIL)$": "proceeds",  # of an index option at expiry, and of a fraction of a share
    r"^(ACH|RTP|DCF|WIRE|XENT|XENT_CC)$": "transfer",
    r"^(CDIV|MDIV|ROC|LCAP|SCAP)$": "dividend",  # MDIV is paid in lieu on lent shares
    r"^DTAX$": "withholding",
    r"^(INT|IADJ|MINT|SLIP)$": "interest",  # SLIP is paid for lending shares, and MINT for margin
    r"^(GOLD|DFEE|AFEE)$": "fee",
}
LAYOUT = lines.Layout(actions=ACTIONS, action=["Trans Code"], time="Activity Date", symbol="Instrument")
ON_OPTIONS = {"BTO", "STO", "BTC", "STC", "OEXP", "OASGN", "OEXCS"}
OPTION = re.compile(r"(?P<root>[\w.]+) (?P<day>\d+/\d+/\d+) (?P<right>Call|Put) \$(?P<strike>[\d,.]+)", re.IGNORECASE)


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="robinhood-activity-csv", account="Robinhood", currency="USD")
    read = lines.read(table.only(_signed(table, row) for row in table.rows), LAYOUT, statement)
    halves = Counter((line.time, line.symbol) for line in read if line.action.upper() == "SPR")
    for line in read:
        _correct(line, table)
        if line.action.upper() == "SPR" and halves[line.time, line.symbol] == 1:
            line.meaning, line.action = "exchange", "Reverse split"  # the new shares may have another ticker
    book(source, read, statement, all_fees=False)
    statement.executions = list(map(_leaving_dust, statement.executions))
    return statement


def _signed(table: Table, row: Row) -> Row:
    """An S after a quantity marks what is given up."""
    at = table.position("Quantity")
    return Row(row.number, [f"-{c[:-1]}" if n == at and c[-1:] in ("S", "s") else c for n, c in enumerate(row.cells)])


def _correct(line: Line, table: Table) -> None:
    """The fee for an instant transfer has the transfer's code."""
    option = symbols.from_words(OPTION, line.description)
    if not option and line.action.upper() in ON_OPTIONS:
        raise table.error(line.row, "Description", line.description, "which names no option. Export the report again")
    line.symbol = option or line.symbol
    if line.meaning == "transfer" and cash.kind_in(line.description) == "fee":
        line.meaning = "fee"


def _leaving_dust(execution: Execution) -> Execution:
    """Reinvested dividends leave fractions, which do not keep a trade open."""
    sale = execution.effect == "close" and execution.fill.side == "sell" and execution.multiplier == 1
    return replace(execution, effect=None, spot=True) if sale else execution
