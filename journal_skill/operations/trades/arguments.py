"""From the arguments of a call to the typed details of a trade."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, NotRequired

import orjson
from pydantic import BeforeValidator, Field, with_config
from typing_extensions import TypedDict

from ...model.errors import invalid
from ...model.fill import Fill
from ...model.instruments.currencies import currency_code
from ...model.names import digest, wikilink
from ...model.trade import PROPERTIES, PROSE, Details, read_properties
from ...model.trade_edits.repeats.retries import WORDS, is_figure
from ...model.trade_edits.told import Told
from ...model.values import exact
from ...store.pages.page import compose, parse
from ..arguments import Market, Name, Number, Positive, Share, page_names
from ..context import Context
from ..registry import STRICT

Text = Annotated[str, Field(max_length=1_000_000)]
HAVE_OWN_ARGUMENT = {*PROPERTIES, "type"} - {"mfe", "source", "regime", "atr_d1"}
FIELD_OF = {"lot_size": "quantity", "strategy_name": "strategy", "max_adverse_excursion": "mae"}


@with_config(STRICT)
class GivenFill(TypedDict):
    time: str
    side: Annotated[Literal["buy", "sell"], BeforeValidator(lambda side: str(side).lower())]
    quantity: Positive
    price: Number
    fees: NotRequired[Number]


class TradeArguments(Market, total=False):
    reasoning: Annotated[Text, "Why, in the trader's words"]
    reflection: Annotated[Text, "What was learned; added to any earlier one"]
    lot_size: Annotated[Positive, "Shares, contracts or lots"]
    multiplier: Annotated[Positive, "Money per point per lot"]
    stop_price: Annotated[Number, "The stop at entry"]
    target_price: Number
    fees: Number
    currency: Name
    confidence: Share
    account: Name
    agent: Annotated[Name, "Who decided"]
    thesis: Annotated[str, "Its page"]
    tags: list[Name]


def read_told(ctx: Context, timing: Sequence[object], *, hold: bool = False, **arguments: Any) -> Told:
    """All but the times and the fills, which are in `timing` as they were given. A hold has only its
    words to be known by."""
    own = page_names({"properties": arguments.pop("properties", {})})
    if taken := [name for name in own if name in HAVE_OWN_ARGUMENT]:
        raise invalid(f"{taken[0]} cannot be set among properties. Use its own argument, if it has one.")
    named = {"context": arguments.get("market_context")} | page_names(arguments)
    values = {FIELD_OF.get(name, name): _typed(ctx, name, value) for name, value in named.items() if value is not None}
    if own:
        read = as_properties(ctx, own)
        values = {name: getattr(read, name) for name in own if name in PROPERTIES} | values | {"extra": read.extra}
    known_by = values if hold else _figures(values)
    call = digest(orjson.dumps((known_by, *timing), default=str, option=orjson.OPT_SORT_KEYS).decode())
    return Told(details=Details(**values), call=call, now=ctx.now)


def _figures(values: Mapping[str, Any]) -> Mapping[str, Any]:
    figures = {name: value for name, value in values.items() if name not in (*WORDS, "extra")}
    own = {name: value for name, value in values.get("extra", {}).items() if is_figure(value)}
    return figures | {"extra": own} if own else figures


def as_properties(ctx: Context, values: Mapping[str, object]) -> Details:
    """As they will be read once they stand on a page."""
    page = parse(compose(values, ""))
    if page.problem or not all(name[:1].isalnum() and name.isprintable() for name in values):
        raise invalid("Each of the properties needs a short name that starts with a letter.")
    return read_properties(page.properties, ctx.zone)


def with_times(ctx: Context, said: Details, timestamp: str | None, entry: str | None, exit: str | None) -> Details:
    """`timestamp` is the time of the exit, unless the exit has a later one of its own."""
    if timestamp and exit and ctx.time(timestamp, "timestamp") < ctx.time(exit, "exit_timestamp"):
        entry = entry or timestamp
    opened = past(ctx, entry, "entry_timestamp")
    return replace(said, opened=opened, closed=past(ctx, exit or timestamp, "exit_timestamp" if exit else "timestamp"))


def read_fills(ctx: Context, fills: Iterable[GivenFill]) -> tuple[Fill, ...]:
    return tuple(
        Fill(
            not_future(ctx, ctx.time(fill["time"], "a fill's time"), "a fill's time"),
            fill["side"],
            exact(fill["quantity"]),
            exact(fill["price"]),
            exact(fill["fees"]) if "fees" in fill else None,
        )
        for fill in fills
    )


def past(ctx: Context, text: str | None, name: str) -> datetime | None:
    return not_future(ctx, ctx.time(text, name), name) if text else None


def is_future(ctx: Context, moment: datetime) -> bool:
    return moment > ctx.now + timedelta(days=2)


def not_future(ctx: Context, moment: datetime, name: str) -> datetime:
    if is_future(ctx, moment):
        raise invalid(f"{name} is {moment.date()}, which is in the future. Correct it, or make a plan instead.")
    return moment


def as_code(text: str) -> str:
    """A symbol or a currency."""
    return text.upper().lstrip("$") or text


def as_tags(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(tag.lstrip("#").replace(" ", "-") for tag in tags if tag.strip("#"))


def as_prose(text: str) -> str:
    return "\n".join(text.strip().splitlines())


def as_link(ctx: Context, page: str) -> str:
    return wikilink(ctx.find(page))


def _typed(ctx: Context, name: str, value: Any) -> Any:
    if name in ("symbol", "currency"):
        return as_code(currency_code(value) if name == "currency" else value)
    if name == "tags":
        return as_tags(value)
    if name == "thesis":
        return as_link(ctx, value)
    if name in PROSE:
        return as_prose(value)
    return exact(value) if isinstance(value, float) else value
