"""The matcher by itself, and what must hold for any fills."""

import random
from collections import Counter
from dataclasses import astuple, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal as D

import pytest
from import_support import load, texts

from journal_skill import Journal
from journal_skill.importers.reconcile.add_statement import intake, parts_of
from journal_skill.importers.reconcile.build_trades import match
from journal_skill.model.fill import Fill
from journal_skill.model.imports.imported import Import, ImportLog, Origin
from journal_skill.model.statement import Charge, Execution, Statement

START = datetime(2026, 3, 2, 9, 0, 1, tzinfo=UTC)


def done(second, side, quantity, price, fees=None, id=None, symbol="AAPL", **more):
    fill = Fill(START + timedelta(seconds=second), side, D(quantity), D(price), fees and D(fees), id=id)
    return Execution(symbol=symbol, fill=fill, **more)


def matched(*files):
    """The trades, oldest first, after these statements or lists of executions."""
    log = ImportLog()
    for number, file in enumerate(files):
        statement = file if isinstance(file, Statement) else Statement(format="test", executions=file)
        parts = parts_of(log, statement, Origin(source="raw/x", digest=str(number), format=statement.format))
        log.apply(intake(log, Import(parts=parts)).added)
    return sorted((found.trade for found in match(log.entries.values(), UTC).trades), key=lambda t: (t.began, t.id))


@pytest.mark.parametrize(("side", "pnl"), [("buy", -100), ("sell", 100)])
def test_expiry_takes_contracts_from_whichever_side_holds_them(side, pnl):
    option = {"symbol": "SPY 260320P500"}
    (trade,) = matched([done(0, side, 1, 1, **option), done(9, "sell", 1, 0, removal=True, **option)])
    assert trade.pnl == pnl


@pytest.mark.parametrize(("side", "change", "held", "price"), [("buy", 60, 90, 4), ("sell", 20, 10, 36)])
def test_a_split_changes_the_holding_and_not_its_cost(side, change, held, price):
    fills = [done(0, "buy", 40, 10), done(1, "sell", 10, 11), done(2, side, change, 0, split=True)]
    assert matched(fills)[0].realised_pnl == 10
    assert matched([*fills, done(3, "sell", held, price)])[0].pnl == 70


def test_funding_counts_in_the_trade_that_it_fell_in():
    fills = [done(0, "buy", 1, 10), done(20, "sell", 1, 12), done(40, "buy", 1, 10), done(60, "sell", 1, 12)]
    charges = [Charge(START + timedelta(seconds=s), "AAPL", D(a)) for s, a in ((-9, "9"), (10, "0.5"), (50, "-0.25"))]
    statement = Statement(format="test", executions=fills, charges=charges)
    assert [trade.pnl for trade in matched(statement, statement)] == [D("1.5"), D("2.25")]


def test_a_long_and_a_short_stand_side_by_side_where_the_source_says_so():
    opens = [done(0, "buy", 1, 10, effect="open"), done(1, "sell", 1, 11, effect="open")]
    closes = [done(2, "sell", 1, 14, effect="close"), done(3, "buy", 1, 9, effect="close")]
    assert [(t.direction, t.pnl) for t in matched(opens + closes)] == [("long", 4), ("short", 2)]


def test_a_close_listed_before_its_opening_on_the_same_day_waits():
    (trade,) = matched([done(0, "sell", 1, 12, effect="close"), done(0, "buy", 1, 10, effect="open")])
    assert trade.pnl == 2


def test_a_position_that_was_partly_bought_before_has_the_brokers_result():
    sales = [done(n, "sell", 50, 12, effect="close", net_realised=D(net)) for n, net in ((1, 350), (2, 100))]
    (trade,) = matched([done(0, "buy", 50, 10), *sales])
    assert (trade.pnl, trade.quantity, trade.entry_price) == (450, 100, None)


