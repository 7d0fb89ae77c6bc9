"""The list of trades of TradingView's Strategy Tester and Bar Replay, in English or German."""

import re
from collections import defaultdict
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from ....model.errors import invalid
from ....model.fill import Direction
from ....model.instruments.instrument import instrument
from ....model.statement import StatedResult, Statement
from ....model.trade import Trade
from ...parsing import cells, platforms
from ...parsing.cells import Row
from ...parsing.source import Source
from ...parsing.table import Table

NUMBER, TYPE = ("Trade #", "Trade number"), ("Type", "Typ")
TIME = ("Date/Time", "Date and time", "Datum und Uhrzeit")
SIZE = ("Contracts", "Quantity", "Position size (qty)", "Size (qty)", "Größe (Menge)")
PRICE, RESULT, COMMISSION = "Price|Preis", "Profit|Net P&L|Net PnL|P&L|G&V netto", "Commission"
"""Each is followed by its currency."""
KIND = re.compile(r"(?P<entry>entry )?(?:exit )?(?P<direction>long|short)(?:(?P<einstieg>-einstieg)|-ausstieg)?")
STILL_OPEN = ("open", "offen")
IN_THE_NAME = re.compile(r"_[A-Z][A-Z0-9]+_([A-Z0-9][A-Z0-9.!]*)_(?:\d{4}-\d\d-\d\d|Replay_)")
"""Strategy_CME_MINI_MNQ1!_2026-03-02.csv"""


class Leg(NamedTuple):
    row: Row
    is_entry: bool
    direction: Direction
    time: datetime | None
    """None for the exit of a trade that is still open, whose price and result are the last bar's."""
    price: Decimal | None
    quantity: Decimal | None
    net: Decimal | None
    fees: Decimal | None


def identify(source: Source) -> bool:
    return _list_of_trades(source) is not None


def extract(source: Source) -> Statement:
    table = _list_of_trades(source)
    assert table
    statement = Statement(format="tradingview-tester")
    symbol = source.symbol or _symbol_in(source)
    statement.currency = _currency(table, symbol)
    if missing := [name for name, known in (("symbol", symbol), ("currency", statement.currency)) if not known]:
        lacks = " or ".join(missing)
        raise invalid(
            f"{source.name} is a backtest of TradingView's that names no {lacks}. Give {' and '.join(missing)}."
        )
    assert symbol
    legs: dict[str, list[Leg]] = defaultdict(list)
    for number, leg in zip(table.texts(NUMBER), _legs(table), strict=True):
        legs[number].append(leg)
    statement.trades = sorted((_trade(source, symbol, pair) for pair in legs.values()), key=lambda trade: trade.began)
    statement.stated.results = [StatedResult(symbol=symbol, amount=t.pnl) for t in statement.trades if t.pnl]
    platforms.as_backtest(statement, symbol, sorted(float(trade.pnl or 0) for trade in statement.trades))
    return statement


def _list_of_trades(source: Source) -> Table | None:
    tables = filter(None, (source.table(number, type, "Signal") for number in NUMBER for type in TYPE))
    return next((table for table in tables if table.has(TIME) and _priced(table, RESULT)[0] is not None), None)


def _priced(table: Table, names: str) -> tuple[int | None, str | None]:
    """The column that has one of these names, and the currency after it."""
    found = (re.fullmatch(rf"(?:{names})(?: ([A-Z]{{3,5}}|\$))?", name, re.IGNORECASE) for name in table.header.cells)
    return next(((at, name[1] and name[1].upper()) for at, name in enumerate(found) if name), (None, None))


def _currency(table: Table, symbol: str | None) -> str | None:
    """NONE stands for that of the chart's prices."""
    named = _priced(table, RESULT)[1]
    if named not in ("$", "NONE", None):
        return named
    implied = "USD" if named == "$" else instrument(symbol).currency if symbol else None
    return table.source.currency or implied


def _symbol_in(source: Source) -> str | None:
    """A workbook has it among its properties."""
    stated = (row.cell(1).rpartition(":")[2] for row in source.rows if row.cell(0) == "Symbol")
    in_name = IN_THE_NAME.search(source.name)
    return cells.symbol(next(stated, in_name[1] if in_name else ""))[:40] or None


def _legs(table: Table) -> list[Leg]:
    kinds = []
    for row, text in zip(table.rows, table.texts(TYPE), strict=True):
        if not (kind := KIND.fullmatch(text.lower())):
            raise table.error(row, TYPE, text, "which is no entry or exit. Export the list with TradingView in English")
        kinds.append(kind)
    entries = [bool(kind["entry"] or kind["einstieg"]) for kind in kinds]
    written = zip(entries, table.texts("Signal"), table.texts(TIME), strict=True)
    times = [time if entry or signal.lower() not in STILL_OPEN else "" for entry, signal, time in written]
    columns = (
        table.rows,
        entries,
        ["long" if kind["direction"] == "long" else "short" for kind in kinds],
        table.moments(TIME, times),
        table.numbers(_priced(table, PRICE)[0]),
        table.numbers(SIZE),
        table.numbers(_priced(table, RESULT)[0]),
        table.numbers(_priced(table, COMMISSION)[0]),
    )
    return [Leg(*values) for values in zip(*columns, strict=True)]


def _trade(source: Source, symbol: str, legs: list[Leg]) -> Trade:
    """Both of a trade's rows have its result, which is net of the commission that the strategy sets."""
    entry, *exits = sorted(legs, key=lambda leg: not leg.is_entry)
    if not entry.is_entry or entry.time is None or [leg.is_entry for leg in exits] != [False]:
        raise source.error(
            entry.row, "a trade needs one row for its entry and one for its exit. Export the list again."
        )
    exit = exits[0]
    if exit.time and exit.net is None:
        raise source.error(exit.row, "this exit has no result. Export the list again.")
    return Trade(
        id="",
        status="closed" if exit.time else "open",
        symbol=symbol,
        direction=entry.direction,
        opened=entry.time,
        closed=exit.time,
        entry_price=entry.price,
        exit_price=exit.price if exit.time else None,
        quantity=entry.quantity,
        fees=exit.fees,
        pnl=exit.net if exit.time else None,
    )
