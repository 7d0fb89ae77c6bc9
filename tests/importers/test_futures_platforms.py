"""NinjaTrader, Rithmic, TopstepX, Sierra Chart and Tradovate, with figures worked out from the rows."""

import pytest
from import_support import column, load, pages, totals

from journal_skill import JournalError

NINJA = "Instrument,Account,Strategy,Market pos.,Qty,Entry price,Exit price,Entry time,Exit time,Profit,Commission"
EXECUTIONS = "Instrument,Action,Quantity,Price,Time,ID,E/X,Position,Commission,Account"
SCALED = (
    NINJA,
    "MES 06-26,Sim101,Open drive,Long,1,6000,6002,3/20/2026 9:31,3/20/2026 9:31,$9.00,$1.00",
    "MES 06-26,Sim101,Open drive,Long,1,6000,5999,3/20/2026 9:31,3/20/2026 9:40,($6.00),$1.00",
    "MES 06-26,Sim101,,Long,1,5998,6001,3/20/2026 9:40,3/20/2026 9:45,$14.00,$1.00",
)
TOPSTEP = (
    "Id,ContractName,EnteredAt,ExitedAt,EntryPrice,ExitPrice,Fees,PnL,Size,Type,Commissions",
    "2,MNQM6,03/02/2026 10:00:01 -05:00,03/02/2026 10:09:03 -05:00,20000.000,20004.000,0.74,-8.000,1,Short,0.50",
    "1,MNQM6,03/02/2026 10:00:01 -05:00,03/02/2026 10:05:02 -05:00,20000.000,19990.000,0.74,20.000,1,Short,",
)
TOPSTEP_ORDERS = (
    "Id,AccountName,ContractName,Status,Size,Side,FilledAt,ExecutePrice,PositionDisposition",
    "7,50K-1,MNQM6,Filled,2,Ask,03/02/2026 10:00:01 -05:00,20000.000,Opening",
    "8,50K-1,MNQM6,Cancelled,2,Bid,,,Undetermined",
    "9,50K-1,MNQM6,Filled,1,Bid,03/02/2026 10:09:03 -05:00,20004.000,Closing",
    "10,50K-1,MNQM6,Filled,1,Bid,03/02/2026 10:05:02 -05:00,19990.000,Closing",
)
RITHMIC = "Account,Status,Buy/Sell,Qty To Fill,Symbol,Avg Fill Price,Update Time (CDT),Qty Filled,Commission Fill Rate"
SIERRA = (
    "Symbol,Trade Type,Entry DateTime,Exit DateTime,Entry Price,Exit Price,Trade Quantity,"
    "Profit/Loss (C),Commission (C)"
)
SIERRA_FILLS = "ActivityType,DateTime,Symbol,Quantity,BuySell,FillPrice,FilledQuantity,TradeAccount,PositionQuantity"
PERFORMANCE = (
    "symbol,buyFillId,sellFillId,qty,buyPrice,sellPrice,pnl,boughtTimestamp,soldTimestamp",
    "MESM6,1,2,1,6000,6010,$50.00,03/20/2026 10:00:01,03/20/2026 10:05:02",
)


def tradovate_orders(account):
    return (
        "Account,B/S,Contract,Product,avgPrice,filledQty,Fill Time,Status",
        f"{account}, Buy,MESM6,MES,6000,1,03/20/2026 10:00:01, Filled",
        f"{account}, Sell,MESM6,MES,6010,1,03/20/2026 10:05:02, Filled",
    )


def test_ninjatrader_rows_of_one_entry_are_one_trade_even_to_the_minute(j):
    reply = load(j, *SCALED)
    assert (reply["format"], reply["account"]) == ("ninjatrader-trades", "Sim101")
    assert (column(j, "pnl"), column(j, "quantity")) == (["3", "14"], ["2", "1"])
    assert column(j, "strategy") == ["Open drive", None]
    assert not load(j, *SCALED[:3], name="earlier.csv")["committed"]


def test_ninjatrader_executions_repeat_its_trades(j):
    load(j, *SCALED[:3])
    reply = load(
        j,
        EXECUTIONS,
        "MES 06-26,Buy,2,6000,3/20/2026 9:31,a,Entry,2 L,$1.00,Sim101",
        "MES 06-26,Sell,1,6002,3/20/2026 9:31,b,Exit,1 L,$0.50,Sim101",
        "MES 06-26,Sell,1,5999,3/20/2026 9:40,c,Exit,-,$0.50,Sim101",
        name="executions.csv",
    )
    assert (reply["imported"], column(j, "pnl")) == (0, ["3"])


