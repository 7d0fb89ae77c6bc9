"""Plans as pages: making one, and finding those whose time has come."""

import re
from datetime import timedelta
from typing import Annotated, Any, NotRequired, TypedDict, Unpack

import orjson
from pydantic import Field

from ...model.errors import invalid
from ...model.names import digest
from ...model.row import NUMERIC
from ...model.rules.action import DOES, Action, ActionKind, new_action
from ...model.rules.condition import Facts, Where, missing, ruled_out
from ...model.rules.facts import LABEL_FACTS
from ...model.rules.grammar import SIGN, SPELLINGS, parse_conditions, parse_rule, spelled
from ...model.rules.plan import Plan
from ...model.rules.playbook import BROKE
from ...store.pages import plan_page
from ...store.pages.page import parse
from ...store.writing.writer import Committed, Saved
from ..arguments import Account, AsOf, Conditions, Direction, Market, Name, Number, Share
from ..context import Context
from ..registry import operation
from ..summaries import fitting
from .stored_rules import stored_plans, too_late, untestable

ROOM = 7000
"""Characters, for the triggered plans and for the pending ones."""
LONGEST = 2000
MOST_EXPIRED = 5
AND = re.compile(r"\s+and\s+", re.IGNORECASE)
Json = dict[str, Any] | str


class PlanCreated(Committed):
    plan_id: str
    path: str
    status: str
    plan: str
    action: ActionKind
    size_factor: float
    expiry: str | None
    note: str


class ShownPlan(TypedDict):
    plan_id: str
    path: str
    trigger_type: str
    trigger_condition: dict[str, object]
    planned_action: dict[str, str | float]
    action: ActionKind
    reasoning: str
    priority: float
    expiry: str | None
    needs: NotRequired[list[str]]
    problem: NotRequired[str]


class ExpiredPlan(TypedDict):
    path: str
    expiry: str


class ActivePlans(TypedDict):
    active_count: int
    triggered: list[ShownPlan]
    pending: list[ShownPlan]
    expired: NotRequired[list[ExpiredPlan]]
    expired_count: NotRequired[int]
    note: NotRequired[str]


class ListedPlan(TypedDict):
    path: str
    text: str
    expiry: str | None


class Plans(TypedDict):
    plans: list[ListedPlan]


@operation(writes=True)
def create_trading_plan(
    ctx: Context,
    trigger_type: Annotated[Name, "A label, e.g. market_condition"],
    trigger_condition: Annotated[Json | Conditions, 'All must hold, e.g. {"symbol": "NVDA", "price": {"lt": 95}}'],
    planned_action: Annotated[Json, '{"type": "skip_trade"}, {"type": "reduce_size", "factor": 0.5} or a reminder'],
    reasoning: Annotated[str, Field(max_length=100_000)],
    expiry_days: Annotated[int, Field(ge=0, le=36_500)] = 30,
    priority: Share = 0.5,
) -> PlanCreated:
    """Save an if-then rule that check_trade and check_active_plans apply. Cancel it by setting its page's
    status to cancelled."""
    tests, action = _conditions(trigger_condition), _action(planned_action)
    if why := too_late({test.field for test in tests} & {BROKE}) or untestable(ctx, tests):
        raise invalid(why)
    now, rule = ctx.moment(None), plan_page.rule_properties(trigger_type, tests, action, priority)
    name = f"plan-{now.date()}-{digest(repr((rule, reasoning, expiry_days)))}"
    while (text := ctx.store.text(path := f"{plan_page.FOLDER}{name}.md")) and parse(text).get("status") != "active":
        name = f"plan-{now.date()}-{digest(name)}"
    page = text or plan_page.new(name, rule, reasoning, (now, now + timedelta(days=expiry_days)), ctx.zone)
    plan = plan_page.read(parse(page), path, ctx.zone)
    saved = Saved(None) if text else ctx.commit(f"Plan: {plan.text}"[:100], {path: page})
    return {
        "plan_id": name,
        "path": path,
        "status": "active",
        "plan": plan.text,
        "action": plan.action.kind,
        "size_factor": plan.action.factor,
        "expiry": _expiry(plan),
        "note": "Already recorded." if text else f"While its conditions hold, it {DOES[plan.action.kind]}.",
        **saved.reply(),
    }


