"""Giving an account another name: on its page, on its trades, and for the files that are imported later."""

from dataclasses import replace

from ...model.account import is_backtest
from ...model.errors import JournalError, invalid
from ...model.imports.imported import Import
from ...model.names import fold
from ...store.imports import import_log
from ...store.pages import account_page
from ...store.pages.account_page import StoredAccount
from ...store.pages.page import readable, set_properties
from ...store.store import Changes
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
    return page, changes | _logged(ctx, was, page.account.name, joins=bool(pages.account.matches(name).any()))


def undone(ctx: Context, subject: str, changes: Changes) -> dict[str, str]:
    """If these changes take back a rename: the account's old name, by its folded new one."""
    of_accounts = {path: new for path, new in changes.items() if path.startswith(account_page.FOLDER)}
    gone = [path for path, new in of_accounts.items() if new is None]
    back = [(path, new) for path, new in of_accounts.items() if isinstance(new, bytes)]
    if not subject.startswith("Rename ") or len(gone) != 1 or len(back) != 1:
        return {}
    name, was = _name_on(ctx, gone[0], ctx.store.read(gone[0]) or b""), _name_on(ctx, *back[0])
    pages = ctx.everything()
    if any(row.path not in changes for row in pages[pages.account.matches(name)].rows()):
        raise JournalError(
            "conflict",
            f'{name} has had trades since that rename. To rename it back, call set_account(account="{name}", '
            f'rename="{was}").',
        )
    return {fold(name): was}


def _name_on(ctx: Context, path: str, content: bytes) -> str:
    return account_page.read(readable(content.decode(), path), path, ctx.zone).name


def _logged(ctx: Context, was: str, name: str, *, joins: bool) -> dict[str, str | bytes | None]:
    """An import of no rows, which moves the account's earlier files. Where it `joins` an account that has trades,
    those that were told there are matched to the files', as they would have been at the import."""
    from ...importers.reconcile.add_statement import intake  # the importers are slow to load
    from ..imports import import_effects, import_pages

    log = import_log.read(ctx.store)
    moved = tuple((part, name) for part, origin in log.origins.items() if origin.folded_account == fold(was))
    if not moved or fold(was) == fold(name):
        return {}
    if (change := intake(log, Import(parts=[], relabelled=moved)).added).dropped:
        raise invalid(
            f"{name} has some of the same trades as {was}, so the two are not one account. Choose another name."
        )
    keys, matched = set(change.entries), {}
    if joins:
        matched = import_pages.reconcile(ctx, import_effects.rebuilt(ctx, log, change, keys), log, change, keys).changes
    return {**matched, **import_log.written(ctx.store, log, change, Import(parts=[], relabelled=moved))}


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
