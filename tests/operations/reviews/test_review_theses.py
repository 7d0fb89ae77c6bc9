"""Theses beside their trades and prices. The clock starts on Monday 2026-06-01, at 11:00 in New York."""

import os
from datetime import timedelta

import pytest
from support import NOW, files, git

from journal_skill.store.pages.page import compose

NVDA = "journal/theses/nvda-demand.md"
DAYS = "date,open,high,low,close\n2026-05-29,99,101,98,100\n2026-06-01,100,104,89,103\n2026-06-02,103,112,94,110\n"
DAYS += "2026-06-03,110,110,91,92\n2026-06-04,92,93,84,85\n"


def thesis(j, path=NVDA, wrong_if="Orders shrink.", **stated):
    stated = {
        "type": "thesis",
        "symbol": "NVDA",
        "direction": "long",
        "status": "active",
        "conviction": "high",
    } | stated
    j.call("write_page", path=path, content=compose(stated, f"# On {path}\n\n## Wrong if\n\n{wrong_if}\n"))


def enter(j, clock, pnl=None, **more):
    """Now, risking 100. With a result, it closes an hour later. Its RSI tells it from a retry."""
    told = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "stop_price": 99, "lot_size": 100} | more
    trade_id = j.call("store_trade_memory", rsi=clock.now.hour, **told)["memory_id"]
    if pnl is not None:
        clock.advance(hours=1)
        j.call("remember_trade", trade_id=trade_id, exit_price=100 + pnl / 100, pnl=pnl)
    return trade_id


def bars(j, text=DAYS):
    (file := j.root.parent / "bars.csv").write_text(text)
    j.call("import_prices", path=str(file), symbol="NVDA", timezone="America/New_York")


def imported(j, *rows):
    head = "symbol,direction,opened,closed,quantity,entry_price,stop_price,exit_price,pnl,confidence,currency"
    j.call("import_content", name="t.csv", content="\n".join([head, *rows]))


def row(symbol, opened, pnl, confidence="", currency="USD"):
    times = f"{opened.isoformat()},{(opened + timedelta(hours=1)).isoformat()}"
    return f"{symbol},long,{times},100,100,99,{100 + pnl / 100},{pnl},{confidence},{currency}"


def only(j, **arguments):
    [shown] = j.call("review_theses", **arguments)["theses"]
    return shown


def why(j, **arguments):
    return " ".join(look["why"] for look in j.call("review_theses", **arguments)["needs_a_look"])


def test_an_empty_journal_has_too_little_to_tell(j):
    reply = j.call("review_theses")
    assert (reply["theses"], reply["needs_a_look"], j.root.exists()) == ([], [], False)
    assert reply["conviction"]["finding"] == reply["confidence"]["finding"] == "too little to tell"


def test_its_trades_agree_with_the_performance_report(j, clock):
    j.call(
        "write_page",
        path="journal/rates.md",
        content="| Date | Currency | Rate |\n|-|-|-|\n| 2026-06-01 | EUR | 1.2 |\n",
    )
    thesis(j, wrong_below=90)
    enter(j, clock, 250)
    enter(j, clock, -100, currency="EUR")
    legs = [
        enter(j, clock, symbol=f"NVDA260717C00{strike}000", direction=side, stop_price=None, entry_price=5, lot_size=1)
        for strike, side in ((100, "long"), (110, "short"))
    ]
    clock.advance(hours=1)
    for leg, price in zip(legs, (8, 6), strict=True):
        j.call("remember_trade", trade_id=leg, exit_price=price)
    held = enter(j, clock)
    clock.advance(hours=1)
    j.call("remember_trade", trade_id=held, exit_price=101, lot_size=40)
    enter(j, clock, 999, symbol="AMD")
    before, shown = files(j.root), only(j)
    assert (shown["trades"], shown["wins"], shown["net"]) == (3, 2, 250 - 120 + 200 + 40)
    assert shown["open"] == [{"memory_id": held, "symbol": "NVDA", "currency": "USD"}]
    assert (shown["wrong_if"], shown["verdict"]) == ("A price below 90. Orders shrink.", None)
    report = j.call("get_strategy_performance", symbol="NVDA")
    assert (report["total_closed_trades"], report["open_trades"], report["net"]) == (3, 1, shown["net"])
    assert files(j.root) == before


def test_an_imported_trade_counts_for_the_one_thesis_that_was_live_at_entry(j, clock):
    thesis(j)
    clock.advance(days=2)
    thesis(j, "journal/theses/other.md")
    clock.advance(days=2)
    j.call("edit_page", path=NVDA, properties={"status": "closed"})
    clock.advance(days=2)
    imported(j, *(row("NVDA", NOW + timedelta(days=day), pnl) for day, pnl in ((-1, 1), (1, 20), (3, 300), (5, 400))))
    nets = {each["path"]: (each["net"], each["unlinked_trades"]) for each in j.call("review_theses")["theses"]}
    assert nets == {NVDA: (20, 1), "journal/theses/other.md": (400, 1)}
    for trade in j.call("list_trades")["trades"]:
        reflection = j.call("get_trade_reflection", trade_id=trade["memory_id"])
        assert bool(reflection["thesis_at_entry"]) == (trade["pnl"] in (20, 400))


