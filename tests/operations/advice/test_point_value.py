"""What the record shows a point to be worth, as check_trade's quantity reveals it."""

import random

import pytest
from support import NOW, refused

from journal_skill.model.errors import JournalError

SETUP = {"direction": "long", "entry_price": 100, "stop_price": 95}
YEN = 150


def start(j, currency):
    j.call("journal_init", currency=currency, starting_equity=1e9)
    rates = {"JPY": f"USD | {YEN}", "EUR": "USD | 0.8"}.get(currency, "EUR | 1.25")
    j.call(
        "write_page",
        path="journal/rates.md",
        content=f"| Date | Currency | Rate |\n|-|-|-|\n| {NOW.date()} | {rates} |",
    )


def tell(j, symbol, exit_price, pnl, lot_size=10, **more):
    j.call(
        "remember_trade",
        **{"symbol": symbol, "direction": "long", "entry_price": 100, "exit_price": exit_price},
        **{"pnl": pnl, "lot_size": lot_size, "trade_id": f"{symbol}-{exit_price}-{pnl}", **more},
    )


def point(j, symbol, **more):
    """As it was sized. If there is no quantity, the reasons."""
    advice = j.call("check_trade", symbol=symbol, **SETUP, **more)
    return advice["risk"]["amount"] / 5 / advice["quantity"] if advice["quantity"] else " ".join(advice["reasons"])


@pytest.mark.parametrize(("symbol", "lots", "true"), [("NVDA", 10, 1), ("MESZ29", 1, 5)])
def test_unstated_costs_do_not_make_a_known_point_cheaper(j, symbol, lots, true):
    start(j, "USD")
    for n in range(1, 5):
        tell(j, symbol, 100.5, n / 10, lots)
        assert point(j, symbol) == pytest.approx(true, rel=1e-3)


def test_it_takes_three_results_to_lower_a_point(j):
    start(j, "USD")
    for n, move in enumerate((10, 20, 30), 1):
        tell(j, "VOD", 100 + move, move * 1000, 100_000, fees=0)
        assert (point(j, "VOD") == pytest.approx(0.01, rel=1e-3)) if n == 3 else "give multiplier" in point(j, "VOD")


def test_a_small_gain_with_no_fees_does_not_price_a_lot(j):
    start(j, "USD")
    tell(j, "XAUUSD", 100.1, 3, 1)
    assert "give multiplier" in point(j, "XAUUSD")
    tell(j, "XAUUSD", 110, 993, 1)
    assert point(j, "XAUUSD") == pytest.approx(100, rel=1e-3)


@pytest.mark.parametrize(
    ("operation", "told"),
    [
        ("store_trade_memory", {"direction": "hold"}),
        ("store_trade_memory", SETUP | {"lot_size": 10}),
        ("remember_trade", {"direction": "long", "pnl_r": 1}),
        ("remember_trade", {"direction": "long", "pnl": 5000}),
        ("remember_trade", {"direction": "long", "pnl": 5000, "lot_size": 10, "currency": "JPY"}),
        ("remember_trade", {"direction": "long", "pnl": 5000, "symbol": "NVDA290216C00100000"}),
    ],
)
def test_a_page_that_does_not_show_a_shares_currency_does_not_settle_it(j, operation, told):
    start(j, "JPY")
    j.call(operation, **{"symbol": "NVDA"} | told)
    assert "give currency" in point(j, "NVDA")
    assert point(j, "NVDA", currency="USD") == pytest.approx(YEN, rel=1e-3)


def test_a_result_in_another_currency_is_not_taken_for_a_share_in_dollars(j):
    start(j, "USD")
    j.call("remember_trade", symbol="SAP", direction="long", pnl=50, currency="EUR")
    assert "give currency" in point(j, "SAP")


@pytest.mark.parametrize("asked", [{}, {"currency": "USD"}])
def test_a_loss_in_the_accounts_currency_shows_the_point_in_it(j, asked):
    start(j, "JPY")
    j.call("remember_trade", symbol="KO", direction="long", pnl=1e6)
    tell(j, "NVDA", 97, -30 * YEN, fees=0, currency="JPY")
    assert point(j, "NVDA", **asked) == pytest.approx(YEN, rel=1e-3)


def test_an_open_share_with_no_currency_is_risked_in_that_of_its_other_trades(j):
    start(j, "JPY")
    j.call("store_trade_memory", symbol="NVDA", **SETUP, lot_size=10, currency="USD")
    j.call("store_trade_memory", symbol="NVDA", **SETUP, lot_size=4)
    assert j.call("get_agent_state")["open_risk"] == 14 * 5 * YEN


