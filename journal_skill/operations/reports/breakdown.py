"""Results by any property, with their uncertainty."""

from typing import Annotated, Unpack

from ...analytics.performance import charts
from ...analytics.performance.groups import BUILT_IN, UNSET
from ...analytics.performance.results import Part, Results
from ...model.rules.playbook import BROKE
from ...model.values import figure, money
from ...store.pages import playbook_page
from ..arguments import Name
from ..context import Context
from ..registry import operation
from . import figures
from .figures import Counts, Net
from .grouping import GroupBy
from .selection import Currency, InOneCurrency, Selection, one_currency, results_of, whole_record

MOST_DATES = 36
NOT_OFFERED = {"status", "ticker", "opened", "closed", "pnl", "pnl_r", "entry_price", "exit_price", "stop_price"}
NOT_OFFERED |= {"target_price", "multiplier", "fees"}

By = Annotated[Name, "day, week, month, hour, weekday, holding_time, or any property or fact"]


class Group(Counts, Net):
    name: str
    total_pnl: float | None
    profit_factor: float | None
    interval: list[float | None] | None


class Breakdown(InOneCurrency):
    by: str
    groups: list[Group]
    groups_left_out: int
    properties: list[str]


@operation(mcp=False)
def get_breakdown(
    ctx: Context, by: By = "symbol", currency: Currency = None, **selection: Unpack[Selection]
) -> Breakdown:
    """Results grouped by a property, each group's average R with a 90% interval (null under 5 positions). The
    intervals are not corrected for how many are looked at, as find_patterns is."""
    results = results_of(ctx, selection)
    _, named = one_currency(ctx, results, currency)
    grouping = GroupBy.of(ctx, by).groups(results, whole_record(ctx, selection))
    shown = grouping.groups[-MOST_DATES:]
    fields = {*results.closed.text_fields(), *results.closed.number_fields()} - NOT_OFFERED
    fields |= {BROKE} if ctx.store.index.has_type(playbook_page.TYPE) else set()
    return {
        **named,
        "by": by,
        "groups": [_group(results, name, part, named["currency"]) for name, part in shown],
        "groups_left_out": grouping.total - sum(name != UNSET for name, _ in shown),
        "properties": sorted({*fields, *BUILT_IN})[:200],
    }


def _group(results: Results, name: str, part: Part, currency: str) -> Group:
    own, bounds = results.by_currency(part).get(currency) or Part.none(), charts.interval(results.closed, part.closed)
    gained, lost = results.gained_and_lost(own)
    return {
        "name": name,
        **figures.counts(results.closed, part.closed),
        "total_pnl": money(results.total(own)),
        "profit_factor": figure(gained / lost) if lost else None,
        "interval": [figure(bound, 3) for bound in bounds] if bounds else None,
        **figures.net_if_foreign(results, part),
    }
