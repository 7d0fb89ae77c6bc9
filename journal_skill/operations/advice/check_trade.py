"""The one call before a trade."""

from dataclasses import replace
from typing import Annotated, Unpack

import numpy as np

from ...analytics.edge import sizing
from ...analytics.performance.equity import Equity
from ...analytics.recall import scoring
from ...analytics.recall.similarity import Setup, similarity, top
from ...analytics.risk import limits
from ...analytics.table.record import Record
from ...model.consistency import contradiction
from ...model.instruments.instrument import instrument
from ...model.trade import DIRECTIONS
from ...model.values import figure, money
from ...model.words import shortened
from ...store.git import history
from ...store.pages import markdown
from ...store.pages.page import parse
from ..arguments import Account, AsOf, Direction, Market, Name, Number, Positive, Share
from ..context import Context
from ..registry import Reply, operation
from ..summaries import summary
from ..trades.trade_pages import thesis_for
from .advise import Advice, advise, reasons
from .recall import evidence
from .setup import setup_of

SIMILAR = 3
NO_EQUITY = "No quantity, and no limits on loss, until equity is known: give journal_init a starting_equity."


@operation()
def check_trade(
    ctx: Context,
    symbol: Name,
    strategy_name: Name | None = None,
    direction: Direction | None = None,
    entry_price: Number | None = None,
    stop_price: Number | None = None,
    lot_size: Annotated[Positive | None, "The size in mind"] = None,
    multiplier: Annotated[Positive | None, "Money per point per lot"] = None,
    confidence: Share | None = None,
    agent: Annotated[Name | None, "Who asks"] = None,
    account: Account = None,
    as_of: AsOf = None,
    **market: Unpack[Market],
) -> Reply:
    """Call before every trade: go, reduce or skip, and why, from the record's edge, risk limits, plans and
    adjustments. size_multiplier is the share of the risk per trade to take; with entry and stop, quantity."""
    distance = None
    if entry_price is not None and stop_price is not None:
        distance, direction = (
            abs(entry_price - stop_price),
            direction or ("long" if stop_price < entry_price else "short"),
        )
        if not distance or (stop_price < entry_price) != (direction == "long"):
            raise contradiction(
                f"A {direction} at {entry_price:g} cannot have its stop at {stop_price:g}. Correct one."
            )
    asked = setup_of(symbol, strategy_name, direction, market)
    symbol, record, equity = (
        asked.categories.get("symbol", symbol),
        ctx.record(account, as_of),
        ctx.equity(account, as_of),
    )
    setup = replace(
        asked,
        categories={**asked.categories, **({"agent": agent} if agent else {})},
        numbers={**asked.numbers, **({} if confidence is None else {"confidence": confidence})},
    )
    advice = advise(ctx, setup, entry_price, account, as_of, record.closed)
    found, said, verdict = advice.sized.edge, reasons(advice, ctx.zone), advice.verdict
    order: Reply = {"quantity": None}
    if equity is None:
        said.append(NO_EQUITY)
    else:
        order, notes = _order(ctx, advice, record, equity, symbol, entry_price, distance, multiplier, lot_size)
        said += notes + _exposure(record, equity, symbol)
        if verdict == "go" and order["quantity"] is not None and order["quantity"] < (lot_size or 1e-12):
            verdict = "reduce"
    thesis = _thesis(ctx, symbol, as_of)
    if thesis and direction and DIRECTIONS.get(thesis.get("direction", "").lower(), direction) != direction:
        said.append(f"This goes against your thesis, which is {thesis['direction']}.")
    return {
        "verdict": verdict,
        "reasons": said,
        "size_multiplier": advice.size,
        **order,
        "kelly_fraction": figure(advice.sized.kelly, 5),
        "edge": {
            "expectancy_r": figure(found.mean, 3),
            "interval": [figure(end, 3) for end in found.interval],
            "trades": np.count_nonzero(advice.sized.own),
            "pooled_trades": len(advice.sized.own),
        },
        "limits_left": {name: room["left"] for name, room in advice.standing.reply().items()},
        **_precedents(ctx, record, asked, advice.sized.about),
        "thesis": thesis,
    }


