"""Which rules each trade broke, by the facts as they stood before its entry and by the trader's own word."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...model.rules.condition import COMPARE, Condition, Where
from ...model.rules.playbook import BROKE, Playbook, PlaybookRule, for_unnamed, rule_key
from ..facts import before_entries, meeting, verdicts
from ..table.labels import Mask
from ..table.record import Record
from ..table.trades import Trades

KEPT, ANY_BROKEN, UNSURE = "(kept every rule)", "(broke any rule)", "(broke none, some not known)"
NOTHING_BROKEN = ("none", "nothing")


class Judged(NamedTuple):
    broken: dict[str, Mask]
    """By each rule that some trade broke, as its playbook spells it."""
    broke_any: Mask
    covered: Mask
    """By a playbook."""
    unknown: Mask
    """Lacks the fact of one of its rules, which is then neither kept nor broken."""

    def overall(self) -> dict[str, Mask]:
        """No trade is in two of these."""
        clean = self.covered & ~self.broke_any
        return {ANY_BROKEN: self.broke_any, KEPT: clean & ~self.unknown, UNSURE: clean & self.unknown}

    def meeting(self, condition: Condition) -> Mask:
        """A filter on `broke`."""
        wanted, met = set(map(rule_key, condition.values)), np.zeros(len(self.covered), bool)
        for name, mask in (self.broken | self.overall()).items():
            met |= mask & (rule_key(name) in wanted)
        return met if condition.test == "=" else ~met


class Verdict(NamedTuple):
    """Of one rule, on some trades."""

    rule: PlaybookRule
    applies: Mask
    known: Mask
    """Whether it was checked, as plain words never are."""
    kept: Mask


def rule_verdicts(trades: Trades, playbooks: Sequence[Playbook], record: Record) -> Iterator[Verdict]:
    """`record` is the one that the trades are part of, before any filter."""
    history, none = before_entries(record, trades), np.zeros(len(trades), bool)
    for book in playbooks:
        own = _covered(trades, book, for_unnamed(playbooks))
        for rule in book.rules:
            if rule.condition and rule.is_recorded and own.any():
                yield Verdict(rule, own, *verdicts(trades, rule.condition, history))
            else:
                yield Verdict(rule, own, none, none)


def judged(trades: Trades, playbooks: Sequence[Playbook], record: Record) -> Judged:
    covered, unknown = np.zeros((2, len(trades)), bool)
    found: list[tuple[str, Mask]] = []
    for rule, applies, known, kept in rule_verdicts(trades, playbooks, record):
        covered |= applies
        if rule.condition and rule.is_recorded:
            unknown |= applies & ~known
        found.append((rule.text, applies & known & ~kept))
    broken = _by_rule([*found, *_admitted(trades)])
    return Judged(broken, np.logical_or.reduce([np.zeros(len(trades), bool), *broken.values()]), covered, unknown)


def _covered(trades: Trades, book: Playbook, unnamed: str | None) -> Mask:
    if book.is_for_all:
        return np.ones(len(trades), bool)
    return trades.strategy.matches(book.strategy) | (~trades.strategy.known & (unnamed is not None))


def _admitted(trades: Trades) -> list[tuple[str, Mask]]:
    """Of open trades too, whose `broke` is otherwise hidden with their outcome."""
    listed = Trades(trades.columns, trades.slots).labels(BROKE).members()
    return [(text, mask) for text, mask in listed.items() if rule_key(text) not in NOTHING_BROKEN]


def _by_rule(found: list[tuple[str, Mask]]) -> dict[str, Mask]:
    """Under the first spelling of each."""
    spelled: dict[str, str] = {}
    merged: dict[str, Mask] = {}
    for text, mask in found:
        name = spelled.setdefault(rule_key(text), text)
        merged[name] = merged.get(name, mask) | mask
    return {name: mask for name, mask in merged.items() if mask.any()}


class Ban(NamedTuple):
    """A plan or an adjustment that skips some trades."""

    text: str
    where: Where
    in_force: Callable[[float], bool]


def taken_despite(trades: Trades, bans: Sequence[Ban], record: Record) -> dict[str, Mask]:
    """By each ban that some trade went against, though it was in force at the entry."""
    entries = trades.began.tolist()
    found = [
        (ban.text, meeting(trades, ban.where, record, as_rule=True) & np.array([*map(ban.in_force, entries)], bool))
        for ban in bans
    ]
    return _by_rule(found)


class OnTrades(NamedTuple):
    """`InUse`, of these trades."""

    trades: Trades

    def has_property(self, name: str) -> bool:
        return name in ("tags", "quantity") or bool(self.trades.labels(name).known.any()) or self._has_number(name)

    def has_value(self, condition: Condition) -> bool:
        if condition.test in COMPARE:
            return condition.field == "quantity" or self._has_number(condition.field)
        equal = condition._replace(test="=")
        return self.trades.memo(("has value", equal), lambda: bool(meeting(self.trades, (equal,)).any()))

    def _has_number(self, name: str) -> bool:
        return not np.isnan(self.trades.numbers(name)).all()
