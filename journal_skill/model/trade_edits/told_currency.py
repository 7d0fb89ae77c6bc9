"""A currency that is told of a known trade. With a result it may be that of the result alone, and not of the prices."""

from dataclasses import replace
from decimal import Decimal

from ..consistency import CENT, contradiction, disagreement
from ..errors import JournalError
from ..fill import ZERO
from ..instruments.currencies import PENNY, counts_as
from ..instruments.instrument import ONE
from ..point_evidence import exited_part
from ..pricing.pnl_currency import fits_at, pnl_currency, rival_currency
from ..trade import Details, Trade
from .edits import Correct
from .pricing import Pricing, currency_of_told
from .repricing import at_rate


def for_result(trade: Trade, edit: Correct, pricing: Pricing) -> Trade:
    """The open trade, in the currency that is told with an exit if that is not one of its prices."""
    quoted, told, exit = trade.currency, edit.values.currency, edit.exit
    if not (exit and quoted and told and trade.multiplier) or told == quoted or edit.values.multiplier:
        return trade
    size = exit.quantity or trade.held
    part = replace(trade, exit_price=exit.exit_price, quantity=size, pnl=exit.pnl, fees=exit.fees, fills=())
    if (quoted, told) == ("GBX", "GBP") and trade.multiplier == ONE:
        return _in_pounds(trade, part)
    if exit.pnl is None or counts_as(told, quoted) or (trade.instrument.currency and not trade.has_money):
        return trade
    if not _is_converted(part, rate := pricing.rate(part, quoted, told)):
        return trade
    if trade.has_money:
        raise contradiction(
            f"{trade.id} is kept in {quoted} since its first exit, so a pnl in {told} cannot be added. Leave pnl and "
            f"currency out, and give any fees in {quoted}."
        )
    if told != pricing.home(trade):
        return trade
    is_share = trade.multiplier == ONE and trade.instrument.is_share_of_any_currency
    converted = replace(at_rate(trade, rate or ONE), currency=told, multiplier=None, realised_pnl=ZERO)
    return replace(converted, price_currency=quoted) if is_share else converted


def _is_converted(part: Trade, rate: Decimal | None) -> bool:
    """With no exit price, nothing shows that the prices were in that currency all along."""
    if not rate or part.pnl is None:
        return False
    return part.priced_pnl is None or (abs(part.priced_pnl - part.pnl) > CENT and fits_at(part, part.pnl, rate))


def _in_pounds(trade: Trade, part: Trade) -> Trade:
    """Unless the result shows that the prices were in pounds all along."""
    if part.pnl is None:
        raise JournalError(
            "needs_currency",
            f"The prices of {trade.id} are in pence. Give pnl in pounds, or leave currency out and give any fees in "
            "pence. If its prices are in pounds, first give currency by itself.",
        )
    is_borne_out = part.priced_pnl is not None and not disagreement(replace(part, currency="GBP"))
    if is_borne_out and not (trade.has_money or fits_at(part, part.pnl, PENNY)):
        return trade
    return replace(at_rate(trade, PENNY), currency="GBP", multiplier=PENNY)


def for_prices(trade: Trade, edit: Correct, pricing: Pricing) -> Correct:
    """Results that were told in the account's money do not pass into the currency of the prices when that is named."""
    said, named = edit.values, trade.instrument
    if said.pnl is not None or not (said.currency and _was_converted(trade, said, said.currency, pricing)):
        return edit
    is_with_result = edit.exit and edit.exit.pnl is not None
    if named.is_share_of_any_currency and not is_with_result and said.multiplier in (None, ONE):
        return replace(edit, values=replace(said, currency=None, multiplier=None, price_currency=said.currency))
    was = trade.currency or pricing.settings.base_currency
    raise contradiction(
        f"{trade.id} has realised {trade.pnl or trade.realised_pnl:f} {was}, which is what its prices in "
        f"{said.currency} come to. Leave currency and multiplier out, and give each result in {was}."
    )


def _was_converted(trade: Trade, said: Details, quoted: str, pricing: Pricing) -> bool:
    was, named = trade.currency or pricing.settings.base_currency, trade.instrument
    if not (trade.pnl or trade.realised_pnl) or trade.multiplier or trade.imported or quoted == was or said.symbol:
        return False
    point = said.multiplier or (ONE if named.is_share else trade.usual_multiplier or named.likely_size(trade.quantity))
    part = replace(exited_part(trade) if trade.status == "open" else trade, multiplier=point, currency=quoted)
    if named.priced_in not in (None, quoted) or not (rate := pricing.rate(part, quoted, was)):
        return False
    if part.priced_pnl is None:
        return quoted == "GBX"
    return was in (pnl_currency(part, quoted, {was: rate}), rival_currency(part, quoted, {was: rate}))


def with_currency_of_pnl(trade: Trade, edit: Correct, pricing: Pricing) -> Correct:
    """A result that is corrected to the broker's may be in the account's money, as when it is first told."""
    said = edit.values
    is_abroad = trade.multiplier and trade.currency not in (None, pricing.home(trade))
    if trade.status != "closed" or said.pnl in (None, trade.pnl) or not is_abroad or said.multiplier or said.symbol:
        return edit
    if said.currency not in (None, trade.currency):
        return edit
    figures = said.only("direction", "entry_price", "exit_price", "quantity", "fees", "pnl").stated()
    told = replace(replace(trade, fees=None, fills=()), **figures)
    if replace(told, fees=trade.fees).priced_pnl == said.pnl or told.priced_pnl is None:
        return edit
    currency = currency_of_told(told, pricing)
    return edit if currency == trade.currency else replace(edit, values=replace(said, currency=currency))
