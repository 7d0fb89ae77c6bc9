"""Options' symbols: the one place that reads them, and the one spelling in which imports write them."""

import contextlib
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from ..values import tidy

Right = Literal["call", "put"]

WEEKLY_ROOTS = {"SPXW": "SPX", "NDXP": "NDX", "RUTW": "RUT", "VIXW": "VIX"}
"""By the root of an index's weekly options, the index."""

CODE = re.compile(r"[-.]?(?P<root>[A-Z][A-Z0-9.]{0,5}?) *(?P<day>\d{6})(?P<right>[CP])(?P<strike>\d{1,9}(?:\.\d+)?)")
"""SPY250321C00570000, or SPY250321C570."""
_ROOT, _STRIKE = r"/?(?P<root>[A-Z][A-Z0-9]{0,5}(?:\.[AB])?)", r"\$?(?P<strike>\d{1,9}(?:\.\d+)?)"
IN_WORDS = (
    re.compile(rf"{_ROOT} (?P<before>.* )?{_STRIKE} ?(?P<right>C|P|CALLS?|PUTS?)(?P<after> .*)?"),
    re.compile(rf"{_ROOT} (?P<before>.* )(?P<right>CALL|PUT) {_STRIKE}(?P<after>)"),
)
"""AAPL 20MAR26 150 C, AAPL 150C 3/20, or AAPL 3/20/2026 Call $150."""
DAY_SPELLINGS = ("%Y-%m-%d", "%d%b%y", "%d %b %y", "%d %b %Y", "%b %d %y", "%b %d %Y", "%m/%d/%Y", "%m/%d/%y")


class Option(NamedTuple):
    root: str
    expiry: date | None
    """None where the symbol gives no whole date."""
    right: Right
    strike: Decimal

    @property
    def underlying(self) -> str:
        return WEEKLY_ROOTS.get(self.root, self.root)

    @property
    def symbol(self) -> str:
        """The OCC symbol without its padding, such as SPY250321C00570000. It needs the expiry.

        Some brokers show an index's weekly options under the index's own name. The two are different contracts
        only on the day that the monthly one expires too, so on any other both are filed under the index."""
        assert self.expiry
        root = self.root if self.root != "VIXW" and _may_be_monthly(self.expiry) else self.underlying
        root = re.sub(r"\W", "", root)
        return f"{root}{self.expiry:%y%m%d}{self.right[0].upper()}{self.strike * 1000:08.0f}"

    @property
    def symbol_under_index(self) -> str:
        """As a broker that does not tell weekly from monthly would have it."""
        return self._replace(root=self.underlying).symbol


def option_symbol(root: str, expiry: date, right: str, strike: Decimal) -> str:
    """`right` is any word for a call or a put."""
    return Option(root.upper(), expiry, right_of(right), strike).symbol


def coded_option(text: str) -> Option | None:
    """Only from a code such as SPY   250321C00570000, which no other kind of instrument has."""
    option = read_option(text) if CODE.fullmatch(text) else None
    return option if option and option.expiry else None


def under_index(symbol: str) -> str:
    """SPX for SPXW in an option's code. Any other symbol stays as it is."""
    option = coded_option(symbol) if symbol.startswith(tuple(WEEKLY_ROOTS)) else None
    return option.symbol_under_index if option else symbol


def read_option(symbol: str) -> Option | None:
    if found := CODE.fullmatch(symbol):
        padded = len(found["strike"]) == 8 and found["strike"].isdecimal()
        strike = tidy(Decimal(found["strike"]) / (1000 if padded else 1))
        return Option(found["root"], _day(found["day"], "%y%m%d"), right_of(found["right"]), strike)
    if found := next(filter(None, (spelling.fullmatch(symbol[:200]) for spelling in IN_WORDS)), None):
        words = " ".join(re.sub("[,']", " ", f"{found['before'] or ''} {found['after'] or ''}").split())
        return Option(
            found["root"], _day(words, *DAY_SPELLINGS), right_of(found["right"]), tidy(Decimal(found["strike"]))
        )
    return None


def right_of(word: str) -> Right:
    return "call" if word[0].upper() == "C" else "put"


def _may_be_monthly(expiry: date) -> bool:
    """The third Friday, or the day before one that may be a holiday: Good Friday, or Juneteenth."""
    friday = expiry + timedelta(days=1) if expiry.weekday() == 3 and expiry.month in (4, 6) else expiry
    return friday.weekday() == 4 and 15 <= friday.day <= 21


def _day(text: str, *spellings: str) -> date | None:
    for spelling in spellings if text else ():
        with contextlib.suppress(ValueError):
            return datetime.strptime(text, spelling).date()
    return None
