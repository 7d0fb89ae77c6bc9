"""Writing pages, text sources and the log."""

from typing import Annotated, Any

from ...model.errors import invalid
from ...store import page_rules, paths, templates
from ...store.pages import editing
from ...store.pages.page import set_properties
from ...store.private import guard
from ...store.store import settings_of, version_of
from ...store.writing.writer import Committed, Saved
from ..arguments import Name
from ..context import Context
from ..registry import operation
from ..routine.playbooks import WithReading, how_read

MOST_DEAD_LINKS = 50


class Written(Committed, WithReading):
    path: str
    version: str
    dead_links: list[str]


@operation(writes=True, destructive=True)
def write_page(
    ctx: Context,
    path: Annotated[str, "Under journal/, or a new source under raw/"],
    content: Annotated[str, "Markdown, with YAML frontmatter"],
    version: Annotated[str | None, "From read_page; needed to replace a page"] = None,
) -> Written:
    """Create a page, such as a thesis that the user argues, or file a text source whole, or replace a page that
    you have read. Read journal_rules first."""
    path = page_rules.page_path(ctx.store, path)
    old = ctx.store.read(path)
    if old != content.encode():
        page_rules.check_replaceable(path, old, version)
    verb = "File" if paths.is_raw(path) else "Write" if old is None else "Rewrite"
    return save_text(ctx, path, (old or b"").decode(errors="replace"), content, f"{verb} {path}")


@operation(writes=True, destructive=True)
def edit_page(
    ctx: Context,
    path: str,
    old: Annotated[str | None, "Text that occurs once"] = None,
    new: Annotated[str | None, "Replaces old, or the section's text"] = None,
    section: Annotated[str | None, "A heading; added if missing"] = None,
    properties: Annotated[dict[str, Any] | None, "To set; null removes one"] = None,
) -> Written:
    """Change part of a page: a string, a section, or properties. The rest stays byte for byte."""
    path = ctx.find(path)
    if path != paths.SETTINGS:
        paths.check_writable(path)
    if paths.is_raw(path):
        raise paths.raw_immutable(path)
    if (new is None) != (old is None and section is None) or (new is None and not properties):
        raise invalid("Give old and new, or section and new, or properties.")
    text = before = ctx.store.text(path) or ""
    if new is not None and old is not None:
        text = editing.replace_once(text, path, old, new, section)
    elif new is not None and section is not None:
        text = editing.replace_section(text, path, section, new)
    if properties:
        text = set_properties(text, properties, path)
    what = ", ".join(filter(None, [section and " ".join(section.split()), *list(properties or ())[:5]]))
    return save_text(ctx, path, before, text, f"Edit {path}" + f": {what}" * bool(what))


def save_text(ctx: Context, path: str, old: str, text: str, message: str) -> Written:
    store = ctx.store
    if path == paths.SETTINGS:
        settings_of(text.encode())  # refuses what could not be read back
    if paths.is_raw(path):
        guard.check_file(path, text.encode())
    else:
        guard.check_words(path, text, old)
    dead_links, doubt = page_rules.vet(store.index, path, text)
    if doubt:
        ctx.doubtful = {path: doubt}
    reading = how_read(ctx, path, text)
    already_filed = paths.is_raw(path) and store.read(path) == text.encode()
    saved = Saved(None) if already_filed else ctx.commit(message, {path: text})
    written = store.read(path) if path == paths.INDEX else None  # its list of open positions is ours
    version = version_of(written or text.encode())
    return {"path": path, **saved.reply(), "version": version, "dead_links": dead_links[:MOST_DEAD_LINKS], **reading}


@operation(writes=True)
def log(
    ctx: Context,
    kind: Annotated[Name, "e.g. ingest, thesis, trade, review"],
    message: Annotated[str, "A first line, then any detail"],
) -> Committed:
    """Append a dated entry to journal/log.md."""
    if not message.strip():
        raise invalid("The message is empty. Say what happened.")
    guard.check_words(paths.LOG, message)
    first, *rest = message.strip().splitlines()
    text = ctx.store.text(paths.LOG) or templates.shipped(f"new-journal/{paths.LOG}")
    text = editing.add_log_entry(text, ctx.moment(None), kind, first, "\n".join(rest))
    return ctx.commit(f"Log {kind}: {first[:60]}", {paths.LOG: text}).reply()
