"""What open positions are worth, as replies show it."""

import math

import numpy as np

from ...analytics.prices.misfit import Unused
from ...analytics.prices.valuation import Valuation, Value
from ...analytics.risk.open_risk import Holdings
from ...model.values import money
from ..context import Context
from .replies import Valued


def valued(ctx: Context, held: Holdings, which: list[int], as_of: str | None) -> list[Valued]:
    """`which` are indices into `held.trades`. A position is valued only if each of its legs is."""
    valuation = Valuation(held, ctx.prices(as_of))
    return [_shown(ctx, [valuation.of(page) for page in np.flatnonzero(held.owner == at).tolist()]) for at in which]


def _shown(ctx: Context, legs: list[Value | Unused | None]) -> Valued:
    if not any(legs):
        return {}
    if len(values := [leg for leg in legs if isinstance(leg, Value)]) < len(legs):
        why = next((leg.why for leg in legs if isinstance(leg, Unused)), "Some of its legs have no bars.")
        return {"unrealised_pnl": None, "price_note": why}
    total, time = sum(value.unrealised for value in values), min(value.quote.time for value in values)
    shown: Valued = {"unrealised_pnl": money(total), "price_time": ctx.clock_text(time)}
    if len(values) == 1:
        shown["price"] = money(values[0].quote.price)
    if math.isnan(total):
        shown["price_note"] = "Its value needs the quantity, and the multiplier: what a move of 1 is worth."
    return shown
