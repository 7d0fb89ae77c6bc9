"""A day's page: the plan, and under Notes whatever the trader added as the day went."""

import re
from datetime import date
from typing import NamedTuple

from . import markdown
from .page import compose, parse

FOLDER = "journal/days/"
HINT = re.compile(r"%%.*?%%", re.DOTALL)


class DayPage(NamedTuple):
    plan: str
    notes: str


def path_of(day: date) -> str:
    return f"{FOLDER}{day}.md"


def read(text: str) -> DayPage:
    """Without its title, the template's hints, and headings with nothing under them."""
    body = HINT.sub("", parse(text).body).replace("\r\n", "\n")
    notes = ""
    for section in markdown.named(body, "Notes")[:1]:
        body, notes = body[: section.heading] + body[section.end :], body[section.start : section.end]
    for section in [each for each in markdown.sections(body) if _says_nothing(body, each)][::-1]:
        body = body[: section.heading] + body[section.start :]
    return DayPage(re.sub(r"\n\s*\n", "\n\n", body).strip(), notes.strip())


def as_written(text: str) -> DayPage:
    """For an editor: all that stands between the title and the heading Notes, and all that follows it."""
    body = parse(text).body.replace("\r\n", "\n")
    start, end, notes = _borders(body)
    return DayPage(body[start:end].strip(), body[notes:].strip())


def rewritten(text: str, plan: str | None, notes: str | None) -> str:
    """With those parts of `as_written` replaced that are given. The rest stays byte for byte."""
    page = parse(text)
    body = page.body
    start, end, after = _borders(body)
    parts = [body[:start], body[start:end], body[end:after], body[after:]]
    if notes is not None:
        parts[2:] = parts[2] or f"{page.newline}## Notes{page.newline}", _paragraphs(notes, page.newline)
    if plan is not None:
        parts[1] = _paragraphs(plan, page.newline) + page.newline * parts[2].startswith("#")
    return page.text[: page.body_start] + "".join(parts)


def blank(day: date) -> str:
    return compose({"type": "day"}, f"# {day}\n")


def _borders(body: str) -> tuple[int, int, int]:
    """The plan's start and end, and the start of the notes."""
    found = [section for section in markdown.named(body, "Notes") if section.level > 1]
    return markdown.after_title(body), *((found[0].heading, found[0].start) if found else (len(body), len(body)))


def _paragraphs(text: str, newline: str) -> str:
    return newline.join(["", *text.strip().splitlines(), ""]) if text.strip() else ""


def _says_nothing(body: str, section: markdown.Section) -> bool:
    is_title = section.level == 1 and not body[: section.heading].strip()
    return is_title or not body[section.start : section.end].strip()
