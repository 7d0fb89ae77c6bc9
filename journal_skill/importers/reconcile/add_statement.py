"""Adding a statement to the log of what has been imported: first its accounts, then its clock, then its rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...model.account import Transfer
from ...model.imports.imported import READING, Import, ImportLog, LoggedItem, Origin, Void, counted, symbol_of, time_of
from ...model.names import digest
from ...model.statement import Item, Statement
from . import earlier_reading, earlier_sheets
from .corrections import (
    absent_rows,
    accounts,
    cancellations,
    cells,
    clocks,
    edited_rows,
    newest_word,
    two_machines,
    two_reports,
)
from .corrections.draft import Draft, Findings
from .dedupe import Overlap, grain, overlap
from .reach import nearby

Row = tuple[Item, Void | None]


class Addition(NamedTuple):
    added: ImportLog
    """What is new, better known, or no longer true."""
    keys: set[str]
    """Of every entry that the statement speaks of, known before or not."""
    alone: list[LoggedItem]
    """The statement by itself."""
    made: Import
    """With each row under the key that it turned out to have."""
    origins: list[Origin]
    """The file's, with the accounts and the clock that it turned out to have."""
    findings: Findings


def parts_of(log: ImportLog, statement: Statement, file: Origin) -> list[list[LoggedItem]]:
    """Its rows, account by account. `file.account` is the user's name for the account, if they gave one."""
    parts = []
    for stated, rows in _by_account(earlier_reading.deposits_as_logged(log, statement)).items():
        times = [time_of(item) for item, _ in rows]
        origin = replace(
            file,
            stated_account=stated,
            grain=grain([time_of(item) for item, _ in rows if not isinstance(item, Transfer)] or times),
            start=min(times),
            end=max(times),
            written=statement.written,
            opening_balance=statement.opening_balance,
            reading=READING,
        )
        parts.append(list(_entries(rows, origin, f"{log.length} {file.digest} {stated}")))
    return parts


def intake(log: ImportLog, importing: Import, *, asks: bool = True) -> Addition:
    """Refuses where it cannot tell a correction from a new trade. Unless it `asks`, it takes that for new."""
    nearby.load_for(log, importing)
    draft = Draft(log, importing, asks=asks)
    if log.forked:
        two_machines.join_twins(draft)
    accounts.relabel(draft, importing.relabelled)
    if len(importing.parts) > 1:
        earlier_sheets.drop_if_accounts_were_mixed(draft, importing.parts[0][0].origin)
    parts = [_named(draft, rows) for rows in importing.parts]
    for at, given in enumerate(importing.parts):
        origin = accounts.settled(draft, parts[at], parts[:at] + parts[at + 1 :], named=bool(given[0].origin.account))
        parts[at] = _from(origin, parts[at])
    keys: dict[str, str] = {}
    for rows in parts:
        keys |= _add(draft, _beside_outdated(draft, rows, afresh=importing.afresh))
    if parts:
        earlier_sheets.drop_reading(draft, parts[0][0].origin)
    made = [[r if keys[r.key] == r.key else replace(r, key=keys[r.key]) for r in rows] for rows in importing.parts]
    alone = [row for rows in parts for row in counted(rows)]
    origins = [draft.origins[rows[0].origin.part] for rows in parts]
    return Addition(draft.change(), draft.spoken_of, alone, replace(importing, parts=made), origins, draft.findings)


def _named(draft: Draft, rows: list[LoggedItem]) -> list[LoggedItem]:
    origin = rows[0].origin
    if origin.start and origin.end and any(file.format == origin.format for file in draft.origins.values()):
        nearby.load_other_symbols(draft.log, origin.start.date(), origin.end.date(), rows)
    return rows if origin.account else _from(replace(origin, account=accounts.usual_name(draft, origin)), rows)


def _from(origin: Origin, rows: list[LoggedItem]) -> list[LoggedItem]:
    return rows if origin == rows[0].origin else [LoggedItem(r.key, origin, r.item, r.rank, r.void) for r in rows]


def _beside_outdated(draft: Draft, rows: list[LoggedItem], *, afresh: bool) -> list[LoggedItem]:
    if rows[0].origin.is_outdated or not any(file.is_outdated for file in draft.origins.values()):
        return rows
    known = draft.in_account(rows[0].origin)
    rows = rows if afresh else earlier_reading.spelled_as_logged(known, rows)
    for entry in earlier_reading.archived_sums(known, rows):
        draft.drop(entry.key)
    for entry in earlier_reading.restated(known, rows, afresh=afresh).values():
        draft.put(entry)
    return rows


