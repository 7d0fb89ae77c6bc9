"""Bars through other people's packages: MetaTrader 5's terminal, and yfinance for shares."""

import re
import time
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from ...model.errors import JournalError
from .. import mt5
from ..feed import DAY, windows
from ..http import Unavailable
from .request import Bar, Request, moment

MINUTES_KEPT, MINUTES_AT_ONCE = 29 * DAY, 7 * DAY


class MetaTrader:
    def __init__(self, terminal: Any) -> None:
        self._terminal = terminal
        self._names = {each.name.upper(): each.name for each in mt5.checked(terminal, terminal.symbols_get())}

    def bars(self, request: Request) -> Iterator[Bar]:
        """The terminal gives and takes the broker's clock as if it were UTC."""
        terminal = self._terminal
        if (name := self._names.get(request.symbol.upper())) is None:
            raise JournalError("not_found", "The terminal has no such symbol.")
        ends = (moment(end).astimezone(request.zone).replace(tzinfo=UTC) for end in (request.since, request.until))
        size = terminal.TIMEFRAME_D1 if request.daily else terminal.TIMEFRAME_M1
        for bar in mt5.checked(terminal, terminal.copy_rates_range(name, size, *ends)):
            start = moment(1000 * int(bar["time"])).replace(tzinfo=request.zone)
            yield Bar(start, tuple(float(bar[price]) for price in ("open", "high", "low", "close")))


class Yahoo:
    def __init__(self) -> None:
        try:
            import yfinance
        except ImportError:
            raise JournalError(
                "not_installed", "For shares, set Alpaca's keys, or install journal-skill with its prices extra."
            ) from None
        yfinance.config.debug.hide_exceptions = False
        self._library = yfinance

    def bars(self, request: Request) -> Iterator[Bar]:
        """Adjusted for splits, as Yahoo's always are, and not for dividends."""
        since = request.since if request.daily else max(request.since, int(time.time() * 1000) - MINUTES_KEPT)
        if since >= request.until:
            raise JournalError("not_found", "Yahoo keeps minutes for 30 days only. For older trades, import a file.")
        for first, last in windows(since, request.until, request.until if request.daily else MINUTES_AT_ONCE):
            for start, *prices in self._history(request, first, last):
                yield Bar(start.to_pydatetime(), tuple(round(price, 6) for price in prices))

    def _history(self, request: Request, first: int, last: int) -> list[Any]:
        ticker = self._library.Ticker(re.sub(r"\.(?=[AB]$)", "-", request.symbol))
        period = {"start": moment(first), "end": moment(last), "interval": "1d" if request.daily else "1m"}
        try:
            table = ticker.history(**period, auto_adjust=False, actions=False)
            return list(table[["Open", "High", "Low", "Close"]].itertuples())
        except self._library.exceptions.YFTickerMissingError:  # also for a period in which the market was shut
            return []
        except Exception as error:  # the library passes on whatever its own libraries raise
            raise Unavailable(f"Yahoo did not answer ({type(error).__name__}). Sync again later.") from None
