"""A sheet with a row for each fill."""

import re
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from ...model.fill import Fill, Side
from ...model.statement import Execution, Skipped
from ...model.values import Value
from ..parsing import cells
from ..reconcile.fill_matching import OTHER
from . import headings, sheet_details, sheet_instruments
from .sheet_columns import RESULTS, Columns, Numbers

OPENS = re.compile(r"(?i)\b(open|opening|bto|sto|o|in|ss|entry)\b|sell.?short|short.?sell|^short$")
CLOSES = re.compile(r"(?i)\b(close|closing|btc|stc|c|out|bc|cover|exit)\b")
NO_SIDE = "it has no side. Give buy or sell, or make the quantity of a sale negative."
Effect = Literal["open", "close"] | None
CASH = {"USD", "JPY", "CHF", *cells.SIGNS.values()}
"""A fee in one of these is in the trade's currency, where the sheet names no other."""


class _FillCells(NamedTuple):
    symbol: str
    side: Side | None
    removal: bool
    effect: Effect
    quantity: Decimal | None
    price: Decimal
    time: datetime | None
    fee: Decimal | None
    fee_unit: str | None
    currency: str | None
    profit: Decimal | None
    net: Decimal | None
    multiplier: Decimal | None
    id: str | None
    account: str | None
    details: dict[str, Value]


def holds_fills(columns: Columns) -> bool:
    """One price a row, and a result on no row or only on those that close."""
    roles = columns.roles
    if not {"price", "quantity"} <= roles.keys() or roles.keys() & {"entry_price", "exit_price", "closed", "pnl_r"}:
        return False
    result = next((role for role in RESULTS[::-1] if role in roles), None)
    if result and {word.lower() for word in columns.texts("direction")} <= {"long", "short"} and "effect" not in roles:
        return False
    marks_exits = any(map(CLOSES.search, set(columns.texts("direction"))))
    if result is None or "effect" in roles or marks_exits or "reali" in columns.heading(result).lower():
        return True
    return 5 * sum(not value for value in columns.numbers(result)) >= len(columns.table.rows)


def executions(columns: Columns) -> list[Execution]:
    rows = _fill_cells(columns)
    has_results = any(row.profit or row.net for row in rows)
    signed = "direction" not in columns.roles and any(row.quantity and row.quantity < 0 for row in rows)
    found = []
    for line, row in zip(columns.table.rows, rows, strict=True):
        if not row.quantity or row.time is None:
            columns.statement.skipped.append(
                Skipped(line.number, f"it has no {'time' if row.quantity else 'quantity'}")
            )
        elif not (row.side or row.removal or signed):
            raise columns.table.source.error(line, NO_SIDE)
        else:
            found.append(_execution(row, row.time, row.quantity, has_results))
    return found[::-1] if found and found[0].fill.time > found[-1].fill.time else found


def _fill_cells(columns: Columns) -> list[_FillCells]:
    columns.rename("opened", "time")
    if columns.heading("net").lower() == "net":  # of a fill, that is its cash
        columns.demote("net")
    for role in ("outcome", "buy_price", "sell_price", "buy_time", "sell_time", "opened"):
        columns.demote(role)
    symbols, sides = sheet_instruments.symbols_and_sides(columns)
    words = zip(columns.texts("direction"), sides, strict=True)
    removals = [bool(headings.REMOVAL.search(word)) and not side for word, side in words]
    multipliers, effects = sheet_instruments.multipliers(columns, symbols), _effects(columns)
    _check_one_size(columns, symbols, multipliers)
    values = zip(
        symbols,
        _sides_of_fills(columns, symbols, sides, effects),
        removals,
        effects,
        columns.quantities(),
        _prices(columns, removals),
        columns.times("time"),
        columns.fees(),
        _fee_units(columns),
        columns.currencies("pnl", "net", "price"),
        columns.numbers("gross" if "gross" in columns.roles else "pnl"),
        columns.numbers("net"),
        multipliers,
        columns.names("id"),
        columns.names("account"),
        sheet_details.details(columns),
        strict=True,
    )
    return list(map(_FillCells._make, values))


