"""A sheet with a row for each fill."""

import re
from decimal import Decimal
from typing import Literal

from ...model.fill import Fill, Side
from ...model.statement import Execution, Skipped
from ..parsing import cells
from ..reconcile.fill_matching import OTHER
from . import headings, sheet_details, sheet_instruments
from .sheet_columns import RESULTS, Columns, Numbers

OPENS = re.compile(r"(?i)\b(open|opening|bto|sto|o|in|ss|entry)\b|sell.?short|short.?sell|^short$")
CLOSES = re.compile(r"(?i)\b(close|closing|btc|stc|c|out|bc|cover|exit)\b")
Effect = Literal["open", "close"] | None
FIAT = {"USD", "JPY", "CHF", *cells.SIGNS.values()}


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
    table, statement = columns.table, columns.statement
    columns.rename("opened", "time")
    if columns.heading("net").lower() == "net":  # of a fill, that is its cash
        columns.demote("net")
    for role in ("outcome", "buy_price", "sell_price", "buy_time", "sell_time", "opened"):
        columns.demote(role)
    symbols, sides = sheet_instruments.symbols_and_sides(columns)
    removals = [
        bool(headings.REMOVAL.search(word)) and not side
        for word, side in zip(columns.texts("direction"), sides, strict=True)
    ]
    price_texts = [
        "0" if gone and cells.is_blank(text) else text
        for text, gone in zip(columns.texts("price"), removals, strict=True)
    ]
    quantities, prices, fees = columns.quantities(), table.amounts(columns.at("price"), price_texts), columns.fees()
    times, ids, accounts = columns.times("time"), columns.names("id"), columns.names("account")
    profits, nets = columns.numbers("gross" if "gross" in columns.roles else "pnl"), columns.numbers("net")
    multipliers, details, effects = (
        sheet_instruments.multipliers(columns, symbols),
        sheet_details.details(columns),
        _effects(columns),
    )
    sides = _sides_of_fills(columns, symbols, sides, effects)
    _check_one_size(columns, symbols, multipliers)
    has_results = any(profits) or any(nets)
    currencies = columns.currencies("pnl", "net", "price")
    fee_texts = zip(columns.names("fee_currency"), columns.texts("fees"), strict=True)
    fee_units = [
        name.upper() if name else None if text[-1:].isdigit() else cells.currency(text) for name, text in fee_texts
    ]
    found = []
    for n, row in enumerate(table.rows):
        quantity, time, fee, unit = quantities[n], times[n], fees[n], fee_units[n]
        if not quantity or time is None:
            statement.skipped.append(Skipped(row.number, f"it has no {'time' if quantity else 'quantity'}"))
            continue
        if not (sides[n] or removals[n]) and ("direction" in columns.roles or not any(q and q < 0 for q in quantities)):
            raise table.source.error(row, "it has no side. Give buy or sell, or make the quantity of a sale negative.")
        pair = re.sub(r"[\W_]", "", symbols[n])
        in_base = bool(unit and pair.startswith(unit))
        currency = currencies[n] or (unit if unit and not in_base and (pair.endswith(unit) or unit in FIAT) else None)
        in_other = bool(unit and not in_base and unit != currency)
        side = sides[n] or ("buy" if quantity > 0 else "sell")
        profit = profits[n]
        if profit is None and (net := nets[n]):
            profit = net + (fee or 0)
        profit = None if effects[n] == "open" else profit  # some repeat a trade's result beside its entry
        ownable = sheet_instruments.is_share(symbols[n]) and multipliers[n] in (None, 1)
        fill = Fill(time, side, abs(quantity), prices[n], None if in_base or in_other else fee, profit, ids[n])
        execution = Execution(
            symbol=symbols[n],
            fill=fill,
            currency=currency,
            multiplier=multipliers[n] or (Decimal(1) if in_base else None),
            effect=effects[n],
            removal=removals[n],
            maybe_held=side == "sell" and ownable and not (effects[n] or has_results or removals[n]),
            base_fee=fee if in_base else None,
            other_fee=(fee, unit) if in_other and fee and unit else None,
            account=accounts[n],
            details=details[n] or None,
        )
        found.append(execution)
    return found[::-1] if found and found[0].fill.time > found[-1].fill.time else found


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
