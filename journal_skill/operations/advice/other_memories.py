"""The memories that are not trades: beliefs, habits, mood and plans."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, NotRequired, TypedDict

from ...analytics.patterns.biases import biases
from ...analytics.recall import affect, beliefs
from ...analytics.recall.similarity import UNLIKE, Setup
from ...analytics.risk.proposal import Proposal
from ...analytics.risk.situation import Situation
from ...analytics.table.streaks import streak
from ...analytics.wording import counted
from ...model.rules.condition import ruled_out
from ...model.values import figure
from ..context import Context
from .plans import active_plans

PARTLY_ALIKE = (1 + UNLIKE) / 2


class Question(NamedTuple):
    setup: Setup
    situation: Situation
    as_of: str | None


class Said(TypedDict):
    memory_id: str
    text: str
    path: str | None
    trades: NotRequired[int]
    where: NotRequired[dict[str, str]]
    win_probability: NotRequired[float | None]
    interval: NotRequired[list[float | None]]
    confidence_level: NotRequired[float | None]
    risk_appetite: NotRequired[float | None]
    triggered: NotRequired[bool]


class Memory(NamedTuple):
    """With what its score is made from."""

    said: Said
    r: float
    alike: float
    time: float
    confidence: float


def _semantic(_: Context, question: Question) -> Iterable[Memory]:
    closed = question.situation.record.closed
    for belief in beliefs.beliefs(closed, question.setup):
        (low, high), mean_r = belief.interval, beliefs.mean_r(closed, belief)
        about = " in ".join(belief.where.values())
        said: Said = {
            "memory_id": f"belief:{':'.join(belief.where.values())}".lower(),
            "text": f"{about}: won {belief.wins} of {belief.trades}, {mean_r:+.2f}R on average.",
            "path": None,
            "where": belief.where,
            "trades": belief.trades,
            "win_probability": figure(belief.win_probability, 3),
            "interval": [figure(low, 3), figure(high, 3)],
        }
        alike = 1.0 if len(belief.where) > 1 else PARTLY_ALIKE
        yield Memory(said, mean_r, alike, closed.time[belief.members][-1], 1 - (high - low))


def _procedural(_: Context, question: Question) -> Iterable[Memory]:
    """Each habit that is found, or else that none is."""
    closed = question.situation.record.closed
    found = [bias for bias in biases(closed) if bias.detected]
    for bias in found:
        text = f"{bias.evidence} {bias.advice}"
        said: Said = {"memory_id": f"habit:{bias.bias}", "text": text, "path": None, "trades": len(bias.trades)}
        yield Memory(said, 0.0, 1.0, bias.trades.time.max(initial=closed.time[0]), 1.0)
    if len(closed) and not found:
        text = " ".join(dict.fromkeys(["No costly habit is found.", *(bias.evidence for bias in biases(closed))]))
        said = {"memory_id": "habit:none", "text": text, "path": None, "trades": len(closed)}
        yield Memory(said, 0.0, UNLIKE, closed.time[-1], 0.5)


def _affective(_: Context, question: Question) -> Iterable[Memory]:
    closed, equity = question.situation.record.closed, question.situation.equity
    if len(closed):
        level, run = affect.confidence(closed.won), streak(closed)
        after = f", after {counted(abs(run), 'win' if run > 0 else 'loss')} in a row" if run else ""
        below = f" Equity is {equity.drawdown:.1%} below its peak." if equity else ""
        said: Said = {
            "memory_id": "affect:now",
            "text": f"Confidence is {level:.2f}{after}.{below}",
            "path": None,
            "confidence_level": figure(level),
            "risk_appetite": figure(affect.risk_appetite(equity.drawdown)) if equity else None,
        }
        yield Memory(said, 0.0, 1.0, closed.time[-1], level)


def _prospective(ctx: Context, question: Question) -> Iterable[Memory]:
    active = active_plans(ctx, question.as_of)
    facts = question.situation.facts(Proposal(question.setup), {name for plan in active for name in plan.fields})
    for plan in active:
        text, triggered = f"{plan.text}. {plan.reasoning}".strip(), plan.triggered(facts)
        alike = 1.0 if triggered else UNLIKE if ruled_out(plan.tests, facts) else PARTLY_ALIKE
        made = plan.created.timestamp() if plan.created else question.situation.now.time
        said: Said = {"memory_id": plan.id, "text": text, "path": plan.path, "triggered": triggered}
        yield Memory(said, 0.0, alike, made, min(max(plan.priority, 0), 1))


SOURCES: dict[str, Callable[[Context, Question], Iterable[Memory]]] = {
    "semantic": _semantic,
    "procedural": _procedural,
    "affective": _affective,
    "prospective": _prospective,
}
