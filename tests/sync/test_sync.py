"""journal sync, against a mock on loopback."""

import json
import logging
import sys
import time
from collections import namedtuple
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import broker_mock
import pytest
from broker_mock import DAY, HOUR, KEY, MINUTE, QUERY, SECRET, TOKEN, Brokers, flex_error, iso
from import_support import column, load, pages, totals
from support import git

from journal_skill.interfaces.cli import main
from journal_skill.interfaces.commands import sync as command
from journal_skill.sync import alpaca, binance, bybit, http

FIXTURES = Path(__file__).parents[1] / "brokers"
LAST_PAGE = {
    "binance": "/fapi/v1/userTrades",
    "bybit": "/v5/execution/list",
    "alpaca": "/v2/account/activities/FILL",
    "ibkr": "/flex/GetStatement",
}


@pytest.fixture(autouse=True)
def mock(monkeypatch, serve):
    """Every address leads to the mock, and no other can even be looked up. Pages are short, and waits are noted."""
    server = serve(Brokers())
    environment = {
        **dict.fromkeys(["BINANCE_SPOT_URL", "BINANCE_FUTURES_URL", "BYBIT_URL"], server.url),
        **dict.fromkeys(["BINANCE_API_KEY", "BYBIT_API_KEY", "APCA_API_KEY_ID"], KEY),
        **dict.fromkeys(["BINANCE_API_SECRET", "BYBIT_API_SECRET", "APCA_API_SECRET_KEY"], SECRET),
        "APCA_API_BASE_URL": f"{server.url}/v2",
        "IBKR_FLEX_URL": f"{server.url}/flex",
        "IBKR_FLEX_TOKEN": TOKEN,
        "IBKR_FLEX_QUERY_ID": QUERY,
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setitem(sys.modules, "MetaTrader5", None)
    for client in (alpaca, binance, bybit):
        monkeypatch.setattr(client, "PAGE", 3)
    server.waits = []
    monkeypatch.setattr(http, "time", SimpleNamespace(sleep=server.waits.append, time_ns=time.time_ns))
    return server


@pytest.fixture
def sync(root, capsys):
    """Runs the command, and gives its reply, or its refusal with `stderr`."""

    def run(*words):
        failed = main(["--root", str(root), "--json", "sync", *words])
        out, err = capsys.readouterr()
        return json.loads(out) | ({"stderr": err} if failed else {})

    return run


def trade(mock, provider, side, price, ago, quantity=1):
    """A fill of BTCUSDT, or at Alpaca of ACME, with a fee of 0.5."""
    at, n = mock.now() - ago, len(mock.futures) + len(mock.bybit["linear"]) + len(mock.activities) + 1
    if provider == "binance":
        profit = 0 if side == "buy" else (price - 100) * quantity
        fill = {"symbol": "BTCUSDT", "id": n, "side": side.upper(), "price": str(price), "qty": str(quantity)}
        money = {"realizedPnl": str(profit), "commission": "0.5", "commissionAsset": "USDT"}
        mock.futures.append(fill | money | {"positionSide": "BOTH", "time": at})
        income(mock, "COMMISSION", -0.5, ago)
    elif provider == "bybit":
        fill = {"symbol": "BTCUSDT", "side": side.title(), "execPrice": str(price), "execQty": str(quantity)}
        about = {"execId": f"e0cbe81d-{n:012x}", "execType": "Trade", "execTime": str(at), "seq": n}
        closed = {"closedSize": "0" if side == "buy" else str(quantity)}
        mock.bybit["linear"].append(fill | about | closed | {"execFee": "0.5", "feeCurrency": ""})
    else:
        fill = {"symbol": "ACME", "side": side, "price": str(price), "qty": str(quantity), "cum_qty": "99"}
        mock.activities.append(fill | {"id": f"{n:017}::a", "activity_type": "FILL", "transaction_time": iso(at)})
    return at


def income(mock, kind, amount, ago, symbol="BTCUSDT"):
    entry = {"symbol": symbol, "incomeType": kind, "income": str(amount), "asset": "USDT"}
    mock.income.append(entry | {"time": mock.now() - ago, "tranId": len(mock.income)})


def history(mock, provider):
    """Over several windows and pages. Returns the command's words and the totals."""
    if provider == "ibkr":
        mock.flex = (FIXTURES / "ibkr-flex.xml").read_text()
        return ["ibkr"], {"USD": 228.45}
    trade(mock, provider, "buy", 100, 20 * DAY, 8)
    for minute in range(7):
        trade(mock, provider, "sell", 110, 3 * DAY - minute * MINUTE)
    trade(mock, provider, "sell", 90, 2 * HOUR)
    if provider == "alpaca":
        return ["alpaca"], {"USD": 60}
    return [provider, "--market", "futures", "--since", iso(mock.now() - 30 * DAY)[:10]], {"USDT": 55.5}


def commits(root):
    return git(root, "rev-list", "--count", "HEAD")


@pytest.mark.parametrize("provider", LAST_PAGE)
def test_a_history_comes_in_once_and_is_kept_without_the_keys(j, root, mock, sync, provider, caplog):
    caplog.set_level(logging.DEBUG)
    words, expected = history(mock, provider)
    [reply] = sync(*words).values()
    assert totals(j) == expected
    assert json.loads((root / reply["source"]).read_text())["records"]
    made = commits(root)
    j.close()
    for derived in root.glob(".journal-*"):
        derived.unlink() if derived.is_file() else None
    assert [reply["new_records"] for reply in sync(*words).values()] == [0]
    assert (commits(root), git(root, "status", "--porcelain")) == (made, "")
    everything = git(root, "log", "-p", "--text") + caplog.text + json.dumps(reply)
    assert not [secret for secret in (KEY, SECRET, TOKEN) if secret in everything]


@pytest.mark.parametrize("provider", ["binance", "bybit", "alpaca"])
def test_it_resumes_where_it_stopped_and_finds_a_fill_that_was_posted_late(j, mock, sync, provider):
    words, _ = history(mock, provider)
    trade(mock, provider, "buy", 100, HOUR // 2)
    sync(*words)
    assert column(j, "status") == ["closed", "open"]
    trade(mock, provider, "sell", 120, 10 * MINUTE)
    mock.requests.clear()
    [reply] = sync(*words[:3]).values()
    assert (reply["new_records"], reply["updated"], column(j, "status")) == (1, 1, ["closed", "closed"])
    first = mock.asked(LAST_PAGE[provider])[0]
    assert first.get("after", "") > iso(mock.now() - 2 * HOUR) or int(first["startTime"]) > mock.now() - 2 * HOUR


@pytest.mark.parametrize("provider", LAST_PAGE)
@pytest.mark.parametrize(("fault", "wait"), [((429, {"Retry-After": 7}, "slow down"), 7), ("drop", None)])
def test_it_waits_out_a_passing_failure(j, mock, sync, provider, fault, wait):
    words, expected = history(mock, provider)
    mock.fail(LAST_PAGE[provider], fault, after=1)
    sync(*words)
    assert totals(j) == expected
    assert mock.waits[-1] == wait if wait else mock.waits


@pytest.mark.parametrize("provider", LAST_PAGE)
def test_a_connection_that_keeps_dropping_half_way_loses_nothing(j, root, mock, sync, provider):
    words, expected = history(mock, provider)
    mock.fail(LAST_PAGE[provider], "drop", after=1 if provider in ("alpaca", "ibkr") else 3, times=99)
    refusal = sync(*words)
    assert (refusal["reason"], root.exists()) == ("unavailable", provider in ("alpaca", "bybit"))
    assert ("The journal has" in refusal["message"]) == root.exists()
    assert TOKEN not in refusal["stderr"] and "signature" not in refusal["stderr"]
    mock.fail("", None)
    sync(*words)
    assert totals(j) == expected


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        ("binance", (401, {}, {"code": -2015, "msg": f"Invalid API-key {KEY}"})),
        ("bybit", (200, {}, {"retCode": 10004, "retMsg": f"error sign! origin_string[1{KEY}5000]"})),
        ("alpaca", (403, {}, {"message": f"forbidden {KEY} {SECRET}"})),
        ("ibkr", (200, {}, flex_error(1012, f"Token {TOKEN} has expired."))),
        ("ibkr", (302, {"Location": f"/moved?t={TOKEN}"}, f"moved to /moved?t={TOKEN}")),
    ],
)
def test_a_refusal_is_not_retried_and_shows_no_key(mock, sync, provider, fault):
    words, _ = history(mock, provider)
    mock.fail(LAST_PAGE[provider], fault, times=99)
    refusal = sync(*words)
    assert (refusal["reason"], len(mock.asked(LAST_PAGE[provider]))) == ("refused", 1)
    assert "***" in refusal["stderr"] and not any(secret in str(refusal) for secret in (KEY, SECRET, TOKEN))


