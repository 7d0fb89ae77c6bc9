"""How an import finds the few entries of a long log that it bears on."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Generic, NamedTuple, TypeVar

Entry = TypeVar("Entry")
Wanted = Callable[[str | None], bool]
"""A test of a symbol. None is the account as a whole."""
Span = tuple[float, float]
"""In Unix seconds, with both ends."""
Stream = tuple[str, str]
"""A folded account and a symbol."""


class Flat(NamedTuple):
    """A moment at which a position was opened with nothing held, so that matching can begin there."""

    time: float
    currency: str | None
    """That of the fills before it, if any names one."""


class Unread(Generic[Entry]):
    """The entries that have not been read yet. Each search gives keys, whether read or not. A log that is all in
    memory has this very class, which finds nothing."""

    def read(self, keys: Iterable[str]) -> Iterable[tuple[int, Entry]]:
        """Each with its place in the log."""
        return ()

    def of_symbols(self, wanted: Wanted) -> list[str]:
        return []

    def on_days(self, first: date, last: date, at: Iterable[Span] | None = None) -> list[str]:
        return []

    def during(self, spans: Iterable[Span], wanted: Wanted) -> list[str]:
        return []

    def near(self, symbol: str, spans: Iterable[Span]) -> list[str]:
        return []

    def with_ids(self, ids: Iterable[str], wanted: Wanted) -> list[str]:
        return []

    def far_reaching(self, wanted: Wanted) -> list[str]:
        """Those that count at any distance: the account's own cash, corrected rows, cancellations that await their
        fills, and changes of ticker."""
        return []

    def whole_trades(self, ended_since: float, wanted: Wanted) -> list[str]:
        return []

    def in_stream(self, stream: Stream, since: float) -> list[str]:
        """Its fills and charges."""
        return []

    def anchors_on(self, pages: Iterable[str]) -> list[str]:
        """All that have ever been on these pages."""
        return []

    def flat_before(self, stream: Stream, time: float) -> Flat | None:
        return None

    def remember_flat(self, stream: Stream, moments: Iterable[Flat]) -> None:
        """Until an entry at or before one of them changes."""


def around(times: Iterable[float], margin: float) -> list[Span]:
    """In order, and joined where they meet."""
    spans: list[Span] = []
    for time in sorted(times):
        start = spans.pop()[0] if spans and time - margin <= spans[-1][1] else time - margin
        spans.append((start, time + margin))
    return spans
