"""A trade as a page."""

from collections.abc import Sequence
from datetime import tzinfo
from decimal import Decimal

from ...model.consistency import AS_RECORDED
from ...model.errors import invalid
from ...model.fill import SIDES, Fill
from ...model.row import NUMERIC
from ...model.trade import PROSE, Trade, from_properties, to_properties
from ...model.trade_edits import by_hand
from ...model.trade_edits.apply import same_figures
from ...model.values import parse_number, parse_time, time_text
from . import markdown
from .page import Page, compose, parse, set_properties

FILL_COLUMNS = ("Time", "Side", "Quantity", "Price", "Fees", "Profit", "Id")


def is_trade(page: Page, path: str) -> bool:
    return page.get("type").lower() == "trade" and path.startswith("journal/")


def read(page: Page, path: str, zone: tzinfo) -> Trade:
    """With the result that follows from a price that was changed by hand."""
    return by_hand.followed(_as_written(page, path, zone))


def _as_written(page: Page, path: str, zone: tzinfo) -> Trade:
    body = page.body
    found = {s.title.lower(): body[s.start : s.end] for s in markdown.sections(body)[::-1] if s.level > 1}
    prose = {name: markdown.from_text(found[name]) for name in PROSE if name in found}
    fills = tuple(_fill(row, zone) for row in markdown.read_table(found["fills"])) if "fills" in found else ()
    return from_properties(page.properties, zone, path.rpartition("/")[2].removesuffix(".md"), fills=fills, **prose)


def render(trade: Trade, zone: tzinfo) -> str:
    parts = {
        "Context": markdown.as_text(trade.context),
        "Reasoning": markdown.as_text(trade.reasoning),
        "Fills": _fills_table(trade.fills, zone).rstrip(),
        "Reflection": markdown.as_text(trade.reflection),
    }
    body = "".join(f"\n## {name}\n\n{text}\n" for name, text in parts.items() if text)
    return compose(
        _properties(trade, zone) | {AS_RECORDED: by_hand.as_recorded(trade)}, f"# {title(trade, zone)}\n{body}"
    )


def update(text: str, path: str, new: Trade, zone: tzinfo) -> str:
    """The page with only those lines changed in which `new` differs from it."""
    old = _as_written(parse(text), path, zone)
    before, after = _properties(old, zone), _properties(new, zone)
    if AS_RECORDED in before or not same_figures(old, new):
        after[AS_RECORDED] = by_hand.as_recorded(new)
    changed = {name: after.get(name) for name in after | before if before.get(name) != after.get(name)}
    page = parse(set_properties(text, changed, path))
    body, newline = page.body, page.newline
    if body.startswith(heading := f"# {title(old, zone)}{newline}"):
        body = f"# {title(new, zone)}{newline}{body[len(heading) :]}"
    if (fills := _fills_table(new.fills, zone)) != _fills_table(old.fills, zone):
        body = markdown.set_table(body, "Fills", fills, newline)
    for name in PROSE:
        if (words := getattr(new, name)) != (was := getattr(old, name)):
            body = markdown.set_section(body, name.title(), _reworded(body, name, was, words), newline)
    return page.text[: page.body_start] + body


def _reworded(body: str, name: str, was: str, words: str) -> str:
    """A section's new text. Subheadings and code that someone wrote in it stay so, if they stay within it."""
    if not (found := markdown.named(body, name)):
        return markdown.as_text(words)
    written = body[found[0].start : found[0].end].replace("\r\n", "\n").strip()
    if words.startswith(f"{was}\n\n"):
        return f"{written}\n\n{markdown.as_text(words[len(was) :])}"
    has_structure = written != markdown.as_text(was)
    return words if has_structure and markdown.stays_under(found[0].level, words) else markdown.as_text(words)


def beyond_notes(body: str) -> str:
    """What a page has besides its title, its notes and its fills, such as screenshots."""
    body = body[markdown.after_title(body) :]
    for name in (*PROSE, "fills"):
        for section in [each for each in markdown.named(body, name) if each.level > 1][:1]:
            body = body[: section.heading] + body[section.end :]
    return body.strip()


def title(trade: Trade, zone: tzinfo) -> str:
    side = "hold" if trade.status == "hold" else trade.direction or "trade"
    return f"{' '.join(trade.symbol.split())} {side}, {trade.began.astimezone(zone).date()}"


def _properties(trade: Trade, zone: tzinfo) -> dict[str, object]:
    """The user's numbers and flags go on the page unquoted, so that Obsidian sorts them as such."""
    properties = to_properties(trade, zone)
    for name, value in trade.extra.items():
        if isinstance(value, str) and NUMERIC.fullmatch(value):
            properties[name] = Decimal(value)
        elif value in ("true", "false"):
            properties[name] = value == "true"
    return properties


def _fills_table(fills: Sequence[Fill], zone: tzinfo) -> str:
    rows = [
        (
            time_text(fill.time, zone),
            fill.side,
            *("" if n is None else f"{n:f}" for n in (fill.quantity, fill.price, fill.fees, fill.profit)),
            fill.id or "",
        )
        for fill in fills
    ]
    return markdown.table(FILL_COLUMNS, rows) if rows else ""


def _fill(row: dict[str, str], zone: tzinfo) -> Fill:
    def number(name: str) -> Decimal:
        return parse_number(row.get(name, ""), f"a fill's {name}")

    side = SIDES.get(row.get("side", "").lower())
    if side is None or number("quantity") <= 0:
        raise invalid("each fill needs a Side of buy or sell, and a Quantity above zero.")
    return Fill(
        time=parse_time(row.get("time", ""), zone, "a fill's time"),
        side=side,
        quantity=number("quantity"),
        price=number("price"),
        fees=number("fees") if row.get("fees") else None,
        profit=number("profit") if row.get("profit") else None,
        id=row.get("id") or None,
    )
