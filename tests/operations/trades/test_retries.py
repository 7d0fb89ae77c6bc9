import pytest
from support import refused

SCALP = {"symbol": "NQ", "direction": "long", "entry_price": 20000, "exit_price": 20010, "lot_size": 1}
ENTRY = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "lot_size": 100}
FILLS = [
    {"time": "2026-05-04T10:00", "side": "buy", "quantity": 1, "price": 20000},
    {"time": "2026-05-04T10:05", "side": "sell", "quantity": 1, "price": 20010},
]


def books(j):
    reply = j.call("get_strategy_performance")
    return reply["totals"].get("USD", 0), reply["open_trades"]


def page(j, reply):
    return (j.root / reply["path"]).read_text()


@pytest.mark.parametrize(
    "retry",
    [
        {"reflection": "Patient."},
        {"reflection": "I waited for the level", "tags": ["calm"], "confidence": 0.7, "properties": {"mood": "calm"}},
        {"reflection": None, "market_context": "Quiet"},
        {"symbol": "/nq", "direction": "buy"},
        {"symbol": "NQM6"},
        {"pnl": 200},
        {"stop_price": 19990, "strategy_name": "Scalp"},
        {"entry_price": None, "direction": "sell", "pnl": 200},
    ],
)
@pytest.mark.parametrize("times", [{}, {"timestamp": "2026-05-04T10:05"}])
def test_a_retry_is_known_by_its_figures(j, clock, times, retry):
    first = j.call("remember_trade", **SCALP, **times, reflection="Patient")
    clock.advance(minutes=2)
    again = j.call("remember_trade", **SCALP | times | {"reflection": "Patient"} | retry)
    assert (again["memory_id"], books(j)) == (first["memory_id"], (200, 0))
    assert "Already recorded" in again["note"]


def test_new_words_are_kept_and_a_full_stop_is_not(j):
    j.call("remember_trade", **SCALP, reflection="Patient")
    assert not j.call("remember_trade", **SCALP, reflection="patient.")["committed"]
    assert "Patient\n\nSold too soon." in page(j, j.call("remember_trade", **SCALP, reflection="Sold too soon."))


def test_a_time_may_be_spelled_another_way(j):
    j.call("remember_trade", **SCALP, timestamp="2026-05-04T10:05")
    j.call("remember_trade", **SCALP, exit_timestamp="2026-05-04T12:05:00+02:00")
    assert books(j) == (200, 0)


@pytest.mark.parametrize(
    ("name", "call", "mended", "after"),
    [
        ("remember_trade", SCALP, {"exit_price": 20011}, (220, 0)),
        ("remember_trade", {"symbol": "NQ", "fills": FILLS}, {"exit_price": 20011}, (220, 0)),
        ("store_trade_memory", ENTRY, {"entry_price": 101}, (0, 1)),
    ],
)
def test_a_reworded_retry_does_not_take_back_a_correction(j, name, call, mended, after):
    id = j.call(name, **call, reasoning="Gap")["memory_id"]
    j.call("remember_trade", trade_id=id, **mended)
    assert (j.call(name, **call, reasoning="It held")["memory_id"], books(j)) == (id, after)


def test_a_trade_that_was_closed_by_its_id_and_then_told_whole(j):
    j.call("store_trade_memory", **ENTRY, trade_id="t")
    j.call("remember_trade", trade_id="t", exit_price=110)
    assert j.call("remember_trade", **ENTRY, exit_price=110, reflection="Good.")["memory_id"] == "t"


@pytest.mark.parametrize(
    "second", [{"trade_id": "two"}, {"timestamp": "2026-06-01T14:58"}, {"account": "ira"}, {"exit_price": 20010.25}]
)
def test_two_real_scalps_are_both_recorded(j, second):
    j.call("remember_trade", **SCALP)
    assert "note" not in j.call("remember_trade", **SCALP | second)
    assert books(j)[0] >= 400


def test_a_lookalike_with_another_figure_is_recorded_and_named(j):
    first = j.call("remember_trade", **SCALP, stop_price=19990)["memory_id"]
    assert first in j.call("remember_trade", **SCALP, stop_price=19980)["note"]


def test_where_it_may_be_a_second_trade_it_asks(j, clock):
    j.call("remember_trade", **SCALP, reflection="Bought the first pullback")
    id = j.call("store_trade_memory", **ENTRY, reasoning="Gap")["memory_id"]
    j.call("remember_trade", trade_id=id, exit_price=100)
    assert refused(j, "store_trade_memory", **ENTRY, reasoning="Second try").reason == "ambiguous"
    clock.advance(hours=2)
    assert refused(j, "remember_trade", **SCALP, reflection="Same level, after lunch").reason == "ambiguous"
    assert not j.call("remember_trade", **SCALP, reflection="Bought the first pullback.")["committed"]


