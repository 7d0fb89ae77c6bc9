"""Binance's trade history, spot and futures: the workbook, the newer CSV files, and what sync saves."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Literal

from ....model.account import Transfer
from ....model.fill import Fill, Side
from ....model.instruments.currencies import QUOTES
from ....model.statement import Charge, Execution, Statement
from ...parsing import broker, cells, records, symbols
from ...parsing.source import Source
from ...parsing.table import Table
from . import _coins as coins

SPOT = (("Market", "Type", "Price", "Amount", "Total", "Fee", "Fee Coin"), ("Pair", "Side", "Price", "Executed", "Fee"),
        ("Pair", "Base Asset", "Quote Asset", "Type", "Price", "Amount", "Fee"))  # fmt: skip
FUTURES = ("Symbol", "Side", "Price", "Quantity", "Fee", "Realized Profit")
SYMBOL, FEE_ASSET = ("Market", "Pair", "Symbol"), ("Fee Coin", "Fee Asset", "commissionAsset")
PROFIT = ("Realized Profit", "realizedPnl")
HOLDING_COSTS = ("FUNDING_FEE", "SPECIAL_FUNDING_FEE", "INSURANCE_CLEAR")
TRANSFERS = ("TRANSFER", "INTERNAL_TRANSFER", "CROSS_COLLATERAL_TRANSFER", "STRATEGY_UMFUTURES_TRANSFER")


def identify(source: Source) -> bool:
    return any(records.is_synced(source, f"binance-{market}") for market in ("spot", "futures")) or bool(_table(source))


def extract(source: Source) -> Statement:
    table = _table(source) or records.table(source, records.synced(source)[1])
    futures = table.has(PROFIT) or records.is_synced(source, "binance-futures")
    kind = "xlsx" if source.kind == "workbook" else source.kind
    statement = Statement(
        format=f"binance-{'futures' if futures else 'spot'}-{kind}", account="Binance futures" if futures else "Binance"
    )
    income, table = table.split("incomeType", bool)
    _income(income, statement)
    table = broker.keep(table, SYMBOL, _pair, "the currency of {} is not known", statement.skipped)
    executions = _executions(table, futures)
    statement.executions = broker.in_sequence(executions)
    statement.notes += coins.on_several_pairs(executions)
    if futures and source.kind != "json":
        statement.notes.append("Binance's trade history has no funding, so the results are before funding.")
    return statement


def _table(source: Source) -> Table | None:
    return next(filter(None, (source.table(*headings) for headings in (*SPOT, FUTURES))), None)


def _pair(symbol: str) -> tuple[str, str] | None:
    """A futures contract may end in _PERP or in its day of delivery."""
    return symbols.pair(re.sub(r"[_ ].*", "", symbol.upper()))


def times(table: Table) -> list[datetime]:
    """The newer files write 26-03-17 for 17 March 2026, and name their zone in the file's name alone."""
    heading, source = coins.time_heading(table), table.source
    newer = cells.key(heading).startswith("time")
    stamps = [f"20{text}" if newer and re.match(r"\d\d-\d\d-\d\d ", text) else text for text in table.texts(heading)]
    named = re.search(r"\(UTC[-+]?([-+][\d:]+)\)|\(UTC\+?(\d+)\)", source.name)
    zone = cells.zone(f"UTC{named[1] or '+' + named[2]}") if named else None
    return coins.times(table, heading, stamps, source.timezone or zone or UTC)


def _executions(table: Table, futures: bool) -> list[Execution]:
    names = broker.names(table, SYMBOL)
    pairs = [_assets(*texts) for texts in zip(names, table.texts("Amount"), table.texts(FEE_ASSET), strict=True)]

    size, cost = ("Executed", "Quantity", "qty", "Amount"), ("Fee", "commission")
    sizes, prices, fees, profits = (coins.with_units(table, column, pairs) for column in (size, "Price", cost, PROFIT))
    sides: list[Side] = ["buy" if text == "true" else "sell" for text in table.texts("isBuyer")]
    columns = (
        times(table),
        sides if table.has("isBuyer") else broker.sides(table, ("Side", "Type")),
        broker.sizes(table, size, sizes.figures),
        table.amounts("Price", prices.figures),
        table.numbers(cost, fees.figures),
        fees.units,
        table.texts(FEE_ASSET),
        table.numbers(PROFIT, profits.figures),
        table.texts("positionSide"),
        broker.ids(table, ("Trade ID", "id")),
    )
    executions = []
    for name, (base, quote), values in zip(names, pairs, zip(*columns, strict=True), strict=True):
        time, side, quantity, price, fee, unit, fee_asset, profit, held, id = values
        inverse = futures and quote == "USD"  # it is settled in the coin, and only Binance's figure gives its result
        position = held.lower() if held.upper() in ("LONG", "SHORT") else None
        effect: Literal["open", "close"] = "open" if (side == "buy") == (position == "long") else "close"
        execution = Execution(
            symbol=name.replace("/", ""),
            fill=Fill(time, side, quantity, price, profit=profit, id=id),
            currency=base if inverse else quote,
            multiplier=None if inverse else Decimal(1),
            effect=effect if position else None,
            position=position if futures else "spot",
            spot=not futures,
        )
        executions.append(coins.paying(execution, fee, fee_asset.upper() or unit, None if futures else base))
    return executions


def _assets(name: str, amount: str, fee_asset: str) -> tuple[str, str]:
    """DOTUSD could be DO in TUSD. The asset of the amount or of the fee settles that, where it is one of the two."""
    pair = _pair(name)
    assert pair
    plain = symbols.pair(name, QUOTES) or pair
    hints = {coins.with_unit(amount, ())[1], fee_asset.upper()}
    return plain if not hints & set(pair) and hints & set(plain) else pair


def _income(table: Table, statement: Statement) -> None:
    kinds = (*HOLDING_COSTS, *TRANSFERS)
    table = broker.keep(table, "incomeType", kinds.__contains__, "not a trade ({})", statement.skipped)
    texts = map(table.texts, ("incomeType", "symbol", "asset", "tranId"))
    for time, amount, kind, symbol, asset, id in zip(times(table), table.amounts("income"), *texts, strict=True):
        if kind in TRANSFERS:
            statement.transfers.append(Transfer(time, amount, asset, id=id))
        else:
            statement.charges.append(Charge(time, symbol or None, -amount, asset, f"{kind.lower()}-{id}"))
