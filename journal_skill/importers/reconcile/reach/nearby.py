"""Which entries of the log a file's rows may repeat, correct or cancel. Only those are read."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from ....model.imports.imported import Import, ImportLog, LoggedItem, id_of, symbol_of, time_of
from ....model.imports.unread import Span, around
from .. import earlier_reading, earlier_sheets
from ..corrections.cancellations import is_unseen
from ..dedupe import FARTHEST

MARGIN = FARTHEST + 3600
"""With an hour for a change of the clocks."""
MANY, SHARE = 1000, 0.1
"""A file with more rows than the first, and than that share of the log's, gains nothing by searching."""


def load_for(log: ImportLog, importing: Import) -> None:
    """A step that looks further than this loads more: by key, or with `load_all`."""
    rows = [row for part in importing.parts for row in part]
    log.days.clear()
    if _bears_on_all(log, importing, rows):
        return log.load_all()
    times: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        if symbol := symbol_of(row.item):
            times[symbol].append(time_of(row.item).timestamp())
    keys = [key for symbol, own in times.items() for key in log.unread.near(symbol, around(own, MARGIN))]
    keys += log.unread.with_ids({id for row in rows if (id := id_of(row.item))}, log.related)
    keys += log.unread.during(_at_times_of(rows), log.related)
    return log.load([*keys, *(row.key for row in rows)])


def load_other_symbols(log: ImportLog, first: date, last: date, rows: Sequence[LoggedItem]) -> None:
    """Of the rows' period, as a symbol may have been corrected."""
    log.days.append((first, last))
    if log.all_loaded:
        log.load_all()
    else:
        log.load(log.unread.on_days(first, last, _at_times_of(rows)))


def load_period(log: ImportLog, rows: Sequence[LoggedItem]) -> None:
    """All from the first row to the last, and not only what is near each."""
    spans = _at_times_of(rows)
    log.load(log.unread.during([(spans[0][0], spans[-1][1])], log.related))
    while log.days:
        log.load_days(*log.days.pop())


def _at_times_of(rows: Sequence[LoggedItem]) -> list[Span]:
    return around((time_of(row.item).timestamp() for row in rows), 0.001)


def _bears_on_all(log: ImportLog, importing: Import, rows: list[LoggedItem]) -> bool:
    if log.forked or importing.afresh or any(map(is_unseen, rows)):
        return True
    if any(origin.is_outdated for origin in log.origins.values()) and (
        earlier_reading.weeklies(rows) or any(row.origin.format in earlier_sheets.PAIRED for row in rows)
    ):
        return True
    return len(rows) > max(MANY, SHARE * sum(map(len, log.said.values())))
