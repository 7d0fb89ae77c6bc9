"""Brokers' own ways of writing options, shares and pairs."""

import re
from collections.abc import Iterable

from ...model.instruments.currencies import EXCHANGE_QUOTES
from ...model.instruments.options import option_symbol
from . import cells


def from_words(pattern: re.Pattern[str], text: str) -> str | None:
    """The option that `pattern` finds, by its groups root, day, right and strike. A day with slashes is American."""
    if not (found := pattern.search(text[:300])):
        return None
    try:
        century = "20" if re.fullmatch(r"\d{6}", found["day"]) else ""
        day, strike = cells.moment(century + found["day"], "mdy"), cells.number(found["strike"])
    except ValueError:
        return None
    return option_symbol(found["root"], day.date(), found["right"], strike) if day and strike else None


def share(text: str) -> str:
    """BRK B and BRK/B are BRK.B."""
    return re.sub(r"[ /](?=[A-Z]$)", ".", text.upper())


def pair(symbol: str, quotes: Iterable[str] = EXCHANGE_QUOTES) -> tuple[str, str] | None:
    """The asset that is traded, and the one that it is priced in."""
    base, slash, quote = symbol.partition("/")
    if slash:
        return base, quote
    return next(((symbol.removesuffix(quote), quote) for quote in quotes if symbol[1:].endswith(quote)), None)
