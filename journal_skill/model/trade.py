"""A trade, and how it maps to the properties of its page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any, Literal

from .errors import invalid
from .fill import ZERO, Direction, Fill, settle
from .instruments.currencies import FIAT, currency_code
from .instruments.instrument import STANDARD_LOT, Instrument, instrument
from .names import is_statement_link
from .values import Value, parse_number, parse_time, tidy, time_text

Status = Literal["open", "closed", "hold"]
DIRECTIONS: dict[str, Direction] = {"long": "long", "buy": "long", "short": "short", "sell": "short"}

PROPERTIES: dict[str, type] = {
    "id": str,
    "status": str,
    "symbol": str,
    "direction": str,
    "strategy": str,
    "account": str,
    "agent": str,
    "opened": datetime,
    "closed": datetime,
    "entry_price": Decimal,
    "exit_price": Decimal,
    "stop_price": Decimal,
    "target_price": Decimal,
    "quantity": Decimal,
    "multiplier": Decimal,
    "fees": Decimal,
    "pnl": Decimal,
    "pnl_r": Decimal,
    "realised_pnl": Decimal,
    "currency": str,
    "price_currency": str,
    "confidence": Decimal,
    "regime": str,
    "session": str,
    "atr_d1": Decimal,
    "rsi": Decimal,
    "bollinger_position": Decimal,
    "volatility": Decimal,
    "mae": Decimal,
    "mfe": Decimal,
    "ticker": str,
    "thesis": str,
    "source": str,
    "tags": list,
}
"""The properties that have a meaning to the tools, in the order in which pages show them."""
PROSE = ("context", "reasoning", "reflection")
"""The fields that are sections of the page's body."""
LOT_COSTS = Decimal("0.0003")
"""The most that commission and swap are taken to be, as a share of a currency pair's price: about three pips."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Details:
    """What has been said of a trade, which may be any part of it. None is "not known"."""

    id: str | None = None
    status: Status | None = None
    symbol: str | None = None
    direction: Direction | None = None
    strategy: str | None = None
    account: str | None = None
    agent: str | None = None
    opened: datetime | None = None
    closed: datetime | None = None
    entry_price: Decimal | None = None
    exit_price: Decimal | None = None
    stop_price: Decimal | None = None
    """The stop at entry, which defines 1R."""
    target_price: Decimal | None = None
    quantity: Decimal | None = None
    multiplier: Decimal | None = None
    fees: Decimal | None = None
    """Commission, taxes, swap and funding. A cost is positive."""
    pnl: Decimal | None = None
    """Of a closed trade, net of all costs."""
    pnl_r: Decimal | None = None
    realised_pnl: Decimal | None = None
    """Of an open trade: the net of its partial exits."""
    currency: str | None = None
    price_currency: str | None = None
    """Of a share whose money is in another currency than its prices."""
    confidence: Decimal | None = None
    regime: str | None = None
    session: str | None = None
    atr_d1: Decimal | None = None
    rsi: Decimal | None = None
    bollinger_position: Decimal | None = None
    volatility: Decimal | None = None
    mae: Decimal | None = None
    mfe: Decimal | None = None
    ticker: str | None = None
    """This, `thesis` and `source` are wikilinks."""
    thesis: str | None = None
    source: str | None = None
    tags: tuple[str, ...] = ()
    extra: Mapping[str, Value] = field(default_factory=dict)
    """Every other property: moving averages, and the user's own."""
    context: str = ""
    reasoning: str = ""
    reflection: str = ""
    fills: tuple[Fill, ...] = ()

    def stated(self) -> dict[str, Any]:
        """The fields that say something, by name."""
        return {name: value for name in FIELDS if (value := getattr(self, name)) or value == 0}

    def only(self, *names: str) -> "Details":
        return Details(**{name: getattr(self, name) for name in names})

    def without(self, *names: str) -> "Details":
        return self.only(*(name for name in FIELDS if name not in names))

    @property
    def has_outcome(self) -> bool:
        return self.exit_price is not None or self.pnl is not None or self.pnl_r is not None

    def as_trade(self, id: str, status: Status, symbol: str) -> "Trade":
        known: dict[str, Any] = {**self.stated(), "id": id, "status": status, "symbol": symbol}
        return Trade(**known)


