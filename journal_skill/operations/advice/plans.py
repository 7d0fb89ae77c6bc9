"""Plans as pages: making one, and finding those whose time has come."""

from collections.abc import Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any, Unpack

import orjson
from pydantic import Field

from ...model.errors import JournalError, invalid
from ...model.names import digest
from ...model.row import NUMERIC, WEEKDAYS
from ...model.rules.condition import Facts, missing, ruled_out
from ...model.rules.plan import FROM_RECORD, LABELS, NUMBERS, SPELLINGS, Plan, read_tests, scope, size_factor, spelled
from ...model.values import parse_end, parse_number, time_text
from ...model.words import shortened
from ...store.pages import markdown
from ...store.pages.page import Page, compose, parse
from ..arguments import Account, AsOf, Direction, Market, Name, Number, Share
from ..context import Context
from ..registry import Reply, operation
from ..summaries import fitting

if TYPE_CHECKING:
    from ...analytics.recall.similarity import Setup

FOLDER = "journal/plans/"
ENDED = ("cancelled", "canceled", "expired", "done", "completed", "retired")
ROOM = 7000
"""Characters, for the triggered plans and for the pending ones."""
LONGEST = 2000
Json = dict[str, Any] | str


@operation(writes=True)
def create_trading_plan(
    ctx: Context,
    trigger_type: Annotated[Name, "A label, e.g. market_condition"],
    trigger_condition: Annotated[Json, 'All must hold, e.g. {"symbol": "NVDA", "price": {"lt": 95}}'],
    planned_action: Annotated[Json, '{"type": "skip_trade"}, {"type": "reduce_size", "factor": 0.5} or a reminder'],
    reasoning: Annotated[str, Field(max_length=100_000)],
    expiry_days: Annotated[int, Field(ge=0, le=36_500)] = 30,
    priority: Share = 0.5,
) -> Reply:
    """Save an if-then rule that check_trade and check_active_plans apply. Cancel it by setting its page's
    status to cancelled."""
    tests = read_tests(_object(trigger_condition, "trigger_condition"))
    action = _action(_object(planned_action, "planned_action"))
    testable = [*LABELS, *NUMBERS, *FROM_RECORD]
    if unknown := [test.field for test in tests if test.field not in testable]:
        trades = ctx.everything()
        if unknown := [name for name in unknown if name not in (*trades.text_fields(), *trades.number_fields())]:
            raise invalid(
                f"A plan cannot test {unknown[0][:40]!r}. It can test {', '.join(testable)}, "
                "and any property that a trade has."
            )
    now = ctx.moment(None)
    properties = {
        "trigger_type": trigger_type,
        "when": [str(test) for test in tests],
        "action": action.pop("type"),
        **{f"action_{name}": value for name, value in action.items()},
        "priority": priority,
    }
    name = f"plan-{now.date()}-{digest(repr((properties, reasoning, expiry_days)))}"
    while (text := ctx.store.text(path := f"{FOLDER}{name}.md")) and parse(text).get("status") != "active":
        name = f"plan-{now.date()}-{digest(name)}"
    times = {"created": time_text(now, ctx.zone), "expires": time_text(now + timedelta(days=expiry_days), ctx.zone)}
    head = {"type": "plan", "id": name, "status": "active", **properties, **times}
    page = text or compose(head, f"## Reasoning\n\n{markdown.as_text(reasoning)}\n")
    plan = _read(ctx, parse(page), path)
    reply = {"plan_id": name, "path": path, "status": "active", "plan": plan.text, "expiry": describe(plan)["expiry"]}
    if text:
        return reply | {"committed": False, "commit": None, "note": "Already recorded."}
    return reply | ctx.commit(f"Plan: {plan.text}"[:100], {path: page}).reply()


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
) -> Reply:
    """Which plans these conditions trigger. One that lacks an input is pending, and says which."""
    from .setup import setup_of

    active = active_plans(ctx, as_of)
    known = facts(ctx, active, setup_of(symbol, strategy_name, direction, market), price, account, as_of)
    triggered = [describe(plan) for plan in active if plan.triggered(known)]
    pending = [
        describe(plan) | ({} if ruled_out(plan.tests, known) else {"needs": missing(plan.tests, known)})
        for plan in active
        if not plan.triggered(known)
    ]
    lists = {"triggered": fitting(triggered, ROOM), "pending": fitting(pending, ROOM)}
    reply: Reply = {"active_count": len(active), **lists}
    if sum(map(len, lists.values())) < len(active):
        reply["note"] = f"The first by priority, of {len(triggered)} triggered. list_pages with type plan has them all."
    return reply


