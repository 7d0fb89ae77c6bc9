"""TradeStation's trades in shares and options: the Historical Activity Report, and the older download."""

import re
from decimal import Decimal
from typing import Literal

from ....model.consistency import CENT
from ....model.fill import ZERO, Fill
from ....model.instruments.options import coded_option
from ....model.statement import Execution, StatedCash, Statement
from ....model.values import tidy
from ...parsing import broker, cells, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ._daytrading import multiplier_in, tickers

TITLE = "TradeStation Historical Activity Report"
REPORT = ("Date", "Symbol", "CUSIP", "Side", "Quantity", "Price", "Principal", "Net Amount", "Order ID")
DOWNLOAD = ("Account Number", "TradeInd", "Transaction", "Quantity", "Symbol", "Price", "Amount")
SHARES_IN_AN_OPTION = Decimal(100)
SIDES = {"short": "sell", "sellshort": "sell", "cover": "buy", "buytocover": "buy"}


def identify(source: Source) -> bool:
    titled = any(row.cell(0) == TITLE for sheet in source.sheets[:1] for row in sheet[:10])
    return bool(titled or source.table(*REPORT) or source.table(*DOWNLOAD))


def extract(source: Source) -> Statement:
    statement = Statement(format="tradestation-trades", account="TradeStation", currency="USD")
    if table := source.table(*DOWNLOAD):
        _add_download(statement, table)
    elif table := source.table(*REPORT):
        tops = (re.fullmatch(r"Account: *(\w{1,40})", row.cell(0)) for row in source.rows[:10])
        statement.account = next((f"TradeStation {found[1]}" for found in tops if found), statement.account)
        _add_report(statement, table)
    else:
        wanted = "the report of type Trades, for an account in shares and options"
        raise platforms.other_report(source, "TradeStation's report of cash or of futures", wanted)
    return statement


def _effect(words: str) -> Literal["open", "close"] | None:
    return "close" if re.search("close|cover", words) else "open" if re.search("open|short", words) else None


def _add_report(statement: Statement, table: Table) -> None:
    """It has days only, so a day's fills are put in the order of their orders. An option that opens has no Side."""
    columns = (
        tickers(table, "Symbol"),
        table.times("Date", order="mdy"),
        map(cells.key, table.texts("Side")),
        table.amounts("Quantity"),
        broker.sizes(table, "Quantity"),
        table.amounts("Price"),
        table.amounts("Principal"),
        table.amounts("Net Amount"),
        broker.ids(table, "Order ID"),
    )
    for symbol, day, words, signed, size, price, principal, net, id in zip(*columns, strict=True):
        side = broker.side_of(-principal or signed)
        effect = _effect(words) or ("open" if not words and coded_option(symbol) else None)
        statement.executions.append(
            Execution(
                symbol=symbol,
                fill=Fill(day, side, size, price, principal - net, id=id),
                multiplier=multiplier_in(principal, size, price),
                effect=effect,
                maybe_held=side == "sell" and effect is None,
            )
        )
        statement.stated.cash.append(StatedCash(symbol=symbol, amount=net))
    statement.executions = broker.in_sequence(statement.executions)


def _add_download(statement: Statement, table: Table) -> None:
    """It counts options in shares, and Amount has no sign. What Amount rounds away counts as a cost."""
    table = broker.keep(table, "TradeInd", lambda mark: mark == "T", "not a trade (TradeInd {})", statement.skipped)
    actions = [cells.key(text) for text in table.texts("Transaction")]
    columns = (
        platforms.accounts(table, "Account Number"),
        tickers(table, "Symbol"),
        table.times(("Activity Time", "TD"), zone=table.source.timezone or broker.EASTERN, order="mdy"),
        broker.sides(table, "Transaction", [SIDES.get(action, action) for action in actions]),
        broker.sizes(table, "Quantity"),
        table.amounts("Price"),
        table.amounts("Amount"),
        table.numbers("Commission"),
        broker.ids(table, "Order ID"),
        actions,
        table.texts("Type"),
    )
    for account, symbol, time, side, size, price, amount, fee, id, action, type in zip(*columns, strict=True):
        point = SHARES_IN_AN_OPTION if coded_option(symbol) else Decimal(1)
        effect, cash = _effect(action), abs(amount) * (1 if side == "sell" else -1)
        costs, commission = size * price * (1 if side == "sell" else -1) - cash, abs(fee or ZERO)
        statement.executions.append(
            Execution(
                symbol=symbol,
                fill=Fill(
                    time,
                    side,
                    size / point,
                    price,
                    tidy(costs) if abs(costs - commission) < CENT else commission,
                    id=id,
                ),
                multiplier=point,
                effect=effect,
                maybe_held=side == "sell" and effect is None and type.lower() != "short",
                account=account and f"TradeStation {account}",
            )
        )
        statement.stated.cash.append(StatedCash(symbol=symbol, amount=cash))
    statement.executions = broker.in_sequence(statement.executions)
