"""A selection of trades, read by column. `model.row` lists the columns."""

import math
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import orjson

from ...model.names import fold
from ...model.row import OUTCOME, Row
from ...model.words import stems
from .columns import SEPARATOR, Floats, Ints, Ledger, Mask

T = TypeVar("T")

BM25_K1, BM25_B = 1.2, 0.75
MOST_QUERY_WORDS = 48


class Groups(NamedTuple):
    codes: Ints
    """For each trade, an index into `labels`, or -1 where it lacks the property."""
    labels: list[str]
    """In order of first use, each as it was first spelled."""


class Trades:
    """Immutable, and in trade-time order unless it was indexed out of it. Arrays that it returns are
    shared: do not write to them."""

    def __init__(self, ledger: Ledger, slots: Ints, *, undecided: bool = False) -> None:
        self._ledger = ledger
        self._slots = slots
        self._hidden = OUTCOME if undecided else frozenset()
        self._memo: dict[Hashable, Any] = {}
        ledger.selections.add(self)

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, which: Mask | Ints | slice) -> "Trades":
        return Trades(self._ledger, self._slots[which], undecided=bool(self._hidden))

    def undecided(self) -> "Trades":
        """The same trades, without what only their close revealed."""
        return Trades(self._ledger, self._slots, undecided=True)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something of these trades once. Any change to a trade makes a new `Trades`."""
        if key not in self._memo:
            self._memo[key] = compute()
        result: T = self._memo[key]
        return result

    def forget(self) -> None:
        self._memo.clear()

    def number(self, name: str) -> Floats:
        """NaN where it is not known."""
        column = None if name in self._hidden else self._ledger.numbers.get(name)
        if column is None:
            return np.full(len(self), np.nan)
        return self.memo(("number", name), lambda: column[self._slots])

    @property
    def won(self) -> Mask:
        return self.memo("won", lambda: np.equal(self.number("_won"), 1))

    def has(self, name: str) -> Mask:
        """Whether a text property is known."""
        return self._codes(name) >= 0 if name in self._ledger.texts else np.zeros(len(self), bool)

    def matches(self, name: str, value: str) -> Mask:
        """Whether a text property is `value`, in any case."""
        column = self._ledger.texts.get(name)
        if column is None or (code := column.code_of.get(fold(value.strip()))) is None:
            return np.zeros(len(self), bool)
        mask: Mask = self._codes(name) == code
        return mask

    def where(self, **wanted: str | None) -> "Trades":
        """Those with these text properties. None asks nothing."""
        masks = [self.matches(name, value) for name, value in wanted.items() if value is not None]
        return self[np.logical_and.reduce(masks)] if masks else self

    def groups(self, name: str) -> Groups:
        """By a text property. A list counts as one value; `members` takes it apart."""
        return self.memo(("groups", name), lambda: self._groups(name))

    def members(self, name: str) -> dict[str, Mask]:
        """For each value of a property, or each item of a list such as `tags`, the trades that have it."""
        codes, labels = self.groups(name)
        holders: dict[str, tuple[str, list[int]]] = {}
        for code, label in enumerate(labels):
            for item in label.split(SEPARATOR):
                holders.setdefault(fold(item), (item, []))[1].append(code)
        return {item: np.isin(codes, held) for item, held in holders.values()}

    def text_fields(self) -> list[str]:
        """The page properties that some trade here has as text."""
        names = sorted(name for name in self._ledger.texts if not name.startswith("_"))
        return [name for name in names if self.has(name).any()]

    def number_fields(self) -> list[str]:
        names = sorted(name for name in self._ledger.numbers if not name.startswith("_"))
        return [name for name in names if not np.isnan(self.number(name)).all()]

    def ids(self) -> list[str]:
        return [self._ledger.ids[slot] for slot in self._slots.tolist()]

    def row(self, index: int | np.integer[Any]) -> Row:
        row: Row = orjson.loads(self._ledger.rows[self._slots[index]])
        return {name: row[name] for name in row if name not in self._hidden} if self._hidden else row

    def bm25(self, text: str) -> Floats:
        """How well each trade's own words match `text`."""
        found = [self._ledger.postings(stem) for stem in list(dict.fromkeys(stems(text)))[:MOST_QUERY_WORDS]]
        if not any(map(len, found)):
            return np.zeros(len(self))
        place, damping = self.memo("bm25", self._for_bm25)
        scores = np.zeros(len(self) + 1)  # the last place takes the slots that are not among these trades
        for slots in filter(len, found):
            last = np.flatnonzero(np.append(slots[1:] != slots[:-1], True))  # of each slot's run
            at, times = place[slots[last]], last - np.append(-1, last[:-1])
            having = np.count_nonzero(at < len(self))
            rarity = math.log(1 + (len(self) - having + 0.5) / (having + 0.5))
            scores[at] += rarity * (BM25_K1 + 1) * times / (times + damping[at])
        return scores[:-1]

    def _for_bm25(self) -> tuple[Ints, Floats]:
        place = np.full(len(self._ledger.rows), len(self), np.intp)
        place[self._slots] = np.arange(len(self))
        length = np.append(self.number("_length"), 0)
        usual = length.sum() / np.count_nonzero(length) if length.any() else 1.0
        return place, BM25_K1 * (1 - BM25_B + BM25_B * length / usual)

    def _codes(self, name: str) -> Ints:
        return self.memo(("codes", name), lambda: self._ledger.texts[name].codes[self._slots])

    def _groups(self, name: str) -> Groups:
        if name not in self._ledger.texts:
            return Groups(np.full(len(self), -1, np.intp), [])
        codes, kinds = self._codes(name), len(self._ledger.texts[name].code_of)
        first = np.full(kinds + 1, len(self))  # the last place takes the -1s
        np.minimum.at(first, codes, np.arange(len(self)))
        used = np.argsort(first[:-1])[: np.count_nonzero(first[:-1] < len(self))]
        renumbered = np.full(kinds + 1, -1, np.intp)
        renumbered[used] = np.arange(len(used))
        spellings = (self.row(index)[name] for index in first[used])
        labels = [value if isinstance(value, str) else SEPARATOR.join(value) for value in spellings]
        return Groups(renumbered[codes], labels)
