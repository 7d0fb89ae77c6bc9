from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal as D
from zoneinfo import ZoneInfo

import pytest

from journal_skill import JournalError
from journal_skill.model.fill import Fill
from journal_skill.model.row import to_row
from journal_skill.model.settings import Settings
from journal_skill.model.trade import Details, Trade, read_details
from journal_skill.model.trade_edits.apply import edited, worked_through
from journal_skill.model.trade_edits.change import Change, edits_of, shared_with
from journal_skill.model.trade_edits.edits import AddFills, Annotate, Close, Correct, CorrectExit, MoveStop
from journal_skill.model.trade_edits.pricing import Pricing


def day(n):
    return datetime(2026, 5, n, 10, tzinfo=UTC)


def held(symbol="/ES", **more):
    entry = {"direction": "long", "opened": day(1), "entry_price": D(100), "stop_price": D(95), "quantity": D(10)}
    return Trade(id="t", status="open", symbol=symbol, **entry | more)


def after(trade, *edits, **known):
    return worked_through(trade, edited(trade, edits, Pricing(Settings(), **known)))


def test_details_need_no_symbol_and_no_date():
    details = read_details({"Stop_Price": "0", "tags": "a, b", "mood": "calm", "reflection": "Late.", "rsi": ""}, UTC)
    assert details.stated() == {"stop_price": 0, "tags": ("a", "b"), "extra": {"mood": "calm"}, "reflection": "Late."}


def test_a_trades_life_as_edits():
    trade = after(
        held(),
        AddFills((Fill(day(2), "buy", D(10), D(102)),)),
        MoveStop(D(101)),
        Close(time=day(3), price=D(140), quantity=D(5)),
        CorrectExit(price=D(104)),
        Close(time=day(4), price=D(106), fees=D(3)),
    )
    pnl = (5 * 104 + 15 * 106 - 10 * 100 - 10 * 102) * 50 - 3
    assert (trade.status, trade.pnl, trade.pnl_r) == ("closed", pnl, round(D(pnl) / (120 * 50), 3))
    assert (trade.stop_price, trade.extra) == (95, {"last_stop": "101"})


def test_a_corrected_symbol_brings_its_multiplier_whatever_else_is_corrected():
    trade = after(held(), Close(time=day(2), price=D(120), quantity=D(5)))
    assert after(trade, CorrectExit(price=D(110), along_with=Correct(Details(symbol="MES")))).realised_pnl == 250


def test_an_r_goes_with_the_stop_that_gave_it():
    trade = after(held(), Close(time=day(2), price=D(110)))
    assert (trade.pnl_r, after(trade, Correct(cleared=frozenset({"stop_price"}))).pnl_r) == (2, None)


def test_earlier_trades_give_the_multiplier_that_a_symbol_does_not():
    close = Close(time=day(2), price=D(101))
    earlier = to_row(replace(held("XAUUSD", multiplier=D(100)), id="earlier"), "", Settings())
    assert after(held("XAUUSD"), close, earlier=lambda trade: [earlier]).pnl == 1000
    with pytest.raises(JournalError, match="multiplier"):
        after(held("XAUUSD"), close)


def test_notes_keep_the_pages_spelling_and_come_once():
    edit = Annotate(reflection="Late.", add_tags=("fomo", "new"), remove_tags=("OLD",), properties={"mood": None})
    trade = after(held(tags=("FOMO", "old"), extra={"Mood": "calm"}, reflection="First."), edit, edit)
    assert (trade.tags, trade.extra, trade.reflection) == (("FOMO", "new"), {}, "First.\n\nLate.")


def test_only_wording_is_shared_with_other_legs():
    said = Details(strategy="Wheel", fees=D(1), account="ira", extra={"mood": "calm", "delta": "0.3", "position": "p"})
    change = Change(values=said, removed=frozenset({"note", "strike", "stop_price"}))
    shared = shared_with(held(extra={"note": "x", "strike": "95"}), change)
    assert shared == Change(values=Details(strategy="Wheel", extra={"mood": "calm"}), removed=frozenset({"note"}))


def test_an_option_bought_on_its_last_day_expires_after_its_entry_in_tokyo_too():
    tokyo = ZoneInfo("Asia/Tokyo")
    trade = held("SPY260501C00500000", opened=datetime(2026, 5, 2, 2, tzinfo=tokyo), stop_price=None)
    closed = after(trade, *edits_of(Change(expire=True), trade, day(20), tokyo))
    assert (closed.pnl, closed.closed) == (-100_000, datetime(2026, 5, 2, tzinfo=tokyo))
