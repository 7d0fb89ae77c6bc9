"""Markdown as inert HTML: a page's own HTML becomes text, and nothing has a `src`."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..pages.links import SCHEME
from . import obsidian

if TYPE_CHECKING:  # it is slow to load
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Resolve = Callable[[str], str | None]
"""From a link's target to the file that it reaches."""

WIDTH = re.compile(r"(?:^|\|) *(\d{1,4})(?:x\d+)? *$")
WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp")


def html(text: str, resolve: Resolve, heading: str | None = None) -> str:
    """The `heading` that a link led to has the class `sought`."""
    parser, env = _parser(), {"resolve": resolve}
    tokens = parser.parse(text, env)
    for token in [token for token in tokens if heading and token.attrs.get("id") == obsidian.anchor(heading)][:1]:
        token.attrJoin("class", "sought")
    for cell in (token for token in tokens if "style" in token.attrs):  # a table's alignment
        cell.attrs = {"class": str(cell.attrs["style"]).removeprefix("text-align:")}
    return str(parser.renderer.render(tokens, parser.options, env))


def plain(text: str, is_prose: bool) -> str:
    return f'<div class="text">{escape(text)}</div>' if is_prose else f"<pre>{escape(text)}</pre>"


def inline(text: str, resolve: Resolve) -> str:
    """A property's value, in which only wikilinks mean anything."""
    pieces = obsidian.WIKILINK.split(text)
    found = (_wikilink(inner, False, resolve) for inner in pieces[2::3])
    return "".join(escape(plain) + next(found, "") for plain in pieces[::3])


def is_image(path: str) -> bool:
    return path.lower().endswith(IMAGES)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins import footnote, gfm_autolink, tasklists

    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})
    parser.use(footnote.footnote_plugin).use(gfm_autolink.gfm_autolink_plugin).use(obsidian.plugin)
    parser.use(tasklists.tasklists_plugin, label=True)
    for name in ("wikilink", "link_open", "image"):
        parser.add_render_rule(name, _render)
    return parser


def _render(_: Any, tokens: Sequence["Token"], at: int, __: Any, env: dict[str, Resolve]) -> str:
    token, resolve = tokens[at], env["resolve"]
    if token.type == "wikilink":
        return _wikilink(token.content, bool(token.markup), resolve)
    address = str(token.attrs.get("href", token.attrs.get("src")))
    target = unquote(address)
    if WEB.match(address):
        opening = f'<a href="{escape(address)}" target="_blank" rel="noopener noreferrer">'
    elif SCHEME.match(address):
        opening = '<a class="dead">'
    elif token.type == "image":
        return _reference(target, token.content or target, True, resolve)
    else:
        opening = _opening(target, resolve)
    if token.type == "link_open":
        return opening
    return f"{opening}{escape(token.content or 'Image')} (remote image, not loaded)</a>"


def _wikilink(inner: str, embedded: bool, resolve: Resolve) -> str:
    target, _, alias = inner.partition("|")
    target = target.rstrip("\\").strip()
    return _reference(target, alias or target.rpartition("/")[2].removeprefix("#"), embedded, resolve)


def _reference(target: str, label: str, embedded: bool, resolve: Resolve) -> str:
    if not (embedded and is_image(path := resolve(target.partition("#")[0]) or "")):
        return f"{_opening(target, resolve)}{escape(label)}</a>"
    if not (width := WIDTH.search(label)):
        return f'<img data-path="{escape(path)}" alt="{escape(label)}">'
    label = label[: width.start()] or path.rpartition("/")[2]
    return f'<img data-path="{escape(path)}" alt="{escape(label)}" width="{width[1]}">'


def _opening(target: str, resolve: Resolve) -> str:
    name, _, headings = target.partition("#")
    if (path := resolve(name)) is None:
        return '<a class="dead" title="There is no such page">'
    heading = headings.rpartition("#")[2]
    place = f' data-heading="{escape(heading)}"' + f' href="#{obsidian.anchor(heading)}"' * (not name)
    return f'<a data-path="{escape(path)}"{place * bool(heading)}>'
