"""Sheets of trades, as people keep and save them."""

import io
import zipfile
from datetime import datetime
from decimal import Decimal

import pytest
from import_support import column, load, pages, totals, workbook

from journal_skill import JournalError
from journal_skill.importers import registry
from journal_skill.importers.parsing import cells

HEADER = "id,symbol,direction,opened,closed,entry_price,exit_price,quantity,pnl,mood"
FIRST = "t1,NVDA,long,2026-03-02 09:30,2026-03-13 15:00,100.5,112.845,100,1234.5,calm"
SECOND = "t2,AMD,short,2026-03-16 10:00,2026-03-16 14:00,80,81,50,-50,müde"


def why(j, *lines, **options):
    with pytest.raises(JournalError) as caught:
        load(j, *lines, **options)
    assert not pages(j)
    return caught.value.message


@pytest.mark.parametrize(
    "content",
    [
        "\n".join([HEADER, FIRST, SECOND]).encode("utf-8-sig"),
        "\r\n".join([HEADER, FIRST, SECOND]).replace(",", "\t").encode("utf-16"),
        "\n".join(["My trades;;", "", HEADER.upper(), FIRST, ",,,", SECOND])
        .replace(",", ";")
        .replace(".", ",")
        .encode("cp1252"),
        b"Trade #,Ticker,L/S,Entry Date,Entry Time,Exit Date,Exit Time,Entry,Exit,Shares,P/L ($),Mood\n"
        b't1,$nvda,Buy,3/2/26,9:30 AM,3/13/26,3:00 PM,$100.50,$112.845,100,"$1,234.50",calm\n'
        b"t2,AMD,S,3/16/26,10:00 AM,3/16/26,2:00 PM,$80.00,$81.00,50,$(50.00),m\xc3\xbcde\n"
        b'Total,,,,,,,,,,"$1,184.50",',
        workbook(
            [
                ["March"],
                HEADER.split(","),
                [
                    "t1",
                    "NVDA",
                    "long",
                    datetime(2026, 3, 2, 9, 30),
                    "13 Mar 2026 15:00",
                    100.5,
                    112.845,
                    100,
                    1234.5,
                    "calm",
                ],
            ],
            [HEADER.split(","), SECOND.split(",")],
            [HEADER.split(","), SECOND.split(",")],
        ),
    ],
    ids=["bom", "tabs", "semicolons", "american", "workbook"],
)
def test_every_way_to_save_gives_one_result(j, content):
    reply = load(j, content)
    names = ("id", "symbol", "direction", "opened", "closed", "mood")
    assert [[page[name] for name in names] for page in pages(j)] == [
        ["t1", "NVDA", "long", "2026-03-02T09:30:00", "2026-03-13T15:00:00", "calm"],
        ["t2", "AMD", "short", "2026-03-16T10:00:00", "2026-03-16T14:00:00", "müde"],
    ]
    assert totals(j) == {"USD": 1184.5}
    assert reply.get("file_total", {"agrees": True})["agrees"]
    assert not load(j, content)["committed"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$(1,234.50)", "-1234.5"),
        ("1.234,5 €", "1234.5"),
        ("−1 234.5", "-1234.5"),
        ("12.5-", "-12.5"),
        ("6.829e-05", "0.00006829"),
        ("1,23,456.7", "123456.7"),
        ("0,125", "0.125"),
        ("1'000.25", "1000.25"),
    ],
)
def test_numbers(text, value):
    assert cells.number(text, None) == Decimal(value)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("August 7, 2024 6:00 PM (GMT+5:30)", "2024-08-07T18:00:00+05:30"),
        ("20250102;093000", "2025-01-02T09:30:00"),
        ("13.01.24 12:05 am", "2024-01-13T00:05:00"),
        ("45000.5", "2023-03-15T12:00:00"),
        ("7-Aug-24", "2024-08-07T00:00:00"),
        ("1700000000000", "2023-11-14T22:13:20+00:00"),
        ("1/13/2025 4:33:05 PM EST", "2025-01-13T16:33:05-05:00"),
    ],
)
def test_times(text, time):
    assert cells.moment(text).isoformat() == time


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("03/04/2026,NVDA,long,5", "date_order"),
        ('2026-03-04,NVDA,long,"1,234"', "decimal_mark"),
        ("2026-03-04,NVDA,long,lots", "row 2: pnl is 'lots'"),
        ("2026-03-04,NVDA,long,1e30", "not a number"),
        ("4 March,NVDA,long,5", "not a date"),
        ("2026-03-04,NVDA,sideways,5", "no side"),
        ("2026-03-04,NVDA,long,1,234.50", "more cells"),
    ],
)
def test_what_is_unsettled_or_wrong_is_refused_with_its_cause(j, row, cause):
    assert cause in why(j, "date,symbol,side,pnl", row)


