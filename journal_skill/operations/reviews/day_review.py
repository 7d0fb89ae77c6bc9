"""One day: its plan beside the trades, the rules that they broke, and the room that they used."""

from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple, NotRequired, TypedDict

import numpy as np

from ...analytics.accounts.breaches import breaches
from ...analytics.accounts.strays import uncounted
from ...analytics.performance.results import Results
from ...analytics.playbooks.judging import judged, taken_despite
from ...analytics.playbooks.room_used import RoomUsed, rooms_used
from ...analytics.table.labels import Mask
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...model.row import Row
from ...model.rules.playbook import Playbook, of_strategy
from ...model.values import figure, money
from ...model.words import shortened
from ..context import Context
from ..routine.bans import bans_on
from ..routine.day_plan import LONGEST, DayPlan, plan_of
from ..routine.playbooks import notices, on_unnamed, playbooks
from ..summaries import fitting

ROOM, MOST_IDS = 6000, 12
"""Characters, for each list of the reply."""
Source = Literal["playbook", "plan", "account", "settings"]


class DayTrade(NamedTuple):
    row: Row
    made: float | None
    """By its exits of this day."""


class Broken(NamedTuple):
    source: Source
    rule: str
    by: list[str]
    """The ids of the trades."""


class Day(NamedTuple):
    date: date
    record: Record
    """As it stood at the day's end."""
    plan: DayPlan | None
    trades: list[DayTrade]
    """Those that were entered or had an exit, in the order of their entries."""
    broken: list[Broken]
    rooms: list[RoomUsed]
    to_confirm: list[str]
    notes: list[str]


def reviewed_day(ctx: Context, these: Results, day: date) -> Day:
    """Rules are about entries, so a trade from an earlier day is listed and not judged again."""
    record = these.record.as_of(these.period.until)
    entered, books = record.entered[record.entered.entry_day == day.toordinal()], playbooks(ctx)
    entered = entered[np.argsort(entered.began, kind="stable")]
    rooms, timed = rooms_used(record, these.period.until), entered.began[~np.isnan(entered.hour)]
    broken = [
        *_broken("playbook", judged(entered, books, record).broken, entered),
        *_broken("plan", taken_despite(entered, list(bans_on(ctx, entered)), record), entered),
        *_limits_broken(record, these, rooms),
    ]
    notes = [*on_unnamed(books, int(np.count_nonzero(~entered.strategy.known))), *notices(books)]
    notes += uncounted(record.finances, ctx.everything().account.names)
    plan = plan_of(ctx, day, float(timed[0]) if len(timed) else None)
    return Day(day, record, plan, _trades(record, these, entered), broken, rooms, _worded(books, entered), notes)


def _trades(record: Record, these: Results, entered: Trades) -> list[DayTrade]:
    paid = np.bincount(these.owner, minlength=len(these.trades)) > 0
    made = dict(zip(these.trades.slots[paid].tolist(), these.made[paid].tolist(), strict=True))
    slots = np.append(these.trades.slots, entered.slots[these.trades.index_of(entered.slots) < 0])
    every = Trades(entered.columns, slots)
    in_order = slots[np.argsort(every.began, kind="stable")].tolist()
    found = (DayTrade(row, made.get(slot)) for row, slot in zip(record.as_they_stood(every), in_order, strict=True))
    return sorted(found, key=lambda trade: (trade.row.began, trade.row.account or ""))


def _broken(source: Source, by_rule: dict[str, Mask], trades: Trades) -> list[Broken]:
    return [Broken(source, rule, trades[mask].ids()) for rule, mask in by_rule.items()]


def _limits_broken(record: Record, these: Results, rooms: list[RoomUsed]) -> Iterator[Broken]:
    for breach in breaches(record, these.period):
        by = [breach.trade_id] if breach.trade_id else []
        yield Broken("account", f"{breach.account}, {breach.rule}: {breach.what}", by)
    for room in rooms:
        if room.account is None and room.used > room.limit:
            yield Broken("settings", f"{room.rule}: {room.used:.3g} against a limit of {room.limit:g}", [])


def _worded(books: tuple[Playbook, ...], entered: Trades) -> list[str]:
    used = (book for strategy in dict.fromkeys(entered.strategy.texts()) for book in of_strategy(books, strategy))
    return list(dict.fromkeys(r.text for book in used for r in book.rules if not (r.condition and r.is_recorded)))


class ShownTrade(TypedDict):
    memory_id: str
    time: str | None
    symbol: str
    direction: str | None
    account: str | None
    pnl: float | None
    currency: str


class ShownBroken(TypedDict):
    source: Source
    rule: str
    trades: list[str]


class ShownRoom(TypedDict):
    account: str | None
    rule: str
    limit: float
    used: float | None
    left: float | None


class ShownDay(TypedDict):
    plan: str | None
    trades: list[ShownTrade]
    broken: list[ShownBroken]
    confirm: list[str]
    """The worded rules of the day's playbooks, to ask the trader about."""
    room: list[ShownRoom]
    notes: NotRequired[list[str]]


class WithDay(TypedDict, total=False):
    day: ShownDay


def shown_day(ctx: Context, day: Day | None) -> WithDay:
    if day is None:
        return {}
    shown: ShownDay = {
        "plan": shortened(day.plan.before or day.plan.now.plan, LONGEST) if day.plan else None,
        "trades": fitting((_shown_trade(ctx, *trade) for trade in day.trades), ROOM),
        "broken": fitting(map(_shown_broken, day.broken), ROOM),
        "confirm": day.to_confirm,
        "room": fitting(map(shown_room, day.rooms), ROOM),
    }
    listed = len(shown["trades"]), len(shown["broken"]), len(shown["room"])
    is_cut = listed != (len(day.trades), len(day.broken), len(day.rooms))
    if notes := day.notes + ["These lists are cut short. The review's page has more, and so has list_trades."] * is_cut:
        shown["notes"] = notes
    return {"day": shown}


def _shown_trade(ctx: Context, row: Row, made: float | None) -> ShownTrade:
    return {
        "memory_id": row.id,
        "time": ctx.clock_text(row.began),
        "symbol": row.symbol,
        "direction": row.direction,
        "account": row.account,
        "pnl": money(made),
        "currency": row.currency,
    }


def _shown_broken(broken: Broken) -> ShownBroken:
    return {"source": broken.source, "rule": broken.rule, "trades": broken.by[:MOST_IDS]}


def shown_room(room: RoomUsed) -> ShownRoom:
    used, left = figure(room.used, 2), figure(room.left, 2)
    return {"account": room.account, "rule": room.rule, "limit": room.limit, "used": used, "left": left}
