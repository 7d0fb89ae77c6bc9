"""Which fills make up each position: flat to flat, or by the broker's own positions."""

import math
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from itertools import accumulate, groupby, takewhile

from ...model.consistency import CENT
from ...model.fill import ZERO, Fill, Side, settle
from ...model.imports.imported import LoggedItem, time_of
from ...model.statement import Charge, Execution
from ...model.values import tidy
from . import hidden_splits
from .round_trip import RoundTrip, TradeFill, divided

OTHER: dict[Side, Side] = {"buy": "sell", "sell": "buy"}
LATE_CHARGE = timedelta(days=4)
"""How long after a trade has closed a broker may book its fees."""
DUST = Decimal("0.02")
"""Of a spot position, the share that may be left unsold when it counts as closed. Exchanges sell only
whole steps, and a fee in the coin leaves less than one."""


def runs_of(entries: list[LoggedItem], *, resumed: bool = False) -> tuple[list[RoundTrip], list[LoggedItem]]:
    """The positions of one symbol in one account, and the charges that fall in none. `resumed` says that the entries
    begin at one of the `flat_moments` of a longer history."""
    book, loose = _matched(_in_time(entries), resumed=resumed)
    return book.runs, loose


def flat_moments(entries: list[LoggedItem], *, resumed: bool) -> list[float] | None:
    """The times from which matching can be resumed. None if these entries were resumed and cannot be, as one of them
    closes more than they hold, and so may belong to an earlier position."""
    book, _ = _matched(entries := _in_time(entries), resumed=resumed)
    if resumed:
        return None if any(run.began_before for run in book.runs) else book.flat_at
    settled = _opening_settled_at(entries)
    return [time for time in book.flat_at if time > settled]


def _in_time(entries: list[LoggedItem]) -> list[LoggedItem]:
    return sorted(entries, key=lambda entry: (_seconds(entry), entry.rank))


def _matched(entries: list[LoggedItem], *, resumed: bool) -> tuple["_Holdings", list[LoggedItem]]:
    book = _Holdings(set() if resumed else _sold_from_before(entries))
    loose = [entry for _, same_time in groupby(entries, _seconds) for entry in book.take(list(same_time))]
    hidden_splits.withhold_results(book.runs)
    return book, loose


def runs_through_exchanges(entries: list[LoggedItem]) -> tuple[list[RoundTrip], list[LoggedItem]]:
    """As `runs_of`, for symbols that became one another. A position goes on in its new shares."""
    entries = _in_time(entries)
    books = {symbol: _Holdings(_sold_from_before(own)) for symbol, own in _by_symbol(entries).items()}
    loose = []
    for _, group in groupby(entries, _seconds):
        loose += _take_with_exchanges(list(group), books)
    for book in books.values():
        hidden_splits.withhold_results(book.runs)
    return [run for book in books.values() for run in book.runs], loose


def _take_with_exchanges(same_time: list[LoggedItem], books: dict[str | None, "_Holdings"]) -> list[LoggedItem]:
    """Fills under the old ticker come before the exchange, and those under the new one after it."""
    exchanges = [leg for leg in _legs(same_time, set()) if leg.execution.exchanged_for]
    others, loose = _by_symbol([entry for entry in same_time if not _is_exchange(entry)]), []
    for old in sorted(exchanges, key=lambda leg: leg.fill.side != "sell"):
        symbol = old.execution.symbol
        if old in exchanges and books[symbol].closed_by(old) and (new := _other_half(old, exchanges)):
            exchanges.remove(old)
            exchanges.remove(new)
            loose += books[symbol].take(others.pop(symbol, [])) if new.execution.symbol != symbol else []
            books[symbol].hand_over(old, new, books[new.execution.symbol])
    return loose + [entry for symbol, own in others.items() for entry in books[symbol].take(own)]


def _by_symbol(entries: list[LoggedItem]) -> dict[str | None, list[LoggedItem]]:
    found = defaultdict(list)
    for entry in entries:
        found[entry.item.symbol].append(entry)
    return found


def _is_exchange(entry: LoggedItem) -> bool:
    return isinstance(entry.item, Execution) and entry.item.exchanged_for is not None


def _other_half(old: TradeFill, exchanges: list[TradeFill]) -> TradeFill | None:
    wanted = old.execution.exchanged_for, old.execution.symbol, OTHER[old.fill.side]
    return next((e for e in exchanges if (e.execution.symbol, e.execution.exchanged_for, e.fill.side) == wanted), None)


def _legs(entries: list[LoggedItem], closing: set[str]) -> list[TradeFill]:
    return [
        TradeFill(e, replace(e.item, effect="close") if e.key in closing else e.item, _after_base_fee(e.item))
        for e in entries
        if isinstance(e.item, Execution)
    ]


