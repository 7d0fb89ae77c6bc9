"""Patterns in the record."""

import numpy as np

from ...analytics.patterns.findings import LEAST_TRADES, Finding, patterns
from ...analytics.patterns.heuristics import hints, indicator_correlation
from ...analytics.patterns.lessons import lessons, net
from ...analytics.table import stats
from ...analytics.table.positions import outcomes
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...model.rules.condition import by_field
from ...model.values import figure, money
from ..arguments import Account, AsOf, Since, Until
from ..context import Context
from ..registry import Reply, operation
from .performance import period
from .selection import within


@operation()
def find_patterns(
    ctx: Context, since: Since = None, until: Until = None, account: Account = None, as_of: AsOf = None
) -> Reply:
    """What to stop or keep doing: where results differ, over every property, weekday and hour. findings survive
    a correction for the number tried; tentative ones may be chance."""
    start, end = period(ctx, since, until)
    record = ctx.record(account, as_of).as_of(end)
    if since:
        record = Record(within(record.trades, start, np.inf), record.until)
    closed, enough = record.closed, len(record.closed) >= LEAST_TRADES
    found, winners = patterns(closed), np.count_nonzero(closed.won)
    return {
        "status": "ok" if enough else "insufficient_data",
        "lessons": lessons(record).splitlines(),
        "findings": [_shown(closed, finding) for finding in found.findings],
        "tentative": [hint._asdict() | {"value": figure(hint.value, 3)} for hint in hints(record)],
        "total_closed_trades": len(closed),
        "winners": winners,
        "losers": len(closed) - winners,
        "rsi_correlation": figure(indicator_correlation(closed, "rsi"), 3) if enough else None,
        "groups_tried": found.tried,
        **({"left_out_as_outcomes": found.left_out[:20]} if found.left_out else {}),
    }


def _shown(closed: Trades, finding: Finding) -> Reply:
    r, won, _ = outcomes(closed)
    return {
        "where": by_field(finding.where),
        "effect": figure(finding.effect, 3),
        "trades": np.count_nonzero(finding.members),
        "win_rate": figure(stats.win_rate(won[finding.members]), 1),
        "mean_r": figure(r[finding.members].mean(), 3),
        "others_mean_r": figure(r[finding.others].mean(), 3),
        "pnl": {currency: money(total) for currency, total in net(closed, finding.members).items()},
        "p_corrected": float(f"{finding.p:.2g}"),
    }
