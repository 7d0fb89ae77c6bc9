"""The layout of the journal's own export, which it both writes and reads."""

import re
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

FORMAT = "journal-skill"
COLUMNS = (
    "id", "account", "symbol", "direction", "opened", "closed", "trading_day", "quantity", "entry_price", "exit_price",
    "multiplier", "fees", "pnl", "currency", "journal_pnl", "journal_currency", "journal_rate", "part", "exits",
    "position", "strategy", "stop_price", "target_price", "pnl_r", "tags", "context", "reasoning", "reflection",
)  # fmt: skip
"""Each other property follows, in a column of its own."""
OWN = "own "
"""Before the name of a property that is also one of `COLUMNS`."""
PART = "partial"
"""Of a row that holds only the exits within the period."""
PART_ID = re.compile(r"(?P<whole>.+)-part-\d{9,}")
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
NUMBER = r"-?\d+(?:\.\d+)?"
EXIT = re.compile(rf"(\S+) ({NUMBER}) at ({NUMBER}) pnl ({NUMBER})(?: fees ({NUMBER}))?")


class Exit(NamedTuple):
    time: datetime
    quantity: Decimal
    price: Decimal
    pnl: Decimal
    fees: Decimal | None
    """Its own, and its share of the entry's."""


def exit_text(exit: Exit, time: str) -> str:
    fees = "" if exit.fees is None else f" fees {exit.fees:f}"
    return f"{time} {exit.quantity:f} at {exit.price:f} pnl {exit.pnl:f}{fees}"


def part_id(whole: str, first_exit: datetime) -> str:
    return f"{whole}-part-{first_exit:%Y%m%d%H%M%S}"


def whole_id(id: str) -> str:
    return found["whole"] if (found := PART_ID.fullmatch(id)) else id


def guarded(text: str) -> str:
    """For a CSV, where a spreadsheet program would run `=1+1`."""
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text
