"""The groups of positions in which a pattern is looked for. Results play no part in choosing them, except to
leave out properties that restate the result."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...model.names import fold
from ...model.row import OUTCOME
from ...model.rules.condition import COMPARE, Condition, Where
from ...model.trade import PROPERTIES
from ..table.columns import SEPARATOR, Floats, Ints
from ..table.positions import Outcomes
from ..table.trades import Groups, Trades
from . import hindsight
from .significance import FEWEST

CHOSEN = ("strategy", "session", "symbol", "direction", "regime")
"""What a trader picks most directly."""
NO_CAUSE = OUTCOME | {"status", "opened", "currency", "ticker", "source", "type", "quantity", "multiplier"}
NO_CAUSE |= {"entry_price", "stop_price", "target_price", "hour", "weekday"}
TRUSTED = {*PROPERTIES, "mood", "mistake", "weekday"}
"""Never taken for a restatement of the result, however well they foretell it."""
MOST_VALUES, MOST_PAIRED, SAMPLED = 60, 8, 1000
CUTS = (0.2, 0.5, 0.8)
HOURS = (1, 4)


class Candidate(NamedTuple):
    where: Where
    members: Ints
    """Indices into the family's `among`."""
    opposite: Where | None = None
    """What the rest are called, if they are worth stating too."""


class Family(NamedTuple):
    """The candidates from one property, or one pair."""

    tier: int
    """0 for `CHOSEN`, 1 for other properties, 2 for pairs."""
    candidates: list[Candidate]
    among: Ints | None = None
    """The positions that have this number. None is all."""


class Search(NamedTuple):
    families: list[Family]
    left_out: list[str]
    """Properties that restate the result."""


def search(first: Trades, of: Outcomes) -> Search:
    """`first` has the first ticket of each position."""
    families, left_out, pairable = [], [], {}
    texts = [name for name in dict.fromkeys((*CHOSEN, *first.text_fields())) if name not in NO_CAUSE]
    for name in (*texts, "weekday"):
        if _is_identifier(first, name):
            continue
        groups = first.groups("_weekday" if name == "weekday" else name)
        if name not in TRUSTED and (
            hindsight.named_for_outcome(name) or hindsight.labels_restate(groups.codes, of.won)
        ):
            left_out.append(name)
            continue
        found = _values(name, groups)
        if name not in CHOSEN:
            found = [c for c in found if not hindsight.is_verdict(c.where[0].value, of.won[c.members])]
        if len(found) == len(groups.labels) == 2 and sum(len(c.members) for c in found) == len(first):
            families.append(Family(int(name not in CHOSEN), [found[0]._replace(opposite=found[1].where)]))
        else:
            families.append(Family(int(name not in CHOSEN), found))
        if found and name != "weekday" and not any(SEPARATOR in label for label in groups.labels):
            pairable[name] = found
    for name in first.number_fields():
        if name not in NO_CAUSE:
            values = first.number(name)
            if name not in TRUSTED and (hindsight.named_for_outcome(name) or hindsight.numbers_restate(values, of)):
                left_out.append(name)
            else:
                families.append(_among_known(values, list(_ranges(name, values[~np.isnan(values)]))))
    hours = first.number("_hour")
    families.append(_among_known(hours, list(_hours(hours[~np.isnan(hours)]))))
    for these, those in combinations(list(pairable.values())[:MOST_PAIRED], 2):
        families.append(Family(2, _pairs(these, those, len(first))))
    return Search([family for family in families if family.candidates], sorted(set(left_out)))


def selected(trades: Trades, where: Where) -> Ints:
    """The trades that meet the conditions."""
    mask = np.ones(len(trades), bool)
    for field, test, value, _ in where:
        name = f"_{field}" if field in ("hour", "weekday") else field
        numbers = trades.number(name)
        if test == "=":
            codes, labels = trades.groups(name)
            held = [code for code, label in enumerate(labels) if fold(value) in fold(label).split(SEPARATOR)]
            equal = [number for number in np.unique(numbers) if f"{number:g}" == value]
            mask &= np.isin(codes, held) | np.isin(numbers, equal)
        else:
            mask &= COMPARE[test](numbers, float(value))
    return np.flatnonzero(mask)


