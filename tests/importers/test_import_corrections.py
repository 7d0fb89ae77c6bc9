"""A file that corrects an earlier one ends as a clean import of the truth would."""

import pytest
from import_support import FILLS, TRADES, cash, column, day, load, note, noted, pages, totals
from support import files

from journal_skill import JournalError

FLEX = "Symbol,DateTime,Quantity,TradePrice,IBCommission,Multiplier,Buy/Sell,TradeID,OrigTradeID"
ROWS = "2026-03-02,AAPL,long,10,100,105", "2026-03-04,MSFT,long,10,400,390", "2026-03-06,NVDA,short,10,120,110"


def flex(id, size, price, day=2, side=None, original=""):
    side = side or ("BUY" if size > 0 else "SELL")
    return f"AAPL,2026-03-{day:02} 10:{id:02}:07,{size},{price},0,1,{side},{id},{original}"


def asked(j, *lines, **options):
    before = files(j.root)
    with pytest.raises(JournalError, match="treat_as") as caught:
        load(j, *lines, **options)
    assert (caught.value.reason, files(j.root)) == ("ambiguous", before)
    return caught.value.message


@pytest.mark.parametrize("corrected", [flex(1, 100, 9), flex(1, 100, 10).replace(",0,1,", ",100,1,")])
def test_a_fill_is_corrected_under_its_id(j, corrected):
    first = FLEX, flex(1, 100, 10), flex(2, -100, 11), flex(3, 50, 10, day=3), flex(4, -50, 12, day=3)
    load(j, *first)
    note(j)
    reply = load(j, FLEX, corrected, *first[2:], name="again.csv")
    assert (reply["imported"], reply["updated"], "correct what" in reply["notes"][0]) == (0, 1, True)
    assert (totals(j), column(j, "status"), noted(j)) == ({"USD": 300}, ["closed"] * 2, ["AAPL"])
    for older in (first, (*first, "")):
        reply = load(j, *older)
        assert not reply["committed"] and "were not taken" in reply["notes"][0]
    load(j, *first, treat_as="correction")
    assert totals(j) == {"USD": 200}


def test_a_fill_whose_time_and_price_changed_is_known_by_its_id(j):
    rows = flex(1, 100, 10), flex(2, -100, 11), flex(9, 1, 10)
    load(j, FLEX, *rows)
    load(j, FLEX, rows[0], flex(2, -100, 12).replace("10:02", "10:05"), rows[2])
    assert (totals(j), column(j, "quantity")) == ({"USD": 200}, ["100", "1"])


def test_a_shorter_file_is_older_even_if_it_comes_later(j):
    load(j, FILLS, *day(2, gain=5), *day(3))
    load(j, FILLS, *day(1), *day(2, gain=4), name="older.csv")
    assert totals(j) == {"USD": 140}


@pytest.mark.parametrize(("answer", "total"), [("correction", 140), ("new", 60)])
def test_a_file_within_anothers_period_may_be_older_or_newer(j, answer, total):
    load(j, FILLS, *day(1), *day(2), *day(3))
    asked(j, FILLS, *day(2, gain=5))
    load(j, FILLS, *day(2, gain=5), treat_as=answer)
    assert (totals(j), len(pages(j))) == ({"USD": total}, 3)


def test_a_report_that_says_when_it_was_made_is_believed(j):
    def report(made, price):
        trade = '<Trade symbol="AAPL" assetCategory="STK" dateTime="20260302;10000{0}" tradeID="{0}" {1}/>'
        rows = trade.format(1, 'quantity="1" tradePrice="10"') + trade.format(2, f'quantity="-1" tradePrice="{price}"')
        statement = f'<FlexStatement whenGenerated="{made};080000"><Trades>{rows}</Trades></FlexStatement>'
        return f"<FlexQueryResponse><FlexStatements>{statement}</FlexStatements></FlexQueryResponse>"

    load(j, report("20260305", 12), name="new.xml")
    load(j, report("20260303", 11), name="old.xml")
    assert totals(j) == {"USD": 2}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("original", ["1", ""])