@pytest.mark.parametrize(
    ("provider", "fault", "requests"),
    [
        ("binance", (418, {"Retry-After": 900}, ""), 1),
        ("binance", (403, {}, "<html>Request blocked</html>"), 1),
        ("bybit", (403, {}, ""), 1),
        ("bybit", (200, {}, {"retCode": 429, "retMsg": "High server load"}), http.ATTEMPTS),
        ("bybit", (200, {}, {"retCode": 10429, "retMsg": "Frequency protection"}), http.ATTEMPTS),
        ("bybit", (200, {}, {"retCode": 10006, "retMsg": "Too many visits!"}), http.ATTEMPTS),
        ("bybit", (200, {}, {"ret_code": 0}), 1),
        ("alpaca", (200, {}, "<html>Hotel wifi</html>"), http.ATTEMPTS),
    ],
)
def test_it_gives_up_on_a_ban_at_once_and_on_other_trouble_in_the_end(mock, sync, provider, fault, requests):
    words, _ = history(mock, provider)
    mock.fail(LAST_PAGE[provider], fault, times=99)
    assert (sync(*words)["reason"], len(mock.asked(LAST_PAGE[provider]))) == ("unavailable", requests)


@pytest.mark.parametrize(("ends_in", "least", "most"), [(45, 44, 47), (None, 60, 61), (-500, 60, 61)])
def test_alpacas_minute_is_waited_out(j, mock, sync, ends_in, least, most):
    words, expected = history(mock, "alpaca")
    headers = {"X-RateLimit-Reset": int(time.time()) + ends_in} if ends_in else {}
    mock.fail(LAST_PAGE["alpaca"], (429, headers, ""), after=1)
    sync(*words)
    assert totals(j) == expected and least <= sum(mock.waits) <= most


