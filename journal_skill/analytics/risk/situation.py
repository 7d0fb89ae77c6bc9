"""Where the trader stands at one moment."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

import numpy as np

from ...model.rules.condition import Facts
from ...model.rules.facts import FROM_RECORD
from ...model.trading_day import Cutoff
from ..accounts.rooms import AccountRooms, account_rooms
from ..facts import History
from ..patterns.habits import Episode, revenge_on
from ..performance.equity import Equity, equity
from ..recall.similarity import Setup
from ..table.labels import Labels
from ..table.record import Record
from .open_risk import Holdings, holdings
from .proposal import Proposal, own_facts, timed


@dataclass(frozen=True, eq=False)
class Situation:
    record: Record
    """Of one account or of the whole journal, with no other filter."""
    now: Cutoff
    traded: Sequence[str] = ()
    """All the journal's accounts that have trades, where any account has rules."""
    whole: "Situation | None" = None
    """Of the journal, where this is of one of its accounts."""

    @property
    def equity(self) -> Equity | None:
        return equity(self.record)

    @cached_property
    def holdings(self) -> Holdings:
        return holdings(self.record, self.now)

    @cached_property
    def history(self) -> History:
        return History.at_present(self.record, self.now)

    @cached_property
    def accounts(self) -> list[AccountRooms]:
        """Its account if that has rules, or each of the journal's that has."""
        known = [rooms for rooms in self.whole.accounts if rooms.record is self.record] if self.whole else []
        return known or account_rooms(self.record, self.now)

    def of(self, record: Record) -> "Situation":
        """Of one of its accounts."""
        return self if record is self.record else Situation(record, self.now, self.traded, self)

    @property
    def pnl_today(self) -> float:
        return self.accounts[0].pnl_today if self.record.rules else float(self.history.pnl_today[0])

    @property
    def trades_today(self) -> float:
        return float(self.history.trades_today[0])

    @property
    def losing_streak(self) -> float:
        """As a limit counts it: only on the day of the latest loss."""
        return float(self.history.for_rules("consecutive_losses")[0])

    @property
    def evidence_count(self) -> int:
        return len(self.record.evidence)

    def open_risk(self, currency: str) -> float:
        return self.holdings.in_currency(currency).total

    @property
    def revenge(self) -> Episode | None:
        return revenge_on(self.record.closed, self._clock)

    def usual_size(self, underlying: str) -> float:
        """NaN for one that has not been traded, and for one whose options have, which are counted in other units."""
        entered = self.record.entered

        def find() -> float:
            if (entered.derivative.matches("option") & entered.underlying.matches(underlying)).any():
                return np.nan
            return float(replace(self.history, underlyings=Labels.repeated(underlying)).usual_sizes[0])

        return entered.memo(("usual size", underlying, np.count_nonzero(entered.began <= self.now.time)), find)

    def timed(self, setup: Setup) -> Setup:
        return timed(setup, self.now, self.record.finances, self.record.account)

    def facts(self, proposal: Proposal, wanted: Collection[str]) -> Facts:
        """What conditions are tested against. Of the record's facts, only the `wanted` are worked out."""
        history, underlying = self.history, proposal.setup.categories.get("symbol")
        if "size_vs_usual" in wanted and proposal.size and underlying:
            history = replace(history, underlyings=Labels.repeated(underlying), sizes=np.array([proposal.size]))
        of_record = {name: float(history.for_rules(name)[0]) for name in FROM_RECORD if name in wanted}
        own = own_facts(proposal, self.now, self.record.finances, self.record.account)
        return {**own, **{name: value for name, value in of_record.items() if not np.isnan(value)}}

    @cached_property
    def _clock(self) -> datetime:
        return datetime.fromtimestamp(self.now.time, self.record.finances.settings.zone)
