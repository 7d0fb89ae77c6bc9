"""What a change to the log of imports does to the trades."""

import math
from collections.abc import Iterable
from datetime import timedelta

from ...importers.reconcile import find_twins
from ...importers.reconcile.build_trades import Rebuilt, rematch, stream_of
from ...importers.reconcile.reach import tails
from ...model.account import Transfer
from ...model.imports.imported import ImportLog, LoggedItem, related_to, symbol_of, time_of
from ...model.imports.unread import Stream, Wanted
from ...model.statement import Execution
from ...model.trade import Trade
from ...store.index import import_queries
from ..context import Context

NEARBY = timedelta(days=2)


def rebuilt(ctx: Context, log: ImportLog, added: ImportLog, keys: set[str]) -> Rebuilt:
    """The trades before and after: those that the change or the entries of `keys` are in, and the others that are on
    pages which they might be taken for. Once the log is all loaded, all those of the related symbols."""
    matcher = _Matcher(ctx, log, added, keys)
    if log.all_loaded:
        log.load(log.unread.of_symbols(matcher.related))
        return matcher.rematched(log.entries)
    matcher.take_in(matcher.touched)
    change = matcher.rematched(matcher.chosen)
    log.load(neighbours := _neighbours(ctx, log, change) | matcher.successors(change))
    if not matcher.take_in(log.in_order(neighbours - matcher.chosen)):
        return change
    return matcher.rematched(matcher.chosen)


def _neighbours(ctx: Context, log: ImportLog, change: Rebuilt) -> set[str]:
    """The first entry of each trade that has the page of one of these, or a page beside it."""
    trades = [*change.before.trades, *change.after.trades]
    pages = {id for id, _ in import_queries.trades_during(ctx.store.index, find_twins.reach(trades))}
    pages |= {log.pages[found.anchor] for found in trades if found.anchor in log.pages}
    return {anchor.removesuffix("-") for anchor in log.unread.anchors_on(pages)}


class _Matcher:
    def __init__(self, ctx: Context, log: ImportLog, added: ImportLog, keys: set[str]) -> None:
        self.zone, self.log, self.added, self.keys = ctx.zone, log, added, keys
        self.touched = [*log.in_order(keys | added.entries.keys() | added.dropped), *added.entries.values()]
        symbols = {symbol_of(entry.item) for entry in self.touched if not isinstance(entry.item, Transfer)}
        self.related, self._exchanged = _related(log, symbols, added)
        self._since = -math.inf
        """A trade that came whole bears only on those that it might be taken for, which ended after this."""
        if self.touched and all(isinstance(entry.item, Trade) for entry in self.touched):
            self._since = (min(time_of(entry.item) for entry in self.touched) - NEARBY).timestamp()
        self.chosen: set[str] = set()
        self._starts: dict[Stream, float] = {}
        self._resumed: dict[Stream, bool] = {}
        if self._exchanged:  # a position goes on from one of these symbols to another
            log.load(linked := log.unread.of_symbols(self._exchanged.__contains__))
            self.chosen.update(linked)

    def take_in(self, entries: Iterable[LoggedItem]) -> bool:
        """Choose these, and all that it takes to match them. Returns whether that is more than before."""
        count = len(self.chosen)
        starts: dict[Stream, float] = {}
        for entry in (entry for entry in entries if self.related(entry.item.symbol)):
            if isinstance(entry.item, Trade):
                self.chosen.add(entry.key)
            elif (stream := stream_of(entry)) and stream[1] not in self._exchanged:
                starts[stream] = min(starts.get(stream, math.inf), time_of(entry.item).timestamp())
        for stream, since in starts.items():
            self._starts[stream] = since = min(since, self._starts.get(stream, math.inf))
            found, self._resumed[stream] = tails.tail(self.log, self.added, stream, since)
            self.chosen.update(entry.key for entry in found)
        return len(self.chosen) > count

    def successors(self, change: Rebuilt) -> set[str]:
        """Where a trade has lost all its entries, those that may take over its page."""
        left = {key for new in change.after.trades if new.has_result for key in new.keys}
        lost = any(left.isdisjoint(old.keys) for old in change.before.trades if old.has_result)
        return set(self.log.unread.whole_trades(self._since, self.related)) if lost else set()

    def rematched(self, keys: Iterable[str]) -> Rebuilt:
        before = {entry.key: entry for entry in self.log.in_order(keys) if self._counts(entry)}
        void = {key for key, entry in self.added.entries.items() if entry.void}
        change = ImportLog(entries=self.added.entries, dropped=self.added.dropped | void)
        resumed = {stream for stream, is_resumed in self._resumed.items() if is_resumed}
        return rematch(ImportLog(entries=before), change, self.keys, self.zone, resumed)

    def _counts(self, entry: LoggedItem) -> bool:
        item = entry.item
        distant = isinstance(item, Trade) and item.closed and item.closed.timestamp() < self._since
        return not (entry.void or distant) and self.related(item.symbol)


def _related(log: ImportLog, symbols: set[str | None], added: ImportLog) -> tuple[Wanted, set[str]]:
    """With what they were before a change of ticker, or have become. Also gives the symbols of such changes."""
    log.load(log.unread.far_reaching(related := related_to(symbols)))
    items = (entry.item for entry in (*log.entries.values(), *added.entries.values()))
    executions = (item for item in items if isinstance(item, Execution))
    exchanges = [(e.symbol, e.exchanged_for) for e in executions if e.exchanged_for and related(e.symbol)]
    if others := {other for _, other in exchanges if not related(other)}:
        return _related(log, symbols | others, added)
    return related, {symbol for pair in exchanges for symbol in pair}