def test_runs_that_each_fail_part_of_the_way_add_up_to_the_whole_history(j, mock, sync):
    trade(mock, "alpaca", "buy", 100, 90 * DAY, 4)
    split = {"activity_type": "SPLIT", "symbol": "ACME", "qty": "4", "net_amount": "0", "status": "executed"}
    mock.activities.append(split | {"id": "split", "date": iso(mock.now() - 85 * DAY)[:10]})
    for days in range(80, 0, -10):
        trade(mock, "alpaca", "sell", 55, days * DAY)
    for _ in range(4):
        mock.fail(LAST_PAGE["alpaca"], (503, {}, ""), after=1, times=99)
        assert sync("alpaca")["reason"] == "unavailable"
        assert totals(j)["USD"] in (10, 20, 30, 40)
    mock.fail("", None)
    assert "reason" not in sync("alpaca")
    assert (totals(j), column(j, "status")) == ({"USD": 40}, ["closed"])


def test_a_run_that_fails_while_reaching_further_back_leaves_no_gap(j, mock, sync):
    words, expected = history(mock, "bybit")
    trade(mock, "bybit", "buy", 100, 11 * DAY)
    trade(mock, "bybit", "sell", 101, HOUR)
    mock.bybit["linear"].sort(key=lambda fill: int(fill["execTime"]))
    sync(*words[:4], iso(mock.now() - 5 * DAY)[:10])
    mock.fail(LAST_PAGE["bybit"], "drop", after=3, times=99)
    assert "The journal has" in sync(*words)["message"]
    mock.fail("", None)
    sync(*words)
    assert totals(j) == {"USDT": expected["USDT"]}


