"""Which account a file's rows are in, where another account has the same rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ....model.account import Transfer
from ....model.imports.imported import LoggedItem, Origin, Part, file_name, id_of, name_of, narrows, time_of
from ....model.names import fold
from ....model.statement import SHEET
from ..dedupe import overlap
from ..earlier_reading import account_as_logged
from .draft import Draft


def usual_name(draft: Draft, file: Origin) -> str | None:
    """The account that this file is in already, or the one name that the user has given its account before."""
    stated, origins = file.stated_account, draft.origins.values()
    if earlier := _readings_of(draft, file):
        return earlier[-1].account
    names = {o.account for o in origins if stated and o.stated_account == stated and o.account != stated}
    names = {name for name in names if not narrows(name, stated)}
    return names.pop() if len(names) == 1 else account_as_logged(draft.log, stated)


def relabel(draft: Draft, relabelled: Sequence[tuple[Part, str]]) -> None:
    """The log follows what the trader has written on the pages."""
    for account in dict.fromkeys(account for _, account in relabelled):
        _move(draft, [draft.origins[p] for p, to in relabelled if to == account and p in draft.origins], account)


def settled(draft: Draft, rows: list[LoggedItem], others: Sequence[list[LoggedItem]], *, named: bool) -> Origin:
    """The origin of these rows. Earlier files that turn out to be of its account are moved there. `others` are
    the file's rows of other accounts, and `named` says that the user gave the account."""
    origin = rows[0].origin
    origin = replace(origin, copy_of=draft.origins.get(origin.part, origin).copy_of)
    for other, twins in _met_elsewhere(draft, rows, others):
        if _is_edited_cell(draft, other, origin, [rows, *others], named=named):
            for twin in twins:
                draft.put(replace(twin, origin=replace(twin.origin, account=origin.account)))
        elif not _same_account(draft, other, rows, twins, named=named):
            origin = replace(origin, copy_of=(*origin.copy_of, other.folded_account)) if draft.treat_as else origin
        elif (
            not named
            and other.account
            and other.may_share_account(origin)
            and not narrows(origin.account, other.account)
        ):
            return replace(origin, account=other.account)
        else:
            files = [other, *draft.files_with({twin.key for twin in twins})]
            _move(draft, _with_overlapping(draft, files, other.folded_account), origin.account)
    return origin


def _readings_of(draft: Draft, file: Origin) -> list[Origin]:
    return [origin for part, origin in draft.origins.items() if part[:2] == file.part[:2]]


def _met_elsewhere(
    draft: Draft, rows: list[LoggedItem], others: Sequence[list[LoggedItem]]
) -> list[tuple[Origin, list[LoggedItem]]]:
    """For each other account that has rows which the file's own account lacks: one of its files, and those rows."""
    origin = rows[0].origin
    accounts = {account for _, _, account in draft.origins} - {origin.folded_account}
    if not accounts or origin.part in draft.origins:
        return []
    suspects = accounts if draft.treat_as else accounts - _copies(draft, origin)
    met: dict[str, list[LoggedItem]] = defaultdict(list)
    for twin in _twins_in(suspects, draft, rows, others):
        met[twin.origin.folded_account].append(twin)
    found = {account: (twins[0].origin, twins) for account, twins in met.items()}
    for earlier in _readings_of(draft, origin):
        if earlier.folded_account in suspects:
            found[earlier.folded_account] = earlier, met[earlier.folded_account]
    return [found[account] for account in sorted(found)]


def _twins_in(
    accounts: set[str], draft: Draft, rows: list[LoggedItem], others: Sequence[list[LoggedItem]]
) -> list[LoggedItem]:
    """Without those that the file's other accounts have in their own right."""
    origin, keys = rows[0].origin, {row.key for row in rows}
    known = [entry for entry in draft.known() if entry.origin.folded_account in accounts or entry.key in keys]
    known = [entry for entry in known if entry.origin.folded_account != origin.folded_account]
    if not overlap(known, rows).keys:
        return []
    claimed = {key for part in others for key in overlap(draft.in_account(part[0].origin), part).keys}
    lacking = overlap(draft.in_account(origin), rows).left(rows)
    repeats = overlap([entry for entry in known if entry.key not in claimed], lacking)
    return [*repeats.repeated, *repeats.split]


