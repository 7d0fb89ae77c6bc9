"""Results split by a property, by a fact of the record, or by the calendar."""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

import numpy as np

from ...model.errors import invalid
from ...model.names import fold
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

MOST_GROUPS, MOST_DATES, ALL = 20, 400, 10**9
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
RANGE = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)(?: to (-?\d+(?:\.\d+)?(?:e[-+]\d+)?))?")
"""The name of a group of numbers, which has ten digits of each."""


class Grouping(NamedTuple):
    groups: list[tuple[str, Part]]
    """Those of time or of a number in their own order, else the largest first."""
    total: int
    """How many there are. Past a limit, the smallest or the oldest are left out."""
    dated: bool = False

    def named(self, group: str) -> Part:
        return next((part for name, part in self.groups if fold(name) == fold(group)), Part.none())


def grouped(results: Results, by: str, whole: Record, *, every: bool = False) -> Grouping:
    """A trade with several values, as with tags, counts in each. `whole` is the record before any filter.
    With `every`, no group is left out."""
    name, most_dates = ALIASES.get(by.lower(), by.lower()), ALL if every else MOST_DATES
    if name in CALENDAR:
        return _by_calendar(results, CALENDAR[name], most_dates)
    if ordered := _in_order(results.trades, name):
        return _listed(results, *ordered, most_dates)
    if labels := _labels(results, name):
        return _largest(results, labels, ALL if every else MOST_GROUPS)
    return _listed(results, *stats.bins(_numbers(results, name, whole)), most_dates)


def one_group(results: Results, by: str, whole: Record, group: str) -> Part:
    """A range of numbers stays that range, though other trades would be cut into other ranges."""
    name = ALIASES.get(by.lower(), by.lower())
    if (ends := RANGE.fullmatch(group.strip())) and _is_number(results, name):
        values, low, high = _numbers(results, name, whole), float(ends[1]), float(ends[2] or ends[1])
        within = (values >= low - 5e-10 * abs(low)) & (values <= high + 5e-10 * abs(high))
        return results.part(_for_all(results, within - 1) == 0)
    return grouped(results, by, whole, every=True).named(group)


def _is_number(results: Results, name: str) -> bool:
    return not (name in CALENDAR or _in_order(results.trades, name) or _labels(results, name))


def _known(results: Results, name: str) -> Trades:
    """Of trades that have not closed, the outcome may not be known yet."""
    return results.closed if name in OUTCOME else results.trades


def _labels(results: Results, name: str) -> Labels | None:
    if name == "symbol":
        return results.trades.symbol
    labels = _known(results, name).labels(name)
    return labels if name in ("strategy", "underlying") or (name not in FROM_RECORD and labels.known.any()) else None


def _numbers(results: Results, name: str, whole: Record) -> Floats:
    trades = results.trades
    if name in FROM_RECORD:
        values = before_entries(whole, trades).fact(name)
        return np.where(np.isfinite(values), values.round(4), np.nan)
    values = _known(results, name).numbers(name)
    if len(trades) and np.isnan(values).all() and not _is_in_use(whole.closed, name):
        fields = [*trades.text_fields(), *trades.number_fields(), *BUILT_IN]
        raise invalid(f"No closed trade here has a property {name!r}. They have: {', '.join(fields[:70])}.")
    return values


def _is_in_use(trades: Trades, name: str) -> bool:
    return bool(trades.labels(name).known.any() or not np.isnan(trades.numbers(name)).all())


def _in_order(trades: Trades, name: str) -> tuple[Ints, list[str]] | None:
    if name == "weekday":
        return trades.weekday.spelled - 1, list(WEEKDAYS)
    if name == "hour":
        return np.nan_to_num(trades.hour, nan=-1).astype(np.intp), [f"{hour:02}:00" for hour in range(24)]
    if name == "holding_time":
        return _holding_times(trades)
    if name == "opened":
        return _periods(trades.entry_day, CALENDAR["day"])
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


def _by_calendar(results: Results, name_of: Callable[[date], str], most: int) -> Grouping:
    codes, names = _periods(np.append(results.closed.close_day, results.exits.day), name_of)
    closed, exits = (stats.split(part, len(names)) for part in np.split(codes, [len(results.closed)]))
    groups = [(name, Part(*parts)) for name, *parts in zip(names, closed, exits, strict=True)]
    return Grouping(groups[-most:], len(names), dated=True)


def _listed(results: Results, codes: Ints, names: list[str], most: int) -> Grouping:
    codes = _for_all(results, codes)
    used, parts = np.flatnonzero(np.bincount(codes + 1)[1:]).tolist(), _parts(results, codes, len(names))
    groups = [(names[code], parts[code]) for code in used[-most:]]
    return Grouping(groups + _unset(results, codes), len(used), dated=len(used) > 24)


def _largest(results: Results, labels: Labels, most: int) -> Grouping:
    codes, count = _for_all(results, labels.codes), len(labels.names)
    if any(SEPARATOR in name for name in labels.names):
        members = Labels.of(codes, labels.names).members()
        largest = sorted(members.items(), key=lambda group: -np.count_nonzero(group[1]))[:most]
        groups, count = [(name, results.part(mask)) for name, mask in largest], len(members)
    else:
        kept = np.argsort(-np.bincount(codes + 1, minlength=count + 1)[1:], kind="stable")[:most]
        places = np.full(count + 1, -1)
        places[kept] = np.arange(len(kept))
        groups = list(zip((labels.names[c] for c in kept), _parts(results, places[codes], len(kept)), strict=True))
    return Grouping(groups + _unset(results, codes), count)


def _parts(results: Results, codes: Ints, count: int) -> list[Part]:
    """`codes` are of `results.trades`."""
    closed = stats.split(codes[: len(results.closed)], count)
    plain = np.array_equal(results.owner, results.all.closed)
    return list(map(Part, closed, closed if plain else stats.split(codes[results.owner], count)))


def _for_all(results: Results, codes: Ints) -> Ints:
    lacking = len(results.trades) - len(codes)
    return np.append(codes, np.full(lacking, -1)) if lacking else codes


def _unset(results: Results, codes: Ints) -> list[tuple[str, Part]]:
    return [(UNSET, results.part(unset))] if (unset := codes < 0).any() else []
