"""A result that may be in the account's money or in the currency of the prices."""

import pytest
from support import refused

DOLLARS = {"USD": 1, "EUR": 1.25, "GBP": 1.6}
ENTRY = {"direction": "long", "timestamp": "2026-05-04T10:00"}


def start(j, home):
    j.call("journal_init", currency=home, starting_equity=100_000)
    rates = [f"| 2026-05-01 | {name} | {worth / DOLLARS[home]} |" for name, worth in DOLLARS.items() if name != home]
    j.call("write_page", path="journal/rates.md", content="\n".join(["| Date | Currency | Rate |", "|-|-|-|", *rates]))


def opened(j, symbol, price, size, **more):
    j.call("store_trade_memory", **ENTRY, symbol=symbol, entry_price=price, lot_size=size, trade_id="t", **more)


def result(j, **told):
    reply = j.call("remember_trade", **told)
    return reply.get("pnl", reply.get("realised_pnl")), reply["currency"]


@pytest.mark.parametrize("answer", ["EUR", "USD"])
@pytest.mark.parametrize("parts", [1, 2])
def test_a_small_result_that_fits_euros_and_dollars_is_asked_about(j, answer, parts):
    start(j, "EUR")
    opened(j, "NVDA", 100, 10 * parts, currency="USD")
    exit = {"trade_id": "t", "exit_price": 98, "lot_size": 10, "pnl": -26}
    assert "may be in EUR or in USD" in refused(j, "remember_trade", **exit).message
    assert result(j, **exit, currency=answer) == (-26, answer)


@pytest.mark.parametrize(("pnl", "currency"), [(-2004, "USD"), (-1604, "EUR")])
def test_a_large_result_shows_its_currency(j, pnl, currency):
    start(j, "EUR")
    opened(j, "NVDA", 100, 100, currency="USD")
    assert result(j, trade_id="t", exit_price=80, pnl=pnl) == (pnl, currency)


def test_the_currency_of_the_prices_beside_a_result_in_the_accounts_is_asked_about(j):
    start(j, "EUR")
    told = ENTRY | {"symbol": "NVDA", "entry_price": 100, "exit_price": 105, "lot_size": 10, "pnl": 39}
    assert "USD with fees 11" in refused(j, "remember_trade", **told, currency="USD").message
    assert result(j, **told, currency="USD", fees=11) == (39, "USD")
    assert result(j, **told, currency="EUR", trade_id="other") == (39, "EUR")


def test_a_futures_net_in_dollars_is_not_taken_for_the_accounts_euros(j):
    start(j, "EUR")
    told = ENTRY | {"symbol": "MESM6", "entry_price": 5800, "exit_price": 5790, "lot_size": 2}
    assert result(j, **told, pnl=-102.6, trade_id="t") == (-102.6, "USD")
    assert refused(j, "remember_trade", **told | {"exit_price": 5796}, pnl=-42.6).reason == "needs_currency"
    assert result(j, **told, pnl=-82, trade_id="other") == (-82, "EUR")


@pytest.mark.parametrize("answer", ["GBP", "USD"])
def test_a_result_of_prices_in_pence_may_be_in_pounds_or_in_the_accounts_money(j, answer):
    start(j, "USD")
    opened(j, "VOD", 75, 4000, currency="GBX")
    exit = {"trade_id": "t", "exit_price": 74.5, "pnl": -52}
    assert refused(j, "remember_trade", **exit).reason == "needs_currency"
    assert result(j, **exit, currency=answer) == (-52, answer)


def test_a_scratch_that_cost_pounds_is_not_taken_for_pence(j):
    start(j, "GBP")
    opened(j, "VOD", 75, 6000, currency="GBX")
    assert result(j, trade_id="t", exit_price=75.04, pnl=-26.38) == (-26.38, "GBP")


@pytest.mark.parametrize("naming", [{"trade_id": "t"}, {"symbol": "VOD"}])
def test_pounds_told_with_an_exit_leave_the_prices_in_pence(j, naming):
    start(j, "GBP")
    opened(j, "VOD", 70, 2000, currency="GBX", stop_price=65)
    assert result(j, **naming, exit_price=75, lot_size=1000, pnl=44, currency="GBP") == (44, "GBP")
    assert j.call("get_agent_state")["open_risk"] == 50
    assert result(j, trade_id="t", exit_price=80) == (144, "GBP")


