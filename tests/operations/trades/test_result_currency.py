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
    assert result(j, **told, pnl=-82) == (-82, "EUR")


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
    opened(j, "NVDA", 100, 200)
    assert result(j, trade_id="t", exit_price=110, lot_size=100, pnl=798) == (798, "EUR")
    assert "has realised 798 EUR" in refused(j, "remember_trade", trade_id="t", currency="USD").message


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