@pytest.mark.parametrize("repeats", [True, False])
def test_a_cancelled_fill_is_gone_in_any_order(j, order, original, repeats):
    first = FLEX, flex(1, 100, 10)
    cancellation = flex(2, -100, 10, day=3, side="BUY (Ca.)", original=original)
    later = FLEX, *first[1:] * repeats, cancellation, flex(3, 100, 10, day=3), flex(4, -100, 12, day=4)
    for lines in (first, later)[::order]:
        load(j, *lines)
    assert not any(load(j, *lines)["committed"] for lines in (first, later))
    assert (totals(j), column(j, "opened")) == ({"USD": 200}, ["2026-03-03T15:03:07+00:00"])


def test_a_cancellation_names_a_fill_whose_price_has_changed(j):
    load(j, FLEX, flex(1, 100, 10))
    load(j, FLEX, flex(2, -100, 9, day=5, side="BUY (Ca.)", original=1))
    assert not pages(j)


def test_notes_on_a_cancelled_trade_are_kept_and_named(j):
    load(j, FLEX, flex(1, 100, 10))
    note(j)
    (page,) = pages(j)
    reply = load(j, FLEX, flex(2, -100, 10, side="BUY (Ca.)"))
    assert (pages(j), reply["removed"], page["path"] in str(reply["notes"])) == ([], 1, True)
    assert "Chased it." in (j.root / page["path"]).read_text()


@pytest.mark.parametrize("name", ["trades.csv", "fixed.csv"])
@pytest.mark.parametrize(
    "typo",
    [
        ("20200", "20020"),
        ("NQH6", "NQM6"),
        ("buy,1", "buy,10"),
        ("buy", "sell"),
        ("10:00", "10:01"),
        ("03-02", "03-09"),
    ],
)
def test_a_corrected_cell_in_a_sheet_of_fills(j, name, typo):
    buy, sell = day(2, gain=3)
    wrong = FILLS, *day(1), buy.replace(*typo), sell, *day(3)
    load(j, *wrong)
    load(j, FILLS, *day(1), buy, sell, *day(3), name=name)
    assert not load(j, *wrong)["committed"]
    assert (totals(j), column(j, "status")) == ({"USD": 100}, ["closed"] * 3)
    assert [file.stem for file in (j.root / "journal/tickers").glob("*.md")] == ["NQ"]


@pytest.mark.parametrize("at", range(3))
@pytest.mark.parametrize("cell", [(0, "2025-03-01"), (0, "2026-03-30"), (1, "APPL"), (3, "100"), (5, "1")])
def test_a_corrected_cell_in_a_sheet_of_trades(j, at, cell):
    cells = ROWS[at].split(",")
    symbol, cells[cell[0]] = cells[1], cell[1]
    load(j, TRADES, *ROWS[:at], ",".join(cells), *ROWS[at + 1 :])
    note(j, column(j, "symbol").index(cells[1]))
    load(j, TRADES, *ROWS)
    assert (totals(j), column(j, "symbol"), noted(j)) == ({"USD": 50}, ["AAPL", "MSFT", "NVDA"], [symbol])


@pytest.mark.parametrize(("answer", "count"), [("correction", 3), ("new", 4)])
@pytest.mark.parametrize(
    "wrong", ["2026-03-06,NVDIA,short,1,120,110", "2026-03-09,NVDIA,long,1,12,11", "2026-03-05,TSLA,long,1,300,301"]
)
def test_a_row_that_changed_much_or_went_is_asked_about(j, wrong, answer, count):
    load(j, TRADES, *ROWS[:2], wrong, *ROWS[2:] * ("TSLA" in wrong))
    assert wrong.split(",")[1] in asked(j, TRADES, *ROWS)
    load(j, TRADES, *ROWS, treat_as=answer)
    assert len(pages(j)) == count


def test_a_lone_row_on_another_date_is_asked_about(j):
    load(j, TRADES, ROWS[0])
    asked(j, TRADES, later := ROWS[0].replace("03-02", "03-03"))
    load(j, TRADES, later, treat_as="correction")
    assert column(j, "opened") == ["2026-03-03"]


