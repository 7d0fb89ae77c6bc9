"""What was logged before imports read income, told SPXW from SPX, or knew most futures.

Its pages stand as they were written until a file speaks of them again, and what it holds is never added twice.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from ...model.account import Transfer
from ...model.imports.imported import ANY_ACCOUNT, READING, ImportLog, LoggedItem, narrows, symbol_of, time_of
from ...model.instruments.futures import read_future
from ...model.instruments.instrument import TICKER, Instrument, instrument
from ...model.instruments.options import under_index
from ...model.statement import ARCHIVED_TRADES, Charge, Execution, Item, Statement
from ...model.trade import Trade
from .dedupe import overlap

FUTURES_KNOWN = frozenset({
    "ES", "MES", "NQ", "MNQ", "YM", "MYM", "RTY", "M2K", "CL", "MCL", "NG", "GC", "MGC", "SI", "SIL", "HG", "PL",
    "ZB", "ZN", "ZF", "ZT", "6E", "6B", "6A", "6C", "M6E", "MBT", "MET",
})  # fmt: skip
ROOTS_NOT_TAKEN_FOR_SHARES = frozenset({
    "FDAX", "FDXM", "FESX", "VX", "ZC", "ZS", "ZW", "ZL", "ZM", "HE", "LE", "RB", "HO", "PA", "QM", "NKD", "UB",
})  # fmt: skip


@lru_cache(maxsize=4096)
def misread_instrument(symbol: str) -> Instrument | None:
    """What a future that was not known was taken for. None for a symbol that means what it did."""
    future = read_future(symbol)
    if future is None or future.root in FUTURES_KNOWN or instrument(symbol).kind == "share":
        return None
    as_share = TICKER.fullmatch(symbol) and symbol not in ROOTS_NOT_TAKEN_FOR_SHARES
    return Instrument(symbol, symbol, "share", Decimal(1)) if as_share else Instrument(symbol, symbol)


def spelled_as_logged(known: Sequence[LoggedItem], new: list[LoggedItem]) -> list[LoggedItem]:
    """A weekly option that was logged under its index stays there, so that its exit meets its entry."""
    if not (indexes := weeklies(new)):
        return new
    logged = {symbol_of(entry.item) for entry in known}
    outdated = {symbol_of(entry.item) for entry in known if entry.origin.is_outdated}
    return _respelled(new, {own: index for own, index in indexes.items() if index in outdated and own not in logged})


def account_as_logged(log: ImportLog, stated: str | None) -> str | None:
    """Tradovate's accounts were logged without their names. The first that a file names goes on with that history."""
    unnamed = {o.account for o in log.origins.values() if o.is_outdated and narrows(stated, o.stated_account)}
    if len(unnamed) != 1:
        return stated
    named = {
        o.stated_account for o in log.origins.values() if o.account in unnamed and o.stated_account not in ANY_ACCOUNT
    }
    return unnamed.pop() if named <= {stated} else stated


def deposits_as_logged(log: ImportLog, statement: Statement) -> Statement:
    """A Flex report's deposits were all logged under its first account. Those stay there."""
    if not statement.format.startswith("ibkr-flex"):
        return statement
    logged = {
        _cash_row(entry.item): entry.origin.stated_account
        for entry in log.entries.values()
        if isinstance(entry.item, Transfer) and entry.origin.is_outdated and entry.origin.format.startswith("ibkr-flex")
    }
    by_account: dict[str, list[Transfer]] = defaultdict(list)
    for account, transfers in statement.transfers_by_account.items():
        for transfer in transfers:
            by_account[logged.get(_cash_row(transfer)) or account].append(transfer)
    return replace(statement, transfers_by_account=by_account)


def archived_sums(known: Sequence[LoggedItem], new: Sequence[LoggedItem]) -> list[LoggedItem]:
    """MetaTrader 4's sums of archived trades were logged as trades. They make way for the same rows as cash."""
    tickets = {e.item.id for e in new if isinstance(e.item, Transfer) and e.item.note == ARCHIVED_TRADES}
    return [e for e in known if e.origin.is_outdated and isinstance(e.item, Trade) and e.item.id in tickets]


def restated(known: Sequence[LoggedItem], new: Sequence[LoggedItem], *, afresh: bool) -> dict[str, LoggedItem]:
    """By key, outdated entries as `new` shows them to be. Read `afresh`, its symbols' fills are all matched anew."""
    outdated = [entry for entry in known if entry.origin.is_outdated]
    if not outdated:
        return {}
    found = {entry.key: entry for entry in (*_with_kinds(outdated, new), *_with_weekly_roots(outdated, new))}
    if afresh:
        origins = {origin: replace(origin, reading=READING) for origin in {entry.origin for entry in outdated}}
        for entry in _mismatched(outdated, new):
            found[entry.key] = replace(found.get(entry.key, entry), origin=origins[entry.origin])
    return found


def was_read_earlier(log: ImportLog, digest: str) -> bool:
    return next((origin.is_outdated for origin in log.origins.values() if origin.digest == digest), False)


