"""Finding the fill that a cancellation is of, whichever of the two came first."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import timedelta

from ....model.imports.imported import LoggedItem, id_of, time_of
from ....model.statement import Execution
from ..dedupe import content, not_told_apart

LATEST = timedelta(days=35)
"""After its fill, a cancellation that does not name it."""


def paired(known: Sequence[LoggedItem], new: Sequence[LoggedItem]) -> dict[str, LoggedItem]:
    """By the key of a new row, the known entry, where one of the two is a cancellation without its fill."""
    if not (known and new and any(map(is_unseen, (*new, *known)))):
        return {}
    alike: dict[Hashable, list[LoggedItem]] = defaultdict(list)
    for entry in known:
        for sign in _signs(entry):
            alike[sign].append(entry)
    pairs: dict[str, LoggedItem] = {}
    taken = set()
    for row in reversed(new):
        if fitting := [e for sign in _signs(row) for e in alike[sign] if e.key not in taken and _fits(e, row)]:
            pairs[row.key] = max(fitting, key=lambda e: (e.key == row.key, bool(e.void), time_of(e.item)))
            taken.add(pairs[row.key].key)
    return pairs


def _signs(entry: LoggedItem) -> list[Hashable]:
    """A fill may have been corrected before it was cancelled."""
    if not isinstance(item := entry.item, Execution):
        return []
    return [content(entry), (item.symbol, item.fill.id)] if item.fill.id else [content(entry)]


def is_unseen(entry: LoggedItem) -> bool:
    return entry.void == "cancelled unseen"


def _fits(known: LoggedItem, new: LoggedItem) -> bool:
    if not (is_unseen(known) or is_unseen(new)) or not not_told_apart(known, new):
        return False
    if id_of(known.item) and id_of(known.item) == id_of(new.item):
        return True
    cancellation, fill = (new, known) if is_unseen(new) else (known, new)
    if fill.origin.digest == cancellation.origin.digest and not fill.void:
        return False  # it was booked again
    after = time_of(cancellation.item) - time_of(fill.item)
    return not after if is_unseen(fill) else timedelta(0) <= after <= LATEST
