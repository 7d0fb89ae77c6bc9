"""cTrader's statement, as a web page, a workbook or a CSV. Each row is a deal that closed all or part of a position."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from ....model.account import Transfer
from ....model.errors import invalid
from ....model.fill import ZERO
from ....model.statement import Skipped, StatedBalance, Statement
from ....model.trade import DIRECTIONS, Trade
from ....model.values import tidy
from ...parsing import broker, cash, cells, platforms
from ...parsing.source import Source
from ...parsing.table import Table
from ..metatrader._metatrader import labelled

HEADINGS = ("Symbol", "Opening Direction")
UNIT = r" \(?([A-Z]{3,4}|[$€£])\)?"
ZONE = r"(?: \((UTC ?[-+][\d:]+|UTC)\))?"
IN_THE_NAME = re.compile(r"\b(?:cT_|Demo[ _]|Live[ _])(\d{5,12})")


def identify(source: Source) -> bool:
    return source.table(*HEADINGS) is not None


def extract(source: Source) -> Statement:
    """Net may be given both in dollars and in the currency of the balance."""
    found = platforms.sections(source)
    deals = platforms.own_rows(source.table(*HEADINGS))
    balance = _heading(deals, f"Balance{UNIT}")
    net = (balance and _heading(deals, rf"Net \(?({re.escape(balance[1])})\)?")) or _heading(deals, f"Net{UNIT}")
    if not net or not _heading(deals, f"Closing Time{ZONE}"):
        raise invalid(f"{source.name} lacks Net or Closing Time. Show them in cTrader's History, and export it again.")
    statement = Statement(
        format="ctrader-statement", account=_account(source), currency=_currency(net) or source.currency or "USD"
    )
    deals, totals = deals.split("Opening Direction", bool)
    trades = _trades(deals, net)
    statement.trades = sorted(trades, key=lambda trade: trade.latest_moment)
    statement.stated_net = next((total for total in totals.numbers(net[0]) if total is not None), None)
    if positions := found.get("positions"):
        why = "an open position, which comes in when it is closed"
        statement.skipped += [Skipped(row.number, why) for row in positions.split("Symbol", bool)[0].rows]
    if transactions := found.get("transactions"):
        statement.transfers += _transfers(transactions)
    _add_balances(statement, trades, deals.numbers(f"Balance {net[1]}"))
    return statement


def _heading(table: Table, pattern: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(pattern, name, re.IGNORECASE) for name in table.header.cells)), None)


def _currency(heading: re.Match[str] | None) -> str | None:
    """A bare $ names none."""
    return cells.SIGNS.get(heading[1], heading[1].upper()) if heading and heading[1] != "$" else None


def _account(source: Source) -> str:
    stated = re.match(r"\d{1,12}\b", labelled(source, "Account"))
    named = IN_THE_NAME.search(source.name)
    return f"cTrader {stated[0]}" if stated else f"cTrader {named[1]}" if named else "cTrader"


def _times(table: Table, name: str) -> list[datetime | None]:
    found = _heading(table, f"{name}{ZONE}")
    return table.moments(
        found[0] if found else None, zone=cells.zone(found[1]) if found and found[1] else None, order="dmy"
    )


def _trades(table: Table, net: re.Match[str]) -> list[Trade]:
    """A size is followed by its unit, such as Lots. Commission and swap are negative."""
    size = ("Closing Quantity", "Closing Volume", "Quantity", "Volume")
    columns = (
        table.rows,
        broker.ids(table, ("Deal ID", "ID")),
        broker.names(table, "Symbol"),
        broker.sides(table, "Opening Direction"),
        _times(table, "Opening Time"),
        _times(table, "Closing Time"),
        table.numbers("Entry Price"),
        table.numbers("Closing Price"),
        table.numbers(size, [re.sub(r"\s+[^\d\s]+$", "", text) for text in table.texts(size)]),
        table.amounts(net[0]),
        table.numbers(f"Gross {net[1]}"),
        platforms.added_up(table, ("Commission", "Commissions"), ("Swap", "Swaps")),
    )
    trades = []
    for row, id, symbol, side, opened, closed, entry, exit, quantity, pnl, gross, costs in zip(*columns, strict=True):
        if closed is None:
            raise table.error(row, "Closing Time", "", "and is needed. Fill it in, or remove the row")
        trades.append(
            Trade(
                id=(id or "")[:40],
                status="closed",
                symbol=symbol,
                direction=DIRECTIONS[side],
                opened=opened,
                closed=closed,
                entry_price=entry,
                exit_price=exit,
                quantity=quantity,
                fees=tidy(gross - pnl) if gross is not None else None if costs is None else ZERO - costs,
                pnl=pnl,
            )
        )
    return trades


def _transfers(table: Table) -> Iterator[Transfer]:
    """A dividend is a deposit whose payment type says so."""
    kind = ("Transaction type", "Type")
    table, _ = table.split(kind, bool)
    amount = _heading(table, f"(?:Amount|Gross){UNIT}")
    columns = (
        _times(table, "Time"),
        table.amounts(amount[0] if amount else "Amount"),
        table.texts(kind),
        table.texts("Payment type"),
        table.texts("Note"),
        table.texts("ID"),
    )
    for row, time, value, type, payment, note, id in zip(table.rows, *columns, strict=True):
        if time is None:
            raise table.error(row, "Time", "", "and is needed. Show it in cTrader's Transactions, and export again")
        signed = -abs(value) if type.lower().startswith("withdraw") else value
        what = cash.kind_in(payment) or cash.kind_in(note) or "transfer"
        yield Transfer(time, signed, _currency(amount), note=(note or type)[:200], id=id[:40] or None, kind=what)


def _add_balances(statement: Statement, trades: list[Trade], balances: list[Decimal | None]) -> None:
    """Each deal shows the balance after it."""
    steps = [
        (t.closed, t.id, t.pnl or ZERO, after)
        for t, after in zip(trades, balances, strict=True)
        if t.closed and after is not None
    ]
    if not steps or len(steps) < len(trades):
        return
    (began, _, result, first), (ended, _, _, last) = min(steps), max(steps)
    opening = first - result - sum(t.amount for t in statement.transfers if t.time < began)
    closing = last + sum(t.amount for t in statement.transfers if t.time > ended)
    statement.opening_balance = opening
    statement.stated.balances.append(StatedBalance(opening=opening, closing=closing, pays_in_full=False))
