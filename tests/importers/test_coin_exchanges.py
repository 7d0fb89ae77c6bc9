"""Coin exchanges and bots. Every figure is worked out beside its rows."""

import sqlite3

import pytest
from import_support import cash, column, load, pages, totals

from journal_skill import JournalError

KRAKEN_LEDGER = "txid,refid,time,type,subtype,aclass,asset,amount,fee,balance"
KRAKEN_TRADES = "txid,ordertxid,pair,time,type,ordertype,price,cost,fee,vol,margin,misc,ledgers"
BINANCE = "User_ID,UTC_Time,Account,Operation,Coin,Change,Remark"
COINBASE = (
    "ID,Timestamp,Transaction Type,Asset,Quantity Transacted,Price Currency,Price at Transaction,Subtotal,"
    "Total (inclusive of fees and/or spread),Fees and/or Spread,Notes"
)
HYPERLIQUID = "time,coin,dir,px,sz,ntl,fee,closedPnl"
OKX = (
    "id,Order id,Time,Trade Type,Symbol,Action,Amount,Trading Unit,Filled Price,PnL,Fee,Fee Unit,Position Change,"
    "Position Balance,Balance Change,Balance,Balance Unit"
)


def once(j, *lines, **options):
    """Imported twice, of which the second changes nothing."""
    reply = load(j, *lines, **options)
    assert not load(j, *lines, **options)["committed"]
    return reply


def near(**amounts):
    return pytest.approx(amounts, abs=1e-6)


LEDGER = (
    KRAKEN_LEDGER,
    ",D1,2026-03-01 08:00:00,deposit,,currency,ZEUR,1000,0,",
    "L1,D1,2026-03-01 08:01:00,deposit,,currency,ZEUR,1000,0,1000",
    "L2,T1,2026-03-02 09:00:01,trade,,currency,ZEUR,-617.2839,1.5,381.2161",
    "L3,T1,2026-03-02 09:00:01,trade,,currency,XXBT,0.01,0,0.01",
    "L4,S1,2026-03-03 09:00:00,staking,,currency,DOT28.S,0.5,0.1,0.4",
    "L5,T2,2026-03-04 09:00:02,trade,,currency,XXBT,-0.01,0,0",
    "L6,T2,2026-03-04 09:00:02,trade,,currency,ZEUR,650,1.6,1029.6161",
    "L7,W1,2026-03-05 09:00:00,withdrawal,,currency,ZEUR,-500,1,528.6161",
)
TRADES = (
    KRAKEN_TRADES,
    "T1,O1,XXBTZEUR,2026-03-02 09:00:01.52,buy,limit,61728.394,617.2839,1.5,0.01,0,,L2",
    "T2,O2,XXBTZEUR,2026-03-04 09:00:02.9,sell,limit,65000,650,1.6,0.01,0,,L5",
)


def test_krakens_ledger(j):
    proof = once(j, *LEDGER)["proof"]
    assert [(check["of"], check["ours"], check["agrees"]) for check in proof] == [
        ("cash", 29.6161, True), ("balance", 528.6161, True),
    ]  # fmt: skip
    assert (totals(j), column(j, "symbol")) == (near(EUR=650 - 1.6 - 617.2839 - 1.5), ["BTCEUR"])
    assert [(kind, amount) for kind, _, amount in cash(j)] == [
        ("transfer", 1000), ("interest", 0.4), ("transfer", -500), ("fee", -1),
    ]  # fmt: skip


@pytest.mark.parametrize("files", [(LEDGER, TRADES), (TRADES, LEDGER)])
def test_krakens_two_exports_give_each_fill_once(j, files):
    for number, file in enumerate(files):
        load(j, *file, name=f"{number}.csv")
    assert (totals(j), column(j, "quantity")) == (pytest.approx({"EUR": 29.616}, abs=0.001), ["0.01"])


