"""Moving and deleting pages."""

from typing import Annotated

from ...model.errors import JournalError, invalid
from ...store import paths
from ...store.index import text_index
from ...store.pages import links
from ...store.pages.page import parse
from ..context import Context
from ..registry import Reply, operation
from .writing import page_path

MOST_LISTED = 100


@operation(writes=True, destructive=True)
def delete_page(ctx: Context, path: str) -> Reply:
    """Delete a page under journal/. History keeps it. Replies with the pages that still link to it."""
    path = _movable(ctx, path)
    linking, _ = text_index.backlinks(ctx.store.index, path)
    return {"path": path, **ctx.commit(f"Delete {path}", {path: None}).reply(), **_inbound(linking)}


@operation(writes=True, destructive=True)
def move_page(
    ctx: Context,
    path: str,
    new_path: str,
    rewrite_links: Annotated[bool, "Mend the links to it, which otherwise die"] = False,
) -> Reply:
    """Move or rename a page under journal/. Replies with the pages that link to it."""
    store, index = ctx.store, ctx.store.index
    path, new_path = _movable(ctx, path), page_path(ctx, new_path)
    if not new_path.startswith("journal/"):
        raise invalid(f"A page stays under journal/, so {new_path} will not do.")
    if new_path in index.namesakes(new_path):
        raise JournalError("stale", f"{new_path} already exists. Choose another name, or merge the two pages.")
    linking, _ = text_index.backlinks(index, path)

    def repointed(source: str, now_at: str) -> str:
        def destination(target: str) -> str | None:
            reached = index.resolve(target, source)
            if reached == path:
                return new_path
            return reached if source != now_at and index.resolve(target, now_at) != reached else None

        return links.retarget(parse(store.text(source) or ""), destination)

    changes: dict[str, str | bytes | None] = {path: None, new_path: store.read(path)}
    rewritten = [source for source in linking if source.startswith("journal/") and rewrite_links]
    if rewrite_links:
        changes |= {source: repointed(source, source) for source in rewritten}
        changes[new_path] = repointed(path, new_path)
    saved = ctx.commit(f"Move {path} to {new_path}", changes)
    reply = {"path": new_path, **saved.reply(), **_inbound(linking), "rewritten": len(rewritten)}
    if rewrite_links and (left := sorted({*linking} - {*rewritten})):
        reply["not_rewritten"] = left[:MOST_LISTED]  # sources, and the user's own notes
    return reply


def _movable(ctx: Context, name: str) -> str:
    """Only an exact path will do here, where a guess could remove the wrong page."""
    path = page_path(ctx, name) if not paths.is_raw(ctx.store.inside(name)) else ctx.store.inside(name)
    if paths.is_raw(path):
        raise paths.raw_immutable(path)
    if path in (paths.SCHEMA, paths.INDEX, paths.LOG):
        raise invalid(f"{path} is part of every journal. Edit it instead.")
    if not ctx.store.is_file(path):
        raise JournalError("not_found", f"There is no page {path}. Find it with search or list_pages.")
    return path


def _inbound(linking: list[str]) -> Reply:
    more = {"inbound_links_total": len(linking)} if len(linking) > MOST_LISTED else {}
    return {"inbound_links": linking[:MOST_LISTED], **more}
