"""The deals of a MetaTrader 5 terminal, as sync saves them."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from ....model.account import Transfer, TransferKind
from ....model.fill import ZERO, Fill
from ....model.statement import Charge, Execution, Statement
from ...parsing import broker, records
from ...parsing.source import Source
from ...parsing.table import Table
from ._metatrader import balance_row, levels

BUY, SELL = "0", "1"
TRANSFERS = ("2", "5", "6")
"""Balance, correction and bonus."""
INCOME: dict[str, TransferKind] = {"12": "interest", "15": "dividend", "16": "dividend", "17": "withholding"}
NOT_BOOKED = ("3", "13", "14")
"""Credit, and cancelled deals."""
EFFECTS: dict[str, Literal["open", "close"]] = {"0": "open", "1": "close", "3": "close"}
"""By entry. 2 is a reversal."""


def identify(source: Source) -> bool:
    return records.is_synced(source, "mt5")


def extract(source: Source) -> Statement:
    saved, deals = records.synced(source)
    statement = Statement(format="mt5-deals", account=f"MT5 {saved.get('number')}", currency=saved.get("currency"))
    why = "a credit or a cancelled deal (type {})"
    table = broker.keep(
        records.table(source, deals), "type", lambda kind: kind not in NOT_BOOKED, why, statement.skipped
    )
    trades, others = table.split("type", (BUY, SELL).__contains__)
    statement.executions = broker.in_sequence(_executions(trades))
    texts = map(others.texts, ("type", "symbol", "comment", "ticket"))
    columns = _times(others), others.amounts("profit"), _costs(others), *texts
    for time, profit, costs, kind, symbol, comment, id in zip(*columns, strict=True):
        if kind in TRANSFERS:
            statement.transfers.append(balance_row(time, profit - costs, comment, id))
        elif kind in INCOME:
            payer = symbol.upper() or None
            statement.transfers.append(Transfer(time, profit - costs, None, comment[:200], id, INCOME[kind], payer))
        else:
            statement.charges.append(Charge(time, symbol.upper() or None, costs - profit, id=id))
    return statement


def _times(table: Table) -> list[datetime]:
    """A deal's time is the broker's wall clock, counted as if it were UTC."""
    return table.times("time", [time.replace(tzinfo=None).isoformat() for time in table.times("time")])


def _costs(table: Table) -> list[Decimal]:
    columns = map(table.numbers, ("commission", "swap", "fee"))
    return [ZERO - sum(part or ZERO for part in parts) for parts in zip(*columns, strict=True)]


def _executions(table: Table) -> list[Execution]:
    texts = map(table.texts, ("type", "entry", "ticket", "position_id"))
    amounts: tuple[Any, ...] = (
        *map(table.amounts, ("volume", "price", "profit")),
        _costs(table),
        *map(table.numbers, ("sl", "tp")),
    )
    executions = []
    for values in zip(broker.names(table, "symbol"), _times(table), *texts, *amounts, strict=True):
        symbol, time, kind, entry, id, position, volume, price, profit, fees, stop, target = values
        effect = EFFECTS.get(entry)
        planned = levels(stop_price=stop if stop and (stop < price) == (kind == BUY) else None, target_price=target)
        fill = Fill(time, "buy" if kind == BUY else "sell", volume, price, fees, profit, id)
        details = planned if planned and effect != "close" else None
        executions.append(Execution(symbol=symbol, fill=fill, effect=effect, position=position, details=details))
    return executions
