import random

import pytest
from support import git, refused, trade

GOLD = {"symbol": "XAUUSD", "direction": "long", "entry_price": 2847, "exit_price": 2855, "lot_size": 0.05}


def opened(j, **more):
    given = {"symbol": "NVDA", "direction": "buy", "entry_price": 100, "lot_size": 100, "stop_price": 95}
    return j.call("store_trade_memory", **given | {"trade_id": "t", "timestamp": "2026-05-01T10:00"} | more)


def amend(j, **changes):
    return j.call("remember_trade", trade_id="t", **changes)


def totals(j, **asked):
    return j.call("get_strategy_performance", **asked)["totals"]


def fill(day, side, quantity, price, **more):
    return {"time": f"2026-05-{day:02}T10:00", "side": side, "quantity": quantity, "price": price, **more}


def test_a_trade_is_opened_and_closed_on_one_readable_page(j):
    path = opened(j, strategy_name="Breakout", reasoning="Held the gap.", properties={"mood": "calm"})["path"]
    reply = amend(j, exit_price=110, fees=2.5, reflection="Patient.", timestamp="2026-05-04T15:30")
    assert (reply["status"], reply["pnl"], reply["pnl_r"], reply["path"]) == ("closed", 997.5, 1.995, path)
    text = (j.root / path).read_text()
    assert {"mood: calm", "pnl: 997.5", "closed: 2026-05-04T15:30:00", "status: closed"} <= set(text.splitlines())
    assert text.endswith("# NVDA long, 2026-05-01\n\n## Reasoning\n\nHeld the gap.\n\n## Reflection\n\nPatient.\n")
    subjects = git(j.root, "log", "-2", "--format=%s").splitlines()
    assert subjects == ["Close NVDA long: +997.5 USD", "Open NVDA long at 100"]


def test_the_same_call_twice_is_one_trade_even_across_midnight(j, clock):
    clock.advance(hours=8, minutes=59)
    first = j.call("remember_trade", **GOLD, pnl=40)
    clock.advance(minutes=2)
    again = j.call("remember_trade", **GOLD, pnl=40)
    assert (again["memory_id"], again["committed"]) == (first["memory_id"], False)
    clock.advance(days=1)
    j.call("remember_trade", **GOLD, pnl=40)
    assert totals(j) == {"USD": 80}


def test_retries_change_nothing_at_any_stage(j):
    steps = [
        lambda: opened(j, fees=1, reasoning="Why."),
        lambda: amend(j, exit_price=110, lot_size=40, fees=1, reflection="Trimmed."),
        lambda: amend(j, exit_price=105, fees=1),
    ]
    for step in steps:
        assert step()["committed"]
        assert not step()["committed"]
    assert not any(step()["committed"] for step in steps)
    assert totals(j) == {"USD": 697}


def test_a_retry_does_not_take_back_a_correction(j):
    call = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "lot_size": 10}
    id = j.call("store_trade_memory", **call)["memory_id"]
    j.call("remember_trade", trade_id=id, entry_price=101)
    assert j.call("store_trade_memory", **call)["committed"] is False


@pytest.mark.parametrize(
    "wrong",
    [
        {"exit_price": 90, "pnl": 500},
        {"exit_price": 110, "pnl": -500},
        {"exit_price": 110, "pnl": 500, "pnl_r": -1},
        {"exit_price": 110, "stop_price": 95, "pnl_r": 5},
        {"exit_price": 110, "pnl": 500, "lot_size": 10, "multiplier": 1},
        {"exit_price": 110, "entry_timestamp": "2026-05-02", "exit_timestamp": "2026-05-01"},
        {"exit_price": 110, "fills": [fill(1, "buy", 5, 100), fill(2, "sell", 5, 120)]},
        {"fills": [fill(1, "buy", 5, 100), fill(2, "sell", 6, 120)]},
    ],
)
def test_contradictions_are_refused(j, wrong):
    assert refused(j, "remember_trade", symbol="NVDA", direction="long", entry_price=100, **wrong).reason == (
        "contradiction"
    )


