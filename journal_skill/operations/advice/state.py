"""All that a new conversation needs."""

import math
from collections.abc import Iterator, Sized
from typing import Literal, NotRequired, TypedDict

from ...analytics.patterns.lessons import lessons
from ...analytics.performance.funding import what_to_give
from ...analytics.recall import affect
from ...analytics.recall.scoring import STREAK
from ...analytics.risk import limits
from ...analytics.risk.advice import of_accounts
from ...analytics.risk.allowance import allowances
from ...analytics.risk.order import cautions
from ...analytics.risk.situation import Situation
from ...analytics.table.streaks import streak
from ...model.rules.plan import Plan
from ...model.values import figure, money
from ..accounts.standing import EachAccount, Limit, Progress, each_account, progress, rule_notes, shown_limits
from ..arguments import Account, AsOf
from ..context import Context
from ..registry import operation
from ..reports.open_trades import Expired, Held, expired, held_in
from ..routine.day_plan import WithDayPlan, todays_plan
from ..summaries import Notes, TradeSummary, cents, noted, summary
from .adjustments import adjustments, in_force
from .plans import active_plans
from .setup import situation_of

MOST_LISTED = 8
CAUTIOUS = 0.75
"""The risk appetite at a drawdown of 10%."""
NO_EQUITY = "Equity, drawdown and loss limits are not known. To set them, {}."


class OpenTrade(TradeSummary, Held):
    pass


class Recommendation(TypedDict):
    recommended_action: Literal["stop_trading", "reduce_size", "normal"]
    reasons: list[str]


class Funds(TypedDict):
    risk_appetite: float | None
    drawdown_pct: float | None
    current_equity: float | None
    peak_equity: float | None
    pnl_today: float | None
    currency: str | None
    open_risk: NotRequired[float | None]
    """What the open trades stand to lose together, as the limit on it counts them."""


class State(Recommendation, Funds, Progress, EachAccount, Expired, WithDayPlan, Notes):
    confidence_level: float | None
    consecutive_wins: int
    consecutive_losses: int
    limits: dict[str, Limit]
    open_trades: list[OpenTrade]
    plans: list[dict[str, str]]
    adjustments: list[dict[str, str]]
    lessons: str


@operation()
def get_agent_state(ctx: Context, account: Account = None, as_of: AsOf = None) -> State:
    """Call when trading first comes up: equity, drawdown (a fraction), streaks, limits left today, open
    trades, today's plan, plans, adjustments in force, and lessons."""
    situation, plans, rules = situation_of(ctx, account, as_of), active_plans(ctx, as_of), in_force(ctx, as_of)
    closed, held, standing = situation.record.closed, situation.holdings, limits.standing(situation)
    latest = range(len(held.trades))[::-1][:MOST_LISTED]
    return {
        **_recommendation(situation, standing),
        "confidence_level": figure(affect.confidence(closed.won)),
        "consecutive_wins": max(streak(closed), 0),
        "consecutive_losses": max(-streak(closed), 0),
        **_funds(situation),
        "limits": shown_limits(situation, standing),
        **progress(situation),
        **each_account(situation),
        "open_trades": [
            {**summary(ctx, held.trades.row(index)), **more}
            for index, more in zip(latest, held_in(ctx, held, latest, as_of), strict=True)
        ],
        **expired(held),
        "plans": [{"plan_id": plan.id, "plan": plan.text} for plan in plans[:MOST_LISTED]],
        **todays_plan(ctx, situation),
        "adjustments": [{"id": rule.id, "rule": rule.rule} for rule in rules[:MOST_LISTED]],
        "lessons": lessons(situation.record, ctx.prices_if_any(as_of)),
        **noted(_notes(ctx, situation, as_of, plans, rules)),
    }


def _recommendation(situation: Situation, standing: limits.Standing) -> Recommendation:
    allowed, worries, equity = allowances(situation), [], situation.equity
    stops = [*(cap.reason for cap in of_accounts(situation, allowed) if not cap.factor), *standing.reached()]
    if episode := situation.revenge:
        stops.append(f"Revenge trading today: {episode.text}. Stop until tomorrow.")
    if equity and affect.risk_appetite(equity.drawdown) <= CAUTIOUS:
        worries.append(f"Equity is {equity.drawdown:.1%} below its peak.")
    worries += [f"{each.in_words}." for each in allowed if each.share < 1]
    if (run := streak(situation.record.closed)) <= -STREAK:
        worries.append(f"The last {-run} trades lost.")
    return {
        "recommended_action": "stop_trading" if stops else "reduce_size" if worries else "normal",
        "reasons": stops or worries,
    }


def _funds(situation: Situation) -> Funds:
    equity, today = situation.equity, situation.pnl_today
    shown = cents if not equity or equity.converted else money
    drawdown, current, peak = (equity.drawdown, equity.current, equity.peak) if equity else [math.nan] * 3
    funds: Funds = {
        "risk_appetite": figure(affect.risk_appetite(drawdown)) if equity else None,
        "drawdown_pct": figure(drawdown, 6),
        "current_equity": shown(current),
        "peak_equity": shown(round(peak, 8)),
        "pnl_today": shown(today),
        "currency": equity.currency if equity else None,
    }
    if equity and len(situation.holdings.trades):
        risk = situation.holdings.in_currency(equity.currency)
        funds["open_risk"] = None if all(map(math.isnan, risk.amounts)) else cents(risk.total)
    return funds


def _notes(ctx: Context, situation: Situation, as_of: str | None, plans: list[Plan], rules: Sized) -> Iterator[str]:
    listed: dict[str, Sized] = {"open trades": situation.holdings.trades, "plans": plans, "adjustments": rules}
    yield from (
        f"These are {MOST_LISTED} of {len(all)} {what}." for what, all in listed.items() if len(all) > MOST_LISTED
    )
    yield from (f"{plan.path}: {plan.action.notice}" for plan in plans[:MOST_LISTED] if plan.action.notice)
    if waiting := sum(each.status_at(ctx.moment(as_of)) in ("proposed", "approved") for each in adjustments(ctx)):
        yield f"Adjustments that await the trader's decision: {waiting}. See review_adjustments."
    yield from (
        cautions(situation, situation.equity)
        if situation.equity
        else [NO_EQUITY.format(what_to_give(situation.record))]
    )
    yield from rule_notes(ctx, situation)
