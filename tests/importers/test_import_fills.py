"""Fills become trades, and a second file meets what the first one left."""

import base64

import pytest
from import_support import FILLS, column, equity, load, pages, texts, totals
from support import files, git, refused

from journal_skill import JournalError

BUY, SELL = "2026-03-02 10:00:05,AAPL,buy,100,10", "2026-03-04 11:00:07,AAPL,sell,100,11"


def test_equal_rows_are_separate_fills(j):
    buy = "2026-03-02 10:00:00,AAPL,buy,50,10"
    reply = load(j, FILLS, buy, buy, "2026-03-02 11:00:00,AAPL,sell,100,11")
    assert (reply["closed"], reply["open"], totals(j)) == (1, 0, {"USD": 100})
    assert any("before fees" in note for note in reply["notes"])


def test_each_round_trip_in_an_option_is_a_trade(j):
    legs = ["10:00,buy,1.00", "10:10,sell,1.20", "11:10,buy,1.10", "11:20,sell,1.00"]
    load(j, "time,side,price,qty,symbol", *(f"2026-03-02 {leg},1,AAPL 260320C200" for leg in legs))
    assert column(j, "pnl") == ["20", "-10"]


def test_a_future_has_its_point_value(j):
    reply = load(j, FILLS, "2026-03-02 10:00,NQ,buy,1,20000", "2026-03-02 10:05,NQ,sell,1,20005")
    assert reply["net"] == totals(j) == {"USD": 100}


def test_a_put_bought_back_at_nothing(j):
    load(j, f"{FILLS},commission", "2026-03-02,SPY 260320P500,sell,1,1.00,2", "2026-03-20,SPY 260320P500,buy,1,0,0")
    assert (column(j, "direction"), totals(j)) == (["short"], {"USD": 98})


@pytest.mark.parametrize(("heading", "fee"), [("fee,fee currency", "0.001,ETH"), ("fee,note", "0.001 ETH,")])
def test_a_fee_in_the_asset_shrinks_the_holding(j, heading, fee):
    load(j, f"{FILLS},{heading}", f"2026-03-02,ETH/USD,buy,1,2000,{fee}", "2026-03-03,ETH/USD,sell,0.999,2100,,")
    assert (column(j, "status"), totals(j)) == (["closed"], {"USD": 97.9})


def test_dust_does_not_keep_a_trade_open_and_is_sold_at_its_cost(j):
    rows = ["2026-03-02,ETH/USD,buy,1,2000,0.001,ETH", "2026-03-03,ETH/USD,sell,0.99,2100,,"]
    rows += ["2026-03-04,ETH/USD,buy,1,3000,0.001,ETH", "2026-03-05,ETH/USD,sell,1.008,3100,,"]
    load(j, f"{FILLS},fee,fee currency", *rows)
    assert column(j, "status") == ["closed", "closed"]
    assert totals(j) == {"USD": 203.8}  # 0.99 × 2100 + 1.008 × 3100 − 2000 − 3000


def test_a_fee_in_a_third_asset_is_kept_apart_and_said(j):
    rows = "2026-03-02,ETHUSDT,buy,1,2000,0.004,BNB", "2026-03-03,ETHUSDT,sell,1,2100,2.1,USDT"
    reply = load(j, f"{FILLS},fee,fee asset", *rows)
    assert (totals(j), column(j, "fees_bnb")) == ({"USDT": 97.9}, ["0.004"])
    assert any("before fees paid in BNB" in note for note in reply["notes"])


def test_a_dividend_among_the_fills_is_reported(j):
    rows = "2026-03-02,BTC-EUR,buy,1,100", "2026-03-03,AAPL,Qualified Dividend,,", "2026-03-04,BTC-EUR,sell,1,110"
    assert load(j, FILLS, *rows)["skipped"] == [{"row": 3, "why": "Qualified Dividend is no trade"}]
    assert totals(j) == {"EUR": 10}


def test_a_reversal_is_two_trades_that_share_its_fee(j):
    load(j, f"{FILLS},fees", f"{BUY},1", "2026-03-03,AAPL,sell,300,12,3", "2026-03-04,AAPL,buy,50,11,0")
    first, second = pages(j)
    assert (first["pnl"], second["status"], second["direction"], second["realised_pnl"]) == (
        "198",
        "open",
        "short",
        "49.5",
    )


def test_an_unknown_point_value_gives_no_money(j):
    reply = load(j, FILLS, "2026-03-02,XAUUSD,buy,0.05,2847", "2026-03-03,XAUUSD,sell,0.05,2855")
    assert (column(j, "pnl"), reply["net"]) == ([None], {})
    assert any("multiplier" in note for note in reply["notes"])
    load(j, f"{FILLS},multiplier", "2026-03-02,XAUUSD,buy,0.05,2847,100", "2026-03-03,XAUUSD,sell,0.05,2855,100")
    assert totals(j) == {"USD": 40}


