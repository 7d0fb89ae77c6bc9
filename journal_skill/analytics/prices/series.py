"""Joining a symbol's files into as few runs of bars as they allow."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...model.instruments.instrument import Instrument
from ...model.prices.bars import COLUMNS, Bars, Floats
from ...model.prices.hours import Hours, placed


class FiledBars(NamedTuple):
    """One file, as it was read."""

    of: Instrument
    bars: Bars
    imported: float | None


class Series(NamedTuple):
    of: Instrument
    """What the bars were filed under."""
    hours: Hours
    bars: Bars


def joined(files: Sequence[FiledBars], hours: Hours) -> list[Series]:
    """Files that disagree where they overlap stay apart: one of them is in another zone, or is adjusted for a split
    that the other is not. Otherwise the file that reaches later has the last word."""
    whole = [
        (file.of, bars) for file in reversed(files) if len(bars := _finished(placed(file.bars, hours), file.imported))
    ]
    groups: list[tuple[Instrument, list[Bars]]] = []
    for of, bars in sorted(whole, key=lambda pair: -pair[1].end[-1]):
        alike = (parts for other, parts in groups if other == of and parts[0].size == bars.size)
        if (home := next((parts for parts in alike if all(_agree(part, bars) for part in parts)), None)) is None:
            groups.append((of, [bars]))
        else:
            home.append(bars)
    return [Series(of, hours, _merged(parts)) for of, parts in groups]


def _finished(bars: Bars, imported: float | None) -> Bars:
    """A file that was saved during its last bar holds only the beginning of that bar."""
    return bars[:-1] if imported is not None and bars.start[-1] < imported < bars.end[-1] else bars


def _key(bars: Bars) -> Floats:
    return bars.day if bars.daily else bars.start


def _agree(later: Bars, earlier: Bars) -> bool:
    if earlier.end[-1] <= later.start[0] or later.end[-1] <= earlier.start[0]:
        return True
    _, here, there = np.intersect1d(_key(later), _key(earlier), assume_unique=True, return_indices=True)
    if not len(here):  # windows of one grid may interleave
        return bool(later.daily or (later.start[0] - earlier.start[0]) % later.size == 0)
    slack = 0.25 * (later.high[here] - later.low[here]) + 1e-6 * np.abs(later.open[here])
    return bool(np.mean(np.abs(later.open[here] - earlier.open[there]) <= slack) >= 0.8)


def _merged(parts: list[Bars]) -> Bars:
    if len(parts) == 1:
        return parts[0]
    every = Bars(parts[0].size, *(np.concatenate([getattr(part, name) for part in parts]) for name in COLUMNS))
    bars = every[np.unique(_key(every), return_index=True)[1]]
    return replace(bars, end=np.minimum(bars.end, np.append(bars.start[1:], np.inf)))
