"""Telling a corrected row from a new one, among those that repeat nothing.

The sign of a correction is that each file lacks a row which it ought to have, and the two rows are much alike.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import filterfalse, islice
from typing import Literal

from ....model.imports.imported import (
    LoggedItem,
    Origin,
    counted,
    currencies_differ,
    file_name,
    id_of,
    name_of,
    time_of,
)
from ....model.statement import SHEET, Execution
from ....model.trade import Trade
from ....model.values import DAY
from ..dedupe import Overlap, not_told_apart, unpaired
from ..reach import nearby
from .cells import ONE_CELL, TWO_CELLS, matched, unlike_cells
from .draft import Draft, in_words

Verdict = Literal["corrected", "doubtful"] | None
FEW = 5
"""Rows that a sheet may have lost at its ends, and still be looked at for a mistyped date."""


class EditedRows:
    """Of one account's rows in a file, once those that repeat known entries have been found."""

    def __init__(self, draft: Draft, rows: list[LoggedItem], repeats: Overlap) -> None:
        self.draft, self.rows, self.origin = draft, rows, rows[0].origin
        self.same, self.repeated = repeats.same, repeats.keys
        self.versions = [file for file in draft.files_with(self.repeated) if file.part != self.origin.part]
        """The earlier files that it overlaps."""

    def _is_as_long(self, file: Origin) -> bool:
        return len(self.draft.said.get(file.part, ())) == len(self.rows)

    @cached_property
    def _version_of(self) -> dict[str, Origin]:
        return {key: file for file in self.versions for key in self.draft.said[file.part]}

    @cached_property
    def _in_place_of(self) -> dict[str, str]:
        """By a row's key, the entry that had its place in a version of which no row has shifted, as it would in a
        later period."""
        places: dict[str, str] = {}
        for version in self.versions:
            pairs = list(zip(self.rows, self.draft.said[version.part], strict=False))
            unshifted = sum(row.key in self.same and self.same[row.key].key == key for row, key in pairs)
            if version.format == SHEET and unshifted == len(self.repeated.intersection(self.draft.said[version.part])):
                places |= {row.key: key for row, key in pairs}
        return places

    def paired(self, new: list[LoggedItem]) -> dict[str, LoggedItem]:
        """By the key of a new row, the known entry that it corrects."""
        known = self._suspects(new) if new else []
        pairs = self._renumbered(known, new)
        pairs |= matched(*unpaired(known, new, pairs), (*ONE_CELL, *TWO_CELLS), self._is_correction)
        return pairs | self._rewritten(*unpaired(known, new, pairs))

    def _rewritten(self, known: list[LoggedItem], new: list[LoggedItem]) -> dict[str, LoggedItem]:
        """However much of a row has changed, it may have kept its id or its place."""
        lacking = {
            old.key: old for old in known if old.key in self._version_of and old.origin.format == self.origin.format
        }
        by_id = {
            id_of(old.item): key for key, old in lacking.items() if id_of(old.item) and self._amid(old, self.origin)
        }
        pairs = {}
        for row in new if lacking else ():
            old = lacking.get(by_id.get(id_of(row.item)) or self._in_place_of.get(row.key, ""))
            alike = old and type(old.item) is type(row.item) and not_told_apart(old, row)
            if old and alike and len(unlike_cells(old, row)) > 1 and self._asked(old, row):
                pairs[row.key] = lacking.pop(old.key)
        return pairs

    def _suspects(self, new: list[LoggedItem]) -> list[LoggedItem]:
        """Those of the file's period, and those of its other versions that may have been given the wrong date."""
        if self.versions or any(map(self._is_as_long, self._namesakes())):
            nearby.load_period(self.draft.log, self.rows)
        keys, times = self._lacking(new), [time_of(row.item) for row in self.rows]
        first, last = min(times), max(times)
        unread = self.draft.get(sorted(keys - self.draft.log.sought))
        others = {entry.key: entry for entry in unread if not self.draft.log.is_for(entry)}
        known = (e for e in self.draft.in_account(self.origin) if e.key not in self.repeated and e.key not in others)
        found = [entry for entry in known if entry.key in keys or first <= time_of(entry.item) <= last]
        return list(counted([*found, *(e for e in others.values() if e.origin.account == self.origin.account)]))

    def _lacking(self, new: list[LoggedItem]) -> set[str]:
        keys: set[str] = set()
        for file in {*self.versions, *self._namesakes()}:
            said = self.draft.said.get(file.part, [])
            unrepeated = filterfalse(self.repeated.__contains__, said)
            if file in self.versions and any(self._within(row, file) for row in new):
                keys.update(unrepeated)
            elif len(set(islice(unrepeated, 2 * FEW))) <= FEW and len(lacking := set(said) - self.repeated) <= FEW:
                keys |= lacking
        return keys

    def _namesakes(self) -> Iterator[Origin]:
        if self.origin.format == SHEET:
            yield from (file for file in self.draft.origins.values() if name_of(file) == name_of(self.origin))

    def _within(self, entry: LoggedItem, file: Origin) -> bool:
        span = self.draft.span(file)
        return span is not None and span[0] <= time_of(entry.item) <= span[1]

    def _renumbered(self, known: list[LoggedItem], new: list[LoggedItem]) -> dict[str, LoggedItem]:
        """Equal fills under other ids are others, where files part within a second. At several times they are
        another account's, or a sheet has numbered its rows anew."""
        pairs = matched(known, new, [()], lambda old, row, _: not not_told_apart(old, row))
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
        return self._asked(old, row) if verdict == "doubtful" else verdict == "corrected"

    def _asked(self, old: LoggedItem, row: LoggedItem) -> bool:
        currencies = currencies_differ(old.item, row.item)
        now, was = (in_words(e.item) + (f" in {e.item.currency}" if currencies else "") for e in (row, old))
        return self.draft.answer(
            f"This file has {now}, and {file_name(old.origin)} had {was}. If it corrects "
            'that, import it again with treat_as="correction". If it is another trade, give treat_as="new".',
            likely=old.origin.format != row.origin.format,
        )

    def _verdict(self, old: LoggedItem, row: LoggedItem, unlike: tuple[str, ...]) -> Verdict:
        version, same_id = self._version_of.get(old.key), _same_id(old, row)
        if old.origin.format != row.origin.format and not (version and version.format == row.origin.format):
            one_fill = unlike == ("price",) and isinstance(row.item, Execution) and _timed(old, row)
            return None if not one_fill else "corrected" if version else "doubtful"
        if "when" in unlike and version:
            return self._redated(old, row, version, alone=len(unlike) == 1)
        if same_id or (version and (len(unlike) == 1 or _is_grown_order(old, row, unlike))):
            return "corrected"
        return "doubtful" if version else self._without_overlap(old, row, unlike)

    def _without_overlap(self, old: LoggedItem, row: LoggedItem, unlike: tuple[str, ...]) -> Verdict:
        """In files that have no row in common."""
        if "when" in unlike:
            return "doubtful" if len(unlike) == 1 and self._may_be_redated(old, row) else None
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

    def _redated(self, old: LoggedItem, row: LoggedItem, version: Origin, *, alone: bool) -> Verdict:
        """The same size at the same price on another day is usually another fill."""
        amid = self._amid(old, self.origin), self._amid(row, version)
        if row.origin.format != SHEET:
            return "corrected" if (any(amid) and _same_id(old, row)) or (alone and all(amid)) else None
        if any(amid) or self._in_place_of.get(row.key) == old.key:
            return "corrected" if alone else "doubtful"
        return "doubtful" if alone and _wrong_month_or_year(old, row) else None

    def _may_be_redated(self, old: LoggedItem, row: LoggedItem) -> bool:
        """In sheets of one name and one length that have no row in common."""
        priced = isinstance(row.item, Trade) and row.item.exit_price is not None
        namesake = row.origin.format == SHEET and name_of(old.origin) == name_of(row.origin)
        return namesake and self._is_as_long(old.origin) and (priced or _same_id(old, row))

    def _amid(self, entry: LoggedItem, file: Origin) -> bool:
        span = self.draft.span(file)
        return span is not None and span[0] < time_of(entry.item) < span[1]


def _same_id(old: LoggedItem, row: LoggedItem) -> bool:
    return id_of(row.item) is not None and id_of(old.item) == id_of(row.item)


def _timed(old: LoggedItem, row: LoggedItem) -> bool:
    return max(old.origin.grain, row.origin.grain) < DAY


def _is_grown_order(old: LoggedItem, row: LoggedItem, unlike: tuple[str, ...]) -> bool:
    return unlike == ("size", "price") and isinstance(row.item, Execution) and _timed(old, row)


def _wrong_month_or_year(old: LoggedItem, row: LoggedItem) -> bool:
    was, now = time_of(old.item), time_of(row.item)
    return was.time() == now.time() and (was.day == now.day or (was.day, was.month) == (now.month, now.day))
