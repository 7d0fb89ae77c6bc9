"""The trades as a table."""

from typing import Annotated, Literal, Unpack

import numpy as np

from ...analytics.table import stats
from ...analytics.table.columns import Floats
from ...analytics.table.trades import Trades
from ...model.errors import invalid
from ...model.names import fold
from ...model.values import money
from ..arguments import Limit, Name, Offset
from ..context import Context
from ..registry import Reply, operation
from .breakdown import By, groups
from .selection import Selection, record_of, span, within

SHOWN = ("symbol", "direction", "strategy", "quantity", "entry_price", "exit_price", "pnl_r", "currency")
Sort = Literal["time", "symbol", "strategy", "direction", "quantity", "pnl", "pnl_r"]


@operation(mcp=False)
def list_trades(
    ctx: Context,
    status: Literal["closed", "open", "hold"] = "closed",
    outcome: Literal["won", "lost"] | None = None,
    words: Annotated[Name | None, "Any of these, in its context, reasoning, reflection or tags"] = None,
    by: By | None = None,
    group: Annotated[str | None, "With by: a group's name from get_breakdown"] = None,
    sort: Sort = "time",
    ascending: bool = False,
    limit: Limit = 25,
    offset: Offset = 0,
    **selection: Unpack[Selection],
) -> Reply:
    """Trades, newest first, with the net result of all that match. A closed trade's time is its close."""
    if (by is None) != (group is None) or (status != "closed" and (by or outcome)):
        raise invalid("Give by and group together. They and outcome select among closed trades only.")
    record, time = record_of(ctx, selection), "_at" if status == "closed" else "_began"
    kinds = {"closed": record.closed, "open": record.open, "hold": record.holds}
    trades = within(kinds[status], *span(ctx, selection), time)
    if by and group is not None:
        trades = trades[{fold(label): part for label, part in groups(trades, by)[0]}.get(fold(group), slice(0))]
    if outcome:
        trades = trades[trades.won == (outcome == "won")]
    if words:
        trades = trades[trades.bm25(words) > 0]
    sign = 1 if ascending else -1
    order = np.lexsort((sign * np.arange(len(trades)), sign * _key(trades, time if sort == "time" else sort)))
    rows = [trades.row(index) for index in order[offset : offset + limit]]
    reply: Reply = {
        "trades": [
            {"memory_id": row["id"], "time": ctx.clock_text(row[time]), "pnl": money(row.get("pnl"))}
            | {name: row.get(name) for name in SHOWN}
            for row in rows
        ],
        "total": len(trades),
        "totals": {currency: money(net) for currency, net in stats.totals(trades, trades.number("pnl")).items()},
    }
    if offset:
        reply["previous_offset"] = max(0, offset - limit)
    return reply | {"next_offset": offset + limit} if offset + limit < len(trades) else reply


def _key(trades: Trades, name: str) -> Floats:
    """NaN, which sorts last either way, where it is not known."""
    codes, labels = trades.groups(name)
    if not labels:
        return trades.number(name)
    return np.append(np.argsort(np.argsort([fold(label) for label in labels])), np.nan)[codes]
