"""Results by any property, with their uncertainty."""

from collections.abc import Callable
from typing import Annotated, Literal, TypedDict, Unpack

import numpy as np

from ...analytics.performance import charts
from ...analytics.performance.groups import BUILT_IN, Grouping
from ...analytics.performance.results import Part, Results
from ...analytics.table import stats
from ...model.names import fold
from ...model.rules.playbook import BROKE
from ...model.values import figure, money
from ...store.pages import playbook_page
from ..arguments import Limit, Name, Offset
from ..context import Context
from ..registry import operation
from . import figures
from .figures import Counts, Net
from .grouping import GroupBy
from .selection import Currency, InOneCurrency, Selection, one_currency, results_of, whole_record

NOT_OFFERED = {"status", "ticker", "opened", "closed", "pnl", "pnl_r", "entry_price", "exit_price", "stop_price"}
NOT_OFFERED |= {"target_price", "multiplier", "fees"}

By = Annotated[Name, "day, week, month, hour, weekday, holding_time, or any property or fact"]
Sort = Literal["name", "trade_count", "win_rate", "profit_factor", "total_pnl", "expectancy_r"]
Named = tuple[str, Part]


class Group(Counts, Net):
    name: str
    total_pnl: float | None
    profit_factor: float | None
    interval: list[float | None] | None


class Onward(TypedDict, total=False):
    next_offset: int


class Breakdown(InOneCurrency, Onward):
    by: str
    groups: list[Group]
    total: int
    groups_left_out: int
    properties: list[str]


@operation(mcp=False)
def get_breakdown(
    ctx: Context,
    by: By = "symbol",
    currency: Currency = None,
    sort: Annotated[Sort | None, "By default in their own order, else the largest first"] = None,
    ascending: bool = False,
    limit: Limit = 36,
    offset: Offset = 0,
    **selection: Unpack[Selection],
) -> Breakdown:
    """One currency's results grouped by a property, each group's average R with a 90% interval (null under 5
    positions). The intervals are not corrected for how many are looked at, as find_patterns is."""
    results, named = one_currency(ctx, results_of(ctx, selection), currency)
    grouping = GroupBy.of(ctx, by).groups(results, whole_record(ctx, selection), every=True)
    total, onward = len(grouping.groups), Onward()
    if sort:
        shown = _sorted(results, grouping.groups, sort, ascending=ascending)[offset : offset + limit]
    else:
        shown = _unsorted(grouping, offset, limit)
    if offset + limit < total:
        onward["next_offset"] = offset + limit
    fields = {*results.closed.text_fields(), *results.closed.number_fields()} - NOT_OFFERED
    fields |= {BROKE} if ctx.store.index.has_type(playbook_page.TYPE) else set()
    return {
        **named,
        "by": by,
        "groups": [_group(results, name, part) for name, part in shown],
        "total": total,
        "groups_left_out": total - len(shown),
        "properties": sorted({*fields, *BUILT_IN})[:200],
        **onward,
    }


def _unsorted(grouping: Grouping, offset: int, limit: int) -> list[Named]:
    """Of dates, the latest are the first page."""
    way = -1 if grouping.dated else 1
    return grouping.groups[::way][offset : offset + limit][::way]


def _sorted(results: Results, groups: list[Named], sort: Sort, *, ascending: bool) -> list[Named]:
    """A figure that is not known comes last either way."""
    if sort == "name":
        return sorted(groups, key=lambda group: fold(group[0]), reverse=not ascending)
    closed = results.closed
    figure_of: dict[Sort, Callable[[Part], float]] = {
        "trade_count": lambda part: len(part.closed),
        "win_rate": lambda part: stats.win_rate(closed.won[part.closed]),
        "profit_factor": lambda part: _profit_factor(results, part),
        "total_pnl": results.total,
        "expectancy_r": lambda part: stats.mean(results.in_r.r[part.closed]),
    }
    values = np.array([figure_of[sort](part) for _, part in groups], float)
    return [groups[at] for at in np.argsort(values if ascending else -values, kind="stable")]


def _profit_factor(results: Results, part: Part) -> float:
    gained, lost = results.gained_and_lost(part)
    return gained / (lost or np.nan)


def _group(results: Results, name: str, part: Part) -> Group:
    bounds = charts.interval(results.closed, results.in_r.r, part.closed)
    return {
        "name": name,
        **figures.counts(results, part.closed),
        "total_pnl": money(results.total(part)),
        "profit_factor": figure(_profit_factor(results, part)),
        "interval": [figure(bound, 3) for bound in bounds] if bounds else None,
        **figures.net_if_foreign(results, part),
    }
