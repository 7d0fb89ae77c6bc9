"""Exchange rates, and the one rule for choosing among them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from .instruments.currencies import DOLLAR_COINS
from .names import fold

Source = Literal["par", "broker", "own table", "ECB"]
PEGS = dict.fromkeys(DOLLAR_COINS, ("USD", 1.0)) | {"GBX": ("GBP", 0.01)}
OWN_RATE_LASTS = 31
"""Days. People keep monthly rates, so their own stands until the ECB's is fresher by more than this."""


@dataclass(frozen=True, slots=True)
class Rate:
    """On `day`, 1 `currency` was worth `rate` of `to`."""

    day: date
    currency: str
    to: str
    rate: Decimal


class Quote(NamedTuple):
    rate: float
    source: Source
    day: int
    """That the rate is of, as an ordinal. It is never later than the day asked about."""


Ecb = Callable[[str, str, int], Quote | None]
"""For a currency, the one that it is wanted in and a day: the ECB's latest rate by then."""


class _Table:
    """Each rate serves both ways."""

    def __init__(self, rates: Iterable[Rate], source: Source) -> None:
        self._quotes: dict[str, dict[str, list[Quote]]] = defaultdict(lambda: defaultdict(list))
        for rate in sorted(rates, key=lambda rate: rate.day):
            self._quotes[rate.currency][rate.to].append(Quote(float(rate.rate), source, rate.day.toordinal()))
            self._quotes[rate.to][rate.currency].append(Quote(1 / float(rate.rate), source, rate.day.toordinal()))

    def partners(self, currency: str) -> list[str]:
        return sorted(self._quotes.get(currency, ()))

    def latest(self, currency: str, to: str, day: int) -> Quote | None:
        quotes = self._quotes.get(currency, {}).get(to, [])
        known = bisect_right(quotes, day, key=lambda quote: quote.day)
        return quotes[known - 1] if known else None


class Rates:
    """The broker's rate of the day, else the user's own, else the ECB's. No rate is ever taken from a later day."""

    def __init__(self, by_account: Mapping[str, Iterable[Rate]], own: Iterable[Rate], ecb: Ecb) -> None:
        self._brokers = {fold(account): _Table(rates, "broker") for account, rates in by_account.items() if rates}
        self._own, self._ecb = _Table(own, "own table"), ecb
        self.quote = lru_cache(maxsize=65_536)(self._quote)

    def _quote(self, currency: str, to: str, day: int, account: str = "") -> Quote | None:
        table = self._brokers.get(fold(account))
        if table and (brokers := table.latest(currency, to, day)) and brokers.day == day:
            return brokers
        return self._direct(currency, to, day) or self._crossed(currency, to, day)

    def _direct(self, currency: str, to: str, day: int) -> Quote | None:
        own = self._own.latest(currency, to, day)
        if own and day - own.day <= OWN_RATE_LASTS:
            return own
        (base, share), (to_base, to_share) = PEGS.get(currency, (currency, 1.0)), PEGS.get(to, (to, 1.0))
        if base == to_base:
            return Quote(share / to_share, "par", day)
        if (base, to_base) != (currency, to):
            pegged = self._direct(base, to_base, day)
            return _fresher(own, pegged and pegged._replace(rate=pegged.rate * share / to_share))
        return _fresher(own, self._ecb(currency, to, day))

    def _crossed(self, currency: str, to: str, day: int) -> Quote | None:
        """Through a third currency, as when the user's table prices a coin in dollars."""
        for third in self._own.partners(currency):
            if (first := self._own.latest(currency, third, day)) and (second := self._direct(third, to, day)):
                return Quote(first.rate * second.rate, first.source, min(first.day, second.day))
        return None


def _fresher(own: Quote | None, other: Quote | None) -> Quote | None:
    return own if own and not (other and other.day - own.day > OWN_RATE_LASTS) else other