def test_pounds_with_no_result_are_asked_about(j):
    start(j, "GBP")
    opened(j, "VOD", 70, 1000, currency="GBX")
    assert "are in pence" in refused(j, "remember_trade", trade_id="t", exit_price=75, currency="GBP").message


def test_a_result_in_euros_is_not_added_to_an_exit_in_dollars(j):
    start(j, "EUR")
    opened(j, "NVDA", 100, 200, currency="USD")
    result(j, trade_id="t", exit_price=110, lot_size=100)
    assert "kept in USD" in refused(j, "remember_trade", trade_id="t", exit_price=120, pnl=1598, currency="EUR").message
    assert result(j, trade_id="t", exit_price=120) == (3000, "USD")


def test_naming_the_currency_of_the_prices_does_not_relabel_an_exit_in_euros(j):
    start(j, "EUR")
    opened(j, "NVDA", 100, 200, stop_price=90)
    assert result(j, trade_id="t", exit_price=110, lot_size=100, pnl=798) == (798, "EUR")
    assert result(j, trade_id="t", currency="USD") == (798, "EUR")
    assert j.call("get_agent_state")["open_risk"] == 800
    assert result(j, trade_id="t", exit_price=120, pnl=1598) == (2396, "EUR")


def test_a_result_that_is_corrected_to_the_brokers_may_be_in_the_accounts_money(j):
    start(j, "EUR")
    opened(j, "NVDA", 100, 100, currency="USD")
    assert result(j, trade_id="t", exit_price=110) == (1000, "USD")
    assert result(j, trade_id="t", pnl=798) == (798, "EUR")


def test_a_share_whose_result_rules_out_dollars_is_not_priced_in_them(j):
    start(j, "USD")
    told = ENTRY | {"symbol": "VOD", "entry_price": 75, "lot_size": 4000}
    assert result(j, **told, exit_price=77, pnl=110) == (110, "USD")
    assert refused(j, "remember_trade", **told, exit_price=78).reason == "needs_currency"
    sized = j.call("check_trade", symbol="VOD", entry_price=75, stop_price=70)
    assert sized["quantity"] is None and "give currency" in " ".join(sized["reasons"])


@pytest.mark.parametrize("operation", ["check_trade", "store_trade_memory"])
def test_a_converted_multiplier_is_not_taken_for_one_in_the_currency_of_the_prices(j, operation):
    start(j, "EUR")
    told = {"symbol": "XAUUSD", "direction": "long", "entry_price": 3000, "stop_price": 2990, "lot_size": 1}
    assert "Give multiplier 100" in refused(j, operation, **told, multiplier=80, currency="USD").message
    j.call(operation, **told, multiplier=80, currency="EUR")


def equity(j):
    return j.call("get_agent_state")["current_equity"]


@pytest.mark.parametrize("exit", [{}, {"currency": "EUR"}, {"lot_size": 50, "pnl": 398}])
def test_a_shares_currency_outlasts_a_result_in_the_accounts(j, exit):
    start(j, "EUR")
    opened(j, "AAPL", 200, 100, currency="USD", stop_price=190)
    assert (
        result(j, **{"trade_id": "t", "exit_price": 210, "pnl": 798, "timestamp": "2026-05-04T15:00"} | exit)[1]
        == "EUR"
    )
    sized = j.call("check_trade", symbol="AAPL", entry_price=200, stop_price=190)
    assert sized["quantity"] == sized["risk"]["amount"] // 8 > 0
    next = ENTRY | {"symbol": "AAPL", "entry_price": 205, "lot_size": 10, "trade_id": "next"}
    assert "note" not in j.call("store_trade_memory", **next, stop_price=195)
    assert j.call("get_agent_state")["open_risk"] == 80 + 8 * exit.get("lot_size", 0)
    assert result(j, trade_id="next", exit_price=195) == (-100, "USD")


def test_a_share_in_pence_is_remembered_in_a_dollar_account(j):
    start(j, "USD")
    opened(j, "VOD", 70, 10_000, currency="GBX")
    assert result(j, trade_id="t", exit_price=80, pnl=1580) == (1580, "USD")
    sized = j.call("check_trade", symbol="VOD", entry_price=75, stop_price=70)
    assert sized["quantity"] == pytest.approx(sized["risk"]["amount"] / 5 / 0.016, abs=1)
    assert result(j, **ENTRY, symbol="VOD", entry_price=75, exit_price=76, lot_size=100) == (100, "GBX")


