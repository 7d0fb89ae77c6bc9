"""What is not understood of a sheet, and the one refusal that asks all of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import orjson

from ...model.errors import Asks, JournalError, invalid

MOST_ASKED = 15


class Question(NamedTuple):
    text: str
    guess: Mapping[str, str] = {}
    """The likely answer, as `columns` takes it."""
    asks: Asks | None = None
    """What else may answer it. Under `columns` are entries that name no column, such as a symbol's multiplier."""


def spelled(columns: Mapping[str, str]) -> str:
    return orjson.dumps(dict(columns)).decode()


def guesses(questions: Sequence[Question]) -> dict[str, str]:
    return {heading: name for question in questions for heading, name in question.guess.items()}


def refusal(name: str, questions: Sequence[Question], given: Mapping[str, str]) -> JournalError:
    """`given` is repeated in what it suggests, as nothing of a refused import is remembered."""
    texts = [question.text for question in questions[:MOST_ASKED]]
    lines = [f"{name} was not imported.", *(f"({n}) {text}" for n, text in enumerate(texts, 1))]
    if len(questions) == 1:
        lines = [f"{name} was not imported. {texts[0]}"]
    elif len(questions) > MOST_ASKED:
        lines.append(f"There are {len(questions) - MOST_ASKED} more.")
    if guessed := guesses(questions):
        lines.append(
            f"If that is what the columns hold, import it again with columns {spelled({**given, **guessed})}. "
            'Map one that does not bear on the results to "property". The mapping is remembered.'
        )
    return invalid("\n".join(lines), _asks(questions))


def _asks(questions: Sequence[Question]) -> Asks:
    asks = {name: likely for question in questions for name, likely in (question.asks or {}).items()}
    entries = asks.get("columns")
    return {**asks, "columns": {**(entries if isinstance(entries, Mapping) else {}), **guesses(questions)}}


def also(numbers: Sequence[int]) -> str:
    """What follows a fault that is named for the first of these rows."""
    return f" The same goes for {listed(numbers[1:])}." if len(numbers) > 1 else ""


def listed(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - 8} more" if len(numbers) > 8 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:8]))}{more}"
