"""A sheet that is not understood is a question, and the answer leads to the right total."""

import json
import re

import pytest
from import_support import FILLS, column, load, pages, totals
from support import git

from journal_skill import JournalError

BOUGHT, SOLD = "2026-03-02 10:00,AAPL,buy,100,10", "2026-03-02 11:00,AAPL,sell,100,11"
ODD = "Wann,Was,Plus"
NAMED = {"Wann": "opened", "Was": "symbol", "Plus": "pnl"}


def asked(j, *lines, **options):
    with pytest.raises(JournalError) as caught:
        load(j, *lines, **options)
    assert not pages(j)
    return caught.value.message


def follow(j, *lines):
    """Import with just what the one refusal suggests."""
    suggested = re.search(r"again with columns (\{.*?\})\.", asked(j, *lines))[1]
    return load(j, *lines, columns=json.loads(suggested))


def test_fills_with_a_result_on_every_row_are_not_closed_trades(j):
    reply = follow(
        j,
        "time,coin,action,fill_px,sz,fee,pnl",
        "2026-03-02 09:00,ARB,Open Short,10,5,0.1,-0.1",
        "2026-03-02 10:00,ARB,Short > Long,11,8,0.2,-5.2",
        "2026-03-02 11:00,ARB,Close Long,14,3,0.1,8.9",
    )
    assert (reply["closed"], column(j, "direction"), totals(j)) == (2, ["short", "long"], {"USD": 3.6})


def test_many_exits_of_one_entry_are_fills(j):
    exits = [f"2026-03-02 11:0{n},AAPL,sell,10,11,10" for n in range(10)]
    load(j, f"{FILLS},Profit", f"{BOUGHT},", *exits)
    assert (column(j, "direction"), totals(j)) == (["long"], {"USD": 100})


@pytest.mark.parametrize("result", [100, 97])
def test_a_fills_result_may_be_before_or_after_both_fees(j, result):
    load(j, f"{FILLS},fee,Realized P/L", f"{BOUGHT},1,0", f"{SOLD},2,{result}")
    assert totals(j) == {"USD": 97}


@pytest.mark.parametrize(
    ("lines", "net"),
    [
        (["date,symbol,side,qty,entry,Cover Price", "2026-03-02,AMD,short,10,50,48"], {"USD": 20}),
        (["date,symbol,side,qty,entry,Out", "2026-03-02,AMD,long,10,50,48", "2026-03-03,MU,long,1,9,10"], {"USD": -19}),
        (["date,symbol,side,qty,Start Price,End Price", "2026-03-02,AMD,long,10,50,51"], {"USD": 10}),
        (["date,symbol,pnl,Settled In", "2026-03-02,SAP,5,EUR", "2026-03-02,BP,7,GBP"], {"EUR": 5, "GBP": 7}),
        (["date,symbol,side,Stake Size $,entry,exit", "2026-03-02,AMD,long,1000,50,55"], {"USD": 100}),
        (["date,symbol,side,Size (USD),entry,exit", "2026-03-02,AMD,long,1000,50,55"], {"USD": 100}),
        (["Booked,Company,Side,Qty,My Profit", "2026-03-02,AMD,long,1,5"], {"USD": 5}),
        ([f"{FILLS},STT", f"{BOUGHT},1", f"{SOLD},2"], {"USD": 97}),
        ([f"{FILLS},Commission per share", f"{BOUGHT},0.01", f"{SOLD},0.01"], {"USD": 98}),
        ([f"{FILLS},Total (EUR)", f"{BOUGHT},801", f"{SOLD},879"], {"EUR": 78}),
        ([f"{FILLS},,Total,", f"{BOUGHT},USD,-801,EUR", f"{SOLD},USD,879,EUR"], {"EUR": 78}),
        (["T/D,Exec Time,symbol,side,qty,price", *(row.replace(" ", ",") for row in (BOUGHT, SOLD))], {"USD": 100}),
    ],
)
def test_the_suggested_mapping_gives_the_right_total(j, lines, net):
    assert follow(j, *lines)["net"] == totals(j) == net


def test_two_accounts_are_not_one_position(j):
    follow(j, f"{FILLS},Sub-account", f"{BOUGHT},A", f"{SOLD},A", f"{BOUGHT},B", f"{SOLD},B")
    assert sorted(column(j, "account")) == ["A", "B"]


def test_columns_that_do_not_bear_on_the_result_are_no_question(j):
    header = "date,symbol,side,qty,entry,exit,Account Balance,Limit Price,Current Price,Traded In,Trade Type,Total"
    load(j, header, "2026-03-02,AMD,long,10,50,51,1010.50,50,52,USD,Credit spread,10")
    load(j, "date,symbol,side,entry,Price Target", "2026-03-03,MU,long,90,99")
    assert (column(j, "status"), totals(j)) == (["closed", "open"], {"USD": 10})


