"""Short ways to tell a journal of fills, spreads and round trips."""

from import_support import load

HEADER = "time,symbol,side,quantity,price"
PUT_100, PUT_95 = "XYZ260619P00100000", "XYZ260619P00095000"


def fills(j, *rows, name="fills.csv", **options):
    """Import rows of (time, symbol, side, quantity, price)."""
    return load(j, HEADER, *(",".join(map(str, row)) for row in rows), name=name, **options)


def put_spread(day, closes=(1.0, 0.6), sold=PUT_100, bought=PUT_95):
    """Sold for a credit of 1.00 at 10:00, and closed at 15:00."""
    opening = [(f"{day} 10:00:00", sold, "sell", 1, 3), (f"{day} 10:00:00", bought, "buy", 1, 2)]
    closing = (
        [(f"{day} 15:00:00", sold, "buy", 1, closes[0]), (f"{day} 15:00:00", bought, "sell", 1, closes[1])]
        if closes
        else []
    )
    return opening + closing


def round_trip(j, symbol, pnl, opened, closed, **more):
    known = {"symbol": symbol, "direction": "long", "pnl": pnl, "entry_timestamp": opened, "timestamp": closed}
    return j.call("remember_trade", **known | more)


def performance(j, **arguments):
    return j.call("get_strategy_performance", **arguments)


def calendar_days(j, month, field="pnl", **arguments):
    weeks = j.call("get_pnl_calendar", month=month, **arguments)["weeks"]
    days = (day for week in weeks for day in week["days"] if day)
    return {day["date"]: day[field] for day in days if day.get(field) is not None}
