"""Each amount counts on its own trading day, and in the journal's currency at that day's rate."""

import random
import subprocess
import sys
from datetime import date

import pytest
from books import calendar_days, fills, performance, round_trip
from currency_converter import CurrencyConverter

from journal_skill.store.ecb import quote

RATES = "| Date | Currency | Rate |\n| --- | --- | --- |\n"


@pytest.fixture(scope="module")
def ecb():
    converter = CurrencyConverter()
    return lambda amount, day: converter.convert(amount, "USD", "EUR", date.fromisoformat(day))


def test_the_ecbs_rates_are_read_as_their_package_reads_them():
    converter, rng = CurrencyConverter(), random.Random(0)
    for _ in range(300):
        pair, day = (
            rng.sample(["EUR", "USD", "JPY", "GBP", "RUB"], 2),
            date(2006, 1, 1).toordinal() + rng.randrange(7000),
        )
        found = quote(*pair, day)
        assert found.rate == converter.convert(1, *pair, date.fromordinal(found.day))
        assert 0 <= min(day, *(converter.bounds[name].last_date.toordinal() for name in pair)) - found.day <= 5
    assert [quote("TWD", "USD", day), quote("Date", "USD", day), quote("USD", "EUR", 700_000)] == [None] * 3


def in_dollars(j, pnl, day, **more):
    return round_trip(j, "AAPL", pnl, f"{day}T10:00", f"{day}T11:00", **{"currency": "USD"} | more)


def test_a_partial_exit_counts_on_its_own_day_in_every_report(j, clock):
    clock.advance(days=5)
    j.call("journal_init", starting_equity=10_000)
    exits = ("2026-06-02 10:00:00", "KO", "sell", 50, 60), ("2026-06-03 10:00:00", "KO", "sell", 50, 142)
    fills(j, ("2026-06-01 10:00:00", "KO", "buy", 100, 100), *exits)
    expected = {"2026-06-02": -2000, "2026-06-03": 2100}
    assert calendar_days(j, "2026-06") == expected
    assert {day: group["total_pnl"] for day, group in performance(j, group_by="day")["groups"].items()} == expected
    for day, made in expected.items():
        report = performance(j, since=day, until=day)
        assert report["overall"]["total_pnl"] == made
        for reply in (report, j.call("reflect", date=day), j.call("list_trades", since=day, until=day)):
            assert reply["totals"] == {"USD": made}
    assert "-2,000.00 USD" in (j.root / "journal/reviews/day-2026-06-02.md").read_text()
    curve = j.call("get_equity_curve")
    assert (curve["values"], curve["max_drawdown"]) == ([8000, 10_100], 0.2)
    assert performance(j)["overall"]["max_drawdown"] == 2000


@pytest.mark.parametrize(
    ("symbol", "as_of", "used"),
    [
        ("MNQM6", "2026-05-05T09:30", 0.9),
        ("MNQM6", "2026-05-04T20:00", 0.9),
        ("MNQM6", "2026-05-05T18:00", 0),
        ("KO", "2026-05-05T09:30", 0),
        ("KO", "2026-05-04T23:00", 0.9),
    ],
)
def test_a_cme_day_starts_on_the_evening_before(j, symbol, as_of, used):
    j.call("journal_init", timezone="America/New_York", starting_equity=100_000)
    round_trip(j, symbol, -900, "2026-05-04T19:00", "2026-05-04T19:30")
    state = j.call("get_agent_state", as_of=as_of)
    assert (state["limits"]["max_daily_loss_pct"]["used"], state["pnl_today"]) == (used, -1000 * used)
    assert calendar_days(j, "2026-05") == {"2026-05-04" if symbol == "KO" else "2026-05-05": -900}


def test_an_account_can_say_when_its_day_starts(j):
    round_trip(j, "EURUSD", 10, "2026-05-04T20:00", "2026-05-04T21:30", account="FX")
    assert calendar_days(j, "2026-05") == {"2026-05-04": 10}
    j.call(
        "write_page",
        path="journal/accounts/FX.md",
        content="---\ntype: account\nday_starts: 17:00 America/New_York\n---\n",
    )
    assert calendar_days(j, "2026-05") == {"2026-05-05": 10}


def test_a_periods_drawdown_starts_with_the_period(j):
    j.call("journal_init", starting_equity=10_000)
    for day, pnl in (("01", -1000), ("04", 100), ("05", -45.5), ("06", 100)):
        in_dollars(j, pnl, f"2026-05-{day}")
    assert j.call("get_equity_curve", since="2026-05-04")["max_drawdown"] == 0.005


def test_income_is_in_equity_and_apart_from_results(j):
    j.call("journal_init", starting_equity=1000)
    in_dollars(j, 50, "2026-05-04")
    for kind, amount in (("dividend", 20), ("withholding", -3), ("interest", 1), ("fee", -10), ("transfer", 500)):
        j.call("record_transfer", amount=amount, kind=kind, timestamp="2026-05-05")
    report = performance(j)
    assert (report["totals"], report["income"], report["account_fees"]) == ({"USD": 50}, {"USD": 18}, {"USD": 10})
    assert j.call("get_agent_state")["current_equity"] == 1558
    assert performance(j, until="2026-05-04")["income"] == {}


