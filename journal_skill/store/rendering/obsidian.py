"""What Obsidian adds to markdown: wikilinks, comments, highlights, callouts, and places that a link can lead to."""

import re
from typing import TYPE_CHECKING

from ...model.names import fold
from ...model.words import WORD
from ..pages.links import without_code

if TYPE_CHECKING:  # it is slow to load
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline

WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]++)\]\]")
COMMENT = re.compile(r"(?s)(?<!\\)%%.*?%%")
HTML_COMMENT = re.compile(r"<!--[^<>]{0,500}-->")
HIGHLIGHT = re.compile(r"==(?=[^\s=])(?:[^=]|=(?!=))++(?<=\S)==")
CALLOUT = re.compile(r"\[!(\w+)\][+-]? *")
BLOCK_ID = re.compile(r" (\^[A-Za-z0-9-]+)$")


def plugin(parser: "MarkdownIt") -> None:
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    parser.inline.ruler.before("emphasis", "highlight", _highlight)
    parser.core.ruler.push("callouts", _callouts)
    parser.core.ruler.push("anchors", _anchors)


def without_comments(body: str) -> str:
    """One that is never closed stays, so that no text goes missing."""
    if "%%" not in body:
        return body
    edges = [0, *(edge for comment in COMMENT.finditer(without_code(body)) for edge in comment.span()), len(body)]
    return "".join(body[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def anchor(name: str) -> str:
    """What a heading and a link to it have in common: "Wrong if?" is reached by #wrong-if and by #Wrong if."""
    return "at-" + "-".join(WORD.findall(fold(name)))


def _wikilink(state: "StateInline", silent: bool) -> bool:
    """Takes a wikilink, and skips a comment."""
    link = WIKILINK.match(state.src, state.pos, state.posMax)
    if not (found := link or HTML_COMMENT.match(state.src, state.pos, state.posMax)):
        return False
    if link and not silent:
        token = state.push("wikilink", "", 0)
        token.markup, token.content = link.groups()
    state.pos = found.end()
    return True


def _highlight(state: "StateInline", silent: bool) -> bool:
    if silent or not (found := HIGHLIGHT.match(state.src, state.pos, state.posMax)):
        return False
    end = state.posMax
    state.pos, state.posMax = found.start() + 2, found.end() - 2
    state.push("mark_open", "mark", 1)
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos, state.posMax = found.end(), end
    return True


def _callouts(state: "StateCore") -> None:
    for quote, first in zip(state.tokens, state.tokens[2:], strict=False):
        words = first.children[0] if quote.type == "blockquote_open" and first.children else None
        if words and words.type == "text" and (callout := CALLOUT.match(words.content)):
            quote.attrSet("class", "callout")
            words.content = words.content[callout.end() :] or callout[1].capitalize()


def _anchors(state: "StateCore") -> None:
    """A heading gets an id, and so does a paragraph that ends in one, such as ^risk."""
    for before, opening, inside in zip(
        [*state.tokens[:1], *state.tokens], state.tokens, state.tokens[1:], strict=False
    ):
        last = inside.children[-1] if inside.children else None
        if opening.type == "heading_open":
            opening.attrSet("id", anchor(inside.content))
        elif (
            opening.type == "paragraph_open"
            and last
            and last.type == "text"
            and (named := BLOCK_ID.search(last.content))
        ):
            last.content = last.content[: named.start()]
            (before if opening.hidden else opening).attrSet("id", anchor(named[1]))  # in a list, the item has it
