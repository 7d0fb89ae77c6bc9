"""Which pages count as accounts: now, and as a commit would leave them."""

import re
import tempfile
from collections.abc import Iterable, Mapping
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from ..model.account import Account
from ..model.account_rules.rules import LIKE_A_RULE, RULE_NAMES, AccountRules
from ..model.errors import JournalError, invalid
from ..model.names import fold
from .index import sync_queries
from .index.index import LARGEST_PAGE, Index
from .pages import account_page
from .pages.account_page import FOLDER
from .pages.page import Page, parse
from .store import Changes
from .synced import copies

STATES_A_RULE = re.compile(rf"(?im)^\s*({'|'.join(RULE_NAMES)}|\w*({LIKE_A_RULE.pattern})\w*) *: *\W?\d")
NAMES_ITSELF = re.compile(r"""(?m)^account: *["']?(\w.*?)["']?\s*$""")


class Accounts(NamedTuple):
    by_name: dict[str, Account]
    """By the folded name."""
    paths: dict[str, str]
    unreadable: dict[str, str]
    """By path, why a page is left out."""


def counted(index: Index, zone: tzinfo) -> Accounts:
    return _read(((path, index.page(path)) for path, _, _ in index.under(FOLDER)), zone)


def counted_after(index: Index, changes: Changes, zone: tzinfo) -> Accounts:
    """A change can also make another page a sync program's copy, or make a copy count."""
    present = [*(path for path, _, _ in index.under(FOLDER)), *(stray.path for stray in sync_queries.strays(index))]
    pages = {path: index.page(path) for path in present if path.startswith(FOLDER) and path not in changes}
    pages |= {path: _page(path, new) for path, new in changes.items() if path.startswith(FOLDER) and new is not None}
    copied = _copies(pages)
    return _read(((path, pages[path]) for path in sorted(pages.keys() - copied)), zone)


def _page(path: str, content: str | bytes) -> Page:
    if not path.endswith(".md") or len(content) > LARGEST_PAGE:
        return Page("")
    return parse(content if isinstance(content, str) else content.decode(errors="replace"))


def _copies(pages: Mapping[str, Page]) -> set[str]:
    """They are told by which files are on the disk, so the names are laid out in a scratch folder."""
    if len(pages) < 2 or not (named := {p: of for p, page in pages.items() if (of := copies.candidates(p, page))}):
        return set()
    with tempfile.TemporaryDirectory() as root:
        for file in (Path(root, path) for path in pages):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        return {
            p for p, of in named.items() if copies.original_of(root, p, pages[p], of, lambda q: pages.get(q, Page("")))
        }


def _read(pages: Iterable[tuple[str, Page]], zone: tzinfo) -> Accounts:
    """Of two pages of one account the last counts, as it is the one that is written to."""
    found = Accounts({}, {}, {})
    for path, page in pages:
        try:
            account = _account(page, path, zone)
        except JournalError as error:
            found.unreadable[path] = error.message
            account = _with_unread_rules(page, path, error.message)
        if account is None:
            continue
        if earlier := found.paths.get(name := fold(account.name)):
            found.unreadable[earlier] = f"{path} is of the same account, and counts. Merge the two pages."
            if (lost := found.by_name[name].rules) and lost != account.rules:
                account = account.with_unread(f"{earlier} has other rules for it. Merge the two pages.")
        found.by_name[name], found.paths[name] = account, path
    return found


def _account(page: Page, path: str, zone: tzinfo) -> Account | None:
    if page.problem:
        raise invalid(page.problem)
    if page.get("type").lower() == "account":
        return account_page.read(page, path, zone)
    if STATES_A_RULE.search(page.text[: page.body_start]):
        raise invalid("it has limits, and is no account's page without `type: account`. Add that.")
    return None


def _with_unread_rules(page: Page, path: str, why: str) -> Account | None:
    """So that a slip on its page does not leave an account to be traded without its limits."""
    if not STATES_A_RULE.search(page.text):
        return None
    name = named[1] if (named := NAMES_ITSELF.search(page.text)) else account_page.name_in(path)
    return Account(name, rules=AccountRules(unread=(f"its page cannot be read: {why.rstrip('.')}.",)))
