"""Numbers, money and times, as people and brokers spell them. What one cell leaves open, its column settles."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Literal, NamedTuple

from ...model.errors import JournalError
from ...model.values import parse_number

Mark = Literal[".", ","]
Order = Literal["dmy", "mdy"]


class Row(NamedTuple):
    number: int
    """As a spreadsheet program shows it."""
    cells: list[str]

    def cell(self, at: int | None) -> str:
        return self.cells[at] if at is not None and at < len(self.cells) else ""


class Typed(str):
    """A number that a workbook stores as one, so that its point is certain."""

    __slots__ = ()


class Unsettled(ValueError):
    """The cell can be read in two ways."""


BLANKS = frozenset({"", "-", "--", "---", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none", "nat", "$-", "$ -"})
SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "US$": "USD", "R$": "BRL",
         "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "HK$": "HKD", "NZ$": "NZD", "S$": "SGD"}  # fmt: skip
UNIT = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₿]|[A-Z]{3,5}|Rs\.?|kr\.?|zł)"
PLAIN = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d{1,2})?", re.ASCII)
AMOUNT = re.compile(
    rf"(?P<before>[-+(]?(?:{UNIT})?[-+(]?)(?P<digits>[\d.,]*\d[.,]?)(?P<power>[eE][-+]?\d{{1,2}})?"
    rf"(?P<after>[-)]?(?:{UNIT}|[%R])?[-)]?)"
)
DIGITS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?"),
}
SPELLING = str.maketrans("−–—", "---", " '’")

NUMERIC_DATE = re.compile(r"(?:[A-Za-z]+,? )?(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})\.?(?:[\sT,;_]+(.*))?")
COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[\sT,;-]*(\d\d):?(\d\d):?(\d\d))?")
CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d))?(?:[:.](\d\d)(?:[.,:](\d{1,9}))?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
OFFSET = re.compile(r"(?:GMT|UTC)? ?([-+])(\d{1,2})(?::?(\d\d))?")
ZONE = re.compile(
    r"(?<=[\dMm]) ?\(?((?:GMT|UTC) ?[-+][\d:]{1,5}|[-+]\d\d(?::?\d\d)?|Z|(?![AP]M)[A-Z]{2,4}|[A-Za-z]+/[A-Za-z_]+)\)?$"
)
HOURS_EAST = {"Z": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
              "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "BST": 1, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "AEST": 10,
              "AEDT": 11}  # fmt: skip
REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "PT": "America/Los_Angeles"}
EXCEL_EPOCH = datetime(1899, 12, 30)


def key(heading: str) -> str:
    """The form in which two spellings of a heading are equal: `Net P/L ($)` gives `netpl`."""
    return re.sub(r"[\W_]+", "", heading[:200].casefold())


def line(text: str) -> str:
    """A name on one line, in the form in which `ＮＶＤＡ` and `NVDA` are equal."""
    if not (text.isascii() and text.isprintable()):
        text = "".join(c for c in unicodedata.normalize("NFKC", text) if c.isprintable() or c.isspace())
    return " ".join(text.split())


def symbol(text: str) -> str:
    return line(text).upper().strip("$*. ")


def is_blank(text: str) -> bool:
    return len(text) < 5 and text.lower() in BLANKS


def number(text: str, mark: Mark | None = ".") -> Decimal | None:
    """Reads `-1 234.5`, `$(1,234.50)`, `1.234,50 €` and `6.8e-05`. None for a blank; ValueError for words.
    With no `mark`, a cell such as `1,234` is `Unsettled`."""
    try:
        if (plain := PLAIN.fullmatch(text)) and (mark == "." or plain[2] or isinstance(text, Typed)):
            return parse_number(text, "")
        if is_blank(text):
            return None
        if not (found := _amount(text)) or not (marks := _marks(found["digits"])):
            raise ValueError(text)
        readings = {m: found["digits"].replace("," if m == "." else ".", "").replace(",", ".") for m in marks}
        if mark is None and len(set(readings.values())) > 1:
            raise Unsettled(text)
        around = found["before"] + found["after"]
        if around.count("(") != around.count(")"):
            raise ValueError(text)
        value = parse_number(readings[mark if mark in marks else marks[0]] + (found["power"] or ""), "")
        return -value if "-" in around or "(" in around else value
    except JournalError:
        raise ValueError(text) from None


def currency(text: str) -> str | None:
    """The currency that an amount names. A bare `$` or `¥` names none, as several share each."""
    unit = (found := _amount(text)) and re.search(UNIT, found["before"] + found["after"])
    return (SIGNS.get(unit[0]) or (unit[0] if re.fullmatch("[A-Z]+", unit[0]) else None)) if unit else None


def decimal_marks(texts: Iterable[str]) -> set[Mark]:
    """The marks that these cells prove to be decimal."""
    proven: set[Mark] = set()
    for text in texts:
        if ("," in text or "." in text) and not isinstance(text, Typed):
            marks = _marks(found["digits"]) if (found := _amount(text)) else []
            if len(marks) == 1:
                proven.add(marks[0])
    return proven


def date_orders(texts: Iterable[str]) -> set[Order]:
    """The orders of day and month that these cells prove."""
    proven: set[Order] = set()
    for text in texts:
        if (found := NUMERIC_DATE.match(text)) and len(found[1]) < 3:
            first, second = int(found[1]), int(found[3])
            if (first > 12) != (second > 12):
                proven.add("dmy" if first > 12 else "mdy")
    return proven


def moment(text: str, order: Order | None = None) -> datetime | None:
    """With a zone only if the cell states one. None for a blank; ValueError for anything but a whole
    date. With no `order`, a cell such as `03/04/2026` is `Unsettled`."""
    if is_blank(text):
        return None
    try:
        found = _moment(text, order)
    except OverflowError:
        raise ValueError(text) from None
    if not 1900 < found.year < 3000:
        raise ValueError(text)
    return found


def has_clock(text: str) -> bool:
    """Whether a date comes with a time of day, which may be midnight."""
    return ":" in text or bool(re.search(r"\d{6}$", text) and len(text) > 8)


def zone(text: str) -> tzinfo | None:
    """`UTC+3`, `+05:30`, `EST` or `Europe/Athens`. None for a name such as IST, which several zones share."""
    from zoneinfo import ZoneInfo

    if (found := OFFSET.fullmatch(text)) and int(found[2]) < 24:
        return timezone(timedelta(hours=int(found[2]), minutes=int(found[3] or 0)) * (-1 if found[1] == "-" else 1))
    if text in HOURS_EAST:
        return timezone(timedelta(hours=HOURS_EAST[text]))
    try:
        return ZoneInfo(REGIONS.get(text, text))
    except (KeyError, ValueError, OSError):
        return None


def _amount(text: str) -> re.Match[str] | None:
    return AMOUNT.fullmatch(line(text).translate(SPELLING)) if len(text) < 60 else None


def _marks(digits: str) -> list[Mark]:
    return [mark for mark, pattern in DIGITS.items() if pattern.fullmatch(digits)]


def _moment(text: str, order: Order | None) -> datetime:
    if len(text) > 80:
        raise ValueError(text)
    if text[4:5] == "-" and text[10:11] in ("", " ", "T"):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    text = line(text).rpartition(" as of ")[2]
    if found := COMPACT_DATE.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
        return datetime(year, month, day, hour, minute, second)
    if PLAIN.fullmatch(text):
        return _counted(float(text))
    if (found := ZONE.search(text)) and has_clock(text[: found.start()]):
        return _moment(text[: found.start()], order).replace(tzinfo=zone(found[1]))
    if found := NUMERIC_DATE.fullmatch(text):
        return _day(found[1], found[3], found[4], order) + _clock(found[5])
    return _in_words(text)


def _counted(count: float) -> datetime:
    """A spreadsheet's days since 1900, or Unix seconds or milliseconds."""
    if 25_000 < count < 80_000:
        return EXCEL_EPOCH + timedelta(seconds=round(count * 86_400))
    for unit in (1, 1000):
        if 5e8 < count / unit < 5e9:
            return datetime.fromtimestamp(count / unit, UTC)
    raise ValueError(count)


