"""The list in index.md stays true, and everything else on that page stays as it was written."""

import pytest
from support import git

from journal_skill.store.pages import open_positions
from journal_skill.store.pages.open_positions import END, START


def index(j):
    return (j.root / "journal/index.md").read_bytes().decode()


def listed(j):
    return index(j).rpartition(START)[2].partition(END)[0].strip().splitlines()


def by_hand(j, old, new, path="journal/index.md"):
    file = j.root / path
    assert old.encode() in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def buy(j, symbol="NVDA", **more):
    figures = {"entry_price": 100, "stop_price": 95, "lot_size": 10, "multiplier": 1}
    return j.call("store_trade_memory", symbol=symbol, direction="long", **{"trade_id": symbol} | figures | more)


def test_it_follows_every_change_to_a_trade(j):
    path = buy(j)["path"]
    assert listed(j) == ["- [[journal/trades/2026/06/NVDA|NVDA long]], entered at 100, stop 95, since 2026-06-01"]
    j.call("store_trade_memory", symbol="AMD", direction="hold")
    j.call("remember_trade", trade_id="NVDA", stop_price=96)
    j.call("remember_trade", trade_id="NVDA", exit_price=105, lot_size=4)
    j.call("move_page", path=path, new_path="journal/trades/mine.md")
    still_open = ["- [[journal/trades/mine|NVDA long]], entered at 100, stop 96, since 2026-06-01"]
    assert listed(j) == still_open
    closing = j.call("remember_trade", trade_id="NVDA", exit_price=110)
    assert listed(j) == ["None."]
    j.call("undo", commit=closing["commit"])
    assert listed(j) == still_open
    j.call("delete_page", path="journal/trades/mine.md")
    assert listed(j) == ["None."] and git(j.root, "status", "--short") == ""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_curated_text_is_kept_byte_for_byte(j, newline):
    j.call("journal_init")
    by_hand(j, "## Watchlist\n", "## Watchlist  \n\n\n* 止损 \\1 [[settings]]\n")
    by_hand(j, "\n", newline)
    before = index(j)
    buy(j)
    assert index(j) == before.replace("None.", listed(j)[0])
    j.call("remember_trade", trade_id="NVDA", exit_price=110)
    assert index(j) == before


def test_a_trade_closed_by_hand_leaves_the_list_at_the_next_write(j):
    by_hand(j, "status: open", "status: closed\npnl: 5", buy(j)["path"])
    j.call("log", kind="upkeep", message="Anything")
    assert listed(j) == ["None."]


def test_a_note_between_the_markers_moves_below_them(j):
    buy(j)
    by_hand(j, "since 2026-06-01\n", "since 2026-06-01, earnings on Friday\nTrim into strength.\n")
    j.call("remember_trade", trade_id="NVDA", exit_price=110)
    buy(j, "AMD")
    below = index(j).partition(END)[2]
    assert len(listed(j)) == 1 and "AMD" in listed(j)[0]
    assert below.count("earnings on Friday\nTrim into strength.\n") == 1


def test_undo_of_a_trade_keeps_a_later_note(j):
    commit = buy(j)["commit"]
    by_hand(j, END, f"Trim into strength.\n{END}")
    j.call("undo", commit=commit)
    assert listed(j) == ["None."] and index(j).count("Trim into strength.") == 1


def test_a_stray_marker_takes_no_text_with_it(j):
    j.call("journal_init")
    by_hand(j, "# Index\n", f"# Index\n{START}\n\nMine.\n")
    before = index(j)
    buy(j)
    assert index(j) == before.replace("None.", listed(j)[0]) != before


def test_without_markers_the_page_is_never_touched(j):
    j.call("journal_init")
    (j.root / "journal/index.md").write_text("# Mine\n")
    buy(j)
    assert index(j) == "# Mine\n"


def test_words_in_a_trade_do_not_change_the_list(j):
    buy(j, "A]]|<!--\\1", reasoning="The last one was\nstatus: closed\nso I am back in.", trade_id="odd")
    assert len(listed(j)) == 1 and "|A -- 1 long]]" in listed(j)[0]
    j.call("remember_trade", trade_id="odd", exit_price=110)
    assert "odd" not in index(j)


def test_a_long_list_says_that_there_are_more(j, monkeypatch):
    monkeypatch.setattr(open_positions, "MOST_LISTED", 2)
    for symbol in "ABC":
        buy(j, symbol)
    assert len(listed(j)) == 3 and listed(j)[-1] == "- and more"
    j.call("remember_trade", trade_id="C", exit_price=110)
    assert len(listed(j)) == 2 and "and more" not in index(j)
