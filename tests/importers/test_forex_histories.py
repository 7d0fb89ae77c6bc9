"""cTrader, Myfxbook and MQL5 signals, with figures worked out from the rows."""

import pytest
from import_support import cash, column, equity, load, web_page

from journal_skill import JournalError

CTRADER = (
    "Deals",
    "Deal ID,Symbol,Opening Direction,Closing Time (UTC+8),Entry price,Closing price,Closing Quantity,Net SGD,Net USD,"
    "Balance SGD",
    "DID2,ACME.US,Sell,04/03/2026 21:00:00.100,30,31,5 000 Lots,-20.50,-15,1 079.90",
    "DID1,EURUSD,Buy,02/03/2026 09:00:00.200,1.1,1.101,0.8 Lots,100.00,75,1 100.00",
    ",,,,,,,79.50,60,",
    "Positions",
    "Created (UTC+8),Symbol,Quantity,Direction,Entry,Net SGD",
    "04/03/2026 22:00:00,US30,1 Lots,Sell,50000,-3",
    "Transactions",
    "ID,Time (UTC+8),Transaction type,Payment type,Gross SGD,Note",
    "TID1,03/03/2026 08:00:00.003,Deposit,Dividends,0.40,For ACME.US",
    "TID2,05/03/2026 08:00:00.003,Withdrawal,Card,50.00,",
    "Summary",
    "Deposit,Withdrawal,Total net",
    "1 000.00,50.00,950.00",
)
MYFXBOOK = (
    "Tags,Ticket,Open Date,Close Date,Symbol,Action,Units/Lots,SL,TP,Open Price,Close Price,Commission,Swap,Pips,"
    "Profit,Comment,Max(EUR)"
)
MQL5 = "Time;Type;Volume;Symbol;Price;S/L;T/P;Time;Price;Commission;Swap;Profit;Comment"


def test_ctrader_is_read_in_the_accounts_currency_with_its_cash(j):
    reply = load(j, *CTRADER, name="Live 1234567 statement.csv")
    assert (reply["account"], reply["net"], reply["file_total"]["agrees"]) == ("cTrader 1234567", {"SGD": 79.5}, True)
    assert (column(j, "quantity"), len(reply["skipped"])) == (["0.8", "5000"], 1)
    assert cash(j) == [("dividend", None, 0.4), ("transfer", None, -50)]
    assert equity(j, "cTrader 1234567")[0] == 1029.9


def test_ctraders_web_page_repeats_its_csv(j):
    load(j, *CTRADER)
    rows = [["Account :", "77001"], ["History"], *(["", *line.split(",")] for line in CTRADER[1:])]
    reply = load(j, web_page(rows), name="statement.htm")
    assert (reply["imported"], column(j, "account"), len(cash(j))) == (0, ["cTrader 77001"] * 2, 2)


def test_myfxbooks_profit_is_net_and_an_open_ticket_closes_later(j):
    closed = (
        MYFXBOOK,
        ",2,03/04/2026 10:00,03/04/2026 12:00,EURUSD,Buy,0.10,1.09,0,1.10000,1.10200,-0.70,-0.30,20.0,17.15,,",
        ",1,03/02/2026 09:00,,,Deposit,0.010,0,0,0,0,0,0,0.0,1000.00,Deposit,",
    )
    still_open = (
        "Open Trades",
        "Tags,Ticket,Open Date,Symbol,Action,Lots,Open Price,TP,SL,Profit,Pips,Swap",
        ",3,03/05/2026 10:00,EURUSD,Sell,0.10,1.10500,0,0,-55.00,-55.0,0",
    )
    reply = load(j, *closed, *still_open)
    assert (reply["net"], reply["open"], cash(j)) == ({"EUR": 17.15}, 1, [("transfer", None, 1000)])
    assert column(j, "last_stop") == ["1.09", None]
    later = ",3,03/05/2026 10:00,03/06/2026 12:00,EURUSD,Sell,0.10,0,0,1.10500,1.10400,-0.70,0,10.0,8.36,,"
    load(j, *closed, later, name="later.csv")
    assert column(j, "pnl") == ["17.15", "8.36"]


def test_an_mql5_signals_profit_is_before_costs_and_its_prices_show_its_currency(j):
    reply = load(
        j,
        MQL5,
        "2026.03.07 09:00:00;Sell;0.20;XAUUSD;2 150.00;;;2026.03.07 10:00:00;2 145.00;-1.00;-0.50;100.00;[tp]",
        "2026.03.06 09:00:00;Buy Stop;0.10;EURUSD;1.09000;;;2026.03.06 12:00:00;1.09000;;;;cancelled",
        "2026.03.05 09:00:00;Buy;0.10;USDJPY;150.000;;;2026.03.05 11:00:00;150.150;;;9.99;",
        "2026.03.02 00:00:00;Charge;;;;;;;;;;-3.00;",
        "2026.03.01 08:00:00;Balance;;;;;;;;;;1 000.00;Deposit",
        "2025.01.01 00:00:00;Buy;0.10;profit;;;;2025.12.31 00:00:00;;;-130.60;3 613.41;",
    )
    assert (reply["net"], len(reply["skipped"])) == ({"USD": 108.49}, 2)
    assert cash(j) == [("transfer", None, 1000), ("fee", None, -3)]


def test_an_mql5_signal_whose_prices_show_no_currency_asks(j):
    lines = (
        "Time;Type;Volume;Symbol;Price;Volume;Time;Price;Commission;Swap;Profit",
        "2026.03.07 09:00:00;Sell;0.2;XAUUSD;2150;0.2;2026.03.07 10:00:00;2145;-1;;86.900000000000006",
    )
    with pytest.raises(JournalError, match="Give currency"):
        load(j, *lines)
    assert load(j, *lines, currency="EUR")["net"] == {"EUR": 85.9}


def test_an_mt4_statement_in_another_language_keeps_its_currency(j):
    rows = [
        ["ログインID: 123", "基準通貨: JPY"],
        [
            "番号",
            "成立",
            "種別",
            "額",
            "通貨",
            "レート",
            "S/L",
            "T/P",
            "決済",
            "仕切",
            "手数料",
            "税",
            "スワップ",
            "損益",
        ],
        [
            "1",
            "2026.03.17 02:00:02",
            "buy",
            "0.01",
            "usdjpy",
            "150.0",
            "0",
            "0",
            "2026.03.17 07:00:02",
            "150.1",
            "0",
            "0",
            "0",
            "100",
        ],
    ]
    assert load(j, web_page(rows), name="statement.htm")["net"] == {"JPY": 100}
