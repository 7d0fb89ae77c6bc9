"""What is wrong with the journal, and how to mend it."""

import shlex
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import orjson

from ...model.names import STATEMENTS
from ...model.trade import from_properties
from ...store import paths
from ...store.git import history
from ...store.index import text_index
from ..arguments import Limit, Offset
from ..context import Context
from ..registry import Reply, operation

NEED_NO_LINK = (
    "journal/trades/",
    "journal/reviews/",
    "journal/plans/",
    "journal/adjustments/",
    "journal/accounts/",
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

Graph = list[tuple[str, str, str | None]]


class Problem(NamedTuple):
    kind: str
    path: str
    message: str


@operation()
def check_journal(
    ctx: Context, kind: Annotated[str | None, "Only this kind"] = None, limit: Limit = 50, offset: Offset = 0
) -> Reply:
    """Find unreadable pages, duplicate or contradictory trades, changed or uncited sources, conflicts,
    dead links, orphans, and theses older than their newest source."""
    graph = text_index.graph(ctx.store.index)
    checks = (
        _unreadable(ctx),
        _changed_sources(ctx),
        _conflicts(ctx),
        _trades(ctx),
        _links(ctx, graph),
        _stale_theses(ctx, graph),
    )
    found = [problem for check in checks for problem in sorted(check) if kind in (None, problem.kind)]
    reply: Reply = {
        "problems": [problem._asdict() for problem in found[offset : offset + limit]],
        "counts": Counter(problem.kind for problem in found),
    }
    return reply | {"next_offset": offset + limit} if offset + limit < len(found) else reply


def _unreadable(ctx: Context) -> Iterator[Problem]:
    for path, problem in ctx.store.index.problems().items():
        if not paths.is_raw(path):
            yield Problem("unreadable", path, problem)
    if ctx.store.settings_problem:
        yield Problem("unreadable", paths.SETTINGS, ctx.store.settings_problem)


def _trades(ctx: Context) -> Iterator[Problem]:
    index = ctx.store.index
    by_id: dict[str, str] = {}
    by_figures: dict[object, tuple[str, object]] = {}
    sql = "SELECT path, trade_id, properties, row FROM files WHERE trade_id IS NOT NULL ORDER BY length(path), path"
    for path, id, properties, row in index.db.execute(sql):
        trade = from_properties(orjson.loads(properties), index.settings.zone, id)
        twin, source = by_figures.setdefault(tuple(getattr(trade, name) for name in SAME_TRADE), (path, trade.source))
        if by_id.setdefault(id, path) != path:
            yield Problem("duplicate_trade", path, f"It has the id of {by_id[id]}, and is not counted.")
        elif twin != path and not (trade.source and source == trade.source):  # a broker may split one order
            yield Problem("duplicate_trade", path, f"It has the times and figures of {twin}. Both are counted.")
        if why := orjson.loads(row).get("_doubt"):
            yield Problem("contradiction", path, why)


def _links(ctx: Context, graph: Graph) -> Iterator[Problem]:
    reached = {found for source, _, found in graph if found != source}
    for source, target, found in graph:
        if found is None and source.startswith("journal/"):
            yield Problem("dead_link", source, f"[[{target}]] reaches no page. Write it, or mend the link.")
    for (path,) in ctx.store.index.rows("SELECT path FROM files WHERE type IS NOT 'trade'"):
        if path in reached or path in (paths.INDEX, paths.LOG) or path.startswith((*NEED_NO_LINK, STATEMENTS)):
            continue
        if path.startswith(paths.RAW):
            yield Problem("uncited_source", path, "No page cites it. Link it from the pages that it bears on.")
        elif path.startswith("journal/") and path.endswith(".md"):
            yield Problem("orphan", path, "No page links to it. Link it from index.md or from its ticker's page.")


def _changed_sources(ctx: Context) -> Iterator[Problem]:
    """Against the commit that filed each source, so committing a change does not hide it."""
    git = ctx.store.git
    if not history.has_commits(git):
        return
    listing = ("-z", "--name-only", "--no-renames", "--diff-filter=MDT")
    suspects = git.text("log", "--format=", "--diff-merges=combined", *listing, "--", "raw")
    suspects += "\0" + git.text("--no-optional-locks", "diff", *listing, "HEAD", "--", "raw")
    for path in {path for path in suspects.split("\0") if path and "/." not in path and path.isprintable()}:
        filed = next(reversed(git.text("rev-list", "HEAD", "--", path).split()), None)
        there = ctx.store.is_file(path) and not paths.linked(git.root, path.split("/"))
        now = git.text("hash-object", "--", path) if there else None
        if filed and now != git.text("rev-parse", f"{filed}:{path}"):
            how = f"git --literal-pathspecs restore --source={filed[:12]} -- {shlex.quote(path)}"
            what = "changed" if there else "deleted"
            yield Problem("source_changed", path, f"It was {what} outside the tools. Restore it with: {how}")


def _conflicts(ctx: Context) -> Iterator[Problem]:
    for path, _, stated in ctx.store.index.under(paths.CONFLICTS):
        of = stated.get("page", "a file")
        yield Problem("conflict", path, f"It is another version of {of}. Carry over what should stay, then delete it.")


def _stale_theses(ctx: Context, graph: Graph) -> Iterator[Problem]:
    """A thesis's sources are those that it cites, and those cited by the ticker pages that it is tied to."""
    theses = {listed.path for listed in ctx.store.index.under("journal/theses/")}
    theses |= {listed.path for listed in ctx.store.index.of_type("thesis")}
    cites: dict[str, set[str]] = {}
    tickers: dict[str, set[str]] = {}
    for source, _, found in graph:
        if found and found.startswith(paths.RAW):
            cites.setdefault(source, set()).add(found)
        for thesis, other in ((source, found or ""), (found, source)):
            if thesis in theses and other.startswith("journal/tickers/"):
                tickers.setdefault(str(thesis), set()).add(other)
    age = history.ages(ctx.store.git, ["raw", "journal/theses", *theses]) if theses and cites else {}
    for thesis in theses & age.keys():
        sources = set().union(*(cites.get(page, ()) for page in (thesis, *tickers.get(thesis, ()))))
        newest = min(sources & age.keys(), key=lambda source: (age[source], source), default=None)
        ended = ctx.store.index.page(thesis).get("status").lower() in ("closed", "invalidated")
        if newest and age[newest] < age[thesis] and not ended:
            yield Problem("stale_thesis", thesis, f"{newest} was filed after its last revision. Reread it.")
