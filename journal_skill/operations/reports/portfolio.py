"""The strategies together: shares of result and risk, correlation, and what is open."""

from typing import TypedDict

import numpy as np

from ...analytics.performance.portfolio import shares_of
from ...analytics.performance.results import Part, Results
from ...analytics.risk.open_risk import Exposure, Holdings
from ...model.values import figure, money

MOST_PAIRS, MOST_EXPOSURES = 6, 10


class Share(TypedDict):
    result: float | None
    risk: float | None


class Correlation(TypedDict):
    strategies: list[str]
    correlation: float | None
    shared_days: int


class OpenExposure(TypedDict):
    symbol: str
    direction: str | None
    currency: str
    quantity: float | None
    risk: float | None
    trades: int
    strategies: list[str]


class Portfolio(TypedDict, total=False):
    currency: str
    days: int
    shares: dict[str, Share]
    correlations: list[Correlation]
    open_exposure: list[OpenExposure]
    open_exposure_note: str


def portfolio(results: Results, strategies: list[tuple[str, Part]], held: Holdings) -> Portfolio:
    reply = _shares(results, strategies)
    if len(held.trades):
        exposures, count = held.exposures(MOST_EXPOSURES)
        reply["open_exposure"] = list(map(_exposure, exposures))
        if count > len(exposures):
            reply["open_exposure_note"] = f"These are {len(exposures)} of {count}."
    return reply


def _shares(results: Results, strategies: list[tuple[str, Part]]) -> Portfolio:
    """In the most traded currency. A lone strategy has no portfolio."""
    exits, groups = results.exits, {name: part.exits for name, part in strategies}
    if len(exits.currency.names) > 1:
        main = exits.currency.matches(exits.currency.most_used(1)[0])
        exits, place = exits[main], np.cumsum(main) - 1
        groups = {name: place[part[main[part]]] for name, part in groups.items() if main[part].any()}
    if len(groups) < 2 or not len(exits):
        return {}
    names, found = list(groups), shares_of(exits, list(groups.values()))
    return {
        "currency": exits.currency.names[0],
        "days": found.days,
        "shares": {
            name: {"result": figure(result, 3), "risk": figure(risk, 3)}
            for name, result, risk in zip(names, found.result_shares, found.risk_shares, strict=True)
        },
        "correlations": [
            {"strategies": [names[a], names[b]], "correlation": figure(value, 2), "shared_days": days}
            for a, b, value, days in found.pairs[:MOST_PAIRS]
        ],
    }


def _exposure(exposure: Exposure) -> OpenExposure:
    """The risk is null where it is not known, or has no bound."""
    first = exposure.trades.row(0)
    return {
        "symbol": first.symbol,
        "direction": first.direction,
        "currency": first.currency,
        "quantity": money(exposure.quantity),
        "risk": money(exposure.risk),
        "trades": len(exposure.trades),
        "strategies": exposure.trades.strategy.names[:5],
    }
