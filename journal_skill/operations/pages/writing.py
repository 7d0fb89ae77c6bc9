"""Writing pages, text sources and the log."""

import os
from typing import Annotated, Any

import orjson

from ...model.errors import JournalError, invalid
from ...store import paths, templates
from ...store.index.index import LARGEST_PAGE, describe
from ...store.pages import links, markdown
from ...store.pages.page import newline_of, parse, readable, set_properties
from ...store.store import version_of
from ...store.writing.writer import Committed
from ..arguments import Name
from ..context import Context
from ..registry import Reply, operation
from .attaching import ATTACHABLE

TEXT = {".md", ".txt", ".csv", ".tsv", ".json", ".base", ".canvas"}


@operation(writes=True, destructive=True)
def write_page(
    ctx: Context,
    path: Annotated[str, "Under journal/, or a new source under raw/"],
    content: Annotated[str, "Markdown, with YAML frontmatter"],
    version: Annotated[str | None, "From read_page; needed to replace a page"] = None,
) -> Reply:
    """Create a page or file a text source, or replace a page that you have read."""
    path = page_path(ctx, path)
    old = ctx.store.read(path)
    if old != content.encode():
        if old is not None and paths.is_raw(path):
            raise paths.raw_immutable(path)
        if old is not None and version != version_of(old):
            why = "has changed since you read it" if version else "already exists"
            raise JournalError("stale", f"{path} {why}. Read it, then write with its version or use edit_page.")
        if old is None and version:
            raise JournalError("stale", f"{path} has been moved or deleted since you read it. Search for it.")
    verb = "File" if paths.is_raw(path) else "Write" if old is None else "Rewrite"
    return _save(ctx, path, content, f"{verb} {path}")


@operation(writes=True, destructive=True)
def edit_page(
    ctx: Context,
    path: str,
    old: Annotated[str | None, "Text that occurs once"] = None,
    new: Annotated[str | None, "Replaces old, or the section's text"] = None,
    section: Annotated[str | None, "A heading; added if missing"] = None,
    properties: Annotated[dict[str, Any] | None, "To set; null removes one"] = None,
) -> Reply:
    """Change part of a page: a string, a section, or properties. The rest stays byte for byte."""
    path = ctx.find(path)
    paths.check_writable(path)
    if paths.is_raw(path):
        raise paths.raw_immutable(path)
    if (new is None) != (old is None and section is None) or (new is None and not properties):
        raise invalid("Give old and new, or section and new, or properties.")
    text = ctx.store.text(path) or ""
    if new is not None:
        text = _replaced(text, path, old, new, section)
    if properties:
        text = set_properties(text, properties, path)
    what = ", ".join(filter(None, [section and " ".join(section.split()), *list(properties or ())[:5]]))
    return _save(ctx, path, text, f"Edit {path}" + f": {what}" * bool(what))


def _replaced(text: str, path: str, old: str | None, new: str, section: str | None) -> str:
    page, newline, start, end = parse(text), newline_of(text), 0, len(text)
    if section is not None:
        found = markdown.named(page.body, section)
        if len(found) > 1 or "\n" in section or not section.strip("# ") or (old is not None and not found):
            raise invalid(f"{path} has {len(found)} sections called {section[:60]!r}. Use old and new alone.")
        if old is None:
            return text[: page.body_start] + markdown.set_section(page.body, section, new, newline)
        start, end = page.body_start + found[0].start, page.body_start + found[0].end
    assert old is not None
    if old not in text or "\n" not in old:
        old, new = (part.replace("\r\n", "\n").replace("\n", newline) for part in (old, new))
    at = text.find(old, start, end) if old else -1
    if at < 0 or text.find(old, at + 1, end) >= 0:
        how = "is not in" if at < 0 else "occurs more than once in"
        raise invalid(f"{old[:60]!r} {how} {path}. Read the page, and quote a longer piece of it exactly.")
    return text[:at] + new + text[at + len(old) :]


def page_path(ctx: Context, path: str) -> str:
    """A path to write text at. Without a known extension it is a markdown page, as BRK.B is."""
    path = ctx.store.inside(path)
    extension = os.path.splitext(path)[1].lower()
    if extension not in TEXT | ATTACHABLE:
        path = ctx.store.inside(f"{path}.md")
    elif extension not in TEXT and not paths.is_raw(path):
        paths.check_writable(path)
        raise invalid(f"{path} is not a page. Pages end in .md; attach_file files other kinds under raw/.")
    paths.check_writable(path)
    return path


def _save(ctx: Context, path: str, text: str, message: str) -> Reply:
    if len(text.encode()) > LARGEST_PAGE:
        raise JournalError("too_large", f"A page holds at most {LARGEST_PAGE >> 20} MB. Split it.")
    store, page = ctx.store, parse(text)
    if path.endswith(".md") and not paths.is_raw(path):  # a source is kept as it came
        readable(text, path)
        entry = describe(page, path, store.index.settings)
        if entry.problem:
            raise invalid(f"{path} would not be readable as a trade: {entry.problem}")
        if entry.trade_id and (other := store.index.trade_path(entry.trade_id)) not in (None, path):
            raise invalid(f"{other} already has the id {entry.trade_id}. Give this trade another.")
        if entry.row and (why := orjson.loads(entry.row).get("_doubt")):
            ctx.doubtful = {path: why}
    targets = dict.fromkeys(link.target for link in links.links(page))
    dead = [t for t in targets if not links.resolve(t, path, [*store.index.namesakes(t), path])]
    if paths.is_raw(path) and store.read(path) == text.encode():
        saved: Reply = {"committed": False, "commit": None}
    else:
        saved = dict(ctx.commit(message, {path: text}).reply())
    written = store.read(path) if path == paths.INDEX else None  # its list of open positions is ours
    return {"path": path, **saved, "version": version_of(written or text.encode()), "dead_links": dead[:50]}


@operation(writes=True)
def log(
    ctx: Context,
    kind: Annotated[Name, "e.g. ingest, thesis, trade, review"],
    message: Annotated[str, "A first line, then any detail"],
) -> Committed:
    """Append a dated entry to journal/log.md."""
    if not message.strip():
        raise invalid("The message is empty. Say what happened.")
    first, *rest = message.strip().splitlines()
    text = ctx.store.text(paths.LOG) or templates.shipped(f"new-journal/{paths.LOG}")
    entry = f"\n## [{ctx.moment(None):%Y-%m-%d %H:%M}] {kind} | {first}\n"
    if detail := markdown.as_text("\n".join(rest)):
        entry += f"\n{detail}\n"
    entry = entry if text.endswith("\n") else f"\n{entry}"
    return ctx.commit(f"Log {kind}: {first[:60]}", {paths.LOG: text + entry.replace("\n", newline_of(text))}).reply()
