"""Each broker's file, with figures worked out from its rows."""

import csv
import io
import json
import sqlite3
from pathlib import Path

import pytest
from import_support import column, load, pages, totals, workbook
from support import git

from journal_skill import JournalError

FOLDER = Path(__file__).parents[1] / "brokers"
CALL = "SPY260320C00570000"
FILES = {
    "ibkr-activity.csv": ("ibkr-activity-csv", {"ACME": 449.75, "BRK.B": 99, CALL: -221.3, "ZCK6": 94}, [21]),
    "ibkr-flex.xml": ("ibkr-flex-xml", {"ACME": 449.75, CALL: -221.3}, [12]),
    "ibkr-flex.csv": ("ibkr-flex-csv", {"SAP": 89, "MESM6": -42.48}, [3, 4, 9]),
    "thinkorswim.csv": (
        "thinkorswim-statement-csv",
        {CALL: -221.325, "SPY260320C00575000": 78.675, "ACME260320P00052500": 149.34, "ACME": -50.02, "ZBM26": 243.7},
        [],
    ),
    "robinhood.csv": ("robinhood-activity-csv", {CALL: -70.14, "ACME": 19.98}, []),
    "binance-spot.csv": ("binance-spot-csv", {"ETHUSDT": 95.8021, "1INCHUSDT": 9.95}, []),
    "binance-futures.csv": ("binance-futures-csv", {"BTCUSDT": 9.55}, []),
    "bybit-contracts.csv": ("bybit-derivatives-csv", {"SOLUSDT": 19.5475}, [2]),
    "bybit-spot.csv": ("bybit-spot-csv", {"SOLEUR": 97.8011}, []),
    "tradingview.csv": ("tradingview-paper-csv", {"MNQ1!": 38, "USDJPY": 150}, [3]),
    "tradovate.csv": ("tradovate-performance-csv", {"MESM6": 31.25, "ZCK6": 100}, []),
    "decisions.json": ("decisions-json", {"ACME": 20, "BOLT": -100}, []),
}
"""The format, the realised result by symbol, and the rows that are skipped."""
TABLES = [name for name in FILES if name.endswith(".csv")]


def fixture(j, name, **options):
    return j.call("import_trades", path=str(FOLDER / name), **options)


def lines(name):
    return (FOLDER / name).read_text().splitlines()


def results(j):
    found = {}
    for page in pages(j):
        result = float(page.get("pnl") or page.get("realised_pnl") or 0)
        found[page["symbol"]] = round(found.get(page["symbol"], 0) + result, 8)
    return found


def test_every_fixture_has_its_figures():
    assert {file.name for file in FOLDER.iterdir()} == FILES.keys()


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_its_figures_and_again_changes_nothing(j, name):
    format, expected, skipped = FILES[name]
    reply = fixture(j, name)
    assert (reply["format"], results(j), [row["row"] for row in reply["skipped"]]) == (format, expected, skipped)
    assert reply.get("file_total", {"agrees": True})["agrees"]
    head = git(j.root, "rev-parse", "HEAD")
    assert not fixture(j, name)["committed"]
    assert git(j.root, "rev-parse", "HEAD") == head


@pytest.mark.parametrize("name", TABLES)
def test_a_file_that_a_spreadsheet_program_saved_again_reads_the_same(j, name):
    rows = [["My trades"], [], *csv.reader(io.StringIO((FOLDER / name).read_text()))]
    width = max(map(len, rows))
    csv.writer(saved := io.StringIO(), delimiter=";").writerows(row + [""] * (width - len(row)) for row in rows)
    reply = load(j, saved.getvalue().encode("utf-8-sig"))
    assert (reply["format"], results(j)) == FILES[name][:2]


@pytest.mark.parametrize("order", [1, -1])
def test_an_ibkr_order_and_its_fills_are_one_trade(j, order):
    for name in ["ibkr-activity.csv", "ibkr-flex.xml"][::order]:
        fixture(j, name)
    assert results(j) == FILES["ibkr-activity.csv"][1]
    assert set(column(j, "account")) == {"IBKR U555"}
    assert pages(j)[0]["opened"] == "2026-03-16T13:31:05+00:00"
    assert next((j.root / "journal/accounts").glob("*.md")).read_text().count("20000") == 1


