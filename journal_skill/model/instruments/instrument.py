"""What a symbol stands for. Where it could mean two things, it says nothing of their value."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from .currencies import FIAT, MAJOR_COINS, METALS
from .exchanges import INDEXES, exchange_of, listed_in
from .futures import CHEAPEST_IN_CENTS, FUTURES, USUALLY_NOT_FUTURES, Future, FutureSymbol, read_future
from .options import WEEKLY_ROOTS, Option, read_option, under_index

Kind = Literal["share", "option", "future", "coin", "forex", "unknown"]

ONE, HUNDRED = Decimal(1), Decimal(100)
STANDARD_LOT, OUNCES_IN_A_LOT = 100_000, (100, 5000)
MOST_LOTS = 100
"""A larger quantity of a currency may be in units."""
SIZED_BY_BROKER = {
    "GOLD", "OIL", "USOIL", "UKOIL", "WTI", "BRENT", "NGAS", "XAU", "XAG", "DAX", "FTSE", "CAC", "DJI", "DOW", "SPX",
    "NDX", "NAS", "USTEC", "RUT", "VIX", "HSI", "NIFTY", "DXY", "KC", "SB", "CC", "CT",
    "COCOA", "CORN", "WHEAT", "SUGAR", "CRUDE", "BUND", "BOBL", "GILT", "DX", "EP", "ENQ", "GCE", "CLE",
    *(root + month for root in ("ES", "MES", "NQ", "MNQ", "YM", "MYM", "RTY") for month in "HMUZ"),
}  # fmt: skip
"""They look like shares' tickers, but brokers use them for contracts of their own size."""
OPTIONS_ON_FUTURES = {"LO", "LNE", "OG", "OZN", "OZB", "OZC", "OZS", "OZW", "EW", "EW1", "EW2", "EW3", "EW4", "QN"}
NOT_BY_THE_HUNDRED = {*FUTURES, *SIZED_BY_BROKER, *OPTIONS_ON_FUTURES} - {"SPX", "NDX", "RUT", "VIX", "MCD"}
"""An option that is written in words on one of these may be on a future or a coin."""

TICKER = re.compile(r"[A-Z]{1,5}([.-][AB])?")
COIN_PAIR = re.compile(r"(?P<base>[A-Z0-9]{2,12}?)[/-]?(?P<quote>USDT|USDC|BUSD|FDUSD)")
COIN_IN_CASH = re.compile(rf"(?P<base>{'|'.join(MAJOR_COINS)})[/-](?P<quote>USD|EUR|GBP)")
"""As exchanges write it. BTCUSD may be a lot of a broker's own size."""
COIN_CROSS = re.compile(
    rf"(?:{'|'.join(MAJOR_COINS)}|\w+(?=[/-]|BTC$))[/-]?(?P<quote>BTC|ETH|BNB|{'|'.join(FIAT)})(?:\W.*)?"
)
"""ETHBTC, or BTCUSD, whose name gives its currency and not its size."""
FOREX = re.compile(
    rf"(?P<base>{'|'.join(FIAT + METALS)})[/_ .-]?(?P<quote>{'|'.join(FIAT)})(?P<suffix>\W.*|_.*|[A-Z]{{0,5}})"
)
BROKERS_SUFFIX = re.compile(r"(?:(?<=\w{5})|(?<=[A-Z]{2}\d\d))\.[A-Z]+$")
"""As in NAS100.cash. What follows a short ticker, as in SAP.DE, is its exchange."""


