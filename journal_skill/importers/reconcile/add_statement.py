"""Adding a statement to the log of what has been imported."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...model.account import Transfer
from ...model.imported import READING, ImportLog, LoggedItem, Origin, narrows, symbol_of, time_of
from ...model.names import digest, fold
from ...model.statement import SHEET, Item, Statement
from . import earlier_reading, earlier_rows
from .dedupe import Overlap, combined, grain, overlap


class Addition(NamedTuple):
    added: ImportLog
    """What is new, better known, or no longer true."""
    keys: set[str]
    """Of every entry that the statement speaks of, known before or not."""
    alone: list[LoggedItem]
    """The statement by itself."""


def intake(log: ImportLog, statement: Statement, file: Origin, *, afresh: bool = False) -> Addition:
    """`file.account` is the user's name for the account, if they gave one. `afresh` puts this reading in the place
    of an outdated one."""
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
            reading=READING,
        )
        new = list(_entries(items, origin, f"{len(log.origins)} {file.digest} {stated}"))
        found.alone.extend(new)
        known = [entry for entry in log.entries.values() if entry.origin.may_share_account(origin)]
        new = new if afresh else earlier_reading.spelled_as_logged(known, new)
        if restated := earlier_reading.restated(known, new, afresh=afresh):
            found.added.entries |= restated
            known = [restated.get(entry.key, entry) for entry in known]
        rows, new = earlier_rows.repeated_rows([entry for entry in known if not _alike(entry.origin, origin)], new)
        found.keys.update(entry.key for entry in rows)
        _add(found, known, new, origin, named=file.account is not None)
    found.added.dropped |= _read_as_a_sheet(log, file) - found.keys
    return found


def _read_as_a_sheet(log: ImportLog, file: Origin) -> set[str]:
    """The keys of what an earlier version made of this very file, before its format was known."""
    earlier = (
        entry for entry in log.entries.values() if entry.origin.digest == file.digest and entry.origin.is_outdated
    )
    return {entry.key for entry in earlier if entry.origin.format == SHEET != file.format}


def _add(found: Addition, known: list[LoggedItem], new: list[LoggedItem], origin: Origin, *, named: bool) -> None:
    """One account's share of the file."""
    repeats = overlap(known, new)
    replaced = [*repeats.split, *(entry for entry in known if _alike(entry.origin, origin))]
    met = {entry.origin for entry in (*repeats.repeated, *replaced)}
    origin = origin if named else _in_account_of(met, origin)
    moved = {other: replace(other, account=origin.account) for other in met if _moves(other, origin)}
    added = found.added
    added.entries |= {e.key: replace(e, origin=moved[e.origin]) for e in known if moved and e.origin in moved}
    _add_entries(found, new, origin, repeats)
    added.dropped |= {entry.key for entry in replaced} - found.keys
    added.origins += [origin, *moved.values()]


def _in_account_of(met: set[Origin], origin: Origin) -> Origin:
    """A file that repeats an account's fills is of that account, unless only this file says which it is."""
    accounts = sorted({other.account for other in met if other.account and not narrows(origin.account, other.account)})
    return replace(origin, account=accounts[0]) if accounts and origin.account not in accounts else origin


def _add_entries(found: Addition, new: list[LoggedItem], origin: Origin, repeats: Overlap) -> None:
    added = found.added.entries
    for entry in new:
        entry = entry if entry.origin is origin else replace(entry, origin=origin)
        if twin := repeats.same.get(entry.key):
            entry = combined(added.get(twin.key, twin), entry)
        if entry is not twin and entry.key not in repeats.summed:
            added[entry.key] = entry
        found.keys.add(entry.key)
    found.keys.update(entry.key for entry in repeats.repeated)


def _alike(one: Origin, other: Origin) -> bool:
    """Whether both are the same account's share of one file."""
    return one.digest == other.digest and one.stated_account == other.stated_account


def _moves(known: Origin, new: Origin) -> bool:
    """What came without the user's name for its account joins the account that repeats it."""
    return known.account == known.stated_account and fold(known.account or "") != fold(new.account or "")


def _usual_name(log: ImportLog, stated: str | None) -> str | None:
    """The name that the user has given this account before, if there is just one."""
    names = {o.account for o in log.origins if stated and o.stated_account == stated and o.account != stated}
    names = {name for name in names if not narrows(name, stated)}
    return names.pop() if len(names) == 1 else earlier_reading.account_as_logged(log, stated)


def _by_account(statement: Statement) -> dict[str | None, list[Item]]:
    parts: dict[str | None, list[Item]] = defaultdict(list)
    unnamed: list[Item] = [*statement.trades, *statement.executions, *statement.charges, *statement.transfers]
    shares: list[tuple[str | None, Sequence[Item]]] = [(statement.account, unnamed)]
    shares += statement.transfers_by_account.items()
    for account, items in shares:
        for item in items:
            if item.currency is None and statement.currency:
                item = replace(item, currency=statement.currency)
            if isinstance(item, Transfer) or not item.account:
                parts[account].append(item)
            else:
                parts[item.account].append(replace(item, account=None))
    return parts


def _entries(items: list[Item], origin: Origin, salt: str) -> Iterator[LoggedItem]:
    prefix = digest(salt)
    seen: Counter[object] = Counter()
    for number, item in enumerate(items):
        place = type(item), symbol_of(item), time_of(item)
        yield LoggedItem(f"{prefix}.{number}", origin, item, seen[place])
        seen[place] += 1
