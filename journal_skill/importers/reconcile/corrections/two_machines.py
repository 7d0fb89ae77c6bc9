"""Rows that two machines each imported before they shared, and that the merged log therefore has twice."""

from collections.abc import Hashable

from ....model.imports.imported import Part, counted, id_of, time_of
from ..dedupe import content
from .draft import Draft


def join_twins(draft: Draft) -> None:
    """Equal rows of one file are separate fills, so only entries that no file has together are one."""
    files: dict[str, set[Part]] = {}
    for part, keys in draft.said.items():
        for key in keys:
            files.setdefault(key, set()).add(part)
    firsts: dict[Hashable, str] = {}
    twins = {}
    for entry in counted(draft.known()):
        row = entry.origin.folded_account, time_of(entry.item), id_of(entry.item), content(entry), entry.rank
        first = firsts.setdefault(row, entry.key)
        if first != entry.key and files.get(first, set()).isdisjoint(files.get(entry.key, ())):
            twins[entry.key] = first
            draft.drop(entry.key)
    for part in {part for key in twins for part in files.get(key, ())}:
        draft.said[part] = [twins.get(key, key) for key in draft.said[part]]