def test_selling_more_coins_than_were_bought_keeps_the_result_that_is_known():
    known, rest = sorted(
        matched([done(0, "buy", 1, 10, spot=True), done(1, "sell", 3, 12, spot=True)]), key=lambda t: t.quantity
    )
    assert (known.pnl, rest.direction, rest.quantity, rest.pnl) == (2, "long", 2, None)


@pytest.mark.parametrize("step", [1, -1])
def test_an_order_given_whole_and_fill_by_fill_counts_once(step):
    orders = Statement(format="orders", executions=[done(0, "buy", 100, "10.4"), done(90, "sell", 100, 11)])
    parts = [done(0, "buy", 60, 10, id="1"), done(7, "buy", 40, 11, id="2"), done(90, "sell", 100, 11, id="3")]
    (trade,) = matched(*[orders, parts, orders, parts][::step])
    assert (trade.pnl, len(trade.fills)) == (60, 3)


def any_fills(rng, count):
    """Few sizes, prices and times, so that equal fills, reversals and ties are common."""
    second, fills = 0, []
    for number in range(count):
        second += rng.choice([0, 0, 1, 59, 60, 3600, 86_400])
        figures = rng.choice([1, 1, 2, 5]), rng.choice(["10", "10.25", "9.07"]), rng.choice(["0.1", "1"])
        fills.append(
            done(second, rng.choice(["buy", "sell"]), *figures, id=str(number), symbol=rng.choice(["A", "NQ"]))
        )
    return fills


def periods(rng, fills, ids):
    """Files that cover all the fills, overlap, and come in any order. Without ids none cuts through a second."""
    fills = fills if ids else [replace(e, fill=replace(e.fill, id=None)) for e in fills]
    cuts = [n for n in range(1, len(fills)) if ids or fills[n].fill.time != fills[n - 1].fill.time]
    edges = [0, *sorted(rng.sample(cuts, 3)), len(fills)]
    files = [fills[edges[n] : edges[min(n + rng.choice([1, 1, 2]), 4)]] for n in range(4)]
    return fills, rng.sample(files, 4)


def test_money_and_quantity_are_conserved():
    for seed in range(150):
        fills = any_fills(rng := random.Random(seed), rng.randint(1, 30))
        held, cash = Counter(), D(0)
        for execution in fills:
            held[execution.symbol] += execution.fill.quantity * (1 if execution.fill.side == "buy" else -1)
        fills += [done(10**8, "sell" if n > 0 else "buy", abs(n), 10, "0", symbol=s) for s, n in held.items() if n]
        for e in fills:
            value = e.fill.quantity * e.fill.price * (20 if e.symbol == "NQ" else 1)
            cash += (value if e.fill.side == "sell" else -value) - e.fill.fees
        trades = matched(fills)
        assert {trade.status for trade in trades} == {"closed"}
        assert abs(sum(trade.pnl for trade in trades) - cash) < D("1e-6"), seed
        assert 2 * sum(trade.quantity for trade in trades) == sum(e.fill.quantity for e in fills), seed


@pytest.mark.parametrize("ids", [True, False])
def test_order_and_overlap_change_no_trade(ids):
    for seed in range(150):
        fills, files = periods(rng := random.Random(seed), any_fills(rng, 30), ids)
        assert matched(*files) == matched(fills), seed


@pytest.mark.parametrize("seed", range(8))
def test_order_and_overlap_change_no_page(tmp_path, seed):
    fills, files = periods(rng := random.Random(seed), any_fills(rng, 24), ids=seed % 2)
    results = []
    for name, imports in (("whole", [fills]), ("parts", files)):
        with Journal(tmp_path / name) as j:
            for file in imports:
                rows = [",".join(map(str, (e.symbol, *astuple(e.fill)[:5], e.fill.id or ""))) for e in file]
                load(j, "symbol,time,side,quantity,price,fees,id", *rows)
            results.append(texts(j))
    assert results[0] == results[1]
