"""What files and brokers have said so far. Trades are matched from this, whatever order it came in."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from .names import fold
from .statement import Execution, Item
from .trade import Trade

READING = 2
"""Goes up when the same bytes come to mean more. Files that were read before then are not read afresh unasked."""
ANY_ACCOUNT = ("Tradovate", "TopstepX", "cTrader")
"""Some of these brokers' reports name the account, as `Tradovate A1`, and some do not."""


def narrows(account: str | None, broker: str | None) -> bool:
    """Whether `account` says which of the broker's accounts it is, where `broker` does not."""
    return broker in ANY_ACCOUNT and (account or "").startswith(f"{broker} ")


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """One reading of one file, for one account."""

    source: str
    """Its path under raw/."""
    digest: str
    format: str
    account: str | None = None
    stated_account: str | None = None
    """What the file calls the account, where `account` may be the user's name for it."""
    grain: float = 1
    """The seconds to which it rounds times."""
    zone_assumed: bool = False
    start: datetime | None = None
    opening_balance: Decimal | None = None
    reading: int = 1
    """The `READING` of the program that read it."""

    @property
    def is_outdated(self) -> bool:
        return self.reading < READING

    def may_share_account(self, other: "Origin") -> bool:
        """Equal fills in two accounts are two fills, as when one account copies another."""
        if self.account is None or other.account is None or fold(self.account) == fold(other.account):
            return True
        if self._may_be(other) or other._may_be(self):
            return True
        stated = self.stated_account
        return stated == other.stated_account and stated in (self.account, other.account)

    def _may_be(self, named: "Origin") -> bool:
        return self.account == self.stated_account and narrows(named.stated_account, self.account)


@dataclass(frozen=True, slots=True)
class LoggedItem:
    key: str
    """It stays when a better account of the same thing replaces `item`."""
    origin: Origin
    item: Item
    rank: int = 0
    """Its place among the file's fills of this symbol at this time."""


@dataclass
class ImportLog:
    """All imports, or what one of them adds."""

    origins: list[Origin] = field(default_factory=list)
    entries: dict[str, LoggedItem] = field(default_factory=dict)
    dropped: set[str] = field(default_factory=set)
    pages: dict[str, str] = field(default_factory=dict)
    """By a matched trade's anchor, the id on its page."""


def currencies_differ(one: Item, other: Item) -> bool:
    return bool(one.currency and other.currency and one.currency != other.currency)


def time_of(item: Item) -> datetime:
    return item.fill.time if isinstance(item, Execution) else item.began if isinstance(item, Trade) else item.time


def symbol_of(item: Item) -> str | None:
    return getattr(item, "symbol", None)
