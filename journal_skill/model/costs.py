"""The most that a broker could really have charged for a trade whose fees are not stated."""

from datetime import UTC, timedelta
from decimal import Decimal
from typing import NamedTuple

from .fill import ZERO
from .instruments.currencies import MAJOR_COINS
from .instruments.futures import FUTURES
from .instruments.instrument import SIZED_BY_BROKER
from .trade import Trade

NIGHTS_IF_UNKNOWN = 3
WEEKEND = 2
"""Its swap is charged in advance, on one night of the week."""
ABOUT_A_DOLLAR = ("USD", "EUR", "GBP", "CHF", "CAD", "AUD", "NZD", "SGD")
PER_DOLLAR = {
    "AED": 4, "ILS": 4, "PLN": 4, "MYR": 5, "RON": 5, "BRL": 6, "CNH": 7, "CNY": 7, "DKK": 7, "HKD": 8, "NOK": 11,
    "SEK": 11, "MXN": 20, "ZAR": 20, "CZK": 25, "TWD": 32, "THB": 35, "TRY": 45, "PHP": 60, "GBX": 80, "INR": 90,
    "JPY": 150, "HUF": 370, "KRW": 1400, "IDR": 16_000,
}  # fmt: skip
"""Roughly how many of each make a dollar."""
SMALL_UNITS = 200
"""The same for any other."""
MAJOR_CURRENCIES = {*ABOUT_A_DOLLAR, "JPY", "XAU", "XAG"}


class Tariff(NamedTuple):
    """A dear broker's charges for the entry and the exit together."""

    flat: float
    """Dollars for the two orders."""
    each: float
    """Dollars for each share or contract."""
    percent: float
    """Of the position's value: commission, taxes and changing money."""
    nightly_percent: float
    """Interest, borrowing, swap or funding."""


FUTURE = Tariff(5, 30, 0, 0)
MICRO_FUTURE = Tariff(5, 6, 0, 0)
OPTION = Tariff(25, 4, 0.5, 0)
FOREX = Tariff(5, 0, 0.02, 0.02)
EXOTIC_FOREX = Tariff(5, 0, 0.03, 0.15)
CFD = Tariff(5, 0, 0.05, 0.03)
COIN_IN_STABLECOIN = Tariff(1, 0, 0.5, 0.1)
COIN_IN_CASH = Tariff(6, 0, 2.5, 0.1)
SHARE_IN_DOLLARS = Tariff(20, 0.02, 0.3, 0.04)
SHARE_IN_UNKNOWN_CURRENCY = Tariff(30, 0.02, 0.65, 0.04)
SHARE_ABROAD = Tariff(40, 0.02, 1.5, 0.04)
LOCATE_EACH, BORROW_NIGHTLY_PERCENT = 0.05, 0.3


class Allowance(NamedTuple):
    """In the trade's currency."""

    flat: Decimal
    each: Decimal
    of_value: Decimal
    """As a share of the position's value, with the nights that it was held."""
    earned: Decimal
    """The same for swap or funding that was paid to the trader."""
    per_dollar: Decimal

    def on(self, quantity: Decimal, value: Decimal) -> Decimal:
        """Forty dollars is no likely charge on a position of a thousand yen: its prices are more likely in dollars."""
        fixed = self.flat + self.each * quantity
        return min(fixed, max(fixed / self.per_dollar, value / 10)) + self.of_value * value


def allowance(trade: Trade) -> Allowance:
    tariff, nights = _tariff(trade), _nights(trade)
    near_a_dollar = any(code in (trade.currency or "USD") for code in ABOUT_A_DOLLAR)
    scale = 1 if near_a_dollar else PER_DOLLAR.get(trade.currency or "", SMALL_UNITS)
    carry = tariff.nightly_percent * (NIGHTS_IF_UNKNOWN if nights is None else nights) / 100
    earned = carry if nights and not tariff.each else 0  # shares and contracts earn no swap
    of_value = tariff.percent / 100 + carry
    flat = tariff.flat * max(1, sum(map(trade.has_told_net, trade.fills)))  # each such exit was an order of its own
    return Allowance(*map(Decimal, (flat * scale, tariff.each * scale, of_value, earned, scale)))


def _tariff(trade: Trade) -> Tariff:
    traded = trade.instrument
    if traded.option:
        return OPTION
    if traded.future:
        value = abs(trade.entry_price or ZERO) * (trade.multiplier or trade.usual_multiplier or ZERO)
        return MICRO_FUTURE if traded.underlying.startswith("M") and value < 100_000 else FUTURE
    if traded.kind == "forex":
        return FOREX if {traded.underlying[:3], traded.underlying[3:]} <= MAJOR_CURRENCIES else EXOTIC_FOREX
    if traded.kind == "coin" or traded.name in MAJOR_COINS:
        return COIN_IN_STABLECOIN if len(traded.currency or "") > 3 else COIN_IN_CASH
    if traded.kind == "unknown" and not traded.listed and _is_index_or_commodity(traded.underlying):
        return CFD
    return _share_tariff(trade)


def _is_index_or_commodity(name: str) -> bool:
    """As US30, GOLD and CL are."""
    return name in SIZED_BY_BROKER or name in FUTURES or (name[:2].isalpha() and name[-2:].isdigit())


def _share_tariff(trade: Trade) -> Tariff:
    quoted = (trade.instrument.priced_in or "GBX") if trade.instrument.listed else trade.currency
    tariff = {"USD": SHARE_IN_DOLLARS, None: SHARE_IN_UNKNOWN_CURRENCY}.get(quoted, SHARE_ABROAD)
    if trade.direction == "short":
        return tariff._replace(each=LOCATE_EACH, nightly_percent=BORROW_NIGHTLY_PERCENT)
    return tariff


def _nights(trade: Trade) -> int | None:
    """Brokers turn the day at 21:00 or 22:00 UTC, or at midnight on a clock of their own."""
    if trade.opened is None or trade.closed is None:
        return None
    first, last = trade.opened.astimezone(UTC), trade.closed.astimezone(UTC) + timedelta(hours=3)
    nights = (last.date() - first.date()).days
    return nights + WEEKEND if nights > 0 else 0
