"""Results by strategy, by the calendar, or by any other property."""

from collections.abc import Iterator
from typing import Annotated, NotRequired, TypedDict, Unpack

import numpy as np

from ...analytics.performance.groups import UNSET, Grouping, grouped
from ...analytics.performance.results import Part, Results, holding_buckets
from ...analytics.risk.open_risk import Holdings
from ...analytics.table import stats
from ...analytics.table.record import Record
from ...model.values import figure, money
from ..arguments import Name
from ..context import Context
from ..prices.replies import Benchmark
from ..registry import operation
from ..summaries import Notes, fitting, noted, sums
from . import figures
from .figures import Counts, Income, Summary, Totals
from .grouping import GroupBy
from .open_trades import Expired, expired
from .portfolio import Portfolio, portfolio
from .selection import Selection, entered_in, holdings_of, results_of, whole_record

ROOM = 12_000
"""Characters, for the groups of one property. Each currency of a group takes as many as a group."""
MOST_KEPT = 64


class Brief(TypedDict):
    """Of a day, a week or a month, where there are too many for all their figures."""

    trade_count: int
    win_rate: float | None
    total_pnl: float | None
    totals: NotRequired[dict[str, float | None]]
    net: NotRequired[float | None]


class Extras(TypedDict, total=False):
    strategies_note: str
    partial_exits_in_totals: dict[str, float | None]
    portfolio: Portfolio
    groups: dict[str, Summary | Brief]
    groups_note: str
    benchmark: Benchmark


class Performance(Totals, Income, Expired, Extras, Notes):
    total_closed_trades: int
    overall: Summary
    strategies: dict[str, Summary | Brief]
    open_trades: int
    decisions: dict[str, int]
    holding: dict[str, Counts]


@operation()
def get_strategy_performance(
    ctx: Context,
    group_by: Annotated[
        Name | None, "day, week, month, hour, weekday, underlying, broke (cost of each rule), or any property or fact"
    ] = None,
    benchmark: Annotated[Name | None, "e.g. SPY"] = None,
    **selection: Unpack[Selection],
) -> Performance:
    """Realised results, net of costs, overall and for each strategy. totals is by currency, and net is all of it in
    the journal's. A spread or a roll is one trade, and each exit counts on its own day."""
    whole = whole_record(ctx, selection)
    backtests = ctx.bookkeeper.books().backtests if not len(whole.trades) and "account" not in selection else []
    if len(backtests) == 1:  # there is nothing to mistake it for
        selection["account"] = backtests[0]
        whole = whole_record(ctx, selection)
    kept: dict[object, Performance] = whole.closed.memo("performance", dict)
    by = GroupBy.of(ctx, group_by) if group_by else None
    key = repr(selection), by, (now := holdings_of(ctx, whole, selection)).day, len(now.expired)
    if key not in kept:
        if len(kept) >= MOST_KEPT:
            kept.clear()
        results = results_of(ctx, selection)
        held = holdings_of(ctx, results.record.as_of(results.period.until), selection)
        kept[key] = _performance(results, held, whole, by)
    if benchmark:
        from ..prices.benchmark import beside

        return {**kept[key], "benchmark": beside(ctx, benchmark, selection)}
    return kept[key]


def _performance(results: Results, held: Holdings, whole: Record, group_by: GroupBy | None) -> Performance:
    closed, strategies, extras = results.closed, grouped(results, "strategy", whole), Extras()
    by_strategy = _groups(results, strategies)
    if note := _left_out(strategies, by_strategy):
        extras["strategies_note"] = note
    if partial := results.beyond_closed():
        extras["partial_exits_in_totals"] = sums(partial)
    if together := portfolio(results, strategies.groups, held):
        extras["portfolio"] = together
    if group_by:
        extras["groups"] = _groups(results, groups := group_by.groups(results, whole))
        if note := _left_out(groups, extras["groups"]):
            extras["groups_note"] = note
    return {
        "total_closed_trades": len(closed),
        **figures.totals(results),
        **figures.income(results),
        "overall": figures.summary(results, results.all),
        "strategies": by_strategy,
        "open_trades": len(held.trades),
        "decisions": _decisions(results, held.record),
        "holding": {
            name: figures.counts(results, np.flatnonzero(mask)) for name, mask in holding_buckets(closed).items()
        },
        **expired(held),
        **extras,
        **noted([*_notes(results), *(group_by.notes(results) if group_by else ())]),
    }


def _decisions(results: Results, record: Record) -> dict[str, int]:
    """Each leg is one."""
    closed = record.closed_pages
    taken = closed[results.period.covers(closed.time, closed.close_day)], entered_in(record.open_pages, results.period)
    buy, sell = (sum(int(trades.direction.matches(side).sum()) for trades in taken) for side in ("long", "short"))
    return {"buy": buy, "sell": sell, "hold": len(entered_in(record.holds, results.period))}


def _groups(results: Results, grouping: Grouping) -> dict[str, Summary | Brief]:
    """Of dates, the latest that there is room for."""
    groups = grouping.groups[::-1] if grouping.dated else grouping.groups
    shown: list[tuple[str, Summary | Brief]] = fitting(
        ((n, figures.summary(results, part)) for n, part in groups), ROOM
    )
    if grouping.dated and len(shown) < len(groups):
        shown = fitting(((name, _brief(results, part)) for name, part in groups), ROOM)
    return dict(shown[::-1] if grouping.dated else shown)


def _brief(results: Results, part: Part) -> Brief:
    made = results.exits[part.exits].totals()
    brief: Brief = {
        "trade_count": len(part.closed),
        "win_rate": figure(stats.win_rate(results.closed.won[part.closed]), 2),
        "total_pnl": money(next(iter(made.values()))) if len(made) == 1 else None,
    }
    return {**brief, "totals": sums(made), "net": figures.net(results, part.exits)} if results.is_foreign else brief


def _left_out(grouping: Grouping, shown: dict[str, Summary | Brief]) -> str | None:
    named = len(shown.keys() - {UNSET})
    if named == grouping.total and len(shown) == len(grouping.groups):
        return None
    if grouping.dated:
        return f"These are the latest {named} of {grouping.total}. Give until to see earlier ones."
    return f"These are the {named} largest of {grouping.total}. Filter to see the others."


def _notes(results: Results) -> Iterator[str]:
    if estimated := np.count_nonzero(results.in_r.estimated):
        yield f"Trades with no stop, whose R is measured against the usual loss: {estimated}."
    if unpriced := np.count_nonzero(np.isnan(results.closed.pnl)):
        yield f"Trades with no pnl, which count in win rates and not in money: {unpriced}."
    if several := np.count_nonzero(results.closed.legs > 1):
        yield f"Spreads, rolls and assignments, each counted once with all its legs: {several}."
