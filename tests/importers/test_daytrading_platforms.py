"""DAS Trader, TradeZero, TradeStation and TradingView's backtests, with figures worked out from the rows."""

import pytest
from import_support import column, load, pages, workbook

from journal_skill import JournalError

DAS = "Time,Symb,Side,Price,Qty,Account,Type,Cloid,P / L,"
TRADEZERO = "Account,T/D,Currency,Side,Symbol,Qty,Price,Exec Time,Comm,ECN Add,Gross Proceeds,Net Proceeds"
REPORT = "Date,Symbol,CUSIP,Side,Quantity,Price,Principal,Commission,Other Fees,Net Amount,Order ID"
TESTER = (
    "Trade number,Type,Date and time,Signal,Price USD,Size (qty),Net PnL GBP,Commission GBP,Cumulative PnL GBP",
    "1,Exit long,2026-03-02 14:00,TP,110,2,14.5,1,14.5",
    "1,Entry long,2026-03-02 08:00,Open,100,2,14.5,1,14.5",
    "2,Exit short,2026-03-04 15:00,Open,105,1,3.5,0.5,18",
    "2,Entry short,2026-03-03 09:00,Short,110,1,3.5,0.5,18",
)


def results(j):
    return {page["symbol"]: page.get("pnl") for page in pages(j)}


def test_das_reads_shares_options_and_futures_newest_first(j):
    load(
        j,
        DAS,
        "11:10:00,CL,B,80.10,100,T1,Margin,AUTO,,",
        "11:00:00,CL,SS,80.50,100,T1,Short,AUTO,,",
        "10:10:00,#MESM6,B,6000,1,T1,Margin,AUTO,,",
        "10:00:00,#MESM6,S,6002,1,T1,Margin,AUTO,,",
        "09:50:00,ACME260320C52.5,S Close,1.50,2,T1,Margin,AUTO,,",
        "09:40:00,ACME260320C52.5,B Open,1.00,2,T1,Margin,AUTO,,",
        date="2026-03-02",
    )
    assert results(j) == {"ACME260320C00052500": "100", "MESM6": "10", "CL": "40"}
    assert set(column(j, "account")) == {"T1"}


def test_das_positions_from_an_earlier_day_have_its_result_or_wait(j):
    today = (
        DAS,
        "10:00:00,BOLT,S,20,100,T1,Margin,AUTO,0.00,",
        "09:33:00,ACME,B,46.90,100,T1,Margin,AUTO,10.00,",
    )
    reply = load(j, *today, date="2026-03-03")
    assert (results(j), reply["open"]) == ({"ACME": "10"}, 0)
    before = "15:00:00,ACME,SS,47,100,T1,Short,AUTO,0.00,", "14:00:00,BOLT,B,20,100,T1,Margin,AUTO,0.00,"
    load(j, DAS, *before, date="2026-03-02", name="before.csv")
    assert results(j) == {"ACME": "10", "BOLT": "0"}


def test_tradezero_fees_and_rebates_lie_between_its_proceeds(j):
    reply = load(
        j,
        TRADEZERO,
        "Z1,03/02/26,USD,S,BOLT,50,4,9:30:05,0,0,200,200",
        "Z1,03/02/26,USD,SS,ACME,200,12.5,9:33:10,0.99,0,2500,2499.01",
        "Z1,03/03/26,USD,BC,ACME,200,12.2,8:01:00,0,0.4,-2440,-2439.6",
    )
    assert (results(j), reply["open"], len(reply["skipped"])) == ({"ACME": "59.41"}, 0, 1)


def test_tradestations_report_has_days_and_signed_amounts(j):
    reply = load(
        j,
        "TradeStation Historical Activity Report",
        "Account: 123",
        REPORT,
        "03/02/2026,ACME 260320P50,X,BuyToClose,2.00,$0.50,-$100.00,-$1.20,-$0.04,-$101.24,12LEG1",
        '03/02/2026,ACME 260320P50,X,,-2.00,$6.00,"$1,200.00",-$1.20,-$0.06,"$1,198.74",11LEG1',
    )
    assert (reply["account"], results(j)) == ("TradeStation 123", {"ACME260320P00050000": "1097.5"})
    assert column(j, "direction") == ["short"]


