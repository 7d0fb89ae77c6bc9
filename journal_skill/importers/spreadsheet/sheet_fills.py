"""A sheet with a row for each fill."""

import re
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from ...model.fill import Fill, Side
from ...model.instruments.instrument import instrument
from ...model.statement import Execution, Skipped
from ...model.values import Value
from ..parsing import cells
from ..reconcile.fill_matching import OTHER
from . import headings, sheet_cash, sheet_details, sheet_instruments, sheet_results
from .fills_or_trades import CLOSES
from .questions import also
from .sheet_columns import RESULTS, Columns, Numbers, in_pounds

OPENS = re.compile(r"(?i)\b(open|opening|bto|sto|o|in|ss|entry)\b|sell.?short|short.?sell|^short$")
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


def executions(columns: Columns) -> list[Execution]:
    rows = _fill_cells(columns)
    has_results = any(row.profit or row.net for row in rows)
    signed = "direction" not in columns.roles and any(row.quantity and row.quantity < 0 for row in rows)
    found, kept, sideless = [], [], []
    for line, row in zip(columns.table.rows, rows, strict=True):
        if not row.quantity or row.time is None:
            columns.statement.skipped.append(
                Skipped(line.number, f"it has no {'time' if row.quantity else 'quantity'}")
            )
        elif not (row.side or row.removal or signed):
            sideless.append(line.number)
        else:
            found.append(_execution(row, row.time, row.quantity))
            kept.append(line)
    if sideless:
        raise columns.table.source.error(sideless[0], NO_SIDE + also(sideless))
    columns.table = columns.table.only(kept)
    found = sheet_cash.settled(columns, found)
    _check_one_size(columns, found)
    found = sheet_results.of_fills(found) if has_results else [_maybe_held(each, columns.cash_fits) for each in found]
    return found[::-1] if found and found[0].fill.time > found[-1].fill.time else found


def _maybe_held(execution: Execution, paid_in_full: bool) -> Execution:
    """A plain sale of shares, or of coins for cash, may be of some that were bought before the file."""
    if execution.fill.side == "buy" or execution.effect or execution.removal or execution.multiplier not in (None, 1):
        return execution
    spot = paid_in_full and instrument(execution.symbol).kind == "coin"
    return replace(execution, maybe_held=spot or sheet_instruments.is_share(execution.symbol, execution.multiplier))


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
    quantities = columns.quantities()
    currencies = _currencies(columns, symbols)
    fees = _fees(columns, quantities, currencies)
    _tell_net_from_gross(columns, fees)
    values = zip(
        symbols,
        _sides_of_fills(columns, symbols, sides, effects),
        removals,
        effects,
        quantities,
        _prices(columns, removals, quantities),
        columns.times("time"),
        fees,
        _fee_units(columns),
        currencies,
        columns.numbers("gross" if "gross" in columns.roles else "pnl"),
        columns.numbers("net"),
        multipliers,
        columns.names("id"),
        columns.names("account"),
        sheet_details.details(columns),
        strict=True,
    )
    return list(map(_FillCells._make, values))


def _prices(columns: Columns, removals: list[bool], quantities: Numbers) -> list[Decimal]:
    """An option that expired needs none, and nor does a row that is left out for having no quantity."""
    rows = zip(columns.texts("price"), removals, quantities, strict=True)
    texts = ["0" if (gone or not size) and cells.is_blank(text) else text for text, gone, size in rows]
    if blank := [row.number for row, text in zip(columns.table.rows, texts, strict=True) if cells.is_blank(text)]:
        problem = f"{columns.heading('price')[:60]} is empty, and is needed. Fill it in, or remove the row."
        raise columns.table.source.error(blank[0], problem + also(blank))
    return columns.table.amounts(columns.at("price"), texts)


def _currencies(columns: Columns, symbols: list[str]) -> list[str | None]:
    """Prices stay in the currency that their symbol tells, whatever the user gives for the rest of the sheet."""
    named = columns.currencies(*RESULTS, "cash", "value", priced=True)
    if not columns.table.source.currency or columns.all_at(*RESULTS, "cash", "value"):
        return named
    own = (None if traded.kind == "coin" else traded.currency for traded in map(instrument, symbols))
    return [name or currency for name, currency in zip(named, own, strict=True)]


def _fees(columns: Columns, quantities: Numbers, currencies: list[str | None]) -> Numbers:
    rows = zip(columns.fees(currencies), columns.numbers("fee_per_unit"), quantities, strict=True)
    return [(fee or 0) + abs(rate * size) if rate and size else fee for fee, rate, size in rows]


def _tell_net_from_gross(columns: Columns, fees: Numbers) -> None:
    """Where fills that open have lost just their fee, each result is after its own."""
    if "pnl" in columns.roles and not columns.roles.keys() & {"net", "gross"}:
        charged = [(made, fee) for made, fee in zip(columns.numbers("pnl"), fees, strict=True) if fee]
        if all(made for made, _ in charged) and 5 * sum(made == -fee for made, fee in charged) >= len(charged) > 0:
            columns.rename("pnl", "net")


def _fee_units(columns: Columns) -> list[str | None]:
    texts = zip(columns.names("fee_currency"), columns.texts("fees"), strict=True)
    return [name.upper() if name else None if text[-1:].isdigit() else cells.currency(text) for name, text in texts]


def _execution(row: _FillCells, time: datetime, quantity: Decimal) -> Execution:
    side = row.side or ("buy" if quantity > 0 else "sell")
    execution = Execution(
        symbol=row.symbol,
        fill=Fill(time, side, abs(quantity), row.price, row.fee, _profit(row), row.id),
        currency=row.currency,
        multiplier=row.multiplier,
        effect=row.effect,
        removal=row.removal,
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
    if execution.currency and in_pounds(unit) == in_pounds(execution.currency):
        return execution
    if not execution.currency and (pair.endswith(unit) or unit in CASH):
        return replace(execution, currency=unit)
    return replace(execution, fill=free, other_fee=(fee, unit) if fee else None)


def _check_one_size(columns: Columns, executions: list[Execution]) -> None:
    """Shares and options under one ticker would be matched as one position."""
    options: dict[str, bool] = {}
    for row, execution in zip(columns.table.rows, executions, strict=True):
        symbol, is_option = execution.symbol, execution.multiplier == 100
        if execution.removal and execution.multiplier is None:
            continue
        if sheet_instruments.is_share(symbol) and options.setdefault(symbol, is_option) != is_option:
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
        if ">" in word:  # it does both
            effects[word] = None
            continue
        opens = OPENS.search(word) and (word != "short" or marks_shorts)
        closes = CLOSES.search(word)
        effects[word] = None if opens and closes else "close" if closes else "open" if opens else None
        if marks_shorts and word in ("sell", "s"):
            effects[word] = "close"
    return [effects[word.lower()] for word in words]