@pytest.mark.parametrize("header", [FILLS, TRADES])
def test_a_trader_who_does_the_same_every_day_is_never_asked(j, header):
    def rows(*days):
        fills = "10:00,NQH6,buy,1,20000", "10:05,NQH6,sell,1,20001"
        ends = [f" {fill}" for fill in fills] if header == FILLS else [",NQH6,long,1,20000,20001"]
        return [f"2026-03-0{number}{end}" for number in days for end in ends]

    for days in ((1, 2), (2, 3), (1, 2, 3, 4), (4, 5, 6), (7,), range(1, 9)):
        load(j, header, *rows(*days))
    assert totals(j) == {"USD": 160}


@pytest.mark.parametrize("first", [{"timezone": "UTC+2"}, {}])
def test_an_overlapping_file_in_the_right_zone_corrects_the_earlier_one(j, first):
    load(j, FILLS, *day(1, month=7), *day(2, month=7), **first)
    note(j)
    load(j, FILLS, *day(2, month=7), *day(3, month=7), timezone="Europe/Athens")
    load(j, FILLS, *day(3, month=7), *day(4, month=7))
    assert ([time[11:] for time in column(j, "opened")], noted(j)) == (["07:00:05+00:00"] * 4, ["NQH6"])
    assert (column(j, "quantity"), totals(j)) == (["1"] * 4, {"USD": 80})


@pytest.mark.parametrize(
    "options",
    [
        ({"timezone": "UTC+2"}, {"timezone": "UTC+3"}),
        ({"date_order": "dmy"}, {"date_order": "mdy"}),
        ({}, {"account": "A"}),
    ],
)
def test_notes_and_corrections_stay_when_a_file_is_read_again(j, options):
    lines = FILLS, "03/02/2026 10:00,AAPL,buy,100,10", "03/02/2026 11:00,AAPL,sell,100,11"
    load(j, *lines, **{"date_order": "mdy"} | options[0])
    note(j)
    j.call("remember_trade", trade_id=pages(j)[0]["id"], entry_price=10.5)
    load(j, *lines, **{"date_order": "mdy"} | options[1])
    assert (noted(j), totals(j), column(j, "opened")[0][:10]) == (["AAPL"], {"USD": 50}, "2026-03-02")
    assert len(list((j.root / "journal/trades").rglob("*.md"))) == 1


@pytest.mark.parametrize(("answer", "accounts"), [("correction", ["Main"]), ("new", ["Main", "Mian"])])
def test_the_same_file_under_another_name_is_a_move_or_a_copy(j, answer, accounts):
    load(j, FILLS, *day(1), account="Mian")
    note(j)
    assert "'Mian'" in asked(j, FILLS, *day(1), account="Main")
    load(j, FILLS, *day(1), account="Main", treat_as=answer)
    for account in accounts:
        load(j, FILLS, *day(1), *day(2), account=account)
    assert (sorted(column(j, "account")), noted(j)) == (sorted(accounts * 2), ["NQH6"])


def test_a_move_takes_the_whole_file_with_its_cash(j):
    def statement(*rows):
        return "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price", *(
            f'Trades,Data,Order,Stocks,USD,{symbol},"2026-03-0{number}, 10:00:01",1,10' for symbol, number in rows
        )

    deposit = (
        "Deposits & Withdrawals,Header,Currency,Settle Date,Description,Amount",
        "Deposits & Withdrawals,Data,USD,2026-03-01,Wire,500",
    )
    load(j, *statement(("KO", 2), ("PEP", 3)), *deposit, account="Mian")
    load(j, *statement(("PEP", 3), ("MU", 4)), account="Main", treat_as="correction")
    assert (column(j, "account"), cash(j)) == (["Main"] * 3, [("transfer", None, 500)])
    assert [file.stem for file in (j.root / "journal/accounts").glob("*.md")] == ["Main"]


