"""Whether a trade's figures can all be true, and those that follow from the others."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from .costs import PER_DOLLAR, allowance
from .errors import JournalError, invalid
from .fill import ZERO, average_price
from .instruments.instrument import instrument
from .trade import Trade, with_fills

CENT = Decimal("0.011")
ROUGHLY = Decimal("0.05")
"""How far a result may be from what prices that were told from memory give."""
DEAREST_SHARE = 1000
"""No share whose ticker is also a future's root costs this much."""
AS_RECORDED = "_as_recorded"
"""The property that holds a told trade's figures as the tools last wrote them. See `trade_edits.by_hand`."""


def contradiction(message: str) -> JournalError:
    return JournalError("contradiction", message)


def completed(trade: Trade, *, multiplier_stated: bool) -> Trade:
    """Work out `pnl` and `pnl_r` where the rest allows, and refuse figures that cannot all be true."""
    if trade.opened and trade.closed and _before(trade.closed, trade.opened):
        raise contradiction(
            f"The exit ({trade.closed:%Y-%m-%d %H:%M %Z}) is before the entry "
            f"({trade.opened.astimezone(trade.closed.tzinfo):%Y-%m-%d %H:%M %Z}). Correct one of the times."
        )
    if trade.status != "closed":
        if trade.fills and trade.realised_pnl is None and len({fill.side for fill in trade.fills}) > 1:
            raise _needs_multiplier(trade)
        return trade
    trade = _with_priced_pnl(trade) if trade.pnl is None else _checked_pnl(trade, trade.pnl, multiplier_stated)
    if trade.pnl_r is None:
        return replace(trade, pnl_r=trade.priced_r)
    if why := _wrong_r(trade):
        raise contradiction(f"{why} stop_price is the stop at entry. Correct one of them, or leave pnl_r out.")
    return trade


def worked_out(trade: Trade, home: str) -> Trade:
    """With the results that a page written by hand leaves to the reader. An R does not outlive its pnl."""
    if trade.status != "closed":
        return trade
    if trade.pnl is None and trade.multiplier is None and trade.quantity:
        trade = _with_usual_multiplier(trade, home)
    trade = with_proven_future(trade, home)
    if trade.pnl is None and (pnl := trade.priced_pnl) is not None:
        trade = replace(trade, pnl=pnl, pnl_r=trade.pnl_r if trade.stop_distance is None else None)
    return replace(trade, pnl_r=trade.priced_r) if trade.pnl_r is None and trade.stop_price is not None else trade


def with_proven_future(trade: Trade, home: str) -> Trade:
    """A bare ES gets the future's multiplier where its result is the future's, and not that of as many shares."""
    if trade.multiplier or trade.pnl is None or not (size := trade.instrument.future_size):
        return trade
    if not (trade.move and trade.quantity) or trade.instrument.priced_in != (trade.currency or home):
        return trade
    future = replace(trade, multiplier=size)
    is_close = abs((future.priced_pnl or ZERO) - trade.pnl) <= abs(trade.pnl) / 4
    is_dear = (trade.entry_price or ZERO) > DEAREST_SHARE
    is_no_share = is_close or is_dear or disagreement(replace(trade, multiplier=Decimal(1)))
    return future if is_no_share and not disagreement(future) else trade


def _with_usual_multiplier(trade: Trade, home: str) -> Trade:
    """The symbol gives it only where its prices are in the page's currency, or else in `home`."""
    same = (instrument(trade.symbol).currency or trade.currency or "USD") == (trade.currency or home)
    return replace(trade, multiplier=trade.usual_multiplier) if same else trade


