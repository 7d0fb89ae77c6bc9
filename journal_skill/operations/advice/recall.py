"""Recalling past trades, and what they add up to."""

from typing import Annotated, Literal, NotRequired, TypedDict, Unpack

import numpy as np

from ...analytics.recall import scoring
from ...analytics.recall.similarity import nearest
from ...analytics.table import stats
from ...analytics.table.labels import Ints
from ...analytics.table.streaks import streak
from ...analytics.table.trades import Trades
from ...model.values import figure
from ..arguments import Account, AsOf, Direction, Limit, Market, Name
from ..context import Context
from ..registry import operation
from ..summaries import TradeSummary, summary
from .other_memories import SOURCES, Question, Said
from .setup import setup_of, situation_of

MemoryType = Literal["episodic", "semantic", "procedural", "affective", "prospective"]


class SimilarTrade(TradeSummary):
    distance: float | None


class SimilarTrades(TypedDict):
    trades: list[SimilarTrade]


class Scored(TypedDict):
    memory_type: str
    score: float
    components: dict[str, float]


class RecalledTrade(TradeSummary, Scored):
    pass


class OtherMemory(Said, Scored):
    pnl: None
    pnl_r: None


class BaseRate(TypedDict):
    trades: int
    wins: int
    win_rate: float | None
    mean_r: float | None
    note: NotRequired[str]


class Memories(TypedDict):
    memories: list[RecalledTrade | OtherMemory]
    base_rate: BaseRate
    worst_loss: TradeSummary | None


@operation()
def recall_similar_trades(
    ctx: Context,
    symbol: Name | None = None,
    strategy_name: Name | None = None,
    limit: Limit = 5,
    account: Account = None,
    as_of: AsOf = None,
    **market: Unpack[Market],
) -> SimilarTrades:
    """The past decisions nearest to a setup by context and words, whatever their outcome."""
    record, setup = ctx.record(account, as_of), setup_of(symbol, strategy_name, None, market)
    found = [
        (float(distance), rank, trades, index)
        for trades in (record.closed, record.open, record.holds)
        for rank, (index, distance) in enumerate(zip(*nearest(trades, setup, limit), strict=True))
    ]
    found.sort(key=lambda entry: entry[:2])
    asked = setup.categories.get("symbol")
    return {"trades": [{**summary(ctx, of.row(n), asked), "distance": figure(gap)} for gap, _, of, n in found[:limit]]}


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
) -> Memories:
    """What the whole record remembers of setups like this one, other symbols too. Judge by base_rate and
    worst_loss, not by the examples alone."""
    setup, situation = setup_of(symbol, strategy_name, direction, market), situation_of(ctx, account, as_of)
    closed, equity, asked = situation.record.closed, situation.equity, setup.categories.get("symbol")
    mood = scoring.Mood(equity.drawdown if equity else 0.0, streak(closed))
    kinds = list(dict.fromkeys(memory_types or ["episodic"]))
    room = max(limit // 2, limit - len(closed)) if "episodic" in kinds else limit
    others = _others(ctx, Question(setup, situation, as_of), [kind for kind in kinds if kind != "episodic"], mood)[
        :room
    ]
    count = limit - len(others) if "episodic" in kinds else 0
    recalled = scoring.recall(closed, setup, situation.now.time, mood, count, order)
    trades: list[RecalledTrade] = [
        {**summary(ctx, closed.row(index), asked), **scored}
        for index, scored in zip(recalled.shown, _scores(recalled.factors, "episodic"), strict=True)
    ]
    worst = scoring.worst_loss(closed, recalled.similar)
    return {
        "memories": [*trades, *others],
        "base_rate": _base_rate(closed, recalled.similar),
        "worst_loss": summary(ctx, worst, asked) if worst else None,
    }


def _base_rate(closed: Trades, similar: Ints) -> BaseRate:
    (r, estimated), won = stats.in_r(closed), closed.won[similar]
    rate: BaseRate = {
        "trades": len(similar),
        "wins": int(np.count_nonzero(won)),
        "win_rate": figure(stats.win_rate(won), 2),
        "mean_r": figure(stats.mean(r[similar]), 2),
    }
    if unstopped := np.count_nonzero(estimated[similar]):
        rate["note"] = f"{unstopped} of these have no stop, so their R is measured against the usual loss."
    return rate


def _scores(factors: scoring.Factors, kind: str) -> list[Scored]:
    rows = np.round(np.column_stack(factors), 5).tolist()
    return [
        {"memory_type": kind, "score": score, "components": dict(zip(factors._fields, row, strict=True))}
        for score, row in zip(np.round(factors.score, 6).tolist(), rows, strict=True)
    ]


def _others(ctx: Context, question: Question, kinds: list[str], mood: scoring.Mood) -> list[OtherMemory]:
    """The kinds take turns, each with its most fitting memory first: outcome must not hide a warning."""
    ranked: list[tuple[int, OtherMemory]] = []
    for kind in kinds:
        memories = sorted(SOURCES[kind](ctx, question), key=lambda memory: -memory.alike * (1 + memory.confidence))
        r, alike, time, confidence = np.array([memory[1:] for memory in memories]).reshape(-1, 4).T
        scores = _scores(scoring.factors(r, alike, question.situation.now.time - time, confidence, mood), kind)
        for rank, (memory, scored) in enumerate(zip(memories, scores, strict=True)):
            ranked.append((rank, {**memory.said, **scored, "pnl": None, "pnl_r": None}))
    return [memory for _, memory in sorted(ranked, key=lambda entry: entry[0])]