def _sold_from_before(entries: list[LoggedItem]) -> set[str]:
    """The keys of the sales that a history begins with, unless what follows shows them to be a short: just
    that much is bought back, and either on the same day or without all of it being sold again by the end."""
    if not (sales := _first_sales(entries)):
        return set()
    history, held = _history(entries)
    if ZERO in held and (_covered_that_day(history, held) or not held[-1] == held[len(sales) - 1] == min(held)):
        return set()
    return sales


def _opening_settled_at(entries: list[LoggedItem]) -> float:
    """The time after which no fill can change what `_sold_from_before` says."""
    if not _first_sales(entries):
        fills = (entry for entry in entries if isinstance(entry.item, Execution) and not entry.item.in_kind)
        return next(map(_seconds, fills), math.inf)
    covering = _covered_that_day(*_history(entries))
    return covering.time.timestamp() if covering else math.inf


def _first_sales(entries: list[LoggedItem]) -> set[str]:
    fills = ((e.key, e.item) for e in entries if isinstance(e.item, Execution) and not e.item.in_kind)
    return {key for key, _ in takewhile(lambda pair: pair[1].maybe_held and pair[1].fill.side == "sell", fills)}


def _history(entries: list[LoggedItem]) -> tuple[list[Fill], list[Decimal]]:
    """The fills, and what is held after each."""
    history = [e.item.fill for e in entries if isinstance(e.item, Execution)]
    return history, list(accumulate(fill.quantity if fill.side == "buy" else -fill.quantity for fill in history))


def _covered_that_day(history: list[Fill], held: list[Decimal]) -> Fill | None:
    """The first fill that leaves nothing held, if it is of the first day."""
    flat = history[held.index(ZERO)] if ZERO in held else None
    return flat if flat and flat.time.date() == history[0].time.date() else None


