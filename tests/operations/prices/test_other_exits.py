"""Other stops and targets, worked by hand. Each trade is of 10 shares from 100 with a stop 2 away, so 1R is 20."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from bars import file_bars, reflection, table, trade
from books import fills

from journal_skill import JournalError

START = datetime(2026, 1, 5, 15)


def lay(j, bars, minutes, exit, *, short=False, **more):
    """A short is the mirror of the long that is described."""
    if short:
        bars = [(200 - b[0], 200 - b[2], 200 - b[1], 200 - b[3]) if isinstance(b, tuple) else 200 - b for b in bars]
        exit, more = 200 - exit, {name: 200 - price for name, price in more.items()} | {"direction": "short"}
    file_bars(j, "XYZ", table(START.isoformat(), bars))
    trade(j, START, 100, START + timedelta(minutes=minutes), exit, stop_price=102 if short else 98, **more)


def saved(j, **arguments):
    return j.call("what_if", **arguments)["saved"]


@pytest.fixture(params=[False, True], ids=["long", "short"])
def short(request):
    return request.param


def test_a_nearer_stop_or_target_ends_the_trade_where_it_is_first_reached(j, short):
    lay(j, [100, (100, 101, 99, 100), (100, 106, 100, 105), (105, 105, 102, 102), 102], 4, 102, short=short)
    assert saved(j, target_r=2) == 40 - 20
    assert saved(j, stop_r=0.5) == saved(j, stop_r=0.5, target_r=2) == -10 - 20
    assert saved(j, stop_r=0.6, target_r=3) == 60 - 20
    assert saved(j, target_r=2, size_factor=0.5) == 20 - 20
    assert j.call("what_if", stop_r=0.6, target_r=4)["trades"] == 0


def test_where_one_bar_holds_both_the_stop_is_first(j, short):
    lay(j, [100, (100, 105, 99, 101), 101, 101], 3, 101, short=short)
    assert saved(j, stop_r=0.5, target_r=2) == -10 - 10


@pytest.mark.parametrize(("gap", "result"), [((96, 105, 95, 101), -40), ((107, 108, 95, 101), 70)])
def test_a_gap_fills_at_the_open(j, short, gap, result):
    lay(j, [100, 100, gap, 101], 3, 101, short=short)
    assert saved(j, stop_r=1, target_r=2) == result - 10


def test_no_stop_escapes_a_gap_at_which_the_trade_was_closed(j):
    lay(j, [100, 100, 100, 92], 3, 92)
    assert saved(j, stop_r=0.5) == saved(j, max_loss=10) == 0


def test_a_trade_that_was_stopped_goes_on_to_a_wider_stop(j, short):
    lay(j, [100, 99, (99, 99, 97.5, 98), (98, 100, 97, 100), (100, 105, 100, 103)], 2.5, 97.9, short=short)
    assert saved(j, stop_r=1) == 0  # with its slippage
    assert saved(j, stop_r=1.5) == -30 + 21
    assert saved(j, stop_r=2, target_r=2) == 40 + 21
    assert saved(j, stop_r=2) == 30 + 21  # at the last close


def test_a_trade_that_took_its_target_goes_on_to_a_further_one_or_to_its_stop(j, short):
    bars = [100, 101, (101, 102, 101, 102), (102, 104, 102, 103), (103, 103, 97, 97)]
    lay(j, bars, 2.5, 102, short=short, target_price=102)
    assert (saved(j, target_r=2), saved(j, target_r=3)) == (40 - 20, -20 - 20)


def test_a_scaled_trade_keeps_its_earlier_exits(j):
    file_bars(j, "XYZ", table(START.isoformat(), [100, 102, (102, 107, 102, 103), 101]))
    rows = [(0, "buy", 10, 100), (1, "sell", 6, 102), (3, "sell", 4, 101)]
    fills(j, *((START + timedelta(minutes=minute), "XYZ", *rest) for minute, *rest in rows))
    j.call("remember_trade", trade_id=reflection(j, "XYZ")["trade"]["id"], stop_price=98)
    assert saved(j, target_r=3) == 4 * (106 - 101)


def test_max_loss_stops_out_a_winner_whose_bars_dipped_that_far(j):
    lay(j, [100, (100, 100, 98.5, 100), (97, 104, 97, 104), 104], 3, 104)
    reply = j.call("what_if", max_loss=12)
    assert (reply["saved"], reply["upper_bound"]) == (-12 - 40, False)
    assert (saved(j, max_loss=20), saved(j, max_loss=31)) == (-30 - 40, 0)


def sheet(j, rows, symbol="XYZ"):
    """Each row is the exit price, mae and mfe of one day's trade."""
    days = (START + timedelta(days=n) for n in range(len(rows)))
    lines = [
        f"{symbol},long,{day},{day + timedelta(minutes=10)},100,98,10,{','.join(map(str, row))}"
        for day, row in zip(days, rows, strict=True)
    ]
    head = "symbol,direction,opened,closed,entry_price,stop_price,quantity,exit_price,mae,mfe"
    j.call("import_content", name="trades.csv", content="\n".join([head, *lines]))