@pytest.mark.parametrize(
    ("lines", "net"),
    [
        ([f"{FILLS},Cost", f"{BOUGHT},1000", f"{SOLD},1000"], {"USD": 100}),
        ([f"{FILLS},Total", f"{BOUGHT},1000", f"{SOLD},2100"], {"USD": 100}),
        ([f"{FILLS},Avg Cost", "2026-03-02,AMD,buy,1,50,50", "2026-03-03,AMD,sell,1,55,50"], {"USD": 5}),
        (["date,symbol,side,qty,entry,exit,Gain", "2026-03-02,AMD,long,10,50,51,2%"], {"USD": 10}),
        (["date,symbol,side,pnl", "2026-03-02,ES,buy,0", "2026-03-03,ES,sell,-20"], {"USD": -20}),
        (["date,pair,side,entry,exit,Result", *["2026-03-02,EURUSD,buy,1.1,1.2,Win"] * 2], {}),
        (
            ["date,pair,side,amount,price", "2026-03-02,BTCUSDT,buy,0.1,10", "2026-03-03,BTCUSDT,sell,0.05,30"],
            {"USDT": 1},
        ),
        (["date,pair,side,entry,pnl,Signal Price,Quote", "2026-03-02,EURGBP,buy,0.9,5,0.9,GBP"], {"USD": 5}),
    ],
)
def test_plain_sheets_are_no_question(j, lines, net):
    assert load(j, *lines)["net"] == net


def test_a_column_can_be_kept_as_a_property(j):
    lines = "date,symbol,pnl,Portfolio", "2026-03-02,AMD,5,Growth"
    assert "account" in asked(j, *lines)
    load(j, *lines, columns={"Portfolio": "property"})
    assert (column(j, "portfolio"), column(j, "account")) == (["Growth"], [None])


def test_one_refusal_names_everything(j):
    rows = (
        "2026-03-02,AMD,buy,ten,5,A",
        "2026-03-03,AMD,sell,lots,6,A",
        "2026-03-32,AMD,maybe,1,6,B",
        "2026-03-04,AMD,buy,1,6,B",
    )
    message = asked(j, "Run Date,symbol,side,qty,Px,Acct Alias", *rows, "2026-03-05,AMD,sell,1,7,B")
    for part in ("'Run Date'", "'Px'", "'Acct Alias'", "row 2: qty is 'ten'", "for row 3", "'2026-03-32'", "'maybe'"):
        assert part in message


@pytest.mark.parametrize(
    ("cash", "pnl", "fees"),
    [("-1001.50,1098.25", "96.75", "3.25"), ("1000,1100", "100", None), ("-100000,110000", "10000", None)],
)
def test_the_cash_shows_fees_and_contracts_that_have_no_column(j, cash, pnl, fees):
    paid, got = cash.split(",")
    load(j, f"{FILLS},Amount $", f"{BOUGHT},{paid}", f"{SOLD},{got}")
    assert (column(j, "pnl"), column(j, "fees"), column(j, "quantity")) == ([pnl], [fees], ["100"])


def test_coins_sold_for_cash_from_before_the_file_are_no_short(j):
    reply = load(j, f"{FILLS},total", "2026-03-02,LTC-EUR,sell,2,40,80", "2026-03-04,LTC-EUR,buy,3,41,-123")
    assert (reply["net"], column(j, "direction")) == ({}, ["long"])


def test_a_ledger_of_few_trades_is_not_a_list_of_open_ones(j):
    rows = (f"2026-03-02,{kind},ETH,1,2000" for kind in ("Send", "Receive", "Convert", "Buy"))
    assert "the side" in asked(j, "date,type,asset,Quantity Moved,Price Then", *rows)


def test_cash_that_contradicts_a_price_is_a_question(j):
    assert "row 3, 'Amount' is not" in asked(j, f"{FILLS},Amount", f"{BOUGHT},1000", f"{SOLD}0,1100")


def test_money_is_never_a_size(j):
    header, rows = "time,symbol,side,price,{}", ("2026-03-02,AMD,buy,10,1000", "2026-03-03,AMD,sell,11,1100")
    assert "No column holds the quantity" in asked(j, header.format("Amount $"), *rows)
    assert "size or money" in asked(j, header.format("Amount"), *rows)
    load(j, header.format("Amount"), rows[0], rows[1].replace("1100", "1000"))
    load(j, "date,symbol,side,Position Size,entry,exit,pnl", "2026-04-02,MU,long,1000,50,55,100")
    assert column(j, "quantity") == ["1000", "20"]


