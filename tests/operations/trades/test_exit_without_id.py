import pytest
from support import refused

CALL = "NVDA260619C00120000"


def hold(j, id="t", **more):
    entry = {
        "symbol": "NVDA",
        "direction": "long",
        "entry_price": 100,
        "lot_size": 100,
        "timestamp": "2026-05-01T10:00",
    }
    j.call("store_trade_memory", **entry | more, trade_id=id)


def sell(j, **more):
    return j.call("remember_trade", **{"symbol": "NVDA", "exit_price": 120} | more)


def books(j):
    reply = j.call("get_strategy_performance")
    return reply["totals"].get("USD", 0), reply["open_trades"]


@pytest.mark.parametrize(
    "told",
    [
        {},
        {"symbol": "$nvda", "lot_size": 100},
        {"exit_price": None, "pnl": 2000},
        {"direction": "long", "exit_price": None, "pnl": 2000},
        {"direction": "sell"},
        {"direction": "sell", "entry_price": 100, "pnl": 2000},
        {"direction": "long", "entry_price": 100, "lot_size": 100, "account": "IRA", "entry_timestamp": "2026-05-01"},
        {"timestamp": "2026-05-01"},
    ],
)
def test_it_closes_the_one_open_trade_and_its_retry_changes_nothing(j, clock, told):
    hold(j, account="ira")
    reply = sell(j, **told, reflection="Target.")
    assert (reply["memory_id"], reply["status"], reply["pnl"]) == ("t", "closed", 2000)
    clock.advance(hours=1)
    again = sell(j, **told, reflection="Target.")
    assert (again["memory_id"], again["committed"], books(j)) == ("t", False, (2000, 0))
    facts = j.call("get_trade_reflection", trade_id="t")["trade"]
    assert (facts["direction"], facts["account"], facts["opened"]) == ("long", "ira", "2026-05-01T10:00:00")


def test_buying_covers_a_short(j):
    hold(j, direction="short")
    assert sell(j, direction="buy", exit_price=90)["pnl"] == 1000


def test_parts_are_taken_once_each(j, clock):
    hold(j)
    assert sell(j, lot_size=40)["still_held"] == sell(j, lot_size=40)["still_held"] == 60
    clock.advance(minutes=11)
    assert sell(j, lot_size=40)["still_held"] == 20
    assert sell(j, exit_price=110)["pnl"] == 1800
    assert not sell(j, lot_size=40)["committed"]
    assert books(j) == (1800, 0)


def test_a_retry_does_not_take_back_a_correction_or_close_the_next_trade(j, clock):
    hold(j)
    sell(j)
    j.call("remember_trade", trade_id="t", exit_price=121)
    hold(j, "next", timestamp=None)
    assert "also fits next" in refused(j, "remember_trade", symbol="NVDA", exit_price=120).message
    assert books(j) == (2100, 1)
    clock.advance(minutes=11)
    assert sell(j)["memory_id"] == "next"
    assert not sell(j)["committed"]


def test_with_several_it_lists_them_and_any_detail_may_tell_them_apart(j):
    hold(j, "one", account="ira")
    hold(j, "two", account="cash", entry_price=105, lot_size=50)
    hold(j, "three", account="cash", entry_price=110, lot_size=10)
    error = refused(j, "remember_trade", symbol="NVDA", exit_price=120)
    assert error.reason == "ambiguous"
    assert "two (long 50 NVDA at 105 since 2026-05-01 in cash)" in error.message
    assert sell(j, entry_price=110)["memory_id"] == "three"
    assert sell(j, account="cash")["memory_id"] == "two"
    assert sell(j)["memory_id"] == "one"


@pytest.mark.parametrize(("held", "said"), [("MNQZ5", "MNQ"), ("MNQ", "MNQZ5"), ("/MNQZ25", "MNQZ5")])
def test_a_future_goes_by_its_root(j, held, said):
    hold(j, symbol=held, lot_size=1)
    assert sell(j, symbol=said)["pnl"] == 40
    assert j.call("get_trade_reflection", trade_id="t")["trade"]["symbol"] == held


