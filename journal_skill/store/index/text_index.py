"""The words and the links of the pages, brought up to date when a question needs them."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import orjson

from ...model.words import CJK, spaced
from ..documents import document_index
from ..documents.document import is_searched
from ..pages import links
from .index import BATCH, Index
from .page_queries import Scope
from .query import Query, readings
from .sought import Span

SNIPPET = 160
NOT_WORDS = {"type", "title", "tags", "ticker", "opened", "closed"}


class Hit(NamedTuple):
    path: str
    title: str
    snippet: str
    score: float
    page: int | None = None
    """Of a PDF."""
    offset: int | None = None
    """In the text of another document."""


class Found(NamedTuple):
    hits: list[Hit]
    loose: bool = False
    """Whether these have only some of the words, as no page has them all."""


class PageLink(NamedTuple):
    source: str
    target: str
    """As it is written."""
    reaches: str | None


def catch_up(index: Index) -> None:
    while index.rows("SELECT 1 FROM files WHERE unread LIMIT 1"):
        with index.writing():
            words, linked = [], []
            batch = index.rows("SELECT id, path, title, tags, properties FROM files WHERE unread LIMIT ?", BATCH)
            for number, path, title, tags, properties in batch:
                page = index.page(path, orjson.loads(properties))
                stated = " · ".join(page.get(name) for name in page.properties if name not in NOT_WORDS)
                body = page.text if page.problem else f"{page.body}\n{stated}"
                name = path.rpartition("/")[2].removesuffix(".md")
                heading = title if page.get("type") == "trade" or name == title else f"{title} {name}"
                words.append((number, spaced(heading), spaced(tags), spaced(body)))
                if is_searched(path):
                    document_index.note_changed(index, path)
                targets = {links.link_key(link.target) for link in links.links(page)}
                linked += [(links.link_name(target), target, path) for target in targets]
            index.db.executemany("INSERT INTO words(rowid, title, tags, body) VALUES (?, ?, ?, ?)", words)
            index.db.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", linked)
            index.db.executemany("UPDATE files SET unread = 0 WHERE id = ?", [row[:1] for row in batch])


def search(index: Index, text: str, scope: Scope, limit: int, offset: int, *, thorough: bool = False) -> Found:
    """By the strictest reading of the text that any page meets. To be `thorough` is to read all of a long page for
    its best snippet."""
    for query in readings(text):
        if hits := _hits(index, query, scope, limit, offset, thorough):
            return Found(hits, query.loose)
        if offset and _hits(index, query, scope, 1, 0):  # its results have run out
            break
    return Found([])


def trades_saying(index: Index, text: str) -> set[str]:
    """The ids of the trades whose pages meet the strictest reading of the text."""
    if (query := next(readings(text), None)) is None:
        return set()
    catch_up(index)
    sql = "SELECT files.trade_id FROM words CROSS JOIN files ON files.id = words.rowid WHERE words MATCH ?"
    return {id for (id,) in index.rows(sql + _as_spelled(index, query), query.match) if id}


def _as_spelled(index: Index, query: Query) -> str:
    """A further condition on `words`, or none."""
    if not query.spelled:
        return ""
    index.db.create_function("spelled", 1, lambda text: all(p.search(text) for p in query.spelled))
    return " AND spelled(words.title || ' ' || words.tags || ' ' || words.body)"


def _hits(index: Index, query: Query, scope: Scope, limit: int, offset: int, thorough: bool = False) -> list[Hit]:
    catch_up(index)
    condition, values = scope.as_sql()
    condition += _as_spelled(index, query)
    found = index.rows(
        "SELECT files.id, files.path, files.title, round(-bm25(words, 5, 2, 1), 9) AS score "
        f"FROM words CROSS JOIN files ON files.id = words.rowid WHERE words MATCH ? AND {condition} "
        "ORDER BY score DESC, files.path LIMIT ? OFFSET ?",
        *(query.match, *values, limit, offset),
    )
    hits, place = [], query.sought.place if thorough else query.sought.quick_place
    for number, path, title, score in found:
        score = float(f"{score:.4g}")
        if is_searched(path) and (piece := document_index.best_piece(index, path, query.match, query.any_term)):
            snippet = _snippet(piece.text, query.sought.place(piece.text))
            hits.append(Hit(path, title, snippet, score, piece.page, piece.offset))
            continue
        for (body,) in index.rows("SELECT body FROM words WHERE rowid = ?", number):
            hits.append(Hit(path, title, _snippet(body, place(body)), score))
    return hits


def _snippet(body: str, found: Span | None) -> str:
    """FTS5's own snippet() takes time that grows with the square of the hits in a long source."""
    start = max(0, found[0] - SNIPPET // 3) if found else 0
    end = max(start + SNIPPET, found[1] + SNIPPET // 4) if found else SNIPPET
    piece = body[start:end]
    if not piece.isascii():
        piece = re.sub(f" ?{CJK.pattern} ?", r"\1", piece)
    words, cut = piece.split(), end < len(body)
    if len(words) > 8:
        words = words[bool(start) : len(words) - cut]
    return "…" * bool(start) + " ".join(words) + "…" * cut


def backlinks(index: Index, path: str, limit: int = -1) -> tuple[list[str], int]:
    """Up to `limit` of the other pages that link to `path`, and how many there are."""
    catch_up(index)
    name, key = links.link_name(path), links.link_key(path)
    namesakes = {*index.namesakes(path), path}
    sql = "SELECT target, source FROM links WHERE name = ?1 AND target {} ?2 AND source != ?3"
    short = index.rows(f"{sql.format('<')} UNION ALL {sql.format('>')}", name, key, path)
    sources = {source for target, source in short if links.resolve(target, source, namesakes) == path}
    full = sql.format("=")
    total = index.rows(f"SELECT count(*) FROM ({full})", name, key, path)[0][0]
    total += sum(not index.rows(f"{full} AND source = ?4", name, key, path, source) for source in sources)
    sources |= {source for _, source in index.rows(f"{full} ORDER BY source LIMIT ?4", name, key, path, limit)}
    return sorted(sources)[: None if limit < 0 else limit], total


def graph(index: Index) -> list[PageLink]:
    """Every link."""
    catch_up(index)
    named: dict[str, list[str]] = {}
    for name, path in index.rows("SELECT name, path FROM files"):
        named.setdefault(name, []).append(path)
    reached = cache(lambda name, target, folder: links.resolve(target, folder, named.get(name, ())))
    return [
        PageLink(source, target, reached(name, target, source[: source.rfind("/") + 1]))
        for name, target, source in index.rows("SELECT name, target, source FROM links")
    ]


def links_from(index: Index, paths: Iterable[str]) -> list[PageLink]:
    """Those of a few pages, which need not wait until every page has been read."""
    found = ((path, link.target) for path in paths for link in links.links(index.page(path)))
    return [PageLink(path, target, index.resolve(target, path)) for path, target in found]
