"""Which rules were broken, when, and by which trade."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from ...model.trading_day import ALL_TIME, Period
from ..facts import before_entries
from ..performance.equity import equity
from ..table.labels import Floats, Ints, Mask
from ..table.record import Record
from .balances import Balances, attempts, so_far_each_day
from .floors import floors


class Breach(NamedTuple):
    account: str
    rule: str
    """The name of its property."""
    time: float
    day: int
    trade_id: str | None
    """None where no trade did it, as when a payout takes the balance to the floor."""
    what: str

    @property
    def sentence(self) -> str:
        by = f", with trade {self.trade_id}" if self.trade_id else ""
        return f"{self.account} broke {self.rule} on {date.fromordinal(self.day)}{by}: {self.what}."


def breaches(record: Record, period: Period = ALL_TIME) -> list[Breach]:
    """In order, of the record's account or of each that has rules. A floor is broken once until a reset, and any
    other rule once a day. The rules are taken as they now stand."""
    found = [breach for own in record.of_ruled_accounts() for breach in _of(own)]
    inside = period.covers(np.array([b.time for b in found], float), np.array([b.day for b in found], float))
    return sorted((breach for breach, kept in zip(found, inside, strict=True) if kept), key=lambda b: b.time)


def _of(record: Record) -> list[Breach]:
    of_money = (check(record, each) for each in attempts(record) for check in (floor_touched, daily_losses))
    return [*(breach for found in of_money for breach in found), *_too_many_held(record), *own_limits_passed(record)]


def floor_touched(record: Record, balances: Balances) -> Iterator[Breach]:
    if record.rules.max_drawdown:
        floor, after = floors(record, balances, record.rules).in_force, balances.after
        for at in np.flatnonzero(after <= floor)[:1]:
            what = f"the balance was {after[at]:,.2f} {balances.currency}, and the floor {floor[at]:,.2f}"
            yield _at(record, balances, at, "max_drawdown", what)


def daily_losses(record: Record, balances: Balances) -> Iterator[Breach]:
    """Reaching the limit ends the day, whatever is won back."""
    if limit := record.rules.max_daily_loss:
        lost = -so_far_each_day(np.where(balances.is_exit, balances.change, 0), balances.day)
        for at in first_each_day(lost >= float(limit), balances.day):
            what = f"the day was down {lost[at]:,.2f} {balances.currency}, and the limit is {limit:,.2f}"
            yield _at(record, balances, at, "max_daily_loss", what)


def own_limits_passed(record: Record) -> Iterator[Breach]:
    """Those of the journal's limits that the account's page sets, and that a trade was entered in spite of."""
    if not (own := dict(record.rules.own_limits)):
        return
    entered = record.entered[np.argsort(record.entered.began, kind="stable")]
    before, funds = before_entries(record, entered), equity(record)
    balance = np.full(len(entered), np.nan)
    if funds:
        balance = np.append(funds.start, funds.balances)[np.searchsorted(funds.times, before.at, side="right")]
        balance = np.where(balance > 0, balance, np.nan)
    made, in_its_currency = before.fact("pnl_today"), entered.currency.matches(funds.currency if funds else "")
    measures = {
        "max_trades_per_day": ("after {:.0f} trades that day", before.fact("trades_today")),
        "max_consecutive_losses": ("after {:.0f} losses in a row", before.for_rules("consecutive_losses")),
        "max_daily_loss_pct": ("with the day down {:.1f}%", -100 * made / (balance - made)),
        "max_drawdown_pct": ("{:.1f}% below the peak", 100 * before.drawdown_pct),
        "risk_per_trade_pct": ("risking {:.2f}%", 100 * entered.risk * in_its_currency / balance - 1e-6),
    }
    for rule, (said, values) in measures.items():
        for at in first_each_day(values >= own.get(rule, np.inf) - 1e-9, entered.entry_day):
            what = f"it was entered {said.format(values[at])}, and the limit is {own[rule]:g}"
            time, day = float(entered.began[at]), int(entered.entry_day[at])
            yield Breach(record.account or "", rule, time, day, entered[at : at + 1].ids()[0], what)


def _too_many_held(record: Record) -> Iterator[Breach]:
    if not (limit := record.rules.max_quantity):
        return
    change, time, day, page = _fills(record)
    order = np.lexsort((change > 0, time))  # at one moment, exits come first
    held, day = np.cumsum(change[order]).round(8), day[order]
    alone = np.where(record.pages.dates_only == 1, record.pages.quantity, 0)[page[order]]
    held = np.where(alone > 0, alone, held)
    happened = record.until.covers(time[order], day) & ((change[order] > 0) | (alone > 0))
    for at in first_each_day(happened & (held > float(limit)), day):
        trade = record.pages.columns.ids[record.pages.slots[page[order[at]]]]
        what = f"{held[at]:,.10g} were held at once, and the limit is {limit:,f}"
        yield Breach(record.account or "", "max_quantity", float(time[order[at]]), int(day[at]), trade, what)


def _fills(record: Record) -> tuple[Floats, Floats, Floats, Ints]:
    """The change in what is held, its time, its day and its page. Where the times are not known, or are the same, no
    page is taken to have been held with another."""
    pages, steps = record.pages, record.pages.steps
    overlaps = (pages.dates_only != 1) & ~np.isnan(pages.opened) & ~pages.status.matches("hold")
    size = np.where(overlaps, np.nan_to_num(pages.quantity), 0)
    entries = np.flatnonzero(~pages.stepped)
    exits = entries[~pages.status.matches("open")[entries]]
    return (
        np.concatenate((size[entries], -size[exits], steps.change * overlaps[steps.trade])),
        np.concatenate((pages.began[entries], np.maximum(pages.time, pages.began + 1e-3)[exits], steps.time)),
        np.concatenate((pages.entry_day[entries], np.fmax(pages.close_day, pages.entry_day)[exits], steps.day)),
        np.concatenate((entries, exits, steps.trade)),
    )


def first_each_day(happened: Mask, days: Floats) -> Ints:
    at = np.flatnonzero(happened)
    return np.sort(at[np.unique(days[at], return_index=True)[1]])


def _at(record: Record, balances: Balances, at: int, rule: str, what: str) -> Breach:
    trade = record.trades.columns.ids[slot] if (slot := balances.trade[at]) >= 0 else None
    return Breach(record.account or "", rule, float(balances.time[at]), int(balances.day[at]), trade, what)
