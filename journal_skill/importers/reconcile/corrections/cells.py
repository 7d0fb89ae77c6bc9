"""Comparing two rows cell by cell."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from ....model.imports.imported import LoggedItem
from ....model.statement import Execution
from ....model.trade import Trade
from ..dedupe import NEAREST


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
    rounds = (*ONE_CELL, ("size", "price", "outcome"), Cells._fields[1:], Cells._fields)
    return matched(earlier, new, rounds, lambda *_: True)


def matched(
    known: Sequence[LoggedItem],
    new: Sequence[LoggedItem],
    rounds: Iterable[tuple[str, ...]],
    fits: Callable[[LoggedItem, LoggedItem, tuple[str, ...]], bool],
) -> dict[str, LoggedItem]:
    """Rows of one kind that differ in no cells but a round's. Each takes the first that fits."""
    if not (known and new):
        return {}
    olds, rows = ({e.key: (e, (type(e.item), *cells(e))) for e in entries} for entries in (known, new))
    pairs = {}
    for unlike in rounds:
        rest = itemgetter(0, *(at for at, name in enumerate(Cells._fields, 1) if name not in unlike))
        groups: dict[Hashable, list[LoggedItem]] = {rest(values): [] for _, values in rows.values()}
        for old, values in olds.values():
            if (key := rest(values)) in groups:
                groups[key].append(old)
        for row, values in list(rows.values()):
            group = groups[rest(values)]
            fitting = (n for n, old in enumerate(group[:NEAREST]) if fits(old, row, unlike_cells(old, row)))
            if (at := next(fitting, None)) is not None:
                pairs[row.key] = group.pop(at)
                del rows[row.key], olds[pairs[row.key].key]
    return pairs


def unlike_cells(old: LoggedItem, row: LoggedItem) -> tuple[str, ...]:
    return tuple(name for name, was, now in zip(Cells._fields, cells(old), cells(row), strict=True) if was != now)
