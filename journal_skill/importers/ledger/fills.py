"""A ledger's purchases and sales, as fills that come to the very cash that it states."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Literal, get_args

from ...model.consistency import CENT
from ...model.fill import ZERO, Fill, Side
from ...model.instruments.options import coded_option
from ...model.statement import Execution
from ...model.values import tidy
from ..parsing import broker
from .lines import Line, Trading

TRADING = frozenset(get_args(Trading))
EFFECTS: dict[str, Literal["open", "close"]] = {"open": "open", "close": "close"}
CUSIP = re.compile(r"(?=.*\d)[0-9A-Z]{8}\d")
"""What stands for a bond, or for a share that has lost its ticker."""


def side_of(line: Line) -> Side:
    if line.meaning.startswith(("buy", "sell")):
        return "buy" if line.meaning.startswith("buy") else "sell"
    return broker.side_of(line.quantity)


def execution(line: Line, fill: Fill) -> Execution:
    return Execution(
        symbol=line.symbol,
        fill=fill,
        multiplier=None if line.unsized else line.point_value,
        currency=line.currency,
        account=line.account,
        details=line.details,
    )


def traded(line: Line, *, all_fees: bool) -> Execution:
    """`all_fees`: the ledger lists every fee. If not, what lies between a price and its amount is one."""
    made = execution(line, _priced(line, all_fees))
    if line.meaning != "sell":
        return replace(made, effect=EFFECTS.get(line.meaning.rpartition(" ")[2]))
    return replace(made, maybe_held=True) if coded_option(line.symbol) else replace(made, effect="close")


def cash_of(line: Line) -> Decimal | None:
    """Some ledgers write a purchase without its minus sign. A sale may bring in less than its fees."""
    if line.amount is None:
        return None
    return -abs(line.amount) if side_of(line) == "buy" else line.amount


def is_mispriced(line: Line) -> bool:
    """Whether its amount is far from its size and price. A bond's price is a percentage, and leaves out interest."""
    if not line.price or (cash := cash_of(line)) is None or CUSIP.fullmatch(line.symbol):
        return False
    units = abs(line.quantity) * line.point_value
    return abs(abs(cash + line.fees) - units * line.price) > 1 + units * (CENT + line.price / 100)


def _priced(line: Line, all_fees: bool) -> Fill:
    """The amount is exact, and the price is rounded."""
    side, price, cash = side_of(line), line.price, cash_of(line)
    fill = Fill(line.time, side, abs(line.quantity), price or ZERO, line.fees, id=line.id)
    if cash is None:
        return fill
    units = fill.quantity * line.point_value
    cost = fill.price * units * (1 if side == "sell" else -1) - cash
    free = side == "buy" and not line.fees and not coded_option(line.symbol)
    hidden = not (all_fees or free or is_mispriced(line) or CUSIP.fullmatch(line.symbol)) and cost > line.fees
    if price is not None and (cost == line.fees or hidden):
        return replace(fill, fees=tidy(cost))
    return replace(fill, price=tidy(abs(cash + line.fees) / units, 10))
