"""The range of the next trades."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from ...analytics.performance.results import Results
from ...analytics.scenarios.forecast import AHEAD, FEWEST, outlook, past_results, paths
from ...analytics.table.record import Record
from ...analytics.wording import amounts, counted
from ...model.values import figure
from ..accounts.chances import Chances, chances
from ..arguments import Account, AsOf, Positive
from ..context import Context
from ..registry import operation
from ..summaries import cents

SURE_FROM = 50
"""Closed trades, from which the interval has been measured."""


class Forecast(Chances):
    summary: list[str]
    trades: int
    based_on: int
    currency: str
    interval: list[float | None] | None
    median: float | None
    drawdown: float | None
    chance_of_loss: float | None


@operation()
def forecast(
    ctx: Context,
    trades: Annotated[int, Field(ge=1, le=1000)] = AHEAD,
    size_factor: Positive = 1,
    account: Account = None,
    as_of: AsOf = None,
) -> Forecast:
    """The next trades' total (90% interval), and the drawdown passed one time in ten."""
    record, currency = ctx.record(account, as_of), ctx.settings.base_currency
    past = past_results(record)
    futures = size_factor * paths(past, trades) if len(past) >= FEWEST else None
    found = None if futures is None else outlook(futures)
    odds, said = chances(record, ctx.cutoff(as_of), futures)
    too_few = f"A forecast needs {FEWEST} closed trades with a result in money, and you have {len(past)}."
    return {
        "summary": [found.in_words(trades, currency) if found else too_few, *said, *_basis(record, len(past), trades)],
        "trades": trades,
        "based_on": len(past),
        "currency": currency,
        "interval": [cents(found.low), cents(found.high)] if found else None,
        "median": cents(found.middle) if found else None,
        "drawdown": cents(found.drawdown) if found else None,
        "chance_of_loss": figure(found.chance_of_loss, 2) if found else None,
        **odds,
    }


def _basis(record: Record, known: int, trades: int) -> Iterator[str]:
    if known >= FEWEST:
        yield f"It is drawn from your {known:,} closed trades, the latest most. A loss unlike any of them is not in it."
        if known < max(SURE_FROM, trades):
            yield "That is a short record for this, so the range may be too narrow."
        if len(record.open):
            yield f"It does not know what is won or lost so far on {counted(len(record.open), 'open trade')}."
    if unrated := Results.of(record).converted.unrated:
        yield f"It leaves out {amounts(unrated)}. Add a rate to journal/rates.md."
    elif known < len(record.closed):
        yield f"It leaves out {counted(len(record.closed) - known, 'trade')} with no pnl."
