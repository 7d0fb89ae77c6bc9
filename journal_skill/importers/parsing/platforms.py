"""What the readers of trading platforms' exports have in common."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from ...model.errors import JournalError, invalid
from ...model.fill import ZERO, Fill
from ...model.names import digest
from ...model.statement import Execution, Statement
from . import cells
from .cells import Row
from .file import File
from .source import Source
from .table import Column, Table

TITLES = frozenset({
    "workingorders", "completedorders", "opentrades", "openorders",
    "history", "deals", "positions", "orders", "transactions", "summary", "balance",
})  # fmt: skip
"""Of the sections of Rithmic's, Myfxbook's and cTrader's files."""


def other_report(source: File, report: str, wanted: str) -> JournalError:
    return invalid(f"{source.name} is {report}, from which trades cannot be read in full. Export {wanted}.")


def sections(source: Source) -> dict[str, Table]:
    """For a file of several tables, each under a row that has only its title: by the title's key, or by "" for
    one with none."""
    groups: dict[str, list[Row]] = defaultdict(list)
    title = ""
    for row in source.rows:
        if _is_title(row):
            title = cells.key("".join(row.cells))
        else:
            groups[title].append(row)
    return {title: source.table_at(rows, 0) for title, rows in groups.items()}


def own_rows(table: Table | None) -> Table:
    """Up to the next section's title."""
    assert table
    return table.only(takewhile(lambda row: not _is_title(row), table.rows))


def _is_title(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return len(filled) == 1 and cells.key(filled[0]) in TITLES


def accounts(table: Table, column: Column) -> list[str | None]:
    return [cells.line(text)[:60] or None for text in table.texts(column)]


def added_up(table: Table, *columns: Column) -> list[Decimal | None]:
    """Of each row, the sum of these columns. None where all are blank or missing."""
    rows = zip(*map(table.numbers, columns), strict=True)
    return [None if all(part is None for part in parts) else sum(filter(None, parts), ZERO) for parts in rows]


def signed_size(fill: Fill) -> Decimal:
    return fill.quantity if fill.side == "buy" else -fill.quantity


def note_unless_flat(executions: Sequence[Execution]) -> Iterator[str]:
    """For a list of orders, which does not say which of them open a position."""
    held: dict[tuple[str | None, str], Decimal] = defaultdict(Decimal)
    for execution in executions:
        held[execution.account, execution.symbol] += signed_size(execution.fill)
    if uneven := sorted({symbol for (_, symbol), size in held.items() if size}):
        yield (
            f"Buys and sales of {', '.join(uneven[:5])} do not even out, and the file does not say which orders open "
            "a position. If you held any when it begins, these results are wrong until you import the earlier orders."
        )


def as_backtest(statement: Statement, name: str, run: object) -> None:
    """Each run is an account of its own, so that simulated trades mix neither with real ones nor with another run's.
    `run` is whatever tells it from other runs."""
    statement.account = f"Backtest {name[:36]} {digest(repr(run), 4)}"
    statement.executions = [
        replace(e, account=None, details={**(e.details or {}), "tags": ["backtest"]}) for e in statement.executions
    ]
    statement.trades = [replace(trade, tags=("backtest",)) for trade in statement.trades]
    statement.notes.append(f"These are simulated trades. They are tagged backtest, in the account {statement.account}.")
