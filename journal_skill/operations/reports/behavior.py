"""How the trader holds and sizes, and the habits that cost money."""

import numpy as np

from ...analytics.edge.sizing import sizing
from ...analytics.patterns.biases import Bias, biases
from ...analytics.performance.equity import Equity
from ...analytics.recall.similarity import Setup, top
from ...analytics.table import stats
from ...analytics.table.positions import positions
from ...analytics.table.trades import Trades
from ...model.values import figure, money
from ..arguments import Account, AsOf, Name
from ..context import Context
from ..registry import Reply, operation

MOST_NAMED, MOST_STRATEGIES, LATEST = 20, 6, 20


@operation()
def get_behavioral_analysis(
    ctx: Context,
    strategy_name: Name | None = None,
    symbol: Name | None = None,
    account: Account = None,
    as_of: AsOf = None,
) -> Reply:
    """Holding times (in seconds), sizing against Kelly, and whether the record shows revenge trading, holding
    losers or overtrading, with the trades and their cost."""
    everything, equity = ctx.record(account, as_of).closed, ctx.equity(account, as_of)
    closed = everything.where(strategy=strategy_name, symbol=symbol)
    codes, labels = closed.groups("strategy")
    largest = top(np.bincount(codes + 1)[1:].astype(float), MOST_STRATEGIES if len(labels) > 1 else 0)
    scopes = [{"strategy": name, "symbol": symbol} for name in (strategy_name, *(labels[code] for code in largest))]
    return {
        "behaviors": [scope | _behavior(ctx, everything, scope, equity) for scope in scopes],
        "biases": [_shown(bias) for bias in biases(closed)],
    }


def _behavior(ctx: Context, everything: Trades, scope: dict[str, str | None], equity: Equity | None) -> Reply:
    closed = everything.where(**scope)
    winners, losers = (stats.mean(closed.number("_hold")[side]) for side in (closed.won, ~closed.won))
    sized = sizing(everything, Setup.of(scope), ctx.settings.limits.risk_per_trade_pct, ctx.now.timestamp())
    kelly = sized.kelly if len(closed) else np.nan
    staked = np.nan
    if equity and equity.current > 0:
        own = closed.where(currency=equity.currency)
        staked = stats.mean(positions(own).total(own.number("_risk"))[-LATEST:]) / equity.current
    return {
        "sample_size": len(closed),
        "avg_hold_winners": figure(winners, 0),
        "avg_hold_losers": figure(losers, 0),
        "disposition_ratio": figure(losers / (winners or np.nan), 2),
        "lot_sizing_variance": figure(_size_variance(closed), 4),
        "kelly_fraction_suggested": figure(kelly, 5),
        "lot_vs_kelly_ratio": figure(staked / (kelly or np.nan), 2),
    }


def _size_variance(closed: Trades) -> float:
    """Of each position's quantity over its symbol's mean, since lots and shares cannot be compared."""
    held = positions(closed)
    sizes = held.total(closed.number("quantity"))
    sizes, symbols = sizes[sizes > 0], closed.groups("symbol").codes[held.first][sizes > 0]
    if len(sizes) < 2:
        return np.nan
    return float(np.var(sizes * np.bincount(symbols)[symbols] / np.bincount(symbols, sizes)[symbols]))


def _shown(bias: Bias) -> Reply:
    reply: Reply = {
        "bias": bias.bias,
        "detected": bias.detected,
        "evidence": bias.evidence,
        "trades": bias.trades[-MOST_NAMED:].ids(),
        "cost": money(next(iter(bias.cost.values()))) if len(bias.cost) == 1 else None,
    }
    if bias.detected:
        costs = {currency: money(cost) for currency, cost in bias.cost.items()}
        reply |= {"trade_count": len(bias.trades), "cost_by_currency": costs, "advice": bias.advice}
    return reply