def test_costs_may_turn_a_small_gain_into_a_loss(j):
    assert trade(j, -5, exit_price=100.01)["pnl"] == -5


def test_the_point_value_is_the_brokers(j):
    assert "multiplier" in refused(j, "remember_trade", **GOLD).message
    reply = j.call("remember_trade", **GOLD, pnl=40, stop_price=2843)
    assert (reply["pnl"], reply["pnl_r"]) == (40, 2)
    assert j.call("remember_trade", **GOLD, multiplier=100)["pnl"] == 40
    assert j.call("remember_trade", **GOLD | {"exit_price": 2850})["pnl"] == 15


@pytest.mark.parametrize(("symbol", "pnl"), [("NQ", 100), ("/ES", 250), ("MESH6", 25), ("AAPL", 5), ("BTCUSDT", 5)])
def test_symbols_that_settle_their_multiplier(j, symbol, pnl):
    given = {"symbol": symbol, "direction": "short", "entry_price": 20005, "exit_price": 20000, "lot_size": 1}
    assert j.call("remember_trade", **given)["pnl"] == pnl


@pytest.mark.parametrize("symbol", ["CL", "EURUSD", "US30", "GOLD", "BTCUSD"])
def test_symbols_that_do_not(j, symbol):
    assert refused(j, "remember_trade", **GOLD | {"symbol": symbol}).reason == "needs_multiplier"


def test_a_corrected_exit_carries_through_and_history_shows_both(j):
    opened(j, lot_size=10)
    assert amend(j, exit_price=1050)["pnl"] == 9500
    reply = amend(j, exit_price=105)
    assert (reply["pnl"], reply["pnl_r"], totals(j)) == (50, 1, {"USD": 50})
    assert "exit_price 1050 to 105" in j.call("page_history", path=reply["path"])["commits"][0]["message"]
    assert "exit_price: 1050" in j.call("read_page", path=reply["path"], at="HEAD^")["content"]


def test_a_correction_keeps_the_brokers_result_or_asks(j):
    assert "9500" in trade(j, 50, trade_id="t", lot_size=10, exit_price=1050)["note"]
    assert amend(j, exit_price=105)["pnl"] == 50
    j.call("remember_trade", **GOLD, pnl=40, trade_id="gold")
    assert "Give pnl" in refused(j, "remember_trade", trade_id="gold", exit_price=2856).message


def test_fees_that_are_learned_later_come_off_once(j):
    trade(j, 50, trade_id="t")
    assert amend(j, fees=2)["pnl"] == amend(j, fees=2)["pnl"] == 48
    assert amend(j, fees=3)["pnl"] == 47


def test_partial_exits_count_when_they_happen(j):
    opened(j)
    reply = amend(j, exit_price=110, lot_size=40, timestamp="2026-05-05T10:00")
    assert (reply["status"], reply["realised_pnl"], reply["still_held"], totals(j)) == ("open", 400, 60, {"USD": 400})
    assert refused(j, "remember_trade", trade_id="t", exit_price=1, lot_size=61).reason == "contradiction"
    assert amend(j, exit_price=105, timestamp="2026-05-20T10:00")["pnl"] == 700
    assert totals(j, as_of="2026-05-04") == {}
    assert totals(j, as_of="2026-05-10") == totals(j, until="2026-05-10") == {"USD": 400}
    assert totals(j, since="2026-05-10") == {"USD": 300}


def test_partial_exits_at_the_brokers_figures(j):
    opened(j, symbol="XAUUSD", entry_price=2847, stop_price=2840, lot_size=0.1)
    assert refused(j, "remember_trade", trade_id="t", exit_price=2855, lot_size=0.05).reason == "needs_multiplier"
    amend(j, exit_price=2855, lot_size=0.05, pnl=39, fees=1)
    assert amend(j, exit_price=2850, pnl=15)["pnl"] == 54


