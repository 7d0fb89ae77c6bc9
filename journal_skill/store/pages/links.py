"""Links and tags in a page, found where Obsidian finds them, with their positions."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote

from ...model.names import fold
from .page import Page

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LINK = re.compile(
    r"\[(?<!\\\[)(?:"  # a pattern that starts with a literal is searched for far faster
    r"\[(?P<wiki>[^\[\]|#\n]*+)[^\[\]\n]*+\]\]"
    r"|[^\[\]\n]*+\]\((?:<(?P<angled>[^<>#\n]*+)[^<>\n]*+>|(?P<plain>(?:[^\s()#]|\([^\s()#]*+\))*+)[^\s()]*+)"
    r'(?: "[^"\n]*+")?\))'
)
SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//")
TAG = re.compile(r"#(?<!\S#)([\w/-]++)")
CODE_BLOCK_SIGNS = ("```", "~~~", "    ", "\t")
TICKS = re.compile(r"`+|\n[ \t\r]*\n")


class Link(NamedTuple):
    target: str
    start: int
    end: int
    """`start` and `end` bound the target alone in the page's text, without anchor or alias."""
    wiki: bool


def links(page: Page) -> list[Link]:
    head, body = page.text[: page.body_start], page.body
    if "[[" in body or "](" in body:
        head += without_code(body)
    found = []
    for match in LINK.finditer(head):
        kind = str(match.lastgroup)
        written = match[kind].rstrip("\\ ")  # in a table, the bar before an alias is escaped
        target = (written if kind == "wiki" else unquote(written)).strip()
        if target and (kind == "wiki" or not SCHEME.match(target)):
            found.append(Link(target, match.start(kind), match.start(kind) + len(written), kind == "wiki"))
    return found


def tags(page: Page) -> list[str]:
    listed = re.split(r"[,\s]+", page.get("tags"))
    if TAG.search(body := page.body):
        listed += TAG.findall(without_code(body))
    return list(dict.fromkeys(fold(tag.lstrip("#")) for tag in listed if tag.strip("#0123456789")))


def without_code(body: str) -> str:
    """The same text at the same positions, with code blanked out."""
    spans = []
    if any(sign in body for sign in CODE_BLOCK_SIGNS):
        starts = [0, *accumulate(map(len, re.findall(r"[^\r\n]*(?:\r\n?|\n|$)", body)))]
        blocks = (token.map for token in _blocks().parse(body) if token.type in ("fence", "code_block"))
        spans = [(starts[lines[0]], starts[lines[1]]) for lines in blocks if lines]
    body = _blank(body, spans)
    return _blank(body, _code_spans(body)) if "`" in body else body


@cache
def _blocks() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default").disable(["inline", "table"])


def _code_spans(body: str) -> Iterator[tuple[int, int]]:
    """A run of backticks opens a span if its paragraph has a later run of the same length."""
    runs = list(TICKS.finditer(body))
    later: dict[str, int] = {}
    closer = {}
    for index in reversed(range(len(runs))):
        if (marks := runs[index][0]).startswith("\n"):
            later.clear()
        else:
            closer[index], later[marks] = later.get(marks), index
    index = 0
    while index < len(runs):
        if end := closer.get(index):
            yield runs[index].start(), runs[end].end()
        index = (end or index) + 1


def _blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, at = [], 0
    for start, end in spans:
        pieces += [text[at:start], " " * (end - start)]
        at = end
    return "".join(pieces) + text[at:]


def link_key(path: str) -> str:
    """What a link and the file that it reaches have in common."""
    return fold(path).removesuffix(".md")


def link_name(path: str) -> str:
    return link_key(path).rpartition("/")[2]


def resolve(target: str, source: str, namesakes: Iterable[str]) -> str | None:
    """Which of the files of that name a link reaches: the exact path, else the one from the linking
    page's folder, else the shortest that ends so."""
    key, paths = link_key(target).lstrip("/"), sorted(namesakes, key=lambda path: (len(path), path))
    beside = posixpath.normpath(posixpath.join(fold(posixpath.dirname(source)), key))
    for wanted in (key, beside):
        if found := next((path for path in paths if link_key(path) == wanted), None):
            return found
    return next((path for path in paths if link_key(path).endswith(f"/{key}")), None)


def retarget(page: Page, new_path: Callable[[str], str | None]) -> str:
    """The page's text, with each link for which `new_path` gives a path pointed there."""
    pieces, at = [], 0
    for link in links(page):
        if path := new_path(link.target):
            pieces += [page.text[at : link.start], path.removesuffix(".md") if link.wiki else quote(path)]
            at = link.end
    return "".join(pieces) + page.text[at:]