def test_a_fee_that_kraken_took_in_the_coin_counts_once(j):
    load(
        j, *LEDGER[:3], LEDGER[3].replace(",1.5,", ",0,"), LEDGER[4].replace("0.01,0,", "0.01,0.0000243,"), name="l.csv"
    )
    load(j, *TRADES[:2])
    assert [float(fees) for fees in column(j, "fees")] == [pytest.approx(1.5, abs=0.001)]


@pytest.mark.parametrize(
    ("pair", "symbol", "currency"),
    [("XTZUSD", "XTZUSD", "USD"), ("USDTZUSD", "USDTUSD", "USD"), ("XETHXXBT", "ETHBTC", "BTC"),
     ("XDGEUR", "DOGEEUR", "EUR"), ("XBTUSDT", "BTCUSDT", "USDT"), ("SOL/GBP", "SOLGBP", "GBP")],
)  # fmt: skip
def test_krakens_names_for_pairs(j, pair, symbol, currency):
    load(j, KRAKEN_TRADES, f"T1,O1,{pair},2026-03-02 09:00:01,buy,limit,2,20,0.1,10,0,,L1")
    assert (column(j, "symbol"), column(j, "currency")) == ([symbol], [currency])


def test_only_a_sale_on_margin_is_a_short_at_kraken(j):
    reply = once(
        j,
        KRAKEN_TRADES,
        "T0,O0,ETH/USD,2026-03-01 09:00:01,sell,limit,2100,2100,2,1,0,,L0",
        "T1,O1,ETH/USD,2026-03-02 09:00:01,sell,limit,2000,2000,2,1,400,,L1",
        "T2,O2,ETH/USD,2026-03-03 09:00:01,buy,limit,1900,1900,2,1,380,closing,L2",
    )
    assert (totals(j), column(j, "direction"), len(reply["skipped"])) == ({"USD": 96}, ["short"], 1)


BINANCE_LEDGER = (
    BINANCE,
    "7,2026-03-01 08:00:00,Spot,Deposit,USDT,900,",
    "7,2026-03-02 10:00:01,Spot,Transaction Buy,SOL,1,",
    "7,2026-03-02 10:00:01,Spot,Transaction Spend,USDT,-303,",
    "7,2026-03-02 10:00:01,Spot,Transaction Buy,SOL,3,",
    "7,2026-03-02 10:00:01,Spot,Transaction Fee,BNB,-0.001,",
    "7,2026-03-02 10:00:01,Spot,Transaction Spend,USDT,-100,",
    "7,2026-03-03 10:00:02,Spot,Binance Convert,SOL,-4,",
    "7,2026-03-03 10:00:03,Spot,Binance Convert,USDT,440,",
    "7,2026-03-04 00:00:00,Earn,Simple Earn Flexible Interest,USDT,0.25,",
    "7,2026-03-05 00:00:00,USD-M Futures,Realized Profit and Loss,USDT,77,",
)


def test_the_dust_of_a_spot_trade_is_not_sold_on_margin(j):
    load(
        j,
        KRAKEN_TRADES,
        "T1,O1,ETH/USD,2026-03-01 09:00:01,buy,limit,1000,1000,0,1,0,,L1",
        "T2,O2,ETH/USD,2026-03-02 09:00:01,sell,limit,2000,1980,0,0.99,0,,L2",
        "T3,O3,ETH/USD,2026-03-03 09:00:01,sell,limit,2000,2000,0,1,400,,L3",
    )
    assert (totals(j), column(j, "quantity")) == ({"USD": 990}, ["0.99", "1"])


def test_binances_ledger(j):
    reply = once(j, *BINANCE_LEDGER)
    assert (totals(j), column(j, "fees_bnb"), reply["income"]) == ({"USDT": 37}, ["0.001"], {"USDT": 0.25})
    assert any("Futures and margin are in no total" in note for note in reply["notes"])