def test_scaling_in_and_out_by_fills(j):
    opened(j)
    amend(j, fills=[fill(2, "buy", 100, 102, fees=1)])
    assert not amend(j, fills=[fill(2, "buy", 100, 102, fees=1)])["committed"]
    assert amend(j, fills=[fill(3, "sell", 100, 104), fill(3, "sell", 100, 104)])["pnl"] == 599
    assert "replace_fills" in refused(j, "remember_trade", trade_id="t", exit_price=103).message
    assert amend(j, fills=[fill(1, "buy", 10, 100), fill(3, "sell", 10, 103)], replace_fills=True)["pnl"] == 30


def test_what_the_user_added_survives_and_words_stay_words(j):
    sly = "Fine.\n## Fills\n| Time | Side |\n| - | - |\n| x | y |\n```\n---"
    page = j.root / opened(j, reasoning=sly)["path"]
    page.write_text(page.read_text().replace("---\n#", "mistake: chased # again\n---\n#") + "\n## Mine\n\nNote.\n")
    amend(j, exit_price=99, reflection="First.")
    amend(j, reflection="Second.")
    facts = j.call("get_trade_reflection", trade_id="t")["trade"]
    assert (facts["reasoning"], facts["reflection"], facts["mistake"]) == (sly, "First.\n\nSecond.", "chased")
    assert "mistake: chased # again\n" in page.read_text()
    assert "## Mine\n\nNote.\n" in page.read_text()


def test_awkward_ids_get_pages_of_their_own(j):
    ids = ["T1", "t1", "../../x", "#42", "42", "CON"]
    assert [trade(j, 1, trade_id=id)["memory_id"] for id in ids] == ids
    assert len({page.name.lower() for page in j.root.glob("journal/trades/2026/05/*.md")}) == len(ids)
    assert totals(j) == {"USD": len(ids)}


def test_an_id_is_not_taken_over_by_another_trade(j):
    trade(j, 5, trade_id="t")
    refused(j, "remember_trade", **GOLD, pnl=40, trade_id="t")
    refused(j, "store_trade_memory", symbol="AMD", direction="long", entry_price=5, trade_id="t")
    assert refused(j, "remember_trade", trade_id="other", exit_price=5).reason == "not_found"


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ({"pnl": float("nan")}, "finite"),
        ({"pnl": True}, "number"),
        ({"pnl": 1e300}, "too large"),
        ({"direction": "up"}, "long or short"),
        ({"timestamp": "03/02/2026"}, "2026-03-02"),
        ({"timestamp": "2062-03-02"}, "future"),
        ({"confidence": 80}, "confidence"),
        ({"strategy": "x"}, "strategy_name"),
        ({"reflection": "\ud800"}, "Unicode"),
        ({"properties": {"pnl": 1}}, "own argument"),
        ({"properties": {"a": {"b": 1}}}, "flat"),
        ({"thesis": "nowhere"}, "no page"),
    ],
)
def test_bad_input_names_its_cause(j, bad, said):
    assert said in refused(j, "remember_trade", **GOLD | {"pnl": 40} | bad).message


def test_times_without_a_zone_are_the_journals(j):
    j.call("journal_init", timezone="America/New_York")
    trade(j, 1, timestamp="2026-03-02T23:30")
    trade(j, 10, timestamp="2026-03-03T03:30Z")
    trade(j, 100, timestamp="2026-03-03")
    assert totals(j, until="2026-03-02") == {"USD": 11}
    assert len(j.call("recall_memories", symbol="NVDA")["memories"]) == 3


