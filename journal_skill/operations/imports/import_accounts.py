"""Bringing account pages in line with what is now known from files and brokers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...importers.reconcile import merge_with_account
from ...model.account import Account
from ...model.imports.imported import ImportLog, LoggedItem
from ...model.names import fold
from ...model.rates import Rate
from ...model.statement import SECOND_HAND
from ...store.pages import account_page
from ...store.pages.page import set_properties
from ..context import Context

BROKER_AND_NUMBER = re.compile(r"\S+ (?P<number>\S*\d{3}\S*)")


@dataclass
class AccountChanges:
    pages: dict[str, str | None] = field(default_factory=dict)
    transfers: int = 0
    """How many rows are new or have changed."""
    rates: int = 0


def as_set_up(ctx: Context, log: ImportLog, rows: list[LoggedItem]) -> list[LoggedItem]:
    """Rows of `Tradovate APEX001` go to `APEX001`, if the trader has set that up and no earlier file went elsewhere.
    A name that is no account number might be another account's, and is asked about."""
    origin = rows[0].origin
    stated = BROKER_AND_NUMBER.fullmatch(origin.stated_account or "")
    if not stated or origin.account or origin.format in SECOND_HAND:
        return rows
    earlier = {file.folded_account for file in log.origins.values() if file.stated_account == origin.stated_account}
    if earlier - {fold(stated["number"])}:
        return rows
    own = account_page.load(ctx.store, stated["number"]).account
    if not own.rules or account_page.load(ctx.store, stated[0]).text is not None:
        return rows
    origin = replace(origin, account=own.name)
    return [replace(row, origin=origin) for row in rows]


def reconcile(
    ctx: Context,
    log: ImportLog,
    added: ImportLog,
    rates: Mapping[str | None, Sequence[Rate]] | None = None,
    currency: str | None = None,
) -> AccountChanges:
    """`rates` and `currency` are those of the statement that is being imported."""
    changes, rates = AccountChanges(), rates or {}
    filled = merge_with_account.accounts_added_to(added) | rates.keys()
    remaining = {origin.folded_account for origin in log.origins_after(added).values()}
    names = {fold(name or ""): name for name in (*merge_with_account.accounts_changed(log, added), *filled)}
    for folded, name in names.items():
        stored = account_page.load(ctx.store, name)
        if stored.text is None and name not in filled:
            continue
        account = merge_with_account.merged(stored.account, name, log, added, rates.get(name, ()))
        if folded not in remaining and _holds_only_imports(ctx, stored, account):
            changes.pages[stored.path] = None
        else:
            _write(ctx, stored, replace(account, currency=account.currency or currency), changes)
    return changes


def _holds_only_imports(ctx: Context, stored: account_page.StoredAccount, left: Account) -> bool:
    as_made = stored.text == account_page.write(None, stored.path, stored.account, ctx.zone)
    return as_made and not left.transfers and not left.rates and left.starting_equity is None


def _write(ctx: Context, stored: account_page.StoredAccount, account: Account, changes: AccountChanges) -> None:
    path, text, known = stored
    if known.rules and known.starting_equity:  # its limits are measured from that
        account = replace(account, starting_equity=known.starting_equity)
    if account == known:
        return
    if text and account.starting_equity is None:
        text = set_properties(text, {"starting_equity": None}, path)
    changes.pages[path] = account_page.write(text, path, account, ctx.zone)
    changes.transfers += (Counter(account.transfers) - Counter(known.transfers)).total()
    changes.rates += len(set(account.rates) - set(known.rates))
