"""What a plan does: skip the trade, reduce its size, or remind the trader."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..errors import invalid
from ..row import NUMERIC
from .action_wording import read_wording
from .condition import Where
from .facts import LABEL_FACTS, usual_name
from .grammar import parse_conditions

ActionKind = Literal["skip", "reduce", "remind"]

FACTORS = ("size_multiplier", "factor", "multiplier", "lot_multiplier", "size_factor")
AMOUNT = re.compile(r"[-+]?[\d.]+ ?%?")
DOES: dict[ActionKind, str] = {"skip": "skips the trade", "reduce": "reduces the size", "remind": "only reminds"}


@dataclass(frozen=True)
class Action:
    wording: str
    details: Mapping[str, str]
    factor: float
    """The share of the size that it leaves. A plan never adds to it."""
    scope: Where
    """The trades that it is about, where its details name a strategy, a symbol or another label."""
    notice: str = ""
    """Why it may not do what its author expects."""

    @property
    def kind(self) -> ActionKind:
        return "skip" if self.factor == 0 else "reduce" if self.factor < 1 else "remind"

    def __str__(self) -> str:
        details = ", ".join(f"{name} {value}" for name, value in self.details.items())
        return self.wording.replace("_", " ") + (f" ({details})" if details else "")


def new_action(wording: str, details: Mapping[str, str]) -> Action:
    """One that is not clear is refused."""
    if (factor := _plain_factor(wording, details)) is None:
        raise invalid(
            f"It is not clear whether the action {wording[:60]!r} should skip the trade, reduce its size or only "
            'remind. Write {"type": "skip_trade"}, {"type": "reduce_size", "factor": 0.5} with the share of the '
            'size to keep, or {"type": "remind", "note": "..."}.'
        )
    return Action(wording, details, factor, _scope(details))


def stored_action(wording: str, details: Mapping[str, str], known_reminder: bool) -> Action:
    """A plan that is already on a page never starts to allow trades in silence."""
    factor, notice = _plain_factor(wording, details), ""
    if factor is None:
        factor = _first_word_factor(wording, details)
        does = DOES[Action(wording, details, factor, ()).kind]
        notice = (
            f"Its action {wording[:60]!r} is not clear, and for now it {does}. "
            "Set action to skip_trade, to reduce_size with an action_factor, or to remind."
        )
    elif factor and sounds_like_skip(wording) and not known_reminder:
        notice = (
            f"Its action {wording[:60]!r} is only a reminder, and no longer skips trades. "
            "To skip them, set action: skip_trade. If a reminder is right, add reminder: true."
        )
    return Action(wording, details, factor, _scope(details), notice)


def sounds_like_skip(wording: str) -> bool:
    """Plans in journals from before actions were read whole skipped on these first words."""
    skips = _first_word(wording) in ("skip", "stop", "avoid", "pause", "halt", "no", "disable", "block")
    return skips and not re.match(r"stop.?(loss|out|order)", wording.lower())


def _first_word_factor(wording: str, details: Mapping[str, str]) -> float:
    if sounds_like_skip(wording):
        return 0.0
    if (stated := _stated_factor(details)) is not None:
        return min(stated, 1.0)
    return 0.5 if _first_word(wording) in ("reduce", "halve", "half", "decrease") else 1.0


def _first_word(wording: str) -> str:
    return re.split(r"[\W_]+", wording.lower())[0]


def _plain_factor(wording: str, details: Mapping[str, str]) -> float | None:
    """None where the words are not clear, or the details disagree with them."""
    if any(name in details for name in FACTORS):
        return _factor_beside(wording, _stated_factor(details))
    factor = read_wording(wording).factor
    amounts = (value for name, value in details.items() if usual_name(name) not in LABEL_FACTS)
    if factor not in (0, 1) and any(map(AMOUNT.fullmatch, amounts)):
        return None  # `percent: 25` may be what is cut or what is left
    return factor


def _factor_beside(wording: str, stated: float | None) -> float | None:
    factor, takes_factor = read_wording(wording)
    if sounds_like_skip(wording):
        return factor if factor == stated else None
    if stated is None or (stated > 1 and factor != 1):
        raise invalid("the size factor must be the share of the size to keep, from 0 to 1, such as 0.5.")
    share = min(stated, 1.0)
    return share if takes_factor or factor == share else None


def _stated_factor(details: Mapping[str, str]) -> float | None:
    stated = next((details[name] for name in FACTORS if name in details), "")
    return float(stated) if NUMERIC.fullmatch(stated) and float(stated) >= 0 else None


def _scope(details: Mapping[str, str]) -> Where:
    named = {name: value for name, value in details.items() if usual_name(name) in LABEL_FACTS}
    return parse_conditions({name: re.split(r"\s*,\s*|\s+\|\s+", value) for name, value in named.items()})
