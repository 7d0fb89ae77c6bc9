"""Which bars the journal's trades and theses need."""

from collections.abc import Iterator
from typing import Annotated, Literal, TypedDict

from ...analytics.prices import needs
from ...analytics.prices.chart import Chart
from ...analytics.prices.needs import Need
from ...model.instruments.currencies import MAJOR_COINS
from ...model.instruments.instrument import Kind, instrument
from ...model.prices.bars import DAY
from ...store.theses.thesis_lives import lives
from ..arguments import Name, Since
from ..context import Context
from ..registry import operation
from ..trades import find_thesis

MOST_RECENT = 365 * DAY
"""Of a symbol that is only named, in a journal with no trades."""


class Wanted(TypedDict):
    symbol: str
    kind: Kind
    currency: str
    venue: str
    bar_size: Literal["minute", "day"]
    since: float
    until: float
    known_until: float | None
    """These three: in Unix seconds."""


class Needs(TypedDict):
    needs: list[Wanted]


@operation(mcp=False)
def list_price_needs(
    ctx: Context, symbols: Annotated[list[Name] | None, "Others, such as a benchmark"] = None, since: Since = None
) -> Needs:
    """The periods for which trades and theses lack bars. `journal sync prices` fetches them."""
    record, prices, now = ctx.record(), ctx.prices(), ctx.now.timestamp()
    first = float(record.pages.began.min()) if len(record.pages) else now - MOST_RECENT
    found = [
        *(
            need
            for pages in (record.closed_pages, record.open_pages)
            for need in needs.of_trades(Chart(pages, prices), now)
        ),
        *_of_theses(ctx),
        *(_days_of(symbol.upper(), first, now) for symbol in symbols or ()),
    ]
    earliest = ctx.time(since, "since").timestamp() if since else 0
    wanted: list[Wanted] = [
        {
            "symbol": need.symbol,
            "kind": instrument(need.symbol).kind,
            "currency": need.currency,
            "venue": need.venue,
            "bar_size": "day" if need.size == DAY else "minute",
            "since": need.since,
            "until": need.until,
            "known_until": needs.known_until(prices, instrument(need.symbol), need),
        }
        for need in needs.merged(need for need in found if earliest <= need.until and need.since < now)
    ]
    return {"needs": wanted}


def _of_theses(ctx: Context) -> Iterator[Need]:
    pages = [path for path in find_thesis.present(ctx.store.index) if path.endswith(".md")]
    for life in lives(ctx.store, pages, ctx.now):
        if life.latest.symbol and not life.deleted:
            yield _days_of(life.latest.symbol, life.written.timestamp(), ctx.now.timestamp())


def _days_of(symbol: str, since: float, until: float) -> Need:
    return Need(f"{symbol}USDT" if symbol in MAJOR_COINS else symbol, "", "", DAY, since, until)
