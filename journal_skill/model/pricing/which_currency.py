"""The question for a result that may be in two currencies. Each trade here is priced as it is quoted, and `rates` says
what 1 of that currency is worth in others."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from ..errors import JournalError
from ..fill import ZERO
from ..trade import Trade
from .pnl_currency import FAR_APART, currency_by_size, rival_currency


def refuse_rival(trade: Trade, found: str, rates: Mapping[str, Decimal], *, is_told: bool) -> None:
    """A currency that was told and is doubted is confirmed by the fees that it leaves."""
    if not (rival := rival_currency(trade, found, rates, is_told=is_told)):
        return
    gross, pnl = replace(trade, fees=None).priced_pnl or ZERO, trade.pnl or ZERO
    why = f"The prices of {trade.symbol} give {gross:f} {trade.currency} before costs, so "
    raise _which(pnl, [rival, found], why, f" with fees {gross - pnl:f}" if is_told and found == trade.currency else "")


def refuse_like_currencies(trade: Trade, rates: Mapping[str, Decimal]) -> None:
    """With no exit price, only the size of a result can tell."""
    quoted = trade.currency or ""
    worth = {quoted: Decimal(1), **rates}
    found = worth[currency_by_size(trade, quoted, rates)]
    if len(alike := [name for name, rate in worth.items() if found / FAR_APART < rate < found * FAR_APART]) > 1:
        raise _which(trade.pnl or ZERO, alike, "With no exit price, ")


def _which(pnl: Decimal, currencies: list[str], why: str, with_last: str = "") -> JournalError:
    question = f"pnl {pnl:f} may be in {' or in '.join(currencies)}. Which is it?"
    return JournalError("needs_currency", f"{why}{question} Give currency {', or '.join(currencies)}{with_last}.")
