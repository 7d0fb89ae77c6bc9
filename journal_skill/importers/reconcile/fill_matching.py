"""Which fills make up each position: flat to flat, or by the broker's own positions."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from decimal import Decimal
from itertools import accumulate, groupby, takewhile
from typing import Any, NamedTuple

from ...model.consistency import CENT
from ...model.fill import ZERO, Fill, Side, settle
from ...model.imported import LoggedItem, time_of
from ...model.instruments.instrument import Instrument, instrument
from ...model.statement import Charge, Execution
from ...model.values import tidy
from .earlier_reading import misread_instrument

OTHER: dict[Side, Side] = {"buy": "sell", "sell": "buy"}
LATE_CHARGE = timedelta(days=4)
"""How long after a trade has closed a broker may book its fees."""
DUST = Decimal("0.02")
"""Of a spot position, the share that may be left unsold when it counts as closed. Exchanges sell only
whole steps, and a fee in the coin leaves less than one."""


class _TradeFill(NamedTuple):
    entry: LoggedItem
    execution: Execution
    fill: Fill
    """All of the execution's, or the part that is in this trade."""


@dataclass
class RoundTrip:
    """A position, from its first fill."""

    opening: Side
    legs: list[_TradeFill] = field(default_factory=list)
    held: Decimal = ZERO
    began_before: bool = False
    charged: list[str] = field(default_factory=list)
    entered: Decimal = ZERO
    dust: Decimal = ZERO

    @property
    def keys(self) -> tuple[str, ...]:
        return (*(leg.entry.key for leg in self.legs), *self.charged)

    @property
    def anchor(self) -> str:
        """A fill that reverses a position is in two runs, one of each direction."""
        return self.legs[0].entry.key + ("-" if self.opening == "sell" else "")

    @property
    def exits(self) -> list[_TradeFill]:
        return [leg for leg in self.legs if leg.fill.side != self.opening]

    def stated(self, name: str) -> Any:
        return next((value for leg in self.legs if (value := getattr(leg.execution, name))), None)

    @property
    def instrument(self) -> Instrument:
        """What the source says that a point is worth outranks the name."""
        symbol = self.legs[0].execution.symbol
        stated: Decimal | None = self.stated("multiplier") or (Decimal(1) if self.stated("spot") else None)
        if (misread := misread_instrument(symbol)) and all(leg.entry.origin.is_outdated for leg in self.legs):
            return replace(misread, point_value=stated, stated=True) if stated else misread
        return instrument(symbol, stated)

    @property
    def multiplier(self) -> Decimal | None:
        """Where the broker gives the profit, the symbol is not asked: its lots may be of any size."""
        traded = self.instrument
        if not traded.stated and any(leg.execution.fill.profit is not None for leg in self.legs):
            return None
        return traded.point_value_at(self.legs[0].fill.price)


def runs_of(entries: list[LoggedItem]) -> tuple[list[RoundTrip], list[LoggedItem]]:
    """The positions of one symbol in one account, and the charges that fall in none."""
    entries = sorted(entries, key=lambda entry: (_seconds(entry), entry.rank))
    book = _Holdings(_sold_from_before(entries))
    loose = [entry for _, same_time in groupby(entries, _seconds) for entry in book.take(list(same_time))]
    return book.runs, loose


def _sold_from_before(entries: list[LoggedItem]) -> set[str]:
    """The keys of the sales that a history begins with, unless what follows shows them to be a short: just
    that much is bought back, and either on the same day or without all of it being sold again by the end."""
    fills = ((e.key, e.item) for e in entries if isinstance(e.item, Execution))
    sales = dict(takewhile(lambda pair: pair[1].maybe_held and pair[1].fill.side == "sell", fills))
    if not sales:
        return set()
    history = [e.item.fill for e in entries if isinstance(e.item, Execution)]
    held = list(accumulate(fill.quantity if fill.side == "buy" else -fill.quantity for fill in history))
    if ZERO in held:
        same_day = history[held.index(ZERO)].time.date() == history[0].time.date()
        if same_day or not held[-1] == held[len(sales) - 1] == min(held):
            return set()
    return set(sales)


