"""A page's frontmatter: read as text, and changed without touching any other byte.

A YAML round trip would turn `ON` into `true` and drop comments, so pages are never dumped. Values are
spliced in at the positions that the parser reports.
"""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from ...model.errors import invalid
from ...model.values import Value
from .property_handler import BOM, Properties, PropertyHandler, Span, Unreadable, next_line

HANDLER = PropertyHandler()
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
    closing: int | None = None
    """Where the line that ends the frontmatter starts."""

    @property
    def body(self) -> str:
        return self.text[self.body_start :]

    @property
    def newline(self) -> str:
        return newline_of(self.text)

    @property
    def spans(self) -> dict[str, Span]:
        """Where each property stands in the text."""
        if not isinstance(self.properties, Properties):
            return {}
        at = next_line(self.text, 0)
        return {name: (at + start, at + colon, at + end) for name, (start, colon, end) in self.properties.spans.items()}

    def get(self, name: str) -> str:
        value = self.properties.get(name, "")
        return value if isinstance(value, str) else ", ".join(value)


def newline_of(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def parse(text: str, known: dict[str, Value] | None = None) -> Page:
    """Never raises: a page with bad frontmatter still has its text, and a `problem`. Properties that are
    `known` from an earlier reading are not read again, and have no `spans`."""
    start = 1 if text.startswith(BOM) else 0
    if not HANDLER.detect(text):
        return Page(text, body_start=start)
    try:
        block, body = HANDLER.split(text)
    except ValueError as error:
        return Page(text, body_start=start, problem=f"line 1: {error}")
    first, body_start = next_line(text, 0), len(text) - len(body)
    try:
        properties = known or HANDLER.load(block)
    except Unreadable as error:
        line = text.count("\n", 0, first + error.at) + 1
        return Page(text, body_start=body_start, problem=f"line {line}: {error.why}")
    return Page(text, properties, body_start, closing=first + len(block))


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
    newline, closing, spans = page.newline, page.closing, page.spans
    if closing is None:
        block = compose(changes, "").replace("\n", newline)
        return text[: page.body_start] + block + page.body
    spelled = {name.lower(): name for name in spans}
    expected, edits, added = dict(page.properties), [], ""
    for given, value in changes.items():
        name = given if given in spans else spelled.get(given.lower(), given)
        if value is None:
            if expected.pop(name, None) is not None:
                start, _, end = spans[name]
                edits.append((start, next_line(text, end), ""))
            continue
        if (alone := parse(compose({name: value}, ""))).problem:
            raise invalid(f"{path}: the property {name[:40]!r} or its value is too long. Put long text in the body.")
        expected |= alone.properties
        if name not in spans:
            added += f"{dump(name)}: {dump(value)}{newline}"
        elif expected[name] != page.properties[name]:
            edits.append((*spans[name][1:], f": {dump(value)}"))
    for start, end, new in sorted([*edits, (closing, closing, added)], reverse=True):
        text = text[:start] + new + text[end:]
    if (result := parse(text)).problem or result.properties != expected:
        raise invalid(f"{path}: these properties cannot be set without disturbing others. Use write_page.")
    return text
