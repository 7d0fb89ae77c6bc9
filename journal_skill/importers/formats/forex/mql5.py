"""The history of a signal on MQL5.com, of a MetaTrader 4 or 5 account. Time and Price each head two columns."""

from ....model.account import Transfer
from ....model.fill import ZERO
from ....model.statement import Statement
from ...parsing import broker, cells, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ..metatrader._metatrader import SIDES, balance_row
from ._forex import Columns, add_tickets, currency_of

HEADINGS = ("Time", "Type", "Volume", "Symbol", "Price", "Commission", "Swap", "Profit")
BEGINNING = ["time", "type", "volume", "symbol"]
TRANSFERS = ("balance", "bonus", "correction")
COSTS = ("charge", "commission")


def identify(source: Source) -> bool:
    table = source.table(*HEADINGS)
    return table is not None and _keys(table)[:4] == BEGINNING and _keys(table).count("time") == 2


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="mql5-signal", account="MQL5 signal")
    trades, others = table.split("Type", lambda kind: kind.lower() in SIDES)
    why = "the broker's sum of trades that it has archived"
    trades = broker.keep(trades, "Price", lambda price: price.strip("0.,"), why, statement.skipped)
    closed = _keys(table).index("time", 1)
    add_tickets(statement, trades, Columns("Time", closed, "Type", "Volume", "Price", closed + 1, profit_is_net=False))
    _add_cash(statement, others)
    statement.currency = currency_of(source, statement.trades)
    return statement


def _keys(table: Table) -> list[str]:
    return [cells.key(name) for name in table.header.cells]


def _add_cash(statement: Statement, table: Table) -> None:
    table = broker.keep(
        table, "Type", lambda kind: kind.lower() in (*TRANSFERS, *COSTS), "{}, not a trade", statement.skipped
    )
    columns = (
        table.times("Time"),
        platforms.added_up(table, "Commission", "Swap", "Profit"),
        table.texts("Type"),
        table.texts("Comment"),
    )
    for time, amount, kind, comment in zip(*columns, strict=True):
        if kind.lower() in COSTS:
            statement.transfers.append(Transfer(time, amount or ZERO, note=(comment or kind)[:200], kind="fee"))
        else:
            statement.transfers.append(balance_row(time, amount or ZERO, comment, None))
