"""The page that says what a file of bars is of, and how its clock is read. The file itself says neither."""

from collections.abc import Mapping
from datetime import UTC
from typing import Literal, NamedTuple

from ...model.errors import invalid
from ...model.values import Value, parse_time
from .page import compose, set_properties

TYPE, FOLDER, SOURCES = "prices", "journal/prices/", "raw/data/prices/"
BODY = "\nCorrect `symbol` or `timezone` here, or import the file again. Delete this page to stop using these bars.\n"


class PriceFile(NamedTuple):
    page: str
    source: str
    symbol: str
    timezone: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    imported: str | None = None
    """When it was first filed. A bar that was still forming then is not a whole one."""

    @property
    def imported_at(self) -> float | None:
        return parse_time(self.imported, UTC, "imported").timestamp() if self.imported else None


ORDERS: dict[str, Literal["dmy", "mdy"]] = {"dmy": "dmy", "mdy": "mdy"}
MARKS: dict[str, Literal[".", ","]] = {".": ".", ",": ","}


def read(path: str, properties: Mapping[str, Value]) -> PriceFile:
    said = {name.lower(): value for name, value in properties.items() if value and isinstance(value, str)}
    source = said.get("source", "").removeprefix("[[").removesuffix("]]")
    if "symbol" not in said or not source.startswith("raw/"):
        raise invalid("it needs `symbol:`, and `source:` with a link to a file under raw/. Add them, or delete it.")
    order, mark = ORDERS.get(said.get("date_order", "")), MARKS.get(said.get("decimal_mark", ""))
    return PriceFile(path, source, said["symbol"], said.get("timezone"), order, mark, said.get("imported"))


def written(file: PriceFile, old: str | None) -> str:
    """What people have added to the page stays."""
    properties = {"type": TYPE, **file._asdict(), "source": f"[[{file.source}]]"}
    del properties["page"]
    return compose(properties, BODY) if old is None else set_properties(old, properties, file.page)