def doubt(trade: Trade, home: str) -> str | None:
    """Why a page's figures cannot all be true, as when an edit by hand is half done. A broker's R is its own."""
    if trade.status != "closed":
        if outcome := [name for name in ("exit_price", "pnl", "pnl_r", "closed") if getattr(trade, name) is not None]:
            named = " and ".join(outcome)
            return f"It has {named}, but its status is {trade.status}. Set status to closed, or remove {named}."
    elif why := _doubted_pnl(trade, home):
        return f"{why} The pnl is what counts. Correct it, give the fees or the multiplier, or remove it."
    elif AS_RECORDED in trade.extra:
        return (
            f"Its figures were changed by hand, and its pnl was not. Correct pnl, or remove {AS_RECORDED} if it stands."
        )
    if trade.source is None and (why := _wrong_r(trade)):
        return f"{why} Correct it, or remove pnl_r to have it worked out."
    if trade.fills and _departs_from_fills(trade):
        return "Its prices or quantity are not those of its Fills. Correct them, or the table."
    return None


def _doubted_pnl(trade: Trade, home: str) -> str | None:
    """What a point is worth in an imported trade is the file's to say, and its swap may be in no fees."""
    if trade.pnl is None or (trade.multiplier and trade.quantity):
        return disagreement(trade)
    if trade.source is not None:
        return _wrong_sign(trade, trade.pnl) and _wrong_sign(replace(trade, fees=None), trade.pnl)
    if trade.quantity and trade.usual_multiplier:
        usual = _with_usual_multiplier(trade, home)
        if (priced := usual.priced_pnl) is not None and abs(priced - trade.pnl) > ROUGHLY * abs(priced):
            return _wrong_sign(trade, trade.pnl) if _may_be_converted(trade, priced) else disagreement(usual)
    return _wrong_sign(trade, trade.pnl)


def _may_be_converted(trade: Trade, priced: Decimal) -> bool:
    """Whether a share's result is about what prices in dollars come to in its currency."""
    rate = PER_DOLLAR.get(trade.currency or "", 1)
    return rate > 1 and bool(priced) and rate / 2 < (trade.pnl or ZERO) / priced < rate * 2


def _departs_from_fills(trade: Trade) -> bool:
    """An imported trade's fills may lack its entry, or leave dust. With a multiplier, its pnl shows a changed price."""
    if trade.source is None:
        return not follows_fills(trade, "direction", "entry_price", "exit_price", "quantity")
    if trade.opened is None or (trade.multiplier and trade.status == "closed"):
        return False
    entries = [fill for fill in trade.fills if fill.side == trade.fills[0].side]
    exits = trade.exits if trade.status == "closed" else []
    sides = (trade.entry_price, entries), (trade.exit_price, exits)
    other_size = trade.quantity != sum(fill.quantity for fill in entries)
    return other_size or any(fills and price != average_price(fills) for price, fills in sides)


def follows_fills(trade: Trade, *names: str) -> bool:
    try:
        settled = with_fills(trade, trade.fills)
    except JournalError:  # more was sold than bought
        return False
    return all(getattr(settled, name) == getattr(trade, name) for name in names)


def disagreement(trade: Trade) -> str | None:
    """Why the stated result cannot be the one that the prices, the size and the multiplier give."""
    if trade.pnl is None or (priced := trade.priced_pnl) is None or agrees(trade, priced - trade.pnl):
        return None
    return (
        f"{trade.quantity:f} {trade.direction} from {trade.entry_price:f} to {trade.exit_price:f} at "
        f"{trade.multiplier:f} a point comes to {priced:f}, but pnl is {trade.pnl:f}."
    )


def _before(closed: datetime, opened: datetime) -> bool:
    """A close that is known only by its day may stand at the midnight before the entry."""
    same_day = closed.time() == datetime.min.time() and closed.date() == opened.astimezone(closed.tzinfo).date()
    return closed.timestamp() < opened.timestamp() and not same_day


def _needs_multiplier(trade: Trade) -> JournalError:
    if any(fill.profit is not None for fill in trade.fills):
        told = f"An earlier exit of {trade.id} has the broker's result{f' in {trade.currency}' * bool(trade.currency)}"
        return JournalError("needs_multiplier", f"{told}, so this one needs it too. Give pnl, the net of this exit.")
    return JournalError(
        "needs_multiplier",
        f"What a point of {trade.symbol} is worth for each lot is not known, so the result cannot be worked "
        "out. Give pnl as the broker shows it, or multiplier (1 for shares or units, 100 for a US option or "
        "spread, 100000 for a lot of forex, 100 for an ounce-priced gold lot).",
    )