class _Holdings:
    """One symbol in one account. A long and a short stand side by side only where the source says so."""

    def __init__(self, closing: set[str]) -> None:
        self._closing = closing
        self.runs: list[RoundTrip] = []
        self._open: dict[tuple[str | None, Side], RoundTrip] = {}
        self._last: dict[tuple[str | None, Side], RoundTrip] = {}
        self._latest: RoundTrip | None = None
        self._dust: list[TradeFill] = []
        self._transferred_in = ZERO
        """Shares that are held and are in no run, as their cost is not known."""
        self.flat_at: list[float] = []
        """When a position began with nothing left of those before it."""

    def take(self, entries: list[LoggedItem]) -> list[LoggedItem]:
        """All that happened at one time. A close of more than is held waits for the openings among
        them, as files that give only days list fills in any order. Returns the charges that fit no trade."""
        waiting, flat, before = [], not (self._open or self._dust or self._transferred_in), len(self.runs)
        for leg in _in_order(_legs(entries, self._closing)):
            run = self.closed_by(leg)
            if leg.execution.split:
                self._split(leg)
            elif leg.execution.in_kind:
                self._transfer(leg, run)
            elif _only_closes(leg, run) and (run is None or run.held < leg.fill.quantity):
                waiting.append(leg)
            else:
                self._fill(leg)
        for leg in waiting:
            self._fill(leg)
        if flat and len(self.runs) > before:
            self.flat_at.append(_seconds(entries[0]))
        return [e for e in entries if isinstance(e.item, Charge) and not self._charge(e.key, e.item)]

    def closed_by(self, leg: TradeFill) -> RoundTrip | None:
        execution, side = leg.execution, leg.fill.side
        if execution.effect == "open":
            return None
        run = self._open.get((execution.position, OTHER[side]))
        return run or (self._open.get((execution.position, side)) if execution.removal else None)

    def hand_over(self, old: TradeFill, new: TradeFill, to: "_Holdings") -> None:
        """What `old` gives up goes on as what `new` brings."""
        name = old.execution.position, OTHER[old.fill.side]
        if (run := self._open.pop(name, None)) is None:
            return
        run.restate(tidy(run.held * new.fill.quantity / old.fill.quantity, 12))
        run.charged += [old.entry.key, new.entry.key]
        self._forget(run)
        if held := to._open.get(name):
            held.absorb(run)
        else:
            to.runs.append(held := run)
        held.renamed = new.execution.symbol
        to._latest = to._last[name] = to._open[name] = held

    def _forget(self, run: RoundTrip) -> None:
        self.runs = [other for other in self.runs if other is not run]
        self._last = {name: other for name, other in self._last.items() if other is not run}
        self._latest = None if self._latest is run else self._latest

    def _split(self, split: TradeFill) -> None:
        for run in self._open.values():
            added = split.fill.quantity if split.fill.side == run.opening else -split.fill.quantity
            share = tidy(added * run.held / (run.held + self._transferred_in), 12) if self._transferred_in else added
            self._transferred_in += added - share
            if not hidden_splits.is_usual_ratio(run.held, run.held + share):
                run.odd_split = run.odd_split or split.fill.time
            run.restate(run.held + share)
            run.split_by_guess = True
            run.charged.append(split.entry.key)

    def _transfer(self, leg: TradeFill, run: RoundTrip | None) -> None:
        quantity = leg.fill.quantity
        if leg.fill.side == "buy" and not run:
            self._transferred_in += quantity
            return
        costless = min(quantity, self._transferred_in)
        self._transferred_in -= costless
        if run and quantity > costless:
            run.take_out(min(quantity - costless, run.held))
            run.charged.append(leg.entry.key)
            if not run.held:
                del self._open[leg.execution.position, run.opening]
            if not run.legs:
                self._forget(run)

    def _fill(self, leg: TradeFill) -> None:
        same_wallet = self._dust and self._dust[-1].execution.position == leg.execution.position
        if same_wallet and leg.fill.side == "sell" and leg.execution.effect != "open":
            self._draw_dust(leg)
        run = self.closed_by(leg)
        closing = _only_closes(leg, run)
        if run:
            leg = leg._replace(fill=replace(leg.fill, side=OTHER[run.opening])) if leg.execution.removal else leg
            if leg.fill.quantity <= run.held:
                return self._add(run, leg)
            if closing and self._was_larger(run, leg):
                run.began_before = True
                return self._add(run, leg)
            part, leg = divided(leg, run.held)
            self._add(run, part)
        position, side = leg.execution.position, leg.fill.side
        if not closing:
            run = self._open.get((position, side)) or self._start(side)
            return self._add(run, leg._replace(fill=replace(leg.fill, profit=None)) if leg.fill.profit == 0 else leg)
        self._transferred_in = max(self._transferred_in - leg.fill.quantity, ZERO)
        run = self._last.get((position, OTHER[side]))
        if run is None or not _was_not_flat(run, leg):
            run = self._start(OTHER[side])
        run.began_before = True
        return self._add(run, leg)

    def _was_larger(self, run: RoundTrip, close: TradeFill) -> bool:
        """Whether a close of more than is held leaves our arithmetic for the whole run behind: the broker has given
        its results, or a split was of more shares than are known."""
        excess = close.fill.quantity - run.held - self._transferred_in
        return (run.split_by_guess and excess >= 1) or all(map(_has_result, [*run.exits, close]))

    def _start(self, opening: Side) -> RoundTrip:
        self.runs.append(RoundTrip(opening))
        return self.runs[-1]

    def _add(self, run: RoundTrip, leg: TradeFill) -> None:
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
                dust, kept = divided(leg, min(run.held, leg.fill.quantity))
                run.legs[at : at + 1] = [leg._replace(fill=kept.fill)] if kept.fill.quantity else []
                run.charged += [] if kept.fill.quantity else [leg.entry.key]
                run.held -= dust.fill.quantity
                self._dust.append(dust)

    def _draw_dust(self, sale: TradeFill) -> None:
        """A sale of more than is held takes the rest from earlier trades' dust."""
        run = self.closed_by(sale)
        while self._dust and (lacking := sale.fill.quantity - (run.held if run else ZERO)) > 0:
            dust, rest = divided(lot := self._dust.pop(), min(lacking, lot.fill.quantity))
            self._dust += [rest] if rest.fill.quantity else []
            run = run or self._start("buy")
            fill = replace(dust.fill, time=sale.fill.time, id="dust")
            self._add(run, TradeFill(sale.entry, replace(dust.execution, other_fee=None), fill))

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
        run.legs[-1] = TradeFill(leg.entry, execution, replace(leg.fill, fees=(leg.fill.fees or ZERO) + charge.amount))
        run.charged.append(key)
        return True


def _seconds(entry: LoggedItem) -> float:
    return time_of(entry.item).timestamp()


def _in_order(legs: list[TradeFill]) -> list[TradeFill]:
    """By the broker's running numbers, which hold across files, else as the files list them."""
    if len(legs) < 2:
        return legs
    numbered = all((leg.fill.id or "").isdecimal() for leg in legs)

    def place(leg: TradeFill) -> tuple[object, ...]:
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


def _only_closes(leg: TradeFill, run: RoundTrip | None) -> bool:
    execution = leg.execution
    if execution.effect:
        return execution.effect == "close"
    realises = run is None and bool(leg.fill.profit or execution.net_realised)
    return realises or execution.removal or (execution.spot and leg.fill.side == "sell")


def _has_result(leg: TradeFill) -> bool:
    return leg.execution.net_realised is not None or leg.fill.profit is not None


def _was_not_flat(run: RoundTrip, leg: TradeFill) -> bool:
    """Whether a close with nothing held continues the position before it. One that looked complete was
    not if the broker, closing older lots, came to another result."""
    if run.began_before:
        return _has_result(run.legs[-1]) == _has_result(leg)
    stated = [exit.execution.net_realised for exit in (*run.exits, leg)]
    if None in stated or not any(stated[:-1]):
        return False
    ours = settle([leg.fill for leg in run.legs], run.multiplier).steps[-1].realised
    return ours is not None and abs(ours - sum(net or ZERO for net in stated[:-1])) > CENT
