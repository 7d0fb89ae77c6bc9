"""Small files of bars, and trades to lay over them."""

from datetime import UTC, datetime, timedelta

from journal_skill.operations.context import Context


def table(start, bars, minutes=1):
    """Each bar is (open, high, low, close), one price for a flat bar, or None for one that is missing."""
    first, lines = datetime.fromisoformat(start), ["time,open,high,low,close"]
    for n, bar in enumerate(bars):
        if bar is not None:
            time = first + timedelta(minutes=n * minutes)
            when = time.date() if len(start) == 10 else time.isoformat()
            lines.append(",".join(map(str, (when, *(bar if isinstance(bar, tuple) else [bar] * 4)))))
    return "\n".join(lines) + "\n"


def days(start, bars):
    return table(start, bars, 1440)


def file_bars(j, symbol, *tables, name=None, **options):
    content = tables[0] + "".join(each.partition("\n")[2] for each in tables[1:])
    return j.call("import_price_content", name=name or f"{symbol}.csv", content=content, symbol=symbol, **options)


def prices_of(j, as_of=None):
    j.call("list_pages")
    return Context(j._store, j._bookkeeper, j._clock(), lambda *_: None).prices(as_of)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def trade(j, opened, entry, closed, exit, **more):
    """Of 10 XYZ, long. Gives its id."""
    times = {"entry_timestamp": opened, "exit_timestamp": closed}
    known = {"symbol": "XYZ", "direction": "long", "entry_price": entry, "exit_price": exit, "lot_size": 10}
    return j.call("remember_trade", **times | known | more)["memory_id"]


def reflection(j, trade_id, **arguments):
    return j.call("get_trade_reflection", trade_id=trade_id, **arguments)
