"""What every provider's client is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

Record = dict[str, Any]
"""One item of a broker's reply, as the broker spells it."""

HOUR = 3_600_000
DAY = 24 * HOUR
"""Times here are milliseconds since 1970."""


@dataclass(frozen=True, kw_only=True)
class Options:
    account: str | None = None
    since: int | None = None
    market: str | None = None
    symbols: tuple[str, ...] = ()
    timezone: str | None = None


@dataclass
class Cursor:
    """Where fetching resumes."""

    since: int
    """Nothing older is wanted."""
    marks: dict[str, int] = field(default_factory=dict)
    """By stream, the time or id that has been reached. A mark only grows."""
    reached: dict[str, int] = field(default_factory=dict)
    """By stream, the time up to which all has been given so far. If the run fails, the next goes on from there."""
    notes: list[str] = field(default_factory=list)

    def resume(self, stream: str, now: int, *, reach: int, overlap: int) -> int:
        """The time to ask from, up to `now`. The broker keeps `reach` of history, and may post `overlap` late."""
        wanted = max(self.marks.get(stream, 0) - overlap, self.since)
        if 0 < wanted < now - reach:
            self.notes.append(
                f"The broker serves this history from {iso(now - reach)[:10]} only. "
                f"Import a file for the time since {iso(wanted)[:10]}."
            )
        self.marks[stream] = now
        return max(wanted, now - reach)


@dataclass(frozen=True)
class Feed:
    """One account's stream of records. `name` tells the importer what they are."""

    name: str
    fetch: Callable[[Cursor], Iterable[Record]]
    """One that yields its records, oldest first, keeps what it has given if it fails part of the way."""
    number: str | None = None
    """The account's, where the records do not carry one."""
    currency: str | None = None
    key_mark: str | None = None
    """Where the broker gives no number: it differs for another key, and does not give the key away."""


def windows(start: int, end: int, span: int) -> Iterator[tuple[int, int]]:
    """Both ends of each are included."""
    return ((first, min(first + span - 1, end)) for first in range(start, end + 1, span))


def iso(time: int) -> str:
    return datetime.fromtimestamp(time // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
