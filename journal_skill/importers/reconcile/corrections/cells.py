"""Comparing two rows cell by cell."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from ....model.imported import LoggedItem
from ....model.statement import Execution
from ....model.trade import Trade
from ..dedupe import NEAREST, unpaired


class Cells(NamedTuple):
    """What can be wrong in a row, each by itself."""

    when: Hashable
    symbol: str | None
    side: str | None
    size: Hashable = None
    price: Hashable = None
    outcome: Hashable = None


def cells(entry: LoggedItem) -> Cells:
    item = entry.item
    if isinstance(item, Execution):
        return Cells(item.fill.time.timestamp(), item.symbol, item.fill.side, item.fill.quantity, item.fill.price)
    if isinstance(item, Trade):
        when = tuple(moment and moment.timestamp() for moment in (item.opened, item.closed))
        outcome = (item.pnl, item.pnl_r) if item.exit_price is None else item.exit_price
        return Cells(when, item.symbol, item.direction, item.quantity, item.entry_price, outcome)
    return Cells(item.time.timestamp(), item.symbol, getattr(item, "kind", None), item.amount)


ONE_CELL = [(name,) for name in reversed(Cells._fields)]
TWO_CELLS = [(one, other) for at, one in enumerate(Cells._fields) for other in Cells._fields[:at]]


def read_again(earlier: list[LoggedItem], new: list[LoggedItem]) -> dict[str, LoggedItem]:
    """By the key of a new row, what the same file was read as with other options."""
    pairs: dict[str, LoggedItem] = {}
    for unlike in (*ONE_CELL, ("size", "price", "outcome"), Cells._fields[1:], Cells._fields):
        pairs |= matched(earlier, new, unlike, lambda *_: True)
        earlier, new = unpaired(earlier, new, pairs)
    return pairs


def matched(
    known: Sequence[LoggedItem],
    new: Sequence[LoggedItem],
    unlike: tuple[str, ...],
    fits: Callable[[LoggedItem, LoggedItem, tuple[str, ...]], bool],
) -> dict[str, LoggedItem]:
    """Rows of one kind that differ in no cells but these. Each takes the first that fits."""

    blanks: dict[str, Any] = dict.fromkeys(unlike)

    def rest(entry: LoggedItem) -> Hashable:
        return type(entry.item).__name__, cells(entry)._replace(**blanks)

    groups: dict[Hashable, list[LoggedItem]] = defaultdict(list)
    for entry in known:
        groups[rest(entry)].append(entry)
    pairs = {}
    for row in new if groups else ():
        group = groups.get(rest(row), [])
        if (
            at := next((n for n, old in enumerate(group[:NEAREST]) if fits(old, row, unlike_cells(old, row))), None)
        ) is not None:
            pairs[row.key] = group.pop(at)
    return pairs


def unlike_cells(old: LoggedItem, row: LoggedItem) -> tuple[str, ...]:
    return tuple(name for name, was, now in zip(Cells._fields, cells(old), cells(row), strict=True) if was != now)
