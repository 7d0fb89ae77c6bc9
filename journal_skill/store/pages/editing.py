"""Changing part of a page's text. The rest stays byte for byte, and new text takes the page's line ends."""

import re
from datetime import datetime
from difflib import SequenceMatcher
from itertools import pairwise

from ...model.errors import invalid
from . import markdown
from .page import newline_of, parse
from .property_handler import BOM

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def replace_section(text: str, path: str, section: str, new: str) -> str:
    """A section that the page lacks is added."""
    page = parse(text)
    _section(page.body, path, section, needed=False)
    return text[: page.body_start] + markdown.set_section(page.body, section, new, page.newline)


def replace_once(text: str, path: str, old: str, new: str, section: str | None = None) -> str:
    """`old` must occur once in the page, or in that section of it."""
    start, end = 0, len(text)
    if section is not None:
        page = parse(text)
        [found] = _section(page.body, path, section, needed=True)
        start, end = page.body_start + found.start, page.body_start + found.end
    if old not in text or "\n" not in old:
        old, new = (part.replace("\r\n", "\n").replace("\n", newline_of(text)) for part in (old, new))
    at = text.find(old, start, end) if old else -1
    if at < 0 or text.find(old, at + 1, end) >= 0:
        how = "is not in" if at < 0 else "occurs more than once in"
        raise invalid(f"{old[:60]!r} {how} {path}. Read the page, and quote a longer piece of it exactly.")
    return text[:at] + new + text[at + len(old) :]


def add_log_entry(log: str, when: datetime, kind: str, headline: str, detail: str) -> str:
    entry = f"\n## [{when:%Y-%m-%d %H:%M}] {kind} | {headline}\n"
    if words := markdown.as_text(detail):
        entry += f"\n{words}\n"
    entry = entry if log.endswith("\n") else f"\n{entry}"
    return log + entry.replace("\n", newline_of(log))


def _section(body: str, path: str, title: str, *, needed: bool) -> list[markdown.Section]:
    """The one section of this title, if there is one."""
    found = markdown.named(body, title)
    no_title = "\n" in title or not title.strip("# ")
    if no_title or len(found) > 1 or (needed and not found):
        raise invalid(f"{path} has {len(found)} sections called {title[:60]!r}. Use old and new alone.")
    return found


def as_typed(text: str) -> str:
    """As a browser's editor holds it: every line end is a line feed, and there is no byte order mark."""
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def as_stored(typed: str, old: str) -> str:
    """The inverse of `as_typed`. Lines that are as they were in `old` keep their ends, and others get its first."""
    mark, newline, typed = BOM * old.startswith(BOM), newline_of(old), as_typed(typed)
    if mark + as_typed(old).replace("\n", newline) == old:
        return mark + typed.replace("\n", newline)
    was, lines = LINE.findall(old.removeprefix(BOM)), LINE.findall(typed)
    stored = [line.replace("\n", newline) for line in lines]
    for start, at, count in SequenceMatcher(None, [as_typed(line) for line in was], lines).get_matching_blocks():
        stored[at : at + count] = was[start : start + count]
    # A lone carriage return and an empty line after it would read as one line end.
    return mark + "".join(line + "\n" * (line[-1] + after == "\r\n") for line, after in pairwise([*stored, ""]))