def test_typed_figures_serve_without_bars_and_what_is_not_known_is_said(j):
    sheet(j, [(101, 4, 50), (98, 20, 2), (103, 12, 45), (101, "", "")])
    reply = j.call("what_if", stop_r=0.5, target_r=2)
    assert reply["saved"] == (40 - 10) + (-10 + 20) + (-10 - 30)
    assert "leaves out 1 trade" in " ".join(reply["summary"])
    assert "leaves out 2 trades" in " ".join(j.call("what_if", stop_r=2)["summary"])


def test_with_nothing_to_go_by_it_refuses(j):
    sheet(j, [(101, "", "")])
    with pytest.raises(JournalError, match="import_prices"):
        saved(j, stop_r=0.5)


def taught(j):
    return j.call("get_agent_state")["lessons"]


def test_the_lessons_read_typed_excursions(j):
    sheet(j, [(101, 2 + n % 3, 40 + n) if n % 2 else (98, 20, 3) for n in range(30)])
    assert "15 were up 2.75R at most (mfe) on average, and kept 18%" in taught(j)
    assert "15 of 15 winners never went 0.5R against you (mae), and a stop there would have saved 7.5R" in taught(j)


def test_sound_exits_teach_nothing(j):
    sheet(j, [(104, 5 + n % 13, 44) if n % 2 else (98, 20, 3) for n in range(30)])
    assert "mae" not in taught(j) and "mfe" not in taught(j)


@pytest.mark.parametrize("drift", [0, 0.2])
def test_winners_are_cut_early_only_if_the_price_goes_on(j, drift):
    sheet(j, [(101, "", "")] * 24, "BTCUSDT")
    assert "Cutting" not in taught(j)
    noise = np.random.default_rng(0).normal(drift, 0.1, (24, 12)).cumsum(axis=1)
    runs = ([*np.linspace(100, 101, 11).round(2), *(101 + after).round(2)] for after in noise)
    file_bars(j, "BTCUSDT", *(table((START + timedelta(days=n)).isoformat(), run) for n, run in enumerate(runs)))
    assert ("Cutting winners early: after 24" in taught(j)) == bool(drift)


def test_a_trade_that_was_held_on_past_its_stop_ended_by_choice(j, short):
    lay(j, [100, (100, 100, 95, 95), 95, 96, 96, (96, 110, 96, 110)], 4, 96, short=short)
    assert saved(j, stop_r=4) == 0


def test_a_trade_that_was_held_on_past_its_target_ended_by_choice(j, short):
    lay(j, [100, (100, 105, 100, 105), 105, 104, 104, (104, 110, 104, 110)], 4, 104, short=short, target_price=102)
    assert saved(j, target_r=4) == 0


def test_a_stop_that_was_gapped_over_goes_on_to_a_wider_one(j, short):
    lay(j, [100, 100, 99, 96, (96, 103, 96, 103)], 3.5, 96, short=short)
    assert saved(j, stop_r=4) == 30 + 40
