"""What the record says of a setup, in sentences that a trader can read."""

from collections.abc import Iterator
from datetime import datetime, tzinfo

from ..recall.similarity import Setup
from ..table import stats
from .estimate import Evidence
from .sizing import ENOUGH, FEWEST, NOTABLE, Sizing

LOW_WIN_RATE = 40


def explain(sized: Sizing, setup: Setup, zone: tzinfo) -> Iterator[str]:
    name = f"{setup.categories[sized.about]} " if sized.about else ""
    yield from _own_record(sized, name)
    yield from _expectation(sized, setup, name)
    yield from _way_out(sized, zone)
    yield from _held_back(sized, name)
    if agent := setup.categories.get("agent"):
        yield from _agents(sized, agent)
    yield from _basis(sized.evidence)


def _own_record(sized: Sizing, name: str) -> Iterator[str]:
    r = sized.own_r
    if len(r) == 1:
        yield f"Your one {name}trade made {r[0]:+.2f}R."
    elif len(r):
        rate = stats.win_rate(r > 0)
        low = "low " if rate < LOW_WIN_RATE and r.mean() < 0 and len(r) >= FEWEST else ""
        yield f"{len(r):,} {name}trades averaged {r.mean():+.2f}R, with a {low}win rate of {rate:.0f}%."


def _expectation(sized: Sizing, setup: Setup, name: str) -> Iterator[str]:
    own, known, found = len(sized.own_r), sized.evidence, sized.edge
    if own < FEWEST and sized.share and sized.retry is None:
        few = "Too few" if own else f"No {'recent' if known.unread else 'closed'} {name}trades"
        yield f"{few} to judge by, so trade small."
    else:
        others = f" and your other {len(known.r) - own:,}" if len(known.r) > own else ""
        least, most = found.interval
        expected = f"{found.mean:+.2f}R here (90% interval {least:+.2f} to {most:+.2f})"
        yield f"Allowing for luck{others}, expect {expected}: {_sureness(sized)}."
        yield from _causes(sized, setup)


def _way_out(sized: Sizing, zone: tzinfo) -> Iterator[str]:
    if sized.retry is None:
        if not sized.share:
            yield "To test it again, record paper trades, with a stop and no lot_size. They are evidence, not money."
    elif sized.share:
        yield "The record does not rule it out. This size is only a trial, to learn more."
    else:
        retry = datetime.fromtimestamp(sized.retry, zone)
        yield f"The skip lasts until {retry:%Y-%m-%d %H:%M}. Then a small trial is allowed, to learn more."


def _held_back(sized: Sizing, name: str) -> Iterator[str]:
    r = sized.own_r
    if sized.too_wild:
        yield f"So small an edge cannot bear your full risk, with results from {r.min():+.1f}R to {r.max():+.1f}R."
    elif FEWEST <= len(r) < ENOUGH and sized.kelly > 0 and sized.share < 1:
        yield f"Full size needs {ENOUGH} {name}trades, or a clear edge."


def _basis(known: Evidence) -> Iterator[str]:
    if known.estimated:
        which = "The trades" if known.estimated == len(known.r) else f"{known.estimated:,} of the trades"
        yield f"{which} record no stop at entry, so their R is estimated: 1R is your usual loss."
    if known.tickets > 1.05 * len(known.r):
        yield f"Copies and tickets opened together count as one trade: {known.tickets:,} make {len(known.r):,}."
    if known.unread:
        yield f"{known.unread:,} older trades are left out of the edge."


def _sureness(sized: Sizing) -> str:
    low, high = sized.edge.interval
    if low > 0 or high < 0:
        return "a clear edge" if low > 0 else "a losing setup"
    if sized.kelly > 0 or sized.retry is not None:
        return "probably an edge" if sized.retry is None else "more likely a loser than not"
    return "it leans your way, but is not proven" if sized.edge.mean > 0 else "no edge shows"


def _causes(sized: Sizing, setup: Setup) -> Iterator[str]:
    def said(field: str) -> str:
        if field == "hour":
            return "this time of day"
        value = setup.categories.get(field) or f"{setup.numbers[field]:g}"
        return value if field in ("strategy", "symbol", "direction", "weekday") else f"{field} {value}"

    largest = sorted(sized.edge.parts.items(), key=lambda entry: -abs(entry[1]))[:3]
    parts = [f"{' with '.join(map(said, fields))} {part:+.2f}R" for fields, part in largest if abs(part) >= NOTABLE]
    if parts:
        yield f"Against your average trade: {'; '.join(parts)}."
    if abs(change := sized.edge.change) >= NOTABLE:
        yield f"Such trades have done {'worse' if change < 0 else 'better'} lately, which counts {change:+.2f}R."


def _agents(sized: Sizing, agent: str) -> Iterator[str]:
    mine, r = sized.evidence.trades.agent.matches(agent), sized.evidence.r
    own, others = r[sized.own & mine], r[sized.own & ~mine]
    if len(others) and sized.evidence.trades.agent.known.any():
        compared = (
            f"{agent}'s own {len(own)} ({own.mean():+.2f}R)" if len(own) else f"{agent}'s own, and it has none yet"
        )
        yield (
            f"Other agents made {len(others)} of these trades ({others.mean():+.2f}R). "
            f"They count as far as they agree with {compared}."
        )
