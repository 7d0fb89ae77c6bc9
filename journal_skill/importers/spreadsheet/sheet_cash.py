"""A column of what each row paid or brought in. It shows the size of a contract, and fees that have no column."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ...model.errors import JournalError
from ...model.fill import ZERO
from ...model.instruments.instrument import HUNDRED, ONE, instrument
from ...model.statement import Execution
from ...model.values import tidy
from . import headings
from .questions import listed
from .sheet_columns import RESULTS, Columns, Numbers
from .sheet_instruments import quoted_in

CASH = re.compile(r"amount|proceeds|total|value|cost|notional|consideration|cash|^net$|^ntl$|betrag|importe|montant")
NO_CASH = re.compile(
    r"balance|cum|running|outstanding|qty|quantity|shares|fee|comm|basis|market|current|tax|risk|point|"
    r"avg|average|unit|portfolio|account|position"
)
AFTER_FEES = re.compile(r"^(net|total$)|amount|proceeds")
"""Of a bare heading. A Cost, a Value or a Cash may as well be of what is held."""
MAY_BE_MONEY = re.compile("amount|size|volume")
NEARLY = Decimal("0.05")
ROUNDING = Decimal("0.011")
MOST_COSTS, MOST_FLAT_FEE = Decimal("0.05"), Decimal(10)


class _Paid(NamedTuple):
    """One fill beside its cash."""

    execution: Execution
    cash: Decimal
    multiplier: Decimal
    """The one that comes nearest to the cash."""

    @property
    def gross(self) -> Decimal:
        return self.execution.fill.quantity * abs(self.execution.fill.price) * self.multiplier

    @property
    def costs(self) -> Decimal:
        """If the cash is after them."""
        return self.cash - self.gross if self.execution.fill.side == "buy" else self.gross - self.cash

    @property
    def unread_costs(self) -> Decimal:
        return self.costs - (self.execution.fill.fees or ZERO)

    @property
    def fits(self) -> bool:
        room = self.gross * MOST_COSTS + min(MOST_FLAT_FEE, self.gross / 2) + ROUNDING
        return min(abs(self.costs), abs(self.unread_costs)) <= room


def is_cash(columns: Columns, at: int) -> bool:
    return bool(CASH.search(columns.key(at))) and not NO_CASH.search(columns.key(at))


def settled(columns: Columns, executions: list[Execution]) -> list[Execution]:
    """There is one execution for each row."""
    if role := next((role for role in ("cash", "value") if role in columns.roles), None):
        columns.cash_fits = True
        found = _beside(executions, columns.numbers(role), after_fees=role == "cash")
        return [_as_paid(paid, role) if paid else fill for paid, fill in zip(found, executions, strict=True)]
    candidates = {at: _beside(executions, amounts) for at, amounts in _amounts(columns).items()}
    if not candidates:
        return executions
    at = max(candidates, key=lambda at: (_share_that_fits(candidates[at]), _shows_fees(columns, at, candidates[at])))
    if _asks(columns, at, candidates[at]) or _share_that_fits(candidates[at]) < 1:
        return executions
    columns.cash_fits, with_fees = True, _shows_fees(columns, at, candidates[at])
    if with_fees:
        columns.statement.notes.append(f"The fees are what {columns.label(at)} leaves of quantity × price.")
    rows = zip(candidates[at], executions, columns.currencies_at(at), strict=True)
    return [
        replace(_completed(paid, with_fees), currency=fill.currency or currency or quoted_in(fill.symbol))
        if paid
        else fill
        for paid, fill, currency in rows
    ]


def _amounts(columns: Columns) -> dict[int, Numbers]:
    found = {}
    for at in columns.unread:
        try:
            if is_cash(columns, at) and any(amounts := columns.table.numbers(at)):
                found[at] = amounts
        except JournalError:  # it is the user's own, and may hold anything
            continue
    return found


def _beside(executions: list[Execution], amounts: Numbers, *, after_fees: bool = False) -> list[_Paid | None]:
    """None where there is nothing to compare: a future is not paid for, and an expiry has no price."""
    found: list[_Paid | None] = []
    for execution, amount in zip(executions, amounts, strict=True):
        known = instrument(execution.symbol, execution.multiplier)
        if not amount or execution.removal or (known.kind == "future" and not after_fees):
            found.append(None)
            continue
        is_settled = known.point_value and (known.stated or known.kind != "share")
        sizes = [known.point_value] if is_settled and known.point_value else [ONE, HUNDRED]
        options = [_Paid(execution, abs(amount), size) for size in sizes]
        found.append(next((paid for paid in options if paid.fits), options[0]))
    return found


def _share_that_fits(rows: list[_Paid | None]) -> float:
    fits = [paid.fits for paid in rows if paid]
    return sum(fits) / len(fits) if fits else 0


def _shows_fees(columns: Columns, at: int, rows: list[_Paid | None]) -> bool:
    """Costs only ever go one way. Amounts that were rounded go both, or have no cents."""
    if not _is_after_fees(columns, at):
        return False
    unread = [paid.unread_costs for paid in rows if paid and not (paid.execution.base_fee or paid.execution.other_fee)]
    rounded = all(paid.cash % 1 == 0 for paid in rows if paid) and any(paid.gross % 1 for paid in rows if paid)
    more, less = sum(cost > ROUNDING for cost in unread), sum(cost < -ROUNDING for cost in unread)
    return more > 10 * less and not rounded


def _is_after_fees(columns: Columns, at: int) -> bool:
    return bool(AFTER_FEES.search(headings.bare(columns.label(at)))) and "gross" not in columns.key(at)


def _asks(columns: Columns, at: int, rows: list[_Paid | None]) -> bool:
    """Cash that the price and the quantity do not give is in another currency, or shows one of them to be misread."""
    lines = zip(columns.table.rows, rows, columns.currencies_at(at), strict=True)
    compared = [(row.number, paid, currency) for row, paid, currency in lines if paid]
    odd = [number for number, paid, _ in compared if not paid.fits]
    foreign = [number for number, paid, name in compared if name and paid.execution.currency not in (None, name)]
    if columns.all_at(*RESULTS) or not (foreign or (odd and _is_meant_to_fit(columns, at, rows))):
        return False
    role, what = ("cash", "after fees") if _is_after_fees(columns, at) else ("value", "before fees")
    columns.ask(
        f"In {listed(odd or foreign)}, {columns.label(at)!r} is not the quantity times the price. Correct them, unless "
        f"it is what was really paid {what}, as in another currency.",
        {columns.label(at): role},
    )
    return True


def _is_meant_to_fit(columns: Columns, at: int, rows: list[_Paid | None]) -> bool:
    """A Total may be a running one. An option's price may be for the contract, and not for a share."""
    if any(paid and not paid.fits and paid._replace(multiplier=ONE).fits for paid in rows):
        return True
    if headings.bare(columns.label(at)) == "total" and not any(columns.currencies_at(at)):
        return _share_that_fits(rows) > 1 / 2
    return _is_after_fees(columns, at)


