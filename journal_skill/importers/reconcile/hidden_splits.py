"""Positions whose sizes and prices show a split that the files leave out, or give only in part."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from ...model.fill import ZERO, Fill
from ..parsing.platforms import signed_size
from .round_trip import RoundTrip

WITHOUT_SPLITS = frozenset({"webull-orders-csv", "zerodha-tradebook", "thinkorswim-statement-csv"})
"""The formats that may have no row for one."""
SPLIT_AT_LEAST = Decimal("1.6")
REVERSE_SPLIT_AT_LEAST = 3


def withhold_results(runs: Sequence[RoundTrip]) -> None:
    """`runs` are those of one symbol, in order. What one in doubt had cost for each share is not known."""
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        if run.began_before or all(leg.entry.origin.is_outdated for leg in run.legs):
            continue
        if _sold_after_odd_split(run) or _has_unlisted_split(run, following):
            run.began_before = run.split_in_doubt = True


def fell_overnight(before: Fill, after: Fill) -> bool:
    """As far as a split would take it."""
    return after.time.date() > before.time.date() and after.price * SPLIT_AT_LEAST < before.price


def is_usual_ratio(before: Decimal, after: Decimal) -> bool:
    """Such as 10 for 1, 3 for 2, 1 for 8, or a dividend of 5% in shares. A fraction of a share may be rounded off."""
    if min(before, after) <= 0:
        return True
    ratio = after / before
    usual = [Decimal(round(ratio * old)) / old for old in (1, 2, 3, 4)]
    usual += [Decimal(new) / old for new in (1, 2, 3) if (old := round(new / ratio))]
    usual += [round(ratio, 2)] if 1 < ratio < Decimal("1.25") else []
    return any(abs(before * each - after) < 1 for each in usual)


def _sold_after_odd_split(run: RoundTrip) -> bool:
    """The shares that it added were also for some that are not known. A position that comes out even was whole."""
    if run.odd_split is None or not run.held:
        return False
    return any(leg.fill.time >= run.odd_split and leg.execution.net_realised is None for leg in run.exits)


def _has_unlisted_split(run: RoundTrip, following: RoundTrip | None) -> bool:
    sales = [leg for leg in run.exits if leg.execution.effect == "close" and leg.execution.multiplier == 1]
    if run.opening != "buy" or not any(leg.entry.origin.format in WITHOUT_SPLITS for leg in sales):
        return False
    if _has_new_isin(run):
        return True
    fills = [leg.fill for leg in run.legs]
    if run.held:
        return _sold_out_in_fewer_shares(fills)
    oversold = following is not None and following.began_before and following.opening == "buy"
    return oversold and any(fell_overnight(*pair) for pair in pairwise(fills))


def _has_new_isin(run: RoundTrip) -> bool:
    """Within one file, its reader has seen that already."""
    isins = {str((leg.execution.details or {}).get("isin", "")) for leg in run.legs if not leg.entry.origin.is_outdated}
    return len(isins - {""}) > 1


def _sold_out_in_fewer_shares(fills: Sequence[Fill]) -> bool:
    """After the price has multiplied overnight, sales take just what a reverse split would have left."""
    held = ZERO
    for at, (before, after) in enumerate(pairwise(fills), 1):
        held += signed_size(before)
        sold = -sum(map(signed_size, fills[at:]), ZERO) if _leapt_overnight(before, after) else ZERO
        ratio = round(held / sold) if sold > 0 else 0
        if ratio >= REVERSE_SPLIT_AT_LEAST and abs(held / ratio - sold) < 1 and after.price < 2 * ratio * before.price:
            return True
    return False


def _leapt_overnight(before: Fill, after: Fill) -> bool:
    return after.time.date() > before.time.date() and after.price > before.price * SPLIT_AT_LEAST**2
