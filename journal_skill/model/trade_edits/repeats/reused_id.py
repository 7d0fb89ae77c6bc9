"""Whether a call with a known id corrects that trade, or tells of another."""

from datetime import datetime

from ...trade import Details, Trade
from .retries import differing, is_one_contract


def is_another(trade: Trade, said: Details) -> bool:
    """A slip is in a value or two. A whole trade that differs in two ways is another, as is any call that differs in
    three, or in its symbol and its price."""
    ways = differences(trade, said)
    whole = said.symbol is not None and (said.direction is not None or bool(said.fills))
    return len(ways) >= (2 if whole else 3) or {"symbol", "entry_price"} <= set(ways)


def differences(trade: Trade, said: Details) -> list[str]:
    """What is told of one of its fills, or of a part that is being closed, is no difference."""
    ways = differing(trade, said, "account", "direction")
    if said.symbol and not is_one_contract(trade.symbol, said.symbol):
        ways.append("symbol")
    prices = {fill.price for fill in trade.fills}
    ways += [name for name in differing(trade, said, "entry_price", "exit_price") if getattr(said, name) not in prices]
    if None in (trade.exit_price, said.exit_price):
        ways += differing(trade, said, "pnl")
    if _is_another_size(trade, said, same_entry="entry_price" not in ways):
        ways.append("size")
    if _is_another_day(trade, said):
        ways.append("date")
    return ways


def _is_another_size(trade: Trade, said: Details, *, same_entry: bool) -> bool:
    if trade.quantity is None or said.quantity in (None, trade.quantity, *(fill.quantity for fill in trade.fills)):
        return False
    a_part = trade.status == "open" and said.has_outcome and (said.quantity or 0) < trade.quantity
    return not (a_part and same_entry)


def _is_another_day(trade: Trade, said: Details) -> bool:
    def day(moment: datetime) -> object:
        return moment.astimezone(trade.began.tzinfo).date()

    filled = {day(fill.time) for fill in trade.fills}
    pairs = (trade.opened, said.opened), (trade.closed, said.closed)
    return any(known and told and day(told) not in {day(known), *filled} for known, told in pairs)