def _day(first: str, second: str, third: str, order: Order | None) -> datetime:
    if len(first) == 4:
        return datetime(int(first), int(second), int(third))
    a, b, year = int(first), int(second), int(third)
    if len(third) == 2:
        year += 2000 if year < 70 else 1900
    if order is None and a != b and max(a, b) <= 12:
        raise Unsettled(first)
    return datetime(year, b, a) if order == "dmy" or (order is None and a > 12) else datetime(year, a, b)


def _clock(text: str | None) -> timedelta:
    if not text:
        return timedelta()
    if not (found := CLOCK.fullmatch(text)):
        raise ValueError(text)
    hour, minute, second = (int(part or 0) for part in found.group(1, 2, 3))
    if hour > 23 or minute > 59 or second > 59:
        raise ValueError(text)
    if found[5] and hour <= 12:
        hour = hour % 12 + (12 if found[5] in "pP" else 0)
    return timedelta(hours=hour, minutes=minute, seconds=second + float(f".{found[4] or 0}"))


def _in_words(text: str) -> datetime:
    """The parser fills in what is missing, so a whole date is one that two different defaults agree on."""
    from dateutil.parser import parse

    day_first = not text[:4].isdigit()
    one, other = (parse(text, default=datetime(2000 + n, n, n), ignoretz=True, dayfirst=day_first) for n in (1, 3))
    if one != other or not re.search(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text):
        raise ValueError(text)
    return one
