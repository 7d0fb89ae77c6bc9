"""What the demo shows. Every figure and quotation is from an operation's reply."""

import shlex

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from ...journal import Journal
from .story import SYMBOL, Demo


def show(demo: Demo) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    with Journal(demo.root) as journal:
        console.print("A simulated journal: the trader, the stocks and the sources are invented.", style="bold")
        for part in (_record, _search, _recall):
            title, *lines = part(journal)
            console.print(f"\n{title}", style="bold cyan")
            for line in lines:
                console.print(Padding(line, (0, 0, 0, 2), expand=False))
    console.print(f"\nThe journal is in {demo.root}", style="bold cyan", soft_wrap=True)
    root = shlex.quote(str(demo.root))
    console.print(f"  Open that folder in Obsidian, or: git -C {root} log", soft_wrap=True)


def _record(journal: Journal) -> list[str | Table]:
    reply = journal.call("get_strategy_performance")
    table = _table("<strategy", ">trades", ">won", ">average", ">net USD")
    for name, s in reply["strategies"].items():
        figures = f"{s['win_rate']:.0f}%", f"{s['expectancy_r']:+.2f}R", f"{s['total_pnl']:+,.2f}"
        table.add_row(name, str(s["trade_count"]), *figures)
    return [f"The record: {reply['total_closed_trades']} trades, each a markdown page in git", table]


def _search(journal: Journal) -> list[str | Table]:
    query = "double ordering"
    table = _table("<", "<")
    for hit in journal.call("search", query=query, limit=3)["results"]:
        table.add_row(hit["path"].rpartition("/")[0], hit["title"])
    return [f'Search: "{query}"', table]


def _recall(journal: Journal) -> list[str | Table]:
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
