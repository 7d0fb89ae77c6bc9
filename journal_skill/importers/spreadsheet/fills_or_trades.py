"""Whether a sheet's rows are fills or whole trades."""

import re

from ..reconcile.fill_matching import OTHER
from . import headings
from .sheet_columns import RESULTS, Columns

CLOSES = re.compile(r"(?i)\b(close|closing|btc|stc|c|out|bc|cover|exit)\b")
STARTS, ENDS = re.compile(r"(?i)\b(open|entry|bto|sto)\b"), re.compile(r"(?i)\b(closed?|exit|btc|stc)\b")
OF_WHOLE_TRADES = {"entry_price", "exit_price", "closed", "pnl_r"}


def holds_fills(columns: Columns) -> bool:
    """One price a row, and a result on no row or only on those that close."""
    roles = columns.roles
    if not {"price", "quantity"} <= roles.keys() or roles.keys() & OF_WHOLE_TRADES:
        return False
    result = next((role for role in RESULTS[::-1] if role in roles), None)
    if result and {word.lower() for word in columns.texts("direction")} <= {"long", "short"} and "effect" not in roles:
        return False
    marks_exits = any(map(CLOSES.search, set(columns.texts("direction"))))
    if result is None or "effect" in roles or marks_exits or "reali" in columns.heading(result).lower():
        return True
    return 5 * sum(map(_is_nothing, columns.texts(result))) >= len(columns.table.rows) or _pairs_up(columns)


def looks_like_fills(columns: Columns) -> bool:
    """Also where the price or the quantity has not been found."""
    if columns.roles.keys() & {*OF_WHOLE_TRADES, "buy_price", "sell_price"}:
        return holds_fills(columns)
    kinds = [at for at in columns.unread if columns.key(at) in ("type", "action", "activity", "event")]
    for at in (*columns.roles.get("direction", ()), *columns.roles.get("effect", ()), *kinds):
        words = {word for word in columns.sample(at) if len(word) > 1}
        if any(map(STARTS.search, words)) and any(map(ENDS.search, words)):
            return True
    may_be_trades = columns.all_at(*RESULTS) and (
        len(columns.table.rows) < 3 or not columns.all_at("price", "quantity")
    )
    return holds_fills(columns) or (not may_be_trades and _pairs_up(columns))


def _pairs_up(columns: Columns) -> bool:
    """Whether the results stand on rows that undo an earlier one that has none."""
    result = next((role for role in RESULTS if role in columns.roles), "pnl")
    words = columns.texts("direction")
    if {word.lower() for word in words} <= {"long", "short", "l", "s", ""}:
        return False
    rows = list(zip(columns.texts("symbol"), map(headings.side, words), columns.texts(result), strict=True))
    entries = {(symbol, side) for symbol, side, made in rows if _is_nothing(made)}
    exits = [row for row in rows if row[1] and (result not in columns.roles or not _is_nothing(row[2]))]
    if result in columns.roles and entries & {(symbol, side) for symbol, side, _ in exits}:
        entries = set()
    undone = sum((symbol, OTHER[side]) in entries for symbol, side, _ in exits if side)
    return 2 * undone > len(exits)


def _is_nothing(text: str) -> bool:
    return not re.search("[1-9]", text)
