"""No tool's default reply floods a conversation, however crowded the journal is."""

import csv
from datetime import timedelta

import numpy as np
import orjson
from support import NOW

from journal_skill.operations import every

LONGEST = 20_000
PROSE = "The level held on the retest and volume came in, so I stayed with the plan and trailed the stop. " * 60
SETUP = {"symbol": "SYM1", "strategy_name": "Opening range breakout with volume 1"}


def crowd(j, count):
    """More of everything than any list shows. Lists are cut by count, so more trades only add digits."""
    rng, rows = np.random.default_rng(0), []
    for n in range(count):
        opened, kind, still_open = NOW - timedelta(hours=3 * (count - n)), n % 30, n % 7 == 0
        r = round(rng.normal(1.5 if kind % 2 else -1.5), 2)
        row = {"id": f"ticket-{n:012}", "symbol": f"SYM{n % 41}", "direction": "long", "quantity": 100}
        row |= {
            "strategy": f"Opening range breakout with volume {kind}",
            "currency": ("USD", "EUR", "GBP")[n // 30 % 3],
        }
        row |= {"opened": opened, "entry_price": 100.25, "stop_price": 99.25, "regime": f"regime {kind % 6}"}
        row |= {"closed": "" if still_open else opened + timedelta(hours=1), "session": f"session {kind % 4}"}
        row |= {"exit_price": "" if still_open else round(100.25 + r, 2), "pnl": "" if still_open else round(100 * r)}
        words = dict.fromkeys(("market_context", "reasoning", "reflection"), PROSE if n == 1 else PROSE[:800])
        rows.append(row | {"rsi": n % 97} | words)
    with (source := j.root.parent / "trades.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    j.call("journal_init", starting_equity=1e8)
    imported = j.call("import_trades", path=str(source))
    assert imported["imported"] == count
    for folder in ("plans", "adjustments", "notes", "theses"):
        (j.root / "journal" / folder).mkdir(exist_ok=True)
    for n in range(60):
        when = f'["symbol = SYM{n % 2}", "price < {200 + n}", "consecutive_wins < 99"]'
        plan = f"type: plan\nwhen: {when}\naction: reduce_size\naction_factor: 0.9\naction_note: {PROSE[:1500]}"
        (j.root / f"journal/plans/plan-{n}.md").write_text(f"---\n{plan}\n---\n{PROSE}\n")
        rule = f'type: adjustment\nkind: disable\nstatus: applied\nwhere: ["rsi < {n}"]\nevidence: {PROSE[:1500]}'
        (j.root / f"journal/adjustments/rule-{n}.md").write_text(f"---\n{rule}\n---\n")
    for n in range(200):
        stated = f"symbol: SYM{n % 41}\nstatus: {('active', 'closed')[n % 2]}\nwrong_below: 500\nreview_by: 2026-01-01"
        page = f"---\n{stated}\nwritten: 2026-01-01\nverdict: {PROSE[:300]}\n---\n## Wrong if\n\n{PROSE}\n"
        (j.root / f"journal/theses/the-market-has-it-wrong-about-number-{n}.md").write_text(page)
    for n in range(600):
        (j.root / f"journal/notes/a-note-on-the-week-{n}.md").write_text(f"# Week {n}\n\n[[hub]] [[gone-{n}]]\n")
    return imported


def replies(j, count):
    yield "import_trades", crowd(j, count)
    hub, ticket, trade = "journal/notes/hub.md", "ticket-000000000001", {"direction": "long", "entry_price": 100}
    (j.root.parent / "chart.txt").write_text(PROSE)
    (j.root.parent / "bars.csv").write_text("date,open,high,low,close\n2026-01-05,100,101,99,100\n")
    plan = {"trigger_type": "rule", "trigger_condition": {}, "planned_action": {"type": "alert"}, "reasoning": PROSE}
    calls = {
        "write_page": {"path": hub, "content": "# Hub\n\n" + f"{PROSE}\n\n" * 20},
        "edit_page": {"path": hub, "old": "# Hub", "new": "# The hub"},
        "read_page": {"path": hub},
        "search": {"query": "retest volume"},
        "attach_file": {"source": str(j.root.parent / "chart.txt"), "path": "raw/data/chart.txt"},
        "import_prices": {"path": str(j.root.parent / "bars.csv"), "symbol": "SYM1"},
        "store_trade_memory": SETUP | trade | {"reasoning": PROSE},
        "remember_trade": SETUP | trade | {"exit_price": 101, "reflection": PROSE},
        "get_trade_reflection": {"trade_id": ticket},
        "edit_trades": {"symbol": "SYM1", "add_tags": ["seen"]},
        "export_trades": {"path": str(j.root.parent / "export.csv")},
        "set_account": {"account": "Eval", "starting_equity": 50_000},
        "record_transfer": {"amount": 100},
        "create_trading_plan": plan,
        "check_active_plans": {"symbol": "SYM1", "price": 100},
        "check_trade": SETUP | {"entry_price": 100, "stop_price": 99, "rsi": 1},
        "recall_memories": SETUP,
        "recall_similar_trades": SETUP,
        "move_page": {"path": hub, "new_path": "journal/hub.md"},
        "delete_page": {"path": "journal/hub.md"},
        "log": {"kind": "note", "message": PROSE},
    }
    plain = {tool.name: {} for tool in every() if tool.mcp and tool.name not in {*calls, "import_trades", "undo"}}
    for name, arguments in (calls | plain).items():
        yield name, j.call(name, **arguments)
    yield "undo", j.call("undo", commit=j.call("page_history", path="journal/log.md")["commits"][0]["commit"])


def test_every_default_reply_is_short(j):
    sizes = {name: len(orjson.dumps(reply).decode()) for name, reply in replies(j, 300)}
    assert {name: size for name, size in sizes.items() if size > LONGEST} == {}
