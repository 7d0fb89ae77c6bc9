"""Money that a sheet does not name is in the currency that its prices, its account or earlier trades show."""

import pytest
from import_support import FILLS, TRADES, column, load, pages, totals

from journal_skill import JournalError

NVDA = "2026-04-03,NVDA,long,10,120,130"
MES = "2026-03-02,MES,long,1,5000,5010"
NVDA_FILLS = "2026-04-03 10:00,NVDA,buy,10,120", "2026-04-03 11:00,NVDA,sell,10,130"


@pytest.fixture
def yen(j):
    j.call("journal_init", currency="JPY")
    return j


def asked(j, *lines, **options):
    before = pages(j)
    with pytest.raises(JournalError) as caught:
        load(j, *lines, **options)
    assert pages(j) == before
    return caught.value.asks


@pytest.mark.parametrize("lines", [(TRADES, NVDA), (FILLS, *NVDA_FILLS)])
def test_a_share_with_only_prices_is_asked_about_once(yen, lines):
    assert "currency" in asked(yen, *lines)
    assert load(yen, *lines, currency="USD")["net"] == {"USD": 100}
    assert not load(yen, *lines, currency="USD")["committed"]
    load(yen, *lines)
    load(yen, TRADES, "2026-05-04,NVDA,long,10,140,150", name="may.csv")
    assert totals(yen) == {"USD": 200}


def test_an_open_share_is_asked_about_when_it_is_sold(yen):
    load(yen, FILLS, NVDA_FILLS[0])
    assert "currency" in asked(yen, FILLS, NVDA_FILLS[1], name="sale.csv")
    load(yen, FILLS, NVDA_FILLS[1], name="sale.csv", currency="USD")
    assert totals(yen) == {"USD": 100}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ((TRADES, NVDA), {"USD": 100}),
        ((f"{TRADES},pnl", f"{NVDA},100"), {"USD": 100}),
        ((f"{TRADES},pnl", f"{NVDA},15000"), {"JPY": 15000}),
    ],
)
def test_a_share_that_was_told_has_its_currency(yen, lines, expected):
    told = {"direction": "long", "entry_price": 100, "exit_price": 110, "lot_size": 10, "timestamp": "2026-03-02"}
    yen.call("remember_trade", symbol="NVDA", currency="USD", **told)
    assert load(yen, *lines)["net"] == expected
    assert column(yen, "currency") == ["USD", *expected]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ((f"{TRADES},pnl", f"{MES},50"), {"USD": 50}),
        ((f"{TRADES},pnl,fees", f"{MES},48,2"), {"USD": 48}),
        ((f"{TRADES},pnl", f"{MES},7500"), {"JPY": 7500}),
        ((f"{TRADES},pnl", "2026-03-02,EURUSD,long,1,1.1,1.105,500"), {"USD": 500}),
        ((f"{FILLS},profit", "2026-03-02 10:00,MES,buy,1,5000,", "2026-03-02 11:00,MES,sell,1,5010,50"), {"USD": 50}),
        (("date,symbol,side,qty,entry (USD),exit (USD),pnl", f"{NVDA},100"), {"USD": 100}),
        ((TRADES, "2026-03-02,SONY,long,10,¥3000,¥3100"), {"JPY": 1000}),
        ((f"{TRADES},exchange", "2026-03-02,SONY,long,10,3000,3100,XTKS"), {"JPY": 1000}),
    ],
)
def test_what_the_sheet_shows_is_not_asked(yen, lines, expected):
    assert load(yen, *lines)["net"] == totals(yen) == expected
    again = load(yen, *lines)
    assert (again["committed"], again["net"]) == (False, expected)


def test_results_that_may_be_in_either_currency_are_asked_about(yen):
    assert asked(yen, f"{TRADES},pnl", f"{MES},48.5") == {"currency": "USD"}
    assert "currency" in asked(yen, f"{TRADES},pnl", f"{MES},50", "2026-03-03,GER40,long,1,20000,20100,108")


def test_a_future_stays_in_its_currency_whatever_is_given_for_the_shares(yen):
    mes = "2026-03-02 10:00,MES,buy,1,5000", "2026-03-02 11:00,MES,sell,1,5010"
    load(yen, FILLS, *mes, *NVDA_FILLS, currency="EUR")
    assert totals(yen) == {"USD": 50, "EUR": 100}


