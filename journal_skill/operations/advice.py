"""The size that evidence, limits, habits, plans and adjustments allow a setup, with the reasons in words."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..analytics import habits, limits, stats
from ..analytics.equity import Equity
from ..analytics.similarity import Setup
from ..analytics.sizing import FEWEST, Sizing, sizing
from ..analytics.trades import Trades
from ..model.adjustment import Effect
from ..model.plans import size_factor
from ..model.row import WEEKDAYS
from . import plans
from .adjustments import in_force
from .context import Context

Verdict = Literal["go", "reduce", "skip"]
NOTABLE = 0.1
"""In R: a part of the edge that is worth a word."""
LOW_WIN_RATE = 40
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
    sized, standing = sizing(memory, timed, risk_pct), limits.standing(record, equity, ctx.settings.limits, now)
    factors = [effect for rule in in_force(ctx, as_of) if (effect := rule.effect(setup))]
    factors += _plans(ctx, setup, price, account, as_of)
    if episode := habits.revenge_on(record.closed, now):
        named = ", ".join(episode.trades.ids()[:8])
        factors.append(Effect(0.0, f"Revenge trading today: {episode.text} ({named}). Stop until tomorrow."))
    wanted = sized.share * math.prod(effect.factor for effect in factors)
    caps = [cap for cap in _limits(standing, risk_pct, equity) if cap.factor < wanted or not cap.factor]
    size = math.floor(100 * min([wanted, *(cap.factor for cap in caps)]) + 1e-9) / 100
    return Advice(timed, sized, size, sorted([*caps, *factors], key=lambda effect: effect.factor), standing)


def reasons(advice: Advice) -> list[str]:
    """What stops the trade comes first."""
    stops = [rule.reason for rule in advice.rules if not rule.factor]
    others = [rule.reason for rule in advice.rules if rule.factor]
    return [*stops[:6], *_evidence(advice.sized, advice.setup), *others[:6]]


def _limits(standing: limits.Standing, risk_pct: float, equity: Equity | None) -> Iterator[Effect]:
    if equity and equity.current <= 0:
        yield Effect(0.0, "There is no equity left to risk. If money was paid in, use record_transfer.")
    yield from (Effect(0.0, reason) for reason in standing.reached())
    for name, what in ROOMS.items():
        room: limits.Room = getattr(standing, name)
        if 0 < room.left < risk_pct and not room.reached:
            yield Effect(room.left / risk_pct, f"Only {room.left:.2g}% of equity is left under the limit on {what}.")


def _plans(ctx: Context, setup: Setup, price: float | None, account: str | None, as_of: str | None) -> Iterator[Effect]:
    active = plans.active_plans(ctx, as_of)
    facts = plans.facts(ctx, active, setup, price, account, as_of)
    for plan in active:
        if plan.ruled_out(facts) or not plan.concerns(facts):
            continue
        if not (missing := plan.missing(facts)):
            yield Effect(size_factor(plan.action), f'Your plan "{plan.text}" applies. {plan.reasoning}'.strip())
        elif size_factor(plan.action) < 1:
            yield Effect(1.0, f'Your plan "{plan.text}" could not be checked. Give {" and ".join(missing)}.')


def _evidence(sized: Sizing, setup: Setup) -> Iterator[str]:
    r, known, found = sized.evidence.r[sized.own], sized.evidence, sized.edge
    name = f"{setup.categories[sized.about]} " if sized.about else ""
    if len(r):
        rate = stats.win_rate(r > 0)
        low = "low " if rate < LOW_WIN_RATE and r.mean() < 0 and len(r) >= FEWEST else ""
        yield f"{_count(len(r), f'{name}trade')} averaged {r.mean():+.2f}R, with a {low}win rate of {rate:.0f}%."
    if len(r) < FEWEST and sized.share:
        yield f"{'Too few' if len(r) else f'No closed {name}trades'} to judge by, so trade small."
    else:
        least, most = found.interval
        yield f"Expect {found.mean:+.2f}R here (90% interval {least:+.2f} to {most:+.2f}): {_sureness(sized)}."
    if len(r) >= FEWEST:
        yield from _causes(sized, setup)
    if sized.too_wild:
        yield f"Results from {r.min():+.1f}R to {r.max():+.1f}R are too large for this edge to bear your full risk."
    if agent := setup.categories.get("agent"):
        yield from _agents(sized, agent)
    if known.estimated:
        which = (
            "No trade has a stop"
            if known.estimated == len(known.r)
            else f"{known.estimated} of {len(known.r)} trades have no stop"
        )
        yield f"{which}, so their R is estimated: 1R is your usual loss."
    if known.tickets > len(known.r):
        yield f"Tickets opened together count as one trade: {known.tickets} make {len(known.r)}."


def _sureness(sized: Sizing) -> str:
    low, high = sized.edge.interval
    if low > 0 or high < 0:
        return "a clear edge" if low > 0 else "a losing setup"
    if sized.kelly > 0 or not sized.share:
        return "probably an edge" if sized.share else "more likely a loser than not"
    return "too close to zero to call"


def _causes(sized: Sizing, setup: Setup) -> Iterator[str]:
    def said(field: str) -> str:
        if field == "_hour":
            return "this time of day"
        value = setup.categories.get(field) or f"{setup.numbers[field]:g}"
        return value if field in ("strategy", "symbol", "direction", "_weekday") else f"{field} {value}"

    largest = sorted(sized.edge.parts.items(), key=lambda entry: -abs(entry[1]))[:3]
    parts = [f"{' with '.join(map(said, fields))} {part:+.2f}R" for fields, part in largest if abs(part) >= NOTABLE]
    if parts:
        yield f"Against your average trade: {'; '.join(parts)}."
    if abs(change := sized.edge.change) >= NOTABLE:
        yield f"Such trades have done {'worse' if change < 0 else 'better'} lately, which counts {change:+.2f}R."


def _agents(sized: Sizing, agent: str) -> Iterator[str]:
    mine, r = sized.evidence.trades.matches("agent", agent), sized.evidence.r
    own, others = r[sized.own & mine], r[sized.own & ~mine]
    if len(others) and sized.evidence.trades.has("agent").any():
        compared = (
            f"{agent}'s own {len(own)} ({own.mean():+.2f}R)" if len(own) else f"{agent}'s own, and it has none yet"
        )
        yield (
            f"Other agents made {len(others)} of these trades ({others.mean():+.2f}R). "
            f"They count as far as they agree with {compared}."
        )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
