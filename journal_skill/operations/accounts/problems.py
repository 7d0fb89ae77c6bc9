"""The accounts' pages that do not do what they seem to say."""

from ...model.names import fold
from ...store import account_pages
from ...store.checks import Problem
from ...store.pages.account_page import FOLDER
from ..context import Context


def account_problems(ctx: Context) -> list[Problem]:
    """A page whose frontmatter is broken is left to `Index.problems`."""
    if ctx.store.settings_problem:
        return []
    index, elsewhere = ctx.store.index, f"An account's page counts only in {FOLDER}. Move it there."
    by_name, paths, unreadable = account_pages.counted(index, ctx.zone)
    found = [Problem("unreadable", path, unreadable[path]) for path in sorted(unreadable.keys() - index.problems())]
    found += [Problem("account_rule", p, elsewhere) for p, _, _ in index.of_type("account") if not p.startswith(FOLDER)]
    for account in by_name.values():
        if account.rules and (path := paths[fold(account.name)]) not in unreadable:
            from .standing import problems  # it loads the trades

            found += [
                Problem("account_rule", path, why) for why in problems(ctx.bookkeeper.books().record(account.name))
            ]
    return found