def test_binance_futures_are_asked_for_three_months_and_no_more(j, mock, sync):
    trade(mock, "binance", "buy", 100, 80 * DAY)
    trade(mock, "binance", "sell", 110, DAY)
    income(mock, "SPECIAL_FUNDING_FEE", -2, 5 * DAY)
    income(mock, "INTERNAL_TRANSFER", 750, 9 * DAY, symbol="")
    reply = sync("binance", "--market", "futures")["binance-futures"]
    assert totals(j) == {"USDT": 7} and not reply.get("skipped")
    assert "750" in next((j.root / "journal/accounts").glob("*.md")).read_text()


@pytest.mark.parametrize("rows", [[("buy", 25, 30)], [("buy", 0, 30)], [("sell", 100, 10), ("buy", 25, 40)]])
def test_a_split_at_bybit_buys_nothing(j, mock, sync, rows):
    trade(mock, "bybit", "buy", 100, 9 * HOUR, 10)
    at = str(mock.now() - 5 * HOUR)
    for side, price, quantity in rows:
        trade(mock, "bybit", side, price, 0, quantity)
        mock.bybit["linear"][-1] |= {"execType": "CorporateAction", "execFee": "0", "execTime": at}
    trade(mock, "bybit", "sell", 26, HOUR, 40)
    reply = sync("bybit", "--since", iso(mock.now() - 2 * DAY)[:10])["bybit-futures"]
    assert [(page["entry_price"], page["pnl"]) for page in pages(j)] == [("25", "39")]
    assert "was split" in str(reply["notes"])


@pytest.mark.parametrize("provider", ["binance", "bybit"])
def test_a_new_key_is_asked_about_only_if_it_shows_another_history(j, mock, sync, monkeypatch, provider):
    def use(key):
        monkeypatch.setattr(broker_mock, "KEY", key)
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", key)

    words, expected = history(mock, provider)
    sync(*words)
    use("renewed")
    assert [reply["new_records"] for reply in sync(*words).values()] == [0]
    use("second")
    for fill in (*mock.futures, *mock.bybit["linear"]):
        fill |= {"symbol": "ETHUSDT"}
    for entry in mock.income:
        entry |= {"symbol": "ETHUSDT"}
    assert "--account" in sync(*words)["message"] and totals(j) == expected
    sync(*words, "--account", "Second")
    assert totals(j) == {"USDT": 2 * expected["USDT"]}


def test_an_empty_account_makes_no_journal(root, mock, sync):
    assert sync("bybit") == {"bybit-spot": {"new_records": 0}, "bybit-futures": {"new_records": 0}}
    assert len(mock.asked("/v5/execution/list")) == 2 * 105 and not root.exists()


def test_a_missing_key_or_a_misplaced_option_is_named(mock, sync, monkeypatch):
    monkeypatch.delenv("BYBIT_API_SECRET")
    assert sync("bybit")["message"].count("BYBIT_API_SECRET is not set") == 1
    assert "--symbols is for binance" in sync("alpaca", "--symbols", "ACME")["message"]
    assert "mt5 extra" in sync("mt5")["message"]
    monkeypatch.setenv("IBKR_FLEX_URL", mock.url.replace("http", "ftp"))
    assert "must be an https address" in sync("ibkr")["message"]
    assert not mock.requests