@pytest.mark.parametrize("seed", range(24))
def test_however_a_true_history_is_told_no_size_is_much_too_large(j, seed):
    rng = random.Random(seed)
    home, rate = rng.choice([("USD", 1), ("EUR", 0.8), ("JPY", YEN)])
    symbol, dollars, cost = rng.choice([("NVDA", 1, 0.01), ("MESZ29", 5, 1.3), ("XAUUSD", 100, 1.5)])
    start(j, home)
    j.call("remember_trade", symbol="KO", direction="long", pnl=1e7, pnl_r=50)
    for _ in range(6):
        move, lots = rng.choice([-5, -1, -0.25, 0.25, 0.5, 1, 5, 20]), rng.randrange(1, 200)
        fees = round((1 + lots * cost) * rate, 2)
        more = {name: value for name, value in {"fees": fees, "currency": home}.items() if rng.random() < 0.4}
        figures = j, symbol, 100 + move, round(move * lots * dollars * rate - fees, 2), lots
        try:
            tell(*figures, **more)
        except JournalError as question:
            assert question.reason == "needs_currency"
            tell(*figures, **more | {"currency": home})
        sized = point(j, symbol)
        assert "For a quantity, give" in sized if isinstance(sized, str) else sized >= 0.85 * dollars * rate


@pytest.mark.parametrize("asked", [{}, {"currency": "USD"}, {"currency": "JPY"}, {"multiplier": 5}])
def test_a_future_is_sized_in_its_own_currency_whatever_its_results_were_in(j, asked):
    start(j, "JPY")
    tell(j, "MESZ29", 120, 20 * 5 * 110, 1, fees=0, currency="JPY")
    assert point(j, "MESZ29", **asked) == pytest.approx(5 * YEN, rel=1e-3)


@pytest.mark.parametrize("asked", [{}, {"currency": "USD"}, {"multiplier": 100}])
def test_a_round_lot_is_sized_at_todays_rate(j, asked):
    start(j, "JPY")
    tell(j, "XAUUSD", 120, 20 * 100 * 140, 1, fees=0)
    assert point(j, "XAUUSD", **asked) == pytest.approx(100 * YEN, rel=1e-3)


@pytest.mark.parametrize(
    ("symbol", "asked", "why"),
    [
        ("ESZ29", {"multiplier": 12.5}, "makes 50 USD"),
        ("AAPL290216C00250000", {"multiplier": 1}, "makes 100 USD"),
        ("EURUSD", {"multiplier": 10}, "the value of a pip"),
        ("XAUUSD", {"multiplier": 100, "currency": "EUR"}, "a point's value in USD"),
    ],
)
def test_a_multiplier_that_the_symbol_contradicts_is_refused(j, symbol, asked, why):
    start(j, "USD")
    assert why in refused(j, "check_trade", symbol=symbol, **SETUP, **asked).message


def test_a_pair_is_converted_at_its_own_price(j):
    start(j, "USD")
    assert point(j, "USDJPY", multiplier=100_000) == pytest.approx(100_000 / SETUP["entry_price"], rel=1e-3)


def test_a_bare_root_that_is_the_future_is_sized_in_whole_contracts(j):
    j.call("journal_init", starting_equity=130_000)
    assert j.call("check_trade", symbol="ES", **SETUP, multiplier=50)["quantity"] == 2
    tell(j, "ES", 110, 500, 1, fees=0)
    assert j.call("check_trade", symbol="ES", **SETUP)["quantity"] == 2


@pytest.mark.parametrize("symbol", ["US30", "VOD.L", "XAUUSD"])
def test_a_multiplier_that_may_be_in_either_currency_is_asked_about(j, symbol):
    start(j, "JPY")
    assert "give currency" in point(j, symbol, multiplier=1)
    assert point(j, symbol, multiplier=1, currency="USD") == pytest.approx(YEN, rel=1e-3)


def test_results_of_different_moves_that_agree_price_a_lot_and_a_scratch_does_not(j):
    start(j, "USD")
    for move in (0.08, -0.005, 0.07):
        tell(j, "XAUUSD", 100 + move, round(100 * move - 0.7, 2), 1)
    assert "give multiplier" in point(j, "XAUUSD")
    tell(j, "XAUUSD", 100.17, 16.3, 1)
    assert point(j, "XAUUSD") == pytest.approx(100, rel=1e-3)


