"""The trades in memory, kept in step with the index."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import orjson

from ..model.account import is_backtest
from ..store.index.index import Index

if TYPE_CHECKING:
    from ..analytics.table.record import Record


class Book:
    def __init__(self) -> None:
        self._index: Index | None = None
        self.copies: dict[str, list[str]] = {}
        """By trade id, the pages that repeat it and so do not count."""

    def record(self, index: Index, account: str | None, until: float) -> "Record":
        """The same object for the same question until a trade changes, so what it has computed is kept."""
        if index is not self._index or len(index.changed) + self._ledger.wasted > 1000 + len(self._counted):
            self._load(index)
        elif index.changed:
            self._update(index)
        index.changed.clear()
        return self._view(account, until)

    def _load(self, index: Index) -> None:
        from ..analytics.table.columns import Ledger

        self._index = None
        self._ledger, self.copies = Ledger(), {}
        self._counted: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._take(index.db.execute("SELECT trade_id, path, row FROM files WHERE row IS NOT NULL"), [])
        self._index = index

    def _update(self, index: Index) -> None:
        paths = orjson.dumps(list(index.changed)).decode()
        stored = index.rows("SELECT trade_id FROM files WHERE path IN (SELECT value FROM json_each(?))", paths)
        ids = {id for (id,) in stored if id} | {self._ids.pop(p) for p in index.changed if p in self._ids}
        if ids:
            self._index = None
            removed = [self._counted.pop(id) for id in ids if id in self._counted]
            self.copies = {id: paths for id, paths in self.copies.items() if id not in ids}
            sql = "SELECT trade_id, path, row FROM files WHERE trade_id IN (SELECT value FROM json_each(?))"
            self._take(index.rows(sql, orjson.dumps(list(ids)).decode()), removed)
            self._index = index

    def _take(self, found: Iterable[tuple[str, str, bytes]], removed: list[str]) -> None:
        from ..analytics.table.record import Record
        from ..analytics.table.trades import Trades

        rows = []
        for id, path, row in sorted(found, key=lambda entry: (len(entry[1]), entry[1])):
            self._ids[path] = id
            if self._counted.setdefault(id, path) == path:
                rows.append(row)
            else:
                self.copies.setdefault(id, []).append(path)
        self._ledger.update(rows, removed)
        self.everything = real = Record(trades := Trades(self._ledger, self._ledger.order))
        """With the backtests, as of the last call of `record`."""
        self.backtests = [name for name in trades.groups("account").labels if is_backtest(name)]
        for name in self.backtests:
            real = Record(real.trades[~real.trades.matches("account", name)])
        self._view = lru_cache(4)(
            lambda account, until: (self.everything.where(account=account) if account else real).as_of(until)
        )