def test_the_thesis_is_shown_as_it_stood_at_entry(j, clock):
    path = "journal/theses/chips.md"
    j.call("write_page", path="raw/filings/old.md", content="old")
    j.call("write_page", path=path, content="---\nsymbol: NVDA\n---\n# Chips\n\nDemand holds.\n\n[[old]]\n")
    opened(j, timestamp=None)
    j.call("write_page", path="raw/filings/8k.md", content="Guidance cut.")
    j.call("edit_page", path=path, old="holds.", new="fades: [[8k]]")
    clock.advance(days=2)
    j.call("move_page", path=path, new_path="journal/theses/renamed.md")
    amend(j, exit_price=95, reflection="Stopped.")
    reply = j.call("get_trade_reflection", trade_id="t")
    assert "Demand holds." in reply["thesis_at_entry"]
    assert "+Demand fades" in reply["thesis_changes"]
    assert (reply["thesis"], reply["filed_since"]) == ("journal/theses/renamed.md", ["raw/filings/8k.md"])
    then = j.call("get_trade_reflection", trade_id="t", as_of="2026-06-01")["trade"]
    assert then["status"] == "open"
    assert not then.keys() & {"pnl", "exit_price", "reflection"}


def test_a_result_worked_out_from_prices_is_in_the_instruments_currency(j):
    j.call("journal_init", currency="EUR")
    for id, outcome, currency in (("a", {}, "USD"), ("b", {"pnl": 80}, "EUR")):
        opened(j, trade_id=id, symbol="NQ", entry_price=20000, stop_price=19990, lot_size=1)
        assert j.call("remember_trade", trade_id=id, exit_price=20005, **outcome)["currency"] == currency
    assert totals(j) == {"USD": 100, "EUR": 80}


def test_a_trade_told_after_its_import_is_not_doubled(j):
    rows = ["time,symbol,side,quantity,price,fees", "2026-06-01 10:00,NVDA,buy,100,100.02,1"]
    rows += ["2026-06-01 11:00,NVDA,sell,100,105.01,1", "2026-06-01 14:58,AMD,buy,10,50,0"]
    j.call("import_content", name="fills.csv", content="\n".join(rows))
    told = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "exit_price": 105, "lot_size": 100}
    reply = j.call("remember_trade", **told, stop_price=95.02, reflection="Patient.")
    assert (reply["pnl"], reply["pnl_r"], totals(j)) == (497, 0.994, {"USD": 497})
    assert not j.call("remember_trade", **told, stop_price=95.02, reflection="Patient.")["committed"]
    assert "give it a trade_id" in j.call("remember_trade", **told, reflection="I waited for it.")["note"]
    j.call("remember_trade", **told | {"exit_price": 104.6, "entry_price": 100.4})
    assert totals(j) == {"USD": 497 + 420}
    amd = {"symbol": "AMD", "direction": "long", "entry_price": 50.1}
    id = j.call("store_trade_memory", **amd, reasoning="Gap.")["memory_id"]
    assert j.call("get_strategy_performance")["open_trades"] == 1
    closed = j.call("remember_trade", **amd, exit_price=52)
    assert (closed["memory_id"], closed["pnl"]) == (id, 20)


def facts(j):
    return j.call("get_trade_reflection", trade_id="t")["trade"]


def subject(j):
    return git(j.root, "log", "-1", "--format=%s")


def test_a_trailed_stop_lowers_the_open_risk_and_leaves_r_alone(j):
    opened(j)
    assert "last_stop" in amend(j, stop_price=99)["note"]
    assert subject(j) == "Move the stop of NVDA long to 99"
    assert j.call("get_strategy_performance")["portfolio"]["open_exposure"][0]["risk"] == 100
    for _ in range(2):
        assert amend(j, exit_price=104, stop_price=104)["pnl_r"] == 0.8
    assert amend(j, stop_price=96)["pnl_r"] == 1  # a closed trade's stop cannot move, so this corrects it


def test_a_first_stop_can_be_given_late_or_corrected(j):
    opened(j, stop_price=None)
    amend(j, stop_price=59)
    amend(j, stop_price=95, correction=True)
    assert amend(j, exit_price=110)["pnl_r"] == 2


