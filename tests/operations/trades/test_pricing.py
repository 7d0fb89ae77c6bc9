"""The currency and the multiplier of a trade that leaves them out."""

from itertools import count

import pytest

from journal_skill import Journal
from journal_skill.model.errors import JournalError


class Trader:
    def __init__(self, root, currency):
        self.call, self.days = Journal(root).call, count(2)
        self.call("journal_init", currency=currency, timezone="America/New_York", starting_equity=50_000)

    def when(self):
        return f"2026-03-{next(self.days):02}T10:00"

    def traded(self, symbol, entry, exit, size, **more):
        figures = {"entry_price": entry, "exit_price": exit, "lot_size": size, "timestamp": self.when()}
        reply = self.call("remember_trade", symbol=symbol, direction="long", **figures | more)
        return reply["pnl"], reply["currency"]

    def opened(self, symbol, entry, size, **more):
        figures = {"entry_price": entry, "lot_size": size, "timestamp": self.when(), "trade_id": "t"}
        return self.call("store_trade_memory", symbol=symbol, direction="long", **figures | more)

    def exited(self, price, **more):
        reply = self.call("remember_trade", trade_id="t", exit_price=price, timestamp=self.when(), **more)
        return reply.get("pnl", reply.get("realised_pnl")), reply["currency"]

    def asked(self, *figures, **more):
        with pytest.raises(JournalError) as refusal:
            self.traded(*figures, **more)
        return refusal.value.reason

    def doubtful(self):
        return self.call("get_strategy_performance").get("doubtful")


@pytest.fixture
def trader(tmp_path):
    return lambda currency="USD": Trader(tmp_path / "journal", currency)


@pytest.mark.parametrize(
    ("home", "figures", "multiplier", "result"),
    [
        ("USD", ("USDJPY", 150, 150.5, 1), 100_000, (50_000, "JPY")),
        ("USD", ("USDJPY", 150, 150.5, 1), 664, (332, "USD")),
        ("JPY", ("ES", 5000, 5010, 1), 50, (500, "USD")),
        ("JPY", ("XAUUSD", 3000, 3010, 1), 100, (1000, "USD")),
        ("USD", ("7203.T", 2800, 2900, 100), 1, (10_000, "JPY")),
        ("USD", ("ETHBTC", 0.03, 0.031, 10), 1, (0.01, "BTC")),
        ("EUR", ("GER40", 20_000, 20_010, 1), 1, (10, "EUR")),
    ],
)
def test_a_contracts_own_size_gives_a_result_in_its_currency(trader, home, figures, multiplier, result):
    t = trader(home)
    assert t.traded(*figures, multiplier=multiplier) == result
    t.opened(figures[0], figures[1], figures[3], account="other")
    assert t.exited(figures[2], multiplier=multiplier) == result


@pytest.mark.parametrize(
    ("symbol", "currency"), [("VOD.L", "GBX"), ("US30", "GBP"), ("US30", "USD"), ("USDJPY", "GBP")]
)
def test_a_point_that_may_be_in_two_currencies_is_asked_about_once(trader, symbol, currency):
    t = trader("GBP")
    stake = 100 if symbol == "USDJPY" else 1
    assert t.asked(symbol, 70, 75, 10, multiplier=stake) == "needs_currency"
    t.traded(symbol, 70, 75, 10, multiplier=stake, currency=currency)
    assert t.traded(symbol, 70, 76, 10, multiplier=stake) == (60 * stake, currency)
    assert t.traded(symbol, 70, 77, 10) == (70 * stake, currency)


def test_a_standard_lot_is_not_taken_for_the_accounts_money(trader):
    assert trader().traded("USDJPY", 150, 150.5, 1, multiplier=100_000, currency="USD") == (50_000, "JPY")


def test_a_listed_share_needs_no_multiplier(trader):
    t = trader("GBP")
    assert t.traded("VOD.L", 70, 75, 1000, currency="GBX") == (5000, "GBX")
    assert t.traded("SAP.DE", 200, 210, 10) == (100, "EUR")