@pytest.mark.parametrize(
    ("profit", "pnl", "fees"), [("$48.10", "48.1", "1.90"), ("48.10", "48.1", "1.90"), ("$50.00", "49.22", "0.78")]
)
def test_ninjatrader_prices_show_which_fees_are_in_its_profit(j, profit, pnl, fees):
    load(j, NINJA, f"MNQ SEP26,A,,Long,1,20000,20025,7/20/2026 9:12,7/20/2026 9:13,{profit},$0.78")
    assert (column(j, "pnl"), column(j, "fees")) == ([pnl], [fees])


def test_ninjatrader_in_a_european_region(j):
    row = "FDXS 06-26;A;;Short;2;20000,5;20010,5;20.03.2026 09:31:05;20.03.2026 09:40:00;-21,60 €;1,60 €"
    assert load(j, NINJA.replace(",", ";"), row)["net"] == {"EUR": -21.6}


def test_a_ninjatrader_backtest_has_an_account_of_its_own(j):
    reply = load(j, *(line.replace("Sim101", "Backtest") for line in SCALED))
    assert reply["account"].startswith("Backtest Open drive ") and column(j, "tags") == [["backtest"]] * 2


def test_a_ninjatrader_exit_of_an_earlier_position_is_no_short_and_a_reversal_is(j):
    reply = load(
        j,
        EXECUTIONS,
        "MES 06-26,Sell,1,6002,3/20/2026 9:30:01,a,Exit,-,,A",
        "MES 06-26,Buy,1,6000,3/20/2026 9:31:01,b,Entry,1 L,,A",
        "MES 06-26,Sell,2,6004,3/20/2026 9:32:01,c,Exit,1 S,,A",
        "MES 06-26,Buy to cover,1,6003,3/20/2026 9:33:01,d,Exit,-,,A",
    )
    assert (column(j, "pnl"), reply["open"], len(reply["skipped"])) == (["20", "5"], 0, 1)


@pytest.mark.parametrize("files", [(TOPSTEP,), (TOPSTEP, TOPSTEP_ORDERS), (TOPSTEP_ORDERS, TOPSTEP)])
def test_topstepx_trades_are_net_of_both_kinds_of_fee_and_repeat_its_orders(j, files):
    for n, lines in enumerate(files):
        load(j, *lines, name=f"{n}.csv")
    assert (column(j, "pnl"), column(j, "direction")) == (["10.02"], ["short"])
    assert column(j, "account") == ["TopstepX 50K-1" if len(files) > 1 else "TopstepX"]


def test_a_topstepx_entry_that_is_closed_over_two_files_counts_in_full(j):
    load(j, TOPSTEP[0], TOPSTEP[2], name="one.csv")
    load(j, *TOPSTEP[:2], name="other.csv")
    assert (column(j, "pnl"), column(j, "quantity")) == (["10.02"], ["2"])


def test_rithmic_counts_what_a_cancelled_order_filled(j):
    reply = load(
        j,
        "Working Orders",
        "Account,Status,Buy/Sell,Qty To Fill,Symbol,Limit Price",
        "E1,Open,B,1,MESM6,5000",
        "Completed Orders",
        RITHMIC,
        "E1,Filled,S,2,MESM6,6003.125,2026-03-20 09:50:00,2,0.50",
        "E1,Cancelled,S,1,MESM6,,2026-03-20 09:45:00,0,0.50",
        "E1,Cancelled,B,5,MESM6,6000,2026-03-20 09:41:00,2,0.50",
    )
    assert (reply["net"], reply["account"], len(reply["skipped"])) == ({"USD": 29.25}, "E1", 1)
    assert j.call("list_trades", since="2026-03-20T14:45:00Z", until="2026-03-20T14:55:00Z")["trades"]


def test_orders_that_do_not_even_out_are_pointed_out(j):
    reply = load(
        j, "Completed Orders", RITHMIC, "E1,Filled,S,2,MESM6,6003,2026-03-20 09:50:00,2,0.50", accept_difference=True
    )
    assert any("MESM6 do not even out" in note for note in reply["notes"])


