"""Alpaca's account activities: fills, and the fees, option events and transfers that are posted apart from them."""

from collections import deque
from collections.abc import Iterator
from datetime import datetime
from functools import partial

import httpx2

from .feed import DAY, HOUR, Cursor, Feed, Options, Record, iso
from .http import Api, key

PAGE = 100
STREAMS: dict[str, tuple[str, dict[str, str], int]] = {
    "fills": ("/v2/account/activities/FILL", {}, HOUR),
    "other": ("/v2/account/activities", {"category": "non_trade_activity"}, 7 * DAY),
}
"""The path, the filter, and how late an activity may be posted."""


class Alpaca(Api):
    broker = "Alpaca"

    def __init__(self, server: tuple[str, str] | None = None) -> None:
        self._keys = {"APCA-API-KEY-ID": key("APCA_API_KEY_ID"), "APCA-API-SECRET-KEY": key("APCA_API_SECRET_KEY")}
        paper = "paper-" if self._keys["APCA-API-KEY-ID"].startswith("PK") else ""
        super().__init__(*(server or ("APCA_API_BASE_URL", f"https://{paper}api.alpaca.markets")), *self._keys.values())
        self._client.base_url = self._client.base_url.join("/")  # Alpaca's dashboard shows it with /v2

    def sign(self, query: str) -> tuple[str, dict[str, str]]:
        return query, self._keys

    def asked_to_wait(self, response: httpx2.Response) -> float:
        """Its limit is by the minute, and it says when that minute ends."""
        if (seconds := super().asked_to_wait(response)) or response.status_code != 429:
            return seconds
        reset = response.headers.get("X-RateLimit-Reset", "")
        left = int(reset) - self.now() / 1000 if reset.isdecimal() else 0
        return 1 + (left if 0 < left < 60 else 60)


def feeds(options: Options) -> Iterator[Feed]:
    with Alpaca() as api:
        account = api.get("/v2/account", {})
        yield Feed("alpaca", partial(_activities, api), account["account_number"], account.get("currency"))


def _activities(api: Alpaca, cursor: Cursor) -> Iterator[Record]:
    """A page of fills comes with the other activities up to its day, so that no fill is kept without its split."""
    now = _milliseconds(api.get("/v2/clock", {})["timestamp"])
    others = deque(activity for page in _pages(api, "other", cursor, now) for activity in page)
    for page in _pages(api, "fills", cursor, now):
        reached = _milliseconds(page[-1]["transaction_time"])
        yield from page
        while others and (others[0].get("date") or "") <= iso(reached):
            yield others.popleft()
        cursor.reached = dict.fromkeys(STREAMS, reached)
    yield from others


def _pages(api: Alpaca, stream: str, cursor: Cursor, now: int) -> Iterator[list[Record]]:
    path, only, overlap = STREAMS[stream]
    query: dict[str, str | int] = {**only, "direction": "asc", "page_size": PAGE}
    if start := cursor.resume(stream, now, reach=now, overlap=overlap):
        query["after"] = iso(start - 1)
    while page := api.get(path, query):
        yield page
        if len(page) < PAGE:
            return
        query["page_token"] = page[-1]["id"]


def _milliseconds(time: str) -> int:
    return int(datetime.fromisoformat(time).timestamp() * 1000)
