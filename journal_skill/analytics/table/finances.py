"""What the pages other than trades say about money."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...model.account import Account, is_backtest
from ...model.account_rules.rules import NO_RULES, AccountRules
from ...model.names import fold
from ...model.rates import Rates
from ...model.settings import Settings
from ...model.trading_day import Cutoff, DayStart, day_start

if TYPE_CHECKING:
    from ..prices.prices import Prices


@dataclass(frozen=True, eq=False)
class Finances:
    settings: Settings
    accounts: Sequence[Account]
    rates: Rates
    prices: Callable[[], "Prices | None"] = lambda: None
    """All the bars, for a floor that follows open profit. They are loaded only then."""

    @cached_property
    def own_day_starts(self) -> dict[str, DayStart]:
        return {fold(account.name): account.day_starts for account in self.accounts if account.day_starts}

    @cached_property
    def own_fees(self) -> dict[str, float]:
        return {fold(account.name): float(fee) for account in self.accounts if (fee := account.fee_per_contract)}

    @cached_property
    def ruled(self) -> list[Account]:
        """Those with rules, without backtests."""
        return [account for account in self.accounts if account.rules and not is_backtest(account.name)]

    def account(self, name: str | None) -> Account | None:
        return self._by_name.get(fold(name)) if name else None

    def rules_of(self, name: str | None) -> AccountRules:
        return account.rules if (account := self.account(name)) else NO_RULES

    def currency_of(self, name: str | None) -> str:
        return (account.currency if (account := self.account(name)) else None) or self.settings.base_currency

    @cached_property
    def _by_name(self) -> dict[str, Account]:
        return {fold(account.name): account for account in self.accounts}

    def day_start(self, account: str | None, *, on_cme: bool) -> DayStart:
        own = self.own_day_starts.get(fold(account or "")) if self.own_day_starts else None
        return day_start(own, on_cme=on_cme, zone=self.settings.zone)

    def day_of(self, moment: Cutoff, account: str | None = None, *, on_cme: bool = False) -> int:
        return moment.day or self.day_start(account, on_cme=on_cme).day_of(moment.time, self.settings.zone)
