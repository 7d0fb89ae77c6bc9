"""What files and brokers have said so far. Trades are matched from this, whatever order it came in."""

from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from pathlib import PurePosixPath
from typing import Literal

from ..account import Transfer
from ..instruments.instrument import instrument
from ..names import fold
from ..statement import Execution, Item
from ..trade import Trade
from .unread import Unread, Wanted

READING = 2
"""Goes up when the same bytes come to mean more. Files that were read before then are not read afresh unasked."""
ANY_ACCOUNT = ("ETRADE", "Fidelity", "Schwab", "tastytrade", "Zerodha", "Tradovate", "TopstepX", "cTrader")
"""Some of these brokers' reports name the account, as `Tradovate A1`, and some do not."""

TreatAs = Literal["correction", "new"]
"""The trader's answer where the journal cannot tell."""
Void = Literal["removed", "cancelled", "cancelled unseen"]
"""Why a row counts no longer. Of the last kind, only the cancellation has been seen, and not the fill."""
Part = tuple[str, str | None, str]
"""One account's rows of one file: the file's digest, its name for the account, and the journal's, folded."""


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
    copy_of: tuple[str, ...] = ()
    """Accounts that have the same fills and, the trader has said, are others. Folded."""
    grain: float = 1
    """The seconds to which it rounds times."""
    zone_assumed: bool = False
    zone: str | None = None
    """Of its clock, if the user gave it."""
    start: datetime | None = None
    end: datetime | None = None
    written: datetime | None = None
    """When the broker made the file."""
    opening_balance: Decimal | None = None
    reading: int = 1
    """The `READING` of the program that read it."""

    @property
    def is_outdated(self) -> bool:
        return self.reading < READING

    @property
    def folded_account(self) -> str:
        return fold(self.account or "")

    @property
    def part(self) -> Part:
        return self.digest, self.stated_account, self.folded_account

    def may_share_account(self, other: "Origin") -> bool:
        """Whether the names leave open that the two are of one account: the user has not named both."""
        if self.account is None or other.account is None or self.folded_account == other.folded_account:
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
    """It stays when a better or a newer account of the same thing replaces `item`."""
    origin: Origin
    item: Item
    rank: int = 0
    """Its place among the file's fills of this symbol at this time."""
    void: Void | None = None
    """It is in no trade. It is kept so that an older file does not bring it back."""
    overruled: tuple[Item, ...] = ()
    """What files said of it before it was corrected."""


@dataclass(frozen=True, kw_only=True)
class Import:
    """A file's rows and the trader's answers: all that it takes to make the import again."""

    parts: list[list[LoggedItem]]
    """For each account. An origin's `account` is the name that the user gave, if any."""
    treat_as: TreatAs | None = None
    afresh: bool = False
    """It takes the place of an outdated reading."""
    synced: bool = False
    """Fetched from the broker just then, with nobody there to ask."""
    relabelled: tuple[tuple[Part, str], ...] = ()
    """Earlier files whose pages had been put into another account by hand, with its name."""


