"""A figure that is changed by hand is a correction like any other, so the result follows it.

Only the figures as they were can show that a price was changed and the result was not. A page keeps them in
one property, unless it is an imported one whose fills or multiplier show the change."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from ..consistency import AS_RECORDED, CENT
from ..errors import JournalError
from ..trade import DIRECTIONS, Trade, with_fills
from ..values import parse_number
from .corrections import carried_through
from .edits import Correct

NUMBERS = ("quantity", "entry_price", "exit_price", "stop_price", "multiplier", "fees", "pnl", "pnl_r")
KEPT = ("direction", *NUMBERS, "symbol")
UNKNOWN = "-"


def as_recorded(trade: Trade) -> str | None:
    """The property's value. While a change by hand is not settled, it stays as it was."""
    if trade.status != "closed" or trade.pnl is None or trade.move is None:
        return None
    if trade.source is not None and (trade.fills or (trade.multiplier and trade.quantity)):
        return None
    if isinstance(unsettled := trade.extra.get(AS_RECORDED), str):
        return unsettled
    values = (getattr(trade, name) for name in KEPT)
    return " ".join(UNKNOWN if v is None else f"{v:f}" if isinstance(v, Decimal) else v for v in values)


def followed(written: Trade) -> Trade:
    """The trade that a page means. Where the prices cannot settle the result, it keeps the property, and that makes
    it doubtful."""
    if (recorded := written.extra.get(AS_RECORDED)) is None:
        trade, old = written, _by_its_fills(written)
    else:
        trade = replace(written, extra={name: value for name, value in written.extra.items() if name != AS_RECORDED})
        old = None if recorded == as_recorded(trade) else _by_the_property(trade, str(recorded))
    if old is None:
        return trade
    old = replace(old, stop_price=trade.stop_price and old.stop_price, pnl_r=trade.pnl_r and old.pnl_r)
    changed = [name for name in KEPT if getattr(old, name) != getattr(trade, name)]
    if any(getattr(trade, name) is None for name in changed):  # what is removed is worked out, or not known
        return trade
    try:
        new = carried_through(old, Correct(trade.only(*changed)))
        return replace(new, pnl_r=new.priced_r) if new.pnl_r is None else new
    except JournalError:
        return trade if "pnl" in changed else written


def _by_the_property(trade: Trade, recorded: str) -> Trade | None:
    words = recorded.split(maxsplit=len(KEPT) - 1)
    if len(words) != len(KEPT) or words[0] not in DIRECTIONS or as_recorded(trade) is None:
        return None
    direction, *numbers, symbol = words
    try:
        figures: dict[str, Any] = {
            name: None if word == UNKNOWN else parse_number(word, name)
            for name, word in zip(NUMBERS, numbers, strict=True)
        }
    except JournalError:
        return None
    return replace(trade, direction=DIRECTIONS[direction], symbol=symbol, **figures)


def _by_its_fills(trade: Trade) -> Trade | None:
    """Where the result is still the one that the fills' prices give, and the properties no longer give it."""
    if not (trade.fills and trade.opened and trade.status == "closed") or trade.pnl is None:
        return None
    if (priced := trade.priced_pnl) is None or abs(priced - trade.pnl) <= CENT:
        return None
    if any(fill.profit is not None for fill in trade.fills):
        return None
    try:
        old = with_fills(trade, trade.fills)
    except JournalError:
        return None
    return old if old.pnl == trade.pnl else None