def test_r_after_scaling_in_is_of_all_that_was_entered(j):
    opened(j)
    assert "give fills" in refused(j, "remember_trade", trade_id="t", entry_price=104, lot_size=50).message
    assert amend(j, fills=[fill(2, "buy", 50, 104)])["still_held"] == 150
    assert amend(j, exit_price=114)["pnl_r"] == 1900 / (100 * 5 + 50 * 9)
    assert amend(j, fees=2)["pnl"] == 1898


def test_a_mistyped_fill_or_exit_is_mended_in_one_call_and_never_doubled(j):
    opened(j)
    amend(j, fills=[fill(2, "buy", 50, 140, fees=1)])
    add = {"fills": [fill(2, "buy", 50, 104)]}
    assert "correction" in refused(j, "remember_trade", trade_id="t", **add).message
    assert amend(j, **add, correction=True)["still_held"] == 150
    assert subject(j) == "Correct NVDA long: buy price 140 to 104"
    part = {"lot_size": 50, "timestamp": "2026-05-03T10:00"}
    amend(j, exit_price=1100, fees=1, **part)
    assert "correction" in refused(j, "remember_trade", trade_id="t", exit_price=110, **part).message
    for _ in range(2):
        reply = amend(j, exit_price=110, correction=True)
        assert (reply["realised_pnl"], reply["still_held"]) == (499, 100)
    assert amend(j, exit_price=180)["status"] == "closed"
    assert amend(j, exit_price=108, correction=True)["pnl"] == 499 + 400 + 199
    assert amend(j, exit_price=111, **part, correction=True)["pnl"] == 1148
    assert amend(j, fills=[fill(1, "buy", 100, 100, fees=3)])["pnl"] == 1145


def test_an_exit_known_by_its_day_follows_that_days_entry(j):
    j.call("journal_init", timezone="America/New_York")
    opened(j, timestamp="2026-05-01T14:00Z")
    amend(j, exit_price=101, lot_size=40, timestamp="2026-05-01")
    assert amend(j, exit_price=102, timestamp="2026-05-01")["pnl"] == 160
    assert totals(j, since="2026-05-01", until="2026-05-01") == {"USD": 160}
    amend(j, entry_timestamp="2026-05-01T09:45")
    assert subject(j) == "Correct NVDA long: buy time 2026-05-01 10:00 to 2026-05-01 09:45"


def test_a_close_that_was_only_of_a_part_is_corrected(j):
    opened(j)
    amend(j, exit_price=110)
    reply = amend(j, exit_price=110, lot_size=40, correction=True)
    assert (reply["status"], reply["still_held"], totals(j)) == ("open", 60, {"USD": 400})


def test_a_close_by_pnl_alone(j):
    opened(j)
    assert amend(j, pnl=-250)["pnl_r"] == -0.5


def test_a_result_in_yen_is_not_divided_by_a_risk_in_dollars(j):
    j.call("journal_init", currency="JPY")
    for symbol, r in (("NQ", pytest.approx(1000 / (5 * 100 * 20), rel=0.15)), ("NVDA", None)):
        opened(j, trade_id=symbol, symbol=symbol)
        reply = j.call("remember_trade", trade_id=symbol, pnl=150_000)
        assert (reply["currency"], reply["pnl_r"]) == ("JPY", r)
        assert j.call("remember_trade", trade_id=symbol, exit_price=110)["pnl_r"] == 2


def test_a_share_is_not_assumed_to_be_quoted_in_the_journals_currency(j):
    j.call("journal_init", currency="EUR")
    opened(j)
    assert refused(j, "remember_trade", trade_id="t", exit_price=110).reason == "needs_currency"
    assert refused(j, "remember_trade", trade_id="t", exit_price=110, lot_size=5).reason == "needs_currency"
    amend(j, exit_price=110, currency="USD")
    again = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "exit_price": 101, "lot_size": 10}
    j.call("remember_trade", **again)
    assert totals(j) == {"USD": 1010}
    assert j.call("remember_trade", **again, pnl=5, trade_id="other")["currency"] == "EUR"


