"""No figure outlives the one that it followed from."""

import pytest
from books import calendar_days
from support import refused


def closed(j, symbol, entry, exit, **more):
    told = {"symbol": symbol, "direction": "long", "entry_price": entry, "exit_price": exit, "lot_size": 1}
    return j.call("remember_trade", **told | more, trade_id="t")


def opened(j, **more):
    told = {"symbol": "AAPL", "direction": "long", "entry_price": 100, "lot_size": 200}
    j.call("store_trade_memory", **told | more, trade_id="t", timestamp="2026-05-01T10:00")


def amend(j, **changes):
    return j.call("remember_trade", trade_id="t", **changes)


def sold(j, day, price, **more):
    return amend(j, exit_price=price, timestamp=f"2026-05-{day:02}T10:00", **more)


@pytest.mark.parametrize(
    ("was", "more", "right", "result"),
    [
        ("ES", {"multiplier": 50}, {"symbol": "MES"}, (50, "USD")),
        ("ES", {"multiplier": 50, "pnl": 496}, {"symbol": "MES"}, (46, "USD")),
        ("XAUUSD", {"multiplier": 100}, {"symbol": "MGC"}, (100, "USD")),
        ("GC", {"multiplier": 100}, {"symbol": "MGC"}, (100, "USD")),
        ("XAUUSD", {"multiplier": 100}, {"symbol": "GC"}, (1000, "USD")),
        ("/ES", {}, {"symbol": "ES"}, (500, "USD")),
        ("US300", {"multiplier": 2}, {"symbol": "US30"}, (20, "USD")),
        ("MNQM6", {"multiplier": 1.7, "currency": "EUR"}, {"symbol": "MNQU6"}, (17, "EUR")),
        ("FDXM", {}, {"symbol": "MNQ"}, (20, "USD")),
        ("FDXM", {}, {"symbol": "MNQ", "multiplier": 2}, (20, "USD")),
        ("MNQ", {}, {"symbol": "FDXM"}, (50, "EUR")),
        ("NQ", {"pnl": 17, "currency": "EUR"}, {"symbol": "MNQ"}, (17, "EUR")),
    ],
)
def test_a_corrected_symbol_brings_its_point_and_its_currency(j, was, more, right, result):
    closed(j, was, 5000, 5010, **more)
    reply = amend(j, **right)
    assert (reply["pnl"], reply["currency"]) == result


def test_a_futures_multiplier_does_not_pass_to_a_symbol_that_has_none(j):
    closed(j, "GC", 3000, 3010, multiplier=100)
    assert "Give pnl" in refused(j, "remember_trade", trade_id="t", symbol="XAUUSD").message
    assert amend(j, symbol="XAUUSD", multiplier=1)["pnl"] == 10


@pytest.mark.parametrize(("currency", "rate"), [("EUR", 0.86), ("JPY", 150)])
@pytest.mark.parametrize(
    ("symbol", "more"),
    [
        ("MES", {"stop_price": 4990}),
        ("MES", {"stop_price": 4990, "fees": 5}),
        ("MES", {"pnl_r": 2}),
        ("NVDA", {"stop_price": 4990}),
        ("XAUUSD", {"stop_price": 4990, "multiplier": 100}),
    ],
)
def test_a_result_told_again_in_another_currency_keeps_its_r(j, symbol, more, currency, rate):
    first = closed(j, symbol, 5000, 5010, **more)
    pnl = round(first["pnl"] * rate, 2)
    reply = amend(j, pnl=pnl, currency=currency)
    assert (reply["pnl"], reply["currency"], reply["pnl_r"]) == (pnl, currency, first["pnl_r"])


def test_dollars_from_a_contracts_prices_are_not_renamed(j):
    closed(j, "MES", 5000, 5010)
    assert "pnl in EUR" in refused(j, "remember_trade", trade_id="t", currency="EUR").message


@pytest.mark.parametrize(("symbol", "pnl"), [("MES", 43), ("BMW", 10)])
def test_a_currency_that_was_misnamed_is_renamed(j, symbol, pnl):
    closed(j, symbol, 5000, 5010, pnl=pnl, stop_price=4990)
    reply = amend(j, currency="EUR")
    assert (reply["pnl"], reply["currency"], reply["pnl_r"]) == (pnl, "EUR", 1)


