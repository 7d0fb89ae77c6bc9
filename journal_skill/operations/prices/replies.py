"""The fields that bars add to other replies. They are apart so that a journal with no bars loads nothing for them."""

from typing import NotRequired, TypedDict


class AfterExit(TypedDict):
    """For as long again as the trade lasted."""

    until: str | None
    price: float | None
    best_price: float | None
    worst_price: float | None
    best_r: float | None
    worst_r: float | None
    """These two: from the last exit."""


class Excursion(TypedDict):
    worst_price: float | None
    best_price: float | None
    mae_r: float | None
    mfe_r: float | None
    worst_pnl: float | None
    best_pnl: float | None
    """These two: of the whole trade at any moment, before costs."""
    kept_pct: float | None
    """The result before costs, as a share of `best_pnl`."""
    bar_size: NotRequired[str]
    after_exit: NotRequired[AfterExit]


class WithExcursion(TypedDict, total=False):
    excursion: Excursion | None
    excursion_note: str


class Valued(TypedDict, total=False):
    unrealised_pnl: float | None
    """Of what is still held, before costs, in the trade's currency."""
    price: float | None
    price_time: str | None
    """Of several legs, the oldest."""
    price_note: str


class Benchmark(TypedDict):
    symbol: str
    since: str | None
    until: str | None
    start_price: float | None
    end_price: float | None
    benchmark_return_pct: float | None
    account_return_pct: float | None
    """Time-weighted."""
    difference_pct: float | None
    note: str
