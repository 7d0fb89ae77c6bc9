"""What the tests of importing share."""

import io
import re
from datetime import UTC

from openpyxl import Workbook

from journal_skill.store.pages import account_page
from journal_skill.store.pages.page import parse

FILLS = "time,symbol,side,quantity,price"
TRADES = "date,symbol,side,qty,entry,exit"


def load(j, *lines, name="trades.csv", **options):
    """Import a file of these lines, or of these bytes."""
    file = j.root.parent / name
    file.write_bytes(lines[0] if isinstance(lines[0], bytes) else "\n".join(lines).encode())
    return j.call("import_trades", path=str(file), **options)


def pages(j):
    """The properties of each trade page, with its `path` and `body`, oldest first."""
    read = {file.relative_to(j.root).as_posix(): parse(file.read_text("utf-8")) for file in trade_files(j)}
    found = [{**page.properties, "path": path, "body": page.body} for path, page in read.items()]
    return sorted((p for p in found if p["type"] == "trade"), key=lambda p: (p.get("opened") or p["closed"], p["id"]))


def trade_files(j):
    return (j.root / "journal/trades").rglob("*.md")


def texts(j):
    """Every trade page, but for the line that says which file showed it first."""
    return {file.name: re.sub(r"(?m)^source: .*\n", "", file.read_text("utf-8")) for file in trade_files(j)}


def column(j, name):
    return [page.get(name) for page in pages(j)]


def totals(j):
    return j.call("get_strategy_performance")["totals"]


def equity(j, account=None):
    """The balance and the drawdown that the pages give."""
    state = j.call("get_agent_state", account=account)
    return state["current_equity"], state["drawdown_pct"]


def workbook(*sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def web_page(rows, hidden=""):
    cells = ("".join(f"<td>{cell}</td>{hidden * (at == 3)}" for at, cell in enumerate(row)) for row in rows)
    return f"<html><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table></html>"


def accounts(j):
    paths = sorted((j.root / account_page.FOLDER).glob("*.md"))
    return [account_page.read(parse(path.read_text("utf-8")), path.name, UTC) for path in paths]


def cash(j):
    """The kind, symbol and amount of each row on the accounts' pages."""
    return [(row.kind, row.symbol, float(row.amount)) for account in accounts(j) for row in account.transfers]


def day(number, gain=1, symbol="NQH6", month=3):
    """A round trip, of 20 dollars a point."""
    date, price = f"2026-{month:02}-{number:02}", 20_000 + 100 * number
    return f"{date} 10:00:05,{symbol},buy,1,{price}", f"{date} 10:20:09,{symbol},sell,1,{price + gain}"


def note(j, at=0):
    j.call("remember_trade", trade_id=pages(j)[at]["id"], reflection="Chased it.", strategy_name="Gap")


def noted(j):
    return [page["symbol"] for page in pages(j) if "Chased it." in page["body"] and page["strategy"] == "Gap"]
