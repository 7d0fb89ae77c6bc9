"""What the demo shows. The figures are from the operations' replies, except that of the trades never taken."""

import os
import shlex
import subprocess

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from ...journal import Journal
from .story import SYMBOL, UNAIDED_WEEKS, WEEKS, Demo

Part = list[str | Table]
"""A heading, and what goes under it."""


def show(demo: Demo) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print("A simulated journal: the trader, the stocks and the sources are invented.", style="bold")
    with Journal(demo.root) as j:
        then = demo.reviewed.isoformat()
        parts = [_record(j, then), _leaks(j, then), _advised(j, demo), _prices(j), _theses(j), _recall(j), _search(j)]
    for title, *lines in parts:
        console.print(f"\n{title}", style="bold cyan")
        for line in lines:
            console.print(Padding(line, (0, 0, 0, 2), expand=False))
    root = subprocess.list2cmdline([demo.root]) if os.name == "nt" else shlex.quote(str(demo.root))
    console.print(f"\nThe journal is in {demo.root}", style="bold cyan", soft_wrap=True)
    console.print(
        f"  Open that folder in Obsidian, or see the dashboard:\n  journal --root {root} serve", soft_wrap=True
    )
    console.print("  For your own: journal import-trades FILE, then journal setup claude-code", soft_wrap=True)


def _record(journal: Journal, as_of: str) -> Part:
    reply = journal.call("get_strategy_performance", as_of=as_of)
    table = _results("strategy")
    for name, group in reply["strategies"].items():
        table.add_row(
            name, *_figures(group["trade_count"], group["win_rate"], group["expectancy_r"], group["total_pnl"])
        )
    return [f"The first {UNAIDED_WEEKS} weeks: {reply['total_closed_trades']} trades, each a page in git", table]


def _leaks(journal: Journal, as_of: str) -> Part:
    table = _results("pattern")
    for found in journal.call("find_patterns", as_of=as_of)["findings"]:
        if found["effect"] < 0:
            where = ", ".join(f"{name}: {value}" for name, value in found["where"].items())
            table.add_row(where, *_figures(found["trades"], found["win_rate"], found["mean_r"], found["pnl"]["USD"]))
    biases = journal.call("get_behavioral_analysis", as_of=as_of)["biases"]
    habits = [f"Habit: {b['bias'].replace('_', ' ')}, in {b['trade_count']} trades." for b in biases if b["detected"]]
    applied = journal.call("review_adjustments", status="applied")["adjustments"]
    rules = [f"Adjustment applied: {adjustment['rule']}." for adjustment in applied]
    return ["What the review found, beyond chance", table if table.row_count else "No losing pattern.", *habits, *rules]


def _advised(journal: Journal, demo: Demo) -> Part:
    after = journal.call("get_strategy_performance", since=demo.reviewed)
    table = _table("<", ">trades", ">net USD")
    table.add_row("every idea, as before", str(len(demo.ideas)), f"{sum(idea.pnl for idea in demo.ideas):+,.2f}")
    table.add_row("as check_trade advised", str(after["total_closed_trades"]), f"{after['totals'].get('USD', 0):+,.2f}")
    caveat = "The leaks were planted. On your own history, `journal replay` is the test."
    return [f"The next {WEEKS - UNAIDED_WEEKS} weeks, which the review had not seen", table, caveat]


def _prices(journal: Journal) -> Part:
    table = _table("<entered", ">worst", ">best", ">result")
    for trade in journal.call("list_trades", symbol=SYMBOL, status="closed", limit=3)["trades"]:
        found = journal.call("get_trade_reflection", trade_id=trade["memory_id"])
        if reach := found.get("excursion"):
            in_r = reach["mae_r"], reach["mfe_r"], found["trade"]["pnl_r"]
            table.add_row(found["trade"]["opened"][:10], *(f"{r:+.1f}R" for r in in_r))
    [held] = journal.call("list_trades", status="open")["trades"]
    worth = (
        f"The open position stands at {held['unrealised_pnl']:+,.2f} USD, by the close of {held['price_time'][:10]}."
    )
    return [f"What {SYMBOL} did during the latest trades, from its bars", table, worth]


def _theses(journal: Journal) -> Part:
    table = _table("<thesis", "<conviction", "<wrong if", ">price since", ">net USD", "<verdict")
    for thesis in journal.call("review_theses")["theses"]:
        said = f"{thesis['direction']} {thesis['symbol']}", thesis["conviction"], thesis["wrong_if"]
        table.add_row(
            *said, f"{thesis['price']['change_pct']:+.1f}%", f"{thesis['net']:+,.2f}", thesis["verdict"] or "none yet"
        )
    return ["What was believed, and what followed", table]


def _search(journal: Journal) -> Part:
    query = "double ordering"
    table = _table("<", "<")
    for hit in journal.call("search", query=query, limit=3)["results"]:
        table.add_row(hit["path"].rpartition("/")[0], hit["title"])
    return [f'Search: "{query}"', table]


def _recall(journal: Journal) -> Part:
    context = "breaking out before earnings"
    reply = journal.call("recall_memories", symbol=SYMBOL, strategy_name="Breakout", market_context=context, limit=3)
    table = _table("<", "<", ">", "<")
    for trade in reply["memories"]:
        table.add_row(trade["time"][:10], trade["symbol"], f"{trade['pnl_r']:+.1f}R", trade["reflection"])
    rate = reply["base_rate"]
    return [f'Recall: "{SYMBOL} is {context}"', table, f"Of {rate['trades']} similar trades, {rate['wins']} won."]


def _table(*columns: str) -> Table:
    """Each column is its heading, after < or > for its alignment."""
    table = Table(box=None, pad_edge=False, header_style="dim", show_header=any(column[1:] for column in columns))
    for column in columns:
        table.add_column(column[1:], justify="right" if column[0] == ">" else "left", overflow="fold")
    return table


def _results(name: str) -> Table:
    return _table(f"<{name}", ">trades", ">won", ">average", ">net USD")


def _figures(trades: int, win_rate: float, mean_r: float, pnl: float) -> list[str]:
    return [str(trades), f"{win_rate:.0f}%", f"{mean_r:+.2f}R", f"{pnl:+,.2f}"]
