"""Playbooks: how a rule is read, the check before a trade, and what each rule cost."""

import pytest
from support import refused, trade

from journal_skill.store.pages.page import compose

WAIT = "Wait for the candle to close"
KEPT, ANY, UNSURE = "(kept every rule)", "(broke any rule)", "(broke none, some not known)"


def playbook(j, *rules, strategy="Breakout"):
    content = compose({"type": "playbook", "strategy": strategy, "rules": list(rules)}, "# Rules\n")
    return j.call("write_page", path=f"journal/playbooks/{strategy}", content=content)["playbook"]


def taken(j, pnl, at, day=26, **more):
    """Held for five minutes."""
    times = {"entry_timestamp": f"2026-05-{day}T{at}:00", "timestamp": f"2026-05-{day}T{at[:-1]}5:00"}
    return trade(j, pnl, **times | more)["memory_id"]


def costs(j, **selection):
    groups = j.call("get_strategy_performance", group_by="broke", **selection)["groups"]
    return [(name, group["trade_count"], group["total_pnl"]) for name, group in groups.items()]


CONDITIONS = ["hour < 11", "RSI below 30", "direction is long", "symbol = NVDA | AMD", "Session is London"]
CONDITIONS += ["session != asia", "mood = calm", "quantity <= 2", "weekday != Friday", "losses_today < 2."]
WORDS = ["Price is above VWAP", "Price above the 20 EMA", "Volume is above average", "Session is quiet", WAIT]
WORDS += ["Risk = 1% of the account", "The stop is under the low", "Symbol is liquid", "Direction is with the trend"]
WORDS += ["Mood is good", "Target >= twice the stop", "Confidence is high"]
MISTYPED = ["hourr < 11", "loses_today < 2", "losses today < 2", "hour < 11:75", "rsi => 70", "trades_today ≤ 3"]
MISTYPED += ["RSI is above 50", "hour > 9 and hour < 11", "direction = lnog", "session = londn", "pnl > -100"]
MISTYPED += ["session = london or asia", "trades_today 3", "gap_pct > 2", "broke = nothing", "price = cheap"]


def test_conditions_are_told_from_words_and_no_mistyped_one_passes_in_silence(j):
    trade(j, 10, session="london", properties={"mood": "calm"})
    read = playbook(j, *CONDITIONS, *WORDS)
    assert (read["checked"], read["confirm"], read["notes"]) == (CONDITIONS, WORDS, [])
    notes = playbook(j, *MISTYPED, strategy="Typos")["notes"]
    assert [rule for rule in MISTYPED if not any(f"`{rule}`" in note for note in notes)] == []
    assert "The journal knows losses_today." in notes[1]
    assert j.call("check_journal", kind="untestable_rule")["counts"] == {"untestable_rule": len(MISTYPED)}


def test_check_trade_names_the_rules_broken_and_those_to_confirm(j):
    assert "playbook" not in j.call("check_trade", symbol="NVDA")
    taken(j, -50, "09:30")
    playbook(j, "hour < 11", "losses_today < 1", "rsi < 70", "quantity <= 50", "gap > 2", WAIT)

    def check(**more):
        return j.call("check_trade", symbol="NVDA", **{"strategy_name": "breakout"} | more)["playbook"]

    early = check(as_of="2026-05-26T09:00", rsi=75, properties={"gap": 3})
    assert (early["broken"], early["confirm"]) == (["rsi < 70"], ["quantity <= 50", WAIT])
    late = check(as_of="2026-05-26T11:00", lot_size=60)
    assert late["broken"] == ["hour < 11", "losses_today < 1", "quantity <= 50"]
    assert late["confirm"] == ["rsi < 70", "gap > 2", WAIT]
    other = check(strategy_name="Fade")
    assert other == {"broken": [], "confirm": [], "notes": ["Fade has no playbook. There are playbooks of Breakout."]}


