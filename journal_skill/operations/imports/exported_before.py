"""Which rows of a journal's own export this journal has already."""

from collections import defaultdict
from math import inf

from ...importers import exported
from ...model.imports.imported import ImportLog
from ...model.row import Row
from ...model.statement import Statement
from ...model.trade import Trade
from ...model.values import DAY
from ..context import Context


def take_out(ctx: Context, statement: Statement, log: ImportLog, digest: str) -> int:
    """Remove them from the statement, and count them. The pages outrank a file that was made from them.
    Rows that this very file brought stay in, as for any file that is imported again."""
    if statement.format != exported.FORMAT:
        return 0
    log.load_all()
    brought = {e.item.id for e in log.entries.values() if e.origin.digest == digest and isinstance(e.item, Trade)}
    known = _pages(ctx, {exported.whole_id(trade.id) for trade in statement.trades})
    new, overlapping = [], []
    for trade in statement.trades:
        same = [row for row in known[exported.whole_id(trade.id)] if _shares_exits(row, trade)]
        if not same or trade.id in brought:
            new.append(trade)
        elif not any(_holds_all(row, trade) for row in same):
            overlapping.append(exported.whole_id(trade.id))
    if overlapping:
        statement.notes.append(
            f"Rows were left out ({len(overlapping)}), as some of their exits came with another period's export: "
            f"{', '.join(overlapping[:5])}. Undo that import, and import one file for the whole time."
        )
    count, statement.trades = len(statement.trades) - len(new) - len(overlapping), new
    return count


def _pages(ctx: Context, ids: set[str]) -> dict[str, list[Row]]:
    """For each id, its own page and those of its parts."""
    pages = ctx.everything()
    found: dict[str, list[Row]] = defaultdict(list)
    for index, id in enumerate(map(exported.whole_id, pages.ids())):
        if id in ids:
            found[id].append(pages.row(index))
    return found


def _shares_exits(row: Row, trade: Trade) -> bool:
    """Two journals may give one id to different trades. A part spans its exits, and a whole trade all time."""
    if row.contract != trade.instrument.name or (abs(row.began - trade.began.timestamp()) > DAY and trade.opened):
        return False
    times = [step.time for step in row.steps or () if step.made is not None]
    if not _is_part(trade.id):
        return row.status == "closed"
    first = min((fill.time for fill in trade.fills[bool(trade.opened) :]), default=trade.latest_moment)
    if row.status != "closed":
        return first.timestamp() <= max(times, default=-inf)
    last = (trade.closed or first).timestamp()
    return not _is_part(row.id) or (first.timestamp() <= row.time and min(times, default=row.time) <= last)


def _is_part(id: str) -> bool:
    return exported.whole_id(id) != id


def _holds_all(row: Row, trade: Trade) -> bool:
    has_last_exit = row.time >= trade.latest_moment.timestamp()
    return not _is_part(row.id) or (row.id == trade.id and has_last_exit)
