"""MetaTrader reports, written here in the layouts that the terminals use."""

import io
import zipfile

import pytest
from import_support import cash, column, equity, load, pages, texts, totals, web_page, workbook

POSITIONS = "Time|Position|Symbol|Type|Volume|Price|S / L|T / P|Time|Price|Commission|Swap|Profit"
ORDERS = "Open Time|Order|Symbol|Type|Volume|Price|S / L|T / P|Time|State|Comment"
DEALS = "Time|Deal|Symbol|Type|Direction|Volume|Price|Order|Commission|Fee|Swap|Profit|Balance|Comment"
MARCH = {
    POSITIONS: [
        "2026.03.02 10:00:01|11|XAUUSD|buy|0.1|2000|1999.9|2030|2026.03.03 12:00:00|2020|-2|-1.5|200",
        "2026.03.02 10:05:00|12|XAUUSD|buy|0.1|2010|2005||2026.03.03 12:00:00|2017.5|-2|0|75",
    ],
    ORDERS: [
        "2026.03.02 10:00:01|11|XAUUSD|buy|0.1 / 0.1|market|1990|2030|2026.03.02 10:00:01|filled|",
        "2026.03.02 10:05:00|12|XAUUSD|buy|0.1 / 0.1|market|||2026.03.02 10:05:00|filled|",
    ],
    DEALS: [
        "2026.03.01 09:00:00|1||balance|||||0|0|0|5 000|5 000|Card",
        "2026.03.02 10:00:01|2|XAUUSD|buy|in|0.1|2000|11|-1|0|0|0|4 999|",
        "2026.03.02 10:05:00|3|XAUUSD|buy|in|0.1|2010|12|-1|0|0|0|4 998|",
        "2026.03.02 11:00:00|4|XAUUSD|sell|out|0.05|2015|13|-0.5|0|0|25|5 022.5|",
        "2026.03.03 12:00:00|5|XAUUSD|sell|out|0.05|2020|14|-0.5|0|0|50|5 072|",
        "2026.03.03 12:00:00|6|XAUUSD|sell|out|0.1|2020|15|-1|0|-1.5|200|5 269.5|",
        "2026.03.04 08:00:00|7||balance|||||0|0|0|-1 000|4 269.5|Wire",
    ],
}


def report(tables=MARCH, mode="Hedge", net="269.5"):
    lines = ["Trade History Report", f"Account:|||7001 (EUR, Broker-Live, real, {mode})"]
    for header, rows in tables.items():
        lines += ["Section", header, *rows]
    lines += ["Results", f"Beneficio Neto:|||{net}|Bruto:|||{float(net) + 30}|Pérdidas:|||-30"]
    return [line.split("|") for line in lines]


def in_utf16(data):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(saved := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).decode().encode("utf-16"))
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        in_utf16(workbook(report())),
        web_page(report(), '<td class="hidden" colspan="8">note</td>').encode("utf-16"),
        web_page(report({h.replace("Time", "Время").replace("Price", "Цена"): r for h, r in MARCH.items()})).encode(),
        workbook([["", *row, *["Mine"] * (row[0] == "Time" and len(row) == 14)] for row in report()]),
    ],
    ids=["workbook", "web page", "translated", "moved and added to"],
)
def test_a_hedged_history(j, content):
    reply = load(j, content)
    assert reply["file_total"] == {"stated": 269.5, "ours": 269.5, "agrees": True}
    assert (column(j, "pnl"), column(j, "account"), totals(j)) == (["196.5", "73"], ["MT5 7001"] * 2, {"EUR": 269.5})
    assert (column(j, "pnl_r"), column(j, "last_stop")) == (["1.965", None], ["1999.9", "2005"])
    assert equity(j, "MT5 7001") == (4269.5, 0)
    assert not load(j, content)["committed"]


@pytest.mark.parametrize("step", [1, -1])
def test_periods_that_cut_through_positions_join_up(j, tmp_path, step):
    first = report({ORDERS: MARCH[ORDERS], DEALS: MARCH[DEALS][:3]}, net="-2")
    second = report({POSITIONS: MARCH[POSITIONS], DEALS: MARCH[DEALS][3:]}, net="271.5")
    for rows in (first, second)[::step]:
        assert load(j, workbook(rows))["file_total"]["agrees"]
    assert (column(j, "pnl"), column(j, "pnl_r")) == (["196.5", "73"], ["1.965", None])
    assert equity(j)[0] == 4269.5


def test_a_deposit_told_in_conversation_is_not_doubled_and_an_account_can_be_named_later(j):
    j.call("record_transfer", amount=5000, timestamp="2026-03-01", account="MT5 7001", currency="EUR")
    load(j, workbook(report()))
    assert equity(j)[0] == 4269.5
    load(j, content := workbook(report()), account="Swing")
    assert (column(j, "account"), totals(j)) == (["Swing"] * 2, {"EUR": 269.5})
    assert equity(j)[0] == 4269.5
    named = texts(j)
    assert not load(j, content)["committed"] and texts(j) == named


