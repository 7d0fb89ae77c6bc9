"""The values in a sheet's columns, which sheets of trades and sheets of fills read alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import islice
from unicodedata import normalize

from ...model.errors import Asks
from ...model.fill import ZERO
from ...model.instruments.currencies import currency_code
from ...model.statement import Statement
from ..parsing import cells
from ..parsing.table import LONGEST_NAME, Table
from . import headings, mapping
from .headings import CLOCK_ONLY, Roles
from .mapping import Said
from .questions import Question

RESULTS = ("net", "pnl", "gross")
PENCE = re.compile(r"(?i:[(\[]p[)\]]|(?<![a-z])(pence|GBX)\b)|GBp\b")
IN_OTHER_UNIT = {("GBP", "GBX"): Decimal(100), ("GBX", "GBP"): Decimal("0.01")}
Numbers = list[Decimal | None]


@dataclass
class Columns:
    """Each reader gives one value a row."""

    table: Table
    roles: Roles
    own: dict[int, str]
    statement: Statement
    said: Said
    questions: list[Question] = field(default_factory=list)
    net_column: int | None = None
    is_sifted: bool = False
    """The rows that are no trades have been taken out."""
    cash_fits: bool = False
    """A column of what was paid bears out the quantities and prices."""

    @property
    def unread(self) -> list[int]:
        """Those that would only become properties, and of which the user has said nothing."""
        return [at for at in sorted(self.own) if at not in self.said.columns]

    def ask(self, text: str, guess: Mapping[str, str] | None = None, asks: Asks | None = None) -> None:
        self.questions.append(Question(text, guess or {}, asks))

    def label(self, at: int) -> str:
        return mapping.label(self.table, at)

    def key(self, at: int) -> str:
        return headings.key(self.table.header.cell(at))

    def sample(self, at: int) -> list[str]:
        """Some of a column's cells that are not blank."""
        return list(islice((text for row in self.table.rows if not cells.is_blank(text := row.cell(at))), 200))

    def at(self, role: str) -> int | None:
        return self.roles[role][0] if role in self.roles else None

    def all_at(self, *roles: str) -> list[int]:
        return [at for role in roles for at in self.roles.get(role, ())]

    def heading(self, role: str) -> str:
        return self.table.header.cell(self.at(role))

    def mapping(self) -> dict[str, str]:
        read = {at: role for role, ats in self.roles.items() for at in ats} | self.own
        return {self.label(at): read[at] for at in sorted(read)}

    def rename(self, role: str, new: str) -> None:
        if role in self.roles and new not in self.roles:
            self.roles[new] = self.roles.pop(role)

    def demote(self, role: str) -> None:
        """Its columns become the user's own properties."""
        for at in self.roles.pop(role, ()):
            self.own[at] = headings.property_name(self.table.header.cell(at), set(self.own.values()))

    def texts(self, role: str) -> list[str]:
        if role not in self.roles:
            return [(role == "symbol" and self.table.source.symbol) or ""] * len(self.table.rows)
        return self.table.texts(self.at(role))

    def names(self, role: str) -> list[str | None]:
        """One short line each."""
        texts = self.texts(role)
        for row, text in zip(self.table.rows, texts, strict=True):
            if len(text) > LONGEST_NAME:
                raise self.table.error(
                    row, self.at(role), text, "which is too long. Look for a quote that is not closed"
                )
        lines = {text: cells.line(text) or None for text in set(texts)}
        return [lines[text] for text in texts]

    def numbers(self, role: str) -> Numbers:
        return self.table.numbers(self.at(role)) if role in self.roles else [None] * len(self.table.rows)

    def quantities(self) -> Numbers:
        """`0.05/0.10` is what has been closed, of how much."""
        return self.table.numbers(self.at("quantity"), [_after_slash(text) for text in self.texts("quantity")])

    def times(self, role: str, day_from: Sequence[str] = ()) -> list[datetime | None]:
        """A time of day joins its date, or that of the first of `day_from` that has one, or the user's."""
        table = self.table
        if role not in self.roles and not table.source.date:
            return [None] * len(table.rows)
        day, clock = self._day_and_clock(role)
        if day is None and clock is not None:
            day = next((at for other in day_from if (at := self._day_and_clock(other)[0]) is not None), None)
        texts = self._given_days(role) if day is None else table.texts(day)
        if clock is not None:
            own_day = day in self.roles[role]
            texts = [
                f"{re.sub(r'[T ]+[0-9]+:.*', '', date)} {time}" if time and date else date if own_day else time
                for date, time in zip(texts, table.texts(clock), strict=True)
            ]
        named = re.search(r"(?:UTC|GMT)(?: ?[-+][\d:]+)?|\b(?:E[SD]?T|CT|PT)\b", table.header.cell(clock or day))
        zone = named and cells.zone("ET" if named[0] in ("EST", "EDT") else named[0])
        return table.moments(clock if day is None else day, texts, zone=zone or None)

    def has_day(self, role: str) -> bool:
        return self._day_and_clock(role)[0] is not None

    def fees(self, currencies: Sequence[str | None]) -> Numbers:
        """Costs, made positive, in pence or pounds as each row is. A column whose amounts are mostly negative writes
        costs so, as brokers do. Swap is income where positive, unless it stands among positive costs and is never
        negative."""
        totals: Numbers = [None] * len(self.table.rows)
        positive_costs = False
        for role in ("fees", "swap"):
            for at in self.roles.get(role, ()):
                texts = self.table.texts(at)
                both = any("/" in text and not cells.is_blank(text) for text in texts)
                for swap, part in (
                    ((role == "swap", [t.partition("/")[0] for t in texts]), (True, list(map(_after_slash, texts))))
                    if both
                    else ((role == "swap", texts),)
                ):
                    values = self._in_unit_of_rows(at, self.table.numbers(at, part), currencies)
                    signs = [value > 0 for value in values if value]
                    as_written = positive_costs and all(signs) if swap else 2 * sum(signs) >= len(signs)
                    positive_costs |= as_written and bool(signs)
                    totals = [
                        total if value is None else (total or ZERO) + (value if as_written else -value)
                        for total, value in zip(totals, values, strict=True)
                    ]
        return totals

    def _in_unit_of_rows(self, at: int, fees: Numbers, currencies: Sequence[str | None]) -> Numbers:
        """A sheet that marks its prices as pence would mark such fees too."""
        if not {"GBP", "GBX"} & set(currencies):
            return fees
        rows = zip(self.names("fee_currency"), self.currencies_at(at), self.price_currencies(), strict=True)
        units = (currency_code(stated or named or in_pounds(quoted or "")) for stated, named, quoted in rows)
        rates = (IN_OTHER_UNIT.get((unit, name or ""), 1) for unit, name in zip(units, currencies, strict=True))
        return [fee and fee * rate for fee, rate in zip(fees, rates, strict=True)]

    def currencies(self, *amounts: str, priced: bool = False) -> list[str | None]:
        """What the amounts or their heading name, else the column of currencies, else perhaps the prices. Amounts
        beside prices in pence are in pounds."""
        stated = [name and (cells.SIGNS.get(name) or currency_code(name)) for name in self.names("currency")]
        sources, quoted = [self.currencies_at(at) for at in self.all_at(*amounts)[:1]], self.price_currencies()
        if sources:
            quoted = [name and in_pounds(name) for name in quoted]
        else:
            stated = [quote if quote == "GBX" else name for name, quote in zip(stated, quoted, strict=True)]
        sources.append([None if name == "$" else name for name in stated])
        sources += [quoted] if priced else []
        if self.table.source.currency == "GBX":  # fees in pounds must be converted as they are read
            sources.append(["GBX"] * len(quoted))
        return [next(filter(None, names), None) for names in zip(*sources, strict=True)]

    def price_currencies(self) -> list[str | None]:
        prices = self.all_at(*headings.PRICES)
        return self.currencies_at(prices[0]) if prices else [None] * len(self.table.rows)

    def currencies_at(self, at: int) -> list[str | None]:
        """Those that a column's amounts name, or its heading."""
        named = re.search(r"[€£₹]|(?<![A-Z])(USD[TC]?|EUR|GBP|INR|JPY|CAD|AUD|CHF)\b", self.label(at).upper())
        usual = (
            "GBX"
            if PENCE.search(normalize("NFKC", self.label(at)))
            else cells.SIGNS.get(named[0], named[0])
            if named
            else None
        )
        return [(not cells.PLAIN.fullmatch(text) and cells.currency(text)) or usual for text in self.table.texts(at)]

    def _given_days(self, role: str) -> list[str]:
        """The user's date is for times of day, and for the entries of a sheet that has no time at all."""
        date = self.table.source.date
        wanted = role in self.roles or (role in ("time", "opened") and not self.all_at(*headings.TIMES))
        has_clock = self._day_and_clock(role)[1] is not None or role not in self.roles
        return [date.isoformat() if date and wanted and has_clock else ""] * len(self.table.rows)

    def _day_and_clock(self, role: str) -> tuple[int | None, int | None]:
        day = clock = None
        for at in self.roles.get(role, ()):
            first = next((text for text in self.table.texts(at) if not cells.is_blank(text)), "")
            if CLOCK_ONLY.fullmatch(first):
                clock = at if clock is None else clock
            elif first and day is None:
                day = at
        return day, clock


def _after_slash(text: str) -> str:
    return text if "/" not in text or cells.is_blank(text) else text.rpartition("/")[2].strip()


def in_pounds(currency: str) -> str:
    return "GBP" if currency == "GBX" else currency
