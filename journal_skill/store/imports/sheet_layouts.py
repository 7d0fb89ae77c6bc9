"""The column mappings that the user has given, in one file for each layout of sheet."""

from collections.abc import Mapping

import orjson
from pydantic import TypeAdapter, ValidationError

from ...model.errors import invalid
from ...model.statement import Layout
from ..store import Store

FOLDER = "journal/imports/layouts/"


def read(store: Store, name: str) -> Mapping[str, str]:
    """Empty for a layout that has none."""
    if not store.is_file(path := _path(name)):
        return {}
    try:
        return TypeAdapter(dict[str, str]).validate_json(store.text(path) or "")
    except ValidationError:
        raise invalid(f'{path} is not a mapping such as {{"Wann": "opened"}}. Correct it, or delete it.') from None


def written(store: Store, layout: Layout | None) -> dict[str, bytes | None]:
    """Nothing, if it is remembered already."""
    if layout is None or layout.columns == read(store, layout.name):
        return {}
    content = orjson.dumps(layout.columns, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    return {_path(layout.name): content if layout.columns else None}


def _path(name: str) -> str:
    return f"{FOLDER}{name}.json"