def test_the_journal_is_free_while_it_is_on_the_network(j, mock, sync):
    j.call("log", kind="note", message="before")
    words, expected = history(mock, "alpaca")
    written = []
    mock.on_request = lambda: written.append(j.call("log", kind="note", message="meanwhile")["commit"])
    sync(*words)
    assert (len(written), totals(j)) == (len(mock.requests), expected)


def test_a_sync_that_is_undone_stays_undone_until_its_file_is_imported(j, mock, sync):
    words, expected = history(mock, "alpaca")
    reply = sync(*words)["alpaca"]
    j.call("undo", commit=reply["commit"])
    assert (sync(*words)["alpaca"], pages(j)) == ({"new_records": 0}, [])
    j.call("import_trades", path=reply["source"])
    assert totals(j) == expected


def test_an_earlier_since_fetches_what_was_left_out(j, mock, sync):
    words, expected = history(mock, "bybit")
    [reply] = sync(*words[:4], iso(mock.now() - 5 * DAY)[:10]).values()
    assert "opened before the file" in reply["skipped"][0]["why"]
    assert [reply["new_records"] for reply in sync(*words[:3]).values()] == [0]
    sync(*words)
    assert totals(j) == expected


def test_binance_spot_asks_about_what_is_held_named_or_known(j, mock, sync):
    def fill(symbol, buyer, price, quantity, fee, asset):
        about = {"symbol": symbol, "id": len(mock.spot), "time": mock.now() - 400 * DAY + len(mock.spot) * MINUTE}
        money = {"price": price, "qty": quantity, "commission": fee, "commissionAsset": asset}
        mock.spot.append(about | money | {"isBuyer": buyer})

    mock.held = ["ETH"]
    fill("ETHUSDT", True, "2000", "1", "0.001", "ETH")
    for _ in range(3):
        fill("ETHUSDT", False, "2100", "0.333", "0", "USDT")
    fill("SOLUSDT", True, "100", "2", "0", "BNB")
    assert "ETHUSDT, SOLUSDT" in sync("binance", "--symbols", "sol/usdt")["binance-spot"]["notes"][0]
    mock.held = []
    fill("SOLUSDT", False, "101", "2", "0", "BNB")
    sync("binance")
    assert (column(j, "pnl"), mock.asked("/api/v3/myTrades")[-1]["fromId"]) == (["97.9", "2"], "5")


def test_binance_futures_have_funding_transfers_and_hedged_sides(j, root, mock, sync):
    income(mock, "TRANSFER", 750, 9 * DAY, symbol="")
    trade(mock, "binance", "buy", 100, 8 * DAY)
    trade(mock, "binance", "sell", 100, 7 * DAY)
    trade(mock, "binance", "sell", 110, 5 * DAY)
    for fill, side in zip(mock.futures, ("LONG", "SHORT", "LONG"), strict=True):
        fill["positionSide"] = side
    income(mock, "FUNDING_FEE", -0.25, 7 * DAY + HOUR)
    sync("binance", "--market", "futures")
    assert [(page["direction"], page.get("pnl")) for page in pages(j)] == [("long", "8.75"), ("short", None)]
    assert "750" in next((root / "journal/accounts").glob("*.md")).read_text()


@pytest.mark.parametrize("file_first", [False, True])
@pytest.mark.parametrize("provider", ["binance", "bybit"])
def test_fills_by_sync_and_in_the_brokers_file_are_one_trade(j, mock, sync, provider, file_first):
    times = [trade(mock, provider, side, price, ago) for side, price, ago in (("buy", 100, DAY), ("sell", 110, HOUR))]
    bought, sold = (iso(at)[:19].replace("T", " ") for at in times)
    lines = {
        "binance": [
            "Date(UTC),Symbol,Side,Price,Quantity,Amount,Fee,Fee Coin,Realized Profit",
            f"{sold},BTCUSDT,SELL,110.0,1.000,110,0.5,USDT,10",
            f"{bought},BTCUSDT,BUY,100.0,1.000,100,0.5,USDT,0",
        ],
        "bybit": [
            "Market,Filled Type,Filled Quantity,Filled Price,Trading Fee,Direction,Trasaction ID,"
            "Transaction Time(UTC+0)",
            f"BTCUSDT,Trade,1,110,0.5,Short,00000002,{sold[11:16]} {sold[:10]}",
            f"BTCUSDT,Trade,1,100,0.5,Long,00000001,{bought[11:16]} {bought[:10]}",
        ],
    }
    steps = [lambda: sync(provider, "--since", bought[:10]), lambda: load(j, *lines[provider])]
    for step in steps[:: -1 if file_first else 1]:
        step()
    assert [(float(page["quantity"]), page["pnl"]) for page in pages(j)] == [(1, "9")]


