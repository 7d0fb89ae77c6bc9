"""Interactive Brokers' Flex Web Service, version 3, which runs an Activity Flex Query that the user has saved."""

import hashlib
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import httpx2
from lxml import etree

from ..model.errors import invalid
from .feed import DAY, Cursor, Feed, Options, Record
from .http import Api, Unavailable, key

SERVICE = "https://ndcdyn.interactivebrokers.com/AccountManagement/FlexWebService"
PASSING = {"1001", "1004", "1005", "1006", "1007", "1008", "1009", "1018", "1019", "1021"}
"""The codes whose message ends "try again shortly". 1018 is its limit of ten requests a minute."""
KEPT = ("Trade", "CashTransaction", "CorporateAction", "Transfer")


class Flex(Api):
    broker = "Interactive Brokers"

    def __init__(self) -> None:
        self._token = key("IBKR_FLEX_TOKEN")
        super().__init__("IBKR_FLEX_URL", SERVICE, self._token)

    def sign(self, query: str) -> tuple[str, dict[str, str]]:
        token = httpx2.QueryParams(t=self._token)
        return f"{token}&{query}&v=3", {"User-Agent": f"Python/{sys.version_info.major}.{sys.version_info.minor}"}

    def read(self, response: httpx2.Response) -> Any:
        if response.status_code == 200 and response.content.startswith(b'"'):
            raise invalid("The Flex Query delivers CSV. Set its format to XML in the Client Portal.")
        reply = self.parse(response, partial(etree.fromstring, parser=etree.XMLParser(resolve_entities=False)))
        code, message = reply.findtext("ErrorCode"), reply.findtext("ErrorMessage")
        if code in PASSING:
            raise Unavailable(f"Interactive Brokers is not ready ({code} {message})", 60 if code == "1018" else 5)
        if code:
            raise self.refusal(f"{code} {message}")
        return reply


def feeds(options: Options) -> Iterator[Feed]:
    yield Feed("ibkr", _rows)


def _rows(cursor: Cursor) -> list[Record]:
    query = key("IBKR_FLEX_QUERY_ID")
    with Flex() as api:
        now, stream = api.now(), hashlib.sha256(query.encode()).hexdigest()[:8]  # each query resumes by itself
        start = cursor.resume(stream, now, reach=365 * DAY, overlap=7 * DAY)
        ticket = api.get("/SendRequest", {"q": query, "p": max(1, -((start - now) // DAY))})
        # The reply names a URL too. The token is not sent there: it goes only where the user sends it.
        report = api.get("/GetStatement", {"q": ticket.findtext("ReferenceCode")})
    if report.get("type") != "AF" or report.find(".//Trades") is None:
        raise invalid("IBKR_FLEX_QUERY_ID must name an Activity Flex Query that has the Trades section. Edit it.")
    if any(not row.get("tradeID") and row.get("transactionType") == "ExchTrade" for row in report.iter("Trade")):
        raise invalid("The Flex Query leaves out Trade ID. Select all the fields of its Trades section.")
    return [record for statement in report.iter("FlexStatement") for record in _records(statement)]


def _records(statement: Any) -> Iterator[Record]:
    """A row with an exchange rate gets the currency that the rate is into."""
    base = next((about.get("currency") for about in statement.iter("AccountInformation")), None)
    for row in statement.iter(*KEPT):
        converted = {"baseCurrency": base} if base and row.get("fxRateToBase", "1") != "1" else {}
        yield {"element": row.tag, "accountId": statement.get("accountId"), **converted, **row.attrib}
