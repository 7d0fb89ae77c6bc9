"""The account beside a benchmark, as replies show it."""

import math
from collections.abc import Iterator

from ...analytics.prices.benchmark import Comparison, compared, start_of
from ...analytics.theses.price_since import has_jump
from ...model.errors import JournalError, invalid
from ...model.values import figure, money
from ..context import Context
from ..reports.selection import Selection, is_filtered, period_of, whole_record
from .replies import Benchmark


def beside(ctx: Context, symbol: str, selection: Selection) -> Benchmark:
    if is_filtered(selection):
        raise invalid("Only a whole account has a return. With benchmark, leave out strategy_name, symbol and where.")
    record, period, as_of = whole_record(ctx, selection), period_of(ctx, selection), selection.get("as_of")
    until = selection.get("until") if period.until.time < ctx.cutoff(as_of).time else as_of
    bars = ctx.prices(until).bars(symbol, start_of(record, period))
    if not bars or not (found := compared(record, period, bars)):
        raise JournalError(
            "not_found", f"There are no bars of {symbol} for the days of these trades. File some with import_prices."
        )
    if has_jump(bars, found.start):
        raise invalid(f"The bars of {symbol} jump as they would at a split. Import bars that are adjusted for it.")
    return {
        "symbol": symbol.upper(),
        "since": ctx.clock_text(found.start),
        "until": ctx.clock_text(found.end),
        "start_price": money(found.start_price),
        "end_price": money(found.end_price),
        "benchmark_return_pct": figure(100 * found.holding),
        "account_return_pct": figure(100 * found.account),
        "difference_pct": figure(100 * (found.account - found.holding)),
        "note": " ".join(_notes(found)),
    }


def _notes(found: Comparison) -> Iterator[str]:
    yield "The account's return leaves out open trades. The benchmark's is in its own currency, without dividends."
    if found.begins_late or found.ends_early:
        yield "The bars do not cover all of the account's results, so both returns are of the days that they do."
    if math.isnan(found.account):
        yield "The account's return needs a starting_equity, and a rate for each currency."