def agrees(trade: Trade, shortfall: Decimal) -> bool:
    """Whether a result `shortfall` under the priced one is explained by rounding or by unstated costs."""
    value = abs((trade.entry_price or ZERO) * (trade.quantity or ZERO) * (trade.multiplier or ZERO))
    rounding = CENT + value / 100_000
    if abs(shortfall) <= rounding or trade.states_costs:
        return abs(shortfall) <= rounding
    most = allowance(trade)
    return -most.earned * value <= shortfall <= most.on(trade.quantity or ZERO, value)


def _with_priced_pnl(trade: Trade) -> Trade:
    """A trade with no size may have only its prices, or only its R."""
    if (priced := trade.priced_pnl) is not None:
        return replace(trade, pnl=priced)
    if trade.quantity and trade.move is not None:
        raise _needs_multiplier(trade)
    if trade.move is None and trade.pnl_r is None:
        raise invalid(
            "A closed trade needs its result. Give pnl, or entry_price and exit_price. "
            "For one that is still open, use store_trade_memory."
        )
    return trade


def _checked_pnl(trade: Trade, pnl: Decimal, multiplier_stated: bool) -> Trade:
    why = disagreement(trade)
    if why or trade.priced_pnl is None:
        check_sign(trade, pnl)
    if why and multiplier_stated:
        raise contradiction(f"{why} Correct the one that is wrong, or leave pnl out.")
    return replace(trade, multiplier=None) if why and trade.usual_multiplier == trade.multiplier else trade


def check_sign(trade: Trade, pnl: Decimal) -> None:
    if why := _wrong_sign(trade, pnl):
        raise contradiction(
            f"{why} Correct the direction, a price or pnl; if costs or swap explain it, give them as fees "
            "(income is negative)."
        )


def _wrong_sign(trade: Trade, pnl: Decimal) -> str | None:
    gross = pnl + (trade.fees or ZERO)
    if not (move := trade.move) or move * gross >= 0:
        return None
    if not trade.states_costs and _turned_by_costs(trade, move, gross):
        return None
    return (
        f"A {trade.direction} from {trade.entry_price:f} to {trade.exit_price:f} "
        f"{'loses' if move < 0 else 'gains'}, but pnl is {pnl:+f}."
    )


def _turned_by_costs(trade: Trade, move: Decimal, pnl: Decimal) -> bool:
    """Whether costs can have made a loss of this gain, or swap a gain of this loss. A size that is not known may be
    large, so that only the rates count, or a single lot."""
    most, price = allowance(trade), abs(trade.entry_price or ZERO)
    if move < 0:
        return -move <= most.earned * price
    if (point := trade.multiplier or trade.usual_multiplier) is None:
        return move <= most.of_value * price or bool(most.each and -pnl <= most.flat)
    if trade.quantity is None and move * point <= most.each + most.of_value * price * point:
        return True
    size = trade.quantity or Decimal(1)
    return move * size * point - pnl <= most.on(size, price * size * point)


def _wrong_r(trade: Trade) -> str | None:
    if (stated := trade.pnl_r) is None:
        return None
    if trade.pnl is not None and stated * trade.pnl < 0:
        return f"pnl is {trade.pnl:+f} but pnl_r is {stated:+f}."
    if trade.stop_price is None or (priced := trade.priced_r) is None or priced == stated:
        return None
    before_costs = priced if trade.move is None or trade.stop_distance is None else trade.move / trade.stop_distance
    if min(abs(stated - priced), abs(stated - before_costs)) <= Decimal("0.1") + abs(priced) / 10:
        return None
    return f"With the stop at {trade.stop_price:f} this is {priced:+f}R, but pnl_r is {stated:+f}."
