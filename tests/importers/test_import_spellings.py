"""One history, as different people and programs write it down."""

import pytest
from import_support import FILLS, column, load, totals

from journal_skill import JournalError

TRADES = "Date,Symbol,Side,Contracts,Entry,Exit"
PUT = "SPY260320P00500000"
TOS = ",Exec Time,Spread,Side,Qty,Pos Effect,Symbol,Exp,Strike,Type,Price"
SHEETS = {
    "an option in words": (30, TRADES, "2026-03-02,QQQ Mar 20 2026 $450 Call,Long,1,2,2.3"),
    "an option in short": (30, TRADES, "2026-03-02,QQQ 450P 3/20,Long,1,2,2.3"),
    "an option by its side": (30, TRADES, "2026-03-02,QQQ,Long Put,1,2,2.3"),
    "a future with its exchange": (100, TRADES, "2026-03-02,CME_MINI:NQ1!,Long,1,20000,20005"),
    "a future with its month": (100, TRADES, "2026-03-02,NQ MAR26,Long,1,20000,20005"),
    "bought back at nothing": (98, f"{TRADES},Fees", f"2026-03-02,{PUT},Short,1,1,0,2"),
    "expired": (98, f"{FILLS},fees", f"2026-03-02,{PUT},sell,1,1,2", f"2026-03-20,{PUT},Expired,1,,"),
    "as of": (10, FILLS, "01/15/2026,KO,buy,10,60", "02/23/2026 as of 02/20/2026,KO,sell,10,61"),
    "days as numbers": (5, "Opened,Closed,Symbol,PnL", "46094,46096,KO,5"),
    "orders": (
        10,
        "Time,Symbol,Side,Status,Qty,Filled,Price,Avg Price",
        "2026-03-02,KO,Buy,Cancelled,30,10,60.5,60",
        "2026-03-03,KO,Buy,Cancelled,30,0,55,",
        "2026-03-04,KO,Sell,Filled,10,10,60.8,61",
    ),
    "long, closed": (10, f"{FILLS},Open/Close", "2026-03-02,KO,Long,10,60,Open", "2026-03-03,KO,Long,10,61,Close"),
    "long, closed by short": (
        10,
        f"{FILLS},effect",
        "2026-03-02,KO,Long,10,60,Open",
        "2026-03-03,KO,Short,10,61,Close",
    ),
    "a result on both rows": (
        10,
        f"{FILLS},Profit",
        "2026-03-02,KO,Entry Long,10,60,10",
        "2026-03-03,KO,Exit Long,10,61,10",
    ),
    "a short": (10, FILLS, "2026-03-02,KO,sell,10,61", "2026-03-05,KO,buy,10,60"),
    "a spread, with no title above": (
        25,
        "Account Trade History",
        TOS,
        ",3/25/26 12:00:01,VERTICAL,BUY,+1,TO CLOSE,KO,17 APR 26,60,CALL,1.1",
        ",,,SELL,-1,TO CLOSE,KO,17 APR 26,62,CALL,0.35",
        ",3/24/26 12:00:01,VERTICAL,SELL,-1,TO OPEN,KO,17 APR 26,60,CALL,1.5",
        ",,,BUY,+1,TO OPEN,KO,17 APR 26,62,CALL,0.5",
    ),
    "Tradovate's orders": (
        125,
        "Account,B/S,Contract,Product,avgPrice,filledQty,Fill Time,Status,Timestamp,Quantity,Notional Value,Currency",
        'A, Buy,ZCK6,ZC,450,2,03/20/2026 09:00:05, Filled,03/20/2026 09:00:00,2,"45,000.00",USD',
        "A, Sell,ZCK6,ZC,,,, Canceled,03/20/2026 09:01:00,2,,USD",
        'A, Sell,ZCK6,ZC,451.25,2,03/20/2026 09:30:05, Filled,03/20/2026 09:01:00,2,"45,125.00",USD',
    ),
    "Tradovate's positions": (
        20,
        "Position ID,Contract,Product,Buy Fill ID,Sell Fill ID,Paired Qty,Buy Price,Sell Price,P/L,"
        "Bought Timestamp,Sold Timestamp",
        "7,MESM6,MES,1,2,1,6000,6002,10,03/20/2026 09:00:05,03/20/2026 09:10:05",
        "7,MESM6,MES,3,4,1,6000,6002,10,03/20/2026 10:00:05,03/20/2026 10:10:05",
    ),
    "a bond, whose yield changes": (
        20,
        "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Code",
        'Trades,Data,Order,Bonds,USD,T 4 02/15/34 4.1%,"2026-03-02, 10:00:00",2000,99,-1980,O',
        'Trades,Data,Order,Bonds,USD,T 4 02/15/34 4.0%,"2026-03-09, 10:00:00",-2000,100,2000,C',
    ),
    "TradingView, begun in a position": (
        20,
        "Symbol,Side,Type,Qty,Fill Price,Placing Time,Closing Time",
        "CME_MINI:MNQ1!,Sell,Take Profit,1,20100,2026-03-02 09:00,2026-03-02 09:30",
        "CME_MINI:MNQ1!,Buy,Market,1,20000,2026-03-02 10:00,2026-03-02 10:00",
        "CME_MINI:MNQ1!,Sell,Market,1,20010,2026-03-02 11:00,2026-03-02 11:00",
    ),
}


