"""A selection of trades, read by column. `model.row.Row` says what each column holds."""

import math
from collections.abc import Callable, Container, Hashable, Iterable
from functools import cached_property, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...model.instruments.instrument import names_sought
from ...model.names import fold
from ...model.row import HIDDEN_WHILE_OPEN, OWN, PAGE_FIELDS, Row, column, property_column
from ...model.trading_day import WEEKDAYS
from ...model.words import stems
from .columns import LENGTH, STEPPED, Columns
from .labels import Floats, Ints, Labels, Mask, Vocabulary

T = TypeVar("T")

BM25_K1, BM25_B = 1.2, 0.75
MOST_QUERY_WORDS = 48
WON = column("won")
DAY_NAMES = Vocabulary(WEEKDAYS)


class _Column:
    """An attribute that is read from the column of the same field of `Row`, once. A name that is no such field fails
    when this module is imported."""

    def __set_name__(self, _: type, name: str) -> None:
        self.name = column(name)


class _Number(_Column):
    def __get__(self, trades: "Trades", _: type) -> Floats:
        found = trades.__dict__[self.name] = trades.read_numbers(self.name)
        return found


class _Text(_Column):
    def __get__(self, trades: "Trades", _: type) -> Labels:
        found = trades.__dict__[self.name] = trades.read_labels(self.name)
        return found


class Steps(NamedTuple):
    """The fills of the trades that have several, as `model.steps.Step` describes them."""

    trade: Ints
    time: Floats
    day: Floats
    price: Floats
    change: Floats
    held: Floats
    made: Floats
    cost: Floats
    has_costs: Floats


