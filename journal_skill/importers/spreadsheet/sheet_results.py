"""What a sheet's results mean: whether losses have their sign, and whether the fees are in them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from ...model.consistency import CENT
from ...model.errors import invalid
from ...model.fill import ZERO
from ...model.instruments.instrument import instrument
from ...model.statement import Execution
from ...model.trade import Trade
from .questions import listed
from .sheet_columns import RESULTS, Columns

LOSS = re.compile(r"(?i)\b(loss|lost|lose|loser|l|sl|stop|stopped)\b")
USUAL_COSTS = Decimal("0.02")
"""The most that costs are believed to take in a sheet of any market, as a share of the price."""
NumberedTrades = list[tuple[int, Trade]]
"""Each with the number of its row."""


def contradicts(trade: Trade) -> bool:
    if not trade.pnl or not (move := trade.move) or not trade.entry_price:
        return False
    gross = trade.pnl + (trade.fees or ZERO)
    return move < 0 < min(gross, trade.pnl) or (gross < 0 and move > abs(trade.entry_price) * USUAL_COSTS)


def signed(columns: Columns, rows: NumberedTrades, outcomes: Sequence[str]) -> NumberedTrades:
    """Some write every result as a positive amount, and mark the losses in another column."""
    if any((trade.pnl or trade.pnl_r or 0) < 0 for _, trade in rows):
        return rows
    lost = {row.number for row, word in zip(columns.table.rows, outcomes, strict=True) if LOSS.search(word)}
    if count := _unsigned_losses(rows, lost):
        columns.statement.notes.append(
            f"No result has a minus sign, so the {count} that are marked as losses were made negative."
        )
        return [(n, replace(t, pnl=t.pnl and -t.pnl, pnl_r=t.pnl_r and -t.pnl_r) if n in lost else t) for n, t in rows]
    if losing := [number for number, trade in rows if contradicts(trade)]:
        raise invalid(
            f"{columns.table.source.name}: no result has a minus sign, but by their prices {listed(losing)} lost. "
            "Give losses their sign, correct the prices, or name the column that marks losses, with columns "
            '{"Its heading": "outcome"}.'
        )
    return rows


def _unsigned_losses(rows: NumberedTrades, lost: set[int]) -> int:
    """Zero, if most that are marked made money by their prices, as a trailed stop does."""
    marked = [trade for number, trade in rows if number in lost and (trade.pnl or trade.pnl_r)]
    return len(marked) if 2 * sum((trade.move or 0) > 0 for trade in marked) <= len(marked) else 0


def net_of_costs(columns: Columns, rows: NumberedTrades) -> NumberedTrades:
    result = next((role for role in RESULTS if role in columns.roles), None)
    if result == "net":
        rows = _with_fees_from_gross(columns, rows)
    elif result == "pnl" and any(trade.fees for _, trade in rows):
        result = _net_or_gross(columns, rows)
    elif not columns.roles.keys() & {"fees", "swap"}:
        note = "The sheet has no fees, so results are before fees unless its own figures include them."
        columns.statement.notes.append(note)
    if result == "gross":
        return [(n, t if t.pnl is None else replace(t, pnl=t.pnl - (t.fees or ZERO))) for n, t in rows]
    columns.net_column = columns.at(result or "")
    return rows


def _with_fees_from_gross(columns: Columns, rows: NumberedTrades) -> NumberedTrades:
    """Where a sheet has both results, the costs are what lies between them."""
    if not (role := next((role for role in ("gross", "pnl") if role in columns.roles), None)):
        return rows
    gross = dict(zip((row.number for row in columns.table.rows), columns.numbers(role), strict=True))
    return [(n, t if t.pnl is None or (g := gross[n]) is None else replace(t, fees=g - t.pnl)) for n, t in rows]


def _net_or_gross(columns: Columns, rows: NumberedTrades) -> str:
    """The role of a result that does not say whether it is net, as the prices show it."""
    heading, notes = columns.heading("pnl"), columns.statement.notes
    votes = sum(_fits(t, t.pnl) - _fits(t, t.pnl + t.fees) for _, t in rows if t.fees and t.pnl is not None)
    if votes > 0 or (votes == 0 and "swap" in columns.roles and heading.lower() == "profit"):
        columns.rename("pnl", "gross")
        notes.append(f"{columns.heading('gross')} is gross, so the fees were taken off it.")
        return "gross"
    if votes == 0 and heading != "pnl":
        notes.append(f'{heading} was taken as net of the fees. If it is not, map it to "gross" with columns.')
    return "pnl"


def of_fills(executions: list[Execution]) -> list[Execution]:
    """A fill's result is before fees, unless what was bought and wholly sold shows that they are in it."""
    by_symbol: dict[str, list[Execution]] = defaultdict(list)
    for execution in executions:
        by_symbol[execution.symbol].append(execution)
    if sum(map(_has_fees_in_results, by_symbol.values())) <= 0:
        return executions
    return [
        replace(each, fill=replace(each.fill, profit=None), net_realised=each.fill.profit or None)
        if instrument(each.symbol, each.multiplier).point_value
        else each
        for each in executions
    ]


def _has_fees_in_results(executions: list[Execution]) -> int:
    """1 for yes, -1 for no, and 0 where these fills do not show it."""
    fills = [execution.fill for execution in executions]
    point = instrument(executions[0].symbol, executions[0].multiplier).point_value
    sold = [fill.quantity if fill.side == "sell" else -fill.quantity for fill in fills]
    if not point or sum(sold, ZERO):
        return 0
    gross = point * sum(size * fill.price for size, fill in zip(sold, fills, strict=True))
    missing, fees = gross - sum(fill.profit or 0 for fill in fills), sum(fill.fees or 0 for fill in fills)
    return (abs(missing - fees) < CENT * len(fills)) - (abs(missing) < CENT * len(fills))


def _fits(trade: Trade, gross: Decimal) -> bool:
    """Whether the prices give this, at the stated value of a point or at any round one."""
    if not trade.move or not trade.quantity:
        return False
    points = trade.move * trade.quantity
    value = trade.multiplier or Decimal(f"{gross / points:.1e}")
    return value > 0 and abs(points * value - gross) < CENT
