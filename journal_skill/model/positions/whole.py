"""One row for a position of several legs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..row import Row
from .legs import ONE_ORDER, ONE_TELLING


def combined(legs: Sequence[Row]) -> Row:
    """One row for the whole position. It closes when its last leg does, and has its first leg's id. Its direction
    is the one that its opening legs share, if any. Later legs have no say, or a sold put would stay among the shorts
    only if it was not assigned."""
    legs = sorted(legs, key=lambda leg: (leg.began, leg.path))
    first = legs[0]
    sides = {(leg.direction, leg.derivative) for leg in legs if leg.began - first.began <= ONE_TELLING}
    whole = Row(
        id=first.id,
        path=first.path,
        legs=len(legs),
        status="open",
        symbol=first.underlying,
        contract=first.underlying,
        underlying=first.underlying,
        currency=first.currency,
        direction=first.direction if len(sides) == 1 else None,
        opened=first.opened,
        time=first.began,
        began=first.began,
        entry_day=first.entry_day,
        hour=first.hour,
        quantity=first.quantity,
        risk=_total([leg.risk for leg in legs if leg.began - first.began <= ONE_ORDER]),
        properties=_properties(legs),
        words=" ".join(dict.fromkeys(leg.words for leg in legs if leg.words)) or None,
        **{name: _first_known(legs, name) for name in _OF_ANY_LEG},
    )
    return _closed(whole, legs) if all(leg.status == "closed" for leg in legs) else whole


_OF_ANY_LEG = (
    *("account", "strategy", "agent", "confidence", "thesis", "source", "position"),
    *("on_cme", "dates_only", "context", "reasoning", "reflection"),
)


def with_result(row: Row, pnl: float, time: float, day: int) -> Row:
    """As if it had closed at that time, with that result."""
    return replace(
        row,
        status="closed",
        pnl=round(pnl, 8),
        pnl_r=round(pnl / row.risk, 3) if row.risk else None,
        won=1 if round(pnl, 8) > 0 else 0,
        time=time,
        closed=time,
        close_day=day,
        held_for=None if row.opened is None else time - row.opened,
        steps=None,
    )


def _closed(whole: Row, legs: Sequence[Row]) -> Row:
    last = max(legs, key=lambda leg: leg.time)
    known_fees = [leg.fees for leg in legs if leg.fees is not None]
    whole.fees = sum(known_fees) if known_fees else None
    if (pnl := _total([leg.pnl for leg in legs])) is not None:
        return with_result(whole, pnl, last.time, last.close_day or last.entry_day)
    points = sum((leg.return_pct or 0) * abs(leg.entry_price or 0) * (leg.quantity or 1) for leg in legs)
    pnl_r = _total([leg.pnl_r for leg in legs])
    closed = with_result(whole, points if pnl_r is None else pnl_r, last.time, last.close_day or last.entry_day)
    stake = abs(legs[0].entry_price or 0) * (legs[0].quantity or 1)
    return replace(closed, pnl=None, pnl_r=pnl_r, return_pct=points / stake if stake else None)


def _total(values: Sequence[float | None]) -> float | None:
    return None if None in values else sum(value or 0 for value in values)


def _first_known(legs: Sequence[Row], name: str) -> Any:
    return next((value for leg in legs if (value := getattr(leg, name)) is not None), None)


def _properties(legs: Sequence[Row]) -> dict[str, float | str | list[str]]:
    """The earliest leg's, and every leg's tags. Prices belong to their leg."""
    found = {name: value for leg in legs[::-1] for name, value in leg.properties.items()}
    tags = [tag for leg in legs if isinstance(own := leg.properties.get("tags"), list) for tag in own]
    kept = {name: value for name, value in found.items() if name not in ("mae", "mfe", "realised_pnl")}
    return kept | {"tags": list(dict.fromkeys(tags))} if tags else kept
