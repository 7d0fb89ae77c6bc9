"""The trade that a call asks about, and the situation that it is asked in."""

from collections.abc import Sequence

from ...analytics.recall.similarity import Setup
from ...analytics.risk.proposal import Proposal, own_facts
from ...analytics.risk.situation import Situation
from ...model.row import NUMERIC
from ...model.rules.condition import Facts
from ...model.rules.facts import FROM_RECORD
from ...model.rules.rule import Rule
from ...model.trade import PROPERTIES
from ..arguments import Market, page_names
from ..context import Context


def setup_of(symbol: str | None, strategy: str | None, direction: str | None, market: Market) -> Setup:
    named = {"symbol": symbol and symbol.lstrip("$"), "strategy": strategy, "direction": direction}
    given = page_names(market)
    for name, value in given.items():  # as on a page, a property of the user's that spells a number is one
        if name not in PROPERTIES and isinstance(value, str) and NUMERIC.fullmatch(value):
            given[name] = float(value)
    given |= {name: value for name, value in named.items() if value}
    return Setup.of(given, market.get("market_context", ""))


def situation_of(ctx: Context, account: str | None, as_of: str | None) -> Situation:
    record = ctx.record(account, as_of)
    return Situation(record, ctx.cutoff(as_of), ctx.everything().account.names if record.finances.ruled else ())


def facts_for(ctx: Context, rules: Sequence[Rule], proposal: Proposal, account: str | None, as_of: str | None) -> Facts:
    """The trades are loaded only if a rule asks about them."""
    if wanted := {name for rule in rules for name in rule.fields if name in FROM_RECORD}:
        return situation_of(ctx, account, as_of).facts(proposal, wanted)
    return own_facts(proposal, ctx.cutoff(as_of), ctx.finances(), account)
