"""What a sheet says about a trade besides its execution."""

import re
from collections.abc import Sequence

from ...model.errors import JournalError
from ...model.trade import PROSE
from ...model.values import Value
from ..parsing import cells
from . import headings
from .sheet_columns import Columns, Numbers

WORDS = ("strategy", "agent", "regime", "session", "thesis")
LONGEST_PROPERTIES = 20_000


def details(columns: Columns) -> list[dict[str, Value]]:
    """For each row, as a page spells it."""
    found: dict[str, Sequence[Value | None]] = {role: columns.names(role) for role in WORDS if role in columns.roles}
    for role in sorted(headings.OPTIONAL_NUMBERS & columns.roles.keys()):
        if (values := _optional(columns, role)) is None:
            columns.demote(role)
        else:
            found[role] = [None if value is None else f"{value:f}" for value in values]
    if "tags" in columns.roles:
        found["tags"] = [
            _tags(",".join(texts)) for texts in zip(*map(columns.table.texts, columns.all_at("tags")), strict=True)
        ]
    found |= {name: _own(columns, at) for at, name in sorted(columns.own.items())}
    _check_length(columns)
    found |= {role: _prose(columns, role) for role in PROSE if role in columns.roles}
    return [
        {name: value for name, values in found.items() if (value := values[n])} for n in range(len(columns.table.rows))
    ]


def _check_length(columns: Columns) -> None:
    for row in columns.table.rows if columns.own else ():
        if sum(len(row.cell(at)) for at in columns.own) > LONGEST_PROPERTIES:
            raise columns.table.source.error(row, "its cells are too long for properties. Map long text to reflection.")


def _prose(columns: Columns, role: str) -> list[str]:
    """Several columns of notes follow each other."""
    texts = zip(*(columns.table.texts(at) for at in columns.roles[role]), strict=True)
    return ["\n\n".join("\n".join(text.splitlines()) for text in row if text) for row in texts]


def _optional(columns: Columns, role: str) -> Numbers | None:
    """None if the column is on a scale of the user's own, such as a confidence of 7."""
    texts = columns.texts(role)
    percent = any(text.endswith("%") for text in texts)
    try:
        for text in texts:
            cells.number(text)
    except ValueError:
        return None
    values = columns.numbers(role)
    if role == "confidence":
        values = [value / 100 if value and percent else value for value in values]
        return values if all(0 <= value <= 1 for value in values if value) else None
    if role in ("stop_price", "target_price"):
        return None if percent else [value or None for value in values]
    return None if percent else values


def _own(columns: Columns, at: int) -> list[str]:
    """Numbers are spelled plainly, so that they sort and can be mined. Codes such as 0700 stay text."""
    texts = columns.table.texts(at)
    if any("," in text for text in texts) and all(re.fullmatch(r"-?[\d.,]*", text) for text in texts):
        try:
            return ["" if value is None else f"{value:f}" for value in columns.table.numbers(at)]
        except JournalError:
            pass
    return [str(text) for text in texts]


def _tags(text: str) -> list[str]:
    words = re.split(r"[,;|]|\s(?=#)", text.strip("[]"))
    return list(dict.fromkeys("-".join(name.split()) for word in words if (name := word.strip(" #'\""))))
