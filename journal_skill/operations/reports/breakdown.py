"""Results by any property, with their uncertainty."""

from typing import Annotated, Unpack

import numpy as np

from ...analytics.performance import charts
from ...analytics.table.columns import Ints
from ...analytics.table.trades import Trades
from ...model.row import WEEKDAYS
from ...model.values import DAY, figure
from ..arguments import Name
from ..context import Context
from ..registry import Reply, operation
from .charts import closing_months
from .performance import UNSET, groupable, largest_groups, summary
from .selection import Currency, Selection, closed_trades, one_currency

MOST_MONTHS = 36
HOLDS = {"to 5 minutes": 300, "to 1 hour": 3600, "to 1 day": DAY, "to 5 days": 5 * DAY, "to 20 days": 20 * DAY}
NOT_OFFERED = {"status", "ticker", "opened", "closed", "pnl", "pnl_r", "entry_price", "exit_price", "stop_price"}
NOT_OFFERED |= {"target_price", "multiplier", "fees"}
SHOWN = ("trade_count", "win_rate", "expectancy_r", "total_pnl", "profit_factor")

By = Annotated[Name, "Any property, or weekday, hour, month or holding_time"]


@operation(mcp=False)
def get_breakdown(ctx: Context, by: By = "symbol", currency: Currency = None, **selection: Unpack[Selection]) -> Reply:
    """Closed trades grouped by a property, each group's average R with a 90% interval (null under 5
    positions). The intervals are not corrected for how many are looked at, as find_patterns is."""
    closed = closed_trades(ctx, selection)
    _, reply = one_currency(ctx, closed, currency)
    shown, count = groups(closed, by)
    listed = []
    for label, members in shown:
        figures, bounds = summary(closed, members), charts.interval(closed, members)
        parts = figures.get("by_currency") or {figures["currency"]: figures}
        figures |= parts.get(reply["currency"], dict.fromkeys(SHOWN[3:])) | {"trade_count": len(members)}
        listed.append(
            {"name": label, **{name: figures[name] for name in SHOWN}}
            | {"interval": bounds and [figure(bound, 3) for bound in bounds]}
        )
    fields = {*closed.text_fields(), *closed.number_fields()} - NOT_OFFERED
    return reply | {
        "by": by,
        "groups": listed,
        "groups_left_out": count - sum(label != UNSET for label, _ in shown),
        "properties": sorted(fields | {"weekday", "hour", "month", "holding_time"})[:200],
    }


def groups(closed: Trades, by: str) -> tuple[list[tuple[str, Ints]], int]:
    """The groups that are shown, and how many there are. Those of time or of a number come in their own order."""
    by = by.lower()
    if by in ("hour", "month", "holding_time") and not (closed.has(by).any() or by in closed.number_fields()):
        return _by_time(closed, by)
    shown, count = largest_groups(closed, name := groupable(closed, by))
    if by == "weekday":
        shown.sort(key=lambda group: WEEKDAYS.index(group[0]))
    elif not closed.has(name).any():
        shown.sort(key=lambda group: np.inf if group[0] == UNSET else closed.number(name)[group[1][0]])
    return shown, count


def _by_time(closed: Trades, by: str) -> tuple[list[tuple[str, Ints]], int]:
    if by == "month":
        months, codes = np.unique(closing_months(closed), return_inverse=True)
        labels = [str(month) for month in months]
    else:
        values = closed.number("_hour" if by == "hour" else "_hold")
        ends = np.arange(1, 24) - 1e-9 if by == "hour" else np.array(list(HOLDS.values()))
        labels = [f"{hour:02}:00" for hour in range(24)] if by == "hour" else [*HOLDS, "over 20 days"]
        codes = np.where(np.isnan(values), -1, np.searchsorted(ends, values))
    named = [*list(enumerate(labels))[-MOST_MONTHS:], (-1, UNSET)]
    shown = [(label, members) for code, label in named if len(members := np.flatnonzero(codes == code))]
    return shown, len(np.unique(codes[codes >= 0]))