def test_ibkr_follows_a_split_a_takeover_and_a_cash_settlement(j):
    trade = 'Trades,Data,Order,{},USD,{},"2026-03-{}, 10:00:01",{},{},{},0,{},{},{}'.format
    reply = load(
        j,
        lines("ibkr-activity.csv")[5],
        trade("Stocks", "ACME", "02", 10, 100, -1000, 1000, 0, "O"),
        trade("Equity and Index Options", "SPXW 20MAR26 6000 C", "19", 1, 5, -500, 500, 0, "O"),
        trade("Equity and Index Options", "SPXW 20MAR26 6000 C", "20", -1, 0, 0, -500, 700, "C;Ex"),
        "Corporate Actions,Header,Asset Category,Currency,Date/Time,Description,Quantity,Proceeds,Realized P/L",
        'Corporate Actions,Data,Stocks,USD,"2026-03-05, 20:25:00",ACME(US1) Split 1 for 2 (ACME.OLD),-10,0,0',
        'Corporate Actions,Data,Stocks,USD,"2026-03-05, 20:25:00",ACME(US1) Split 1 for 2 (ACME),5,0,0',
        'Corporate Actions,Data,Stocks,USD,"2026-03-09, 20:25:00",ACME(US1) Spinoff 1 for 5 (BOLT),1,0,0',
        'Corporate Actions,Data,Stocks,USD,"2026-03-16, 20:25:00",ACME(US1) Merged(Acquisition),-5,1100,100',
    )
    assert results(j) == {"ACME": 100, "SPXW260320C06000000": 700}
    assert [pages(j)[0][name] for name in ("quantity", "entry_price", "exit_price")] == ["5", "200", "220"]
    assert "Spinoff" in reply["skipped"][0]["why"]


def test_rows_that_people_add_or_change_are_read_or_named(j):
    assert load(j, *lines("tradovate.csv"), "Total,,,,,,4,,,$131.25")["skipped"][0]["row"] == 5
    load(j, *(line.replace('"EUR"', '"eur"') for line in lines("ibkr-flex.csv")), name="flex.csv")
    assert totals(j) == {"USD": 88.77, "EUR": 89}
    noted = load(j, *(f"{line},,,,,,,,,,,,,checked" for line in lines("thinkorswim.csv") if line), name="tos.csv")
    assert noted["net"] == {"USD": 200.37}
    slipped = [line.replace("Data,Order,Futures", "Dta,Order,Futures") for line in lines("ibkr-activity.csv")]
    slip = load(j, *slipped, accept_difference=True)
    assert [row["row"] for row in slip["skipped"][:2]] == [17, 18] and not slip["file_total"]["agrees"]


def test_two_ibkr_accounts_in_one_file_stay_apart(j):
    header, *rows = lines("ibkr-flex.csv")
    load(j, header, rows[4], rows[4].replace("U555", "U556").replace('"85"', '"87"'))
    assert sorted(column(j, "account")) == ["IBKR U555", "IBKR U556"]


def test_thinkorswim_tells_its_zone_by_the_hour_of_the_daily_balance(j):
    load(j, *(line.replace("01:00:00,BAL", "22:00:00,BAL") for line in lines("thinkorswim.csv")))
    assert pages(j)[0]["opened"] == "2026-03-16T17:00:05+00:00"


def test_thinkorswim_names_a_trade_that_its_history_lacks(j):
    reply = load(j, *(line for line in lines("thinkorswim.csv") if ",STOCK," not in line))
    assert "not in Account Trade History (SOLD -100 ACME" in reply["skipped"][0]["why"]


def test_robinhood_shares_called_away_and_bought_back_are_a_short(j):
    load(
        j,
        lines("robinhood.csv")[0],
        '3/23/26,,,ACME,Acme 1 ACME Option Exercised,Buy,100,$55.00,"($5,500.00)"',
        '3/20/26,,,ACME,Acme 1 ACME Option Assigned,Sell,100,$50.00,"$4,999.90"',
        '3/20/26,,,BOLT,Bolt 1 BOLT Option Assigned,Sell,100,$20.00,"$2,000.00"',
    )
    assert (results(j), column(j, "direction")) == ({"ACME": -500.1}, ["short"])


