"""The history that Myfxbook exports of an account."""

import re

from ....model.statement import Statement
from ...parsing import broker, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ..metatrader._metatrader import SIDES, balance_row
from ._forex import Columns, add_tickets, currency_of

HEADINGS = ("Open Date", "Close Date", "Symbol", "Action", "Open Price", "Close Price", "Swap", "Pips", "Profit")
COLUMNS = Columns(
    "Open Date", "Close Date", "Action", ("Units/Lots", "Lots"), "Open Price", "Close Price", True, order="mdy"
)
CASH = ("deposit", "withdrawal")
CURRENCY = re.compile(r"(?:Max|Min|ProfitMissed) ?\(([A-Z]{3})\)")


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    """Open Trades and Open Orders may follow the history, each with a header of its own."""
    statement = Statement(format="myfxbook-history", account="Myfxbook")
    history = platforms.own_rows(source.table(*HEADINGS))
    trades, others = history.split("Action", lambda action: action.lower() in SIDES)
    add_tickets(statement, trades, COLUMNS)
    if still_open := platforms.sections(source).get("opentrades"):
        add_tickets(statement, still_open.split("Action", lambda action: action.lower() in SIDES)[0], COLUMNS)
    _add_transfers(statement, others)
    named = next(filter(None, map(CURRENCY.fullmatch, history.header.cells)), None)
    statement.currency = named[1] if named else currency_of(source, statement.trades)
    return statement


def _add_transfers(statement: Statement, table: Table) -> None:
    table = broker.keep(table, "Action", lambda action: action.lower() in CASH, "{}, not a trade", statement.skipped)
    columns = (
        table.times("Open Date", order="mdy"),
        table.amounts("Profit"),
        table.texts("Comment"),
        broker.ids(table, "Ticket"),
    )
    statement.transfers += [balance_row(*values) for values in zip(*columns, strict=True)]
