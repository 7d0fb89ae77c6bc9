"""One spelling for an instrument, whichever broker names it."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from . import cells

OCC = re.compile(r"(?P<root>[A-Z][A-Z0-9.]{0,5}?) *(?P<day>\d{6})(?P<right>[CP])(?P<strike>\d{8})")
WEEKLY_ROOTS = {"SPXW": "SPX", "NDXP": "NDX", "RUTW": "RUT", "VIXW": "VIX"}
"""Some brokers show an index's weekly options under the index's own name, so all are filed under it."""

FIAT = ("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "TRY", "BRL", "RUB", "UAH", "NGN", "ZAR", "PLN", "RON",
        "ARS", "MXN", "COP", "CZK", "IDR", "INR", "KRW", "SEK", "NOK", "DKK", "HUF", "SGD", "HKD", "CNH",
        "AED")  # fmt: skip
QUOTES = ("USDT", "USDC", "BTC", "ETH", *FIAT)
EXCHANGE_QUOTES = ("FDUSD", "RLUSD", "BUSD", "TUSD", "USDP", "USDE", "USD1", "EURI", "BIDR", "IDRT", "DAI", "PAX",
                   "BNB", "MNT", "SOL", "XRP", "TRX", "DOGE", *QUOTES)  # fmt: skip
"""On a coin exchange. Elsewhere DOTUSD is not DO in TUSD."""


def option(root: str, expiry: date, right: str, strike: Decimal) -> str:
    """The OCC symbol without its padding, such as SPY250321C00570000."""
    root = re.sub(r"\W", "", root.upper())
    return f"{WEEKLY_ROOTS.get(root, root)}{expiry:%y%m%d}{right[0].upper()}{strike * 1000:08.0f}"


def from_occ(text: str) -> str | None:
    if not (found := OCC.fullmatch(text.upper())):
        return None
    root = found["root"].replace(".", "")
    return WEEKLY_ROOTS.get(root, root) + found["day"] + found["right"] + found["strike"]


def from_words(pattern: re.Pattern[str], text: str) -> str | None:
    """The option that `pattern` finds, by its groups root, day, right and strike. A day with slashes is American."""
    if not (found := pattern.search(text[:300])):
        return None
    try:
        century = "20" if re.fullmatch(r"\d{6}", found["day"]) else ""
        day, strike = cells.moment(century + found["day"], "mdy"), cells.number(found["strike"])
    except ValueError:
        return None
    return option(found["root"], day, found["right"], strike) if day and strike else None


def share(text: str) -> str:
    """BRK B and BRK/B are BRK.B."""
    return re.sub(r"[ /](?=[A-Z]$)", ".", text.upper())


def pair(symbol: str, quotes: Iterable[str] = EXCHANGE_QUOTES) -> tuple[str, str] | None:
    """The asset that is traded, and the one that it is priced in."""
    base, slash, quote = symbol.partition("/")
    if slash:
        return base, quote
    return next(((symbol.removesuffix(quote), quote) for quote in quotes if symbol[1:].endswith(quote)), None)