def test_binances_ledger_repeats_nothing_of_its_trade_history(j):
    load(
        j,
        "Date(UTC),Pair,Side,Price,Executed,Amount,Fee",
        "2026-03-02 10:00:01,SOLUSDT,BUY,101,3SOL,303USDT,0.00075BNB",
        "2026-03-02 10:00:01,SOLUSDT,BUY,100,1SOL,100USDT,0.00025BNB",
    )
    load(j, *BINANCE_LEDGER, name="ledger.csv")
    assert (totals(j), column(j, "quantity")) == ({"USDT": 37}, ["4"])


def test_a_purchase_and_a_sale_in_one_second_are_not_netted(j):
    rows = ("Buy,SOL,2", "Buy,USDT,-200", "Sell,SOL,-2", "Sell,USDT,202", "Fee,USDT,-0.2")
    load(j, BINANCE, *(f"7,2026-03-02 10:00:01,Spot,{row}," for row in rows))
    assert totals(j) == {"USDT": 1.8}


def test_a_coin_that_pays_for_another_is_named(j):
    rows = ("02 10:00:01,Spot,Buy,SOL,2", "02 10:00:01,Spot,Buy,EUR,-200",
            "03 10:00:01,Spot,Binance Convert,SOL,-2", "03 10:00:01,Spot,Binance Convert,ADA,400")  # fmt: skip
    reply = load(j, BINANCE, *(f"7,2026-03-{row}," for row in rows))
    assert any(note.startswith("Traded in several pairs: SOL.") for note in reply["notes"])


def test_two_pairs_in_one_second_are_not_guessed(j):
    with pytest.raises(JournalError, match="Export Trade History"):
        load(j, *BINANCE_LEDGER, "7,2026-03-02 10:00:01,Spot,Transaction Buy,ETH,0.01,")


def test_coinbase_counts_the_spread_and_follows_conversions(j):
    reply = once(
        j,
        "Transactions",
        "User,A Trader,0000",
        COINBASE,
        "f,2026-03-07 10:00:00 UTC,Withdrawal,EUR,-300,EUR,€1.00,-€300.00,-€300.00,€0.00,",
        "e,2026-03-06 10:00:00 UTC,Advanced Trade Sell,SOL,-10,EUR,€120,-€1200,-€1195,€5, for 1195 EUR on SOL-EUR",
        "d,2026-03-05 10:00:00 UTC,Staking Income,ADA,2,EUR,€0.50,€1.00,€1.50,€0.50,",
        "c,2026-03-04 10:00:00 UTC,Convert,ETH,0.5,EUR,€2200,€1080,€1100,,Converted 0.5 ETH to 10 SOL",
        'b,2026-03-03 10:00:00 UTC,Buy,ETH,0.5,EUR,"€1,990.00","€1,000.00","€1,015.00",€15.00,',
    )
    assert [(page["symbol"], page["pnl"]) for page in pages(j)] == [("ETHEUR", "85"), ("SOLEUR", "95")]
    assert (reply["income"], cash(j)[-1]) == ({"EUR": 1}, ("transfer", None, -300))


@pytest.mark.parametrize("notes", ["Converted 1 ETH to 20 SOL", ""])
def test_a_conversion_on_two_rows_counts_once(j, notes):
    load(
        j,
        COINBASE,
        f"c,2026-03-04 10:00:01 UTC,Convert,SOL,20,USD,$104,$2080,$2100,$20,{notes}",
        f"b,2026-03-04 10:00:00 UTC,Convert,ETH,-1,USD,$2100,$2100,$2100,$0,{notes}",
        "a,2026-03-03 10:00:00 UTC,Buy,ETH,1,USD,$2000,$2000,$2010,$10,",
    )
    assert (totals(j), column(j, "quantity"), column(j, "fees")) == ({"USD": 90}, ["1", "20"], ["10", "20"])


