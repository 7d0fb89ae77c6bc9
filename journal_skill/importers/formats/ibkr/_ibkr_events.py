"""Interactive Brokers' corporate actions, transfers of shares, and options that deliver them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ....model.fill import ZERO, Fill
from ....model.instruments.options import coded_option
from ....model.statement import Charge, Execution, Skipped, Statement
from ....model.values import tidy
from ...parsing import broker, symbols
from ...parsing.table import Table
from . import _ibkr as ibkr
from ._ibkr import TradeRow

ACTION = re.compile(r"(?P<of>.+?)(?:\.OLD)? ?\(\w+\) (?P<split>SPLIT)?")
OWN_SYMBOL = re.compile(r"(?P<action>.*)\((?:\d{14})?(?P<symbol>[^(),]+?)(?:\.OLD)?, .*, \w+\)$")
"""A description ends in the symbol, name and ISIN of the shares that its row moves."""
DELIVERY = frozenset({"A", "Ex"})


def corporate_actions(table: Table, statement: Statement) -> list[TradeRow]:
    """Splits, shares that become others, and shares that are taken for cash."""
    table = table.split("Description", bool)[0]
    columns = table.texts("Description"), ibkr.times(table), table.numbers("Quantity"), table.numbers("Proceeds")
    more = table.numbers(ibkr.REALISED), ibkr.currencies(table), table.texts(ibkr.ACCOUNT)
    actions: dict[object, list[tuple[str, TradeRow]]] = defaultdict(list)
    for row, text, time, size, cash, realised, currency, account in zip(table.rows, *columns, *more, strict=True):
        found, own = ACTION.match(text[:300].upper()), OWN_SYMBOL.match(text[:300].upper())
        if not (found and size and (own or found["split"] or cash)):
            statement.skipped.append(Skipped(row.number, f"a corporate action that is not followed ({text[:80]})"))
            continue
        execution = Execution(
            symbol=symbols.share(found["of"]),
            fill=Fill(time, broker.side_of(size), abs(size), tidy(abs((cash or ZERO) / size)), ZERO),
            currency=currency or None,
            multiplier=Decimal(1),
            effect="close" if cash else None,
            split=bool(found["split"]) and not cash,
            net_realised=realised or None,
        )
        half = symbols.share(own["symbol"]) if own else execution.symbol
        made = TradeRow(row.number, account, execution, cash=cash, realised=realised)
        actions[account, time, own["action"] if own else text].append((half, made))
    return [each for halves in actions.values() for each in _action(halves, statement)]


def _action(halves: list[tuple[str, TradeRow]], statement: Statement) -> Iterator[TradeRow]:
    """One action's rows, each with the symbol that it moves."""
    paired = len(halves) == 2 and len({each.execution.fill.side for _, each in halves}) == 2
    exchanged = paired and (halves[0][0] != halves[1][0] or not halves[0][1].execution.split)
    for at, (symbol, each) in enumerate(halves):
        execution, other = each.execution, halves[at - 1][0]
        if exchanged:
            fill = replace(execution.fill, price=ZERO)
            half = Execution(symbol=symbol, fill=fill, currency=execution.currency, exchanged_for=other)
            yield TradeRow(each.row, each.account, half, realised=each.realised)
            if each.cash:
                account = ibkr.account_name(each.account) if each.account else None
                statement.charges.append(Charge(fill.time, other, -each.cash, execution.currency, account=account))
        elif execution.split or each.cash:
            yield each._replace(cash=None)
        elif execution.fill.side == "sell" and each.realised:
            yield each._replace(execution=replace(execution, effect="close"))  # it has become worthless
        else:
            yield each._replace(execution=replace(execution, symbol=symbol, in_kind=True), realised=None)


def transfers(table: Table, skipped: list[Skipped]) -> list[TradeRow]:
    """Of positions, from or to another account."""
    size = ("Qty", "Quantity")
    table = broker.keep(table, size, lambda text: text.strip("-0.,"), "a transfer that moves no shares", skipped)
    texts = broker.names(table, "Symbol"), table.texts("Direction"), ibkr.currencies(table), table.texts(ibkr.ACCOUNT)
    read = []
    for row, time, quantity, *rest in zip(table.rows, ibkr.times(table), table.amounts(size), *texts, strict=True):
        name, direction, currency, account = rest
        leaving = quantity < 0 or (direction.upper() == "OUT" and not coded_option(ibkr.symbol(name)))
        fill = Fill(time, "sell" if leaving else "buy", abs(quantity), ZERO, ZERO)
        execution = Execution(symbol=ibkr.symbol(name), fill=fill, currency=currency or None, in_kind=True)
        read.append(TradeRow(row.number, account, execution))
    return read


def with_premiums(read: list[TradeRow]) -> list[TradeRow]:
    """IBKR gives an option that delivers shares no result, and counts its premium in theirs. Here each has its own."""
    premiums: dict[object, list[TradeRow]] = defaultdict(list)
    for each in filter(_delivers, read):
        option = coded_option(each.execution.symbol)
        assert option
        premiums[each.account, option.underlying, option.strike, each.execution.fill.time.date()].append(each)
    return [_with_premium(each, premiums) if premiums and each.codes & DELIVERY else each for each in read]


def _delivers(each: TradeRow) -> bool:
    unpaid = each.basis and not each.realised and not each.execution.fill.price
    return bool(each.codes & DELIVERY and unpaid and coded_option(each.execution.symbol))


def _with_premium(each: TradeRow, premiums: dict[object, list[TradeRow]]) -> TradeRow:
    execution, fill = each.execution, each.execution.fill
    if _delivers(each):
        return each._replace(execution=replace(execution, net_realised=each.basis))
    options = premiums.get((each.account, execution.symbol, fill.price, fill.time.date()))
    if not options or execution.net_realised is None:
        return each
    shares = sum(option.execution.fill.quantity * (option.execution.multiplier or 100) for option in options)
    premium = sum((option.basis or ZERO for option in options), ZERO) * min(fill.quantity / shares, Decimal(1))
    return each._replace(execution=replace(execution, net_realised=tidy(execution.net_realised - premium)))