def test_a_sale_from_before_the_file_has_the_brokers_result_until_its_purchase_comes(j):
    load(j, f"{FILLS},Realized P/L,fees", f"{SELL},100,1")
    assert (column(j, "direction"), column(j, "opened"), totals(j)) == (["long"], [None], {"USD": 99})
    reply = load(j, f"{FILLS},Realized P/L,fees", f"{BUY},0,1", name="earlier.csv")
    assert (reply["imported"], reply["updated"], column(j, "entry_price"), totals(j)) == (0, 1, ["10"], {"USD": 98})


def test_a_sale_with_no_result_is_reported_and_waits(j):
    reply = load(j, f"{FILLS},open/close", f"{SELL},close")
    assert not pages(j)
    assert "opened before the file" in reply["skipped"][0]["why"]
    load(j, FILLS, BUY, name="earlier.csv")
    assert totals(j) == {"USD": 100}


def test_a_later_file_continues_a_position_and_keeps_what_people_added(j):
    load(j, FILLS, BUY)
    (page,) = pages(j)
    j.call("remember_trade", trade_id=page["id"], strategy_name="Gap", stop_price=9.5, reasoning="Held the gap")
    j.call("edit_page", path=page["path"], properties={"mood": "calm"})
    assert load(j, FILLS, SELL, name="later.csv")["updated"] == 1
    (after,) = pages(j)
    assert [after[name] for name in ("id", "strategy", "mood", "pnl", "pnl_r")] == [
        page["id"],
        "Gap",
        "calm",
        "100",
        "2",
    ]
    assert "Held the gap" in after["body"]


def test_a_corrected_fill_stays_corrected(j):
    load(j, FILLS, BUY)
    j.call("remember_trade", trade_id=pages(j)[0]["id"], entry_price=10.5)
    assert not load(j, FILLS, BUY)["committed"]
    load(j, FILLS, BUY, SELL)
    assert (column(j, "entry_price"), totals(j)) == (["10.5"], {"USD": 50})


def test_words_survive_when_an_earlier_file_makes_two_trades_one(j):
    load(j, FILLS, "2026-03-03 10:00,AAPL,sell,10,11", "2026-03-03 11:00,AAPL,buy,10,12", "2026-03-05,AAPL,sell,10,13")
    for number, page in enumerate(pages(j)):
        j.call("remember_trade", trade_id=page["id"], reflection=f"thought{number}")
    load(j, FILLS, BUY, name="earlier.csv")
    assert (column(j, "direction"), totals(j)) == (["long"], {"USD": 40})
    assert all(j.call("search", query=f"thought{number}")["results"] for number in (0, 1))
    assert not j.call("check_journal", kind="dead_link")["problems"]


@pytest.mark.parametrize("closed", [False, True])
def test_a_trade_from_conversation_meets_its_fills(j, closed):
    said = {"entry_price": 10.02, "lot_size": 100, "strategy_name": "Gap", "stop_price": 9.5, "reasoning": "Volume"}
    id = j.call("store_trade_memory", symbol="AAPL", direction="long", timestamp="2026-03-02T10:20", **said)[
        "memory_id"
    ]
    if closed:
        j.call("remember_trade", trade_id=id, exit_price=11, timestamp="2026-03-04T12:00")
    reply = load(j, f"{FILLS},fees", f"{BUY},1", f"{SELL},1", account="Cash")
    (page,) = pages(j)
    assert (reply["imported"], reply["updated"]) == (0, 1)
    assert [page[name] for name in ("id", "strategy", "pnl", "pnl_r")] == [id, "Gap", "98", "1.96"]
    assert "entry_price 10.02" in page["recorded_as"] and "Volume" in page["body"]
    assert not load(j, f"{FILLS},fees", f"{BUY},1", f"{SELL},1", account="Cash")["committed"]


@pytest.mark.parametrize(
    "other", [{"direction": "short"}, {"entry_price": 10.5}, {"lot_size": 5}, {"account": "Paper"}]
)
def test_another_trade_from_conversation_is_left_alone(j, other):
    said = {"symbol": "AAPL", "direction": "long", "entry_price": 10, "lot_size": 100, "timestamp": "2026-03-02"}
    j.call("store_trade_memory", **said | other)
    assert load(j, FILLS, BUY, SELL, account="Cash")["imported"] == 1


def test_an_exit_told_in_conversation_is_replaced_by_the_brokers(j):
    load(j, FILLS, BUY)
    j.call("remember_trade", trade_id=pages(j)[0]["id"], exit_price=11.01, reflection="Early")
    load(j, FILLS, SELL, name="later.csv")
    (page,) = pages(j)
    assert (page["pnl"], page["body"].count("| sell |"), "Early" in page["body"]) == ("100", 1, True)


SYNCED = f"{FILLS},id", "2026-03-02T10:00:05.250Z,AAPL,buy,100,10,71", "2026-03-04T11:00:07.900Z,AAPL,sell,100,11,72"