def test_the_price_since_and_a_level_crossed(j, clock):
    thesis(j, wrong_below=90, target_price=112)
    clock.advance(days=5)
    assert "levels were not checked" in j.call("review_theses")["notes"][0]
    bars(j)
    assert only(j)["price"] == {"when_written": 100, "latest": 85, "latest_on": "2026-06-04", "change_pct": -15}
    assert only(j)["needs_a_look"] == ["level_crossed", "target_reached"]
    assert "a price below 90, and NVDA traded at 84 on 2026-06-04" in why(j)  # 89 may have come before it was written
    assert only(j, as_of="2026-06-03")["needs_a_look"] == ["target_reached"]
    assert only(j, as_of="2026-06-01")["price"]["change_pct"] == 3
    assert j.call("review_theses", as_of="2026-05-31")["theses"] == []


def test_a_level_counts_from_when_it_was_named(j, clock):
    thesis(j, wrong_above=120)
    clock.advance(days=2, hours=8)
    j.call("edit_page", path=NVDA, properties={"wrong_above": 105})
    clock.advance(days=3)
    bars(j)
    assert "needs_a_look" not in only(j)


def test_a_close_in_words_is_not_crossed_by_a_dip(j, clock):
    thesis(j, wrong_if="A close below 95.")
    clock.advance(days=5)
    bars(j)
    assert "NVDA closed at 92 on 2026-06-03" in why(j)


def test_of_shorter_bars_only_the_last_of_the_session_is_a_close(j, clock):
    thesis(j, wrong_if="A close below 95.")
    clock.advance(days=5)
    closes = {"02 15:00": 94, "02 15:30": 96, "02 16:00": 93, "03 15:00": 96, "03 15:30": 94.5}
    bars(j, "time,open,high,low,close\n" + "".join(f"2026-06-{at},96,97,92,{close}\n" for at, close in closes.items()))
    assert "closed at 94.5 on 2026-06-03" in why(j)
    assert only(j)["price"]["change_pct"] is None


def test_bars_across_a_split_are_doubted(j, clock):
    thesis(j, wrong_below=80)
    clock.advance(days=5)
    bars(j, DAYS + "2026-06-05,42,44,41,43\n")
    assert "split" in why(j) and "split" in only(j)["price"]["note"]


def test_a_thesis_that_is_older_than_its_page(j, clock):
    clock.advance(days=5)
    thesis(j, written="2026-06-03")
    bars(j)
    assert (only(j)["written"], only(j)["price"]["when_written"]) == ("2026-06-03", 110)


def test_a_date_that_has_passed(j, clock):
    thesis(j, wrong_if="Sales had doubled by 2025-01-01. No approval by June 3, 2026.")
    clock.advance(days=2)
    assert why(j) == ""
    clock.advance(days=1)
    assert "2026-06-03, which has passed" in why(j)
    j.call("edit_page", path=NVDA, properties={"review_by": "2026-06-04"})
    assert why(j) == ""


def test_a_newer_source_is_what_check_journal_finds(j):
    thesis(j, wrong_if="See [[cut]].")
    j.call("write_page", path="raw/filings/cut.md", content="Guidance was cut.")
    [problem] = j.call("check_journal", kind="stale_thesis")["problems"]
    assert (only(j)["needs_a_look"], why(j)) == (["newer_source"], problem["message"])


def test_an_ended_thesis_needs_its_position_closed_and_a_verdict(j, clock):
    thesis(j, wrong_below=90)
    held = enter(j, clock)
    clock.advance(days=2, hours=8)
    j.call("edit_page", path=NVDA, properties={"status": "Invalidated", "conviction": "low"})
    clock.advance(days=3)
    bars(j)
    assert only(j)["needs_a_look"] == ["held_after_end", "no_verdict"]
    assert only(j)["open"][0]["unrealised_pnl"] == -1500
    assert (only(j)["first_conviction"], only(j)["price"]["change_pct_at_end"]) == ("high", -8)
    j.call("remember_trade", trade_id=held, exit_price=99)
    j.call("edit_page", path=NVDA, properties={"verdict": "Wrong"})
    assert (only(j)["verdict"], why(j)) == ("wrong", "")
    assert j.call("review_theses")["conviction"]["verdicts"] == {"high": {"right": 0, "wrong": 1, "unclear": 0}}


