"""An agent can tighten a limit and never loosen it. Every commit of an agent's passes here.

What is compared is the limits in force before and after, so it does not matter which tool makes the change, or how.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from ...model.account import Account
from ...model.account_rules.loosening import Leeway, Terms, loosened_account, loosened_settings
from ...model.errors import JournalError, invalid
from ...model.names import fold
from ...model.settings import Settings
from ...model.trading_day import Cutoff, DayStart
from ...store import account_pages, paths
from ...store.pages.account_page import FOLDER
from ...store.pages.page import parse
from ...store.store import Changes, Store, settings_of
from ..bookkeeper import Bookkeeper

if TYPE_CHECKING:
    from ...analytics.table.record import Record

MOST_NAMED = 3
WAY_OUT = (
    "An agent can set or tighten a limit, and never loosen one or move what it is measured from. If the trader wants "
    "this, they do it themselves: in {page}, or with the same command in the shell. Nothing was saved."
)


def refuse_loosening(
    store: Store, bookkeeper: Bookkeeper, changes: Changes, now: datetime, renamed: Mapping[str, str]
) -> None:
    """`renamed` gives, by an account's folded name, the new one under which its trades go on."""
    of_settings = {paths.SETTINGS, store.settings_path} & changes.keys()
    if not store.exists or not (of_settings or any(path.startswith(FOLDER) for path in changes)):
        return
    settings = _settings_after(store, changes, min(of_settings)) if of_settings else store.settings
    by_import = any(path.startswith(paths.IMPORTS) and path.endswith(".jsonl") for path in changes)
    for page, old, new in _before_and_after(store, changes, settings, renamed):
        if _measures(old) != _measures(new):
            record = bookkeeper.books().record(old.account.name)
            leeway = _leeway(record, new.account.day_starts, now, by_import=by_import)
            _refuse(loosened_account(old, new, leeway), old.account.name, page)
        if unread := [why for why in new.account.rules.unread if why not in old.account.rules.unread]:
            raise invalid(f"{new.account.name}: {unread[0]}")


def _before_and_after(
    store: Store, changes: Changes, settings: Settings, renamed: Mapping[str, str]
) -> Iterator[tuple[str, Terms, Terms]]:
    """Of each account, with its page. One that has no page goes by the settings alone."""
    before = account_pages.counted(store.index, store.settings.zone)
    after = account_pages.counted_after(store.index, changes, settings.zone)
    for name in sorted({*before.by_name, *renamed, *(after.by_name.keys() - map(fold, renamed.values()))}):
        blank = Account(after.by_name[name].name if name in after.by_name else name)
        was, becomes = before.by_name.get(name, blank), after.by_name.get(fold(renamed.get(name, name)), blank)
        yield (after.paths | before.paths).get(name, FOLDER), Terms(was, store.settings), Terms(becomes, settings)


def _settings_after(store: Store, changes: Changes, path: str) -> Settings:
    new = changes[path] or b""
    content = new.encode() if isinstance(new, str) else new
    settings, old = settings_of(content), store.text(path)
    found = list(loosened_settings(store.settings, settings))
    if old and parse(old).body != parse(content.decode()).body:
        found.append("its text")
    _refuse(iter(found), "the settings", path)
    return settings


def _measures(terms: Terms) -> object:
    """All that a limit depends on, so that a deposit or a note needs no look at the trades."""
    account = terms.account
    resets = tuple(transfer for transfer in account.transfers if transfer.kind == "reset")
    return replace(account, name="", transfers=resets, rates=()), terms.settings


def _leeway(record: "Record", start: DayStart | None, now: datetime, *, by_import: bool) -> Leeway:
    from ...analytics.facts import History
    from ...analytics.performance.funding import funding

    funds, has_trades, hides = funding(record), bool(len(record.entered)), False
    if start and History.at_present(record, Cutoff(now.timestamp())).pnl_today[0] < 0:
        zone, today = record.finances.settings.zone, record.exits[record.exits.day == record.exits.day.max()]
        first_loss = float(today.time[today.amount < 0].min(initial=now.timestamp()))
        hides = start.day_of(first_loss, zone) < start.day_of(now.timestamp(), zone)
    return Leeway(has_trades, funds.start if funds and not funds.accounts and has_trades else None, hides, by_import)


def _refuse(found: Iterator[str], of: str, page: str) -> None:
    if changed := list(found)[:MOST_NAMED]:
        raise JournalError(
            "forbidden", f"This would change, in {of}: {'; '.join(changed)}. {WAY_OUT.format(page=page)}"
        )
