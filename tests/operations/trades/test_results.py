"""A result that the prices contradict is refused, worked out anew, or named."""

import pytest
from support import refused

NQ = {"symbol": "NQ", "direction": "long", "entry_price": 20000, "exit_price": 19950, "lot_size": 1}
EURUSD = {"symbol": "EURUSD", "direction": "long", "entry_price": 1.1, "exit_price": 1.105, "lot_size": 1, "pnl": 500}
SAME_DAY = {"entry_timestamp": "2026-05-04T10:00", "timestamp": "2026-05-04T11:00"}
MONTH = {"entry_timestamp": "2026-04-04T10:00", "timestamp": "2026-05-04T11:00"}


def by_hand(j, *pairs):
    (page,) = j.root.glob("journal/trades/2026/*/*.md")
    text = page.read_text()
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert f"\n{old}\n" in text
        text = text.replace(f"\n{old}\n", f"\n{new}\n")
    page.write_text(text)
    return page


def counted(j):
    reply = j.call("get_strategy_performance")
    return sum(reply["totals"].values()), "doubtful" in reply


def told(symbol, entry, exit, size, pnl, **more):
    prices = {"entry_price": entry, "exit_price": exit, "lot_size": size, "pnl": pnl}
    return {"symbol": symbol, "direction": "long", **prices, **more}


@pytest.mark.parametrize(
    "call",
    [
        told("NQ", 20000, 20100, 1, -2000),
        told("NQ", 20000, 20005, 1, -100, **MONTH),
        told("MES", 6000, 6004, 2, -40),
        told("ES", 6000, 6010, 1, -500),
        told("AAPL", 200, 201, 1000, -1000),
        told("XYZ260619C100", 3, 3.5, 2, -100),
        told("EURUSD", 1.1, 1.101, 1, -100),
        told("EURUSD", 1.1, 1.1005, 1, -50, **SAME_DAY),
        told("XAUUSD", 2850, 2860, 1, -1000),
        told("US30", 39000, 39100, 1, -100),
        told("BTCUSDT", 60000, 60600, 1, -600),
        told("NQ", 20000, 20100, None, -2000),
    ],
)
def test_a_loss_that_no_broker_could_have_charged_is_refused(j, call):
    assert refused(j, "remember_trade", **call).reason == "contradiction"


@pytest.mark.parametrize(
    "call",
    [
        told("MNQ", 20000, 20000.25, 10, -13.4),
        told("ZNM6", 110, 110.015625, 1, -9.38),
        told("AAPL", 200, 201, 5, -8.9),
        told("SNDL", 0.5, 0.505, 20000, -100),
        told("VOD", 0.7, 0.703, 10000, -28.9, currency="GBP"),
        told("GME", 20, 19.5, 1000, -300, direction="short", **MONTH),
        told("XYZ260619C100", 0.05, 0.06, 50, -15),
        told("EURUSD", 1.1, 1.10003, 1, -4, **SAME_DAY),
        told("EURUSD", 1.1, 1.102, 1, -40, **MONTH),
        told("AUDJPY", 100, 99.9, 1, 130, **MONTH),
        told("BTC-USD", 60000, 60600, 0.1, -84.7),
        told("BTCUSDT", 60000, 60060, 1, -60),
    ],
)
def test_real_costs_and_swap_are_believed(j, call):
    j.call("remember_trade", **call)
    assert counted(j) == (call["pnl"], False)


def test_a_result_that_is_kept_against_the_prices_is_named_until_it_is_explained(j):
    j.call("remember_trade", **NQ, pnl=-100, trade_id="t")
    assert counted(j) == (-100, True)
    j.call("remember_trade", trade_id="t", multiplier=2)
    assert counted(j) == (-100, False)