FIELDS = tuple(each.name for each in fields(Details))


@dataclass(frozen=True, slots=True, kw_only=True)
class Trade(Details):
    """At least one of `opened` and `closed` is known."""

    id: str
    status: Status
    symbol: str

    @property
    def began(self) -> datetime:
        moment = self.opened or self.closed
        assert moment is not None
        return moment

    @property
    def imported(self) -> bool:
        return is_statement_link(self.source)

    @property
    def held(self) -> Decimal | None:
        """The size that an open trade still has."""
        if not self.fills:
            return self.quantity
        return sum((fill.quantity if fill.side == self.fills[0].side else -fill.quantity for fill in self.fills), ZERO)

    @property
    def instrument(self) -> Instrument:
        return instrument(self.symbol, self.multiplier)

    @property
    def converted_from(self) -> str | None:
        """`price_currency`, unless a correction or a statement has since said what a point is worth."""
        return None if self.multiplier or self.price_currency == self.currency else self.price_currency

    @property
    def usual_multiplier(self) -> Decimal | None:
        """What the symbol alone says that a point is worth."""
        if self.converted_from:
            return None
        return instrument(self.symbol).point_value_at(self.exit_price if self.entry_price is None else self.entry_price)

    @property
    def point_value(self) -> Decimal | None:
        """As stated, or else as the broker's result reveals it."""
        if self.multiplier or self.pnl is None or not (self.move and self.quantity):
            return self.multiplier
        revealed = (self.pnl + (self.fees or ZERO)) / self.move / self.quantity
        return revealed if revealed > 0 else None

    @property
    def move(self) -> Decimal | None:
        """How far the price went the trade's way."""
        return None if self.exit_price is None else self._towards(self.exit_price)

    @property
    def stop_distance(self) -> Decimal | None:
        """None for a stop at or past the entry: it was trailed, and says nothing of the first risk."""
        distance = None if self.stop_price is None else self._towards(self.stop_price)
        return -distance if distance is not None and distance < 0 else None

    @property
    def latest_moment(self) -> datetime:
        return self.closed or self.began

    @property
    def exits(self) -> list[Fill]:
        """Its fills that are not on the side of the first."""
        return [fill for fill in self.fills if fill.side != self.fills[0].side]

    @property
    def has_money(self) -> bool:
        """An open trade's currency is settled by its first exit."""
        return self.status == "closed" or self.realised_pnl is not None

    @property
    def states_costs(self) -> bool:
        """Whether `fees` are all its costs. An exit that was told by its net result alone holds more."""
        return self.fees is not None and not any(fill.fees is None and self.has_told_net(fill) for fill in self.fills)

    def has_told_net(self, fill: Fill) -> bool:
        """A broker's profit is before costs, and is its own."""
        told = self.source is None or fill.is_told
        return fill.profit is not None and told and self.opened is not None

    @property
    def priced_pnl(self) -> Decimal | None:
        """The net result that the prices, the size and the fees give."""
        if (move := self.move) is None or self.quantity is None or self.multiplier is None:
            return None
        return tidy(move * self.quantity * self.multiplier - (self.fees or ZERO))

    @property
    def risk(self) -> Decimal | None:
        """The money at stake at the stop. The broker's result reveals a point value that is not stated."""
        if (distance := self.stop_distance) is None:
            return None
        if self.quantity and self.multiplier:
            return distance * self.quantity * self.multiplier
        if self.pnl is None or not (move := self.move):
            return None
        per_point = self._point_of_standard_lots(self.pnl, move) or (self.pnl + (self.fees or ZERO)) / move
        return distance * per_point if per_point > 0 else None

    @property
    def priced_r(self) -> Decimal | None:
        """The result in multiples of the risk, net of costs where the money is known."""
        if self.pnl is not None and (risk := self.risk):
            return tidy(self.pnl / risk, 3)
        if (move := self.move) is None or (distance := self.stop_distance) is None:
            return None
        return tidy(move / distance, 3) if self.pnl is None or self.pnl == move == 0 else None

    def _point_of_standard_lots(self, pnl: Decimal, move: Decimal) -> Decimal | None:
        """Unstated costs hide what a point of a small move was worth. For a currency pair it is that of standard
        lots, if costs explain the rest and lots a tenth the size could not have given the result."""
        pair, price = self.instrument, self.exit_price
        if self.fees is not None or pair.kind != "forex" or not (self.quantity and price):
            return None
        base, units = pair.underlying[:3], self.quantity * STANDARD_LOT
        if base not in FIAT or self.currency not in (base, pair.priced_in):
            return None
        point = units / price if self.currency == base else units
        netted = pnl / point
        return point if 0 <= move - netted <= LOT_COSTS * price and abs(netted) > abs(move) / 9 else None

    def _towards(self, price: Decimal) -> Decimal | None:
        if self.entry_price is None or self.direction is None:
            return None
        return (price - self.entry_price) * (1 if self.direction == "long" else -1)


