"""Alpaca's account activities: fills, and the fees, option events and transfers that are posted apart from them."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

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

    def __init__(self) -> None:
        self._keys = {"APCA-API-KEY-ID": key("APCA_API_KEY_ID"), "APCA-API-SECRET-KEY": key("APCA_API_SECRET_KEY")}
        paper = "paper-" if self._keys["APCA-API-KEY-ID"].startswith("PK") else ""
        super().__init__("APCA_API_BASE_URL", f"https://{paper}api.alpaca.markets", *self._keys.values())
        self._client.base_url = self._client.base_url.join("/")  # Alpaca's dashboard shows it with /v2

    def sign(self, query: str) -> tuple[str, dict[str, str]]:
        return query, self._keys


def feeds(options: Options) -> Iterator[Feed]:
    with Alpaca() as api:
        account = api.get("/v2/account", {})
        yield Feed("alpaca", partial(_activities, api), account["account_number"], account.get("currency"))


def _activities(api: Alpaca, cursor: Cursor) -> list[Record]:
    now = int(datetime.fromisoformat(api.get("/v2/clock", {})["timestamp"]).timestamp() * 1000)
    records: list[Record] = []
    for stream, (path, only, overlap) in STREAMS.items():
        query: dict[str, str | int] = {**only, "direction": "asc", "page_size": PAGE}
        if start := cursor.resume(stream, now, reach=now, overlap=overlap):
            query["after"] = iso(start - 1)
        while page := api.get(path, query):
            records += page
            if len(page) < PAGE:
                break
            query["page_token"] = page[-1]["id"]
    return records