def test_a_coinbase_trade_on_a_pair_of_coins_sells_the_one_that_paid(j):
    load(
        j,
        COINBASE,
        "b,2026-03-04 10:00:00 UTC,Advanced Trade Buy,ETH,1,USD,$2190,$2190,$2200,$10, Paid for 0.04 BTC on ETH-BTC",
        "a,2026-03-03 10:00:00 UTC,Buy,BTC,0.04,USD,$50000,$2000,$2010,$10,",
    )
    assert (totals(j), column(j, "status")) == ({"USD": 190}, ["closed", "open"])


def test_coinbases_older_layouts(j):
    once(
        j,
        "Timestamp,Transaction Type,Asset,Quantity Transacted,GBP Spot Price at Transaction,GBP Subtotal,"
        "GBP Total (inclusive of fees),GBP Fees,Notes",
        "2021-03-02T10:00:01Z,Buy,BTC,0.01,30000,301,305,4,",
        "2021-03-03T10:00:01Z,Sell,BTC,0.01,33000,329,324,5,",
    )
    once(
        j,
        "portfolio,trade id,product,side,created at,size,size unit,price,fee,total,price/fee/total unit",
        "default,1,LTC-EUR,BUY,2021-03-02T10:00:01.250Z,2,LTC,40,0.4,-80.4,EUR",
        "default,2,LTC-EUR,SELL,2021-03-03T10:00:01.250Z,2,LTC,45,0.45,89.55,EUR",
        name="fills.csv",
    )
    assert totals(j) == {"GBP": 19, "EUR": 9.15}


def test_hyperliquids_fills_and_funding(j):
    once(
        j,
        HYPERLIQUID,
        "3/16/2026 - 08:00:01,BTC,Close Long,60000,0.1,6000,1,49",
        "3/16/2026 - 09:00:01,SOL,Open Long (Price Improved),100,2,200,0.1,-0.1",
        "3/16/2026 - 11:00:01,SOL,Long > Short,110,3,330,0.3,19.7",
        "3/16/2026 - 12:00:01,SOL,Auto-Deleveraging,105,1,105,0,5",
        "3/17/2026 - 09:00:01,HYPE/USDC,Buy,20,10,200,0.01,-0.2",
        "3/17/2026 - 10:00:01,HYPE/USDC,Sell,30,9.99,299.7,0.3,99.6",
    )
    once(j, "time,coin,sz,side,payment,rate", "3/16/2026 - 10:00:00,SOL,2,Long,-0.5,0.0001", name="funding.csv")
    assert [(page["symbol"], page["direction"], page["pnl"]) for page in pages(j)] == [
        ("BTCUSDC", "long", "49"), ("SOLUSDC", "long", "19.2"), ("SOLUSDC", "short", "4.9"),
        ("HYPE/USDC", "long", "99.4"),
    ]  # fmt: skip


def test_a_coin_that_is_held_is_apart_from_its_perpetual(j):
    rows = ("SOL/USDC,Buy,10,1,10,0,0", "SOL,Open Short,10,1,10,0,0", "SOL,Close Short,12,1,12,0,-2",
            "SOL/USDC,Sell,13,1,13,0,0")  # fmt: skip
    load(j, HYPERLIQUID, *(f"2026-03-16 09:00:0{second},{row}" for second, row in enumerate(rows, 1)))
    assert column(j, "pnl") == ["3", "-2"]


def test_a_closed_pnl_before_fees(j):
    rows = "2026-03-16 09:00:01,SOL,Open Long,100,2,200,0.1,0", "2026-03-16 10:00:01,SOL,Close Long,110,2,220,0.1,20"
    load(j, HYPERLIQUID, *rows)
    assert totals(j) == {"USDC": 19.8}


def test_an_order_that_is_labelled_as_a_close_may_reverse(j):
    rows = ("Open Short,10,1,10,0,0", "Close Short,10,1,10,0,0", "Open Long,10,1,10,0,0", "Close Long,12,3,36,0,2",
            "Close Short,11,2,22,0,2")  # fmt: skip
    load(j, HYPERLIQUID, *(f"2026-03-16 09:00:0{second},SOL,{row}" for second, row in enumerate(rows, 1)))
    assert [(page["quantity"], page["entry_price"]) for page in pages(j)] == [("1", "10"), ("1", "10"), ("2", "12")]