@operation()
def check_active_plans(
    ctx: Context,
    symbol: Name | None = None,
    price: Number | None = None,
    strategy_name: Name | None = None,
    direction: Direction | None = None,
    account: Account = None,
    as_of: AsOf = None,
    **market: Unpack[Market],
) -> ActivePlans:
    """Which plans these conditions trigger. One that lacks an input is pending, and says which."""
    from ...analytics.risk.proposal import Proposal
    from .setup import facts_for, setup_of

    active, expired = stored_plans(ctx, as_of)
    known = facts_for(ctx, active, Proposal(setup_of(symbol, strategy_name, direction, market), price), account, as_of)
    triggered = [plan for plan in active if plan.triggered(known)]
    reply: ActivePlans = {
        "active_count": len(active),
        "triggered": fitting((_shown(plan, known) for plan in triggered), ROOM),
        "pending": fitting((_shown(plan, known) for plan in active if not plan.triggered(known)), ROOM),
    }
    if len(reply["triggered"]) + len(reply["pending"]) < len(active):
        reply["note"] = f"The first by priority, of {len(triggered)} triggered. list_pages with type plan has them all."
    if expired:
        latest = expired[:MOST_EXPIRED]
        reply["expired"] = [{"path": path, "expiry": end.isoformat(timespec="seconds")} for end, path in latest]
        reply["expired_count"] = len(expired)
    return reply


@operation(mcp=False)
def list_plans(ctx: Context) -> Plans:
    """The plans in force, each in words, highest priority first."""
    return {"plans": [{"path": p.path, "text": p.text, "expiry": _expiry(p)} for p in active_plans(ctx, None)]}


def active_plans(ctx: Context, as_of: str | None) -> list[Plan]:
    """Highest priority first. Pages that cannot be read are named in the reply."""
    return stored_plans(ctx, as_of).active


def _shown(plan: Plan, known: Facts) -> ShownPlan:
    condition: dict[str, object] = {}
    for test in plan.tests:
        field, sign = test.field, test.test
        values = [_typed(text) if field not in LABEL_FACTS else text for text in test.values]
        value = values[0] if len(values) == 1 else values
        condition[field if sign == "=" else f"{field}_{SPELLINGS[sign][0]}"] = value
    shown: ShownPlan = {
        "plan_id": plan.id,
        "path": plan.path,
        "trigger_type": plan.trigger_type,
        "trigger_condition": condition,
        "planned_action": {"type": plan.action.wording, **{k: _typed(v) for k, v in plan.action.details.items()}},
        "action": plan.action.kind,
        "reasoning": plan.reasoning,
        "priority": plan.priority,
        "expiry": _expiry(plan),
    }
    if not ruled_out(plan.tests, known) and (needs := missing(plan.tests, known)):
        shown["needs"] = needs
    if plan.action.notice:
        shown["problem"] = plan.action.notice
    return shown


def _expiry(plan: Plan) -> str | None:
    return plan.expires.isoformat(timespec="seconds") if plan.expires else None


def _typed(text: str) -> str | float:
    return float(text) if NUMERIC.fullmatch(text) else text


def _conditions(given: Json | list[str]) -> Where:
    value = given if isinstance(given, list) else _decoded(given, "trigger_condition")
    if isinstance(value, dict):
        return parse_conditions(value)
    lines = AND.split(value) if isinstance(value, str) else value
    run_together = isinstance(value, str) and any(len(SIGN.findall(line)) > 1 for line in lines)
    if run_together or not all(isinstance(line, str) for line in lines):
        raise invalid('Give each condition by itself, as in ["price < 95", "regime = ranging | volatile"].')
    return parse_rule(lines)


def _decoded(given: Json, name: str) -> dict[str, Any] | list[Any] | str:
    """Text is JSON if it starts like an object or a list, and else plain words."""
    try:
        if len(text := given.strip().encode() if isinstance(given, str) else orjson.dumps(given)) > LONGEST:
            raise invalid(f"{name} is over {LONGEST:,} characters. Put the detail in reasoning.")
        value: dict[str, Any] | list[Any] | str = orjson.loads(text) if text.startswith((b"{", b"[")) else text.decode()
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        example = '{"type": "skip_trade"}' if name == "planned_action" else '{"price": {"lt": 95}}'
        raise invalid(f"{name} is not a JSON object. Write it like {example}.") from None
    return value


def _action(told: Json) -> Action:
    if isinstance(given := _decoded(told, "planned_action"), list):
        raise invalid('A plan has one action. Write it like {"type": "skip_trade"}.')
    given = {"type": given} if isinstance(given, str) else given
    details = {"_".join(name.lower().split()): _flat(value) for name, value in given.items() if value not in (None, "")}
    if not (wording := details.pop("type", None) or details.pop("action", None)):
        raise invalid("the action has no type. Give one such as skip_trade, reduce_size or remind.")
    return new_action(wording, details)


def _flat(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_flat, value))
    return spelled(value) if isinstance(value, str | int | float) else orjson.dumps(value).decode()