@pytest.mark.parametrize(
    ("home", "symbol", "more", "pnl", "currency"),
    [
        ("USD", "USDJPY", {"multiplier": 100_000}, -340, "USD"),
        ("GBP", "VOD", {"currency": "GBX"}, -5, "GBP"),
        ("JPY", "NVDA", {"currency": "USD"}, -750, "JPY"),
        ("JPY", "NVDA", {"currency": "USD"}, -5, "USD"),
    ],
)
def test_a_result_with_no_exit_price_is_in_the_currency_that_its_size_fits(trader, home, symbol, more, pnl, currency):
    t = trader(home)
    t.opened(symbol, 150, 100 if symbol == "VOD" else 1, stop_price=145, **more)
    assert t.exited(None, pnl=pnl) == (pnl, currency)


@pytest.mark.parametrize(("symbol", "said"), [("USDJPY", {"multiplier": 100_000}), ("AAPL", {"currency": "USD"})])
def test_an_exit_in_the_accounts_money_is_not_relabelled(trader, symbol, said):
    t = trader("SEK")
    t.opened(symbol, 150, 2)
    t.exited(160, lot_size=1, pnl=100 if symbol == "AAPL" else 62_000)
    with pytest.raises(JournalError, match=r"has realised|has the broker's result"):
        t.exited(170, **said)
    assert t.exited(170, pnl=200 if symbol == "AAPL" else 120_000)[1] == "SEK"


def test_pence_named_after_an_exit_in_pounds_leave_the_pounds(trader):
    t = trader("GBP")
    t.opened("VOD", 70, 10_000, stop_price=65)
    t.exited(75, lot_size=5000, pnl=240)
    t.call("remember_trade", trade_id="t", currency="GBX")
    state = t.call("get_agent_state")
    assert (state["current_equity"], state["open_risk"]) == (50_240, 250)


def test_a_currency_given_at_the_entry_outlasts_a_net_result(trader):
    t = trader("EUR")
    t.opened("SAP", 200, 100, currency="EUR")
    t.exited(201, pnl=88)
    assert t.traded("SAP", 200, 210, 10) == (100, "EUR")
    t.traded("NVDA", 100, 101, 100, pnl=86, currency="EUR")
    assert t.asked("NVDA", 101, 131, 100) == "needs_currency"


@pytest.mark.parametrize(
    ("home", "figures", "quoted", "pnl"),
    [("USD", ("USDJPY", 150, 149.7, 1), "JPY", -207), ("JPY", ("US30", 42_000, 41_920, 2), "USD", -25_000)],
)
def test_the_brokers_result_is_not_taken_for_the_prices_currency_for_want_of_a_size(trader, home, figures, quoted, pnl):
    assert trader(home).traded(*figures, currency=quoted, pnl=pnl) == (pnl, home)


def test_a_new_trade_of_fills_has_its_result_in_the_currency_that_they_show(trader):
    t = trader("JPY")
    fills = [
        {"time": t.when(), "side": side, "quantity": 10, "price": at} for side, at in (("buy", 200), ("sell", 190))
    ]
    assert t.call("remember_trade", symbol="AAPL", fills=fills, currency="USD", pnl=-15_800)["currency"] == "JPY"


def test_a_later_exit_in_pounds_is_added_to_one_in_pence(trader):
    t = trader("GBP")
    t.opened("TSCO.L", 400, 500, currency="GBX")
    t.exited(410, lot_size=250)
    assert t.exited(420, pnl=40) == (6500, "GBX")


def test_a_later_exit_in_yen_is_not_added_to_one_in_dollars(trader):
    t = trader("JPY")
    t.opened("MESM6", 5800, 4)
    t.exited(5810, lot_size=2)
    with pytest.raises(JournalError, match="looks like JPY"):
        t.exited(5820, pnl=31_000)
    assert t.exited(5820) == (300, "USD")


