"""What an account or the whole journal started with, and the money that came on top of that."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from ...model.account import PAID_IN_OR_OUT, Account, is_backtest
from ...model.names import fold
from ...model.trading_day import Cutoff
from ...model.values import is_bare_date
from ..table.labels import Floats, Mask
from ..table.money import Amounts
from ..table.record import Record
from ..table.trades import Trades

MOST_NAMED = 8
AN_INSTANT = 1e-3


class Funding(NamedTuple):
    currency: str
    start: float
    cash: Amounts
    """The deposits, withdrawals and income that come on top of the start. A reset's amount is what it puts back."""
    accounts: int = 0
    """How many accounts' own figures make up the start. With none, it is the one in the settings."""


def funding(record: Record) -> Funding | None:
    """From the account's page, or else from the settings. It is the same at every moment."""
    whole = record.timeless or record
    return whole.trades.memo("funding", lambda: _funding(whole))


def _funding(record: Record) -> Funding | None:
    in_settings, name = record.finances.settings.starting_equity, record.account
    accounts = [
        a for a in record.finances.accounts if (fold(a.name) == fold(name) if name else not is_backtest(a.name))
    ]
    stated = [account for account in accounts if account.starting_equity is not None]
    traded = [record.trades.account.matches(account.name) for account in stated]
    covered = bool(stated) and bool(np.any(traded, axis=0).all())
    apart = bool(name) or any(account.rules for account in stated) or sum(map(np.any, traded)) > 1
    if covered and (apart or in_settings is None):
        return _from_accounts(record, stated)
    return None if in_settings is None else _from_settings(record, float(in_settings))


def what_to_give(record: Record) -> str:
    """For equity to be known, where it is not."""
    finances, names = record.finances, record.trades.account.names
    if record.account:
        return f"give set_account a starting_equity for {record.account}"
    lacking = [name for name in names if not (own := finances.account(name)) or own.starting_equity is None]
    if lacking and (len(names) > 1 or finances.ruled):
        return f"give set_account a starting_equity for {', '.join(lacking[:MOST_NAMED])}"
    return "give journal_init a starting_equity"


def shared_by(record: Record) -> list[str]:
    """The accounts that the one figure in the settings is standing for, if there are several."""
    funds, names = funding(record), (record.timeless or record).trades.account.names
    return names[:MOST_NAMED] if funds and not funds.accounts and len(names) > 1 else []


def moving_the_balance(cash: Amounts) -> Amounts:
    """Without what was paid from outside the account."""
    return cash[~cash.of_kind("reset", "evaluation_fee")]


def has_only_a_date(record: Record, times: Floats) -> Mask:
    zone = record.finances.settings.zone
    return np.array([is_bare_date(datetime.fromtimestamp(time, zone), zone) for time in times.tolist()], bool)


def _from_settings(record: Record, start: float) -> Funding | None:
    """The user's figure is for when trading began, so deposits before the first trade are already in it. So is the
    money that opened a later account, if it is that very figure."""
    cash, currency = moving_the_balance(record.cash), record.finances.settings.base_currency
    if not len(cash):
        return Funding(currency, start, cash) if _is_the_only_account(record) else None
    opening = _opening_deposits(record, cash, start)
    if not _is_the_only_account(record):
        return Funding(cash[opening].currency.names[0], start, cash[~opening]) if opening.any() else None
    early = cash.of_kind("transfer") & (cash.time <= record.trades.began.min(initial=np.inf))
    return Funding(currency, start, cash[~(_in_the_start(cash, early, start) if early.any() else opening)])


def _in_the_start(cash: Amounts, early: Mask, start: float) -> Mask:
    """The transfers before the first trade, but for money that left after they had come nearest to `start`."""
    places, held = np.flatnonzero(early), early.copy()
    misses = np.abs(np.append(0, np.cumsum(cash.amount[places])) - start).round(2)
    since = places[np.flatnonzero(misses == misses.min())[-1] :]
    held[since] = cash.amount[since].sum() >= 0
    return held