@dataclass(frozen=True, slots=True)
class Instrument:
    name: str
    """The same for every spelling of one contract: /MNQZ25 and MNQ 12-25 are MNQZ5."""
    underlying: str
    """What it is a contract on: MNQ for MNQZ5, JPM for its options, EURUSD for EURUSD.m."""
    kind: Kind = "unknown"
    point_value: Decimal | None = None
    """The money that one share, contract or lot makes on a move of 1. Lots of forex, metals and CFDs are of
    the broker's own size, so their names do not give it."""
    currency: str | None = None
    """Of its prices. A share's ticker does not say."""
    option: Option | None = None
    future: Future | None = None
    """Of a future, or of the future that an option is on."""
    stated: bool = False
    """`point_value` is a statement's or a page's, so it is for prices as they are written there."""
    quote: str | None = None
    """The currency of its prices, where the name gives that and not the size of a lot."""
    listed: bool = False
    """Whether the symbol names an exchange for shares, as SAP.DE does."""

    @property
    def expiry(self) -> date | None:
        return self.option.expiry if self.option else None

    @property
    def priced_in(self) -> str | None:
        """The currency of its prices, where the name tells, even if it does not tell the size of a lot."""
        return self.currency or self.quote

    def currency_of(self, multiplier: Decimal | float) -> str | None:
        """That of the prices, if `multiplier` is the contract's own size. Any other is in the account's currency."""
        return self.priced_in if self._is_own_size(Decimal(str(multiplier))) else None

    def may_be_in_either(self, multiplier: Decimal | float, home: str) -> bool:
        """Whether `multiplier`, where `currency_of` does not tell, may be in the prices' currency as well as in the
        account's: 1 for a share, or a round sum for a foreign index or pair, which may be a stake for each point."""
        size = Decimal(str(multiplier))
        is_foreign = (self.is_index or self.kind == "forex") and self.priced_in != home
        return size == ONE if self.is_share else is_foreign and is_power_of_ten(size)

    def _is_own_size(self, size: Decimal) -> bool:
        if self.listed:
            return size == ONE
        if self.option and not self.future:
            return size == HUNDRED
        if future := FUTURES.get(self.underlying):
            return size == future.point_value or (future.in_cents and size == future.point_value * HUNDRED)
        if self.kind == "forex":
            return size in OUNCES_IN_A_LOT if self.underlying[:3] in METALS else size in (ONE, STANDARD_LOT)
        return not self.is_index and is_power_of_ten(size)  # a bet on an index is in the trader's money

    def likely_size(self, quantity: Decimal | None) -> Decimal | None:
        """Of a lot whose size is not stated. It is good only for testing a result against."""
        if self.underlying[:3] == "XAU" or self.underlying == "GOLD":
            return HUNDRED
        if self.kind == "forex" and self.underlying[:3] in FIAT:
            return ONE if quantity and quantity > MOST_LOTS else Decimal(STANDARD_LOT)
        return ONE if self.is_index else self.future_size

    @property
    def is_share(self) -> bool:
        return self.kind == "share" or self.listed

    @property
    def is_share_of_any_currency(self) -> bool:
        """Its name does not tell that of its prices."""
        return self.is_share and not self.priced_in

    @property
    def is_index(self) -> bool:
        """A broker's contract on one or on a commodity, such as GER40 or GOLD."""
        return self.underlying in INDEXES and not (self.option or self.listed)

    @property
    def future_size(self) -> Decimal | None:
        """Of a bare root such as ES, which may be a share: what a point is worth if it is the future."""
        return FUTURES[self.name].point_value if self.kind == "unknown" and self.name in FUTURES else None

    @property
    def on_cme(self) -> bool:
        return bool(self.future and self.future.exchange == "CME")

    @property
    def family(self) -> str:
        """Equal for the names that people and brokers may give to one trade: NQ and NQZ5, EUR/USD and eurusd.pro."""
        return under_index(self.name) if self.option else re.sub(r"[\W_]", "", self.underlying)

    def point_value_at(self, price: Decimal | float | None) -> Decimal | None:
        """Corn at 450 is in cents, as its exchange quotes it. At 4.50 it is in dollars, and a point is worth more."""
        in_cents = self.future and self.future.in_cents and not self.stated
        in_dollars = in_cents and price is not None and 0 < price < CHEAPEST_IN_CENTS
        return self.point_value * HUNDRED if in_dollars and self.point_value else self.point_value

    def answers_to(self, symbol: str) -> bool:
        """Whether a question or a rule about `symbol` is about this instrument."""
        return not names_sought(symbol).isdisjoint((self.name, self.underlying))


def is_power_of_ten(number: Decimal) -> bool:
    return number.normalize().as_tuple().digits == (1,)


