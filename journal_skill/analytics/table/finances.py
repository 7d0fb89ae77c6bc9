"""What the pages other than trades say about money."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...model.account import Account
from ...model.names import fold
from ...model.rates import Rates
from ...model.settings import Settings
from ...model.trading_day import Cutoff, DayStart, day_start


@dataclass(frozen=True, eq=False)
class Finances:
    settings: Settings
    accounts: Sequence[Account]
    rates: Rates

    @cached_property
    def own_day_starts(self) -> dict[str, DayStart]:
        return {fold(account.name): account.day_starts for account in self.accounts if account.day_starts}

    def day_start(self, account: str | None, *, on_cme: bool) -> DayStart:
        own = self.own_day_starts.get(fold(account or "")) if self.own_day_starts else None
        return day_start(own, on_cme=on_cme, zone=self.settings.zone)

    def day_of(self, moment: Cutoff, account: str | None = None, *, on_cme: bool = False) -> int:
        return moment.day or self.day_start(account, on_cme=on_cme).day_of(moment.time, self.settings.zone)
