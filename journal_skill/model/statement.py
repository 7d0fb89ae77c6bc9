"""What a broker's file or API says, in one shape for every source."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import chain
from typing import Literal, NamedTuple

from .account import Transfer
from .fill import Fill
from .rates import Rate
from .trade import Trade
from .values import Value

SHEET = "spreadsheet"
"""The format of somebody's own table."""
ARCHIVED_TRADES = "Sum of archived trades"
"""The note of a row that a broker has put in the place of old trades."""
SECOND_HAND = frozenset({SHEET, "journal-skill", "tradervue", "tradezella"})
"""The formats whose figures do not outrank a page's, as a broker's do."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Execution:
    """A fill that has yet to be matched into a trade."""

    symbol: str
    fill: Fill
    """Its `fees` are in `currency`. Its `id` is the broker's, or None where the source has none."""
    currency: str | None = None
    multiplier: Decimal | None = None
    effect: Literal["open", "close"] | None = None
    """Stated by the source. A close with nothing held began before the file, and opens nothing. So does
    a fill that states no effect, but realises a result with nothing held."""
    removal: bool = False
    """Expiry, assignment or exercise: it takes contracts away, whichever side they are held on."""
    split: bool = False
    """The shares that a split adds or takes. The fills of what is held are restated in the new shares."""
    exchanged_for: str | None = None
    """Half of a change of ticker, a merger or a split: the symbol of the other half, which has the same time and the
    other side. The position that one half takes away goes on in the other's shares, at the cost that it had."""
    in_kind: bool = False
    """A transfer from or to another account. What leaves has no result, and what arrives no known cost."""
    net_realised: Decimal | None = None
    """The broker's result net of the fees on both legs, for a close whose opening is not in the file."""
    held_before: Decimal | None = None
    """What the broker held just before a close. If that is more than is known, it has closed older lots than ours,
    and `net_realised` stands."""
    position: str | None = None
    """The broker's name for the position, or for the side of a hedged account."""
    spot: bool = False
    """It cannot be sold short, so a sale with nothing held began before the file."""
    maybe_held: bool = False
    """The source does not say whether this sale is short, or of something bought before the file."""
    base_fee: Decimal | None = None
    """A fee paid in the asset that is traded, which shrinks the holding."""
    other_fee: tuple[Decimal, str] | None = None
    """A fee in a third asset, such as BNB, for which the source has no rate."""
    account: str | None = None
    """In a source that holds several."""
    details: Mapping[str, Value] | None = None
    """For its trade: properties as a page spells them, such as `stop_price`. The earliest fill's count."""

    @property
    def is_event(self) -> bool:
        """It changes a holding, and is no purchase or sale."""
        return self.removal or self.split or self.in_kind or self.exchanged_for is not None


@dataclass(frozen=True, slots=True)
class Charge:
    """A cost of holding or trading a symbol that no fill carries: funding, swap, a regulatory fee."""

    time: datetime
    symbol: str | None
    amount: Decimal
    """A cost is positive, income negative."""
    currency: str | None = None
    id: str | None = None
    account: str | None = None


Item = Execution | Charge | Transfer | Trade


class Cancellation(NamedTuple):
    """A fill that the broker has taken back, whichever file has it."""

    execution: Execution
    """As it was first reported."""
    fill_in_file: bool
    """If not, its time is the cancellation's, and it has an id only if the cancellation names one."""


class Layout(NamedTuple):
    """How the user has said that sheets with one header are to be read."""

    name: str
    columns: dict[str, str]


class Skipped(NamedTuple):
    row: int
    why: str


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedCash:
    """What a fill's row says that it brought in, after fees. A purchase is negative."""

    symbol: str
    amount: Decimal
    currency: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedResult:
    """The source's own result for rows that were read: of one row, or of all in a symbol. They are added up."""

    symbol: str
    amount: Decimal
    currency: str | None = None
    before_fees: bool = False
    differs_because: str | None = None
    """Why the broker is known to count it otherwise, as in "IBKR defers the loss of a wash sale"."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedBalance:
    """An account's cash before the source's first row and after its last."""

    opening: Decimal
    closing: Decimal
    currency: str | None = None
    pays_in_full: bool = True
    """A purchase takes its whole cost from it, as with shares. False where only results move it, as with futures."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedPosition:
    """What is held after the source's last row. A short is negative."""

    symbol: str
    quantity: Decimal


@dataclass(kw_only=True)
class Stated:
    """The source's own figures. They make no trade: the trades are checked against them.
    A symbol is spelled as in the executions, and no currency means the statement's. Accounts are added together."""

    cash: list[StatedCash] = field(default_factory=list)
    results: list[StatedResult] = field(default_factory=list)
    balances: list[StatedBalance] = field(default_factory=list)
    positions: list[StatedPosition] | None = None
    """All that are held, if the source lists them."""
    unread_cash: list[StatedCash] = field(default_factory=list)
    """What skipped rows moved, which explains a difference in a balance. `symbol` says what the row is."""


@dataclass(kw_only=True)
class Statement:
    format: str
    account: str | None = None
    currency: str | None = None
    bare_prices: bool = False
    """It states no results, and nothing in it hints at the currency of its prices."""
    trades: list[Trade] = field(default_factory=list)
    """Positions that the source itself has matched. One whose `id` is empty is given one."""
    executions: list[Execution] = field(default_factory=list)
    """Oldest first."""
    cancellations: list[Cancellation] = field(default_factory=list)
    """Their fills are not among `executions`."""
    written: datetime | None = None
    """When the broker made the file, by its own clock, if it says."""
    charges: list[Charge] = field(default_factory=list)
    transfers: list[Transfer] = field(default_factory=list)
    """Deposits and withdrawals, income, and the account's fees."""
    transfers_by_account: dict[str, list[Transfer]] = field(default_factory=dict)
    """In a source that holds several accounts, those that name theirs."""
    rates: dict[str | None, list[Rate]] = field(default_factory=dict)
    """The broker's, by account. None stands for `account`."""
    skipped: list[Skipped] = field(default_factory=list)
    stated_net: Decimal | None = None
    """The realised total that the source prints, to check ours against."""
    stated: Stated = field(default_factory=Stated)
    opening_balance: Decimal | None = None
    """Before the first of all these, only if the source settles it."""
    columns: dict[str, str] = field(default_factory=dict)
    """For a sheet: what each column was read as."""
    layout: Layout | None = None
    """For a sheet that came with a mapping: what is to be remembered."""
    notes: list[str] = field(default_factory=list)
    """What the reader of the result must know, besides that the file has no fees or no time zone."""

    def all_transfers(self) -> list[Transfer]:
        return [*self.transfers, *chain.from_iterable(self.transfers_by_account.values())]

    def items(self) -> list[Item]:
        return [*self.trades, *self.executions, *self.charges, *self.all_transfers()]