def test_a_first_exit_in_dollars_is_taken_for_a_share_in_pence(trader):
    t = trader()
    t.opened("TSCO.L", 380, 500, currency="GBX")
    assert t.exited(400, lot_size=250, pnl=66) == (66, "USD")


@pytest.mark.parametrize(
    ("home", "symbol", "more"),
    [
        ("GBP", "TSCO.L", {}),
        ("USD", "JP225", {"multiplier": 100}),
        ("JPY", "GOLD", {"multiplier": 100}),
        ("USD", "TSCO", {"account": "ISA"}),
    ],
)
def test_a_risk_of_unknown_currency_is_not_counted_in_the_journals(trader, home, symbol, more):
    t = trader(home)
    if "account" in more:
        t.call("set_account", account="ISA", currency="GBP")
    assert "currency" in t.opened(symbol, 400, 10, stop_price=390, **more)["note"]
    assert t.call("get_agent_state")["open_risk"] is None


def test_fees_in_the_accounts_money_are_not_taken_off_pence(trader):
    t = trader("GBP")
    assert t.asked("VOD", 70, 65, 1000, currency="GBX", fees=12) == "invalid"
    assert t.traded("VOD", 70, 65, 1000, currency="GBX", fees=1200) == (-6200, "GBX")


def test_a_told_result_is_in_its_accounts_currency(trader):
    t = trader("AUD")
    t.call("set_account", account="Apex", currency="USD")
    t.call("set_account", account="De", currency="EUR")
    assert t.traded("MNQ", 20_000, 19_900, 2, pnl=-402.5, account="Apex") == (-402.5, "USD")
    assert t.traded("AAPL", 100, 101, 10, account="Apex") == (10, "USD")
    assert t.traded("BMW", 80, 90, 10, pnl=100, account="De") == (100, "EUR")
    assert t.traded("MNQ", 20_000, 19_900, 2, pnl=-600) == (-600, "AUD")


def test_a_euro_account_in_a_dollar_journal_does_not_take_shares_for_dollars(trader):
    t = trader()
    t.call("set_account", account="De", currency="EUR")
    assert "currency" in t.opened("BMW", 50, 5, account="De")["note"]
    assert t.asked("BMW", 80, 90, 10, account="De", trade_id="next") == "needs_currency"


@pytest.mark.parametrize(
    ("home", "quoted", "size", "pnl", "currency"),
    [
        ("GBP", "GBX", 1000, 50, "GBP"),
        ("GBP", "GBX", 1000, 28, "GBP"),
        ("USD", "GBX", 1000, 50, "GBP"),
        ("GBP", "GBX", 1000, 4000, "GBX"),
        ("JPY", "USD", 10, 7500, "JPY"),
        ("JPY", "USD", 10, 48, "USD"),
        ("EUR", "USD", 10, 49, "USD"),
    ],
)
@pytest.mark.parametrize("parts", [1, 2])
def test_the_prices_show_the_currency_of_a_told_result(trader, home, quoted, size, pnl, currency, parts):
    t = trader(home)
    t.opened("VOD", 70, size * parts, currency=quoted)
    assert t.exited(75, pnl=pnl, lot_size=size) == (pnl, currency)
    assert not t.doubtful()


def test_a_result_told_with_fills_is_read_in_the_same_way(trader):
    t = trader("GBP")
    t.opened("VOD", 70, 1000, currency="GBX")
    sale = {"time": t.when(), "side": "sell", "quantity": 1000, "price": 75}
    reply = t.call("remember_trade", trade_id="t", fills=[sale], pnl=50)
    assert (reply["pnl"], reply["currency"]) == (50, "GBP")


def test_exits_told_in_yen_go_on_in_yen(trader):
    t = trader("JPY")
    t.opened("NVDA", 100, 20, currency="USD")
    t.exited(110, lot_size=10, pnl=15_000)
    with pytest.raises(JournalError, match="Give pnl"):
        t.exited(120)
    assert t.exited(120, pnl=30_000) == (45_000, "JPY")