def _add(draft: Draft, rows: list[LoggedItem]) -> dict[str, str]:
    """One account's rows. Returns the key of the entry that each is, by its own."""
    earlier = {entry.key for entry in draft.rows_of([rows[0].origin])} - draft.spoken_of
    known = draft.in_account(rows[0].origin)
    if earlier:  # another machine may have imported the same file
        earlier |= {entry.key for entry in known if entry.origin.part == rows[0].origin.part}
    repeats = _repeats(draft, known, rows)
    if realigned := clocks.aligned(draft, rows, repeats):
        draft.log.load_all()
        rows, known = realigned, draft.in_account(rows[0].origin)
        repeats = _repeats(draft, known, rows)
    origin, edited = rows[0].origin, edited_rows.EditedRows(draft, rows, repeats)
    new = list(counted(repeats.left(rows)))
    if earlier:
        unpaired = earlier - edited.repeated
        repeats.same.update(cells.read_again([e for e in counted(known) if e.key in unpaired], new))
    else:
        repeats.same.update(edited.paired(new))
        two_reports.refuse_unpaired(draft, repeats.left(new), repeats.keys)
    ages = newest_word.Ages(draft, rows, repeats.same)
    said = [key for row in rows for key in _take(draft, row, repeats, ages)]
    draft.spoken_of.update(said)
    for total in repeats.split:
        draft.drop(total.key)
    if not earlier:
        absent_rows.settle(draft, rows, edited.versions, ages)
    draft.origins[origin.part], draft.said[origin.part] = origin, said
    for entry in counted(draft.get(earlier - draft.spoken_of)):
        if not draft.files_with({entry.key}):  # it was read wrongly
            draft.drop(entry.key)
    return {row.key: repeats.same.get(row.key, row).key for row in rows}


def _repeats(draft: Draft, known: list[LoggedItem], rows: list[LoggedItem]) -> Overlap:
    origin, whole = rows[0].origin, {}
    if origin.format in earlier_sheets.PAIRED:
        logged = [e for e in draft.known() if e.origin.digest != origin.digest and e.origin.may_share_account(origin)]
        whole = earlier_sheets.repeated_rows(logged, rows)
    repeats = _repeated_rows(known, [row for row in rows if row.key not in whole])
    repeats.summed.update({key: [trade] for key, trade in whole.items()})
    return repeats


def _repeated_rows(known: list[LoggedItem], rows: list[LoggedItem]) -> Overlap:
    """A cancellation finds its fill before one that was booked again can pass for it."""
    if not known:
        return Overlap({}, {}, [])
    first = cancellations.paired(known, [row for row in rows if cancellations.is_unseen(row)])
    taken = {entry.key for entry in first.values()}
    unseen = [entry for entry in known if entry.void and cancellations.is_unseen(entry) and entry.key not in taken]
    taken |= {entry.key for entry in unseen}
    rows = [row for row in rows if not cancellations.is_unseen(row)]
    repeats = overlap([entry for entry in known if entry.key not in taken] if taken else known, rows)
    repeats.same.update(first | cancellations.paired(unseen, repeats.left(rows)))
    return repeats


def _take(draft: Draft, row: LoggedItem, repeats: Overlap, ages: newest_word.Ages) -> list[str]:
    """The keys of what the row speaks of."""
    if row.key in repeats.summed:
        parts = repeats.summed[row.key]
    elif twin := repeats.same.get(row.key):
        parts = draft.get([twin.key])
    else:
        draft.put(row)
        return [row.key]
    for known in parts if row.void or row.key in repeats.same else ():
        if (entry := newest_word.standing(draft, known, row, ages)) is not known:
            draft.put(entry)
    return [part.key for part in parts]


def _by_account(statement: Statement) -> dict[str | None, list[Row]]:
    parts: dict[str | None, list[Row]] = defaultdict(list)
    unnamed: list[Item] = [*statement.trades, *statement.executions, *statement.charges, *statement.transfers]
    shares: list[tuple[str | None, Sequence[Item], Void | None]] = [(statement.account, unnamed, None)]
    shares += [(account, items, None) for account, items in statement.transfers_by_account.items()]
    for execution, fill_in_file in statement.cancellations:
        shares.append((statement.account, [execution], "cancelled" if fill_in_file else "cancelled unseen"))
    for account, items, void in shares:
        for item in items:
            if item.currency is None and statement.currency:
                item = replace(item, currency=statement.currency)
            if isinstance(item, Transfer) or not item.account:
                parts[account].append((item, void))
            else:
                parts[item.account].append((replace(item, account=None), void))
    return parts


def _entries(rows: list[Row], origin: Origin, salt: str) -> Iterator[LoggedItem]:
    prefix = digest(salt)
    seen: Counter[object] = Counter()
    for number, (item, void) in enumerate(rows):
        place = type(item), symbol_of(item), time_of(item)
        yield LoggedItem(f"{prefix}.{number}", origin, item, seen[place], void)
        seen[place] += 1
