"""What a page must be before it is written, moved or deleted, and what that does to links."""

import os
from typing import NamedTuple

from ..model.errors import JournalError, invalid
from . import paths
from .index.index import LARGEST_PAGE, Index
from .index.page_summary import doubt_in, summarise
from .pages import links
from .pages.page import Page, parse, readable
from .sources import ATTACHABLE
from .store import Store, version_of

TEXT = {".md", ".txt", ".csv", ".tsv", ".json", ".base", ".canvas"}
FIXED = (paths.SCHEMA, paths.INDEX, paths.LOG)


class Vetted(NamedTuple):
    dead_links: list[str]
    doubt: str | None = None
    """Of a trade's page: why its figures cannot all be true."""


def page_path(store: Store, path: str) -> str:
    """A path to write text at. Without a known extension it is a markdown page, as BRK.B is."""
    path = store.inside(path)
    extension = os.path.splitext(path)[1].lower()
    if extension not in TEXT | ATTACHABLE:
        path = store.inside(f"{path}.md")
    elif extension not in TEXT and not paths.is_raw(path):
        paths.check_writable(path)
        raise invalid(f"{path} is not a page. Pages end in .md; attach_file files other kinds under raw/.")
    paths.check_writable(path)
    return path


def is_editable(path: str) -> bool:
    ours = path.startswith("journal/") or path in (paths.SCHEMA, paths.SETTINGS)
    return ours and os.path.splitext(path)[1].lower() in TEXT


def is_movable(path: str) -> bool:
    return is_editable(path) and path not in (*FIXED, paths.SETTINGS)


def movable_path(store: Store, name: str) -> str:
    """Only an exact path will do here, where a guess could remove the wrong page."""
    path = store.inside(name) if paths.is_raw(store.inside(name)) else page_path(store, name)
    if paths.is_raw(path):
        raise paths.raw_immutable(path)
    if path in FIXED:
        raise invalid(f"{path} is part of every journal. Edit it instead.")
    if not store.is_file(path):
        raise JournalError("not_found", f"There is no page {path}. Find it with search or list_pages.")
    return path


def check_replaceable(path: str, old: bytes | None, version: str | None) -> None:
    """Nobody replaces a page without having read it as it now is."""
    if old is None:
        if version:
            raise JournalError("stale", f"{path} has been moved or deleted since you read it. Search for it.")
    elif paths.is_raw(path):
        raise paths.raw_immutable(path)
    elif version != version_of(old):
        why = "has changed since you read it" if version else "already exists"
        raise JournalError("stale", f"{path} {why}. Read it, then write with its version or use edit_page.")


def vet(index: Index, path: str, text: str) -> Vetted:
    """Refuses a text that the journal could not read back."""
    if len(text.encode()) > LARGEST_PAGE:
        raise JournalError("too_large", f"A page holds at most {LARGEST_PAGE >> 20} MB. Split it.")
    if not path.endswith(".md") or paths.is_raw(path):  # a source is kept as it came
        return Vetted(_dead_links(index, path, parse(text)))
    page = readable(text, path)
    summary = summarise(page, path, index.settings)
    if summary.problem:
        raise invalid(f"{path} would not be readable as a trade: {summary.problem}")
    if summary.trade_id and (other := index.trade_path(summary.trade_id)) not in (None, path):
        raise invalid(f"{other} already has the id {summary.trade_id}. Give this trade another.")
    return Vetted(_dead_links(index, path, page), doubt_in(summary.row))


def relinked(store: Store, path: str, new_path: str, linking: list[str]) -> dict[str, str]:
    """The texts of a page that moves and of the pages `linking` to it, with each link reaching what it did."""
    index = store.index

    def repointed(source: str, now_at: str) -> str:
        def destination(target: str) -> str | None:
            reached = index.resolve(target, source)
            if reached == path:
                return new_path
            return reached if source != now_at and index.resolve(target, now_at) != reached else None

        return links.retarget(parse(store.text(source) or ""), destination)

    return {source: repointed(source, source) for source in linking} | {new_path: repointed(path, new_path)}


def _dead_links(index: Index, path: str, page: Page) -> list[str]:
    targets = dict.fromkeys(link.target for link in links.links(page))
    return [target for target in targets if not links.resolve(target, path, [*index.namesakes(target), path])]
