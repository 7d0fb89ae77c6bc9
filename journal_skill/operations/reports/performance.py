"""Results by strategy, or by any other property."""

import math
from collections import Counter
from functools import lru_cache, partial
from typing import Annotated

import numpy as np

from ...analytics.performance.results import holding_buckets, in_money
from ...analytics.table import stats
from ...analytics.table.columns import SEPARATOR, Ints
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...model.errors import invalid
from ...model.values import figure, money, parse_end
from ..arguments import Account, AsOf, Name, Since, Until
from ..context import Context
from ..registry import Reply, operation
from ..summaries import fitting
from .portfolio import exposure, shares

MOST_GROUPS = 20
ROOM = 12_000
"""Characters, for the groups of one property. Each currency of a group takes as many as a group."""
MOST_KEPT = 64
UNSET = "(none)"
EXACT = {"total_pnl", "best_trade", "worst_trade", "max_drawdown", "fees"}


@operation()
def get_strategy_performance(
    ctx: Context,
    strategy_name: Name | None = None,
    symbol: Name | None = None,
    since: Since = None,
    until: Until = None,
    group_by: Annotated[Name | None, "Any property, or weekday"] = None,
    account: Account = None,
    as_of: AsOf = None,
) -> Reply:
    """Realised results for each strategy, net of costs, and how they move together. Currencies are never added."""
    start, end = period(ctx, since, until)
    record = ctx.record(account, as_of)
    if not account and not len(record.trades) and len(ctx.book.backtests) == 1:  # there is nothing to mistake it for
        record = ctx.record(ctx.book.backtests[0], as_of)
    answers = record.closed.memo("performance", lambda: lru_cache(MOST_KEPT)(partial(_performance, record)))
    return answers(strategy_name, symbol, start, end, group_by)


def _performance(
    record: Record, strategy: str | None, symbol: str | None, start: float, end: float, group_by: str | None
) -> Reply:
    record = record.where(strategy=strategy, symbol=symbol).as_of(end)
    closed, opened, holds = (_from(trades, start) for trades in (record.closed, record.open, record.holds))
    exits = Counter(_partial_exits(record))
    if start > -math.inf:
        exits.subtract(_partial_exits(record.as_of(start - 1e-6)))
    totals = Counter(stats.totals(closed, closed.number("pnl")))
    totals.update(exits)
    sides = {"buy": "long", "sell": "short"}
    reply: Reply = {
        "total_closed_trades": len(closed),
        "totals": {currency: money(total) for currency, total in totals.items()},
        "overall": summary(closed, np.arange(len(closed))),
        **_grouped(closed, "strategy", "strategies"),
        "open_trades": len(record.open),
        "decisions": {
            **{k: sum(np.count_nonzero(t.matches("direction", v)) for t in (closed, opened)) for k, v in sides.items()},
            "hold": len(holds),
        },
        "holding": {name: _counts(closed, np.flatnonzero(within)) for name, within in holding_buckets(closed).items()},
    }
    if any(exits.values()):
        reply["partial_exits_in_totals"] = {currency: money(total) for currency, total in exits.items()}
    if together := shares(closed, largest_groups(closed, "strategy")[0]) | exposure(record):
        reply["portfolio"] = together
    if group_by:
        reply |= _grouped(closed, groupable(closed, group_by), "groups")
    return reply | _notes(closed)


def period(ctx: Context, since: str | None, until: str | None) -> tuple[float, float]:
    start = ctx.time(since, "since").timestamp() if since else -math.inf
    end = parse_end(until, ctx.zone, "until").timestamp() if until else math.inf
    if start > end:
        raise invalid(f"since ({since}) is after until ({until}). Swap them.")
    return start, end


