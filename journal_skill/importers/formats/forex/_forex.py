"""What the histories that websites keep of MetaTrader accounts have in common."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ....model.consistency import CENT
from ....model.errors import invalid
from ....model.fill import ZERO
from ....model.instruments.instrument import FOREX
from ....model.statement import StatedResult, Statement
from ....model.trade import DIRECTIONS, Trade
from ....model.values import tidy
from ...parsing import broker, platforms
from ...parsing.cells import Order
from ...parsing.source import Source
from ...parsing.table import Column, Table
from ..metatrader._metatrader import levels

LOT_SIZES = (100, 5_000, 100_000)
"""Of gold, silver and a currency."""


class Columns(NamedTuple):
    opened: Column
    closed: Column
    side: Column
    size: Column
    entry_price: Column
    exit_price: Column
    profit_is_net: bool
    order: Order | None = None


def add_tickets(statement: Statement, table: Table, at: Columns) -> None:
    """A ticket with no close time is open, and its profit is the market's. Costs are negative. The stop is where it
    stood at the end, so it gives no R."""
    closes = table.moments(at.closed, order=at.order)
    columns = (
        broker.ids(table, "Ticket"),
        broker.names(table, "Symbol"),
        broker.sides(table, at.side),
        table.times(at.opened, order=at.order),
        closes,
        broker.sizes(table, at.size),
        table.amounts(at.entry_price),
        table.numbers(at.exit_price),
        table.numbers("S/L"),
        table.numbers("T/P"),
        platforms.added_up(table, "Commission", "Swap"),
        table.numbers("Profit"),
    )
    for id, symbol, side, opened, closed, size, entry, exit, stop, target, costs, profit in zip(*columns, strict=True):
        fees = tidy(ZERO - (costs or ZERO))
        net = tidy((profit or ZERO) - (ZERO if at.profit_is_net else fees))
        statement.trades.append(
            Trade(
                id=(id or "")[:40],
                status="closed" if closed else "open",
                symbol=symbol,
                direction=DIRECTIONS[side],
                opened=opened,
                closed=closed,
                entry_price=entry,
                exit_price=exit if closed else None,
                target_price=target or None,
                quantity=size,
                fees=fees,
                pnl=net if closed else None,
                extra=levels(last_stop=stop),
            )
        )
        statement.stated.results += [StatedResult(symbol=symbol, amount=net)] if closed else []


def currency_of(source: Source, trades: Sequence[Trade]) -> str:
    """Only a pair that is priced in the account's currency makes just what its prices say."""
    if source.currency:
        return source.currency
    fits: dict[str, list[bool]] = defaultdict(list)
    for trade in trades:
        gross = (trade.pnl or ZERO) + (trade.fees or ZERO)
        if (pair := FOREX.fullmatch(trade.symbol)) and trade.move and trade.quantity and abs(gross) >= 1:
            misses = (abs(trade.move * trade.quantity * lot - gross) for lot in LOT_SIZES)
            fits[pair["quote"]].append(min(misses) < CENT + abs(gross) / Decimal(10_000))
    proven = [quote for quote, tests in fits.items() if sum(tests) > 0.8 * len(tests)]
    if len(proven) != 1:
        raise invalid(
            f"{source.name} does not show its account's currency. Give currency, such as USD.", {"currency": None}
        )
    return proven[0]
