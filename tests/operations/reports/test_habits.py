"""What to change leads to the trades that it speaks of, and to rules that can be tried."""

from datetime import datetime, timedelta
from random import Random

import pytest


@pytest.fixture
def trader(j):
    """One who loses when tired, trades again at once after a loss, and twice lets a loss run."""
    random, rows = Random(1), ["opened,closed,symbol,quantity,pnl,fees,mood,tags"]
    for day in range(60):
        at = datetime(2026, 1, 1, 9) + timedelta(days=day)
        for _ in range(3):
            mood = random.choice(["calm", "tired"])
            pnl = random.choice([150, 150, 150, -100] if mood == "calm" else [150, -100, -100, -100, -100])
            pnl = -2000 if len(rows) in (20, 90) else pnl
            rows.append(f"{at},{at + timedelta(minutes=9)},XYZ,1,{pnl},2,{mood},a")
            at += timedelta(minutes=15 if pnl < 0 else 90)
    j.call("import_content", name="t.csv", content="\n".join(rows))
    return j


def tried(j, rule):
    conditions = [" ".join(each.values()) for each in rule["conditions"]]
    return j.call("what_if", skip_when=conditions, size_factor=rule["size_factor"], max_loss=rule["max_loss"])


def test_each_habit_agrees_with_the_other_reports_and_lists_all_its_trades(trader):
    found = trader.call("get_habits")
    habits = {habit["name"]: habit for habit in found["habits"]}
    costs = [habit["cost"]["USD"] for habit in found["habits"]]
    assert costs == sorted(costs, reverse=True)
    assert set(found["summary"]) <= set(trader.call("find_patterns")["lessons"])
    for name, habit in habits.items():
        assert trader.call("list_trades", by="habit_found", group=name)["total"] == habit["trades"]
    revenge = trader.call("get_behavioral_analysis")["biases"][0]
    assert habits["Revenge trading"]["trades"] == revenge["trade_count"] > len(revenge["trades"])
    assert habits["Revenge trading"]["cost"] == revenge["cost_by_currency"]
    assert tried(trader, habits["Revenge trading"]["rule"])["trades"] > 0
    outsized = habits["Outsized losses"]
    assert outsized["trades"] == 2
    assert tried(trader, outsized["rule"])["saved"] == outsized["cost"]["USD"]


def test_each_pattern_lists_its_trades_and_a_filter_only_narrows_them(trader):
    patterns = trader.call("get_habits")["patterns"]
    assert "mood tired" in [pattern["name"] for pattern in patterns]
    for pattern in patterns:
        asked = {"by": "pattern_found", "group": pattern["name"]}
        listed = trader.call("list_trades", **asked)
        assert (listed["total"], listed["totals"]) == (pattern["trades"], pattern["pnl"])
        parts = [{"until": "2026-01-02"}, {"since": "2026-01-03"}]
        assert sum(trader.call("list_trades", **asked, **part)["total"] for part in parts) == pattern["trades"]
        assert tried(trader, pattern["rule"])["saved"] == -pattern["pnl"]["USD"]


def test_every_fact_that_is_offered_can_be_tried(trader):
    trader.call("journal_init", starting_equity=10_000)
    facts = {fact["name"]: fact for fact in trader.call("list_rule_facts")["facts"]}
    assert sorted(facts["mood"]["values"]) == ["calm", "tired"]
    assert (facts["mood"]["known_before"], facts["tags"]["known_before"]) == (True, False)
    assert {"pnl", "fees", "closed"}.isdisjoint(facts)
    for name, fact in facts.items():
        condition = f"{name} >= 1" if fact["is_number"] else f"{name} = {fact['values'][0]}"
        assert trader.call("what_if", skip_when=[condition])["plan"]


def test_an_empty_journal_has_no_habits(j):
    assert j.call("get_habits")["habits"] == []
    assert j.call("list_trades", by="habit_found", group="Overtrading")["total"] == 0