def test_properties_that_cannot_be_read_are_named_and_not_guessed(j):
    thesis(j, wrong_below="about 90", review_by="Q3", verdict="mostly")
    assert (only(j)["needs_a_look"], only(j)["verdict"]) == (["unreadable"], None)
    assert all(name in why(j) for name in ("wrong_below is", "review_by is", "verdict is"))
    (j.root / NVDA).write_text("---\nstatus: [\n---\n")
    assert "properties cannot be read" in why(j)


def test_the_template_as_it_stands_needs_no_look(j):
    j.call("write_page", path=NVDA, content=j.call("journal_rules")["templates"]["thesis.md"])
    assert (only(j)["wrong_if"], why(j)) == (None, "")


@pytest.mark.parametrize("how", ["move_page", "editor", "committed", "undone"])
def test_a_thesis_keeps_its_past_under_a_new_name(j, clock, how):
    thesis(j)
    enter(j, clock, 50)
    clock.advance(days=3)
    if how == "move_page":
        j.call("move_page", path=NVDA, new_path="journal/archive/chips.md", rewrite_links=True)
    elif how == "undone":
        deleted = j.call("delete_page", path=NVDA)
        clock.advance(days=1)
        j.call("undo", commit=deleted["commit"])
    else:
        (j.root / NVDA).rename(j.root / "journal/theses/chips.md")
    if how == "committed":
        git(j.root, "add", "-A")
        git(j.root, "commit", "-m", "Rename")
    assert (only(j)["written"], only(j)["net"]) == ("2026-06-01", 50)


def test_conviction_is_as_it_stood_at_entry(j, clock):
    thesis(j, conviction="low")
    trade_id = enter(j, clock)
    j.call("edit_page", path=NVDA, properties={"conviction": "high"})  # within the same second
    clock.advance(hours=1)
    j.call("remember_trade", trade_id=trade_id, exit_price=103)
    (page := j.root / NVDA).write_text(page.read_text().replace("high", "medium"))
    os.utime(page, (clock.now.timestamp(),) * 2)
    clock.advance(hours=1)
    enter(j, clock, -100)
    j.call("remember_trade", symbol="NVDA", direction="long", entry_price=90, exit_price=95, pnl=500)
    j.call("delete_page", path=NVDA)
    conviction = j.call("review_theses")["conviction"]
    assert {name: level["mean_r"] for name, level in conviction["levels"].items()} == {"medium": -1, "low": 3}
    assert conviction["text"].endswith("conviction at entry is not known: 1 position.")


@pytest.mark.parametrize(("each_side", "finding"), [(1, "too little to tell"), (5, "better")])
def test_many_trades_on_one_thesis_are_one_call(j, clock, each_side, finding):
    symbols = [f"AA{letter}" for letter in "ABCDEFGHIJ"[: 2 * each_side]]
    for n, symbol in enumerate(symbols):
        thesis(j, f"journal/theses/{symbol}.md", symbol=symbol, conviction=("high", "low")[n % 2])
    clock.advance(days=30)
    results = [(200, -100, 300, 0)[n % 4] for n in range(20)]
    imported(
        j, *(row(symbols[n % len(symbols)], NOW + timedelta(n + 1), results[n], (0.9, 0.4)[n % 2]) for n in range(20))
    )
    reply = j.call("review_theses")
    assert reply["conviction"]["finding"] == finding
    assert reply["conviction"]["levels"]["high"] == {
        "positions": 10,
        "win_rate": 100,
        "mean_r": 2.5,
        "theses": each_side,
    }
    confidence = reply["confidence"]
    assert (confidence["finding"], confidence["difference_r"], confidence["interval"]) == ("better", 3, [2.5, 3.5])
    assert list(confidence["levels"]) == ["0.9 or more", "under 0.9"]


def test_filters_and_paging(j):
    thesis(j)
    thesis(j, "journal/theses/euro.md", symbol="EUR/USD", status="watching", review_by="2026-01-01")
    first = j.call("review_theses", limit=1)
    assert (first["theses"][0]["symbol"], first["total"], first["next_offset"]) == ("EUR/USD", 2, 1)
    assert only(j, offset=1)["path"] == only(j, status="Active")["path"] == NVDA
    assert only(j, symbol="eurusd")["status"] == "watching"


def test_the_weekly_review_has_the_theses(j, clock):
    thesis(j, wrong_below=90)
    enter(j, clock, 250)
    clock.advance(days=4)
    bars(j)
    week, day = (j.call("read_page", path=j.call("reflect", period=p)["path"])["content"] for p in ("week", "day"))
    assert "NVDA traded at 84 on 2026-06-04" in week.partition("## Theses")[2]
    assert "| active | high | 1 | +250.00 USD | -15.0% to 2026-06-04 |" in week
    assert "too little to tell whether high conviction" in week
    assert "## Theses" not in day
    assert j.call("check_journal", kind="dead_link")["problems"] == []
