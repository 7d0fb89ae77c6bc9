"""From what has been imported to trades."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import NamedTuple

from ...model.consistency import disagreement
from ...model.fill import ZERO, Fill, average_price
from ...model.imports.imported import ImportLog, LoggedItem, Origin
from ...model.imports.unread import Stream
from ...model.names import digest, fold, safe_name, wikilink
from ...model.statement import Charge, Execution
from ...model.trade import Trade, read_details, with_fills
from ...model.values import tidy
from .. import exported
from .fill_matching import runs_of, runs_through_exchanges
from .round_trip import RoundTrip

FILLS = "fills"


class BuiltTrade(NamedTuple):
    trade: Trade
    anchor: str
    """What the log of imports knows it by."""
    keys: tuple[str, ...]
    """Of the entries that it is made of."""
    origin: Origin
    assumed_short: bool = False
    """It is held overnight, and its source does not say that it is a short."""
    split_in_doubt: bool = False

    @property
    def kind(self) -> str:
        """Within one kind, what a file repeats has been found already, entry by entry."""
        return FILLS if self.trade.fills and self.origin.format != exported.FORMAT else self.origin.format

    @property
    def has_result(self) -> bool:
        """False for the bare sale of something that was bought before the first file."""
        trade = self.trade
        return trade.status != "closed" or any(n is not None for n in (trade.pnl, trade.pnl_r, trade.move))


class BuiltTrades(NamedTuple):
    trades: list[BuiltTrade]
    loose: list[LoggedItem]
    """Charges that fall in no trade."""


class Rebuilt(NamedTuple):
    before: BuiltTrades
    after: BuiltTrades
    settled: list[str]
    """The anchors of the trades that are in neither, as nothing about their fills has changed."""


def match(entries: Iterable[LoggedItem], zone: tzinfo) -> BuiltTrades:
    """The result depends on the entries, and not on their order."""
    whole, runs, loose = _sorted_out(entries)
    return BuiltTrades([*(_as_it_came(*pair) for pair in whole), *(_of_run(run, zone) for run in runs)], loose)


def rematch(log: ImportLog, added: ImportLog, keys: set[str], zone: tzinfo, resumed: Set[Stream]) -> Rebuilt:
    """The trades without and with what is added. `keys` are entries whose trades are wanted even if unchanged.
    Of the `resumed` streams, the entries are from a moment at which nothing was held."""
    whole, runs, loose = old_whole, old_runs, _ = _sorted_out(log.entries.values(), resumed)
    if changed := added.entries or added.dropped:
        entries = log.entries | added.entries
        whole, runs, loose = _sorted_out((e for key, e in entries.items() if key not in added.dropped), resumed)
    earlier = {run.anchor: run for run in old_runs}
    same = [run for run in runs if run == earlier.get(run.anchor)]
    settled = {run.anchor for run in same if keys.isdisjoint(run.keys)}
    known = {run.anchor: _of_run(run, zone) for run in same if run.anchor not in settled}

    def built(runs: list[RoundTrip]) -> list[BuiltTrade]:
        return [known.get(run.anchor) or _of_run(run, zone) for run in runs if run.anchor not in settled]

    was = {entry.key: _as_it_came(entry, trade) for entry, trade in old_whole}
    now = [_as_it_came(entry, trade) if entry.key in added.entries else was[entry.key] for entry, trade in whole]
    after = BuiltTrades(now + built(runs), loose)
    return Rebuilt(BuiltTrades([*was.values(), *built(old_runs)], []) if changed else after, after, list(settled))


def stream_of(entry: LoggedItem) -> Stream | None:
    """Of a fill, or of a charge in a symbol."""
    item = entry.item
    return (entry.origin.folded_account, item.symbol) if isinstance(item, Execution | Charge) and item.symbol else None


def _sorted_out(
    entries: Iterable[LoggedItem], resumed: Set[Stream] = frozenset()
) -> tuple[list[tuple[LoggedItem, Trade]], list[RoundTrip], list[LoggedItem]]:
    """The trades that came whole, the runs of fills, and the charges that fall in none."""
    whole = []
    streams: dict[Stream, list[LoggedItem]] = defaultdict(list)
    exchanges = []
    for entry in entries:
        item = entry.item
        if isinstance(item, Trade):
            whole.append((entry, item))
        elif stream := stream_of(entry):
            streams[stream].append(entry)
            if isinstance(item, Execution) and item.exchanged_for:
                exchanges.append((stream, (stream[0], item.exchanged_for)))
    found = _matched(streams, _linked(exchanges), resumed)
    return whole, [run for runs, _ in found for run in runs], [entry for _, loose in found for entry in loose]


def _matched(
    streams: dict[Stream, list[LoggedItem]], linked: list[set[Stream]], resumed: Set[Stream]
) -> list[tuple[list[RoundTrip], list[LoggedItem]]]:
    joined = [[entry for name in sorted(names) for entry in streams.pop(name, ())] for names in linked]
    found = [runs_of(part, resumed=name in resumed) for name in sorted(streams) for part in _by_currency(streams[name])]
    return found + [runs_through_exchanges(part) for stream in joined for part in _by_currency(stream)]


def _linked(pairs: list[tuple[Stream, Stream]]) -> list[set[Stream]]:
    """Each group of symbols that became one another."""
    groups: list[set[Stream]] = []
    for pair in sorted(pairs):
        joined = set(pair).union(*(group for group in groups if not group.isdisjoint(pair)))
        groups = [*(group for group in groups if group.isdisjoint(pair)), joined]
    return groups


def _by_currency(entries: list[LoggedItem]) -> list[list[LoggedItem]]:
    """One ticker in two currencies is two instruments. An outdated reading made its pages without knowing that."""
    currencies = {entry.item.currency for entry in entries if isinstance(entry.item, Execution)}
    if len(currencies - {None}) < 2 or all(entry.origin.is_outdated for entry in entries):
        return [entries]
    parts: dict[str, list[LoggedItem]] = defaultdict(list)
    for entry in entries:
        parts[entry.item.currency or ""].append(entry)
    return [parts[currency] for currency in sorted(parts)]


def _as_it_came(entry: LoggedItem, trade: Trade) -> BuiltTrade:
    return _finished(trade, entry.key, (entry.key,), entry)


def _of_run(run: RoundTrip, zone: tzinfo) -> BuiltTrade:
    found = _finished(_trade(run, zone), run.anchor, run.keys, run.legs[0].entry)
    return found._replace(split_in_doubt=run.split_in_doubt)


def _trade(run: RoundTrip, zone: tzinfo) -> Trade:
    symbol, fills = run.symbol, run.settled_fills()
    details = {name: value for leg in run.legs[::-1] for name, value in (leg.execution.details or {}).items()}
    details |= dict(_other_fees(run)) | ({"dust": f"{run.dust:f}"} if run.dust else {})
    if (first := run.legs[0].execution.symbol) != symbol:
        details["formerly"] = first
    trade = Trade(id="", status="open", symbol=symbol)
    if details:
        trade = read_details(details, zone).as_trade("", "open", symbol)
    currency = run.stated("currency")
    if currency is None and all(fill.profit is None for fill in fills):
        currency = run.instrument.currency
    trade = replace(trade, multiplier=run.multiplier, currency=currency)
    return _from_exits(trade, run, fills) if run.began_before else with_fills(trade, fills)


def _from_exits(trade: Trade, run: RoundTrip, fills: tuple[Fill, ...]) -> Trade:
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


def _other_fees(run: RoundTrip) -> Iterator[tuple[str, str]]:
    """No rate is known, so each stays in its own asset, as `fees_bnb`."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for leg in run.legs:
        if fee := leg.execution.other_fee:
            totals[fee[1].lower()] += fee[0]
    return ((f"fees_{asset}", f"{tidy(total, 16):f}") for asset, total in sorted(totals.items()))


def _finished(trade: Trade, anchor: str, keys: tuple[str, ...], first: LoggedItem) -> BuiltTrade:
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
    unsure = isinstance(first.item, Execution) and first.item.maybe_held and trade.direction == "short"
    return BuiltTrade(
        trade, anchor, keys, origin, unsure and not (trade.closed and trade.closed.date() == trade.began.date())
    )


def _name(trade: Trade, first: LoggedItem) -> str:
    """From how it began, so that it has one id whichever file shows it first, open or closed."""
    began: datetime = trade.fills[0].time if trade.fills else trade.began
    price = trade.fills[0].price if trade.fills else trade.entry_price
    account, which = fold(first.origin.account or ""), (trade.fills and trade.fills[0].id) or first.rank
    mark = f"{account} {trade.symbol} {trade.direction} {began.timestamp()} {float(price or 0)} {which}"
    return f"{began.date()}-{'-'.join(safe_name(trade.symbol).lower().split())[:24]}-{digest(mark)}"
