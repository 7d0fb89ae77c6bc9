"""Whether a call tells again what is recorded. That is known by its figures, since an agent may reword a retry."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from ...fill import Fill
from ...instruments.instrument import instrument
from ...names import fold
from ...row import NUMERIC
from ...trade import PROSE, Details, Trade
from ...values import Value

RETRY = timedelta(minutes=10)
"""How long a call that names no time is surely a retry, across midnight, or for an exit or a transfer."""
WORDS = (*PROSE, "tags", "thesis", "confidence")
CORE = ("direction", "entry_price", "exit_price", "quantity", "opened", "closed")
"""Trades that agree in these look alike."""
TELLING_APART = (
    *("pnl", "pnl_r", "fees", "multiplier", "stop_price", "target_price", "currency"),
    *("strategy", "agent", "regime", "session", "atr_d1", "rsi", "bollinger_position", "volatility", "mae", "mfe"),
)
"""And are one, unless they differ in one of these."""
REWORDED = 0.6
COMPARED_WORDS = 300


def is_figure(value: Value) -> bool:
    """Of a property of the user's."""
    return isinstance(value, str) and bool(NUMERIC.fullmatch(value))


def looks_alike(recorded: Trade, told: Trade, said: Details) -> bool:
    """`told` is the trade that the call would make. A time that the call does not state says nothing."""
    stated = replace(told, opened=told.opened if said.opened or said.fills else None, closed=said.closed)
    return (
        recorded.status == told.status
        and is_one_contract(recorded.symbol, told.symbol)
        and fold(recorded.account or "") == fold(told.account or "")
        and not differing(recorded, stated, *CORE)
    )


def is_same(recorded: Trade, told: Trade, said: Details, home: str) -> bool:
    """Of two that look alike. `home` is the currency of a result that names none."""
    if recorded.status == "closed":
        recorded, told = (replace(trade, currency=trade.currency or home) for trade in (recorded, told))
    figures = {name: value for name, value in said.extra.items() if is_figure(value)}
    return (
        not differing(recorded, replace(said, currency=told.currency), *TELLING_APART)
        and all(recorded.extra.get(name, value) == value for name, value in figures.items())
        and (not (recorded.fills and told.fills) or [*map(_bare, recorded.fills)] == [*map(_bare, told.fills)])
    )


def differing(one: Details, other: Details, *names: str) -> list[str]:
    """Those of the fields that both state, and state differently."""
    pairs = {name: (_plain(getattr(one, name)), _plain(getattr(other, name))) for name in names}
    return [name for name, (mine, theirs) in pairs.items() if None not in (mine, theirs) and mine != theirs]


def is_one_contract(one: str, other: str) -> bool:
    """MNQ may be said for MNQZ5, and MNQZ5 for MNQ. An option, or another month, is only ever itself."""
    mine, theirs = instrument(one), instrument(other)
    if mine.option or theirs.option:
        return mine.name == theirs.name
    return mine.answers_to(other) or theirs.answers_to(one)


def has_other_words(recorded: Trade, said: Details) -> bool:
    """Whether both say something of it, and what they say is more than reworded."""
    pairs = [(_words(getattr(recorded, name)), _words(getattr(said, name))) for name in PROSE]
    return any(
        old and new and _share_found(new[:COMPARED_WORDS], old[:COMPARED_WORDS]) < REWORDED for old, new in pairs
    )


def has_same_words(recorded: Trade, said: Details) -> bool:
    """Whether both say something of it, and much the same. Silence shows nothing."""
    both_speak = any(getattr(recorded, name) and getattr(said, name) for name in PROSE)
    return both_speak and not has_other_words(recorded, said)


def new_words(recorded: Trade, said: Details) -> Details:
    """What a retry adds: words that differ in more than their stops and capitals, tags, and what the page lacks."""
    prose = [name for name in PROSE if _spaced(getattr(said, name)) not in _spaced(getattr(recorded, name))]
    lacking = [name for name in ("thesis", "confidence") if getattr(recorded, name) is None]
    known = {name.lower() for name in recorded.extra}
    own = {name: value for name, value in said.extra.items() if name.lower() not in known}
    return replace(said.only(*prose, *lacking, "tags"), extra=own)


def _share_found(new: list[str], old: list[str]) -> float:
    found = sum(block.size for block in SequenceMatcher(None, new, old, autojunk=False).get_matching_blocks())
    return found / min(len(new), len(old))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _spaced(text: str) -> str:
    return f" {' '.join(_words(text)) or text} " if text else ""


def _plain(value: object) -> object:
    return fold(value) if isinstance(value, str) else value.timestamp() if isinstance(value, datetime) else value


def _bare(fill: Fill) -> object:
    return fill.time.timestamp(), fill.side, fill.quantity, fill.price
