"""A sheet with a row for each trade."""

import re
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from decimal import Decimal
from typing import NamedTuple

from ...model.consistency import disagreement
from ...model.fill import Direction, Side
from ...model.instruments.instrument import instrument
from ...model.statement import Skipped
from ...model.trade import Details, Status, Trade, read_details
from ...model.values import Value, is_bare_date
from . import sheet_cash, sheet_details, sheet_instruments, sheet_results
from .questions import also, listed
from .sheet_columns import RESULTS, Columns, Numbers
from .sheet_results import LOSS, NumberedTrades

NO_RESULT = "it is closed, but has no result, or no side and prices"
ENDED = re.compile(r"\b(closed|win|won|be|break.?even|scratch)\b")


class _Leg(NamedTuple):
    """An entry, an exit, a purchase or a sale."""

    price: Decimal | None
    time: datetime | None


class _TradeCells(NamedTuple):
    symbol: str
    side: Side | None
    size: Decimal | None
    entry: _Leg
    exit: _Leg
    purchase: _Leg
    sale: _Leg
    multiplier: Decimal | None
    fees: Decimal | None
    pnl: Decimal | None
    currency: str | None
    status: str
    id: str | None
    account: str | None
    details: dict[str, Value]


def trades(columns: Columns) -> list[Trade]:
    statement = columns.statement
    outcomes = columns.texts("outcome")
    rows = sheet_results.net_of_costs(columns, sheet_results.signed(columns, _rows(columns), outcomes))
    quoted = dict(zip((row.number for row in columns.table.rows), columns.price_currencies(), strict=True))
    found, seen = [], set()
    for number, trade in rows:
        trade = _priced(_in_currency_of_prices(trade, quoted[number]))
        if trade.status == "closed" and trade.pnl is None and trade.pnl_r is None and trade.move is None:
            statement.skipped.append(Skipped(number, NO_RESULT))
        elif (
            trade.id
            and (content := (trade.id, trade.account, trade.began, trade.closed, trade.exit_price, trade.pnl)) in seen
        ):
            statement.skipped.append(Skipped(number, f"it repeats trade {trade.id}"))
        else:
            found.append(trade)
            seen.update([content] if trade.id else [])
    if odd := [number for number, trade in rows if sheet_results.contradicts(trade)]:
        where = listed(odd)
        statement.notes.append(f"In {where} the prices and the result differ in sign. The result was kept.")
    return found


def _rows(columns: Columns) -> NumberedTrades:
    cells, zone = _trade_cells(columns), columns.table.source.journal_zone
    signed = "direction" not in columns.roles and any(row.size and row.size < 0 for row in cells)
    rows, backwards = [], []
    for line, row in zip(columns.table.rows, cells, strict=True):
        row = _as_entry_and_exit(row, _side(row, signed))
        if row.entry.time is None and row.exit.time is None:
            columns.statement.skipped.append(Skipped(line.number, "it has no date"))
        elif _closes_first(row.entry.time, row.exit.time, zone):
            backwards.append(line.number)
        else:
            rows.append((line.number, _trade(row, read_details(row.details, zone))))
    if backwards:
        problem = "it closes before it opens. Correct the date, or give date_order."
        raise columns.table.source.error(backwards[0], problem + also(backwards), {"date_order": None})
    return _without_distances(columns, rows)


def _trade_cells(columns: Columns) -> list[_TradeCells]:
    statuses = columns.texts("status" if "status" in columns.roles else "outcome")
    columns.rename("price", "exit_price" if "entry_price" in columns.roles else "entry_price")
    for role in ("price", "outcome", "effect", "fee_currency", "fee_per_unit"):
        columns.demote(role)
    symbols, sides = sheet_instruments.symbols_and_sides(columns)
    multipliers = sheet_instruments.multipliers(columns, symbols)
    opens, closes = _times(columns)
    result = next((role for role in RESULTS if role in columns.roles), "pnl")
    words = zip(statuses, columns.texts("direction"), strict=True)
    sizes = sheet_cash.sizes_of_trades(columns, symbols, multipliers)
    currencies = _currencies(columns, result, sizes)
    values = zip(
        symbols,
        sides,
        sizes,
        map(_Leg, columns.numbers("entry_price"), opens),
        map(_Leg, columns.numbers("exit_price"), closes),
        map(_Leg, columns.numbers("buy_price"), columns.times("buy_time")),
        map(_Leg, columns.numbers("sell_price"), columns.times("sell_time")),
        multipliers,
        columns.fees(currencies),
        columns.numbers(result),
        currencies,
        ["hold" if word.lower() == "hold" and not status else status for status, word in words],
        columns.names("id"),
        columns.names("account"),
        sheet_details.details(columns),
        strict=True,
    )
    return list(map(_TradeCells._make, values))


def _currencies(columns: Columns, result: str, sizes: Numbers) -> list[str | None]:
    """Beside prices in pence, results are in pounds, unless most are about as large as the prices make them."""
    names = columns.currencies(result, "value", "cash", priced=result not in columns.roles)
    pence = [n for n, quoted in enumerate(columns.price_currencies()) if (names[n] or quoted) == "GBX"]
    if not pence or result not in columns.roles:
        return names
    roles = ("entry_price", "exit_price") if "entry_price" in columns.roles else ("buy_price", "sell_price")
    rows = list(zip(*map(columns.numbers, (*roles, result)), sizes, strict=True))
    compared = (rows[n] for n in pence)
    votes = [10 * abs(made) > abs((b - a) * size) for a, b, made, size in compared if a and b and made and size]
    for n in pence:
        names[n] = ("GBX" if 2 * sum(votes) > len(votes) else "GBP") if votes else names[n] or "GBP"
    return names


