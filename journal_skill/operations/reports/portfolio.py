"""The strategies together: shares of result and risk, correlation, and what is open."""

import numpy as np

from ...analytics.performance.portfolio import portfolio
from ...analytics.risk.limits import open_risk
from ...analytics.table.columns import Ints
from ...analytics.table.record import Record
from ...analytics.table.trades import Trades
from ...model.values import figure, money
from ..registry import Reply

MOST_PAIRS, MOST_EXPOSURES = 6, 10


def shares(closed: Trades, groups: list[tuple[str, Ints]]) -> Reply:
    """In the most traded currency. A lone strategy has no portfolio."""
    codes, currencies = closed.groups("currency")
    if len(currencies) > 1:
        main = codes == np.bincount(codes).argmax()
        closed, place = closed[main], np.cumsum(main) - 1
        groups = [(name, place[part[main[part]]]) for name, part in groups if main[part].any()]
    if len(groups) < 2:
        return {}
    names, found = [name for name, _ in groups], portfolio(closed, [part for _, part in groups])
    return {
        "currency": closed.groups("currency").labels[0],
        "days": found.days,
        "shares": {
            name: {"result": figure(result, 3), "risk": figure(risk, 3)}
            for name, result, risk in zip(names, found.result_shares, found.risk_shares, strict=True)
        },
        "correlations": [
            {"strategies": [names[a], names[b]], "correlation": figure(value, 2), "shared_days": days}
            for a, b, value, days in found.pairs[:MOST_PAIRS]
        ],
    }


def exposure(record: Record) -> Reply:
    """What is held in each symbol and direction across strategies, and what the stops put at risk. The
    risk is null where a trade's stop or point value is not known."""
    trades = record.open
    if not len(trades):
        return {}
    risk, (codes, currencies) = np.full(len(trades), np.nan), trades.groups("currency")
    for code, currency in enumerate(currencies):
        amounts, estimated = open_risk(record, currency)
        risk = np.where((codes == code) & ~estimated, amounts, risk)
    keys = np.column_stack([trades.groups(name).codes for name in ("symbol", "direction", "currency")])
    _, first, kinds, counts = np.unique(keys, axis=0, return_index=True, return_inverse=True, return_counts=True)
    listed = []
    for kind in np.argsort(-counts, kind="stable")[:MOST_EXPOSURES]:
        row, same = trades.row(first[kind]), kinds.ravel() == kind
        held = {"quantity": money(record.held[same].sum()), "risk": money(risk[same].sum())}
        named = {name: row.get(name) for name in ("symbol", "direction", "currency")}
        listed.append(named | held | {"trades": counts[kind], "strategies": trades[same].groups("strategy").labels[:5]})
    more = {"open_exposure_note": f"These are {MOST_EXPOSURES} of {len(counts)}."} if len(counts) > len(listed) else {}
    return {"open_exposure": listed} | more
