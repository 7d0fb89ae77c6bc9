"""The files of share and option brokers, with figures worked out from their rows."""

import pytest
from import_support import accounts, cash, column, load, pages, totals, workbook

from journal_skill import JournalError

SCHWAB = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount"
FIDELITY = "Run Date,Action,Symbol,Description,Type,Price ($),Quantity,Commission ($),Fees ($),Amount ($)"
TASTY = "Date,Type,Action,Symbol,Instrument Type,Description,Value,Quantity,Average Price,Commissions,Fees,Call or Put"
WEBULL = "Name,Symbol,Side,Status,Filled,Total Qty,Price,Avg Price,Placed Time,Filled Time"
T212 = "Action,Time,ISIN,Ticker,No. of shares,Price / share,Result,Total,Currency (Total),Currency conversion fee"
DEGIRO = (
    "Datum,Tijd,Product,ISIN,Beurs,Plaats,Aantal,Koers,,Lokale waarde,,Waarde EUR,Wisselkoers,AutoFX Kosten,"
    "Transactiekosten EUR,Totaal EUR,Order ID,"
)
ZERODHA = "symbol,isin,trade_date,segment,trade_type,quantity,price,trade_id,order_execution_time"
ETORO = "Date,Type,Details,Amount,Units,Realized Equity Change,Position ID,Asset type"
FILES = {
    "schwab": (
        [
            SCHWAB,
            "03/23/2026 as of 03/20/2026,Expired,ACME 03/20/2026 52.50 C,CALL ACME,2,,,",
            "03/17/2026,Buy,BOLT,BOLT INC,30,$9.00,,-$270.00",
            "03/16/2026,Sell Short,BOLT,BOLT INC,30,$10.00,$0.01,$299.99",
            "03/16/2026,Sell to Open,ACME 03/20/2026 52.50 C,CALL ACME,2,$0.50,$1.32,$98.68",
            '03/13/2026,Buy,SWVXX,MONEY FUND,"1,000",$1.00,,"-$1,000.00"',
            "03/13/2026,Sell,CORK,CORK INC,5,$10.00,,$50.00",
            "Transactions Total,,,,,,,-$821.33",
        ],
        {"USD": 128.67},
        ["ACME260320C00052500", "BOLT"],
    ),
    "fidelity": (
        [
            FIDELITY,
            "03/19/2026,YOU BOUGHT OPENING TRANSACTION PUT, -ACME260417P40,PUT,Cash,0.1,1,,0.03,-10.03",
            "03/18/2026,YOU SOLD BOLT (Cash),BOLT,BOLT,Cash,6,-40,,,240",
            "03/17/2026,DISTRIBUTION BOLT (Cash),BOLT,BOLT,Shares,,30,,,165",
            "03/17/2026,BUY CANCEL CXL DESCRIPTION CANCELLED TRADE as of Mar-16-2026,BOLT,BOLT,Cash,21,-10,,,210",
            "03/16/2026,YOU BOUGHT BOLT (Cash),BOLT,BOLT,Cash,21,10,,,-210",
            "03/16/2026,YOU BOUGHT BOLT (Cash),BOLT,BOLT,Cash,20,10,,,-200",
            "03/13/2026,YOU SOLD OPENING TRANSACTION PUT, -ACME260417P40,PUT,Cash,0.5,-1,0.65,0.03,49.32",
            "Some legal text.",
        ],
        {"USD": 79.29},
        ["ACME260417P00040000", "BOLT"],
    ),
    "etrade": (
        [
            "For Account:,####4321",
            "TransactionDate,TransactionType,SecurityType,Symbol,Quantity,Amount,Price,Commission,Description",
            "03/20/26,Option Expiration,OPTN,ACME Mar 20 '26 $40 Put,1,0,0,0,",
            "03/19/26,Sold,EQ,BOLT,-10.5,125.98,12,0,BOLT INC",
            "03/18/26,Dividend,EQ,BOLT,0.5,-5.5,0,0,BOLT INC REINVEST PRICE $ 11",
            "03/16/26,Bought,EQ,BOLT,10,-100,10,0,BOLT INC",
            "03/16/26,Sold Short,OPTN,ACME Mar 20 '26 $40 Put,-1,79.33,0.8,0.65,",
        ],
        {"USD": 99.81},
        ["ACME260320P00040000", "BOLT"],
    ),
    "tastytrade": (
        [
            TASTY,
            "2026-03-20T21:00:00Z,Receive Deliver,,XSP 260320C600,Option,Removal of option,0,1,0,--,0,CALL",
            "2026-03-20T21:00:00Z,Receive Deliver,,XSP 260320C600,Option,Cash settlement,310,1,310,--,-5,CALL",
            "2026-03-18T15:00:00Z,Trade,SELL,/S2YH26,Future,Sold 1 /S2YH26 @ 10.5,20,1,20,-0.25,0,",
            "2026-03-17T21:00:00Z,Money Movement,,/S2YH26,Future,/S2YH26 mark to market at 10.3,30,1,30,--,0,",
            "2026-03-17T15:00:00Z,Trade,BUY,/S2YH26,Future,Bought 1 /S2YH26 @ 10,0,1,0,-0.25,0,",
            "2026-03-16T15:00:00Z,Trade,BUY_TO_OPEN,XSP 260320C600,Option,Bought 1 @ 2.00,-200,1,,-1,-0.13,CALL",
        ],
        {"USD": 153.37},
        ["S2YH26", "XSP260320C00600000"],
    ),
    "webull": (
        [
            WEBULL,
            "Colgate,CL,Sell,Cancelled,5,9,@82,82,03/17/2026 10:00:00 EDT,03/17/2026 10:00:01 EDT",
            "Colgate,CL,Buy,Filled,5,5,@81,80,03/16/2026 10:00:00 EDT,03/16/2026 10:00:01 EDT",
            "Bolt,BOLT,Sell,Filled,5,5,@9,9,03/13/2026 10:00:00 EDT,03/13/2026 10:00:01 EDT",
            "Bolt,BOLT,Buy,Cancelled,0,5,@9,,03/13/2026 09:00:00 EDT,",
        ],
        {"USD": 10},
        ["CL"],
    ),
    "trading212": (
        [
            T212,
            "Market sell,2026-03-02 15:00:00,US2,BOLT,1,10,3.00,8.90,EUR,0.10",
            "Market buy,2026-03-03 15:00:00,US1,ACME,8,10,,70.10,EUR,0.10",
            "Stock split close,2026-03-04 07:00:00,US1,ACME,8,10,0.00,70.00,EUR,",
            "Stock split open,2026-03-04 07:00:01,US1,ACME,2,40,,70.00,EUR,",
            "Limit sell,2026-03-05 15:00:00,US1,ACME,2,45,10.00,79.88,EUR,0.12",
        ],
        {"EUR": 12.68},
        ["ACME", "BOLT"],
    ),
    "degiro": (
        [
            DEGIRO,
            '18-03-2026,16:00,ACME,US02,NDQ,XNAS,-20,"6,00",USD,"120,00",USD,"100,00","1,2","-0,25","-2,00","97,75",,c3',
            '17-03-2026,00:00,ACME,US02,NDQ,,20,"5,00",USD,"-100,00",USD,"-85,00","1,17",,,"-85,00",,',
            '17-03-2026,00:00,ACME,US01,NDQ,,-2,"50,00",USD,"100,00",USD,"85,00","1,17",,,"85,00",,',
            '16-03-2026,16:00,ACME,US01,NDQ,XNAS,2,"50,00",USD,"-100,00",USD,"-80,00","1,25","-0,20","-2,00","-82,20",,a1',
            'Total,,,,,,0,,,,,,,,,"15,55",,',
        ],
        {"EUR": 15.55},
        ["US02"],
    ),
    "zerodha": (
        [
            ZERODHA,
            "IDEA,IN1,2026-03-02,EQ,sell,10,8.5,1,2026-03-02T09:20:01",
            "IDEA-BE,IN1,2026-03-02,EQ,buy,10,8,2,2026-03-02T14:20:01",
            "OLDCO,IN2,2026-03-03,EQ,buy,4,100,3,2026-03-03T10:00:01",
            "SPLITCO,IN3,2026-03-03,EQ,buy,1,500,4,2026-03-03T10:00:02",
            "NEWCO,IN2,2026-03-09,EQ,sell,4,110,5,2026-03-09T10:00:01",
            "SPLITCO,IN4,2026-03-09,EQ,sell,5,101,6,2026-03-09T10:00:02",
            "Total,,,,,34,,,",
        ],
        {"INR": 45},
        ["IDEA", "NEWCO"],
    ),
    "etoro": (
        [
            ETORO,
            "13/03/2026 15:00:01,Open Position,EUR/USD,100.00,2500,0.00,11,CFD",
            "13/03/2026 15:00:02,Open Position,BOLT/USD,50.00,5,0.00,12,Stocks",
            "14/03/2026 00:40:00,Overnight fee,Daily,(0.30),-,(0.30),11,CFD",
            "16/03/2026 15:00:03,Position closed,EUR/USD,112.00,2500,12.00,11,CFD",
            "16/03/2026 15:00:04,Position closed,ACME/USD,95.00,2,(5.00),10,Stocks",
        ],
        {"USD": 6.7},
        ["ACME", "EUR/USD"],
    ),
}
"""The rows, the result, and the symbols of the trades, which are all closed."""