@pytest.mark.parametrize("words", [{}, {"reasoning": "Gap"}])
@pytest.mark.parametrize("minutes", [3, 120])
def test_the_same_entry_after_its_trade_has_closed_is_not_dropped(j, clock, words, minutes):
    j.call("store_trade_memory", **ENTRY, **words)
    j.call("remember_trade", symbol="NVDA", exit_price=99)
    clock.advance(minutes=minutes)
    assert refused(j, "store_trade_memory", **ENTRY, **words).reason == "ambiguous"
    j.call("store_trade_memory", **ENTRY, **words, trade_id="second")
    assert books(j) == (-100, 1)


@pytest.mark.parametrize(("name", "call"), [("remember_trade", SCALP), ("store_trade_memory", ENTRY)])
def test_bare_figures_told_again_hours_later_are_asked_about(j, clock, name, call):
    j.call(name, **call)
    clock.advance(hours=2)
    assert refused(j, name, **call).reason == "ambiguous"


def test_a_second_stop_at_the_same_price_is_not_dropped(j, clock):
    j.call("store_trade_memory", **ENTRY)
    j.call("remember_trade", symbol="NVDA", exit_price=99)
    clock.advance(minutes=2)
    j.call("store_trade_memory", **ENTRY, trade_id="second")
    assert "second" in refused(j, "remember_trade", symbol="NVDA", exit_price=99).message
    j.call("remember_trade", trade_id="second", exit_price=99)
    assert books(j) == (-200, 0)


def test_holds_are_told_apart_by_their_words(j):
    ids = {j.call("store_trade_memory", symbol="NQ", direction="hold", reasoning=why)["memory_id"] for why in "ab"}
    assert len(ids) == 2


@pytest.mark.parametrize("first", [{"trade_id": "t"}, {"symbol": "NVDA"}])
@pytest.mark.parametrize("second", [{"trade_id": "t"}, {"symbol": "NVDA"}, {"trade_id": "t", "pnl": 500}])
def test_a_half_exit_repeated_with_a_reflection(j, clock, first, second):
    j.call("store_trade_memory", **ENTRY, trade_id="t", timestamp="2026-05-04T10:00")
    half = {"exit_price": 110, "lot_size": 50}
    j.call("remember_trade", **half, **first)
    again = j.call("remember_trade", **half, **second, reflection="Trimmed.")
    assert "Already recorded" in again["note"] and "Trimmed." in page(j, again)
    clock.advance(minutes=30)
    assert refused(j, "remember_trade", **half, **second, reflection="Too soon?").reason == "ambiguous"
    assert books(j) == (500, 1)
    assert "already had an exit" in j.call("remember_trade", **half, **second)["note"]
    assert books(j) == (1000, 0)


OTHER = {"direction": "short", "entry_price": 21000, "exit_price": 21050, "lot_size": 2, "timestamp": "2026-05-20"}


@pytest.mark.parametrize("opened", [False, True])
@pytest.mark.parametrize(
    ("other", "pnl"),
    [
        (OTHER, -2000),
        (OTHER | {"symbol": None}, -2000),
        (OTHER | {"lot_size": 0.5}, -500),
        ({"entry_price": 21000, "exit_price": 21050, "entry_timestamp": "2026-05-20T09:00"}, 1000),
        ({"symbol": "/ES", "entry_price": 6000, "exit_price": 6001}, 50),
    ],
)
def test_an_id_is_not_reused_for_another_trade_unless_it_is_a_correction(j, opened, other, pnl):
    first = SCALP | {"exit_price": None} if opened else SCALP
    j.call("store_trade_memory", **first, trade_id="t", timestamp="2026-04-01T10:00")
    assert "another trade" in refused(j, "remember_trade", **SCALP | other, trade_id="t").message
    assert j.call("remember_trade", **SCALP | other, trade_id="t", correction=True)["pnl"] == pnl


@pytest.mark.parametrize(
    ("slip", "pnl"),
    [
        ({"entry_price": 20005, "exit_price": 20020}, 300),
        (SCALP | {"direction": "short"}, -200),
        (SCALP | {"lot_size": 2, "fees": 4}, 396),
        (SCALP | {"timestamp": "2026-04-02"}, 200),
    ],
)
def test_a_slip_is_corrected_without_ado(j, slip, pnl):
    j.call("remember_trade", **SCALP, trade_id="t")
    assert j.call("remember_trade", trade_id="t", **slip)["pnl"] == pnl


