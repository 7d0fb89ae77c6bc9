import pytest
from bars import days, file_bars, table, trade
from books import fills, performance

from journal_skill import JournalError


def held(j, **arguments):
    [found] = j.call("list_trades", status="open", **arguments)["trades"]
    return found


def opened(j, symbol="XYZ", direction="long", price=100):
    known = {"symbol": symbol, "direction": direction, "entry_price": price, "lot_size": 10}
    j.call("store_trade_memory", **known, timestamp="2026-01-05T15:00")


@pytest.mark.parametrize(("symbol", "direction", "worth"), [("XYZ", "long", 40), ("MESH6", "short", -200)])
def test_an_open_trade_is_valued_at_the_latest_close(j, symbol, direction, worth):
    opened(j, symbol, direction)
    assert "unrealised_pnl" not in held(j)
    file_bars(j, symbol, table("2026-01-05T15:00", [100, 102, 104]))
    assert (held(j)["unrealised_pnl"], held(j)["price_time"]) == (worth, "2026-01-05T15:03:00+00:00")
    assert held(j, as_of="2026-01-05T15:02:30")["unrealised_pnl"] == worth / 2


def test_what_is_left_of_a_scaled_trade_is_its_newest_lots(j):
    rows = [("05", "buy", 10, 100), ("06", "buy", 10, 110), ("07", "sell", 15, 112)]
    fills(j, *((f"2026-01-{day} 16:00", "XYZ", *rest) for day, *rest in rows))
    file_bars(j, "XYZ", days("2026-01-05", [100, 110, 112, 120]))
    assert (held(j)["realised_pnl"], held(j)["unrealised_pnl"]) == (130, 50)
    assert held(j, as_of="2026-01-06")["unrealised_pnl"] == 100


def test_a_spread_needs_the_bars_of_every_leg(j):
    fills(j, ("2026-01-05 16:00", "XYZ261218P100", "sell", 1, 3), ("2026-01-05 16:00", "XYZ261218P95", "buy", 1, 2))
    file_bars(j, "XYZ", days("2026-01-05", [100, 104]))
    assert "unrealised_pnl" not in held(j)
    file_bars(j, "XYZ261218P100", days("2026-01-05", [3, 1]))
    assert held(j)["unrealised_pnl"] is None
    file_bars(j, "XYZ261218P95", days("2026-01-05", [2, 0.6]))
    assert held(j)["unrealised_pnl"] == 60


@pytest.mark.parametrize(
    ("symbol", "filed_as", "bars", "said"),
    [
        ("XYZ", "XYZ", days("2026-01-05", [25, 26]), "split"),
        ("XYZ", "XYZ", days("2026-02-05", [25, 26]), "split"),
        ("XYZ", "XYZ", days("2025-12-29", [99, 98]), "end before"),
        ("MESH6", "MES1!", days("2026-01-05", [100, 101]), "another contract"),
    ],
)
def test_a_price_that_may_be_wrong_gives_no_value(j, symbol, filed_as, bars, said):
    opened(j, symbol)
    file_bars(j, filed_as, bars)
    assert held(j)["unrealised_pnl"] is None and said in held(j)["price_note"]


@pytest.fixture
def account(j):
    """+10% on 1,000, a deposit of 900, and then −5% on 2,000: 1.1 × 0.95."""
    j.call("journal_init", starting_equity=1000)
    trade(j, "2026-01-06T15:00", 100, "2026-01-06T16:00", 110)
    j.call("record_transfer", amount=900, timestamp="2026-01-07T12:00")
    trade(j, "2026-01-08T15:00", 100, "2026-01-08T16:00", 90)


def returns(j, **arguments):
    found = performance(j, benchmark="spy", **arguments)["benchmark"]
    return found["account_return_pct"], found["benchmark_return_pct"]


def test_the_time_weighted_return_stands_beside_holding(j, account):
    file_bars(j, "SPY", days("2026-01-05", [500, 510, 520, 494, 515]))
    assert returns(j) == (4.5, 3)
    assert returns(j, as_of="2026-01-07") == returns(j, until="2026-01-07") == (10, 4)
    assert returns(j, since="2026-01-08", until="2026-01-08") == (-5, -5)
    assert "benchmark" not in performance(j)


@pytest.mark.parametrize(("start", "expected"), [("2026-01-05", (10, 2)), ("2026-01-08", (-5, 2))])
def test_bars_that_cover_a_part_are_set_beside_that_part(j, account, start, expected):
    file_bars(j, "SPY", days(start, [500, 510]))
    assert returns(j) == expected
    assert "do not cover" in performance(j, benchmark="SPY")["benchmark"]["note"]


def test_what_is_lacking_is_said(j):
    trade(j, "2026-01-06T15:00", 100, "2026-01-06T16:00", 110)
    with pytest.raises(JournalError, match="import_prices"):
        returns(j)
    file_bars(j, "SPY", days("2026-01-05", [500, 510]))
    assert returns(j) == (None, 2)
    file_bars(j, "SPY", days("2026-01-07", [255, 256]))
    with pytest.raises(JournalError, match="split"):
        returns(j)
    with pytest.raises(JournalError, match="whole account"):
        returns(j, symbol="XYZ")


@pytest.mark.parametrize(("after", "worth"), [(51, None), (1030, None), (70, -300), (42, -580)])
def test_a_split_since_the_entry_is_not_taken_for_a_result(j, after, worth):
    opened(j)
    file_bars(j, "XYZ", days("2026-01-05", [100, 101, 102, after]))
    assert held(j)["unrealised_pnl"] == worth
    assert ("split" in held(j).get("price_note", "")) == (worth is None)
    assert bool(j.call("get_trade_reflection", trade_id="XYZ").get("excursion")) == (worth is not None)
    assert held(j, as_of="2026-01-07")["unrealised_pnl"] == 20


def test_a_split_before_the_entry_changes_nothing(j):
    opened(j)
    file_bars(j, "XYZ", days("2026-01-02", [200, None, None, 100, 104]))
    assert held(j)["unrealised_pnl"] == 40


def test_a_trade_that_was_restated_for_a_split_is_valued_by_adjusted_bars(j):
    opened(j, price=50)
    file_bars(j, "XYZ", days("2026-01-05", [100, 102, 51, 52]))
    assert "Import bars that are adjusted" in held(j)["price_note"]
    file_bars(j, "XYZ", days("2026-01-05", [50, 51, 51, 52]), name="adjusted.csv")
    assert held(j)["unrealised_pnl"] == 20


def test_adjusted_bars_value_no_trade_that_still_has_the_old_shares(j):
    opened(j)
    file_bars(j, "XYZ", days("2026-01-05", [100, 102, 68, 69]))
    file_bars(j, "XYZ", days("2026-01-05", [66.7, 68, 68, 69]), name="adjusted.csv")
    assert held(j)["unrealised_pnl"] is None
