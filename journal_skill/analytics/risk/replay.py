"""Each past trade, scaled by the advice from just before its entry."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...model.row import Row
from ...model.rules.rule import Rule
from ..patterns.measure import measured
from ..patterns.significance import beyond_luck
from ..recall.similarity import Setup
from ..table import stats
from ..table.labels import Floats
from ..table.positions import outcomes, positions
from ..table.record import Record
from ..table.trades import Trades
from .advice import Adviser
from .past import situations
from .proposal import Proposal

REFIT = 200
"""The edge is learned anew once the record has grown by one part in this many."""
KNOWN_AT_ENTRY = ("regime", "session", "atr_d1", "rsi", "bollinger_position", "volatility")
"""The user's own properties, such as `mistake`, may have been written with hindsight."""


class Walk(NamedTuple):
    advised: Floats
    by_edge_alone: Floats


def walk(
    record: Record,
    trades: Trades,
    entries: Floats,
    rules_at: Callable[[float], Sequence[Rule]],
    step: Callable[[int], None],
) -> Walk:
    """`entries` gives each trade the time of its position's first entry."""
    found, memory = Walk(np.zeros(len(trades)), np.zeros(len(trades))), trades[:0]
    moments, codes = np.unique(entries, return_inverse=True)
    done = 0
    for tickets, situation in zip(stats.split(codes, len(moments)), situations(record, moments - 1e-3), strict=True):
        step(done)
        done += len(tickets)
        if abs(situation.evidence_count - len(memory)) > len(memory) // REFIT:
            memory = situation.record.evidence
        adviser, rules = Adviser(situation), rules_at(situation.now.time)
        for index in tickets.tolist():
            advice = adviser.advise(_proposal(trades.row(index)), rules, memory)
            found.advised[index], found.by_edge_alone[index] = advice.size, advice.sized.share
    return found


def _proposal(row: Row) -> Proposal:
    known: dict[str, object] = {name: row.properties.get(name) for name in KNOWN_AT_ENTRY}
    known |= {"symbol": row.symbol, "strategy": row.strategy, "direction": row.direction}
    return Proposal(Setup.of(known | {"agent": row.agent, "confidence": row.confidence}), row.entry_price, row.quantity)


def verdict_lines(record: Record, trades: Trades, sizes: Floats) -> list[str]:
    """Any smaller size helps a loser and costs a winner, so the choice of trades is judged apart from that."""
    pnl, average = trades.pnl, sizes.mean()
    actual, advised = stats.totals(trades, pnl), stats.totals(trades, sizes * pnl)
    lines = [
        f"Following the advice would have {'gained' if advised[name] >= total else 'cost'} you "
        f"{abs(advised[name] - total):,.2f} {name}: {advised[name]:+,.2f} instead of {total:+,.2f}."
        for name, total in actual.items()
    ]
    values, unit = measured(record, trades)
    picked = positions(trades).total((sizes - average) * (values - values.mean()))
    gain, real = picked.sum(), beyond_luck(picked, outcomes(trades).days)
    lines.append(
        f"It took {average:.0%} of your size on average. Against that size on every trade, its choices "
        f"{'gained' if gain >= 0 else 'cost'} {unit.size(gain)}, which is "
        f"{'more than luck usually gives' if real else 'within what luck gives'}."
    )
    return lines
