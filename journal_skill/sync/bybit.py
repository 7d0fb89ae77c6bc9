"""Bybit's v5 API: spot fills, and the fills and funding of USDT and USDC contracts."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote

import httpx2

from .feed import DAY, HOUR, Cursor, Feed, Options, Record, windows
from .http import Api, Unavailable, key, key_mark, signature

SERVER = "BYBIT_URL", "https://api.bybit.com"
PAGE = 100
KEPT = 729 * DAY
WINDOW = "20000"
PASSING = (429, 10000, 10002, 10006, 10016, 10018, 10429)
"""Its codes for a heavy load, a timeout, a late request, a server error and too many requests."""


class Bybit(Api):
    broker = "Bybit"

    def __init__(self) -> None:
        self._key, self._secret = key("BYBIT_API_KEY"), key("BYBIT_API_SECRET")
        super().__init__(*SERVER, self._key, self._secret)

    def sign(self, query: str) -> tuple[str, dict[str, str]]:
        now = str(self.now())
        return query, {
            "X-BAPI-API-KEY": self._key,
            "X-BAPI-TIMESTAMP": now,
            "X-BAPI-RECV-WINDOW": WINDOW,
            "X-BAPI-SIGN": signature(self._secret, now + self._key + WINDOW + query),
        }

    def read(self, response: httpx2.Response) -> Any:
        if response.status_code == 403:
            raise Unavailable("Bybit has blocked this address, for asking too often or for its region.", 600)
        reply = super().read(response)
        if reply["retCode"] in PASSING:
            raise Unavailable(f"Bybit is busy (code {reply['retCode']}).")
        if reply["retCode"]:
            raise self.refusal(f"{reply['retCode']} {reply['retMsg']}")
        return reply["result"]


def feeds(options: Options) -> Iterator[Feed]:
    mark = key_mark("BYBIT_API_KEY")
    if options.market != "futures":
        yield Feed("bybit-spot", partial(_executions, "spot"), key_mark=mark)
    if options.market != "spot":
        yield Feed("bybit-futures", partial(_executions, "linear"), key_mark=mark)


def _executions(category: str, cursor: Cursor) -> Iterator[Record]:
    with Bybit() as api:
        api.set_clock(now := int(api.get("/v5/market/time")["timeNano"]) // 1_000_000)
        for first, last in windows(cursor.resume("time", now, reach=KEPT, overlap=HOUR), now, 7 * DAY):
            query: dict[str, str | int] = {"category": category, "startTime": first, "endTime": last, "limit": PAGE}
            records = []
            while True:
                page = api.get("/v5/execution/list", query)
                records += page["list"]
                following = unquote(page.get("nextPageCursor") or "")  # it comes encoded for a URL
                if not following or following == query.get("cursor"):
                    break
                query["cursor"] = following
            yield from records
            cursor.reached["time"] = last
