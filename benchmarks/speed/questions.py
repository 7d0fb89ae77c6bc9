"""What a trader would ask of each operation. Each function sets up what its call needs, and gives fresh arguments."""

import itertools
from base64 import b64encode
from datetime import UTC, datetime, timedelta

import data

FILINGS = ["raw/filings/10k-0.md", "raw/filings/10k-1.md"]
CHARTED = "CHARTED"
"""The symbol that has bars, and the id of its trade."""
HELD = "still-held"
PNG = b"\x89PNG\r\n\x1a\n"
serial = itertools.count()


def encoded(content):
    return b64encode(content).decode()


def days_ago(days):
    return datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days)


def bars(rng):
    """A week of minutes, within a point of 100."""
    closes, first = [round(rng.uniform(99.5, 100.5), 2) for _ in range(7 * 1440 + 1)], days_ago(8)
    lines = [
        f"{first + timedelta(minutes=n):%FT%TZ},{start},{max(start, end) + 0.1:.2f},{min(start, end) - 0.1:.2f},{end}"
        for n, (start, end) in enumerate(itertools.pairwise(closes))
    ]
    return "\n".join(["time,open,high,low,close", *lines])


def furnish(journal, rng):
    """Bars with two trades and a thesis on them, so that no operation answers that there is nothing to show."""
    journal.call("import_price_content", name="bars.csv", content=bars(rng), symbol=CHARTED)
    thesis = f"---\ntype: thesis\nsymbol: {CHARTED}\ndirection: long\nstatus: active\n---\n{data.note(rng, 0)}"
    journal.call("write_page", path="journal/theses/charted.md", content=thesis)
    times = {"entry_timestamp": days_ago(5), "exit_timestamp": days_ago(4)}
    prices = {"entry_price": 100, "exit_price": 100.2, "stop_price": 99, "lot_size": 100, "multiplier": 1}
    journal.call("remember_trade", trade_id=CHARTED, symbol=CHARTED, direction="long", **times, **prices)
    held = {"entry_price": 100, "stop_price": 99, "lot_size": 100, "multiplier": 1, "timestamp": days_ago(3)}
    journal.call("store_trade_memory", trade_id=HELD, symbol=CHARTED, direction="long", **held)


def of_pages(journal, rng):
    def new_note():
        return {"path": f"journal/notes/n{next(serial)}.md", "content": data.note(rng, 1)}

    def page():
        return journal.call("write_page", **new_note())

    def edited():
        opened = journal.call("open_page", path=page()["path"])
        return {"path": opened["path"], "text": opened["text"] + "More.\n", "version": opened["version"]}

    def two_edits():
        base = data.note(rng, 1)
        return {"base": base, "mine": f"First.\n\n{base}", "theirs": f"{base}\nLast.\n"}

    def earlier_version():
        written = page()
        journal.call("edit_page", path=written["path"], section="Later", new="More.")
        return {"path": written["path"], "at": written["commit"]}

    return {
        "edit_settings": lambda: {"max_trades_per_day": 10_000 - next(serial)},  # an agent may only tighten
        "read_page": lambda: {"path": rng.choice(FILINGS)},
        "render_page": lambda: {"path": rng.choice(FILINGS)},
        "list_pages": lambda: {"type": "trade", "where": {"symbol": rng.choice(data.SYMBOLS)}},
        "search": lambda: {"query": data.words(rng, 2)},
        "search_marked": lambda: {"query": data.words(rng, 2)},
        "open_page": lambda: {"path": page()["path"]},
        "merge_edits": two_edits,
        "save_page": edited,
        "restore_page": earlier_version,
        "write_page": new_note,
        "edit_page": lambda: {"path": f"t{rng.randrange(100)}", "properties": {"grade": next(serial)}},
        "log": lambda: {"kind": "upkeep", "message": data.words(rng, 10)},
        "delete_page": lambda: {"path": page()["path"]},
        "move_page": lambda: {"path": page()["path"], "new_path": f"journal/notes/m{next(serial)}.md"},
        "page_history": lambda: {"path": f"t{rng.randrange(100)}"},
        "undo": lambda: {"commit": page()["commit"]},
    }


