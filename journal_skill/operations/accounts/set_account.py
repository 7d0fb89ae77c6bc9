"""Writing down an account and its rules."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, TypedDict, Unpack

from ...model.account import Account
from ...model.account_rules.rules import DrawdownType, contradictions, daily_loss_above_drawdown
from ...model.consistency import contradiction
from ...model.errors import invalid
from ...model.names import fold
from ...store.pages import account_page
from ...store.pages.account_page import StoredAccount
from ...store.pages.page import readable, set_properties
from ...store.writing.writer import Committed, Saved
from ..arguments import CurrencyCode, Name, NotNegative, Positive
from ..context import Context
from ..pages.settings import LimitName, Limits, as_properties
from ..registry import operation
from ..summaries import Notes, noted
from .renaming import renamed

MOST_NAMED = 10


class Terms(TypedDict, total=False):
    starting_equity: Positive
    currency: CurrencyCode
    day_starts: Annotated[Name, "e.g. 18:00 America/New_York"]
    fee_per_contract: Annotated[NotNegative, "Each side"]
    max_daily_loss: Positive
    max_drawdown: Positive
    drawdown_type: DrawdownType
    drawdown_locks_at: Annotated[Positive, "A balance"]
    profit_target: Positive
    consistency_pct: Positive
    max_quantity: Positive


class TermsAndLimits(Terms, Limits, total=False):
    pass


TermName = Literal[
    "starting_equity", "currency", "day_starts", "fee_per_contract", "max_daily_loss", "max_drawdown", "drawdown_type",
    "drawdown_locks_at", "profit_target", "consistency_pct", "max_quantity", LimitName,
]  # fmt: skip


class AccountSet(Committed, Notes):
    path: str
    account: str


@operation(writes=True, destructive=True)
def set_account(ctx: Context, account: Name, rename: Name | None = None, **terms: Unpack[Terms]) -> AccountSet:
    """Set an account's balance and rules, in money, as the trader says. You can tighten a limit, never loosen it."""
    return _set(ctx, account_page.load(ctx.store, account), rename, terms, cleared=())


@operation(writes=True, destructive=True, mcp=False)
def edit_account(
    ctx: Context,
    account: Name,
    rename: Name | None = None,
    new: Annotated[bool, "Refuse if it has a page already"] = False,
    clear: Annotated[list[TermName] | None, "To remove"] = None,
    **terms: Unpack[TermsAndLimits],
) -> AccountSet:
    """As set_account, with the account's own percentage limits too. Only the trader can loosen or remove a limit."""
    before = account_page.load(ctx.store, account)
    if new and before.text is not None:
        raise invalid(f"There is an account {before.account.name} already. Edit that one, or choose another name.")
    return _set(ctx, before, rename, terms, clear or ())


def _set(ctx: Context, before: StoredAccount, rename: str | None, terms: Terms, cleared: Sequence[str]) -> AccountSet:
    properties = as_properties(terms, cleared)
    stored, changes = renamed(ctx, before, rename) if rename and rename != before.account.name else (before, {})
    path, text = stored.path, _page(ctx, stored, properties)
    new = account_page.read(readable(text, path), path, ctx.zone)
    _refuse_contradictions(stored.account, new, terms)
    notes, saved = list(_notes(ctx, new, is_new=before.text is None and not rename)), Saved(None)
    if changes or text != before.text:
        message = f"Rename {before.account.name} to {new.name}" if rename else f"Set up {new.name}"
        ctx.renamed = {fold(before.account.name): new.name} if rename else {}
        saved = ctx.commit(message + f": {', '.join(properties)}" * bool(properties), {**changes, path: text})
    return {"path": path, "account": new.name, **saved.reply(), **noted(notes)}


def _page(ctx: Context, stored: StoredAccount, properties: Mapping[str, object]) -> str:
    text = stored.text or account_page.write(None, stored.path, stored.account, ctx.zone)
    return set_properties(text, {"type": "account", **properties}, stored.path)


def _refuse_contradictions(old: Account, new: Account, terms: Terms) -> None:
    """Those that the page had already are named, so that they never stand in the way of a tighter limit."""
    known = set(contradictions(old.rules, old.starting_equity))
    found = [why for why in contradictions(new.rules, new.starting_equity) if why not in known]
    if "max_daily_loss" in terms and (why := daily_loss_above_drawdown(new.rules)):
        found.append(why)
    if found:
        raise contradiction(f"{new.name}: {' '.join(found)} Nothing was saved.")


def _notes(ctx: Context, account: Account, *, is_new: bool) -> Iterator[str]:
    yield from account.rule_problems()
    if account.starting_equity is None:
        yield "For its own equity and sizes, give starting_equity too."
    elif (target := account.rules.profit_target) and target > account.starting_equity > 0:
        meant = target - account.starting_equity
        yield f"profit_target is the profit to make. If {target:f} is a balance, give {meant:f}."
    if (start := account.starting_equity) and (drawdown := account.rules.max_drawdown) and start / 2 < drawdown < start:
        yield f"max_drawdown is the most that may be lost. If {drawdown:f} is the floor, give {start - drawdown:f}."
    if is_new and not (used := ctx.everything().account).matches(account.name).any():
        loose = [name for name in used.most_used(MOST_NAMED) if not ctx.finances().rules_of(name)]
        other = f" If it is one of {', '.join(loose)}, call set_account on that with rename." if loose else ""
        yield f"It has no trades yet. Give account: {account.name} when recording or importing them.{other}"
