"""The figures that several reports give, each in one shape."""

from typing import NotRequired, TypedDict

import numpy as np

from ...analytics.performance.results import Money, Part, Results
from ...analytics.table import stats
from ...analytics.table.labels import Ints
from ...model.rates import Source
from ...model.values import figure, money
from ..summaries import cents, sums


class RateUsed(TypedDict):
    currency: str
    source: Source
    older_by_days: NotRequired[int]
    """At most, where a rate is older than its trade."""


class NoRate(TypedDict):
    amounts: dict[str, float | None]
    net_of_the_rest: float | None
    note: str


class Totals(TypedDict):
    totals: dict[str, float | None]
    net: float | None
    net_currency: str
    rates: NotRequired[list[RateUsed]]
    no_rate: NotRequired[NoRate]


class Income(TypedDict):
    income: dict[str, float | None]
    account_fees: NotRequired[dict[str, float | None]]


class Counts(TypedDict):
    trade_count: int
    win_rate: float | None
    expectancy_r: float | None


class InMoney(TypedDict):
    total_pnl: float | None
    avg_pnl: float | None
    avg_winner: float | None
    avg_loser: float | None
    best_trade: float | None
    worst_trade: float | None
    profit_factor: float | None
    max_drawdown: float | None
    fees: float | None


class OfCurrency(InMoney):
    trade_count: int


class Net(TypedDict, total=False):
    net: float | None


class Currencies(TypedDict, total=False):
    currency: str
    by_currency: dict[str, OfCurrency]


class Summary(Counts, InMoney, Currencies, Net):
    """Where the trades are in several currencies, money is null here and given under `by_currency`."""


def totals(results: Results) -> Totals:
    """By currency, and all of it in the journal's, with the rates that this took."""
    values, used, unrated = results.converted
    reply: Totals = {
        "totals": sums(results.exits.totals()),
        "net": net(results),
        "net_currency": results.record.finances.settings.base_currency,
    }
    if used:
        reply["rates"] = [_rate(currency, source, age) for (currency, source), age in used.items()]
    if unrated:
        note = "These have no rate, so net is not known. Add a table of Date, Currency and Rate to journal/rates.md."
        reply["no_rate"] = {"amounts": sums(unrated), "net_of_the_rest": cents(float(np.nansum(values))), "note": note}
    return reply


def _rate(currency: str, source: Source, age: int) -> RateUsed:
    used: RateUsed = {"currency": currency, "source": source}
    return {**used, "older_by_days": age} if age else used


def net(results: Results, exits: Ints | slice = slice(None)) -> float | None:
    return cents(results.net(exits)) if results.is_foreign else money(results.net(exits))


def income(results: Results) -> Income:
    reply: Income = {"income": sums(results.income())}
    return {**reply, "account_fees": sums(fees)} if (fees := results.account_fees()) else reply


def counts(results: Results, members: Ints) -> Counts:
    return {
        "trade_count": len(members),
        "win_rate": figure(stats.win_rate(results.closed.won[members]), 2),
        "expectancy_r": figure(results.in_r.r[members].sum() / len(members), 3) if len(members) else None,
    }


def summary(results: Results, part: Part) -> Summary:
    parts, currencies = results.by_currency(part), Currencies()
    if len(parts) == 1:
        currencies["currency"] = next(iter(parts))
    elif parts:
        currencies["by_currency"] = {
            currency: {"trade_count": len(own.closed), **_in_money(results.in_money(own))}
            for currency, own in parts.items()
        }
    made = _in_money(results.in_money(part) if len(parts) == 1 else Money())
    return {**counts(results, part.closed), **currencies, **made, **net_if_foreign(results, part)}


def net_if_foreign(results: Results, part: Part) -> Net:
    return {"net": net(results, part.exits)} if results.is_foreign else {}


def _in_money(found: Money) -> InMoney:
    return {
        "total_pnl": money(found.total_pnl),
        "avg_pnl": _average(found.avg_pnl),
        "avg_winner": _average(found.avg_winner),
        "avg_loser": _average(found.avg_loser),
        "best_trade": money(found.best_trade),
        "worst_trade": money(found.worst_trade),
        "profit_factor": _average(found.profit_factor),
        "max_drawdown": money(found.max_drawdown),
        "fees": money(found.fees),
    }


def _average(value: float) -> float | None:
    return figure(value, 4 if abs(value) >= 0.1 else 8)
