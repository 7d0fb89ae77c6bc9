"""The trades as a person looks for them, by any word on their pages."""

from typing import Annotated, Unpack

import numpy as np

from ...store.index import text_index
from ..arguments import Name
from ..context import Context
from ..registry import operation
from ..reports.list_trades import Listing, Page, Sieve, TradeList, Wanted, trade_list
from ..reports.selection import Selection, holdings_of, whole_record

Words = Annotated[Name | None, "All of these, anywhere on its page"]


class Browsed(TradeList):
    ids: list[str] | None


@operation(mcp=False)
def browse_trades(
    ctx: Context,
    words: Words = None,
    ids: Annotated[bool, "Also give the id of every trade that matches"] = False,
    **listing: Unpack[Listing],
) -> Browsed:
    """As list_trades, but words are also sought in properties and under every heading."""
    wanted = Wanted.asked(listing, saying(ctx, listing, words))
    return {**trade_list(ctx, wanted, Page.asked(listing)), "ids": _ids(ctx, wanted) if ids else None}


def saying(ctx: Context, selection: Selection, words: str | None) -> list[Sieve]:
    """What passes the pages that have the words, and the positions that they are legs of."""
    if not words:
        return []
    record, found = whole_record(ctx, selection), text_index.trades_saying(ctx.store.index, words)
    slots = record.pages.slots[record.pages.has_id(found)]
    return [lambda trades: np.isin(trades.slots, np.append(slots, record.whole[slots]))]


def _ids(ctx: Context, wanted: Wanted) -> list[str]:
    results = wanted.results(ctx)
    if wanted.status == "closed":
        return results.closed.ids()
    return wanted.undecided(holdings_of(ctx, results.record, wanted.selection), results.period).ids()
