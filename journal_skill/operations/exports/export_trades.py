"""Exporting closed trades."""

import base64
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Annotated, TypedDict, Unpack, cast

from ...analytics.performance.by_page import PageResult, by_page
from ...analytics.performance.results import Results
from ...model.errors import JournalError, invalid
from ...model.names import fold
from ...store.private import guard
from ..accounts.fees import after_fees
from ..arguments import Account, Name, Since, Until
from ..context import Context
from ..journaling.browse import Words, saying
from ..pages.attaching import absolute
from ..registry import operation
from ..reports import figures
from ..reports.figures import Totals
from ..reports.list_trades import Narrowing, Wanted
from ..reports.selection import Selection, results_of
from ..summaries import Notes, noted
from ..trades import trade_pages
from . import export_rows
from .export_files import WRITERS, Table


class Which(TypedDict, total=False):
    since: Since
    until: Until
    account: Account


class Exported(Totals, Notes):
    rows: int
    total_closed_trades: int


class Written(Exported):
    path: str


class Sent(Exported):
    name: str
    content: str
    base64: bool


@operation(writes=True)
def export_trades(ctx: Context, path: Annotated[str, "A new .csv or .xlsx file"], **which: Unpack[Which]) -> Written:
    """Write closed trades to a file, for an accountant or another journal."""
    file = _new_file(ctx, path)
    reply, content = _export(ctx, file, results_of(ctx, cast(Selection, which)))
    with file.open("xb") as new:
        try:
            new.write(content)
            new.flush()
        except OSError:
            file.unlink()
            raise
    return {"path": str(file), **reply}


@operation(mcp=False)
def export_content(
    ctx: Context, name: Annotated[Name, "Ends in .csv or .xlsx"], words: Words = None, **which: Unpack[Narrowing]
) -> Sent:
    """As export_trades, of the closed trades that browse_trades lists, with the file in the reply: a CSV as text,
    a workbook in base64."""
    reply, content = _export(ctx, PurePath(name), Wanted(which, saying(ctx, which, words)).results(ctx))
    is_text = name.lower().endswith(".csv")
    text = (content if is_text else base64.b64encode(content)).decode()
    return {"name": name, **reply, "content": text, "base64": not is_text}


def _export(ctx: Context, file: PurePath, results: Results) -> tuple[Exported, bytes]:
    if (write := WRITERS.get(file.suffix.lower())) is None:
        raise invalid(f"{file.name[:100]!r} must end in .csv or .xlsx.")
    if not (pages := by_page(results)):
        raise JournalError("not_found", "No trade closed in that period and account, so no file was written.")
    trades = [(page, after_fees(ctx, trade_pages.as_indexed(ctx, page.row))) for page in pages]
    table = export_rows.table(trades, ctx.zone, ctx.settings.base_currency)
    reply: Exported = {
        "rows": len(pages),
        "total_closed_trades": len(results.closed),
        **figures.totals(results),
        **noted(_notes(results, pages, table)),
    }
    return reply, write(table)


def _notes(results: Results, pages: list[PageResult], table: Table) -> Iterator[str]:
    if parts := sum(not page.is_whole for page in pages):
        yield f"Rows marked partial ({parts}) hold only the exits in the period, of trades that have others."
    if legs := sum(page.position is not None for page in pages):
        yield f"Some rows are legs ({legs}). Those of one trade have the same position."
    if unpriced := sum(page.is_whole and page.row.pnl is None for page in pages):
        yield f"Rows with no pnl ({unpriced}) are in no total."
    if results.income() or results.account_fees():
        yield "Dividends, interest and the account's own fees are not in it. get_strategy_performance gives them."
    if cut := sum(isinstance(cell, str) and len(cell) > export_rows.LONGEST_CELL for row in table for cell in row):
        yield f"Long texts ({cut}) were cut at {export_rows.LONGEST_CELL:,} characters, to fit a spreadsheet's cell."


def _new_file(ctx: Context, path: str) -> Path:
    file = absolute(path)
    if guard.is_private_place(file):
        raise invalid(f"{path} is hidden, or among programs' settings. Choose a folder such as ~/Documents.")
    if PurePath(fold(str(file.resolve()))).is_relative_to(fold(str(Path(ctx.store.full("raw")).resolve()))):
        raise invalid(
            "The journal's raw/ holds only sources. Choose a folder outside the journal, such as ~/Documents."
        )
    if file.exists() or file.is_symlink():
        raise invalid(f"{file} exists already, and is never replaced. Choose another name.")
    if not file.parent.is_dir():
        raise JournalError("not_found", f"There is no folder {file.parent}. Make it, or choose another.")
    return file