def test_tradestations_older_download_counts_options_in_shares(j):
    load(
        j,
        "Account Number,Type,TradeInd,Transaction,Quantity,Symbol,Price,Amount,Commission,Activity Time,Order ID",
        "1,Margin,T,Sell,100,ACME260320C10.5,0.95,94.37,0.63,3/4/2026 10:36:23:210,4LEG1",
        "1,Margin,T,Buy,100,ACME260320C10.5,0.05,5.62,0.62,3/3/2026 13:59:58:550,3LEG1",
        "1,Margin,T,Sell,1,ACME,9.8401,9.83,0.01,3/3/2026 13:01:28:687,2",
        "1,Margin,T,Buy,1,ACME,9.8499,9.85,0,3/3/2026 12:58:21:053,1",
    )
    assert (results(j), column(j, "quantity")) == ({"ACME": "-0.02", "ACME260320C00010500": "88.75"}, ["1", "1"])


def test_a_tradingview_backtest_counts_each_result_once_and_no_open_profit(j):
    reply = load(j, *TESTER, name="Breakout_NASDAQ_ACME_2026-03-05.csv")
    assert (reply["net"], reply["closed"], reply["open"]) == ({"GBP": 14.5}, 1, 1)
    assert reply["account"].startswith("Backtest ACME ") and column(j, "tags") == [["backtest"]] * 2
    assert not load(j, *TESTER, "", name="again.csv", symbol="acme")["committed"]


def test_a_tradingview_backtest_in_german_as_a_workbook(j):
    trades = [
        ["Trade #", "Typ", "Datum und Uhrzeit", "Signal", "Preis USD", "Größe (Menge)", "G&V netto USD"],
        [1, "Short-Ausstieg", "2026-03-02 14:00", "SL", 102, 3, -6],
        [1, "Short-Einstieg", "2026-03-02 08:00", "S", 100, 3, -6],
    ]
    load(j, workbook(trades, [["name", "value"], ["Symbol", "NASDAQ:ACME"]]), name="report.xlsx")
    assert (results(j), column(j, "direction")) == ({"ACME": "-6"}, ["short"])


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ((DAS, "10:00:00,ACME,B,20,100,T1,Margin,AUTO,,"), "Give date"),
        ((f"{DAS}Status", "10:00:00,ACME,B,20,100,T1,Margin,AUTO,,Canceled"), "Trades window"),
        ((TRADEZERO, "Z1,03/02/26,USD,X,ACME,50,4,9:30:05,0,0,200,200"), "neither buy nor sell"),
        (("TradeStation Historical Activity Report", "Contract,Date,Buy,Sell", "DEC 26,1/2/2026,1,0"), "type Trades"),
        ([line.replace("GBP", "NONE") for line in TESTER], "Give symbol and currency"),
        (("Time,Balance Before,Balance After,Action", "1,2,3,Close long position for symbol A"), "Order History"),
    ],
)
def test_what_cannot_be_read_right_is_refused_with_what_to_give(j, lines, advice):
    with pytest.raises(JournalError, match=advice):
        load(j, *lines)


def test_das_is_checked_against_its_own_results(j):
    rows = "10:00:00,ACME,S,21,100,T1,Margin,AUTO,{},", "09:33:00,ACME,B,20,100,T1,Margin,AUTO,0.00,"
    for stated, agrees in (("100.00", True), ("250.00", False)):
        reply = load(j, DAS, rows[0].format(stated), rows[1], date="2026-03-02", dry_run=True)
        assert [check["agrees"] for check in reply["proof"]] == [agrees]
