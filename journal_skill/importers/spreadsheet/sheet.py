"""A CSV or workbook that somebody keeps themselves, with a row for each trade or for each fill."""

import re
from collections import Counter

from ...model.errors import JournalError, invalid
from ...model.statement import SHEET, Skipped, Statement
from ..parsing import cells
from ..parsing.cells import Row
from ..parsing.source import Source
from ..parsing.table import Table
from . import headings
from .sheet_columns import Columns
from .sheet_fills import executions, holds_fills
from .sheet_trades import trades

WIDEST = 500
TOTAL = re.compile(r"(grand |net )?(totals?|sum|summe|gesamt)\b", re.IGNORECASE)


def extract(source: Source) -> Statement:
    statement = Statement(format=SHEET)
    return read(_table(source, statement), statement)


def read(table: Table, statement: Statement) -> Statement:
    """Add the table's trades, or its fills, to the statement."""
    roles, own = headings.roles(table, table.source.columns)
    for needed, names in (("symbol", {"symbol"}), ("date", headings.TIMES)):
        if not names & roles.keys():
            raise _lacks(table, needed, "symbol" if needed == "symbol" else "opened")
    columns = Columns(table, roles, own, statement)
    footers = _set_aside(columns)
    if holds_fills(columns):
        statement.executions = executions(columns)
    elif roles.keys() & {"entry_price", "price", "buy_price", "net", "pnl", "gross", "pnl_r"}:
        statement.trades = trades(columns)
        _stated_total(columns, footers)
    else:
        raise _lacks(table, "price or result", "pnl")
    if cells.key(columns.heading("quantity")) == "amount":
        statement.notes.append("Amount was read as the quantity. If it is money, map it to another name with columns.")
    statement.columns = columns.mapping()
    return statement


def _table(source: Source, statement: Statement) -> Table:
    """Under the row that looks most like a header. Other sheets with that header continue it."""
    scored = [(headings.score(sheet[at].cells, source.columns), sheet, at) for sheet, at in source.tops()]
    best, first, at = max(scored, key=lambda found: found[0], default=(0, [], 0))
    if not source.rows:
        what = (
            "is empty"
            if source.kind == "csv"
            else "is not text"
            if source.kind == "binary"
            else "is of no known format"
        )
        raise invalid(f"{source.name} {what}. Export the broker's statement, or a CSV or xlsx of trades or fills.")
    if best < 2:
        start = f" It begins: {', '.join(source.rows[0].cells)[:150]!r}."
        raise invalid(
            f"{source.name} is no statement that is known, and has no header with columns such as symbol, date and "
            f"pnl.{start} Export a CSV or xlsx of trades or fills, or name its columns with columns."
        )
    header = first[at]
    rows: list[Row] = []
    seen: Counter[tuple[str, ...]] = Counter()
    for number, sheet in enumerate(source.sheets, 1):
        start_at = next((n for _, s, n in scored if s is sheet and _filled(s[n]) == _filled(header)), None)
        if start_at is None:
            statement.notes += [f"Sheet {number} has other columns, and was not read."] if sheet else []
            continue
        here: Counter[tuple[str, ...]] = Counter()
        for row in source.table_at(sheet, start_at).rows:
            if len(source.sheets) > 1:
                here[content := _filled(row)] += 1
                if here[content] <= seen[content]:
                    statement.skipped.append(Skipped(row.number, f"in sheet {number}, it repeats an earlier sheet"))
                    continue
            rows.append(row)
        seen |= here
    if max(len(row.cells) for row in (header, *rows)) > WIDEST:
        raise invalid(f"{source.name} has over {WIDEST} columns. Remove those that are not about the trades.")
    return Table(source, header, rows)


def _filled(row: Row) -> tuple[str, ...]:
    return tuple("\0".join(row.cells).rstrip("\0").split("\0"))


def _set_aside(columns: Columns) -> list[Row]:
    """Take out the rows that are no trades, and return those that are totals."""
    table, roles = columns.table, columns.roles
    dates = [at for role in headings.TIMES for at in roles.get(role, ())]
    kept, footers = [], []
    counts_filled = re.search("(?i)fill|executed", columns.heading("quantity"))
    for row, symbol, status, action, size in zip(
        table.rows, *map(columns.texts, ("symbol", "status", "direction", "quantity")), strict=True
    ):
        dated = any(re.search(r"\d", row.cell(at)) for at in dates)
        filled = bool(counts_filled and re.match("[-0.,]*[1-9]", size))
        if not (symbol and dated) and TOTAL.match(next(cell for cell in row.cells if cell)):
            footers.append(row)
            columns.statement.skipped.append(Skipped(row.number, "a total"))
        elif why := _lacking(row, symbol, dated) or _not_traded(action, status, filled):
            columns.statement.skipped.append(Skipped(row.number, why))
        elif table.source.kind == "csv" and any(row.cells[len(table.header.cells) :]):
            raise table.source.error(
                row, "it has more cells than the header. Put quotes round any that holds the separator."
            )
        else:
            kept.append(row)
    columns.table = table.only(kept)
    return footers


def _lacking(row: Row, symbol: str, dated: bool) -> str | None:
    if not symbol or not dated:
        return f"it has no {'date' if symbol else 'symbol'}"
    return "it has no figures" if sum(map(bool, row.cells)) < 3 else None


def _not_traded(action: str, status: str, partly_filled: bool) -> str | None:
    if headings.NO_TRADE.search(action) and not headings.side(action):
        return f"{action[:30]} is no trade"
    return f"its status is {status[:30]}" if headings.UNFILLED.match(status) and not partly_filled else None


def _stated_total(columns: Columns, footers: list[Row]) -> None:
    if len(footers) == 1 and columns.net_column is not None:
        table = columns.table.only([*columns.table.rows, *footers])
        try:
            columns.statement.stated_net = table.numbers(columns.net_column)[-1]
        except JournalError:
            return


def _lacks(table: Table, what: str, name: str) -> JournalError:
    return table.source.error(
        table.header,
        f"no column holds the {what}. It has: {', '.join(table.header.cells)[:300]}. "
        f'Name it with columns, such as {{"My heading": "{name}"}}.',
    )
