"""The currency in which an exchange prices its shares, and brokers their contracts on an index or a commodity."""

import re


def _by_name(names: dict[str, str]) -> dict[str, str]:
    return {name: currency for currency, listed in names.items() for name in listed.split()}


EXCHANGES = _by_name({
    "USD": "US NASDAQ NYSE AMEX", "EUR": "DE PA AS MI MC BR LS VI HE IR XETR EURONEXT", "JPY": "T",
    "CAD": "TO V TSX TSXV", "AUD": "AX ASX", "NZD": "NZ", "CHF": "SW SIX", "SEK": "ST", "NOK": "OL", "DKK": "CO",
    "PLN": "WA", "TRY": "IS", "HKD": "HK HKEX", "SGD": "SI", "INR": "NS BO NSE BSE", "KRW": "KS KQ", "CNY": "SS SZ",
    "TWD": "TW", "BRL": "SA", "MXN": "MX",
})  # fmt: skip
"""By the suffix or the prefix of a ticker, as in SAP.DE and XETR:SAP."""
IN_SEVERAL_UNITS = ("L", "LSE", "JO", "TA")
"""London prices VOD in pence, VUSA in pounds and CSPX in dollars. Johannesburg and Tel Aviv are like it."""
INDEXES = _by_name({
    "USD": "US30 US100 US500 US2000 NAS100 SPX500 SP500 USTEC NAS DJ30 WS30 "
           "GOLD XAU XAG OIL USOIL UKOIL WTI BRENT CRUDE NGAS",
    "EUR": "GER30 GER40 DE30 DE40 DAX DAX40 FRA40 CAC EU50 STOXX50", "GBP": "UK100 FTSE", "JPY": "JP225 JPN225",
    "AUD": "AUS200", "HKD": "HK50 HSI",
})  # fmt: skip
LISTING = re.compile(r"(?P<prefix>\w+):[\w&.-]+|[\w&.-]+\.(?P<suffix>[A-Z]{1,2})")


def exchange_of(symbol: str) -> str | None:
    """The exchange for shares that the symbol names."""
    name = (found["prefix"] or found["suffix"]) if (found := LISTING.fullmatch(symbol)) else None
    return name if name in EXCHANGES or name in IN_SEVERAL_UNITS else None


def listed_in(symbol: str, exchange: str) -> str | None:
    """Toronto marks its listings in US dollars with a U, as in DLR-U.TO."""
    return "USD" if re.search(r"[.-]U\.TO$", symbol) else EXCHANGES.get(exchange)
