"""Bybit's trade history, of contracts and of spot pairs: its CSV files, and what sync saves."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from typing import Literal

from ....model.errors import invalid
from ....model.fill import Fill, Side
from ....model.statement import Charge, Execution, Statement
from ...parsing import broker, cells, records, symbols
from ...parsing.source import Source
from ...parsing.table import Table
from . import _coins as coins

CONTRACTS, SPOT = ("Filled Type", "Filled Price", "Direction"), ("Spot Pairs", "Filled Price", "Direction")
CLOSED_PNL = ("Contracts", "Entry Price", "Exit Type", "Qty")
SYMBOL, KIND = ("Contracts", "Market", "Spot Pairs", "symbol"), ("Filled Type", "execType")
QUANTITY, PRICE = ("Filled Qty", "Filled Quantity", "execQty"), ("Filled Price", "execPrice")
FEE, FEE_ASSET = ("Fees Paid", "Trading Fee", "Fees", "execFee"), ("feeCoin", "Fee Currency")
ID = ("Transaction ID", "Trasaction ID", "execId")  # sic
LINEAR = re.compile(r"\w+?(?:(?P<usdt>USDT)(?:-\d+[A-Z]{3}\d\d)?|PERP|USDC|-\d+[A-Z]{3}\d\d)", re.IGNORECASE)
DIRECTIONS: dict[str, tuple[Side, Literal["open", "close"]]] = {
    "open long": ("buy", "open"), "close long": ("sell", "close"),
    "open short": ("sell", "open"), "close short": ("buy", "close"),
}  # fmt: skip


def identify(source: Source) -> bool:
    synced = any(records.is_synced(source, f"bybit-{market}") for market in ("spot", "futures"))
    return synced or bool(_table(source) or source.table(*CLOSED_PNL))


def extract(source: Source) -> Statement:
    if source.table(*CLOSED_PNL):
        raise invalid(f"{source.name} is Bybit's Closed P&L, which has no fills. Export Trade History.")
    table = _table(source) or records.table(source, sorted(records.synced(source)[1], key=_sequence, reverse=True))
    kind = "json" if source.kind == "json" else "csv"
    if table.has("Spot Pairs") or records.is_synced(source, "bybit-spot"):
        statement = Statement(format=f"bybit-spot-{kind}", account="Bybit spot")
        table = broker.keep(table, SYMBOL, symbols.pair, "the currency of {} is not known", statement.skipped)
        statement.executions = _with_splits(table, _spot(table), statement)
        statement.notes += coins.on_several_pairs(statement.executions)
        return statement
    statement = Statement(format=f"bybit-derivatives-{kind}", account="Bybit")
    why = "{} is an option or an inverse contract, which are not read"
    table = broker.keep(table, SYMBOL, LINEAR.fullmatch, why, statement.skipped)
    why = "a session's settlement, which leaves the result of the trade as it is"
    table = broker.keep(table, KIND, lambda kind: "settle" not in kind.lower(), why, statement.skipped)
    funding, table = table.split(KIND, lambda kind: "funding" in kind.lower())
    columns = broker.names(funding, SYMBOL), funding.amounts(FEE), *_times_and_ids(funding)
    statement.charges = [
        Charge(time, name, fee, _settled_in(name), id) for name, fee, time, id in zip(*columns, strict=True)
    ]
    statement.executions = _with_splits(table, _contracts(table), statement)
    return statement


def _with_splits(table: Table, executions: list[Execution], statement: Statement) -> list[Execution]:
    """Oldest first. A corporate action adds or takes the units of a split, and buys nothing."""
    marked = [
        replace(execution, split=True, effect=None) if cells.key(kind) == "corporateaction" else execution
        for execution, kind in zip(executions, table.texts(KIND), strict=True)
    ]
    for symbol in sorted({execution.symbol for execution in marked if execution.split}):
        statement.notes.append(f"{symbol} was split, and its fills are restated. Compare its size with Bybit's.")
    return broker.net_splits(broker.oldest_first(marked))


def _table(source: Source) -> Table | None:
    return source.table(*CONTRACTS) or source.table(*SPOT)


def _sequence(record: dict[str, object]) -> tuple[str, ...]:
    """The API does not order the fills of one instant."""
    return tuple(str(record.get(name, "")).zfill(20) for name in ("execTime", "seq", "execId"))


def _settled_in(name: str) -> str:
    return "USDT" if "USDT" in name else "USDC"


def _times_and_ids(table: Table) -> tuple[list[datetime], list[str | None]]:
    """Files give only the last eight characters of an id, so the day is added to keep it unique."""
    heading = coins.time_heading(table)
    stamps = [re.sub(r"^(\d\d?:[\d:]+) (.+)", r"\2 \1", text) for text in table.texts(heading)]
    times = coins.times(table, heading, stamps, table.source.timezone or UTC)
    ids = zip(times, broker.ids(table, ID), strict=True)
    return times, [id and f"{time.astimezone(UTC):%y%m%d}-{id[-8:].zfill(8)}" for time, id in ids]


def _contracts(table: Table) -> list[Execution]:
    side_column = ("Direction", "side")
    columns = (
        broker.names(table, SYMBOL),
        table.texts(side_column),
        broker.sizes(table, QUANTITY),
        table.amounts(PRICE),
        table.numbers(FEE),
        table.texts(FEE_ASSET),
        table.numbers("closedSize"),
        *_times_and_ids(table),
    )
    executions = []
    for row, values in zip(table.rows, zip(*columns, strict=True), strict=True):
        name, direction, quantity, price, fee, asset, closed, time, id = values
        side, effect = DIRECTIONS.get(direction.lower()) or (broker.SIDES.get(direction.lower()), None)
        if side is None:
            raise table.error(row, side_column, direction, "which is neither buy nor sell. Correct it")
        if closed is not None:
            effect = "open" if not closed else "close" if closed == quantity else None
        fill = Fill(time, side, quantity, price, id=id)
        execution = Execution(symbol=name, fill=fill, currency=_settled_in(name), multiplier=Decimal(1), effect=effect)
        executions.append(coins.paying(execution, fee, asset.upper()))
    return executions


def _spot(table: Table) -> list[Execution]:
    """Where no asset is named, a fee is taken from what is received, and a rebate is paid in what is given."""
    pairs = [symbols.pair(name) or ("", "") for name in broker.names(table, SYMBOL)]
    sizes, prices, fees = (coins.with_units(table, column, pairs) for column in (QUANTITY, PRICE, FEE))
    columns = (
        pairs,
        broker.sides(table, ("Direction", "side")),
        broker.sizes(table, QUANTITY, sizes.figures),
        table.amounts(PRICE, prices.figures),
        table.numbers(FEE, fees.figures),
        table.numbers("ExecFeeV2" if table.has("Spot Pairs") else None),
        [asset or unit for asset, unit in zip(table.texts(FEE_ASSET), fees.units, strict=True)],
        *_times_and_ids(table),
    )
    executions = []
    for (base, quote), side, quantity, price, fee, newer_fee, asset, time, id in zip(*columns, strict=True):
        fee = newer_fee or fee
        fill = Fill(time, side, quantity, price, id=id)
        execution = Execution(symbol=base + quote, fill=fill, currency=quote, spot=True, position="spot")
        usual = base if (side == "buy") == (fee is None or fee >= 0) else quote
        executions.append(coins.paying(execution, fee, asset.upper().strip("-") or usual, base))
    return executions