class Trades:
    """Immutable, and in trade-time order unless it was indexed out of it. Arrays that it returns are
    shared: do not write to them. A number that is not known is NaN."""

    status, symbol, contract, underlying, derivative = _Text(), _Text(), _Text(), _Text(), _Text()
    direction, strategy, account, agent, currency = _Text(), _Text(), _Text(), _Text(), _Text()
    position, doubt, price_currency = _Text(), _Text(), _Text()
    time, began, opened, entry_day, close_day = _Number(), _Number(), _Number(), _Number(), _Number()
    hour, held_for, dates_only, on_cme, expires = _Number(), _Number(), _Number(), _Number(), _Number()
    entry_price, exit_price, stop_price, last_stop = _Number(), _Number(), _Number(), _Number()
    target_price = _Number()
    quantity, multiplier, risk, confidence, legs = _Number(), _Number(), _Number(), _Number(), _Number()
    unquoted, shown_point, rough_point = _Number(), _Number(), _Number()
    pnl, pnl_r, fees, return_pct = _Number(), _Number(), _Number(), _Number()

    def __init__(self, columns: Columns, slots: Ints, *, undecided: bool = False) -> None:
        self.columns, self.slots = columns, slots
        self._undecided = undecided
        self._memo: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, which: Mask | Ints | slice) -> "Trades":
        return Trades(self.columns, self.slots[which], undecided=self._undecided)

    def undecided(self) -> "Trades":
        """The same trades, without what only their close revealed."""
        return Trades(self.columns, self.slots, undecided=True)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something of these trades once. Any change to a trade makes a new `Trades`."""
        if key not in self._memo:
            self.columns.selections.add(self)
            self._memo[key] = compute()
        result: T = self._memo[key]
        return result

    def forget(self) -> None:
        self._memo.clear()

    @cached_property
    def won(self) -> Mask:
        return np.equal(self.read_numbers(WON), 1)

    @cached_property
    def weekday(self) -> Labels:
        """Of the entry's trading day."""
        return Labels((self.entry_day.astype(np.intp) - 1) % 7 + 1, DAY_NAMES)

    @cached_property
    def stepped(self) -> Mask:
        return np.equal(self.read_numbers(STEPPED), 1)

    @cached_property
    def steps(self) -> Steps:
        kept = self.columns.steps if self.stepped.any() else self.columns.steps[:0]
        trade = self.index_of(kept[:, 0].astype(np.intp))
        mine = np.flatnonzero(trade >= 0)
        mine = mine[np.argsort(trade[mine], kind="stable")]
        return Steps(trade[mine], *kept.take(mine, axis=0)[:, 1:].T)

    def index_of(self, slots: Ints) -> Ints:
        """Where each slot stands among these trades, or -1."""
        if not len(slots):
            return slots
        place = np.full(len(self.columns), -1, np.intp)
        place[self.slots] = np.arange(len(self))
        return place[slots]

    def numbers(self, name: str) -> Floats:
        """A property that a user names, or `hour`."""
        return (
            self.hour
            if name == "hour"
            else self.memo(("numbers", name), lambda: self.read_numbers(property_column(name)))
        )

    def labels(self, name: str) -> Labels:
        """A property that a user names, or `weekday`. Evidence carries over a contract roll, so `symbol` is the
        underlying."""
        if name in ("symbol", "underlying", "weekday"):
            return self.weekday if name == "weekday" else self.underlying
        return self.memo(("labels", name), lambda: self.read_labels(property_column(name)))

    def matches(self, name: str, label: str) -> Mask:
        """Whether a property that a user names is `label`, in any case. A symbol finds its contracts too."""
        if name != "symbol":
            return self.labels(name).matches(label)
        found = [labels.matches(one) for one in names_sought(label) for labels in (self.contract, self.underlying)]
        return reduce(np.logical_or, found)

    def where(self, **wanted: str | None) -> "Trades":
        """Those that match all of these. None asks nothing."""
        masks = [self.matches(name, value) for name, value in wanted.items() if value is not None]
        return self[np.logical_and.reduce(masks)] if masks else self

    def text_fields(self) -> list[str]:
        """The page properties that some trade here has as text."""
        return [name for name, key in _properties(self.columns.texts) if self.columns.texts[key][self.slots].any()]

    def number_fields(self) -> list[str]:
        return [name for name, key in _properties(self.columns.numbers) if not np.isnan(self.read_numbers(key)).all()]

    def sort_key(self, name: str) -> Floats:
        """A property's numbers, or its labels' places in the alphabet. NaN sorts last either way."""
        labels = self.symbol if name == "symbol" else self.labels(name)
        if not labels.names:
            return self.numbers(name)
        return np.append(np.argsort(np.argsort(list(map(fold, labels.names)))), np.nan)[labels.codes]

    def ids(self) -> list[str]:
        return [self.columns.ids[slot] for slot in self.slots.tolist()]

    def has_id(self, ids: Container[str]) -> Mask:
        """Whether each trade's id is one of these."""
        return np.fromiter(map(ids.__contains__, self.columns.ids), bool, len(self.columns))[self.slots]

    def place_of(self, id: str) -> int | None:
        """Where the trade with this id stands among these."""
        return next(iter(np.flatnonzero(self.has_id({id})).tolist()), None)

    def row(self, index: int | np.integer[Any]) -> Row:
        return Row.decoded(self.columns.rows[self.slots[index]], undecided=self._undecided)

    def rows(self) -> list[Row]:
        return [Row.decoded(self.columns.rows[slot], undecided=self._undecided) for slot in self.slots.tolist()]

    def bm25(self, text: str) -> Floats:
        """How well each trade's own words match `text`."""
        found = [self.columns.postings(stem) for stem in list(dict.fromkeys(stems(text)))[:MOST_QUERY_WORDS]]
        if not any(map(len, found)):
            return np.zeros(len(self))
        place, damping = self.memo(("bm25", len(self.columns)), self._for_bm25)
        slots, word = np.concatenate(found), np.repeat(np.arange(len(found)), list(map(len, found)))
        last = np.flatnonzero(np.append((slots[1:] != slots[:-1]) | (word[1:] != word[:-1]), True))  # of each run
        at, word, times = place[slots[last]], word[last], last - np.append(-1, last[:-1])
        having = np.bincount(word, at >= 0, len(found)).tolist()
        rarity = np.array([math.log(1 + (len(self) - count + 0.5) / (count + 0.5)) for count in having])
        scores = (rarity * (BM25_K1 + 1))[word] * times / (times + damping[at])
        return np.bincount(at + 1, scores, len(self) + 1)[1:].astype(float)  # place 0 takes other trades' slots

    def read_numbers(self, key: str) -> Floats:
        kept = None if self._undecided and key in HIDDEN_WHILE_OPEN else self.columns.numbers.get(key)
        return np.full(len(self.slots), np.nan) if kept is None else kept[self.slots]

    def read_labels(self, key: str) -> Labels:
        if (kept := self.columns.texts.get(key)) is None:
            return Labels(np.zeros(len(self.slots), np.intp), self.columns.vocabularies.get(key) or Vocabulary())
        return Labels(kept[self.slots], self.columns.vocabularies[key])

    def _for_bm25(self) -> tuple[Ints, Floats]:
        length = np.append(np.nan_to_num(self.read_numbers(LENGTH)), 0)
        usual = length.sum() / np.count_nonzero(length) if length.any() else 1.0
        return self.index_of(np.arange(len(self.columns))), BM25_K1 * (1 - BM25_B + BM25_B * length / usual)


def _properties(columns: Iterable[str]) -> list[tuple[str, str]]:
    """Of those that hold a page's property: its name, and the column's."""
    return sorted((key.removeprefix(OWN), key) for key in columns if key in PAGE_FIELDS or key.startswith(OWN))
