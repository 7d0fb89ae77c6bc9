"""The trades as a person looks for them, by any word on their pages."""

from typing import Annotated, Unpack

import numpy as np

from ...analytics.table.record import Record
from ...store.index import text_index
from ..arguments import Limit, Name, Offset
from ..context import Context
from ..registry import operation
from ..reports.breakdown import By
from ..reports.list_trades import Outcome, Page, Sieve, Sort, Status, TradeList, Wanted, trade_list
from ..reports.selection import Selection, holdings_of, whole_record


class Browsed(TradeList):
    ids: list[str] | None


@operation(mcp=False)
def browse_trades(
    ctx: Context,
    status: Status = "closed",
    outcome: Outcome | None = None,
    words: Annotated[Name | None, "All of these, anywhere on its page"] = None,
    by: By | None = None,
    group: Annotated[str | None, "With by: a group's name"] = None,
    sort: Sort = "time",
    ascending: bool = False,
    limit: Limit = 25,
    offset: Offset = 0,
    ids: Annotated[bool, "Also give the id of every trade that matches"] = False,
    **selection: Unpack[Selection],
) -> Browsed:
    """As list_trades, but words are also sought in properties and under every heading."""
    sieves = [_saying(ctx, whole_record(ctx, selection), words)] if words else []
    wanted = Wanted(selection, status, outcome, by, group, sieves)
    listed = trade_list(ctx, wanted, Page(sort, ascending, limit, offset))
    return {**listed, "ids": _ids(ctx, wanted) if ids else None}


def _saying(ctx: Context, record: Record, words: str) -> Sieve:
    """It passes the pages that have the words, and the positions that they are legs of."""
    found = text_index.trades_saying(ctx.store.index, words)
    slots = record.pages.slots[record.pages.has_id(found)]
    return lambda trades: np.isin(trades.slots, np.append(slots, record.whole[slots]))


def _ids(ctx: Context, wanted: Wanted) -> list[str]:
    results = wanted.results(ctx)
    if wanted.status == "closed":
        return results.closed.ids()
    return wanted.undecided(holdings_of(ctx, results.record, wanted.selection), results.period).ids()
