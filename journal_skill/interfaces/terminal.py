"""Replies as tables for people."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..operations.registry import Reply

if TYPE_CHECKING:
    from rich.console import Console

    from ..operations.context import Progress

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
AS_TEXT = {"read_page": "content", "journal_rules": "rules"}
TRADE_COLUMNS = (
    "time", "symbol", "direction", "strategy", "entry_price", "pnl", "pnl_r", "currency", "score", "distance", "text",
    "reflection", "memory_id",
)  # fmt: skip
"""Of a list of trades, which has more fields than a terminal has room for."""
SPARE = (
    "reflection", "score", "entry_price", "strategy", "title", "author", "time", "fees", "best_trade", "worst_trade",
    "avg_winner", "avg_loser", "avg_pnl", "effect", "others_mean_r",
)  # fmt: skip
"""Columns that give way, in this order, where a table is too wide."""
PROSE = 24
"""The room that a long text needs to be read."""
GAP = 2


def inert(text: str) -> str:
    """A page cannot send the terminal commands."""
    return CONTROL.sub("", text)


@contextlib.contextmanager
def progress_bar() -> Iterator["Progress"]:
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
    console = Console(
        markup=False,
        highlight=False,
        emoji=False,
        width=None if sys.stdout.isatty() or "COLUMNS" in os.environ else 200,
    )
    _show(console, {name: value for name, value in reply.items() if name != AS_TEXT.get(operation)}, "")


def _show(console: "Console", reply: Reply, indent: str) -> None:
    for name, value in reply.items():
        label = indent + _label(name)
        items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
        if items and all(isinstance(item, dict) for item in items):
            console.print(f"\n{label}", style="bold")
            _table(console, [{"": k} | v for k, v in value.items()] if isinstance(value, dict) else value)
        elif len(_cell(value)) < 70 or not items:
            text = _cell(value, name)
            console.print(f"{label}:\n{text}" if "\n" in text else f"{label}: {text}", soft_wrap=" " not in text)
        elif isinstance(value, dict):
            console.print(f"{label}:")
            _show(console, value, f"{indent}  ")
        else:
            console.print("\n".join([f"{label}:", *(f"{indent}  - {_cell(item)}" for item in items)]))


def _table(console: "Console", rows: list[Reply]) -> None:
    """A figure or an id is never broken across lines. What does not fit as columns is shown row by row."""
    names = list(dict.fromkeys(name for row in rows for name in row if row[name] not in (None, [], "")))
    if "memory_id" in names:
        names = [name for name in TRADE_COLUMNS if name in names]
    cells = {name: _column([row.get(name) for row in rows], name) for name in names}
    widths = {name: _room(name, texts) for name, texts in cells.items()}
    for name in SPARE:
        if not _fits(console, widths):
            widths.pop(name, None)
    if _fits(console, widths):
        _as_columns(console, rows, cells, widths)
    else:
        _row_by_row(console, cells)
    console.print()


def _fits(console: "Console", widths: dict[str, int]) -> bool:
    return sum(widths.values()) - GAP <= console.width


def _as_columns(console: "Console", rows: list[Reply], cells: dict[str, list[str]], widths: dict[str, int]) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, width in widths.items():
        numeric = all(isinstance(row.get(name), int | float | None) for row in rows)
        table.add_column(
            _label(name),
            justify="right" if numeric else "left",
            overflow="fold",
            width=None if width == PROSE + GAP else width - GAP,
        )
    for line in zip(*(cells[name] for name in widths), strict=True):
        table.add_row(*line)
    console.print(table)
    if hidden := [_label(name) for name in cells if name not in widths]:
        console.print(f"(a wider window also shows {', '.join(hidden)})", style="dim")


def _row_by_row(console: "Console", cells: dict[str, list[str]]) -> None:
    from rich.padding import Padding

    for line in zip(*cells.values(), strict=True):
        first, *rest = (f"{_label(name)} {text}".strip() for name, text in zip(cells, line, strict=True))
        console.print(first)
        console.print(Padding.indent(", ".join(rest), 2))


def _room(name: str, texts: list[str]) -> int:
    widest = max(map(len, [*texts, *_label(name).split()]))
    return GAP + (PROSE if widest > PROSE and name != "path" and any(" " in text for text in texts) else widest)


def _column(values: list[Any], name: str) -> list[str]:
    """Numbers get as many decimals as the longest has, so that their points line up."""
    texts = [_cell(value, name) for value in values]
    places = max(len(text.partition(".")[2]) for text in texts)
    if not places or not all(isinstance(value, float | None) for value in values):
        return texts
    return ["-" if value is None else f"{value:,.{max(places, 2 if 'pnl' in name else 1)}f}" for value in values]


def _label(name: str) -> str:
    return inert(name).replace("_", " ")


def _cell(value: Any, name: str = "") -> str:
    if value is None or isinstance(value, bool):
        return {None: "-", True: "yes", False: "no"}[value]
    if name == "drawdown_pct":  # a fraction, whatever its name
        return f"{value:.2%}"
    if isinstance(value, float):
        text = f"{value:,.8f}".rstrip("0").rstrip(".")
        return f"{text}0" if abs(value) >= 100 and text[-2] == "." else text
    if isinstance(value, dict):
        return ", ".join(f"{_label(key)} {_cell(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_cell, value)) or "none"
    if name in ("time", "commit"):
        return str(value)[:10] if name == "commit" else str(value)[:16].replace("T", " ")
    return inert(str(value))