class _Holdings:
    """One symbol in one account. A long and a short stand side by side only where the source says so."""

    def __init__(self, closing: set[str]) -> None:
        self._closing = closing
        self.runs: list[RoundTrip] = []
        self._open: dict[tuple[str | None, Side], RoundTrip] = {}
        self._last: dict[tuple[str | None, Side], RoundTrip] = {}
        self._latest: RoundTrip | None = None
        self._dust: list[_TradeFill] = []

    def take(self, entries: list[LoggedItem]) -> list[LoggedItem]:
        """All that happened at one time. A close of more than is held waits for the openings among
        them, as files that give only days list fills in any order. Returns the charges that fit no trade."""
        legs = [
            _TradeFill(
                e, replace(e.item, effect="close") if e.key in self._closing else e.item, _after_base_fee(e.item)
            )
            for e in entries
            if isinstance(e.item, Execution)
        ]
        waiting = []
        for leg in _in_order(legs):
            run = self._closed_by(leg)
            if leg.execution.split:
                for held in self._open.values():
                    _restate(held, leg)
            elif _only_closes(leg, run) and (run is None or run.held < leg.fill.quantity):
                waiting.append(leg)
            else:
                self._fill(leg)
        for leg in waiting:
            self._fill(leg)
        return [e for e in entries if isinstance(e.item, Charge) and not self._charge(e.key, e.item)]

    def _closed_by(self, leg: _TradeFill) -> RoundTrip | None:
        execution, side = leg.execution, leg.fill.side
        if execution.effect == "open":
            return None
        run = self._open.get((execution.position, OTHER[side]))
        return run or (self._open.get((execution.position, side)) if execution.removal else None)

    def _fill(self, leg: _TradeFill) -> None:
        same_wallet = self._dust and self._dust[-1].execution.position == leg.execution.position
        if same_wallet and leg.fill.side == "sell" and leg.execution.effect != "open":
            self._draw_dust(leg)
        run = self._closed_by(leg)
        closing = _only_closes(leg, run)
        if run:
            leg = leg._replace(fill=replace(leg.fill, side=OTHER[run.opening])) if leg.execution.removal else leg
            if leg.fill.quantity <= run.held:
                return self._add(run, leg)
            if closing and all(map(_has_result, [*run.exits, leg])):
                run.began_before = True
                return self._add(run, leg)
            part, leg = _split(leg, run.held)
            self._add(run, part)
        position, side = leg.execution.position, leg.fill.side
        if not closing:
            run = self._open.get((position, side)) or self._start(side)
            return self._add(run, leg._replace(fill=replace(leg.fill, profit=None)) if leg.fill.profit == 0 else leg)
        run = self._last.get((position, OTHER[side]))
        if run is None or not _was_not_flat(run, leg):
            run = self._start(OTHER[side])
        run.began_before = True
        return self._add(run, leg)

    def _start(self, opening: Side) -> RoundTrip:
        self.runs.append(RoundTrip(opening))
        return self.runs[-1]

    def _add(self, run: RoundTrip, leg: _TradeFill) -> None:
        name, quantity = (leg.execution.position, run.opening), leg.fill.quantity
        run.legs.append(leg)
        run.held = run.held + quantity if leg.fill.side == run.opening else max(run.held - quantity, ZERO)
        run.entered += quantity if leg.fill.side == run.opening else ZERO
        self._latest = self._last[name] = self._open[name] = run
        coins = leg.execution.spot or run.legs[0].execution.base_fee
        if coins and run.opening == "buy" and leg.fill.side == "sell" and 0 < run.held <= run.entered * DUST:
            self._shed_dust(run)
        if not run.held:
            del self._open[name]

    def _shed_dust(self, run: RoundTrip) -> None:
        """What is left leaves the trade at its cost, from the newest lots, and waits for a later sale."""
        run.dust = run.held
        for at in reversed(range(len(run.legs))):
            if run.held and (leg := run.legs[at]).fill.side == run.opening:
                dust, kept = _split(leg, min(run.held, leg.fill.quantity))
                run.legs[at : at + 1] = [leg._replace(fill=kept.fill)] if kept.fill.quantity else []
                run.charged += [] if kept.fill.quantity else [leg.entry.key]
                run.held -= dust.fill.quantity
                self._dust.append(dust)

    def _draw_dust(self, sale: _TradeFill) -> None:
        """A sale of more than is held takes the rest from earlier trades' dust."""
        run = self._closed_by(sale)
        while self._dust and (lacking := sale.fill.quantity - (run.held if run else ZERO)) > 0:
            dust, rest = _split(lot := self._dust.pop(), min(lacking, lot.fill.quantity))
            self._dust += [rest] if rest.fill.quantity else []
            run = run or self._start("buy")
            fill = replace(dust.fill, time=sale.fill.time, id="dust")
            self._add(run, _TradeFill(sale.entry, replace(dust.execution, other_fee=None), fill))

    def _charge(self, key: str, charge: Charge) -> bool:
        """It joins the fees of the fill before it, so that a page's fills still add up to its result."""
        run = next(reversed(self._open.values()), self._latest)
        if run is None:
            return False
        leg = run.legs[-1]
        foreign = len({charge.currency, leg.execution.currency} - {None}) > 1
        if foreign or (not run.held and charge.time - leg.fill.time > LATE_CHARGE):
            return False
        net = leg.execution.net_realised
        execution = leg.execution if net is None else replace(leg.execution, net_realised=net - charge.amount)
        run.legs[-1] = _TradeFill(leg.entry, execution, replace(leg.fill, fees=(leg.fill.fees or ZERO) + charge.amount))
        run.charged.append(key)
        return True


