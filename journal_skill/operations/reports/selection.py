"""Which trades a report, a list or an edit is about."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from typing import Annotated, NotRequired, TypedDict

import numpy as np

from ...analytics.facts import meeting
from ...analytics.performance.results import Results
from ...analytics.playbooks.judging import judged
from ...analytics.risk.open_risk import Holdings, holdings
from ...analytics.table.labels import Mask
from ...analytics.table.positions import relatives_of
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...model.errors import invalid
from ...model.rules.condition import COMPARE, Where
from ...model.rules.grammar import parse_conditions
from ...model.rules.playbook import BROKE
from ...model.trading_day import Period
from ...model.values import money
from ..advice.stored_rules import untestable
from ..arguments import Account, AsOf, Conditions, Name, Since, Until
from ..context import Context
from ..registry import operation
from ..routine.playbooks import playbooks

MOST_CHOICES = 100


class Selection(TypedDict, total=False):
    """Take it as `**selection: Unpack[Selection]`. A closed trade falls on the trading day of its close."""

    strategy_name: Name
    symbol: Annotated[Name, "Or an underlying"]
    since: Since
    until: Until
    account: Account
    as_of: AsOf
    where: Annotated[Conditions, 'Conditions, e.g. ["hour < 10", "tags = fomo"]']


Currency = Annotated[Name | None, "Of the money figures; by default the most traded"]


class InOneCurrency(TypedDict):
    currency: str
    other_currencies: NotRequired[list[str]]


def period_of(ctx: Context, selection: Selection) -> Period:
    return Period.of(selection.get("since"), selection.get("until"), ctx.zone)


def whole_record(ctx: Context, selection: Selection) -> Record:
    """Of the account, before any filter."""
    return ctx.record(selection.get("account"), selection.get("as_of"))


def is_filtered(selection: Selection) -> bool:
    return bool(selection.get("strategy_name") or selection.get("symbol") or selection.get("where"))


def record_of(ctx: Context, selection: Selection) -> Record:
    """Over all time."""
    record = whole = whole_record(ctx, selection)
    if symbol := selection.get("symbol"):
        record = record.in_symbol(symbol)
    if strategy := selection.get("strategy_name"):
        record = record.only(record.trades.strategy.matches(strategy))
    if where := parse_conditions(selection.get("where", [])):
        record = record.only(_meeting(ctx, record.trades, where, whole))
    return record


def _meeting(ctx: Context, trades: Trades, where: Where, whole: Record) -> Mask:
    on_rules = [condition for condition in where if condition.field == BROKE and condition.test not in COMPARE]
    others = tuple(condition for condition in where if condition not in on_rules)
    if why := untestable(ctx, tuple(condition for condition in others if condition.field != "tags")):
        raise invalid(why)
    met = meeting(trades, others, whole)
    for condition in on_rules:
        met &= judged(trades, playbooks(ctx), whole).meeting(condition)
    return met


def results_of(ctx: Context, selection: Selection) -> Results:
    results = Results.of(record_of(ctx, selection), period_of(ctx, selection))
    return replace(results, unfiltered=whole_record(ctx, selection)) if is_filtered(selection) else results


def holdings_of(ctx: Context, record: Record, selection: Selection) -> Holdings:
    return holdings(record, ctx.cutoff(selection.get("as_of")))


def entered_in(trades: Trades, period: Period) -> Trades:
    return trades if period == Period() else trades[period.covers(trades.began, trades.entry_day)]


def selected_ids(ctx: Context, selection: Selection) -> list[str]:
    """Of the pages of the trades that closed in the period, and of the open ones that were entered in it."""
    results = results_of(ctx, selection)
    record = results.record
    chosen = np.append(results.closed.slots, entered_in(record.open, results.period).slots)
    return record.pages[np.isin(record.whole[record.pages.slots], chosen)].ids()


def expired_ids(ctx: Context, selection: Selection) -> list[str]:
    """Of the options past their expiry that have no closing row."""
    return entered_in(holdings_of(ctx, record_of(ctx, selection), selection).expired, period_of(ctx, selection)).ids()


def relatives(ctx: Context, ids: Iterable[str]) -> dict[str, list[str]]:
    """For each page, the other legs of its position, and its copies in other accounts."""
    record = ctx.record()
    return relatives_of(record.trades, record.pages, record.whole, ids)


def one_currency(ctx: Context, results: Results, asked: str | None) -> tuple[Results, InOneCurrency]:
    """The results in the currency that was asked for, or else the most traded, and a reply that names it."""
    held = results.trades.currency.most_used(MOST_CHOICES)
    currency = asked.upper() if asked else held[0] if held else ctx.settings.base_currency
    if others := [other for other in held if other != currency]:
        mine = results.only(results.part(results.trades.currency.matches(currency)))
        return mine, {"currency": currency, "other_currencies": others}
    return results, {"currency": currency}


class Filters(TypedDict):
    trades: int
    today: date
    timezone: str
    currency: str
    starting_equity: float | None
    accounts: list[str]
    backtests: list[str]
    """The accounts that count only when they are named."""
    only_backtests: bool
    strategies: list[str]
    symbols: list[str]
    currencies: list[str]
    periods: dict[str, date]


@operation(mcp=False)
def get_filters(ctx: Context) -> Filters:
    """What the trades can be filtered by: the most used accounts, strategies, symbols and currencies, and
    the first day of some usual periods. Also the settings that figures are read by."""
    books, today = ctx.bookkeeper.books(), ctx.moment(None).date()
    trades = books.everything.pages
    underlyings = trades[trades.derivative.known].underlying.most_used(MOST_CHOICES)
    return {
        "trades": len(trades),
        "today": today,
        "timezone": str(ctx.zone),
        "currency": ctx.settings.base_currency,
        "starting_equity": money(ctx.settings.starting_equity),
        "accounts": trades.account.most_used(MOST_CHOICES),
        "backtests": books.backtests,
        "only_backtests": bool(books.backtests) and not len(books.record().trades),
        "strategies": trades.strategy.most_used(MOST_CHOICES),
        "symbols": list(dict.fromkeys([*underlyings, *trades.symbol.most_used(MOST_CHOICES)]))[:MOST_CHOICES],
        "currencies": trades.currency.most_used(MOST_CHOICES),
        "periods": {
            "Last 7 days": today - timedelta(days=6),
            "Last 30 days": today - timedelta(days=29),
            "Last 90 days": today - timedelta(days=89),
            "This month": today.replace(day=1),
            "This year": today.replace(month=1, day=1),
        },
    }
