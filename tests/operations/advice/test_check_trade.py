import csv
import json
import shutil
from datetime import timedelta

import pytest
from support import NOW, refused, trade

from journal_skill import Journal

WINNING = [2, -1, 2, 2, -1] * 8
LOSING = [-1, -1, -1, 1, -1] * 8


def record(j, results, *, stop=True, start=400, **more):
    """Import one NVDA long a day, each risking 100."""
    rows = []
    for nth, r in enumerate(results):
        opened = NOW - timedelta(days=start - nth)
        row = {"symbol": "NVDA", "direction": "long", "strategy": "Breakout", "quantity": 100, "entry_price": 100}
        row |= {"opened": opened, "closed": opened + timedelta(hours=1), "exit_price": 100 + r, "pnl": 100 * r}
        rows.append(row | ({"stop_price": 99} if stop else {}) | more | {"id": f"t{start}-{nth}"})
    source = j.root.parent / f"trades-{start}.csv"
    with source.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    assert j.call("import_trades", path=str(source))["imported"] == len(rows)


def check(j, **more):
    setup = {"symbol": "NVDA", "strategy_name": "Breakout", "direction": "long", "entry_price": 100, "stop_price": 98}
    return j.call("check_trade", **setup | more)


def said(reply):
    return " ".join(reply["reasons"])


def today(j, pnl, minutes_ago, **more):
    opened = NOW - timedelta(minutes=minutes_ago)
    times = {"entry_timestamp": opened.isoformat(), "timestamp": (opened + timedelta(minutes=5)).isoformat()}
    return trade(j, pnl, **times | more)


def set_limits(j, **limits):
    text = (settings := j.root / "settings.md").read_text()
    for name, value in limits.items():
        text = text.replace(f"{name}:\n", f"{name}: {value}\n")
    settings.write_text(text)


def hold_open(j, symbol, **more):
    arguments = {"direction": "long", "entry_price": 100, "timestamp": "2026-05-29T10:00:00"} | more
    return j.call("store_trade_memory", symbol=symbol, **arguments)


@pytest.fixture
def winner(j):
    """An edge that is clear, and equity of exactly 100,000."""
    j.call("journal_init", starting_equity=100_000 - 100 * sum(WINNING))
    record(j, WINNING)
    return j


def test_a_clear_edge_is_a_go_at_the_risk_per_trade(winner):
    reply = check(winner)
    assert (reply["verdict"], reply["size_multiplier"], reply["quantity"]) == ("go", 1, 500)
    low, high = reply["edge"]["interval"]
    assert 0 < low < reply["edge"]["expectancy_r"] < 0.8 < high
    assert 0 < reply["kelly_fraction"] < 0.8 / 2 / 4
    assert "40 Breakout trades averaged +0.80R" in said(reply)
    assert reply["worst_loss"]["pnl"] == -100
    assert len(reply["similar_trades"]) == 3
    assert len(json.dumps(reply)) < 2500


def test_a_setup_with_no_evidence_is_reduce(j):
    empty = check(j)
    assert (empty["verdict"], empty["kelly_fraction"], empty["edge"]["trades"]) == ("reduce", None, 0)
    record(j, LOSING)
    assert check(j)["verdict"] == "skip"
    assert check(j, strategy_name="Gap")["verdict"] == "reduce"


def test_a_record_in_profit_keeps_its_size_in_what_is_new_to_it(j):
    record(j, [1.2, -1] * 20)
    for new in ({"symbol": "AMD", "strategy_name": None}, {"strategy_name": "Gap"}):
        reply = check(j, **new)
        assert (reply["verdict"], reply["size_multiplier"], reply["edge"]["trades"]) == ("go", 1, 0)
        assert "leans on your whole record" in said(reply)


def test_a_worse_symbol_never_gets_the_larger_size(j):
    symbols = {"AAA": [2, -1] * 15, "BBB": [1, -1] * 15, "CCC": [1, -1, -1] * 10, "DDD": [1, -1, -1, -1, -1] * 6}
    for nth, (symbol, results) in enumerate(symbols.items()):
        record(j, results, symbol=symbol, start=400 + nth / 1e5)
    sizes = [check(j, symbol=symbol)["size_multiplier"] for symbol in symbols]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > 0.5 > sizes[-1]