def repeats_earlier_files(log: ImportLog, added: ImportLog, keys: Iterable[str]) -> bool:
    """Whether a file lies within those that were read earlier. If it added nothing then, the log does not name it."""
    origins = {log.entries[key].origin for key in keys if key in log.entries}
    if not origins or not all(origin.is_outdated for origin in origins):
        return False
    log.load_all()
    last = max(time_of(entry.item) for entry in log.entries.values() if entry.origin in origins)
    return all(time_of(entry.item) <= last for entry in added.entries.values())


def only_reads_more(log: ImportLog, added: ImportLog) -> bool:
    """Whether the reader explains all that is added. If not, the file or its options have changed."""
    return not added.dropped and all(
        _same_row(log.entries[key], entry) if key in log.entries else _is_income_or_fee(entry.item)
        for key, entry in added.entries.items()
    )


def _is_income_or_fee(item: Item) -> bool:
    return isinstance(item, Transfer) and item.kind != "transfer"


def weeklies(entries: Iterable[LoggedItem]) -> dict[str, str]:
    """By a weekly option's own symbol, the one under its index."""
    symbols = {symbol_of(entry.item) for entry in entries}
    return {symbol: index for symbol in symbols if symbol and (index := under_index(symbol)) != symbol}


def _respelled(entries: Iterable[LoggedItem], names: dict[str, str]) -> list[LoggedItem]:
    return [
        replace(entry, item=replace(entry.item, symbol=name)) if (name := names.get(entry.item.symbol or "")) else entry
        for entry in entries
    ]


def _with_weekly_roots(outdated: list[LoggedItem], new: Sequence[LoggedItem]) -> Iterator[LoggedItem]:
    for own, index in weeklies(new).items():
        either = [entry for entry in new if entry.item.symbol in (own, index)]
        same, summed, split = overlap([e for e in outdated if e.item.symbol == index], _respelled(either, {own: index}))
        weekly = [entry.key for entry in either if entry.item.symbol == own]
        twins = [twin for key in weekly for twin in ([same[key]] if key in same else summed.get(key, []))]
        yield from _respelled(twins + (split if len(weekly) == len(either) else []), {index: own})


def _with_kinds(outdated: list[LoggedItem], new: Sequence[LoggedItem]) -> Iterator[LoggedItem]:
    """Income and fees that were logged as deposits, or as costs."""
    logged: dict[Hashable, list[LoggedItem]] = defaultdict(list)
    for entry in outdated:
        if isinstance(entry.item, Charge | Transfer) and not _is_income_or_fee(entry.item):
            logged[_cash_row(entry.item)].append(entry)
    for entry in new:
        if isinstance(item := entry.item, Transfer) and item.kind != "transfer" and (twins := logged[_cash_row(item)]):
            twin = twins.pop(0)
            yield replace(twin, item=replace(item, time=time_of(twin.item)))


def _cash_row(item: Charge | Transfer) -> Hashable:
    if isinstance(item, Charge):
        return -item.amount, item.id or item.time
    return item.amount, item.id or (item.time, item.note)


def _mismatched(outdated: list[LoggedItem], new: Sequence[LoggedItem]) -> list[LoggedItem]:
    """The fills of futures that were not known, and of a ticker whose two currencies were netted."""
    fills = [entry for entry in outdated if isinstance(entry.item, Execution)]
    currencies: dict[str, set[str | None]] = defaultdict(set)
    for entry in fills:
        currencies[entry.item.symbol or ""].add(entry.item.currency)
    spoken_of = currencies.keys() & {entry.item.symbol for entry in new}
    wrong = {name for name in spoken_of if name and (misread_instrument(name) or len(currencies[name] - {None}) > 1)}
    return [entry for entry in fills if entry.item.symbol in wrong]


def _same_row(old: LoggedItem, new: LoggedItem) -> bool:
    was, now = old.item, new.item
    if (old.origin.account, time_of(was)) != (new.origin.account, time_of(now)):
        return False
    if isinstance(was, Charge | Transfer) and isinstance(now, Charge | Transfer):
        return _cash_row(was) == _cash_row(now)
    if isinstance(was, Execution) and isinstance(now, Execution):
        return _fill_row(was) == _fill_row(now)
    return isinstance(was, Trade) and isinstance(now, Trade) and _trade_row(was) == _trade_row(now)


def _fill_row(item: Execution) -> Execution:
    """Without what the two readings see differently."""
    details = {name.removeprefix("sheet_"): value for name, value in (item.details or {}).items()}
    item = replace(item, symbol=under_index(item.symbol), details=details, maybe_held=False, held_before=None)
    return replace(item, multiplier=None, currency=None) if read_future(item.symbol) else item


def _trade_row(trade: Trade) -> Trade:
    extra = {name.removeprefix("sheet_"): value for name, value in trade.extra.items()}
    trade = replace(trade, symbol=under_index(trade.symbol), extra=extra)
    return replace(trade, multiplier=None, currency=None, pnl=None) if read_future(trade.symbol) else trade