def test_ibkr_asks_for_the_days_since_the_last_sync_and_meets_its_statement(j, mock, sync):
    history(mock, "ibkr")
    sync("ibkr")
    sync("ibkr")
    assert [int(query["p"]) for query in mock.asked("/flex/SendRequest")] in ([365, 7], [365, 8])
    assert j.call("import_trades", path=str(FIXTURES / "ibkr-activity.csv"))["imported"] == 2
    assert totals(j) == {"USD": 421.45}
    mock.flex = mock.flex.replace('type="AF"', 'type="TCF"')
    assert "must name an Activity Flex Query" in sync("ibkr")["message"]


def test_bybit_funding_and_spot_fees(j, mock, sync):
    trade(mock, "bybit", "buy", 100, 9 * HOUR)
    trade(mock, "bybit", "buy", 105, 5 * HOUR)
    trade(mock, "bybit", "sell", 110, HOUR)
    first, funding, last = mock.bybit["linear"]
    funding |= {"execType": "Funding", "execFee": "-0.2"}
    mock.bybit["spot"] = [first | {"execFee": "0.01", "feeCurrency": "BTC"}, last | {"execQty": "0.99"}]
    sync("bybit", "--since", iso(mock.now() - 2 * DAY)[:10])
    assert {page["account"]: page["pnl"] for page in pages(j)} == {"Bybit": "9.2", "Bybit spot": "8.4"}


def test_alpaca_options_and_coins(j, mock, sync):
    def other(kind, days_ago, **fields):
        about = {"id": f"{len(mock.activities):017}::b", "date": iso(mock.now() - days_ago * DAY)[:10]}
        mock.activities.append(about | {"activity_type": kind, "net_amount": "0", "status": "executed"} | fields)

    put = "ACME260320P00050000"
    other("CSD", 30, net_amount="9000")
    for symbol, side, price, ago, size in [
        (put, "sell", 1, 20, 1),
        ("ACME", "sell", 49, 5, 100),
        ("ETH/USD", "buy", 2000, 4, 1),
        ("ETH/USD", "sell", 2100, 4, 0.9975),
    ]:
        trade(mock, "alpaca", side, price, ago * DAY, size)
        mock.activities[-1]["symbol"] = symbol
    other("OPASN", 10, symbol=put, qty="1")
    other("OPTRD", 10, symbol="ACME", qty="100", price="50", net_amount="-5000")
    other("FEE", 5, net_amount="-0.03", description="TAF")
    other("DIV", 5, symbol="ACME", net_amount="4")
    sync("alpaca")
    other("CFEE", 4, symbol="ETHUSD", qty="-0.0025", price="2000")
    sync("alpaca")
    assert {page["symbol"]: page["pnl"] for page in pages(j)} == {put: "100", "ACME": "-100", "ETHUSD": "94.75"}
    assert set(column(j, "account")) == {"Alpaca PA77"}


Deal = namedtuple(
    "Deal", "ticket order time time_msc type entry position_id volume price commission swap profit fee symbol"
)


