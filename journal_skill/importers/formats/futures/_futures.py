"""What the futures platforms have in common: lists of round trips, and prices."""

import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from ....model.fill import Fill, Side
from ....model.instruments.instrument import instrument
from ....model.statement import Execution, StatedResult, Statement
from ....model.values import tidy
from ...parsing.platforms import signed_size
from ...parsing.table import Column, Table

IN_FRACTIONS = re.compile(r"\d{3}['’ ]\d[\d./ ]*")
"""110'165 is 110 and 16.5/32 for a note, and 450'2 is 450 and 2/8 for corn."""


class PairedRow(NamedTuple):
    """An entry and the exit that the platform has paired it with. A scaled trade is several of them."""

    account: str | None
    symbol: str
    side: Side
    """Of the entry."""
    quantity: Decimal
    opened: datetime
    closed: datetime
    entry_price: Decimal
    exit_price: Decimal
    net: Decimal
    fees: Decimal | None
    """Of both sides."""
    id: str | None = None
    strategy: str | None = None

    @property
    def points(self) -> Decimal:
        """Of all its contracts together."""
        return (self.exit_price - self.entry_price) * self.quantity * (1 if self.side == "buy" else -1)

    def point_value(self, currency: str | None) -> Decimal | None:
        """By its symbol, if that is priced in the file's currency."""
        traded = instrument(self.symbol)
        return traded.point_value_at(self.entry_price) if (traded.currency or "USD") == currency else None


def add_paired(statement: Statement, rows: Sequence[PairedRow]) -> None:
    """As fills, so that the rows of a scaled trade are one trade. Where times are equal, one trade ends before the
    next begins, and the parts of one entry come before any of their exits."""
    first_part: dict[object, int] = {}
    placed = []
    for at, row in enumerate(sorted(rows, key=lambda row: (row.opened, row.closed))):
        entry, exit = _legs(row, statement.currency)
        entered = first_part.setdefault((row.account, row.symbol, row.side, row.opened, row.entry_price), at)
        placed += [((row.opened, entered, 0), entry), ((row.closed, at, 1), exit)]
        statement.stated.results.append(StatedResult(symbol=row.symbol, amount=row.net))
    statement.executions += [leg for _, leg in sorted(placed, key=lambda pair: pair[0])]


def _legs(row: PairedRow, currency: str | None) -> tuple[Execution, Execution]:
    half = None if row.fees is None else tidy(row.fees / 2)
    gross = tidy(row.net + (row.fees or 0))
    entry = Fill(row.opened, row.side, row.quantity, tidy(row.entry_price), half, id=row.id)
    other: Side = "sell" if row.side == "buy" else "buy"
    exit = Fill(row.closed, other, row.quantity, tidy(row.exit_price), half, gross, row.id)
    point, details = row.point_value(currency), {"strategy": row.strategy} if row.strategy else None
    return (
        Execution(symbol=row.symbol, fill=entry, multiplier=point, effect="open", account=row.account, details=details),
        Execution(symbol=row.symbol, fill=exit, multiplier=point, effect="close", account=row.account),
    )


def effect_by_position(fill: Fill, held_after: Decimal) -> Literal["open", "close"] | None:
    """None for a fill that reverses the position."""
    change = signed_size(fill)
    held_before = held_after - change
    if held_before * held_after < 0:
        return None
    return "close" if held_before * change < 0 else "open"


def prices(table: Table, column: Column) -> list[Decimal]:
    for row, text in zip(table.rows, table.texts(column), strict=True):
        if IN_FRACTIONS.fullmatch(text):
            raise table.error(row, column, text, "which is a price in fractions. Export prices as decimals")
    return table.amounts(column)
