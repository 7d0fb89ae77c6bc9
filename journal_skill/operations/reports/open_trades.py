"""Open trades as replies show them: what is still held, what it can lose, and what would prove it wrong."""

import math
from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import Literal, NotRequired, TypedDict

import numpy as np

from ...analytics.risk.open_risk import Holdings
from ...model.row import Row
from ...model.values import money
from ..advice.theses import Thesis, thesis_of_trade
from ..context import Context
from ..prices.replies import Valued
from ..summaries import ShownLeg, shown_legs

MOST_EXPIRED = 20


class ExpiredOption(TypedDict):
    memory_id: str
    symbol: str
    expiry: date | None


class Expired(TypedDict):
    expired: NotRequired[list[ExpiredOption]]
    expired_note: NotRequired[str]


class Held(Valued):
    still_held: float | None
    stop_price: float | None
    """Where it now stands."""
    target_price: float | None
    at_risk: float | None
    """In the trade's currency. Null where it is not known, or has no bound."""
    risk: NotRequired[Literal["unlimited", "largest possible loss"]]
    account: NotRequired[str]
    realised_pnl: NotRequired[float | None]
    thesis: NotRequired[str]
    wrong_if: NotRequired[str]
    position: NotRequired[list[ShownLeg]]


def expired(held: Holdings) -> Expired:
    if not len(held.expired):
        return {}
    note = (
        f"Options past their expiry with no closing row: {len(held.expired)}. They are not open risk, and have "
        "no result yet. Import the statement, record each exit, or close the worthless ones with edit_trades."
    )
    rows = held.expired[-MOST_EXPIRED:].rows()
    listed: list[ExpiredOption] = [{"memory_id": r.id, "symbol": r.symbol, "expiry": r.instrument.expiry} for r in rows]
    return {"expired": listed, "expired_note": note}


def held_in(ctx: Context, held: Holdings, which: Iterable[int], as_of: str | None) -> list[Held]:
    """`which` are indices into `held.trades`."""
    thesis = cache(lambda link, symbol: thesis_of_trade(ctx, link, symbol, as_of))
    rows = {index: held.trades.row(index) for index in which}
    shown = [_held(held, index, row, thesis(row.thesis, row.underlying)) for index, row in rows.items()]
    if shown and ctx.has_prices:
        from ..prices.values import valued

        return [{**each, **value} for each, value in zip(shown, valued(ctx, held, list(rows), as_of), strict=True)]
    return shown


def _held(held: Holdings, index: int, row: Row, thesis: Thesis | None) -> Held:
    pages, risk = np.flatnonzero(held.owner == index), float(held.risk[index])
    alone = len(pages) == 1
    shown: Held = {
        "still_held": money(held.quantities[index]),
        "stop_price": money(held.stops[pages[0]]) if alone else None,
        "target_price": held.pages.row(pages[0]).target_price if alone else None,
        "at_risk": money(risk),
    }
    if index in held.largest_losses:
        shown["risk"] = "unlimited" if math.isinf(risk) else "largest possible loss"
    if row.account:
        shown["account"] = row.account
    if realised := held.realised[index]:
        shown["realised_pnl"] = money(realised)
    if thesis:
        shown["thesis"] = thesis["path"]
    if thesis and "wrong_if" in thesis:
        shown["wrong_if"] = thesis["wrong_if"]
    if row.legs:
        shown["position"] = shown_legs(held.record.as_they_stood(held.record.legs(held.trades, index)))
    return shown