@pytest.mark.parametrize(
    ("home", "symbol", "size", "pnl", "quoted"),
    [("GBP", "VOD.L", 10_000, 490, "GBX"), ("EUR", "AAPL", 200, 798, "USD")],
)
def test_naming_the_currency_of_the_prices_later_leaves_the_result(j, home, symbol, size, pnl, quoted):
    start(j, home)
    opened(j, symbol, 70, size)
    result(j, trade_id="t", exit_price=75, pnl=pnl)
    assert result(j, trade_id="t", currency=quoted) == (pnl, home)
    assert equity(j) == 100_000 + pnl and not j.call("get_strategy_performance").get("doubtful")
    assert j.call("check_trade", symbol=symbol, entry_price=70, stop_price=65)["quantity"]
    assert "Give pnl too" in refused(j, "remember_trade", trade_id="t", lot_size=1.1 * size).message


def test_a_result_that_was_in_the_currency_of_the_prices_is_relabelled(j):
    start(j, "EUR")
    opened(j, "AAPL", 70, 200)
    result(j, trade_id="t", exit_price=75, pnl=998)
    assert result(j, trade_id="t", currency="USD") == (998, "USD")


@pytest.mark.parametrize(("symbol", "size", "more"), [("AAPL", 100, {"currency": "USD"}), ("MESM6", 20, {})])
def test_a_result_with_no_exit_price_has_its_r_at_the_days_rate(j, symbol, size, more):
    start(j, "EUR")
    opened(j, symbol, 200, size, stop_price=190, **more)
    if more:
        assert "may be in USD or in EUR" in refused(j, "remember_trade", trade_id="t", pnl=-800).message
    assert j.call("remember_trade", trade_id="t", pnl=-800, currency="EUR")["pnl_r"] == -1
    assert j.call("remember_trade", trade_id="t", exit_price=190)["pnl_r"] == -1
    assert equity(j) == 99_200 and not j.call("get_strategy_performance").get("doubtful")


@pytest.mark.parametrize("exit", [{}, {"fees": 10}, {"currency": "GBP"}, {"fees": 10, "currency": "GBP"}])
def test_an_entrys_fees_in_pence_are_part_of_a_net_in_pounds(j, exit):
    start(j, "GBP")
    entry = ENTRY | {"symbol": "LLOY.L", "entry_price": 60, "lot_size": 10_000, "currency": "GBX"}
    assert "look like GBP" in refused(j, "store_trade_memory", **entry, fees=10).message
    opened(j, "LLOY.L", 60, 10_000, currency="GBX", fees=1000, stop_price=55)
    reply = j.call("remember_trade", trade_id="t", exit_price=65, pnl=480, **exit)
    assert (reply["pnl"], reply["currency"], reply["pnl_r"]) == (480, "GBP", 0.96)


@pytest.mark.parametrize(("pnl", "currency"), [(798.2, "EUR"), (998, "USD")])
def test_a_nets_currency_is_known_with_fees_on_both_sides(j, pnl, currency):
    start(j, "EUR")
    opened(j, "AAPL", 200, 100, currency="USD", fees=1)
    assert result(j, trade_id="t", exit_price=210, pnl=pnl, fees=1, timestamp="2026-05-04T15:00") == (pnl, currency)


def test_a_fee_that_is_a_little_out_does_not_change_the_currency(j):
    j.call("journal_init", currency="EUR")
    j.call("write_page", path="journal/rates.md", content="| Date | Currency | Rate |\n|-|-|-|\n|2026-05-01|USD|0.93|")
    opened(j, "AAPL", 200, 100, currency="USD")
    assert result(j, trade_id="t", exit_price=210, pnl=997, fees=1) == (997, "USD")


def test_a_currency_that_is_told_with_an_exit_is_not_asked_about_again(j):
    start(j, "EUR")
    opened(j, "MESM6", 6000, 1)
    assert result(j, trade_id="t", exit_price=6004, pnl=16, currency="USD") == (16, "USD")
