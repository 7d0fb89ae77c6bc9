"""Giving an account another name: on its page, on its trades, and for the files that are imported later."""

from dataclasses import replace

from ...model.account import is_backtest
from ...model.errors import JournalError, invalid
from ...model.imported import Import
from ...model.names import fold
from ...store.imports import import_log
from ...store.pages import account_page
from ...store.pages.account_page import StoredAccount
from ...store.pages.page import set_properties
from ..context import Context


def renamed(ctx: Context, old: StoredAccount, name: str) -> tuple[StoredAccount, dict[str, str | bytes | None]]:
    """The account's page as it then is, and the other changes. Into an account that has a page, it is merged."""
    was, pages = old.account.name, ctx.everything()
    trades = pages[pages.account.matches(was)].rows()
    if old.text is None and not trades:
        raise JournalError("not_found", f"There is no account {was} to rename. list_pages shows those with a page.")
    if is_backtest(was) != is_backtest(name):
        raise invalid("An account whose name starts with backtest is simulated, and a rename cannot change that.")
    target = account_page.load(ctx.store, name)
    page = _merged(ctx, old, target) if target.text and target.path != old.path else _moved(ctx, old, target, name)
    changes: dict[str, str | bytes | None] = {old.path: None} if old.text and old.path != page.path else {}
    for row in trades:
        changes[row.path] = set_properties(ctx.store.text(row.path) or "", {"account": page.account.name}, row.path)
    return page, changes | _logged(ctx, was, page.account.name)


def _logged(ctx: Context, was: str, name: str) -> dict[str, bytes]:
    """An import of no rows, which moves the account's earlier files."""
    from ...importers.reconcile.add_statement import intake  # the importers are slow to load

    log = import_log.read(ctx.store, lambda _: True)
    moved = tuple((part, name) for part, origin in log.origins.items() if origin.folded_account == fold(was))
    if not moved or fold(was) == fold(name):
        return {}
    if (change := intake(log, Import(parts=[], relabelled=moved)).added).dropped:
        raise invalid(
            f"{name} has some of the same trades as {was}, so the two are not one account. Choose another name."
        )
    return import_log.written(ctx.store, log, change, Import(parts=[], relabelled=moved))


def _moved(ctx: Context, old: StoredAccount, target: StoredAccount, name: str) -> StoredAccount:
    path, account = old.path if fold(name) == fold(old.account.name) else target.path, replace(old.account, name=name)
    if old.text is None:
        return StoredAccount(path, account_page.write(None, path, account, ctx.zone), account)
    text = old.text.replace(f"\n# {old.account.name}\n", f"\n# {name}\n", 1)
    return StoredAccount(path, set_properties(text, {"account": name}, old.path), account)


def _merged(ctx: Context, old: StoredAccount, target: StoredAccount) -> StoredAccount:
    """Only a page that holds nothing but what imports put there can be given up without asking."""
    mine, theirs = old.account, target.account
    bare = old.text in (None, account_page.write(None, old.path, mine, ctx.zone))
    pairs = (mine.currency, theirs.currency), (mine.starting_equity or None, theirs.starting_equity or None)
    if not bare or any(one and other and one != other for one, other in pairs):
        raise invalid(
            f"{theirs.name} exists, and {old.path} has rules, notes or figures of its own. Choose another name, or "
            f"first move what should stay to {target.path} and delete {old.path}."
        )
    account = replace(
        theirs,
        currency=theirs.currency or mine.currency,
        starting_equity=theirs.starting_equity or mine.starting_equity,
        transfers=(*theirs.transfers, *(each for each in mine.transfers if each not in theirs.transfers)),
        rates=tuple({*mine.rates, *theirs.rates}),
    )
    return StoredAccount(target.path, account_page.write(target.text, target.path, account, ctx.zone), account)
