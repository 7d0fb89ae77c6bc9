"""What the brokers of American day traders have in common."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from ....model.instruments.options import coded_option
from ....model.values import tidy
from ...parsing import broker, symbols
from ...parsing.table import Column, Table


def tickers(table: Table, column: Column) -> list[str]:
    """An option may be written as `SPY 260107C693` or `SPY260107C693`."""
    names = broker.names(table, column)
    return [option.symbol if (option := coded_option(name)) else symbols.share(name) for name in names]


def on_days(table: Table, clock: Column, days: Sequence[date]) -> list[datetime]:
    """From a column that has only the time of day, which is New York's unless the user says otherwise."""
    clocks = table.texts(clock)
    for row, text in zip(table.rows, clocks, strict=True):
        if ":" not in text:
            raise table.error(row, clock, text, "which is not a time of day. Write it like 09:30:05")
    texts = [f"{day} {text}" for day, text in zip(days, clocks, strict=True)]
    return table.times(clock, texts, zone=table.source.timezone or broker.EASTERN)


def multiplier_in(value: Decimal, size: Decimal, price: Decimal) -> Decimal | None:
    """What a fill's value before fees shows a point to be worth. One under a dollar is rounded too much to show it."""
    if abs(value) < 1 or not price:
        return None
    ratio = abs(value / size / price)
    return next((Decimal(n) for n in (1, 100) if abs(ratio / n - 1) < Decimal("0.02")), tidy(Decimal(f"{ratio:.4g}")))