def active_plans(ctx: Context, as_of: str | None) -> list[Plan]:
    """Highest priority first. Pages that cannot be read are named in the reply."""
    index, now, found = ctx.store.index, ctx.moment(as_of), []
    for path, _, properties in {page.path: page for page in (*index.under(FOLDER), *index.of_type("plan"))}.values():
        try:
            if str(properties.get("status")).lower() in ENDED:
                continue
            if (expires := properties.get("expires")) and parse_end(str(expires), ctx.zone, "expires") <= now:
                continue
            if (page := index.page(path)).problem:
                raise invalid(page.problem)
            if page.get("type").lower() == "plan" or "when" in page.properties:
                plan = _read(ctx, page, path)
                found += [] if plan.created and plan.created > now else [plan]
        except JournalError as error:
            ctx.unreadable[path] = f"this plan is not applied: {error.message}"
    return sorted(found, key=lambda plan: (-plan.priority, plan.path))


def facts(
    ctx: Context, active: list[Plan], setup: "Setup", price: float | None, account: str | None, as_of: str | None
) -> Facts:
    """What conditions are tested against: the setup, the clock and the state of the record."""
    from ...analytics.risk import limits
    from ...analytics.table import stats

    now = ctx.moment(as_of)
    known = {"weekday": WEEKDAYS[now.weekday()], "hour": now.hour + now.minute / 60, "price": price, "account": account}
    if any(test.field in FROM_RECORD for plan in active for test in plan.tests):
        record, equity = ctx.record(account, as_of), ctx.equity(account, as_of)
        run = stats.streak(record.closed.won)
        known |= {
            "drawdown_pct": equity.drawdown if equity else None,
            "consecutive_losses": max(-run, 0),
            "consecutive_wins": max(run, 0),
            "trades_today": limits.standing(record, equity, ctx.settings.limits, now).max_trades_per_day.used,
        }
    given = {name: value for name, value in known.items() if isinstance(value, str | int | float)}
    return {**setup.categories, **setup.numbers, **given}


def describe(plan: Plan) -> Reply:
    """A plan as replies show it."""
    condition: dict[str, Any] = {}
    for test in plan.tests:
        field, sign = test.field, test.test
        values = [_typed(text) if field not in LABELS else text for text in test.values]
        value = values[0] if len(values) == 1 else values
        condition[field if sign == "=" else f"{field}_{SPELLINGS[sign][0]}"] = value
    return {
        "plan_id": plan.id,
        "path": plan.path,
        "trigger_type": plan.trigger_type,
        "trigger_condition": condition,
        "planned_action": {name: _typed(value) for name, value in plan.action.items()},
        "reasoning": plan.reasoning,
        "priority": plan.priority,
        "expiry": plan.expires and plan.expires.isoformat(timespec="seconds"),
    }


def _typed(text: str) -> str | float:
    return float(text) if NUMERIC.fullmatch(text) else text


def _object(given: Json, name: str) -> dict[str, Any]:
    try:
        if len(text := given.encode() if isinstance(given, str) else orjson.dumps(given)) > LONGEST:
            raise invalid(f"{name} is over {LONGEST:,} characters. Put the detail in reasoning.")
        if isinstance(value := orjson.loads(text), dict):
            return value
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        pass
    example = '{"type": "skip_trade"}' if name == "planned_action" else '{"price": {"lt": 95}}'
    raise invalid(f"{name} is not a JSON object. Write it like {example}.")


def _action(given: Mapping[str, Any]) -> dict[str, str]:
    action = {"_".join(name.lower().split()): _flat(value) for name, value in given.items() if value not in (None, "")}
    if not (kind := action.pop("type", None) or action.pop("action", None)):
        raise invalid("the action has no type. Give one such as skip_trade, reduce_size or alert.")
    action = {"type": kind, **action}
    size_factor(action)
    scope(action)
    return action


def _flat(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_flat, value))
    return spelled(value) if isinstance(value, str | int | float) else orjson.dumps(value).decode()


def _read(ctx: Context, page: Page, path: str) -> Plan:
    if (status := page.get("status").lower() or "active") != "active":
        raise invalid(f"status is {status[:40]!r}. Write active, cancelled or done.")
    if (when := page.properties.get("when")) is None or when == "":
        raise invalid("it has no condition. Add one like `when: [price < 95]`, or `when: []` for always.")
    details = {name.removeprefix("action_"): page.get(name) for name in page.properties if name.startswith("action_")}
    section = next(iter(markdown.named(page.body, "Reasoning")), None)
    words = " ".join(markdown.from_text(page.body[section.start : section.end] if section else page.body).split())
    return Plan(
        id=page.get("id") or path.rpartition("/")[2].removesuffix(".md"),
        path=path,
        trigger_type=page.get("trigger_type") or "market_condition",
        tests=read_tests([when] if isinstance(when, str) else when),
        action=_action({"type": page.get("action"), **details}),
        reasoning=shortened(words),
        priority=float(parse_number(page.get("priority") or "0.5", "priority")),
        created=ctx.time(page.get("created"), "created") if page.get("created") else None,
        expires=parse_end(page.get("expires"), ctx.zone, "expires") if page.get("expires") else None,
    )
