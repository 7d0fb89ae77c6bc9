"""Recalling past trades, and what they add up to."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal, NamedTuple, Unpack

import numpy as np

from ...analytics.patterns.biases import biases
from ...analytics.recall import affect, beliefs
from ...analytics.recall import scoring as scoring
from ...analytics.recall.similarity import UNLIKE, Setup, nearest
from ...analytics.table import stats
from ...analytics.table.columns import Ints
from ...analytics.table.trades import Trades
from ...analytics.wording import counted
from ...model.rules.condition import ruled_out
from ...model.values import figure
from ..arguments import Account, AsOf, Direction, Limit, Market, Name
from ..context import Context
from ..registry import Reply, operation
from ..summaries import summary
from . import plans
from .setup import setup_of

MemoryType = Literal["episodic", "semantic", "procedural", "affective", "prospective"]


class Question(NamedTuple):
    setup: Setup
    account: str | None
    as_of: str | None


class Memory(NamedTuple):
    """A memory that is not a trade, with what its score is made from."""

    reply: Reply
    r: float
    alike: float
    time: float
    confidence: float


@operation()
def recall_similar_trades(
    ctx: Context,
    symbol: Name | None = None,
    strategy_name: Name | None = None,
    limit: Limit = 5,
    account: Account = None,
    as_of: AsOf = None,
    **market: Unpack[Market],
) -> Reply:
    """The past decisions nearest to a setup by context and words, whatever their outcome."""
    record, setup = ctx.record(account, as_of), setup_of(symbol, strategy_name, None, market)
    found = [
        (float(distance), rank, trades.row(index))
        for trades in (record.closed, record.open, record.holds)
        for rank, (index, distance) in enumerate(zip(*nearest(trades, setup, limit), strict=True))
    ]
    found.sort(key=lambda entry: entry[:2])
    asked = setup.categories.get("symbol")
    return {"trades": [summary(ctx, row, asked) | {"distance": figure(gap)} for gap, _, row in found[:limit]]}


@operation()
def recall_memories(
    ctx: Context,
    symbol: Name | None = None,
    strategy_name: Name | None = None,
    direction: Direction | None = None,
    memory_types: Annotated[list[MemoryType] | None, "Default: episodic (trades)"] = None,
    limit: Limit = 10,
    order: Annotated[scoring.Order, "balanced mirrors the record; outcome flatters it"] = "balanced",
    use_hybrid: Annotated[bool | None, "No effect"] = None,
    hybrid_alpha: Annotated[float | None, "No effect"] = None,
    account: Account = None,
    as_of: AsOf = None,
    **market: Unpack[Market],
) -> Reply:
    """What the whole record remembers of setups like this one, other symbols too. Judge by base_rate and
    worst_loss, not by the examples alone."""
    question = Question(setup_of(symbol, strategy_name, direction, market), account, as_of)
    closed, equity, now = (
        ctx.record(account, as_of).closed,
        ctx.equity(account, as_of),
        ctx.moment(as_of).timestamp(),
    )
    mood = scoring.Mood(equity.drawdown if equity else 0.0, stats.streak(closed.won))
    kinds = list(dict.fromkeys(memory_types or ["episodic"]))
    others = _others(ctx, question, [kind for kind in kinds if kind != "episodic"], now, mood)
    room = max(limit // 2, limit - len(closed)) if "episodic" in kinds else limit
    others, asked = others[:room], question.setup.categories.get("symbol")
    count = limit - len(others) if "episodic" in kinds else 0
    recalled = scoring.recall(closed, question.setup, now, mood, count, order)
    trades = [
        summary(ctx, closed.row(index), asked) | {"memory_type": "episodic"} | scored
        for index, scored in zip(recalled.shown, _scores(recalled.factors), strict=True)
    ]
    return {"memories": trades + others, **evidence(ctx, closed, recalled.similar, asked)}


def evidence(ctx: Context, closed: Trades, similar: Ints, symbol: str | None) -> Reply:
    """The base rate and the worst loss of these trades."""
    results = stats.results(closed)
    r, won = results.r[similar], closed.won[similar]
    rate = {
        "trades": len(similar),
        "wins": np.count_nonzero(won),
        "win_rate": figure(stats.win_rate(won), 2),
        "mean_r": figure(stats.mean(r), 2),
    }
    if estimated := np.count_nonzero(results.estimated[similar]):
        rate["note"] = f"{estimated} of these have no stop, so their R is measured against the usual loss."
    worst = None if won.all() else summary(ctx, closed.row(similar[np.argmin(np.where(won, np.inf, r))]), symbol)
    return {"base_rate": rate, "worst_loss": worst}


def _scores(factors: scoring.Factors) -> list[Reply]:
    rows = np.round(np.column_stack(factors), 5).tolist()
    return [
        {"score": score, "components": dict(zip(factors._fields, row, strict=True))}
        for score, row in zip(np.round(factors.score, 6).tolist(), rows, strict=True)
    ]


def _others(ctx: Context, question: Question, kinds: list[str], now: float, mood: scoring.Mood) -> list[Reply]:
    """The kinds take turns, each with its most fitting memory first: outcome must not hide a warning."""
    ranked = []
    for kind in kinds:
        memories = sorted(SOURCES[kind](ctx, question), key=lambda memory: -memory.alike * (1 + memory.confidence))
        r, alike, time, confidence = np.array([memory[1:] for memory in memories]).reshape(-1, 4).T
        scores = _scores(scoring.factors(r, alike, now - time, confidence, mood))
        blank = {"memory_type": kind, "path": None, "pnl": None, "pnl_r": None}
        ranked += [(n, blank | m.reply | scored) for n, (m, scored) in enumerate(zip(memories, scores, strict=True))]
    return [reply for _, reply in sorted(ranked, key=lambda entry: entry[0])]


def _semantic(ctx: Context, question: Question) -> Iterable[Memory]:
    closed = ctx.record(question.account, question.as_of).closed
    for belief in beliefs.beliefs(closed, question.setup):
        (low, high), mean_r = belief.interval, beliefs.mean_r(closed, belief)
        about = " in ".join(belief.where.values())
        reply = {
            "memory_id": f"belief:{':'.join(belief.where.values())}".lower(),
            "text": f"{about}: won {belief.wins} of {belief.trades}, {mean_r:+.2f}R on average.",
            "where": belief.where,
            "trades": belief.trades,
            "win_probability": figure(belief.win_probability, 3),
            "interval": [figure(low, 3), figure(high, 3)],
        }
        alike = 1.0 if len(belief.where) > 1 else (1 + UNLIKE) / 2
        yield Memory(reply, mean_r, alike, closed.number("_at")[belief.members][-1], 1 - (high - low))


def _procedural(ctx: Context, question: Question) -> Iterable[Memory]:
    """Each habit that is found, or else that none is."""
    closed = ctx.record(question.account, question.as_of).closed
    found = [bias for bias in biases(closed) if bias.detected]
    for bias in found:
        reply = {"memory_id": f"habit:{bias.bias}", "text": f"{bias.evidence} {bias.advice}"}
        latest = bias.trades.number("_at").max(initial=closed.number("_at")[0])
        yield Memory(reply | {"trades": len(bias.trades)}, 0.0, 1.0, latest, 1.0)
    if len(closed) and not found:
        text = " ".join(dict.fromkeys(["No costly habit is found.", *(bias.evidence for bias in biases(closed))]))
        reply = {"memory_id": "habit:none", "text": text}
        yield Memory(reply | {"trades": len(closed)}, 0.0, UNLIKE, closed.number("_at")[-1], 0.5)


def _affective(ctx: Context, question: Question) -> Iterable[Memory]:
    closed, equity = ctx.record(question.account, question.as_of).closed, ctx.equity(question.account, question.as_of)
    if len(closed):
        level, run = affect.confidence(closed.won), stats.streak(closed.won)
        text = f"Confidence is {level:.2f}, after {counted(abs(run), 'win' if run > 0 else 'loss')} in a row."
        reply = {
            "memory_id": "affect:now",
            "text": text + (f" Equity is {equity.drawdown:.1%} below its peak." if equity else ""),
            "confidence_level": figure(level),
            "risk_appetite": figure(affect.risk_appetite(equity.drawdown)) if equity else None,
        }
        yield Memory(reply, 0.0, 1.0, closed.number("_at")[-1], level)


def _prospective(ctx: Context, question: Question) -> Iterable[Memory]:
    active, now = plans.active_plans(ctx, question.as_of), ctx.moment(question.as_of)
    facts = plans.facts(ctx, active, question.setup, None, question.account, question.as_of)
    for plan in active:
        reply = {"memory_id": plan.id, "path": plan.path, "text": f"{plan.text}. {plan.reasoning}".strip()}
        alike = 1.0 if plan.triggered(facts) else UNLIKE if ruled_out(plan.tests, facts) else (1 + UNLIKE) / 2
        made = (plan.created or now).timestamp()
        yield Memory(reply | {"triggered": plan.triggered(facts)}, 0.0, alike, made, min(max(plan.priority, 0), 1))


SOURCES: dict[str, Callable[[Context, Question], Iterable[Memory]]] = {
    "semantic": _semantic,
    "procedural": _procedural,
    "affective": _affective,
    "prospective": _prospective,
}
