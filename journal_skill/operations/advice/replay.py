"""What following check_trade would have changed."""

from datetime import datetime
from typing import get_args

import numpy as np

from ...analytics.recall.similarity import Setup
from ...analytics.table import stats
from ...analytics.table.columns import Floats
from ...analytics.table.positions import positions
from ...analytics.table.trades import Trades
from ...model.values import figure, money
from ..arguments import Account, AsOf, Since, Until
from ..context import Context
from ..registry import Reply, operation
from ..reports.performance import period
from .advise import Verdict, advise

LATEST = 2000
REFIT = 200
"""The edge is learned anew once the record has grown by one part in this many."""
KNOWN_AT_ENTRY = (
    *("symbol", "strategy", "direction", "agent", "regime", "session"),
    *("atr_d1", "rsi", "bollinger_position", "volatility", "confidence"),
)
"""The user's own properties, such as `mistake`, may have been written with hindsight."""


@operation(mcp=False)
def replay(
    ctx: Context, since: Since = None, until: Until = None, account: Account = None, as_of: AsOf = None
) -> Reply:
    """What following check_trade would have changed, for better or worse. Each past trade is scaled by the
    advice from just before its entry. Without since, the latest 2,000."""
    start, end = period(ctx, since, until)
    closed = ctx.record(account, as_of).closed
    held = positions(closed)
    began = closed.number("_began")[held.first]
    chosen = np.flatnonzero((began >= start) & (began <= end))
    walked = chosen if since else chosen[-LATEST:]
    if not len(walked):
        return {"trades": 0, "summary": ["There are no closed trades to replay."]}
    tickets = np.isin(held.codes, walked)
    trades, r = closed[tickets], stats.results(closed).r[tickets]
    sizes, allowed = _walk(ctx, trades, began[held.codes[tickets]], account)
    verdicts = dict(zip(get_args(Verdict), (sizes >= 1, (sizes > 0) & (sizes < 1), sizes == 0), strict=True))
    summary = _summary(trades, r, sizes)
    if len(walked) < len(chosen):
        summary.append(f"These are the latest {LATEST:,} of {len(chosen):,} positions. Give since for more.")
    if unknown := np.count_nonzero(np.isnan(trades.number("opened"))):
        summary.append(f"{unknown} trades have no time of entry, and were judged just before their close.")
    if estimated := np.count_nonzero(stats.results(closed).estimated[tickets]):
        summary.append(f"{estimated} trades have no stop, so their R is measured against your usual loss.")
    return {
        "summary": summary,
        "trades": len(trades),
        "actual": _outcome(trades, r, np.ones(len(trades))),
        "advised": _outcome(trades, r, sizes),
        "advised_by_edge_alone": _outcome(trades, r, allowed),
        "same_average_size": _outcome(trades, r, np.full(len(trades), sizes.mean())),
        "verdicts": {
            name: {"trades": np.count_nonzero(given), "mean_r": figure(stats.mean(r[given]), 2)}
            for name, given in verdicts.items()
        },
    }


def _walk(ctx: Context, trades: Trades, entries: Floats, account: str | None) -> tuple[Floats, Floats]:
    """For each trade, the size that was advised, and the size that the edge alone allowed."""
    sizes, allowed, memory = np.zeros(len(trades)), np.zeros(len(trades)), trades[:0]
    for done, index in enumerate(np.argsort(entries, kind="stable")):
        ctx.progress("Replaying trades", done, len(trades))
        row = trades.row(index)
        before = datetime.fromtimestamp(entries[index] - 1e-3, ctx.zone).isoformat()
        known = ctx.record(account, before).closed
        if len(known) > len(memory) + len(memory) // REFIT:
            memory = known
        setup = Setup.of({name: row[name] for name in KNOWN_AT_ENTRY if name in row})
        advice = advise(ctx, setup, row.get("entry_price"), account, before, memory)
        sizes[index], allowed[index] = advice.size, advice.sized.share
    return sizes, allowed


def _outcome(trades: Trades, r: Floats, sizes: Floats) -> Reply:
    totals = stats.totals(trades, sizes * trades.number("pnl"))
    return {
        "totals": {name: money(total if abs(total) < 1 else round(total, 2)) for name, total in totals.items()},
        "total_r": figure(float(sizes @ r), 2),
        "max_drawdown_r": figure(stats.max_drawdown(sizes * r), 2),
    }


def _summary(trades: Trades, r: Floats, sizes: Floats) -> list[str]:
    """Any smaller size helps a loser and costs a winner, so the choice of trades is judged apart from that."""
    pnl, average = trades.number("pnl"), sizes.mean()
    actual, advised = stats.totals(trades, pnl), stats.totals(trades, sizes * pnl)
    lines = [
        f"Following the advice would have {'gained' if advised[name] >= total else 'cost'} you "
        f"{abs(advised[name] - total):,.2f} {name}: {advised[name]:+,.2f} instead of {total:+,.2f}."
        for name, total in actual.items()
    ]
    # In money where it is all one currency, so that this agrees with the line above.
    values, unit = (pnl, f" {next(iter(actual))}") if len(actual) == 1 and not np.isnan(pnl).any() else (r, "R")
    picked = positions(trades).total((sizes - average) * (values - values.mean()))
    gain, luck = picked.sum(), 2 * np.sqrt(picked @ picked)
    lines.append(
        f"It took {average:.0%} of your size on average. Against that size on every trade, its choices "
        f"{'gained' if gain >= 0 else 'cost'} {abs(gain):,.2f}{unit}, which is "
        f"{'more than luck usually gives' if abs(gain) > luck + 1e-9 else 'within what luck gives'}."
    )
    return lines
