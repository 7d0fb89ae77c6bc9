"""What to change, piece by piece, so that each piece can lead to its trades and to a rule."""

from typing import TypedDict

from ...analytics.patterns.arithmetic import Sums
from ...analytics.patterns.biases import biases
from ...analytics.patterns.changes import Habit, Remedy, habits, title
from ...analytics.patterns.exit_habits import exit_lessons
from ...analytics.patterns.findings import LEAST_TRADES, Finding, patterns
from ...analytics.patterns.heuristics import hints
from ...analytics.table.record import Record
from ...model.rules.condition import describe
from ..arguments import Account, AsOf
from ..context import Context
from ..registry import operation
from ..summaries import sums
from .patterns import ShownFinding, shown_finding


class ShownCondition(TypedDict):
    fact: str
    test: str
    value: str


class RuleToTry(TypedDict):
    conditions: list[ShownCondition]
    size_factor: float
    max_loss: float | None


class ShownHabit(TypedDict):
    name: str
    """For list_trades, by habit_found."""
    evidence: str
    advice: str
    cost: dict[str, float | None]
    trades: int
    rule: RuleToTry | None


class NotFound(TypedDict):
    name: str
    evidence: str


class Pattern(ShownFinding):
    name: str
    """For list_trades, by pattern_found."""
    rule: RuleToTry


class Habits(TypedDict):
    summary: list[str]
    habits: list[ShownHabit]
    not_found: list[NotFound]
    patterns: list[Pattern]
    groups_tried: int
    exits: list[str]
    tentative: list[str]


@operation(mcp=False)
def get_habits(ctx: Context, account: Account = None, as_of: AsOf = None) -> Habits:
    """Where the money went, as find_patterns tells it, the costliest habit first, and the patterns. list_trades gives
    the trades of one with
    by habit_found or pattern_found, and its rule is for what_if."""
    record = ctx.record(account, as_of)
    found = patterns(record.evidence)
    absent = (bias for bias in biases(record.closed) if not bias.detected)
    return {
        "summary": _summary(record),
        "habits": [_habit(habit) for habit in habits(record)],
        "not_found": [{"name": title(bias.bias), "evidence": bias.evidence} for bias in absent],
        "patterns": [_pattern(record, finding) for finding in found.findings],
        "groups_tried": found.tried,
        "exits": exit_lessons(record.closed, ctx.prices_if_any(as_of)),
        "tentative": [hint.text for hint in hints(record)],
    }


def _summary(record: Record) -> list[str]:
    if len(record.closed) < LEAST_TRADES:
        return [f"It takes {LEAST_TRADES} closed trades to tell, and there are {len(record.closed)}."]
    totals = Sums(record)
    return [totals.overall(), totals.luck(), *totals.concentration()]


def _habit(habit: Habit) -> ShownHabit:
    return {
        "name": habit.name,
        "evidence": habit.evidence,
        "advice": habit.advice,
        "cost": sums(habit.cost),
        "trades": len(habit.trades),
        "rule": _rule(habit.remedy) if habit.remedy else None,
    }


def _pattern(record: Record, finding: Finding) -> Pattern:
    shown = shown_finding(record.evidence, finding)
    return {**shown, "name": describe(finding.where), "rule": _rule(Remedy(finding.where))}


def _rule(remedy: Remedy) -> RuleToTry:
    return {
        "conditions": [{"fact": each.field, "test": each.test, "value": each.written} for each in remedy.where],
        "size_factor": remedy.size_factor,
        "max_loss": remedy.max_loss,
    }
