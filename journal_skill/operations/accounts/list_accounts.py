"""Every account, with where it stands and what its page says."""

from typing import TypedDict

from ...analytics.risk import limits
from ...analytics.risk.situation import Situation
from ...model.account import Account, TransferKind, is_backtest
from ...model.account_rules.rules import OTHER_NAMES, RULE_NAMES
from ...model.names import fold
from ...model.values import Value, money
from ...store.pages import account_page
from ...store.pages.account_page import UNNAMED
from ..advice.setup import situation_of
from ..arguments import Limit, Name, Offset
from ..context import Context
from ..registry import operation
from .standing import OneAccount, one_account, problems, shown_limits

MOST_TRANSFERS = 5


class ShownTransfer(TypedDict):
    time: str | None
    kind: TransferKind
    amount: float | None
    currency: str
    note: str


class WithTransfers(OneAccount):
    transfers: list[ShownTransfer]
    """The latest first."""


class ListedAccount(WithTransfers):
    account: str
    path: str | None
    """None while it is only a name on trades."""
    trades: int
    terms: dict[str, Value]
    """As its page spells them."""
    problems: list[str]


class Accounts(TypedDict):
    accounts: list[ListedAccount]
    names: list[str]
    total: int
    next_offset: int | None
    journal: WithTransfers | None
    """All of them together, against the limits in the settings. Left out beside a single account."""


@operation(mcp=False)
def list_accounts(ctx: Context, account: Name | None = None, limit: Limit = 12, offset: Offset = 0) -> Accounts:
    """Each account's balance, room, floor, target and terms, or one account's. Those with rules come first."""
    names, whole = account_names(ctx), situation_of(ctx, None, None)
    asked = [name for name in names if fold(name) == fold(account)] if account else names
    is_all_in_one = len(names) == 1 and whole.record.trades.account.known.all()
    return {
        "accounts": [_listed(ctx, whole.of(whole.record.of_account(name)), name) for name in asked[offset:][:limit]],
        "names": names,
        "total": len(asked),
        "next_offset": offset + limit if offset + limit < len(asked) else None,
        "journal": None if account or is_all_in_one else _standing(ctx, whole),
    }


def account_names(ctx: Context) -> list[str]:
    """Of those with a page or a trade, without backtests. The page for transfers that name no account is none."""
    finances = ctx.finances()
    set_up = (each for each in finances.accounts if each.name != UNNAMED or each.rules or each.starting_equity)
    every = (*ctx.everything().account.names, *(account.name for account in set_up))
    names = {fold(name): name for name in every if not is_backtest(name)}
    return sorted(names.values(), key=lambda name: (not finances.rules_of(name), fold(name)))


def _standing(ctx: Context, situation: Situation) -> WithTransfers:
    """One with no rules of its own is shown against the limits in the settings."""
    shown, name = one_account(situation), situation.record.account or UNNAMED
    if not situation.record.rules:
        every = shown_limits(situation, limits.standing(situation))
        shown["limits"] = {name: limit for name, limit in every.items() if "account" not in limit}
    return {**shown, "transfers": _latest_transfers(ctx, situation.record.finances.account(name) or Account(name))}


def _listed(ctx: Context, situation: Situation, name: str) -> ListedAccount:
    path = account_page.find(ctx.store, name)
    page = ctx.store.index.page(path) if ctx.store.is_file(path) else None
    written = {key.lower(): value for key, value in page.properties.items()} if page else {}
    return {
        **_standing(ctx, situation),
        "account": name,
        "path": path if page else None,
        "trades": len(situation.record.trades),
        "terms": {key: written[key] for key in (*OTHER_NAMES, *RULE_NAMES) if key in written},
        "problems": problems(situation.record),
    }


def _latest_transfers(ctx: Context, account: Account) -> list[ShownTransfer]:
    return [
        ShownTransfer(
            time=ctx.clock_text(each.time.timestamp()),
            kind=each.kind,
            amount=money(each.amount),
            currency=each.currency or account.currency or ctx.settings.base_currency,
            note=each.note,
        )
        for each in sorted(account.transfers, key=lambda each: each.time)[::-1][:MOST_TRANSFERS]
    ]
