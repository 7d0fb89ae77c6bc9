"""Reading conditions. Plans, adjustments and filters all state them this way."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from ..errors import JournalError, invalid
from ..trade import DIRECTIONS
from ..trading_day import WEEKDAYS
from ..values import parse_number
from .condition import COMPARE, Condition, Where
from .facts import FACTS, LABEL_FACTS, MAY_BE_OWN, usual_name

SPELLINGS = {
    "<": ("lt", "below", "under", "less_than"),
    "<=": ("lte", "le", "max", "at_most"),
    ">": ("gt", "above", "over", "greater_than"),
    ">=": ("gte", "ge", "min", "at_least"),
    "=": ("eq", "is", "in", "equals", "=="),
    "!=": ("ne", "not", "not_in", "is not"),
}
SIGNS = {word: sign for sign, words in SPELLINGS.items() for word in (sign, *words)}
SIGN = re.compile(r"(?<!\\)(<=|>=|==?|<|>)|!=")
SIGN_IN_WORDS = re.compile(r"(?<=\s)(below|under|above|over|is not|is)(?=\s)", re.IGNORECASE)
STARTS_WITH_SIGN = re.compile(r"\s*([<>=]|!=|(below|under|above|over) +[-\d])")
OR = re.compile(r"(?<!\\)\|")
CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")
LISTED = re.compile(r" *, *(?:or +)?| +or +")
NEVER_PHRASES = ("symbol", "underlying", "weekday", "direction")
"""So `NVDA, AMD` or `Monday or Friday` can only be alternatives."""
CHOICES: dict[str, Mapping[str, str]] = {
    "direction": DIRECTIONS,
    "weekday": {name.lower(): day for day in WEEKDAYS for name in (day, day[:3])},
}


def parse_conditions(given: Mapping[str, Any] | Sequence[str]) -> Where:
    """From ["rsi < 30"], {"rsi_max": 30}, {"rsi": {"lt": 30}} or {"rsi": "< 30"}. An object's keys may be the
    names of arguments, such as `strategy_name`."""
    if isinstance(given, Mapping):
        return tuple(condition for key, value in given.items() for condition in _entry(key.strip().lower(), value))
    return tuple(map(parse_condition, [given] if isinstance(given, str) else given))


def parse_rule(lines: Sequence[str]) -> Where:
    """As a plan's page is read."""
    return tuple(parse_condition(line, shorthand=True) for line in lines)


def parse_condition(line: str, *, shorthand: bool = False) -> Condition:
    """The field is taken as written, since `side` or `atr` may be the user's own property. With `shorthand` they
    stand for `direction` and `atr_d1`."""
    sign = SIGN.search(line) or SIGN_IN_WORDS.search(line)
    if sign is None or not (name := line[: sign.start()].strip()):
        raise _unreadable(line)
    if not all(values := _alternatives(line[sign.end() :])):
        raise _unreadable(line)
    field = re.sub(r"\\([<>=])", r"\1", name).lower()
    return _checked(usual_name(field) if shorthand else field, SIGNS[sign[0].lower()], values)


def spelled(value: str | float) -> str:
    """A JSON scalar as a page holds it."""
    if isinstance(value, str | bool):
        return " ".join(value.split()) if isinstance(value, str) else str(value).lower()
    return f"{value:.12f}".rstrip("0").rstrip(".")


def _unreadable(line: str) -> JournalError:
    return invalid(f"the condition {line[:60]!r} cannot be tested. Write it like `price < 95` or `regime = ranging`.")


def _alternatives(text: str) -> list[str]:
    return [value.strip().replace(r"\|", "|") for value in OR.split(text)]


def _entry(key: str, value: Any) -> Iterator[Condition]:
    stem, _, last = key.rpartition("_")
    first, _, rest = key.partition("_")
    if isinstance(value, Mapping) and value:
        yield from (_from_json(key, word.lstrip("$"), bound) for word, bound in value.items())
    elif key.endswith(("_not_in", "_less_than", "_greater_than", "_at_most", "_at_least")):
        name, *words = key.rsplit("_", 2)
        yield _from_json(name, "_".join(words), value)
    elif stem and last in SIGNS:
        yield _from_json(stem, last, value)
    elif rest and first in ("min", "max"):
        yield _from_json(rest, first, value)
    elif isinstance(value, str) and STARTS_WITH_SIGN.match(value):
        yield parse_condition(f"{key} {value}", shorthand=True)
    else:
        yield _from_json(key, "=", value)


def _from_json(name: str, word: str, value: Any) -> Condition:
    """One text may hold alternatives, as a line does. The items of a list are taken whole."""
    items = _alternatives(value) if isinstance(value, str) else value if isinstance(value, list) else [value]
    usable = items and all(isinstance(item, str | int | float) and spelled(item) for item in items)
    if not usable or not name or word.lower() not in SIGNS:
        raise invalid(f'the condition on {name[:40]} cannot be tested. Write it like {{"price": {{"lt": 95}}}}.')
    return _checked(usual_name(name), SIGNS[word.lower()], [spelled(item) for item in items])


def _checked(field: str, sign: str, values: list[str]) -> Condition:
    """One that no fact could ever meet is refused."""
    if field in NEVER_PHRASES:
        values = [part for value in values for part in LISTED.split(value) if part] or values
    first, *others = (_choice(field, value) for value in values)
    condition = Condition(field, sign, first, tuple(others))
    if sign in COMPARE:
        if others:
            raise invalid(f"{str(condition)[:60]} cannot be tested. Compare a number with one bound.")
        parse_number(first, field[:40])
    if field in FACTS and field not in MAY_BE_OWN and not condition.is_built_in:
        raise invalid(why_untestable(condition))
    if field == "drawdown_pct" and condition.is_built_in:
        first, *others = map(_fraction, condition.values)
    return Condition(field, sign, first, tuple(others))


def why_untestable(condition: Condition, own_labels: Collection[str] = (), own_numbers: Collection[str] = ()) -> str:
    """For a condition that fits neither a built-in fact nor a property of the user's own."""
    field, written = condition.field, str(condition)[:60]
    if field in (*LABEL_FACTS, *own_labels):
        return f"{field} is a label, so `{written}` cannot be tested. Use = or !=."
    if field in (*FACTS, *own_numbers):
        return f"{field} is a number, so `{written}` cannot be tested. Give a number."
    if usual_name(field) in FACTS:
        return f"`{written}` cannot be tested. Write {usual_name(field)} for {field}."
    return f"A rule cannot test {field[:40]!r}. It can test {', '.join(FACTS)}, and any property that a trade has."


def _choice(field: str, value: str) -> str:
    """A value as facts spell it."""
    if field == "hour" and (clock := CLOCK.fullmatch(value)):
        return spelled(int(clock[1]) + int(clock[2]) / 60)
    if not (choices := CHOICES.get(field)):
        return value
    if value.lower() not in choices:
        raise invalid(f"{field} cannot be {value[:40]!r}. Use {', '.join(dict.fromkeys(choices.values()))}.")
    return choices[value.lower()]


def _fraction(drawdown: str) -> str:
    """Replies give it as a fraction, and people as a percentage."""
    if not 0 <= float(drawdown) < 100:
        raise invalid(f"drawdown_pct cannot be {drawdown}. Write 10% as 0.1 or 10.")
    return spelled(float(drawdown) / 100) if float(drawdown) >= 1 else drawdown
