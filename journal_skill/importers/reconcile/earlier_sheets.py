"""Brokers' exports that an earlier version took for somebody's own sheet, before their formats were known."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime
from decimal import Decimal

from ...model.fill import Side, entry_side, exit_side
from ...model.imports.imported import ImportLog, LoggedItem, Origin
from ...model.instruments.instrument import instrument
from ...model.statement import SHEET, Execution
from ...model.trade import Trade
from .corrections.draft import Draft
from .dedupe import overlap

PAIRED = ("ninjatrader-trades", "sierra-chart-trades", "topstepx-trades")
"""Lists of trades that were logged with a page for each row, and are now read as fills."""


def not_read_since(log: ImportLog) -> list[Origin]:
    read_since = {origin.digest for origin in log.origins.values() if not origin.is_outdated}
    return [origin for origin in log.origins.values() if origin.format == SHEET and origin.digest not in read_since]


def is_as_logged(log: ImportLog, sheet: Origin, fresh: list[list[LoggedItem]]) -> bool:
    """Whether a fresh reading, account by account, finds each row again. A later export then does too."""
    log.load(keys := log.said.get(sheet.part, []))
    logged = [log.entries[key] for key in keys if key in log.entries]
    for rows in fresh:
        found = overlap(logged, rows).keys | {entry.key for entry in repeated_rows(logged, rows).values()}
        if found.issuperset(entry.key for entry in logged):
            return True
    return False


def drop_reading(draft: Draft, file: Origin) -> None:
    """What an earlier version made of this very file, before its format was known."""
    for earlier in list(draft.origins.values()):
        if earlier.digest == file.digest and earlier.is_outdated and earlier.format == SHEET != file.format:
            for entry in draft.rows_of([earlier]):
                if entry.key not in draft.spoken_of:
                    draft.drop(entry.key)
            del draft.origins[earlier.part]
            draft.said.pop(earlier.part, None)


def drop_if_accounts_were_mixed(draft: Draft, file: Origin) -> None:
    """For a file of several accounts. Rows that were logged as one account's can be no one's in particular."""
    if sum(earlier.digest == file.digest for earlier in draft.origins.values()) == 1:
        drop_reading(draft, file)


def repeated_rows(known: Sequence[LoggedItem], new: Sequence[LoggedItem]) -> dict[str, LoggedItem]:
    """By the key of a new fill, the logged row that has it, where that row's entry and exit are both among them."""
    fills: dict[Hashable, list[str]] = defaultdict(list)
    for entry in new:
        if isinstance(item := entry.item, Execution):
            fill = item.fill
            fills[_leg(item.symbol, item.effect, fill.side, fill.time, fill.price, fill.quantity)].append(entry.key)
    rows: dict[str, LoggedItem] = {}
    for entry in known:
        if entry.origin.is_outdated and entry.origin.format == SHEET and isinstance(entry.item, Trade):
            legs = [fills[leg] for leg in _legs(entry.item)]
            if legs and all(legs):
                rows |= {keys.pop(): entry for keys in legs}
    return rows


def _legs(trade: Trade) -> list[Hashable]:
    if not (trade.direction and trade.opened and trade.closed):
        return []
    unread = str(trade.extra.get("trade_quantity"))  # Sierra Chart's heading was not understood
    size = Decimal(unread) if unread.isdecimal() else trade.quantity
    return [
        _leg(trade.symbol, "open", entry_side(trade.direction), trade.opened, trade.entry_price, size),
        _leg(trade.symbol, "close", exit_side(trade.direction), trade.closed, trade.exit_price, size),
    ]


def _leg(
    symbol: str, effect: str | None, side: Side, time: datetime, price: Decimal | None, size: Decimal | None
) -> Hashable:
    """By the wall clock, as either file may have been read in the wrong zone."""
    return instrument(symbol).name, effect, side, time.replace(tzinfo=None, microsecond=0), price, size
