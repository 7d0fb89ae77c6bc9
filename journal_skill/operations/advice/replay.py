"""What following check_trade would have changed."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import NotRequired, TypedDict, get_args

import numpy as np

from ...analytics.risk.advice import Verdict
from ...analytics.risk.replay import verdict_lines, walk
from ...analytics.table import stats
from ...analytics.table.labels import Floats
from ...analytics.table.positions import positions
from ...analytics.table.trades import Trades
from ...analytics.wording import counted
from ...model.rules.rule import Rule
from ...model.trading_day import Period
from ...model.values import figure, money
from ..arguments import Account, AsOf, Since, Until
from ..context import Context
from ..registry import operation
from .adjustments import adjustments
from .stored_rules import unexpired_plans

LATEST = 2000


class Outcome(TypedDict):
    totals: dict[str, float | None]
    total_r: float | None
    max_drawdown_r: float | None


class Given(TypedDict):
    trades: int
    mean_r: float | None


class Replay(TypedDict):
    summary: list[str]
    trades: int
    actual: NotRequired[Outcome]
    advised: NotRequired[Outcome]
    advised_by_edge_alone: NotRequired[Outcome]
    same_average_size: NotRequired[Outcome]
    verdicts: NotRequired[dict[str, Given]]


@operation(mcp=False)
def replay(
    ctx: Context, since: Since = None, until: Until = None, account: Account = None, as_of: AsOf = None
) -> Replay:
    """What following check_trade would have changed, for better or worse. Each past trade is scaled by the
    advice from just before its entry. Without since, the latest 2,000."""
    record = ctx.record(account, as_of)
    closed, held = record.closed, positions(record.closed)
    first = closed[held.first]
    chosen = np.flatnonzero(Period.of(since, until, ctx.zone).covers(first.began, first.entry_day))
    if not len(walked := chosen if since else chosen[-LATEST:]):
        return {"trades": 0, "summary": ["There are no closed trades to replay."]}
    tickets = np.isin(held.codes, walked)
    trades, r, estimated = closed[tickets], stats.in_r(closed).r[tickets], stats.in_r(closed).estimated[tickets]

    entries, rules_at = first.began[held.codes[tickets]], _rules_by_time(ctx, first.began[walked[0]] - 1)
    sizes, allowed = walk(record, trades, entries, rules_at, lambda n: ctx.progress("Replaying trades", n, len(trades)))
    verdicts = dict(zip(get_args(Verdict), (sizes >= 1, (sizes > 0) & (sizes < 1), sizes == 0), strict=True))
    return {
        "summary": [
            *verdict_lines(record, trades, sizes),
            *_basis(trades, len(chosen) - len(walked), int(estimated.sum())),
        ],
        "trades": len(trades),
        "actual": _outcome(trades, r, np.ones(len(trades))),
        "advised": _outcome(trades, r, sizes),
        "advised_by_edge_alone": _outcome(trades, r, allowed),
        "same_average_size": _outcome(trades, r, np.full(len(trades), sizes.mean())),
        "verdicts": {
            name: {"trades": int(given.sum()), "mean_r": figure(stats.mean(r[given]), 2)}
            for name, given in verdicts.items()
        },
    }


def _rules_by_time(ctx: Context, start: float) -> Callable[[float], Sequence[Rule]]:
    """The pages are read once. A plan that had run out by `start` is not read."""
    known, plans = adjustments(ctx), unexpired_plans(ctx, datetime.fromtimestamp(start, ctx.zone)).active

    def rules_at(time: float) -> Sequence[Rule]:
        then = datetime.fromtimestamp(time, ctx.zone)
        return [*(a for a in known if a.status_at(then) == "applied"), *(p for p in plans if p.is_active_at(then))]

    return rules_at


def _basis(trades: Trades, left_out: int, estimated: int) -> Iterator[str]:
    if left_out:
        yield f"These are the latest {LATEST:,} of {LATEST + left_out:,} positions. Give since for more."
    if unknown := np.count_nonzero(np.isnan(trades.opened)):
        yield f"With no time of entry, {counted(unknown, 'trade')} had to be judged just before the close."
    if estimated:
        yield f"For {counted(estimated, 'trade')} with no stop, R is measured against your usual loss."


def _outcome(trades: Trades, r: Floats, sizes: Floats) -> Outcome:
    totals = stats.totals(trades, sizes * trades.pnl)
    return {
        "totals": {name: money(total if abs(total) < 1 else round(total, 2)) for name, total in totals.items()},
        "total_r": figure(float(sizes @ r), 2),
        "max_drawdown_r": figure(stats.max_drawdown(sizes * r), 2),
    }