@pytest.mark.parametrize(
    ("more", "edit", "pnl"),
    [
        ({}, ("exit_price: 19950", "exit_price: 20250"), 5000),
        ({}, ("exit_price: 19950", "exit_price: 19950.25"), -995),
        ({}, ("direction: long", "direction: short"), 1000),
        ({}, ("quantity: 1", "quantity: 3"), -3000),
        ({}, ("symbol: NQ", "symbol: MNQ"), -100),
        ({"fees": 4}, ("fees: 4", "fees: 6"), -1006),
        ({"pnl": -1004}, ("exit_price: 19950", "exit_price: 20250"), 4996),
        ({"pnl": -100}, ("exit_price: 19950", "exit_price: 19995"), -100),
        ({}, ("exit_price: 19950", "exit_price: 20250", "pnl: -1000", "pnl: 4990"), 4990),
    ],
)
def test_the_result_follows_a_figure_that_is_changed_by_hand(j, more, edit, pnl):
    j.call("remember_trade", **NQ, **more, trade_id="t")
    page = by_hand(j, *edit)
    assert counted(j) == (pnl, False)
    j.call("remember_trade", trade_id="t", reflection="Mended.")
    assert f"\npnl: {pnl}\n" in page.read_text()
    assert counted(j) == (pnl, False)


def test_r_follows_too(j):
    j.call("remember_trade", **NQ, stop_price=19950, trade_id="t")
    by_hand(j, "exit_price: 19950", "exit_price: 20250", "stop_price: 19950", "stop_price: 19900")
    assert j.call("get_trade_reflection", trade_id="t")["trade"]["pnl_r"] == 2.5


@pytest.mark.parametrize(
    ("call", "edit", "pnl"),
    [
        (NQ, ("pnl: -1000", "pnl: 1000"), 1000),
        (EURUSD, ("pnl: 500", "pnl: -500"), -500),
        (EURUSD, ("exit_price: 1.105", "exit_price: 1.095"), 500),
        (EURUSD, ("exit_price: 1.105", "exit_price: 1.11"), 500),
        (EURUSD, ("direction: long", "direction: short"), 500),
        (EURUSD, ("quantity: 1", "quantity: 2"), 500),
    ],
)
def test_a_result_that_the_prices_cannot_settle_stands_and_is_named(j, call, edit, pnl):
    j.call("remember_trade", **call, trade_id="t")
    by_hand(j, *edit)
    assert counted(j) == (pnl, True)
    j.call("remember_trade", trade_id="t", reflection="A note settles nothing.")
    assert counted(j) == (pnl, True)
    assert j.call("check_journal")["counts"] == {"contradiction": 1}


def test_giving_the_result_again_settles_it(j):
    j.call("remember_trade", **EURUSD, trade_id="t")
    by_hand(j, "exit_price: 1.105", "exit_price: 1.1051")
    j.call("remember_trade", trade_id="t", pnl=500)
    assert counted(j) == (500, False)


def test_an_imported_trade_follows_too_and_keeps_it_through_the_next_import(j):
    rows = "time,symbol,side,quantity,price\n2026-05-04 10:00,NQM6,buy,1,20000\n2026-05-04 11:00,NQM6,sell,1,19950\n"
    j.call("import_content", name="a.csv", content=rows)
    by_hand(j, "exit_price: 19950", "exit_price: 20250")
    assert counted(j) == (5000, False)
    j.call("import_content", name="b.csv", content=rows + "2026-05-05 10:00,AMD,buy,1,100\n")
    assert counted(j) == (5000, False)


@pytest.mark.parametrize(("row", "exit"), [("NQ,20000,19950,-1000", "19950"), ("EURUSD,1.1,1.095,-500", "1.095")])
def test_a_files_own_result_is_never_replaced(j, row, exit):
    head = "closed,direction,quantity,symbol,entry_price,exit_price,pnl"
    j.call("import_content", name="a.csv", content=f"{head}\n2026-05-04,long,1,{row}\n")
    pnl, _ = counted(j)
    by_hand(j, f"exit_price: {exit}", f"exit_price: {float(exit) * 1.02}")
    assert counted(j) == (pnl, True)


@pytest.mark.parametrize("edit", [("exit_price: 1.095", "exit_price: 1.08"), ("quantity: 1", "quantity: 2")])
def test_an_edit_is_named_on_an_import_with_neither_fills_nor_multiplier(j, edit):
    rows = "closed,direction,quantity,symbol,entry_price,exit_price,pnl\n2026-05-04,long,1,EURUSD,1.1,1.095,-500\n"
    j.call("import_content", name="a.csv", content=rows)
    by_hand(j, *edit)
    assert counted(j) == (-500, True)
    j.call("import_content", name="b.csv", content=rows + "2026-05-05,long,1,GBPUSD,1.3,1.301,100\n")
    assert counted(j) == (-400, True)
    j.call("remember_trade", trade_id=j.call("get_trade_reflection", trade_id="EURUSD")["trade"]["id"], pnl=-1000)
    assert counted(j) == (-900, False)


