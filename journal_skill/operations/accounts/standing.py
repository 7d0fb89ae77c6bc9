"""Where accounts stand, as replies show it."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from typing import NotRequired, TypedDict

import numpy as np

from ...analytics.accounts.balances import Balances
from ...analytics.accounts.breaches import Breach, breaches
from ...analytics.accounts.open_profit import with_unsettled_peak, without_excursion
from ...analytics.accounts.progress import consistency, cost_and_paid
from ...analytics.accounts.rooms import AccountRoom, AccountRooms, in_play
from ...analytics.accounts.strays import lacks_its_trades, uncounted
from ...analytics.performance.funding import funding
from ...analytics.risk import limits
from ...analytics.risk.situation import Situation
from ...analytics.table.record import Record
from ...analytics.wording import counted
from ...model.account import Account, is_backtest
from ...model.values import figure
from ..context import Context
from ..summaries import cents

MOST_ACCOUNTS, MOST_BREACHES = 25, 5


class Limit(TypedDict):
    limit: float | None
    used: float | None
    left: float | None
    account: NotRequired[str]
    """Among several: the one with the least left."""


class ShownFloor(TypedDict):
    balance: float | None
    type: str
    rising: bool


class Target(TypedDict):
    target: float
    profit: float | None
    left: float | None
    reached: bool
    """Never once the floor has been touched."""


class ShownConsistency(TypedDict):
    limit_pct: float
    best_day: date | None
    best_day_profit: float | None
    share_pct: float | None
    more_profit_needed: float | None
    met: bool


class ShownBreach(TypedDict):
    rule: str
    date: date
    trade_id: str | None
    what: str


class Outlay(TypedDict):
    cost: float | None
    paid: float | None
    net: float | None


class Progress(TypedDict, total=False):
    floor: ShownFloor
    profit_target: Target
    consistency: ShownConsistency
    breaches: list[ShownBreach]
    """The latest."""
    cost_and_paid: dict[str, Outlay]
    """By currency."""


class OneAccount(Progress):
    current_equity: float | None
    currency: str
    pnl_today: float | None
    limits: dict[str, Limit]


class EachAccount(TypedDict, total=False):
    accounts: dict[str, OneAccount]
    tightest: str


def shown_limits(situation: Situation, standing: limits.Standing) -> dict[str, Limit]:
    """The accounts' rules first. Of the whole journal, each is that of the account with the least left."""
    found: dict[str, Limit] = {}
    every = [(name, account) for account in in_play(situation.accounts) for name in account.rooms]
    for name, account in sorted(every, key=lambda each: (each[0], -each[1].left_at_home(each[0]))):
        found[name] = _limit(account.rooms[name])
        if not situation.record.account:
            found[name]["account"] = account.account
    return found | {name: _limit(room) for name, room in standing.rooms().items()}


def each_account(situation: Situation) -> EachAccount:
    record = situation.record
    shown = EachAccount()
    if record.account:
        return shown
    pages = [account for account in record.finances.accounts if not is_backtest(account.name)]
    if situation.accounts or sum(account.starting_equity is not None for account in pages) > 1:
        listed = sorted(pages, key=lambda account: not account.rules)[:MOST_ACCOUNTS]
        shown["accounts"] = {each.name: one_account(situation.of(record.of_account(each.name))) for each in listed}
    if limited := [each for each in in_play(situation.accounts) if each.may_lose[1]]:
        shown["tightest"] = min(limited, key=lambda each: each.left_at_home(each.may_lose[1])).account
    return shown


def rule_notes(ctx: Context, situation: Situation) -> Iterator[str]:
    """What the accounts' rules could not count, or need from the trader."""
    asked, finances = situation.record.account, situation.record.finances
    if asked and finances.ruled and not finances.account(asked) and not len(situation.record.trades):
        yield f"There is no account {asked}, so no rules were applied. Those with rules: {_names(finances.ruled)}."
    playing = in_play(situation.accounts)
    among_reasons = {why for each in playing for why in lacks_its_trades(each.record, situation.traded)}
    yield from (why for why in uncounted(finances, situation.traded) if why not in among_reasons)
    if playing:
        yield from _of_those_in_play(ctx, situation, playing)


