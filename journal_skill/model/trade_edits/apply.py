"""Making edits to a trade."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, assert_never

from ..consistency import completed
from ..names import fold
from ..trade import Trade
from .corrections import corrected
from .edits import (
    FIGURES,
    LAST_STOP,
    Annotate,
    Close,
    Correct,
    CorrectExit,
    Edit,
    FillsEdit,
    MoveStop,
    Restate,
    Rewrite,
)
from .exits import closed, with_corrected_exit
from .fills import filled
from .pricing import Pricing


def edited(trade: Trade, edits: Iterable[Edit], pricing: Pricing) -> Trade:
    """The trade after these edits, in their order. `worked_through` then completes and checks its figures."""
    for edit in edits:
        trade = _applied(trade, edit, pricing)
    return trade


def worked_through(old: Trade | None, new: Trade, *, multiplier_stated: bool = False) -> Trade:
    """Figures that no edit has touched are not questioned, so that a doubtful page can still take a note."""
    if old and same_figures(old, new):
        return new
    return completed(new, multiplier_stated=multiplier_stated or new.multiplier != (new.usual_multiplier or 0))


def same_figures(old: Trade, new: Trade) -> bool:
    return all(getattr(old, name) == getattr(new, name) for name in FIGURES)


def _applied(trade: Trade, edit: Edit, pricing: Pricing) -> Trade:
    match edit:
        case Annotate():
            return annotated(trade, edit)
        case Rewrite():
            words: dict[str, Any] = {edit.name: edit.words}
            return replace(trade, **words) if getattr(trade, edit.name) == edit.was else trade
        case MoveStop():
            return replace(trade, extra={**trade.extra, LAST_STOP: f"{edit.price:f}"})
        case Correct():
            return corrected(trade, edit, pricing)
        case Close():
            return closed(trade, edit, pricing)
        case CorrectExit():
            return with_corrected_exit(trade, edit, pricing)
        case FillsEdit():
            return filled(trade, edit, pricing)
        case Restate():
            return restated(trade, edit)
        case _:
            assert_never(edit)


def annotated(trade: Trade, edit: Annotate) -> Trade:
    """Tags and the names of properties match in any case, and keep the page's spelling."""
    removed = {fold(tag.lstrip("#")) for tag in edit.remove_tags}
    tags = [tag for tag in trade.tags if fold(tag.lstrip("#")) not in removed]
    for tag in edit.add_tags:
        if fold(tag) not in map(fold, tags):
            tags.append(tag)
    spelled = {name.lower(): name for name in trade.extra}
    extra = {**trade.extra, **{spelled.get(name.lower(), name): value for name, value in edit.properties.items()}}
    return replace(
        trade,
        context=_with_paragraph(trade.context, edit.context),
        reasoning=_with_paragraph(trade.reasoning, edit.reasoning),
        reflection=_with_paragraph(trade.reflection, edit.reflection),
        tags=tuple(tags),
        extra={name: value for name, value in extra.items() if value is not None},
    )


def restated(trade: Trade, edit: Restate) -> Trade:
    return replace(trade, **{name: getattr(edit.statement, name) for name in edit.names})


def _with_paragraph(text: str, words: str) -> str:
    if not words or f"\n\n{words}\n\n" in f"\n\n{text}\n\n":
        return text
    return f"{text}\n\n{words}".strip()
