"""The size that evidence, limits, habits and rules allow a setup, with the reasons in words."""

import math
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Literal, NamedTuple

from ...model.rules.rule import Effect, Rule
from ..edge.explaining import TRIAL, explain
from ..edge.sizing import LEAST, Sizing, sizing
from ..performance.equity import Equity
from ..recall.similarity import Setup
from ..table.trades import Trades
from . import limits
from .allowance import Allowance, allowances
from .order import Order
from .proposal import Proposal
from .situation import Situation

Verdict = Literal["go", "reduce", "skip"]
ROOMS = {"max_open_risk_pct": "open risk", "max_daily_loss_pct": "today's loss", "max_drawdown_pct": "drawdown"}


class Advice(NamedTuple):
    setup: Setup
    """With the time of day and the weekday."""
    sized: Sizing
    size: float
    effects: list[Effect]
    """What limits, habits, plans and adjustments have to say, the strictest first."""
    standing: limits.Standing
    before_accounts: float
    """`size`, without the accounts' rules in money."""

    def verdict(self, asked: float | None, ordered: Order) -> Verdict:
        """Against the size that was `asked` for, where that can be judged, and else against full size."""
        if not self.size:
            return "skip"
        if asked and ordered.most is not None:
            return "go" if asked <= ordered.most * (1 + 1e-9) else "reduce"
        return "go" if self.size >= 1 and ordered.quantity != 0 else "reduce"

    def reasons(self, zone: tzinfo, ordered: Order) -> list[str]:
        """What stops the trade comes first. What the order goes on to say in full is left to it."""
        stops = [effect.reason for effect in self.effects if not effect.factor]
        others = [effect.reason for effect in self.effects if effect.factor]
        others = [said for said in others if not any(note.startswith(said[:-1]) for note in ordered.notes)]
        evidence = [said for said in explain(self.sized, self.setup, zone) if self.size or said != TRIAL]
        return [*stops[:6], *evidence, *others[:6]]


class Adviser:
    """For one moment. What holds whatever the setup is worked out once."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._risk_pct = situation, situation.record.limits.risk_per_trade_pct
        self._standing, allowed = limits.standing(situation), allowances(situation)
        self._caps = [*_limits(self._standing, self._risk_pct, situation.equity), *of_accounts(situation, allowed)]
        self._in_money = [Effect(each.share, f"{each.in_words}.") for each in allowed if 0 < each.share < 1]
        self._revenge = list(_revenge(situation))

    def advise(self, proposal: Proposal, rules: Sequence[Rule], memory: Trades) -> Advice:
        """`memory` is the trades that the edge is learned from."""
        situation, caps = self._situation, self._caps
        setup = situation.timed(proposal.setup)
        sized = sizing(memory, setup, self._risk_pct, situation.now.time)
        factors = [*_rules(situation, proposal, rules), *self._revenge]
        wanted = sized.share * math.prod(effect.factor for effect in factors)
        effects = [*(cap for cap in caps if cap.factor < wanted or not cap.factor), *self._in_money, *factors]
        effects.sort(key=lambda effect: effect.factor)
        size = _capped(wanted, [*caps, *self._in_money])
        return Advice(setup, sized, size, effects, self._standing, _capped(wanted, caps))


def _capped(wanted: float, caps: Sequence[Effect]) -> float:
    return math.floor(100 * min([wanted, *(cap.factor for cap in caps)]) + 1e-9) / 100


def of_accounts(situation: Situation, allowed: Sequence[Allowance]) -> Iterator[Effect]:
    """Asked of the whole journal, each account's percentages hold too."""
    for each in allowed:
        yield from (Effect(0.0, why) for why in each.stops())
        if (own := each.situation) is not situation:
            for cap in _limits(limits.standing(own), own.record.limits.risk_per_trade_pct, own.equity):
                yield Effect(cap.factor, f"{each.rooms.account}: {cap.reason}")


def _rules(situation: Situation, proposal: Proposal, rules: Sequence[Rule]) -> list[Effect]:
    if not rules:
        return []
    facts = situation.facts(proposal, {name for rule in rules for name in rule.fields})
    return [effect for rule in rules if (effect := rule.effect(facts))]


def _revenge(situation: Situation) -> Iterator[Effect]:
    if episode := situation.revenge:
        named = ", ".join(episode.trades.ids()[:8])
        yield Effect(0.0, f"Revenge trading today: {episode.text} ({named}). Stop until tomorrow.")


def _limits(standing: limits.Standing, risk_pct: float, equity: Equity | None) -> Iterator[Effect]:
    if equity and equity.current <= 0:
        yield Effect(0.0, "There is no equity left to risk. If money was paid in, use record_transfer.")
    yield from (Effect(0.0, reason) for reason in standing.reached())
    for name, what in ROOMS.items():
        room, left = getattr(standing, name), standing.to_risk(name)
        if left < risk_pct and not room.reached:
            after = ", after the risk that is open" * (left < room.left)
            said = f"Only {left:.2g}% of equity is left under the limit on {what} ({name} is {room.limit:g}){after}."
            yield Effect(left / risk_pct, said + limits.WAY_OUT.get(name, "") * (room.left < LEAST * risk_pct))
