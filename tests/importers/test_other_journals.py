"""The exports of other journals come in with their notes and tags."""

from import_support import column, load, pages, totals

TRADERVUE = "Open Datetime,Close Datetime,Symbol,Side,Volume,Exec Count,Entry Price,Exit Price,Gross P&L,Notes,Tags"
DAY = "2026-03-02 09:35:00,2026-03-02 09:50:00"


def test_tradervues_volume_is_twice_the_size(j):
    lines = (
        f"{TRADERVUE},Net P&L,Commissions,Fees,P&L (R)",
        f'{DAY},AMD,L,600,3,10,10.5,150,"Held it, at last","gap up,a+",147.5,2,0.5,1.5R',
        "2026-03-03 09:35:00,2026-03-03 09:50:00,SPY,S,4,2,1.5,1.6,-20,,,-21,1,0,",
        "2026-03-04 09:35:00,2026-03-04 09:50:00,MU,L,50,2,10,11,50,,,50,0,0,",
        "2026-03-05 09:35:00,,KO,L,70,1,60,,0,,,0,0,0,",
    )
    assert (load(j, *lines)["format"], totals(j)) == ("tradervue", {"USD": 176.5})
    assert (column(j, "quantity"), column(j, "multiplier")) == (["300", "2", "50", "70"], ["1", "100", "1", None])
    first = pages(j)[0]
    assert (first["tags"], first["fees"], first["pnl_r"]) == (["gap-up", "a+"], "2.5", "1.5")
    assert "Held it, at last" in first["body"]
    assert not load(j, *lines)["committed"]


def test_tradervue_without_fees(j):
    reply = load(j, TRADERVUE, f"{DAY},AMD,S,200,2,10,10.5,-50,,")
    assert (column(j, "direction"), totals(j)) == (["short"], {"USD": -50})
    assert any("before fees" in note for note in reply["notes"])


def test_tradervue_saved_again_in_capitals_with_semicolons(j):
    header = f"{TRADERVUE},Gross P&L (%)".upper().replace(",", ";")
    load(j, header, f"{DAY.replace(',', ';')};AMD;L;2.000;2;10,25;10,5;250;;;2,4")
    assert (column(j, "quantity"), totals(j)) == (["1000"], {"USD": 250})


def test_tradezella(j):
    lines = (
        "Account Name,Avg Buy Price,Close Date,Close Time,Commission,Emotions,Entry Price,Exit Price,Gross P&L,"
        "Trade Risk,Spread Type,Mistakes,Net P&L,Net ROI,Notes,Open Date,Open Time,Setups,Side,Status,Playbook,Symbol,"
        "Fee,Quantity",
        'Eval,70,2026-03-03,09:12:25 EST,4,calm,70.2,70,400,0.0,future,"late, no stop",395,0.1,Slow day,2026-03-02,'
        "21:06:10 EST,fade,short,Win,Pivot,CL,1,2",
        "Eval,10,,,0,,10,,0,0.0,stock,,0,0,,2026-03-04,10:00:00 EST,,long,Open,,AMD,0,5",
    )
    assert (load(j, *lines)["format"], totals(j)) == ("tradezella", {"USD": 395})
    done, held = pages(j)
    names = ("account", "strategy", "tags", "emotions", "fees", "multiplier", "opened")
    assert [done[name] for name in names] == [
        "Eval", "Pivot", ["fade", "late", "no-stop"], "calm", "5", "1000", "2026-03-03T02:06:10+00:00",
    ]  # fmt: skip
    assert ("Slow day" in done["body"], "trade_risk" in done, held["status"]) == (True, False, "open")


def test_a_sheet_made_for_edgewonk(j):
    load(
        j,
        "Opening Time,Type [buy/sell],Symbol,Setup,Size / Quantity,Closing Time,Entry Price,Closing Price,Swap,"
        "Commission,Net Profit,Stop Loss (optional)",
        "2026-03-02 09:00:00,SELL,EURUSD,Fade,0.5,2026-03-03 15:00:00,1.1,1.099,,3,47,1.101",
    )
    assert [pages(j)[0][name] for name in ("quantity", "strategy", "stop_price", "pnl")] == [
        "0.5",
        "Fade",
        "1.101",
        "47",
    ]
