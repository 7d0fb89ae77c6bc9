from bars import days, file_bars, table, trade
from support import refused

DAY = "2026-01-05T"


def candles(j, trade_id):
    return j.call("get_candles", trade_id=trade_id)


def test_fills_stand_on_their_candles_on_the_journals_clock(j):
    j.call("journal_init", timezone="America/New_York")
    file_bars(j, "XYZ", table(DAY + "10:00", [(100 + n, 102 + n, 99 + n, 101 + n) for n in range(100)]))
    found = candles(j, trade(j, DAY + "10:30", 130, DAY + "10:40:30", 141, stop_price=128, target_price=150))
    assert len(found["candles"]) == 51
    assert found["candles"][0] == {"time": DAY + "10:10:00-05:00", "open": 110, "high": 112, "low": 109, "close": 111}
    assert [(fill["candle"], fill["price"], fill["is_entry"]) for fill in found["fills"]] == [
        (20, 130, True),
        (30, 141, False),
    ]
    assert (found["stop_price"], found["target_price"], found["bar_size"]) == (128, 150, "1 minute")


def test_a_long_trades_bars_are_joined_and_keep_their_extremes(j):
    bars = [(100, 101, 99, 100)] * 350
    bars[77], bars[201] = (100, 104, 99, 100), (100, 101, 97, 100)
    file_bars(j, "XYZ", table(DAY + "14:30", bars))
    found = candles(j, trade(j, DAY + "14:40", 100, DAY + "20:10", 101))
    shown = found["candles"]
    assert (len(shown), found["bars_in_each"]) == (117, 3)
    assert (shown[25]["high"], shown[67]["low"]) == (104, 97)
    assert [fill["candle"] for fill in found["fills"]] == [3, 113]


def test_daily_bars_show_a_day_trade_and_an_open_one_up_to_the_latest(j):
    file_bars(j, "XYZ", days("2026-01-05", [(100, 103, 98, 101)] * 5))
    assert len(candles(j, trade(j, "2026-01-06T15:00", 100, "2026-01-06T16:00", 102))["candles"]) == 5
    held = {"symbol": "XYZ", "direction": "short", "entry_price": 100, "timestamp": "2026-01-06T17:00"}
    found = candles(j, j.call("store_trade_memory", **held)["memory_id"])
    assert (found["candles"][-1]["time"], [fill["candle"] for fill in found["fills"]]) == ("2026-01-09", [1])


def test_bars_that_do_not_fit_are_not_drawn(j):
    trade_id = trade(j, DAY + "15:00", 100, DAY + "15:04", 104)
    assert candles(j, trade_id) == {"symbol": "XYZ", "candles": [], "why_none": None}
    file_bars(j, "XYZ", table(DAY + "14:59", [(90, 91, 89, 90)] * 9))
    assert candles(j, trade_id)["candles"] == []
    assert candles(j, trade_id)["why_none"]
    assert refused(j, "get_candles", trade_id="gone").reason == "not_found"
