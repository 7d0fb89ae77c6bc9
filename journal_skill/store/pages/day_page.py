"""A day's page: the plan, and under Notes whatever the trader added as the day went."""

import re
from datetime import date
from typing import NamedTuple

from . import markdown
from .page import parse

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


def _says_nothing(body: str, section: markdown.Section) -> bool:
    is_title = section.level == 1 and not body[: section.heading].strip()
    return is_title or not body[section.start : section.end].strip()
