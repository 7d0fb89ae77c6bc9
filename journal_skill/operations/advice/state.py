"""All that a new conversation needs."""

import numpy as np

from ...analytics.patterns import habits
from ...analytics.patterns.lessons import lessons
from ...analytics.recall import affect
from ...analytics.recall.scoring import STREAK
from ...analytics.risk import limits
from ...analytics.table import stats
from ...model.values import figure, money
from ..arguments import Account, AsOf
from ..context import Context
from ..registry import Reply, operation
from ..summaries import summary
from . import plans
from .adjustments import adjustments, in_force

MOST_LISTED = 8
CAUTIOUS = 0.75
"""The risk appetite at a drawdown of 10%."""
NO_EQUITY = "Equity, drawdown and loss limits are not known. To set them, give journal_init a starting_equity."


@operation()
def get_agent_state(ctx: Context, account: Account = None, as_of: AsOf = None) -> Reply:
    """Call at the start of a conversation: equity, drawdown (a fraction), streaks, limits left today, open
    trades, plans, adjustments in force, and lessons."""
    record, equity, now = ctx.record(account, as_of), ctx.equity(account, as_of), ctx.moment(as_of)
    run, standing = stats.streak(record.closed.won), limits.standing(record, equity, ctx.settings.limits, now)
    appetite = affect.risk_appetite(equity.drawdown) if equity else np.nan
    stops, cautions = standing.reached(), []
    if episode := habits.revenge_on(record.closed, now):
        stops.append(f"Revenge trading today: {episode.text}. Stop until tomorrow.")
    if equity and appetite <= CAUTIOUS:
        cautions.append(f"Equity is {equity.drawdown:.1%} below its peak.")
    if run <= -STREAK:
        cautions.append(f"The last {-run} trades lost.")
    opened, active, rules = record.open, plans.active_plans(ctx, as_of), in_force(ctx, as_of)
    reply: Reply = {
        "recommended_action": "stop_trading" if stops else "reduce_size" if cautions else "normal",
        "reasons": stops or cautions,
        "confidence_level": figure(affect.confidence(record.closed.won)),
        "risk_appetite": figure(appetite),
        "drawdown_pct": figure(equity.drawdown, 6) if equity else None,
        "consecutive_wins": max(run, 0),
        "consecutive_losses": max(-run, 0),
        "current_equity": money(equity.current) if equity else None,
        "peak_equity": money(round(equity.peak, 8)) if equity else None,
        "currency": equity.currency if equity else None,
        "limits": standing.reply(),
        "open_trades": [summary(ctx, opened.row(n)) for n in range(len(opened))[::-1][:MOST_LISTED]],
        "plans": [{"plan_id": plan.id, "plan": plan.text} for plan in active[:MOST_LISTED]],
        "adjustments": [{"id": r.id, "rule": r.rule} for r in rules[:MOST_LISTED]],
        "lessons": lessons(record),
    }
    notes = [
        f"These are {MOST_LISTED} of {len(listed)} {what}."
        for what, listed in (("open trades", opened), ("plans", active), ("adjustments", rules))
        if len(listed) > MOST_LISTED
    ]
    if waiting := sum(a.status_at(now) in ("proposed", "approved") for a in adjustments(ctx)):
        notes.append(f"Adjustments that await the trader's decision: {waiting}. See review_adjustments.")
    if equity is None:
        notes.append(NO_EQUITY)
    elif equity.other_currencies:
        notes.append(f"Equity leaves out results in {', '.join(equity.other_currencies[:5])}.")
    return reply | ({"notes": notes} if notes else {})
