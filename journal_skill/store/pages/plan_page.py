"""A plan as a page. Its properties are the rule; its body is the reasoning."""

from collections.abc import Mapping
from datetime import datetime, tzinfo

from ...model.errors import invalid
from ...model.rules.action import Action, sounds_like_skip, stored_action
from ...model.rules.condition import Where
from ...model.rules.grammar import parse_rule, spelled
from ...model.rules.plan import Plan
from ...model.values import Value, parse_end, parse_number, parse_time, time_text
from ...model.words import shortened
from . import markdown
from .page import Page, compose

FOLDER = "journal/plans/"
ENDED = ("cancelled", "canceled", "expired", "done", "completed", "retired")


def is_plan(properties: Mapping[str, Value]) -> bool:
    return str(properties.get("type")).lower() == "plan" or "when" in properties


def is_ended(properties: Mapping[str, Value]) -> bool:
    return str(properties.get("status")).lower() in ENDED


def expiry(properties: Mapping[str, Value], zone: tzinfo) -> datetime | None:
    expires = properties.get("expires")
    return parse_end(str(expires), zone, "expires") if expires else None


def read(page: Page, path: str, zone: tzinfo) -> Plan:
    if (status := page.get("status").lower() or "active") != "active":
        raise invalid(f"status is {status[:40]!r}. Write active, cancelled or done.")
    if (when := page.properties.get("when")) is None or when == "":
        raise invalid("it has no condition. Add one like `when: [price < 95]`, or `when: []` for always.")
    return Plan(
        id=page.get("id") or path.rpartition("/")[2].removesuffix(".md"),
        path=path,
        trigger_type=page.get("trigger_type") or "market_condition",
        tests=parse_rule([when] if isinstance(when, str) else when),
        action=_action(page),
        reasoning=_reasoning(page.body),
        priority=float(parse_number(page.get("priority") or "0.5", "priority")),
        created=parse_time(page.get("created"), zone, "created") if page.get("created") else None,
        expires=expiry(page.properties, zone),
    )


def rule_properties(trigger_type: str, tests: Where, action: Action, priority: float) -> dict[str, object]:
    """What two requests for the same plan have in common."""
    return {
        "trigger_type": trigger_type,
        "when": [str(test) for test in tests],
        "action": action.wording,
        **{f"action_{name}": value for name, value in action.details.items()},
        **({"reminder": True} if action.kind == "remind" and sounds_like_skip(action.wording) else {}),
        "priority": priority,
    }


def new(id: str, rule: Mapping[str, object], reasoning: str, life: tuple[datetime, datetime], zone: tzinfo) -> str:
    created, expires = (time_text(moment, zone) for moment in life)
    properties = {"type": "plan", "id": id, "status": "active", **rule, "created": created, "expires": expires}
    return compose(properties, f"## Reasoning\n\n{markdown.as_text(reasoning)}\n")


def _action(page: Page) -> Action:
    details = {
        "_".join(name.removeprefix("action_").lower().split()): spelled(page.get(name))
        for name in page.properties
        if name.startswith("action_") and page.get(name)
    }
    if not (wording := details.pop("type", "") or spelled(page.get("action"))):
        raise invalid("it has no action. Add `action:` with skip_trade, reduce_size or remind.")
    return stored_action(wording, details, known_reminder=page.get("reminder").lower() == "true")


def _reasoning(body: str) -> str:
    section = next(iter(markdown.named(body, "Reasoning")), None)
    return shortened(" ".join(markdown.from_text(body[section.start : section.end] if section else body).split()))
