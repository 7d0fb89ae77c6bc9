"""Creating a journal, and reading its rules."""

from dataclasses import asdict
from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from ...model.instruments.currencies import typed_currency
from ...model.settings import FORMAT, parse_zone
from ...model.values import exact, money
from ...store import templates
from ...store.pages.page import parse, set_properties
from ...store.paths import SCHEMA, SETTINGS, TEMPLATES
from ...store.writing.writer import Committed
from ..arguments import Name, Positive
from ..context import Context
from ..registry import operation


class Started(TypedDict):
    root: str
    created: bool
    note: NotRequired[str]


class StartedAndSet(Started, Committed):
    """Where a setting was filled in."""


class Rules(TypedDict):
    rules: str
    templates: dict[str, str]
    settings: dict[str, object]
    """The user's own properties too, under the names that they chose."""


@operation(writes=True)
def journal_init(
    ctx: Context,
    currency: Annotated[str | None, Field(pattern=r"^[A-Za-z]{3,5}$"), "e.g. USD"] = None,
    timezone: Annotated[Name | None, "e.g. America/New_York"] = None,
    starting_equity: Annotated[Positive | None, "The balance before the first trade"] = None,
) -> Started | StartedAndSet:
    """Create the journal. Called again, it fills only the settings that are unset."""
    store = ctx.store
    given = {
        "currency": currency and typed_currency(currency),
        "timezone": timezone and str(parse_zone(timezone)),
        "starting_equity": starting_equity and exact(starting_equity),
    }
    given = {name: value for name, value in given.items() if value is not None}
    created = not store.exists and store.create(given, ctx.now)
    text = store.text(path := store.settings_path) or templates.shipped(f"new-journal/{SETTINGS}")
    stated = {name: getattr(ctx.settings, name) for name in given}
    unset = {name: value for name, value in given.items() if stated[name] is None}
    saved = ctx.commit(f"Set {', '.join(unset)}", {path: set_properties(text, unset, path)}) if unset else None
    reply: Started = {"root": store.root, "created": created}
    if kept := [name for name in given if stated[name] not in (None, given[name])]:
        now = ", ".join(f"{name} stays {parse(text).get(name)}" for name in kept)
        reply["note"] = f"{now}. Only the user changes a setting, in settings.md."
    if saved is None:
        return reply
    with_commit: StartedAndSet = {**reply, **saved.reply()}
    return with_commit


@operation()
def journal_rules(ctx: Context) -> Rules:
    """How this journal is kept (SCHEMA.md), its page templates and the user's settings. Read it before the
    first write of a conversation."""
    settings, starting = ctx.settings, templates.shipped_in(f"new-journal/{TEMPLATES}")
    return {
        "rules": ctx.store.text(SCHEMA) or templates.shipped(SCHEMA),
        "templates": {name: ctx.store.text(TEMPLATES + name) or text for name, text in starting.items()},
        "settings": {
            **settings.other,
            "format": FORMAT,
            "currency": settings.currency,
            "timezone": settings.timezone,
            "starting_equity": money(settings.starting_equity),
            **asdict(settings.limits),
        },
    }
