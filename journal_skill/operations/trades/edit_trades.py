"""Changing many trades in one commit."""

from dataclasses import replace
from typing import Annotated, Any, NotRequired, Unpack

from pydantic import with_config
from typing_extensions import TypedDict

from ...model.errors import JournalError, invalid
from ...model.trade_edits.change import OF_ONE_TRADE, Change
from ..arguments import Name
from ..context import Context
from ..registry import STRICT, operation
from ..reports.selection import Selection, expired_ids, is_filtered, selected_ids
from .arguments import Text
from .batch import Asked, Edited, as_change, commit_changes, refusal


@with_config(STRICT)
class TradeChange(TypedDict):
    trade_id: Name
    properties: NotRequired[dict[str, Any] | None]
    add_tags: NotRequired[list[Name] | None]
    remove_tags: NotRequired[list[Name] | None]
    reflection: NotRequired[Text | None]


@operation(writes=True, destructive=True)
def edit_trades(
    ctx: Context,
    trades: Annotated[list[TradeChange] | None, "Each with its own change"] = None,
    properties: Annotated[
        dict[str, Any] | None, "strategy, position, figures such as exit_price, or your own. null removes"
    ] = None,
    add_tags: list[Name] | None = None,
    remove_tags: list[Name] | None = None,
    reflection: Text | None = None,
    close_expired: Annotated[bool, "Close expired options at zero, once the trader says so"] = False,
    **selection: Unpack[Selection],
) -> Edited:
    """Tag, annotate or correct many trades in one commit: those in trades, or all that match the filter (as in
    list_trades). Words and tags also reach a trade's other legs and copies. Changed prices are worked through."""
    common = replace(as_change(ctx, properties, add_tags, remove_tags, reflection), expire=close_expired)
    if trades is None:
        asked = [Asked(id, common) for id in _matching(ctx, common, selection)]
    elif _filters(selection):
        raise invalid("Give trades or a filter, not both.")
    else:
        asked = [each for given in trades for each in _named(ctx, given, common)]
    return commit_changes(ctx, asked)


def _filters(selection: Selection) -> bool:
    return is_filtered(selection) or any(map(selection.get, ("since", "until", "account")))


def _matching(ctx: Context, change: Change, selection: Selection) -> list[str]:
    if change == Change():
        raise invalid("Nothing is to change. Give trades, or properties, add_tags, remove_tags or reflection.")
    if figures := change.values.only(*OF_ONE_TRADE).stated():
        raise invalid(f"{min(figures)} belongs to one trade, so a filter cannot set it. Give it in trades.")
    if change.expire:
        return expired_ids(ctx, selection)
    if not _filters(selection):
        raise invalid("This would change every trade. Give trades or a filter; since with an early date takes all.")
    return selected_ids(ctx, selection)


def _named(ctx: Context, given: TradeChange, common: Change) -> list[Asked]:
    id = given["trade_id"]
    try:
        own = as_change(
            ctx, given.get("properties"), given.get("add_tags"), given.get("remove_tags"), given.get("reflection")
        )
    except JournalError as error:
        raise refusal(id, error) from None
    return [Asked(id, common), Asked(id, own)]