def test_an_account_with_its_own_currency_outranks_the_journal(yen):
    yen.call("set_account", account="De", currency="EUR")
    yen.call("set_account", account="Us", currency="USD")
    rows = "2026-03-02,GER40,100,De", "2026-03-03,GER40,7,Us", "2026-03-04,GER40,900,Other"
    assert load(yen, "date,symbol,pnl,account", *rows)["net"] == totals(yen) == {"EUR": 100, "USD": 7, "JPY": 900}
    assert load(yen, TRADES, "2026-04-03,NVDA,long,10,$120,$130", name="us.csv", account="Us")["net"] == {"USD": 100}
    assert "currency" in asked(yen, TRADES, "2026-04-06,AMD,long,10,120,130", name="de.csv", account="De")


VOD = "2026-03-02,VOD,long,1000,70,75"
IN_PENCE = "date,symbol,side,qty,entry (p),exit (p)"
VOD_FILLS = "2026-03-02 10:00,VOD,buy,1000,70", "2026-03-02 11:00,VOD,sell,1000,75"


@pytest.mark.parametrize(
    "lines",
    [
        (f"{IN_PENCE},Fees (£)", f"{VOD},10"),
        (f"{IN_PENCE},Fees", f"{VOD},10"),
        (f"{IN_PENCE},Fees (p)", f"{VOD},1000"),
        (f"{IN_PENCE},Fees,Currency", f"{VOD},10,GBP"),
        (f"{IN_PENCE},Fees,PnL", f"{VOD},10,40"),
        (f"{IN_PENCE},PnL", f"{VOD},4000"),
        ("date,symbol,side,qty,Entry (GBp),Exit (GBp),Fees (GBP)", f"{VOD},10"),
        (f"{TRADES},Currency,Fees", f"{VOD},GBX,£10"),
        (f"{TRADES},Currency,Fees", f"{VOD},GBX,1000"),
        (f"{TRADES},Currency,Fees,PnL", f"{VOD},GBX,£10,40"),
        (f"{FILLS},Currency,Fees", *(f"{fill},GBX,£5" for fill in VOD_FILLS)),
        ("time,symbol,side,qty,Price (pence),Fees (£)", *(f"{fill},5" for fill in VOD_FILLS)),
        ("time,symbol,side,qty,Price (p),Fees,Profit", f"{VOD_FILLS[0]},5,", f"{VOD_FILLS[1]},5,50"),
    ],
)
def test_pence_and_pounds_in_one_row(j, lines):
    j.call("journal_init", currency="GBP")
    load(j, *lines)
    assert totals(j) in ({"GBP": 40}, {"GBX": 4000})


def test_fees_in_another_currency_are_not_taken_off(j):
    lines = f"{TRADES},Currency,Fees (£)", f"{NVDA},USD,10"
    assert asked(j, *lines) == {"columns": {"Fees (£)": "property"}}
    assert load(j, *lines, columns={"Fees (£)": "property"})["net"] == {"USD": 100}


@pytest.mark.parametrize(
    "lines",
    [
        (f"{TRADES},Exchange,Fees (£)", f"{VOD},LSE,10"),
        (f"{FILLS},Fees (£)", *(f"{fill},5" for fill in VOD_FILLS)),
    ],
)
def test_pence_given_as_the_answer_convert_the_fees(j, lines):
    j.call("journal_init", currency="GBP")
    assert "currency" in asked(j, *lines)
    assert load(j, *lines, currency="GBX")["net"] == {"GBX": 4000}
    later = f"{TRADES},Fees (£)", "2026-04-02,VOD,long,1000,70,75,10"
    assert asked(j, *later, name="april.csv") == {"currency": "GBX"}


def test_standard_lots_of_two_pairs_each_make_their_own_currency(j):
    lines = TRADES, "2026-03-02,EURUSD,long,1,1.1,1.102", "2026-03-03,USDJPY,long,1,150,150.5"
    lots = {"multiplier EURUSD": "100000", "multiplier USDJPY": "100000"}
    asked(j, *lines, columns=lots, currency="USD")
    assert load(j, *lines, columns=lots)["net"] == {"USD": 200, "JPY": 50_000}


def test_the_results_of_a_yen_account_are_not_taken_for_dollars(j):
    lines = "2026-03-02,AUDJPY,long,0.01,95.8,95.9,100", "2026-03-03,GBPUSD,long,0.01,1.26,1.261,150"
    assert "currency" in asked(j, TRADES + ",PnL", *lines)