def test_sierra_charts_trades_agree_with_their_total(j):
    reply = load(
        j,
        SIERRA,
        "CLK26_FUT_NYMEX (A),Long,2026-03-20  09:30:33.000 BP,2026-03-20  10:02:45.000,59.28,59.48,1,195.80,4.20",
        "CLK26_FUT_NYMEX,Long,2026-03-20  09:30:33.000,2026-03-20  13:56:31.000 EP,59.28,59.00,2,-568.40,8.40",
        ",,,,,,,Total: -372.60,",
    )
    assert (column(j, "symbol"), column(j, "fees"), reply["net"]) == (["CLK26"], ["12.6"], {"USD": -372.6})
    assert reply["file_total"]["agrees"]


def test_sierra_charts_fills_are_told_from_its_other_activity(j):
    reply = load(
        j,
        SIERRA_FILLS,
        "Fills,2026-03-20  14:00:01.5,CLK26.NYMEX,1,Sell,60,1,A,",
        "Orders,2026-03-20  14:30:01.4,CLK26.NYMEX,2,Buy,59.2799987,2,A,",
        "Fills,2026-03-20  14:30:01.5,CLK26.NYMEX,1,Buy,59.2799987,1,A,1",
        "Fills,2026-03-20  14:30:01.6,CLK26.NYMEX,1,Buy,59.2799987,2,A,2",
        "Fills,2026-03-20  14:40:01.5,CLK26.NYMEX,2,Sell,59.4799987,2,A,",
    )
    assert (reply["net"], reply["open"], column(j, "entry_price")) == ({"USD": 400}, 0, ["59.28"])


@pytest.mark.parametrize("order", ["AB", "PAB", "APB", "ABP"])
def test_tradovate_accounts_that_copy_each_other_stay_two(j, order):
    """Performance names no account, and repeats the one that has its fills."""
    for name in order:
        load(j, *(PERFORMANCE if name == "P" else tradovate_orders(name)), name=f"{name}.csv")
    assert sorted(column(j, "account")) == ["Tradovate A", "Tradovate B"]
    assert totals(j) == {"USD": 100}


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ((NINJA, "MES 06-26,A,,Long,1,6000,6004,3/20/2026 9:31,3/20/2026 9:35,4.00,$0.00"), "Trades \\(\\$\\)"),
        ((EXECUTIONS, "ZN 06-26,Buy,1,110'165,3/20/2026 9:31,a,Entry,1 L,,A"), "as decimals"),
        (("Completed Orders", "Account,Buy/Sell,Symbol,Limit Price", "A,B,MESM6,6000"), "Avg Fill Price"),
        (
            ("Completed Orders", RITHMIC.replace("Qty Filled", "X"), "A,Cancelled,B,5,MESM6,6000,2026-03-20"),
            "Qty Filled",
        ),
        (("Entry Order Number,Entry Buy/Sell,Trade P&L", "1,B,5"), "Order History"),
        ((SIERRA.replace("(C)", "(P)"), "MESM6,Long"), "currency value"),
        ((SIERRA_FILLS, "Fills,2026-03-20 14:00:01,MCLK26,1,Buy,5928,1,A,1"), "Trades tab"),
        (("Account,Transaction ID,Delta,Cash Change Type", "A,1,-0.75, Commission"), "Export Performance"),
    ],
)
def test_what_cannot_be_read_right_is_refused_with_what_to_export(j, lines, advice):
    with pytest.raises(JournalError, match=advice):
        load(j, *lines)
    assert not pages(j)


def test_rows_that_an_earlier_version_took_for_a_sheet_are_not_added_again(j, monkeypatch):
    as_an_earlier_sheet(j, monkeypatch, *SCALED[:3])
    reply = load(j, *SCALED)
    assert (reply["imported"], len(pages(j)), totals(j)) == (1, 3, {"USD": 17})


MID_POSITION = (
    "Completed Orders",
    RITHMIC,
    "E1,Filled,S,1,MESM6,6010,2026-03-20 09:50:00,1,0",
    "E1,Filled,B,1,MESM6,6020,2026-03-20 10:00:00,1,0",
    "E1,Filled,S,1,MESM6,6030,2026-03-20 10:10:00,1,0",
)


def test_orders_that_may_begin_in_a_position_are_a_question(j):
    with pytest.raises(JournalError, match=r"leave you short MESM6.*accept_difference"):
        load(j, *MID_POSITION)
    assert not pages(j)
    load(j, *MID_POSITION[:2], "E1,Filled,B,1,MESM6,6000,2026-03-19 09:50:00,1,0", name="earlier.csv")
    load(j, *MID_POSITION)
    assert column(j, "pnl") == ["50", "50"]