def _is_identifier(trades: Trades, name: str) -> bool:
    """Order numbers and free notes hardly ever repeat."""
    return name not in TRUSTED and len(trades[trades.has(name)][:SAMPLED].groups(name).labels) > 0.9 * SAMPLED


def _fits(count: int, total: int) -> bool:
    return FEWEST <= count <= total - FEWEST


def _split(codes: Ints, count: int) -> list[Ints]:
    """For each code, where it stands."""
    order = np.argsort(codes.astype(np.int16) if count < 2**15 else codes, kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes + 1, minlength=count + 1)))[1:-1]


def _values(name: str, groups: Groups) -> list[Candidate]:
    """Each value, or each item of a list, the commonest first."""
    holders: dict[str, tuple[str, list[Ints]]] = {}
    for label, members in zip(groups.labels, _split(groups.codes, len(groups.labels)), strict=True):
        for key, item in {fold(item): item for item in label.split(SEPARATOR) if item.strip()}.items():
            holders.setdefault(key, (item, []))[1].append(members)
    found = (Candidate((Condition(name, "=", item),), np.concatenate(parts)) for item, parts in holders.values())
    fitting = [candidate for candidate in found if _fits(len(candidate.members), len(groups.codes))]
    return sorted(fitting, key=lambda candidate: -len(candidate.members))[:MOST_VALUES]


def _among_known(values: Floats, candidates: list[Candidate]) -> Family:
    among = np.flatnonzero(~np.isnan(values))
    fitting = [candidate for candidate in candidates if _fits(len(candidate.members), len(among))]
    return Family(1, fitting, None if len(among) == len(values) else among)


def _ranges(name: str, values: Floats) -> Iterator[Candidate]:
    """Each side of a few round thresholds, and the middle."""
    distinct = np.unique(values)
    places = 1 - int(np.floor(np.log10(np.ptp(np.quantile(values, [0.1, 0.9])) or 1)))
    cuts = distinct[1:] if len(distinct) <= 5 else np.unique(np.round(np.quantile(values, CUTS), places))
    texts = [np.format_float_positional(cut + 0, trim="-") for cut in cuts]
    for cut, text in zip(cuts, texts, strict=True):
        sides = [
            Candidate((Condition(name, test, text),), np.flatnonzero(within))
            for test, within in (("<", values < cut), (">=", values >= cut))
        ]
        fewer, more = sorted(sides, key=lambda side: len(side.members))
        yield fewer._replace(opposite=more.where if len(cuts) == 1 or len(fewer.members) > len(values) / 3 else None)
    if len(cuts) > 1:
        middle = Condition(name, ">=", texts[0]), Condition(name, "<", texts[-1])
        yield Candidate(middle, np.flatnonzero((values >= cuts[0]) & (values < cuts[-1])))


def _hours(hours: Floats) -> Iterator[Candidate]:
    for width in HOURS:
        for n, members in enumerate(_split((hours // width).astype(np.intp), 24 // width)):
            start, end = str(n * width), str((n + 1) * width)
            yield Candidate((Condition("hour", ">=", start), Condition("hour", "<", end)), members)


def _pairs(these: list[Candidate], those: list[Candidate], total: int) -> list[Candidate]:
    codes = np.full(total, -1, np.intp)
    for code, candidate in enumerate(those):
        codes[candidate.members] = code
    found = [
        Candidate(one.where + other.where, one.members[part])
        for one in these
        for other, part in zip(those, _split(codes[one.members], len(those)), strict=True)
        if 2 * FEWEST <= len(part) <= min(len(one.members), len(other.members)) - FEWEST
    ]
    return sorted(found, key=lambda candidate: -len(candidate.members))[:MOST_VALUES]
