"""From fills to trades: flat to flat, or by the broker's own positions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from .consistency import CENT, disagreement
from .fills import ZERO, Fill, Side, average_price, settle
from .imported import Entry, Origin, time_of
from .instruments import contract
from .names import digest, fold, safe_name, wikilink
from .statement import Charge, Execution
from .trade import Trade, from_properties, with_fills
from .values import Value, tidy

OTHER: dict[Side, Side] = {"buy": "sell", "sell": "buy"}
LATE_CHARGE = timedelta(days=4)
"""How long after a trade has closed a broker may book its fees."""
DUST = Decimal("0.02")
"""Of a spot position, the share that may be left unsold when it counts as closed. Exchanges sell only
whole steps, and a fee in the coin leaves less than one."""
PROSE = ("context", "reasoning", "reflection")


class Matched(NamedTuple):
    trade: Trade
    keys: tuple[str, ...]
    """Of the entries that it is made of."""
    origin: Origin

    @property
    def anchor(self) -> str:
        """A fill that reverses a position is in two trades, one of each direction."""
        return f"{self.keys[0]}{'-' if self.trade.fills and self.trade.direction == 'short' else ''}"

    @property
    def has_result(self) -> bool:
        """False for the bare sale of something that was bought before the first file."""
        trade = self.trade
        return trade.status != "closed" or any(n is not None for n in (trade.pnl, trade.pnl_r, trade.move))


class Matching(NamedTuple):
    trades: list[Matched]
    loose: list[Entry]
    """Charges that fall in no trade."""


class _Leg(NamedTuple):
    entry: Entry
    execution: Execution
    fill: Fill
    """All of the execution's, or the part that is in this trade."""


@dataclass(eq=False)
class _Run:
    """A position, from its first fill."""

    opening: Side
    legs: list[_Leg] = field(default_factory=list)
    held: Decimal = ZERO
    began_before: bool = False
    charged: list[str] = field(default_factory=list)
    entered: Decimal = ZERO
    dust: Decimal = ZERO

    @property
    def exits(self) -> list[_Leg]:
        return [leg for leg in self.legs if leg.fill.side != self.opening]


def match(entries: Iterable[Entry], zone: tzinfo) -> Matching:
    """The result depends on the entries, and not on their order."""
    found = Matching([], [])
    streams: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        item = entry.item
        if isinstance(item, Trade):
            found.trades.append(_finished(item, (entry.key,), entry))
        elif isinstance(item, Execution | Charge) and item.symbol:
            streams[fold(entry.origin.account or ""), item.symbol].append(entry)
    for name in sorted(streams):
        book = _Book()
        for _, same_time in groupby(sorted(streams[name], key=_seconds), _seconds):
            found.loose.extend(book.take(list(same_time)))
        for run in book.runs:
            keys = (*(leg.entry.key for leg in run.legs), *run.charged)
            found.trades.append(_finished(_trade(run, zone), keys, run.legs[0].entry))
    return found


def described(properties: Mapping[str, Value], zone: tzinfo) -> Trade:
    """A trade from properties as a page spells them, with its prose among them."""
    words: dict[str, Any] = {name: properties[name] for name in PROSE if name in properties}
    trade = from_properties({k: v for k, v in properties.items() if k not in words}, zone, "")
    return replace(trade, **words) if words else trade


