"""Replies as tables for people."""

import contextlib
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..operations.context import Progress
from ..operations.registry import Reply

if TYPE_CHECKING:
    from rich.console import Console

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
AS_TEXT = {"read_page": "content", "journal_rules": "rules"}
TRADE_COLUMNS = (
    "time",
    "symbol",
    "direction",
    "strategy",
    "pnl",
    "pnl_r",
    "score",
    "distance",
    "text",
    "reflection",
)
"""Of a list of trades, which has more fields than a terminal has room for."""


def inert(text: str) -> str:
    """A page cannot send the terminal commands."""
    return CONTROL.sub("", text)


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """The bar appears with the first report, on a terminal only."""
    with contextlib.ExitStack() as stack:
        shown: list[Any] = []

        def report(what: str, done: int, total: int) -> None:
            if not shown and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
                shown.extend((bar, bar.add_task(what)))
            if shown:
                shown[0].update(shown[1], description=what, completed=done, total=total)

        yield report


def show(operation: str, reply: Reply) -> None:
    text = reply.get(AS_TEXT.get(operation, ""))
    if isinstance(text, str) and "encoding" not in reply:
        sys.stdout.buffer.write((inert(text) if sys.stdout.isatty() else text).encode())
        if "next_offset" in reply:
            print(f"\n[more: --offset {reply['next_offset']}]", file=sys.stderr)
        if operation == "read_page":
            return
    from rich.console import Console

    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 200)
    _show(console, {name: value for name, value in reply.items() if name != AS_TEXT.get(operation)}, "")


def _show(console: "Console", reply: Reply, indent: str) -> None:
    for name, value in reply.items():
        label = indent + _label(name)
        items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
        if items and all(isinstance(item, dict) for item in items):
            console.print(f"\n{label}", style="bold")
            _table(console, [{"": k} | v for k, v in value.items()] if isinstance(value, dict) else value)
        elif len(_cell(value)) < 70 or not items:
            console.print(f"{label}: {_cell(value)}", soft_wrap=True)
        elif isinstance(value, dict):
            console.print(f"{label}:")
            _show(console, value, f"{indent}  ")
        else:
            console.print("\n".join([f"{label}:", *(f"{indent}  - {_cell(item)}" for item in items)]), soft_wrap=True)


def _table(console: "Console", rows: list[Reply]) -> None:
    from rich import box
    from rich.table import Table

    names = list(dict.fromkeys(name for row in rows for name in row if row[name] not in (None, [], "")))
    if "memory_id" in names:
        names = [name for name in (*TRADE_COLUMNS, "memory_id") if name in names]
    cells = {name: [_cell(row.get(name, ""), name) for row in rows] for name in names}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    if len(names) > console.width // 10 and len(rows) <= console.width // 16:  # too wide, so turn it
        for title in ("", *cells[names[0]]):
            table.add_column(title, justify="right" if title else "left", overflow="fold")
        lines = [[_label(name), *cells[name]] for name in names[1:]]
    else:
        for name in names:
            numeric = all(isinstance(row.get(name), int | float | None) for row in rows)
            table.add_column(_label(name), justify="right" if numeric else "left", overflow="fold")
        lines = [list(line) for line in zip(*cells.values(), strict=True)]
    for line in lines:
        table.add_row(*line)
    console.print(table)
    console.print()


def _label(name: str) -> str:
    return inert(name).replace("_", " ")


def _cell(value: Any, name: str = "") -> str:
    if value is None or isinstance(value, bool):
        return {None: "-", True: "yes", False: "no"}[value]
    if isinstance(value, float):
        return f"{value:,.8f}".rstrip("0").rstrip(".")
    if isinstance(value, dict):
        return ", ".join(f"{_label(key)} {_cell(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_cell, value)) or "none"
    if name in ("time", "commit"):
        return str(value)[:10] if name == "commit" else str(value)[:16].replace("T", " ")
    return inert(str(value))
