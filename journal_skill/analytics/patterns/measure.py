"""Results in one unit, for sentences that add them up."""

from typing import NamedTuple

import numpy as np

from ..performance.results import Results
from ..table import stats
from ..table.labels import Floats
from ..table.record import Record
from ..table.trades import Trades
from ..wording import amounts


class Unit(NamedTuple):
    currency: str | None
    """None stands for R."""

    def signed(self, amount: float) -> str:
        return amounts({self.currency: amount}) if self.currency else f"{amount:+,.1f}R"

    def size(self, amount: float) -> str:
        return self.signed(abs(amount))[1:]


class Measured(NamedTuple):
    values: Floats
    unit: Unit


def measured(record: Record, closed: Trades) -> Measured:
    """For some of the record's closed trades: their one currency, else the journal's, else R."""
    if len(closed.currency.names) == 1:
        values, currency = closed.pnl, closed.currency.names[0]
    else:
        values = Results.of(record).net_each[record.closed.index_of(closed.slots)]
        currency = record.finances.settings.base_currency
    return Measured(stats.in_r(closed).r, Unit(None)) if np.isnan(values).any() else Measured(values, Unit(currency))