def test_one_date_settles_the_order_of_all(j):
    load(j, "opened,closed,symbol,pnl", "03/04/2026,05/04/2026,A,1", "06/04/2026,20/04/2026,B,-1")
    assert column(j, "opened") == ["2026-04-03", "2026-04-06"]


def test_losses_without_signs(j):
    header, rows = (
        "date,pair,type,entry,exit,p&l",
        ("2026-03-02,XAUUSD,buy,100,99,4", "2026-03-03,XAUUSD,sell,100,98,7"),
    )
    assert "minus sign" in why(j, header, *rows)
    load(j, f"{header},outcome", f"{rows[0]},SL HIT", f"{rows[1]},TP HIT")
    assert totals(j) == {"USD": 3}


def test_a_stop_that_was_hit_in_profit_is_no_loss(j):
    load(j, "date,pair,type,entry,exit,p&l,outcome", "2026-03-02,XAUUSD,buy,100,101,4,SL HIT")
    assert totals(j) == {"USD": 4}


@pytest.mark.parametrize(
    ("headings", "figures"),
    [
        ("Profit,Commission", "40,-3"),
        ("P/L,Fees", "37,3"),
        ("Gross P/L,Commission,Swap", "40,-4,1"),
        ("PnL,Net PnL", "40,37"),
        ("Gross,Commission,ECN Fee,Fee Rate", "40,2,1,0.1"),
        ("Gross,Commission,ECN Fee,Total Fees", "40,2,1,3"),
    ],
)
def test_fees_are_taken_off_once(j, headings, figures):
    load(j, f"date,symbol,side,lots,entry,exit,{headings}", f"2026-03-02,XAUUSD,buy,0.05,2847,2855,{figures}")
    assert (column(j, "fees"), totals(j)) == (["3"], {"USD": 37})


def test_percent_pips_and_ratings_do_not_pass_for_money_prices_or_confidence(j):
    header = "date,symbol,side,qty,entry,exit,P/L %,SL,confidence,Notes"
    load(j, header, "2026-03-02,NVDA,long,10,200,210,5%,15,7,## Late [[x]]")
    (page,) = pages(j)
    assert (page["pnl"], page["p_l_pct"], page["sl"], page["sheet_confidence"]) == ("100", "5%", "15", "7")
    assert not page.keys() & {"stop_price", "confidence", "pnl_r"}
    assert j.call("get_trade_reflection", trade_id=page["id"])["trade"]["reflection"] == "## Late [[x]]"


def test_options_and_futures_are_known_by_other_columns(j):
    rows = "AAPL,Call,200,2026-03-20,1,1.2", "AAPL,Option,,,1,1.1", "ES,Futures,,,5000,5001", "ＡＡＰＬ.,Stock,,,1,2"
    dated = (f"2026-03-0{n},long,1,{row}" for n, row in enumerate(rows, 2))
    load(j, "date,side,qty,ticker,type,strike,expiry,entry,exit", *dated)
    assert column(j, "symbol") == ["AAPL260320C00200000", "AAPL", "/ES", "AAPL"]
    assert column(j, "pnl") == ["20", "10", "50", "1"]


def test_rows_pasted_from_a_terminal_have_two_times_and_two_prices(j):
    load(j, "Time,Symbol,Type,Volume,Price,Time,Price,Profit", "2026.03.02 10:00,US30,sell,1,100,2026.03.02 11:00,98,2")
    assert [pages(j)[0][name] for name in ("exit_price", "closed", "pnl")] == ["98", "2026-03-02T11:00:00", "2"]


def test_a_corrected_row_without_an_id_is_not_another_trade_but_another_days_export_is(j):
    header, kept = "date,symbol,side,entry,exit,pnl", "2026-03-01,AMD,long,1,2,1"
    load(j, header, kept, "2026-03-02,NVDA,long,10,105,5")
    load(j, header, kept, "2026-03-02,NVDA,long,100,105,5", name="copy.csv")
    assert column(j, "entry_price") == ["1", "100"]
    for pnl in (3, -1):
        load(j, "date,symbol,pnl", f"2026-03-03,MU,{pnl}")
    assert totals(j) == {"USD": 8}


def test_an_open_rows_floating_result_is_no_result(j):
    rows = "2026-03-02,A,long,1,10,5,WIN", "2026-03-03,A,short,1,10,0,LOSS", "2026-03-04,A,long,1,10,9,OPEN"
    load(j, "date,symbol,side,qty,price,p/l,status", *rows)
    assert (column(j, "status"), totals(j)) == (["closed", "closed", "open"], {"USD": 5})


