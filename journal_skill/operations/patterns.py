"""Patterns in the record, and the lessons that they and the habits teach."""

import numpy as np

from ..analytics import stats
from ..analytics.biases import biases
from ..analytics.contrast import outcomes
from ..analytics.patterns import LEAST_TRADES, Finding, patterns
from ..analytics.positions import positions
from ..analytics.record import Record
from ..analytics.thumb import hints, indicator_correlation
from ..analytics.trades import Trades
from ..model.conditions import by_field, describe
from ..model.values import figure, money
from .arguments import Account, AsOf, Since, Until
from .context import Context
from .performance import period
from .registry import Reply, operation
from .wording import amounts, counted

MOST_TAUGHT = 5
OUTSIZED = 3
"""A loss of more than this many R."""


@operation()
def find_patterns(
    ctx: Context, since: Since = None, until: Until = None, account: Account = None, as_of: AsOf = None
) -> Reply:
    """What to stop or keep doing: where results differ, over every property, weekday and hour. findings survive
    a correction for the number tried; tentative ones may be chance."""
    start, end = period(ctx, since, until)
    record = ctx.record(account, as_of).as_of(end)
    if since:
        record = Record(record.trades[record.trades.number("_at") >= start], record.until)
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


def lessons(record: Record) -> str:
    """A line each, for a prompt: the record, then what is established, then what is only tentative."""
    closed = record.closed
    if len(closed) < LEAST_TRADES:
        lines = [f"{counted(len(closed), 'closed trade')}; patterns need {LEAST_TRADES}."]
    else:
        found = patterns(closed).findings
        lines = [*_overall(closed), *(f"{_advice(closed, f)}: {stated(closed, f)}" for f in found[:MOST_TAUGHT])]
        if not found:
            lines.append("No strategy, symbol, time or other property does better or worse than chance explains.")
    lines += [f"Habit: {bias.evidence} {bias.advice}" for bias in biases(closed) if bias.detected]
    return "\n".join([*lines, *(f"Tentative: {hint.text}" for hint in hints(record))])


def stated(closed: Trades, finding: Finding) -> str:
    r, won, _ = outcomes(closed)
    net = amounts(_net(closed, finding))
    return (
        f"{describe(finding.where)} won {won[finding.members].sum()} of {finding.members.sum()} and averages "
        f"{r[finding.members].mean():+.2f}R{f' ({net} in all)' if net else ''}, "
        f"against {r[finding.others].mean():+.2f}R for the other {finding.others.sum()}."
    )


def _advice(closed: Trades, finding: Finding) -> str:
    loses = outcomes(closed).r[finding.members].mean() < 0
    if finding.effect < 0:
        return "Stop or cut" if loses else "Weaker"
    return "Loses less" if loses else "Keep"


def _net(closed: Trades, finding: Finding) -> dict[str, float]:
    return stats.totals(closed, np.where(finding.members[positions(closed).codes], closed.number("pnl"), np.nan))


def _shown(closed: Trades, finding: Finding) -> Reply:
    r, won, _ = outcomes(closed)
    return {
        "where": by_field(finding.where),
        "effect": figure(finding.effect, 3),
        "trades": np.count_nonzero(finding.members),
        "win_rate": figure(stats.win_rate(won[finding.members]), 1),
        "mean_r": figure(r[finding.members].mean(), 3),
        "others_mean_r": figure(r[finding.others].mean(), 3),
        "pnl": {currency: money(total) for currency, total in _net(closed, finding).items()},
        "p_corrected": float(f"{finding.p:.2g}"),
    }


def _overall(closed: Trades) -> list[str]:
    """Plain facts, which need no test."""
    (r, won, _), held, pnl = outcomes(closed), positions(closed), closed.number("pnl")
    count = f"{counted(len(r), 'position')} ({len(closed)} tickets)" if len(r) < len(closed) else f"{len(r)} trades"
    net = amounts(stats.totals(closed, pnl))
    lines = [f"{count}: {won.sum()} won, {r.mean():+.2f}R on average{f', {net} in all' if net else ''}."]
    if unstopped := int(stats.results(closed).estimated.sum()):
        lines[0] += (
            f" 1R is your usual loss{'' if unstopped == len(closed) else f' for {unstopped}'}: no first stop is known."
        )
    outsized = r < -OUTSIZED
    if outsized.any() and (share := r[outsized].sum() / r[r < 0].sum()) >= 0.25:
        worst = closed.row(held.first[r.argmin()])["id"]
        cost = amounts(stats.totals(closed, np.where(outsized[held.codes], pnl, np.nan)))
        lines.append(
            f"Cap your losses: {outsized.sum()} of {(~won).sum()} ran past {OUTSIZED}R and made {share:.0%} of all R "
            f"lost{f' ({cost})' if cost else ''}. The worst is {worst}, {r.min():+.1f}R."
        )
    return lines
