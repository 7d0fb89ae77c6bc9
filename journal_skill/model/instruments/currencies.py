"""The names of currencies."""

from decimal import Decimal

PENNY = Decimal("0.01")
FIAT = ("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "TRY", "BRL", "RUB", "UAH", "NGN", "ZAR", "PLN", "RON",
        "ARS", "MXN", "COP", "CZK", "IDR", "INR", "KRW", "SEK", "NOK", "DKK", "HUF", "SGD", "HKD", "CNH",
        "AED")  # fmt: skip
METALS = ("XAU", "XAG", "XPT", "XPD")
DOLLAR_COINS = ("USDT", "USDC", "BUSD", "FDUSD", "TUSD", "USDP", "RLUSD", "PYUSD", "USD1", "USDE", "DAI")
"""Stablecoins, which count at par with the dollar."""
QUOTES = ("USDT", "USDC", "BTC", "ETH", *FIAT)
"""What a pair may be priced in."""
EXCHANGE_QUOTES = ("FDUSD", "RLUSD", "BUSD", "TUSD", "USDP", "USDE", "USD1", "EURI", "BIDR", "IDRT", "DAI", "PAX",
                   "BNB", "MNT", "SOL", "XRP", "TRX", "DOGE", *QUOTES)  # fmt: skip
"""On a coin exchange. Elsewhere DOTUSD is not DO in TUSD."""
MAJOR_COINS = ("BTC", "ETH", "SOL", "XRP", "ADA", "DOGE", "LTC", "BNB", "BCH", "DOT", "LINK", "AVAX")
CODE_OF_NAME = {
    "EURO": "EUR",
    "EUROS": "EUR",
    "POUND": "GBP",
    "YEN": "JPY",
    "FRANC": "CHF",
    "YUAN": "CNY",
    "RMB": "CNY",
}
"""Names that are short enough to pass for a code."""


def counts_as(currency: str, quoted: str) -> bool:
    """Whether prices in `quoted` give money in `currency` as they stand."""
    return currency == quoted or (currency == "USD" and quoted in DOLLAR_COINS)


def currency_code(text: str) -> str:
    """In capitals. London's prices are marked GBp, which is pence and not pounds."""
    return "GBX" if text == "GBp" else typed_currency(text)


def typed_currency(text: str) -> str:
    """The code of a journal's or an account's currency, as someone typed it."""
    return CODE_OF_NAME.get(text.upper(), text.upper())
