"""The basic statistics of closed trades, each defined here alone. NaN means "not defined"."""

from typing import NamedTuple

import numpy as np

from .labels import Floats, Ints, Mask
from .trades import Trades


def known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def mean(values: Floats) -> float:
    """Of the values that are known."""
    values = known(values)
    return float(values.mean()) if len(values) else np.nan


def win_rate(won: Mask) -> float:
    """In percent."""
    return 100 * np.count_nonzero(won) / len(won) if len(won) else np.nan


def falls(total: Floats) -> Floats:
    """How far a running total that began at zero is below its peak."""
    return np.maximum.accumulate(np.maximum(total, 0), axis=-1) - total


def correlation(these: Floats, those: Floats) -> float:
    """Pearson's, of the pairs that are known. It needs three, and both sides must vary."""
    both = ~np.isnan(these + those)
    these, those = these[both], those[both]
    if len(these) < 3 or min(np.ptp(these), np.ptp(those)) == 0:
        return np.nan
    return float(np.corrcoef(these, those)[0, 1])


def max_drawdown(pnl: Floats) -> float:
    """The deepest fall of the running total from its peak, in money."""
    return float(falls(np.cumsum(known(pnl))).max(initial=0))


def totals(trades: Trades, amounts: Floats) -> dict[str, float]:
    """One sum for each currency."""
    codes, labels = trades.currency.codes, trades.currency.names
    sums = {label: known(amounts[codes == code]) for code, label in enumerate(labels)}
    return {label: float(values.sum()) for label, values in sums.items() if len(values)}


class InR(NamedTuple):
    r: Floats
    """Known for every trade."""
    estimated: Mask
    """Where `r` is measured against the trader's usual loss, because the trade has no stop."""


def in_r(closed: Trades) -> InR:
    """Every closed trade's result in one unit, comparable across symbols and currencies."""
    return closed.memo("in R", lambda: in_r_among(closed, closed))


def in_r_among(closed: Trades, everyone: Trades) -> InR:
    """Of some trades, by the usual loss of `everyone`."""
    r = closed.pnl_r
    estimated = np.isnan(r)
    if estimated.any():
        r, pnl = r.copy(), closed.pnl
        for code, currency in enumerate(closed.currency.names):
            these = estimated & (closed.currency.codes == code)
            r[these] = pnl[these] / usual_loss(everyone.pnl[everyone.currency.matches(currency)])
        if (unpriced := np.isnan(r)).any():
            r[unpriced] = np.nan_to_num(closed.return_pct[unpriced] / usual_loss(everyone.return_pct))
    return InR(r, estimated)


def usual_loss(values: Floats) -> float:
    """The median loss, so that one huge loss counts as many; the median win where nothing was lost."""
    sizes = -values.compress(values < 0) if (values < 0).any() else values.compress(values > 0)
    return float(np.median(sizes)) if len(sizes) else 1.0


def bins(values: Floats, most: int = 5) -> tuple[Ints, list[str]]:
    """A number as a category: each value where there are few, else ranges that hold equal counts."""
    unknown, distinct = np.isnan(values), np.unique(known(values))
    if len(distinct) <= 2 * most:
        return np.where(unknown, -1, np.searchsorted(distinct, values)), [f"{v:.10g}" for v in distinct]
    starts = np.unique(np.quantile(known(values), np.arange(most) / most, method="lower"))
    ends = [*distinct[np.searchsorted(distinct, starts[1:]) - 1], distinct[-1]]
    labels = [f"{start:.10g} to {end:.10g}" for start, end in zip(starts, ends, strict=True)]
    return np.where(unknown, -1, np.searchsorted(starts, values, side="right") - 1), labels


def split(codes: Ints, count: int) -> list[Ints]:
    """For each code, where it stands."""
    return np.split(by_code(codes), np.cumsum(np.bincount(codes + 1, minlength=count + 1)))[1:-1]


def by_code(codes: Ints) -> Ints:
    """The order that sorts codes from -1 up, and keeps equal ones as they stand. numpy is quick with small ones."""
    return np.argsort(codes.astype(np.int16) if codes.max(initial=0) < 2**15 else codes, kind="stable")
