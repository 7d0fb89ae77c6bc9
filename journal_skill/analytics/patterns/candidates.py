"""The groups of positions in which a pattern is looked for. Results play no part in choosing them, except to
leave out properties that restate the result."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...model.names import fold
from ...model.row import OUTCOME
from ...model.rules.condition import Condition, Where
from ...model.trade import PROPERTIES
from ..table import stats
from ..table.labels import SEPARATOR, Floats, Ints, Labels
from ..table.positions import Outcomes
from ..table.trades import Trades
from . import hindsight
from .significance import FEWEST

CHOSEN = ("strategy", "session", "symbol", "direction", "regime")
"""What a trader picks most directly."""
NO_CAUSE = OUTCOME | {"status", "opened", "currency", "ticker", "source", "type", "quantity", "multiplier"}
NO_CAUSE |= {"entry_price", "stop_price", "target_price", "hour", "weekday", "position", "underlying"}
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
    texts = [name for name in dict.fromkeys((*CHOSEN, *first.text_fields())) if name not in NO_CAUSE]
    labelled = {name: _of_labels(first, name, of) for name in (*texts, "weekday") if not _is_identifier(first, name)}
    numbered = {name: _of_numbers(first, name, of) for name in first.number_fields() if name not in NO_CAUSE}
    families = [_labels_family(first, name, found) for name, found in labelled.items() if found is not None]
    families += [family for family in numbered.values() if family]
    families.append(_among_known(first.hour, list(_hours(stats.known(first.hour)))))
    pairable = [found for name, found in labelled.items() if found and _can_pair(first, name)]
    families += [Family(2, _pairs(*two, len(first))) for two in combinations(pairable[:MOST_PAIRED], 2)]
    left_out = {name for name, found in (*labelled.items(), *numbered.items()) if found is None}
    return Search([family for family in families if family.candidates], sorted(left_out))


def restates_result(first: Trades, name: str, of: Outcomes) -> bool:
    if name in TRUSTED:
        return False
    if first.labels(name).known.any():
        return hindsight.named_for_outcome(name) or hindsight.labels_restate(first.labels(name).codes, of.won)
    return hindsight.named_for_outcome(name) or hindsight.numbers_restate(first.numbers(name), of)


def _of_labels(first: Trades, name: str, of: Outcomes) -> list[Candidate] | None:
    """None for a property that restates the result."""
    if restates_result(first, name, of):
        return None
    found = _values(name, first.labels(name))
    return (
        found if name in CHOSEN else [c for c in found if not hindsight.is_verdict(c.where[0].value, of.won[c.members])]
    )


def _labels_family(first: Trades, name: str, found: list[Candidate]) -> Family:
    """Two values that cover every trade are one comparison."""
    if len(found) == len(first.labels(name).names) == 2 and sum(len(c.members) for c in found) == len(first):
        found = [found[0]._replace(opposite=found[1].where)]
    return Family(int(name not in CHOSEN), found)


def _can_pair(first: Trades, name: str) -> bool:
    return name != "weekday" and not any(SEPARATOR in label for label in first.labels(name).names)


def _of_numbers(first: Trades, name: str, of: Outcomes) -> Family | None:
    values = first.numbers(name)
    if name not in TRUSTED and (hindsight.named_for_outcome(name) or hindsight.numbers_restate(values, of)):
        return None
    return _among_known(values, list(_ranges(name, stats.known(values))))


def _is_identifier(trades: Trades, name: str) -> bool:
    """Order numbers and free notes hardly ever repeat."""
    return name not in TRUSTED and len(trades[trades.labels(name).known][:SAMPLED].labels(name).names) > 0.9 * SAMPLED


def _fits(count: int, total: int) -> bool:
    return FEWEST <= count <= total - FEWEST


def _values(name: str, labels: Labels) -> list[Candidate]:
    """Each value, or each item of a list, the commonest first."""
    holders: dict[str, tuple[str, list[Ints]]] = {}
    for label, members in zip(labels.names, stats.split(labels.codes, len(labels.names)), strict=True):
        for key, item in {fold(item): item for item in label.split(SEPARATOR) if item.strip()}.items():
            holders.setdefault(key, (item, []))[1].append(members)
    found = (Candidate((Condition(name, "=", item),), np.concatenate(parts)) for item, parts in holders.values())
    fitting = [candidate for candidate in found if _fits(len(candidate.members), len(labels.codes))]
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
        for n, members in enumerate(stats.split((hours // width).astype(np.intp), 24 // width)):
            start, end = str(n * width), str((n + 1) * width)
            yield Candidate((Condition("hour", ">=", start), Condition("hour", "<", end)), members)


def _pairs(these: list[Candidate], those: list[Candidate], total: int) -> list[Candidate]:
    codes = np.full(total, -1, np.intp)
    for code, candidate in enumerate(those):
        codes[candidate.members] = code
    found = [
        Candidate(one.where + other.where, one.members[part])
        for one in these
        for other, part in zip(those, stats.split(codes[one.members], len(those)), strict=True)
        if 2 * FEWEST <= len(part) <= min(len(one.members), len(other.members)) - FEWEST
    ]
    return sorted(found, key=lambda candidate: -len(candidate.members))[:MOST_VALUES]
