"""A plan: if these things hold, do that."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..errors import invalid
from ..row import NUMERIC, WEEKDAYS
from ..trade import DIRECTIONS
from ..words import shortened
from .condition import COMPARE, Condition, Facts, Where, missing, ruled_out

SPELLINGS = {
    "<": ("lt", "below", "under", "less_than"),
    "<=": ("lte", "le", "max", "at_most"),
    ">": ("gt", "above", "over", "greater_than"),
    ">=": ("gte", "ge", "min", "at_least"),
    "=": ("eq", "is", "in", "equals", "=="),
    "!=": ("ne", "not", "not_in"),
}
SIGNS = {word: sign for sign, words in SPELLINGS.items() for word in (sign, *words)}
WRITTEN = re.compile(r"\s*(\w[\w -]*?)\s*(<=|>=|!=|==?|<|>|\s(?:below|under|above|over|is)\s)\s*(\S.*?)\s*", re.I)
ALIASES = {"strategy_name": "strategy", "entry_price": "price", "atr": "atr_d1", "side": "direction", "day": "weekday"}
LABELS = ("symbol", "strategy", "direction", "regime", "session", "agent", "account", "weekday")
NUMBERS = ("price", "atr_d1", "rsi", "bollinger_position", "volatility", "confidence", "hour")
FROM_RECORD = ("drawdown_pct", "consecutive_losses", "consecutive_wins", "trades_today")
CHOICES: dict[str, Mapping[str, str]] = {
    "direction": DIRECTIONS,
    "weekday": {name.lower(): day for day in WEEKDAYS for name in (day, day[:3])},
}
STOPS = {"skip", "stop", "avoid", "pause", "halt", "no", "disable", "block"}
REDUCES = {"reduce", "halve", "half", "decrease"}
FACTORS = ("size_multiplier", "factor", "multiplier", "lot_multiplier", "size_factor")


@dataclass(frozen=True)
class Plan:
    id: str
    path: str
    trigger_type: str
    tests: Where
    action: Mapping[str, str]
    reasoning: str
    priority: float
    created: datetime | None
    expires: datetime | None

    @property
    def text(self) -> str:
        condition = f"If {' and '.join(map(str, self.tests))}" if self.tests else "Always"
        details = ", ".join(f"{name} {value}" for name, value in self.action.items() if name != "type")
        action = f"{self.action['type'].replace('_', ' ')}{f' ({details})' if details else ''}"
        return f"{shortened(condition)}: {shortened(action)}"

    def triggered(self, facts: Facts) -> bool:
        return not missing(self.tests, facts) and not ruled_out(self.tests, facts)


def scope(action: Mapping[str, str]) -> Where:
    """An action may name the trades that it is about: skip_trade, with a strategy or a list of them."""
    named = {name: value for name, value in action.items() if _field(name) in LABELS}
    return read_tests({name: [item.strip() for item in value.split(",")] for name, value in named.items()})


def size_factor(action: Mapping[str, str]) -> float:
    """The share of the size that an action leaves. A plan never adds to it."""
    verb = re.split(r"[\W_]+", action["type"].lower())[0]
    if verb in STOPS and not re.match(r"stop.?(loss|out|order)", action["type"].lower()):
        return 0.0
    if (stated := next((action[name] for name in FACTORS if name in action), None)) is None:
        return 0.5 if verb in REDUCES else 1.0
    if not NUMERIC.fullmatch(stated) or float(stated) < 0 or (verb in REDUCES and float(stated) > 1):
        raise invalid(f"the size factor is {stated[:40]!r}. Give the share of the size to keep, such as 0.5.")
    return min(float(stated), 1.0)


def read_tests(condition: Mapping[str, Any] | Sequence[str]) -> Where:
    """From {"rsi_max": 30}, {"rsi": {"lt": 30}}, {"rsi": "< 30"} or ["rsi < 30"]."""
    if not isinstance(condition, Mapping):
        return tuple(_written(line) for line in condition)
    tests = []
    for key, value in condition.items():
        stem, _, last = (name := key.strip().lower()).rpartition("_")
        first, _, rest = name.partition("_")
        if isinstance(value, Mapping) and value:
            tests += [_test(name, word.lstrip("$"), bound) for word, bound in value.items()]
        elif stem and last in SIGNS:
            tests.append(_test(stem, last, value))
        elif rest and first in ("min", "max"):
            tests.append(_test(rest, first, value))
        elif isinstance(value, str) and re.match(r"\s*([<>=]|!=|(below|under|above|over) +[-\d])", value):
            tests.append(_written(f"{name} {value}"))
        else:
            tests.append(_test(name, "=", value))
    return tuple(tests)


def _field(name: str) -> str:
    name = name.strip().lower().removeprefix("context_")
    return ALIASES.get(name, name)


def _written(line: str) -> Condition:
    if len(line) > 500 or not (found := WRITTEN.fullmatch(line)):
        raise invalid(
            f"the condition {line[:60]!r} cannot be tested. Write it like `price < 95` or `regime = ranging`."
        )
    return _test(found[1], found[2].strip(), [value.strip() for value in found[3].split("|")])


def _test(name: str, word: str, value: Any) -> Condition:
    field, sign = _field(name), SIGNS.get(word.lower())
    items = value if isinstance(value, list) else [value]
    if sign is None or not items or not all(isinstance(item, str | int | float) and item != "" for item in items):
        raise invalid(f'the condition on {name[:40]} cannot be tested. Write it like {{"price": {{"lt": 95}}}}.')
    values = tuple(spelled(item) for item in items)
    numeric = all(NUMERIC.fullmatch(item) for item in values)
    if sign in COMPARE and (len(values) > 1 or field in LABELS):
        raise invalid(f"{field} {sign} {', '.join(values)[:40]} cannot be tested. Compare a number with one bound.")
    if (sign in COMPARE or field in (*NUMBERS, *FROM_RECORD)) and not numeric:
        raise invalid(f"{field} is a number, so {', '.join(values)[:40]!r} cannot be tested. Give a number.")
    first, *others = (_usual(field, item) for item in values)
    return Condition(field, sign, first, tuple(others))


def _usual(field: str, value: str) -> str:
    """A value as facts spell it. One that no fact could ever have is refused."""
    if field == "drawdown_pct":  # replies give it as a fraction, people as a percentage
        if not 0 <= float(value) < 100:
            raise invalid(f"drawdown_pct cannot be {value}. Write 10% as 0.1 or 10.")
        return spelled(float(value) / 100) if float(value) >= 1 else value
    if field in CHOICES:
        if value.lower() not in CHOICES[field]:
            raise invalid(f"{field} cannot be {value[:40]!r}. Use {', '.join(dict.fromkeys(CHOICES[field].values()))}.")
        return CHOICES[field][value.lower()]
    return value.lstrip("$") or value if field == "symbol" else value


def spelled(value: str | float) -> str:
    """A JSON scalar as a page holds it."""
    if isinstance(value, str | bool):
        return " ".join(value.split()) if isinstance(value, str) else str(value).lower()
    return f"{value:.12f}".rstrip("0").rstrip(".")
