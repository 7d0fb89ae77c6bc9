"""Finding the fill that a cancellation is of, whichever of the two came first."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import timedelta

from ....model.imported import LoggedItem, id_of, time_of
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
        if isinstance(entry.item, Execution):
            alike[content(entry)].append(entry)
    pairs = {}
    for row in reversed(new):
        candidates = alike[content(row)] if isinstance(row.item, Execution) else []
        if fitting := [entry for entry in candidates if _fits(entry, row)]:
            pairs[row.key] = max(
                fitting, key=lambda entry: (entry.key == row.key, bool(entry.void), time_of(entry.item))
            )
            candidates.remove(pairs[row.key])
    return pairs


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