@pytest.fixture
def terminal(monkeypatch):
    """A MetaTrader5 module whose broker's clock is three hours ahead of UTC."""
    fake = SimpleNamespace(deals=[], shut=[], initialize=lambda: True, last_error=lambda: (-10004, "No IPC connection"))

    def deal(ticket, kind, entry, price, profit, ago):
        at = int(time.time()) + 3 * 3600 - ago
        trading = (7, 0.1, price, -0.35, 0.0, profit, 0.0, "EURUSD") if kind < 2 else (0, 0, 0, 0, 0, profit, 0, "")
        fake.deals.append(Deal(ticket, 7 + entry, at, at * 1000, kind, entry, *trading))
        return datetime.fromtimestamp(at, UTC)

    fake.deal, fake.shutdown = deal, lambda: fake.shut.append(True)
    fake.account_info = lambda: SimpleNamespace(login=5150, currency="EUR")
    fake.history_deals_get = lambda a, b, /: tuple(d for d in fake.deals if a.timestamp() <= d.time <= b.timestamp())
    fake.history_orders_get = lambda a, b, /: (SimpleNamespace(ticket=7, sl=1.099, tp=0.0),)
    monkeypatch.setitem(sys.modules, "MetaTrader5", fake)
    return fake


def test_mt5_finds_a_deal_on_a_clock_that_is_ahead_and_meets_its_report(j, root, sync, terminal):
    terminal.deal(1, 2, 0, 0, 1000.0, 900)
    opened = terminal.deal(2, 0, 0, 1.1, 0.0, 600)
    sync("mt5", "--timezone", "UTC+3")
    closed = terminal.deal(3, 1, 1, 1.102, 20.0, 1)
    assert sync("mt5")["mt5"]["updated"] == 1
    [page] = pages(j)
    assert (page["account"], page["pnl"], page["currency"], page["pnl_r"]) == ("MT5 5150", "19.3", "EUR", "1.93")
    assert abs(datetime.fromisoformat(page["closed"]).timestamp() - time.time()) < 600
    made = commits(root)
    assert (sync("mt5")["mt5"], commits(root), len(terminal.shut)) == ({"new_records": 0}, made, 3)
    load(
        j,
        'Account:,"5150 (EUR, Demo, demo, Hedge)"',
        "Time,Deal,Symbol,Type,Direction,Volume,Price,Order,Commission,Fee,Swap,Profit,Balance,Comment",
        f"{opened:%Y.%m.%d %H:%M:%S},2,EURUSD,buy,in,0.1,1.10000,7,-0.35,0,0,0,999.65,",
        f"{closed:%Y.%m.%d %H:%M:%S},3,EURUSD,sell,out,0.1,1.10200,8,-0.35,0,0,20,1019.30,",
    )
    assert [(each["pnl"], each["closed"]) for each in pages(j)] == [("19.3", page["closed"])]


def test_mt5_tells_a_failure_from_an_empty_history(sync, terminal):
    assert sync("mt5") == {"mt5": {"new_records": 0}}
    terminal.history_deals_get = lambda *_: None
    assert "No IPC connection" in sync("mt5")["message"]


def test_watching_repeats_each_minute_outlasts_an_outage_and_ends_on_a_refusal(j, root, mock, capsys, monkeypatch):
    path = LAST_PAGE["alpaca"]
    between = [
        lambda: trade(mock, "alpaca", "buy", 100, MINUTE),
        lambda: None,
        lambda: mock.fail(path, (429, {"Retry-After": 300}, "")),
        lambda: trade(mock, "alpaca", "sell", 103, 0),
        lambda: mock.fail(path, (401, {}, "")),
    ]
    waits = []
    monkeypatch.setattr(command, "time", SimpleNamespace(sleep=lambda wait: (waits.append(wait), between.pop(0)())))
    assert main(["--root", str(root), "sync", "alpaca", "--watch"]) == 1
    out, err = capsys.readouterr()
    assert (waits, totals(j)) == ([60, 60, 60, 300, 60], {"USD": 3})
    said = [line.partition("alpaca: ")[2] for line in out.splitlines()]
    assert said == ["nothing new.", "1 new trade, 0 updated.", "0 new trades, 1 updated."]
    assert "busy (HTTP 429)" in err and "refused (HTTP 401" in err