@pytest.mark.parametrize(
    "times",
    [
        ("2026-03-02 10:00:05", "2026-03-04 11:00:08"),
        ("2026-03-02 10:00", "2026-03-04 11:00"),
        ("2026-03-02", "2026-03-04"),
        ("2026-03-02 05:00:05", "2026-03-04 06:00:07"),
    ],
)
@pytest.mark.parametrize("sync_first", [True, False])
def test_a_fill_from_sync_is_known_again_in_a_file_without_ids(j, times, sync_first):
    steps = [
        lambda: j.call("import_content", name="sync.csv", content="\n".join(SYNCED), account="Live"),
        lambda: load(j, FILLS, f"{times[0]},AAPL,buy,100,10", f"{times[1]},AAPL,sell,100,11"),
    ]
    for step in steps if sync_first else steps[::-1]:
        step()
    assert (column(j, "account"), column(j, "opened")) == (["Live"], ["2026-03-02T10:00:05.250000+00:00"])
    assert totals(j) == {"USD": 100}
    assert not any(step()["committed"] for step in steps)


def test_equal_fills_with_other_ids_or_in_other_accounts_are_other_fills(j):
    load(j, f"{FILLS},id", f"{BUY},1", account="One")
    load(j, f"{FILLS},id", f"{BUY},2", account="One")
    load(j, f"{FILLS},id", f"{BUY},2", account="Two", treat_as="new")
    assert sorted((page["account"], page["quantity"]) for page in pages(j)) == [("One", "200"), ("Two", "100")]


def test_importing_again_with_the_right_zone_or_order_corrects_the_times(j):
    rows = FILLS, "03/02/2026 10:00,AAPL,buy,100,10", "03/02/2026 11:00,AAPL,sell,100,11"
    assert any("timezone" in note for note in load(j, *rows, date_order="dmy")["notes"])
    load(j, *rows, date_order="mdy")
    load(j, *rows, date_order="mdy", timezone="America/New_York")
    assert (column(j, "opened"), totals(j)) == (["2026-03-02T15:00:00+00:00"], {"USD": 100})


def test_dry_run_changes_nothing_and_undo_takes_an_import_back(j):
    load(j, FILLS, BUY)
    before, opened = files(j.root), texts(j)
    preview = load(j, "When,Ticker,Side,Qty,Price", SELL, name="b.csv", columns={"When": "time"}, dry_run=True)
    assert (preview["columns"]["Qty"], preview["updated"], preview["net"]) == ("quantity", 1, {"USD": 100})
    assert files(j.root) == before
    j.call("undo", commit=load(j, FILLS, SELL, name="b.csv")["commit"])
    assert texts(j) == opened
    assert load(j, FILLS, SELL, name="b.csv")["updated"] == 1
    assert (totals(j), git(j.root, "status", "--porcelain")) == ({"USD": 100}, "")


def test_the_file_is_kept_and_a_namesake_does_not_replace_it(j):
    first, second = load(j, FILLS, BUY)["source"], load(j, FILLS, BUY, SELL)["source"]
    assert first == "raw/statements/trades.csv" != second
    assert (j.root / first).read_text() == f"{FILLS}\n{BUY}"
    assert j.call("import_trades", path=second)["unchanged"] == 1


def test_a_deleted_page_stays_deleted(j):
    load(j, FILLS, BUY, SELL)
    j.call("delete_page", path=pages(j)[0]["path"])
    load(j, FILLS, "2026-03-09,AAPL,buy,1,12", name="later.csv")
    assert column(j, "status") == ["open"]
    reply = load(j, FILLS, BUY, SELL)
    assert (reply["imported"], reply["committed"], column(j, "status")) == (0, False, ["open"])
    assert any("pages were deleted" in note for note in reply["notes"])


def test_sent_content_cannot_choose_where_it_is_kept(j):
    content = base64.b64encode(f"{FILLS}\n{BUY}".encode()).decode()
    reply = j.call("import_content", name="../../.git/config", content=content, base64=True)
    assert reply["source"] == "raw/statements/config.txt"
    with pytest.raises(JournalError, match="not valid base64"):
        j.call("import_content", name="a.csv", content="???", base64=True)


def test_a_withdrawal_is_no_drawdown(j):
    j.call("journal_init", starting_equity=10_000)
    load(j, FILLS, BUY, SELL, account="Cash")
    reply = j.call("record_transfer", amount=-5000, timestamp="2026-03-10")
    assert reply["path"] == "journal/accounts/Cash.md"
    assert not j.call("record_transfer", amount=-5000, timestamp="2026-03-10")["committed"]
    assert equity(j) == (5100, 0)
    load(j, FILLS, "2026-03-09,MSFT,buy,1,400", account="Margin")
    assert "Cash, Margin" in refused(j, "record_transfer", amount=1).message
