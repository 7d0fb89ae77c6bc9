"""Telling a corrected row from a new one, among those that repeat nothing.

The sign of a correction is that each file lacks a row which it ought to have, and the two rows are much alike.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from ....model.imported import LoggedItem, Origin, counted, file_name, id_of, name_of, time_of
from ....model.statement import SHEET, Execution
from ....model.trade import Trade
from ....model.values import DAY
from ..dedupe import NEAREST, not_told_apart
from .draft import Draft, in_words

Verdict = Literal["corrected", "doubtful"] | None
FEW = 5
"""Rows that a sheet may have lost at its ends, and still be looked at for a mistyped date."""


class Cells(NamedTuple):
    """What can be wrong in a row, each by itself."""

    when: Hashable
    symbol: str | None
    side: str | None
    size: Hashable = None
    price: Hashable = None
    outcome: Hashable = None


def cells(entry: LoggedItem) -> Cells:
    item = entry.item
    if isinstance(item, Execution):
        return Cells(item.fill.time.timestamp(), item.symbol, item.fill.side, item.fill.quantity, item.fill.price)
    if isinstance(item, Trade):
        when = tuple(moment and moment.timestamp() for moment in (item.opened, item.closed))
        outcome = (item.pnl, item.pnl_r) if item.exit_price is None else item.exit_price
        return Cells(when, item.symbol, item.direction, item.quantity, item.entry_price, outcome)
    return Cells(item.time.timestamp(), item.symbol, getattr(item, "kind", None), item.amount)


ONE_CELL = [(name,) for name in reversed(Cells._fields)]
TWO_CELLS = [(one, other) for at, one in enumerate(Cells._fields) for other in Cells._fields[:at]]


class EditedRows:
    """Of one account's rows in a file. `repeated` are the known entries that it has been found to repeat."""

    def __init__(self, draft: Draft, rows: list[LoggedItem], repeated: set[str]) -> None:
        self.draft, self.rows, self.origin = draft, rows, rows[0].origin
        self.versions = [file for file in draft.files_with(repeated) if file.part != self.origin.part]
        """The earlier files that it overlaps."""
        self._version_of = {key: file for file in self.versions for key in draft.said[file.part]}
        self.repeated = repeated

    def paired(self, known: list[LoggedItem], new: list[LoggedItem]) -> dict[str, LoggedItem]:
        """By the key of a new row, the known entry that it corrects."""
        known = self._suspects(known, new) if new else []
        pairs = self._renumbered(known, new)
        for unlike in (*ONE_CELL, *TWO_CELLS) if known else ():
            taken = {entry.key for entry in pairs.values()}
            known, new = [e for e in known if e.key not in taken], [e for e in new if e.key not in pairs]
            pairs |= _matched(known, new, unlike, self._is_correction)
        return pairs

    def _suspects(self, known: list[LoggedItem], new: list[LoggedItem]) -> list[LoggedItem]:
        """Those of the file's period, and those of its other versions that may have been given the wrong date."""
        keys: set[str] = set()
        for file in {*self.versions, *self._namesakes()}:
            lacking = set(self.draft.said.get(file.part, ())) - self.repeated
            if len(lacking) <= FEW or (file in self.versions and any(self._within(row, file) for row in new)):
                keys |= lacking
        return [entry for entry in counted(known) if entry.key in keys or self._within(entry, self.origin)]

    def _namesakes(self) -> Iterator[Origin]:
        if self.origin.format == SHEET:
            yield from (file for file in self.draft.origins.values() if name_of(file) == name_of(self.origin))

    def _within(self, entry: LoggedItem, file: Origin) -> bool:
        span = self.draft.span(file)
        return span is not None and span[0] <= time_of(entry.item) <= span[1]

    def _renumbered(self, known: list[LoggedItem], new: list[LoggedItem]) -> dict[str, LoggedItem]:
        """Equal fills under other ids are others, where files part within a second. At several times they are
        another account's, or a sheet has numbered its rows anew."""
        pairs = _matched(known, new, (), lambda old, row, _: not not_told_apart(old, row))
        times: dict[Origin, set[datetime]] = defaultdict(set)
        for old in pairs.values():
            times[old.origin].add(time_of(old.item))
        if file := next((file for file in times if len(times[file]) > 1), None):
            question = (
                f"{len(pairs)} rows are those of {file_name(file)} but for their ids. If they are another account's, "
                'give its name as account. If they are the same trades, give treat_as="correction"; if they are more '
                'trades in this account, treat_as="new".'
            )
            return pairs if self.draft.answer(question) else {}
        return {}

    def _is_correction(self, old: LoggedItem, row: LoggedItem, unlike: tuple[str, ...]) -> bool:
        verdict = self._verdict(old, row, unlike) if not_told_apart(old, row) else None
        if verdict != "doubtful":
            return verdict == "corrected"
        return self.draft.answer(
            f"This file has {in_words(row.item)}, and {file_name(old.origin)} had {in_words(old.item)}. If it corrects "
            'that, import it again with treat_as="correction". If it is another trade, give treat_as="new".',
            likely=old.origin.format != row.origin.format,
        )

    def _verdict(self, old: LoggedItem, row: LoggedItem, unlike: tuple[str, ...]) -> Verdict:
        version, same_id = self._version_of.get(old.key), _same_id(old, row)
        if old.origin.format != row.origin.format and not (version and version.format == row.origin.format):
            one_fill = unlike == ("price",) and isinstance(row.item, Execution) and _timed(old, row)
            return None if not one_fill else "corrected" if version else "doubtful"
        if "when" in unlike:
            return self._redated(old, row, version, alone=len(unlike) == 1)
        if same_id or (version and (len(unlike) == 1 or _is_grown_order(old, row, unlike))):
            return "corrected"
        return "doubtful" if version else self._without_overlap(old, row, unlike)

    def _without_overlap(self, old: LoggedItem, row: LoggedItem, unlike: tuple[str, ...]) -> Verdict:
        """At one time, in files that have no row in common."""
        namesake = name_of(old.origin) == name_of(row.origin)
        if isinstance(row.item, Trade):
            if row.item.entry_price is None or len(unlike) > 1:
                return "doubtful" if namesake and unlike == ("symbol",) else None
            return "corrected" if namesake and self.draft.treat_as != "new" else "doubtful"
        if not isinstance(row.item, Execution) or len(unlike) > 1:
            return None
        if not _timed(old, row):
            return "doubtful" if namesake and self.draft.span(old.origin) == self.draft.span(self.origin) else None
        to_the_second = max(old.origin.grain, row.origin.grain) <= 1
        consecutive = old.origin.end == row.origin.start or old.origin.start == row.origin.end
        return "doubtful" if to_the_second or not consecutive else None

    def _redated(self, old: LoggedItem, row: LoggedItem, version: Origin | None, *, alone: bool) -> Verdict:
        """The same size at the same price on another day is usually another fill."""
        if version is None:
            priced = isinstance(row.item, Trade) and row.item.exit_price is not None
            namesake = row.origin.format == SHEET and name_of(old.origin) == name_of(row.origin)
            same_length = len(self.draft.said.get(old.origin.part, ())) == len(self.rows)
            return "doubtful" if alone and namesake and same_length and (priced or _same_id(old, row)) else None
        lacked = self._amid(old, self.origin) or self._amid(row, version) or self._in_its_place(old, row, version)
        if row.origin.format != SHEET:
            return "corrected" if alone and self._amid(old, self.origin) and self._amid(row, version) else None
        if lacked:
            return "corrected" if alone else "doubtful"
        return "doubtful" if alone and _wrong_month_or_year(old, row) else None

    def _amid(self, entry: LoggedItem, file: Origin) -> bool:
        span = self.draft.span(file)
        return span is not None and span[0] < time_of(entry.item) < span[1]

    def _in_its_place(self, old: LoggedItem, row: LoggedItem, version: Origin) -> bool:
        """A later period would have shifted the rows."""
        at = self.draft.said[version.part].index(old.key)
        return at < len(self.rows) and self.rows[at].key == row.key