def _completed(paid: _Paid, with_fees: bool) -> Execution:
    execution = paid.execution
    if paid.multiplier != instrument(execution.symbol, execution.multiplier).point_value:
        execution = replace(execution, multiplier=paid.multiplier)
    if with_fees and abs(paid.unread_costs) > ROUNDING / 2 and not (execution.base_fee or execution.other_fee):
        execution = replace(execution, fill=replace(execution.fill, fees=tidy(paid.costs)))
    return execution


def _as_paid(paid: _Paid, role: str) -> Execution:
    """The user has said that this is the money, so the fees or else the price give way."""
    if role == "cash" and paid.fits:
        return _completed(paid, with_fees=True)
    execution = _completed(paid, with_fees=False)
    fill, fees = execution.fill, (execution.fill.fees or ZERO) if role == "cash" else ZERO
    gross = paid.cash - fees if fill.side == "buy" else paid.cash + fees
    if abs(gross - paid.gross) < ROUNDING / 2:
        return execution
    return replace(execution, fill=replace(fill, price=tidy(gross / fill.quantity / paid.multiplier, 12)))


def sizes_of_trades(columns: Columns, symbols: list[str], multipliers: Numbers) -> Numbers:
    """A size that is money becomes the quantity that it bought. Where a point's value is unknown, that is of units."""
    _tell_money_from_size(columns, symbols)
    money = next((role for role in ("value", "cash") if role in columns.roles), None)
    if money is None or "quantity" in columns.roles:
        return columns.quantities()
    entries = columns.numbers("entry_price" if "entry_price" in columns.roles else "buy_price")
    sizes: Numbers = []
    for n, (amount, entry) in enumerate(zip(columns.numbers(money), entries, strict=True)):
        multipliers[n] = point = multipliers[n] or instrument(symbols[n]).point_value_at(entry) or Decimal(1)
        sizes.append(tidy(abs(amount) / entry / point, 10) if amount and entry else None)
    return sizes


def _tell_money_from_size(columns: Columns, symbols: list[str]) -> None:
    """By the results: 1,000 that made 100 on a rise of a tenth is money."""
    result = next((role for role in RESULTS if role in columns.roles), None)
    at = columns.at("quantity")
    if not result or at is None or at in columns.said.columns or not MAY_BE_MONEY.search(columns.key(at)):
        return
    rows = zip(symbols, columns.quantities(), *map(columns.numbers, ("entry_price", "exit_price", result)), strict=True)
    votes = []
    for symbol, size, entry, exit, made in rows:
        if size and entry and exit and made and entry != exit and instrument(symbol).kind != "forex":
            as_size = abs(size * (exit - entry) / made)
            votes.append(abs(as_size / entry - 1) < NEARLY <= abs(as_size - 1))
    if 2 * sum(votes) > len(votes):
        columns.statement.notes.append(f"By the results, {columns.label(at)} is money. Quantities were worked out.")
        columns.rename("quantity", "value")
