"""The trades as a table."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict, Unpack

import numpy as np

from ...analytics.performance.results import Part, Results
from ...analytics.risk.open_risk import Holdings
from ...analytics.table.labels import Ints, Mask
from ...analytics.table.trades import Trades
from ...model.errors import invalid
from ...model.row import Row
from ...model.trading_day import Period
from ...model.values import money
from ..arguments import Limit, Name, Offset
from ..context import Context
from ..registry import operation
from ..summaries import ShownLeg, fitting, shown_legs
from . import figures
from .figures import Totals
from .grouping import GroupBy
from .open_trades import Expired, Held, expired, held_in
from .selection import Selection, entered_in, holdings_of, results_of, whole_record

USUAL_LIMIT = 25
ROOM_EACH, MOST_PARTIAL = 600, 25
"""Characters: a page of trades that are long, as spreads are, is cut short."""
Sort = Literal["time", "symbol", "strategy", "direction", "quantity", "pnl", "pnl_r"]
Status = Literal["closed", "open", "expired", "hold"]
Outcome = Literal["won", "lost"]
Sieve = Callable[[Trades], Mask]


class Listed(TypedDict):
    memory_id: str
    time: str | None
    symbol: str
    direction: str | None
    strategy: str | None
    quantity: float | None
    entry_price: float | None
    exit_price: float | None
    pnl: float | None
    pnl_r: float | None
    currency: str
    account: NotRequired[str]
    tags: NotRequired[list[str]]
    position: NotRequired[list[ShownLeg]]
    pnl_in_period: NotRequired[float | None]
    """Where some of its exits fell outside the period."""


class ListedOpen(Listed, Held):
    pass


class PartialExit(TypedDict):
    memory_id: str
    symbol: str
    pnl_in_period: float | None
    currency: str


class Beside(Expired, total=False):
    partial_exits: list[PartialExit]
    """In `totals` too: of trades that did not close in the period."""


class Offsets(TypedDict, total=False):
    previous_offset: int
    next_offset: int


class TradeList(Totals, Beside, Offsets):
    trades: Sequence[Listed]
    total: int


class _Found(NamedTuple):
    shown: Sequence[Listed]
    total: int
    beside: Beside


class Narrowing(Selection, total=False):
    outcome: Outcome
    by: Name
    group: Annotated[str, "With by: a group's name"]


class Listing(Narrowing, total=False):
    status: Status
    sort: Sort
    ascending: bool
    limit: Limit
    offset: Offset


class Page(NamedTuple):
    sort: Sort
    ascending: bool
    limit: int
    offset: int

    @classmethod
    def asked(cls, by: Listing) -> "Page":
        return cls(
            by.get("sort", "time"), by.get("ascending", False), by.get("limit", USUAL_LIMIT), by.get("offset", 0)
        )

    def of(self, trades: Trades, *, closed: bool) -> Ints:
        sign = 1 if self.ascending else -1
        key = (trades.time if closed else trades.began) if self.sort == "time" else trades.sort_key(self.sort)
        return np.lexsort((sign * np.arange(len(trades)), sign * key))[self.offset : self.offset + self.limit]


class Wanted(NamedTuple):
    """Which trades a list is of."""

    selection: Narrowing
    sieves: Sequence[Sieve]
    status: Status = "closed"

    @classmethod
    def asked(cls, listing: Listing, sieves: Sequence[Sieve]) -> "Wanted":
        return cls(listing, sieves, listing.get("status", "closed"))

    def results(self, ctx: Context) -> Results:
        outcome, by, group = self.selection.get("outcome"), self.selection.get("by"), self.selection.get("group")
        if (by is None) != (group is None) or (self.status != "closed" and (by or outcome)):
            raise invalid("Give by and group together. They and outcome select among closed trades only.")
        results = results_of(ctx, self.selection)
        if self.status != "closed":
            return results.only(Part.none())
        if by and group is not None:
            whole = whole_record(ctx, self.selection)
            results = results.only(GroupBy.of(ctx, by).one(results, whole, group))
        if outcome:
            results = results.only(results.with_outcome(won=outcome == "won"))
        for sieve in self.sieves:
            results = results.only(results.part(sieve(results.trades)))
        return results

    def undecided(self, held: Holdings, period: Period) -> Trades:
        trades = {"open": held.trades, "expired": held.expired, "hold": held.record.holds}[self.status]
        trades = entered_in(trades, period)
        for sieve in self.sieves:
            trades = trades[sieve(trades)]
        return trades


@operation()
def list_trades(
    ctx: Context,
    words: Annotated[Name | None, "Any of these, in its notes or tags"] = None,
    **listing: Unpack[Listing],
) -> TradeList:
    """Trades (by default the newest 25 closed), with the total of all that match. A spread or a roll is one, with its
    legs. An open one has its size still held, stop, money at risk and thesis."""
    sieves: list[Sieve] = [lambda trades: trades.bm25(words) > 0] if words else []
    return trade_list(ctx, Wanted.asked(listing, sieves), Page.asked(listing))


def trade_list(ctx: Context, wanted: Wanted, page: Page) -> TradeList:
    results = wanted.results(ctx)
    found = _closed(ctx, results, page) if wanted.status == "closed" else _undecided(ctx, results, wanted, page)
    shown, offsets = fitting(found.shown, page.limit * ROOM_EACH), Offsets()
    if page.offset:
        offsets["previous_offset"] = max(0, page.offset - page.limit)
    if page.offset + len(shown) < found.total:
        offsets["next_offset"] = page.offset + len(shown)
    return {"trades": shown, "total": found.total, **figures.totals(results), **found.beside, **offsets}


def _closed(ctx: Context, results: Results, page: Page) -> _Found:
    closed, record, listed = results.closed, results.record, []
    for index in page.of(closed, closed=True).tolist():
        listed.append(trade := _listed(ctx, row := closed.row(index), row.time))
        if row.legs:
            trade["position"] = shown_legs(record.as_they_stood(record.legs(closed, index)))
        if (row.steps or row.legs) and row.pnl is not None and (made := money(results.made[index])) != trade["pnl"]:
            trade["pnl_in_period"] = made
    beside = Beside()
    if others := range(len(closed), len(results.trades))[-MOST_PARTIAL:]:
        beside["partial_exits"] = [
            {"memory_id": row.id, "symbol": row.symbol, "pnl_in_period": money(made), "currency": row.currency}
            for row, made in zip(results.trades[others.start :].rows(), results.made[others.start :], strict=True)
        ]
    return _Found(listed, len(closed), beside)


def _undecided(ctx: Context, results: Results, wanted: Wanted, page: Page) -> _Found:
    held = holdings_of(ctx, results.record, wanted.selection)
    trades = wanted.undecided(held, results.period)
    shown = trades[page.of(trades, closed=False)]
    listed = [_listed(ctx, row, row.began) for row in shown.rows()]
    if wanted.status != "open":
        return _Found(listed, len(trades), {})
    details = held_in(ctx, held, held.trades.index_of(shown.slots).tolist(), wanted.selection.get("as_of"))
    with_holdings: list[ListedOpen] = [{**trade, **more} for trade, more in zip(listed, details, strict=True)]
    return _Found(with_holdings, len(trades), {**expired(held), **Beside()})


def _listed(ctx: Context, row: Row, time: float) -> Listed:
    trade: Listed = {
        "memory_id": row.id,
        "time": ctx.clock_text(time),
        "symbol": row.symbol,
        "direction": row.direction,
        "strategy": row.strategy,
        "quantity": row.quantity,
        "entry_price": row.entry_price,
        "exit_price": row.exit_price,
        "pnl": money(row.pnl),
        "pnl_r": row.pnl_r,
        "currency": row.currency,
    }
    if row.account:
        trade["account"] = row.account
    if isinstance(tags := row.properties.get("tags"), list):
        trade["tags"] = tags[:10]
    return trade
