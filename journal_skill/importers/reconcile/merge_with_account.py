"""What an import changes in accounts: their transfers, their rates, and what they started with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from ...model.account import ACCOUNT_COST, Account, Transfer
from ...model.imports.imported import ImportLog, LoggedItem, Origin
from ...model.names import fold
from ...model.rates import Rate
from ...model.statement import Charge, Item, Statement

SETTLING = timedelta(days=3)
"""Between the day that someone told of a transfer and the day that the broker booked it."""


def as_transfer(item: Item) -> Transfer | None:
    """As an account's page holds it. A cost of the account as a whole is in no trade, but it does move the balance."""
    if isinstance(item, Charge) and item.symbol is None:
        return Transfer(item.time, -item.amount, item.currency, ACCOUNT_COST, item.id, "fee")
    if isinstance(item, Transfer):
        return replace(item, note=" ".join(item.note.split()), symbol=" ".join((item.symbol or "").split()) or None)
    return None


def rates_by_account(statement: Statement, origins: Iterable[Origin]) -> dict[str | None, list[Rate]]:
    """Under the names that the file's accounts have in the journal."""
    names = {origin.stated_account: origin.account for origin in origins}
    found: dict[str | None, list[Rate]] = defaultdict(list)
    for stated, rates in statement.rates.items():
        if (stated or statement.account) in names:
            found[names[stated or statement.account]] += rates
    return found


def accounts_added_to(added: ImportLog) -> set[str | None]:
    """Trades that name no account need no page for one."""
    return {e.origin.account for e in added.entries.values() if e.origin.account or as_transfer(e.item)}


def accounts_changed(log: ImportLog, added: ImportLog) -> set[str | None]:
    """Those that gain or lose a file or a row."""
    origins = [log.entries[key].origin for key in (added.dropped | added.entries.keys()) & log.entries.keys()]
    return {
        origin.account for origin in (*origins, *added.origins.values(), *map(log.origins.__getitem__, added.retired))
    }


def merged(page: Account, name: str | None, log: ImportLog, added: ImportLog, rates: Iterable[Rate]) -> Account:
    """What people corrected or deleted on the page stays so."""
    before, after = (_opening(origins.values(), name) for origins in (log.origins, log.origins_after(added)))
    quoted = {(rate.day, rate.currency, rate.to) for rate in page.rates}
    unquoted = {key: rate for rate in rates if (key := (rate.day, rate.currency, rate.to)) not in quoted}
    return replace(
        page,
        starting_equity=after if page.starting_equity == before else page.starting_equity,
        transfers=_transfers(page.transfers, name, log, added),
        rates=(*page.rates, *unquoted.values()),
    )


def _transfers(on_page: Sequence[Transfer], name: str | None, log: ImportLog, added: ImportLog) -> tuple[Transfer, ...]:
    rows, account = Counter(on_page), fold(name or "")

    def row_of(entry: LoggedItem | None) -> Transfer | None:
        return as_transfer(entry.item) if entry and not entry.void and entry.origin.folded_account == account else None

    arriving = []
    for key in (*added.dropped, *added.entries):
        old, new = row_of(log.entries.get(key)), row_of(added.entries.get(key))
        if old and not rows[old]:
            continue  # it has been corrected or deleted on the page
        rows.subtract([old] if old else [])
        arriving += [new] if new else []
    if not arriving and rows.total() == len(on_page):
        return tuple(on_page)
    return _joined(list(rows.elements()), arriving, {as_transfer(entry.item) for entry in log.entries.values()})


def _joined(rows: list[Transfer], arriving: list[Transfer], from_files: set[Transfer | None]) -> tuple[Transfer, ...]:
    """One that was told already is not added. If it was told as a plain transfer, it learns its kind."""
    told = [at for at, row in enumerate(rows) if row not in from_files and not row.id]
    for same_kind in (True, False):
        unmatched = []
        for new in arriving:
            kind = new.kind if same_kind else "transfer"
            at = next((at for at in told if rows[at].kind == kind and _is_same_payment(rows[at], new)), None)
            if at is None:
                unmatched.append(new)
            else:
                told.remove(at)
                rows[at] = replace(rows[at], kind=new.kind, symbol=rows[at].symbol or new.symbol)
        arriving = unmatched
    return (*rows, *arriving)


def _is_same_payment(told: Transfer, new: Transfer) -> bool:
    other_payer = told.symbol and new.symbol and told.symbol != new.symbol
    near = told.amount == new.amount and abs(told.time - new.time) <= SETTLING
    return near and not other_payer


def _opening(origins: Iterable[Origin], name: str | None) -> Decimal | None:
    """Only the account's earliest file can say what it started with."""
    own = (origin for origin in origins if origin.folded_account == fold(name or ""))
    starts = [(o.start, o.opening_balance is None, o.opening_balance) for o in own if o.start]
    return min(starts, key=lambda start: start[:2])[2] if starts else None
