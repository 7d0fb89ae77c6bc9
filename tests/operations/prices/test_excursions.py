"""Cases worked by hand. The journal's clock is UTC, and 15:00 is 10:00 in New York."""

from datetime import datetime, timedelta

import pytest
from bars import days, file_bars, reflection, table, trade
from books import fills

DAY = "2026-01-05T"
BARS = [
    (100, 120, 80, 100),  # 14:59, before the trade
    (100, 101, 99.5, 101),
    (101, 102, 99, 100),
    (100, 106, 100, 105),
    (105, 105, 103, 104),
    (104, 130, 70, 108),  # 15:04, from the exit on
    (108, 110, 107, 109),
]


def core(found):
    return tuple(found["excursion"][name] for name in ("worst_price", "best_price", "mae_r", "mfe_r"))


def test_a_long(j):
    file_bars(j, "XYZ", table(DAY + "14:59", BARS))
    found = reflection(j, trade(j, DAY + "15:00", 100, DAY + "15:04", 104, stop_price=98, fees=3))
    assert core(found) == (99, 106, -0.5, 3)
    assert [found["excursion"][name] for name in ("worst_pnl", "best_pnl", "kept_pct")] == [-10, 60, 66.7]
    after = {"until": DAY + "15:06:00+00:00", "price": 109, "best_price": 130, "worst_price": 70}
    assert found["excursion"]["after_exit"] == after | {"best_r": 13, "worst_r": -17}
    assert "excursion_note" not in found
    assert "106" not in j.call("read_page", path=found["path"])["content"].replace(found["trade"]["id"], "")


def test_a_short_and_a_trade_with_no_stop(j):
    file_bars(j, "XYZ", table(DAY + "14:59", BARS))
    short = trade(j, DAY + "15:00", 100, DAY + "15:04", 104, direction="short", stop_price=108)
    assert core(reflection(j, short)) == (106, 99, -0.75, 0.125)
    assert core(reflection(j, trade(j, DAY + "15:00", 100, DAY + "15:04", 104))) == (99, 106, None, None)


def test_of_the_bars_of_the_entry_and_the_exit_only_what_is_sure_counts(j):
    file_bars(j, "XYZ", table(DAY + "14:59", BARS))
    found = reflection(j, trade(j, DAY + "14:59:40", 98, DAY + "15:04:20", 107, stop_price=96))
    assert core(found) == (98, 107, 0, 4.5)
    assert "reach 70 and 130" in found["excursion_note"]


def test_an_entry_cut_to_the_minute_far_from_the_open_came_later_in_its_bar(j):
    file_bars(j, "XYZ", table(DAY + "15:00", [(90, 100, 90, 100), 101, 102, 103]))
    assert core(reflection(j, trade(j, DAY + "15:00", 100, DAY + "15:03", 103)))[0] == 100


def test_a_scaled_trade_is_measured_from_the_entry_as_it_then_stood(j):
    bars = [(100, 101, 99, 101), (101, 110, 101, 110), (110, 110, 103, 108), (108, 112, 108, 112), (112, 118, 111, 115)]
    file_bars(j, "XYZ", table(DAY + "15:00", bars))
    rows = [("00", "buy", 10, 100), ("02", "buy", 10, 110), ("04", "sell", 15, 112), ("05", "sell", 5, 115)]
    fills(j, *((f"{DAY}15:{minute}:00", "XYZ", *rest) for minute, *rest in rows))
    j.call("remember_trade", trade_id=reflection(j, "XYZ")["trade"]["id"], stop_price=95)
    found = reflection(j, "XYZ")
    # 1R is 105 − 95. At 99 it was 1 under an entry of 100, and at 103 it was 2 under 105, with 20 held.
    assert core(found) == (99, 118, -0.2, 1.3)
    # At 118: 15 × 7 taken, and 5 × 13 open. It ended with 105 + 50.
    assert [found["excursion"][name] for name in ("worst_pnl", "best_pnl", "kept_pct")] == [-40, 170, 91.2]


def test_a_bar_that_holds_an_add_is_read_the_milder_way(j):
    file_bars(j, "XYZ", table(DAY + "15:00", [100, (100, 110, 100, 110), 110, 111]))
    rows = [("00:00", "buy", 10, 100), ("01:50", "buy", 10, 110), ("03:00", "sell", 20, 111)]
    fills(j, *((f"{DAY}15:{time}", "XYZ", *rest) for time, *rest in rows))
    assert reflection(j, "XYZ")["excursion"]["worst_pnl"] == 0


