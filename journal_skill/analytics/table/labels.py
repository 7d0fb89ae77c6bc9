"""A text property of many trades, as numbers."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...model.names import fold

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

SEPARATOR = "\x1f"
"""Joins the items of a list property into one text."""


class Vocabulary:
    """The spellings that a property has had, each with a number. Spelling 0 is "not known". Those that differ
    only in case are one value."""

    def __init__(self, spellings: Iterable[str] = ()) -> None:
        self.spellings = [""]
        self.value_of: dict[str, int] = {}
        self._numbers: dict[str, int] = {}
        self._values = array("q", [-1])
        for spelling in spellings:
            self.number(spelling)

    def number(self, text: object) -> int:
        if isinstance(text, list):
            text = SEPARATOR.join(text)
        if not isinstance(text, str):
            return 0
        if (number := self._numbers.get(text)) is None:
            number = self._numbers[text] = len(self.spellings)
            self.spellings.append(text)
            self._values.append(self.value_of.setdefault(fold(text), len(self.value_of)))
        return number

    def values(self, spelled: Ints) -> Ints:
        return np.frombuffer(self._values, np.int64).take(spelled).astype(np.intp, copy=False)


class Labels:
    """What it shows does not depend on the order in which its vocabulary was learned."""

    def __init__(self, spelled: Ints, vocabulary: Vocabulary) -> None:
        self.spelled, self.vocabulary = spelled, vocabulary

    @classmethod
    def of(cls, codes: Ints, names: Sequence[str]) -> "Labels":
        """Each code is an index into `names`, or -1."""
        vocabulary = Vocabulary()
        return cls(np.array([*map(vocabulary.number, names), 0], np.intp)[codes], vocabulary)

    @classmethod
    def repeated(cls, name: str, count: int = 1) -> "Labels":
        """So many with one label."""
        return cls.of(np.zeros(count, np.intp), [name])

    def __getitem__(self, which: Mask | Ints | slice) -> "Labels":
        return Labels(self.spelled[which], self.vocabulary)

    @cached_property
    def known(self) -> Mask:
        return self.spelled > 0

    @cached_property
    def values(self) -> Ints:
        """Equal for equal labels, and -1 where there is none. Their order means nothing."""
        return self.vocabulary.values(self.spelled)

    def matches(self, label: str) -> Mask:
        """In any case."""
        if (value := self.vocabulary.value_of.get(fold(label.strip()))) is None:
            return np.zeros(len(self.spelled), bool)
        return np.equal(self.values, value)

    @property
    def codes(self) -> Ints:
        """For each trade, an index into `names`, or -1 where it has no label."""
        return self._grouped[0]

    @property
    def names(self) -> list[str]:
        """In order of first use, each as it was first spelled. A list counts as one; `members` takes it apart."""
        return self._grouped[1]

    def texts(self) -> list[str]:
        """For each trade, as it spells it, or empty."""
        return [self.vocabulary.spellings[number] for number in self.spelled.tolist()]

    def members(self) -> dict[str, Mask]:
        """For each label, or each item of a list such as `tags`, the trades that have it."""
        holders: dict[str, tuple[str, list[int]]] = {}
        for code, label in enumerate(self.names):
            for item in label.split(SEPARATOR):
                holders.setdefault(fold(item), (item, []))[1].append(code)
        return {item: np.isin(self.codes, held) for item, held in holders.values()}

    def most_used(self, most: int) -> list[str]:
        order = np.argsort(-np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:], kind="stable")
        return [self.names[code] for code in order[:most]]

    def most_used_items(self, most: int) -> list[str]:
        """As `most_used`, with lists taken apart."""
        uses: Counter[str] = Counter()
        spelled: dict[str, str] = {}
        for label, times in zip(self.names, np.bincount(self.codes + 1)[1:].tolist(), strict=True):
            for item in label.split(SEPARATOR):
                uses[spelled.setdefault(fold(item), item)] += times
        return [item for item, _ in uses.most_common(most)]

    @cached_property
    def _grouped(self) -> tuple[Ints, list[str]]:
        count, kinds = len(self.spelled), len(self.vocabulary.value_of)
        if not count or (self.spelled == self.spelled[0]).all():
            names = [self.vocabulary.spellings[number] for number in self.spelled[:1].tolist() if number]
            return np.full(count, len(names) - 1, np.intp), names
        first = np.full(kinds + 1, count)  # the last place takes the -1s
        np.minimum.at(first, self.values, np.arange(count))
        used = np.argsort(first[:-1])[: np.count_nonzero(first[:-1] < count)]
        renumbered = np.full(kinds + 1, -1, np.intp)
        renumbered[used] = np.arange(len(used))
        names = [self.vocabulary.spellings[number] for number in self.spelled[first[used]].tolist()]
        return renumbered[self.values], names
