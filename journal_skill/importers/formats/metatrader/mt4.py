"""MetaTrader 4's statement and detailed statement."""

import re
from decimal import Decimal
from itertools import takewhile

from ....model.account import Transfer
from ....model.fill import ZERO
from ....model.instruments.currencies import FIAT
from ....model.statement import ARCHIVED_TRADES, Skipped, Statement
from ....model.trade import DIRECTIONS, Trade
from ...parsing.source import Source
from ...parsing.table import Table
from ._metatrader import SIDES, TIME, amount, balance_row, labelled, levels, looks_like, tables

TICKET, OPENED, TYPE, SIZE, ITEM, ENTRY, STOP, TARGET, CLOSED, EXIT, COMMISSION, TAXES, SWAP, PROFIT = range(14)
ARCHIVED = "PROFIT"
SAVED = re.compile(r"\d{4} \w+ \d\d?, \d\d:\d\d")


def identify(source: Source) -> bool:
    return looks_like(source, OPENED, TYPE) and any(map(_holds_trades, tables(source, OPENED)))


def extract(source: Source) -> Statement:
    number = re.match(r"\d+", labelled(source, "Account|A/C No")) or re.search(r"(?<=Statement: )\d+", source.head)
    statement = Statement(
        format="mt4-statement",
        account=f"MT4 {number[0]}" if number else None,
        currency=_currency(source),
        stated_net=amount(labelled(source, "Closed Trade P/L|Closed P/L")),
    )
    for table in tables(source, OPENED):
        trades, rest = table.split(TYPE, lambda kind: kind.lower() in SIDES)
        transfers, rest = rest.split(TYPE, lambda kind: kind.lower() == "balance")
        statement.trades += _trades(trades)
        statement.transfers += _transfers(transfers)
        statement.skipped += [Skipped(row.number, _why(row.cell(TYPE))) for row in rest.rows]
    _set_archived_apart(statement)
    statement.opening_balance = _opening_balance(source, statement)
    if statement.opening_balance is None:
        statement.notes.append(
            "The statement's Balance is that of the day it was saved, and its rows do not add up to it, so it gives no "
            "starting equity. Save it with All History, or set starting_equity on the account's page."
        )
    if any("last_stop" in trade.extra for trade in statement.trades):
        statement.notes.append(
            "S/L is where the stop stood at the end, so it is kept as last_stop and gives no R. "
            "Set stop_price on a trade whose first stop is known."
        )
    return statement


def _set_archived_apart(statement: Statement) -> None:
    """A broker replaces old trades with their sum. It moves the balance, and as one trade would spoil every average."""
    sums = [trade for trade in statement.trades if _is_archived(trade)]
    if not sums:
        return
    statement.trades = [trade for trade in statement.trades if not _is_archived(trade)]
    statement.transfers += [Transfer(t.began, t.pnl, note=ARCHIVED_TRADES, id=t.id) for t in sums if t.pnl]
    total = sum((trade.pnl or ZERO for trade in sums), ZERO)
    if statement.stated_net is not None:
        statement.stated_net -= total
    statement.notes.append(
        f"Some rows ({len(sums)}), {total:f} in all, are the broker's sums of archived trades. They are in the "
        "statement's Closed P/L. Here they are on the account's page, and move only its equity."
    )


def _is_archived(trade: Trade) -> bool:
    return trade.symbol == ARCHIVED and not trade.entry_price


def _currency(source: Source) -> str | None:
    """In another language, it is the code that follows a label above the trades."""
    if stated := re.match(r"[A-Z]{3,4}\b", labelled(source, "Currency")):
        return stated[0]
    above = takewhile(lambda row: not TIME.match(row.cell(OPENED)), source.rows)
    values = (cell.rpartition(":")[2].strip() for row in above for cell in row.cells if ":" in cell)
    return next((value for value in values if value in FIAT), None)


def _opening_balance(source: Source, statement: Statement) -> Decimal | None:
    """Balance is that of the day on which the statement was saved. Unless the rows add up to it, or reach that
    day, there may be history after the period as well as before it."""
    if (balance := amount(labelled(source, "Balance"))) is None:
        return None
    changes = [(t.closed, t.pnl or ZERO) for t in statement.trades if t.closed] + [
        (t.time, t.amount) for t in statement.transfers
    ]
    opening = balance - sum(change for _, change in changes)
    saved = next((cell for row in source.rows[:5] for cell in row.cells if SAVED.fullmatch(cell)), "")
    reaches = any(saved.startswith(f"{time.year} {time:%B} {time.day},") for time, _ in changes)
    return opening if opening == 0 or (reaches and opening > 0) else None


def _holds_trades(table: Table) -> bool:
    sold = any(row.cell(TYPE).lower() in SIDES and amount(row.cell(SIZE)) for row in table.rows)
    return len(table.header.cells) == PROFIT + 1 and sold and "/" in table.header.cell(STOP)


def _trades(table: Table) -> list[Trade]:
    """An open trade has no close time, and its price and profit are the market's."""
    opens = table.times(OPENED)
    closes = table.moments(CLOSED, [text if TIME.match(text) else "" for text in table.texts(CLOSED)])
    sizes, entries, exits, profits = (table.amounts(at) for at in (SIZE, ENTRY, EXIT, PROFIT))
    stops, targets = table.numbers(STOP), table.numbers(TARGET)
    costs = zip(*(table.numbers(at) for at in (COMMISSION, TAXES, SWAP)), strict=True)
    trades = []
    for n, (row, parts) in enumerate(zip(table.rows, costs, strict=True)):
        fees: Decimal = ZERO - sum(part or ZERO for part in parts)
        trade = Trade(
            id=row.cell(TICKET)[:40],
            status="closed" if closes[n] else "open",
            symbol=table.named(row, ITEM),
            direction=DIRECTIONS[row.cell(TYPE).lower()],
            opened=opens[n],
            closed=closes[n],
            entry_price=entries[n],
            exit_price=exits[n] if closes[n] else None,
            target_price=targets[n] or None,
            quantity=sizes[n],
            fees=fees,
            pnl=profits[n] - fees if closes[n] else None,
            extra=levels(last_stop=stops[n]),
        )
        trades.append(trade)
    return trades


def _transfers(table: Table) -> list[Transfer]:
    amounts = table.amounts(PROFIT, [next(filter(None, row.cells[::-1])) for row in table.rows])
    rows = zip(table.rows, table.times(OPENED), amounts, strict=True)
    return [balance_row(time, value, row.cell(SIZE), row.cell(TICKET)[:40]) for row, time, value in rows]


def _why(kind: str) -> str:
    return f"a {kind[:20]} order that was not filled" if kind.lower().startswith(SIDES) else f"{kind[:20]}, not a trade"
