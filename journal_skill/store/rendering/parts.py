"""A long text is shown a part at a time."""

import re

from ..pages import markdown
from .obsidian import anchor

FOOTNOTE = re.compile(r"(?m)^\[\^[^\]\s]++\]:.*")


def part_from(text: str, start: int, length: int) -> str:
    """It ends between paragraphs, or else between lines, where it can."""
    part = text[start : start + length]
    if start + length >= len(text):
        return part
    return part[: part.rfind("\n\n", length // 2) + 1 or part.rfind("\n", length // 2) + 1 or None]


def start_for(text: str, place: int, length: int) -> int:
    """Of a part that holds `place`, with something before it. That is the first part, if it will do."""
    if len(text) <= length or place < length // 3:
        return 0
    earliest, latest = place - length // 3, place - length // 12
    return max(text.rfind("\n\n", earliest, latest) + 1 or text.rfind("\n", earliest, latest) + 1, earliest)


def place_of_heading(text: str, name: str) -> int | None:
    if name.startswith("^"):
        return at if (at := text.find(f" {name}")) >= 0 else None
    return next((each.heading for each in markdown.sections(text) if anchor(each.title) == anchor(name)), None)


def footnotes_for(part: str, text: str) -> str:
    """Those that stand in other parts, to be put after this one."""
    return "".join(f"\n\n{note}" for note in FOOTNOTE.findall(text) if note not in part) if "[^" in part else ""
