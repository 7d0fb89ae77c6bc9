"""An adjustment as a page. Its properties are the rule; its body is for people."""

import re
from collections.abc import Mapping
from datetime import datetime, tzinfo
from typing import Any, get_args

from ...model.errors import invalid
from ...model.rules.adjustment import Adjustment, Kind, Status
from ...model.rules.condition import Condition
from ...model.rules.grammar import parse_condition
from ...model.trade import DIRECTIONS
from ...model.values import Value, parse_number, parse_time
from .markdown import inline
from .page import compose, set_properties

FOLDER = "journal/adjustments/"
SETTING = {"size": "size_factor", "direction": "direction", "min_confidence": "min_confidence"}
"""The property that each kind needs."""


def lacks_its_type(properties: Mapping[str, Value]) -> bool:
    """Whether it states a rule and is not marked as an adjustment."""
    stated = {name.lower(): str(value).lower() for name, value in properties.items()}
    return stated.get("kind") in get_args(Kind) and stated.get("type") != "adjustment"


def read(stated: Mapping[str, Value], path: str, zone: tzinfo) -> Adjustment:
    properties = {name.lower(): value for name, value in stated.items()}

    def items(name: str) -> list[str]:
        value = properties.get(name) or []
        return [value] if isinstance(value, str) else value

    kind = _one_of(", ".join(items("kind")), get_args(Kind), "kind")
    setting: dict[str, Any] = {}
    if name := SETTING.get(kind):
        text = ", ".join(items(name))
        if kind == "direction":
            setting[name] = DIRECTIONS[_one_of(text, tuple(DIRECTIONS), name)]
        elif 0 <= (share := parse_number(text, name)) <= 1:
            setting[name] = float(share)
        else:
            raise invalid(f"{name} is {text}. It must be from 0 to 1.")
    evidence = ", ".join(items("evidence"))
    moves = [entry.rpartition(" ") for entry in items("history")]
    return Adjustment(
        path=path,
        kind=kind,
        where=tuple(_condition(line, evidence) for line in items("where")),
        status=_one_of(", ".join(items("status")) or "proposed", get_args(Status), "status"),
        evidence=evidence,
        history=tuple((parse_time(t, zone, "history"), _one_of(s, get_args(Status), "history")) for t, _, s in moves),
        **setting,
    )


def new(adjustment: Adjustment) -> str:
    name = SETTING.get(adjustment.kind)
    properties = {
        "type": "adjustment",
        "status": adjustment.status,
        "kind": adjustment.kind,
        "where": [str(condition) for condition in adjustment.where],
        **({name: getattr(adjustment, name)} if name else {}),
        "evidence": inline(adjustment.evidence),
        "history": _history(adjustment.history),
    }
    how = "It changes `check_trade` only while its status is `applied`. Move it with `review_adjustments`."
    return compose(properties, f"# {inline(adjustment.rule)}\n\n{inline(adjustment.evidence)}\n\n{how}\n")


def moved(text: str, adjustment: Adjustment) -> str:
    return set_properties(text, {"status": adjustment.status, "history": _history(adjustment.history)}, adjustment.path)


def _condition(line: str, evidence: str) -> Condition:
    """A review that found one value with a bare | in it, such as `A|B`, names that value in its evidence."""
    field, _, value = line.partition(" = ")
    if "|" in value and re.search(rf"{re.escape(inline(f'{field} {value}'))} (and .* )?won \d+ of", evidence):
        return Condition(field, "=", value)
    return parse_condition(line)


def _history(moves: tuple[tuple[datetime, Status], ...]) -> list[str]:
    return [f"{time.isoformat()} {status}" for time, status in moves]


def _one_of(text: str, allowed: tuple[str, ...], name: str) -> Any:
    if text.lower() not in allowed:
        raise invalid(f"{name} is {text[:40]!r}. It must be one of {', '.join(allowed)}.")
    return text.lower()
