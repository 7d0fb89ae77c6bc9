"""How the trader holds and sizes, and the habits that cost money."""

import math
from typing import NotRequired, TypedDict

from ...analytics.patterns.behavior import behavior
from ...analytics.patterns.biases import Bias, biases
from ...analytics.table.record import Record
from ...model.values import figure, money
from ..arguments import Account, AsOf, Name
from ..context import Context
from ..registry import operation
from ..summaries import sums

MOST_NAMED, MOST_STRATEGIES = 20, 6


class ShownBehavior(TypedDict):
    strategy: str | None
    symbol: str | None
    sample_size: int
    avg_hold_winners: float | None
    avg_hold_losers: float | None
    disposition_ratio: float | None
    lot_sizing_variance: float | None
    kelly_fraction_suggested: float | None
    lot_vs_kelly_ratio: float | None


class ShownBias(TypedDict):
    bias: str
    detected: bool
    evidence: str
    trades: list[str]
    cost: float | None
    trade_count: NotRequired[int]
    cost_by_currency: NotRequired[dict[str, float | None]]
    advice: NotRequired[str]


class Analysis(TypedDict):
    behaviors: list[ShownBehavior]
    biases: list[ShownBias]


@operation()
def get_behavioral_analysis(
    ctx: Context,
    strategy_name: Name | None = None,
    symbol: Name | None = None,
    account: Account = None,
    as_of: AsOf = None,
) -> Analysis:
    """Holding times (in seconds), sizing against Kelly, and whether the record shows revenge trading, holding
    losers or overtrading, with the trades and their cost."""
    record = ctx.record(account, as_of)
    closed = record.closed.where(strategy=strategy_name, symbol=symbol)
    largest = closed.strategy.most_used(MOST_STRATEGIES) if len(closed.strategy.names) > 1 else []
    return {
        "behaviors": [_behavior(ctx, record, strategy, symbol) for strategy in (strategy_name, *largest)],
        "biases": [_bias(bias) for bias in biases(closed)],
    }


def _behavior(ctx: Context, record: Record, strategy: str | None, symbol: str | None) -> ShownBehavior:
    found = behavior(record, strategy, symbol, ctx.now.timestamp())
    return {
        "strategy": strategy,
        "symbol": symbol,
        "sample_size": found.trades,
        "avg_hold_winners": figure(found.winners_held, 0),
        "avg_hold_losers": figure(found.losers_held, 0),
        "disposition_ratio": figure(found.losers_held / (found.winners_held or math.nan), 2),
        "lot_sizing_variance": figure(found.size_variance, 4),
        "kelly_fraction_suggested": figure(found.kelly, 5),
        "lot_vs_kelly_ratio": figure(found.staked / (found.kelly or math.nan), 2),
    }


def _bias(bias: Bias) -> ShownBias:
    shown: ShownBias = {
        "bias": bias.bias,
        "detected": bias.detected,
        "evidence": bias.evidence,
        "trades": bias.trades[-MOST_NAMED:].ids(),
        "cost": money(next(iter(bias.cost.values()))) if len(bias.cost) == 1 else None,
    }
    if bias.detected:
        return {**shown, "trade_count": len(bias.trades), "cost_by_currency": sums(bias.cost), "advice": bias.advice}
    return shown