@pytest.mark.parametrize("broker", FILES)
def test_a_file_gives_its_figures_and_again_changes_nothing(j, broker):
    rows, net, symbols = FILES[broker]
    reply = load(j, *rows)
    assert reply["format"].startswith(broker) and totals(j) == net
    assert sorted(column(j, "symbol")) == symbols and set(column(j, "status")) == {"closed"}
    assert not any(check.get("needs_acceptance") for check in reply.get("proof", []))
    assert not load(j, *rows)["committed"] and j.call("check_journal")["problems"] == []


def test_a_total_of_cash_says_what_was_left_out(j):
    balance = load(j, *FILES["schwab"][0])["proof"][-1]
    assert balance["made_of"] == [{"amount": 1000, "why": "in money-market sweeps, which was skipped"}]


def test_income_is_told_from_transfers_and_a_reinvested_dividend_buys(j):
    load(
        j,
        SCHWAB,
        "03/18/2026,Service Fee,,WIRED FUNDS FEE,,,,-$15.00",
        "03/17/2026,Reinvest Shares,ACME,ACME INC,0.333,$30.03,,-$10.00",
        "03/17/2026,NRA Tax Adj,ACME,ACME INC,,,,-$1.50",
        "03/17/2026,Qual Div Reinvest,ACME,ACME INC,,,,$11.50",
        "03/16/2026,Journal,,JOURNAL FRM 1234,,,,$500.00",
    )
    kinds = [("transfer", None, 500), ("dividend", "ACME", 11.5), ("withholding", "ACME", -1.5), ("fee", None, -15)]
    assert sorted(cash(j)) == sorted(kinds) and column(j, "quantity") == ["0.333"]