def _side(row: _TradeCells, signed: bool) -> Side | None:
    """As written, else by the sign of the size, else by whether the sale came first."""
    if row.side:
        return row.side
    if row.size and signed:
        return "buy" if row.size > 0 else "sell"
    bought, sold = row.purchase, row.sale
    if not (bought.price or sold.price):
        return None
    return "sell" if not bought.price or (bought.time and sold.time and sold.time < bought.time) else "buy"


def _as_entry_and_exit(row: _TradeCells, side: Side | None) -> _TradeCells:
    """For a sheet that speaks of the purchase and the sale."""
    first, last = (row.sale, row.purchase) if side == "sell" else (row.purchase, row.sale)
    entry = _Leg(row.entry.price or first.price, row.entry.time or first.time)
    exit = _Leg(last.price if row.exit.price is None else row.exit.price, row.exit.time or last.time)
    return row._replace(side=side, entry=entry, exit=exit)


def _closes_first(opened: datetime | None, closed: datetime | None, zone: tzinfo) -> bool:
    if opened is None or closed is None or closed >= opened:
        return False
    return not (is_bare_date(closed, zone) and closed.date() == opened.date())


def _has_ended(row: _TradeCells, about: Details) -> bool:
    """A blank exit may be written as 0, and so may a result. But an option does end at 0."""
    if row.exit.price or row.pnl or about.pnl_r or row.exit.time:
        return True
    if row.exit.price == 0 and row.pnl is None:
        return row.multiplier == 100 or instrument(row.symbol).kind == "option"
    return row.pnl == 0 and row.entry.price is None


def _trade(row: _TradeCells, about: Details) -> Trade:
    status = _status(row.status, _has_ended(row, about))
    over = status == "closed"
    return replace(
        about.as_trade((row.id or "").lstrip("#"), status, row.symbol),
        direction=None if status == "hold" else _direction(row.side, row.entry.price, row.exit.price, row.pnl),
        account=row.account,
        opened=row.entry.time if over else row.entry.time or row.exit.time,
        closed=row.exit.time if over else None,
        entry_price=row.entry.price,
        exit_price=row.exit.price if over else None,
        quantity=abs(row.size) if row.size else None,
        multiplier=row.multiplier or None,
        fees=row.fees,
        pnl=row.pnl if over else None,
        pnl_r=about.pnl_r if over else None,
        currency=row.currency,
    )


def _times(columns: Columns) -> tuple[list[datetime | None], list[datetime | None]]:
    """A plain date is the entry's, unless the entry has its own. An exit earlier on the clock is the next day's."""
    if columns.has_day("opened") and not columns.has_day("closed"):
        columns.rename("time", "closed")
    columns.rename("time", "opened")
    if columns.has_day("opened") and columns.has_day("closed"):
        columns.demote("time")
    opens, closes = columns.times("opened", ("time", "closed")), columns.times("closed", ("time", "opened"))
    if not columns.has_day("closed"):
        pairs = zip(opens, closes, strict=True)
        closes = [end + timedelta(days=1) if start and end and end < start else end for start, end in pairs]
    if "time" in columns.roles:
        opens = [start or day for start, day in zip(opens, columns.times("time"), strict=True)]
    return opens, closes


def _status(word: str, ended: bool) -> Status:
    word = word.lower()
    if word == "hold":
        return "hold"
    if word in ("open", "opened", "active", "holding", "running"):
        return "open"
    return "closed" if ended or ENDED.search(word) or LOSS.search(word) else "open"


def _direction(side: str | None, entry: Decimal | None, exit: Decimal | None, pnl: Decimal | None) -> Direction | None:
    """Where no side is given, the result shows which way the prices were meant."""
    if side is None and entry and exit and pnl and entry != exit:
        return "long" if (exit > entry) == (pnl > 0) else "short"
    return None if side is None else "long" if side == "buy" else "short"


def _without_distances(columns: Columns, rows: NumberedTrades) -> NumberedTrades:
    """A stop of 20 on a price of 1.08 or 2400 is pips or money, and as a price would give a false R."""
    for name in ("stop_price", "target_price"):
        ratios = [getattr(t, name) / t.entry_price for _, t in rows if getattr(t, name) and t.entry_price]
        if 2 * sum(not Decimal("0.1") < ratio < 10 for ratio in ratios) > len(ratios):
            columns.demote(name)
            own = list(columns.own.values())[-1]
            rows = [
                (n, replace(t, extra={**t.extra, own: f"{v:f}"}, **{name: None}) if (v := getattr(t, name)) else t)  # type: ignore[arg-type]
                for n, t in rows
            ]
    return rows


def _in_currency_of_prices(trade: Trade, quoted: str | None) -> Trade:
    """A result that names no currency, and that the prices give, is in the one that they name."""
    if trade.currency or not quoted or trade.pnl is None:
        return trade
    priced = replace(trade, multiplier=trade.multiplier or trade.usual_multiplier)
    return trade if priced.priced_pnl is None or disagreement(priced) else replace(trade, currency=quoted)


def _priced(trade: Trade) -> Trade:
    """With the multiplier that the symbol implies, unless the sheet's own result says otherwise."""
    if trade.multiplier is None and trade.quantity and (usual := trade.usual_multiplier):
        currency = trade.currency or (trade.instrument.currency if trade.pnl is None else None)
        priced = replace(trade, multiplier=usual, currency=currency)
        trade = trade if disagreement(priced) else priced
    return replace(trade, pnl=trade.priced_pnl) if trade.status == "closed" and trade.pnl is None else trade