class _Book:
    """One symbol in one account. A long and a short stand side by side only where the source says so."""

    def __init__(self) -> None:
        self.runs: list[_Run] = []
        self._open: dict[tuple[str | None, Side], _Run] = {}
        self._last: dict[tuple[str | None, Side], _Run] = {}
        self._latest: _Run | None = None
        self._dust: list[_Leg] = []

    def take(self, entries: list[Entry]) -> list[Entry]:
        """All that happened at one time. A close of more than is held waits for the openings among
        them, as files that give only days list fills in any order. Returns the charges that fit no trade."""
        legs = [_Leg(e, e.item, _after_base_fee(e.item)) for e in entries if isinstance(e.item, Execution)]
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

    def _closed_by(self, leg: _Leg) -> _Run | None:
        execution, side = leg.execution, leg.fill.side
        if execution.effect == "open":
            return None
        run = self._open.get((execution.position, OTHER[side]))
        return run or (self._open.get((execution.position, side)) if execution.removal else None)

    def _fill(self, leg: _Leg) -> None:
        if self._dust and leg.fill.side == "sell" and leg.execution.effect != "open":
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

    def _start(self, opening: Side) -> _Run:
        self.runs.append(_Run(opening))
        return self.runs[-1]

    def _add(self, run: _Run, leg: _Leg) -> None:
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

    def _shed_dust(self, run: _Run) -> None:
        """What is left leaves the trade at its cost, from the newest lots, and waits for a later sale."""
        run.dust = run.held
        for at in reversed(range(len(run.legs))):
            if run.held and (leg := run.legs[at]).fill.side == run.opening:
                dust, kept = _split(leg, min(run.held, leg.fill.quantity))
                run.legs[at : at + 1] = [leg._replace(fill=kept.fill)] if kept.fill.quantity else []
                run.charged += [] if kept.fill.quantity else [leg.entry.key]
                run.held -= dust.fill.quantity
                self._dust.append(dust)

    def _draw_dust(self, sale: _Leg) -> None:
        """A sale of more than is held takes the rest from earlier trades' dust."""
        run = self._closed_by(sale)
        while self._dust and (lacking := sale.fill.quantity - (run.held if run else ZERO)) > 0:
            dust, rest = _split(lot := self._dust.pop(), min(lacking, lot.fill.quantity))
            self._dust += [rest] if rest.fill.quantity else []
            run = run or self._start("buy")
            fill = replace(dust.fill, time=sale.fill.time, id="dust")
            self._add(run, _Leg(sale.entry, replace(dust.execution, other_fee=None), fill))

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
        run.legs[-1] = _Leg(leg.entry, execution, replace(leg.fill, fees=(leg.fill.fees or ZERO) + charge.amount))
        run.charged.append(key)
        return True


def _seconds(entry: Entry) -> float:
    return time_of(entry.item).timestamp()


def _in_order(legs: list[_Leg]) -> list[_Leg]:
    """By the broker's running numbers, which hold across files, else as the files list them."""
    if len(legs) < 2:
        return legs
    numbered = all((leg.fill.id or "").isdecimal() for leg in legs)

    def place(leg: _Leg) -> tuple[object, ...]:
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


def _only_closes(leg: _Leg, run: _Run | None) -> bool:
    execution = leg.execution
    if execution.effect:
        return execution.effect == "close"
    realises = run is None and bool(leg.fill.profit or execution.net_realised)
    return realises or execution.removal or (execution.spot and leg.fill.side == "sell")


def _has_result(leg: _Leg) -> bool:
    return leg.execution.net_realised is not None or leg.fill.profit is not None


def _was_not_flat(run: _Run, leg: _Leg) -> bool:
    """Whether a close with nothing held continues the position before it. One that looked complete was
    not if the broker, closing older lots, came to another result."""
    if run.began_before:
        return _has_result(run.legs[-1]) == _has_result(leg)
    stated = [exit.execution.net_realised for exit in (*run.exits, leg)]
    if None in stated or not any(stated[:-1]):
        return False
    ours = settle([leg.fill for leg in run.legs], _multiplier(run)).steps[-1].realised
    return ours is not None and abs(ours - sum(net or ZERO for net in stated[:-1])) > CENT


def _split(leg: _Leg, quantity: Decimal) -> tuple[_Leg, _Leg]:
    """The part that closes what is held, which has all of the result, and the rest."""
    fill = leg.fill
    share = None if fill.fees is None else tidy(fill.fees * quantity / fill.quantity)
    left = None if fill.fees is None or share is None else fill.fees - share
    rest = replace(fill, quantity=fill.quantity - quantity, fees=left, profit=None)
    return (
        leg._replace(fill=replace(fill, quantity=quantity, fees=share)),
        _Leg(leg.entry, replace(leg.execution, net_realised=None, other_fee=None), rest),
    )


