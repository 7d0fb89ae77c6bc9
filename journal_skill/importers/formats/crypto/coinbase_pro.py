"""Coinbase Pro's report of fills."""

from dataclasses import replace
from datetime import UTC

from ....model.fill import Fill
from ....model.statement import StatedCash, Statement
from ...parsing import broker
from ...parsing.source import Source
from . import _coins as coins

HEADINGS = ("trade id", "product", "side", "created at", "size", "size unit", "price", "fee")


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    table = source.table(*HEADINGS)
    assert table
    statement = Statement(format="coinbase-pro-csv", account="Coinbase Pro")
    times = coins.times(table, "created at", table.texts("created at"), source.timezone or UTC)
    figures = broker.sizes(table, "size"), table.amounts("price"), table.numbers("fee")
    columns = (
        broker.names(table, "product"),
        table.texts("portfolio"),
        table.numbers("total"),
        broker.ids(table, "trade id"),
    )
    fills = zip(times, broker.sides(table, "side"), *figures, strict=True)
    for values, product, portfolio, total, id in zip(fills, *columns, strict=True):
        base, _, quote = product.partition("-")
        account = None if portfolio in ("", "default") else f"Coinbase Pro {portfolio[:40]}"
        statement.executions.append(replace(coins.spot(base, quote, Fill(*values, id=id)), account=account))
        if total is not None:
            statement.stated.cash.append(StatedCash(symbol=base + quote, amount=total, currency=quote))
    statement.executions = broker.in_sequence(statement.executions)
    statement.notes += coins.on_several_pairs(statement.executions)
    return statement
