"""Deposits and withdrawals."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, NotRequired

from ...model.account import Account, Transfer, TransferKind
from ...model.errors import invalid
from ...model.imported import ImportLog, LoggedItem, Origin
from ...model.names import fold
from ...model.statement import Charge
from ...model.trade_edits.told import RETRY
from ...model.values import exact, money
from ...store.pages import account_page
from ...store.pages.page import readable, set_properties
from ...store.writing.writer import Committed
from ..arguments import Name, Number
from ..context import Context
from ..registry import operation

UNNAMED = "main"
"""The page for the transfers of a trader who names no account."""
SETTLING = timedelta(days=3)


class TransferRecorded(Committed):
    path: str
    account: str
    amount: float | None
    currency: str
    kind: TransferKind
    note: NotRequired[str]


@operation(writes=True)
def record_transfer(
    ctx: Context,
    amount: Annotated[Number, "Money out is negative"],
    timestamp: Annotated[str | None, "ISO time; default now"] = None,
    account: Name | None = None,
    currency: Name | None = None,
    note: Name | None = None,
    kind: TransferKind = "transfer",
    symbol: Annotated[Name | None, "That paid the dividend"] = None,
) -> TransferRecorded:
    """Record a deposit or withdrawal, or a dividend, interest, tax or account fee. It moves equity, and is in no
    trade."""
    if not amount:
        raise invalid("amount is 0. Give a deposit as a positive amount, and a withdrawal as a negative one.")
    if kind in ("fee", "withholding") and amount > 0 and not note:
        raise invalid(f"A {kind} is money out: give {-amount:g}. If this is a refund, say so in note.")
    path, text, known = _page(ctx, account or _only_account(ctx))
    time = ctx.time(timestamp, "timestamp") if timestamp else ctx.now
    currency = (currency or known.currency or ctx.settings.base_currency).upper()
    new = Transfer(time, exact(amount), currency, note or "", kind=kind, symbol=symbol and symbol.upper())
    reply = TransferRecorded(
        path=path, account=known.name, amount=money(amount), currency=currency, kind=kind, committed=False, commit=None
    )
    retry = timedelta() if timestamp else RETRY
    if any(replace(old, time=time) == new and abs(old.time - time) <= retry for old in known.transfers):
        return {**reply, "note": "Already recorded. If this is another just like it, give its own timestamp or note."}
    text = account_page.write(text, path, replace(known, transfers=(*known.transfers, new)), ctx.zone)
    verb = f"Record {kind}" if kind != "transfer" else "Deposit" if amount > 0 else "Withdraw"
    return {**reply, **ctx.commit(f"{verb} {abs(new.amount):f} {currency}: {known.name}", {path: text}).reply()}


def imported(ctx: Context, log: ImportLog, added: ImportLog, currency: str | None) -> dict[str, str]:
    """The account pages that an import changes."""
    changes = {}
    for name in {entry.origin.account for entry in added.entries.values()}:
        entries = [e for e in added.entries.values() if e.origin.account == name and _transfer(e)]
        if name is None and not entries:
            continue
        path, text, known = _page(ctx, name or UNNAMED)
        old = {
            key: _transfer(log.entries[key])
            for key in (*added.dropped, *(e.key for e in entries))
            if key in log.entries
        }
        stale = {transfer for transfer in old.values() if transfer}
        transfers = [transfer for transfer in known.transfers if transfer not in stale]
        from_files = {_transfer(entry) for entry in log.entries.values()}
        by_hand = [transfer for transfer in transfers if transfer not in from_files and not transfer.id]
        for entry in entries:
            new = _transfer(entry)
            assert new
            twin = next((t for t in by_hand if t.amount == new.amount and abs(t.time - new.time) <= SETTLING), None)
            if twin:
                by_hand.remove(twin)
            elif (
                entry.key not in old
                or old[entry.key] in known.transfers
                or log.entries[entry.key].origin.account != name
            ):
                transfers.append(new)
        before, after = (_opening(origins, name) for origins in (log.origins, [*log.origins, *added.origins]))
        start = after if known.starting_equity == before else known.starting_equity
        if text and start is None:
            text = set_properties(text, {"starting_equity": None}, path)
        account = replace(known, currency=known.currency or currency, starting_equity=start, transfers=tuple(transfers))
        if account != known:
            changes[path] = account_page.write(text, path, account, ctx.zone)
    return changes | _left_behind(ctx, log, added)


def _left_behind(ctx: Context, log: ImportLog, added: ImportLog) -> dict[str, str]:
    """An account that has been given a name leaves nothing that would count twice on its old page."""
    changes = {}
    moved = [
        log.entries[k]
        for k, e in added.entries.items()
        if k in log.entries and log.entries[k].origin.account != e.origin.account
    ]
    for name in {entry.origin.account for entry in moved}:
        path, text, known = _page(ctx, name or UNNAMED)
        if text:
            stale = {_transfer(entry) for entry in moved}
            kept = replace(known, transfers=tuple(t for t in known.transfers if t not in stale))
            if known.starting_equity == _opening(log.origins, name):
                kept, text = replace(kept, starting_equity=None), set_properties(text, {"starting_equity": None}, path)
            if kept != known:
                changes[path] = account_page.write(text, path, kept, ctx.zone)
    return changes


def _transfer(entry: LoggedItem) -> Transfer | None:
    """A cost of the account as a whole is in no trade, but it does move the balance."""
    item = entry.item
    if isinstance(item, Charge) and item.symbol is None:
        return Transfer(item.time, -item.amount, item.currency, account_page.ACCOUNT_COST, item.id, "fee")
    return replace(item, note=" ".join(item.note.split())) if isinstance(item, Transfer) else None


def _opening(origins: Iterable[Origin], name: str | None) -> Decimal | None:
    """Only the account's earliest file can say what it started with."""
    starts = [(o.start, o.opening_balance is None, o.opening_balance) for o in origins if o.account == name and o.start]
    return min(starts, key=lambda start: start[:2])[2] if starts else None


def _only_account(ctx: Context) -> str:
    names = {fold(account.name): account.name for account in ctx.accounts()}
    names |= {fold(name): name for name in ctx.everything().account.names if name}
    if len(names) > 1:
        raise invalid(f"Which account? Give one of: {', '.join(sorted(names.values())[:20])}.")
    return next(iter(names.values()), UNNAMED)


def _page(ctx: Context, name: str) -> tuple[str, str | None, Account]:
    """The account's page under any spelling of its name, or where a new one goes."""
    path = account_page.path_of(name)
    for listed in ctx.store.index.under(account_page.FOLDER):
        if fold(listed.path) == fold(path) or fold(str(listed.properties.get("account"))) == fold(name):
            path = listed.path
    if (text := ctx.store.text(path)) is None:
        return path, None, Account(name)
    return path, text, account_page.read(readable(text, path), path, ctx.zone)
