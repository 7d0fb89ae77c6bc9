"""Every address leads to a mock on loopback, and MetaTrader5 and yfinance are stand-ins."""

import json
import sys
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from bars import reflection, trade
from broker_mock import DAY, KEY, MINUTE, SECRET, Brokers, iso, require

from journal_skill.interfaces.cli import main
from journal_skill.sync import http
from journal_skill.sync.prices import brokers

START = datetime.now(UTC).replace(hour=15, minute=0, second=0, microsecond=0) - timedelta(days=10)
SPIKE = int(START.timestamp() * 1000) + 3 * MINUTE


def candles(first, last, step):
    """Flat at 100, but for one minute that reaches 107."""
    return [(t, 100, 107 if t == SPIKE else 101, 99, 100) for t in range(-(-first // step) * step, last + 1, step)]


class Markets(Brokers):
    ROUTES = {  # noqa: RUF012
        "/api/v3/klines": "klines",
        "/fapi/v1/klines": "klines",
        "/v5/market/kline": "kline",
        "/v2/stocks/XYZ/bars": "stock",
    }

    def klines(self, query, raw, headers):
        require("X-MBX-APIKEY" not in headers and "signature" not in query, "bars need no key")
        found = candles(int(query["startTime"]), int(query["endTime"]), {"1m": MINUTE, "1d": DAY}[query["interval"]])
        return [[start, *map(str, prices), "5.0"] for start, *prices in found[: int(query["limit"])]]

    def kline(self, query, raw, headers):
        found = candles(int(query["start"]), int(query["end"]), {"1": MINUTE, "D": DAY}[query["interval"]])
        return {"retCode": 0, "result": {"list": [list(map(str, bar)) for bar in found[::-1][: int(query["limit"])]]}}

    def stock(self, query, raw, headers):
        first, last = (int(datetime.fromisoformat(query[end]).timestamp() * 1000) for end in ("start", "end"))
        require(headers["APCA-API-SECRET-KEY"] == SECRET, "the key is needed")
        require(last < time.time() * 1000 - 15 * MINUTE, "the subscription does not permit recent SIP data")
        found, at = candles(first, last, MINUTE), int(query.get("page_token", 0))
        bars = [{"t": iso(start), **dict(zip("ohlc", prices, strict=True))} for start, *prices in found[at : at + 9]]
        return {"bars": bars or None, "next_page_token": str(at + 9) if at + 9 < len(found) else None}


@pytest.fixture(autouse=True)
def mock(monkeypatch, serve):
    server = serve(Markets())
    for name in ("BINANCE_SPOT_URL", "BINANCE_FUTURES_URL", "BYBIT_URL", "APCA_API_DATA_URL"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.delenv("APCA_API_KEY_ID", raising=False)
    for library in ("MetaTrader5", "yfinance"):
        monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.setattr(brokers, "PAGE", 7)
    monkeypatch.setattr(http, "time", SimpleNamespace(sleep=lambda _: None, time_ns=time.time_ns))
    return server


@pytest.fixture
def sync(root, capsys):
    def run(*words):
        main(["--root", str(root), "--json", "sync", "prices", *words])
        return json.loads(capsys.readouterr().out)

    return run


def traded(j, symbol, **more):
    return trade(j, START, 100, START + timedelta(minutes=10), 100.5, symbol=symbol, **more)


def best(j, trade_id):
    return reflection(j, trade_id)["excursion"]["best_price"]


@pytest.mark.parametrize(
    ("symbol", "account", "path"),
    [
        ("BTCUSDT", "Mine", "/api/v3/klines"),
        ("BTCUSDT", "Binance futures", "/fapi/v1/klines"),
        ("BTC/USDT", "Bybit spot", "/v5/market/kline"),
        ("XYZ", "Mine", "/v2/stocks/XYZ/bars"),
    ],
)
def test_a_trade_gets_its_minutes_once_and_only_when_asked(j, sync, mock, monkeypatch, symbol, account, path):
    monkeypatch.setenv("APCA_API_KEY_ID", KEY)
    monkeypatch.setenv("APCA_API_SECRET_KEY", SECRET)
    held = traded(j, symbol, account=account)
    assert "excursion" not in reflection(j, held) and not mock.requests
    assert [each["bars"] for each in sync()["filed"]] == [32]
    assert (best(j, held), {asked for asked, _ in mock.requests}) == (107, {path})
    mock.requests.clear()
    assert (sync()["filed"], mock.requests) == ([], [])


def test_a_thesis_and_a_benchmark_get_whole_days_and_nothing_is_filed_twice(j, sync):
    thesis = f"---\ntype: thesis\nsymbol: ETH\nwritten: {START.date()}\n---\n# Ether\n"
    j.call("write_page", path="journal/theses/eth.md", content=thesis)
    traded(j, "MESH6")
    reply = sync("--symbols", "BTC")
    assert [(each["symbol"], each["bar_size"]) for each in reply["filed"]] == [
        ("BTCUSDT", "1 day"),
        ("ETHUSDT", "1 day"),
    ]
    assert reply["filed"][0]["last"] < datetime.now(UTC).date().isoformat()
    assert [each["symbol"] for each in reply["skipped"]] == ["MESH6"]
    assert j.call("review_theses")["theses"][0]["price"]["change_pct"] == 0
    assert sync("--symbols", "BTC")["filed"] == []


def test_an_unknown_pair_holds_up_no_other_and_a_source_that_is_down_is_a_failure(j, sync, mock):
    traded(j, "AAAUSDT"), traded(j, "BTCUSDT")
    mock.faults = lambda path, query: (503, {}, "")
    assert "busy" in sync()["message"] and len(mock.requests) == http.ATTEMPTS
    mock.faults = lambda path, query: (400, {}, {"msg": "Invalid symbol."}) if query["symbol"] == "AAAUSDT" else None
    reply = sync()
    assert reply["filed"][0]["symbol"] == "BTCUSDT" and "Invalid symbol" in reply["skipped"][0]["why"]


def test_shares_come_through_yfinance_where_it_is_installed(j, sync, monkeypatch):
    held, asked = traded(j, "BRK.B"), []
    traded(j, "SAP", currency="EUR")
    assert ["prices extra" in each["why"] for each in sync()["skipped"]] == [True, False]

    class Ticker:
        def __init__(self, symbol):
            asked.append(symbol)

        def history(self, *, start, end, interval, auto_adjust, actions):
            assert (interval, auto_adjust) == ("1m", False)
            self.bars = candles(int(start.timestamp() * 1000), int(end.timestamp() * 1000), MINUTE)
            return self

        def __getitem__(self, columns):
            return self

        def itertuples(self):
            for start, *prices in self.bars:
                when = datetime.fromtimestamp(start / 1000, ZoneInfo("America/New_York"))
                yield SimpleNamespace(to_pydatetime=lambda when=when: when), *prices

    config = SimpleNamespace(debug=SimpleNamespace())
    monkeypatch.setitem(sys.modules, "yfinance", SimpleNamespace(Ticker=Ticker, config=config))
    sync()
    assert (asked, best(j, held)) == (["BRK-B"], 107)


def test_metatrader_is_asked_on_the_brokers_clock(j, sync, monkeypatch):
    def rates(symbol, size, start, end):
        assert symbol == "EURUSD.m"
        first, last = (int(each.timestamp() - 3 * 3600) * 1000 for each in (start, end))
        bars = ((at // 1000 + 3 * 3600, *prices) for at, *prices in candles(first, last, MINUTE))
        return [dict(zip(("time", "open", "high", "low", "close"), bar, strict=True)) for bar in bars]

    terminal = SimpleNamespace(initialize=lambda: True, shutdown=lambda: None, TIMEFRAME_M1=1, copy_rates_range=rates)
    terminal.symbols_get = lambda: [SimpleNamespace(name="EURUSD.m")]
    monkeypatch.setitem(sys.modules, "MetaTrader5", terminal)
    held = traded(j, "EURUSD.m", account="MT5 5150", pnl=5)
    assert "--timezone" in sync()["skipped"][0]["why"]
    sync("--timezone", "UTC+3")
    assert best(j, held) == 107
