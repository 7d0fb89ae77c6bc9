"""Bars from Binance, Bybit and Alpaca. Those of the first two are public, so no key is sent."""

from collections.abc import Iterator
from datetime import datetime
from urllib.parse import quote, urlencode

from ...model.instruments.instrument import instrument
from .. import alpaca, binance, bybit
from ..feed import iso, windows
from ..http import Api
from .request import MINUTE, Bar, Request, moment

PAGE = 1000
DELAY = 16 * MINUTE
"""Alpaca's free plan has every exchange's trades, but for the latest 15 minutes."""


class Binance(binance.Binance):
    def __init__(self, *, futures: bool) -> None:
        Api.__init__(self, *(binance.FUTURES if futures else binance.SPOT))
        self._path = "/fapi/v1/klines" if futures else "/api/v3/klines"

    def bars(self, request: Request) -> Iterator[Bar]:
        for first, last in windows(request.since, request.until, PAGE * request.step):
            query = {"symbol": _pair(request), "interval": "1d" if request.daily else "1m", "limit": PAGE}
            for start, *prices in self.get(f"{self._path}?{urlencode(query | {'startTime': first, 'endTime': last})}"):
                yield Bar(moment(start), tuple(prices[:4]))


class Bybit(bybit.Bybit):
    def __init__(self) -> None:
        Api.__init__(self, *bybit.SERVER)

    def bars(self, request: Request) -> Iterator[Bar]:
        market = {"category": "linear" if request.futures else "spot", "symbol": _pair(request)}
        for first, last in windows(request.since, request.until, PAGE * request.step):
            query = {**market, "interval": "D" if request.daily else "1", "start": first, "end": last, "limit": PAGE}
            for start, *prices in reversed(self.get(f"/v5/market/kline?{urlencode(query)}")["list"]):
                yield Bar(moment(int(start)), tuple(prices[:4]))


class Alpaca(alpaca.Alpaca):
    def __init__(self) -> None:
        super().__init__(("APCA_API_DATA_URL", "https://data.alpaca.markets"))

    def bars(self, request: Request) -> Iterator[Bar]:
        """Days are adjusted for splits, so that a move over months is true. Minutes are as they traded."""
        until = min(request.until, self.now() - DELAY)
        query: dict[str, str | int] = {
            "start": iso(request.since),
            "end": iso(until),
            "limit": 10 * PAGE,
            "feed": "sip",
        }
        query |= (
            {"timeframe": "1Day", "adjustment": "split"}
            if request.daily
            else {"timeframe": "1Min", "adjustment": "raw"}
        )
        while request.since < until:
            page = self.get(f"/v2/stocks/{quote(instrument(request.symbol).name, safe='')}/bars", query)
            for bar in page["bars"] or ():
                if (start := datetime.fromisoformat(bar["t"])) <= moment(until - request.step):
                    yield Bar(start, tuple(bar[price] for price in "ohlc"))
            if page.get("next_page_token") in (None, query.get("page_token")):
                return
            query["page_token"] = page["next_page_token"]


def _pair(request: Request) -> str:
    return instrument(request.symbol).name