@pytest.mark.parametrize("first", ["Mian", None])
@pytest.mark.parametrize("repeated", [0, 3])
def test_an_account_corrected_on_the_pages_is_followed(j, first, repeated):
    rows = *day(1), *day(2)
    load(j, FILLS, *rows[:3], account=first)
    for page in pages(j):
        j.call("edit_page", path=page["path"], properties={"account": "Main"})
    commit = load(j, FILLS, *rows[repeated:], account="Main")["commit"]
    assert (column(j, "account"), totals(j)) == (["Main"] * 2, {"USD": 40})
    note(j, 1)
    j.call("undo", commit=commit)
    assert (column(j, "account"), totals(j)) == (["Main"] * 2, {"USD": 20})


def test_an_account_corrected_in_a_sheets_cell_moves_that_row(j):
    load(j, f"{TRADES},account", *(f"{row},{name}" for row, name in zip(ROWS, "ABA", strict=True)))
    load(j, f"{TRADES},account", *(f"{row},{name}" for row, name in zip(ROWS, "ABB", strict=True)))
    assert (column(j, "account"), totals(j)) == (["A", "B", "B"], {"USD": 50})


@pytest.mark.parametrize("ids", [True, False])
def test_a_copied_account_whose_file_names_none(j, ids):
    def copy(number):
        return f"{FILLS},{'id' if ids else 'ref'}", *(f"{row},{number}{at}" for at, row in enumerate(day(1)))

    load(j, *copy(1))
    assert "account" in asked(j, *copy(2), account=None if ids else "Second")
    load(j, *copy(2), account="Second", treat_as=None if ids else "new")
    assert (sorted(map(str, column(j, "account"))), totals(j)) == (["None", "Second"], {"USD": 40})


@pytest.mark.parametrize("told_first", [True, False])
@pytest.mark.parametrize(("prices", "total"), [((20060, 20020), 200), ((20002, 20048), 1000)])
def test_a_told_trade_is_matched_by_its_own_move(j, told_first, prices, total):
    said = {"entry_price": prices[0], "exit_price": prices[1], "lot_size": 1, "timestamp": "2026-03-02T15:00"}
    steps = [
        lambda: j.call("remember_trade", symbol="NQ", direction="long", **said),
        lambda: load(j, FILLS, "2026-03-03 10:00,NQ,buy,1,20000", "2026-03-03 10:30,NQ,sell,1,20050"),
    ]
    for step in steps[:: 1 if told_first else -1]:
        step()
    assert totals(j) == {"USD": total}


def test_a_corrected_symbol_meets_the_trade_that_was_told(j):
    said = {"entry_price": 100, "exit_price": 105, "lot_size": 10, "timestamp": "2026-03-02T15:00"}
    j.call("remember_trade", symbol="AAPL", direction="long", reflection="Chased it.", strategy_name="Gap", **said)
    load(j, TRADES, ROWS[0].replace("AAPL", "APPL"), *ROWS[1:])
    load(j, TRADES, *ROWS)
    assert (totals(j), noted(j)) == ({"USD": 50}, ["AAPL"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "my hunter2 diary\nhunter2 again"),
        ("list.csv", "hunter2,other\nhunter2,2"),
        ("list.csv", "name,date,hunter2 is it\nhunter2,hunter2,hunter2"),
        ("a.json", '{"hunter2": "hunter2"}'),
        ("a.json", '[{"hunter2": "hunter2"}]'),
        ("a.xml", "<hunter2>hunter2</hunter2>"),
        ("a.html", "<html><table><tr><td>hunter2</td></tr></table></html>"),
    ],
)
def test_a_file_that_is_no_table_of_trades_is_not_quoted(j, name, content):
    with pytest.raises(JournalError, match=name) as caught:
        load(j, content, name=name)
    assert "hunter2" not in caught.value.message


@pytest.mark.parametrize(("kept", "named", "left"), [(ROWS[:2], "NVDA", -50), (ROWS[1:], "AAPL", 0)])
def test_a_row_cut_from_a_sheets_end_is_named_and_the_advice_takes_it_out(j, kept, named, left):
    first = load(j, TRADES, *ROWS)
    assert named in load(j, TRADES, *kept)["notes"][0]
    assert totals(j) == {"USD": 50}
    j.call("undo", commit=first["commit"])
    load(j, TRADES, *kept)
    assert totals(j) == {"USD": left}
