"""A review's sections, in markdown."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np

from ...analytics.patterns import habits
from ...analytics.patterns.lessons import lessons
from ...analytics.patterns.proposals import aftermath
from ...analytics.performance.groups import grouped
from ...analytics.performance.results import Results, running
from ...analytics.prices.prices import Prices
from ...analytics.scenarios import forecast
from ...analytics.table import stats
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...analytics.wording import amounts, counted
from ...model.names import FORBIDDEN, wikilink
from ...model.row import Row
from ...model.rules.adjustment import Adjustment
from ...store.pages.markdown import inline, table

MOST_POINTS, MOST_LISTED, EXTREMES = 60, 12, 3


def results(these: Results, earlier: Results, period: str) -> str:
    if not len(these.trades):
        return "\n\n".join(["## Results", f"No trade closed in this {period}.", *_beside_trades(these)])
    lines = [f"- This {period}: {_outcome(these)}."]
    lines += [f"- The {period} before: {_outcome(earlier)}."] if len(earlier.trades) else []
    lines += [*_within_the_result(these), *_beside_trades(these), *_revenge(these.closed)]
    parts = ["## Results", "\n".join(lines), curve(these, f"This {period}")]
    for name, title in (("strategy", "Strategy"), ("underlying", "Symbol")):
        if len(groups := grouped(these, name, these.record).groups) > 1:
            rows = [_row(label, these.only(part)) for label, part in groups[:MOST_LISTED]]
            parts.append(table((title, "Trades", "Won", "Net"), rows).rstrip())
    return "\n\n".join(filter(None, [*parts, _extremes(these.closed)]))


def _within_the_result(these: Results) -> Iterator[str]:
    if len(these.trades) > len(these.closed):
        still_open = these.only(these.part(np.arange(len(these.trades)) >= len(these.closed)))
        yield f"- Partial exits and legs of trades that went on, which the result includes: {_made(still_open)}."
    if any((fees := these.costs()).values()):
        yield f"- Costs, which the result includes: {inline(amounts({name: -cost for name, cost in fees.items()}))}."


def _beside_trades(these: Results) -> Iterator[str]:
    fees = {currency: -paid for currency, paid in these.account_fees().items()}
    for what, totals in (("Dividends and interest", these.income()), ("Account fees", fees)):
        if totals:
            yield f"- {what}, apart from the result: {inline(amounts(totals))}."


def _revenge(closed: Trades) -> Iterator[str]:
    for episode in habits.episodes(closed)[-EXTREMES:]:
        links = ", ".join(link(row.path, str(n)) for n, row in enumerate(episode.trades[:12].rows(), 1))
        yield f"- Looks like revenge: {episode.text} ({links})."


def whole_record(record: Record, prices: Prices | None) -> str:
    taught = "\n".join(f"- {inline(line)}" for line in lessons(record, prices).splitlines())
    ahead = record.closed.memo("ahead", lambda: _ahead(record))
    parts = ["## The whole record", taught, ahead, curve(Results.of(record), "All trades")]
    return "\n\n".join(filter(None, parts))


def _ahead(record: Record) -> str:
    if len(past := forecast.past_results(record)) < forecast.FEWEST:
        return ""
    found = forecast.outlook(forecast.paths(past, forecast.AHEAD))
    return inline(found.in_words(forecast.AHEAD, record.finances.settings.base_currency))


def adjustment_list(found: list[Adjustment], record: Record, moment: datetime) -> str:
    """Those in force, with what has happened since, and those that await a decision."""
    applied = [a for a in found if a.status_at(moment) == "applied"]
    waiting = [a for a in found if a.status_at(moment) in ("proposed", "approved")]
    lines = [f"- In force: {link(a.path, a.rule)}. {inline(since_applied(a, record, moment))}" for a in applied]
    lines += [f"- Not applied yet: {link(a.path, a.rule)}." for a in waiting]
    return "## Adjustments\n\n" + ("\n".join(lines) or "None is proposed or in force.")


def since_applied(adjustment: Adjustment, record: Record, moment: datetime) -> str:
    if (since := adjustment.applied_since(moment)) is None:
        return "Its page does not say when it was applied, so its effect cannot be told."
    after = aftermath(record, adjustment, since.timestamp())
    if not after.positions:
        return f"No trade has closed that was entered since {since.date()}."
    before = "" if np.isnan(after.mean_before) else f", against {after.mean_before:+.2f}R before"
    covered = _counted(after.covered, inline(amounts(stats.totals(after.covered, after.covered.pnl))))
    count = counted(after.positions, "position")
    return (
        f"Since {since.date()}, {count} at {after.mean:+.2f}R on average{before}: {after.verdict}. "
        f"Of the kind it is about: {covered if len(after.covered) else 'none'}."
    )


def curve(these: Results, title: str) -> str:
    """The running result as a Mermaid chart: of all currencies where there are rates, else of the most traded.
    Its x axis counts the points that are drawn, since Mermaid can lose the last one of a fractional step."""
    exits, currency = these.exits, these.record.finances.settings.base_currency
    values = these.converted.values
    if len(exits.currency.names) == 1 or these.converted.unrated:
        exits = exits[exits.currency.matches(currency := exits.currency.most_used(1)[0])]
        values = exits.amount
    total = np.append(0, running(values, exits.moment)[1])
    points = total[np.linspace(0, len(total) - 1, min(len(total), MOST_POINTS)).round().astype(int)].round(8)
    if len(points) < 3 or not np.ptp(points):
        return ""
    line = ", ".join(np.format_float_positional(point + 0, trim="-") for point in points)
    axis = "Exits" if len(points) == len(total) else f"{len(total) - 1} exits, in even steps"
    return (
        f'```mermaid\nxychart-beta\n  title "{title}: running result"\n  x-axis "{axis}" 0 --> {len(points) - 1}\n'
        f'  y-axis "Net {"".join(filter(str.isalnum, currency))}"\n  line [{line}]\n```'
    )


def _made(these: Results) -> str:
    made = amounts(these.exits.totals())
    if any(source != "par" for _, source in these.converted.used) and not these.converted.unrated:
        made += f", or {amounts({these.record.finances.settings.base_currency: these.net()})}"
    return inline(made)


def _outcome(these: Results) -> str:
    return _counted(these.closed, _made(these))


def _counted(closed: Trades, made: str) -> str:
    return ", ".join(filter(None, [counted(len(closed), "trade"), f"{closed.won.sum()} won", made]))


def _row(label: str, these: Results) -> list[str]:
    won = f"{stats.win_rate(these.closed.won):.0f}%" if len(these.closed) else ""
    return [inline(label), str(len(these.closed)), won, _made(these)]


def _extremes(closed: Trades) -> str:
    """By money where that can be compared, else by R."""
    comparable = len(closed.currency.names) == 1 and not np.isnan(closed.pnl).any()
    order = np.argsort(closed.pnl if comparable else stats.in_r(closed).r, kind="stable")
    sides = {"Worst": order[~closed.won[order]], "Best": order[closed.won[order]][::-1]}
    return "\n\n".join(
        f"### {title}\n\n" + "\n".join(map(_trade, closed[side[:EXTREMES]].rows()))
        for title, side in sides.items()
        if len(side)
    )


def _trade(row: Row) -> str:
    result = [] if row.pnl is None else [amounts({row.currency: row.pnl})]
    result += [] if row.pnl_r is None else [f"{row.pnl_r:+.1f}R"]
    named = link(row.path, f"{row.symbol}, {row.legs} legs" if row.legs else f"{row.symbol} {row.direction or ''}")
    return f"- {named} {inline(', '.join(result))}" + (f": {inline(row.reflection)}" if row.reflection else "")


def link(path: str, label: str) -> str:
    """A page under a name that no link can reach is only named."""
    label = " ".join(label.translate(str.maketrans("[]|#<>`\\", " " * 8)).replace("%%", "%").split())
    return inline(label) if FORBIDDEN.search(path.replace("/", "")) else f"{wikilink(path)[:-2]}|{label}]]"