def test_currencies_are_not_added(j):
    load(j, "date,symbol,pnl", "2026-03-02,SAP,€100", "2026-03-02,BP,-£20", "2026-03-02,IBM,$5")
    assert totals(j) == {"EUR": 100, "GBP": -20, "USD": 5}


def test_no_row_is_dropped_silently_and_the_reply_stays_short(j):
    rows = ["2026-03-02,A,5,done", "2026-03-02,B,5,cancelled", *["2026-03-02,,5,done"] * 500, "Total,,9,"]
    reply = load(j, "date,symbol,pnl,status", *rows)
    assert reply["skipped"][0] == {"row": 3, "why": "its status is cancelled"}
    assert len(reply["skipped"]) + sum(reply["skipped_also"].values()) == reply["skipped_total"] == 502
    assert reply["file_total"] == {"stated": 9, "ours": 5, "agrees": False, "difference": -4}
    assert len(str(reply)) < 3000


def test_an_edited_sheet_updates_only_what_nobody_has_corrected(j):
    load(j, HEADER, FIRST, SECOND)
    j.call("remember_trade", trade_id="t1", exit_price=110)
    reply = load(j, HEADER, FIRST.replace("calm", "tense"), SECOND.replace("81,50,-50", "82,50,-100"))
    assert (reply["imported"], reply["updated"]) == (0, 2)
    assert (column(j, "pnl"), column(j, "mood")) == (["950.0", "-100"], ["tense", "müde"])


def test_a_row_without_an_id_closes_in_a_later_version(j):
    load(j, "date,symbol,side,qty,entry,exit", "2026-03-02,NVDA,long,10,100,")
    load(j, "date,symbol,side,qty,entry,exit", "2026-03-02,NVDA,long,10,100,105", name="later.csv")
    load(j, "date,symbol,side,qty,entry,exit", "2026-03-02,NVDA,long,10,100,")
    assert (column(j, "status"), totals(j)) == (["closed"], {"USD": 50})


def test_two_sheets_may_both_count_from_one(j):
    load(j, "id,date,symbol,pnl", "1,2026-03-02,NVDA,5", "2,2026-03-02,NVDA,5")
    assert load(j, "id,date,symbol,pnl", "1,2026-04-02,NVDA,7", "2,2026-04-02,AMD,1", name="april.csv")["imported"] == 2
    assert totals(j) == {"USD": 18}


@pytest.mark.parametrize("sheet_first", [True, False])
def test_ones_own_sheet_and_the_brokers_fills_make_one_trade(j, sheet_first):
    sheet = "date,symbol,side,qty,entry,exit,setup", "2026-03-02,NVDA,long,10,100,105,Gap"
    fills = (
        "time,symbol,side,qty,price,fee",
        "2026-03-02 10:00,NVDA,buy,10,100,1",
        "2026-03-02 11:00,NVDA,sell,10,105,1",
    )
    for lines in (sheet, fills, sheet, fills)[:: 1 if sheet_first else -1]:
        load(j, *lines)
    assert (column(j, "strategy"), totals(j)) == (["Gap"], {"USD": 48})


def test_columns_name_what_the_headings_do_not(j):
    lines = "Wann,Was,Plus,Secret", "2026-03-02,SAP,5,x"
    assert "columns" in why(j, *lines)
    assert "Did you mean 'Wann'" in why(j, *lines, columns={"Wannn": "opened", "Was": "symbol", "Plus": "pnl"})
    load(j, *lines, columns={"Wann": "opened", "symbol": "Was", "Plus": "pnl", "Secret": "ignore"})
    assert (column(j, "pnl"), column(j, "secret")) == (["5"], [None])


def archive(content):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("xl/worksheets/sheet1.xml", content)
    return saved.getvalue()


def test_files_that_are_no_sheet_or_too_large_are_refused(j, monkeypatch):
    monkeypatch.setattr("journal_skill.importers.parsing.grids.LARGEST_UNPACKED", 2**20)
    assert "unpacks" in why(j, archive(b" " * 2**21))
    assert "spans" in why(j, archive(b'<sheetData><c r="A1"/><c r="XFD1048576"/></sheetData>'))
    assert "workbook" in why(j, workbook([["a"]])[:-40])
    for content in (b"", b"%PDF-1.7 \0\1", b'"' + b"x" * 200_000):
        assert "trades.csv" in why(j, content)


def test_two_formats_may_not_claim_one_file(j, monkeypatch):
    for name in ("mt4", "mt5"):
        monkeypatch.setattr(registry.known()[name], "identify", lambda source: True)
    assert "mt4 and mt5" in why(j, HEADER, FIRST)
