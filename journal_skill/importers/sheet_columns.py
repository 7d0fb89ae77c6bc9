"""The values in a sheet's columns, which sheets of trades and sheets of fills read alike."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from ..model.errors import JournalError
from ..model.fills import ZERO, Side
from ..model.instruments import SHARE
from ..model.statement import Statement
from ..model.values import Value
from . import cells, headings
from .headings import Roles
from .symbols import option
from .table import LONGEST_NAME, Table

CLOCK_ONLY = re.compile(r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?( [A-Z]{2,4})?")
SIDE_AND_SYMBOL = re.compile(r"(?i)(b|s|buy|sell|long|short)\s+(\S+)")
KIND = re.compile(r"(?i)type|class|kind|asset|instrument|right|call|option|^[cp]/[cp]$")
RIGHT = re.compile(r"(?i)calls?|puts?|c|p")
OPTION_WORD, FUTURE_WORD = re.compile(r"(?i)calls?|puts?|opt|options?"), re.compile(r"(?i)fut|futures?")
NEEDS_CONTRACT = (
    'it has a strike, but no expiry, or no call or put. Add them, or map the strike to "option_strike" with columns '
    "and give each trade's pnl."
)
WORDS = ("strategy", "agent", "regime", "session", "thesis")
PROSE = ("context", "reasoning", "reflection")
LONGEST_PROPERTIES = 20_000
Numbers = list[Decimal | None]


@dataclass
class Columns:
    """Each reader gives one value a row."""

    table: Table
    roles: Roles
    own: dict[int, str]
    statement: Statement
    net_column: int | None = None

    def at(self, role: str) -> int | None:
        return self.roles[role][0] if role in self.roles else None

    def heading(self, role: str) -> str:
        return self.table.header.cell(self.at(role))

    def mapping(self) -> dict[str, str]:
        read = {at: role for role, ats in self.roles.items() for at in ats} | self.own
        return {self.table.header.cell(at) or f"column {at + 1}": read[at] for at in sorted(read)}

    def rename(self, role: str, new: str) -> None:
        if role in self.roles and new not in self.roles:
            self.roles[new] = self.roles.pop(role)

    def demote(self, role: str) -> None:
        """Its columns become the user's own properties."""
        for at in self.roles.pop(role, ()):
            self.own[at] = headings.property_name(self.table.header.cell(at), set(self.own.values()))

    def texts(self, role: str) -> list[str]:
        return self.table.texts(self.at(role))

    def names(self, role: str) -> list[str | None]:
        """One short line each."""
        texts = self.texts(role)
        for row, text in zip(self.table.rows, texts, strict=True):
            if len(text) > LONGEST_NAME:
                raise self.table.error(
                    row, self.at(role), text, "which is too long. Look for a quote that is not closed"
                )
        return [cells.line(text) or None for text in texts]

    def numbers(self, role: str) -> Numbers:
        return self.table.numbers(self.at(role)) if role in self.roles else [None] * len(self.table.rows)

    def quantities(self) -> Numbers:
        """`0.05/0.10` is what has been closed, of how much."""
        return self.table.numbers(self.at("quantity"), [_after_slash(text) for text in self.texts("quantity")])

    def symbols_and_sides(self) -> tuple[list[str], list[Side | None]]:
        """Pasted from a broker's page, a cell may hold both."""
        symbols, words = [name or "" for name in self.names("symbol")], self.texts("direction")
        if "direction" not in self.roles and all(both := [SIDE_AND_SYMBOL.fullmatch(name) for name in symbols]):
            words, symbols = ([found[n] for found in both if found] for n in (1, 2))
        for row, word in zip(self.table.rows, words, strict=True):
            if not cells.is_blank(word) and word.lower() != "hold" and headings.side(word) is None:
                raise self.table.error(
                    row, self.at("direction"), word, "which is no side. Write buy, sell, long or short"
                )
        symbols = [cells.symbol(symbol) or symbol for symbol in symbols]
        return self._contracts(symbols), [headings.side(word) for word in words]

    def multipliers(self, symbols: Sequence[str]) -> Numbers:
        """As stated, else by a column that calls AAPL an option."""
        found = self.numbers("multiplier")
        for n, _ in self._marked(OPTION_WORD):
            found[n] = found[n] or (Decimal(100) if SHARE.fullmatch(symbols[n]) else None)
        return found

    def _contracts(self, symbols: list[str]) -> list[str]:
        """Each option has a symbol of its own, so that two on one share are not one position. A root that
        the sheet calls a future gets the slash that says so."""
        rights, strikes = dict(self._marked(RIGHT)), self.numbers("strike")
        expiries = self.table.moments(self.at("expiry")) if any(strikes) else []
        for n, strike in enumerate(strikes):
            if strike and SHARE.fullmatch(symbols[n]):
                if n not in rights or not (expiry := expiries[n]):
                    raise self.table.source.error(self.table.rows[n], NEEDS_CONTRACT)
                symbols[n] = option(symbols[n], expiry, rights[n], strike)
        for n, _ in self._marked(FUTURE_WORD):
            symbols[n] = f"/{symbols[n]}" if SHARE.fullmatch(symbols[n]) else symbols[n]
        return symbols

    def _marked(self, words: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """The rows whose kind of instrument is one of these words."""
        for at in self.own:
            if KIND.search(self.table.header.cell(at)):
                yield from ((n, text) for n, text in enumerate(self.table.texts(at)) if words.fullmatch(text))

    def times(self, role: str, day_from: Sequence[str] = ()) -> list[datetime | None]:
        """A time of day joins its date, or that of the first of `day_from` that has one."""
        table = self.table
        day, clock = self._day_and_clock(role)
        if day is None and clock is not None:
            day = next((at for other in day_from if (at := self._day_and_clock(other)[0]) is not None), None)
        texts = table.texts(day)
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

    def fees(self) -> Numbers:
        """Costs, made positive. A column whose amounts are mostly negative writes costs so, as brokers
        do. Swap is income where positive, unless it stands among positive costs and is never negative."""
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
                    values = self.table.numbers(at, part)
                    signs = [value > 0 for value in values if value]
                    as_written = positive_costs and all(signs) if swap else 2 * sum(signs) >= len(signs)
                    positive_costs |= as_written and bool(signs)
                    totals = [
                        total if value is None else (total or ZERO) + (value if as_written else -value)
                        for total, value in zip(totals, values, strict=True)
                    ]
        return totals

    def currencies(self, *amounts: str) -> list[str | None]:
        """From its own column, else from the amounts, else from their heading."""
        found = [name and (cells.SIGNS.get(name) or name.upper()) for name in self.names("currency")]
        found = [None if name == "$" else name for name in found]
        for role in (role for role in amounts if role in self.roles):
            named = re.search(r"[€£₹]|(?<![A-Z])(USDT?|EUR|GBP|INR|JPY|CAD|AUD|CHF)\b", self.heading(role).upper())
            usual = named and cells.SIGNS.get(named[0], named[0])
            found = [
                name or (not cells.PLAIN.fullmatch(text) and cells.currency(text)) or usual or None
                for name, text in zip(found, self.texts(role), strict=True)
            ]
        return found

    def details(self) -> list[dict[str, Value]]:
        """All that is said about a trade besides its execution, as a page spells it."""
        columns: dict[str, Sequence[Value | None]] = {role: self.names(role) for role in WORDS if role in self.roles}
        for role in sorted(headings.OPTIONAL_NUMBERS & self.roles.keys()):
            if (values := self._optional(role)) is None:
                self.demote(role)
            else:
                columns[role] = [None if value is None else f"{value:f}" for value in values]
        if "tags" in self.roles:
            columns["tags"] = [_tags(text) for text in self.texts("tags")]
        columns |= {name: self._own(at) for at, name in sorted(self.own.items())}
        for row in self.table.rows if self.own else ():
            if sum(len(row.cell(at)) for at in self.own) > LONGEST_PROPERTIES:
                raise self.table.source.error(
                    row, "its cells are too long for properties. Map long text to reflection."
                )
        for role in (role for role in PROSE if role in self.roles):
            texts = zip(*(self.table.texts(at) for at in self.roles[role]), strict=True)
            columns[role] = ["\n\n".join("\n".join(text.splitlines()) for text in row if text) for row in texts]
        return [
            {name: value for name, values in columns.items() if (value := values[n])}
            for n in range(len(self.table.rows))
        ]

    def _optional(self, role: str) -> Numbers | None:
        """None if the column is on a scale of the user's own, such as a confidence of 7."""
        texts = self.texts(role)
        percent = any(text.endswith("%") for text in texts)
        try:
            for text in texts:
                cells.number(text)
        except ValueError:
            return None
        values = self.numbers(role)
        if role == "confidence":
            values = [value / 100 if value and percent else value for value in values]
            return values if all(0 <= value <= 1 for value in values if value) else None
        if role in ("stop_price", "target_price"):
            return None if percent else [value or None for value in values]
        return None if percent else values

    def _own(self, at: int) -> list[str]:
        """Numbers are spelled plainly, so that they sort and can be mined. Codes such as 0700 stay text."""
        texts = self.table.texts(at)
        if any("," in text for text in texts) and all(re.fullmatch(r"-?[\d.,]*", text) for text in texts):
            try:
                return ["" if value is None else f"{value:f}" for value in self.table.numbers(at)]
            except JournalError:
                pass
        return [str(text) for text in texts]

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


def _tags(text: str) -> list[str]:
    words = re.split(r"[,;|]|\s(?=#)", text.strip("[]"))
    return list(dict.fromkeys("-".join(name.split()) for word in words if (name := word.strip(" #'\""))))