def test_a_gap_over_a_weekend_and_a_holiday_is_no_hole(j):
    file_bars(j, "XYZ", table("2026-01-16T20:57", [100, 101, 100]), table("2026-01-20T14:30", [(92, 93, 91, 93), 93]))
    held = trade(j, "2026-01-16T20:57", 100, "2026-01-20T14:31", 93, stop_price=98)
    assert core(reflection(j, held)) == (91, 101, -4.5, 0.5)


@pytest.mark.parametrize("time", ["", "T17:00"])
def test_daily_bars_serve_a_trade_of_several_days(j, time):
    bars = [(95, 101, 90, 99), (99, 103, 97, 102), (102, 108, 101, 107), (109, 115, 103, 104)]
    file_bars(j, "XYZ", days("2026-01-05", bars))
    held = trade(j, f"2026-01-05{time}", 100, f"2026-01-08{time}", 105, stop_price=96)
    assert core(reflection(j, held)) == (97, 109, -0.75, 2.25)


def test_the_finest_bars_that_cover_a_trade_are_used(j):
    file_bars(j, "XYZ", days("2026-01-05", [(100, 130, 70, 104), 104, 105, 106]))
    file_bars(j, "XYZ", table(DAY + "14:59", BARS))
    quick, slow = (
        trade(j, DAY + "15:00", 100, DAY + "15:04", 104),
        trade(j, DAY + "15:01", 101, "2026-01-08T16:00", 106),
    )
    assert [reflection(j, each)["excursion"]["bar_size"] for each in (quick, slow)] == ["1 minute", "1 day"]


def test_as_of_sees_no_bar_that_had_not_closed(j):
    file_bars(j, "XYZ", table(DAY + "14:59", BARS))
    held = trade(j, DAY + "15:00", 100, DAY + "15:04", 104, stop_price=98)
    assert core(reflection(j, held, as_of=DAY + "15:02:59")) == (99, 102, -0.5, 1)
    assert "after_exit" not in reflection(j, held, as_of=DAY + "15:04:59")["excursion"]


@pytest.mark.parametrize(("mae", "unit"), [(-15, "money"), (98.5, "a price")])
def test_a_figure_on_the_page_outranks_the_bars(j, mae, unit):
    file_bars(j, "XYZ", table(DAY + "14:59", BARS))
    found = reflection(j, trade(j, DAY + "15:00", 100, DAY + "15:04", 104, stop_price=98, max_adverse_excursion=mae))
    assert core(found) == (98.5, 106, -0.75, 3)
    assert f"read as {unit}" in found["excursion_note"]


RISING = [(100 + n, 101 + n, 100 + n, 101 + n) for n in range(12)]


@pytest.mark.parametrize(
    ("symbol", "filed_as", "bars", "said"),
    [
        ("XYZ", "XYZ", table(DAY + "10:00", RISING), "moved 5 h later"),
        ("XYZ", "XYZ", table(DAY + "13:00", [*RISING, *[140] * 200]), "moved 2 h later"),
        ("XYZ", "XYZ", table(DAY + "15:00", [tuple(p / 4 for p in bar) for bar in RISING]), "split is likely"),
        ("MNQH6", "MNQ1!", table(DAY + "15:00", [tuple(p + 3 for p in bar) for bar in RISING]), "another contract"),
        ("XYZ", "XYZ", table(DAY + "15:00", [tuple(p - 3 for p in bar) for bar in RISING]), "dividends"),
        ("XYZ", "XYZ", table(DAY + "15:00", [(100, 115, 95, 110), 110], 15), "too coarse"),
        ("XYZ", "XYZ", days("2026-01-05", [(100, 115, 95, 110), 110]), "too coarse"),
        ("XYZ", "XYZ", table(DAY + "15:00", [*RISING[:2], *[None] * 6, *RISING[8:]]), "missing"),
        ("BTCUSDT", "BTCUSDT", table(DAY + "15:00", [*RISING[:3], *[None] * 4, *RISING[7:]]), "missing"),
        ("XYZ", "XYZ", table(DAY + "15:00", RISING[:6]), "do not cover"),
    ],
    ids=lambda value: value[:20],
)
def test_bars_that_will_not_do_give_no_figure_and_say_why(j, symbol, filed_as, bars, said):
    file_bars(j, filed_as, bars)
    found = reflection(j, trade(j, DAY + "15:00", 100, DAY + "15:10", 110, symbol=symbol))
    assert found["excursion"] is None and said in found["excursion_note"]