@pytest.mark.parametrize(("count", "verdict"), [(9, "reduce"), (10, "go")])
def test_kelly_needs_ten_trades(j, count, verdict):
    record(j, [2] * count)
    reply = check(j)
    assert (reply["kelly_fraction"] is None, reply["verdict"]) == (count == 9, verdict)


def test_six_wins_in_ten_do_not_earn_full_size(j):
    record(j, WINNING[:10])
    assert check(j)["size_multiplier"] == 0.9
    assert "A record of 10 trades is short" in said(check(j))


def test_small_wins_do_not_hide_large_losses(j):
    record(j, [0.1, 0.1, -5, 0.1] * 3, stop=False)
    reply = check(j)
    assert reply["kelly_fraction"] == 0
    assert reply["verdict"] != "go"
    assert "usual loss" in said(reply)


def test_ten_losses_are_warned_of(j):
    record(j, [-1] * 10)
    reply = check(j)
    assert reply["verdict"] == "skip"
    assert "low win rate of 0%" in said(reply)


def test_a_thin_record_is_tried_small_and_not_locked_out(j):
    record(j, [-1, -1, 1.5, -1] * 3, start=12)
    reply = check(j)
    assert (reply["verdict"], reply["size_multiplier"]) == ("reduce", 0.1)
    assert "only a trial" in said(reply)


def test_a_skip_that_is_not_proven_lapses_though_the_strategy_trades_elsewhere(j, clock):
    record(j, [-1, -1, 2, -1] * 8, start=32, regime="ranging")
    record(j, WINNING * 2, start=200, regime="trending")
    record(j, [-1, 2, -1, -1] * 8, start=300, regime="ranging")
    assert "The skip lasts until 2026-06-07 16:00" in said(check(j, context_regime="ranging"))
    clock.advance(days=7)
    trade(j, 200, days_ago=-6, stop_price=99, context_regime="trending")
    assert check(j, context_regime="ranging")["size_multiplier"] == 0.1
    trade(j, -10, days_ago=-6.5, stop_price=99.9, context_regime="ranging")
    assert check(j, context_regime="ranging")["verdict"] == "skip"


def test_paper_trades_reopen_a_clear_loser_and_move_no_money(j):
    j.call("journal_init", starting_equity=100_000)
    record(j, [-1] * 10)
    assert "record paper trades" in said(check(j))
    for day in range(1, 9):
        paper = {"direction": "long", "entry_price": 100, "stop_price": 99, "exit_price": 102}
        j.call("remember_trade", symbol="NVDA", strategy_name="Breakout", timestamp=f"2026-05-0{day}", **paper)
    assert check(j)["quantity"] > 0
    assert j.call("get_agent_state")["current_equity"] == 99_000


def test_a_backtest_is_not_taken_for_real_money(j):
    j.call("journal_init", starting_equity=100_000)
    record(j, WINNING, account="Backtest Cross")
    alone = j.call("get_strategy_performance")
    assert alone["totals"] == {"USD": 3200} and "simulated" in alone["backtests"]
    assert check(j)["edge"]["pooled_trades"] == 0
    trade(j, -100)
    state = j.call("get_agent_state")
    assert state["current_equity"] == 99_900 and "Backtest Cross" in state["backtests"]
    assert j.call("get_strategy_performance")["totals"] == {"USD": -100}
    asked = check(j, account="backtest cross")
    assert (asked["edge"]["trades"], asked["quantity"]) == (40, None) and "simulated" in asked["backtests"]
    assert j.call("get_filters")["accounts"] == ["Backtest Cross"]


def test_without_equity_there_is_no_quantity(j):
    record(j, WINNING)
    reply = check(j)
    assert reply["quantity"] is reply["limits_left"]["max_drawdown_pct"] is None
    assert "starting_equity" in said(reply)


