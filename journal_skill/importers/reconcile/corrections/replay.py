"""The log as it would be had some imports never been made."""

from collections.abc import Iterable
from dataclasses import replace

from ....model.imported import Import, ImportLog, LoggedItem
from ..add_statement import intake
from ..dedupe import overlap


def without_rows(taken_back: Import) -> Import:
    """What the trader had written on pages stays so."""
    return Import(parts=[], relabelled=taken_back.relabelled)


def replayed(log: ImportLog, imports: Iterable[Import]) -> ImportLog:
    """Makes them again, on `log`. Rows that were found to be one have one key, so nothing is asked twice."""
    for each in imports:
        log.apply(intake(log, each, asks=False).added)
    return log


def difference(log: ImportLog, wanted: ImportLog) -> ImportLog:
    return ImportLog(
        origins={part: origin for part, origin in wanted.origins.items() if origin != log.origins.get(part)},
        said={part: wanted.said[part] for part in wanted.origins if wanted.said[part] != log.said.get(part)},
        entries={key: entry for key, entry in wanted.entries.items() if entry != log.entries.get(key)},
        dropped=log.entries.keys() - wanted.entries.keys(),
        retired=log.origins.keys() - wanted.origins.keys(),
    )


def with_repeats(logged: Import, file: list[list[LoggedItem]], known: list[LoggedItem]) -> Import:
    """Earlier versions logged only what a file added. `file` is a new reading of it, which shows what it repeated."""
    parts = []
    for rows in logged.parts:
        origin = rows[0].origin
        its_own = {row.key for row in rows}
        read = [row for part in file if part[0].origin.stated_account == origin.stated_account for row in part]
        read = overlap(rows, read).left(read)
        others = [entry for entry in known if entry.key not in its_own and entry.origin.may_share_account(origin)]
        parts.append([*(replace(entry, origin=origin) for entry in overlap(others, read).repeated), *rows])
    return replace(logged, parts=parts)
