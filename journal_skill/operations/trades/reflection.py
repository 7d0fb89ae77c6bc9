"""One trade, beside what was believed when it was opened."""

import difflib
import re
from dataclasses import asdict, replace
from datetime import datetime
from decimal import Decimal
from typing import Annotated

from ...model.consistency import doubt, worked_out
from ...model.errors import JournalError
from ...model.names import fold, safe_name
from ...model.row import OUTCOME
from ...model.trade import PROSE, Trade, to_properties
from ...model.values import time_text
from ...store import paths
from ...store.git import history
from ...store.git.history import Commit
from ...store.pages import links
from ...store.pages.page import parse
from ..arguments import Account, AsOf, Name
from ..context import Context
from ..registry import Reply, operation
from . import trade_pages

LONGEST_TEXT = 4000
MOST_LISTED = 10
MOST_FILLS = 40


@operation()
def get_trade_reflection(
    ctx: Context, trade_id: Annotated[Name, "Or a symbol, for its latest"], account: Account = None, as_of: AsOf = None
) -> Reply:
    """One trade with its reasoning and corrections, its thesis as it stood at entry, and what has changed
    or been filed since."""
    trade, path, text = _meant(ctx, trade_id, account, as_of)
    trade = worked_out(trade, ctx.settings.base_currency)
    until = ctx.moment(as_of) if as_of else None
    if until and trade.began > until:
        raise JournalError("not_found", f"{trade_id} had not been opened by {as_of}. Give a later as_of.")
    record = history.commits(ctx.store.git, path)
    reply: Reply = {"trade": _facts(ctx, trade, until), "path": path, "thesis_at_entry": None}
    reached = {ctx.store.index.resolve(link.target, path) for link in links.links(parse(text))}
    about = sorted(page for page in reached if page)
    if thesis := _thesis(ctx, trade, path, record):
        reply |= _thesis_then_and_now(ctx, thesis, trade, record, until)
    if not until and (why := doubt(trade)):
        reply["note"] = why
    then = parse(reply["thesis_at_entry"] or "")
    known = {ctx.store.index.resolve(link.target, thesis or path) for link in links.links(then)}
    filed = _filed_since(ctx, trade, [*about, *filter(None, [thesis])], record, until)
    return reply | {
        "sources": [page for page in about if paths.is_raw(page)][:MOST_LISTED],
        "filed_since": [source for source in filed if source not in known][: 2 * MOST_LISTED],
        "history": [_change(ctx, commit) for commit in _ends([c for c in record if not until or c.time <= until])],
    }


def _meant(ctx: Context, name: str, account: str | None, as_of: str | None) -> trade_pages.Stored:
    """The trade with this id, or else the symbol's latest: an open one if there is one."""
    if stored := trade_pages.load(ctx, name):
        if account and stored.trade.id not in ctx.record(account).trades.ids():
            raise JournalError("not_found", f"{name} is not in the account {account}. Leave account out.")
        return stored
    record = ctx.record(account, as_of)
    for trades in (record.open, record.closed):
        if len(found := trades.where(symbol=name)):
            name = found.row(int(found.number("_began").argmax()))["id"]
            break
    return trade_pages.require(ctx, name)


def _facts(ctx: Context, trade: Trade, until: datetime | None) -> Reply:
    undecided = bool(until and trade.closed and trade.closed > until)
    if undecided:
        trade = replace(trade, status="open", reflection="")
    facts = {k: v for k, v in to_properties(trade, ctx.zone).items() if not (undecided and k in OUTCOME)}
    facts |= {name: _cut(text) for name in PROSE if (text := getattr(trade, name))}
    if fills := [fill for fill in trade.fills if not until or fill.time <= until]:
        shown = (asdict(fill) | {"time": time_text(fill.time, ctx.zone), "id": None} for fill in fills[:MOST_FILLS])
        facts["fills"] = list(map(_plain, shown))
    if len(fills) > MOST_FILLS:
        facts["fills_total"] = len(fills)
    return _plain(facts)


def _plain(values: Reply) -> Reply:
    return {k: float(v) if isinstance(v, Decimal) else v for k, v in values.items() if v is not None}


def _thesis(ctx: Context, trade: Trade, path: str, record: list[Commit]) -> str | None:
    """Its path today, even if it was renamed and the trade's link was left as it was."""
    if trade.thesis is None:
        return trade_pages.thesis_for(ctx, trade.symbol)
    target = trade.thesis.strip("[]").partition("|")[0].partition("#")[0]
    if found := ctx.store.index.resolve(target, path):
        return found
    old = f"{target.removesuffix('.md')}.md"
    return history.present_name(ctx.store.git, old) if record and ".." not in old else None


def _thesis_then_and_now(
    ctx: Context, thesis: str, trade: Trade, record: list[Commit], until: datetime | None
) -> Reply:
    git = ctx.store.git
    revisions = [commit for commit in history.commits(git, thesis) if not until or commit.time <= until]
    later = history.after(git, record[-1].id, [c.path or thesis for c in revisions]) if record else set()
    known = [commit for commit in revisions if commit.id not in later]
    then = next((commit for commit in known if commit.time <= trade.began), known[0] if known else None)
    reply: Reply = {"thesis": thesis}
    if then is None:
        return reply | {"thesis_note": "The thesis was written after this trade was recorded."}
    if then.time > trade.began:
        reply["thesis_note"] = "The journal has no version from before the entry. This is as the trade was recorded."
    before = history.content_at(git, then.id, then.path) or b""
    now = history.content_at(git, revisions[0].id, revisions[0].path) if until else ctx.store.read(thesis)
    old, new = (content.decode(errors="replace").splitlines() for content in (before, now or b""))
    return reply | {
        "thesis_at_entry": _cut("\n".join(old) + "\n"),
        "thesis_commit": then.id,
        "thesis_revisions": [_change(ctx, commit) for commit in revisions[: revisions.index(then)][:MOST_LISTED]],
        "thesis_changes": _cut("\n".join(list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:])),
    }


def _filed_since(
    ctx: Context, trade: Trade, about: list[str], record: list[Commit], until: datetime | None
) -> list[str]:
    """Sources filed since the entry that name its symbol, or that its thesis or ticker page cites."""
    index, sources = ctx.store.index, set()
    for page in (page for page in about if not paths.is_raw(page)):
        sources |= {index.resolve(link.target, page) or "" for link in links.links(index.page(page))}
    symbol = fold(safe_name(trade.symbol))
    for path, _, stated in index.under(paths.RAW):
        named = re.sub(r"^[\d-]{11}|\.\w+$", "", fold(path.rpartition("/")[2]))
        if f"{named}-".startswith(f"{symbol}-") or fold(safe_name(str(stated.get("symbol", "")))) == symbol:
            sources.add(path)
    cited = sorted(filter(paths.is_raw, sources))
    later = history.after(ctx.store.git, record[-1].id, cited) if record else set()
    return [
        path
        for commit, time, touched in history.log(ctx.store.git, cited)
        if (time > trade.began or commit in later) and not (until and time > until)
        for path in touched
        if path not in about
    ]


def _ends(commits: list[Commit]) -> list[Commit]:
    """The newest, and always the first."""
    return commits if len(commits) <= MOST_LISTED else [*commits[: MOST_LISTED - 1], commits[-1]]


def _change(ctx: Context, commit: Commit) -> Reply:
    return {
        "commit": commit.id[:12],
        "time": ctx.clock_text(commit.time.timestamp()),
        "message": commit.message,
    }


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}… (cut; read_page has it all)"