def _of_those_in_play(ctx: Context, situation: Situation, playing: list[AccountRooms]) -> Iterator[str]:
    if over := [each.account for each in situation.accounts if each not in playing]:
        yield f"Left out of the limits, for having touched the floor: {', '.join(over)}."
    for each in playing:
        yield from (f"{each.account}: {why}" for why in problems(each.record) if why not in each.record.rules.unread)
    if blind := _under_trailing_floors(playing, without_excursion):
        yield (
            "A trailing floor follows open profit, and only the closed result is known of some trades in "
            f"{blind}. The firm's floor may be higher. Give them mfe in money (edit_trades), or use import_prices."
        )
    if unsettled := _under_trailing_floors(playing, with_unsettled_peak):
        yield (
            f"The highest balance is not known in {unsettled}, where some trades were open together or have only a "
            "date. Go by the firm's own trailing floor."
        )
    if unnamed := _unnamed(ctx.bookkeeper.books().record(None, situation.record.until), playing):
        yield f"No account's rules count {counted(unnamed, 'trade')} with no account. edit_trades can give one."


def problems(record: Record) -> list[str]:
    account, funds = record.finances.account(record.account), funding(record)
    return account.rule_problems(Decimal(repr(funds.start)) if funds else None) if account else []


def shown_breach(breach: Breach) -> ShownBreach:
    return {"rule": breach.rule, "date": date.fromordinal(breach.day), "trade_id": breach.trade_id, "what": breach.what}


def _names(accounts: list[Account]) -> str:
    return ", ".join(account.name for account in accounts[:MOST_ACCOUNTS])


def _unnamed(everything: Record, accounts: list[AccountRooms]) -> int:
    """Trades with no account that may be one of these accounts': in what they trade, or any while they have none."""
    loose = everything.entered[~everything.entered.account.known]
    traded = np.concatenate([account.record.entered.underlying.values for account in accounts])
    return int(np.isin(loose.underlying.values, traded).sum()) if len(traded) else len(loose)


def _under_trailing_floors(accounts: list[AccountRooms], count: Callable[[Record, Balances], int]) -> str:
    """Those whose floor still follows open profit and that have any such trades, each with how many."""
    following = (a for a in accounts if a.floor and a.floor.rising and a.record.rules.floor_type == "trailing")
    return ", ".join(f"{each.account} ({found})" for each in following if (found := count(each.record, each.balances)))


def _limit(room: AccountRoom | limits.Room) -> Limit:
    return {"limit": figure(room.limit, 8), "used": figure(room.used, 2), "left": figure(room.left, 2)}


def one_account(situation: Situation) -> OneAccount:
    equity, record = situation.equity, situation.record
    own = {*dict(record.rules.own_limits), *(name for each in situation.accounts for name in each.rooms)}
    return {
        "current_equity": cents(equity.current) if equity else None,
        "currency": equity.currency if equity else record.finances.currency_of(record.account),
        "pnl_today": cents(situation.pnl_today),
        "limits": {
            name: limit for name, limit in shown_limits(situation, limits.standing(situation)).items() if name in own
        },
        **progress(situation),
    }


def progress(situation: Situation) -> Progress:
    shown = _against_rules(situation.accounts[0]) if situation.record.account and situation.accounts else {}
    cost, paid = cost_and_paid(situation.record)
    if cost or paid:
        each = ((currency, cost.get(currency, 0.0), paid.get(currency, 0.0)) for currency in cost | paid)
        shown["cost_and_paid"] = {
            name: {"cost": cents(out), "paid": cents(back), "net": cents(back - out)} for name, out, back in each
        }
    return shown


def _against_rules(account: AccountRooms) -> Progress:
    rules, profit, shown = account.record.rules, account.balances.profit, Progress()
    if floor := account.floor:
        level = cents(floor.level) if funding(account.record) else None
        shown["floor"] = {"balance": level, "type": rules.floor_type, "rising": floor.rising}
    if target := float(rules.profit_target or 0):
        left, lost = max(target - profit, 0), bool(floor and account.rooms["max_drawdown"].breach)
        reached = not left and not lost
        shown["profit_target"] = {"target": target, "profit": cents(profit), "left": cents(left), "reached": reached}
    if rules.consistency_pct:
        found = consistency(account.balances, float(rules.consistency_pct))
        shown["consistency"] = {
            "limit_pct": found.limit_pct,
            "best_day": date.fromordinal(found.best_day) if found.best_day else None,
            "best_day_profit": cents(found.best),
            "share_pct": figure(found.share_pct, 2),
            "more_profit_needed": cents(found.more_needed),
            "met": found.met,
        }
    if broken := breaches(account.record)[-MOST_BREACHES:]:
        shown["breaches"] = list(map(shown_breach, broken))
    return shown
