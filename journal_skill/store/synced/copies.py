"""Whether a page is a second version of another, and so must not count.

A name that only a sync program gives settles it. With any other, the two must also be about the same thing, so that
a trader's own "Plan 2" counts. It is worked out from the disk alone, so the order of indexing does not matter.
"""

import os
from collections.abc import Callable, Iterator, Sequence

from ...model.names import fold
from .. import paths
from ..pages import markdown
from ..pages.page import Page
from .copy_names import Mark, Original, copies_of, originals

FIXED_NAMES = (paths.SETTINGS, paths.SCHEMA, paths.INDEX, paths.LOG, paths.RATES)
COUNTED_TYPES = ("trade", "account", "plan", "adjustment", "thesis")
COUNTED_PLACES = (
    *(f"journal/{name}/" for name in ("trades", "accounts", "plans", "adjustments", "theses", "imports")),
    paths.RATES,
    paths.SETTINGS,
)
"""What answers are made from."""
RULES = {"plan": ("when", "action"), "adjustment": ("kind", "where")}


def candidates(path: str, page: Page) -> list[Original]:
    """By name alone. A source is kept as it came, and the user's other notes are theirs."""
    if path.startswith("journal/"):
        return originals(path, loose=not page.get("id")) if path.endswith((".md", ".jsonl")) else []
    found = originals(path, loose=False)
    return [of for of in found if of.path in FIXED_NAMES or (of.mark is Mark.SURE and paths.is_raw(path))]


def original_of(root: str, path: str, page: Page, named: Sequence[Original], read: Callable[[str], Page]) -> str | None:
    """The page that counts in its place. Of the copies of a page that is gone, the first counts."""
    for original, mark in named:
        for other in _present(root, path, original, mark):
            if _needs_no_reading(original, mark) or _is_copy(page, read(other), mark):
                return other
    return None


def has_stand_in(original: str, mark: Mark) -> bool:
    """Whether copies with such a mark are copies of each other once the original is gone."""
    return mark is Mark.SURE or (original in FIXED_NAMES and mark is Mark.LIKELY)


def _present(root: str, path: str, original: str, mark: Mark) -> Iterator[str]:
    if os.path.isfile(os.path.join(root, original)):
        yield original
    elif has_stand_in(original, mark) and path in (copies := copies_of(root, original, mark)):
        yield from copies[: copies.index(path)]


def _needs_no_reading(original: str, mark: Mark) -> bool:
    return not original.endswith(".md") or (original in FIXED_NAMES and mark > Mark.LOOSE)


def _is_copy(page: Page, other: Page, mark: Mark) -> bool:
    if page.get("id") and other.get("id"):
        return page.get("id") == other.get("id")
    if mark is Mark.SURE:
        return True
    if (kind := page.get("type").lower()) != other.get("type").lower():
        return False
    if kind == "account":
        return _same_account(page, other, mark)
    if mark is Mark.LOOSE:
        return page.text == other.text != ""
    if kind == "trade":
        return _same_trade(page, other)
    if kind in RULES:
        return _agree(page, other, *RULES[kind])
    return _same_note(page, other)


def _same_account(page: Page, other: Page, mark: Mark) -> bool:
    name, other_name = (each.get("account") or markdown.first_title(each.body) for each in (page, other))
    if name and other_name:
        return fold(name) == fold(other_name)
    return not page.get("account") and (
        page.text == other.text if mark is Mark.LOOSE else _agree(page, other, "currency")
    )


def _same_trade(page: Page, other: Page) -> bool:
    """Either may have been closed or corrected, so one time and one figure in common are enough."""

    def share(*names: str) -> bool:
        return any(page.get(name) and _agree(page, other, name) for name in names)

    began = "opened" if page.get("opened") and other.get("opened") else "closed"
    same_side = _agree(page, other, "symbol", "direction", "account")
    return page.text == other.text or (
        same_side and share(began) and share("entry_price", "exit_price", "pnl", "pnl_r")
    )


def _same_note(page: Page, other: Page) -> bool:
    title = markdown.first_title(page.body)
    if title != markdown.first_title(other.body):
        return False
    same_properties = page.properties == other.properties and bool(title or len(page.properties) > 1)
    return same_properties or page.body.strip() == other.body.strip() != ""


def _agree(page: Page, other: Page, *names: str) -> bool:
    return all(
        fold(str(page.properties.get(name) or "")) == fold(str(other.properties.get(name) or "")) for name in names
    )