def test_a_loss_told_after_the_import_of_another_days_gain_is_a_trade_of_its_own(j):
    rows = "time,symbol,side,quantity,price\n2026-05-05 10:00,NQM6,buy,1,20000\n2026-05-05 11:00,NQM6,sell,1,20050\n"
    j.call("import_content", name="a.csv", content=rows)
    j.call("remember_trade", **SCALP | {"entry_price": 20060, "exit_price": 20020}, timestamp="2026-05-04T15:00")
    assert books(j) == (200, 0)


@pytest.mark.parametrize("told", [{}, {"timestamp": "2026-05-04"}, SCALP | {"timestamp": "2026-05-04"}])
def test_figures_that_fit_many_trades_are_asked_about_if_the_words_are_others(j, told):
    told = {"symbol": "NQ", "direction": "long", "pnl": 200} | told
    j.call("remember_trade", **told, reasoning="Opening range breakout")
    assert "Already" in j.call("remember_trade", **told, reasoning="An opening range breakout.")["note"]
    assert refused(j, "remember_trade", **told, reasoning="Afternoon bounce").reason == "ambiguous"
    j.call("remember_trade", **told, reasoning="Afternoon bounce", trade_id="second")
    assert books(j) == (400, 0)


@pytest.mark.parametrize("told_first", [True, False])
@pytest.mark.parametrize(
    ("entry", "exit", "prices", "total"),
    [
        ("05T10:00", "05T11:00", (5002, 5013), 105),
        ("05T10:00", "05T10:10", (5002, 5013), 105),
        ("04T10:00", "04T11:30", (5002, 5013), 105),
        ("05T10:00", "05T11:00", (5000, 5010), 50),
        ("04T14:30", "04T15:00", (5002, 5013), 50),
        ("04T09:40", "04T09:50", (5002, 5013), 50),
        ("05T08:00", "05T08:01", (5002, 5013), 50),
    ],
)
def test_a_trade_held_at_other_times_and_prices_is_not_the_imported_one(j, told_first, entry, exit, prices, total):
    rows = "time,symbol,side,quantity,price\n2026-05-04 14:40,MES,buy,1,5000\n2026-05-04 14:50,MES,sell,1,5010\n"
    told = SCALP | {"symbol": "MES", "entry_price": prices[0], "exit_price": prices[1]}
    steps = [
        lambda: j.call("remember_trade", **told, entry_timestamp=f"2026-05-{entry}", timestamp=f"2026-05-{exit}"),
        lambda: j.call("import_content", name="a.csv", content=rows),
    ]
    for step in steps[:: 1 if told_first else -1]:
        step()
    assert books(j) == (total, 0)


@pytest.mark.parametrize("times", [("2026-05-04T09:00", "2026-05-04"), ("2026-05-04", "2026-05-04T09:00")])
@pytest.mark.parametrize("again", [{}, {"symbol": "MNQ"}, {"entry_price": None, "exit_price": None, "pnl": 1000}])
def test_a_trade_told_once_with_its_time_and_once_with_its_date_is_asked_about(j, times, again):
    told = {"symbol": "MNQM6", "direction": "long", "entry_price": 21_000, "exit_price": 21_100, "lot_size": 5}
    first = j.call("remember_trade", **told, timestamp=times[0])["memory_id"]
    assert first in refused(j, "remember_trade", **told | again, timestamp=times[1]).message
    j.call("remember_trade", **told | again, timestamp=times[1], trade_id="second")
    j.call("remember_trade", **told | again, timestamp="2026-05-05")
    assert j.call("list_trades")["totals"] == {"USD": 3000}


@pytest.mark.parametrize("operation", ["remember_trade", "store_trade_memory"])
@pytest.mark.parametrize("times", [{}, {"timestamp": "2026-05-04T10:05"}])
@pytest.mark.parametrize(
    ("first", "second", "booked"),
    [({}, 196, 200), ({"pnl": 200}, 196, 200), ({"pnl": 196}, 200, 196), ({"fees": 4}, 200, 196)],
)
def test_a_result_told_before_and_after_costs_is_not_counted_twice(j, operation, times, first, second, booked):
    id = j.call(operation, **SCALP, **times, **first)["memory_id"]
    assert id in refused(j, operation, **SCALP, **times, pnl=second).message
    assert books(j) == (booked, 0)
    j.call("remember_trade", trade_id=id, pnl=196)
    assert books(j) == (196, 0)
    j.call(operation, **SCALP, **times, pnl=second, trade_id="another")
    assert books(j) == (196 + second, 0)


