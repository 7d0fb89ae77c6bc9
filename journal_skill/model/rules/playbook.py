"""A playbook: what should be true of every trade in a strategy."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple, Protocol

from ..errors import JournalError
from ..names import fold
from ..row import OUTCOME
from .condition import COMPARE, Condition, Facts
from .facts import ALIASES, FACTS, usual_name
from .grammar import CHOICES, SIGN, SIGN_IN_WORDS, parse_condition

BROKE = "broke"
"""The property of a trade that lists the rules that it broke."""
EVERY_STRATEGY = "all"
ANY_SIGN = re.compile(r"[<>=≤≥≠]|!=")
ENDS_IN_NUMBER = re.compile(r"\s[-+$]*[\d.,:]+%?$")
NAME_OF_A_FACT = re.compile("|".join(name for name in FACTS if "_" in name), re.IGNORECASE)
HOW_TO_WRITE = "Write one fact, a sign and a value, like `hour < 11.5` or `session = london`."


class InUse(Protocol):
    """What the journal's trades hold, which tells `Session is London` from `Session is quiet`."""

    def has_property(self, name: str) -> bool: ...

    def has_value(self, condition: Condition) -> bool:
        """Whether a trade has one of its labels or, if it compares, a number to compare."""


class PlaybookRule(NamedTuple):
    text: str
    condition: Condition | None = None
    """None for plain words, which the trader confirms."""
    notice: str = ""
    """Where it may not do what it seems to say."""
    is_recorded: bool = True
    """False for a condition on a property that no trade has. On past trades it is as plain words are."""

    def is_kept(self, facts: Facts) -> bool | None:
        """None where only the trader can tell."""
        if self.condition is None or (fact := facts.get(self.condition.field)) is None:
            return None
        return None if self.condition.test in COMPARE and isinstance(fact, str) else self.condition.holds(fact)


class Playbook(NamedTuple):
    path: str
    strategy: str
    rules: tuple[PlaybookRule, ...]

    @property
    def is_for_all(self) -> bool:
        return fold(self.strategy) == EVERY_STRATEGY


def for_unnamed(playbooks: Sequence[Playbook]) -> str | None:
    """The strategy whose playbook judges a trade that names none, as imported ones do: the only one that has any."""
    named = {fold(book.strategy): book.strategy for book in playbooks if not book.is_for_all}
    return next(iter(named.values())) if len(named) == 1 else None


def of_strategy(playbooks: Sequence[Playbook], strategy: str | None) -> list[Playbook]:
    wanted = fold(strategy or for_unnamed(playbooks) or "")
    return [book for book in playbooks if book.is_for_all or fold(book.strategy) == wanted]


def rule_key(text: str) -> str:
    """Equal for two spellings of one rule."""
    return fold("".join(text.split()).rstrip("."))


def read_rule(line: str, in_use: InUse) -> PlaybookRule:
    text = " ".join(line.split())
    try:
        condition = parse_condition(text.rstrip("."), shorthand=True)
    except JournalError:
        return _as_words(text)
    if condition.field in OUTCOME and SIGN.search(text):
        return _as_words(text, f"{condition.field} is not known before a trade.")
    if condition.field in OUTCOME or not _is_meant(text, condition, in_use):
        return _as_words(text)
    if not condition.is_built_in and not in_use.has_property(condition.field):
        notice = f"`{text}` cannot be checked until a trade has the property {condition.field}.{_suggestion(text)}"
        return PlaybookRule(text, condition, notice, is_recorded=False)
    if _never_held(condition, in_use):
        return PlaybookRule(text, condition, f"No trade has kept `{text}` yet. See that it is spelled as on them.")
    return PlaybookRule(text, condition)


def _is_meant(text: str, condition: Condition, in_use: InUse) -> bool:
    """A sentence can have the shape of a condition. It is one if its value is of the fact's own kind, or if it is
    as terse as no sentence is."""
    if condition.is_built_in and (condition.field in CHOICES or condition.numbers):
        return True
    if in_use.has_value(condition):
        return True
    if not SIGN.search(text) or any(" " in part for part in (condition.field, *condition.values)):
        return False
    if condition.field in FACTS:
        return condition.is_built_in
    return condition.test not in COMPARE or not in_use.has_property(condition.field)


def _never_held(condition: Condition, in_use: InUse) -> bool:
    is_open_label = condition.test == "=" and not condition.numbers and condition.field not in CHOICES
    return is_open_label and in_use.has_property(condition.field) and not in_use.has_value(condition)


def _as_words(text: str, why: str = "") -> PlaybookRule:
    if not why and not _looks_like_a_condition(text):
        return PlaybookRule(text)
    advice = why or f"{HOW_TO_WRITE}{_suggestion(text)}"
    return PlaybookRule(text, None, f"`{text}` is taken as words to confirm, and is not checked. {advice}")


def _looks_like_a_condition(text: str) -> bool:
    if NAME_OF_A_FACT.search(text):
        return True
    is_numeric = ENDS_IN_NUMBER.search(text)
    return bool(_nearest_fact(text) and (ANY_SIGN.search(text) or is_numeric))


def _subject(text: str) -> str:
    """What stands before the sign, as a fact would be spelled."""
    sign = ANY_SIGN.search(text) or SIGN_IN_WORDS.search(text) or ENDS_IN_NUMBER.search(text)
    return usual_name("_".join(text[: sign.start()].split())) if sign else ""


def _nearest_fact(text: str) -> str | None:
    return next(map(usual_name, get_close_matches(_subject(text), (*FACTS, *ALIASES, "quantity"), 1, 0.75)), None)


def _suggestion(text: str) -> str:
    fact = _nearest_fact(text)
    return f" The journal knows {fact}." if fact and fact not in text.lower().split() else ""
