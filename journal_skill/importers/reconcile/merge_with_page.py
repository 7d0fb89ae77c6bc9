"""A broker's account of a trade, brought together with the page that people may have worked on."""

from dataclasses import replace
from decimal import Decimal

from ...model.errors import JournalError
from ...model.fill import Fill
from ...model.names import fold
from ...model.row import Row
from ...model.trade import FIELDS, Trade, with_fills
from ...model.trade_edits.apply import annotated, restated
from ...model.trade_edits.edits import EXECUTED, Annotate, Restate
from ...model.values import DAY

SAID = ("entry_price", "exit_price", "quantity", "fees", "pnl")
KEPT = ("id", "ticker", "extra", "fills", "pnl_r", "tags", "source")
MERGED = [name for name in FIELDS if name not in KEPT]
SPOKEN_PRICE, WRITTEN_PRICE = 0.005, 0.0001
SPOKEN_SIZE = 0.1


def distance(page: Row, trade: Trade) -> float | None:
    """How far a trade on a page is from being this one. None: it is another."""
    accounts = {fold(name) for name in (page.account, trade.account) if name}
    if page.status == "hold" or page.direction != trade.direction or len(accounts) > 1:
        return None
    if (gaps := _gaps_in_figures(page, trade)) is None:
        return None
    gaps.append(_days_apart(page, trade))
    return sum(gaps) if max(gaps) < 1 else None


def _gaps_in_figures(page: Row, trade: Trade) -> list[float] | None:
    """Each as a share of what memory may be out by. A trader may tell the first entry and the last exit of many.
    None: they have no price and no result to compare."""
    written = page.imported and trade.source is not None
    slack, size_slack = (WRITTEN_PRICE, WRITTEN_PRICE) if written else (SPOKEN_PRICE, SPOKEN_SIZE)
    first = trade.fills[0] if trade.fills and trade.opened else None
    last = trade.fills[-1] if trade.fills and trade.closed else None
    prices = [
        _gap(page.entry_price, [trade.entry_price, first.price if first else None], slack),
        _gap(page.exit_price, [trade.exit_price, last.price if last else None], slack),
    ]
    if prices == [None, None]:
        prices = [_gap(page.pnl, [trade.pnl], slack)]
    size = _gap(page.quantity, [trade.quantity, first.quantity if first else None], size_slack)
    return None if prices == [None] else [gap for gap in (*prices, size) if gap is not None]


def _days_apart(page: Row, trade: Trade) -> float:
    pairs = (page.opened, trade.opened), (page.closed, trade.closed)
    apart = [abs(known - moment.timestamp()) for known, moment in pairs if known is not None and moment]
    return float(min(apart, default=abs(page.began - trade.began.timestamp())) / DAY)


def _gap(said: float | None, values: list[Decimal | None], slack: float) -> float | None:
    known = [float(value) for value in values if value is not None]
    if said is None or not known:
        return None
    return min(abs(said - value) / (slack * abs(value) or 1e-12) for value in known)


def joined(page: Trade, new: Trade, *, from_broker: bool) -> Trade:
    """A trade that was recorded some other way meets its import. The broker's figures replace remembered
    ones, which stay on the page as `recorded_as`. Anything else only fills what is blank."""
    base = page.only(*EXECUTED).as_trade("", page.status, new.symbol)
    new = restated(new, Restate(page, _standing(page, new, from_broker)))
    return _with_recorded(page, revised(base, new, page))


def revised(base: Trade, new: Trade, page: Trade) -> Trade:
    """The page after the import has gone from `base` to `new`. Where it differs from `base`, someone has
    added to it or corrected it, and that stands."""
    if (base.status, page.status) == ("open", "closed") or len(page.fills) > len(base.fills) > 0:
        return _after_told_fills(base, new, page)
    if new.fills and (page.fills != base.fills or page.multiplier != base.multiplier):
        multiplier = new.multiplier if page.multiplier == base.multiplier else page.multiplier
        new = _refilled(new, _corrected_fills(base, new, page), multiplier)
        base = _refilled(base, page.fills, page.multiplier)
    trade = annotated(restated(page, _untouched_fields(base, new, page)), _untouched_notes(base, new, page))
    if page.pnl_r not in (None, base.pnl_r, page.priced_r):
        return trade
    stated = new.pnl_r if new.pnl_r != new.priced_r else None
    return replace(trade, pnl_r=trade.priced_r if stated is None and trade.status == "closed" else stated)


def _standing(page: Trade, new: Trade, from_broker: bool) -> frozenset[str]:
    """The figures of the page that its import does not replace."""
    statuses = page.status, new.status
    if statuses == ("open", "closed") or (from_broker and statuses != ("closed", "open")):
        return frozenset(name for name in ("opened", "entry_price") if getattr(new, name) is None)
    return frozenset(name for name in EXECUTED if getattr(page, name) is not None or page.status != new.status)


def _after_told_fills(base: Trade, new: Trade, page: Trade) -> Trade:
    """The trader has told of fills that the last import did not have. They stand until a file catches up."""
    if new.status != "closed" and not len(new.fills) >= len(page.fills) > len(base.fills):
        return page
    new = _refilled(new, _corrected_fills(base, new, page), new.multiplier or page.multiplier)
    return joined(page, new, from_broker=True)


def _untouched_fields(base: Trade, new: Trade, page: Trade) -> Restate:
    names = {name for name in MERGED if getattr(page, name) == getattr(base, name)}
    if page.source is None:
        names.add("source")
    if new.fills:
        names.add("fills")
    return Restate(new, frozenset(names))


def _untouched_notes(base: Trade, new: Trade, page: Trade) -> Annotate:
    names = [name for name in {**page.extra, **new.extra} if page.extra.get(name) == base.extra.get(name)]
    return Annotate(
        add_tags=tuple(tag for tag in new.tags if tag not in base.tags),
        properties={name: new.extra.get(name) for name in names},
    )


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
    return annotated(trade, Annotate(properties={"recorded_as": "; ".join([*earlier, ", ".join(said)])}))
