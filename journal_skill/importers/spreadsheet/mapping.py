"""What the user has said of a sheet's columns, now or for an earlier file of that layout."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches

from ...model.errors import invalid
from ...model.names import digest
from ...model.statement import Layout
from ..parsing import cells
from ..parsing.cells import Row
from ..parsing.file import File
from ..parsing.table import Table
from . import headings
from .headings import HEADINGS, IGNORED, RANKED

KEEP, FORGET = "property", "auto"
NO_RESULTS = {"results": "unknown"}
POINT_VALUE = re.compile(r"(?i)multiplier +(\S.*)")
NUMBERED = re.compile(r"(?i)column (\d{1,3})")


@dataclass
class Said:
    columns: dict[int, str] = field(default_factory=dict)
    """By position: a role, a property's name, or `ignore`."""
    multipliers: dict[str, Decimal] = field(default_factory=dict)
    """By symbol."""
    results_unknown: bool = False
    """Trades that get no result are wanted all the same."""


def layout_name(header: Row) -> str:
    """The same for every file that has these headings in this order."""
    return digest(",".join(map(cells.key, header.cells)).rstrip(","), 12)


def remembered(source: File, header: Row) -> Mapping[str, str]:
    return source.remembered(layout_name(header))


def layout(table: Table) -> Layout:
    """What is said now, over what was said before."""
    both = (*remembered(table.source, table.header).items(), *table.source.columns.items())
    merged = dict(_heading_first(table, heading.strip(), name.strip()) for heading, name in both)
    return Layout(layout_name(table.header), {heading: name for heading, name in merged.items() if name != FORGET})


def understood(table: Table, given: Mapping[str, str]) -> Said:
    said, unknown = Said(), []
    for heading, name in given.items():
        if (at := position(table, heading)) is not None:
            said.columns[at] = _meaning(name, table.header.cell(at) or heading, set(said.columns.values()))
        elif point_value := POINT_VALUE.fullmatch(heading):
            said.multipliers[cells.symbol(point_value[1])] = _positive(heading, name)
        elif NO_RESULTS.get(heading) == name:
            said.results_unknown = True
        else:
            close = get_close_matches(heading, table.header.cells, 1)
            unknown.append(f"has no column {heading[:60]!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
    if unknown:
        raise invalid(f"{table.source.name} {' It '.join(unknown[:10])} It has: {listed(table)}.")
    return said


def label(table: Table, at: int) -> str:
    """What a mapping calls a column. One with no heading of its own goes by its number."""
    heading = table.header.cell(at)
    return (
        heading if heading and len(heading) <= 100 and table.header.cells.index(heading) == at else f"column {at + 1}"
    )


def listed(table: Table) -> str:
    return ", ".join(filter(None, table.header.cells))[:300]


def _heading_first(table: Table, heading: str, name: str) -> tuple[str, str]:
    """Whichever way round the user wrote it, and with the heading as the sheet spells it."""
    if name and position(table, name) is not None and name not in (KEEP, FORGET, *IGNORED):
        is_no_column = position(table, heading) is None and not POINT_VALUE.fullmatch(heading)
        if is_no_column or (heading in HEADINGS and name not in HEADINGS):
            heading, name = name, heading
    return heading if (at := position(table, heading)) is None else label(table, at), name


def position(table: Table, heading: str) -> int | None:
    if heading and heading in table.header.cells:
        return table.header.cells.index(heading)
    if numbered := NUMBERED.fullmatch(heading):
        return int(numbered[1]) - 1 if int(numbered[1]) else None
    keys = list(map(headings.key, table.header.cells))
    return keys.index(key) if (key := headings.key(heading)) and key in keys else None


def _meaning(name: str, heading: str, taken: set[str]) -> str:
    if name in HEADINGS or name in IGNORED:
        return name
    if name == KEEP:
        own = headings.property_name(heading, taken)
        return headings.property_name(f"sheet {own}", taken) if own in (*HEADINGS, *IGNORED) else own
    role = next((role for _, _, known, role in RANKED if known == cells.key(name)), None)
    return role or headings.property_name(name, taken)


def _positive(heading: str, text: str) -> Decimal:
    if not cells.PLAIN.fullmatch(text) or not 0 < Decimal(text) < 10**12:
        raise invalid(
            f"In columns, {heading[:60]} is {text[:40]!r}. Give the money that a point is worth, such as 100."
        )
    return Decimal(text)
