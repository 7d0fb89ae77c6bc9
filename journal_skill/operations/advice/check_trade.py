"""The one call before a trade."""

from dataclasses import replace
from datetime import date
from typing import Annotated, NotRequired, TypedDict, Unpack

from ...analytics.edge.sizing import FEWEST, Sizing
from ...analytics.recall.scoring import precedents
from ...analytics.recall.similarity import Setup
from ...analytics.risk.advice import Adviser, Verdict
from ...analytics.risk.allowance import order_within_rules
from ...analytics.risk.order import Order, cautions
from ...analytics.risk.proposal import Proposal
from ...analytics.risk.situation import Situation
from ...analytics.risk.ticket import Ticket, as_contract
from ...analytics.risk.two_balances import by_smaller_balance
from ...model.consistency import contradiction
from ...model.instruments.currencies import currency_code
from ...model.instruments.instrument import instrument
from ...model.row import Row
from ...model.rules.rule import Rule
from ...model.trade import DIRECTIONS
from ...model.values import figure, money
from ..accounts.standing import rule_notes, shown_limits
from ..arguments import Account, AsOf, Direction, Market, Name, Number, Positive, Share
from ..context import Context
from ..registry import operation
from ..reports.open_trades import Expired, expired
from ..routine.playbooks import WithChecklist, against_playbook, checklist
from ..summaries import TradeSummary, summary
from .adjustments import in_force
from .plans import active_plans
from .setup import setup_of, situation_of
from .theses import Thesis, thesis_of_trade

SIMILAR = 3
MOST_HELD = 3


class Risk(TypedDict):
    amount: float | None
    currency: str


class ShownEdge(TypedDict):
    expectancy_r: float | None
    interval: list[float | None]
    trades: int
    pooled_trades: int


class Quantity(TypedDict):
    quantity: float | None
    risk: NotRequired[Risk]


class TradeCheck(Quantity, Expired, WithChecklist):
    verdict: Verdict
    reasons: list[str]
    size_multiplier: float
    kelly_fraction: float | None
    edge: ShownEdge
    limits_left: dict[str, float | None]
    similar_trades: list[TradeSummary]
    worst_loss: TradeSummary | None
    thesis: Thesis | None


@operation()
def check_trade(
    ctx: Context,
    symbol: Name,
    strategy_name: Name | None = None,
    direction: Direction | None = None,
    entry_price: Number | None = None,
    stop_price: Number | None = None,
    lot_size: Annotated[Positive | None, "The size in mind"] = None,
    multiplier: Annotated[Positive | None, "Money per point per lot"] = None,
    currency: Annotated[Name | None, "Of its prices"] = None,
    confidence: Share | None = None,
    agent: Annotated[Name | None, "Who asks"] = None,
    account: Account = None,
    as_of: AsOf = None,
    **market: Unpack[Market],
) -> TradeCheck:
    """Call before every trade: go, reduce or skip, and why, from the record's edge, risk limits, plans and
    adjustments. size_multiplier is the share of the risk per trade to take; with entry and stop, quantity."""
    distance, direction = _stop(entry_price, stop_price, direction)
    asked = setup_of(symbol, strategy_name, direction, market)
    situation, of_the_balance = by_smaller_balance(situation_of(ctx, account, as_of))
    symbol, evidence = asked.symbol or symbol, situation.record.evidence
    rules: list[Rule] = [*in_force(ctx, as_of), *active_plans(ctx, as_of)]
    proposal = Proposal(_asked_by(asked, agent, confidence), entry_price, lot_size)
    advice = Adviser(situation).advise(proposal, rules, evidence)
    premium = None if distance else _premium(symbol, direction, entry_price)
    ticket = Ticket(
        symbol, entry_price, distance or premium, lot_size, multiplier, currency and currency_code(currency)
    )
    sized = order_within_rules(situation, as_contract(situation, ticket), advice.size, advice.before_accounts)
    thesis, checked = thesis_of_trade(ctx, None, symbol, as_of), checklist(ctx, situation, proposal, stop_price)
    nearest, worst = precedents(situation.record.closed, asked, advice.sized.about, SIMILAR, FEWEST)
    return {
        "verdict": advice.verdict(lot_size, sized),
        "reasons": [
            *of_the_balance,
            *advice.reasons(ctx.zone, sized),
            *_of_the_order(situation, sized, asked),
            *(["With no stop_price, the risk is the whole premium."] if premium and sized.quantity is not None else []),
            *rule_notes(ctx, situation),
            *_against(thesis, direction),
            *against_playbook(checked),
        ],
        "size_multiplier": advice.size,
        **_quantity(sized),
        "kelly_fraction": figure(advice.sized.kelly, 5),
        "edge": _edge(advice.sized),
        "limits_left": {name: limit["left"] for name, limit in shown_limits(situation, advice.standing).items()},
        "similar_trades": [summary(ctx, row, asked.categories.get("symbol")) for row in nearest],
        "worst_loss": summary(ctx, worst, asked.categories.get("symbol")) if worst else None,
        "thesis": thesis,
        **checked,
        **expired(situation.holdings),
    }


def _quantity(sized: Order) -> Quantity:
    if sized.budget is None:
        return {"quantity": None}
    amount = figure(sized.budget, 8 if sized.budget < 1 else 2)
    return {"quantity": money(sized.quantity), "risk": {"amount": amount, "currency": sized.currency}}


def _stop(entry: float | None, stop: float | None, direction: str | None) -> tuple[float | None, str | None]:
    """How far away it is, and the direction, which it implies."""
    if entry is None or stop is None:
        return None, direction
    direction = direction or ("long" if stop < entry else "short")
    if entry == stop or (stop < entry) != (direction == "long"):
        raise contradiction(f"A {direction} at {entry:.12g} cannot have its stop at {stop:.12g}. Correct one.")
    return abs(entry - stop), direction


def _premium(symbol: str, direction: str | None, entry: float | None) -> float | None:
    """All that a bought option can lose."""
    return entry if direction == "long" and entry and entry > 0 and instrument(symbol).option else None


def _asked_by(setup: Setup, agent: str | None, confidence: float | None) -> Setup:
    return replace(
        setup,
        categories={**setup.categories, **({"agent": agent} if agent else {})},
        numbers={**setup.numbers, **({} if confidence is None else {"confidence": confidence})},
    )


def _edge(sized: Sizing) -> ShownEdge:
    return {
        "expectancy_r": figure(sized.edge.mean, 3),
        "interval": [figure(end, 3) for end in sized.edge.interval],
        "trades": int(sized.own.sum()),
        "pooled_trades": len(sized.own),
    }


def _of_the_order(situation: Situation, sized: Order, asked: Setup) -> list[str]:
    if situation.equity is None:
        return sized.notes
    underlying, said = asked.categories.get("symbol"), list(sized.notes)
    if len(situation.holdings.trades) and len(held := situation.holdings.trades.where(symbol=underlying)):
        latest = ", ".join(map(_position, held[-MOST_HELD:].rows()))
        said.append(f"Already open in {underlying}: {latest}{' and more' * (len(held) > MOST_HELD)}.")
    return [*said, *cautions(situation, situation.equity)]


def _position(row: Row) -> str:
    return " ".join(filter(None, (row.direction, row.symbol, f"since {date.fromordinal(row.entry_day)}")))


def _against(thesis: Thesis | None, direction: str | None) -> list[str]:
    believed = thesis.get("direction", "") if thesis else ""
    against = direction and DIRECTIONS.get(believed.lower(), direction) != direction
    return [f"This goes against your thesis, which is {believed}."] if against else []
