"""A ledger's rows, each with what it means."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Literal

from ...model.account import TransferKind
from ...model.fill import ZERO
from ...model.instruments.options import coded_option
from ...model.statement import Skipped, StatedCash, Statement
from ...model.values import Value
from ..parsing import cells, symbols
from ..parsing.cells import Order, Row
from ..parsing.table import Column, Table

Trading = Literal["buy", "sell", "trade", "buy to open", "sell to open", "buy to close", "sell to close"]
"""A plain `sell` of shares is never a short. A `trade` has its side in the sign of its quantity."""
Event = Literal["removal", "split", "exchange", "in kind", "cancel"]
"""A `removal` is an expiry, assignment or exercise. A `split` gives the shares that it adds. An `exchange` is either
half of a change of ticker, a merger or a reverse split, or shares that are taken for cash."""
Meaning = Trading | Event | TransferKind | Literal["proceeds", "cash", "sweep"]
"""`proceeds` are cash that belongs to a trade in that symbol. `cash` is whatever its words say, or else a transfer.
A `sweep` only moves cash into a money-market fund, or out of it."""
Actions = Mapping[str, Meaning]
"""By a pattern that is sought in the action, in any case. The first that is found counts."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    actions: Actions
    action: Sequence[Column]
    """Their cells are joined."""
    time: Column
    symbol: Column = "Symbol"
    description: Column = "Description"
    quantity: Column = "Quantity"
    price: Column = "Price"
    amount: Column = "Amount"
    """The cash that the row moved, after fees."""
    fees: Sequence[Column] = ()
    order: Order | None = "mdy"
    zone: tzinfo | None = None


@dataclass(slots=True, kw_only=True)
class Line:
    """A format may correct any field before its lines are booked."""

    row: Row
    time: datetime
    meaning: Meaning
    action: str
    symbol: str
    description: str = ""
    quantity: Decimal = ZERO
    """Of an event, negative for what leaves a long position."""
    price: Decimal | None = None
    amount: Decimal | None = None
    fees: Decimal = ZERO
    multiplier: Decimal | None = None
    """None: 100 for an option, and 1 for anything else."""
    unsized: bool = False
    """What a point of it is worth is not known."""
    currency: str | None = None
    account: str | None = None
    id: str | None = None
    details: Mapping[str, Value] | None = None

    @property
    def point_value(self) -> Decimal:
        return self.multiplier or Decimal(100 if coded_option(self.symbol) else 1)


def read(table: Table, layout: Layout, statement: Statement) -> list[Line]:
    """Oldest first. A row whose action is not known is skipped by name, and legal text is passed over."""
    table = table.only(row for row in table.rows if sum(map(bool, row.cells)) > 2)
    actions = [" ".join(" ".join(parts).split())[:300] for parts in zip(*map(table.texts, layout.action), strict=True)]
    meanings = {action: meaning_of(action, layout.actions) for action in set(actions)}
    unknown = [(row, action) for row, action in zip(table.rows, actions, strict=True) if not meanings[action]]
    _skip(table, unknown, layout, statement)
    known = [(row, action, m) for row, action in zip(table.rows, actions, strict=True) if (m := meanings[action])]
    table = table.only(row for row, _, _ in known)
    times = table.times(layout.time, zone=layout.zone, order=layout.order)
    figures = zip(*map(table.numbers, (layout.quantity, layout.price, layout.amount, *layout.fees)), strict=True)
    texts = zip(table.texts(layout.symbol), table.texts(layout.description), strict=True)
    lines = [
        Line(
            row=row,
            time=time,
            meaning=meaning,
            action=action,
            symbol=_symbol(symbol),
            description=cells.line(description[:300]),
            quantity=quantity or ZERO,
            price=price,
            amount=amount,
            fees=sum((abs(fee) for fee in fees if fee), ZERO),
        )
        for (row, action, meaning), time, (symbol, description), (quantity, price, amount, *fees) in zip(
            known, times, texts, figures, strict=True
        )
    ]
    return lines if lines and lines[0].time < lines[-1].time else lines[::-1]


def meaning_of(action: str, actions: Actions) -> Meaning | None:
    return next((meaning for pattern, meaning in actions.items() if re.search(pattern, action, re.IGNORECASE)), None)


def amount_in(text: str, table: Table) -> Decimal | None:
    """Of a cell that is only checked against, and so is no reason to refuse a file."""
    try:
        return cells.number(text, table.source.decimal_mark)
    except ValueError:
        return None


def _symbol(text: str) -> str:
    name = "" if cells.is_blank(text) and text.upper() not in ("NA", "NAT", "NAN") else cells.symbol(text[:80])
    option = coded_option(name)
    return option.symbol if option else symbols.share(name)


def _skip(table: Table, rows: list[tuple[Row, str]], layout: Layout, statement: Statement) -> None:
    moving = []
    for row, action in rows:
        statement.skipped.append(Skipped(row.number, f"not a trade ({action[:60] or 'blank'})"))
        if amount := amount_in(table.cell(row, layout.amount), table):
            statement.stated.unread_cash.append(StatedCash(symbol=action[:60], amount=amount))
        if amount_in(table.cell(row, layout.quantity), table) and (symbol := table.cell(row, layout.symbol)):
            moving.append(symbol[:40])
    if moving:
        statement.notes.append(
            f"{len(moving)} skipped rows have a quantity of {', '.join(sorted(set(moving))[:8])}, and an action that "
            "is not known. Results in those symbols may be wrong."
        )