def with_fills(trade: Trade, fills: tuple[Fill, ...]) -> Trade:
    """The trade that these fills make: its status, times, prices, size, fees and result follow them."""
    position = settle(fills, trade.multiplier)
    last = position.steps[-1]
    flat = last.held == 0
    return replace(
        trade,
        fills=fills,
        status="closed" if flat else "open",
        direction=position.direction,
        opened=fills[0].time,
        closed=last.time if flat else None,
        entry_price=position.entry_price,
        exit_price=position.exit_price if flat else None,
        quantity=position.quantity,
        fees=position.fees,
        pnl=last.realised if flat else None,
        realised_pnl=None if flat or position.exit_price is None else last.realised,
    )


def read_properties(properties: Mapping[str, Value], zone: tzinfo) -> Details:
    """Some of a trade's properties, as a page spells them."""
    return Details(**_typed(properties, zone))


def read_details(details: Mapping[str, Value], zone: tzinfo) -> Details:
    """As `read_properties`, with the prose among them, as a file's columns give it."""
    words: dict[str, Any] = {name: details[name] for name in PROSE if name in details}
    return Details(**_typed({name: value for name, value in details.items() if name not in words}, zone), **words)


def from_properties(properties: Mapping[str, Value], zone: tzinfo, default_id: str, **body: Any) -> Trade:
    """Read a page's properties. What a person may leave out (id, status) is inferred."""
    known = _typed(properties, zone)
    if "symbol" not in known:
        raise invalid("it has no symbol. Add `symbol:`.")
    if "opened" not in known and "closed" not in known:
        raise invalid("it has no date. Add `opened:` or `closed:`.")
    known.setdefault("id", default_id)
    known.setdefault("status", "closed" if known.keys() & {"pnl", "pnl_r", "exit_price"} else "open")
    return Trade(**known, **body)


def _typed(properties: Mapping[str, Value], zone: tzinfo) -> dict[str, Any]:
    """By the name of the field, for those that have a value."""
    extra: dict[str, Value] = {}
    known: dict[str, Any] = {"extra": extra}
    for name, value in properties.items():
        if not value or name == "type":
            continue
        kind = PROPERTIES.get(key := name.lower())
        if kind is None:
            extra[name] = value
        elif kind is list:
            known[key] = tuple(value) if isinstance(value, list) else tuple(value.replace(",", " ").split())
        else:
            text = ", ".join(value) if isinstance(value, list) else value
            if kind is Decimal:
                known[key] = parse_number(text, name)
            else:
                known[key] = parse_time(text, zone, name) if kind is datetime else _word(key, text)
    return known


def _word(name: str, text: str) -> str:
    if name == "direction":
        if (direction := DIRECTIONS.get(text.lower())) is None:
            raise invalid(f"direction is {text!r}. Write long or short.")
        return direction
    if name == "status":
        if (status := text.lower()) not in ("open", "closed", "hold"):
            raise invalid(f"status is {status!r}. Write open, closed or hold.")
        return status
    return currency_code(text) if name in ("currency", "price_currency") else text


def to_properties(trade: Trade, zone: tzinfo) -> dict[str, object]:
    """Only what is known, in page order."""
    properties: dict[str, object] = {"type": "trade"}
    for name in PROPERTIES:
        value = getattr(trade, name)
        if value is not None and value != ():
            properties[name] = time_text(value, zone) if isinstance(value, datetime) else value
    return properties | dict(trade.extra)
