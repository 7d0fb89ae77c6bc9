"""What a trader tells of a trade in one call, and the new trade or the edits that this means."""

from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from ..consistency import contradiction
from ..errors import invalid
from ..fill import CALL, Fill, Side, average_price, exit_side
from ..trade import PROSE, Details, Trade
from ..values import midnight
from .edits import (
    EXECUTED,
    FROM_FILLS,
    LAST_STOP,
    AddFills,
    Annotate,
    Close,
    Correct,
    CorrectExit,
    CorrectFills,
    Edit,
    MoveStop,
    ReplaceFills,
)
from .fills import filled
from .pricing import Pricing, priced, result_of
from .repeats.retries import RETRY, new_words
from .repeats.reused_id import is_another

OF_AN_EXIT = ("closed", "exit_price", "quantity", "fees", "pnl")
WITH_FILLS = (*FROM_FILLS, "multiplier", "pnl", "pnl_r")


@dataclass(frozen=True, slots=True, kw_only=True)
class Told:
    details: Details
    call: str
    """The same for the same figures, whenever and in whatever words they are given."""
    now: datetime
    side: Side | None = None
    """If the direction was told as buy or sell. That may be said of the exit."""
    correction: bool = False
    replace_fills: bool = False

    @property
    def fill_id(self) -> str:
        """An exit carries the call that made it, so that a retry is known."""
        return CALL + self.call

    def retried_since(self, zone: tzinfo) -> datetime:
        """From when on a call with no time may be repeating an earlier one: today, or just before its midnight."""
        return min(midnight(self.now, zone), self.now - RETRY)

    def saying(self, details: Details) -> "Told":
        return replace(self, details=details)


def new_trade(trade: Trade, pricing: Pricing) -> Trade:
    """A trade as it was first told, with its currency and its multiplier, and the figures that its fills give."""
    if trade.fills:
        bare = trade.without("fills", *WITH_FILLS).as_trade(trade.id, trade.status, trade.symbol)
        return filled(bare, ReplaceFills(trade.fills, trade.only(*WITH_FILLS)), pricing)
    if trade.status == "open" and trade.stop_price not in (None, trade.entry_price) and trade.stop_distance is None:
        raise contradiction(
            f"A {trade.direction} at {trade.entry_price} cannot start with its stop at {trade.stop_price}. "
            "Correct the direction or the stop, which is a price and not a distance."
        )
    return priced(trade, result_of(trade), pricing)


def edits_for(trade: Trade, told: Told) -> list[Edit]:
    """What `remember_trade` means for a trade that is known."""
    said = told.details
    moves: list[Edit] = []
    if not told.correction:
        _refuse_unmarked_entry(trade, said)
        if move := stop_move(trade, said):
            said, moves = replace(said, stop_price=None), [move]
    elif not (trade.fills or said.fills) and is_another(trade, said):
        return _replaced(trade, told)
    if said.fills:
        kind = ReplaceFills if told.replace_fills else CorrectFills if told.correction else AddFills
        values = set_values(said.without("fills", *WITH_FILLS), _exit_among_fills(trade, said))
        return [*values, *moves, kind(said.fills, said.only(*WITH_FILLS))]
    if said.exit_price is not None and _names_an_exit(trade, said, told.correction):
        words, rest = set_values(said.without(*OF_AN_EXIT))
        exit = CorrectExit(
            price=said.exit_price,
            time=said.closed,
            quantity=said.quantity,
            fees=said.fees,
            pnl=said.pnl,
            along_with=rest,
        )
        return [words, *moves, exit]
    return [*close_or_correct(trade, told.saying(said)), *moves]


def _exit_among_fills(trade: Trade, said: Details) -> Details | None:
    """A pnl that comes with fills is the whole trade's, so it tells of these exits only if they are all."""
    exits = [fill for fill in said.fills if trade.direction and fill.side == exit_side(trade.direction)]
    if trade.status != "open" or not exits or said.multiplier:
        return None
    is_whole = len(exits) == len(said.fills) and not trade.has_money
    return Details(exit_price=average_price(exits) if is_whole else None, pnl=said.pnl)


def _replaced(trade: Trade, told: Told) -> list[Edit]:
    """All that is told is of the whole trade, and nothing of a part of it."""
    said = told.details
    if trade.status != "open":
        return close_or_correct(trade, told)
    return [Correct(said.only("quantity")), *close_or_correct(trade, told)]


