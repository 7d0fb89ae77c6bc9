"""The imported trade that a newly told one may repeat."""

from decimal import Decimal

from ....importers.reconcile import find_twins
from ....model.instruments.instrument import instrument
from ....model.names import fold
from ....model.row import Row
from ....model.trade import Trade
from ....model.trade_edits.repeats.retries import has_other_words
from ....model.values import DAY
from ....store.index import trade_queries
from ...context import Context
from .. import trade_pages
from ..trade_pages import Stored

SPOKEN_RESULT = 0.1
"""How far a remembered result may be from the broker's."""
SAME_MOMENT = 600


def imported(ctx: Context, told: Trade) -> Stored | None:
    """The imported trade that this one repeats, as when a sync was quicker than the conversation. Of several, one
    that has no other words about it comes first."""
    if told.status == "hold":
        return None
    at, family = told.latest_moment.timestamp(), instrument(told.symbol).family
    rows = trade_queries.imported_between(ctx.store.index, at - DAY, at + DAY)
    alike = [row for row in rows if instrument(row.symbol).family == family and _same_story(row, told)]
    near = [(gap, row.id) for row in alike if (gap := find_twins.distance(row, told)) is not None]
    found = [trade_pages.require(ctx, id) for _, id in sorted(near)]
    return min(found, key=lambda stored: has_other_words(stored.trade, told), default=None)


def _same_story(row: Row, told: Trade) -> bool:
    """Prices near each other are not enough for one who trades the same level all day."""
    if told.strategy and fold(row.strategy or told.strategy) != fold(told.strategy):
        return False
    if row.status == "open":
        return True
    if told.status == "open":
        return bool(abs(row.began - told.began.timestamp()) <= SAME_MOMENT)
    move = abs(row.exit_price - row.entry_price) if row.exit_price is not None and row.entry_price is not None else None
    same_move = _near(move, told.move and abs(told.move)) and bool(row.won) == ((told.pnl or told.move or 0) > 0)
    return same_move or _near(row.pnl, told.pnl)


def _near(known: float | None, said: Decimal | None) -> bool:
    return known is not None and said is not None and abs(known - float(said)) <= SPOKEN_RESULT * abs(known)
