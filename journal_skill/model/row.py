"""A trade flattened for arithmetic: floats, text and lists of text, ready to become columns."""

import re
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from typing import Any, Literal
from zoneinfo import ZoneInfo

import orjson

from .consistency import doubt, worked_out
from .errors import invalid
from .fill import Direction
from .instruments.instrument import Instrument, instrument
from .names import is_statement_link
from .point_evidence import is_unquoted, shown_point
from .settings import Settings
from .steps import Step, steps_of
from .trade import PROPERTIES, Status, Trade
from .trading_day import DayStart, day_start
from .values import is_bare_date
from .words import shortened, stems

NUMERIC = re.compile(r"[-+]?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)
EXCERPT = 200
OUTCOME = frozenset({"closed", "exit_price", "fees", "pnl", "pnl_r", "realised_pnl", "mae", "mfe", "broke"})
"""The properties that are not known while a trade is open, or are written with hindsight."""


@dataclass(kw_only=True)
class Row:
    """Times are Unix seconds, days are the ordinals of trading days, and None is "not known"."""

    # The page's properties that the tools compute with.
    id: str
    status: Status
    symbol: str
    currency: str
    price_currency: str | None = None
    direction: Direction | None = None
    strategy: str | None = None
    account: str | None = None
    agent: str | None = None
    opened: float | None = None
    closed: float | None = None
    entry_price: float | None = None
    exit_price: float | None = None
    stop_price: float | None = None
    last_stop: float | None = None
    target_price: float | None = None
    quantity: float | None = None
    multiplier: float | None = None
    fees: float | None = None
    pnl: float | None = None
    pnl_r: float | None = None
    confidence: float | None = None
    thesis: str | None = None
    source: str | None = None
    position: str | None = None
    properties: dict[str, float | str | list[str]] = field(default_factory=dict)
    """All the others."""

    # What follows from the page.
    path: str
    contract: str
    """The instrument's name, which is the same for every spelling of the symbol."""
    underlying: str
    derivative: Literal["option", "future"] | None = None
    on_cme: Literal[1] | None = None
    expires: float | None = None
    """The end of an option's last day."""
    time: float
    """Its place in trade time: the close of a closed trade, else the entry."""
    began: float
    """The entry, or the close where the entry is not known."""
    entry_day: int
    close_day: int | None = None
    hour: float | None = None
    """Of the entry on the journal's clock, 0 to 24."""
    dates_only: Literal[1] | None = None
    """Its entry or its close has no time of day."""
    held_for: float | None = None
    won: Literal[0, 1] | None = None
    """By `pnl`, else `pnl_r`, else the prices. Zero is a loss."""
    return_pct: float | None = None
    """The price move the trade's way, in percent of the entry."""
    risk: float | None = None
    """The money at stake at the first stop."""
    unquoted: Literal[1] | None = None
    """A share or a lot whose prices may be in another currency than `currency`."""
    shown_point: float | None = None
    rough_point: float | None = None
    """What its result shows a point to be worth. The second, if unstated costs may be much of that result."""
    steps: list[Step] | None = None
    doubt: str | None = None
    """Why its figures cannot all be true."""
    words: str | None = None
    """The stems of its context, reasoning, reflection and tags."""
    context: str | None = None
    reasoning: str | None = None
    reflection: str | None = None
    """These three: their first sentences."""
    legs: int | None = None
    """Of a row that stands for a position of several pages: how many."""

    @property
    def instrument(self) -> Instrument:
        return instrument(self.symbol, self.multiplier)

    @property
    def imported(self) -> bool:
        return is_statement_link(self.source)

    def encoded(self) -> bytes:
        return orjson.dumps({name: value for name, value in vars(self).items() if value is not None}, default=list)

    @classmethod
    def decoded(cls, encoded: bytes, *, undecided: bool = False) -> "Row":
        """`undecided` leaves out what only its close revealed."""
        row = object.__new__(cls)  # what is not stored falls back on the class's None
        row.__dict__ = stored = orjson.loads(encoded)
        if undecided:
            row.__dict__ = {name: stored[name] for name in stored.keys() - HIDDEN_WHILE_OPEN}
            row.properties = {name: value for name, value in row.properties.items() if name not in OUTCOME}
        if row.steps:
            row.steps = [Step(*step) for step in row.steps]
        return row


FIELDS = frozenset(each.name for each in fields(Row))
PAGE_FIELDS = FIELDS & {*PROPERTIES, "last_stop", "position"}
OWN = "properties."


def column(field: str) -> str:
    """The name of the column that holds a field of `Row`. Where this is called on import, a typo fails at once."""
    if field not in FIELDS:
        raise AttributeError(f"Row has no field {field}")
    return field


def property_column(name: str) -> str:
    """The same for any property of a page."""
    return name if name in PAGE_FIELDS else OWN + name


HIDDEN_WHILE_OPEN = frozenset(
    {
        *map(property_column, OUTCOME),
        *map(column, ("close_day", "held_for", "won", "return_pct", "shown_point", "rough_point", "reflection")),
    }
)


def to_row(trade: Trade, path: str, settings: Settings) -> Row:
    trade, zone = worked_out(trade, settings.base_currency), settings.zone
    traded, began, properties = trade.instrument, trade.began.astimezone(zone), _properties(trade)
    start = day_start(None, on_cme=traded.on_cme, zone=zone)
    properties.setdefault("currency", _currency_at_stake(trade) or settings.base_currency)
    properties["price_currency"] = trade.converted_from
    row = Row(
        **{name: properties.pop(name) for name in properties.keys() & PAGE_FIELDS},
        properties=properties,
        path=path,
        contract=traded.name,
        underlying=traded.underlying,
        derivative="option" if traded.option else "future" if traded.future else None,
        on_cme=1 if traded.on_cme else None,
        expires=_end_of(traded.expiry),
        time=began.timestamp(),
        began=began.timestamp(),
        entry_day=start.day_of(began.timestamp(), zone),
        dates_only=1 if any(moment and is_bare_date(moment, zone) for moment in (trade.opened, trade.closed)) else None,
        risk=float(risk) if (risk := trade.risk) else None,
        unquoted=1 if is_unquoted(trade, settings.base_currency) else None,
        doubt=doubt(trade, settings.base_currency),
    )
    if shown := shown_point(trade, settings.base_currency):
        row.shown_point, row.rough_point = (None, float(shown.amount)) if shown.rough else (float(shown.amount), None)
    if trade.opened and not is_bare_date(trade.opened, zone):
        row.hour = began.hour + began.minute / 60
    if trade.status == "closed":
        _add_outcome(row, trade, start, zone)
    row.steps = steps_of(trade, row.time, start, zone) or None
    _add_words(row, trade)
    return row


def redated(row: Row, start: DayStart, zone: tzinfo) -> Row:
    """In an account whose day begins at a time of its own."""
    return replace(
        row,
        entry_day=start.day_of(row.began, zone),
        close_day=row.close_day and start.day_of(row.time, zone),
        steps=row.steps and [step._replace(day=start.day_of(step.time, zone)) for step in row.steps],
    )


def _currency_at_stake(trade: Trade) -> str | None:
    """Of an open trade that has made no money yet, where its contract tells."""
    if trade.status != "open" or trade.realised_pnl is not None:
        return None
    return trade.instrument.currency or (trade.instrument.currency_of(trade.multiplier) if trade.multiplier else None)


def _end_of(expiry: date | None) -> float | None:
    return datetime.combine(expiry, time.max, ZoneInfo("America/New_York")).timestamp() if expiry else None


def _properties(trade: Trade) -> dict[str, Any]:
    """As on a page, a property of the user's that spells a number is one."""
    found: dict[str, Any] = {
        name.lower(): float(value) if isinstance(value, str) and NUMERIC.fullmatch(value) else value
        for name, value in trade.extra.items()
        if not name.startswith("_")
    }
    if not isinstance(found.get("last_stop"), float):
        found.pop("last_stop", None)
    if "position" in found:
        found["position"] = f"{label:.15g}" if isinstance(label := found["position"], float) else str(label)
    for name, kind in PROPERTIES.items():
        if (value := getattr(trade, name)) is None:
            continue
        if kind is Decimal:
            found[name] = float(value)
        elif kind is datetime:
            found[name] = value.timestamp()
        elif value:
            found[name] = list(value) if kind is list else value
    return found


def _add_outcome(row: Row, trade: Trade, start: DayStart, zone: tzinfo) -> None:
    move = trade.move
    result = next((value for value in (trade.pnl, trade.pnl_r, move) if value is not None), None)
    if result is None:
        raise invalid("it is closed but has no result. Add `pnl:`, or the entry and exit prices.")
    row.time = max(row.closed or row.began, row.began)  # a close known only by its day falls at midnight
    row.close_day, row.won = start.day_of(row.time, zone), 1 if result > 0 else 0
    if row.opened is not None and row.closed is not None:
        row.held_for = row.time - row.opened
    if move is not None and trade.entry_price:
        row.return_pct = float(100 * move / abs(trade.entry_price))


def _add_words(row: Row, trade: Trade) -> None:
    texts = trade.context, trade.reasoning, trade.reflection
    if any(texts):
        excerpts = (shortened(" ".join(text[: 2 * EXCERPT].split()), EXCERPT) or None for text in texts)
        row.context, row.reasoning, row.reflection = excerpts
    row.words = " ".join(stems(" ".join((*texts, *trade.tags)))) or None
