"""A broker's account of a trade, brought together with the page that people may have worked on."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import time
from decimal import Decimal

from ...model.errors import JournalError
from ...model.fill import Fill
from ...model.trade import FIELDS, Trade, with_fills
from ...model.trade_edits.apply import annotated, restated
from ...model.trade_edits.edits import EXECUTED, Annotate, Restate

SAID = ("entry_price", "exit_price", "quantity", "fees", "pnl")
KEPT = ("id", "ticker", "extra", "fills", "pnl_r", "tags", "source")
MERGED = [name for name in FIELDS if name not in KEPT]
SAME_FILL: tuple[Callable[[Fill], object], ...] = (
    lambda fill: fill,
    lambda fill: fill.id,
    lambda fill: (fill.side, fill.quantity, fill.price),
    lambda fill: (fill.side, fill.time),
)
"""How a fill is known again after a file has corrected it, surest first."""


def joined(page: Trade, new: Trade, *, from_broker: bool) -> Trade:
    """A trade that was recorded some other way meets its import. The file's figures replace remembered ones, which
    stay on the page as `recorded_as`. Beside a broker's figures, a sheet only fills what is blank."""
    if _names_the_month(new, page):
        page = replace(page, symbol=new.symbol)
    base = page.only(*EXECUTED).as_trade("", page.status, new.symbol)
    merged = restated(new, Restate(page, standing := _standing(page, new, from_broker)))
    if "pnl" not in standing and "fees" in standing and new.pnl is not None and new.pnl == new.priced_pnl:
        merged = replace(merged, pnl=merged.priced_pnl)
    return _with_recorded(page, revised(base, merged, page))


def _names_the_month(filed: Trade, told: Trade) -> bool:
    """MNQH7 for MNQ. Left as it was told, the trade would not be known for a copy of those in other accounts."""
    named = filed.instrument
    return bool(named.future) and told.instrument.name == named.underlying != named.name


def figures_of(page: Trade) -> Trade:
    """What an import may replace."""
    return page.only(*EXECUTED, "pnl_r", "account", "source").as_trade(page.id, page.status, page.symbol)


def with_figures(page: Trade, told: Trade) -> Trade:
    """The page with the figures that it had before an import replaced them."""
    trade = restated(page, Restate(told, EXECUTED))
    trade = replace(trade, pnl_r=trade.priced_r if told.pnl_r is None and trade.status == "closed" else told.pnl_r)
    return annotated(trade, Annotate(properties={"recorded_as": None}))


def without_import(base: Trade, told: Trade, page: Trade) -> Trade:
    """The page of a trade that was also recorded some other way, once its import, `base`, has gone. Figures that
    someone has added or corrected since then stay."""
    trade = with_figures(page, told) if page.fills == base.fills and page.status == base.status else page
    account = told.account if page.account == base.account else page.account
    symbol = told.symbol if page.symbol == base.symbol and _names_the_month(base, told) else page.symbol
    return replace(trade, symbol=symbol, account=account, source=told.source if page.imported else page.source)


def is_corrected(base: Trade, new: Trade) -> bool:
    """Whether it differs in more than having gone on."""
    prices = base.status == new.status and (base.entry_price, base.exit_price) != (new.entry_price, new.exit_price)
    return prices or (base.symbol, base.account, base.began) != (new.symbol, new.account, new.began)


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
    if not trade.fills and page.pnl != base.pnl and page.pnl == page.priced_pnl:
        trade = replace(trade, pnl=trade.priced_pnl)  # the page and the file may each have corrected a figure
    if page.pnl_r not in (None, base.pnl_r, page.priced_r):
        return trade
    stated = new.pnl_r if new.pnl_r != new.priced_r else None
    return replace(trade, pnl_r=trade.priced_r if stated is None and trade.status == "closed" else stated)


def _standing(page: Trade, new: Trade, from_broker: bool) -> frozenset[str]:
    """The figures of the page that its import does not replace."""
    statuses = page.status, new.status
    if statuses == ("open", "closed") or (from_broker and statuses != ("closed", "open")):
        return frozenset(name for name in ("opened", "entry_price") if getattr(new, name) is None)
    if page.status == new.status and not (page.imported or page.fills) and _says_otherwise(page, new):
        dates = (name for name in ("opened", "closed") if (at := getattr(new, name)) and at.time() == time.min)
        blanks = (name for name in EXECUTED - {"pnl"} if getattr(new, name) is None)
        return frozenset(name for name in (*dates, *blanks) if getattr(page, name) is not None)
    return frozenset(name for name in EXECUTED if getattr(page, name) is not None or page.status != new.status)


def _says_otherwise(page: Trade, row: Trade) -> bool:
    """Of a sheet's row that has a result. That may be from its prices alone, so it is not itself compared."""
    figures = ((getattr(row, name), getattr(page, name)) for name in SAID if name != "pnl")
    return (row.pnl is not None or page.pnl is None) and any(written not in (None, told) for written, told in figures)


def _after_told_fills(base: Trade, new: Trade, page: Trade) -> Trade:
    """The trader has told of fills that the last import did not have. They stand until a file catches up."""
    if new.status != "closed" and not len(new.fills) >= len(page.fills) > len(base.fills):
        names = _untouched_fields(base, new, page).names - EXECUTED
        trade = restated(page, Restate(new, names))
        if not 0 < len(new.fills) <= len(base.fills) < len(page.fills):
            return trade
        fills = (*_corrected_fills(base, new, page), *page.fills[len(base.fills) :])
        return _refilled(trade, tuple(sorted(fills, key=lambda fill: fill.time)), page.multiplier)
    new = _refilled(new, _corrected_fills(base, new, page), new.multiplier or page.multiplier)
    return joined(page, new, from_broker=True)


def _untouched_fields(base: Trade, new: Trade, page: Trade) -> Restate:
    names = {name for name in MERGED if getattr(page, name) == getattr(base, name)}
    if page.source is None:
        names.add("source")
    if new.fills:
        names.add("fills")
    elif page.fills and not base.fills:
        names -= EXECUTED  # a sheet's row does not outrank the broker's fills
    return Restate(new, frozenset(names))


def _untouched_notes(base: Trade, new: Trade, page: Trade) -> Annotate:
    names = [name for name in {**page.extra, **new.extra} if page.extra.get(name) == base.extra.get(name)]
    return Annotate(
        add_tags=tuple(tag for tag in new.tags if tag not in base.tags),
        properties={name: new.extra.get(name) for name in names},
    )


def _corrected_fills(base: Trade, new: Trade, page: Trade) -> tuple[Fill, ...]:
    """The new fills, with each figure that the page has corrected in an earlier one."""
    if len(page.fills) < len(base.fills):
        return new.fills
    fills, waiting = list(new.fills), dict(enumerate(zip(base.fills, page.fills, strict=False)))
    free = dict(enumerate(new.fills)) if any(was != now for was, now in waiting.values()) else {}
    for sign in SAME_FILL:
        places: dict[object, list[int]] = defaultdict(list)
        for at, fill in free.items():
            places[sign(fill)].append(at)
        for number, (was, now) in list(waiting.items()):
            if sign(was) and (found := places[sign(was)]):
                del waiting[number]
                fills[found[0]] = _with_corrections(free.pop(found[0]), was, now)
                del found[0]
    return tuple(fills)


def _with_corrections(fill: Fill, was: Fill, now: Fill) -> Fill:
    changed = {name: getattr(now, name) for name in Fill.__slots__ if getattr(was, name) != getattr(now, name)}
    return replace(fill, **changed) if was.side == now.side else fill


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
