"""Moving and deleting pages."""

from typing import Annotated, NotRequired, TypedDict

from ...model.errors import JournalError, invalid
from ...store import page_rules
from ...store.index import text_index
from ...store.writing.writer import Committed
from ..context import Context
from ..registry import operation

MOST_LISTED = 100


class Inbound(TypedDict):
    inbound_links: list[str]
    inbound_links_total: NotRequired[int]


class Deleted(Committed, Inbound):
    path: str


class Mended(TypedDict):
    rewritten: int
    not_rewritten: NotRequired[list[str]]


class Moved(Committed, Inbound, Mended):
    path: str


@operation(writes=True, destructive=True)
def delete_page(ctx: Context, path: str) -> Deleted:
    """Delete a page under journal/. History keeps it. Replies with the pages that still link to it."""
    path = page_rules.movable_path(ctx.store, path)
    linking, _ = text_index.backlinks(ctx.store.index, path)
    return {"path": path, **ctx.commit(f"Delete {path}", {path: None}).reply(), **_inbound(linking)}


@operation(writes=True, destructive=True)
def move_page(
    ctx: Context,
    path: str,
    new_path: str,
    rewrite_links: Annotated[bool, "Mend the links to it, which otherwise die"] = False,
) -> Moved:
    """Move or rename a page under journal/. Replies with the pages that link to it."""
    store, index = ctx.store, ctx.store.index
    path, new_path = page_rules.movable_path(store, path), page_rules.page_path(store, new_path)
    if not new_path.startswith("journal/"):
        raise invalid(f"A page stays under journal/, so {new_path} will not do.")
    if new_path in index.namesakes(new_path):
        raise JournalError("stale", f"{new_path} already exists. Choose another name, or merge the two pages.")
    linking, _ = text_index.backlinks(index, path)
    changes: dict[str, str | bytes | None] = {path: None, new_path: store.read(path)}
    rewritten = [source for source in linking if source.startswith("journal/") and rewrite_links]
    if rewrite_links:
        changes |= page_rules.relinked(store, path, new_path, rewritten)
    saved = ctx.commit(f"Move {path} to {new_path}", changes)
    mended: Mended = {"rewritten": len(rewritten)}
    if rewrite_links and (left := sorted({*linking} - {*rewritten})):
        mended["not_rewritten"] = left[:MOST_LISTED]  # sources, and the user's own notes
    return {"path": new_path, **saved.reply(), **_inbound(linking), **mended}


def _inbound(linking: list[str]) -> Inbound:
    if len(linking) > MOST_LISTED:
        return {"inbound_links": linking[:MOST_LISTED], "inbound_links_total": len(linking)}
    return {"inbound_links": linking}