def close_or_correct(trade: Trade, told: Told) -> list[Edit]:
    """An outcome closes an open trade, or a part of it. Any other value corrects the trade."""
    said = told.details
    if trade.status == "open" and said.has_outcome:
        close = Close(
            time=said.closed or told.now,
            timed=said.closed is not None,
            price=said.exit_price,
            quantity=said.quantity,
            fees=said.fees,
            pnl=said.pnl,
            pnl_r=said.pnl_r,
            fill_id=told.fill_id,
            names_currency=said.currency is not None,
        )
        return [*set_values(said.without(*OF_AN_EXIT, "pnl_r"), said.only(*OF_AN_EXIT)), close]
    refuse_stray_exit(trade, said)
    return [*set_values(said)]


def refuse_stray_exit(trade: Trade, said: Details) -> None:
    if trade.status == "hold" and (said.closed or said.has_outcome):
        raise invalid(f"{trade.id} is a hold, so it has no exit. Record a trade with no trade_id.")
    if trade.status == "open" and said.closed and not said.has_outcome:
        raise invalid("That is the time of an exit. Give exit_price or pnl with it, or leave it out.")


def set_values(said: Details, exit: Details | None = None) -> tuple[Annotate, Correct]:
    """Words, tags and the user's properties are added to what the trade has. Other values replace its own."""
    words = Annotate(
        context=said.context,
        reasoning=said.reasoning,
        reflection=said.reflection,
        add_tags=said.tags,
        properties=said.extra,
    )
    return words, Correct(said.without(*PROSE, "tags", "extra"), exit=exit)


def beyond_import(imported: Trade, told: Trade, said: Details) -> Details:
    """What a trader adds to a trade that has already come from the broker, whose figures stand."""
    figures = said.without(*EXECUTED, *PROSE, "symbol", "account", "pnl_r")
    added = replace(figures, **new_words(imported, said).only(*PROSE).stated())
    if (imported.status, told.status) == ("open", "closed"):
        return replace(added, exit_price=told.exit_price, pnl=told.pnl, closed=told.closed)
    return added


def is_retry(trade: Trade, told: Told, *, timed: bool) -> bool:
    """Whether a call with these figures made one of the trade's exits, which may have been corrected since."""
    made = (fill for fill in trade.fills if fill.id == told.fill_id or is_told_exit(fill, told.details))
    return any(timed or trade.status == "closed" or told.now - fill.time <= RETRY for fill in made)


def is_told_exit(fill: Fill, said: Details) -> bool:
    """Whether an earlier call made this exit, of the same part at the same price. An exit with a time of its own is
    known by that."""
    same = (fill.quantity, fill.price) == (said.quantity, said.exit_price) and said.fees in (None, fill.fees)
    return same and said.closed is None and fill.is_told


def stop_move(trade: Trade, said: Details) -> MoveStop | None:
    """None if no stop is told, or if it is the stop at entry: told late, told again or corrected."""
    if (stop := said.stop_price) is None or trade.status == "hold":
        return None
    last = trade.extra.get(LAST_STOP)
    if stop == trade.stop_price:
        moved = last is not None and trade.status == "open" and not said.has_outcome
    elif trade.status == "closed":
        moved = last == f"{stop:f}"
    else:
        past_entry = replace(trade, stop_price=stop).stop_distance is None
        moved = trade.stop_price is not None or last is not None or past_entry
    return MoveStop(stop) if moved else None


def _refuse_unmarked_entry(trade: Trade, said: Details) -> None:
    """Another price and another size for an open trade may be an addition or a correction."""
    entering = trade.status == "open" and not said.fills and not said.has_outcome
    if entering and _differs(trade.entry_price, said.entry_price) and _differs(trade.quantity, said.quantity):
        raise invalid("To add to the position, give fills. To replace its entry_price and lot_size, give correction.")


def _names_an_exit(trade: Trade, said: Details, correction: bool) -> bool:
    """Whether a call is about one of the exits of a trade that is closed in parts: it corrects it, or repeats it."""
    smaller = trade.quantity is not None and said.quantity is not None and said.quantity < trade.quantity
    in_parts = trade.status == "open" or len(trade.fills) > 2 or (correction and smaller)
    exits = [(fill.time, fill.quantity, fill.price) for fill in trade.exits]
    return in_parts and (correction or (said.closed, said.quantity, said.exit_price) in exits)


def _differs(known: object, said: object) -> bool:
    return known is not None and said is not None and known != said
