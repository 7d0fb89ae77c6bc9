"""A review's sections, in markdown."""

from datetime import datetime

import numpy as np

from ...analytics.patterns import habits
from ...analytics.patterns.lessons import lessons
from ...analytics.patterns.proposals import aftermath
from ...analytics.table import stats
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...analytics.wording import amounts, counted
from ...model.names import FORBIDDEN, wikilink
from ...model.row import Row
from ...model.rules.adjustment import Adjustment
from ...store.pages.markdown import inline, table
from ..reports.performance import largest_groups
from ..reports.selection import most_used

MOST_POINTS, MOST_LISTED, EXTREMES = 60, 12, 3


def results(closed: Trades, earlier: Trades, period: str) -> str:
    if not len(closed):
        return f"## Results\n\nNo trade closed in this {period}."
    lines = [f"- This {period}: {_outcome(closed)}."]
    lines += [f"- The {period} before: {_outcome(earlier)}."] if len(earlier) else []
    if any((fees := stats.totals(closed, -closed.number("fees"))).values()):
        lines.append(f"- Costs, which the result includes: {inline(amounts(fees))}.")
    for episode in habits.episodes(closed)[-EXTREMES:]:
        links = ", ".join(_link(episode.trades.row(n)["_path"], str(n + 1)) for n in range(len(episode.trades))[:12])
        lines.append(f"- Looks like revenge: {episode.text} ({links}).")
    parts = ["## Results", "\n".join(lines), curve(closed, f"This {period}")]
    for name in ("strategy", "symbol"):
        if len(groups := largest_groups(closed, name)[0]) > 1:
            rows = [_row(label, closed[members]) for label, members in groups[:MOST_LISTED]]
            parts.append(table((name.title(), "Trades", "Won", "Net"), rows).rstrip())
    return "\n\n".join(filter(None, [*parts, _extremes(closed)]))


def whole_record(record: Record) -> str:
    taught = "\n".join(f"- {inline(line)}" for line in lessons(record).splitlines())
    return "\n\n".join(filter(None, ["## The whole record", taught, curve(record.closed, "All trades")]))


def adjustment_list(found: list[Adjustment], closed: Trades, moment: datetime) -> str:
    """Those in force, with what has happened since, and those that await a decision."""
    applied = [a for a in found if a.status_at(moment) == "applied"]
    waiting = [a for a in found if a.status_at(moment) in ("proposed", "approved")]
    lines = [f"- In force: {_link(a.path, a.rule)}. {inline(since_applied(a, closed, moment))}" for a in applied]
    lines += [f"- Not applied yet: {_link(a.path, a.rule)}." for a in waiting]
    return "## Adjustments\n\n" + ("\n".join(lines) or "None is proposed or in force.")


def since_applied(adjustment: Adjustment, closed: Trades, moment: datetime) -> str:
    if (since := adjustment.applied_since(moment)) is None:
        return "Its page does not say when it was applied, so its effect cannot be told."
    after = aftermath(closed, adjustment, since.timestamp())
    if not after.positions:
        return f"No trade has closed that was entered since {since.date()}."
    before = "" if np.isnan(after.mean_before) else f", against {after.mean_before:+.2f}R before"
    covered = f"Of the kind it is about: {_outcome(after.covered) if len(after.covered) else 'none'}."
    count = counted(after.positions, "position")
    return f"Since {since.date()}, {count} at {after.mean:+.2f}R on average{before}: {after.verdict}. {covered}"


def curve(closed: Trades, title: str) -> str:
    """The running result in the most traded currency, as a Mermaid chart."""
    if len(closed) < 2:
        return ""
    currency = most_used(closed, "currency")[0]
    running = np.append(0, np.cumsum(stats.known(closed.where(currency=currency).number("pnl"))))
    points = running[np.linspace(0, len(running) - 1, min(len(running), MOST_POINTS)).round().astype(int)]
    if len(points) < 3 or not np.ptp(points.round(8)):
        return ""
    line = ", ".join(np.format_float_positional(point + 0, trim="-") for point in points.round(8))
    unit = "".join(filter(str.isalnum, currency))
    return (
        f'```mermaid\nxychart-beta\n  title "{title}: running result"\n'
        f'  x-axis "Trades closed" 0 --> {len(running) - 1}\n  y-axis "Net {unit}"\n  line [{line}]\n```'
    )


def _net(closed: Trades) -> str:
    return amounts(stats.totals(closed, closed.number("pnl")))


def _outcome(closed: Trades) -> str:
    return inline(", ".join(filter(None, [counted(len(closed), "trade"), f"{closed.won.sum()} won", _net(closed)])))


def _row(label: str, closed: Trades) -> list[str]:
    return [inline(label), str(len(closed)), f"{stats.win_rate(closed.won):.0f}%", inline(_net(closed))]


def _extremes(closed: Trades) -> str:
    """By money where that can be compared, else by R."""
    pnl = closed.number("pnl")
    comparable = len(closed.groups("currency").labels) == 1 and not np.isnan(pnl).any()
    order = np.argsort(pnl if comparable else stats.results(closed).r, kind="stable")
    sides = {"Worst": order[~closed.won[order]], "Best": order[closed.won[order]][::-1]}
    return "\n\n".join(
        f"### {title}\n\n" + "\n".join(_trade(closed.row(index)) for index in side[:EXTREMES])
        for title, side in sides.items()
        if len(side)
    )


def _trade(row: Row) -> str:
    result = [amounts({row["currency"]: row["pnl"]})] if "pnl" in row else []
    result += [f"{row['pnl_r']:+.1f}R"] if "pnl_r" in row else []
    link = _link(row["_path"], f"{row['symbol']} {row.get('direction', '')}")
    return f"- {link} {inline(', '.join(result))}" + (f": {inline(row['_reflection'])}" if "_reflection" in row else "")


def _link(path: str, label: str) -> str:
    """A page under a name that no link can reach is only named."""
    label = " ".join(label.translate(str.maketrans("[]|#<>`\\", " " * 8)).replace("%%", "%").split())
    return inline(label) if FORBIDDEN.search(path.replace("/", "")) else f"{wikilink(path)[:-2]}|{label}]]"
