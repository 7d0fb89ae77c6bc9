"""Each thesis beside what followed. `review_theses` and the weekly review both read this."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from ...analytics.performance.results import Results
from ...analytics.risk.open_risk import Holdings, holdings
from ...analytics.table.trades import Trades
from ...analytics.wording import counted
from ...store import checks
from ...store.theses.thesis_lives import Life, lives
from ..context import Context
from ..prices.replies import Valued
from ..prices.values import valued
from ..reports import figures
from ..trades import find_thesis
from . import thesis_conviction
from .thesis_conviction import Meaning
from .thesis_prices import ThesisPrices
from .thesis_trades import Attribution

Reason = Literal[
    "held_after_end", "level_crossed", "target_reached", "date_passed", "newer_source", "no_verdict", "unreadable"
]
REASONS = get_args(Reason)
"""The most pressing first."""


class Look(NamedTuple):
    reason: Reason
    why: str


class Reviewed(NamedTuple):
    life: Life
    results: Results
    held: Trades
    unlinked: int
    """Of its trades, those that are its own by their symbol and time, and not by a link."""
    prices: ThesisPrices
    looks: list[Look]

    @property
    def net(self) -> float | None:
        """Not known if none of its trades has a result in money, or one has no rate."""
        unpriced = not len(self.results.exits) and len(self.results.closed)
        return None if unpriced else figures.net(self.results)

    @property
    def reasons(self) -> list[Reason]:
        return list(dict.fromkeys(look.reason for look in self.looks))

    @property
    def why(self) -> str:
        return " ".join(look.why for look in self.looks[:4])


class ThesisReview:
    def __init__(self, ctx: Context, account: str | None, as_of: str | None) -> None:
        self._ctx, self._as_of, self._record = ctx, as_of, ctx.record(account, as_of)
        self._today = ctx.moment(as_of).date()
        present = [path for path in find_thesis.present(ctx.store.index) if path.endswith(".md")]
        every = lives(ctx.store, present, ctx.now)
        if as_of:
            every = [then for life in every if (then := life.as_of(ctx.moment(as_of))).versions]
        self._attribution = Attribution(ctx.store, every, self._record.trades)

    @cached_property
    def theses(self) -> list[Reviewed]:
        """The most pressing first, then the live ones, each with the newest first."""
        ctx, attribution, results = self._ctx, self._attribution, Results.of(self._record)
        held = self._holdings.trades
        of_results, of_held = attribution.of(results.trades), attribution.of(held)
        prices = ctx.prices(self._as_of) if ctx.has_prices else None
        found = [
            self._reviewed(
                life, results.only(results.part(of_results == n)), held[of_held == n], ThesisPrices(life, prices)
            )
            for n, life in enumerate(attribution.lives)
            if not life.deleted
        ]
        return sorted(found, key=_place)

    def valued(self, trades: Trades) -> list[Valued]:
        """Of some open positions."""
        if not (len(trades) and self._ctx.has_prices):
            return [{} for _ in range(len(trades))]
        return valued(self._ctx, self._holdings, self._holdings.trades.index_of(trades.slots).tolist(), self._as_of)

    def results_of(self, theses: list[Reviewed]) -> Results:
        results = Results.of(self._record)
        slots = [slot for each in theses for slot in each.results.trades.slots.tolist()]
        return results.only(results.part(np.isin(results.trades.slots, slots)))

    def conviction(self) -> Meaning:
        return thesis_conviction.of_conviction(self._record.evidence, self._attribution)

    def confidence(self) -> Meaning:
        return thesis_conviction.of_confidence(self._record.evidence)

    def _reviewed(self, life: Life, results: Results, held: Trades, prices: ThesisPrices) -> Reviewed:
        unlinked = sum(int(np.count_nonzero(~trades.labels("thesis").known)) for trades in (results.closed, held))
        looks = [*(_of_ended(life, held) if life.latest.ended else self._of_live(life, prices))]
        looks += [Look("unreadable", problem) for problem in life.latest.problems]
        return Reviewed(life, results, held, unlinked, prices, looks)

    def _of_live(self, life: Life, prices: ThesisPrices) -> Iterator[Look]:
        for level, how in prices.crossed():
            yield Look("target_reached" if level.is_target else "level_crossed", how)
        written = life.written.astimezone(self._ctx.zone).date()
        ahead_then = [day for day in life.latest.deadlines if day >= written]
        named = [life.latest.review_by] if life.latest.review_by else ahead_then
        if passed := [day for day in named if day < self._today]:
            yield Look("date_passed", f"It named {max(passed)}, which has passed. End it, or set a later review_by.")
        if why := self._stale.get(life.path):
            yield Look("newer_source", why)

    @cached_property
    def _holdings(self) -> Holdings:
        return holdings(self._record, self._ctx.cutoff(self._as_of))

    @cached_property
    def _stale(self) -> dict[str, str]:
        """Links are known only as they are today, so this is not asked of the past."""
        in_the_past = self._ctx.moment(self._as_of) < self._ctx.now
        return {} if in_the_past else {found.path: found.message for found in checks.stale_theses(self._ctx.store)}


def _of_ended(life: Life, held: Trades) -> Iterator[Look]:
    if len(held):
        still = f"{counted(len(held), 'position')} on it {'is' if len(held) == 1 else 'are'} still open"
        yield Look("held_after_end", f"It is {life.latest.status}, and {still}.")
    if not life.latest.verdict:
        yield Look("no_verdict", "It has ended with no verdict. Ask the trader: right, wrong or unclear?")


def _place(each: Reviewed) -> tuple[int, bool, bool, float, str]:
    """A verdict that is owed does not come before a live thesis."""
    urgency = min((REASONS.index(reason) for reason in each.reasons if reason != "no_verdict"), default=len(REASONS))
    return urgency, each.life.latest.ended, not each.looks, -each.life.written.timestamp(), each.life.path
