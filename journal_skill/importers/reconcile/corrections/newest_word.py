"""What stands where two files speak of one row: the newer where they disagree, and else the fuller."""

from dataclasses import fields, replace
from typing import Any, Literal

from ....model.account import Transfer
from ....model.fill import Fill
from ....model.imports.imported import LoggedItem, Origin, counted, file_name, id_of, name_of, time_of
from ....model.statement import SHEET, Execution, Item
from ....model.trade import Trade
from ....model.values import DAY
from ..dedupe import roundness
from .cancellations import is_unseen
from .cells import cells
from .draft import Draft, in_words

Age = Literal["longer", "newer", "older", "unknown"]
"""Of a file beside an earlier import. A longer one is newer, and shows it by going on where the other ends."""


class Ages:
    """Files seldom say when they were made. One that ends sooner is older; of two that end alike, the later import
    is newer. `same` pairs the file's rows with the known entries."""

    def __init__(self, draft: Draft, rows: list[LoggedItem], same: dict[str, LoggedItem]) -> None:
        self.draft, self.rows, self.same, self.origin = draft, rows, same, rows[0].origin
        self._repeated = {entry.key for entry in same.values()}
        self._ages: dict[Origin, Age] = {}
        self._speakers: list[tuple[Origin, set[str]]] | None = None

    def against(self, file: Origin) -> Age:
        if file not in self._ages:
            self._ages[file] = self._age(file)
        return self._ages[file]

    def prevails(self, known: LoggedItem, row: LoggedItem) -> bool:
        """Whether the row is a newer word than all that the journal has on it."""
        draft, origin = self.draft, self.origin
        if draft.treat_as == "correction" or draft.synced or (known.origin.digest == origin.digest and not known.void):
            return True
        ages = {file: self.against(file) for file in self._files_with(known.key)}
        if any(file.digest == origin.digest for file in ages) or "older" in ages.values():
            return False
        if known.void or any(not _differs(replace(known, item=item), row) for item in known.overruled):
            one_sheet = origin.format == SHEET and all(name_of(file) == name_of(origin) for file in ages)
            return one_sheet and set(ages.values()) == {"longer"}  # its owner has changed it back
        unknown = next((file for file, age in ages.items() if age == "unknown"), None)
        if unknown is None or cells(known) == cells(row):
            return True
        return draft.answer(
            f"This file has {in_words(row.item)}, and {file_name(unknown)}, which covers more, had "
            f'{in_words(known.item)}. If this file is the newer, import it again with treat_as="correction". To add '
            'only what is new in it, give treat_as="new".'
        )

    def _files_with(self, key: str) -> list[Origin]:
        if self._speakers is None:
            files = self.draft.files_with(self._repeated)
            self._speakers = [(file, set(self.draft.said[file.part])) for file in files]
        return [file for file, keys in self._speakers if key in keys]

    def _age(self, file: Origin) -> Age:
        """By the rows that only one of them has, since a shared row's time may be the very thing in dispute."""
        if file.written and self.origin.written and file.written != self.origin.written:
            return "newer" if self.origin.written > file.written else "older"
        keys = set(self.draft.said[file.part])
        theirs = [entry for entry in self.draft.rows_of([file]) if not is_unseen(entry)]
        shared = [time_of(entry.item) for entry in theirs if entry.key in self._repeated]
        only_theirs = [time_of(entry.item) for entry in counted(theirs) if entry.key not in self._repeated]
        ours = (row for row in self.rows if not is_unseen(row))
        only_ours = [time_of(r.item) for r in ours if r.key not in self.same or self.same[r.key].key not in keys]
        if not shared:
            return "newer"
        our_end = max([*shared, *only_ours])
        if max(only_theirs, default=our_end) > our_end:
            return "unknown" if min(only_theirs) < min([*shared, *only_ours]) else "older"
        return "longer" if our_end > max([*shared, *only_theirs]) else "newer"