def test_the_right_zone_mends_it_and_a_quiet_minute_does_no_harm(j):
    held = trade(j, DAY + "15:00", 100, DAY + "15:10", 110)
    bars = table(DAY + "10:00", [*RISING[:4], None, *RISING[5:]])
    assert "time zone" in " ".join(file_bars(j, "XYZ", bars)["notes"])
    assert "notes" not in file_bars(j, "XYZ", bars, timezone="America/New_York")
    assert core(reflection(j, held))[:2] == (100, 110)


def test_a_missing_day_is_a_hole(j):
    file_bars(j, "XYZ", days("2026-01-05", [100, 101, None, 103, 104]))
    assert "missing" in reflection(j, trade(j, "2026-01-05", 100, "2026-01-09", 104))["excursion_note"]


def test_a_future_held_overnight_needs_the_nights_bars(j):
    file_bars(j, "MESH6", table(DAY + "20:57", [100] * 3), table("2026-01-06T14:30", [101] * 3))
    held = trade(j, DAY + "20:57", 100, "2026-01-06T14:32", 101, symbol="MESH6")
    assert "missing" in reflection(j, held)["excursion_note"]


def test_a_market_abroad_shows_its_own_nights(j):
    file_bars(j, "SAP.DE", *(table(f"2026-01-0{day}T08:00", [100 + day] * 8, 60) for day in range(5, 10)))
    held = trade(j, DAY + "10:00", 105, "2026-01-07T10:00", 107, symbol="SAP.DE", pnl=20)
    assert core(reflection(j, held))[:2] == (105, 107)


def test_a_trade_that_fits_by_chance_among_those_that_do_not_gets_no_figure(j):
    file_bars(j, "XYZ", table(DAY + "15:00", [100] * 60))
    start, ids = datetime.fromisoformat(DAY + "15:00"), []
    for n, price in enumerate((102, 103, 100, 97)):
        ids.append(trade(j, start + timedelta(minutes=12 * n), price, start + timedelta(minutes=12 * n + 5), price))
    assert reflection(j, ids[2])["excursion"] is None


def test_a_continuous_future_serves_where_it_fits_and_no_other_month_or_underlying_does(j):
    for symbol in ("MNQ1!", "MESM6", "XYZ"):
        file_bars(j, symbol, table(DAY + "15:00", RISING), name=f"{symbol[:3]}.csv")
    symbols = ("MNQH6", "MESH6", "XYZ260320C100")
    nq, es, option = (reflection(j, trade(j, DAY + "15:00", 100, DAY + "15:10", 110, symbol=s)) for s in symbols)
    assert nq["excursion"]["best_pnl"] == 200
    assert not es.get("excursion") and not option.get("excursion")


def test_an_add_near_the_stop_does_not_magnify_the_dip_before_it(j):
    file_bars(j, "XYZ", table(DAY + "15:00", [100, (100, 100, 91, 91), (91, 95, 91, 95), 95]))
    rows = [("00", "buy", 10, 100), ("02", "buy", 80, 91), ("03", "sell", 90, 95)]
    fills(j, *((f"{DAY}15:{minute}:00", "XYZ", *rest) for minute, *rest in rows))
    j.call("remember_trade", trade_id=reflection(j, "XYZ")["trade"]["id"], stop_price=90)
    # It fell 9 of the 10 to its stop. From then on the entry was 92, and 1R was 2.
    assert core(reflection(j, "XYZ")) == (91, 100, -0.9, 1.5)


def test_what_the_price_did_next_ends_at_a_split(j):
    file_bars(j, "XYZ", days("2026-01-05", [100, 101, 102, 102, 104, 52, 53]))
    held = trade(j, "2026-01-05", 100, "2026-01-08", 102, stop_price=98)
    after = reflection(j, held)["excursion"]["after_exit"]
    assert (after["price"], after["best_r"]) == (104, 1)


def test_a_loser_kept_none_of_its_best(j):
    file_bars(j, "XYZ", table(DAY + "14:59", BARS))
    found = reflection(j, trade(j, DAY + "15:00", 100, DAY + "15:04", 90))["excursion"]
    assert (found["best_pnl"], found["kept_pct"]) == (60, 0)