def test_a_netting_account_reverses_in_one_deal(j):
    deals = [
        "2026.03.02 10:00:00|2|US30|buy|in|1|40000|11|0|0|0|0|900|",
        "2026.03.02 10:30:00|3|US30|buy|in|1|40010|12|0|0|0|0|900|",
        "2026.03.02 11:00:00|4|US30|sell|in/out|3|40020|13|0|0|0|30|930|",
        "2026.03.02 12:00:00|5|US30|buy|out|1|40025|14|0|0|0|-5|925|",
        "2026.03.02 23:00:00|6||commission|||||0|0|0|-4|921|",
        "2026.03.02 23:10:00|7||credit|||||0|0|0|500|921|",
    ]
    reply = load(j, workbook(report({DEALS: deals}, "Netting", "25")))
    assert (column(j, "direction"), column(j, "pnl"), reply["skipped"][0]["row"]) == (
        ["long", "short"],
        ["30", "-5"],
        10,
    )
    assert equity(j)[0] == 921


def test_a_backtest_is_an_account_of_its_own(j):
    settings = ["Expert:|Cross", "Symbol:|XAUUSD", "Period:|M1", "Currency:|GBP", *["Figure:|1"] * 9]
    deals = [line.split("|") for line in (DEALS, *MARCH[DEALS][:-1])]
    rows = [*(line.split("|") for line in settings), *(row[:9] + row[10:] for row in deals)]
    reply = load(j, web_page(rows).encode("utf-16"))
    assert (reply["format"], reply["account"][:14], column(j, "pnl")) == (
        "mt5-tester",
        "Backtest Cross",
        ["196.5", "73"],
    )
    assert (column(j, "tags"), totals(j)) == ([["backtest"]] * 2, {"GBP": 269.5})


MT4 = "Ticket|Open Time|Type|Size|Item|Price|S / L|T / P|Close Time|Price|Commission|Taxes|Swap|Profit"
SOLD = "502|2026.03.03 09:00:00|sell|0.50|xauusd.m|2000.00|0.00|0.00"


def statement(closed, still_open, net):
    lines = ["Account: 88|Name: René|Currency: USD", "Closed Transactions:", MT4, *closed, f"Closed P/L:|{net}"]
    lines += ["Open Trades:", MT4.replace("Close Time", ""), *still_open]
    page = web_page(line.split("|") for line in lines)
    return (
        page.replace("<td>cancelled", "<td colspan=4>cancelled")
        .replace("<td>Wire", "<td colspan=10>Wire")
        .encode("cp1252")
    )


def test_a_statement_and_the_next_one(j):
    closed = [
        "500|2026.03.01 08:00:00|balance|Wire|10 000.00",
        "501|2026.03.02 09:00:00|buy|2.00|eurusd|1.10000|1.09999|0.00000|"
        "2026.03.02 15:00:00|1.10600|-14.00|0.00|-1.50|1 200.00",
        "503|2026.03.02 10:00:00|buy limit|1.00|eurusd|1.09000|0.00000|0.00000|2026.03.02 11:00:00|1.10100|cancelled",
    ]
    reply = load(j, statement(closed, [f"{SOLD}||1990.00|-3.00|0.00|0.00|500.00"], "1 184.50"))
    assert (reply["closed"], reply["open"], reply["transfers"], reply["file_total"]["agrees"]) == (1, 1, 1, True)
    assert "not filled" in reply["skipped"][0]["why"]
    assert [pages(j)[0].get(name) for name in ("stop_price", "pnl_r", "last_stop")] == [None, None, "1.09999"]
    load(j, statement([f"{SOLD}|2026.03.05 09:00:00|2004.00|-3.00|0.00|2.00|-200.00"], [], "-201.00"))
    assert (column(j, "status"), totals(j)) == (["closed"] * 2, {"USD": 983.5})


def test_dividends_and_interest_are_income_and_in_no_trade(j):
    paid = [
        "2026.03.02 12:00:00|8|XAUUSD|dividend|||||0|0|0|3|5 025.5|",
        "2026.03.05 08:00:00|9||interest|||||0|0|0|2|4 274.5|",
        "2026.03.06 08:00:00|10||balance|||||0|0|0|-5|4 269.5|Inactivity fee",
    ]
    reply = load(j, workbook(report(MARCH | {DEALS: MARCH[DEALS] + paid})), name="report.xlsx")
    assert (reply["net"], reply["income"], reply["account_fees"]) == ({"EUR": 269.5}, {"EUR": 5}, {"EUR": 5})


def test_a_sum_of_archived_trades_moves_equity_and_is_no_trade(j):
    closed = [
        "400|2025.12.31 23:59:58|buy|0.01|profit|0.00|0.00|0.00|2025.12.31 23:59:59|0.00|-10.00|0.00|0.00|-90.00",
        f"{SOLD}|2026.03.03 15:00:00|1990.00|-3.00|0.00|0.00|500.00",
    ]
    reply = load(j, statement(closed, [], "397.00"))
    assert (reply["closed"], reply["net"], reply["file_total"]["agrees"]) == (1, {"USD": 497}, True)
    assert cash(j) == [("transfer", None, -100)]
