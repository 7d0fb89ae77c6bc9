"""What is wrong with a journal's pages, and how to mend it."""

import shlex
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..model.names import STATEMENTS
from ..model.theses.thesis import has_ended
from . import paths
from .git import history
from .index import page_queries, sync_queries, text_index
from .index.index import Index
from .index.text_index import PageLink
from .remove_source import filed_in
from .store import Store
from .synced.placeholders import EMPTY, NOT_DOWNLOADED, is_in_cloud

NEED_NO_LINK = (
    "journal/trades/",
    "journal/reviews/",
    "journal/plans/",
    "journal/playbooks/",
    "journal/days/",
    "journal/adjustments/",
    "journal/accounts/",
    "journal/prices/",
    paths.CONFLICTS,
)
SAME_TRADE = (
    "symbol",
    "direction",
    "opened",
    "closed",
    "entry_price",
    "exit_price",
    "quantity",
    "pnl",
    "account",
)


class Problem(NamedTuple):
    kind: str
    path: str
    message: str


def problems(store: Store) -> list[Problem]:
    """The gravest kinds first."""
    graph = text_index.graph(store.index)
    checks = (
        _unreadable(store),
        _changed_sources(store),
        _conflicts(store.index),
        _strays(store.index),
        _trades(store.index),
        _links(store.index, graph),
        stale_theses(store),
    )
    return [problem for check in checks for problem in sorted(check)]


def _unreadable(store: Store) -> Iterator[Problem]:
    for path, why in store.index.problems().items():
        if not paths.is_raw(path) and why not in (NOT_DOWNLOADED, EMPTY):
            yield Problem("unreadable", path, why)
    if store.settings_problem:
        yield Problem("unreadable", paths.SETTINGS, store.settings_problem)


def _changed_sources(store: Store) -> Iterator[Problem]:
    """Against the commit that filed each source, so committing a change does not hide it."""
    git = store.git
    if not history.has_commits(git):
        return
    for path in history.ever_changed(git, "raw"):
        if "/." in path or not path.isprintable() or is_in_cloud(git.root, path):
            continue
        if not (filed := filed_in(git, path)):
            continue
        there = store.is_file(path) and not paths.linked(git.root, path.split("/"))
        if not (there and history.is_as_committed(git, filed, path)):
            how = f"git --literal-pathspecs restore --source={filed[:12]} -- {shlex.quote(path)}"
            what = "changed" if there else "deleted"
            yield Problem("source_changed", path, f"It was {what} outside the tools. Restore it with: {how}")


def _conflicts(index: Index) -> Iterator[Problem]:
    for path, _, stated in index.under(paths.CONFLICTS):
        of = stated.get("page", "a file")
        yield Problem("conflict", path, f"It is another version of {of}. Carry over what should stay, then delete it.")


def _strays(index: Index) -> Iterator[Problem]:
    for path, why, is_copy, kind, _ in sync_queries.strays(index):
        if is_copy:
            yield Problem("duplicate_trade" if kind == "trade" else "conflict", path, why[0].upper() + why[1:])
        elif path != paths.SETTINGS:
            yield Problem("unreadable", path, why)


def _trades(index: Index) -> Iterator[Problem]:
    by_id: dict[str, str] = {}
    by_figures: dict[object, tuple[str, object]] = {}
    for path, trade, doubt in page_queries.suspect_trades(index):
        twin, source = by_figures.setdefault(tuple(getattr(trade, name) for name in SAME_TRADE), (path, trade.source))
        if by_id.setdefault(trade.id, path) != path:
            yield Problem("duplicate_trade", path, f"It has the id of {by_id[trade.id]}, and is not counted.")
        elif twin != path and not (trade.source and source == trade.source):  # a broker may split one order
            yield Problem("duplicate_trade", path, f"It has the times and figures of {twin}. Both are counted.")
        if doubt:
            yield Problem("contradiction", path, doubt)


def _links(index: Index, graph: list[PageLink]) -> Iterator[Problem]:
    for link in graph:
        if link.reaches is None and link.source.startswith("journal/"):
            yield Problem("dead_link", link.source, f"[[{link.target}]] reaches no page. Write it, or mend the link.")
    reached = {link.reaches for link in graph if link.reaches != link.source}
    for path in page_queries.other_than_trades(index):
        if path in reached or path in (paths.INDEX, paths.LOG) or path.startswith((*NEED_NO_LINK, STATEMENTS)):
            continue
        if path.startswith(paths.RAW):
            yield Problem("uncited_source", path, "No page cites it. Link it from the pages that it bears on.")
        elif path.startswith("journal/") and path.endswith(".md"):
            yield Problem("orphan", path, "No page links to it. Link it from index.md or from its ticker's page.")


def stale_theses(store: Store) -> Iterator[Problem]:
    """The live ones that are older than their newest source."""
    index = store.index
    theses = {listed.path for listed in (*index.under("journal/theses/"), *index.of_type("thesis"))}
    tickers = (listed.path for listed in index.under(paths.TICKERS))
    sources = _sources_of(theses, text_index.links_from(index, {*theses, *tickers})) if theses else {}
    age = history.ages(store.git, ["raw", "journal/theses", *theses]) if any(sources.values()) else {}
    for thesis in theses & age.keys():
        newest = min(sources[thesis] & age.keys(), key=lambda source: (age[source], source), default=None)
        ended = has_ended(index.page(thesis).properties)
        if newest and age[newest] < age[thesis] and not ended:
            yield Problem("stale_thesis", thesis, f"{newest} was filed after its last revision. Reread it.")


def _sources_of(theses: Collection[str], graph: list[PageLink]) -> dict[str, set[str]]:
    """A thesis's sources are those that it cites, and those cited by the ticker pages that it is tied to."""
    cites: dict[str, set[str]] = {}
    citing = {thesis: {thesis} for thesis in theses}
    for source, _, reached in graph:
        if reached is None:
            continue
        if reached.startswith(paths.RAW):
            cites.setdefault(source, set()).add(reached)
        for thesis, other in ((source, reached), (reached, source)):
            if thesis in citing and other.startswith(paths.TICKERS):
                citing[thesis].add(other)
    return {thesis: {source for page in pages for source in cites.get(page, ())} for thesis, pages in citing.items()}
