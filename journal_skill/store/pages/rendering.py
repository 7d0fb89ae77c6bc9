"""Markdown as inert HTML: a page's own HTML becomes text, and nothing has a `src`."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from .links import SCHEME

Resolve = Callable[[str], str | None]
"""From a link's target to the file that it reaches."""

WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]++)\]\]")
COMMENT = re.compile(r"<!--[^<>]{0,500}-->")
CALLOUT = re.compile(r"\[!(\w+)\][+-]? *")
WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp")


def html(text: str, resolve: Resolve) -> str:
    parser, env = _parser(), {"resolve": resolve}
    tokens = parser.parse(text, env)
    for quote, first in zip(tokens, tokens[2:], strict=False):
        words = first.children[0] if quote.type == "blockquote_open" and first.children else None
        if words and words.type == "text" and (callout := CALLOUT.match(words.content)):
            quote.attrSet("class", "callout")
            words.content = words.content[callout.end() :] or callout[1].capitalize()
    for cell in (token for token in tokens if "style" in token.attrs):  # a table's alignment
        cell.attrs = {"class": str(cell.attrs["style"]).removeprefix("text-align:")}
    return str(parser.renderer.render(tokens, parser.options, env))


def inline(text: str, resolve: Resolve) -> str:
    """A property's value, in which only wikilinks mean anything."""
    pieces = WIKILINK.split(text)
    found = (_wikilink(inner, False, resolve) for inner in pieces[2::3])
    return "".join(escape(plain) + next(found, "") for plain in pieces[::3])


def is_image(path: str) -> bool:
    return path.lower().endswith(IMAGES)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})
    parser.inline.ruler.before("link", "wikilink", _scan)
    for name in ("wikilink", "link_open", "image"):
        parser.add_render_rule(name, _render)
    return parser


def _scan(state: StateInline, silent: bool) -> bool:
    """Takes a wikilink, and skips a comment."""
    link = WIKILINK.match(state.src, state.pos, state.posMax)
    if not (found := link or COMMENT.match(state.src, state.pos, state.posMax)):
        return False
    if link and not silent:
        token = state.push("wikilink", "", 0)
        token.markup, token.content = link.groups()
    state.pos = found.end()
    return True


def _render(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Resolve]) -> str:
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
    return _reference(target, alias or target.rpartition("/")[2], embedded, resolve)


def _reference(target: str, label: str, embedded: bool, resolve: Resolve) -> str:
    if embedded and is_image(path := resolve(target.partition("#")[0]) or ""):
        return f'<img data-path="{escape(path)}" alt="{escape(label)}">'
    return f"{_opening(target, resolve)}{escape(label)}</a>"


def _opening(target: str, resolve: Resolve) -> str:
    name, _, heading = target.partition("#")
    if (path := resolve(name)) is None:
        return '<a class="dead" title="There is no such page">'
    return f'<a data-path="{escape(path)}"' + f' data-heading="{escape(heading)}"' * bool(heading) + ">"
