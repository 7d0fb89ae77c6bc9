"""journal sync"""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from typing import NoReturn

import orjson

from ...analytics.wording import counted
from ...importers.parsing import cells
from ...journal import Journal
from ...model.errors import JournalError, invalid
from ...model.names import STATEMENTS
from ...model.values import parse_time
from ...operations.registry import Reply
from ...sync import PROVIDERS
from ...sync.feed import Options
from ...sync.http import Unavailable
from ...sync.stream import Stream
from .. import terminal

EVERY = 60
EVERY_FOR_IBKR = 3600
"""Its reports change once a day, and it asks not to be polled."""
APPLIES = {
    "market": ("binance", "bybit", "prices"),
    "symbols": ("binance", "prices"),
    "timezone": ("mt5", "ibkr", "prices"),
    "source": ("prices",),
    "account": PROVIDERS,
    "watch": PROVIDERS,
}
SOURCES = ("binance", "bybit", "alpaca", "mt5", "yahoo")
LASTING = ("no_key", "not_installed", "refused", "invalid", "not_a_journal")

Streams = dict[tuple[str, str | None], Stream]
Outcome = tuple[dict[str, Reply], list[JournalError]]
"""By feed, what was done, and what failed."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("provider", choices=(*PROVIDERS, "prices"), help="prices: the bars that trades and theses need")
    parser.add_argument("--watch", action="store_true", help=f"repeat every {EVERY} seconds (ibkr: every hour)")
    parser.add_argument("--account", help="the account's name in the journal (default: as for that broker's files)")
    parser.add_argument("--since", help="leave out what is older than this date (default: all that the broker keeps)")
    parser.add_argument("--market", choices=("spot", "futures"), help="binance and bybit: only this one")
    parser.add_argument(
        "--symbols",
        help="binance: pairs besides those held, such as BTCUSDT,ETHBTC. prices: more symbols, such as SPY",
    )
    parser.add_argument("--timezone", help="mt5 and ibkr: the zone of the broker's clock, such as Europe/Athens")
    parser.add_argument("--source", choices=SOURCES, help="prices: ask only this one (default: each symbol's own)")


def run(options: Namespace, journal: Journal) -> Reply | None:
    if options.provider == "prices":
        return _prices(options, journal)
    sync = partial(_sync, options.provider, _options(options), {})
    if options.watch:
        with Journal(journal.root) as quiet:  # a progress bar would never leave the screen
            _watch(partial(sync, quiet), EVERY_FOR_IBKR if options.provider == "ibkr" else EVERY, as_json=options.json)
    replies, failures = sync(journal)
    if failures:
        done = "".join(f"{name} was synced. " for name in replies)
        raise JournalError(failures[0].reason, done + " ".join(dict.fromkeys(failure.message for failure in failures)))
    if options.json:
        return replies
    for name, reply in replies.items():
        terminal.show("sync", {"feed": name} | reply)
        print()
    return None


def _prices(given: Namespace, journal: Journal) -> Reply:
    """It fails only if a source is down and nothing was filed."""
    from ...sync.prices.fetch import Fetcher

    options, zone = _options(given), cells.zone(given.timezone) if given.timezone else None
    needs = journal.call("list_price_needs", symbols=options.symbols, since=given.since)["needs"]
    fetcher = Fetcher(partial(journal.call, "import_price_content"), given.source, options.market, zone)
    fetcher.sync(needs)
    if fetcher.down and not fetcher.filed:
        raise fetcher.down[0]
    return {
        "filed": [{name: reply[name] for name in ("symbol", "bars", "bar_size", "last")} for reply in fetcher.filed],
        "skipped": [{"symbol": symbol, "why": why} for symbol, why in fetcher.skipped.items()],
        "notes": [f"{reply['symbol']}: {note}" for reply in fetcher.filed for note in reply.get("notes", [])],
    }


def _options(given: Namespace) -> Options:
    for name, providers in APPLIES.items():
        if getattr(given, name) and given.provider not in providers:
            raise invalid(f"--{name} is for {' and '.join(providers)}. Leave it out.")
    if given.timezone and cells.zone(given.timezone) is None:
        raise invalid(f"{given.timezone!r} is not a time zone. Use a name such as Europe/Athens, or UTC+2.")
    return Options(
        account=given.account,
        since=given.since and int(parse_time(given.since, UTC, "--since").timestamp() * 1000),
        market=given.market,
        symbols=tuple((given.symbols or "").upper().replace("/", "").replace(",", " ").split()),
        timezone=given.timezone,
    )


def _sync(provider: str, options: Options, streams: Streams, journal: Journal) -> Outcome:
    """One feed's failure does not hold up another. The journal is locked only while a file is imported."""
    replies, failures = {}, []
    try:
        for feed in import_module(f"...sync.{provider}", __package__).feeds(options):
            identity = {"sync": feed.name, "number": feed.number, "account": options.account}
            stream = streams.setdefault((feed.name, feed.number), Stream(journal.root / STATEMENTS, identity))
            try:
                replies[feed.name] = stream.sync(feed, options, partial(journal.call, "import_content"))
            except JournalError as error:
                failures.append(error)
    except JournalError as error:
        failures.append(error)
    return replies, failures


def _watch(sync: Callable[[], Outcome], every: float, *, as_json: bool) -> NoReturn:
    """After the first round it speaks only of what is new. It ends only on what waiting cannot mend."""
    first = True
    while True:
        replies, failures = sync()
        stamp = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
        for name, reply in replies.items():
            if reply["new_records"] or first:
                line = orjson.dumps({name: reply}).decode() if as_json else f"{stamp} {name}: {_summary(reply)}"
                print(terminal.inert(line), flush=True)
        for failure in failures:
            if failure.reason in LASTING:
                raise failure
            print(stamp, terminal.inert(failure.message), file=sys.stderr, flush=True)
        time.sleep(max([every, *(failure.wait for failure in failures if isinstance(failure, Unavailable))]))
        first = False


def _summary(reply: Reply) -> str:
    added = counted(reply["imported"], "new trade") if reply["new_records"] else ""
    counts = f"{added}, {reply['updated']} updated." if added else "nothing new."
    skipped = [f"Skipped: {row['why']}" for row in reply.get("skipped", [])]
    return "\n  ".join([counts, *skipped, *reply.get("notes", [])])
