from datetime import date
from decimal import Decimal as D

import pytest
from import_support import FILLS, column, load, totals

from journal_skill import JournalError
from journal_skill.model.instruments.instrument import instrument
from journal_skill.model.instruments.options import option_symbol


@pytest.mark.parametrize(
    ("symbols", "name", "underlying", "kind", "point_value"),
    [
        ("MNQZ5|/MNQZ25|MNQ 12-25|mnq dec25|CME_MINI:MNQZ2025|/MNQZ25:XCME", "MNQZ5", "MNQ", "future", 2),
        ("MNQ|MNQ1!|MNQ=F", "MNQ", "MNQ", "future", 2),
        ("VXM6", "VXM6", "VX", "future", 1000),
        ("VXMM6", "VXMM6", "VXM", "future", 100),
        ("ZCK6|ZC   MAY 26", "ZCK6", "ZC", "future", 50),
        ("CL", "CL", "CL", "unknown", None),
        ("MCD|$mcd", "MCD", "MCD", "share", 1),
        ("BRK.B|BRK-B", "BRK.B", "BRK.B", "share", 1),
        ("JPM   260320C00152500|.JPM260320C152.5|JPM 20MAR26 152.5 C|JPM 3/20/2026 Call $152.50",
         "JPM260320C00152500", "JPM", "option", 100),
        ("SPXW  260320P06000000", "SPXW260320P06000000", "SPX", "option", 100),
        ("SPXW  260319P06000000|SPX260319P6000", "SPX260319P06000000", "SPX", "option", 100),
        ("ESH6 6000 C", "ESH6 6000 C", "ES", "option", None),
        ("EUR/USD|EURUSD|eur_usd", "EURUSD", "EURUSD", "forex", None),
        ("EURUSD.m", "EURUSD.M", "EURUSD", "forex", None),
        ("BTC/USDT|BTCUSDT", "BTCUSDT", "BTCUSDT", "coin", 1),
        ("NAS100.cash", "NAS100.CASH", "NAS100", "unknown", None),
    ],
)  # fmt: skip
def test_each_spelling_is_one_instrument(symbols, name, underlying, kind, point_value):
    for found in map(instrument, symbols.split("|")):
        assert (found.name, found.underlying, found.kind, found.point_value) == (name, underlying, kind, point_value)


@pytest.mark.parametrize(
    ("symbol", "multiplier", "kind"),
    [("CL", 1, "share"), ("CL", 1000, "future"), ("MES", 1, "share"), ("/MES", 1, "future"), ("ZC", 5000, "future")],
)
def test_a_stated_value_outranks_the_name(symbol, multiplier, kind):
    found = instrument(symbol, multiplier)
    assert (found.kind, found.point_value_at(4.5)) == (kind, multiplier)


def test_corn_in_dollars_is_worth_more_a_point_than_corn_in_cents():
    assert [instrument("ZCK6").point_value_at(price) for price in (450, 4.5)] == [50, 5000]


def test_a_weekly_keeps_its_root_when_a_holiday_moves_the_monthly():
    assert option_symbol("SPXW", date(2026, 6, 18), "put", D(6000)) == "SPXW260618P06000000"


def told(j, symbol, size, entry, exit):
    try:
        j.call("remember_trade", symbol=symbol, direction="long", lot_size=size, entry_price=entry, exit_price=exit)
    except JournalError as error:
        return error.reason == "needs_multiplier"


def asked(reply):
    return any("is worth is not known" in note for note in reply["notes"])


def as_trade(j, symbol, size, entry, exit):
    return asked(load(j, "date,symbol,side,qty,entry,exit", f"2026-03-02,{symbol},long,{size},{entry},{exit}"))


def as_fills(j, symbol, size, entry, exit):
    return asked(load(j, FILLS, f"2026-03-02,{symbol},buy,{size},{entry}", f"2026-03-03,{symbol},sell,{size},{exit}"))


@pytest.mark.parametrize("record", [told, as_trade, as_fills])
@pytest.mark.parametrize(
    ("trade", "expected"),
    [
        (("MHG", 2, 4.50, 4.60), {"USD": 500}),
        (("ZCK6", 1, 450, 452), {"USD": 100}),
        (("VXM", 1, 18, 19), {"USD": 100}),
        (("FGBL", 1, 130, 130.5), {"EUR": 500}),
        *(((root, 1, 100, 101), {}) for root in ("MNG", "QG", "TN", "KE", "GF")),
    ],
)
def test_a_future_has_its_result_or_a_question(j, record, trade, expected):
    assert bool(record(j, *trade)) == (not expected)
    assert totals(j) == expected