def summary(closed: Trades, members: Ints) -> Reply:
    """Where the trades are in several currencies, money is null here and given under `by_currency`."""
    pnl, fees, (codes, currencies) = closed.number("pnl"), closed.number("fees"), closed.groups("currency")
    parts = {currencies[0]: members} if len(currencies) == 1 else {}
    if len(currencies) > 1:
        parts = {currencies[code]: members[codes[members] == code] for code in np.unique(codes[members])}

    def figures(part: Ints) -> Reply:
        values = in_money(pnl[part], fees[part])._asdict()
        return {name: money(v) if name in EXACT else _average(v) for name, v in values.items()}

    if len(parts) == 1:
        return _counts(closed, members) | {"currency": next(iter(parts))} | figures(members)
    by_currency = {currency: {"trade_count": len(part)} | figures(part) for currency, part in parts.items()}
    return _counts(closed, members) | figures(members[:0]) | ({"by_currency": by_currency} if parts else {})


def _average(value: float) -> float | None:
    return figure(value, 4 if abs(value) >= 0.1 else 8)


def _counts(closed: Trades, members: Ints) -> Reply:
    return {
        "trade_count": len(members),
        "win_rate": figure(stats.win_rate(closed.won[members]), 2),
        "expectancy_r": figure(stats.mean(stats.results(closed).r[members]), 3),
    }


def _from(trades: Trades, start: float) -> Trades:
    return trades if start == -math.inf else trades[trades.number("_at") >= start]


def _partial_exits(record: Record) -> dict[str, float]:
    return stats.totals(record.open, np.where(record.realised != 0, record.realised, np.nan))


def groupable(closed: Trades, asked: str) -> str:
    name = {"weekday": "_weekday", "strategy_name": "strategy"}.get(asked.lower(), asked.lower())
    fields = ["weekday", *closed.text_fields(), *closed.number_fields()]
    if len(closed) and name.lstrip("_") not in fields:
        raise invalid(f"No closed trade here has a property {asked!r}. They have: {', '.join(fields[:60])}.")
    return name


def largest_groups(closed: Trades, name: str) -> tuple[list[tuple[str, Ints]], int]:
    """With how many groups there are. A trade with several values, as with tags, counts in each."""
    return closed.memo(("largest", name), lambda: _largest_groups(closed, name))


def _largest_groups(closed: Trades, name: str) -> tuple[list[tuple[str, Ints]], int]:
    codes, labels = closed.groups(name)
    if not labels and not np.isnan(values := closed.number(name)).all():
        codes, labels = stats.bins(values)
    sizes = np.bincount(codes + 1, minlength=len(labels) + 1)
    if any(SEPARATOR in label for label in labels):
        members = {label: np.flatnonzero(mask) for label, mask in closed.members(name).items()}
        count = len(members)
    else:
        largest = np.argsort(-sizes[1:], kind="stable")[:MOST_GROUPS]
        members, count = {labels[code]: np.flatnonzero(codes == code) for code in largest}, len(labels)
    shown = sorted(members.items(), key=lambda group: -len(group[1]))[:MOST_GROUPS]
    if sizes[0]:
        shown.append((UNSET, np.flatnonzero(codes < 0)))
    return shown, count


def _grouped(closed: Trades, name: str, key: str) -> Reply:
    shown, count = largest_groups(closed, name)
    groups = dict(fitting(((label, summary(closed, part)) for label, part in shown), ROOM))
    reply: Reply = {key: groups}
    if count > MOST_GROUPS or len(groups) < len(shown):
        named = len(groups.keys() - {UNSET})
        reply[f"{key}_note"] = f"These are the {named} largest of {count}. Filter to see the others."
    return reply


def _notes(closed: Trades) -> Reply:
    notes = []
    if estimated := np.count_nonzero(stats.results(closed).estimated):
        notes.append(f"{estimated} trades have no stop, so their R is measured against the usual loss.")
    if unpriced := np.count_nonzero(np.isnan(closed.number("pnl"))):
        notes.append(f"{unpriced} trades have no pnl. They count in win rates, and not in money.")
    return {"notes": notes} if notes else {}