def test_quantity_is_in_the_instruments_own_unit(winner):
    assert check(winner, symbol="/ES", entry_price=5000, stop_price=4994)["quantity"] == 3
    assert check(winner, symbol="/ES", entry_price=5000, stop_price=4900)["verdict"] == "reduce"
    gold = {"symbol": "XAUUSD", "entry_price": 2850, "stop_price": 2843}
    unknown = check(winner, **gold)
    assert unknown["quantity"] is None
    assert "multiplier" in said(unknown)
    assert check(winner, **gold, multiplier=100)["quantity"] == 1.42
    trade(winner, 40, symbol="XAUUSD", entry_price=2847, exit_price=2855, lot_size=0.05)
    assert check(winner, **gold)["quantity"] == 1.42


def test_too_large_a_size_is_reduce(winner):
    assert check(winner, lot_size=500)["verdict"] == "go"
    reply = check(winner, lot_size=1500)
    assert reply["verdict"] == "reduce"
    assert "risks 3.00% of equity. Take at most 500." in said(reply)


def test_a_size_within_what_is_allowed_is_a_go(j):
    j.call("journal_init", starting_equity=100_000)
    empty = check(j)
    assert (empty["verdict"], empty["size_multiplier"], empty["quantity"]) == ("reduce", 0.5, 250)
    assert [check(j, lot_size=size)["verdict"] for size in (0.5, 250, 251)] == ["go", "go", "reduce"]


def test_a_size_that_rounds_to_nothing_says_what_stop_would_fit(winner):
    wide = check(winner, symbol="/ES", entry_price=5000, stop_price=4900)
    assert wide["quantity"] == 0
    assert "Even one contract is too much: at this stop it risks 5,000.00 USD, and 1,000.00 is allowed." in said(wide)
    assert "A stop within 20 of the entry would fit." in said(wide)
    assert check(winner, symbol="/ES", entry_price=5000, stop_price=4980)["quantity"] == 1


def test_a_multiplier_that_the_record_contradicts_is_refused(winner):
    trade(winner, 200, symbol="EURUSD", entry_price=1.1, exit_price=1.102, lot_size=1)
    euro = {"symbol": "EURUSD", "entry_price": 1.1, "stop_price": 1.098}
    assert "makes 100,000 USD" in refused(winner, "check_trade", **euro, multiplier=10).message
    assert check(winner, **euro, multiplier=100_000)["quantity"] == check(winner, **euro)["quantity"] == 5.01


def test_without_a_stop_the_size_is_set_against_the_usual_one(j):
    record(j, WINNING[:5], stop=False)
    reply = j.call("check_trade", symbol="NVDA")
    assert "Your usual size in NVDA is 100. Take 70% of it, 70." in said(reply)
    assert [j.call("check_trade", symbol="NVDA", lot_size=size)["verdict"] for size in (70, 71)] == ["go", "reduce"]
    assert "Take 70% of your usual size." in said(j.call("check_trade", symbol="AMD"))


def test_a_size_far_above_the_usual_is_named_where_equity_is_not_known(j):
    record(j, WINNING)
    assert "this is 17.0 times that" in said(check(j, lot_size=1700))


@pytest.mark.parametrize(("results", "nearest"), [(WINNING[:15], "a size of 1"), (LOSING[:4], "a paper trade")])
def test_a_trader_of_one_lot_is_told_the_nearest_size(j, results, nearest):
    record(j, results, quantity=1)
    assert f"The nearest to that is {nearest}." in said(j.call("check_trade", symbol="NVDA"))


@pytest.mark.parametrize("stop", [100, 101])
def test_a_stop_on_the_wrong_side_is_refused(j, stop):
    error = refused(j, "check_trade", symbol="NVDA", direction="long", entry_price=100, stop_price=stop)
    assert "stop" in error.message