def of_trades(rng):
    def one():
        return {"trade_id": f"t{rng.randrange(100)}"}

    def picture():
        return {"name": "chart.png", "content": encoded(PNG + rng.randbytes(60_000))}

    return {
        "store_trade_memory": lambda: data.question(rng) | {"direction": "hold"},
        "remember_trade": lambda: data.trade(rng),
        "edit_trades": lambda: {"trades": [{"trade_id": f"t{n}"} for n in range(20)], "add_tags": [f"a{next(serial)}"]},
        "revise_trades": lambda: {"trade_ids": [one()["trade_id"]], "notes": {"reflection": data.words(rng, 30)}},
        "correct_trade": lambda: one() | {"figures": {"fees": f"{1 + next(serial) / 100:.2f}"}},
        "add_to_trade": lambda: {"trade_id": HELD, "price": 100, "quantity": 1 + next(serial)},
        "attach_screenshots": lambda: one() | {"pictures": [picture()]},
        "get_trade_reflection": one,
        "get_trade_sheet": one,
        "get_candles": lambda: {"trade_id": CHARTED},
        "browse_trades": lambda: {"words": rng.choice(data.JARGON)},
        "get_day": lambda: {"date": f"{days_ago(4):%F}"},
        "write_day": lambda: {"date": f"{days_ago(0):%F}", "parts": {"plan": data.words(rng, 40)}},
    }


def of_files(rng, folder):
    def sheet():
        return data.sheet(folder / f"{(number := next(serial))}.csv", rng, 20, prefix=f"s{number}-")

    def prices():
        (file := folder / f"{next(serial)}.csv").write_text(bars(rng))
        return {"path": str(file), "symbol": f"P{file.stem}"}

    return {
        "attach_file": lambda: {"source": str(sheet())},
        "attach_content": lambda: {"name": f"a{next(serial)}.txt", "content": encoded(rng.randbytes(9000))},
        "import_trades": lambda: {"path": str(sheet())},
        "import_content": lambda: {"name": "more.csv", "content": sheet().read_text()},
        "get_sheet_columns": lambda: {"name": "more.csv", "content": encoded(sheet().read_bytes())},
        "import_prices": prices,
        "import_price_content": lambda: {"name": "bars.csv", "content": bars(rng), "symbol": f"P{next(serial)}"},
        "export_trades": lambda: {"path": str(folder / f"{next(serial)}.csv"), "since": f"{days_ago(365):%F}"},
        "export_content": lambda: {"name": "year.csv", "since": f"{days_ago(365):%F}"},
    }


def of_money_and_advice(rng):
    def symbol():
        return {"symbol": rng.choice(data.SYMBOLS)}

    def account():
        return {"account": f"Prop {next(serial)}", "starting_equity": 50_000, "max_drawdown": 2500}

    plan = {"trigger_type": "market_condition", "planned_action": {"type": "skip_trade"}, "reasoning": "Chop."}
    return {
        "record_transfer": lambda: {"amount": 100 + next(serial)},
        "create_trading_plan": lambda: plan | {"trigger_condition": {"symbol": f"X{next(serial)}"}},
        "get_breakdown": lambda: {"by": rng.choice(["symbol", "regime", "rsi"])},
        "what_if": lambda: {"skip_when": ["losses_today >= 2"]},
        "reflect": lambda: {"period": "month", "date": f"{days_ago(31):%F}"},
        **dict.fromkeys(("set_account", "edit_account"), account),
        **dict.fromkeys(("check_active_plans", "get_check_fields"), symbol),
        **dict.fromkeys(("recall_similar_trades", "recall_memories", "check_trade"), lambda: data.question(rng)),
    }


def questions(journal, rng, folder):
    """An operation that is not among them is asked with no arguments."""
    return of_pages(journal, rng) | of_trades(rng) | of_files(rng, folder) | of_money_and_advice(rng)
