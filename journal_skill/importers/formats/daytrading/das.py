"""The Trades window of DAS Trader Pro: one day's fills, in the columns that its user has chosen."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from ....model.errors import invalid
from ....model.fill import ZERO, Fill
from ....model.instruments.instrument import TICKER
from ....model.statement import Execution, StatedResult, Statement
from ...parsing import broker, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ._daytrading import on_days, tickers

SYMBOL = ("Symb", "Symbol")
SIDES = {"B": "buy", "BC": "buy", "S": "sell", "SS": "sell", "SHRT": "sell"}
SHORT_SALES = {"SS", "SHRT", "SHORT"}
FEES = ("Commission", "Comm", "ECNFee")


def identify(source: Source) -> bool:
    table = source.table("Time", "Side", "Price", "Qty")
    marks = (("Cloid", SYMBOL), ("Symb",), ("Route", "Account", SYMBOL))
    return table is not None and any(table.has(*mark) for mark in marks)


def extract(source: Source) -> Statement:
    table = source.table("Time", "Side", "Price", "Qty")
    assert table
    if table.has(("Status", "Event")):
        raise platforms.other_report(source, "a list of DAS Trader's orders", "its Trades window")
    statement = Statement(format="das-trades", account="DAS", currency=source.currency or "USD")
    executions, results = _executions(table), table.numbers("P/L")
    statement.executions = broker.oldest_first(executions)
    if any(results):
        statement.stated.results = [
            StatedResult(symbol=execution.symbol, amount=result or ZERO, before_fees=True)
            for execution, result in zip(executions, results, strict=True)
        ]
    return statement


def _executions(table: Table) -> list[Execution]:
    """Futures begin with #. P/L is before fees, and is all that is known of a position from an earlier day."""
    actions = [text.upper().split() or [""] for text in table.texts("Side")]
    types = [text.upper() for text in table.texts("Type")]
    marks_shorts = _marks_shorts(actions, types)
    columns = (
        _times(table),
        broker.sides(table, "Side", [SIDES.get(words[0], words[0]) for words in actions]),
        broker.sizes(table, "Qty"),
        table.amounts("Price"),
        platforms.added_up(table, *FEES),
    )
    fills = [Fill(*values) for values in zip(*columns, strict=True)]
    named = tickers(table, SYMBOL), platforms.accounts(table, "Account"), table.numbers("P/L")
    executions = []
    for fill, symbol, account, result, words, type in zip(fills, *named, actions, types, strict=True):
        share = bool(TICKER.fullmatch(symbol))
        plain_sale = share and fill.side == "sell" and SHORT_SALES.isdisjoint((words[0], type))
        executions.append(
            Execution(
                symbol=symbol.lstrip("#"),
                fill=fill,
                account=account,
                multiplier=Decimal(1) if share else None,
                effect="close" if plain_sale and marks_shorts else _stated_effect(words),
                maybe_held=plain_sale and not marks_shorts,
                net_realised=result - (fill.fees or ZERO) if result else None,
            )
        )
    return executions


def _marks_shorts(actions: list[list[str]], types: list[str]) -> bool:
    """Whether the file shows that a plain sale of shares is never a short."""
    return "MARGIN" in types or not SHORT_SALES.isdisjoint([*types, *(words[0] for words in actions)])


def _stated_effect(words: list[str]) -> Literal["open", "close"] | None:
    """An option's side is such as `B Open`."""
    return "open" if "OPEN" in words else "close" if "CLOSE" in words or words == ["BC"] else None


def _times(table: Table) -> list[datetime]:
    source = table.source
    if table.has("Date"):
        return on_days(table, "Time", [day.date() for day in table.times("Date", order="mdy")])
    if all(":" in text and ":" not in text[:3] for text in table.texts("Time")):
        return table.times("Time", zone=source.timezone or broker.EASTERN, order="mdy")
    if source.date is None:
        raise invalid(
            f"{source.name} is one day of DAS Trader's fills, and has no date. Give date, like 2026-03-02.",
            {"date": None},
        )
    return on_days(table, "Time", [source.date] * len(table.rows))
