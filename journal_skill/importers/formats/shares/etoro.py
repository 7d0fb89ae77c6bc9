"""eToro's account statement. Each closed position is a trade, with eToro's own result."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

from ....model.fill import ZERO, Direction
from ....model.instruments.instrument import instrument
from ....model.statement import Skipped, StatedResult, Statement
from ....model.trade import Trade
from ....model.values import tidy
from ...ledger import lines
from ...ledger.book import book
from ...ledger.lines import Line
from ...parsing import cells
from ...parsing.source import Source
from ...parsing.table import Table

ID, CHANGE = "Position ID", "Realized Equity Change"
ACTIVITY = ("Date", "Type", "Details", CHANGE, ID)
CLOSED = (ID, "Action", "Open Date", "Close Date", "Open Rate", "Close Rate")
UNITS = ("Units", "Units / Contracts")
ACTIONS: lines.Actions = {
    r"^open position": "buy",
    r"^(position closed|profit/loss of trade)": "sell",
    r"dividend": "dividend",
    r"^(overnight|rollover|weekend|over ?the ?weekend|sdrt|commission)": "proceeds",
    r"^(start copy|stop copy|account balance to mirror|mirror balance|edit stop loss|corp action)": "sweep",
    r"^(interest|staking)": "interest",
    r"\bfee\b": "fee",
    r"^(deposit|withdraw|transfer)": "transfer",
    r"^(adjustment|refund|compensation|credit)": "cash",
}
LAYOUT = lines.Layout(
    actions=ACTIONS,
    action=["Type", "Details"],
    time="Date",
    symbol="Details",
    description="Type",
    quantity=UNITS,
    price="Amount",
    amount=CHANGE,
    order="dmy",
    zone=UTC,
)
OWNED = ("stocks", "etf", "crypto")
DIRECTIONS: dict[str, Direction] = {"buy": "long", "long": "long", "sell": "short", "short": "short"}


def identify(source: Source) -> bool:
    return bool(source.table(*ACTIVITY) or source.table(*CLOSED))


def extract(source: Source) -> Statement:
    statement = Statement(format="etoro-statement", account="eToro", currency="USD")
    activity, closed = source.table(*ACTIVITY), source.table(*CLOSED)
    positions: dict[str, list[Line]] = defaultdict(list)
    if activity:
        payments: list[Line] = []
        for line in lines.read(activity, LAYOUT, statement):
            line.symbol = _ticker(line.symbol)
            id = activity.cell(line.row, ID).strip("-")
            (positions[id] if line.meaning in ("buy", "sell", "proceeds") and id else payments).append(line)
        book(source, payments, statement)
    if closed and closed.rows:
        statement.trades = list(_closed_positions(closed, positions, statement))
    elif activity:
        ended = [id for id, rows in positions.items() if any(line.meaning == "sell" for line in rows)]
        statement.trades = [_from_activity(activity, id, positions.pop(id)) for id in ended]
    left = [line for rows in positions.values() for line in rows]
    statement.skipped += [Skipped(line.row.number, "its position is not closed in this file") for line in left]
    if left:
        statement.notes.append(f"Positions that are still open ({len(positions)}) are imported once they have closed.")
    return statement


def _ticker(details: str) -> str:
    """ACME/USD is a share, and EUR/USD a pair."""
    if "/" not in details:
        return ""
    return details if instrument(details).kind in ("forex", "coin") else details.partition("/")[0]


def _total(rows: list[Line], meaning: lines.Meaning) -> Decimal:
    return sum((line.amount or ZERO for line in rows if line.meaning == meaning), ZERO)


def _closed_positions(table: Table, positions: dict[str, list[Line]], statement: Statement) -> Iterator[Trade]:
    """The activity adds each position's ticker and fees. Those from before it begins are only in this sheet."""
    table = table.split("Close Date", bool)[0]
    columns = (
        table.times("Open Date", zone=UTC, order="dmy"),
        table.times("Close Date", zone=UTC, order="dmy"),
        table.amounts(("Profit(USD)", "Profit")),
        table.numbers(("Overnight Fees and Dividends", "Rollover Fees and Dividends")),
        table.numbers(UNITS),
        table.numbers("Open Rate"),
        table.numbers("Close Rate"),
    )
    for row, opened, closed, profit, carried, units, entry, exit in zip(table.rows, *columns, strict=True):
        rows = positions.pop(table.cell(row, ID), [])
        symbol, direction = _named(table.named(row, "Action"), table.cell(row, "Long / Short"), rows)
        fees = -_total(rows, "proceeds")
        if carried and carried < 0 and not any(line.meaning == "buy" for line in rows):
            fees = max(fees, -carried)
        trade = _trade(table.cell(row, ID), symbol, opened, closed, profit, fees)
        yield replace(trade, direction=direction, quantity=units or None, entry_price=entry, exit_price=exit)
        booked = _total(rows, "sell") if any(line.meaning == "sell" for line in rows) else profit
        statement.stated.results.append(StatedResult(symbol=symbol, amount=booked, before_fees=True))


def _named(action: str, side: str, rows: list[Line]) -> tuple[str, Direction | None]:
    """An action is "Buy Acme Tools", or "Acme Tools (ACME)" with the side in a column of its own."""
    first, _, rest = action.partition(" ")
    name = rest if first in ("BUY", "SELL") else action
    ticker = re.search(r"\(([^()]+)\)$", name)
    symbol = next((line.symbol for line in rows if line.symbol), ticker[1] if ticker else name[:60])
    return symbol, DIRECTIONS.get((side or first).lower())


def _from_activity(table: Table, id: str, rows: list[Line]) -> Trade:
    """It gives neither the direction nor the prices of a CFD. Anything else is owned, at its amount in dollars."""
    exits = [line for line in rows if line.meaning == "sell"]
    opened, last = next((line.time for line in rows if line.meaning == "buy"), None), exits[-1]
    profit, units = _total(rows, "sell"), sum((line.quantity for line in exits), ZERO)
    symbol = last.symbol or table.named(last.row, "Details")
    trade = replace(_trade(id, symbol, opened, last.time, profit, -_total(rows, "proceeds")), quantity=units or None)
    returned = sum((line.price or ZERO for line in exits), ZERO)
    if not units or returned <= profit or table.cell(last.row, "Asset type").lower() not in OWNED:
        return trade
    entry, exit = tidy((returned - profit) / units), tidy(returned / units)
    return replace(trade, direction="long", entry_price=entry, exit_price=exit)


def _trade(id: str, symbol: str, opened: datetime | None, closed: datetime, profit: Decimal, fees: Decimal) -> Trade:
    """Its position's number tells it from a twin that was opened in the same second."""
    name = f"etoro-{cells.key(id)[:30]}" if cells.key(id) else ""
    return Trade(id=name, status="closed", symbol=symbol, opened=opened, closed=closed, pnl=profit - fees, fees=fees)
