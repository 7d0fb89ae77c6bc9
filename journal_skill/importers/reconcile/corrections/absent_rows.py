"""Rows that an earlier file had in the middle of this one's period, and this one lacks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from ....model.imports.imported import LoggedItem, Origin, counted, file_name, name_of, symbol_of, time_of
from ....model.statement import SHEET, Execution, Item
from ....model.trade import Trade
from .draft import Draft, in_words
from .newest_word import Ages


def settle(draft: Draft, rows: list[LoggedItem], versions: Sequence[Origin], ages: Ages) -> None:
    """A sheet's owner may have deleted them or filtered them out, so we ask. A broker's reports leave rows out
    for reasons of their own, so those stay. `versions` are the earlier files that this one overlaps."""
    origin = rows[0].origin
    version = next((file for file in reversed(versions) if file.format == origin.format), None)
    if version is None or draft.synced:
        return
    times = [time_of(row.item).timestamp() for row in rows]
    draft.log.load(draft.log.unread.during([(min(times), max(times))], lambda _: True))
    lacking = _lacking(draft, origin, draft.loaded(draft.said[version.part]))
    if origin.format == SHEET and name_of(version) == name_of(origin):
        absent = _amid(lacking, rows, lambda item: isinstance(item, Execution | Trade) and type(item))
        if not absent and draft.spoken_of.issubset(draft.said[version.part]):  # an older copy, or cut at an end
            draft.findings.cut += [entry.item for entry in _lacking(draft, origin, draft.said[version.part])]
    else:
        absent = _amid(lacking, rows, lambda item: isinstance(item, Execution | Trade) and symbol_of(item))
    if absent and (ages.against(version) != "older" or draft.treat_as == "correction"):
        _remove_or_name(draft, origin, version, absent)


def _lacking(draft: Draft, origin: Origin, keys: Iterable[str]) -> list[LoggedItem]:
    entries = draft.get(key for key in keys if key not in draft.spoken_of)
    return [entry for entry in counted(entries) if entry.origin.folded_account == origin.folded_account]


def _remove_or_name(draft: Draft, origin: Origin, version: Origin, absent: list[LoggedItem]) -> None:
    question = (
        f"{file_name(version)} had {len(absent)} row(s) in this period that this file lacks, such as "
        f'{in_words(absent[0].item)}. To take them out of the journal, import it again with treat_as="correction". '
        'To keep them, give treat_as="new".'
    )
    if origin.format != SHEET:
        draft.findings.absent += [entry.item for entry in absent]
    elif draft.answer(question):
        for entry in absent:
            draft.put(replace(entry, void="removed"))
            draft.findings.removed.append(entry.item)


def _amid(lacking: list[LoggedItem], rows: list[LoggedItem], kind: Callable[[Item], object]) -> list[LoggedItem]:
    """Those with rows of their kind before and after them. A report may go by entries or by exits."""
    times: dict[object, list[tuple[datetime, datetime]]] = defaultdict(list)
    for row in rows if lacking else ():
        if key := kind(row.item):
            times[key].append(_ends(row.item))
    spans = {key: [(min(ends), max(ends)) for ends in zip(*found, strict=True)] for key, found in times.items()}
    return [
        entry
        for entry in lacking
        if (span := spans.get(kind(entry.item)))
        and all(first < at < last for at, (first, last) in zip(_ends(entry.item), span, strict=True))
    ]


def _ends(item: Item) -> tuple[datetime, datetime]:
    return time_of(item), item.closed if isinstance(item, Trade) and item.closed else time_of(item)