def _prices(columns: Columns, removals: list[bool]) -> list[Decimal]:
    """An option that expired needs none."""
    texts = zip(columns.texts("price"), removals, strict=True)
    return columns.table.amounts(columns.at("price"), ["0" if gone and cells.is_blank(t) else t for t, gone in texts])


def _fee_units(columns: Columns) -> list[str | None]:
    texts = zip(columns.names("fee_currency"), columns.texts("fees"), strict=True)
    return [name.upper() if name else None if text[-1:].isdigit() else cells.currency(text) for name, text in texts]


def _execution(row: _FillCells, time: datetime, quantity: Decimal, has_results: bool) -> Execution:
    side = row.side or ("buy" if quantity > 0 else "sell")
    ownable = side == "sell" and sheet_instruments.is_share(row.symbol) and row.multiplier in (None, 1)
    execution = Execution(
        symbol=row.symbol,
        fill=Fill(time, side, abs(quantity), row.price, row.fee, _profit(row), row.id),
        currency=row.currency,
        multiplier=row.multiplier,
        effect=row.effect,
        removal=row.removal,
        maybe_held=ownable and not (row.effect or has_results or row.removal),
        account=row.account,
        details=row.details or None,
    )
    return _paid_in(row.fee_unit, execution) if row.fee_unit else execution


def _profit(row: _FillCells) -> Decimal | None:
    """Before fees. Some sheets repeat a trade's result beside its entry."""
    if row.effect == "open":
        return None
    return row.net + (row.fee or 0) if row.profit is None and row.net else row.profit


def _paid_in(unit: str, execution: Execution) -> Execution:
    """A fee may be in the coin that is traded, in the trade's currency, or in a third."""
    pair, fee = re.sub(r"[\W_]", "", execution.symbol), execution.fill.fees
    free = replace(execution.fill, fees=None)
    if pair.startswith(unit):
        return replace(execution, fill=free, base_fee=fee, multiplier=execution.multiplier or Decimal(1))
    if unit == execution.currency or (not execution.currency and (pair.endswith(unit) or unit in CASH)):
        return replace(execution, currency=unit)
    return replace(execution, fill=free, other_fee=(fee, unit) if fee else None)


def _check_one_size(columns: Columns, symbols: list[str], multipliers: Numbers) -> None:
    """Shares and options under one ticker would be matched as one position."""
    options: dict[str, bool] = {}
    for row, symbol, multiplier in zip(columns.table.rows, symbols, multipliers, strict=True):
        if sheet_instruments.is_share(symbol) and options.setdefault(symbol, multiplier == 100) != (multiplier == 100):
            raise columns.table.source.error(
                row, f"{symbol} names both shares and options. Add Strike and Expiry columns, or each option's symbol."
            )


def _sides_of_fills(
    columns: Columns, symbols: list[str], sides: list[Side | None], effects: list[Effect]
) -> list[Side | None]:
    """`Long` beside `Close` is a sale, unless the sheet closes its longs with `Short`."""
    opened = {(symbol, side) for symbol, side, effect in zip(symbols, sides, effects, strict=True) if effect == "open"}
    words = columns.texts("direction")
    closes = {
        n: side
        for n, side in enumerate(sides)
        if side and effects[n] == "close" and words[n].lower() in ("long", "short")
    }
    if sum(((symbols[n], side) in opened) - ((symbols[n], OTHER[side]) in opened) for n, side in closes.items()) < 0:
        return sides
    return [OTHER[closes[n]] if n in closes else side for n, side in enumerate(sides)]


def _effects(columns: Columns) -> list[Effect]:
    """Where a sheet says `short` or `cover`, its plain `sell` closes."""
    words = [
        f"{side} {effect}".strip().replace("_", " ")
        for side, effect in zip(columns.texts("direction"), columns.texts("effect"), strict=True)
    ]
    spelled = {word.lower() for word in words}
    marks_shorts = "long" not in spelled and any(re.search("short|cover|^ss$", word) for word in spelled)
    effects: dict[str, Effect] = {}
    for word in spelled:
        opens = OPENS.search(word) and (word != "short" or marks_shorts)
        closes = CLOSES.search(word)
        effects[word] = None if opens and closes else "close" if closes else "open" if opens else None
        if marks_shorts and word in ("sell", "s"):
            effects[word] = "close"
    return [effects[word.lower()] for word in words]