def _is_the_only_account(record: Record) -> bool:
    """Before there are any trades, the other pages tell."""
    if not record.account or len(record.trades) or not record.is_whole_journal:
        return record.is_whole_journal
    return all(fold(a.name) == fold(record.account) or is_backtest(a.name) for a in record.finances.accounts)


def _opening_deposits(record: Record, cash: Amounts, start: float) -> Mask:
    """An account's first deposits, from before its first trade, if they come to `start`."""
    found = np.zeros(len(cash), bool)
    for name in cash.account.names:
        first_trade = record.trades.began[record.trades.account.matches(name)].min(initial=np.inf)
        early = np.flatnonzero(cash.account.matches(name) & cash.of_kind("transfer") & (cash.time <= first_trade))
        reached = np.flatnonzero(np.abs(np.cumsum(cash.amount[early]) - start) < 0.005)
        if len(reached) and first_trade < np.inf:
            found[early[: reached[0] + 1]] = True
            break
    return found


def _from_accounts(record: Record, stated: list[Account]) -> Funding | None:
    """Accounts in several currencies are added up in the journal's, each at the rate of its first trade's day."""
    home = record.finances.settings.base_currency
    currencies = {account.currency or home for account in stated}
    currency, start = currencies.pop() if len(currencies) == 1 else home, 0.0
    counted = np.zeros(len(record.cash), bool)
    cash = _dated_resets_first(record, _on_trading_days(record, record.cash))  # a copy
    for account in stated:
        rate, own_start = 1.0, float(account.starting_equity or 0)
        if own_start and (own := account.currency or home) != currency:
            days = np.append(record.trades.where(account=account.name).entry_day, record.trades.entry_day[-1:])
            if not (quote := len(days) and record.finances.rates.quote(own, currency, int(days.min()), account.name)):
                return None
            rate = quote.rate
        start += own_start * rate
        mine = np.flatnonzero(cash.account.matches(account.name) & ~cash.of_kind("evaluation_fee"))
        if own_start and len(mine):
            mine = mine[~_opening_deposits(record, cash[mine], own_start)]
        counted[mine] = True
        if (resets := mine[cash.of_kind("reset")[mine]]).size:
            cash.amount[resets] = _put_back(record, account, cash[mine], account.currency or home)
            cash.currency.spelled[resets] = cash.currency.vocabulary.number(account.currency or home)
    return Funding(currency, start, cash[counted], len(stated))


def _on_trading_days(record: Record, cash: Amounts) -> Amounts:
    """Under an account's rules, money that is paid in or out in the evening is of the same day as its futures."""
    days, paid = cash.day.copy(), cash.of_kind(*PAID_IN_OR_OUT)
    for account in record.finances.ruled:
        mine = np.flatnonzero(paid & cash.account.matches(account.name))
        if len(mine) and trades_on_cme(record.trades.where(account=account.name)):
            day_of = record.finances.day_of
            days[mine] = [day_of(Cutoff(time), account.name, on_cme=True) for time in cash.time[mine].tolist()]
    return replace(cash, day=days)


def trades_on_cme(of_account: Trades) -> bool:
    """An account's day is that of its latest trade."""
    return bool((of_account.on_cme[-1:] == 1).any())


def _dated_resets_first(record: Record, cash: Amounts) -> Amounts:
    """A reset with only a date comes before that day's trades, also those that have only a date."""
    resets = cash.time[cash.of_kind("reset")]
    early = np.isin(cash.time, resets[has_only_a_date(record, resets)])
    moments = cash.moment - AN_INSTANT * early
    return replace(cash, moment=moments)[np.argsort(moments, kind="stable")]


def _put_back(record: Record, account: Account, cash: Amounts, currency: str) -> list[float]:
    """For each reset, what returns the account to its starting balance."""
    resets, exits = cash.of_kind("reset"), record.exits[record.exits.account.matches(account.name)]
    moved = np.zeros(np.count_nonzero(resets))
    for amounts in (exits, cash[~resets]):
        totals = np.append(0, np.nancumsum(amounts.in_currency(currency, record.finances.rates).values))
        moved += totals[np.searchsorted(amounts.moment, cash.moment[resets], side="right")]
    put_back: list[float] = (-np.diff(moved, prepend=0)).tolist()
    return put_back
