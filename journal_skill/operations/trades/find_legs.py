"""The position that one page is a leg of, found without loading every trade."""

from ...model.names import fold
from ...model.positions.legs import DELIVERY, ONE_TELLING, Leg, belong_together, joined_by_hand, names_a_position
from ...model.row import Row
from ...store.index import trade_queries
from ...store.index.index import Index


def legs_with(index: Index, path: str) -> list[Row]:
    """In the order of their entries. Empty for a page that stands alone."""
    row = trade_queries.row_at(index, path)
    if row is None or row.status == "hold":
        return []
    legs = _labelled_alike(index, row) if _has_label(row) else _linked(index, row)
    return sorted(legs, key=lambda leg: (leg.began, leg.time, leg.id)) if len(legs) > 1 else []


def _has_label(row: Row) -> bool:
    return row.position is not None and names_a_position(row.position)


def _labelled_alike(index: Index, row: Row) -> list[Row]:
    rows = [other for other in trade_queries.in_position(index, row.position or "") if _can_join(index, row, other)]
    return next((legs for legs in joined_by_hand(rows) if any(leg.path == row.path for leg in legs)), [])


def _linked(index: Index, first: Row) -> list[Row]:
    """Two spellings of one coin or pair are never legs."""
    legs, found = [Leg(first)], {first.path}
    for leg in legs:
        may_deliver = leg.option is None or any(exit.price == 0 for exit in leg.exits)
        for row in trade_queries.other_contracts(index, leg.row, ONE_TELLING, DELIVERY if may_deliver else ONE_TELLING):
            if row.path in found or _has_label(row) or not (row.derivative or leg.row.derivative):
                continue
            if belong_together(leg, other := Leg(row)) and _can_join(index, first, row):
                legs.append(other)
                found.add(row.path)
    return [leg.row for leg in legs]


def _can_join(index: Index, one: Row, other: Row) -> bool:
    """Of pages that share an id, only one counts."""
    same_book = (fold(one.account or ""), one.currency) == (fold(other.account or ""), other.currency)
    return same_book and other.status != "hold" and index.trade_path(other.id) == other.path
