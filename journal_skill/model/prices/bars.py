"""The bars of one instrument, all of one size."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
MINUTE, HOUR, DAY = 60, 3600, 86_400
EPOCH_DAY = 719_163
"""The ordinal of 1 January 1970."""
COLUMNS = ("start", "end", "open", "high", "low", "close", "day")


class Quote(NamedTuple):
    price: float
    time: float
    """When its bar closed."""


@dataclass(frozen=True, eq=False)
class Bars:
    """In order of time, in Unix seconds. Arrays are shared: do not write to them."""

    size: int
    """In seconds."""
    start: Floats
    end: Floats
    """These two are NaN for days that a file names only by date, until `hours.placed` has given them their times."""
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    day: Floats
    """The ordinal of each daily bar's date. Empty for shorter bars."""

    def __len__(self) -> int:
        return len(self.close)

    def __getitem__(self, which: slice | NDArray[np.bool_] | NDArray[np.intp]) -> "Bars":
        kept = {name: column[which] for name in COLUMNS if len(column := getattr(self, name))}
        return replace(self, **kept)

    @property
    def daily(self) -> bool:
        return self.size == DAY

    @property
    def size_text(self) -> str:
        unit, name = next((unit, name) for unit, name in UNITS if self.size % unit == 0)
        return f"{self.size // unit} {name}" + "s" * (self.size > unit)

    @property
    def latest(self) -> Quote | None:
        return Quote(float(self.close[-1]), float(self.end[-1])) if len(self) else None

    def closed_by(self, time: float) -> "Bars":
        return self[: int(np.searchsorted(self.end, time, side="right"))]


UNITS = ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))
