"""Asking the right source for each period that the journal needs, and filing what it gives."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from itertools import groupby
from typing import Any

from ...model.errors import JournalError, invalid
from ...model.names import safe_name
from .. import mt5
from ..feed import DAY
from ..http import Unavailable
from . import brokers, libraries
from .request import MINUTE, Bar, Request, Source, moment

Need = Mapping[str, Any]
"""One of those that the operation list_price_needs gives."""
Importer = Callable[..., dict[str, Any]]
"""The operation import_price_content."""
MOST_IN_A_FILE = 500_000
NO_SOURCE = "None of the brokers that sync has these. Export them from your platform, and use import-prices."


@dataclass
class Fetcher:
    importer: Importer
    source: str | None = None
    market: str | None = None
    zone: tzinfo | None = None
    """These three are the user's word."""
    filed: list[dict[str, Any]] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """By symbol, why some of its bars were not fetched."""
    _opened: dict[tuple[str, bool], Source | JournalError] = field(default_factory=dict)

    @property
    def down(self) -> list[JournalError]:
        return [found for found in self._opened.values() if isinstance(found, JournalError)]

    def sync(self, needs: list[Need]) -> None:
        """One symbol's failure does not hold up another, and a source that is down is not asked again."""
        with ExitStack() as stack:
            for (symbol, name, futures, size), group in groupby(sorted(needs, key=self._run_of), self._run_of):
                bars: dict[object, Bar] = {}
                for need in group:
                    bars |= {bar.start: bar for bar in self._fetch(stack, name, futures, need)}
                    if len(bars) > MOST_IN_A_FILE:
                        self._file(symbol, name, size, list(bars.values()))
                        bars = {}
                self._file(symbol, name, size, list(bars.values()))

    def _run_of(self, need: Need) -> tuple[str, str, bool, str]:
        said = self.market or ("futures" if re.search(r"(?i)futures|perp|linear", need["venue"]) else "spot")
        name = source_for(need, self.source)
        return need["symbol"], name, name in ("binance", "bybit") and said == "futures", need["bar_size"]

    def _fetch(self, stack: ExitStack, name: str, futures: bool, need: Need) -> list[Bar]:
        """Whole bars alone, and none unless one is new. A few known ones come too, to show a split since."""
        request, known = _request(need, futures, self.zone or UTC), need["known_until"]
        try:
            bars = list(self._source(stack, name, futures).bars(request))
        except (KeyError, TypeError, ValueError) as error:
            self.skipped[need["symbol"]] = f"The reply is not as documented ({type(error).__name__})."
            return []
        except JournalError as error:
            self.skipped[need["symbol"]] = error.message.partition(" Check that the key")[0]
            if isinstance(error, Unavailable) and name != "mt5":
                self._opened[name, futures] = error
            return []
        whole = [bar for bar in bars if bar.start <= moment(request.until - request.step)]
        if not whole and known is None:
            self.skipped.setdefault(
                need["symbol"], f"There are no bars from {moment(request.since):%Y-%m-%d %H:%M} UTC."
            )
        return whole if any(bar.start.timestamp() >= (known or 0) for bar in whole) else []

    def _source(self, stack: ExitStack, name: str, futures: bool) -> Source:
        if (name, futures) not in self._opened:
            self._opened[name, futures] = self._open(stack, name, futures)
        if isinstance(found := self._opened[name, futures], JournalError):
            raise found
        return found

    def _open(self, stack: ExitStack, name: str, futures: bool) -> Source:
        if name == "binance":
            return stack.enter_context(brokers.Binance(futures=futures))
        if name == "bybit":
            return stack.enter_context(brokers.Bybit())
        if name == "alpaca":
            return stack.enter_context(brokers.Alpaca())
        if name == "yahoo":
            return libraries.Yahoo()
        if name != "mt5":
            raise JournalError("not_found", NO_SOURCE)
        if self.zone is None:
            raise invalid("For MetaTrader's bars give --timezone, the zone of the broker's clock.")
        return libraries.MetaTrader(stack.enter_context(mt5.connected()))

    def _file(self, symbol: str, source: str, size: str, bars: list[Bar]) -> None:
        if len(bars) < 2:  # one does not show its size
            return
        lines = ["datetime,open,high,low,close", *(",".join(map(str, (b.start.isoformat(), *b.prices))) for b in bars)]
        name = f"{safe_name(symbol)}-{source}-{size}s-{bars[-1].start:%Y%m%d}.csv"
        try:
            if (reply := self.importer(name=name, content="\n".join(lines) + "\n", symbol=symbol))["committed"]:
                self.filed.append(reply)
        except JournalError as error:
            if error.reason != "invalid":
                raise
            self.skipped[symbol] = error.message


def source_for(need: Need, chosen: str | None) -> str:
    """Empty where there is none. A ticker that was traded in another currency is not the American share."""
    venue, kind, symbol = need["venue"].lower(), need["kind"], need["symbol"]
    if chosen == "mt5" or (not chosen and venue.startswith("mt5")):
        return "mt5"
    if kind == "coin":
        fitting = ["bybit", "binance"] if "bybit" in venue else ["binance", "bybit"]
    elif kind == "share" and need["currency"] in ("", "USD"):
        fitting = ["alpaca", "yahoo"] if os.environ.get("APCA_API_KEY_ID") else ["yahoo", "alpaca"]
    else:
        fitting = ["yahoo"] if kind == "unknown" and re.fullmatch(r"[\w&-]+\.[A-Z]{1,2}|\^\w+", symbol) else []
    return next((name for name in fitting if chosen in (None, name)), "")


def _request(need: Need, futures: bool, zone: tzinfo) -> Request:
    daily, known = need["bar_size"] == "day", need["known_until"]
    since = int(1000 * need["since"])
    if known is not None:
        since = max(since, int(1000 * known) - (7 * DAY if daily else 5 * MINUTE))
    return Request(need["symbol"], daily, since, int(1000 * need["until"]), futures, zone)