def test_a_share_in_pence_is_sized_by_its_currency_alone(j):
    start(j, "GBP")
    assert "give currency" in point(j, "TSCO.L")
    assert point(j, "TSCO.L", currency="GBX") == pytest.approx(0.01, rel=1e-3)
    assert "1 GBX" in refused(j, "check_trade", symbol="TSCO.L", **SETUP, currency="GBX", multiplier=0.01).message


def test_a_namesake_does_not_price_another_instrument(j):
    start(j, "USD")
    tell(j, "CL", 101, 10, multiplier=1)
    assert point(j, "/CL") == pytest.approx(1000, rel=1e-2)
    j.call(
        "remember_trade", symbol="BP", direction="long", entry_price=1200, exit_price=1210, lot_size=9, currency="GBX"
    )
    assert "give currency" in point(j, "BP")


def test_lots_that_differ_between_accounts_are_asked_about(j):
    start(j, "USD")
    for account, size, exits in (("A", 100, [101]), ("B", 1, [102, 103])):
        for price in exits:
            tell(j, "XAUUSD", price, (price - 100) * size, 1, multiplier=size, account=account)
    assert "give multiplier" in point(j, "XAUUSD")


def test_a_bought_option_with_no_stop_is_sized_by_its_premium(j):
    j.call("journal_init", currency="USD", starting_equity=1_000_000)
    put = {"symbol": "AAPL290216P00250000", "entry_price": 2.5}
    bought = j.call("check_trade", **put, direction="long")
    assert bought["quantity"] == bought["risk"]["amount"] // 250 > 0
    assert "whole premium" in " ".join(bought["reasons"])
    assert j.call("check_trade", **put, direction="short")["quantity"] is None
    assert j.call("check_trade", symbol="AAPL", direction="long", entry_price=2.5)["quantity"] is None


def in_parts(j, symbol, exits, size, **entry):
    j.call("remember_trade", symbol="KO", direction="long", pnl=1e6, pnl_r=50)
    j.call("store_trade_memory", symbol=symbol, **SETUP, lot_size=size, trade_id="t", **entry)
    for price, lots, pnl, fees in exits:
        j.call("remember_trade", trade_id="t", exit_price=price, lot_size=lots, pnl=pnl, fees=fees)


@pytest.mark.parametrize(
    ("exits", "entry"),
    [
        ([(100.02, 1, 1.3, None), (100.03, 1, 2.3, None), (100.01, 1, 0.3, 0.7)], {}),
        ([(100.02, 1, 1.2, None), (100.03, 1, 2.2, None), (100.01, 1, 0.2, None)], {"fees": 0.3}),
        ([(100.02, 1, 1.3, None), (99.97, 1, -3.7, None), (99.99, 1, -1.7, 0.7)], {}),
    ],
)
def test_fees_of_some_fills_are_not_taken_for_all_the_costs(j, exits, entry):
    start(j, "USD")
    in_parts(j, "XAUUSD", exits, 3, **entry)
    assert "give multiplier" in point(j, "XAUUSD")


def test_the_stated_fees_of_an_open_trades_exits_count(j):
    start(j, "USD")
    in_parts(j, "XAUUSD", [(100.2, 1, 13, 7), (100.3, 1, 23, 7)], 3)
    assert point(j, "XAUUSD") == pytest.approx(100, rel=1e-3)


@pytest.mark.parametrize("last_fees", [None, 10])
def test_each_exit_of_a_share_may_have_cost_a_commission(j, last_fees):
    start(j, "USD")
    in_parts(j, "NVDA", [(99.5, 10, -15, None), (99.6, 10, -14, None), (99.4, 10, -16, None)], 50)
    j.call("remember_trade", trade_id="t", exit_price=99, pnl=-30, fees=last_fees)
    assert point(j, "NVDA") == pytest.approx(1, rel=1e-3)
    assert not j.call("get_strategy_performance").get("doubtful")


def test_a_loss_near_a_round_lots_shows_that_lot_only_in_the_currency_of_its_prices(j):
    start(j, "USD")
    j.call("remember_trade", symbol="KO", direction="long", pnl=1e6, pnl_r=50)
    tell(j, "XAUUSD", 99.99, -1.15, 1)
    assert point(j, "XAUUSD") == pytest.approx(100, rel=1e-3)
    tell(j, "XAGUSD", 99.99, -1.15, 1, currency="EUR")
    assert "give multiplier" in point(j, "XAGUSD")