@lru_cache(maxsize=65_536)
def instrument(symbol: str, multiplier: Decimal | float | None = None) -> Instrument:
    """`multiplier` is what a statement or a page says that a point is worth, which outranks the name: CL at 1,000
    is crude oil, and at 1 is a share."""
    named = _named(" ".join(symbol.upper().split()).lstrip("$") or symbol)
    if multiplier is None:
        return named
    stated = Decimal(str(multiplier))
    if (future := FUTURES.get(named.name)) and named.name.isalpha() and "/" not in symbol:
        if stated == future.point_value or (future.in_cents and stated == future.point_value * HUNDRED):
            named = _future(FutureSymbol(named.name, "", certain=True))
        elif stated == ONE:
            named = Instrument(named.name, named.name, "share")
    return replace(named, point_value=stated, stated=True)


@lru_cache(maxsize=4096)
def names_sought(symbol: str) -> frozenset[str]:
    """A symbol finds the instruments that have one of these as their name or underlying. A coin finds its pairs."""
    name = instrument(symbol).name
    if name in WEEKLY_ROOTS:
        return frozenset({name, WEEKLY_ROOTS[name]})
    quotes = ("USD", "USDT", "USDC", "BUSD", "FDUSD", "EUR", "GBP") if name in MAJOR_COINS else ()
    return frozenset({name, *(name + quote for quote in quotes)})


def _named(symbol: str) -> Instrument:
    future = read_future(symbol)
    if future and future.certain:
        return _future(future)
    if future and future.root not in USUALLY_NOT_FUTURES:
        return Instrument(future.root, future.root, quote=FUTURES[future.root].currency)
    if option := read_option(symbol):
        return _option(symbol, option)
    plain = re.sub(r"^\w+:(?=.)", "", symbol)
    found = _pair(plain) or _share(plain)
    if plain != symbol:  # as on any exchange
        found = replace(found, point_value=None, currency=None, quote=found.priced_in)
    if not found.quote and (exchange := exchange_of(symbol)):
        return replace(found, quote=listed_in(symbol, exchange), listed=True)
    return found


def _future(symbol: FutureSymbol) -> Instrument:
    future = FUTURES[symbol.root]
    return Instrument(
        symbol.root + symbol.delivery, symbol.root, "future", future.point_value, future.currency, None, future
    )


def _option(symbol: str, option: Option) -> Instrument:
    """On a hundred shares, or a hundred times an index. The size of one on a future is left to the statement."""
    in_words = " " in symbol.strip() and not re.fullmatch(r"\S+ +\d{6}[CP][\d.]+", symbol)
    if (on := read_future(option.root)) and on.delivery:
        future = FUTURES[on.root]
        return Instrument(symbol, on.root, "option", option=option, future=future, quote=future.currency)
    name = option.symbol if option.expiry else symbol
    if in_words and option.root in NOT_BY_THE_HUNDRED:
        return Instrument(name, option.underlying, "option", option=option)
    return Instrument(name, _share_name(option.underlying), "option", HUNDRED, "USD", option)


def _pair(symbol: str) -> Instrument | None:
    if coins := COIN_PAIR.fullmatch(symbol) or COIN_IN_CASH.fullmatch(symbol):
        name = coins["base"] + coins["quote"]
        return Instrument(name, name, "coin", ONE, coins["quote"])
    if forex := FOREX.fullmatch(symbol):
        name = forex["base"] + forex["quote"]
        return Instrument(name + forex["suffix"], name, "forex", quote=forex["quote"])
    return None


def _share(symbol: str) -> Instrument:
    if TICKER.fullmatch(symbol) and symbol not in SIZED_BY_BROKER:
        return Instrument(_share_name(symbol), _share_name(symbol), "share", ONE)
    name = symbol.replace("/", "") or symbol
    underlying, cross = BROKERS_SUFFIX.sub("", name), COIN_CROSS.fullmatch(symbol)
    return Instrument(name, underlying, quote=cross["quote"] if cross else INDEXES.get(underlying))


def _share_name(ticker: str) -> str:
    """Options on Berkshire's B shares have the root BRKB."""
    return {"BRKB": "BRK.B", "BFB": "BF.B"}.get(ticker, ticker.replace("-", "."))
