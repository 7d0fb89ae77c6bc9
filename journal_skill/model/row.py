"""A trade flattened for arithmetic: floats, text and lists of text, ready to become columns.

A row has the page's properties under their own names, with times as Unix seconds, and these, each
only where it is known:

    _path      the page
    _at        its place in trade time: the close of a closed trade, else the entry
    _began     the entry, or the close where the entry is not known
    _day       the journal's calendar day of `_began`, as an ordinal
    _close_day the same for the close
    _weekday   of `_began`, as "Monday"
    _hour      of the entry on the journal's clock, 0 to 24; missing where only the day is known
    _hold      seconds from entry to close
    _won       1 or 0. By `pnl`, else `pnl_r`, else the prices; zero is a loss
    _return    the price move the trade's way, in percent of the entry
    _risk      the money at stake at the stop
    _steps     of a trade with several fills: [time, quantity held, realised so far] after each
    _doubt     why its figures cannot all be true; `_doubted` is then 1
    _words     stems of its context, reasoning, reflection and tags
    _context, _reasoning, _reflection   their first sentences
"""

import re
from datetime import datetime
from decimal import Decimal
from typing import Any

from .consistency import doubt, worked_out
from .errors import JournalError, invalid
from .fill import settle
from .names import STATEMENTS
from .settings import Settings
from .trade import PROPERTIES, Trade
from .values import is_bare_date
from .words import shortened, stems

Row = dict[str, Any]

OUTCOME = frozenset(
    {"closed", "exit_price", "fees", "pnl", "pnl_r", "realised_pnl", "mae", "mfe"}
    | {"_close_day", "_hold", "_won", "_return", "_reflection"}
)
"""What is not known while a trade is open."""

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
NUMERIC = re.compile(r"[-+]?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)
EXCERPT = 200


def is_imported(page: Row) -> bool:
    return str(page.get("source", "")).startswith(f"[[{STATEMENTS}")


def to_row(trade: Trade, path: str, settings: Settings) -> Row:
    zone = settings.zone
    trade = worked_out(trade, settings.base_currency)
    row: Row = {
        name.lower(): float(value) if isinstance(value, str) and NUMERIC.fullmatch(value) else value
        for name, value in trade.extra.items()
        if not name.startswith("_")
    }
    for name, kind in PROPERTIES.items():
        if (value := getattr(trade, name)) is None:
            continue
        if kind is Decimal:
            row[name] = float(value)
        elif kind is datetime:
            row[name] = value.timestamp()
        elif value:
            row[name] = list(value) if kind is list else value
    began = trade.began.astimezone(zone)
    row.setdefault("currency", settings.base_currency)
    row["_path"], row["_day"], row["_weekday"] = path, began.toordinal(), WEEKDAYS[began.weekday()]
    row["_at"] = row["_began"] = began.timestamp()
    if trade.opened and not is_bare_date(trade.opened, zone):
        row["_hour"] = began.hour + began.minute / 60
    if risk := trade.risk:
        row["_risk"] = float(risk)
    if trade.status == "closed":
        row |= _outcome(trade, settings)
    if why := doubt(trade):
        row |= {"_doubted": 1.0, "_doubt": why}
    if steps := _steps(trade):
        row["_steps"] = steps
    texts = {"_context": trade.context, "_reasoning": trade.reasoning, "_reflection": trade.reflection}
    row |= {name: _excerpt(text) for name, text in texts.items() if text}
    if words := stems(" ".join((*texts.values(), *trade.tags))):
        row["_words"] = " ".join(words)
    return row


def _outcome(trade: Trade, settings: Settings) -> Row:
    move = trade.move
    result = next((value for value in (trade.pnl, trade.pnl_r, move) if value is not None), None)
    if result is None:
        raise invalid("it is closed but has no result. Add `pnl:`, or the entry and exit prices.")
    # A close known only by its day falls at midnight, which may be before that day's entry.
    closed = max(trade.closed or trade.began, trade.began, key=datetime.timestamp)
    row: Row = {
        "_at": closed.timestamp(),
        "_close_day": closed.astimezone(settings.zone).toordinal(),
        "_won": int(result > 0),
    }
    if trade.opened and trade.closed:
        row["_hold"] = closed.timestamp() - trade.opened.timestamp()
    if move is not None and trade.entry_price:
        row["_return"] = float(100 * move / abs(trade.entry_price))
    return row


def _steps(trade: Trade) -> list[list[float]]:
    steps = []
    if len(trade.fills) > (2 if trade.status == "closed" else 1):
        try:
            position = settle(trade.fills, trade.multiplier)
        except JournalError:  # it began before the first fill that is known
            pass
        else:
            steps = [[s.time.timestamp(), float(s.held), float(s.realised or 0)] for s in position.steps]
    if trade.status == "open" and trade.realised_pnl is not None:
        steps = steps or [[trade.began.timestamp(), float(trade.quantity or 0), 0.0]]
        steps[-1][2] = float(trade.realised_pnl)
    return steps


def _excerpt(text: str) -> str:
    return shortened(" ".join(text[: 2 * EXCERPT].split()), EXCERPT)