def test_hyperliquids_orders_and_their_fills_count_once(j):
    at = "2026-03-16 09:00:01,SOL,Open Long"
    load(j, HYPERLIQUID, f"{at},100,2,200,0.2,-0.2", f"{at},101,1,101,0.1,-0.1")
    load(j, HYPERLIQUID, f"{at},100.3333333333,3,301,0.3,-0.3", name="aggregated.csv")
    assert column(j, "quantity") == ["3"]


def test_okx(j):
    rows = (
        "9,5,2026-03-04 12:00:01,Swap,SOL-USDT-SWAP,Liquidation long,5,cont,90,-5,-0.1,USDT,0,0,-5.1,0,USDT",
        "8,,2026-03-04 11:00:00,Swap,SOL-USDT-SWAP,Funding fee expense,0,cont,0,-0.3,0,USDT,-0.3,0,0,0,USDT",
        "7,4,2026-03-04 10:00:01,Swap,SOL-USDT-SWAP,Open long,5,cont,100,0,-0.1,USDT,10,10,-10.1,0,USDT",
        "5,3,2026-03-03 10:00:01,Spot,ETH-EUR,Buy,2097.9,EUR,2100,0,-2,EUR,0,0,2095.9,0,EUR",
        "4,3,2026-03-03 10:00:01,Spot,ETH-EUR,Sell,0.999,EUR,2100,0,0,ETH,0,0,-0.999,0,ETH",
        "3,2,2026-03-02 10:00:01,Spot,ETH-EUR,Sell,2000,EUR,2000,0,0E-8,EUR,0,0,-2000,0,EUR",
        "2,2,2026-03-02 10:00:01,Spot,ETH-EUR,Buy,1,EUR,2000,0,-0.001,ETH,0,0,0.999,0,ETH",
        "1,1,2026-03-01 10:00:01,Transfer,,Transfer in,0,cont,0,0,0,EUR,0,0,2000,2000,EUR",
    )
    reply = once(j, *(f"\ufeff{line}" for line in ("UID:42,Account Type:Main,Time Zone:UTC+8", OKX, *rows)))
    assert (reply["account"], totals(j), reply["transfers"]) == ("OKX 42", {"EUR": 95.9, "USDT": -5.5}, 1)
    assert pages(j)[0]["opened"] == "2026-03-02T02:00:01+00:00"


def test_bybits_older_spot_file_has_an_asset_after_each_figure(j):
    load(
        j,
        "Spot Pairs,Order Type,Direction,Filled Value,Filled Price,Filled Quantity,Fees,Transaction ID,Timestamp (UTC)",
        "OP/USDT,Market,Sell,29.97 USDT,3 USDT,9.99 OP,0.03 USDT,2,2026-03-03 10:00:01",
        "OP/USDT,Market,Buy,20 USDT,2 USDT,10 OP,0.01 OP,1,2026-03-02 10:00:01",
    )
    assert totals(j) == {"USDT": 9.94}


@pytest.mark.parametrize(
    "header",
    [
        "Date(UTC),Pair,Type,Order Price,Order Amount,AvgTrading Price,Filled,Total,status",
        "Currency,Contract,Type,Direction,Quantity,Filled Price,Funding,Fee Paid,Cash Flow,Wallet Balance,Time(UTC)",
        "id,Time,Type,Amount,Before Balance,After Balance,Symbol",
    ],
)
def test_another_report_is_refused_with_the_export_to_use(j, header):
    with pytest.raises(JournalError, match=r"Export Trad(e|ing) History"):
        load(j, header)