def test_binance_workbooks(j):
    spot = [
        ["Date", "Market", "Type", "Price", "Amount", "Total", "Fee", "Fee Coin"],
        ["2026-03-17 10:00:02", "DOTUSD", "SELL", "6", "9.99", "59.94", "0.06", "USD"],
        ["2026-03-16 10:00:01", "DOTUSD", "BUY", "5", "10", "50", "0.01", "DOT"],
    ]
    futures = [
        ["Date(UTC+8)", "Symbol", "Side", "Price", "Quantity", "Amount", "Fee", "Fee Coin", "Realized Profit"],
        ["2026-03-19 10:00:04", "BTCUSD_PERP", "SELL", 50000, 4, 0.008, 0.00001, "BTC", 0.002],
        ["2026-03-18 10:00:03", "BTCUSD_PERP", "BUY", 40000, 4, 0.01, 0.00001, "BTC", 0],
    ]
    assert load(j, workbook(spot), name="spot.xlsx")["format"] == "binance-spot-xlsx"
    assert load(j, workbook(futures), name="futures.xlsx")["format"] == "binance-futures-xlsx"
    assert totals(j) == {"USD": 9.88, "BTC": 0.00198}
    assert pages(j)[1]["opened"] == "2026-03-18T02:00:03+00:00"


def test_binance_names_its_zone_in_the_name_of_the_file(j):
    load(j, *lines("binance-futures.csv"), name="Binance-Futures-Trade-History-202603230520(UTC--6).csv")
    assert pages(j)[0]["closed"] == "2026-03-09T15:00:01+00:00"


def test_spot_and_futures_in_one_account_are_separate_positions(j):
    load(j, lines("binance-spot.csv")[0], "2026-03-10 20:00:07,BTCUSDT,BUY,60100,1BTC,60100USDT,0USDT", account="Mine")
    fixture(j, "binance-futures.csv", account="Mine")
    assert (totals(j), column(j, "status").count("open")) == ({"USDT": 9.55}, 1)


def test_a_tradovate_fill_that_is_closed_over_two_reports_counts_in_full(j):
    header, first, second, _ = lines("tradovate.csv")
    load(j, header, first, name="monday.csv")
    load(j, header, second.replace("03/02/2026 10:09", "03/03/2026 10:09"), name="tuesday.csv")
    assert (results(j), column(j, "quantity")) == ({"MESM6": 31.25}, ["2"])