def test_dividends_and_deposits_are_no_trades(j):
    rows = "Trade,AMD,5", "Dividend,KO,40", "Deposit,CASH,1000", ",Withdrawal,-300", "Dividend capture,T,2"
    reply = load(j, "date,Category,symbol,pnl", *(f"2026-03-02,{row}" for row in rows))
    assert ([row["row"] for row in reply["skipped"]], totals(j)) == ([3, 4, 5], {"USD": 7})


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Date,Symbol,Open,High,Low,Close,Volume", "2026-03-02,AMD,1,3,1,2,900"], "history of prices"),
        (["Date,Ticker,Price", "2026-03-02,AMD,1", "2026-03-03,AMD,2"], "history of prices"),
        (["Order ID,Date,Product,Quantity,Unit Price,Profit", "1,2026-03-02,Blue mug,2,9.5,4"], "shop"),
        (["Date,Customer,Item,Qty,Price", "2026-03-02,Ann,A100,2,9.5"], "shop"),
        (["Date,Ticker,Dividend per share,Gross,Tax,Net", "2026-03-02,KO,0.5,50,7,43"], "dividends"),
        ([FILLS, "2026-03-02,KO,Dividend,100,0.5"], "No row is a trade"),
        (["date,symbol,pnl,qty", "2026-03-02,A,1,5", "time,ticker,price,qty", "2026-03-03,B,90,5"], "another table"),
    ],
)
def test_what_is_not_trades_is_refused(j, lines, cause):
    assert cause in asked(j, *lines)


def test_a_file_that_is_no_table_is_not_quoted(j):
    assert "hunter2" not in asked(j, "password=hunter2")


@pytest.mark.parametrize(
    "lines",
    [
        ["date,symbol,Exchange,pnl", "2026-03-02,ITC,NSE,500"],
        ["date,symbol,pnl", "2026-03-02,RELIANCE.NS,500"],
        ["date,symbol,pnl", "2026-03-02,ITC,Rs 500"],
        [
            f"{FILLS},segment,isin",
            "2026-03-02,TATASTEEL,buy,5,100,EQ,INE000A01011",
            "2026-03-03,TATASTEEL,sell,5,200,EQ,INE000A01011",
        ],
    ],
)
def test_rupees_are_not_dollars(j, lines):
    assert "Give currency INR" in asked(j, *lines)
    assert load(j, *lines, currency="inr")["net"] == totals(j) == {"INR": 500}


def test_the_journals_own_currency_is_no_question_and_dollars_are_not_rupees(j):
    j.call("journal_init", currency="INR")
    assert "Give currency USD" in asked(j, "date,symbol,pnl", "2026-03-02,AMD,$5")
    assert load(j, "date,symbol,Exchange,pnl", "2026-03-02,ITC,NSE,500")["net"] == {"INR": 500}


def test_a_results_own_currency_outranks_that_of_the_prices(j):
    load(j, "date,symbol,Currency,P/L (GBP)", "2026-03-02,AMD,USD,5")
    assert totals(j) == {"GBP": 5}


def test_most_trades_with_no_result_is_a_question(j):
    lines = (
        "date,symbol,side,qty,entry,exit",
        "2026-03-02,XAUUSD,long,0.1,2800,2810",
        "2026-03-03,XAUUSD,long,0.1,2800,2799",
    )
    assert '{"multiplier XAUUSD":"1"}' in asked(j, *lines)
    assert load(j, *lines, columns={"results": "unknown"}, dry_run=True)["net"] == {}
    assert "Give currency JPY" in asked(
        j, lines[0], "2026-03-02,USDJPY,long,1,150,151", columns={"multiplier USDJPY": "1000"}
    )
    load(j, *lines, columns={"multiplier xauusd": "100"})
    assert totals(j) == {"USD": 90}


def test_a_sheet_can_be_told_its_symbol_and_date(j):
    lines = "Time,Side,Qty,Price", "09:31,buy,1,20000", "09:40,sell,1,20005"
    assert all(f"give {name}" in asked(j, *lines) for name in ("symbol", "date"))
    load(j, *lines, symbol="nq", date="2026-03-02")
    assert (column(j, "closed"), column(j, "symbol"), totals(j)) == (["2026-03-02T09:40:00"], ["NQ"], {"USD": 100})


def test_a_mapping_is_remembered_committed_changed_and_forgotten(j):
    load(j, ODD, "2026-03-02,SAP,5", columns=NAMED, dry_run=True)
    asked(j, ODD, "2026-03-02,SAP,5")
    load(j, ODD, "2026-03-02,SAP,5", columns=NAMED)
    assert git(j.root, "ls-files", "journal/imports/layouts") and not git(j.root, "status", "--porcelain")
    assert not load(j, ODD, "2026-03-02,SAP,5", columns=NAMED)["committed"]

    reply = load(j, "April;;", ODD.replace(",", ";"), "2026-04-02;SAP;7", name="april.csv")
    assert ("earlier file of this layout" in reply["notes"][0], totals(j)) == (True, {"USD": 12})

    load(j, ODD, "2026-05-04,SAP,2", columns={"plus": "pnl_r"})
    load(j, ODD, "2026-06-02,SAP,3")
    assert (column(j, "pnl_r")[2:], totals(j)) == (["2", "3"], {"USD": 12})
    with pytest.raises(JournalError, match="price or result"):
        load(j, ODD, "2026-07-02,SAP,3", columns={"Plus": "auto"})


def test_a_damaged_mapping_is_named(j):
    load(j, ODD, "2026-03-02,SAP,5", columns=NAMED)
    (file,) = (j.root / "journal/imports/layouts").iterdir()
    file.write_text("[1]")
    with pytest.raises(JournalError, match=file.name):
        load(j, ODD, "2026-04-02,SAP,7")