@pytest.mark.parametrize("told", [SCALP, {"symbol": "NQ", "exit_price": 20010}])
def test_the_net_of_an_exit_that_was_priced_makes_no_second_trade(j, told):
    j.call("store_trade_memory", **SCALP | {"exit_price": None})
    j.call("remember_trade", symbol="NQ", exit_price=20010)
    refused(j, "remember_trade", **told, pnl=196)
    assert books(j) == (200, 0)


def test_another_strategy_is_another_trade_whatever_its_costs(j):
    j.call("remember_trade", **SCALP, strategy_name="Fade")
    j.call("remember_trade", **SCALP, strategy_name="Break", pnl=196)
    assert books(j) == (396, 0)


AT_TEN, ON_THE_DAY = {"timestamp": "2026-06-01T10:00"}, {"timestamp": "2026-06-01"}
EURO = {"symbol": "EURUSD", "direction": "long", "entry_price": 1.1, "exit_price": 1.102, "lot_size": 1}
NO_PRICES = SCALP | {"entry_price": None, "exit_price": None}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (EURO | {"pnl": 200}, EURO | {"pnl": 196}),
        (SCALP | ON_THE_DAY, SCALP | AT_TEN | {"pnl": 196}),
        (SCALP | AT_TEN, SCALP | ON_THE_DAY | {"pnl": 196}),
        (SCALP | AT_TEN, NO_PRICES | AT_TEN | {"pnl": 196}),
        (NO_PRICES | {"pnl": 200}, SCALP | {"pnl": 196}),
        (SCALP, SCALP | AT_TEN | {"pnl": 196}),
        (SCALP, {"symbol": "NQ", "fills": [fill | {"time": f"2026-06-01{fill['time'][10:]}"} for fill in FILLS]}),
        (NO_PRICES | {"pnl": 200}, SCALP | {"fees": 4}),
        (SCALP, NO_PRICES | {"pnl": 170, "currency": "EUR"}),
        (SCALP, SCALP | {"pnl": 170, "currency": "EUR"}),
    ],
)
def test_a_trade_told_again_with_its_costs_or_its_time_is_asked_about(j, clock, first, second):
    id = j.call("remember_trade", **first)["memory_id"]
    clock.advance(minutes=1)
    assert id in refused(j, "remember_trade", **second).message
    assert books(j) == (200, 0)


@pytest.mark.parametrize(
    "second", [SCALP | {"timestamp": "2026-06-01T10:30", "pnl": 196}, NO_PRICES | AT_TEN | {"pnl": -196}]
)
def test_another_time_or_a_result_beyond_costs_is_another_trade(j, second):
    j.call("remember_trade", **SCALP, **AT_TEN)
    j.call("remember_trade", **second)
    assert books(j) == (200 + second["pnl"], 0)


@pytest.mark.parametrize("costs", [{"fees": 4}, {"pnl": 196}])
@pytest.mark.parametrize("named", [{"trade_id": "t"}, {"symbol": "NQ"}])
@pytest.mark.parametrize("minutes", [1, 45])
def test_the_costs_of_a_part_are_neither_a_second_exit_nor_dropped(j, clock, named, costs, minutes):
    j.call("store_trade_memory", **SCALP | {"exit_price": None, "lot_size": 2}, trade_id="t")
    j.call("remember_trade", **named, exit_price=20010, lot_size=1)
    clock.advance(minutes=minutes)
    part = {"exit_price": 20010, "lot_size": 1, **costs}
    at = refused(j, "remember_trade", **named, **part).message.split("timestamp ")[1].split()[0]
    j.call("remember_trade", trade_id="t", timestamp=at, **part)
    assert books(j) == (196, 1)


@pytest.mark.parametrize("again", [SCALP, NO_PRICES])
def test_the_last_part_told_again_as_a_whole_trade_is_asked_about(j, again):
    id = j.call("store_trade_memory", **SCALP | {"exit_price": None, "lot_size": 2})["memory_id"]
    for price in (20020, 20010):
        j.call("remember_trade", symbol="NQ", exit_price=price, lot_size=1)
    at = refused(j, "remember_trade", **again, pnl=196).message.split("timestamp ")[1].split()[0]
    assert books(j) == (600, 0)
    j.call("remember_trade", trade_id=id, exit_price=20010, lot_size=1, timestamp=at, pnl=196)
    assert books(j) == (596, 0)


def test_stated_fees_leave_a_result_that_is_further_off_to_another_trade(j):
    j.call("remember_trade", **SCALP, fees=4)
    j.call("remember_trade", **NO_PRICES, pnl=180)
    assert books(j) == (376, 0)
