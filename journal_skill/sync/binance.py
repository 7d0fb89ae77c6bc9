"""Binance: spot fills, and USDⓈ-M futures fills with their funding."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import httpx2

from .feed import DAY, HOUR, Cursor, Feed, Options, Record, windows
from .http import Api, Unavailable, key, key_mark, signature

SPOT, FUTURES = ("BINANCE_SPOT_URL", "https://api.binance.com"), ("BINANCE_FUTURES_URL", "https://fapi.binance.com")
PAGE = 1000
KEPT = 89 * DAY
"""Of futures: the shortest three months."""


class Binance(Api):
    broker = "Binance"

    def __init__(self, variable: str, default: str) -> None:
        self._key, self._secret = key("BINANCE_API_KEY"), key("BINANCE_API_SECRET")
        super().__init__(variable, default, self._key, self._secret)

    def sign(self, query: str) -> tuple[str, dict[str, str]]:
        query = f"{query}&recvWindow=20000&timestamp={self.now()}".lstrip("&")
        return f"{query}&signature={signature(self._secret, query)}", {"X-MBX-APIKEY": self._key}

    def read(self, response: httpx2.Response) -> Any:
        if response.status_code == 403:  # a bad key is 401
            raise Unavailable("Binance's firewall has blocked this address, as it does for asking too often.", 300)
        if response.status_code == 400 and "-1021" in response.text:
            raise Unavailable("A request took too long to reach Binance.")
        return super().read(response)

    def from_id(self, path: str, symbol: str, first: int) -> Iterator[Record]:
        while True:
            page = self.get(path, {"symbol": symbol, "fromId": first, "limit": PAGE})
            yield from page
            if len(page) < PAGE:
                return
            first = max(fill["id"] for fill in page) + 1


def feeds(options: Options) -> Iterator[Feed]:
    mark = key_mark("BINANCE_API_KEY")
    if options.market != "futures":
        yield Feed("binance-spot", partial(_spot, options.symbols), key_mark=mark)
    if options.market != "spot":
        yield Feed("binance-futures", partial(_futures, options.symbols if options.market else ()), key_mark=mark)


def _spot(symbols: tuple[str, ...], cursor: Cursor) -> list[Record]:
    """Binance lists fills by pair only, so ask about those named, those synced before and those held."""
    with Binance(*SPOT) as api:
        api.set_clock(api.get("/api/v3/time")["serverTime"])
        held = {balance["asset"] for balance in api.get("/api/v3/account", {"omitZeroBalances": "true"})["balances"]}
        listed = {ticker["symbol"] for ticker in api.get("/api/v3/ticker/price")}
        likely = {base + quote for base in held for quote in held | {"USDT", "USDC"}}
        pairs = sorted({*symbols, *(listed & (likely | cursor.marks.keys()))})
        cursor.notes.append(f"Spot pairs asked about: {', '.join(pairs) or 'none'}. Name any other with --symbols.")
        records = []
        for pair in pairs:
            for fill in api.from_id("/api/v3/myTrades", pair, cursor.marks.get(pair, 0)):
                cursor.marks[pair] = max(fill["id"] + 1, cursor.marks.get(pair, 0))
                if fill["time"] >= cursor.since:
                    records.append(fill)
        return records


def _futures(symbols: tuple[str, ...], cursor: Cursor) -> list[Record]:
    """The income history names the contracts that were traded."""
    with Binance(*FUTURES) as api:
        api.set_clock(now := api.get("/fapi/v1/time")["serverTime"])
        start = cursor.resume("income", now, reach=KEPT, overlap=HOUR)
        income = [entry for first, last in windows(start, now, 7 * DAY) for entry in _income(api, first, last)]
        records = [entry for entry in income if entry["incomeType"] not in ("COMMISSION", "REALIZED_PNL")]
        for symbol in sorted({*symbols, *(entry["symbol"] for entry in income)} - {""}):
            start = max(cursor.marks.get(symbol, 0) - HOUR, cursor.since, now - KEPT)
            for first, last in windows(start, now, 7 * DAY):
                records += _fills(api, symbol, first, last)
            cursor.marks[symbol] = now
        return records


def _income(api: Binance, first: int, last: int) -> Iterator[Record]:
    """Entries can share a time, so a page begins at the time that the one before ended on."""
    while True:
        page = api.get("/fapi/v1/income", {"startTime": first, "endTime": last, "limit": PAGE})
        yield from page
        if len(page) < PAGE:
            return
        first = max(first + 1, *(entry["time"] for entry in page))


def _fills(api: Binance, symbol: str, first: int, last: int) -> Iterator[Record]:
    path = "/fapi/v1/userTrades"
    page = api.get(path, {"symbol": symbol, "startTime": first, "endTime": last, "limit": PAGE})
    yield from page
    if len(page) == PAGE:
        for fill in api.from_id(path, symbol, max(fill["id"] for fill in page) + 1):
            if fill["time"] > last:
                return
            yield fill
