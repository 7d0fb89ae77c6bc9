"""What the record says of a setup, in sentences that a trader can read."""

from collections.abc import Iterator
from datetime import datetime, tzinfo

from ..recall.similarity import Setup
from ..table import stats
from ..wording import counted
from .estimate import Evidence
from .sizing import CAUTION, ENOUGH, FEWEST, LOPSIDED, NOTABLE, Sizing

LOW_WIN_RATE = 40
TRIAL = "This size is only a trial, to learn more."


def explain(sized: Sizing, setup: Setup, zone: tzinfo) -> Iterator[str]:
    name = f"{setup.categories[sized.about]} " if sized.about else ""
    yield from _own_record(sized, name)
    yield from _expectation(sized, setup, name)
    yield from _why_this_size(sized)
    yield from _way_out(sized, zone)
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
    if own < FEWEST and found.interval[0] <= 0 <= found.interval[1]:
        few = f"Too few {name}trades" if own else f"No {'recent' if known.unread else 'closed'} {name}trades"
        yield f"{few} to judge by{', so this leans on your whole record' * (len(known.r) > own)}."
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
        yield TRIAL
    else:
        retry = datetime.fromtimestamp(sized.retry, zone)
        yield f"The skip lasts until {retry:%Y-%m-%d %H:%M}. Then a small trial is allowed, to learn more."


def _why_this_size(sized: Sizing) -> Iterator[str]:
    r, (low, high) = sized.evidence.r, sized.edge.interval
    if not len(r):
        return
    record = f"Your record, at {r.mean():+.2f}R a trade over {len(r):,},"
    record += " is in profit" if r.mean() > 0 else " is in loss" if r.mean() < 0 else " is level"
    if sized.held_by == "short record":
        yield f"A record of {counted(len(r), 'trade')} is short. The size grows with it, and can be full from {ENOUGH}."
    elif sized.held_by == "ruinous loss":
        yield f"Your worst loss is over {LOPSIDED} times your best win. The profit cannot bear another at full size."
    elif sized.held_by == "record":
        yield f"{record}, and that cuts the size."
    elif sized.held_by == "setup" and high >= 0:
        yield f"{record}, but the evidence against this setup cuts the size."
    elif sized.held_by is None and low <= 0:
        yield f"{record}, {'and' if r.mean() >= 0 else 'but'} too little counts against this setup to cut your size."


def _basis(known: Evidence) -> Iterator[str]:
    if known.estimated:
        which = "The trades" if known.estimated == len(known.r) else f"{known.estimated:,} of the trades"
        yield f"{which} record no risk at entry, so their R is estimated: 1R is your usual loss."
    if known.tickets > 1.05 * len(known.r):
        yield f"Copies and tickets opened together count as one trade: {known.tickets:,} make {len(known.r):,}."
    if known.unread:
        yield f"{known.unread:,} older trades are left out of the edge."


def _sureness(sized: Sizing) -> str:
    low, high = sized.edge.interval
    if low > 0 or high < 0:
        return "a clear edge" if low > 0 else "a losing setup"
    if abs(sized.edge.mean) <= CAUTION * sized.edge.deviation:
        return "no edge shows either way"
    return "probably an edge" if sized.edge.mean > 0 else "more likely a loser than not"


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
