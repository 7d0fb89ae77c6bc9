"""A swing trader's month, through the real MCP server."""

import yaml
from stdio_client import over_stdio
from support import git

FILING, ARTICLE = "raw/filings/2025-12-01-nvda-8k.md", "raw/research/2025-12-09-nvda-glut.md"
NVDA = f"---\ntype: thesis\nsymbol: NVDA\nconviction: high\n---\n# NVDA demand\n\nRevenue rose: [[{FILING[:-3]}]]\n"
MU = "---\ntype: thesis\nsymbol: MU\nstatus: watching\n---\n# MU cycle\n\nDRAM prices turn.\n"


def as_obsidian_saves(page, **changes):
    """Its keys in another order, its lists expanded and its quotes dropped."""
    _, head, body = page.read_text().split("---\n", 2)
    head = yaml.safe_dump(yaml.safe_load(head) | changes).replace("'", "")
    page.write_text(f"---\n{head}---\n{body}")


def test_a_month(root):
    async def month(_, send):
        async def call(name, **arguments):
            reply = await send(name, **arguments)
            assert not reply["is_error"], reply
            return reply

        await call("journal_init", currency="USD", timezone="America/New_York", starting_equity=50_000)
        await call("write_page", path=FILING, content="Data center revenue rose 40%.")
        await call("write_page", path="journal/theses/nvda-demand", content=NVDA)
        await call("write_page", path="journal/theses/mu-cycle", content=MU)
        entry = {"symbol": "NVDA", "direction": "long", "entry_price": 100, "stop_price": 95, "lot_size": 100}
        nvda = await call("store_trade_memory", **entry, fees=1, tags=["ai", "gap"], timestamp="2025-12-02T10:00")

        async def amend(**changes):
            return await call("remember_trade", trade_id=nvda["memory_id"], **changes)

        await amend(fills=[{"time": "2025-12-08T11:00", "side": "buy", "quantity": 50, "price": 104, "fees": 1}])
        await amend(stop_price=99)
        await call("write_page", path=ARTICLE, content="Orders are being cancelled.")
        await call("edit_page", path="nvda-demand", properties={"conviction": "medium"})
        await amend(exit_price=1100, lot_size=50, fees=1, timestamp="2025-12-10T15:00")
        assert (await amend(exit_price=110, correction=True))["realised_pnl"] == 498.5

        as_obsidian_saves(root / nvda["path"], mood="calm")
        as_obsidian_saves(root / "journal/theses/mu-cycle.md", status="active")
        renamed = {"path": "journal/theses/nvda-demand", "new_path": "journal/theses/nvda-datacenter"}
        await call("move_page", **renamed, rewrite_links=True)
        since = await call("get_trade_reflection", trade_id="NVDA")
        assert "conviction: high" in since["thesis_at_entry"]
        assert "+conviction: medium" in since["thesis_changes"]
        assert (since["thesis"], since["filed_since"]) == ("journal/theses/nvda-datacenter.md", [ARTICLE])
        assert (since["trade"]["mood"], since["trade"]["tags"]) == ("calm", ["ai", "gap"])

        closed = await amend(exit_price=108, fees=1, timestamp="2025-12-16T15:00", reflection="The glut was real.")
        assert (closed["pnl"], closed["pnl_r"]) == (1096, round(1096 / 950, 3))
        entry = {"symbol": "MU", "direction": "buy", "entry_price": 88, "stop_price": 76, "lot_size": 40}
        mu = (await call("store_trade_memory", **entry, timestamp="2025-12-17"))["memory_id"]
        await call("remember_trade", trade_id=mu, entry_price=80, entry_timestamp="2025-12-17T10:30")
        assert (await call("remember_trade", trade_id=mu, exit_price=76, timestamp="2025-12-19"))["pnl_r"] == -1
        await call("edit_page", path="mu-cycle", properties={"status": "invalidated"})

        review = await call("reflect", period="week", date="2025-12-19")
        assert "The glut was real." in (root / review["path"]).read_text()
        assert (await call("get_agent_state"))["current_equity"] == 50_000 + 1096 - 160
        assert (await call("check_journal"))["counts"] == {"uncited_source": 1}

    over_stdio(root, month)
    assert git(root, "status", "--porcelain") == ""
    assert git(root, "log", "--reverse", "--format=%s", "--grep= long").splitlines() == [
        "Open NVDA long at 100",
        "Add to NVDA long: 50 at 104",
        "Move the stop of NVDA long to 99",
        "Reduce NVDA long: 50 at 1100",
        "Correct NVDA long: sell price 1100 to 110",
        "Close NVDA long: +1096 USD",
        "Open MU long at 88",
        "Correct MU long: opened 2025-12-17 to 2025-12-17 10:30, entry_price 88 to 80",
        "Close MU long: -160 USD",
    ]
