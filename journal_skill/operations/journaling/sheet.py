"""A trade as it is written on: its notes in full, its labels, its rules and its figures as the page states them."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Literal, TypedDict

import numpy as np

from ...analytics.playbooks.judging import NOTHING_BROKEN, rule_verdicts
from ...model.account import is_backtest
from ...model.rules.playbook import BROKE, rule_key
from ...model.trade import PROSE, Status, Trade, to_properties
from ...model.trade_edits.edits import LAST_STOP
from ...model.values import money
from ...store.pages import links, trade_page
from ...store.pages.page import parse
from ...store.rendering import to_html
from ..arguments import Name
from ..context import Context
from ..registry import operation
from ..routine.playbooks import playbooks
from ..trades import find_thesis, trade_pages
from ..trades.trade_pages import Stored
from .labels import is_label

CORRECTABLE = (
    *("symbol", "direction", "account", "opened", "closed", "entry_price", "exit_price", "stop_price", LAST_STOP),
    *("target_price", "quantity", "multiplier", "fees", "pnl", "currency"),
)
LONGEST_REST = 60_000
Checked = Literal["kept", "broken", "unknown"]


class ShownRule(TypedDict):
    text: str
    checked: Checked | None
    """By the journal. Null for plain words."""
    admitted: bool
    """Whether the trade's `broke` lists it."""


class Sheet(TypedDict):
    id: str
    path: str
    status: Status
    still_held: float | None
    notes: dict[str, str]
    tags: list[str]
    properties: dict[str, str]
    """Those that `revise_trades` sets. The thesis is a path."""
    figures: dict[str, str]
    """Those that `correct_trade` sets, with every digit."""
    rules: list[ShownRule]
    html: str
    """Of the rest of its page, and the pictures in its notes, as render_page gives it."""


@operation(mcp=False)
def get_trade_sheet(ctx: Context, trade_id: Name) -> Sheet:
    """All that can be written on a trade, as it now stands, and its playbook's rules with those that it broke."""
    return sheets(ctx, [trade_id])[0]


def sheets(ctx: Context, trade_ids: Sequence[str]) -> list[Sheet]:
    """Of trades that are all real, or all of one backtest."""
    found = [trade_pages.require(ctx, id) for id in trade_ids]
    checked = _checked(ctx, [stored.trade for stored in found])
    return [_sheet(ctx, stored, checked.get(stored.trade.id, {})) for stored in found]


def admitted(trade: Trade) -> list[str]:
    """The rules that the trader says it broke."""
    listed = next((value for name, value in trade.extra.items() if name.lower() == BROKE), [])
    return [text for text in ([listed] if isinstance(listed, str) else listed) if rule_key(text) not in NOTHING_BROKEN]


def _sheet(ctx: Context, stored: Stored, checked: dict[str, Checked | None]) -> Sheet:
    trade, path, _ = stored
    stated = {name.lower(): value for name, value in to_properties(trade, ctx.zone).items()}
    stated |= {"opened": trade.opened, "closed": trade.closed}
    if trade.thesis:
        stated["thesis"] = ctx.store.index.resolve(find_thesis.target_of(trade.thesis), path) or trade.thesis
    return {
        "id": trade.id,
        "path": path,
        "status": trade.status,
        "still_held": money(trade.held) if trade.status == "open" else None,
        "notes": {name: getattr(trade, name) for name in PROSE},
        "tags": [tag.lstrip("#") for tag in trade.tags],
        "properties": {name: _text(ctx, value) for name, value in stated.items() if is_label(name)},
        "figures": {name: _text(ctx, stated[name]) for name in CORRECTABLE if stated.get(name) is not None},
        "rules": _rules(checked, admitted(trade)),
        "html": _rest(ctx, stored),
    }


def _text(ctx: Context, value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone(ctx.zone):%Y-%m-%dT%H:%M:%S}"
    if isinstance(value, list):
        return ", ".join(value)
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def _checked(ctx: Context, trades: list[Trade]) -> dict[str, dict[str, Checked | None]]:
    """By trade, its playbook's rules. A leg is judged as its position is."""
    if not trades or not (books := playbooks(ctx)):
        return {}
    ctx.doubtful, account = ctx.doubtful or {}, trades[0].account
    record, ids = ctx.record(account if account and is_backtest(account) else None), {trade.id for trade in trades}
    pages = record.pages[record.pages.has_id(ids)]
    entered = record.entered[np.isin(record.entered.slots, record.whole[pages.slots])]
    places = dict(zip(pages.ids(), entered.index_of(record.whole[pages.slots]).tolist(), strict=True))
    found: dict[str, dict[str, Checked | None]] = {id: {} for id in places}
    for rule, applies, known, kept in rule_verdicts(entered, books, record):
        for id, at in places.items():
            if at >= 0 and applies[at]:
                verdict: Checked = "unknown" if not known[at] else "kept" if kept[at] else "broken"
                found[id][rule.text] = verdict if rule.condition and rule.is_recorded else None
    return found


def _rules(checked: dict[str, Checked | None], broke: list[str]) -> list[ShownRule]:
    """With those that it is said to have broken, and that no playbook of its has."""
    listed, said = set(map(rule_key, checked)), set(map(rule_key, broke))
    every = checked | {text: None for text in broke if rule_key(text) not in listed}
    return [{"text": text, "checked": verdict, "admitted": rule_key(text) in said} for text, verdict in every.items()]


def _rest(ctx: Context, stored: Stored) -> str:
    trade, path, text = stored
    in_notes = links.links(parse("\n\n".join(["", *(getattr(trade, name) for name in PROSE)])))
    pictures = [f"![[{link.target}]]" for link in in_notes if to_html.is_image(link.target)]
    rest = "\n\n".join([*pictures, trade_page.beyond_notes(parse(text).body)]).strip()[:LONGEST_REST]
    return rest and to_html.html(rest, lambda target: ctx.store.index.resolve(target, path) if target else path)