def test_each_rule_has_its_cost_beside_the_trades_that_kept_them_all(j):
    playbook(j, "hour < 11", "losses_today < 2", WAIT)
    taken(j, -100, "09:30")
    chased = taken(j, -70, "10:00")
    third = taken(j, -200, "10:30")
    both = taken(j, -40, "11:30")
    taken(j, 300, "09:30", day=27)
    taken(j, 15, "12:00", day=27)
    taken(j, -999, "14:00", day=28, strategy_name="Fade")
    j.call("edit_trades", trades=[{"trade_id": chased, "properties": {"broke": [f"{WAIT.lower()}."]}}])
    by_rule = [("losses_today < 2", 2, -240), (WAIT, 1, -70), ("hour < 11", 2, -25)]
    assert costs(j) == [*by_rule, (ANY, 4, -295), (KEPT, 2, 200), ("(none)", 1, -999)]
    for asked in ({"by": "broke", "group": "losses_today < 2"}, {"where": ["broke = losses_today < 2"]}):
        assert [each["memory_id"] for each in j.call("list_trades", **asked)["trades"]] == [both, third]
    assert costs(j, where=["hour >= 11"], strategy_name="Breakout")[0] == ("losses_today < 2", 1, -40)
    assert j.call("get_breakdown", by="broke")["groups"][0]["total_pnl"] == -240

    j.call("edit_page", path="journal/playbooks/Breakout", properties={"rules": ["hour < 12"]})
    assert costs(j)[:2] == [(f"{WAIT.lower()}.", 1, -70), ("hour < 12", 1, 15)]


def test_a_rule_whose_fact_a_trade_lacks_is_neither_kept_nor_broken(j):
    playbook(j, "rsi < 70", "hour >= 9.5", "trades_today < 3")
    taken(j, 10, "10:00", rsi=50)
    taken(j, 20, "11:00", rsi=80)
    taken(j, 40, "12:00")
    trade(j, 80, rsi=50, entry_timestamp="2026-05-20", timestamp="2026-05-21")
    assert costs(j) == [("rsi < 70", 1, 20), (ANY, 1, 20), (KEPT, 1, 10), (UNSURE, 2, 120)]


def test_imported_trades_are_judged_with_no_tagging(j, tmp_path):
    rows = [
        "NVDA,long,1,100,90,2026-05-26 12:00,2026-05-26 12:30",
        "NVDA,long,1,100,105,2026-05-27 10:00,2026-05-27 10:30",
    ]
    file = tmp_path / "trades.csv"
    file.write_text("\n".join(["Symbol,Side,Quantity,Entry Price,Exit Price,Entry Time,Exit Time", *rows]))
    j.call("import_trades", path=str(file), timezone="UTC")
    playbook(j, "hour < 11")
    assert costs(j) == [("hour < 11", 1, -10), (ANY, 1, -10), (KEPT, 1, 5)]
    assert "judged by the playbook of Breakout" in str(j.call("get_strategy_performance", group_by="broke")["notes"])

    playbook(j, "hour > 11", strategy="Fade")
    assert costs(j) == [("(none)", 2, -5)]
    assert "Give them one" in str(j.call("get_strategy_performance", group_by="broke")["notes"])
    playbook(j, "weekday != Wednesday", strategy="all")
    assert costs(j) == [("weekday != Wednesday", 1, 5), (ANY, 1, 5), (KEPT, 1, -10)]


@pytest.mark.parametrize("properties", [{"strategy": ["A", "B"]}, {"rules": [f"Rule {n}" for n in range(31)]}])
def test_a_playbook_that_cannot_be_read_is_refused_or_named(j, properties):
    j.call("journal_init")
    content, path = compose({"type": "playbook", **properties}, ""), "journal/playbooks/A.md"
    assert "readable as a playbook" in refused(j, "write_page", path=path, content=content).message
    (j.root / path).parent.mkdir(exist_ok=True)
    (j.root / path).write_text(content)
    assert j.call("check_trade", symbol="NVDA")["unreadable"][0]["path"] == path


def test_broke_is_hindsight_and_becomes_no_finding_or_adjustment(j):
    j.call("journal_init")
    for n in range(70):
        bad = n % 2
        page = {"type": "trade", "status": "closed", "symbol": "MU", "direction": "long"}
        page |= {"closed": f"2026-{1 + n // 28:02}-{1 + n % 28:02}", "pnl": (n % 7 - 1) * 40 - 220 * bad}
        page |= {"broke": [WAIT] if bad else None, "setup": "late" if bad else None}
        (j.root / f"journal/trades/t{n}.md").write_text(compose(page, ""))
    said = str([j.call("find_patterns")["findings"], j.call("reflect", period="month")["adjustments"]])
    assert "setup" in said and "broke" not in said


def test_a_rule_on_quantity_needs_no_earlier_trade(j):
    read = playbook(j, "quantity <= 2")
    assert (read["checked"], read["notes"]) == (["quantity <= 2"], [])