ENTRY_AT_101 = {"time": "2026-05-01T10:00", "side": "buy", "quantity": 200, "price": 101}


@pytest.mark.parametrize("right", [{"entry_price": 101}, {"fills": [ENTRY_AT_101], "correction": True}])
@pytest.mark.parametrize("after_the_close", [False, True])
def test_a_told_net_follows_a_corrected_entry(j, right, after_the_close):
    opened(j)
    sold(j, 4, 105, lot_size=100, pnl=498)
    steps = [lambda: amend(j, **right), lambda: sold(j, 5, 110)]
    for step in steps[:: -1 if after_the_close else 1]:
        step()
    assert calendar_days(j, "2026-05") == {"2026-05-04": 398, "2026-05-05": 900}


def test_a_told_net_follows_a_corrected_symbol(j):
    opened(j, symbol="NQ", lot_size=2)
    sold(j, 4, 110, lot_size=1, pnl=198)
    assert amend(j, symbol="MNQ")["realised_pnl"] == 18


EXIT_WITH_FEES = {"time": "2026-05-04T10:00", "side": "sell", "quantity": 100, "price": 105, "fees": 10}


@pytest.mark.parametrize("symbol", ["AAPL", "US30"])
@pytest.mark.parametrize("costs", [{"fees": 10}, {"fills": [EXIT_WITH_FEES]}])
def test_fees_that_a_told_net_held_do_not_come_off_again(j, symbol, costs):
    opened(j, symbol=symbol)
    sold(j, 4, 105, lot_size=100, pnl=490)
    assert amend(j, **costs)["realised_pnl"] == amend(j, **costs)["realised_pnl"] == 490
    assert amend(j, fees=12)["realised_pnl"] == 488


def test_nor_do_they_once_the_trade_is_closed(j):
    opened(j, fees=2)
    sold(j, 4, 105, lot_size=100, pnl=490)
    assert sold(j, 5, 110)["pnl"] == amend(j, fees=11)["pnl"] == 1489


@pytest.mark.parametrize(
    ("answer", "pnl"), [({"pnl": 197}, 157), ({"pnl": 157, "fees": 3}, 157), ({"pnl": 157, "fees": 43}, 117)]
)
def test_a_last_exit_with_what_looks_like_the_whole_net_is_asked_about(j, answer, pnl):
    opened(j)
    sold(j, 4, 99.6, lot_size=100)
    assert "give pnl 197" in refused(j, "remember_trade", trade_id="t", exit_price=102, pnl=157).message
    assert sold(j, 5, 102, **answer)["pnl"] == pnl


def test_so_it_is_without_a_multiplier(j):
    opened(j, symbol="EURUSD", entry_price=1.1, lot_size=2)
    sold(j, 4, 1.102, lot_size=1, pnl=196)
    assert "give pnl 296" in refused(j, "remember_trade", trade_id="t", exit_price=1.103, pnl=492).message
    assert sold(j, 5, 1.103, pnl=296)["pnl"] == 492


@pytest.mark.parametrize(
    ("symbol", "prices", "size", "pnl", "r"),
    [
        ("EURUSD", (1.1, 1.09995, 1.099), 1, -12, -0.12),
        ("EURUSD", (1.1, 1.1001, 1.099), 1, 3, 0.03),
        ("EURUSD", (1.1, 1.10003, 1.099), 1, -4, -0.04),
        ("EURUSD", (1.1, 1.099, 1.099), 1, -107, -1.07),
        ("USDJPY", (150, 149.9, 149.9), 1, -73.71, -1.105),
        ("EURUSD", (1.1, 1.1001, 1.099), 1, 1, 0.1),
        ("EURUSD", (1.1, 1.102, 1.099), 1, 20, 2),
        ("EURUSD", (1.1, 1.1001, 1.099), 10_000, 1, 0.1),
    ],
)
def test_r_is_net_of_costs_where_the_result_bears_out_standard_lots(j, symbol, prices, size, pnl, r):
    entry, exit, stop = prices
    assert closed(j, symbol, entry, exit, stop_price=stop, lot_size=size, pnl=pnl, currency="USD")["pnl_r"] == r