def test_a_lot_of_forex_is_closed_with_the_brokers_result(trader):
    t = trader()
    t.opened("USDJPY", 150, 1, multiplier=100_000)
    assert t.exited(150.5, pnl=332.23) == (332.23, "USD")
    assert t.traded("USDJPY", 150, 149.5, 1, multiplier=100_000, pnl=-341) == (-341, "USD")
    assert t.asked("USDJPY", 150, 150.4, 1, multiplier=100_000, pnl=90_000) == "contradiction"


def test_a_loss_in_yen_does_not_show_a_share_to_be_priced_in_yen(trader):
    t = trader("JPY")
    t.traded("NVDA", 100, 97, 10, pnl=-4700, currency="JPY")
    assert t.asked("NVDA", 100, 110, 10) == "needs_currency"


@pytest.mark.parametrize(
    ("symbol", "first", "result"),
    [
        ("BMW", {"currency": "EUR"}, (20, "EUR")),
        ("VOD", {"currency": "GBP", "multiplier": 0.01}, (0.2, "GBP")),
        ("COCOA", {"multiplier": 10}, (200, "USD")),
        ("CORN", {"multiplier": 1}, (20, "USD")),
        ("USDJPY", {"multiplier": 100_000}, (2_000_000, "JPY")),
    ],
)
def test_what_was_told_once_serves_the_next_trade(trader, symbol, first, result):
    t = trader()
    t.traded(symbol, 70, 75, 10, **first)
    assert t.traded(symbol, 72, 74, 10) == result


@pytest.mark.parametrize(
    ("symbol", "first", "then", "reason"),
    [
        ("USDJPY", {"multiplier": 623.05}, (142, 143, 1), "needs_multiplier"),
        ("USDJPY", {"multiplier": 100_000}, (160, 161, 10_000), "needs_multiplier"),
        ("BP", {"currency": "GBX"}, (35, 36, 1), "needs_currency"),
        ("SHOP", {"currency": "CAD"}, (115, 116, 1), "needs_currency"),
        ("CL", {"pnl": 495}, (160, 161, 100), "needs_multiplier"),
        ("TSLA", {"multiplier": 100}, (200, 210, 1), "needs_multiplier"),
    ],
)
def test_an_earlier_page_that_may_not_apply_is_not_trusted(trader, symbol, first, then, reason):
    t = trader()
    t.traded(symbol, 160, 160.5, 1, **first)
    assert t.asked(symbol, *then) == reason


@pytest.mark.parametrize(
    ("figures", "pnl", "day"),
    [
        (("ES", 6000, 5982, 1), -904, "2026-03-04"),
        (("ES", 6000, 5999.75, 1), -17, "2026-03-04"),
        (("MGC", 3000, 2999, 1), -11.5, "2026-03-04"),
        (("ES", 60, 59, 100), -101, "2026-03-03"),
    ],
)
def test_a_result_that_proves_the_future_falls_on_its_trading_day(trader, figures, pnl, day):
    t = trader()
    t.traded(*figures, pnl=pnl, timestamp="2026-03-03T20:00")
    assert t.call("get_strategy_performance", since=day, until=day)["totals"] == {"USD": pnl}


@pytest.mark.parametrize(
    ("symbol", "size", "more", "fees"),
    [
        ("SHOP.TO", 100, {"multiplier": 1}, 0),
        ("VOD", 100, {"multiplier": 0.01, "currency": "GBP"}, 0),
        ("EURUSD", 10_000, {"multiplier": 1}, 0),
        ("EURUSD", 2, {"multiplier": 100_000}, 4),
        ("US30", 2, {"multiplier": 1}, 4),
        ("FDXS", 2, {"multiplier": 1}, 4),
    ],
)
def test_a_fee_per_contract_is_not_charged_on_shares_or_units(trader, symbol, size, more, fees):
    t = trader()
    t.call("set_account", account="P", fee_per_contract=1)
    assert t.traded(symbol, 100, 101, size, account="P", **more)[0] == size * more["multiplier"] - fees
