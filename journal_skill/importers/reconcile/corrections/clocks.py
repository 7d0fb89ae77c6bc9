"""Files that show the same fills at the same times of day are on one clock, whichever zone each was read in.

The zone that the user gave last holds for all their rows, so that their fills stay in order.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, time, tzinfo

from ....model.imports.imported import LoggedItem, Origin, time_of
from ....model.statement import Execution, Item
from ....model.trade import Trade
from ...parsing import cells
from ..dedupe import Overlap
from .draft import Draft

Clock = Callable[[datetime], datetime]


def aligned(draft: Draft, rows: list[LoggedItem], repeats: Overlap) -> list[LoggedItem] | None:
    """The rows, once they and the files that they repeat are on one clock. None if they were."""
    pairs = [(twin, row) for row in rows if (twin := repeats.same.get(row.key)) and _on_other_clock(twin, row)]
    if not pairs:
        return None
    twin, row = pairs[0]
    if _sureness(twin.origin) > _sureness(row.origin):
        draft.findings.reclocked.append((row.origin, twin.origin))
        return _on_clock_of(twin, rows)
    formats = {twin.origin.format for twin, _ in pairs}
    files = [file for file in draft.files_with({twin.key for twin, _ in pairs}) if file.format in formats]
    files = draft.overlapping(files, lambda file: file.format in formats)
    for entry in _on_clock_of(row, [entry for entry in draft.rows_of(files) if entry.origin.format in formats]):
        draft.put(entry)
    for file in files:
        draft.origins[file.part] = _origin_on(file, row)
        draft.findings.reclocked += [(file, row.origin)] if file.digest != row.origin.digest else []
    return rows


def _on_other_clock(known: LoggedItem, new: LoggedItem) -> bool:
    was, now = time_of(known.item), time_of(new.item)
    return was.utcoffset() != now.utcoffset() and (was.date(), was.time()) == (now.date(), now.time())


def _sureness(file: Origin) -> int:
    """The user's word, then the file's or its format's, then the journal's own zone."""
    return 0 if file.zone_assumed else 2 if file.zone else 1


def _clock(model: LoggedItem) -> Clock:
    """A bare date is a day of the journal's, on any clock."""
    zone: tzinfo = (model.origin.zone and cells.zone(model.origin.zone)) or time_of(model.item).tzinfo or UTC
    return lambda moment: moment if moment.time() == time.min else moment.replace(tzinfo=zone)


def _on_clock_of(model: LoggedItem, entries: list[LoggedItem]) -> list[LoggedItem]:
    clock = _clock(model)
    origins = {origin: _origin_on(origin, model) for origin in {entry.origin for entry in entries}}
    return [
        replace(
            entry,
            origin=origins[entry.origin],
            item=_retimed(entry.item, clock),
            overruled=tuple(_retimed(item, clock) for item in entry.overruled),
        )
        for entry in entries
    ]


def _origin_on(file: Origin, model: LoggedItem) -> Origin:
    clock, on = _clock(model), model.origin
    start, end = (moment and clock(moment) for moment in (file.start, file.end))
    return replace(file, zone=on.zone, zone_assumed=on.zone_assumed, start=start, end=end)


def _retimed(item: Item, clock: Clock) -> Item:
    if isinstance(item, Execution):
        return replace(item, fill=replace(item.fill, time=clock(item.fill.time)))
    if isinstance(item, Trade):
        fills = tuple(replace(fill, time=clock(fill.time)) for fill in item.fills)
        opened, closed = (moment and clock(moment) for moment in (item.opened, item.closed))
        return replace(item, opened=opened, closed=closed, fills=fills)
    return replace(item, time=clock(item.time))
