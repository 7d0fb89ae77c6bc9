"""Reading a thesis's page."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import TypeVar

from ...model.errors import JournalError, invalid
from ...model.theses import wording
from ...model.theses.thesis import VERDICTS, Level, Thesis
from ...model.trade import DIRECTIONS
from ...model.values import Value, parse_number, parse_time
from ..pages import markdown
from ..pages.page import Page

T = TypeVar("T")
FOLDER = "journal/theses/"


def read(page: Page, zone: tzinfo) -> Thesis:
    """Never raises: a property that cannot be read is left out, and is among the `problems`."""
    stated, symbols = _Stated(page, zone), {_bare(name).upper() for name in symbols_in(page.properties)} - {""}
    symbol = symbols.pop() if len(symbols) == 1 else None
    direction = DIRECTIONS.get(stated.word("direction") or "")
    words = page.get("wrong_if") or section(page, "Wrong if")
    limits = list(stated.limits())
    in_words = [level for level in wording.levels_in(words, symbol) if level.side not in {own.side for own in limits}]
    review_by = stated.time("review_by")
    return Thesis(
        title=page.get("title") or markdown.first_title(page.body),
        properties=page.properties,
        symbol=symbol,
        direction=direction,
        status=stated.word("status"),
        conviction=stated.word("conviction"),
        verdict=stated.verdict(),
        written=stated.time("written"),
        wrong_if=" ".join([*(f"{level.text.capitalize()}." for level in limits), *words.split()]),
        levels=(*limits, *in_words, *stated.target(direction)),
        review_by=review_by.date() if review_by else None,
        deadlines=tuple(day for text in (words, section(page, "Claim")) for day in wording.deadlines_in(text)),
        problems=tuple(stated.problems),
    )


def section(page: Page, title: str) -> str:
    return "".join(
        wording.standing(page.body[found.start : found.end]) for found in markdown.named(page.body, title)[:1]
    )


def symbols_in(properties: Mapping[str, Value]) -> list[str]:
    """Symbols, or links to their ticker pages."""
    values = (properties.get(key, []) for key in ("symbol", "symbols", "ticker", "tickers"))
    return [name for value in values for name in ([value] if isinstance(value, str) else value)]


def _bare(name: str) -> str:
    return re.sub(r".*/|\|.*|[][]", "", name) if name.startswith("[[") else name.strip()


class _Stated:
    """A page's properties, each with its type."""

    def __init__(self, page: Page, zone: tzinfo) -> None:
        self._page, self._zone = page, zone
        self.problems = [f"Its properties cannot be read: {page.problem}."] if page.problem else []

    def word(self, name: str) -> str | None:
        return self._page.get(name).strip().lower()[:40] or None

    def time(self, name: str) -> datetime | None:
        return self._parsed(name, lambda text: parse_time(text, self._zone, name))

    def verdict(self) -> str | None:
        def known(text: str) -> str:
            if text.lower() not in VERDICTS:
                raise invalid(f"verdict is {text[:40]!r}. Write right, wrong or unclear.")
            return text.lower()

        return self._parsed("verdict", known)

    def limits(self) -> Iterator[Level]:
        if (price := self._number("wrong_below")) is not None:
            yield Level("below", price)
        if (price := self._number("wrong_above")) is not None:
            yield Level("above", price)

    def target(self, direction: str | None) -> Iterator[Level]:
        if (price := self._number("target_price")) is not None and direction:
            yield Level("above" if direction == "long" else "below", price, is_target=True)
        elif price is not None:
            self.problems.append("target_price needs a direction: long or short.")

    def _number(self, name: str) -> Decimal | None:
        return self._parsed(name, lambda text: parse_number(text.lstrip("$€£"), name))

    def _parsed(self, name: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(text) if (text := self._page.get(name).strip()) else None
        except JournalError as error:
            self.problems.append(error.message)
            return None
