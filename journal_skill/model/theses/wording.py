"""The prices and dates in a thesis's words. Only what can mean nothing else is read."""

import contextlib
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from .thesis import Level

NUMBER = r"[$€£]?(?P<price>[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|\d{1,12}(?:\.\d{1,12})?)"
SIDE = r"(?P<side>below|under|above|over)"
MOVES = r"(?:closes?|trades?|breaks?|goes|go|(?:falls?|drops?)(?! (?:back )?over)|rises?(?= above))(?: back)?"
"""To fall or rise "over $20" is to move by that much."""
PRICE = r"(?:the )?(?:(?:share |stock )?price|stock|shares)"
A_CLOSE = r"(?:(?:an?|any|one) )?(?:daily )?close"
QUALIFIED = re.compile(r"\b(?:and|unless|but|while|only|when|after|until|without|except|provided|with|on)\b|[&?(]")
NEEDS_ALL = re.compile(r"(?im)\b(?:both|all|two|three) of\b|\bboth\b|(?<!any of these)(?<!wrong if):\s*$|\band\s*$")
BULLET = re.compile(r"^(?:[-*+]|\d+[.)]) +(?:\[ \] +)?")
LEAD_IN = re.compile(r"^(?:(?:i am|i'm|it is|this is) )?(?:wrong )?if:? ")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTH = rf"(?P<month>{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)})\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
DEADLINES = [
    re.compile(rf"\b(?:by|before|no later than) {written}\b", re.IGNORECASE)
    for written in (
        r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{MONTH} {DAY},? (?P<year>20\d\d)",
        rf"{DAY} {MONTH},? (?P<year>20\d\d)",
    )
]


def standing(text: str) -> str:
    """Without hints, comments and what was struck out."""
    return re.sub(r"(?s)%%.*?%%|<!--.*?-->|~~.*?~~", "", text)


def levels_in(wrong_if: str, symbol: str | None) -> Iterator[Level]:
    """ "A close below 120" and "NVDA falls below 120" are read. "Margin falls below 70", "a weekly close below 120"
    and "closes below 120 on heavy volume" are not."""
    if NEEDS_ALL.search(wrong_if):
        return
    named = f"(?:{PRICE}|\\$?{re.escape(symbol.lower())})" if symbol else PRICE
    explicit = rf"{A_CLOSE}|{named} (?:{MOVES}|is)|{named}"
    for place, clause in enumerate(_clauses(wrong_if)):
        # Only at the very start can "it", or no subject at all, stand for nothing but the price.
        subject = explicit if place else rf"{explicit}|(?:it )?{MOVES}"
        if found := re.fullmatch(rf"(?P<how>{subject}) {SIDE} {NUMBER}", clause):
            price = Decimal(found["price"].replace(",", ""))
            yield Level("below" if found["side"] in ("below", "under") else "above", price, "close" in found["how"])


def _clauses(text: str) -> Iterator[str]:
    """Each would be enough by itself. A sentence with a further condition gives an empty one."""
    unwrapped = re.sub(r"\n(?![ \t]*(?:[-*+]|\d+[.)]) |\s*\n)", " ", text.replace("\r", "").strip("\n"))
    for line in filter(str.strip, unwrapped.lower().split("\n")):
        words = " ".join(BULLET.sub("", line).replace("*", "").split())
        for sentence in filter(None, re.split(r"[.;!](?: |$)", words)):
            if line[0].isspace() and BULLET.match(line.strip()):  # it belongs to the item above
                yield ""
            else:
                yield from [""] if QUALIFIED.search(sentence) else re.split(r",? or |^or ", LEAD_IN.sub("", sentence))


def deadlines_in(text: str) -> Iterator[date]:
    """ "By 2026-06-30" and "before June 30, 2026". A date with no year or no day is not read."""
    for found in (found for pattern in DEADLINES for found in pattern.finditer(" ".join(text.split()))):
        month = found["month"].lower()
        number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3]) + 1
        with contextlib.suppress(ValueError):
            yield date(int(found["year"]), number, int(found["day"]))