def _order(
    ctx: Context,
    advice: Advice,
    record: Record,
    equity: Equity,
    symbol: str,
    price: float | None,
    distance: float | None,
    multiplier: float | None,
    lot_size: float | None,
) -> tuple[Reply, list[str]]:
    """The money to risk, the quantity that risks it, and what there is to say of them."""
    currency = equity.currency
    budget = max(equity.current, 0) * ctx.settings.limits.risk_per_trade_pct / 100 * advice.size
    order: Reply = {"quantity": None, "risk": {"amount": figure(budget, 8 if budget < 1 else 2), "currency": currency}}
    if not advice.size:
        return order | {"quantity": 0}, []
    if price is None or distance is None:
        return order, ["Give entry_price and stop_price for a quantity."]
    if np.isnan(point := multiplier or limits.point_value(record, symbol, currency)):
        return order, [
            f"For a quantity, give multiplier: the {currency} that one lot of {symbol} makes on a move of 1."
        ]
    each, notes = distance * point, []
    quantity = sizing.tradable(budget / each, symbol, record.closed)
    if not quantity:
        notes.append(f"Even the smallest size risks more than the {budget:,.2f} {currency} allowed at this stop.")
    elif lot_size and lot_size > quantity:
        share = 100 * lot_size * each / equity.current
        notes.append(f"A size of {lot_size:,.10g} risks {share:.2f}% of equity. Take at most {quantity:,.10g}.")
    if point == 1 and instrument(symbol).point_value and (value := quantity * price / equity.current) > 1:
        notes.append(f"That quantity is worth {value:.1f} times your equity, and a gap can jump so close a stop.")
    return order | {"quantity": money(quantity)}, notes


def _exposure(record: Record, equity: Equity, symbol: str) -> list[str]:
    said = []
    if held := record.open.where(symbol=symbol).ids():
        said.append(f"Already open in {symbol}: {', '.join(held[-3:])}{' and more' * (len(held) > 3)}.")
    amounts, estimated = limits.open_risk(record, equity.currency)
    if estimated.any():
        counted = "left out of open risk" if np.isnan(amounts).any() else "counted at your usual loss"
        said.append(f"Open trades whose risk is not known ({estimated.sum()}) are {counted}.")
    if equity.other_currencies:
        said.append(f"Equity and loss limits leave out results in {', '.join(equity.other_currencies[:5])}.")
    return said


def _precedents(ctx: Context, record: Record, setup: Setup, about: str | None) -> Reply:
    """The nearest trades, and the worst loss of those or of any other of the strategy."""
    closed, symbol = record.closed, setup.categories.get("symbol")
    alike = similarity(closed, setup)
    pool = closed.matches(about, setup.categories[about]) if about else np.ones(len(closed), bool)
    pool[scoring.most_similar(alike, sizing.FEWEST)[0]] = True
    return {
        "similar_trades": [summary(ctx, closed.row(index), symbol) for index in top(alike, SIMILAR)],
        "worst_loss": evidence(ctx, closed, np.flatnonzero(pool), symbol)["worst_loss"],
    }


def _thesis(ctx: Context, symbol: str, as_of: str | None) -> Reply | None:
    """With `as_of`, as it was last committed by then."""
    if not (path := thesis_for(ctx, symbol)):
        return None
    page, git = ctx.store.index.page(path), ctx.store.git
    if as_of:
        if not (then := next((c for c in history.commits(git, path) if c.time <= ctx.moment(as_of)), None)):
            return None
        page = parse((history.content_at(git, then.id, then.path) or b"").decode(errors="replace"))
    thesis = {"path": path, "title": markdown.first_title(page.body) or ""}
    thesis |= {name: page.get(name) for name in ("direction", "status", "conviction")}
    for title in ("Claim", "Wrong if"):
        for section in markdown.named(page.body, title)[:1]:
            thesis[title.lower().replace(" ", "_")] = " ".join(page.body[section.start : section.end].split())
    return {name: shortened(text, 240) for name, text in thesis.items() if text}
