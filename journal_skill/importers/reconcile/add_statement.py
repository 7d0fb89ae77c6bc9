"""Adding a statement to the log of what has been imported."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...model.account import Transfer
from ...model.imported import ImportLog, LoggedItem, Origin, symbol_of, time_of
from ...model.names import digest, fold
from ...model.statement import Charge, Execution, Item, Statement
from ...model.trade import Trade
from .dedupe import combined, grain, overlap


class Addition(NamedTuple):
    added: ImportLog
    """What is new, better known, or no longer true."""
    keys: set[str]
    """Of every entry that the statement speaks of, known before or not."""
    alone: list[LoggedItem]
    """The statement by itself."""


def intake(log: ImportLog, statement: Statement, file: Origin) -> Addition:
    """`file.account` is the user's name for the account, if they gave one."""
    found = Addition(ImportLog(), set(), [])
    for stated, items in _by_account(statement).items():
        times = [time_of(item) for item in items]
        origin = replace(
            file,
            account=file.account or _usual_name(log, stated),
            stated_account=stated,
            grain=grain([time_of(item) for item in items if not isinstance(item, Transfer)] or times),
            start=min(times),
            opening_balance=statement.opening_balance,
        )
        new = list(_entries(items, origin, f"{len(log.origins)} {file.digest} {stated}"))
        found.alone.extend(new)
        _add(found, log, new, origin, named=file.account is not None)
    return found


def _add(found: Addition, log: ImportLog, new: list[LoggedItem], origin: Origin, *, named: bool) -> None:
    known = [entry for entry in log.entries.values() if entry.origin.may_share_account(origin)]
    same, summed, split = overlap(known, new)
    repeated = [*same.values(), *(part for parts in summed.values() for part in parts)]
    reread = [entry for entry in known if entry.origin.digest == origin.digest and _alike(entry.origin, origin)]
    met = {entry.origin for entry in (*repeated, *split, *reread)}
    if not named and (accounts := sorted({other.account for other in met if other.account})):
        origin = replace(origin, account=origin.account if origin.account in accounts else accounts[0])
    moved = {other: replace(other, account=origin.account) for other in met if _moves(other, origin)}
    added = found.added
    added.entries |= {e.key: replace(e, origin=moved[e.origin]) for e in known if moved and e.origin in moved}
    for entry in new:
        entry = entry if entry.origin is origin else replace(entry, origin=origin)
        if twin := same.get(entry.key):
            entry = combined(added.entries.get(twin.key, twin), entry)
        if entry is not twin and entry.key not in summed:
            added.entries[entry.key] = entry
        found.keys.add(entry.key)
    found.keys.update(entry.key for entry in repeated)
    added.dropped |= {entry.key for entry in (*split, *reread)} - found.keys
    added.origins += [origin, *moved.values()]


def _alike(one: Origin, other: Origin) -> bool:
    """Of one file: whether both are the same account's share of it."""
    return one.stated_account == other.stated_account


def _moves(known: Origin, new: Origin) -> bool:
    """What came without the user's name for its account joins the account that repeats it."""
    return known.account == known.stated_account and fold(known.account or "") != fold(new.account or "")


def _usual_name(log: ImportLog, stated: str | None) -> str | None:
    """The name that the user has given this account before, if there is just one."""
    names = {o.account for o in log.origins if stated and o.stated_account == stated and o.account != stated}
    return names.pop() if len(names) == 1 else stated


def _by_account(statement: Statement) -> dict[str | None, list[Item]]:
    parts: dict[str | None, list[Item]] = defaultdict(list)
    for item in statement.items():
        account = getattr(item, "account", None) or statement.account
        if item.currency is None and statement.currency:
            item = replace(item, currency=statement.currency)
        if isinstance(item, Trade | Execution | Charge) and item.account:
            item = replace(item, account=None)
        parts[account].append(item)
    return parts


def _entries(items: list[Item], origin: Origin, salt: str) -> Iterator[LoggedItem]:
    prefix = digest(salt)
    seen: Counter[object] = Counter()
    for number, item in enumerate(items):
        place = type(item), symbol_of(item), time_of(item)
        yield LoggedItem(f"{prefix}.{number}", origin, item, seen[place])
        seen[place] += 1