def test_orders_that_were_flat_overnight_may_end_in_a_position(j):
    reply = load(j, *MID_POSITION[:4], MID_POSITION[4].replace("03-20", "03-23"))
    assert (reply["net"], reply["open"]) == ({"USD": -50}, 1)


def sierra_reports(hour, first, second):
    """Three contracts, which the list pairs as one and two."""
    trades = (
        SIERRA + ",Account",
        "MESM6,Long,2026-03-20  09:30:33.120,2026-03-20  09:40:45.300,6000,6002,1,9,1,A",
        "MESM6,Long,2026-03-20  09:30:33.120,2026-03-20  09:50:31.700,6000,6004,2,38,2,A",
    )
    entries = [f"Fills,2026-03-20  {hour}:30:33.120,MESM6,{size},Buy,6000,,A,3" for size in (first, second) if size]
    exits = (
        f"Fills,2026-03-20  {hour}:40:45.300,MESM6,1,Sell,6002,1,A,2",
        f"Fills,2026-03-20  {hour}:50:31.700,MESM6,2,Sell,6004,2,A,",
    )
    return trades, (SIERRA_FILLS, *entries, *exits)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("sizes", [(3, 0), (1, 2), (2, 1), (1.5, 1.5)])
@pytest.mark.parametrize("hour", ["09", "13"])
def test_two_reports_of_one_period_never_count_twice(j, hour, sizes, order):
    one, other = sierra_reports(hour, *sizes)[::order]
    load(j, *one, name="one.csv")
    if 1.5 in sizes or (hour, sizes) == ("13", (3, 0)):
        with pytest.raises(JournalError, match=r"one\.csv is another report of this period"):
            load(j, *other)
    else:
        load(j, *other)
    assert [float(size) for size in column(j, "quantity")] == [3] and totals(j) in ({"USD": 47}, {"USD": 50})


def as_an_earlier_sheet(j, monkeypatch, *lines, **options):
    with monkeypatch.context() as earlier:
        earlier.setattr("journal_skill.importers.registry.known", dict)
        earlier.setattr("journal_skill.importers.reconcile.add_statement.READING", 1)
        load(j, *lines, name="earlier.csv", **options)


def test_a_sheet_of_two_accounts_that_were_taken_for_one_can_be_read_again(j, monkeypatch):
    rows = [
        f"MESM6,{side},1,{price},3/20/2026 9:{minute},{kind},{account}"
        for account in "AB"
        for side, price, minute, kind in (("Buy", 6000, 31, "Entry"), ("Sell", 6002, 40, "Exit"))
    ]
    lines = "Instrument,Action,Quantity,Price,Time,E/X,Account display name", *rows
    as_an_earlier_sheet(j, monkeypatch, *lines, columns={"Account display name": "property"})
    with pytest.raises(JournalError, match=r"earlier\.csv as a sheet"):
        load(j, *lines, rows[0].replace("3/20", "3/23"))
    load(j, *lines, name="earlier.csv", reread=True)
    assert (sorted(column(j, "account")), totals(j)) == (["A", "B"], {"USD": 20})


def test_any_export_that_was_misread_as_a_sheet_is_read_again_before_the_next(j, monkeypatch):
    lines = (
        "Name,Symbol,Side,Status,Filled,Total Qty,Avg Price,Placed Time,Filled Time",
        "KO 03/20/2026 Call $61.00,KO61,Sell,Filled,1,1,2,,03/19/2026 10:50:11 EDT",
        "KO 03/20/2026 Call $61.00,KO61,Buy,Filled,1,1,1.5,,03/19/2026 09:41:15 EDT",
    )
    columns = {"Filled Time": "time", "Placed Time": "ignore", "Filled": "quantity", "Total Qty": "ignore"}
    as_an_earlier_sheet(j, monkeypatch, *lines, columns=columns | {"Avg Price": "price", "multiplier KO61": "100"})
    with pytest.raises(JournalError, match=r"earlier\.csv as a sheet"):
        load(j, *lines, "")
    load(j, *lines, name="earlier.csv", reread=True)
    load(j, *lines, "")
    assert (column(j, "symbol"), totals(j)) == (["KO260320C00061000"], {"USD": 50})
