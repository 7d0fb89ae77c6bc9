"""What an Interactive Brokers report says of its own results and positions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal

from ....model.fill import ZERO
from ....model.instruments.instrument import instrument
from ....model.statement import Execution, StatedCash, StatedPosition, StatedResult, Statement
from ...parsing import broker
from ...parsing.table import Table
from . import _ibkr as ibkr
from ._ibkr import TradeRow
from ._ibkr_events import DELIVERY

WASH_SALE = frozenset({"LD", "W"})


def add_results(statement: Statement, read: list[TradeRow], otherwise: str | None = None) -> None:
    """`otherwise` is the reason for a difference that no row explains, if there is one."""
    reasons = {instrument(each.execution.symbol).underlying: why for each in read if (why := _reason(each))}
    for each in read if any(each.realised for each in read) else ():
        symbol, currency = each.execution.symbol, each.execution.currency
        if each.realised is not None:
            why = reasons.get(instrument(symbol).underlying, otherwise)
            stated = StatedResult(symbol=symbol, amount=each.realised, currency=currency, differs_because=why)
            statement.stated.results.append(stated)


def _reason(each: TradeRow) -> str | None:
    if each.codes & DELIVERY:
        return "as IBKR counts an assigned option's premium only when its shares are sold"
    if each.codes & WASH_SALE:
        return "as IBKR puts off the loss of a wash sale"
    if each.execution.exchanged_for or each.execution.in_kind:
        return "as IBKR gives a cost of its own to shares that were exchanged or transferred"
    return "as a commission was paid in another currency" if each.execution.other_fee else None


def add_cash(statement: Statement, read: list[TradeRow]) -> None:
    """Of the symbols whose every fill has its proceeds. A Flex report may give them with either sign."""
    unpriced = {each.execution.symbol for each in read if not each.cash and each.execution.fill.price}
    for each in read:
        symbol, currency, fill = each.execution.symbol, each.execution.currency, each.execution.fill
        if each.cash is not None and symbol not in unpriced and not each.execution.exchanged_for:
            proceeds = abs(each.cash) * (1 if (fill.side == "sell") == (fill.price >= 0) else -1)
            amount = proceeds - (fill.fees or ZERO)
            statement.stated.cash.append(StatedCash(symbol=symbol, amount=amount, currency=currency))


def add_positions(statement: Statement, tables: Iterable[Table], listed: Mapping[str, ibkr.Listing]) -> None:
    """They also show what was held before the file began, of which IBKR sells the oldest first."""
    statement.stated.positions = []
    for table in tables:
        levels = ("DataDiscriminator", "LevelOfDetail")
        summed = "summary" in map(str.lower, table.texts(levels))
        table = table.split(levels, lambda level: level.lower() == "summary")[0] if summed else table
        table = table.split("Symbol", bool)[0]
        columns = broker.names(table, "Symbol"), table.texts("Description"), table.numbers(("Quantity", "position"))
        for name, description, quantity in zip(*columns, strict=True):
            symbol = listed[name].symbol if name in listed else ibkr.symbol(name, description)
            statement.stated.positions.append(StatedPosition(symbol=symbol, quantity=quantity or ZERO))
    if len({each.account for each in statement.executions}) == 1:
        statement.executions = _with_holdings(statement.executions, statement.stated.positions)


def _with_holdings(executions: list[Execution], positions: list[StatedPosition]) -> list[Execution]:
    """Counted back from the end."""
    held: dict[str, Decimal] = defaultdict(Decimal)
    for position in positions:
        held[position.symbol] += position.quantity
    before = []
    for each in reversed(executions):
        held[each.symbol] -= each.fill.quantity if each.fill.side == "buy" else -each.fill.quantity
        before.append(abs(held[each.symbol]))
    return [
        replace(each, held_before=quantity) if held[each.symbol] and each.net_realised is not None else each
        for each, quantity in zip(executions, reversed(before), strict=True)
    ]
