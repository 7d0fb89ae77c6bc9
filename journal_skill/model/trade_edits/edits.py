"""The changes that can be made to a trade. `apply.edited` makes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from ..fill import Fill
from ..trade import Details, Trade
from ..values import Value

FROM_FILLS = frozenset({"direction", "entry_price", "exit_price", "quantity", "fees", "opened", "closed"})
"""The fields that a trade's fills decide."""
PRICING = frozenset({"direction", "entry_price", "exit_price", "quantity", "fees", "multiplier"})
"""Those that its result follows from."""
FIGURES = PRICING | FROM_FILLS | {"status", "pnl", "pnl_r", "stop_price", "fills"}
"""Those that must agree with each other."""
EXECUTED = PRICING | FROM_FILLS | {"status", "pnl", "realised_pnl", "currency", "fills"}
"""Those that a broker knows better than anyone's memory."""
LAST_STOP = "last_stop"
EXIT_CALLS = "_exit_calls"
"""The property that lists the calls that made exits with no trade_id. Once the trade is closed, their retries have
no other way to find it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Annotate:
    """Words are added to those that the trade has, and never put in their place."""

    context: str = ""
    reasoning: str = ""
    reflection: str = ""
    add_tags: tuple[str, ...] = ()
    remove_tags: tuple[str, ...] = ()
    properties: Mapping[str, Value | None] = field(default_factory=dict)
    """The user's own. None removes one."""


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Other words in place of one of `PROSE`. A trade on which it does not read as `was` keeps its own."""

    name: str
    was: str
    words: str


@dataclass(frozen=True, slots=True)
class MoveStop:
    """The stop at entry defines 1R, so a later one is kept beside it, as `last_stop`."""

    price: Decimal


@dataclass(frozen=True, slots=True)
class Correct:
    """The right values of some fields. A result that followed from the wrong ones is worked out anew."""

    values: Details = field(default_factory=Details)
    cleared: frozenset[str] = frozenset()
    """The fields that are not known after all."""
    exit: Details | None = None
    """The exit of an open trade that they were told with. A currency among them may be only that of its result."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Close:
    """An exit from an open trade. Of a part, `fees` and `pnl` are those of this exit alone."""

    time: datetime
    price: Decimal | None = None
    quantity: Decimal | None = None
    """None: all that is held."""
    fees: Decimal | None = None
    pnl: Decimal | None = None
    pnl_r: Decimal | None = None
    fill_id: str | None = None
    timed: bool = True
    """False where `time` is only when the exit was told."""
    names_currency: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class CorrectExit:
    """The exit at `time`, or else the last one, at another price. What is not given of that exit stays."""

    price: Decimal
    time: datetime | None = None
    quantity: Decimal | None = None
    fees: Decimal | None = None
    pnl: Decimal | None = None
    along_with: Correct = field(default_factory=Correct)
    """Other figures that were wrong, such as the multiplier. The exit is judged by the right ones."""


@dataclass(frozen=True, slots=True)
class FillsEdit:
    fills: tuple[Fill, ...]
    stated: Details = field(default_factory=Details)
    """Figures of the whole trade that came with them. Its prices and size must be those that the fills give."""


class AddFills(FillsEdit):
    """Those that the trade has already are not added again."""


class CorrectFills(FillsEdit):
    """Each takes the place of the one on its side at its time."""


class ReplaceFills(FillsEdit):
    """The whole list."""


@dataclass(frozen=True, slots=True)
class Restate:
    """Take these fields as they stand in a statement's account of the trade. Nothing is worked out."""

    statement: Trade
    names: frozenset[str]


Edit = Annotate | Rewrite | MoveStop | Correct | Close | CorrectExit | FillsEdit | Restate