def standing(draft: Draft, known: LoggedItem, row: LoggedItem, ages: Ages) -> LoggedItem:
    """The entry, after this row has spoken of it."""
    if row.void or known.void not in (None, "removed"):
        return _cancelled(draft, known, row)
    if not known.void and (known.item == row.item or not _differs(known, row)):
        return _fuller(known, row)
    if not ages.prevails(known, row):
        draft.findings.outdated.append(row.item)
        return known
    its_own = known.origin.digest == row.origin.digest
    draft.findings.corrected += [] if its_own else [row.item]
    item = _completed(row.item, known.item) if known.origin.format != row.origin.format else row.item
    if isinstance(item, Trade) and isinstance(known.item, Trade):
        item = replace(item, id=item.id or known.item.id)
    overruled = tuple(old for old in (*known.overruled, *([] if its_own else [known.item])) if old != item)
    return LoggedItem(known.key, row.origin, item, row.rank if its_own else known.rank, overruled=overruled)


def _cancelled(draft: Draft, known: LoggedItem, row: LoggedItem) -> LoggedItem:
    """A broker's cancellation is final."""
    if not row.void:
        draft.findings.void.append(row.item)
    if not known.void:
        draft.findings.cancelled.append(known.item)
        return replace(known, void="cancelled")
    return replace(row, key=known.key, void="cancelled") if is_unseen(known) and not is_unseen(row) else known


def _differs(known: LoggedItem, row: LoggedItem) -> bool:
    """Whether they cannot both be right. One may know more, round the time, or not know the zone."""
    was, now = known.item, row.item
    same_format = known.origin.format == row.origin.format
    if isinstance(was, Trade) and isinstance(now, Trade):
        if was.status != now.status:
            return False
        if same_format and _timeless(was) != _timeless(now):
            return True
    elif isinstance(was, Execution) and isinstance(now, Execution):
        if was.spot and row.origin.format != SHEET:
            return False  # an exchange corrects no fill, and its reports round differently
        if same_format and any(a != b and None not in (a, b) for a, b in zip(_more(was), _more(now), strict=True)):
            return True
        if was.removal or now.removal:
            return False
    return cells(known)[1:] != cells(row)[1:] or (same_format and _other_time(known, row))


def _timeless(trade: Trade) -> tuple[Trade, object]:
    return replace(trade, id="", opened=None, closed=None), trade.closed and trade.closed - trade.began


def _more(item: Execution) -> tuple[object, ...]:
    return item.fill.fees, item.fill.profit, item.net_realised, item.multiplier, item.currency, item.details


def _other_time(known: LoggedItem, row: LoggedItem) -> bool:
    apart = abs(time_of(known.item).timestamp() - time_of(row.item).timestamp())
    if known.origin.zone_assumed != row.origin.zone_assumed and apart < DAY:
        return False
    return apart >= (DAY if DAY in (roundness(time_of(known.item)), roundness(time_of(row.item))) else 60) * 0.95


def _fuller(known: LoggedItem, new: LoggedItem) -> LoggedItem:
    """The fuller account of one thing, with what only the other knows. Of equals, the newer."""
    better, other = (new, known) if _quality(new) >= _quality(known) else (known, new)
    item = better.item
    if isinstance(item, Execution) and item != other.item:
        item = _completed(item, other.item)
    elif isinstance(item, Trade) and isinstance(known.item, Trade):
        item = replace(item, id=known.item.id or item.id)
    elif isinstance(item, Transfer) and isinstance(known.item, Transfer):
        item = replace(item, note=known.item.note or item.note)  # each statement may word it anew
    rank = max(known.rank, new.rank) if known.origin.grain == new.origin.grain else better.rank
    if (item, rank, better.origin.zone_assumed) == (known.item, known.rank, known.origin.zone_assumed):
        return known
    return replace(known, origin=better.origin, item=item, rank=rank)


def _quality(entry: LoggedItem) -> tuple[object, ...]:
    item, origin = entry.item, entry.origin
    if isinstance(item, Trade):
        return item.status == "closed", not origin.zone_assumed
    timed, has_id = origin.grain < DAY, id_of(item) is not None
    return timed, not origin.zone_assumed, has_id, -roundness(time_of(item)), origin.format


def _completed(item: Item, other: Item) -> Item:
    if isinstance(item, Execution) and isinstance(other, Execution):
        return replace(item, **_blanks(item, other), fill=replace(item.fill, **_blanks(item.fill, other.fill)))
    return item


def _blanks(one: Execution | Fill, other: Execution | Fill) -> dict[str, Any]:
    return {f.name: getattr(other, f.name) for f in fields(one) if getattr(one, f.name) is None}