def test_open_risk_counts_every_strategy(winner):
    hold_open(winner, "AMD", strategy_name="Gap", stop_price=90, lot_size=250)
    hold_open(winner, "MU", strategy_name="Value", direction="short", stop_price=110, lot_size=200)
    reply = check(winner)
    assert (reply["verdict"], reply["size_multiplier"], reply["quantity"]) == ("reduce", 0.5, 250)
    hold_open(winner, "TSM", lot_size=10)
    reply = check(winner)
    assert reply["size_multiplier"] == 0.4
    assert "counted at your usual loss" in said(reply)
    hold_open(winner, "ASML", stop_price=90, lot_size=40)
    assert check(winner)["verdict"] == "skip"


def test_the_daily_loss_limit_resets_the_next_day(winner, clock):
    today(winner, -2500, 200, strategy_name="Gap", stop_price=75)
    assert check(winner)["size_multiplier"] == 0.5
    today(winner, -500, 100, strategy_name="Gap", stop_price=95)
    reply = check(winner)
    assert (reply["verdict"], reply["quantity"]) == ("skip", 0)
    assert "Down 3.0% today" in reply["reasons"][0]
    clock.advance(hours=9)
    assert check(winner)["verdict"] == "go"


def test_a_partial_exit_counts_on_its_own_day(winner):
    held = hold_open(winner, "AMD", lot_size=1000, stop_price=99.9)["memory_id"]
    winner.call("remember_trade", trade_id=held, exit_price=90, lot_size=100, timestamp="2026-05-30T10:00:00")
    assert check(winner)["limits_left"]["max_daily_loss_pct"] == 3
    winner.call("remember_trade", trade_id=held, exit_price=90.1, lot_size=100)
    assert check(winner)["limits_left"]["max_daily_loss_pct"] == 2


def test_losses_in_a_row_span_days_and_stop_the_day_of_the_latest(winner, clock):
    set_limits(winner, max_consecutive_losses=4)
    trade(winner, 50, days_ago=0.9, stop_price=99)
    trade(winner, -10, days_ago=0.8, stop_price=99)
    for nth in range(2):
        today(winner, -10, 400 - 60 * nth, stop_price=99)
    today(winner, 0, 200, stop_price=99)
    assert check(winner)["verdict"] == "go"
    today(winner, -10, 100, stop_price=99)
    trade(winner, 50, days_ago=80, stop_price=99)
    assert "4 losses in a row" in check(winner)["reasons"][0]
    clock.advance(days=1)
    assert check(winner)["verdict"] == "go"


def test_tickets_of_one_position_are_one_trade_and_one_loss(winner):
    set_limits(winner, max_consecutive_losses=4, max_trades_per_day=10)
    trade(winner, 50, days_ago=0.9, stop_price=99)
    for nth in range(4):
        today(winner, -10, 100, trade_id=f"ticket-{nth}", stop_price=99)
    left = check(winner)["limits_left"]
    assert (left["max_consecutive_losses"], left["max_trades_per_day"]) == (3, 9)


def test_a_new_journal_limits_no_count(winner):
    for nth in range(12):
        today(winner, -1, 600 - 45 * nth, stop_price=50)
    reply, limits = check(winner), winner.call("get_agent_state")["limits"]
    assert reply["verdict"] == "go"
    assert reply["limits_left"]["max_trades_per_day"] is reply["limits_left"]["max_consecutive_losses"] is None
    assert limits["max_trades_per_day"] == {"limit": None, "used": 12, "left": None}


def test_trades_a_day_and_drawdown_follow_the_settings(winner):
    set_limits(winner, max_trades_per_day=2)
    today(winner, 10, 100)
    hold_open(winner, "AMD", direction="hold", timestamp=NOW.isoformat())
    assert check(winner)["verdict"] == "go"
    hold_open(winner, "MU", timestamp=NOW.isoformat())
    assert "2 trades today" in check(winner)["reasons"][0]
    trade(winner, -21_000, days_ago=3, lot_size=1000, exit_price=79, strategy_name="Gap")
    assert "21.1% below its peak" in said(check(winner)) and "raise it in settings.md" in said(check(winner))


