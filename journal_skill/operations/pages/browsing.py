"""Finding pages on a screen: the newest first, and what a search found marked."""

from itertools import pairwise
from typing import Annotated

from ...model.errors import invalid
from ...store.index import newest
from ...store.index.page_queries import Scope
from ...store.index.query import sought_by
from ..arguments import Limit, Offset
from ..context import Context
from ..registry import operation
from .finding import PageList, Prefix, Query, SearchResults, page_list, results_of


class MarkedResults(SearchResults):
    marked: list[list[str]]
    """For each result, its snippet in pieces. The second, the fourth and so on are what was sought."""


@operation(mcp=False)
def newest_pages(
    ctx: Context,
    prefix: Prefix = None,
    linking_to: Annotated[str | None, "A path: the pages that link to it"] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> PageList:
    """Pages, newest first: a trade by its entry, another page by the date in its name or else by its last save."""
    if prefix and linking_to:
        raise invalid("Give prefix or linking_to, and not both.")
    if linking_to:
        found, total = newest.linking_to(ctx.store.index, ctx.store.inside(linking_to), offset + limit)
    else:
        found, total = newest.in_scope(ctx.store.index, Scope(prefix), offset + limit)
    return page_list(found[offset:], total, offset + limit)


@operation(mcp=False)
def search_marked(
    ctx: Context, query: Query, prefix: Prefix = None, limit: Limit = 10, offset: Offset = 0
) -> MarkedResults:
    """As search, and `marked` has each result's snippet in pieces, of which every second is what was sought."""
    found, sought = results_of(ctx, query, Scope(prefix), limit, offset, thorough=True), sought_by(query)

    def pieces(snippet: str) -> list[str]:
        edges = [0, *(edge for span in (sought.spans(snippet) if sought else ()) for edge in span), len(snippet)]
        return [snippet[start:end] for start, end in pairwise(edges)]

    return {**found, "marked": [pieces(result["snippet"]) for result in found["results"]]}
