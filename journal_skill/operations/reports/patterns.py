"""Patterns in the record."""

from typing import Literal, NotRequired, TypedDict

from ...analytics.patterns.findings import LEAST_TRADES, Finding, patterns
from ...analytics.patterns.heuristics import hints, indicator_correlation
from ...analytics.patterns.lessons import lessons, net
from ...analytics.table import stats
from ...analytics.table.positions import outcomes
from ...analytics.table.trades import Trades
from ...model.rules.condition import by_field
from ...model.trading_day import Period
from ...model.values import figure
from ..arguments import Account, AsOf, Since, Until
from ..context import Context
from ..registry import operation
from ..summaries import sums


class ShownFinding(TypedDict):
    where: dict[str, str]
    effect: float | None
    trades: int
    win_rate: float | None
    mean_r: float | None
    others_mean_r: float | None
    pnl: dict[str, float | None]
    p_corrected: float


class Tentative(TypedDict):
    rule: str
    value: float | None
    text: str


class Patterns(TypedDict):
    status: Literal["ok", "insufficient_data"]
    lessons: list[str]
    findings: list[ShownFinding]
    tentative: list[Tentative]
    total_closed_trades: int
    winners: int
    losers: int
    rsi_correlation: float | None
    groups_tried: int
    left_out_as_outcomes: NotRequired[list[str]]


@operation()
def find_patterns(
    ctx: Context, since: Since = None, until: Until = None, account: Account = None, as_of: AsOf = None
) -> Patterns:
    """What to change: where the money went, and findings that beat chance. tentative ones may not."""
    record = ctx.record(account, as_of).within(Period.of(since, until, ctx.zone))
    closed, enough = record.closed, len(record.closed) >= LEAST_TRADES
    found, winners = patterns(record.evidence), int(closed.won.sum())
    reply: Patterns = {
        "status": "ok" if enough else "insufficient_data",
        "lessons": lessons(record, ctx.prices_if_any(as_of)).splitlines(),
        "findings": [shown_finding(record.evidence, finding) for finding in found.findings],
        "tentative": [{"rule": rule, "value": figure(value, 3), "text": text} for rule, value, text in hints(record)],
        "total_closed_trades": len(closed),
        "winners": winners,
        "losers": len(closed) - winners,
        "rsi_correlation": figure(indicator_correlation(closed, "rsi"), 3) if enough else None,
        "groups_tried": found.tried,
    }
    return {**reply, "left_out_as_outcomes": found.left_out[:20]} if found.left_out else reply


def shown_finding(evidence: Trades, finding: Finding) -> ShownFinding:
    r, won, _ = outcomes(evidence)
    return {
        "where": by_field(finding.where),
        "effect": figure(finding.effect, 3),
        "trades": int(finding.members.sum()),
        "win_rate": figure(stats.win_rate(won[finding.members]), 1),
        "mean_r": figure(r[finding.members].mean(), 3),
        "others_mean_r": figure(r[finding.others].mean(), 3),
        "pnl": sums(net(evidence, finding.members)),
        "p_corrected": float(f"{finding.p:.2g}"),
    }
