"""A page as a browser shows it."""

from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from ...store import page_rules
from ...store.documents.document import Source, is_searched, kind_of
from ...store.git import history
from ...store.index import page_queries
from ...store.index.query import sought_by
from ...store.pages import playbook_page
from ...store.pages.page import parse
from ...store.rendering import marking, obsidian, parts, to_html
from ..arguments import Offset
from ..context import Context
from ..registry import operation
from ..routine.playbooks import playbooks
from .reading import is_binary, is_date, located
from .source_text import document_of


class Rendered(TypedDict):
    path: str
    title: str
    trade_id: str | None
    properties: dict[str, str]
    html: str | None
    image: bool
    editable: bool
    movable: bool
    time: NotRequired[str | None]
    """Of the version that was asked for."""
    problem: NotRequired[str | None]
    rules: NotRequired[list[str]]
    """Of a playbook as it now stands."""
    offset: NotRequired[int]
    """Where this part starts, if not at the top."""
    next_offset: NotRequired[int]


@operation(mcp=False)
def render_page(
    ctx: Context,
    path: Annotated[str, "A path, or a link's name"],
    at: Annotated[str | None, "A commit or a date: the page as it was then"] = None,
    offset: Annotated[Offset, "From next_offset, or from a result of search"] = 0,
    length: Annotated[int, Field(ge=100, le=60_000), "The most characters of the page to render"] = 4000,
    find: Annotated[str | None, "A search: its words are marked, in the part that has the best match"] = None,
    page: Annotated[int | None, Field(ge=1), "Of a PDF, to start at"] = None,
    heading: Annotated[str | None, "To be in the part that is rendered"] = None,
) -> Rendered:
    """A page and its properties as HTML that runs and loads nothing. Links and images within the journal have
    a data-path. A PDF or a saved article gives its text. For a file that has none, html is null."""
    path, content = located(ctx, path, at)
    reply = _about(ctx, path, at)

    def resolve(target: str) -> str | None:
        return ctx.store.index.resolve(target, path) if target else path

    if (text := _text_of(ctx, reply, content, resolve)) is None:
        return reply
    offset = max(0, text.find(f"[Page {page}]\n")) if page else offset
    sought, start = sought_by(find or ""), offset
    if sought and (found := sought.place(text[offset:])):
        start = parts.start_for(text, offset + found[0], length)
    elif heading and (place := parts.place_of_heading(text, heading)):
        start = parts.start_for(text, place, length)
    part = parts.part_from(text, start, length)
    if start:
        reply["offset"] = start
    if start + len(part) < len(text):
        reply["next_offset"] = start + len(part)
    if path.endswith(".md"):
        html, skipped = to_html.html(part + parts.footnotes_for(part, text), resolve, heading), 0
    else:
        html, skipped = to_html.plain(part, is_prose=is_searched(path)), max(0, offset - start)
    reply["html"] = marking.marked(html, sought, skipped) if sought else html
    return reply


def _about(ctx: Context, path: str, at: str | None) -> Rendered:
    title, trade_id = page_queries.title_and_trade_id(ctx.store.index, path)
    reply: Rendered = {
        "path": path,
        "title": title,
        "trade_id": trade_id,
        "properties": {},
        "html": None,
        "image": to_html.is_image(path),
        "editable": page_rules.is_editable(path),
        "movable": page_rules.is_movable(path),
    }
    if at:
        reply["time"] = at if is_date(at) else _time_of(ctx, at)
    elif path.startswith(playbook_page.FOLDER):
        for book in playbooks(ctx):
            if book.path == path:
                reply["rules"] = [rule.text for rule in book.rules]
    return reply


def _time_of(ctx: Context, commit: str) -> str | None:
    git = ctx.store.git
    return ctx.clock_text(history.authored_at(git, history.find_commit(git, commit)))


def _text_of(ctx: Context, reply: Rendered, content: bytes, resolve: to_html.Resolve) -> str | None:
    """What is to be shown of a file. Its properties, and what is wrong with it, go into the reply."""
    path = reply["path"]
    if (kind := kind_of(path)) and is_searched(path):
        document = document_of(ctx, Source(kind, content))
        reply["problem"] = document.problem
        return (document.with_page_numbers if kind == "pdf" else document.pages[0]) if document.pages else None
    if reply["image"] or is_binary(path, content):
        return None
    text = content.decode(errors="replace")
    if not path.endswith(".md"):
        return text
    page = parse(text)
    reply["problem"] = page.problem
    reply["properties"] = {name: to_html.inline(page.get(name), resolve) for name in page.properties}
    return obsidian.without_comments((page.text if page.problem else page.body).replace("\r\n", "\n"))
