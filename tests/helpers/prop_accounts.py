"""An evaluation account of 50,000 in New York, and short ways to trade MNQ in it. A point is 2 dollars."""

from datetime import datetime, timedelta


def evaluation(j, account="Eval", **rules):
    j.call("journal_init", currency="USD", timezone="America/New_York")
    return j.call("set_account", account=account, **{"starting_equity": 50_000} | rules)


def mnq(j, closed, pnl, account="Eval", lots=1, minutes=5, **more):
    """A long that makes `pnl` before costs. Returns its id."""
    opened = (datetime.fromisoformat(closed) - timedelta(minutes=minutes)).isoformat()
    prices = {"entry_price": 20_000, "exit_price": 20_000 + pnl / 2 / lots, "lot_size": lots}
    told = {"symbol": "MNQM6", "direction": "long", "entry_timestamp": opened, "timestamp": closed, "account": account}
    return j.call("remember_trade", **told | prices | more)["memory_id"]


def state(j, as_of=None, account="Eval"):
    return j.call("get_agent_state", account=account, as_of=as_of)


def room(j, rule, as_of=None, account="Eval"):
    limit = state(j, as_of, account)["limits"][rule]
    return limit["used"], limit["left"]


def check(j, stop_points, as_of=None, account="Eval", **more):
    prices = {"entry_price": 20_000, "stop_price": 20_000 - stop_points}
    return j.call("check_trade", symbol="MNQM6", account=account, as_of=as_of, **prices | more)


def page_of(j, account="Eval"):
    return j.root / f"journal/accounts/{account}.md"


def by_hand(j, old, new, account="Eval"):
    page = page_of(j, account)
    assert old in page.read_text()
    page.write_text(page.read_text().replace(old, new))
