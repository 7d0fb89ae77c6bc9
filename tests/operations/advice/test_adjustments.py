from datetime import timedelta

import pytest
from support import NOW, refused

from journal_skill.model.rules.adjustment import Adjustment
from journal_skill.model.rules.grammar import parse_condition


def page(j, name="rule", **properties):
    lines = "".join(f"{key}: {value}\n" for key, value in ({"type": "adjustment"} | properties).items())
    j.call("write_page", path=f"journal/adjustments/{name}.md", content=f"---\n{lines}---\nMy own note.\n")


def rule(kind, *where, **more):
    return Adjustment(path="a.md", kind=kind, where=tuple(map(parse_condition, where)), **more)


@pytest.mark.parametrize(
    ("adjustment", "factor"),
    [
        (rule("disable", "strategy = breakout"), 0),
        (rule("disable", "strategy = Pullback"), None),
        (rule("disable", "strategy = Breakout", "rsi >= 70"), 0),
        (rule("disable", "rsi < 70"), None),
        (rule("prefer", "strategy = Breakout"), 1),
        (rule("size", size_factor=0.5), 0.5),
        (rule("direction", direction="short"), 0),
        (rule("direction", direction="long"), None),
        (rule("min_confidence", min_confidence=0.6), None),
        (rule("min_confidence", min_confidence=0.61), 0),
    ],
)
def test_each_kind_applies_only_where_it_says(adjustment, factor):
    effect = adjustment.effect({"strategy": "Breakout", "direction": "long", "rsi": 70, "confidence": 0.6})
    assert (effect and effect.factor) == factor


def test_a_missing_input_is_asked_for():
    effect = rule("disable", "session = asia").effect({})
    assert effect.factor == 1 and "Give session" in effect.reason


def test_moving_one_keeps_the_page_and_records_when(j, clock):
    page(j, kind="size", size_factor=0.5, where="[session = asia]")
    clock.advance(days=1)
    (moved,) = j.call("review_adjustments", id="rule", status="applied")["adjustments"]
    assert (moved["status"], moved["rule"]) == ("applied", "Trade 50% of the size for session asia")
    text = (j.root / moved["path"]).read_text()
    assert "My own note." in text and f"{(NOW + timedelta(days=1)).isoformat()} applied" in text
    assert j.call("review_adjustments", status="proposed")["adjustments"] == []
    assert refused(j, "review_adjustments", id="other", status="applied").reason == "not_found"


@pytest.mark.parametrize(
    "broken", [{"size_factor": 2}, {"kind": "boost"}, {"where": "asia"}, {"where": "rsi >= high"}, {"status": "on"}]
)
def test_a_rule_that_would_raise_size_or_cannot_be_read_is_named(j, broken):
    page(j, **{"kind": "size", "size_factor": 0.5, "status": "applied"} | broken)
    reply = j.call("review_adjustments")
    assert reply["adjustments"] == [] and reply["unreadable"][0]["path"] == "journal/adjustments/rule.md"
