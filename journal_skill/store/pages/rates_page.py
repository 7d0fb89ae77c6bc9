"""Tables of exchange rates: the user's own page, and the broker's on an account's page."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC

from ...model.errors import JournalError, invalid
from ...model.rates import Rate
from ...model.values import parse_number, parse_time
from . import markdown
from .page import Page

COLUMNS = ("Date", "Currency", "Rate", "To")
CODE = re.compile(r"[A-Z0-9]{2,12}")


def read(page: Page, home_currency: str) -> tuple[Rate, ...]:
    """The page's first table. A row says that 1 `Currency` is `Rate` of `To`, or else of the journal's currency."""
    rates = parse_rows(markdown.read_table(page.body), home_currency)
    seen: dict[object, Rate] = {}
    for rate in rates:
        if seen.setdefault((rate.day, rate.currency, rate.to), rate) != rate:
            raise invalid(f"The table has two rates of {rate.currency} in {rate.to} for {rate.day}. Delete one.")
    return rates


def parse_rows(rows: Iterable[Mapping[str, str]], usual_to: str | None) -> tuple[Rate, ...]:
    rates = []
    for number, row in enumerate(rows, 1):
        try:
            rates.append(_rate(row, usual_to))
        except JournalError as error:
            raise invalid(f"Row {number} of the rates ({' | '.join(COLUMNS)}): {error.message}") from None
    return tuple(rates)


def table(rates: Iterable[Rate]) -> str:
    in_order = sorted(rates, key=lambda rate: (rate.day, rate.currency, rate.to))
    return markdown.table(COLUMNS, [(r.day.isoformat(), r.currency, f"{r.rate:f}", r.to) for r in in_order])


def _rate(row: Mapping[str, str], usual_to: str | None) -> Rate:
    day = parse_time(row.get("date", ""), UTC, "Date").date()
    currency, to = _code(row.get("currency", ""), "Currency"), _code(row.get("to") or usual_to or "", "To")
    rate = parse_number(row.get("rate", ""), "Rate")
    if rate <= 0:
        raise invalid(f"Rate is {rate:f}, and must be above zero: what 1 {currency} is worth in {to}.")
    if currency == to:
        raise invalid(f"it prices {currency} in itself. Name the other currency under Currency, or under To.")
    return Rate(day, currency, to, rate)


def _code(text: str, column: str) -> str:
    if not CODE.fullmatch(text.upper()):
        raise invalid(f"{column} is {text[:40]!r}, which is not a currency. Write it like USD.")
    return text.upper()
