"""The log as it would be had some imports never been made."""

from collections.abc import Iterable
from dataclasses import replace

from ....model.imports.imported import Import, ImportLog, LoggedItem
from ..add_statement import intake
from ..dedupe import overlap


def without_rows(taken_back: Import) -> Import:
    """What the trader had written on pages stays so."""
    return Import(parts=[], relabelled=taken_back.relabelled)


def replayed(log: ImportLog, imports: Iterable[Import]) -> ImportLog:
    """Makes them again, on `log`. Rows that were found to be one have one key, so nothing is asked twice."""
    renamed: dict[str | None, str] = {}
    for each in imports:
        renamed |= {stated: name for (_, stated, _), name in each.relabelled if stated and not each.parts}
        log.apply(intake(log, replace(each, parts=[_named(rows, renamed) for rows in each.parts]), asks=False).added)
    return log


def _named(rows: list[LoggedItem], renamed: dict[str | None, str]) -> list[LoggedItem]:
    """An account keeps its new name, though the files that were renamed have been taken back."""
    if (origin := rows[0].origin).account or origin.stated_account not in renamed:
        return rows
    origin = replace(origin, account=renamed[origin.stated_account])
    return [replace(row, origin=origin) for row in rows]


def difference(log: ImportLog, wanted: ImportLog, changed: Iterable[str]) -> ImportLog:
    """Of two logs that were one, before `log` changed these keys and `wanted` was replayed."""
    keys = {*changed, *log.sought, *wanted.sought}
    log.load(keys)
    wanted.load(keys)
    return ImportLog(
        origins={part: origin for part, origin in wanted.origins.items() if origin != log.origins.get(part)},
        said={part: wanted.said[part] for part in wanted.origins if wanted.said[part] != log.said.get(part)},
        entries={entry.key: entry for entry in wanted.in_order(keys) if entry != log.entries.get(entry.key)},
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