def test_a_row_that_is_not_understood_and_moves_shares_is_named(j):
    reply = load(j, SCHWAB, "03/17/2026,Conjured,ACME,ACME INC,5,,,", "03/16/2026,Buy,ACME,ACME INC,5,$10,,-$80.00")
    assert "Conjured" in reply["skipped"][0]["why"] and "ACME" in reply["notes"][0]
    assert "far from the amount" in reply["notes"][1] and column(j, "entry_price") == ["16"]


def test_fidelity_files_of_one_account_and_of_all_meet_in_that_account(j):
    rows = FILES["fidelity"][0]
    load(j, *rows, name="History_for_Account_Z12345678.csv")
    both = [f"Account Number,{FIDELITY}", *(f"{n},{row}" for n in ("Z12345678", "200000002") for row in rows[1:-1])]
    assert load(j, *both, name="Accounts_History.csv")["imported"] == 2
    assert not load(j, *rows[:-1], name="renamed.csv")["imported"]
    assert sorted(set(column(j, "account"))) == ["Fidelity 200000002", "Fidelity Z12345678"]


def test_a_sale_in_zerodha_or_degiro_is_a_short_only_within_its_day(j):
    rows = (
        "ITC,IN1,2026-03-02,EQ,sell,10,400,1,2026-03-02T09:20:01",
        "ITC,IN1,2026-03-03,EQ,buy,10,390,2,2026-03-03T09:20:01",
    )
    load(j, ZERODHA, *rows)
    assert (column(j, "direction"), column(j, "status")) == (["long"], ["open"])


def test_etoro_takes_prices_from_closed_positions_and_checks_them_against_the_activity(j):
    activity = [row.split(",") for row in FILES["etoro"][0][:5]]
    heading = "Position ID,Action,Long / Short,Units / Contracts,Open Date,Close Date,Profit(USD),Open Rate,Close Rate"
    row = ["11", "EUR/USD", "Short", 2500, "13/03/2026 15:00:01", "16/03/2026 15:00:03", 12, 1.1, 1.0952]
    with pytest.raises(JournalError, match="accept_difference"):
        load(j, workbook([heading.split(","), [*row[:6], 120, *row[7:]]], activity), name="etoro.xlsx")
    load(j, workbook([heading.split(","), row], activity), name="etoro.xlsx")
    assert [pages(j)[0][name] for name in ("direction", "entry_price", "pnl")] == ["short", "1.1", "11.70"]


def test_etoro_activity_that_overlaps_and_lacks_the_opening_adds_nothing(j):
    rows = FILES["etoro"][0]
    load(j, *rows)
    load(j, rows[0], *rows[3:], name="later.csv")
    assert totals(j) == {"USD": 6.7}


def test_ibkr_deposits_go_to_the_account_that_they_name(j):
    deposit = (
        '<CashTransaction accountId="{}" type="Deposits/Withdrawals" dateTime="20260302" amount="{}" currency="USD"/>'
    )
    rows = deposit.format("U1", 100) + deposit.format("U2", 200)
    load(j, f"<FlexQueryResponse><FlexStatement><C>{rows}</C></FlexStatement></FlexQueryResponse>", name="flex.xml")
    assert {a.name: [t.amount for t in a.transfers] for a in accounts(j)} == {"IBKR U1": [100], "IBKR U2": [200]}


@pytest.mark.parametrize(
    ("heading", "export"),
    [
        ("Date,Time,Value date,Product,ISIN,Description,FX,Change,,Balance,,Order Id", "Export Transactions"),
        ("Symbol,ISIN,Quantity,Buy Value,Sell Value,Realized P&L,Open Quantity", "Export the Tradebook"),
    ],
)
def test_another_report_is_refused_with_the_export_to_use(j, heading, export):
    with pytest.raises(JournalError, match=export):
        load(j, heading, "1,2,3,4,5,6,7")