@dataclass
class ImportLog:
    """Where all imports have led, or what one of them changes."""

    origins: dict[Part, Origin] = field(default_factory=dict)
    """The files that are in the journal, in the order in which they came."""
    said: dict[Part, list[str]] = field(default_factory=dict)
    """The keys of each one's rows, in its own order, whether it added or repeated them."""
    entries: dict[str, LoggedItem] = field(default_factory=dict)
    pages: MutableMapping[str, str] = field(default_factory=dict)
    """By a matched trade's anchor, the id on its page."""
    kept: MutableMapping[str, Trade] = field(default_factory=dict)
    """By the id on a page that is kept as a note, the trade that it was."""
    told: MutableMapping[str, Trade] = field(default_factory=dict)
    """By id, the figures of a trade that was told before it was imported."""
    told_exits: MutableMapping[str, Trade] = field(default_factory=dict)
    """The same, of an imported trade whose exit was told before a file had it."""
    dropped: set[str] = field(default_factory=set)
    retired: set[Part] = field(default_factory=set)
    """These two: the entries and the origins that a change takes out."""
    length: int = 0
    """How many files the log has."""
    forked: bool = False
    """Whether two machines have added to it without seeing each other's files."""
    unread: Unread[LoggedItem] = field(default_factory=Unread)
    related: Wanted = lambda _: True
    """The symbols that it is read for."""
    days: list[tuple[date, date]] = field(default_factory=list)
    """The periods for which it is read in every symbol."""
    all_loaded: bool = False
    """Whether `entries` has all of those symbols and periods, and not only what is near a change."""
    sought: set[str] = field(default_factory=set)
    """The keys that have been looked for among the unread, or have changed since it was read."""
    _places: dict[str, tuple[bool, int]] = field(default_factory=dict)

    def load(self, keys: Iterable[str]) -> None:
        """Bring these among `entries`."""
        if keys := [key for key in keys if key not in self.sought]:
            self.sought.update(keys)
            for place, entry in self.unread.read(keys):
                self.entries[entry.key] = entry
                self._places[entry.key] = not self.is_for(entry), place

    def is_for(self, entry: LoggedItem) -> bool:
        """Whether it is of the related symbols. A transfer is in no trade, and bears on all."""
        return isinstance(entry.item, Transfer) or self.related(entry.item.symbol)

    def load_days(self, first: date, last: date) -> None:
        self.load(self.unread.on_days(first, last))

    def load_all(self) -> None:
        if not self.all_loaded:
            self.load(self.unread.of_symbols(self.related))
        while self.days:
            self.load_days(*self.days.pop())
        self.all_loaded = True

    def in_order(self, keys: Iterable[str]) -> list[LoggedItem]:
        """Those that are loaded, as they were logged, and not as they were loaded. The related symbols come first."""
        found = [key for key in keys if key in self.entries]
        return [self.entries[key] for key in sorted(found, key=lambda key: self._places[key])]

    def origins_after(self, change: "ImportLog") -> dict[Part, Origin]:
        return {part: o for part, o in (self.origins | change.origins).items() if part not in change.retired}

    def apply(self, change: "ImportLog") -> None:
        self.origins = self.origins_after(change)
        self.said |= change.said
        self.load(change.entries.keys() | change.dropped)
        self.entries |= change.entries
        for place, key in enumerate(change.entries):
            self._places.setdefault(key, (False, place_in_log(self.length, place)))
        for key in change.dropped:
            self.entries.pop(key, None)
            self._places.pop(key, None)
        self.length += 1


def place_in_log(file: int, place: int) -> int:
    return (file << 40) + place


def related_to(symbols: Iterable[str | None]) -> Wanted:
    """A test for the symbols whose trades these may bear on. None is the account as a whole."""
    families = {instrument(symbol).family for symbol in set(symbols) if symbol}
    return cache(lambda symbol: symbol is None or instrument(symbol).family in families)


def counted(entries: Iterable[LoggedItem]) -> Iterator[LoggedItem]:
    return (entry for entry in entries if not entry.void)


def currencies_differ(one: Item, other: Item) -> bool:
    return bool(one.currency and other.currency and one.currency != other.currency)


def time_of(item: Item) -> datetime:
    return item.fill.time if isinstance(item, Execution) else item.began if isinstance(item, Trade) else item.time


def symbol_of(item: Item) -> str | None:
    return getattr(item, "symbol", None)


def id_of(item: Item) -> str | None:
    return (item.fill.id if isinstance(item, Execution) else item.id) or None


def file_name(file: Origin) -> str:
    return PurePosixPath(file.source).name


def name_of(file: Origin) -> str:
    """As the user had it. A second file of one name is kept with a mark."""
    return PurePosixPath(file.source).stem.removesuffix(f"-{file.digest[:8]}")
