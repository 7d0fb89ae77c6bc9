"""What changes a holding without a trade: expiries, splits, changes of ticker, transfers and cancellations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ...model.fill import ZERO, Fill
from ...model.instruments.options import coded_option
from ...model.statement import Execution, Skipped
from ...model.values import tidy
from .fills import CUSIP, TRADING, execution, side_of
from .lines import Line

NAME_IN_COMMON = 10
"""The letters with which two descriptions of one company begin alike."""


def without_cancelled(lines: Sequence[Line], skipped: list[Skipped]) -> list[Line]:
    """A cancellation leaves with its trade. If that is in an earlier file, it is the opposite trade."""
    void: set[int] = set()
    for cancel in (line for line in lines if line.meaning == "cancel"):
        undone = cancel.account, cancel.symbol, abs(cancel.quantity), -(cancel.amount or ZERO)
        trades = (line for line in lines if line.meaning in TRADING and line.row.number not in void)
        if trade := next((t for t in trades if (t.account, t.symbol, abs(t.quantity), t.amount) == undone), None):
            void |= {cancel.row.number, trade.row.number}
        else:
            cancel.meaning, cancel.fees = "sell to close" if (cancel.amount or 0) > 0 else "buy to close", -cancel.fees
    skipped += [Skipped(number, "the trade was cancelled") for number in void]
    return [line for line in lines if line.row.number not in void]


def removals(lines: Sequence[Line]) -> Iterator[Execution]:
    """An option that is settled in cash may have one row for the cash, and another for the contracts."""
    for group in _by_day(lines, "removal"):
        settled = [line for line in group if line.amount and line.amount + line.fees]
        if settled and _size(settled) * 2 == _size(group):
            group = [replace(_summed(group), quantity=_summed(settled).quantity)]
        for line in group:
            cash = line.amount + line.fees if line.amount else ZERO
            signed = replace(line, quantity=line.quantity.copy_sign(-cash)) if cash else line
            yield replace(_event(signed, tidy(abs(cash / line.quantity) / line.point_value)), removal=True)


def splits(lines: Sequence[Line]) -> Iterator[Execution]:
    netted = map(_summed, _by_day(lines, "split"))
    return (replace(_event(line), split=True) for line in netted if line.quantity)


def transfers_in_kind(lines: Sequence[Line]) -> Iterator[Execution]:
    """A move between the cash and margin sides of one account nets to nothing."""
    netted = map(_summed, _by_day(lines, "in kind"))
    return (replace(_event(line), in_kind=True) for line in netted if line.quantity)


def exchanges(lines: Sequence[Line]) -> tuple[list[Execution], list[Line]]:
    """The halves that pair, and what is left as lines of other meanings."""
    days: dict[object, list[Line]] = defaultdict(list)
    for group in _by_day(lines, "exchange"):
        parts = [line for line in group if line.quantity <= 0], [line for line in group if line.quantity > 0]
        days[group[0].account, group[0].time.date()] += map(_summed, filter(None, parts))
    paired, left = [], []
    for halves in days.values():
        for one, other in _pairs(halves):
            halves = [line for line in halves if line is not one and line is not other]
            old, new = _with_ticker(one, other, lines), _with_ticker(other, one, lines)
            time = max(old.time, new.time)
            for half, symbol in ((old, new.symbol), (new, old.symbol)):
                paired.append(replace(_event(replace(half, time=time)), exchanged_for=symbol))
            cash = (old.amount or ZERO) + (new.amount or ZERO)
            left += [replace(new, meaning="proceeds", amount=cash, time=time)] if cash else []
        left += [_alone(_with_ticker(line, None, lines)) for line in halves]
    return paired, left


def _alone(half: Line) -> Line:
    if not half.quantity:
        return replace(half, meaning="proceeds")
    if half.amount and half.amount * half.quantity < 0:
        return replace(half, meaning="sell to close" if half.quantity < 0 else "buy", price=None)
    return replace(half, meaning="split" if "split" in half.action.lower() else "in kind")


def _pairs(halves: list[Line]) -> Iterator[tuple[Line, Line]]:
    """The likeliest first."""
    possible = [(a, b) for a in halves if a.quantity < 0 for b in halves if b.quantity > 0 and _kind(a) == _kind(b)]
    taken: set[int] = set()
    for one, other in sorted(possible, key=lambda pair: _distance(*pair)):
        if taken.isdisjoint((id(one), id(other))):
            taken |= {id(one), id(other)}
            yield one, other


def _kind(line: Line) -> object:
    option = coded_option(line.symbol)
    return line.action.lower().split()[:1], option and (option.expiry, option.right)


def _distance(one: Line, other: Line) -> tuple[object, ...]:
    """An option keeps its strike, or else the value of all that it would deliver."""
    a, b = coded_option(one.symbol), coded_option(other.symbol)
    strikes = min(abs(a.strike - b.strike), abs(a.strike * one.quantity + b.strike * other.quantity)) if a and b else 0
    alike = _same_company(one, other) and not a
    same_size = one.quantity + other.quantity == 0
    return one.symbol != other.symbol, strikes, not alike, not same_size, abs(one.row.number - other.row.number)


def _with_ticker(half: Line, other: Line | None, lines: Sequence[Line]) -> Line:
    """Shares that have lost their ticker are listed by their CUSIP, though they were traded under it."""
    if not CUSIP.fullmatch(half.symbol):
        return half
    traded = [line for line in lines if line.meaning in TRADING and not coded_option(line.symbol)]
    if any(line.symbol == half.symbol for line in traded):
        return half
    namesakes = {line.symbol for line in traded if line.time <= half.time and _same_company(line, half)}
    if len(namesakes) == 1 and not CUSIP.fullmatch(ticker := namesakes.pop()):
        return replace(half, symbol=ticker)
    return replace(half, symbol=other.symbol) if other and "split" in half.action.lower() else half


def _same_company(one: Line, other: Line) -> bool:
    return bool(one.description) and one.description[:NAME_IN_COMMON] == other.description[:NAME_IN_COMMON]


def _by_day(lines: Sequence[Line], meaning: str) -> list[list[Line]]:
    groups: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        if line.meaning == meaning:
            groups[line.account, line.symbol, line.time.date()].append(line)
    return list(groups.values())


def _size(lines: list[Line]) -> Decimal:
    return sum((abs(line.quantity) for line in lines), ZERO)


def _summed(group: list[Line]) -> Line:
    return replace(
        group[-1],
        quantity=sum((line.quantity for line in group), ZERO),
        amount=sum((line.amount or ZERO for line in group), ZERO),
        fees=sum((line.fees for line in group), ZERO),
    )


def _event(line: Line, price: Decimal = ZERO) -> Execution:
    return execution(line, Fill(line.time, side_of(line), abs(line.quantity), price, line.fees))
