from datetime import UTC, timedelta

import pytest
from support import NOW, refused, trade

from journal_skill.model.rules.adjustment import Adjustment
from journal_skill.model.rules.condition import Condition
from journal_skill.model.rules.grammar import parse_condition
from journal_skill.store.pages import adjustment_page
from journal_skill.store.pages.page import parse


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


def skips(j, **setup):
    return j.call("check_trade", **{"symbol": "NVDA"} | setup)["size_multiplier"] == 0


def problems(j):
    return [problem["kind"] for problem in j.call("check_journal")["problems"] if "adjustments/" in problem["path"]]


def test_alternatives_fire(j):
    page(j, kind="disable", status="applied", where="[symbol = NVDA | AMD]")
    assert [skips(j, symbol=symbol) for symbol in ("NVDA", "AMD", "TSLA")] == [True, True, False]
    assert j.call("review_adjustments")["adjustments"][0]["rule"] == "Skip symbol NVDA or AMD"


def test_not_equal_fires(j):
    page(j, kind="disable", status="applied", where="[session != asia]")
    assert [skips(j, session=session) for session in ("london", "asia")] == [True, False]
    assert problems(j) == []


def test_a_reviews_value_with_a_bare_bar_in_it_stays_one_value(j):
    evidence = "setup A|B and session asia won 2 of 20 and averages -0.80R, against +0.20R for the other 60."
    page(j, kind="disable", status="applied", where="[setup = A|B, session = asia]", evidence=evidence)
    assert [skips(j, session="asia", properties={"setup": setup}) for setup in ("A|B", "A")] == [True, False]


@pytest.mark.parametrize("value", ["A|B", "a | b", "x = y", "this is it", "a, b: #c", '"quoted"', "back\\"])
def test_a_proposal_is_read_back_from_its_page(value):
    where = (Condition("price>vwap", "=", value),)
    proposed = Adjustment(path="a.md", kind="disable", where=where, evidence=f"price>vwap {value} won 2 of 20")
    assert adjustment_page.read(parse(adjustment_page.new(proposed)).properties, "a.md", UTC).where == where


def test_the_users_own_property_is_not_taken_for_a_built_in_one(j):
    trade(j, 50, properties={"side": "left", "underlying": 431.5})
    page(j, kind="disable", status="applied", where="[side = left, underlying >= 400]")
    assert [skips(j, properties={"side": "left", "underlying": price}) for price in (420, 380)] == [True, False]
    assert problems(j) == []


@pytest.mark.parametrize(
    ("where", "why"),
    [("sesion = asia", "cannot test"), ("pnl < 0", "not known before"), ("mood > 3", "label"), ("atr > 2", "atr_d1")],
)
def test_one_that_nothing_can_supply_says_so(j, where, why):
    trade(j, 50, properties={"mood": "calm"})
    page(j, kind="disable", where=f"[{where}]")
    assert why in j.call("review_adjustments", id="rule", status="applied")["adjustments"][0]["problem"]
    assert problems(j) == ["untestable_rule"]
    j.call("review_adjustments", id="rule", status="retired")
    assert problems(j) == []


@pytest.mark.parametrize("broken", [{"where": "asia"}, {"where": "losses_today = many"}, {"type": "adjustments"}])
def test_check_journal_names_one_that_cannot_be_read(j, broken):
    page(j, **{"kind": "disable", "status": "applied"} | broken)
    assert problems(j) == ["unreadable"]
    assert j.call("check_trade", symbol="NVDA")["unreadable"][0]["path"] == "journal/adjustments/rule.md"
