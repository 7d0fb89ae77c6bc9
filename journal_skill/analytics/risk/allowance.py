"""What each account's own rules leave for one more trade, and the quantity that fits them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.account_rules.fees import is_by_contract
from ...model.instruments.instrument import instrument
from ..accounts.resets import unplaced_trades
from ..accounts.rooms import AccountRooms, in_play
from ..accounts.strays import lacks_its_trades
from ..edge.sizing import decimals, tradable
from ..table import stats
from ..table.money import converted
from .order import Order, order, rounded_down
from .situation import Situation
from .ticket import Ticket, point_in

LATEST = 20
"""How many of an instrument's trades show what it costs."""
MOST_NAMED = 20
SHORT_OF = 0.005
"""Touching a limit breaks it, so a loss must stay below what is left."""
NO_EQUITY = "That is by what is left alone. For a size by risk per trade, give set_account a starting_equity."
UNPLACED = (
    "These trades have only a date, the day of its reset: {}. Give each its time of exit. Or, on the account's page, "
    "give the reset that date alone if it came first, and the next day's if it came last."
)
LEFT = {"max_daily_loss": "left today", "max_drawdown": "left above the floor"}


@dataclass(frozen=True, eq=False)
class Allowance:
    rooms: AccountRooms
    situation: Situation
    """The account's own."""

    @cached_property
    def money(self) -> float:
        """The loss that would break a rule, if the open trades were stopped out too."""
        left, held = self.rooms.may_lose[0], self.situation.holdings
        if not len(held.pages) or left == np.inf:
            return left
        costs = np.nansum([self.cost(symbol) for symbol in held.pages.symbol.texts()] * held.held)
        return max(round(left - held.in_currency(self.rooms.balances.currency).total - float(costs), 8), 0.0)

    @property
    def contracts(self) -> float:
        return room.left if (room := self.rooms.rooms.get("max_quantity")) else np.inf

    @property
    def share(self) -> float:
        """Of the risk per trade."""
        equity, risk_pct = self.situation.equity, self.situation.record.limits.risk_per_trade_pct
        return self.money / (equity.current * risk_pct / 100) if equity and equity.current > 0 else np.inf

    @property
    def in_words(self) -> str:
        left, rule = self.rooms.may_lose
        after = ", after the risk that is open" if self.money < left else ""
        return f"{self.money:,.2f} {self.rooms.balances.currency} {LEFT[rule]} in {self.rooms.account}{after}"

    @property
    def contracts_in_words(self) -> str:
        return f"max_quantity leaves room for {self.contracts:g} in {self.rooms.account}."

    def stops(self) -> Iterator[str]:
        """A sentence for each rule that allows no further trade now."""
        name, rooms = self.rooms.account, self.rooms.rooms
        for why in self.rooms.record.rules.unread:
            yield f"No trade in {name} until the trader mends its page: {why}"
        yield from lacks_its_trades(self.rooms.record, self.situation.traded)
        if self.rooms.may_lose[0] < np.inf and (lost := self._losses_with_no_money()):
            yield f"What is left in {name} is not known until today's loss has its lot_size or pnl: {lost}."
        if self.rooms.may_lose[0] < np.inf and (unplaced := unplaced_trades(self.rooms.record).ids()[:MOST_NAMED]):
            yield f"What is left in {name} is not known. {UNPLACED.format(', '.join(unplaced))}"
        if breach := rooms["max_drawdown"].breach if "max_drawdown" in rooms else None:
            yield f"{breach.sentence} Only the trader can go on from that, with a reset or on its page."
        elif breach := rooms["max_daily_loss"].breach if "max_daily_loss" in rooms else None:
            yield f"{breach.sentence} No more trades until its next day."
        elif self.money <= 0:
            yield f"{self.in_words} ({self.rooms.may_lose[1]})."
        if self.contracts <= 0:
            yield f"{name} holds {rooms['max_quantity'].used:g}, and max_quantity is {rooms['max_quantity'].limit:g}."

    def _losses_with_no_money(self) -> str:
        """Their ids. One that names no account is a paper trade."""
        closed = self.rooms.record.closed
        today = closed[closed.close_day >= self.rooms.today]
        return ", ".join(today[np.isnan(today.pnl) & ~today.won & today.account.known].ids()[:MOST_NAMED])

    def cost(self, symbol: str) -> float:
        """Of one contract or share, in and out: the account's fee, or what its latest trades paid if that is more."""
        record, traded = self.situation.record, instrument(symbol)
        account = record.finances.account(record.account)
        fee = 2 * float(account.fee_per_contract or 0) if account and is_by_contract(traded) else 0.0
        alike = record.closed_pages.where(symbol=traded.underlying)
        alike = alike[(alike.quantity > 0) & (alike.derivative.matches("option") == bool(traded.option))][-LATEST:]
        each, currency = alike.fees / alike.quantity, self.rooms.balances.currency
        paid = converted(each, alike.currency, alike.account, alike.close_day, currency, record.finances.rates).values
        return max(fee, float(np.median(known))) if len(known := stats.known(paid)) else fee