def test_spxw_and_spx_on_a_third_friday_are_two_contracts(j):
    sides = {"SPXW": "buy", "SPX": "sell"}
    for root, side in sides.items():
        j.call("store_trade_memory", symbol=f"{root}260320C06000000", direction=side, entry_price=5, lot_size=1)
    for account, price in (("Trades", "entry"), ("Fills", "price")):
        rows = [f"2026-03-02,{root},{side},1,5,6000,2026-03-20,call" for root, side in sides.items()]
        load(j, f"date,symbol,side,qty,{price},strike,expiry,right", *rows, name=f"{account}.csv", account=account)
    assert column(j, "status") == ["open"] * 6
    assert sorted(column(j, "symbol")) == ["SPX260320C06000000"] * 3 + ["SPXW260320C06000000"] * 3


@pytest.mark.parametrize("symbol", ["MES", "CL"])
def test_what_a_file_calls_a_share_is_one(j, symbol):
    rows = [f"2026-03-02 10:00:01,{symbol},STK,10,80", f"2026-03-03 10:00:01,{symbol},STK,-10,81"]
    load(j, "DateTime,Symbol,AssetClass,Quantity,TradePrice,IBCommission", *(f"{row},0" for row in rows))
    load(j, "time,symbol,asset class,quantity,price", *rows, name="mine.csv", account="Mine", treat_as="new")
    assert set(column(j, "pnl")) == {"10"}


def test_one_ticker_in_two_currencies_neither_nets_nor_repeats(j):
    header = f"{FILLS},currency"
    load(j, header, "2026-03-02 10:00:01,SHOP,buy,10,100,USD")
    rows = "2026-03-02 10:00:01,SHOP,buy,10,100,CAD", "2026-03-03 10:00:01,SHOP,sell,10,140,CAD"
    with pytest.raises(JournalError, match=r"in CAD, and .* in USD\."):  # the currency may have been corrected
        load(j, header, *rows, name="b.csv")
    load(j, header, *rows, name="b.csv", treat_as="new")
    assert (totals(j), sorted(column(j, "status"))) == ({"CAD": 400}, ["closed", "open"])


def test_a_sheets_own_position_column_joins_no_trades(j):
    load(j, "date,symbol,pnl,Position", "2026-03-02,KO,5,Core", "2026-03-03,PEP,-3,Core")
    assert (column(j, "position"), column(j, "sheet_position")) == ([None] * 2, ["Core"] * 2)


@pytest.mark.parametrize(
    ("symbol", "multiplier", "priced_in", "currency"),
    [
        ("USDJPY", 100_000, "JPY", "JPY"),
        ("USDJPY", 664.45, "JPY", None),
        ("OANDA:XAGUSD", 5000, "USD", "USD"),
        ("ES", 50, "USD", "USD"),
        ("ES", 1, "USD", None),
        ("ZCH6", 5000, "USD", "USD"),
        ("FDXS", 1, "EUR", "EUR"),
        ("MESH6", 7.5, "USD", None),
        ("CL260320C00080000", 100, "USD", "USD"),
        ("ETHBTC", 1, "BTC", "BTC"),
        ("BTCUSD", 1, "USD", "USD"),
        ("7203.T", 1, "JPY", "JPY"),
        ("XETR:SAP", 1, "EUR", "EUR"),
        ("DLR-U.TO", 1, "USD", "USD"),
        ("SHOP.TO", 0.73, "CAD", None),
        ("GER40.cash", 1, "EUR", None),
        ("VOD.L", 1, None, None),
        ("GBTC", 1, None, None),
        ("BRK.B", 1, None, None),
    ],
)
def test_a_contracts_own_size_is_in_the_currency_of_its_prices(symbol, multiplier, priced_in, currency):
    assert (instrument(symbol).priced_in, instrument(symbol).currency_of(multiplier)) == (priced_in, currency)


@pytest.mark.parametrize("symbol", ["COCOA", "CORN", "BUND", "DX", "EP", "NQH", "LO 70 C"])
def test_a_name_that_is_often_a_contract_has_no_point_value(symbol):
    assert instrument(symbol).point_value is None
