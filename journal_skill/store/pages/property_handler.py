"""Our python-frontmatter handler, which reads every value as the text that was written and notes where it stands.

`page.parse` takes its steps one by one. `frontmatter.parse` would strip the text and change its line ends first, and an
edit must find every byte where it was.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from ...model.values import Value

LONGEST_FRONTMATTER = 100_000
DEEPEST = 16
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
NULLS = {"", "~", "null", "Null", "NULL"}
BOM = "\ufeff"

Span = tuple[int, int, int]
"""Where a property's name starts, where its name ends, and where its value ends."""


class Properties(dict[str, Value]):
    __slots__ = ("spans",)
    spans: dict[str, Span]
    """Counted from the start of the block."""


class Unreadable(Exception):
    def __init__(self, why: str, at: int) -> None:
        self.why, self.at = why, at


class PropertyHandler(YAMLHandler):
    FM_BOUNDARY: re.Pattern[str]

    def detect(self, text: str) -> bool:
        return super().detect(text[: next_line(text, 0)].removeprefix(BOM))

    def split(self, text: str) -> tuple[str, str]:
        """The whole lines between the two rules, and all that follows the second."""
        first = next_line(text, 0)
        closing = self.FM_BOUNDARY.search(text, first, first + LONGEST_FRONTMATTER)
        if closing is None:
            raise ValueError(f"no closing --- within {LONGEST_FRONTMATTER:,} characters of the opening one")
        return text[first : closing.start()], text[next_line(text, closing.start()) :]

    def load(self, fm: str, **kwargs: object) -> Properties:
        try:
            return _read(fm)
        except yaml.MarkedYAMLError as error:
            at = error.problem_mark.index if error.problem_mark else 0
            raise Unreadable(f"not valid YAML ({error.problem})", at) from None
        except (yaml.YAMLError, UnicodeError):
            raise Unreadable("a character that YAML does not allow", 0) from None


def next_line(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _read(source: str) -> Properties:
    properties = Properties()
    spans = properties.spans = {}
    if source.startswith(BOM):  # the parser would skip it, and count its positions from there
        raise Unreadable("a stray byte order mark", 0)
    events: Iterator[Any] = iter(LOADER(source).get_event, None)
    next(events)
    if isinstance(next(events), yaml.StreamEndEvent):
        return properties
    if not isinstance(next(events), yaml.MappingStartEvent):
        raise Unreadable("the frontmatter is not a list of `name: value` lines", 0)
    for key in events:
        start, key_end = key.start_mark.index, key.end_mark.index
        if isinstance(key, yaml.MappingEndEvent):
            break
        if not isinstance(key, yaml.ScalarEvent):
            raise Unreadable("a property's name must be plain text", start)
        if key.value in properties:
            raise Unreadable(f"{key.value[:40]} is given twice", start)
        properties[key.value], end = _value(next(events), events, source, 0)
        spans[key.value] = (start, key_end, end)
    next(events)
    if not isinstance(more := next(events), yaml.StreamEndEvent):
        raise Unreadable("more than one YAML document", more.start_mark.index)
    return properties


def _value(event: Any, events: Iterator[Any], source: str, depth: int) -> tuple[Value, int]:
    """The value that starts with `event`, and where it ends. What is nested stays as it was written,
    which also reads an unquoted [[link]] as its author meant it."""
    start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, yaml.ScalarEvent):
        if event.style in ("|", ">"):
            end = len(source[:end].rstrip())
        return ("" if not event.style and event.value in NULLS else event.value), end
    if isinstance(event, yaml.AliasEvent):
        raise Unreadable("YAML aliases are not read; put the value in quotes", start)
    if depth == DEEPEST:
        raise Unreadable(f"nested more than {DEEPEST} deep", start)
    items = []
    for item in events:
        item_end = item.end_mark.index
        if isinstance(item, yaml.CollectionEndEvent):
            end = item_end if event.flow_style else end
            break
        value, end = _value(item, events, source, depth + 1)
        items.append(value if isinstance(value, str) else source[item.start_mark.index : end])
    written = source[start:end]
    if isinstance(event, yaml.MappingStartEvent) or re.fullmatch(r"\[\[[^\[\]]+\]\]", written):
        return written, end
    return [item for item in items if item], end
