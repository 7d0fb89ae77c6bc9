"""Results split by a property, by a fact of the record, or by the calendar."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

import numpy as np

from ...model.errors import invalid
from ...model.row import OUTCOME
from ...model.rules.facts import FROM_RECORD
from ...model.trading_day import WEEKDAYS
from ...model.values import DAY
from ..facts import before_entries
from ..table import stats
from ..table.labels import SEPARATOR, Floats, Ints, Labels
from ..table.record import Record
from ..table.trades import Trades
from .results import Part, Results

MOST_GROUPS, MOST_DATES = 20, 400
UNSET = "(none)"
CALENDAR: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: f"{day:%G-W%V}",
    "month": lambda day: f"{day:%Y-%m}",
}
"""Money falls on the trading day of its exit. Every other way to group is by the trade."""
ALIASES = {"strategy_name": "strategy", "closed": "day", "date": "day"}
HOLDS = {"to 5 minutes": 300, "to 1 hour": 3600, "to 1 day": DAY, "to 5 days": 5 * DAY, "to 20 days": 20 * DAY}
BUILT_IN = (*CALENDAR, "hour", "weekday", "holding_time", "underlying", *FROM_RECORD)


class Grouping(NamedTuple):
    groups: list[tuple[str, Part]]
    """Those of time or of a number in their own order, else the largest first."""
    total: int
    """How many there are. Past a limit, the smallest or the oldest are left out."""
    dated: bool = False


def grouped(results: Results, by: str, whole: Record) -> Grouping:
    """A trade with several values, as with tags, counts in each. `whole` is the record before any filter."""
    name = ALIASES.get(by.lower(), by.lower())
    if name in CALENDAR:
        return _by_calendar(results, CALENDAR[name])
    trades = results.trades
    if name == "strategy" or name in ("symbol", "underlying"):
        return _largest(results, {"symbol": trades.symbol}.get(name) or trades.labels(name))
    if ordered := _in_order(trades, name, whole):
        return _listed(results, *ordered)
    known = trades if name not in OUTCOME else results.closed  # of the others, the outcome may not be known yet
    if known.labels(name).known.any():
        return _largest(results, known.labels(name))
    if len(trades) and np.isnan(known.numbers(name)).all():
        fields = [*trades.text_fields(), *trades.number_fields(), *BUILT_IN]
        raise invalid(f"No closed trade here has a property {by!r}. They have: {', '.join(fields[:70])}.")
    return _listed(results, *stats.bins(known.numbers(name)))


def _in_order(trades: Trades, name: str, whole: Record) -> tuple[Ints, list[str]] | None:
    if name == "weekday":
        return trades.weekday.spelled - 1, list(WEEKDAYS)
    if name == "hour":
        return np.nan_to_num(trades.hour, nan=-1).astype(np.intp), [f"{hour:02}:00" for hour in range(24)]
    if name == "holding_time":
        return _holding_times(trades)
    if name == "opened":
        return _periods(trades.entry_day, CALENDAR["day"])
    if name in FROM_RECORD:
        values = before_entries(whole, trades).fact(name)
        return stats.bins(np.where(np.isfinite(values), values.round(4), np.nan))
    return None


def _holding_times(trades: Trades) -> tuple[Ints, list[str]]:
    """Where only dates are known, so is no more than that it was closed the same day."""
    codes = np.searchsorted(list(HOLDS.values()), trades.held_for) + 1
    undated = trades.dates_only == 1
    codes[undated] = np.where(trades.close_day == trades.entry_day, 0, np.maximum(codes, 3))[undated]
    return np.where(np.isnan(trades.held_for), -1, codes), ["the same day", *HOLDS, "over 20 days"]


def _periods(days: Floats, name_of: Callable[[date], str]) -> tuple[Ints, list[str]]:
    distinct, codes = np.unique(days, return_inverse=True)
    names, period = np.unique([name_of(date.fromordinal(int(day))) for day in distinct], return_inverse=True)
    return period[codes].astype(np.intp), names.tolist()


def _by_calendar(results: Results, name_of: Callable[[date], str]) -> Grouping:
    codes, names = _periods(np.append(results.closed.close_day, results.exits.day), name_of)
    closed, exits = (stats.split(part, len(names)) for part in np.split(codes, [len(results.closed)]))
    groups = [(name, Part(*parts)) for name, *parts in zip(names, closed, exits, strict=True)]
    return Grouping(groups[-MOST_DATES:], len(names), dated=True)


def _listed(results: Results, codes: Ints, names: list[str]) -> Grouping:
    codes = _for_all(results, codes)
    used = np.unique(codes[codes >= 0]).tolist()
    groups = [(names[code], results.part(codes == code)) for code in used[-MOST_DATES:]]
    return Grouping(groups + _unset(results, codes), len(used), dated=len(used) > 24)


def _largest(results: Results, labels: Labels) -> Grouping:
    codes, count = _for_all(results, labels.codes), len(labels.names)
    if any(SEPARATOR in name for name in labels.names):
        members = Labels.of(codes, labels.names).members()
        largest = sorted(members.items(), key=lambda group: -np.count_nonzero(group[1]))[:MOST_GROUPS]
        groups, count = [(name, results.part(mask)) for name, mask in largest], len(members)
    else:
        sizes = np.bincount(codes + 1, minlength=count + 1)[1:]
        groups = [(labels.names[c], results.part(codes == c)) for c in np.argsort(-sizes, kind="stable")[:MOST_GROUPS]]
    return Grouping(groups + _unset(results, codes), count)


def _for_all(results: Results, codes: Ints) -> Ints:
    lacking = len(results.trades) - len(codes)
    return np.append(codes, np.full(lacking, -1)) if lacking else codes


def _unset(results: Results, codes: Ints) -> list[tuple[str, Part]]:
    return [(UNSET, results.part(unset))] if (unset := codes < 0).any() else []