def read_again(earlier: list[LoggedItem], new: list[LoggedItem]) -> dict[str, LoggedItem]:
    """By the key of a new row, what the same file was read as with other options."""
    pairs: dict[str, LoggedItem] = {}
    for unlike in (*ONE_CELL, ("size", "price", "outcome"), Cells._fields[1:], Cells._fields):
        pairs |= _matched(earlier, new, unlike, lambda *_: True)
        taken = {entry.key for entry in pairs.values()}
        earlier, new = [e for e in earlier if e.key not in taken], [e for e in new if e.key not in pairs]
    return pairs


def _matched(
    known: Sequence[LoggedItem],
    new: Sequence[LoggedItem],
    unlike: tuple[str, ...],
    fits: Callable[[LoggedItem, LoggedItem, tuple[str, ...]], bool],
) -> dict[str, LoggedItem]:
    """Rows of one kind that differ in no cells but these. Each takes the first that fits."""

    blanks: dict[str, Any] = dict.fromkeys(unlike)

    def rest(entry: LoggedItem) -> Hashable:
        return type(entry.item).__name__, cells(entry)._replace(**blanks)

    groups: dict[Hashable, list[LoggedItem]] = defaultdict(list)
    for entry in known:
        groups[rest(entry)].append(entry)
    pairs = {}
    for row in new if groups else ():
        group = groups.get(rest(row), [])
        if (
            at := next((n for n, old in enumerate(group[:NEAREST]) if fits(old, row, _unlike(old, row))), None)
        ) is not None:
            pairs[row.key] = group.pop(at)
    return pairs


def _unlike(old: LoggedItem, row: LoggedItem) -> tuple[str, ...]:
    return tuple(name for name, was, now in zip(Cells._fields, cells(old), cells(row), strict=True) if was != now)


def _same_id(old: LoggedItem, row: LoggedItem) -> bool:
    return id_of(row.item) is not None and id_of(old.item) == id_of(row.item)


def _timed(old: LoggedItem, row: LoggedItem) -> bool:
    return max(old.origin.grain, row.origin.grain) < DAY


def _is_grown_order(old: LoggedItem, row: LoggedItem, unlike: tuple[str, ...]) -> bool:
    return unlike == ("size", "price") and isinstance(row.item, Execution) and _timed(old, row)


def _wrong_month_or_year(old: LoggedItem, row: LoggedItem) -> bool:
    was, now = time_of(old.item), time_of(row.item)
    return was.time() == now.time() and (was.day == now.day or (was.day, was.month) == (now.month, now.day))