def _seconds(entry: LoggedItem) -> float:
    return time_of(entry.item).timestamp()


def _in_order(legs: list[_TradeFill]) -> list[_TradeFill]:
    """By the broker's running numbers, which hold across files, else as the files list them."""
    if len(legs) < 2:
        return legs
    numbered = all((leg.fill.id or "").isdecimal() for leg in legs)

    def place(leg: _TradeFill) -> tuple[object, ...]:
        id = leg.fill.id or ""
        return (len(id), id) if numbered else (), leg.entry.rank, leg.fill.side, leg.fill.price, leg.fill.quantity, id

    return sorted(legs, key=place)


def _after_base_fee(execution: Execution) -> Fill:
    """A fee in the asset itself leaves less bought, or more gone, and costs its worth at the fill's price."""
    fill, fee = execution.fill, execution.base_fee
    if not fee or fee >= fill.quantity:
        return fill
    quantity = fill.quantity - fee if fill.side == "buy" else fill.quantity + fee
    return replace(fill, quantity=quantity, fees=tidy((fill.fees or ZERO) + fee * fill.price, 16))


def _only_closes(leg: _TradeFill, run: RoundTrip | None) -> bool:
    execution = leg.execution
    if execution.effect:
        return execution.effect == "close"
    realises = run is None and bool(leg.fill.profit or execution.net_realised)
    return realises or execution.removal or (execution.spot and leg.fill.side == "sell")


def _has_result(leg: _TradeFill) -> bool:
    return leg.execution.net_realised is not None or leg.fill.profit is not None


def _was_not_flat(run: RoundTrip, leg: _TradeFill) -> bool:
    """Whether a close with nothing held continues the position before it. One that looked complete was
    not if the broker, closing older lots, came to another result."""
    if run.began_before:
        return _has_result(run.legs[-1]) == _has_result(leg)
    stated = [exit.execution.net_realised for exit in (*run.exits, leg)]
    if None in stated or not any(stated[:-1]):
        return False
    ours = settle([leg.fill for leg in run.legs], run.multiplier).steps[-1].realised
    return ours is not None and abs(ours - sum(net or ZERO for net in stated[:-1])) > CENT


def _split(leg: _TradeFill, quantity: Decimal) -> tuple[_TradeFill, _TradeFill]:
    """The part that closes what is held, which has all of the result, and the rest."""
    fill = leg.fill
    share = None if fill.fees is None else tidy(fill.fees * quantity / fill.quantity)
    left = None if fill.fees is None or share is None else fill.fees - share
    rest = replace(fill, quantity=fill.quantity - quantity, fees=left, profit=None)
    return (
        leg._replace(fill=replace(fill, quantity=quantity, fees=share)),
        _TradeFill(leg.entry, replace(leg.execution, net_realised=None, other_fee=None), rest),
    )


def _restate(run: RoundTrip, split: _TradeFill) -> None:
    """Each fill keeps its value. The last entry takes up what rounding leaves."""
    held = run.held + (split.fill.quantity if split.fill.side == run.opening else -split.fill.quantity)
    if held <= 0 or run.began_before:
        return
    sizes = [tidy(leg.fill.quantity * held / run.held, 12) for leg in run.legs]
    signs = [1 if leg.fill.side == run.opening else -1 for leg in run.legs]
    last_entry = max(at for at, sign in enumerate(signs) if sign > 0)
    sizes[last_entry] += held - sum(size * sign for size, sign in zip(sizes, signs, strict=True))
    if min(sizes) > 0:
        run.legs = [
            leg._replace(
                fill=replace(leg.fill, quantity=size, price=tidy(leg.fill.price * leg.fill.quantity / size, 12))
            )
            for leg, size in zip(run.legs, sizes, strict=True)
        ]
        run.held = held
        run.charged.append(split.entry.key)