def allowances(situation: Situation) -> list[Allowance]:
    """Of the situation's account, or else of each that has rules and is still in play."""
    return [Allowance(rooms, situation.of(rooms.record)) for rooms in in_play(situation.accounts)]


def order_within_rules(situation: Situation, ticket: Ticket, size: float, before_accounts: float) -> Order:
    """`size` is the advised share of the risk per trade. The rules in money come off `before_accounts` exactly."""
    if not (allowed := allowances(situation)):
        return order(situation, ticket, size)
    priced = size > 0 and ticket.price is not None and ticket.stop_distance is not None
    orders = [(_within(each, ticket, before_accounts if priced else size), each.rooms.account) for each in allowed]
    if situation.record.account:
        return orders[0][0]
    copies = _for_copies(orders) if priced else ""
    orders += [(order(situation, ticket, before_accounts if priced else size), "")] if situation.equity else []
    tightest, name = min(
        orders, key=lambda each: (np.inf if each[0].most is None else each[0].most, each[0].budget or 0)
    )
    said = f"This is sized for the tightest, {name or 'all accounts together'}. {copies or 'Give account for another.'}"
    return tightest._replace(notes=[*tightest.notes, said])


def _for_copies(orders: list[tuple[Order, str]]) -> str:
    sizes = [f"{each.quantity:,.10g} in {name}" for each, name in orders if each.quantity is not None]
    return f"To copy it, take at most {', '.join(sizes)}." if 1 < len(sizes) == len(orders) <= MOST_NAMED else ""


def _within(allowed: Allowance, ticket: Ticket, share: float) -> Order:
    situation, currency = allowed.situation, allowed.rooms.balances.currency
    ordered = order(situation, ticket, share)
    if ordered.budget is not None:
        ordered = ordered._replace(budget=min(ordered.budget, allowed.money))
    if not share:
        return ordered
    point = point_in(currency, situation, ticket) if ticket.stop_distance else ""
    if isinstance(point, str) or (situation.equity is None and allowed.money == np.inf):
        return _by_contracts(allowed, ticket, ordered)
    cost, room = allowed.cost(ticket.symbol), allowed.money * (1 if situation.equity else share) - SHORT_OF
    most = min(room / ((ticket.stop_distance or 0) * point + cost), allowed.contracts)
    if ordered.quantity is not None and (ordered.most or 0) <= most:
        return ordered
    pages = situation.record.closed_pages
    quantity, least = tradable(most, ticket.symbol, pages), 10.0 ** -decimals(ticket.symbol, pages, most)
    if most == allowed.contracts:
        said = allowed.contracts_in_words
    else:
        said = f"{allowed.in_words}: {_what_fits(ticket.symbol, quantity, least, (room / least - cost) / point)}"
    if ordered.budget is None:
        return Order(allowed.money * share, quantity, [said, NO_EQUITY], most, currency)
    return Order(ordered.budget, quantity, [said], most, currency)


def _by_contracts(allowed: Allowance, ticket: Ticket, ordered: Order) -> Order:
    """Where the loss at the stop cannot be worked out, only the size that was asked for can be judged."""
    if (ticket.size or 0) <= allowed.contracts:
        return ordered
    most = min(allowed.contracts, np.inf if ordered.most is None else ordered.most)
    return ordered._replace(notes=[allowed.contracts_in_words, *ordered.notes], most=most)


def _what_fits(symbol: str, quantity: float, least: float, widest_stop: float) -> str:
    if quantity:
        return f"at most {quantity:,.10g} {symbol} with that stop."
    closer = f" One within {rounded_down(widest_stop)} of the entry would fit." if widest_stop > 0 else ""
    return f"even {least:g} {symbol} is too much with that stop.{closer}"