def test_a_corrected_symbol_brings_its_multiplier(j):
    opened(j, symbol="/ES", lot_size=1)
    assert amend(j, exit_price=110)["pnl"] == 500
    assert amend(j, symbol="MES")["pnl"] == 50


def test_a_trade_is_found_by_its_symbol_and_account(j):
    opened(j, account="ira")
    trade(j, 5, trade_id="closed", account="cash")
    assert j.call("get_trade_reflection", trade_id="nvda")["trade"]["id"] == "t"
    assert j.call("get_trade_reflection", trade_id="NVDA", account="cash")["trade"]["id"] == "closed"
    assert refused(j, "get_trade_reflection", trade_id="t", account="cash").reason == "not_found"
    assert "Open now: t." in refused(j, "remember_trade", symbol="NVDA", stop_price=99).message


def test_calls_written_for_tradememory(j):
    told = GOLD | {"pnl": 40, "strategy_name": "VolBreakout", "market_context": "London", "pnl_r": 1.5}
    told |= {"context_regime": "ranging", "context_atr_d1": 30, "confidence": 0.5, "max_adverse_excursion": -12}
    j.call("remember_trade", **told, timestamp="2026-05-02T00:00:00+00:00", exit_timestamp="2026-05-01T12:00:00Z")
    asked = {"symbol": "XAUUSD", "market_context": "London", "use_hybrid": True, "hybrid_alpha": 0.3}
    assert j.call("recall_memories", **asked, order="outcome")["memories"][0]["pnl_r"] == 1.5


def test_a_page_from_the_template_gets_its_result(j):
    page = "---\ntype: trade\nsymbol: NVDA\ndirection: long\nopened: 2026-05-01\nentry_price: 100\nstop_price: 95\n"
    j.call("write_page", path="journal/trades/t.md", content=f"{page}exit_price: 110\nquantity: 10\npnl:\n---\n")
    assert (facts(j)["pnl"], facts(j)["pnl_r"], totals(j)) == (100, 2, {"USD": 100})
    assert "status is open" in j.call("edit_page", path="t", properties={"status": "open"})["doubtful"][0]["why"]


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_adds_exits_slips_and_retries_ends_at_the_cash_that_moved(j, seed):
    pick = random.Random(seed).choice
    symbol, point = pick([("NVDA", 1), ("/ES", 50)])
    side, sign = pick([("buy", 1), ("sell", -1)])
    fees = pick([None, 1.25])
    opened(j, symbol=symbol, direction=side, stop_price=100 - 10 * sign, fees=fees)
    held, cash, risk = 100, -sign * 100 * 100 * point - (fees or 0), 1000 * point
    for day in range(2, 8):
        adding, price, fees = day < 7 and pick([True, False]), pick([97.31, 100, 104.07]), pick([None, 0.7])
        size = 13 if day < 7 else held
        for typed, flag in pick([[(price, False)], [(price + 1, False), (price, True)]]):
            if adding:
                change = {"fills": [fill(day, side, size, typed, **{"fees": fees} if fees else {})]}
            else:
                change = {"exit_price": typed, "lot_size": size, "fees": fees, "timestamp": f"2026-05-{day:02}"}
            reply = amend(j, **change, stop_price=None if flag else pick([None, 100 + day]), correction=flag)
            assert not amend(j, **change, correction=flag)["committed"]
        moved = size if adding else -size
        held, cash = held + moved, cash - sign * moved * price * point - (fees or 0)
        risk += adding * size * point * (10 + sign * (price - 100))
    assert (reply["pnl"], reply["pnl_r"]) == (round(cash, 2), round(cash / risk, 3))
    assert j.call("check_journal", kind="contradiction")["problems"] == []
