"""A page's frontmatter: read as text, and changed without touching any other byte.

A YAML round trip would turn `ON` into `true` and drop comments, so pages are never dumped. Values are
spliced in at the positions that the parser reports.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from ...model.errors import invalid
from ...model.values import Value

LONGEST_FRONTMATTER = 100_000
DEEPEST = 16
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
BOUNDARY: re.Pattern[str] = YAMLHandler.FM_BOUNDARY
NULLS = {"", "~", "null", "Null", "NULL"}
BARE = re.compile(
    r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d_]([\w .()/+-]*[\w.)+])?"
    r"|\d{4}-\d\d-\d\d(T[\d:.+-]+\d|-[\w.-]+)?"
)
UNPRINTABLE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass(slots=True)
class Page:
    text: str
    properties: dict[str, Value] = field(default_factory=dict)
    body_start: int = 0
    problem: str | None = None
    """Why the frontmatter cannot be read, with the line. There are then no properties."""
    spans: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """For each property: where its key starts, where its key ends, where its value ends."""
    closing: int | None = None
    """Where the line that ends the frontmatter starts."""

    @property
    def body(self) -> str:
        return self.text[self.body_start :]

    @property
    def newline(self) -> str:
        return newline_of(self.text)

    def get(self, name: str) -> str:
        value = self.properties.get(name, "")
        return value if isinstance(value, str) else ", ".join(value)


class _Unreadable(Exception):
    pass


def newline_of(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def parse(text: str, known: dict[str, Value] | None = None) -> Page:
    """Never raises: a page with bad frontmatter still has its text, and a `problem`. Properties that are
    `known` from an earlier reading are not read again, and have no `spans`."""
    start = 1 if text.startswith("\ufeff") else 0
    first = _next_line(text, start)
    if not BOUNDARY.match(text[start:first]):
        return Page(text, body_start=start)
    end = BOUNDARY.search(text, first, first + LONGEST_FRONTMATTER)
    if end is None:
        problem = f"line 1: no closing --- within {LONGEST_FRONTMATTER:,} characters of the opening one"
        return Page(text, body_start=start, problem=problem)
    page = Page(text, known or {}, _next_line(text, end.start()), closing=end.start())
    if known:
        return page
    try:
        _read(page, first, text[first : end.start()])
    except _Unreadable as error:
        why, at = error.args
    except yaml.MarkedYAMLError as error:
        why, at = f"not valid YAML ({error.problem})", error.problem_mark.index if error.problem_mark else 0
    except (yaml.YAMLError, UnicodeError):
        why, at = "a character that YAML does not allow", 0
    else:
        return page
    line = text.count("\n", 0, first + at) + 1
    return Page(text, body_start=page.body_start, problem=f"line {line}: {why}")


def _next_line(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _read(page: Page, offset: int, source: str) -> None:
    if source.startswith("\ufeff"):  # the parser would skip it, and count its positions from there
        raise _Unreadable("a stray byte order mark", 0)
    events: Iterator[Any] = iter(LOADER(source).get_event, None)
    next(events)
    if isinstance(next(events), yaml.StreamEndEvent):
        return
    if not isinstance(next(events), yaml.MappingStartEvent):
        raise _Unreadable("the frontmatter is not a list of `name: value` lines", 0)
    for key in events:
        start, key_end = key.start_mark.index, key.end_mark.index
        if isinstance(key, yaml.MappingEndEvent):
            break
        if not isinstance(key, yaml.ScalarEvent):
            raise _Unreadable("a property's name must be plain text", start)
        if key.value in page.properties:
            raise _Unreadable(f"{key.value[:40]} is given twice", start)
        page.properties[key.value], end = _value(next(events), events, source, 0)
        page.spans[key.value] = (offset + start, offset + key_end, offset + end)
    next(events)
    if not isinstance(more := next(events), yaml.StreamEndEvent):
        raise _Unreadable("more than one YAML document", more.start_mark.index)


def _value(event: Any, events: Iterator[Any], source: str, depth: int) -> tuple[Value, int]:
    """The value that starts with `event`, and where it ends. What is nested stays as it was written,
    which also reads an unquoted [[link]] as its author meant it."""
    start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, yaml.ScalarEvent):
        if event.style in ("|", ">"):
            end = len(source[:end].rstrip())
        return ("" if not event.style and event.value in NULLS else event.value), end
    if isinstance(event, yaml.AliasEvent):
        raise _Unreadable("YAML aliases are not read; put the value in quotes", start)
    if depth == DEEPEST:
        raise _Unreadable(f"nested more than {DEEPEST} deep", start)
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


def dump(value: object) -> str:
    """One line of YAML that every reader takes for this value."""
    if isinstance(value, str):
        if BARE.fullmatch(value):
            return value
        return UNPRINTABLE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Decimal) or (isinstance(value, float) and math.isfinite(value)):
        return f"{Decimal(str(value)):f}"
    if isinstance(value, list | tuple) and not any(isinstance(item, list | tuple) for item in value):
        return f"[{', '.join(map(dump, value))}]"
    raise invalid(f"{value!r:.60} cannot be a property. Use text, a number, true or false, or a flat list.")


def compose(properties: Mapping[str, object], body: str) -> str:
    """A new page. A property that is None is left out."""
    lines = "".join(f"{dump(k)}: {dump(v)}\n" for k, v in properties.items() if v is not None)
    return f"---\n{lines}---\n{body}"


def readable(text: str, path: str) -> Page:
    if (page := parse(text)).problem:
        raise invalid(f"{path}, {page.problem}. Correct that line; a value with a colon needs quotes.")
    return page


def set_properties(text: str, changes: Mapping[str, object], path: str) -> str:
    """Set properties, and remove those that are None. Names match in any case."""
    page = readable(text, path)
    newline, closing = page.newline, page.closing
    if closing is None:
        block = compose(changes, "").replace("\n", newline)
        return text[: page.body_start] + block + page.body
    spelled = {name.lower(): name for name in page.spans}
    expected, edits, added = dict(page.properties), [], ""
    for given, value in changes.items():
        name = given if given in page.spans else spelled.get(given.lower(), given)
        if value is None:
            if expected.pop(name, None) is not None:
                start, _, end = page.spans[name]
                edits.append((start, _next_line(text, end), ""))
            continue
        if (alone := parse(compose({name: value}, ""))).problem:
            raise invalid(f"{path}: the property {name[:40]!r} or its value is too long. Put long text in the body.")
        expected |= alone.properties
        if name not in page.spans:
            added += f"{dump(name)}: {dump(value)}{newline}"
        elif expected[name] != page.properties[name]:
            edits.append((*page.spans[name][1:], f": {dump(value)}"))
    for start, end, new in sorted([*edits, (closing, closing, added)], reverse=True):
        text = text[:start] + new + text[end:]
    if (result := parse(text)).problem or result.properties != expected:
        raise invalid(f"{path}: these properties cannot be set without disturbing others. Use write_page.")
    return text
