"""A sheet with a row for each fill."""

import re
from decimal import Decimal
from typing import Literal

from ..model.fills import Fill
from ..model.statement import Execution, Skipped
from . import cells
from .sheet_columns import Columns

OPENS = re.compile(r"(?i)\b(open|opening|bto|sto|o|in|ss|entry)\b|sell.?short|short.?sell|^short$")
CLOSES = re.compile(r"(?i)\b(close|closing|btc|stc|c|out|bc|cover|exit)\b")
RESULTS = ("gross", "pnl", "net")
FIAT = {"USD", "JPY", "CHF", *cells.SIGNS.values()}


def holds_fills(columns: Columns) -> bool:
    """One price a row, and a result on no row or only on those that close."""
    roles = columns.roles
    if not {"price", "quantity"} <= roles.keys() or roles.keys() & {"entry_price", "exit_price", "closed", "pnl_r"}:
        return False
    result = next((role for role in RESULTS if role in roles), None)
    if result and {word.lower() for word in columns.texts("direction")} <= {"long", "short"} and "effect" not in roles:
        return False
    if result is None or "effect" in roles or "reali" in columns.heading(result).lower():
        return True
    return 5 * sum(not value for value in columns.numbers(result)) >= len(columns.table.rows)


def executions(columns: Columns) -> list[Execution]:
    table, statement = columns.table, columns.statement
    columns.rename("opened", "time")
    if columns.heading("net").lower() == "net":  # of a fill, that is its cash
        columns.demote("net")
    for role in ("outcome", "buy_price", "sell_price", "buy_time", "sell_time", "opened"):
        columns.demote(role)
    symbols, sides = columns.symbols_and_sides()
    quantities, prices, fees = columns.quantities(), table.amounts(columns.at("price")), columns.fees()
    times, ids, accounts = columns.times("time"), columns.names("id"), columns.names("account")
    profits, nets = columns.numbers("gross" if "gross" in columns.roles else "pnl"), columns.numbers("net")
    multipliers, details, effects = columns.multipliers(symbols), columns.details(), _effects(columns)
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
        if sides[n] is None and ("direction" in columns.roles or not any(q and q < 0 for q in quantities)):
            raise table.source.error(row, "it has no side. Give buy or sell, or make the quantity of a sale negative.")
        pair = re.sub(r"[\W_]", "", symbols[n])
        in_base = bool(unit and pair.startswith(unit))
        currency = currencies[n] or (unit if unit and not in_base and (pair.endswith(unit) or unit in FIAT) else None)
        in_other = bool(unit and not in_base and unit != currency)
        side = sides[n] or ("buy" if quantity > 0 else "sell")
        profit = profits[n]
        if profit is None and (net := nets[n]):
            profit = net + (fee or 0)
        fill = Fill(time, side, abs(quantity), prices[n], None if in_base or in_other else fee, profit, ids[n])
        execution = Execution(
            symbol=symbols[n],
            fill=fill,
            currency=currency,
            multiplier=multipliers[n] or (Decimal(1) if in_base else None),
            effect=effects[n],
            base_fee=fee if in_base else None,
            other_fee=(fee, unit) if in_other and fee and unit else None,
            account=accounts[n],
            details=details[n] or None,
        )
        found.append(execution)
    if "direction" in columns.roles and not any(effects) and _starts_with_sale(found):
        statement.notes.append(
            "A sale with nothing held was read as a short, as the sheet does not say what opens and what closes. "
            "If it was bought earlier, import the earlier fills too, and it will be corrected."
        )
    return found[::-1] if found and found[0].fill.time > found[-1].fill.time else found


def _effects(columns: Columns) -> list[Literal["open", "close"] | None]:
    """Where a sheet says `short` or `cover`, its plain `sell` closes."""
    words = [
        f"{side} {effect}".strip().replace("_", " ")
        for side, effect in zip(columns.texts("direction"), columns.texts("effect"), strict=True)
    ]
    spelled = {word.lower() for word in words}
    marks_shorts = "long" not in spelled and any(re.search("short|cover|^ss$", word) for word in spelled)
    effects: dict[str, Literal["open", "close"] | None] = {}
    for word in spelled:
        opens = OPENS.search(word) and (word != "short" or marks_shorts)
        closes = CLOSES.search(word)
        effects[word] = None if opens and closes else "close" if closes else "open" if opens else None
        if marks_shorts and word in ("sell", "s"):
            effects[word] = "close"
    return [effects[word.lower()] for word in words]


def _starts_with_sale(found: list[Execution]) -> bool:
    """Whether some symbol is only ever sold."""
    sold = {e.symbol for e in found if e.fill.side == "sell" and not e.fill.profit}
    return bool(sold - {e.symbol for e in found if e.fill.side == "buy"})
