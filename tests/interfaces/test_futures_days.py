"""A futures trader copies each trade to three evaluation accounts, through the real MCP server."""

from stdio_client import over_stdio

WAIT = "Wait for the retest"
PLAYBOOK = f"---\ntype: playbook\nstrategy: ORB\nrules: [hour < 11, losses_today < 2, {WAIT}]\n---\n"
ACCOUNTS = {
    "Tradovate A": {"max_daily_loss": 500, "max_drawdown": 2000, "drawdown_type": "end_of_day"},
    "Tradovate B": {"max_daily_loss": 1000, "max_drawdown": 2500, "drawdown_type": "static"},
    "Tradovate C": {"max_drawdown": 1500, "drawdown_type": "trailing"},
}
# The hour of entry and the points made, on 2 MNQ: 4 dollars a point, less 2 in fees.
MONDAY, TUESDAY = [(9, 100), (10, -25)], [(9, -50), (10, -40), (13, -45)]


def fills(folder, day, trades):
    rows = ["Fill ID,Account,B/S,Quantity,Price,Timestamp,Contract,Product"]
    for account in "ABC":
        for hour, points in trades:
            for side, minute, price in (("Buy", 35, 20_000), ("Sell", 50, 20_000 + points)):
                time = f"03/{day:02}/2026 {hour:02}:{minute}:00"
                rows.append(f"{day}{len(rows):03},{account},{side},2,{price},{time},MNQH6,MNQ")
    (file := folder / f"fills-{day}.csv").write_text("\n".join(rows))
    return str(file)


def test_three_calls_to_set_up_one_each_morning_and_four_each_evening(root, tmp_path):
    async def days(client, send):
        calls = []

        async def call(name, **arguments):
            calls.append(name)
            reply = await send(name, **arguments)
            assert not reply["is_error"], reply
            return reply

        def made():
            count = len(calls)
            calls.clear()
            return count

        async def evening(day, trades, remark):
            await call("import_trades", path=fills(tmp_path, day, trades), timezone="America/New_York")
            first = (await call("reflect", date=f"2026-03-{day:02}"))["day"]
            assert first["confirm"] == [WAIT]
            told = {"trade_id": first["trades"][-1]["memory_id"], "properties": {"broke": [WAIT]}, "reflection": remark}
            await call("edit_trades", trades=[told])
            return await call("reflect", date=f"2026-03-{day:02}")

        assert {"morning", "evening"} <= {prompt.name for prompt in (await client.list_prompts()).prompts}
        await call("journal_init", currency="USD", timezone="America/New_York")
        await call("write_page", path="journal/playbooks/ORB", content=PLAYBOOK)
        for day in (2, 3):
            await call("write_page", path=f"journal/days/2026-03-0{day}", content=f"Longs only on the {day}.")
        made()

        for account, rules in ACCOUNTS.items():
            await call("set_account", account=account, starting_equity=50_000, fee_per_contract=0.5, **rules)
        assert made() == 3

        state = await call("get_agent_state", as_of="2026-03-02T09:00")
        assert made() == 1 and state["day_plan"]["text"] == "Longs only on the 2."
        monday = await evening(2, MONDAY, "Too early.")
        assert made() == 4 and monday["totals"] == {"USD": 3 * (398 - 102)}
        assert [(each["rule"], len(each["trades"])) for each in monday["day"]["broken"]] == [(WAIT, 3)]

        state = await call("get_agent_state", as_of="2026-03-03T09:00")
        assert made() == 1 and state["day_plan"]["text"] == "Longs only on the 3."
        tuesday = await evening(3, TUESDAY, "Wanted it back.")
        assert made() == 4 and tuesday["totals"] == {"USD": -3 * (202 + 162 + 182)}

        day = tuesday["day"]
        (last_in_a,) = [each["memory_id"] for each in day["trades"][-3:] if each["account"] == "Tradovate A"]
        *of_playbook, of_account = day["broken"]
        assert [each["rule"] for each in of_playbook] == ["hour < 11", "losses_today < 2", WAIT]
        assert of_account["rule"].startswith("Tradovate A, max_daily_loss") and of_account["trades"] == [last_in_a]
        # Each stands at 49,750. A's floor follows Monday's close of 50,296, and C's the peak of 50,398.
        assert [(each["account"][-1], each["rule"], each["used"], each["left"]) for each in day["room"]] == [
            ("A", "max_daily_loss", 546, 0),
            ("A", "max_drawdown", 546, 1454),
            ("B", "max_daily_loss", 546, 454),
            ("B", "max_drawdown", 250, 2250),
            ("C", "max_drawdown", 648, 852),
        ]
        page = (root / tuesday["path"]).read_text()
        assert "(no. 7, 8, 9)" in page
        assert "> Longs only on the 3." in page and "Wanted it back." in page and "whole record" not in page

        groups = (await call("get_strategy_performance", group_by="broke"))["groups"]
        assert [(name, group["total_pnl"]) for name, group in groups.items()] == [
            (WAIT, -3 * (102 + 182)),
            ("hour < 11", -3 * 182),
            ("losses_today < 2", -3 * 182),
            ("(broke any rule)", -3 * (102 + 182)),
            ("(kept every rule)", 3 * (398 - 202 - 162)),
        ]

    over_stdio(root, days)
