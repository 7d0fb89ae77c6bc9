"""An account's rules, as its page states them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from difflib import get_close_matches
from typing import Literal, get_args

from ..errors import JournalError, invalid
from ..settings import Limits
from ..values import Value, parse_number

DrawdownType = Literal["static", "end_of_day", "trailing"]
DRAWDOWN_TYPES: tuple[DrawdownType, ...] = get_args(DrawdownType)
"""From the loosest to the strictest."""
JOURNAL_LIMITS = tuple(limit.name for limit in fields(Limits))
CAPS = ("max_daily_loss", "max_drawdown", "drawdown_locks_at", "consistency_pct", "max_quantity")
NUMBERS = (*CAPS, "profit_target")
RULE_NAMES = (*NUMBERS, "drawdown_type", *JOURNAL_LIMITS)
OTHER_NAMES = ("type", "account", "currency", "starting_equity", "day_starts", "fee_per_contract")
LIKE_A_RULE = re.compile(r"draw_?down|daily_?loss|loss_?limit|max_?(loss|contracts|lots|dd)|consistency")


@dataclass(frozen=True, slots=True)
class AccountRules:
    """Money is in the account's currency. None is a rule that the account does not have."""

    max_daily_loss: Decimal | None = None
    max_drawdown: Decimal | None = None
    drawdown_type: DrawdownType | None = None
    drawdown_locks_at: Decimal | None = None
    """The balance at which the floor stops rising."""
    profit_target: Decimal | None = None
    consistency_pct: Decimal | None = None
    """The most that the best day may be of the profit."""
    max_quantity: Decimal | None = None
    """Held at once."""
    own_limits: tuple[tuple[str, float], ...] = ()
    """Those of the journal's limits that the account sets for itself."""
    unread: tuple[str, ...] = ()
    """A sentence for each thing on the page that is meant as a rule, and cannot be read as one."""

    def __bool__(self) -> bool:
        return self != NO_RULES

    @property
    def floor_type(self) -> DrawdownType:
        """The strictest, until the trader says."""
        return self.drawdown_type or "trailing"

    def over(self, journals: Limits) -> Limits:
        return replace(journals, **dict(self.own_limits)) if self.own_limits else journals


NO_RULES = AccountRules()


def read_rules(properties: Mapping[str, Value]) -> AccountRules:
    """One that cannot be read does not take the others with it."""
    numbers: dict[str, Decimal] = {}
    kind, unread = None, []
    for written, value in properties.items():
        name, text = written.lower(), value if isinstance(value, str) else ", ".join(value)
        try:
            if text and name == "drawdown_type":
                kind = _drawdown_type(text)
            elif text and name in RULE_NAMES:
                numbers[name] = _positive(text, name)
            elif text and name not in OTHER_NAMES:
                _refuse_misspelt(written, text)
        except JournalError as error:
            unread.append(error.message)
    own = tuple((name, float(numbers.pop(name))) for name in JOURNAL_LIMITS if name in numbers)
    return AccountRules(**numbers, drawdown_type=kind, own_limits=own, unread=tuple(unread))


def contradictions(rules: AccountRules, start: Decimal | None) -> Iterator[str]:
    """Each says what to give. `start` is the balance that the rules are measured from."""
    if rules.consistency_pct is not None and not 1 < rules.consistency_pct <= 100:
        yield f"consistency_pct is {rules.consistency_pct:f}. Give a percentage up to 100, such as 50."
    if rules.max_drawdown is not None:
        yield from _of_the_floor(rules, rules.max_drawdown, start)
    elif rules.drawdown_type or rules.drawdown_locks_at:
        named = "drawdown_type" if rules.drawdown_type else "drawdown_locks_at"
        yield f"{named} describes a floor, and there is none. Give max_drawdown, such as 2000."
    if start and rules.max_daily_loss and rules.max_daily_loss >= start:
        yield f"max_daily_loss ({rules.max_daily_loss:f}) is all of starting_equity ({start:f}). Give a smaller one."


def daily_loss_above_drawdown(rules: AccountRules) -> str | None:
    """Both can be obeyed, but they have most likely been swapped."""
    if not (rules.max_daily_loss and rules.max_drawdown and rules.max_daily_loss > rules.max_drawdown):
        return None
    return (
        f"max_daily_loss ({rules.max_daily_loss:f}) is more than max_drawdown ({rules.max_drawdown:f}), so the floor "
        f"comes first. Give a max_daily_loss of at most {rules.max_drawdown:f}, if the two were not swapped."
    )


def _of_the_floor(rules: AccountRules, drawdown: Decimal, start: Decimal | None) -> Iterator[str]:
    lock = rules.drawdown_locks_at
    if start is None:
        yield "max_drawdown has no balance to be measured from. Give starting_equity, such as 50000."
    elif 0 < start <= drawdown:
        yield f"max_drawdown ({drawdown:f}) is all of starting_equity ({start:f}). Give the most that may be lost."
    elif lock and lock < start - drawdown:
        yield (
            f"drawdown_locks_at ({lock:f}) is below the first floor, {start - drawdown:f}. Give the balance at which "
            f"the floor stops rising, such as {start:f}."
        )
    if lock and rules.drawdown_type == "static":
        yield "A static floor never rises, so it has no drawdown_locks_at. Give drawdown_type end_of_day or trailing."


def _drawdown_type(text: str) -> DrawdownType:
    for kind in DRAWDOWN_TYPES:
        if kind == _as_name(text):
            return kind
    raise invalid(f"drawdown_type is {text[:40]!r}. Write static, end_of_day or trailing.")


def _positive(text: str, name: str) -> Decimal:
    if (number := parse_number(text, name)) <= 0:
        raise invalid(f"{name} must be above zero, and is {text}.")
    return number


def _refuse_misspelt(written: str, text: str) -> None:
    """The trader's own properties are welcome, unless one looks like a rule that would then be ignored."""
    name, known = _as_name(written), (*RULE_NAMES, *OTHER_NAMES[3:])
    close = get_close_matches(name, known, 1, 0.85)
    if not close and LIKE_A_RULE.search(name) and re.fullmatch(r"\W*[\d,. ]+\w{0,3}%?", text):
        close = get_close_matches(name, known, 1, 0)
    if close:
        raise invalid(f"{written[:60]} is not a rule. Write {close[0]}, or give it a name that is unlike one.")


def _as_name(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())
