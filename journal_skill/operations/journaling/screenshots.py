"""Pictures on a trade's page."""

from pathlib import PurePath
from typing import Annotated

from pydantic import Field, with_config
from typing_extensions import TypedDict

from ...model.errors import invalid
from ...model.names import digest, safe_name
from ...store import sources
from ...store.pages import markdown
from ...store.pages.page import parse
from ...store.private import guard
from ...store.rendering import to_html
from ...store.writing.writer import Committed
from ..arguments import Name
from ..context import Context
from ..pages.attaching import from_base64
from ..registry import STRICT, operation
from ..trades import trade_pages

SECTION = "Screenshots"


@with_config(STRICT)
class Picture(TypedDict):
    name: Name
    content: str
    """In base64."""


class Attached(Committed):
    path: str
    pictures: list[str]


@operation(writes=True, mcp=False)
def attach_screenshots(
    ctx: Context,
    trade_id: Name,
    pictures: Annotated[list[Picture], Field(min_length=1, max_length=20), "Each with its bytes in base64"],
) -> Attached:
    """File pictures in raw/media/ and show them on a trade's page, in one commit."""
    trade, path, text = trade_pages.require(ctx, trade_id)
    files = dict(_filed(ctx, trade.id, picture) for picture in pictures)
    embeds = [embed for target in files if (embed := f"![[{target}]]") not in text]
    changes: dict[str, str | bytes] = {target: data for target, data in files.items() if ctx.store.read(target) != data}
    if embeds:
        changes[path] = _with_embeds(text, embeds)
    if not changes:
        return {"path": path, "pictures": list(files), "committed": False, "commit": None}
    saved = ctx.commit(f"Add a screenshot to {trade.symbol} {trade.direction or ''}".strip(), changes)
    return {"path": path, "pictures": list(files), **saved.reply()}


def _filed(ctx: Context, trade_id: str, picture: Picture) -> tuple[str, bytes]:
    """Its place and its bytes. Every pasted picture has the same name, so the bytes name it."""
    name, data = picture["name"], from_base64(picture["content"])
    if not data or not to_html.is_image(name):
        raise invalid(f"{name} is not a picture that a page can show. Save it as PNG or JPEG.")
    guard.check_file(name, data)
    file = PurePath(f"{safe_name(trade_id)[:60]}-{digest(picture['content'], 12)}{PurePath(name).suffix}")
    return sources.place_for(ctx.store, file, None), data


def _with_embeds(text: str, embeds: list[str]) -> str:
    page = parse(text)
    earlier = [page.body[each.start : each.end].strip() for each in markdown.named(page.body, SECTION)[:1]]
    content = "\n\n".join([*earlier, *embeds])
    return text[: page.body_start] + markdown.set_section(page.body, SECTION, content, page.newline)
