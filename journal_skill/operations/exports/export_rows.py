"""The table that an export holds."""

from dataclasses import replace
from datetime import date, datetime, tzinfo
from decimal import Decimal

from ...analytics.performance.by_page import PageResult
from ...importers import exported
from ...importers.exported import Exit
from ...model.fill import ZERO
from ...model.steps import Step
from ...model.trade import PROPERTIES, PROSE, Trade
from ...model.trade_edits.edits import EXIT_CALLS
from ...model.values import exact, is_bare_date, tidy

Cell = str | Decimal | date | None
LONGEST_CELL = 32_000
"""A spreadsheet program holds no more."""
OF_THIS_JOURNAL = {"status", "realised_pnl", "ticker", "thesis", "source"}
"""Properties that say nothing elsewhere."""


def table(pages: list[tuple[PageResult, Trade]], zone: tzinfo, currency: str) -> list[list[Cell]]:
    """The header, and a row for each page."""
    rows = [_row(page, trade, zone) | {"journal_currency": currency} for page, trade in pages]
    header = [*exported.COLUMNS, *sorted({name for row in rows for name in row} - set(exported.COLUMNS))]
    return [list(header), *([row.get(name) for name in header] for row in rows)]


def _row(page: PageResult, trade: Trade, zone: tzinfo) -> dict[str, Cell]:
    exits = [_exit(step, trade, zone) for step in page.exits]
    trade = trade if page.is_whole else _part(trade, exits)
    listed = "; ".join(exported.exit_text(exit, _time(exit.time, zone)) for exit in exits if exit.quantity)
    position = _text(trade.extra.get("position")) or (page.position and f"with {page.position}")
    pnl = _figure(page.row.pnl) if page.is_whole and trade.pnl is None else trade.pnl
    return {
        **_properties(trade),
        "opened": trade.opened and _time(trade.opened, zone),
        "closed": _time(trade.latest_moment, zone),
        "trading_day": date.fromordinal(page.exits[-1].day if page.exits else page.row.close_day or page.row.entry_day),
        "pnl": pnl,
        "currency": page.row.currency,
        "journal_pnl": _figure(page.converted),
        "journal_rate": _rate(page, pnl),
        "part": None if page.is_whole else exported.PART,
        "exits": listed if len(exits) > 1 and len(listed) <= LONGEST_CELL else None,
        "position": position,
    }


def _rate(page: PageResult, pnl: Decimal | None) -> Decimal | None:
    """Exits on several days have no one rate."""
    if not pnl or page.converted is None or len({step.day for step in page.exits}) > 1:
        return None
    return _figure(page.converted / float(pnl))


def _properties(trade: Trade) -> dict[str, Cell]:
    stated = trade.stated()
    known = {name: stated[name] for name in (*PROPERTIES, *PROSE) if name in stated and name not in OF_THIS_JOURNAL}
    extra = {name: value for name, value in trade.extra.items() if name not in ("position", EXIT_CALLS)}
    own = {exported.OWN * (name in exported.COLUMNS) + name: value for name, value in extra.items()}
    return {name: value if isinstance(value, Decimal) else _text(value) for name, value in (own | known).items()}


def _part(trade: Trade, exits: list[Exit]) -> Trade:
    """Only these exits, with the average price of the lots that they closed."""
    quantity, pnl = sum((exit.quantity for exit in exits), ZERO), sum((exit.pnl for exit in exits), ZERO)
    fees = [exit.fees for exit in exits if exit.fees is not None]
    price = tidy(sum(exit.quantity * exit.price for exit in exits) / quantity) if quantity else None
    entry = trade.entry_price
    if price is not None and entry is not None and trade.multiplier:
        move = (pnl + sum(fees)) / quantity / trade.multiplier
        entry = tidy(price + move if trade.direction == "short" else price - move)
    return replace(
        trade,
        closed=exits[-1].time,
        quantity=quantity or None,
        entry_price=entry,
        exit_price=price,
        fees=sum(fees, ZERO) if fees else None,
        pnl=pnl,
        pnl_r=None,
    )


def _exit(step: Step, trade: Trade, zone: tzinfo) -> Exit:
    """With its time as the page has it, which may be a date alone."""
    times = (trade.closed, *(fill.time for fill in reversed(trade.fills)))
    time = next((at for at in times if at and at.timestamp() == step.time), datetime.fromtimestamp(step.time, zone))
    return Exit(time, exact(abs(step.change)), exact(step.price), _figure(step.made) or ZERO, _figure(step.cost))


def _figure(amount: float | None) -> Decimal | None:
    return None if amount is None else tidy(exact(amount))


def _time(moment: datetime, zone: tzinfo) -> str:
    """With its offset, so that it is the same moment in a journal on another clock."""
    return moment.date().isoformat() if is_bare_date(moment, zone) else moment.astimezone(zone).isoformat()


def _text(value: object) -> str | None:
    return None if value is None else ", ".join(value) if isinstance(value, list | tuple) else str(value)
