"""A page as a browser shows it."""

from html import escape
from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from ...store.index import page_queries
from ...store.pages import rendering
from ...store.pages.page import parse
from ..arguments import Offset
from ..context import Context
from ..registry import operation
from .reading import is_binary, located


class Rendered(TypedDict):
    path: str
    title: str
    trade_id: str | None
    properties: dict[str, str]
    html: str | None
    image: bool
    problem: NotRequired[str | None]
    next_offset: NotRequired[int]


@operation(mcp=False)
def render_page(
    ctx: Context,
    path: Annotated[str, "A path, or a link's name"],
    at: Annotated[str | None, "A commit or a date: the page as it was then"] = None,
    offset: Annotated[Offset, "From next_offset"] = 0,
    length: Annotated[int, Field(ge=100, le=60_000), "The most characters of the page to render"] = 4000,
) -> Rendered:
    """A page and its properties as HTML that runs and loads nothing. Links and images within the journal have
    a data-path. For a file that is not text, html is null."""
    path, content = located(ctx, path, at)
    index = ctx.store.index
    title, trade_id = page_queries.title_and_trade_id(index, path)
    reply: Rendered = {
        "path": path,
        "title": title,
        "trade_id": trade_id,
        "properties": {},
        "html": None,
        "image": rendering.is_image(path),
    }
    if reply["image"] or is_binary(path, content):
        return reply

    def resolve(target: str) -> str | None:
        return index.resolve(target, path) if target else path

    text = content.decode(errors="replace")
    if path.endswith(".md"):
        page = parse(text)
        text, reply["problem"] = page.text if page.problem else page.body, page.problem
        reply["properties"] = {name: rendering.inline(page.get(name), resolve) for name in page.properties}
    part = text[offset : offset + length]
    if offset + length < len(text):
        part = part[: part.rfind("\n\n", length // 2) + 1 or None]
        reply["next_offset"] = offset + len(part)
    reply["html"] = rendering.html(part, resolve) if path.endswith(".md") else f"<pre>{escape(part)}</pre>"
    return reply
