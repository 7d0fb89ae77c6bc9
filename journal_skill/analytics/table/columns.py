"""Where the rows of trades are kept: a numpy array for each property, with a slot for each row."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any
from weakref import WeakSet

import numpy as np
import orjson

from ...model.row import OWN, Row, column
from ...model.steps import Step
from .labels import Floats, Ints, Vocabulary

BATCH = 500
ID, PATH, TIME, BEGAN, STEPS, WORDS = map(column, ("id", "path", "time", "began", "steps", "words"))
PROPERTIES = column("properties")
NOT_COLUMNS = {ID, PATH, STEPS, WORDS, PROPERTIES, *map(column, ("context", "reasoning", "reflection"))}
LENGTH, STEPPED = "length", "stepped"


class Columns:
    """Slots are only appended: a changed trade takes a new one. Nothing that `Trades` shows depends on their numbers,
    so columns that have lived through many changes answer exactly as ones that were just loaded."""

    def __init__(self) -> None:
        self.numbers: dict[str, Floats] = {}
        self.texts: dict[str, Ints] = {}
        self.vocabularies: dict[str, Vocabulary] = defaultdict(Vocabulary)
        self.steps: Floats = np.empty((0, 1 + len(Step._fields)))
        """Each step of every row that has them, after its slot."""
        self.rows: list[bytes] = []
        self.ids: list[str] = []
        self.places: list[tuple[float, float, str]] = []
        """What puts rows in trade-time order: the time, the entry, the path."""
        self.selections: WeakSet[Any] = WeakSet()
        """Each `Trades` in use. What one has computed may refer back to it, so a change drops that by hand
        and does not wait for the cycle collector."""
        self._unposted: list[str] = []
        """The words of the latest slots, which wait until a question has words."""
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self._derived: dict[bytes, int] = {}
        self._capacity = 0

    def __len__(self) -> int:
        return len(self.rows)

    def add(self, encoded: Sequence[bytes]) -> range:
        """Returns their slots."""
        first = len(self.rows)
        self._reserve(first + len(encoded))
        steps = [self._append(encoded[start : start + BATCH]) for start in range(0, len(encoded), BATCH)]
        if any(map(len, steps)):
            self.steps = np.concatenate([self.steps, *filter(len, steps)])
        return range(first, len(self.rows))

    def has_had(self, key: str) -> bool:
        """Whether any row, past or present, has had this text."""
        return key in self.texts

    def slot_of(self, row: Row) -> int:
        """Of a row that is no page's. It is added once, however often it is wanted."""
        if (encoded := row.encoded()) not in self._derived:
            (self._derived[encoded],) = self.add([encoded])
        return self._derived[encoded]

    def postings(self, stem: str) -> Ints:
        """The slots whose text has this word, each as often as it has it."""
        for slot, words in enumerate(self._unposted, len(self.rows) - len(self._unposted)):
            for word in words.split():
                self._postings[word].append(slot)
        self._unposted.clear()
        return np.array(self._postings.get(stem, ()), np.intp)

    def _append(self, encoded: Sequence[bytes]) -> Floats:
        """Returns their steps."""
        rows: list[dict[str, Any]] = [orjson.loads(row) for row in encoded]
        span, steps = slice(len(self.rows), len(self.rows) + len(rows)), []
        for slot, row in enumerate(rows, span.start):
            if words := row.get(WORDS, ""):
                row[LENGTH] = words.count(" ") + 1
            if STEPS in row:
                row[STEPPED] = 1
                steps += [[slot, *step] for step in row[STEPS]]
            self._unposted.append(words)
            self.places.append((row[TIME], row[BEGAN], row[PATH]))
            self.ids.append(row[ID])
        self.rows += encoded
        for key in set().union(*rows) - NOT_COLUMNS:
            self._fill(key, span, _values(rows, key))
        own = [row[PROPERTIES] for row in rows]
        for name in set().union(*own):
            self._fill(OWN + name, span, _values(own, name))
        return np.array(steps, float)

    def _fill(self, key: str, span: slice, values: list[Any]) -> None:
        """One property may be text on some pages and a number on others."""
        kinds = set(map(type, values))
        if has_text := bool(kinds & {str, list}):
            if key not in self.texts:
                self.texts[key] = np.zeros(self._capacity, np.intp)
            number: Callable[[Any], int] = self.vocabularies[key].number
            if list not in kinds:  # most values repeat
                number = {value: number(value) for value in dict.fromkeys(values)}.__getitem__
            self.texts[key][span] = list(map(number, values))
        if kinds & {int, float}:
            if key not in self.numbers:
                self.numbers[key] = np.full(self._capacity, np.nan)
            self.numbers[key][span] = [None if isinstance(v, str | list) else v for v in values] if has_text else values

    def _reserve(self, size: int) -> None:
        if size > self._capacity:
            more = size + size // 4 + 64 - self._capacity
            self._capacity += more
            self.numbers = {key: np.append(kept, np.full(more, np.nan)) for key, kept in self.numbers.items()}
            self.texts = {key: np.append(kept, np.zeros(more, np.intp)) for key, kept in self.texts.items()}


def _values(rows: list[dict[str, Any]], key: str) -> list[Any]:
    return list(map(dict.get, rows, repeat(key)))