def _restate(run: _Run, split: _Leg) -> None:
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


def _stated(run: _Run, name: str) -> Any:
    return next((value for leg in run.legs if (value := getattr(leg.execution, name))), None)


def _multiplier(run: _Run) -> Decimal | None:
    """Where the broker gives the profit, the symbol is not asked: its lots may be of any size."""
    stated: Decimal | None = _stated(run, "multiplier") or (Decimal(1) if _stated(run, "spot") else None)
    if stated or any(leg.execution.fill.profit is not None for leg in run.legs):
        return stated
    return known.multiplier if (known := contract(run.legs[0].execution.symbol)) else None


def _trade(run: _Run, zone: tzinfo) -> Trade:
    symbol, fills = run.legs[0].execution.symbol, tuple(leg.fill for leg in run.legs)
    details = {name: value for leg in run.legs[::-1] for name, value in (leg.execution.details or {}).items()}
    details |= dict(_other_fees(run)) | ({"dust": f"{run.dust:f}"} if run.dust else {})
    trade = Trade(id="", status="open", symbol=symbol)
    if details:
        trade = described({**details, "symbol": symbol, "opened": "2000-01-01"}, zone)
    currency = _stated(run, "currency")
    if currency is None and all(fill.profit is None for fill in fills) and (known := contract(symbol)):
        currency = known.currency
    trade = replace(trade, multiplier=_multiplier(run), currency=currency)
    return _from_exits(trade, run, fills) if run.began_before else with_fills(trade, fills)


def _from_exits(trade: Trade, run: _Run, fills: tuple[Fill, ...]) -> Trade:
    """Its entry is not known, so its result is the broker's or none."""
    exits, pnl = [leg.fill for leg in run.exits], None
    nets = [leg.execution.net_realised for leg in run.exits]
    fees = [fill.fees for fill in fills if fill.fees is not None]
    if None not in nets:
        pnl = sum((net or ZERO for net in nets), ZERO)
    elif all(fill.profit is not None for fill in exits):
        pnl = sum((fill.profit or ZERO for fill in exits), ZERO) - sum(fees)
    return replace(
        trade,
        status="closed",
        direction="long" if run.opening == "buy" else "short",
        opened=None,
        closed=fills[-1].time,
        exit_price=average_price(exits),
        quantity=sum((fill.quantity for fill in exits), ZERO),
        fees=sum(fees, ZERO) if fees else None,
        pnl=None if pnl is None else tidy(pnl),
        fills=fills,
    )


def _other_fees(run: _Run) -> Iterator[tuple[str, str]]:
    """No rate is known, so each stays in its own asset, as `fees_bnb`."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for leg in run.legs:
        if fee := leg.execution.other_fee:
            totals[fee[1].lower()] += fee[0]
    return ((f"fees_{asset}", f"{tidy(total, 16):f}") for asset, total in sorted(totals.items()))


def _finished(trade: Trade, keys: tuple[str, ...], first: Entry) -> Matched:
    origin = first.origin
    if trade.multiplier and disagreement(trade):
        trade = replace(trade, multiplier=None)  # the broker's result stands, and reveals the true one
    trade = replace(
        trade,
        id=trade.id or _name(trade, first),
        account=origin.account,
        source=wikilink(origin.source),
        pnl_r=trade.priced_r if trade.pnl_r is None and trade.status == "closed" else trade.pnl_r,
    )
    return Matched(trade, keys, origin)


def _name(trade: Trade, first: Entry) -> str:
    """From how it began, so that it has one id whichever file shows it first, open or closed."""
    began: datetime = trade.fills[0].time if trade.fills else trade.began
    price = trade.fills[0].price if trade.fills else trade.entry_price
    account, which = fold(first.origin.account or ""), (trade.fills and trade.fills[0].id) or first.rank
    mark = f"{account} {trade.symbol} {trade.direction} {began.timestamp()} {float(price or 0)} {which}"
    return f"{began.date()}-{'-'.join(safe_name(trade.symbol).lower().split())[:24]}-{digest(mark)}"