def test_dollar_losses_count_in_a_euro_journal(j, ecb):
    j.call("journal_init", currency="EUR", starting_equity=100_000)
    in_dollars(j, -3000, "2026-02-03")
    in_dollars(j, -2000, "2026-05-04")
    lost = round(ecb(3000, "2026-02-03") + ecb(2000, "2026-05-04"), 2)
    report, state = performance(j), j.call("get_agent_state")
    assert (report["totals"], report["net"]) == ({"USD": -5000}, -lost)
    assert report["rates"] == [{"currency": "USD", "source": "ECB"}]
    assert (state["current_equity"], state["drawdown_pct"]) == pytest.approx((100_000 - lost, lost / 100_000), abs=1e-6)


def test_a_weekend_takes_fridays_rate_and_says_so(j, ecb):
    j.call("journal_init", currency="EUR")
    in_dollars(j, 1000, "2026-05-10", currency="USDT")
    report = performance(j)
    assert report["net"] == round(ecb(1000, "2026-05-08"), 2)
    assert report["rates"] == [{"currency": "USDT", "source": "ECB", "older_by_days": 2}]


def test_the_brokers_rate_outranks_the_users_which_outranks_the_ecbs(j, ecb):
    j.call("journal_init", currency="EUR")
    for day in ("2026-04-01", "2026-05-04", "2026-05-05"):
        in_dollars(j, 100, day, account="IB")
    j.call("write_page", path="journal/rates.md", content=f"{RATES}| 2026-05-01 | USD | 0.5 |\n")
    page = f"---\ntype: account\ncurrency: EUR\n---\n## Rates\n\n{RATES}| 2026-05-05 | USD | 0.7 |\n"
    j.call("write_page", path="journal/accounts/IB.md", content=page)
    report = performance(j, group_by="day")
    assert [group["net"] for group in report["groups"].values()] == [round(ecb(100, "2026-04-01"), 2), 50, 70]
    assert [rate["source"] for rate in report["rates"]] == ["ECB", "own table", "broker"]


def test_an_amount_with_no_rate_is_named_and_is_not_zero(j):
    j.call("journal_init", starting_equity=1000)
    in_dollars(j, 50, "2026-05-04")
    in_dollars(j, -0.01, "2026-05-05", currency="BTC")
    report = performance(j)
    assert (report["net"], report["no_rate"]["amounts"], report["no_rate"]["net_of_the_rest"]) == (
        None,
        {"BTC": -0.01},
        50,
    )
    assert "BTC" in " ".join(j.call("get_agent_state")["notes"])
    j.call("write_page", path="journal/rates.md", content=f"{RATES}| 2026-05-05 | BTC | 60000 |\n")
    assert (performance(j)["net"], j.call("get_agent_state")["current_equity"]) == (-550, 450)


def test_open_risk_and_sizes_count_every_currency(j, ecb):
    j.call("journal_init", currency="EUR", starting_equity=100_000)
    order = {"symbol": "JPM", "entry_price": 300, "stop_price": 270}
    assert j.call("check_trade", **order)["quantity"] is None
    opened = j.call("store_trade_memory", **order, direction="long", lot_size=100)
    j.call("remember_trade", trade_id=opened["memory_id"], currency="USD")
    used = j.call("get_agent_state")["limits"]["max_open_risk_pct"]["used"]
    assert used == round(ecb(3000, "2026-06-01") / 1000, 2)
    advice = j.call("check_trade", **order)
    assert advice["quantity"] == advice["risk"]["amount"] // ecb(30, "2026-06-01")


def test_the_deposit_that_is_the_starting_balance_counts_once(j):
    j.call("journal_init", starting_equity=3200)
    in_dollars(j, 193, "2022-01-10", account="Coins")
    for day, amount in (("2026-03-03", 3200), ("2026-03-17", 1862)):
        j.call("record_transfer", amount=amount, timestamp=day, account="IB")
    in_dollars(j, 1029, "2026-03-10", account="IB")
    assert j.call("get_agent_state", account="IB")["current_equity"] == 6091
    assert j.call("get_agent_state")["current_equity"] == 6091 + 193


def test_dates_group_as_dates_and_a_day_with_no_times_is_the_same_day(j):
    fills(j, ("2026-05-04", "KO", "buy", 1, 60), ("2026-05-04", "KO", "sell", 1, 61))
    names = {
        by: list(performance(j, group_by=by)["groups"]) for by in ("closed", "opened", "week", "month", "holding_time")
    }
    assert names == {
        "closed": ["2026-05-04"],
        "opened": ["2026-05-04"],
        "week": ["2026-W19"],
        "month": ["2026-05"],
        "holding_time": ["the same day"],
    }


def test_a_journal_in_one_currency_never_loads_the_rates(j, root):
    in_dollars(j, 5, "2026-05-04")
    code = "import sys, journal_skill; journal_skill.Journal(sys.argv[1]).call('get_agent_state'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, root], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "numpy" in loaded and "currency_converter" not in loaded
