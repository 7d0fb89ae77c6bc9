"""The currency of imported money that its file does not name."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property, partial

from ...importers.reconcile.build_trades import BuiltTrade
from ...importers.reconcile.file_total import realised
from ...model.consistency import CENT, disagreement
from ...model.errors import invalid
from ...model.instruments.currencies import DOLLAR_COINS
from ...model.statement import Statement
from ...model.trade import Trade, with_fills
from ...model.trade_edits.pricing import point_of
from ...store.pages import account_page
from ..context import Context
from ..trades.pricing import pricing
from .kept_pages import in_currency

DOLLARS = {"USD", *DOLLAR_COINS}
BY_CHANCE = 0.02
"""The share of a file's trades that may fit another currency by chance."""
USUAL_LOTS = (Decimal(100_000), Decimal(100), Decimal(1))
"""Of a pair: a lot, a lot of gold, and plain units."""


def of_account(ctx: Context, account: str | None) -> str | None:
    """Its own, or else the one in the settings."""
    return (account_page.load(ctx.store, account).account.currency if account else None) or ctx.settings.currency


class UnnamedCurrency:
    """Results that are just what the prices give are in the prices' currency, and others are in the account's."""

    def __init__(self, ctx: Context, built: Iterable[BuiltTrade], statement: Statement | None = None) -> None:
        """With no `statement`, as in an undo, nothing is asked."""
        self._ctx, self._statement = ctx, statement
        self._trades = [found.trade for found in built if found.trade.has_money and not found.trade.currency]
        self._of_account = cache(partial(of_account, ctx))
        self._quotes: dict[tuple[str, str | None, Decimal | None], str | None] = {}

    def likely(self, trade: Trade) -> Trade:
        if trade.currency or not trade.has_money:
            return trade
        quoted = self._quoted(trade)
        foreign = quoted in self._exact and quoted != self._usual(trade)
        return in_currency(trade, quoted if foreign else self._of_account(trade.account))

    def settled(self, trade: Trade) -> Trade:
        """For a page. Where the file leaves a doubt, it is refused."""
        if self._statement and not trade.currency and realised(trade) and (doubt := self._doubt(trade)):
            reason, suggested = doubt
            raise invalid(
                f"The file was not imported. It names no currency, and {reason}. Give currency, if all its money is "
                "in one. If there are several, add a Currency column.",
                {"currency": suggested},
            )
        return self.likely(trade)

    def _doubt(self, trade: Trade) -> tuple[str, str | None] | None:
        """Why the account's currency may be wrong, and the likely one."""
        quoted, usual, symbol = self._quoted(trade), self._usual(trade), trade.symbol[:60]
        bare_prices = self._statement and self._statement.bare_prices
        if quoted == "GBX" and trade.fees and bare_prices:
            return f"{symbol} is priced in pence (GBX), as its fees are unless they or their heading say £", quoted
        if quoted in self._exact:
            return None
        if others := sorted(self._exact - {usual}):
            return f"some results are in {others[0]} by their prices, but that of {symbol} may be in {usual}", None
        if quoted in self._near and quoted != usual:
            return f"the result of {symbol} is near what its prices give in {quoted}, but may be in {usual}", quoted
        if not quoted and bare_prices:
            return f"the prices of {symbol} may be in {usual} or in another (GBX is pence)", None
        return None

    def _usual(self, trade: Trade) -> str:
        return self._of_account(trade.account) or self._ctx.settings.base_currency

    def _quoted(self, trade: Trade) -> str | None:
        """The currency of its prices, by its name or by the pages, its own among them."""
        if (key := (trade.symbol, trade.account, trade.multiplier)) not in self._quotes:
            usual, quoted = self._usual(trade), point_of(replace(trade, id=""), pricing(self._ctx)).currency
            self._quotes[key] = usual if {quoted, usual} <= DOLLARS else quoted
        return self._quotes[key]

    @cached_property
    def _exact(self) -> set[str]:
        return self._where_most(_is_what_prices_give)

    @cached_property
    def _near(self) -> set[str]:
        return self._where_most(_differs_only_by_costs)

    def _where_most(self, test: Callable[[Trade], bool]) -> set[str]:
        """The currencies of prices in which most trades pass."""
        votes: dict[str, int] = defaultdict(int)
        for trade in self._trades:
            if trade.quantity and trade.entry_price and realised(trade) is not None and (quoted := self._quoted(trade)):
                votes[quoted] += 1 if test(trade) else -1
        return {currency for currency, lead in votes.items() if lead > len(self._trades) * BY_CHANCE}


def _is_what_prices_give(trade: Trade) -> bool:
    made, sizes = realised(trade), [trade.multiplier or trade.usual_multiplier]
    if not trade.multiplier and trade.instrument.kind == "forex":
        sizes = [*USUAL_LOTS]
    priced = (_by_prices(replace(trade, multiplier=size)) for size in sizes if size)
    return made is not None and any(amount is not None and abs(amount - made) <= CENT for amount in priced)


def _differs_only_by_costs(trade: Trade) -> bool:
    priced = replace(trade, multiplier=trade.multiplier or trade.usual_multiplier)
    return priced.priced_pnl is not None and not disagreement(priced)


def _by_prices(trade: Trade) -> Decimal | None:
    if trade.status == "closed" or not trade.fills:
        return trade.priced_pnl
    return with_fills(trade, tuple(replace(fill, profit=None) for fill in trade.fills)).realised_pnl
