"""The list of open positions in index.md: the one part of that page that the tools keep."""

import re

import orjson

from ...model.values import Value
from ..index.index import Index
from ..index.page_summary import summarise
from ..paths import INDEX
from ..store import Changes, Store
from .page import newline_of, parse

START, END = "<!-- open positions: kept by the tools -->", "<!-- end of open positions -->"
BLOCK = re.compile(f"(?s){START}((?:(?!{START}).)*?){END}")
OURS = re.compile(r"|None\.|- and more|- \[\[journal/.*\|[^\[\]]*\]\](?:, (?:entered at|stop|since) [^ ,]+)*")
MOST_LISTED = 50


def blanked(text: str) -> str:
    """The page without the list, for comparing and merging what people wrote."""
    return _with_list(text, [])


def refreshed(store: Store, changes: Changes) -> dict[str, str]:
    """index.md as it must be after these changes, if that is other than they leave it."""
    content = changes[INDEX] if INDEX in changes else store.read(INDEX) if store.is_file(INDEX) else None
    try:
        text = content.decode() if isinstance(content, bytes) else content or ""
    except UnicodeDecodeError:
        return {}
    if START not in text:
        return {}
    held = _open_after(store.index, changes)
    lines = [_line(path, orjson.loads(held[path])) for path in sorted(held, reverse=True)[:MOST_LISTED]]
    if len(held) > MOST_LISTED:
        lines.append("- and more")
    result = _with_list(text, ["", *(lines or ["None."]), ""])
    return {} if result == text else {INDEX: result}


def _open_after(index: Index, changes: Changes) -> dict[str, bytes]:
    """By path, the properties of enough of the open trades to fill the list."""
    sql = "SELECT path, properties FROM files WHERE open ORDER BY path DESC LIMIT ?"
    held = {path: stated for path, stated in index.rows(sql, MOST_LISTED + 1 + len(changes)) if path not in changes}
    for path, new in changes.items():
        if new and path.startswith("journal/") and path.endswith(".md"):
            page = new if isinstance(new, str) else new.decode(errors="replace")
            closed = "\nstatus: closed\n" in page.partition("\n---")[0]  # spares an import from parsing each page
            if not closed and (summary := summarise(parse(page), path, index.settings)).open:
                held[path] = summary.properties.encode()
    return held


def _with_list(text: str, lines: list[str]) -> str:
    """Whatever else has been written between the markers moves to just below them."""

    def block(found: re.Match[str]) -> str:
        notes = [line for line in re.split(r"\r?\n", found[1]) if not OURS.fullmatch(line.strip())]
        return newline_of(text).join([START, *lines, END, *([""] if notes else []), *notes])

    return BLOCK.sub(block, text, count=1)


def _line(path: str, stated: dict[str, Value]) -> str:
    properties = {name.lower(): value for name, value in stated.items()}

    def plain(name: str) -> str:
        return re.sub(r"[^\w.:/+-]+", " ", str(properties.get(name, ""))).strip()

    stop = plain("last_stop") or plain("stop_price")
    details = {"entered at": plain("entry_price"), "stop": stop, "since": plain("opened")[:10]}
    link = f"[[{path.removesuffix('.md')}|{plain('symbol')} {plain('direction')}]]"
    return ", ".join([f"- {link}", *(f"{label} {value.split()[0]}" for label, value in details.items() if value)])