def test_revenge_is_a_skip_for_the_rest_of_the_day(winner, clock):
    sizes = [2**nth for nth in range(6)]
    ids = [today(winner, -n, 70 - 10 * nth, lot_size=n, exit_price=99)["memory_id"] for nth, n in enumerate(sizes)]
    today(winner, 5, 8)
    reply = check(winner)
    assert reply["verdict"] == "skip"
    assert all(name in reply["reasons"][0] for name in ids)
    clock.advance(days=1)
    assert check(winner)["verdict"] != "skip"


def test_plans_cut_the_size_and_never_raise_it(winner):
    for condition, action in (
        ({"regime": "ranging"}, {"type": "skip_trade", "strategy": ["Dip", "Breakout"]}),
        ({"session": "asia"}, {"type": "skip_trade", "strategy": "Gap"}),
        ({"price_above": 150}, {"type": "reduce_size", "factor": 0.3}),
        ({}, {"type": "increase_size", "factor": 2}),
    ):
        plan = {"trigger_condition": condition, "planned_action": action, "reasoning": "From May's review."}
        winner.call("create_trading_plan", trigger_type="rule", **plan)
    assert check(winner, context_regime="ranging")["verdict"] == "skip"
    assert check(winner, entry_price=160, stop_price=158)["size_multiplier"] == 0.3
    reply = check(winner, session="asia")
    assert reply["size_multiplier"] == 1
    assert "could not be checked. Give regime." in said(reply)


def test_only_an_applied_adjustment_changes_the_size(winner):
    page = "---\ntype: adjustment\nkind: size\nstatus: proposed\nwhere: [strategy = Breakout]\nsize_factor: 0.4\n---\n"
    winner.call("write_page", path="journal/adjustments/smaller.md", content=page)
    assert check(winner)["size_multiplier"] == 1
    winner.call("review_adjustments", id="smaller", status="applied")
    assert check(winner)["size_multiplier"] == 0.4


def test_the_thesis_is_shown_as_it_stood(winner, clock):
    page = "---\ntype: thesis\nsymbol: NVDA\ndirection: short\n---\n# Peak demand\n\n## Wrong if\nA close over 120.\n"
    winner.call("write_page", path="journal/theses/nvda.md", content=page)
    clock.advance(days=3)
    winner.call("edit_page", path="journal/theses/nvda.md", old="120", new="130")
    reply = check(winner)
    assert reply["thesis"]["wrong_if"] == "A close over 130."
    assert "against your thesis" in said(reply)
    assert check(winner, as_of="2026-06-02")["thesis"]["wrong_if"] == "A close over 120."
    assert check(winner, as_of="2026-05-02")["thesis"] is None


def test_other_agents_count_as_far_as_they_agree(j):
    record(j, WINNING * 3, agent="senior")
    record(j, LOSING[:25], agent="clumsy", start=200)
    record(j, WINNING[:3], agent="junior", start=100)
    junior, clumsy = check(j, agent="junior"), check(j, agent="clumsy")
    assert (junior["verdict"], clumsy["verdict"]) == ("go", "skip")
    assert "Other agents made 123 of these trades" in said(clumsy)


def test_a_number_given_as_text_is_a_number(j):
    record(j, WINNING, grade=5)
    record(j, LOSING, grade=1, start=300)
    assert check(j, properties={"grade": "1"}) == check(j, properties={"grade": 1})
    assert [check(j, properties={"grade": grade})["verdict"] for grade in (1, 5)] == ["skip", "go"]


def test_as_of_knows_nothing_later_and_a_fresh_process_agrees(winner, root, clock):
    before = check(winner, as_of="2026-01-01")
    record(winner, LOSING, start=100)
    trade(winner, 300, days_ago=2)
    assert check(winner, as_of="2026-01-01") == before
    copy = shutil.copytree(root, root.parent / "copy", ignore=shutil.ignore_patterns(".journal-*"))
    with Journal(copy, clock=clock) as fresh:
        assert check(fresh) == check(winner) != before