@pytest.mark.parametrize("typed", ["pnl: -500\nclosed: 2026-05-05", "pnl: -500", "closed: 2026-05-05", "pnl_r: -1"])
@pytest.mark.parametrize("status", ["open", "hold"])
def test_an_outcome_on_a_page_that_is_not_closed_is_named(j, status, typed):
    j.call("store_trade_memory", **NQ | {"exit_price": None}, timestamp="2026-05-04")
    by_hand(j, "status: open", f"status: {status}\n{typed}")
    assert counted(j) == (0, True)


@pytest.mark.parametrize(("symbol", "entry", "slip"), [("MNQM6", 21_000, 2110), ("EURUSD", 1.08, 10.9)])
def test_a_price_with_a_digit_astray_is_asked_about(j, symbol, entry, slip):
    held = {"symbol": symbol, "direction": "long", "entry_price": entry, "lot_size": 2}
    assert "digit" in refused(j, "remember_trade", **held, exit_price=slip, stop_price=entry * 0.99).message
    id = j.call("store_trade_memory", **held, stop_price=entry * 0.99)["memory_id"]
    assert "digit" in refused(j, "remember_trade", trade_id=id, exit_price=slip, lot_size=1).message
    change = {"trade_id": id, "properties": {"exit_price": slip}}
    assert "digit" in refused(j, "edit_trades", trades=[change]).message


def test_a_future_that_did_fall_so_far_is_taken_with_its_pnl(j):
    crash = {"symbol": "CLK6", "direction": "long", "entry_price": 18, "exit_price": 1, "lot_size": 1, "pnl": -17_000}
    id = j.call("remember_trade", **crash)["memory_id"]
    assert j.call("remember_trade", trade_id=id, reflection="Storage was full.")["pnl"] == -17_000


@pytest.mark.parametrize(
    ("symbol", "direction", "entry", "stop", "slip"),
    [
        ("ESM6", "long", 6100, 6090, 609),
        ("ESM6", "long", 6100, 6090, 10),
        ("EURUSD", "short", 1.08, 1.09, 10.9),
        ("ES", "long", 6100, 6090, 609),
        ("MES", "long", 6100, 6090, -10),
        ("USDJPY", "long", 150, 149.5, 50),
        ("GER40", "long", 20_000, 19_970, 30),
    ],
)
def test_a_stop_with_a_digit_astray_is_asked_about(j, symbol, direction, entry, stop, slip):
    held = {"symbol": symbol, "direction": direction, "entry_price": entry, "lot_size": 1}
    assert "digit" in refused(j, "store_trade_memory", **held, stop_price=slip).message
    assert "digit" in refused(j, "remember_trade", **held, stop_price=slip, exit_price=entry, pnl=0).message
    id = j.call("store_trade_memory", **held, stop_price=stop)["memory_id"]
    assert "digit" in refused(j, "remember_trade", trade_id=id, stop_price=slip).message
    assert "digit" in refused(j, "edit_trades", trades=[{"trade_id": id, "properties": {"stop_price": slip}}]).message


def test_a_far_stop_that_is_on_the_page_holds_up_no_exit(j):
    j.call("store_trade_memory", **NQ | {"exit_price": None, "stop_price": 19_990}, timestamp="2026-05-04")
    by_hand(j, "stop_price: 19990", "stop_price: 1999")
    assert j.call("remember_trade", symbol=NQ["symbol"], exit_price=20_010)["status"] == "closed"


def test_an_entry_and_stops_that_all_lost_a_digit_are_mended_as_the_questions_say(j):
    id = j.call("store_trade_memory", symbol="MES", direction="long", entry_price=600, stop_price=599, lot_size=1)
    mended = {"trade_id": id["memory_id"], "entry_price": 6000, "stop_price": 5990}
    j.call("remember_trade", trade_id=mended["trade_id"], stop_price=599.5)
    assert "correction" in refused(j, "remember_trade", **mended).message
    assert "last_stop" in refused(j, "remember_trade", **mended, correction=True).message
    j.call("remember_trade", **mended, correction=True, properties={"last_stop": 5995})
    assert j.call("remember_trade", symbol="MES", exit_price=6020)["pnl_r"] == 2
