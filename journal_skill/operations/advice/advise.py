"""The size that evidence, limits, habits, plans and adjustments allow a setup, with the reasons in words."""

import math
from collections.abc import Iterator
from datetime import tzinfo
from typing import Literal, NamedTuple

from ...analytics.edge.explaining import explain
from ...analytics.edge.sizing import LEAST, Sizing, sizing
from ...analytics.patterns import habits
from ...analytics.performance.equity import Equity
from ...analytics.recall.similarity import Setup
from ...analytics.risk import limits
from ...analytics.table.trades import Trades
from ...model.row import WEEKDAYS
from ...model.rules.rule import Effect
from ..context import Context
from . import plans
from .adjustments import with_clock

Verdict = Literal["go", "reduce", "skip"]
ROOMS = {"max_open_risk_pct": "open risk", "max_daily_loss_pct": "today's loss", "max_drawdown_pct": "drawdown"}


class Advice(NamedTuple):
    setup: Setup
    """With the time of day and the weekday."""
    sized: Sizing
    size: float
    rules: list[Effect]
    """What limits, habits, plans and adjustments have to say, the strictest first."""
    standing: limits.Standing

    @property
    def verdict(self) -> Verdict:
        return "go" if self.size >= 1 else "reduce" if self.size > 0 else "skip"


def advise(
    ctx: Context, setup: Setup, price: float | None, account: str | None, as_of: str | None, memory: Trades
) -> Advice:
    """`memory` is the closed trades that the edge is learned from."""
    record, equity, now = ctx.record(account, as_of), ctx.equity(account, as_of), ctx.moment(as_of)
    hour = {} if as_of and len(as_of.strip()) <= 10 else {"_hour": now.hour + now.minute / 60}
    timed = Setup({**setup.categories, "_weekday": WEEKDAYS[now.weekday()]}, {**setup.numbers, **hour})
    risk_pct = ctx.settings.limits.risk_per_trade_pct
    sized = sizing(memory, timed, risk_pct, now.timestamp())
    standing = limits.standing(record, equity, ctx.settings.limits, now)
    factors = [effect for rule in with_clock(ctx, as_of, account) if (effect := rule.effect(setup))]
    factors += _plans(ctx, setup, price, account, as_of)
    if episode := habits.revenge_on(record.closed, now):
        named = ", ".join(episode.trades.ids()[:8])
        factors.append(Effect(0.0, f"Revenge trading today: {episode.text} ({named}). Stop until tomorrow."))
    wanted = sized.share * math.prod(effect.factor for effect in factors)
    caps = [cap for cap in _limits(standing, risk_pct, equity) if cap.factor < wanted or not cap.factor]
    size = math.floor(100 * min([wanted, *(cap.factor for cap in caps)]) + 1e-9) / 100
    return Advice(timed, sized, size, sorted([*caps, *factors], key=lambda effect: effect.factor), standing)


def reasons(advice: Advice, zone: tzinfo) -> list[str]:
    """What stops the trade comes first."""
    stops = [rule.reason for rule in advice.rules if not rule.factor]
    others = [rule.reason for rule in advice.rules if rule.factor]
    return [*stops[:6], *explain(advice.sized, advice.setup, zone), *others[:6]]


def _limits(standing: limits.Standing, risk_pct: float, equity: Equity | None) -> Iterator[Effect]:
    if equity and equity.current <= 0:
        yield Effect(0.0, "There is no equity left to risk. If money was paid in, use record_transfer.")
    yield from (Effect(0.0, reason) for reason in standing.reached())
    for name, what in ROOMS.items():
        room: limits.Room = getattr(standing, name)
        if 0 < room.left < risk_pct and not room.reached:
            said = f"Only {room.left:.2g}% of equity is left under the limit on {what} ({name} is {room.limit:g})."
            yield Effect(room.left / risk_pct, said + limits.WAY_OUT.get(name, "") * (room.left < LEAST * risk_pct))


def _plans(ctx: Context, setup: Setup, price: float | None, account: str | None, as_of: str | None) -> Iterator[Effect]:
    active = plans.active_plans(ctx, as_of)
    facts = plans.facts(ctx, active, setup, price, account, as_of)
    return (effect for plan in active if (effect := plan.effect(facts)))
