"""Every trade as numpy columns, kept in trade-time order and changed one trade at a time."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeAlias
from weakref import WeakSet

import numpy as np
import orjson
from numpy.typing import NDArray

from ...model.names import fold
from ...model.row import Row

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

SEPARATOR = "\x1f"
"""Joins the items of a list property into one text."""
BATCH = 500
NOT_COLUMNS = {"id", "_path", "_steps", "_words", "_context", "_reasoning", "_reflection", "_doubt"}


class TextColumn:
    """Text as codes. Spellings that differ in case share a code; -1 is "not known"."""

    def __init__(self, capacity: int) -> None:
        self.codes = np.full(capacity, -1, np.intp)
        self.code_of: dict[str, int] = {}
        self._spelled: dict[str, int] = {}

    def code(self, value: object) -> int:
        if isinstance(value, list):
            value = SEPARATOR.join(value)
        if not isinstance(value, str):
            return -1
        if (code := self._spelled.get(value)) is None:
            code = self._spelled[value] = self.code_of.setdefault(fold(value), len(self.code_of))
        return code


class Ledger:
    """Slots are only appended. A changed trade takes a new slot, and `order` stops listing the old one.

    Nothing that `Trades` shows depends on slot numbers, so a ledger that has lived through many changes
    answers exactly as one that was just loaded.
    """

    def __init__(self) -> None:
        self.numbers: dict[str, Floats] = {}
        self.texts: dict[str, TextColumn] = {}
        self.rows: list[bytes] = []
        self.ids: list[str] = []
        self.order: Ints = np.empty(0, np.intp)
        self._keys: list[tuple[float, float, str]] = []
        self._unposted: list[str] = []
        """The words of the latest slots, which wait until a question has words."""
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self._slot_of: dict[str, int] = {}
        self._capacity = 0
        self.selections: WeakSet[Any] = WeakSet()
        """Each `Trades` in use. What one has computed may refer back to it, so a change drops that by hand
        and does not wait for the cycle collector."""

    def update(self, added: Sequence[bytes], removed: Sequence[str] = ()) -> None:
        """Drop the trades at the `removed` paths, then add rows given as JSON."""
        for selection in list(self.selections):
            selection.forget()
        if gone := [self._slot_of.pop(path) for path in removed if path in self._slot_of]:
            self.order = self.order[~np.isin(self.order, gone)]
        first = len(self.rows)
        self._reserve(first + len(added))
        for start in range(0, len(added), BATCH):
            self._append(added[start : start + BATCH])
        new, key = range(first, len(self.rows)), self._keys.__getitem__
        if len(new) > 32:
            self.order = np.array(sorted([*self.order.tolist(), *new], key=key), np.intp)
        else:
            for slot in new:
                at = bisect_left(self.order, key(slot), key=key)
                self.order = np.concatenate((self.order[:at], [slot], self.order[at:]))

    @property
    def wasted(self) -> int:
        return len(self.rows) - len(self.order)

    def postings(self, stem: str) -> Ints:
        """The slots whose text has this word, each as often as it has it."""
        for slot, words in enumerate(self._unposted, len(self.rows) - len(self._unposted)):
            for word in words.split():
                self._postings[word].append(slot)
        self._unposted.clear()
        return np.array(self._postings.get(stem, ()), np.intp)

    def _append(self, encoded: Sequence[bytes]) -> None:
        rows: list[Row] = [orjson.loads(row) for row in encoded]
        span = slice(len(self.rows), len(self.rows) + len(rows))
        for slot, row in enumerate(rows, span.start):
            words = row.get("_words", "")
            row["_length"] = words.count(" ") + bool(words)
            row["_stepped"] = int("_steps" in row)
            self._unposted.append(words)
            self._keys.append((row["_at"], row["_began"], row["_path"]))
            self._slot_of[row["_path"]] = slot
            self.ids.append(row["id"])
        self.rows += encoded
        for name in set().union(*rows) - NOT_COLUMNS:
            values: list[Any] = [row.get(name) for row in rows]
            kinds = set(map(type, values))
            if has_text := bool(kinds & {str, list}):
                if name not in self.texts:
                    self.texts[name] = TextColumn(self._capacity)
                column = self.texts[name]
                column.codes[span] = [column.code(value) for value in values]
            if kinds & {int, float}:
                if name not in self.numbers:
                    self.numbers[name] = np.full(self._capacity, np.nan)
                if has_text:
                    values = [None if isinstance(value, str | list) else value for value in values]
                self.numbers[name][span] = values

    def _reserve(self, size: int) -> None:
        if size > self._capacity:
            more = size + size // 4 + 64 - self._capacity
            self._capacity += more
            for name, numbers in self.numbers.items():
                self.numbers[name] = np.append(numbers, np.full(more, np.nan))
            for column in self.texts.values():
                column.codes = np.append(column.codes, np.full(more, -1))
