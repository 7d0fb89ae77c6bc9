"""Whether a trade's figures can all be true, and those that follow from the others."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from .errors import JournalError, invalid
from .fill import ZERO
from .instruments.instrument import instrument
from .trade import Trade, with_fills

CENT = Decimal("0.011")
USUAL_COSTS = Decimal("0.02")
"""The most that unstated costs are believed to take, as a share of the position's value."""


def contradiction(message: str) -> JournalError:
    return JournalError("contradiction", message)


def completed(trade: Trade, *, multiplier_stated: bool) -> Trade:
    """Work out `pnl` and `pnl_r` where the rest allows, and refuse figures that cannot all be true."""
    if trade.opened and trade.closed and _before(trade.closed, trade.opened):
        raise contradiction(
            f"The exit ({trade.closed:%Y-%m-%d %H:%M %Z}) is before the entry "
            f"({trade.opened:%Y-%m-%d %H:%M %Z}). Correct one of the times."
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
    """With the results that a page written by hand leaves to the reader. An R does not outlive its pnl.
    The symbol gives the multiplier only where its prices are in the page's currency, or else in `home`."""
    if trade.status != "closed":
        return trade
    if trade.pnl is None and trade.multiplier is None and trade.quantity:
        same = (instrument(trade.symbol).currency or trade.currency or "USD") == (trade.currency or home)
        trade = replace(trade, multiplier=trade.usual_multiplier) if same else trade
    if trade.pnl is None and (pnl := trade.priced_pnl) is not None:
        trade = replace(trade, pnl=pnl, pnl_r=trade.pnl_r if trade.stop_distance is None else None)
    return replace(trade, pnl_r=trade.priced_r) if trade.pnl_r is None and trade.stop_price is not None else trade


def doubt(trade: Trade) -> str | None:
    """What an edit by hand has left half done. A broker's fills and R are its own, and are not questioned."""
    if trade.status == "open" and trade.exit_price is not None:
        return "It has an exit_price, but its status is open. Set status to closed, or remove exit_price."
    if trade.status == "closed" and (why := disagreement(trade)):
        return f"{why} The pnl is what counts. Correct it, or remove it to have it worked out."
    if trade.source is None and (why := _wrong_r(trade)):
        return f"{why} Correct it, or remove pnl_r to have it worked out."
    if trade.source is None and trade.fills and not follows_fills(trade, "entry_price", "exit_price", "quantity"):
        return "Its prices or quantity are not those of its Fills. Correct them, or the table."
    return None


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
    return JournalError(
        "needs_multiplier",
        f"What a point of {trade.symbol} is worth for each lot is not known, so the result cannot be worked "
        "out. Give pnl as the broker shows it, or multiplier (1 for shares, 100 for an ounce-priced gold lot).",
    )


def agrees(trade: Trade, shortfall: Decimal) -> bool:
    """Whether a result `shortfall` under the priced one is explained by rounding or by unstated costs."""
    value = abs((trade.entry_price or ZERO) * (trade.quantity or ZERO) * (trade.multiplier or ZERO))
    rounding = CENT + value / 100_000
    return -rounding <= shortfall <= (rounding if trade.fees is not None else max(value * USUAL_COSTS, Decimal(5)))


def _with_priced_pnl(trade: Trade) -> Trade:
    """A trade with no size may have only its prices, or only its R."""
    if (priced := trade.priced_pnl) is not None:
        return replace(trade, pnl=priced)
    if trade.quantity and trade.move is not None:
        raise _needs_multiplier(trade)
    if trade.move is None and trade.pnl_r is None:
        raise invalid("A closed trade needs its result. Give pnl, or entry_price and exit_price.")
    return trade


def _checked_pnl(trade: Trade, pnl: Decimal, multiplier_stated: bool) -> Trade:
    why = disagreement(trade)
    if why or trade.priced_pnl is None:
        check_sign(trade, pnl)
    if why and multiplier_stated:
        raise contradiction(f"{why} Correct the one that is wrong, or leave pnl out.")
    return replace(trade, multiplier=None) if why and trade.usual_multiplier == trade.multiplier else trade


def check_sign(trade: Trade, pnl: Decimal) -> None:
    if (move := trade.move) is None or trade.entry_price is None:
        return
    gross = pnl + (trade.fees or ZERO)
    eaten = trade.fees is None and move <= abs(trade.entry_price) * USUAL_COSTS
    if (move < 0 < gross) or (gross < 0 < move and not eaten):
        raise contradiction(
            f"A {trade.direction} from {trade.entry_price:f} to {trade.exit_price:f} "
            f"{'loses' if move < 0 else 'gains'}, but pnl is {pnl:+f}. Correct the direction, a price or pnl; "
            "if costs or swap explain it, give them as fees (income is negative)."
        )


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
