"""A thesis in a few fields, for the replies about a trade."""

from typing import NotRequired, TypedDict, cast

from ...model.words import shortened
from ...store.git import history
from ...store.pages import markdown
from ...store.pages.page import parse
from ...store.theses import thesis_page
from ..context import Context
from ..trades import find_thesis

LONGEST = 240


class Thesis(TypedDict):
    path: str
    title: NotRequired[str]
    direction: NotRequired[str]
    status: NotRequired[str]
    conviction: NotRequired[str]
    claim: NotRequired[str]
    wrong_if: NotRequired[str]


def thesis_of_trade(ctx: Context, link: str | None, symbol: str, as_of: str | None) -> Thesis | None:
    """The one that the trade links to, or else the symbol's one live thesis."""
    index = ctx.store.index
    path = (link and index.resolve(find_thesis.target_of(link))) or find_thesis.live_for(index, symbol)
    return _thesis(ctx, path, as_of) if path else None


def _thesis(ctx: Context, path: str, as_of: str | None) -> Thesis | None:
    """With `as_of`, as it was last committed by then."""
    if not as_of:
        page = ctx.store.index.page(path)
    elif (content := history.content_as_of(ctx.store.git, path, ctx.moment(as_of))) is None:
        return None
    else:
        page = parse(content.decode(errors="replace"))
    said = {"title": markdown.first_title(page.body) or ""}
    said |= {name: page.get(name) for name in ("direction", "status", "conviction")}
    said["claim"] = " ".join(thesis_page.section(page, "Claim").split())
    said["wrong_if"] = thesis_page.read(page, ctx.zone).wrong_if
    return cast(Thesis, {"path": path} | {name: shortened(text, LONGEST) for name, text in said.items() if text})
