"""The SQLite database of the Freqtrade bot. Each row of `trades` is a position, and `orders` has its fills."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from ....model.errors import JournalError
from ....model.fill import ZERO, Direction, Fill, entry_side, exit_side, settle
from ....model.statement import Skipped, Statement
from ....model.trade import Trade, with_fills
from ....model.values import tidy
from ...parsing import broker, cells, database, records
from ...parsing.source import Source
from ...parsing.table import Table

ONE = Decimal(1)
KEPT = {"enter_tag": ("enter_tag", "buy_tag"), "exit_reason": ("exit_reason", "sell_reason"), "leverage": ("leverage",)}
"""As properties, from the columns of any version."""


class _Order(NamedTuple):
    time: datetime | None
    side: str
    """buy, sell or stoploss."""
    filled: Decimal
    price: Decimal
    is_simulated: bool


class _Money(NamedTuple):
    entry_rate: Decimal
    """The fee, as a share of the value."""
    exit_rate: Decimal
    funding: Decimal
    """Received, if positive."""
    result: Decimal | None
    """Net, and so far if the trade is open."""


def identify(source: Source) -> bool:
    return {"pair", "fee_open", "open_rate", "stake_amount"} <= database.columns(source, "trades")


def extract(source: Source) -> Statement:
    tables = database.tables(source, "trades", "orders")
    table = records.table(source, tables["trades"])
    orders = _orders(records.table(source, tables.get("orders", [])))
    simulated = any(order.is_simulated for found in orders.values() for order in found) or any(
        text.startswith("dry_run") for text in table.texts("open_order_id")
    )
    statement = Statement(format="freqtrade-sqlite", account="Freqtrade paper" if simulated else "Freqtrade")
    for row, id, trade, money in zip(table.rows, table.texts("id"), _trades(table), _money(table), strict=True):
        if trade.quantity and (trade.status == "closed" or not orders[id] or any(order.filled for order in orders[id])):
            statement.trades.append(_with_result(trade, _fills(trade, orders[id], money), money))
        else:
            statement.skipped.append(Skipped(row.number, "its order has not been filled"))
    if simulated:
        statement.notes.append("These are a dry run's trades, so their account is named as a paper account.")
    return statement


def _orders(table: Table) -> dict[str, list[_Order]]:
    """By the id of their trade. A fee in the coin is not in what was received."""
    times = zip(*(table.moments(column, zone=UTC) for column in ("order_filled_date", "order_date")), strict=True)
    figures = zip(*map(table.numbers, ("filled", "ft_fee_base", "average", "price")), strict=True)
    texts = map(table.texts, ("ft_trade_id", "ft_order_side", "order_id"))
    found = defaultdict(list)
    for (done, placed), (filled, fee, average, price), trade, side, id in zip(times, figures, *texts, strict=True):
        received = (filled or ZERO) - (fee or ZERO)
        found[trade].append(_Order(done or placed, side, received, average or price or ZERO, id.startswith("dry_run")))
    return found


def _trades(table: Table) -> Iterator[Trade]:
    """As their rows have them, before their fills."""
    times = zip(table.times("open_date", zone=UTC), table.moments("close_date", zone=UTC), strict=True)
    figures = zip(*map(table.numbers, ("amount", "open_rate", "close_rate", "initial_stop_loss")), strict=True)
    texts = zip(*map(table.texts, ("id", "is_open", "is_short", "strategy")), strict=True)
    kept = zip(*map(table.texts, KEPT.values()), strict=True)
    for pair, (opened, closed), (size, entry, exit, stop), (id, is_open, is_short, strategy), extra in zip(
        broker.names(table, "pair"), times, figures, texts, kept, strict=True
    ):
        market, _, settled_in = pair.partition(":")
        yield Trade(
            id=f"{opened.date()}-freqtrade-{opened:%H%M%S}-{cells.key(id)}",
            status="open" if is_open == "1" or not (closed and exit) else "closed",
            symbol=market.replace("/", ""),
            direction="short" if is_short == "1" else "long",
            strategy=cells.line(strategy) or None,
            opened=opened.replace(microsecond=0),
            closed=closed and closed.replace(microsecond=0),
            entry_price=entry,
            exit_price=exit,
            stop_price=stop or None,
            quantity=size if entry else None,
            multiplier=ONE,
            currency=settled_in or market.partition("/")[2] or None,
            extra={name: cells.line(text) for name, text in zip(KEPT, extra, strict=True) if text},
        )


def _money(table: Table) -> Iterator[_Money]:
    names = ("fee_open", "fee_close", "funding_fees", "close_profit_abs", "realized_profit")
    columns = zip(*map(table.numbers, names), strict=True)
    for is_open, (entry, exit, funding, closed, so_far) in zip(table.texts("is_open"), columns, strict=True):
        yield _Money(entry or ZERO, exit or ZERO, funding or ZERO, so_far if is_open == "1" else closed)


def _fills(trade: Trade, orders: list[_Order], money: _Money) -> list[Fill]:
    """The orders, where they add up to the trade. Older versions keep none, and the row then gives the two."""
    direction: Direction = trade.direction or "long"

    def fill(time: datetime | None, enters: bool, quantity: Decimal | None, price: Decimal | None) -> Fill:
        assert quantity and price
        fee = tidy(quantity * price * (money.entry_rate if enters else money.exit_rate))
        moment = max(time or trade.began, trade.began).replace(microsecond=0)
        return Fill(moment, entry_side(direction) if enters else exit_side(direction), quantity, price, fee)

    filled = (order for order in orders if order.filled > 0 and order.price)
    fills = [fill(order.time, order.side == entry_side(direction), order.filled, order.price) for order in filled]
    fills.sort(key=lambda each: each.time)
    if (
        fills
        and fills[0].side == entry_side(direction)
        and _held(fills) == (trade.quantity if trade.status == "open" else 0)
    ):
        return [replace(fills[0], time=trade.began), *fills[1:]]
    entry = fill(trade.opened, True, trade.quantity, trade.entry_price)
    return [entry] if trade.status == "open" else [entry, fill(trade.closed, False, trade.quantity, trade.exit_price)]


def _held(fills: list[Fill]) -> Decimal | None:
    try:
        return settle(fills, ONE).steps[-1].held
    except JournalError:  # more was sold than bought
        return None


def _with_result(trade: Trade, fills: list[Fill], money: _Money) -> Trade:
    """The bot's result outranks our arithmetic, so the last exit takes whatever lies between them."""
    exits = [at for at, fill in enumerate(fills) if fill.side != fills[0].side]
    if exits and money.result is not None:
        last = fills[exits[-1]]
        last = replace(last, fees=tidy((last.fees or ZERO) - money.funding)) if trade.status == "closed" else last
        fills[exits[-1]] = replace(last, profit=ZERO)
        without = settle(fills, ONE).steps[-1].realised or ZERO
        fills[exits[-1]] = replace(last, profit=tidy(money.result - without))
    return with_fills(trade, tuple(fills))
