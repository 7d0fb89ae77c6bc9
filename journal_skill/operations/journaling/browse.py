"""The trades as a person looks for them: by any word on their pages, or by a habit."""

from typing import Annotated, Literal, Unpack

import numpy as np

from ...analytics.patterns.biases import biases
from ...analytics.table.labels import Ints
from ...analytics.table.record import Record
from ...store.index import text_index
from ..arguments import Limit, Name, Offset
from ..context import Context
from ..registry import operation
from ..reports.breakdown import By
from ..reports.list_trades import Outcome, Page, Sieve, Sort, Status, TradeList, Wanted, trade_list
from ..reports.selection import Selection, holdings_of, whole_record

Habit = Literal["revenge_trading", "disposition_effect", "overtrading"]


class Browsed(TradeList):
    backtest_accounts: list[str]
    ids: list[str] | None


@operation(mcp=False)
def browse_trades(
    ctx: Context,
    status: Status = "closed",
    outcome: Outcome | None = None,
    words: Annotated[Name | None, "All of these, anywhere on its page"] = None,
    habit: Annotated[Habit | None, "Those that show it, in the account's whole record"] = None,
    by: By | None = None,
    group: Annotated[str | None, "With by: a group's name"] = None,
    sort: Sort = "time",
    ascending: bool = False,
    limit: Limit = 25,
    offset: Offset = 0,
    ids: Annotated[bool, "Also give the id of every trade that matches"] = False,
    **selection: Unpack[Selection],
) -> Browsed:
    """As list_trades, but words are also sought in properties and under every heading, and a habit of
    get_behavioral_analysis can be asked for."""
    record = whole_record(ctx, selection)
    sieves: list[Sieve] = []
    if words:
        sieves.append(_among(_saying(ctx, record, words)))
    if habit:
        sieves.append(_among(next(bias for bias in biases(record.closed) if bias.bias == habit).trades.slots))
    wanted = Wanted(selection, status, outcome, by, group, sieves)
    listed = trade_list(ctx, wanted, Page(sort, ascending, limit, offset))
    backtests = list(ctx.bookkeeper.books().backtests)
    return {**listed, "backtest_accounts": backtests, "ids": _ids(ctx, wanted) if ids else None}


def _among(slots: Ints) -> Sieve:
    return lambda trades: np.isin(trades.slots, slots)


def _saying(ctx: Context, record: Record, words: str) -> Ints:
    """The slots of the pages that have the words, and of the positions that they are legs of."""
    found = text_index.trades_saying(ctx.store.index, words)
    slots = record.pages.slots[np.array([id in found for id in record.pages.ids()], bool)]
    return np.append(slots, record.whole[slots])


def _ids(ctx: Context, wanted: Wanted) -> list[str]:
    results = wanted.results(ctx)
    if wanted.status == "closed":
        return results.closed.ids()
    return wanted.undecided(holdings_of(ctx, results.record, wanted.selection), results.period).ids()
