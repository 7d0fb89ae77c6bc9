"""A rule, tried on the trader's own history, and the plan that would enforce it."""

from datetime import date
from typing import Annotated, TypedDict

import numpy as np

from ...analytics.patterns.measure import Unit
from ...analytics.performance.equity import equity
from ...analytics.performance.funding import what_to_give
from ...analytics.prices.other_exit import Levels
from ...analytics.scenarios.explaining import explain, rule_in_words
from ...analytics.scenarios.what_if import Change, Effect, Trial
from ...analytics.table.labels import Mask
from ...analytics.table.record import Record
from ...model.errors import invalid
from ...model.rules.condition import Condition, Where
from ...model.rules.grammar import parse_rule
from ...model.values import money
from ..arguments import Account, AsOf, Conditions, Positive, Share
from ..context import Context
from ..registry import operation
from ..summaries import cents
from .stored_rules import too_late, untestable

PLAN_DAYS = 90


class ShownEffect(TypedDict):
    trades: int
    saved: float | None
    beyond_chance: bool | None


class Half(ShownEffect):
    since: str
    until: str


class PlanArguments(TypedDict):
    """Of `create_trading_plan`."""

    trigger_type: str
    trigger_condition: list[str]
    planned_action: dict[str, str | float]
    reasoning: str
    expiry_days: int


class WhatIf(ShownEffect):
    summary: list[str]
    currency: str
    interval: list[float | None] | None
    upper_bound: bool
    halves: list[Half]
    plan: PlanArguments | None


@operation()
def what_if(
    ctx: Context,
    skip_when: Annotated[Conditions | None, 'e.g. ["losses_today >= 2"]'] = None,
    size_factor: Annotated[Share, "Instead of skipping"] = 0,
    max_loss: Annotated[Positive | None, "Money per trade"] = None,
    stop_r: Positive | None = None,
    target_r: Positive | None = None,
    account: Account = None,
    as_of: AsOf = None,
) -> WhatIf:
    """What a rule would have saved, and whether beyond luck. Its plan is for create_trading_plan."""
    record, where = ctx.record(account, as_of), parse_rule(skip_when or [])
    _require_testable(ctx, record, where)
    levels = Levels(stop_r, target_r) if stop_r or target_r else None
    change = Change(where if (where or size_factor) and size_factor < 1 else None, size_factor, max_loss, levels)
    trial = Trial(record, change, ctx.prices_if_any(as_of) if max_loss or levels else None)
    _require_exits(trial)
    halves = [(among, trial.effect(among)) for among in trial.halves()]
    summary, interval = list(explain(trial, [effect for _, effect in halves])), list(map(cents, trial.interval()))
    return {
        "summary": summary,
        **_shown(trial, trial.whole),
        "currency": ctx.settings.base_currency,
        "interval": None if None in interval or trial.whole.beyond_chance is None else interval,
        "upper_bound": trial.unknown_dips > 0,
        "halves": [_half(trial, among, effect) for among, effect in halves],
        "plan": _plan(trial, account, summary[0]),
    }


def _require_testable(ctx: Context, record: Record, where: Where) -> None:
    fields = {condition.field for condition in where}
    if why := too_late(fields) or untestable(ctx, where):
        raise invalid(why)
    if "drawdown_pct" in fields and equity(record) is None:
        raise invalid(f"drawdown_pct is not known until equity is: {what_to_give(record)}.")


def _require_exits(trial: Trial) -> None:
    if trial.change.levels and trial.change.max_loss:
        raise invalid("max_loss is a stop in money, and stop_r and target_r are in R. Try one kind at a time.")
    if len(trial.by_levels) and np.isnan(trial.by_levels).all():
        raise invalid(
            "stop_r and target_r need trades with a first stop, and either bars that fit them (import_prices) or mae "
            "and mfe. get_trade_reflection says why a trade's bars are not used."
        )


def _shown(trial: Trial, effect: Effect) -> ShownEffect:
    saved = cents(effect.saved) if trial.results.is_foreign else money(effect.saved)
    return {"trades": effect.trades, "saved": saved, "beyond_chance": effect.beyond_chance}


def _half(trial: Trial, among: Mask, effect: Effect) -> Half:
    days = trial.results.trades.entry_day[among]
    since, until = (date.fromordinal(int(day)).isoformat() for day in (days.min(), days.max()))
    return {"since": since, "until": until, **_shown(trial, effect)}


def _plan(trial: Trial, account: str | None, evidence: str) -> PlanArguments | None:
    """A plan cannot place a stop, so it can only remind of one."""
    (where, factor, cap, levels), currency = trial.change, trial.record.finances.settings.base_currency
    action: dict[str, str | float]
    if where is not None:
        action = {"type": "reduce_size", "factor": factor} if factor else {"type": "skip_trade"}
        evidence += " This plan does not place the stop." if cap else ""
    elif cap:
        action = {"type": "remind", "note": f"Set a stop that loses at most {Unit(currency).size(cap)}"}
    elif levels:
        action = {"type": "remind", "note": rule_in_words(trial)}
    else:
        return None
    conditions = *(where or ()), *([Condition("account", "=", account)] if account else [])
    return {
        "trigger_type": "what_if",
        "trigger_condition": list(map(str, conditions)),
        "planned_action": action,
        "reasoning": evidence,
        "expiry_days": PLAN_DAYS,
    }
