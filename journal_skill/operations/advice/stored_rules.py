"""Loading the plans and adjustments that the journal holds, and saying what is wrong with any of them."""

from collections.abc import Set
from datetime import datetime
from typing import NamedTuple

from ...model.errors import JournalError, invalid
from ...model.row import OUTCOME
from ...model.rules.condition import COMPARE, Where
from ...model.rules.facts import FACTS
from ...model.rules.grammar import why_untestable
from ...model.rules.plan import Plan
from ...store.pages import plan_page
from ..context import Context


class StoredPlans(NamedTuple):
    active: list[Plan]
    """Highest priority first."""
    expired: list[tuple[datetime, str]]
    """The expiry and the path of those that ran out and are not marked as ended, the latest first."""


def stored_plans(ctx: Context, as_of: str | None) -> StoredPlans:
    """Pages that cannot be read are named in the reply."""
    plans, expired = unexpired_plans(ctx, now := ctx.moment(as_of))
    return StoredPlans([plan for plan in plans if plan.is_active_at(now)], expired)


def unexpired_plans(ctx: Context, now: datetime) -> StoredPlans:
    """With those that had yet to be made."""
    index = ctx.store.index
    listed = {page.path: page.properties for page in (*index.under(plan_page.FOLDER), *index.of_type("plan"))}
    active, expired = [], []
    for path, properties in listed.items():
        if plan_page.is_ended(properties):
            continue
        try:
            if plan_page.is_plan(properties) and (end := plan_page.expiry(properties, ctx.zone)) and end <= now:
                expired.append((end, path))
            elif plan := _plan(ctx, path):
                active.append(plan)
        except JournalError as error:
            ctx.unreadable[path] = f"this plan is not applied: {error.message}"
    return StoredPlans(sorted(active, key=lambda plan: (-plan.priority, plan.path)), sorted(expired, reverse=True))


def untestable(ctx: Context, where: Where) -> str | None:
    """Why nothing could meet these conditions: one is on neither a built-in fact nor a property that a trade has."""
    if not (others := [condition for condition in where if not condition.is_built_in]):
        return None
    trades = ctx.everything()
    labels, numbers = trades.text_fields(), trades.number_fields()
    for condition in others:
        as_label = condition.field in labels and condition.test not in COMPARE
        as_number = condition.field in numbers and bool(condition.numbers)
        if not (as_label or as_number):
            return why_untestable(condition, labels, numbers)
    return None


def too_late(fields: Set[str]) -> str | None:
    """Why no rule can act on these."""
    if late := sorted(fields & OUTCOME):
        return f"{late[0]} is not known before a trade, so it cannot be tested. For the day's result, test pnl_today."
    return None


def require_right_kinds(ctx: Context, where: Where) -> None:
    """`price = cheap` is ruled out by every price, so it would never ask for an input or fire."""
    if why := untestable(ctx, tuple(condition for condition in where if condition.field in FACTS)):
        raise invalid(why)


def _plan(ctx: Context, path: str) -> Plan | None:
    if (page := ctx.store.index.page(path)).problem:
        raise invalid(page.problem)
    if not plan_page.is_plan(page.properties):
        return None
    plan = plan_page.read(page, path, ctx.zone)
    require_right_kinds(ctx, plan.tests)
    return plan
