"""Which rows of a file are its trades."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from ...model.errors import invalid
from ...model.statement import Skipped, Statement
from ..parsing.cells import Row
from ..parsing.source import Source
from ..parsing.table import Table
from . import headings, mapping
from .questions import listed
from .sheet_columns import Columns

WIDEST = 500
TOTAL = re.compile(r"(grand |net |sub)?(totals?|sum|summe|gesamt)\b", re.IGNORECASE)
NO_TRADE = re.compile(
    r"(?i)\b(c?div|dividends?|interest|deposits?|withdraw\w*|transfers?|journal|fees?|tax|balance|credit|wire|staking|"
    r"rewards?|rebate|payout)\b"
)
PAYMENT = re.compile(
    r"(?i)((qualified|ordinary|special|cash|credit|debit|margin|bank|wire|ach|initial|opening|starting|overnight) )?"
    r"(dividends?|interest|deposits?|withdraw(als?)?|transfers?|balance|fees?|payout|money movement)"
    r"( (income|received|paid|payment|request|in|out|\(.*\)))?"
)
"""A whole cell that names one, which `Dividend capture` and `Credit spread` do not."""
KIND_OF_ROW = re.compile(r"(?i)type|activity|action|category|operation|event|kind|description|details")


def find_table(source: Source, statement: Statement) -> Table:
    """Under the row that looks most like a header. Other sheets with that header continue it."""
    scored = [
        (headings.score(sheet[at].cells, {**mapping.remembered(source, sheet[at]), **source.columns}), sheet, at)
        for sheet, at in source.tops()
    ]
    best, first, at = max(scored, key=lambda found: found[0], default=(0, [], 0))
    if not source.rows:
        what = {"csv": "is empty", "binary": "is not text"}.get(source.kind, "is of no known format")
        raise invalid(f"{source.name} {what}. Export the broker's statement, or a CSV or xlsx of trades or fills.")
    if best < 2:
        raise invalid(
            f"{source.name} is no statement that is known, and has no header with columns such as symbol, date and "
            "pnl. Export a CSV or xlsx of trades or fills, give it a header, or name its columns with columns.",
            {"columns": {}},
        )
    header = first[at]
    if earlier := [first[n].number for score, sheet, n in scored if sheet is first and n < at - 1 and score > 2]:
        statement.notes.append(f"The table at row {earlier[0]} has other columns, and was not read.")
    starts = [
        next((n for _, s, n in scored if s is sheet and _filled(s[n]) == _filled(header)), None)
        for sheet in source.sheets
    ]
    rows = list(_of_all_sheets(source, starts, statement))
    if max(len(row.cells) for row in (header, *rows)) > WIDEST:
        raise invalid(f"{source.name} has over {WIDEST} columns. Remove those that are not about the trades.")
    return Table(source, header, rows)


def _of_all_sheets(source: Source, starts: list[int | None], statement: Statement) -> Iterator[Row]:
    seen: Counter[tuple[str, ...]] = Counter()
    for number, (sheet, start) in enumerate(zip(source.sheets, starts, strict=True), 1):
        if start is None:
            statement.notes += [f"Sheet {number} has other columns, and was not read."] if sheet else []
            continue
        here: Counter[tuple[str, ...]] = Counter()
        for row in source.table_at(sheet, start).rows:
            if len(source.sheets) > 1:
                here[content := _filled(row)] += 1
                if here[content] <= seen[content]:
                    statement.skipped.append(Skipped(row.number, f"in sheet {number}, it repeats an earlier sheet"))
                    continue
            yield row
        seen |= here


def _filled(row: Row) -> tuple[str, ...]:
    return tuple("\0".join(row.cells).rstrip("\0").split("\0"))


def set_aside(columns: Columns) -> list[Row]:
    """Take out the rows that are no trades, and return those that are totals."""
    table, dates = columns.table, columns.all_at(*headings.TIMES)
    kept, footers, wordy = [], [], []
    for row, symbol, untraded in zip(table.rows, columns.texts("symbol"), _why_not_traded(columns), strict=True):
        dated = any(re.search(r"\d", row.cell(at)) for at in dates) if dates else table.source.date is not None
        if not (symbol and dated and dates) and TOTAL.match(next(cell for cell in row.cells if cell)):
            footers.append(row)
            columns.statement.skipped.append(Skipped(row.number, "a total"))
        elif why := _lacking(row, symbol, dated) or untraded:
            columns.statement.skipped.append(Skipped(row.number, why))
            wordy += [] if dated else [row]
        else:
            kept.append(row)
    columns.table, columns.is_sifted = table.only(kept), True
    _ask_about_shape(columns, wordy)
    return footers


def _ask_about_shape(columns: Columns, undated: list[Row]) -> None:
    """Cells that have slipped, or that stand under another header, would be read as what they are not."""
    table, width = columns.table, len(columns.table.header.cells)
    if table.source.kind == "csv" and (wide := [row.number for row in table.rows if any(row.cells[width:])]):
        columns.ask(
            f"There are more cells than headings in {listed(wide)}. Put quotes round any that holds the separator."
        )
    own = mapping.layout_name(table.header)
    for row in undated[:200] if table.rows and len(table.source.sheets) == 1 else ():
        if row.number < table.rows[-1].number and headings.score(row.cells, {}) > 3 and mapping.layout_name(row) != own:
            columns.ask(f"Row {row.number} begins another table, with other columns. Put each in a file of its own.")
            return


def _lacking(row: Row, symbol: str, dated: bool) -> str | None:
    if not symbol or not dated:
        return f"it has no {'date' if symbol else 'symbol'}"
    return "it has no figures" if sum(map(bool, row.cells)) < (3 if symbol in row.cells else 2) else None


def _why_not_traded(columns: Columns) -> Iterator[str | None]:
    """For each row: that it is a payment, or an order that was never filled."""
    counts_filled = re.search("(?i)fill|executed", columns.heading("quantity"))
    for payment, status, size in zip(_payments(columns), *map(columns.texts, ("status", "quantity")), strict=True):
        if payment:
            yield f"{payment[:30]} is no trade"
        elif headings.UNFILLED.match(status) and not (counts_filled and re.match("[-0.,]*[1-9]", size)):
            yield f"its status is {status[:30]}"
        else:
            yield None


def _payments(columns: Columns) -> Iterator[str | None]:
    """For each row, the cell that calls it a dividend, a deposit or the like. Only a side outranks its prices."""
    kinds = [at for at in columns.own if KIND_OF_ROW.search(columns.table.header.cell(at))]
    kinds += columns.all_at("symbol", "status", "outcome", "strategy")
    prices = columns.all_at(*headings.PRICES)
    for row, action in zip(columns.table.rows, columns.texts("direction"), strict=True):
        if _is_payment(action):
            yield action
        elif word := next((row.cell(at) for at in kinds if PAYMENT.fullmatch(row.cell(at))), None):
            priced = sum(bool(re.search("[1-9]", row.cell(at))) for at in prices)
            yield None if priced > 1 or (headings.side(action) and (priced or not prices)) else word
        else:
            yield None


@lru_cache(256)
def _is_payment(action: str) -> bool:
    """The first word that tells decides: `Dividend received, S&P 500` is no sale."""
    found = NO_TRADE.search(action[:200])
    return bool(found and not headings.side(action[: found.start()]) and not re.search("(?i)buy|sell|spread", action))
