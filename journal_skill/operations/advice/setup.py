"""The trade that a call asks about."""

from ...analytics.recall.similarity import Setup
from ...model.row import NUMERIC
from ...model.trade import PROPERTIES
from ..arguments import Market, page_names


def setup_of(symbol: str | None, strategy: str | None, direction: str | None, market: Market) -> Setup:
    named = {"symbol": symbol and symbol.lstrip("$"), "strategy": strategy, "direction": direction}
    given = page_names(market)
    for name, value in given.items():  # as on a page, a property of the user's that spells a number is one
        if name not in PROPERTIES and isinstance(value, str) and NUMERIC.fullmatch(value):
            given[name] = float(value)
    given |= {name: value for name, value in named.items() if value}
    return Setup.of(given, market.get("market_context", ""))
