"""Tradovate's reports: Performance and Position History pair each buy with a sale; Fills and Orders list them."""

from dataclasses import replace
from decimal import Decimal

from ....model.fill import Fill, Side
from ....model.statement import Execution, Statement
from ....model.values import tidy
from ...parsing import broker, platforms
from ...parsing.source import Source
from ...parsing.table import Table

PAIRS = ("buyFillId", "sellFillId", "buyPrice", "sellPrice")
RESULT = ("pnl", "P/L")
LIST = ("B/S", "Contract", "Product")
CASH = ("Transaction ID", "Delta", "Cash Change Type")
LEGS: dict[Side, str] = {"buy": "boughtTimestamp", "sell": "soldTimestamp"}


def identify(source: Source) -> bool:
    return bool(source.table(*PAIRS) or source.table(*LIST) or source.table(*CASH))


def extract(source: Source) -> Statement:
    if source.table(*CASH):
        raise platforms.other_report(source, "Tradovate's Cash History", "Performance, and Fills for the commission")
    statement = Statement(format="tradovate-performance-csv", account="Tradovate", currency="USD")
    if table := source.table(*PAIRS):
        why = "an open position, which comes in when it is closed"
        table = broker.keep(table, "buyPrice", lambda price: price[-1:].isdigit(), why, statement.skipped)
        statement.stated_net = sum(table.amounts(RESULT), Decimal(0))
        executions = _paired(table)
    else:
        table = source.table(*LIST)
        assert table
        statement.format = "tradovate-fills-csv"
        if table.has("Status"):
            filled = ("filledQty", "Filled Qty")
            table = broker.keep(table, filled, lambda size: size.strip("0.,"), "not filled", statement.skipped)
        elif table.has("commission"):
            statement.notes.append("The fees are Tradovate's commission: the file has no exchange or clearing fees.")
        executions = _listed(table)
        statement.notes += platforms.note_unless_flat(executions)
    statement.executions = broker.in_sequence(executions)
    return statement


def _paired(table: Table) -> list[Execution]:
    """A fill may be spread over several rows. The result of a row reveals the value of a point."""
    names, sizes = broker.names(table, ("symbol", "Contract")), broker.sizes(table, ("qty", "Paired Qty"))
    prices = {side: table.amounts(f"{side}Price") for side in LEGS}
    moves = [(sold - bought) * size for bought, sold, size in zip(*prices.values(), sizes, strict=True)]
    largest_last = sorted(zip(names, table.amounts(RESULT), moves, strict=True), key=lambda row: abs(row[1]))
    points = {name: tidy(Decimal(f"{pnl / move:.4g}")) for name, pnl, move in largest_last if pnl * move > 0}
    times = {side: table.times(column, order="mdy") for side, column in LEGS.items()}
    closed = [max(pair).date() for pair in zip(*times.values(), strict=True)]
    fills: dict[object, Execution] = {}
    for side in LEGS:
        columns = names, times[side], sizes, prices[side], broker.ids(table, f"{side}FillId"), closed, _accounts(table)
        for name, time, size, price, id, day, account in zip(*columns, strict=True):
            # The part of a fill that is closed on a later day may come in another report.
            fill = Fill(time, side, size, price, id=id and (id if day == time.date() else f"{id}/{day:%m%d}"))
            if known := fills.get(key := (account, name, time, side, price, fill.id)):
                fill = replace(fill, quantity=size + known.fill.quantity)
            fills[key] = Execution(symbol=name, fill=fill, multiplier=points.get(name), account=account)
    return list(fills.values())


def _accounts(table: Table) -> list[str | None]:
    """Performance names none."""
    return [f"Tradovate {name[:40]}" if name else None for name in table.texts("Account")]


def _listed(table: Table) -> list[Execution]:
    """An order's notional value reveals the value of a point."""
    columns = (
        broker.names(table, "Contract"),
        table.times(("Fill Time", "Timestamp"), order="mdy"),
        broker.sides(table, "B/S"),
        broker.sizes(table, ("filledQty", "Filled Qty", "Quantity")),
        table.amounts(("avgPrice", "Avg Fill Price", "Price")),
        table.numbers("commission"),
        broker.ids(table, "Fill ID"),
        _accounts(table),
        table.numbers("Notional Value"),
        table.texts("Currency"),
    )
    return [
        Execution(
            symbol=name,
            fill=Fill(time, side, size, tidy(price), fee, id=id),
            account=account,
            multiplier=tidy(Decimal(f"{abs(value / size / price):.4g}")) if value and price else None,
            currency=currency.upper()[:5] or None,
        )
        for name, time, side, size, price, fee, id, account, value, currency in zip(*columns, strict=True)
    ]