def test_tradovate_fills_add_their_commission_to_the_same_trades(j):
    load(j, *lines("tradovate.csv")[:3])
    load(
        j,
        "Fill ID,Timestamp,Account,B/S,Quantity,Price,Contract,Product,commission",
        "501,03/02/2026 10:00:01,A1, Sell,2,6000.25,MESM6,MES,0.78",
        "502,03/02/2026 10:05:02,A1, Buy,1,5990.0,MESM6,MES,0.39",
        "503,03/02/2026 10:09:03,A1, Buy,1,6004.25,MESM6,MES,0.39",
        name="fills.csv",
    )
    assert results(j) == {"MESM6": 29.69}


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("tradingview.csv", "Sell,Market,2", "Sold?,Market,2", "row 4: Side is 'Sold?'"),
        ("binance-spot.csv", "0.999ETH", "0ETH", "row 4: Executed is '0'"),
        ("robinhood.csv", "$149.94", "soon", "row 6: Amount is 'soon'"),
        ("thinkorswim.csv", ",Exec Time,Spread", ",When,Spread", "no Account Trade History"),
        ("ibkr-flex.xml", "</Trades>", "", "not whole XML"),
        ("ibkr-flex.xml", "EXECUTION", "SYMBOL_SUMMARY", "Select Executions"),
        ("ibkr-flex.csv", '"Quantity"', '"Size"', "Add them to the Flex Query"),
        ("decisions.json", '"price": 53,', '"price": 53', "not valid JSON"),
        ("decisions.json", '"action"', '"deed"', "one list of decisions"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(j, name, old, new, cause):
    with pytest.raises(JournalError) as refusal:
        load(j, (FOLDER / name).read_text().replace(old, new), name=name)
    assert cause in refusal.value.message


def test_decisions_keep_their_indicators_and_words(j):
    fixture(j, "decisions.json")
    bought, held, paired = pages(j)
    assert (bought["rsi"], bought["bollinger_position"], bought["sma_20"]) == ("28.5", "0.1", "52")
    assert (bought["exit_price"], bought["closed"]) == ("52", "2026-03-05T10:00:00")
    assert (held["status"], held["later_pnl"], held.get("pnl")) == ("hold", "7", None)
    assert (paired["direction"], paired["rsi"]) == ("long", "35")
    assert "Pullback." in paired["body"] and "It broke the low." in paired["body"]


def test_decisions_without_sizes_pair_up_and_a_sale_with_its_own_exit_is_a_short(j):
    decisions = [
        {"date": "2026-03-02", "symbol": "ACME", "decision": "buy", "price": 50},
        {"date": "2026-03-04", "symbol": "ACME", "decision": "sell", "price": 55, "outcome": {"pnl": 50}},
        {"date": "2026-03-05", "symbol": "BOLT", "decision": "sell", "price": 20, "outcome": {"return_pct": 10}},
    ]
    load(j, json.dumps({"decisions": decisions}), name="log.json")
    found = [(page["direction"], page["exit_price"], page.get("pnl")) for page in pages(j)]
    assert found == [("long", "55", "50"), ("short", "18", None)]


def test_a_tradememory_database(j, tmp_path):
    db = sqlite3.connect(file := tmp_path / "tradememory.db")
    db.executescript("""
        PRAGMA journal_mode = WAL;
        CREATE TABLE trade_records (id, timestamp, symbol, direction, lot_size, strategy, confidence, reasoning,
            market_context, exit_timestamp, exit_price, pnl, pnl_r, exit_reasoning, lessons, tags, grade);
        CREATE TABLE episodic_memory (id, timestamp, context_json, context_regime, strategy, direction, entry_price,
            exit_price, pnl, hold_duration_seconds, reflection, retrieval_count);
        CREATE TABLE prospective_memory (id, status);
        INSERT INTO trade_records VALUES
            ('a', '2026-03-02T12:00:00+00:00', 'XAUUSD', 'long', 0.0, 'Break', 0.7, 'London open',
             '{"description": "London open", "entry_price": 2847}', NULL, 2855, 40, 2, 'Clean', 'Clean', '[]', NULL),
            ('b', '2026-03-03T09:00:00', 'EURUSD', 'short', 0.1, 'Fade', 0.5, 'Stretched',
             '{"price": 1.1, "indicators": {"rsi": 78}}', '2026-03-03T10:00:00', 1.102, -20, NULL, 'Stopped',
             'Too early', '["news day"]', 'C'),
            ('c', '2026-03-04T09:00:00', 'ACME', 'long', 5, 'Break', 0.5, 'Gap', '{"price": 50}', NULL, NULL, NULL,
             NULL, NULL, NULL, '[]', NULL),
            ('d', 'yesterday', 'ACME', 'long', 5, 'Break', 0.5, '', '{}', NULL, 1, 1, NULL, NULL, NULL, '[]', NULL);
        INSERT INTO episodic_memory VALUES
            ('a', '2026-03-02T12:00:00+00:00', '{"symbol": "XAUUSD"}', 'ranging', 'Break', 'long', 2847, 2855, 40,
             3600, 'Clean', 9);
        INSERT INTO prospective_memory VALUES ('p', 'active');
    """)
    db.close()
    reply = j.call("import_trades", path=str(file))
    a, b, c = pages(j)
    assert (a["id"], a["regime"], a["pnl_r"], a.get("quantity")) == ("a", "ranging", "2", None)
    assert (a["opened"][:16], a["closed"][:16], a["body"].count("Clean")) == ("2026-03-02T11:00", "2026-03-02T12:00", 1)
    assert (b["rsi"], b["grade"], b["tags"], b["entry_price"]) == ("78", "C", ["news-day"], "1.1")
    assert all(words in b["body"] for words in ("Stretched", "Stopped", "Too early"))
    assert (c["status"], totals(j)) == ("open", {"USD": 20})
    assert "yesterday" in reply["skipped"][0]["why"] and "1 active plans" in reply["notes"][1]
    assert not j.call("import_trades", path=str(file))["committed"]
