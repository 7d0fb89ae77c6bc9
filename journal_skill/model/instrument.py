"""What a symbol alone says about the value of a point. Where it could mean two things, it says nothing."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple


class Contract(NamedTuple):
    multiplier: Decimal
    currency: str | None = None


FUTURES = {
    "ES": "50", "MES": "5", "NQ": "20", "MNQ": "2", "YM": "5", "MYM": "0.5", "RTY": "50", "M2K": "5",
    "CL": "1000", "MCL": "100", "NG": "10000", "GC": "100", "MGC": "10", "SI": "5000", "SIL": "1000",
    "HG": "25000", "PL": "50", "ZB": "1000", "ZN": "1000", "ZF": "1000", "ZT": "2000", "6E": "125000",
    "6B": "62500", "6A": "100000", "6C": "100000", "M6E": "12500", "MBT": "0.1", "MET": "0.1",
}  # fmt: skip
"""US dollars a point, by CME Group root."""

NEVER_SHARES = {"MES", "NQ", "MNQ", "YM", "MYM", "RTY", "M2K", "MCL", "6E", "6B", "6A", "6C", "M6E"}
SIZED_BY_BROKER = {
    "GOLD", "OIL", "USOIL", "UKOIL", "WTI", "BRENT", "NGAS", "XAU", "XAG", "DAX", "FDAX", "FDXM", "FESX",
    "FTSE", "CAC", "DJI", "DOW", "SPX", "NDX", "NAS", "USTEC", "RUT", "VIX", "VX", "HSI", "NIFTY", "DXY",
    "ZC", "ZS", "ZW", "ZL", "ZM", "HE", "LE", "RB", "HO", "KC", "SB", "CC", "CT", "PA", "QM", "NKD", "UB",
}  # fmt: skip

MONTH = "(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
FUTURE = re.compile(
    r"(?:\w+:)?(?P<slash>/)?(?P<root>[A-Z0-9]{2,3}?)"
    rf"(?P<month> ?[FGHJKMNQUVXZ]\d{{1,4}}|\d!|=F| \d\d-\d\d| {MONTH} ?\d\d)?"
)
OPTION = re.compile(r"-?[A-Z.]{1,6} *\d{6}[CP]\d+(\.\d+)?")
OPTION_IN_WORDS = re.compile(r"(?P<root>[A-Z]{1,5}) (.* )?\$?\d[\d.]* ?(C|P|CALLS?|PUTS?)( .*)?")
NOT_BY_THE_HUNDRED = {*FUTURES, *SIZED_BY_BROKER, "BTC", "ETH"} - {"SPX", "NDX", "RUT", "VIX"}
COIN_PAIR = re.compile(r"[A-Z0-9]{2,12}?[/-]?(?P<quote>USDT|USDC|BUSD|FDUSD)")
COIN_IN_CASH = re.compile(r"(BTC|ETH|SOL|XRP|ADA|DOGE|LTC|BNB|BCH|DOT|LINK|AVAX)[/-](?P<quote>USD|EUR|GBP)")
"""As exchanges write it. BTCUSD may be a lot of a broker's own size."""
SHARE = re.compile(r"[A-Z]{1,5}([.-][AB])?")


def is_option(symbol: str) -> bool:
    """On a hundred shares, or a hundred times an index."""
    words = OPTION_IN_WORDS.fullmatch(symbol)
    return bool(OPTION.fullmatch(symbol) or (words and words["root"] not in NOT_BY_THE_HUNDRED))


@lru_cache(maxsize=4096)
def contract(symbol: str) -> Contract | None:
    """None for lots of forex, metals and CFDs, whose size is the broker's, and for roots like CL,
    which name both a share and a future."""
    symbol = symbol.upper()
    if (future := FUTURE.fullmatch(symbol)) and future["root"] in FUTURES:
        certain = future["slash"] or future["month"] or future["root"] in NEVER_SHARES
        return Contract(Decimal(FUTURES[future["root"]]), "USD") if certain else None
    if is_option(symbol):
        return Contract(Decimal(100), "USD")
    if pair := COIN_PAIR.fullmatch(symbol) or COIN_IN_CASH.fullmatch(symbol):
        return Contract(Decimal(1), pair["quote"])
    if SHARE.fullmatch(symbol) and symbol not in SIZED_BY_BROKER:
        return Contract(Decimal(1))
    return None
