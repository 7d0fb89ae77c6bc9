"""A broker's account of a trade, brought together with the page that people may have worked on."""

from dataclasses import fields, replace
from decimal import Decimal
from typing import Any

from ...model.errors import JournalError
from ...model.fill import Fill
from ...model.names import fold
from ...model.row import Row, is_imported
from ...model.trade import Trade, with_fills
from ...model.values import DAY

SAID = ("entry_price", "exit_price", "quantity", "fees", "pnl")
EXECUTED = (*SAID, "status", "direction", "opened", "closed", "realised_pnl", "currency", "multiplier", "fills")
"""What a broker knows better than anyone's memory."""
KEPT = ("id", "ticker", "extra", "fills", "pnl_r", "tags")
MERGED = [field.name for field in fields(Trade) if field.name not in KEPT]
SPOKEN_PRICE, WRITTEN_PRICE = 0.005, 0.0001
SPOKEN_SIZE = 0.1


def distance(page: Row, trade: Trade) -> float | None:
    """How far a trade on a page is from being this one. None: it is another."""
    accounts = {fold(name) for name in (page.get("account"), trade.account) if name}
    if page["status"] == "hold" or page.get("direction") != trade.direction or len(accounts) > 1:
        return None
    written = is_imported(page) and trade.source is not None
    slack = WRITTEN_PRICE if written else SPOKEN_PRICE
    entries = [fill for fill in trade.fills if fill.side == trade.fills[0].side and trade.opened]
    gaps = [
        _gap(page.get("entry_price"), [trade.entry_price, *(fill.price for fill in entries[:1])], slack),
        _gap(
            page.get("exit_price"),
            [trade.exit_price, *(fill.price for fill in trade.fills[-1:] if trade.closed)],
            slack,
        ),
        _gap(
            page.get("quantity"),
            [trade.quantity, *(fill.quantity for fill in entries[:1])],
            slack if written else SPOKEN_SIZE,
        ),
    ]
    if gaps[0] is None and gaps[1] is None:
        gaps.append(_gap(page.get("pnl"), [trade.pnl], slack))
        if gaps[-1] is None:
            return None
    times = [
        abs(page[name] - moment.timestamp()) / DAY
        for name, moment in (("opened", trade.opened), ("closed", trade.closed))
        if name in page and moment
    ] or [abs(page["_began"] - trade.began.timestamp()) / DAY]
    known = [gap for gap in (*gaps, min(times)) if gap is not None]
    return sum(known) if max(known) < 1 else None


def _gap(said: float | None, values: list[Decimal | None], slack: float) -> float | None:
    known = [float(value) for value in values if value is not None]
    if said is None or not known:
        return None
    return min(abs(said - value) / (slack * abs(value) or 1e-12) for value in known)


def joined(page: Trade, new: Trade, *, from_broker: bool) -> Trade:
    """A trade that was recorded some other way meets its import. The broker's figures replace remembered
    ones, which stay on the page as `recorded_as`. Anything else only fills what is blank."""
    outranked = from_broker or (page.status, new.status) == ("open", "closed")
    base = replace(Trade(id="", status="open", symbol=new.symbol), **{n: getattr(page, n) for n in EXECUTED})
    if not outranked or (page.status, new.status) == ("closed", "open"):
        new = replace(
            new, **{n: v for n in EXECUTED if (v := getattr(page, n)) is not None or page.status != new.status}
        )
    else:
        new = replace(new, **{n: getattr(page, n) for n in ("opened", "entry_price") if getattr(new, n) is None})
    return _with_recorded(page, revised(base, new, page))


def revised(base: Trade, new: Trade, page: Trade) -> Trade:
    """The page after the import has gone from `base` to `new`. Where it differs from `base`, someone has
    added to it or corrected it, and that stands."""
    told = (base.status, page.status) == ("open", "closed") or len(page.fills) > len(base.fills) > 0
    if told and (new.status == "closed" or len(new.fills) >= len(page.fills) > len(base.fills)):
        fills = _corrected_fills(base, new, page)
        new = _refilled(new, fills, new.multiplier or page.multiplier)
        return joined(page, new, from_broker=True)
    if told:  # the page is ahead of the file
        return page
    if new.fills and (page.fills != base.fills or page.multiplier != base.multiplier):
        multiplier = new.multiplier if page.multiplier == base.multiplier else page.multiplier
        new = _refilled(new, _corrected_fills(base, new, page), multiplier)
        base = _refilled(base, page.fills, page.multiplier)
    merged: dict[str, Any] = {n: _pick(getattr(base, n), getattr(new, n), getattr(page, n)) for n in MERGED}
    merged["source"] = page.source or new.source
    extra = {n: _pick(base.extra.get(n), new.extra.get(n), page.extra.get(n)) for n in {**page.extra, **new.extra}}
    trade = replace(
        page,
        **merged,
        fills=new.fills or page.fills,
        tags=tuple(dict.fromkeys([*page.tags, *(tag for tag in new.tags if tag not in base.tags)])),
        extra={name: value for name, value in extra.items() if value is not None},
    )
    if page.pnl_r not in (None, base.pnl_r, page.priced_r):
        return trade
    stated = new.pnl_r if new.pnl_r != new.priced_r else None
    return replace(trade, pnl_r=trade.priced_r if stated is None and trade.status == "closed" else stated)


def _pick(base: object, new: object, page: object) -> Any:
    return new if page == base else page


def _corrected_fills(base: Trade, new: Trade, page: Trade) -> tuple[Fill, ...]:
    """The new fills, with the corrections that the page has made to earlier ones."""
    corrections = {was: now for was, now in zip(base.fills, page.fills, strict=False) if was.side == now.side}
    if len(page.fills) < len(base.fills):
        return new.fills
    return tuple(corrections.get(fill, fill) for fill in new.fills)


def _refilled(trade: Trade, fills: tuple[Fill, ...], multiplier: Decimal | None) -> Trade:
    if not fills or trade.opened is None or (fills, multiplier) == (trade.fills, trade.multiplier):
        return trade
    try:
        return with_fills(replace(trade, multiplier=multiplier), fills)
    except JournalError:  # the corrected fills no longer add up with the broker's
        return trade


def _with_recorded(page: Trade, trade: Trade) -> Trade:
    said = [f"{n} {value:f}" for n in SAID if (value := getattr(page, n)) not in (None, getattr(trade, n))]
    if not said:
        return trade
    earlier = [str(page.extra["recorded_as"])] if "recorded_as" in page.extra else []
    return replace(trade, extra={**trade.extra, "recorded_as": "; ".join([*earlier, ", ".join(said)])})
