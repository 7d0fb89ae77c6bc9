"""One trade, beside what was believed when it was opened."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated, NotRequired, TypedDict

from ...model.account import is_backtest
from ...model.consistency import AS_RECORDED, doubt, worked_out
from ...model.errors import JournalError
from ...model.fill import Fill, Side
from ...model.positions.whole import combined
from ...model.row import OUTCOME
from ...model.trade import PROSE, Status, Trade, to_properties
from ...model.trade_edits.edits import EXIT_CALLS
from ...model.values import money, time_text
from ...store import paths
from ...store.git import history
from ...store.git.history import Commit
from ...store.pages.page import parse
from ..accounts.fees import after_fees, row_after_fees
from ..arguments import Account, AsOf, Name
from ..context import Context
from ..prices.replies import WithExcursion
from ..registry import operation
from ..summaries import ShownLeg, shown_legs
from . import find_legs, thesis_history, trade_pages
from .thesis_at_entry import Hindsight
from .thesis_history import MOST_LISTED, Revision, ThesisThen, cut, linked_from

MOST_FILLS = 40


class ShownFill(TypedDict):
    time: str
    side: Side
    quantity: float
    price: float
    fees: NotRequired[float]
    profit: NotRequired[float]


class Position(TypedDict):
    """The spread, roll or assignment that a trade is a leg of."""

    legs: list[ShownLeg]
    legs_total: int
    status: Status
    net: float | None
    """Of all its legs, once the last has closed."""
    currency: str


class Reflection(ThesisThen, WithExcursion):
    trade: dict[str, object]
    """Its page's properties, the user's own among them, with its words and its fills."""
    path: str
    sources: list[str]
    filed_since: list[str]
    history: list[Revision]
    position: NotRequired[Position]
    note: NotRequired[str]


@operation()
def get_trade_reflection(
    ctx: Context, trade_id: Annotated[Name, "Or a symbol, for its latest"], account: Account = None, as_of: AsOf = None
) -> Reflection:
    """One trade with its reasoning and corrections, its thesis as it stood at entry, what has changed
    or been filed since, and its excursion."""
    trade, path, text = _meant(ctx, trade_id, account, as_of)
    trade = worked_out(trade, ctx.settings.base_currency)
    until = ctx.moment(as_of) if as_of else None
    if until and trade.began > until:
        raise JournalError("not_found", f"{trade_id} had not been opened by {as_of}. Give a later as_of.")
    commits = history.commits(ctx.store.git, path, renames=trade_pages.may_have_moved(ctx, trade, path))
    index, past = ctx.store.index, Hindsight(trade, path, commits, until)
    about = sorted(linked_from(index, parse(text), path))
    then = thesis_history.then_and_now(ctx, past)
    thesis = then.get("thesis")
    known = linked_from(index, parse(then.get("thesis_at_entry") or ""), thesis or path)
    filed = thesis_history.filed_since(ctx, [*about, thesis] if thesis else about, past)
    reply: Reflection = {
        "trade": _facts(ctx, past),
        "path": path,
        "thesis_at_entry": None,
        "sources": list(filter(paths.is_raw, about))[:MOST_LISTED],
        "filed_since": [source for source in filed if source not in known][: 2 * MOST_LISTED],
        "history": [thesis_history.revision(ctx, commit) for commit in _ends(past)],
    }
    if position := _position(ctx, trade, path, as_of):
        reply["position"] = position
    if not until and (why := doubt(trade, ctx.settings.base_currency)):
        reply["note"] = why
    return {**reply, **then, **_excursion(ctx, trade, as_of)}


def _excursion(ctx: Context, trade: Trade, as_of: str | None) -> WithExcursion:
    if not ctx.has_prices:
        return {}
    from ..prices.excursion import excursion

    return excursion(ctx, trade, as_of)


def _meant(ctx: Context, name: str, account: str | None, as_of: str | None) -> trade_pages.Stored:
    """The trade with this id, or else the symbol's latest: an open one if there is one."""
    if stored := trade_pages.load(ctx, name):
        if account and stored.trade.id not in ctx.record(account).pages.ids():
            raise JournalError("not_found", f"{name} is not in the account {account}. Leave account out.")
        return stored
    record = ctx.record(account, as_of)
    for trades in (record.open_pages, record.closed_pages):
        if len(found := trades.where(symbol=name)):
            name = found.row(int(found.began.argmax())).id
            break
    return trade_pages.require(ctx, name)


def _position(ctx: Context, trade: Trade, path: str, as_of: str | None) -> Position | None:
    """Only how a position stood on an earlier day needs the whole table."""
    legs = [row_after_fees(ctx, leg) for leg in find_legs.legs_with(ctx.store.index, path)]
    if legs and as_of:
        backtest = trade.account if trade.account and is_backtest(trade.account) else None
        legs = ctx.record(backtest, as_of).legs_of(trade.id)
    if not legs:
        return None
    if ctx.doubtful is None:
        ctx.doubtful = {leg.path: leg.doubt for leg in legs if leg.doubt}
    whole = combined(legs)
    return {
        "legs": shown_legs(legs),
        "legs_total": len(legs),
        "status": whole.status,
        "net": money(whole.pnl),
        "currency": whole.currency,
    }


def _facts(ctx: Context, past: Hindsight) -> dict[str, object]:
    trade, hidden = after_fees(ctx, past.trade), {EXIT_CALLS, AS_RECORDED}
    if trade.closed and not past.knows(trade.closed):
        trade, hidden = replace(trade, status="open", reflection=""), hidden | OUTCOME
    facts = {
        name: float(value) if isinstance(value, Decimal) else value
        for name, value in to_properties(trade, ctx.zone).items()
        if name not in hidden
    }
    facts |= {name: cut(text) for name in PROSE if (text := getattr(trade, name))}
    if fills := [fill for fill in trade.fills if past.knows(fill.time)]:
        facts["fills"] = [_shown(ctx, fill) for fill in fills[:MOST_FILLS]]
    if len(fills) > MOST_FILLS:
        facts["fills_total"] = len(fills)
    return facts


def _shown(ctx: Context, fill: Fill) -> ShownFill:
    time = time_text(fill.time, ctx.zone)
    shown = ShownFill(time=time, side=fill.side, quantity=float(fill.quantity), price=float(fill.price))
    if fill.fees is not None:
        shown["fees"] = float(fill.fees)
    if fill.profit is not None:
        shown["profit"] = float(fill.profit)
    return shown


def _ends(past: Hindsight) -> list[Commit]:
    """The newest, and always the first."""
    commits = [commit for commit in past.commits if past.knows(commit.time)]
    return commits if len(commits) <= MOST_LISTED else [*commits[: MOST_LISTED - 1], commits[-1]]
