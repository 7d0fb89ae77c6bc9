"""A page in an editor: opening it whole, merging what was changed elsewhere, saving it, and going back."""

import posixpath
from typing import Annotated, Literal, TypedDict

from ...model.errors import invalid
from ...model.names import fold, safe_name
from ...store import page_rules, paths, templates
from ...store.git import merging
from ...store.pages import editing
from ...store.pages.page import set_properties
from ...store.store import version_of
from ..arguments import Name
from ..context import Context
from ..registry import operation
from .reading import located
from .writing import Written, save_text

Kind = Literal["thesis", "playbook", "day", "ticker", "note"]
FOLDERS: dict[Kind, str] = {
    "thesis": "journal/theses/",
    "playbook": "journal/playbooks/",
    "day": "journal/days/",
    "ticker": "journal/tickers/",
    "note": "journal/notes/",
}


class Opened(TypedDict):
    path: str
    text: str
    version: str | None
    """None if there is no such page yet."""


class Passage(TypedDict):
    mine: str
    theirs: str
    clash: bool


class Merged(TypedDict):
    passages: list[Passage]


@operation(mcp=False)
def open_page(
    ctx: Context,
    path: str | None = None,
    kind: Annotated[Kind, "Without path, it and name give one"] = "note",
    name: Annotated[Name | None, "The title of a new page"] = None,
) -> Opened:
    """The whole text of a page, for an editor, with plain line ends. A page that does not exist yet has the text of
    its template, and no version."""
    if not path and not name:
        raise invalid("Give path, or kind and name.")
    path = _editable(ctx, path or f"{FOLDERS[kind]}{safe_name(name or '')}.md")
    if (text := ctx.store.text(path)) is not None:
        return {"path": path, "text": editing.as_typed(text), "version": version_of(text.encode())}
    paths.check_new_name(path)
    return {"path": path, "text": editing.as_typed(_template(ctx, path, name)), "version": None}


def _editable(ctx: Context, name: str) -> str:
    """The page's path, spelled as its file is."""
    path = ctx.store.inside(name)
    if paths.is_raw(path):
        raise paths.raw_immutable(path)
    if path == paths.SETTINGS:
        return path
    path = page_rules.page_path(ctx.store, path)
    twins = [other for other in ctx.store.index.namesakes(path) if fold(other) == fold(path)]
    return path if path in twins else next(iter(twins), path)


def _template(ctx: Context, path: str, name: str | None) -> str:
    if not path.endswith(".md"):
        return ""
    kind = next((kind for kind, folder in FOLDERS.items() if path.startswith(folder)), "note")
    own, shipped = f"{paths.TEMPLATES}{kind}.md", templates.shipped_in(f"new-journal/{paths.TEMPLATES}")
    text = ctx.store.text(own) or shipped.get(f"{kind}.md", "# {{title}}\n\n")
    text = text.replace("{{title}}", name or posixpath.basename(path).removesuffix(".md"))
    if kind == "playbook" and name and name != safe_name(name):  # else its file says which strategy it is of
        return set_properties(text, {"strategy": name}, own)
    return text


@operation(mcp=False)
def merge_edits(
    ctx: Context, base: Annotated[str, "The text that both began with"] = "", mine: str = "", theirs: str = ""
) -> Merged:
    """Two edits of one text, as passages that make up the merged text. Where both changed the same lines, a passage
    is a clash and has both texts. Nothing is saved."""
    found = merging.passages(ctx.store.git, base, mine, theirs)
    return {"passages": [{"mine": ours, "theirs": other, "clash": ours != other} for ours, other in found]}


@operation(writes=True, destructive=True, mcp=False)
def save_page(
    ctx: Context, path: str, text: str = "", version: Annotated[str | None, "From open_page"] = None
) -> Written:
    """Save an editor's text. The page keeps its line ends and its byte order mark."""
    path = _editable(ctx, path)
    old = ctx.store.text(path)
    page_rules.check_replaceable(path, None if old is None else old.encode(), version)
    verb = "Write" if old is None else "Edit"
    return save_text(ctx, path, old or "", editing.as_stored(text, old or ""), f"{verb} {path}")


@operation(writes=True, destructive=True, mcp=False)
def restore_page(ctx: Context, path: str, at: Annotated[str, "A commit or a date"]) -> Written:
    """Make a page what it was then, as a new commit. A page that was deleted comes back."""
    path, content = located(ctx, path, at)
    path = _editable(ctx, path)
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise invalid(f"That version of {path} is not UTF-8 text, so it cannot be restored.") from None
    return save_text(ctx, path, ctx.store.text(path) or "", text, f"Restore an earlier version of {path}")
