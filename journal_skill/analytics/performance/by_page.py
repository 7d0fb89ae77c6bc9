"""A period's results, page by page."""

from typing import NamedTuple

import numpy as np

from ...model.row import Row
from ...model.steps import Step
from ..table import money
from ..table.labels import Floats, Mask
from ..table.trades import Trades
from .results import Results


class PageResult(NamedTuple):
    row: Row
    exits: list[Step]
    """Those within the period, of a page that has several fills."""
    is_whole: bool
    """It is closed, and none of its exits is outside the period."""
    converted: float | None
    """What it made within the period, in the journal's currency."""
    position: str | None
    """Of a leg: the id of what it is counted with."""


def by_page(results: Results) -> list[PageResult]:
    """Each page that closed or had an exit in the period, by its last exit there. They add up to the totals."""
    record, period, finances = results.record, results.period, results.record.finances
    pages, closed = record.pages, record.closed_pages
    days = np.union1d(results.exits.day, results.closed.close_day)  # a group, such as a month, has only some of them

    def covers(times: Floats, on: Floats) -> Mask:
        return period.covers(times, on) & np.isin(on, days)

    made = money.exits(pages, np.arange(len(record.whole)))
    made = made[covers(made.time, made.day)]
    converted = made.in_currency(finances.settings.base_currency, finances.rates).values
    sums = np.bincount(made.trade, converted, len(record.whole))
    slots = np.union1d(made.trade, closed.slots[covers(closed.time, closed.close_day)])
    slots = slots[np.isin(record.whole[slots], results.trades.slots)]
    found = []
    for slot, row in zip(slots.tolist(), Trades(pages.columns, slots).rows(), strict=True):
        exits = [step for step in row.steps or () if step.made is not None]
        within = [step for step in exits if covers(np.array([step.time]), np.array([step.day]))[0]]
        is_known = (within or row.pnl is not None) and not np.isnan(sums[slot])
        whole = int(record.whole[slot])
        found.append(
            PageResult(
                row,
                within,
                row.status == "closed" and within == exits,
                float(sums[slot]) if is_known else None,
                None if whole == slot else pages.columns.ids[whole],
            )
        )
    return sorted(found, key=lambda page: (page.exits[-1].time if page.exits else page.row.time, page.row.id))
