"""Splits, changes of ticker, transfers in kind and assignments."""

from itertools import permutations

import pytest
from import_support import column, load, pages, totals

from journal_skill import JournalError

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
BUY = "03/13/2026,Buy,OLDC,OLD COMPANY INC,100,$10,$1,-$1001"
RENAME = (
    "03/17/2026,Name Change,NEWC,NEW COMPANY INC,50,,,",
    "03/17/2026,Name Change,123456789,OLD COMPANY INC XXXNAME CHANGE,-100,,,",
)
SELL = "03/19/2026,Sell,NEWC,NEW COMPANY INC,50,$22,,$1100"
IBKR = "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,"
IBKR += "Comm/Fee,Basis,Realized P/L,Code"
ibkr = 'Trades,Data,Order,{},USD,{},"2026-03-{}, 10:00:01",{},{},{},{},{},{},{}'.format
OPTIONS = "Equity and Index Options"


def test_a_position_goes_on_under_its_new_ticker(j):
    load(j, SCHWAB, SELL, *RENAME, BUY)
    (page,) = pages(j)
    assert [page[name] for name in ("symbol", "formerly", "entry_price", "pnl")] == ["NEWC", "OLDC", "20", "99"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_its_files_may_come_in_any_order(j, order):
    files = [BUY], [RENAME[0], RENAME[1].replace("123456789", "OLDC")], [SELL]
    for at in order:
        load(j, SCHWAB, *files[at], name=f"{at}.csv")
    assert totals(j) == {"USD": 99} and column(j, "symbol") == ["NEWC"]


def test_shares_that_are_merged_into_some_already_held_join_them(j):
    held = "03/16/2026,Buy,NEWC,NEW COMPANY INC,10,$21,,-$210"
    load(j, SCHWAB, "03/19/2026,Sell,NEWC,NEW COMPANY INC,60,$22,,$1320", *RENAME, held, BUY)
    assert totals(j) == {"USD": 109} and column(j, "status") == ["closed"]


def test_a_takeover_for_cash_is_a_sale(j):
    rows = "03/17/2026,Cash Merger,OLDC,OLD,,,,$1250", "03/17/2026,Cash Merger Adj,OLDC,OLD,-100,,,"
    load(j, SCHWAB, *rows, BUY)
    assert totals(j) == {"USD": 249}


def test_a_short_option_follows_its_shares_at_robinhood(j):
    load(
        j,
        "Activity Date,Instrument,Description,Trans Code,Quantity,Price,Amount",
        "3/20/2026,NEWC,NEWC 3/20/2026 Call $20.00,BTC,1,$0.10,($10.00)",
        "3/17/2026,NEWC,NEWC 3/20/2026 Call $20.00,OCA,1S,,",
        "3/17/2026,OLDC,OLDC 3/20/2026 Call $20.00,OCA,1,,",
        "3/13/2026,OLDC,OLDC 3/20/2026 Call $20.00,STO,1,$0.50,$49.98",
    )
    assert (totals(j), column(j, "symbol")) == ({"USD": 39.98}, ["NEWC260320C00020000"])


def test_a_split_of_more_shares_than_are_known_gives_no_result(j):
    rows = "03/19/2026,Sell,OLDC,OLD,400,$5.5,,$2200", "03/17/2026,Stock Split,OLDC,OLD,200,$5,,", BUY
    assert "before the file" in load(j, SCHWAB, *rows)["skipped"][0]["why"] and totals(j) == {}
    load(j, SCHWAB, "02/13/2026,Buy,OLDC,OLD,100,$9,,-$900", name="earlier.csv")
    assert totals(j) == {"USD": 299}


def test_shares_that_are_transferred_out_leave_with_no_result(j):
    load(j, SCHWAB, BUY, "03/13/2026,Buy,BOLT,BOLT,5,$10,,-$50")
    out = "03/19/2026,Security Transfer,OLDC,OLD,-60,,,", "03/19/2026,Security Transfer,BOLT,BOLT,-5,,,"
    load(j, SCHWAB, *out, "03/17/2026,Sell,OLDC,OLD,40,$11,,$440", name="later.csv")
    assert [(page["status"], page["quantity"], page["pnl"]) for page in pages(j)] == [("closed", "40", "39.6")]


def test_shares_that_are_transferred_in_have_no_cost_and_count_in_a_split(j):
    rows = "03/19/2026,Sell,OLDC,OLD,400,$5.5,,$2200", "03/17/2026,Stock Split,OLDC,OLD,200,$5,,"
    reply = load(j, SCHWAB, *rows, "03/16/2026,Security Transfer,OLDC,OLD,100,,,", BUY)
    assert totals(j) == {"USD": 99} and reply["skipped"][0]["why"].startswith("200 OLDC")


@pytest.mark.parametrize("sold_in_file", [True, False])
def test_ibkr_counts_an_assigned_premium_once(j, sold_in_file):
    sold = [ibkr(OPTIONS, "ACME 20MAR26 30 C", "02", -2, 1, 200, -2, -198, 0, "O")] * sold_in_file
    assigned = ibkr(OPTIONS, "ACME 20MAR26 30 C", "20", 2, 0, 0, 0, 198, 0, "A;C")
    reply = load(j, IBKR, *sold, assigned, ibkr("Stocks", "ACME", "20", -200, 30, 6000, 0, -5000, 1198, "A;C"))
    assert sorted(column(j, "pnl")) == ["1000", "198"] and reply["proof"][0]["agrees"]


def test_ibkr_sells_the_lots_from_before_the_file_first(j):
    rows = (
        ibkr("Stocks", "ACME", "16", 10, 50, -500, -1, 501, 0, "O"),
        ibkr("Stocks", "ACME", "17", -10, 55, 550, -1, -401, 148, "C"),
        "Open Positions,Header,DataDiscriminator,Symbol,Quantity",
        "Open Positions,Data,Summary,ACME,10",
    )
    load(j, IBKR, *rows)
    assert totals(j) == {"USD": 148}
    load(j, IBKR, ibkr("Stocks", "ACME", "02", 10, 40, -400, -1, 401, 0, "O"), name="earlier.csv")
    assert totals(j) == {"USD": 148} and column(j, "status") == ["open"]


def test_ibkr_follows_a_merger_for_shares(j):
    action = (
        'Corporate Actions,Data,USD,"2026-03-09, 20:25:00","OLDC(US1) Merged WITH US2 1 for 2 ({}, A NAME, {})",{},0'
    )
    load(
        j,
        IBKR,
        ibkr("Stocks", "OLDC", "02", 10, 50, -500, 0, 500, 0, "O"),
        ibkr("Stocks", "NEWC", "17", -5, 110, 550, 0, -500, 50, "C"),
        "Corporate Actions,Header,Currency,Date/Time,Description,Quantity,Proceeds",
        action.format("OLDC", "US1", -10),
        action.format("NEWC", "US2", 5),
    )
    assert (totals(j), column(j, "status")) == ({"USD": 50}, ["closed"])


def test_thinkorswim_closes_an_assigned_put_that_has_no_row_and_is_no_longer_held(j):
    reply = load(
        j,
        "Account Statement for 77 (margin) since 3/16/26 through 3/23/26",
        "DATE,TIME,TYPE,REF #,DESCRIPTION,Misc Fees,Commissions & Fees,AMOUNT,BALANCE",
        "3/16/26,01:00:00,BAL,,Cash balance,,,,5000",
        "3/16/26,11:00:06,TRD,1,SOLD -1 ACME 100 20 MAR 26 40 PUT @1.50,,-0.65,150,5149.35",
        "3/21/26,01:00:00,EXP,2,Bought 100.0 ACME due to assignment,,,-4000,1149.35",
        "Account Trade History",
        ",Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Exp,Strike,Type,Price",
        ",3/16/26 11:00:06,SINGLE,SELL,-1,TO OPEN,ACME,20 MAR 26,40,PUT,1.50",
        "Equities",
        "Symbol,Description,Qty",
        "ACME,Acme,+100",
    )
    assert totals(j) == {"USD": 149.35} and [check["agrees"] for check in reply["proof"]] == [True, True]


def test_a_split_whose_ratio_shows_shares_from_before_the_file_gives_no_result(j):
    rows = "03/19/2026,Sell,OLDC,OLD,50,$5.5,,$275", "03/17/2026,Stock Split,OLDC,OLD,137,$5,,", BUY
    assert "seems to have split" in load(j, SCHWAB, *rows)["skipped"][0]["why"] and totals(j) == {}
    load(j, SCHWAB, "02/13/2026,Buy,OLDC,OLD,37,$9,,-$333", name="earlier.csv")
    assert totals(j) == {"USD": 50}


WEBULL = "Name,Symbol,Side,Status,Filled,Total Qty,Price,Avg Price,Placed Time,Filled Time"
webull = "Acme,ACME,{1},Filled,{2},{2},@{3},{3},,03/{0}/2026 10:00:01 EDT".format


@pytest.mark.parametrize(
    ("orders", "net"),
    [
        ([("Buy", 10, 1000), ("Sell", 100, 105)], {}),
        ([("Buy", 10, 1000), ("Sell", 10, 105), ("Sell", 90, 110)], {}),
        ([("Buy", 1000, 1), ("Sell", 100, 9)], {}),
        ([("Buy", 10, 1000), ("Sell", 10, 500)], {"USD": -5000}),
        ([("Buy", 1000, 1), ("Sell", 100, 9), ("Sell", 900, 8)], {"USD": 7100}),
    ],
)
def test_a_split_that_no_file_lists_gives_no_result(j, orders, net):
    for day, order in enumerate(orders, 16):
        load(j, WEBULL, webull(day, *order), name=f"{day}.csv")
    assert totals(j) == net


def test_thinkorswims_positions_show_a_split_that_has_no_row(j):
    reply = load(
        j,
        "Account Statement for 1234 since 3/1/26 through 3/31/26",
        "Account Trade History",
        ",Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Exp,Strike,Type,Price",
        ",3/24/26 13:43:54,STOCK,SELL,-100,TO CLOSE,ACME,,,STOCK,47",
        ",3/16/26 12:18:56,STOCK,BUY,+100,TO OPEN,ACME,,,STOCK,92",
        "Equities",
        "Symbol,Description,Qty",
        "ACME,ACME INC,+100",
    )
    assert totals(j) == {} and "ACME seems to have split" in reply["notes"][1]


def test_ibkr_may_give_its_commission_in_the_accounts_currency(j):
    rows = (
        ibkr("Stocks", "ACME", "16", 10, 50, -500, -1, "", "", "O"),
        ibkr("Stocks", "ACME", "17", -10, 55, 550, -2, "", "", "C"),
    )
    assert load(j, IBKR.replace("Comm/Fee", "Comm in USD"), *rows)["net"] == {"USD": 47}


def test_a_new_isin_in_a_later_file_is_a_split(j):
    header = "symbol,isin,trade_date,segment,trade_type,quantity,price,trade_id,order_execution_time"
    load(j, header, "ACME,INE000A01011,2026-03-16,EQ,buy,10,700,1,2026-03-16T10:00:01")
    reply = load(j, header, "ACME,INE000A01029,2026-03-24,EQ,sell,10,360,2,2026-03-24T10:00:01", name="later.csv")
    assert "seems to have split" in reply["skipped"][0]["why"] and totals(j) == {}


def test_a_mistyped_currency_does_not_part_a_sale_from_its_purchase(j):
    bought = ibkr("Stocks", "ACME", "16", 10, 50, -500, -1, "", "", "O")
    with pytest.raises(JournalError, match="Write it as USD"):
        load(j, IBKR, bought.replace("USD", "USD."), ibkr("Stocks", "ACME", "17", -10, 55, 550, -2, "", "", "C"))


def test_a_ledgers_words_may_have_no_break_spaces(j):
    load(j, SCHWAB, "03/19/2026,Sell,OLDC,OLD,200,$5.5,,$1100", "03/17/2026,Stock\xa0Split,OLDC,OLD,100,$5,,", BUY)
    assert totals(j) == {"USD": 99}
