"""The smallest step of a price, by which we judge whether two prices are close."""

from math import floor, log10

from .instrument import Instrument

_STEPS = {
    5: "NKD NIY BTC MBT",
    1: "YM MYM FDAX FDXM FDXS FESX FSMI",
    0.25: "ES MES NQ MNQ",
    0.1: "RTY M2K EMD GC MGC PL",
    1 / 64: "ZN TN",
    1 / 32: "ZB UB",
    0.01: "CL MCL BZ",
    0.005: "SI SIL",
    0.001: "NG MNG",
}
TICKS = {root: step for step, roots in _STEPS.items() for root in roots.split()}
CENT = 0.01


def tick(traded: Instrument, price: float) -> float:
    """Where it is not known, the price's fifth digit, which is a pip in forex."""
    if traded.option:
        return CENT
    if traded.kind == "share" and abs(price) >= 1:
        return CENT
    if traded.future and traded.underlying in TICKS:
        return TICKS[traded.underlying]
    return 10.0 ** (floor(log10(abs(price) or 1)) - 4)
