"""What a change to the log of imports does to the trades."""

from collections.abc import Callable
from datetime import timedelta

from ...importers.reconcile.build_trades import Rebuilt, rematch
from ...model.account import Transfer
from ...model.imported import ImportLog, LoggedItem, related_to, symbol_of, time_of
from ...model.statement import Execution
from ...model.trade import Trade
from ..context import Context

NEARBY = timedelta(days=2)


def rebuilt(ctx: Context, log: ImportLog, added: ImportLog, keys: set[str]) -> Rebuilt:
    """The trades before and after, in each symbol that the change or the entries of `keys` bear on."""
    touched = [log.entries[key] for key in (keys | added.entries.keys() | added.dropped) & log.entries.keys()]
    touched += added.entries.values()
    related = _loaded(log, {symbol_of(entry.item) for entry in touched if not isinstance(entry.item, Transfer)}, added)
    before = {key: e for key, e in log.entries.items() if not e.void and related(e.item.symbol)}
    if touched and all(isinstance(entry.item, Trade) for entry in touched):
        before = _without_distant_trades(before, touched)
    void = {key for key, entry in added.entries.items() if entry.void}
    change = ImportLog(entries=added.entries, dropped=added.dropped | void)
    return rematch(ImportLog(entries=before), change, keys, ctx.zone)


def _without_distant_trades(entries: dict[str, LoggedItem], touched: list[LoggedItem]) -> dict[str, LoggedItem]:
    """A trade that came whole bears only on those that it might be taken for."""
    earliest = min(time_of(entry.item) for entry in touched) - NEARBY
    return {
        key: entry
        for key, entry in entries.items()
        if not isinstance(trade := entry.item, Trade) or earliest <= (trade.closed or earliest)
    }


def _loaded(log: ImportLog, symbols: set[str | None], added: ImportLog) -> Callable[[str | None], bool]:
    """Loads their entries, with those of what they were before a change of ticker, or have become."""
    log.load_symbols(related := related_to(symbols))
    items = (entry.item for entry in (*log.entries.values(), *added.entries.values()))
    exchanges = [item for item in items if isinstance(item, Execution) and item.exchanged_for and related(item.symbol)]
    others = {item.exchanged_for for item in exchanges if not related(item.exchanged_for)}
    return _loaded(log, symbols | others, added) if others else related