def bot(trades, orders=()):
    db = sqlite3.connect(":memory:")
    db.execute(
        "CREATE TABLE trades (id, pair, is_open, is_short, amount, open_rate, close_rate, open_date, close_date,"
        " close_profit_abs, realized_profit, funding_fees, initial_stop_loss,"
        " fee_open DEFAULT 0.001, fee_close DEFAULT 0.001, stake_amount DEFAULT 100, strategy DEFAULT 'Dip')"
    )
    db.execute("CREATE TABLE orders (ft_trade_id, order_id, ft_order_side, filled, average, order_filled_date)")
    db.executemany(f"INSERT INTO trades VALUES ({'?, ' * 13} 0.001, 0.001, 100, 'Dip')", trades)
    db.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?)", orders)
    return db.serialize()


MONDAY, TUESDAY, WEDNESDAY = (f"2026-03-0{day} 10:00:01.500000" for day in (2, 3, 4))


def test_freqtrade_keeps_the_bots_result_and_first_stop(j):
    short = (1, "SOL/USDT:USDT", 0, 1, 2, 100, 90, MONDAY, TUESDAY, 20.12, 20.12, 0.5, 110)
    unfilled = (2, "ETH/USDT:USDT", 1, 0, 1, 2000, None, TUESDAY, None, None, 0, 0, 1800)
    reply = once(j, bot([short, unfilled], [(2, "dry_run_buy_1", "buy", 0, None, None)]), name="tradesv3.sqlite")
    (page,) = pages(j)
    assert (reply["account"], page["symbol"], page["strategy"]) == ("Freqtrade paper", "SOLUSDT", "Dip")
    assert (page["direction"], page["pnl"], page["fees"], page["pnl_r"]) == ("short", "20.12", "-0.12", "1.006")


def test_a_bots_trade_that_grows_and_closes_stays_one_trade(j):
    orders = [(1, "1", "buy", 1, 100, MONDAY), (1, "2", "buy", 1, 80, TUESDAY), (1, "3", "sell", 1, 110, TUESDAY)]
    load(j, bot([(1, "SOL/USDT", 1, 0, 1, 90, None, MONDAY, None, 19.8, 19.8, 0, 50)], orders), name="a.sqlite")
    assert (column(j, "status"), totals(j)) == (["open"], {"USDT": 19.8})
    orders.append((1, "4", "stoploss", 1, 70, WEDNESDAY))
    load(j, bot([(1, "SOL/USDT", 0, 0, 1, 90, 70, MONDAY, WEDNESDAY, -0.36, -0.36, 0, 50)], orders), name="b.sqlite")
    assert (column(j, "quantity"), totals(j)) == (["2"], {"USDT": -0.36})


def test_another_programs_database_is_refused(j):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE trades (symbol, profit)")
    with pytest.raises(JournalError, match="Export its trades as CSV"):
        load(j, db.serialize(), name="other.db")


def test_a_file_that_was_once_read_as_a_sheet_is_not_counted_twice(j, monkeypatch):
    first = KRAKEN_TRADES, *(row.replace("XXBTZEUR", "BTC/EUR") for row in TRADES[1:])
    later = *first, "T3,O3,BTC/EUR,2026-03-05 09:00:02,buy,limit,60000,600,1,0.01,0,,L8"
    with monkeypatch.context() as earlier:
        earlier.setattr("journal_skill.importers.registry.known", dict)
        earlier.setattr("journal_skill.importers.reconcile.add_statement.READING", 1)
        assert load(j, *first, name="first.csv")["format"] == "spreadsheet"
    with pytest.raises(JournalError, match=r"first\.csv as a sheet"):
        load(j, *later)
    assert not load(j, *first, name="first.csv")["committed"]
    load(j, *first, name="first.csv", reread=True)
    load(j, *later)
    assert (totals(j), column(j, "symbol")) == (pytest.approx({"EUR": 29.616}, abs=0.001), ["BTCEUR", "BTCEUR"])