def test_replay_gives_each_trade_the_advice_from_before_its_entry(j):
    results = [*WINNING[:12], *LOSING[:20], 2]
    j.call("journal_init", starting_equity=100_000)
    record(j, results)
    entries = [NOW - timedelta(days=400 - nth, seconds=1) for nth in range(len(results))]
    sizes = [check(j, as_of=entry.isoformat())["size_multiplier"] for entry in entries]
    reply = j.call("replay")
    assert reply["actual"]["totals"] == {"USD": 100 * sum(results)}
    assert reply["advised"]["totals"]["USD"] == pytest.approx(
        sum(100 * s * r for s, r in zip(sizes, results, strict=True))
    )
    assert reply["verdicts"]["skip"]["trades"] == sizes.count(0) > 0


def test_replay_says_when_the_advice_would_have_cost_money(j):
    assert j.call("replay")["trades"] == 0
    record(j, [-1] * 12 + [20])
    reply = j.call("replay")
    assert reply["advised"]["totals"]["USD"] < reply["actual"]["totals"]["USD"]
    assert "would have cost you" in reply["summary"][0]
    assert j.call("replay", since=str((NOW - timedelta(days=388)).date()))["trades"] == 1


def test_a_skip_offers_no_trial(j):
    j.call("journal_init", starting_equity=100_000)
    record(j, [-1, -1, 1.5, -1] * 3, start=12)
    assert "only a trial" in said(check(j))
    j.call("create_trading_plan", trigger_type="ban", trigger_condition=[], planned_action="skip", reasoning="Rest.")
    assert check(j)["verdict"] == "skip" and "only a trial" not in said(check(j))


def test_open_risk_is_given_in_the_journals_money(j):
    j.call("journal_init", currency="EUR", starting_equity=80_000)
    j.call(
        "write_page",
        path="journal/rates.md",
        content=f"| Date | Currency | Rate |\n|-|-|-|\n| {NOW.date()} | USD | 0.8 |",
    )
    assert "open_risk" not in j.call("get_agent_state")
    j.call("store_trade_memory", symbol="SPY260918P00600000", direction="short", entry_price=4, lot_size=1)
    assert j.call("get_agent_state")["open_risk"] is None
    shares = {"direction": "long", "entry_price": 100, "stop_price": 90, "lot_size": 10}
    assert "note" not in j.call("store_trade_memory", symbol="SAP", currency="EUR", **shares)
    unsure = j.call("store_trade_memory", symbol="AAPL", **shares)
    assert "not known without the currency" in unsure["note"]
    assert j.call("get_agent_state")["open_risk"] == 100
    j.call("remember_trade", trade_id=unsure["memory_id"], currency="USD")
    state = j.call("get_agent_state")
    assert state["open_risk"] == 100 + 80
    assert "left out of open risk: SPY260918P00600000." in " ".join(state["notes"])


def test_a_shares_currency_is_asked_once_even_while_its_first_trade_is_open(j):
    j.call("journal_init", currency="EUR", starting_equity=80_000)
    shares = {"symbol": "MSFT", "direction": "long", "stop_price": 380, "lot_size": 10}
    j.call("store_trade_memory", **shares, entry_price=400, currency="USD")
    more = j.call("store_trade_memory", **shares, entry_price=410)
    assert "note" not in more
    closed = j.call("remember_trade", trade_id=more["memory_id"], exit_price=420)
    assert (closed["pnl"], closed["currency"]) == (100, "USD")


@pytest.mark.parametrize(("own", "equity"), [(1000, 4200), (49_000, 53_200), (90_000, 53_200)])
def test_a_sole_account_with_two_starting_balances_is_sized_by_the_smaller(j, own, equity):
    j.call("journal_init", starting_equity=50_000)
    record(j, WINNING, account="Main")
    j.call("set_account", account="Main", starting_equity=own)
    reply = check(j)
    assert (reply["risk"]["amount"], reply["quantity"]) == (equity / 100, equity // 200)
    assert ("sized by the smaller" in said(reply)) == (own == 1000)
