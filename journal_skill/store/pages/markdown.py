"""Sections and tables in a page's body."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...model.names import fold

LANDMARK = re.compile(r"^ {0,3}(?:(`{3,}(?=[^`\n]*$)|~{3,})|(#{1,6})(?=\s|$))(.*)", re.MULTILINE)
STRUCTURE = r"\\*(?:#{1,6}(?:\s|$)|```|~~~)"
CELL_BORDER = re.compile(r"(?<!\\)\|")


class Section(NamedTuple):
    title: str
    level: int
    start: int
    """Of the line after the heading."""
    end: int
    """Of the next heading that is at least as high."""
    heading: int


def _headings(body: str) -> Iterator[tuple[str, int, int, int]]:
    fence = ""
    for line in LANDMARK.finditer(body):
        marks, hashes, rest = line.groups()
        if fence:
            fence = "" if marks and marks.startswith(fence) and not rest.strip() else fence
        elif marks:
            fence = marks
        else:
            title = rest.strip()
            bare = title.rstrip("#")
            title = bare.rstrip() if bare.endswith(" ") else title
            yield title, len(hashes), line.start(), min(line.end() + 1, len(body))


def sections(body: str) -> list[Section]:
    ends = [len(body)] * 7  # by level
    found = []
    for title, level, heading, start in reversed(list(_headings(body))):
        found.append(Section(title, level, start, ends[level], heading))
        ends[level:] = [heading] * (7 - level)
    return found[::-1]


def first_title(body: str) -> str | None:
    return next((title for title, level, _, _ in _headings(body[:5000]) if level == 1), None)


def after_title(body: str) -> int:
    """Where the text starts, past the title if the body opens with one."""
    _, level, heading, start = next(_headings(body), ("", 0, 0, 0))
    return start if level == 1 and not body[:heading].strip() else 0


def stays_under(level: int, text: str) -> bool:
    """Whether a section of this level could hold the text: it has no heading as high, and leaves no code open."""
    return [start for _, found, start, _ in _headings(f"{text}\n# end") if found <= level] == [len(text) + 1]


def named(body: str, title: str) -> list[Section]:
    wanted = fold(title.lstrip("#").strip())
    return [section for section in sections(body) if fold(section.title) == wanted]


def set_section(body: str, title: str, content: str, newline: str = "\n") -> str:
    """Replace what stands under the first heading of this name, or add the section at the end."""
    text = "\n" + content.replace("\r\n", "\n").strip("\n") + "\n" if content.strip() else ""
    if found := named(body, title):
        before, after = body[: found[0].start], body[found[0].end :]
        text += "\n" if after else ""
    else:
        before, after = body, ""
        gap = "" if not body or body.endswith(newline * 2) else "\n"
        text = f"{gap}## {title.lstrip('#').strip()}\n{text}"
    text = text if not before or before.endswith("\n") else "\n" + text
    return before + text.replace("\n", newline) + after


def as_text(text: str) -> str:
    """Someone's words, unable to start a section or a code block of the page that holds them."""
    lines = "\n".join(text.strip().splitlines())
    return re.sub(rf"(?m)^( {{0,3}})({STRUCTURE})", r"\1\\\2", lines)


def inline(text: str) -> str:
    """Someone's words within a line of ours, unable to make a link, a tag, a comment, code or HTML."""
    return re.sub(r"[\\`*\[\]<#$]|%(?=%)", r"\\\g<0>", " ".join(text.split()))


def quoted(text: str) -> str:
    """Someone's lines as a quotation, each as `inline` leaves it, with headings in bold."""
    lines = (line.strip() for line in text.splitlines())
    shown = (f"**{inline(line.lstrip('#'))}**" if re.match(r"#+ +\S", line) else inline(line) for line in lines)
    return "\n".join(f"> {line}".rstrip() for line in shown)


def from_text(text: str) -> str:
    """The inverse of `as_text`."""
    text = text.replace("\r\n", "\n")
    return (re.sub(rf"(?m)^( {{0,3}})\\({STRUCTURE})", r"\1\2", text) if "\\" in text else text).strip()


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column that is empty in every row is left out."""
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    used = [n for n in range(len(header)) if not cells or any(row[n] for row in cells)]
    lines = [header, ["---"] * len(header), *cells]
    return "".join(f"| {' | '.join(line[n] for n in used)} |\n" for line in lines)


def read_table(text: str) -> list[dict[str, str]]:
    """The rows of the first table, by lower-case column name."""
    lines = [line.strip() for line in text[slice(*_table_span(text))].split("\n") if line.strip()]
    rows = [[c.strip().replace(r"\|", "|") for c in CELL_BORDER.split(line)[1:]] for line in lines]
    names = [name.lower() for name in rows[0]] if rows else []
    return [dict(zip(names, row, strict=False)) for row in rows[2:] if any(row)]


def set_table(body: str, title: str, new: str, newline: str = "\n") -> str:
    """Replace the table in a section, and keep what people wrote around it."""
    old = body[found[0].start : found[0].end] if (found := named(body, title)) else ""
    start, end = _table_span(old)
    return set_section(body, title, old[:start] + new + old[end:], newline)


def _table_span(text: str) -> tuple[int, int]:
    found = re.search(r"(?m)(?:^\|.*\n?)+", text)
    return found.span() if found else (len(text), len(text))
