"""Where in a text the words of a search stand. The index says only that they are there."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from ...model.words import CJK, FILLER, WORD, spaced, stem

Span = tuple[int, int]
NEAR = 50
"""Characters either side, within which words stand together."""
MOST_PLACES = 100
OPENING = 2000


class Term:
    """A word or a phrase, in any of its forms: "double order" finds "doubled orders"."""

    def __init__(self, typed: str) -> None:
        self.words = WORD.findall(spaced(_lower(typed)))
        self.is_prefix = typed.endswith("*")
        self.roots = [_root(word) for word in self.words]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """It starts with a literal, which is searched for far faster."""
        return re.compile(r"[\W_]*".join(root if CJK.match(root) else rf"{root}[^\W_]*" for root in self.roots))

    def spans(self, lowered: str) -> Iterator[Span]:
        for found in self._pattern.finditer(lowered):
            if _starts_a_word(lowered, found.start()) and self._is_a_form(WORD.findall(spaced(found[0]))):
                yield found.span()

    def _is_a_form(self, words: list[str]) -> bool:
        if self.is_prefix and words[-1].startswith(self.words[-1]):
            words[-1] = self.words[-1]
        return words == self.words or list(map(stem, words)) == list(map(stem, self.words))


class Sought:
    def __init__(self, typed: Sequence[str]) -> None:
        terms = [(Term(each), each.isupper() or each.lower() not in FILLER) for each in typed]
        self._terms = [term for term, telling in terms if telling] or [term for term, _ in terms]
        self._as_typed = _lower(" ".join(each.strip('"') for each in typed)) if len(typed) > 1 else None

    def place(self, text: str) -> Span | None:
        """Where the words stand as they were typed; else the first place where the most of them stand together."""
        lowered = _lower(text)
        if self._as_typed and (at := lowered.find(self._as_typed)) >= 0 and _starts_a_word(lowered, at):
            return at, at + len(self._as_typed)
        if len(self._terms) == 1:
            return next(self._terms[0].spans(lowered), None)
        phrases_then_rarest = sorted(self._terms, key=lambda term: (len(term.words) == 1, lowered.count(term.roots[0])))
        return next(filter(None, (self._thickest(term, lowered) for term in phrases_then_rarest)), None)

    def quick_place(self, text: str) -> Span | None:
        """As `place`, but a long text is read on only for a phrase, or if its opening has none of the words."""
        has_phrase = any(len(term.words) > 1 for term in self._terms)
        in_opening = None if has_phrase or len(text) <= OPENING else self.place(text[:OPENING].rpartition(" ")[0])
        return in_opening or self.place(text)

    def _thickest(self, term: Term, lowered: str) -> Span | None:
        best, most = None, 0
        for start, end in islice(term.spans(lowered), MOST_PLACES):
            around = lowered[max(0, start - NEAR) : end + NEAR]
            if (count := sum(other.roots[0] in around for other in self._terms)) > most:
                best, most = (start, end), count
            if most == len(self._terms):
                break
        return best

    def spans(self, text: str) -> list[Span]:
        """Every place, in order. None overlap."""
        lowered, best = _lower(text), self.place(text)
        joined: list[Span] = []
        for start, end in sorted(filter(None, [best, *(span for term in self._terms for span in term.spans(lowered))])):
            if joined and start <= joined[-1][1]:
                start, end = joined[-1][0], max(end, joined.pop()[1])
            joined.append((start, end))
        return joined


def _root(word: str) -> str:
    """What the forms of a word start with. The stem of "rally" is "ralli"."""
    return next(word[:end] for end in range(len(word), -1, -1) if stem(word).startswith(word[:end])) or word


def _lower(text: str) -> str:
    """Each character keeps its position: İ alone would become two."""
    return text.replace("İ", "I").lower()


def _starts_a_word(text: str, at: int) -> bool:
    return not (at and text[at - 1].isalnum()) or bool(CJK.search(text, at - 1, at + 1))
