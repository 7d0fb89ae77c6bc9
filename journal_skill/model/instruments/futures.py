"""The liquid futures of CME Group, Cboe and Eurex, and the ways in which their symbols are written."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

Exchange = Literal["CME", "Cboe", "Eurex"]


class Future(NamedTuple):
    exchange: Exchange
    point_value: Decimal
    """The money that one contract makes when its price, as the exchange quotes it, moves by 1."""
    currency: str
    in_cents: bool


def _listed(exchange: Exchange, currency: str, values: str, *, in_cents: bool = False) -> dict[str, Future]:
    pairs = (pair.split("=") for pair in values.split())
    return {root: Future(exchange, Decimal(value), currency, in_cents) for root, value in pairs}


FUTURES = {
    **_listed("CME", "USD", "ES=50 MES=5 NQ=20 MNQ=2 YM=5 MYM=0.5 RTY=50 M2K=5 EMD=100 NKD=5"),
    **_listed("CME", "JPY", "NIY=500"),
    **_listed("CME", "USD", "CL=1000 QM=500 MCL=100 BZ=1000 NG=10000 QG=2500 MNG=1000 RB=42000 HO=42000"),
    **_listed("CME", "USD", "GC=100 QO=50 MGC=10 1OZ=1 SI=5000 QI=2500 SIL=1000 PL=50 PA=100"),
    **_listed("CME", "USD", "HG=25000 QC=12500 MHG=2500"),
    **_listed("CME", "USD", "ZT=2000 ZF=1000 ZN=1000 TN=1000 ZB=1000 UB=1000 ZQ=4167 SR3=2500 2YY=1000 10Y=1000"),
    **_listed("CME", "USD", "6E=125000 E7=62500 M6E=12500 6B=62500 M6B=6250 6A=100000 M6A=10000 6N=100000"),
    **_listed("CME", "USD", "6C=100000 MCD=10000 6S=125000 MSF=12500 6J=12500000 MJY=1250000 J7=6250000"),
    **_listed("CME", "USD", "6M=500000 6L=100000 6Z=500000"),
    **_listed("CME", "USD", "BTC=5 MBT=0.1 ETH=50 MET=0.1 ZM=100 ZR=2000"),
    **_listed("CME", "USD", "ZC=50 ZS=50 ZW=50 KE=50 ZO=50 XC=10 XK=10 XW=10 MZC=5 MZS=5 MZW=5", in_cents=True),
    **_listed("CME", "USD", "ZL=600 LE=400 HE=400 GF=500", in_cents=True),
    **_listed("Cboe", "USD", "VX=1000 VXM=100"),
    **_listed("Eurex", "EUR", "FDAX=25 FDXM=5 FDXS=1 FESX=10 FSXE=1 FESB=50 FXXP=50 FVS=100"),
    **_listed("Eurex", "EUR", "FGBS=1000 FGBM=1000 FGBL=1000 FGBX=1000 FBTP=1000 FOAT=1000"),
    **_listed("Eurex", "CHF", "FSMI=10"),
}

NEVER_SHARES = frozenset(
    {"MES", "NQ", "MNQ", "YM", "MYM", "RTY", "MCL", "MHG", "VXM"}
    | {root for root, future in FUTURES.items() if future.exchange == "Eurex" or not root.isalpha()}
)
"""Roots that mean the future even with no month. Most others, such as CL and MNG, are a share's ticker too."""
USUALLY_NOT_FUTURES = frozenset({"MCD", "BTC", "ETH", "BZ", "EMD"})
"""With no month, these mean the share or the coin."""
CHEAPEST_IN_CENTS = 20
"""Nothing that is quoted in cents trades this low, so a lower price was given in dollars."""

MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
MONTH_CODES = "FGHJKMNQUVXZ"
SPELLING = re.compile(
    rf"(?:\w+:)?(?P<slash>/)?(?P<root>{'|'.join(FUTURES)})"
    rf"(?: ?(?P<code>[{MONTH_CODES}])(?P<year>\d{{1,4}})"  # MNQZ5, MNQZ25
    r"| (?P<number>0[1-9]|1[0-2])-(?P<year_after_number>\d\d)"  # MNQ 12-25
    rf"| (?P<month>{'|'.join(MONTHS)}) ?(?P<year_after_month>\d\d)"  # MNQ DEC25
    r"|(?P<continuous>\d!|=F))?"  # MNQ1!, MNQ=F
    r"(?:[.:](?:X?CME|CBO?T|XCBT|NYM(?:EX)?|XNYM|COMEX|CMX|XCEC)"  # MNQZ5.CME
    r"|_FUT_[A-Z]+(?: \(.*\))?)?"  # MNQZ25_FUT_CME (SIM1)
)


class FutureSymbol(NamedTuple):
    root: str
    delivery: str
    """The month's code and the year's last digit, as in Z5. Empty where no month is named."""
    certain: bool
    """False for a bare root that may be a share."""


def read_future(symbol: str) -> FutureSymbol | None:
    if not (found := SPELLING.fullmatch(symbol)):
        return None
    delivery = ""
    if found["code"]:
        delivery = found["code"] + found["year"][-1]
    elif found["number"]:
        delivery = MONTH_CODES[int(found["number"]) - 1] + found["year_after_number"][-1]
    elif found["month"]:
        delivery = MONTH_CODES[MONTHS.index(found["month"])] + found["year_after_month"][-1]
    certain = bool(delivery or found["slash"] or found["continuous"]) or found["root"] in NEVER_SHARES
    return FutureSymbol(found["root"], delivery, certain)
