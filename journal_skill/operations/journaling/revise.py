"""Rewriting what a trade says, correcting its figures, and adding to it. None can do another's work by a slip."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from ...model.consistency import contradiction
from ...model.errors import invalid
from ...model.rules.playbook import BROKE, rule_key
from ...model.trade import Trade
from ...model.trade_edits.change import Change
from ...model.trade_edits.edits import LAST_STOP, Rewrite
from ...model.trade_edits.fills import own_fills
from ...model.values import parse_number
from ..arguments import Name, Number, Positive
from ..context import Context
from ..registry import operation
from ..trades import trade_pages
from ..trades.arguments import GivenFill, Text, as_prose
from ..trades.batch import Asked, Edited, as_change, commit_changes
from ..trades.remember_trade import remember_trade
from ..trades.saving import Recorded
from .labels import is_label
from .sheet import CORRECTABLE, admitted

Notes = dict[Literal["context", "reasoning", "reflection"], Text]


@operation(writes=True, destructive=True, mcp=False)
def revise_trades(
    ctx: Context,
    trade_ids: Annotated[list[Name], Field(min_length=1)],
    notes: Annotated[Notes | None, "Of one trade. Each takes the place of what is there"] = None,
    add_tags: list[Name] | None = None,
    remove_tags: list[Name] | None = None,
    properties: Annotated[dict[Name, str] | None, "strategy, thesis or your own. Empty text removes one"] = None,
    broke: Annotated[dict[str, bool] | None, "Of one trade: by rule, whether it broke it"] = None,
) -> Edited:
    """Rewrite a trade's notes, tick the rules that it broke, and label it or many, in one commit. No figure changes.
    Its other legs and copies follow, but keep notes of their own."""
    values: dict[str, object] = {name.lower(): value.strip() for name, value in (properties or {}).items()}
    if taken := [name for name in values if not is_label(name)]:
        raise invalid(f"The journal has its own use for the name {taken[0]!r}. Give your property another.")
    rewrites: tuple[Rewrite, ...] = ()
    if len(trade_ids) == 1:
        trade = trade_pages.require(ctx, trade_ids[0]).trade
        values = _with_lists(trade, values) | ({BROKE: _broke(trade, broke)} if broke else {})
        rewrites = tuple(Rewrite(name, getattr(trade, name), as_prose(words)) for name, words in (notes or {}).items())
    elif notes or broke:
        raise invalid("notes and broke belong to one trade. Give one id.")
    change = as_change(ctx, values, add_tags, remove_tags, None)
    as_spelled = (*change.remove_tags, *(remove_tags or ()))  # a tag that was written by hand may hold a space
    change = replace(change, rewrites=rewrites, remove_tags=as_spelled)
    return commit_changes(ctx, [Asked(id, change) for id in trade_ids])


def _with_lists(trade: Trade, values: Mapping[str, object]) -> dict[str, object]:
    """A property that is a list stays one."""
    lists = {name.lower() for name, value in trade.extra.items() if isinstance(value, list)}
    return {
        name: [item.strip() for item in str(value).split(",") if item.strip()] if name in lists else value
        for name, value in values.items()
    }


def _broke(trade: Trade, ticked: Mapping[str, bool]) -> list[str]:
    named = set(map(rule_key, ticked))
    kept = [text for text in admitted(trade) if rule_key(text) not in named]
    return kept + [text for text, is_broken in ticked.items() if is_broken]


@operation(writes=True, destructive=True, mcp=False)
def correct_trade(
    ctx: Context,
    trade_id: Name,
    figures: Annotated[dict[str, str], "By the names of get_trade_sheet's figures. Empty text removes one"],
) -> Edited:
    """Correct a trade's figures, and work its result out anew. stop_price is the stop at entry, which defines 1R,
    and last_stop is where the stop now stands."""
    values = {name: text.strip() for name, text in figures.items()}
    if unknown := values.keys() - set(CORRECTABLE):
        raise invalid(f"{min(unknown)!r} is no figure of a trade. They are: {', '.join(CORRECTABLE)}.")
    if stop := values.get(LAST_STOP):
        values[LAST_STOP] = f"{parse_number(stop, LAST_STOP):f}"
    change = replace(as_change(ctx, values, None, None, None), first_stop=True)
    _check_first_stop(trade_pages.require(ctx, trade_id).trade, change)
    return commit_changes(ctx, [Asked(trade_id, change)])


def _check_first_stop(old: Trade, change: Change) -> None:
    """A stop at or past the entry gives no R, so the trade would keep the R of its old figures."""
    new = replace(old, **change.values.only("direction", "entry_price", "stop_price").stated())
    if "stop_price" in change.removed or None in (new.direction, new.entry_price, new.stop_price):
        return
    if new.stop_distance is None and (old.stop_distance is not None or new.stop_price != old.stop_price):
        raise contradiction(
            f"A {new.direction} at {new.entry_price:f} cannot start with its stop at {new.stop_price:f}. "
            f"If the stop was moved there later, give it as {LAST_STOP}."
        )


@operation(writes=True, mcp=False)
def add_to_trade(
    ctx: Context,
    trade_id: Name,
    price: Number,
    quantity: Positive,
    fees: Number | None = None,
    time: Annotated[str | None, "ISO time; default now"] = None,
) -> Recorded:
    """Add to an open trade: a buy for a long, a sell for a short. The same fill at the same time is added once."""
    trade = trade_pages.require(ctx, trade_id).trade
    side = own_fills(trade)[0].side
    fill = GivenFill(time=time or ctx.now.isoformat(), side=side, quantity=quantity, price=price)
    if fees is not None:
        fill["fees"] = fees
    return remember_trade(ctx, trade_id=trade_id, fills=[fill])
