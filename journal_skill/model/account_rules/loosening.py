"""Whether a change loosens a limit, or what a limit is measured from. Each finding names the change."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from decimal import Decimal
from typing import NamedTuple

from ..account import Account
from ..settings import Limits, Settings
from ..trading_day import DayStart
from .rules import CAPS, DRAWDOWN_TYPES, AccountRules

FILLED_ONCE = ("currency", "timezone", "starting_equity")


class Terms(NamedTuple):
    """An account's page, and the settings that stand in for what it leaves blank."""

    account: Account
    settings: Settings


class Leeway(NamedTuple):
    """What the pages alone do not show."""

    has_trades: bool
    start_in_settings: float | None
    """Where the account has been going by the figure there."""
    hides_todays_loss: bool
    """Whether the new start of the day would take a loss out of today."""
    by_import: bool
    """A broker's file may correct the opening balance of an account that has no rules."""


def loosened_settings(before: Settings, after: Settings) -> Iterator[str]:
    yield from _raised_limits(before.limits, after.limits)
    for name in FILLED_ONCE:
        if getattr(before, name) not in (None, getattr(after, name)):
            yield _change(name, getattr(before, name), getattr(after, name))
    yield from (name for name in {*before.other, *after.other} if before.other.get(name) != after.other.get(name))


def loosened_account(before: Terms, after: Terms, leeway: Leeway) -> Iterator[str]:
    old, new = before.account, after.account
    yield from _raised_limits(old.rules.over(before.settings.limits), new.rules.over(after.settings.limits))
    yield from _loosened_rules(old.rules, new.rules, leeway)
    yield from _moved_start(old, new, leeway)
    yield from _moved_day(before, after, leeway)
    was, now = (terms.account.currency or terms.settings.base_currency for terms in (before, after))
    is_settled = bool(old.currency or leeway.has_trades) if old.rules else bool(old.currency and old.starting_equity)
    if was != now and is_settled and (old.rules or not leeway.by_import):
        yield _change("currency", was, now)
    if old.rules and (new.fee_per_contract or 0) < (old.fee_per_contract or 0):
        yield _change("fee_per_contract", old.fee_per_contract, new.fee_per_contract)
    if _resets(old) != _resets(new):
        yield "a reset, which puts the balance and the floor back"


def _raised_limits(before: Limits, after: Limits) -> Iterator[str]:
    for name, limit in asdict(before).items():
        if _is_raised(limit, getattr(after, name)):
            yield _change(name, limit, getattr(after, name))


def _loosened_rules(old: AccountRules, new: AccountRules, leeway: Leeway) -> Iterator[str]:
    for name in CAPS:
        was, now = getattr(old, name), getattr(new, name)
        if name != "drawdown_locks_at" and _is_raised(was, now):
            yield _change(name, was, now)
    if old.max_drawdown and new.max_drawdown:
        if old.floor_type != "static" and _is_raised(new.drawdown_locks_at, old.drawdown_locks_at):
            yield _change("drawdown_locks_at", old.drawdown_locks_at, new.drawdown_locks_at)
        gentler = DRAWDOWN_TYPES.index(new.floor_type) < DRAWDOWN_TYPES.index(old.floor_type)
        if gentler and (old.drawdown_type or leeway.has_trades):
            yield _change("drawdown_type", old.floor_type, new.floor_type)
    yield from (f"a rule that waits to be mended ({why})" for why in old.unread if why not in new.unread)


def _moved_start(old: Account, new: Account, leeway: Leeway) -> Iterator[str]:
    """A lower one takes a floor down with it, and a higher one raises every limit that is a percentage."""
    was, now = old.starting_equity, new.starting_equity
    if was == now or (leeway.by_import and not (old.rules and was)):
        return
    if was and (old.rules or now is None or now > was):
        yield _change("starting_equity", was, now)
    elif not was and now and leeway.start_in_settings and now > leeway.start_in_settings:
        yield _change("starting_equity", leeway.start_in_settings, now)


def _moved_day(before: Terms, after: Terms, leeway: Leeway) -> Iterator[str]:
    was, now = before.account.day_starts, after.account.day_starts
    is_measured = bool(before.account.rules) and leeway.has_trades
    follows_the_settings = was is None or was.zone is before.settings.zone
    if follows_the_settings and before.settings.zone != after.settings.zone:
        if is_measured and (was is None or was != now):
            yield _change("the time zone of its day", before.settings.zone, after.settings.zone)
    elif was != now and (was or is_measured or leeway.hides_todays_loss):
        yield _change("day_starts", was, now)


def _resets(account: Account) -> list[float]:
    return sorted(transfer.time.timestamp() for transfer in account.transfers if transfer.kind == "reset")


def _is_raised(before: float | Decimal | None, after: float | Decimal | None) -> bool:
    """None is no limit at all."""
    return float(after or math.inf) > float(before or math.inf)


def _change(name: str, before: object, after: object) -> str:
    return f"{name} from {_shown(before)} to {_shown(after)}"


def _shown(value: object) -> str:
    if isinstance(value, DayStart):
        return f"{value.at:%H:%M} {value.zone}"
    return "none" if value is None else f"{float(value):.12g}" if isinstance(value, float | Decimal) else str(value)
