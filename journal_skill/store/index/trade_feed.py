"""The trades' rows, and then what has changed in them, for whoever keeps them in memory."""

from collections.abc import Iterable
from typing import NamedTuple

import orjson

from .index import Index

IN_LIST = "IN (SELECT value FROM json_each(?))"


class TradeChanges(NamedTuple):
    added: list[bytes]
    removed: list[str]
    """Paths."""


class TradeFeed:
    """Of pages that share an id, the one with the shortest path counts."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.copies: dict[str, list[str]] = {}
        """By trade id, the pages that repeat it and so do not count."""
        self._counted: dict[str, str] = {}
        self._ids: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._counted)

    def everything(self) -> list[bytes]:
        return self._counting(self._index.db.execute("SELECT trade_id, path, row FROM files WHERE row IS NOT NULL"))

    def changes(self, paths: set[str]) -> TradeChanges:
        stored = self._index.rows(f"SELECT trade_id FROM files WHERE path {IN_LIST}", _listed(paths))
        ids = {id for (id,) in stored if id} | {self._ids.pop(path) for path in paths if path in self._ids}
        if not ids:
            return TradeChanges([], [])
        removed = [self._counted.pop(id) for id in ids if id in self._counted]
        self.copies = {id: others for id, others in self.copies.items() if id not in ids}
        found = self._index.rows(f"SELECT trade_id, path, row FROM files WHERE trade_id {IN_LIST}", _listed(ids))
        return TradeChanges(self._counting(found), removed)

    def _counting(self, found: Iterable[tuple[str, str, bytes]]) -> list[bytes]:
        rows = []
        for id, path, row in sorted(found, key=lambda entry: (len(entry[1]), entry[1])):
            self._ids[path] = id
            if self._counted.setdefault(id, path) == path:
                rows.append(row)
            else:
                self.copies.setdefault(id, []).append(path)
        return rows


def _listed(names: set[str]) -> str:
    return orjson.dumps(list(names)).decode()
