"""One change that `edit_trades` makes to a page's properties, tags and words, and the edits that it means."""

from dataclasses import dataclass, field, replace
from datetime import datetime, time, tzinfo

from ..errors import invalid
from ..fill import ZERO
from ..row import NUMERIC
from ..trade import PROPERTIES, PROSE, Details, Trade
from ..values import Value
from .edits import LAST_STOP, Close, Edit, Rewrite
from .told import refuse_stray_exit, set_values, stop_move

OF_ONE_TRADE = ("symbol", "direction", "opened", "closed", "entry_price", "exit_price", "quantity", "pnl", "pnl_r")
"""The figures that make a trade the one that it is, so that no filter may set them."""
OF_THE_DECISION = ("strategy", "agent", "regime", "session", "thesis")
"""The properties that are as true of a trade's other legs and copies."""
OF_THE_PAGE = ("position", LAST_STOP, "recorded_as")
OUTCOME = ("status", "closed", "exit_price", "pnl", "pnl_r")


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    values: Details = field(default_factory=Details)
    """Its tags and words are added, and its other values are set."""
    removed: frozenset[str] = frozenset()
    """The names of properties."""
    remove_tags: tuple[str, ...] = ()
    expire: bool = False
    """An open option closes at zero."""
    rewrites: tuple[Rewrite, ...] = ()
    first_stop: bool = False
    """A stop among the values corrects the one at entry, and is no move."""


def check_ranges(said: Details) -> None:
    for name, value in (("quantity", said.quantity), ("multiplier", said.multiplier)):
        if value is not None and value <= 0:
            raise invalid(f"{name} is {value:f}. Give one above zero.")
    for name, value, most in (("confidence", said.confidence, 1), ("rsi", said.rsi, 100)):
        if value is not None and not 0 <= value <= most:
            raise invalid(f"{name} is {value:f}. Give it from 0 to {most}.")


def edits_of(change: Change, trade: Trade, now: datetime, zone: tzinfo) -> list[Edit]:
    """`quantity` and `fees` are always the whole trade's, and an outcome closes all that is still held."""
    said = _expiring(trade, change.values, now, zone) if change.expire else change.values
    refuse_stray_exit(trade, said)
    closing = trade.status == "open" and said.has_outcome
    if said.status not in (None, "closed" if closing else trade.status):
        raise invalid("status follows from the figures. To close a trade, give its exit_price or pnl.")
    last: list[Edit] = []
    if not change.first_stop and (move := stop_move(trade, said)):
        said, last = replace(said, stop_price=None), [move]
    if closing:
        at = said.closed or _expired_on(trade, now, zone) or now
        named = said.currency is not None
        last.append(Close(time=at, price=said.exit_price, pnl=said.pnl, pnl_r=said.pnl_r, names_currency=named))
    words, correction = set_values(said.without(*OUTCOME), said.only(*OUTCOME)) if closing else set_values(said)
    own = {**dict.fromkeys(change.removed.difference(PROPERTIES)), **words.properties}
    return [
        *change.rewrites,
        replace(words, remove_tags=change.remove_tags, properties=own),
        replace(correction, cleared=change.removed.intersection(PROPERTIES)),
        *last,
    ]


def shared_with(relative: Trade, change: Change) -> Change:
    """The part of a change that reaches another leg or a copy: its words and tags, and no number."""
    said = change.values
    own = {name: value for name, value in said.extra.items() if _is_wording(name, value)}
    worded = {name.lower() for name, value in relative.extra.items() if _is_wording(name.lower(), value)}
    return Change(
        values=replace(said.only(*OF_THE_DECISION, *PROSE, "tags"), extra=own),
        removed=change.removed & {*OF_THE_DECISION, *worded},
        remove_tags=change.remove_tags,
        rewrites=change.rewrites,
    )


def _is_wording(name: str, value: Value) -> bool:
    return name not in OF_THE_PAGE and not (isinstance(value, str) and NUMERIC.fullmatch(value))


def _expiring(trade: Trade, said: Details, now: datetime, zone: tzinfo) -> Details:
    if trade.status != "open":
        return said
    expiry = trade.instrument.expiry
    if expiry is None or expiry > now.astimezone(zone).date():
        raise invalid(f"{trade.symbol} is no option that has expired. Close it with its exit_price.")
    return said if said.has_outcome else replace(said, exit_price=ZERO)


def _expired_on(trade: Trade, now: datetime, zone: tzinfo) -> datetime | None:
    """The last day of an option that is past it. East of its exchange, its last fill may be dated a day later."""
    expiry = trade.instrument.expiry
    if expiry is None or expiry >= now.astimezone(zone).date():
        return None
    latest = trade.fills[-1].time if trade.fills else trade.began
    return datetime.combine(max(expiry, latest.astimezone(zone).date()), time.min, zone)
