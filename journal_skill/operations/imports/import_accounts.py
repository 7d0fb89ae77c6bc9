"""Bringing account pages in line with what is now known from files and brokers."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ...importers.reconcile import merge_with_account
from ...model.account import Account
from ...model.imported import ImportLog
from ...model.statement import Statement
from ...store.pages import account_page
from ...store.pages.page import set_properties
from ..context import Context


@dataclass
class AccountChanges:
    pages: dict[str, str] = field(default_factory=dict)
    transfers: int = 0
    """How many rows are new or have changed."""
    rates: int = 0


def reconcile(ctx: Context, statement: Statement, digest: str, log: ImportLog, added: ImportLog) -> AccountChanges:
    changes, rates = AccountChanges(), merge_with_account.rates_by_account(statement, added, digest)
    for name in merge_with_account.accounts_added_to(added) | rates.keys():
        stored = account_page.load(ctx.store, name)
        account = merge_with_account.merged(stored.account, name, log, added, rates.get(name, ()))
        _write(ctx, stored, replace(account, currency=account.currency or statement.currency), changes)
    for name in merge_with_account.accounts_left(log, added):
        stored = account_page.load(ctx.store, name)
        _write(ctx, stored, merge_with_account.left_behind(stored.account, name, log, added), changes)
    return changes


def _write(ctx: Context, stored: account_page.StoredAccount, account: Account, changes: AccountChanges) -> None:
    path, text, known = stored
    if account == known:
        return
    if text and account.starting_equity is None:
        text = set_properties(text, {"starting_equity": None}, path)
    changes.pages[path] = account_page.write(text, path, account, ctx.zone)
    changes.transfers += (Counter(account.transfers) - Counter(known.transfers)).total()
    changes.rates += len(set(account.rates) - set(known.rates))