@pytest.mark.parametrize("name", SHEETS)
def test_it_gives_its_result(j, name):
    net, *lines = SHEETS[name]
    assert load(j, *lines)["open"] == 0
    assert totals(j) == {"USD": net}


@pytest.mark.parametrize("size", [30, 100])
def test_later_purchases_are_not_matched_against_a_sale_from_before(j, size):
    reply = load(j, FILLS, "2026-03-02,KO,sell,100,70")
    assert not reply["imported"] and "write short" in reply["skipped"][0]["why"]
    load(j, FILLS, f"2026-04-02,KO,buy,{size},60", f"2026-04-09,KO,sell,{size},61", name="later.csv")
    assert (column(j, "direction"), totals(j)) == (["long"], {"USD": size})


def test_a_lone_sale_is_a_short_if_it_says_so_or_is_of_a_future(j):
    load(j, FILLS, "2026-03-02,KO,sell,100,70", "2026-03-02,NQ,sell,1,20000")
    assert column(j, "symbol") == ["NQ"]
    load(j, FILLS, "2026-03-02,KO,short,100,70")
    assert column(j, "direction") == ["short", "short"]


def test_contracts_of_a_share_are_not_guessed(j):
    lines = TRADES, "2026-03-02,QQQ,Long,10,2,2.3"
    with pytest.raises(JournalError, match="options or shares"):
        load(j, *lines)
    assert load(j, *lines, columns={"Contracts": "quantity"})["net"] == {"USD": 3}


@pytest.mark.parametrize("end", ["", ";;;"])
def test_rows_that_a_spreadsheet_program_has_wrapped_are_not_lost_silently(j, end):
    header = "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price"
    with pytest.raises(JournalError, match="as one cell"):
        load(j, header + end, f'"Trades,Data,Order,Stocks,USD,KO,""2026-03-02, 10:00:00"",1,60"{end}')


@pytest.mark.parametrize(("saved", "opening"), [("2026 March 3, 18:00", True), ("2026 June 3, 18:00", False)])
def test_a_part_of_an_mt4_history_gives_equity_only_if_it_reaches_its_balance(j, saved, opening):
    rows = [
        f"Account: 7|Currency: USD|{saved}",
        "Ticket|Open Time|Type|Size|Item|Price|S / L|T / P|Close Time|Price|Commission|Taxes|Swap|Profit",
        "1|2026.03.02 10:00:00|buy|1|eurusd|1.1|0|0|2026.03.03 10:00:00|1.101|0|0|0|100",
        "Balance:|2 600.00",
    ]
    cells = "".join(f"<tr><td>{row.replace('|', '<td>')}" for row in rows)
    reply = load(j, f"<html><table>{cells}</table></html>", name="statement.htm")
    page = "".join(file.read_text("utf-8") for file in (j.root / "journal/accounts").glob("*.md"))
    assert ("starting_equity: 2500" in page) == opening
    assert any("no starting equity" in note for note in reply["notes"]) != opening


def test_shares_and_options_of_one_ticker_are_not_one_position(j):
    with pytest.raises(JournalError, match="row 3: KO names both shares and options"):
        load(j, f"{FILLS},type", "2026-03-02,KO,buy,1,60,Stock", "2026-03-03,KO,sell,1,2,Call")


def test_bybits_report_of_closed_positions_names_the_right_export(j):
    header = "Contracts,Closing Direction,Qty,Entry Price,Exit Price,Closed P&L,Exit Type,Trade Time(UTC+0)"
    with pytest.raises(JournalError, match="Export Trade History"):
        load(j, header, "SOLUSDT,SELL,1,100,110,9.9,Trade,2026-03-02 10:00:00")


def test_a_file_in_a_hidden_folder_must_be_copied_out(j):
    with pytest.raises(JournalError, match="First copy it out to a visible folder"):
        j.call("import_trades", path=str(j.root.parent / ".tradememory/tradememory.db"))
