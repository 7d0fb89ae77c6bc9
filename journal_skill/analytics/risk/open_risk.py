"""What is held, and what it stands to lose."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.positions.payoff import largest_loss
from ...model.trading_day import Cutoff
from ...model.values import figure
from ..table import stats
from ..table.labels import Floats, Ints, Mask
from ..table.money import converted
from ..table.record import Record
from ..table.trades import Trades
from .point_value import PointValue, point_value


class OpenRisk(NamedTuple):
    amounts: Floats
    """For each open position, in the currency that was asked for."""
    estimated: Mask
    """Where that is the trader's usual loss (NaN without one), for want of a stop, a point value or a rate."""

    @property
    def total(self) -> float:
        return float(stats.known(self.amounts).sum())


class Exposure(NamedTuple):
    trades: Trades
    quantity: float
    risk: float


@dataclass(frozen=True, eq=False)
class Holdings:
    """An option past its expiry is not held, and is not taken to have been worthless either."""

    record: Record
    day: int
    pages: Trades
    held: Floats
    """For each page, the quantity."""
    expired: Trades

    @cached_property
    def trades(self) -> Trades:
        """The positions, in the order of their entries."""
        opened = self.record.open
        if self.pages is opened or not len(self.expired):
            return opened
        return opened[np.isin(opened.slots, self.record.whole[self.pages.slots])]

    @cached_property
    def owner(self) -> Ints:
        """For each page, its position among `trades`."""
        return self.trades.index_of(self.record.whole[self.pages.slots])

    @cached_property
    def stops(self) -> Floats:
        """For each page, where its stop now stands."""
        return np.where(np.isnan(self.pages.last_stop), self.pages.stop_price, self.pages.last_stop)

    @cached_property
    def costs(self) -> Floats:
        """For each page, the average price of what is left. Exits close the oldest lots first, as in the result."""
        costs, steps = self.pages.entry_price.copy(), self.pages.steps
        done = self.record.until.covers(steps.time, steps.day)
        for page in np.unique(steps.trade[done]).tolist():
            entries = done & (steps.trade == page) & (steps.change > 0)
            sizes = steps.change[entries]
            if (left := np.clip(np.cumsum(sizes) - (sizes.sum() - self.held[page]), 0, sizes)).any():
                costs[page] = left @ steps.price[entries] / left.sum()
        return costs

    @cached_property
    def page_risk(self) -> Floats:
        """For each page, what it loses at its stop. A bought option with none can lose what it cost."""
        pages = self.pages
        side = np.select([pages.direction.matches("long"), pages.direction.matches("short")], [1.0, -1.0], np.nan)
        stops = np.where(np.isnan(self.stops) & pages.derivative.matches("option") & (side > 0), 0, self.stops)
        distance = np.maximum(side * (self.costs - stops), 0)
        point = np.where(pages.unquoted == 1, np.nan, pages.multiplier)
        for index in np.flatnonzero(np.isnan(point) & (distance > 0)).tolist():
            point[index] = self.point_value(index)
        return np.where(distance == 0, 0, distance * self.held * point)

    @cached_property
    def largest_losses(self) -> dict[int, float]:
        """Of the spreads among `trades`, and of calls that were sold bare. One may be infinite."""
        found = dict.fromkeys(self._bare_calls(), math.inf)
        for position in np.flatnonzero(np.bincount(self.owner) > 1).tolist():
            if (loss := self._largest_loss(self.owner == position)) is not None:
                found[position] = loss
        return found

    @cached_property
    def risk(self) -> Floats:
        """For each position, in its own currency: a spread's largest possible loss, or else what its stops lose."""
        risk = self._at_stops.copy()
        risk[list(self.largest_losses)] = list(self.largest_losses.values())
        return risk

    @cached_property
    def quantities(self) -> Floats:
        """For each position, what is still held of its earliest open leg."""
        return self.held[np.unique(self.owner, return_index=True)[1]]

    @cached_property
    def realised(self) -> Floats:
        return self.record.realised[self.record.open.index_of(self.trades.slots)]

    def exposures(self, most: int) -> tuple[list[Exposure], int]:
        """What is held in each symbol and direction across strategies, the most crowded first, and their count."""
        trades = self.trades
        keys = np.column_stack((trades.symbol.codes, trades.direction.codes, trades.currency.codes))
        _, kinds, counts = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
        largest = np.argsort(-counts, kind="stable")[:most]
        parts = (kinds.ravel() == code for code in largest)
        found = [Exposure(trades[same], self.quantities[same].sum(), self.risk[same].sum()) for same in parts]
        return found, len(counts)

    def in_currency(self, currency: str) -> OpenRisk:
        """For the limits, a loss with no bound counts at the legs' stops, or else as a usual one."""
        return self.pages.memo(("open risk", self.day, currency), lambda: self._in_currency(currency))

    def stated_in(self, currency: str) -> Floats:
        """For each position, with NaN where it would have to be estimated."""
        if not len(trades := self.trades):
            return np.zeros(0)
        own, today = np.where(np.isinf(self.risk), self._at_stops, self.risk), np.full(len(trades), self.day)
        return converted(own, trades.currency, trades.account, today, currency, self.record.finances.rates).values

    def _in_currency(self, currency: str) -> OpenRisk:
        amounts = self.stated_in(currency)
        if (estimated := np.isnan(amounts)).any():
            pnl = results_in(currency, self.record)
            amounts[estimated] = stats.usual_loss(pnl) if (pnl < 0).any() else np.nan
        return OpenRisk(amounts, estimated)

    @cached_property
    def _at_stops(self) -> Floats:
        return np.bincount(self.owner, self.page_risk, len(self.trades)).astype(float)

    def _bare_calls(self) -> Iterator[int]:
        """Sold with no stop, by themselves, and with nothing else held in that account to cover them."""
        pages = self.pages
        alone = np.bincount(self.owner)[self.owner] == 1
        for index in np.flatnonzero(
            alone & pages.derivative.matches("option") & pages.direction.matches("short") & np.isnan(self.stops)
        ):
            option = pages.row(index).instrument.option
            beside = (pages.underlying.values == pages.underlying.values[index]) & (
                pages.account.values == pages.account.values[index]
            )
            if option and option.right == "call" and self._largest_loss(beside) == math.inf:
                yield int(self.owner[index])

    def _largest_loss(self, legs: Mask) -> float | None:
        """It is the same at every moment at which the same is held."""
        pages, quantities, costs = self.pages[legs], self.held[legs], self.costs[legs]

        def find() -> float | None:
            held = zip(pages.rows(), quantities.tolist(), costs.tolist(), strict=True)
            return largest_loss([(replace(row, entry_price=figure(cost, 10)), size) for row, size, cost in held])

        key = "largest loss", pages.slots.tobytes(), quantities.tobytes(), costs.tobytes()
        return (self.record.timeless or self.record).pages.memo(key, find)

    def point_value(self, index: int) -> float:
        """Of a page, in its currency: as it states, or else as the record shows."""
        if not np.isnan(stated := float(self.pages.multiplier[index])) and self.pages.unquoted[index] != 1:
            return stated
        row = self.pages.row(index)
        in_cents = bool(row.instrument.future and row.instrument.future.in_cents)
        key = "point value", row.contract, row.currency, row.entry_price if in_cents else None
        if row.price_currency:
            found = PointValue(1.0, row.price_currency)
        else:
            found = self.pages.memo(key, lambda: point_value(self.record, row.symbol, row.entry_price, row.currency))
        if found.currency is None:
            is_guess = row.multiplier is None and self.record.finances.currency_of(row.account) != row.currency
            return np.nan if row.unquoted or is_guess else found.amount
        if found.currency == row.currency:
            return found.amount
        quote = self.record.finances.rates.quote(found.currency, row.currency, self.day, row.account or "")
        is_its_own = row.unquoted or found.currency == (row.price_currency or row.instrument.priced_in)
        return found.amount * quote.rate if quote and is_its_own else np.nan


def results_in(currency: str, record: Record) -> Floats:
    """Of each closed trade, at the rate of the day of its close."""
    closed, rates = record.closed, record.finances.rates
    return converted(closed.pnl, closed.currency, closed.account, closed.close_day, currency, rates).values


def holdings(record: Record, now: Cutoff) -> Holdings:
    pages, day = record.open_pages, record.finances.day_of(now)
    if not len(pages):
        return Holdings(record, day, pages, np.zeros(0), pages)
    expired = pages.expires < now.time

    def find() -> Holdings:
        live = pages[~expired] if expired.any() else pages
        return Holdings(record, day, live, record.held[~expired], pages[expired])

    return pages.memo(("holdings", day, np.count_nonzero(expired)), find)
