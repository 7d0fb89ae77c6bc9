"""The conflict copies and placeholders among the pages."""

from typing import NamedTuple

from ..synced.copies import COUNTED_PLACES, COUNTED_TYPES
from ..synced.copy_names import originals
from .index import Index


class Stray(NamedTuple):
    path: str
    why: str
    is_copy: bool
    type: str | None
    bears_on_answers: bool


def strays(index: Index) -> list[Stray]:
    sql = "SELECT path, type, problem, copy_of FROM files INDEXED BY strays WHERE copy_of IS NOT NULL OR placeholder"
    return [
        _copy(path, kind, original) if original else Stray(path, problem, False, kind, _may_count(path))
        for path, kind, problem, original in index.rows(sql)
    ]


def _copy(path: str, kind: str | None, original: str) -> Stray:
    why = (
        f"it is taken for a sync program's copy of {original}, which counts in its place. Carry over what should "
        "stay, then delete it. If it is a page of its own, give it another name."
    )
    in_counted_place = any(of.path.startswith(COUNTED_PLACES) for of in originals(path))
    return Stray(path, why, True, kind, kind in COUNTED_TYPES or in_counted_place)


def _may_count(placeholder: str) -> bool:
    """Its type cannot be known, and a trade may be in any folder."""
    return placeholder.startswith("journal/")
