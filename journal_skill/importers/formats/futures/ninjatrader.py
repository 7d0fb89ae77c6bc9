"""NinjaTrader 8's grids of trades and of executions. Their columns, dates and numbers follow the user's settings."""

import re
from decimal import Decimal
from typing import Literal

from ....model.consistency import CENT
from ....model.fill import ZERO, Fill
from ....model.statement import Execution, Statement
from ....model.values import tidy
from ...parsing import broker, cells, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ._futures import PairedRow, add_paired, effect_by_position, prices

TRADES = ("Instrument", "Market pos.", "Entry price", "Exit price", "Entry time", "Exit time", "Profit")
EXECUTIONS = ("Instrument", "Action", "Price", "Time", "E/X")
ACCOUNT = ("Account", "Account display name")
SIZE = ("Qty", "Quantity")
FEES = ("Commission", "Clearing Fee", "Exchange Fee", "IP Fee", "NFA Fee")
MOST_HIDDEN_FEES = Decimal(5)
"""For a contract's round trip, in columns that the user does not show."""
EFFECTS: dict[str, Literal["open", "close"]] = {"entry": "open", "exit": "close"}
POSITION = re.compile(r"(\d+) ([LS])|-")


def identify(source: Source) -> bool:
    return bool(source.table(*TRADES) or source.table(*EXECUTIONS))


def extract(source: Source) -> Statement:
    if table := source.table(*TRADES):
        return _trades(table)
    table = source.table(*EXECUTIONS)
    assert table
    statement = Statement(format="ninjatrader-executions", account="NinjaTrader", currency=source.currency or "USD")
    statement.executions = broker.oldest_first(_executions(table))
    return statement


def _trades(table: Table) -> Statement:
    currency = next(filter(None, map(cells.currency, table.texts("Profit"))), table.source.currency or "USD")
    statement = Statement(format="ninjatrader-trades", account="NinjaTrader", currency=currency)
    columns = (
        platforms.accounts(table, ACCOUNT),
        broker.names(table, "Instrument"),
        broker.sides(table, "Market pos."),
        broker.sizes(table, SIZE),
        table.times("Entry time"),
        table.times("Exit time"),
        prices(table, "Entry price"),
        prices(table, "Exit price"),
        table.amounts("Profit"),
        platforms.added_up(table, *FEES),
        [None] * len(table.rows),
        [cells.line(name)[:100] or None for name in table.texts("Strategy")],
    )
    rows = [PairedRow(*values) for values in zip(*columns, strict=True)]
    _check_is_money(table, rows, currency)
    add_paired(statement, [_with_all_fees(row, currency) for row in rows])
    if {row.account for row in rows} == {"Backtest"}:
        run = [(float(row.entry_price), float(row.exit_price), float(row.net)) for row in rows]
        platforms.as_backtest(statement, rows[0].strategy or "NinjaTrader", run)
    return statement


def _costs_in_profit(row: PairedRow, currency: str) -> Decimal | None:
    """What lies between the prices and Profit, if costs can explain it."""
    if (point := row.point_value(currency)) is None:
        return None
    costs, listed = tidy(row.points * point - row.net), row.fees or ZERO
    hidden = MOST_HIDDEN_FEES * row.quantity if row.fees != 0 else ZERO
    return costs if abs(costs) < CENT or -CENT < costs - listed < hidden + CENT else None


def _with_all_fees(row: PairedRow, currency: str) -> PairedRow:
    """Profit is net of every fee, also of those whose columns are hidden, unless the prices show that it has none."""
    costs = _costs_in_profit(row, currency)
    if costs is None:
        return row
    return row._replace(net=row.net - (row.fees or ZERO)) if abs(costs) < CENT else row._replace(fees=tidy(costs, 2))


def _check_is_money(table: Table, rows: list[PairedRow], currency: str) -> None:
    """Profit may be in points, ticks, pips or percent. With no currency sign, the prices must bear it out."""
    for row, text, pair in zip(table.rows, table.texts("Profit"), rows, strict=True):
        if "$" not in text and not cells.currency(text) and _costs_in_profit(pair, currency) is None:
            why = "which may not be money. Set Display to Trades ($), and export the grid as CSV"
            raise table.error(row, "Profit", text, why)


def _executions(table: Table) -> list[Execution]:
    actions = [re.sub(r"(?i)(buy|sell).*", r"\1", action) for action in table.texts("Action")]
    columns = (
        table.times("Time"),
        broker.sides(table, "Action", actions),
        broker.sizes(table, SIZE),
        prices(table, "Price"),
        platforms.added_up(table, *FEES),
        [None] * len(table.rows),
        broker.ids(table, "ID"),
    )
    fills = [Fill(*values) for values in zip(*columns, strict=True)]
    named = broker.names(table, "Instrument"), platforms.accounts(table, ACCOUNT)
    return [
        Execution(symbol=symbol, fill=fill, account=account, effect=_effect(fill, kind, position))
        for fill, symbol, account, kind, position in zip(
            fills, *named, table.texts("E/X"), table.texts("Position"), strict=True
        )
    ]


def _effect(fill: Fill, kind: str, position: str) -> Literal["open", "close"] | None:
    """A fill that reverses a position is called an entry or an exit. Position, such as `2 L`, is what it leaves."""
    held = POSITION.fullmatch(position)
    if held and held[1] and effect_by_position(fill, Decimal(held[1]) * (1 if held[2] == "L" else -1)) is None:
        return None
    return EFFECTS.get(kind.lower())
