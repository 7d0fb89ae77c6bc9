"""The settings, as a form shows and changes them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, TypedDict, Unpack

from pydantic import Field

from ...model.instruments.currencies import typed_currency
from ...model.settings import parse_zone
from ...model.values import Value, exact
from ...store import templates
from ...store.pages.page import parse, set_properties
from ...store.paths import SETTINGS
from ...store.writing.writer import Committed, Saved
from ..arguments import CurrencyCode, Name, Positive
from ..context import Context
from ..registry import operation

LimitName = Literal[
    "risk_per_trade_pct",
    "max_open_risk_pct",
    "max_daily_loss_pct",
    "max_drawdown_pct",
    "max_trades_per_day",
    "max_consecutive_losses",
]
Percent = Annotated[Positive, Field(le=100)]
Count = Annotated[Positive, Field(multiple_of=1)]


class Limits(TypedDict, total=False):
    risk_per_trade_pct: Percent
    max_open_risk_pct: Percent
    max_daily_loss_pct: Percent
    max_drawdown_pct: Percent
    max_trades_per_day: Count
    max_consecutive_losses: Count


class NewSettings(Limits, total=False):
    currency: CurrencyCode
    timezone: Name
    starting_equity: Positive


class AsWritten(TypedDict):
    exists: bool
    settings: dict[str, Value] | None
    """None where the page's properties cannot be read at all."""
    problem: str | None


@operation(mcp=False)
def get_settings(ctx: Context) -> AsWritten:
    """The settings as settings.md spells them, or as a new journal has them, and what is wrong with them."""
    page = parse(_text(ctx))
    return {
        "exists": ctx.store.exists,
        "settings": None if page.problem else dict(page.properties),
        "problem": ctx.store.settings_problem,
    }


@operation(writes=True, destructive=True, mcp=False)
def edit_settings(
    ctx: Context,
    clear: Annotated[list[Literal["currency", "timezone", "starting_equity", LimitName]] | None, "To unset"] = None,
    **settings: Unpack[NewSettings],
) -> Committed:
    """Change settings, and start the journal if there is none. Only the trader can loosen a limit."""
    if "timezone" in settings:
        parse_zone(settings["timezone"])
    path, before, changes = ctx.store.settings_path, _text(ctx), as_properties(settings, clear or ())
    text = set_properties(before, changes, path)
    is_same = ctx.store.exists and text == before
    return (Saved(None) if is_same else ctx.commit(f"Set {', '.join(changes) or 'up'}", {path: text})).reply()


def as_properties(given: Mapping[str, object], cleared: Sequence[str]) -> dict[str, object]:
    """Of the settings or of an account, for `set_properties`."""
    properties = {name: exact(value) if isinstance(value, float) else value for name, value in given.items()}
    if "currency" in given:
        properties["currency"] = typed_currency(str(given["currency"]))
    return dict.fromkeys(cleared) | properties


def _text(ctx: Context) -> str:
    return ctx.store.text(ctx.store.settings_path) or templates.shipped(f"new-journal/{SETTINGS}")
