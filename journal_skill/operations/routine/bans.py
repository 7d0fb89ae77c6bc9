"""The plans and adjustments that said to skip a trade."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from ...analytics.playbooks.judging import Ban
from ...analytics.table.trades import Trades
from ...model.rules.adjustment import Adjustment
from ...model.rules.plan import Plan
from ..advice.adjustments import adjustments
from ..advice.plans import active_plans
from ..context import Context


def bans_on(ctx: Context, trades: Trades) -> Iterator[Ban]:
    """Of the plans that were active at the first or the last of a day's entries."""
    ends = {ctx.clock_text(float(time)) for time in (trades.began.min(), trades.began.max())} if len(trades) else set()
    for _, plan in sorted({plan.path: plan for end in ends for plan in active_plans(ctx, end)}.items()):
        if plan.action.kind == "skip":
            yield Ban(plan.text, (*plan.tests, *plan.action.scope), partial(_is_active, plan))
    for adjustment in adjustments(ctx):
        if adjustment.kind not in ("prefer", "size"):
            yield Ban(adjustment.rule, adjustment.covers, partial(_is_applied, adjustment))


def _is_active(plan: Plan, time: float) -> bool:
    moment = datetime.fromtimestamp(time, UTC)
    return (plan.created or moment) <= moment and (plan.expires is None or moment < plan.expires)


def _is_applied(adjustment: Adjustment, time: float) -> bool:
    return adjustment.status_at(datetime.fromtimestamp(time, UTC)) == "applied"