def _copies(draft: Draft, origin: Origin) -> set[str]:
    """The accounts that are known to take the same trades as this one."""
    groups = [{file.folded_account, *file.copy_of} for file in draft.origins.values() if file.copy_of]
    found = {origin.folded_account}
    while more := {account for group in groups if group & found for account in group} - found:
        found |= more
    return found


def _is_edited_cell(
    draft: Draft, other: Origin, origin: Origin, parts: Sequence[list[LoggedItem]], *, named: bool
) -> bool:
    """A sheet has its other rows where they were, and these under another account."""
    if named or {other.format, origin.format} != {SHEET} or other.stated_account == origin.stated_account:
        return False
    staying = (entry for rows in parts for entry in overlap(draft.in_account(rows[0].origin), rows).repeated)
    return any(file.digest == other.digest for file in draft.files_with({entry.key for entry in staying}))


def _same_account(draft: Draft, other: Origin, rows: list[LoggedItem], twins: list[LoggedItem], *, named: bool) -> bool:
    origin = rows[0].origin
    if not {row.key for row in rows}.isdisjoint(twin.key for twin in twins):
        return True  # an import that is made again, and was settled so
    if other.may_share_account(origin):
        if not (named and (draft.treat_as or _may_be_copy(draft, other, rows, twins))):
            return True
    elif _files_tell_apart(other, origin, named=named) or not _more_than_chance(draft, other, rows, twins):
        return False
    was, now = (f"account {o.account!r}" if o.account else "no account" for o in (other, origin))
    return draft.answer(
        f"These trades are in the journal already, from {file_name(other)}, under {was}. To move them to {now}, "
        'import again with treat_as="correction". If both accounts took them, give treat_as="new".',
        likely=all(id_of(twin.item) for twin in twins),
    )


def _may_be_copy(draft: Draft, other: Origin, rows: list[LoggedItem], twins: list[LoggedItem]) -> bool:
    """Another file of just the same fills, with no ids to show whether they are the very same."""
    origin = rows[0].origin
    alike = other.format == origin.format and other.digest != origin.digest
    whole = len(twins) == len(rows) == len(draft.said.get(other.part, ()))
    return alike and whole and not any(id_of(entry.item) for entry in (*twins, *rows))


def _files_tell_apart(other: Origin, origin: Origin, *, named: bool) -> bool:
    """Each names an account of its own. In two versions of one sheet that may be a slip."""
    if other.stated_account == origin.stated_account or None in (other.stated_account, origin.stated_account):
        return False
    if other.format == origin.format == SHEET:
        return name_of(other) != name_of(origin)
    return other.format == origin.format or not named


def _more_than_chance(draft: Draft, other: Origin, rows: list[LoggedItem], twins: list[LoggedItem]) -> bool:
    """Two accounts may have a deposit or the odd trade in common, but not most of a period's."""
    if other.digest == rows[0].origin.digest:
        return True
    first, last = draft.span(other) or (time_of(twins[0].item),) * 2
    shared = sum(not isinstance(twin.item, Transfer) for twin in twins)
    return shared > 0 and 2 * shared >= sum(
        first <= time_of(row.item) <= last for row in rows if not isinstance(row.item, Transfer)
    )


def _with_overlapping(draft: Draft, files: list[Origin], account: str) -> list[Origin]:
    """Files that have fills in common are of one account."""

    def is_there(file: Origin) -> bool:
        return file.folded_account == account and file.part in draft.origins

    return draft.overlapping(filter(is_there, files), is_there)


def _move(draft: Draft, files: list[Origin], account: str | None) -> None:
    """What the account has already is not brought there a second time."""
    moving, target = draft.rows_of(files), fold(account or "")
    if not moving:
        return
    times = [time_of(entry.item) for entry in moving]
    draft.log.load_all()
    draft.log.load_days(min(times).date(), max(times).date())
    keys = {entry.key for entry in moving}
    there = [entry for entry in draft.known() if entry.origin.folded_account == target and entry.key not in keys]
    doubles = {key: twin.key for key, twin in overlap(there, moving).same.items()}
    origins = {origin: replace(origin, account=account) for origin in {*files, *(entry.origin for entry in moving)}}
    for entry in moving:
        if entry.key in doubles:
            draft.drop(entry.key)
        else:
            draft.put(replace(entry, origin=origins[entry.origin]))
    for file in files:
        del draft.origins[file.part]
        draft.origins[origins[file].part] = origins[file]
        draft.said[origins[file].part] = [doubles.get(key, key) for key in draft.said.pop(file.part, ())]
        draft.findings.moved.append((file, account))