@pytest.mark.parametrize(("held", "said"), [(CALL, "NVDA"), ("NVDA", CALL), ("MNQZ5", "MNQH6")])
def test_another_contract_is_not_closed_but_named(j, held, said):
    hold(j, symbol=held)
    assert "Open now: t." in refused(j, "remember_trade", symbol=said, exit_price=120).message


def test_shares_are_closed_beside_their_options_and_backtests(j):
    hold(j, "call", symbol=CALL)
    hold(j, "simulated", account="backtest-1")
    hold(j)
    assert sell(j)["memory_id"] == "t"


@pytest.mark.parametrize(
    "other",
    [
        {"entry_price": 100.01},
        {"direction": "short"},
        {"direction": "sell", "pnl": -2000},
        {"account": "cash"},
        {"strategy_name": "Scalp"},
        {"lot_size": 101, "entry_price": 101},
        {"entry_timestamp": "2026-05-20T10:00"},
        {"timestamp": "2026-04-30T10:00"},
    ],
)
def test_a_whole_other_trade_in_the_symbol_is_a_new_one(j, other):
    hold(j, account="ira", strategy_name="Swing")
    assert sell(j, **{"direction": "long", "entry_price": 100, "lot_size": 100} | other)["memory_id"] != "t"
    assert books(j)[1] == 1


def test_a_trade_that_was_added_to_goes_by_its_first_or_its_average_price(j):
    hold(j)
    j.call("remember_trade", trade_id="t", fills=[{"time": "2026-05-02", "side": "buy", "quantity": 50, "price": 104}])
    assert sell(j, direction="long", entry_price=100, lot_size=100)["still_held"] == 50
    assert sell(j, direction="long", entry_price=101.33)["pnl"] == 2800


def test_an_old_trade_is_found_behind_many_newer_ones(j):
    hold(j, timestamp="2026-01-05")
    rows = [f"2026-05-04 10:00,A{chr(65 + n // 8)}{chr(65 + n % 8)},buy,1,10" for n in range(60)]
    j.call("import_content", name="fills.csv", content="\n".join(["time,symbol,side,quantity,price", *rows]))
    assert sell(j)["memory_id"] == "t"


def test_an_exit_that_the_broker_has_reported_is_not_taken_again(j):
    rows = [
        "time,symbol,side,quantity,price",
        "2026-05-04 10:00,NVDA,buy,100,100",
        "2026-06-01 14:00,NVDA,sell,40,120.05",
    ]
    j.call("import_content", name="fills.csv", content="\n".join(rows))
    assert "broker's sell of 40" in refused(j, "remember_trade", symbol="NVDA", exit_price=120, lot_size=40).message
    assert sell(j)["pnl"] == 802 + 1200


@pytest.mark.parametrize(
    ("told", "why"),
    [
        ({"lot_size": 150}, "holds only 100"),
        ({"direction": "sell", "entry_price": 100.37, "lot_size": 150}, "holds only 100"),
        ({"direction": "long", "entry_price": 100.4, "lot_size": 100}, "entered at 100.37"),
        ({"pnl": 1700, "currency": "EUR"}, "is in USD"),
    ],
)
def test_a_slip_in_one_figure_makes_no_second_trade(j, told, why):
    hold(j, entry_price=100.37, currency="USD")
    assert why in refused(j, "remember_trade", symbol="NVDA", exit_price=120, **told).message


def test_closing_one_leg_names_the_other(j):
    hold(j, "sold", symbol=CALL, direction="short", entry_price=3, lot_size=1)
    hold(j, "bought", symbol="NVDA260619C00125000", entry_price=2, lot_size=1)
    assert "Still open in the position: bought" in j.call("remember_trade", trade_id="sold", exit_price=1)["note"]


def test_pence_are_not_pounds(j):
    j.call("journal_init", currency="GBP")
    sell(j, symbol="VOD", direction="long", entry_price=70, exit_price=80, lot_size=100, currency="GBp")
    assert j.call("get_strategy_performance")["net"] == 10
