"""Putting a ledger's lines into a statement."""

from collections.abc import Sequence
from typing import get_args

from ...model.account import Transfer, TransferKind
from ...model.statement import Charge, Execution, Skipped, StatedCash, Statement
from ..parsing.cash import kind_in
from ..parsing.file import File
from . import events, fills, holdings
from .lines import Line

KINDS: dict[str, TransferKind] = {kind: kind for kind in get_args(TransferKind)}
SWEEPS = "money-market sweeps"
HOLDINGS = frozenset({*fills.TRADING, "removal", "split", "exchange", "in kind"})


def book(source: File, lines: Sequence[Line], statement: Statement, *, all_fees: bool = True) -> Statement:
    """`all_fees`: the ledger lists every fee. If not, what lies between a price and its amount is one."""
    lines = events.without_cancelled(lines, statement.skipped)
    for line in lines:
        _settle(source, line)
    exchanged, left = events.exchanges(lines)
    lines = [*(line for line in lines if line.meaning != "exchange"), *left]
    made: list[Execution] = []
    for line in lines:
        if line.meaning in fills.TRADING:
            made.append(fills.traded(line, all_fees=all_fees))
            if (cash := fills.cash_of(line)) is not None:
                statement.stated.cash.append(StatedCash(symbol=line.symbol, amount=cash, currency=line.currency))
        elif line.meaning not in HOLDINGS:
            _pay(line, statement)
    removed = list(events.removals(lines))
    statement.stated.cash += _settlements(lines, {row.symbol for row in statement.stated.cash})
    everything = [*events.splits(lines), *made, *removed, *events.transfers_in_kind(lines), *exchanged]
    in_order = holdings.net_off_openings(holdings.shorts_first(everything))
    statement.executions += holdings.allow_delivered_shorts(in_order, lines)
    if rows := [str(line.row.number) for line in lines if line.meaning in fills.TRADING and fills.is_mispriced(line)]:
        statement.notes.append(
            f"In {len(rows)} row(s), such as {', '.join(rows[:5])}, quantity times price is far from the amount. "
            "The amount was followed."
        )
    return statement


def _settle(source: File, line: Line) -> None:
    """An event with no quantity only moves cash. A trade that lacks a figure stops the import."""
    if line.meaning in ("in kind", "split", "removal") and not line.quantity:
        line.meaning = "cash" if line.meaning == "in kind" else "proceeds"
    if line.meaning in HOLDINGS and line.quantity and not line.symbol:
        raise source.error(line.row, "it has a quantity and no symbol. Fill that in, or export the file again.")
    if line.meaning in fills.TRADING and not (line.quantity and (line.price, line.amount) != (None, None)):
        raise source.error(line.row, "the trade has no quantity or no amount. Export the file again.")
    if line.meaning in fills.TRADING and line.price and line.price < 0 and line.amount is not None:
        raise source.error(line.row, "its price is negative, as if two columns had changed places. Correct that.")


def _settlements(lines: Sequence[Line], traded: set[str]) -> list[StatedCash]:
    return [
        StatedCash(symbol=line.symbol, amount=line.amount, currency=line.currency)
        for line in lines
        if line.meaning == "removal" and line.amount and line.symbol in traded
    ]


def _pay(line: Line, statement: Statement) -> None:
    if line.meaning == "sweep":
        statement.skipped.append(Skipped(line.row.number, "cash that moved within the account"))
        statement.stated.unread_cash += [StatedCash(symbol=SWEEPS, amount=line.amount)] if line.amount else []
    elif not line.amount:
        statement.skipped.append(Skipped(line.row.number, f"it has no amount ({line.action[:60]})"))
    elif line.meaning == "proceeds" and line.symbol:
        statement.charges.append(Charge(line.time, line.symbol, -line.amount, line.currency, account=line.account))
    else:
        note = line.description or line.action
        kind = KINDS.get(line.meaning) or kind_in(f"{line.action} {note}") or "transfer"
        symbol = line.symbol if line.symbol and kind != "transfer" else None
        transfer = Transfer(line.time, line.amount, line.currency, note[:200], line.id, kind, symbol)
        named = statement.transfers_by_account.setdefault(line.account, []) if line.account else statement.transfers
        named.append(transfer)
