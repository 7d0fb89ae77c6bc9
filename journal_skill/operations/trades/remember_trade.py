"""Recording decisions and their outcomes."""

from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, NotRequired, Unpack

import orjson
from pydantic import BeforeValidator, Field, with_config
from typing_extensions import TypedDict

from ...importers.reconcile.merge_with_page import EXECUTED
from ...model import consistency
from ...model.errors import JournalError, invalid
from ...model.fill import Fill, settle
from ...model.names import digest, safe_name, wikilink
from ...model.trade import DIRECTIONS, PROPERTIES, PROSE, Status, Trade, read_properties
from ...model.trade_edits import edits
from ...model.values import exact, figure, money
from ...store.pages.page import compose, parse
from ..arguments import Direction, Market, Name, Number, Positive, Share, page_names
from ..context import Context
from ..registry import STRICT, Reply, operation
from . import amending, find_duplicate, trade_pages
from .commit_messages import subject
from .trade_pages import Stored

Text = Annotated[str, Field(max_length=1_000_000)]


@with_config(STRICT)
class GivenFill(TypedDict):
    time: str
    side: Annotated[Literal["buy", "sell"], BeforeValidator(lambda side: str(side).lower())]
    quantity: Positive
    price: Number
    fees: NotRequired[Number]


class Details(Market, total=False):
    reasoning: Annotated[Text, "Why, in the trader's words"]
    reflection: Annotated[Text, "What was learned; added to any earlier one"]
    lot_size: Annotated[Positive, "Shares, contracts or lots"]
    multiplier: Annotated[Positive, "Money per point per lot"]
    stop_price: Annotated[Number, "The stop at entry"]
    target_price: Number
    fees: Number
    currency: Name
    confidence: Share
    account: Name
    agent: Annotated[Name, "Who decided"]
    thesis: Annotated[str, "Its page"]
    tags: list[Name]


@operation(writes=True)
def store_trade_memory(
    ctx: Context,
    symbol: Name,
    direction: Annotated[Name, "long (buy), short (sell) or hold"],
    entry_price: Number | None = None,
    strategy_name: Name | None = None,
    exit_price: Number | None = None,
    pnl: Annotated[Number | None, "Net of all costs"] = None,
    trade_id: Name | None = None,
    timestamp: Annotated[str | None, "ISO time of the decision; default now"] = None,
    **details: Unpack[Details],
) -> Reply:
    """Record a decision with its reasoning: a trade just opened, or a hold. With exit_price or pnl it is
    closed. Close it later with remember_trade and the memory_id."""
    side, ended = direction.lower(), exit_price is not None or pnl is not None
    if side not in (*DIRECTIONS, "hold"):
        raise invalid(f"direction is {direction!r}. Use long, short, buy, sell or hold.")
    if side == "hold" and ended:
        raise invalid("A hold has no exit_price or pnl. Leave them out, or give the direction that was traded.")
    if side != "hold" and entry_price is None:
        raise invalid("entry_price is required, except for a hold.")
    figures = {"entry_price": entry_price, "exit_price": exit_price, "pnl": pnl}
    given = _fields(ctx, symbol=symbol, direction=DIRECTIONS.get(side), strategy=strategy_name, **figures, **details)
    call = _fingerprint(given, timestamp)
    if timestamp:
        given["opened"] = _past(ctx, timestamp, "timestamp")
    id, stored = _identify(ctx, trade_id, given, call, timed=bool(timestamp))
    if stored and (not trade_id or amending.is_retry(ctx, stored.trade, call, timed=False)):
        return _save(ctx, stored.trade, stored, given)  # a retry must not take back a correction
    if stored is None:
        status: Status = "hold" if side == "hold" else "closed" if ended else "open"
        if "opened" not in given:
            given["closed" if ended else "opened"] = ctx.now
        if not trade_id and (reply := _add_to_import(ctx, Trade(id=id, status=status, **given), given, call)):
            return reply
        return _save(ctx, amending.new(ctx, id, status, given), None, given)
    old = stored.trade
    entry = old.fills[0].price if old.fills else old.entry_price
    if (given["symbol"], given.get("direction"), given.get("entry_price")) != (old.symbol, old.direction, entry):
        raise invalid(f"{id} is another trade ({stored.path}). Use a new trade_id, or correct it with remember_trade.")
    if not ended and (old.fills or old.status == "closed"):  # it has moved on since this call first came
        given = {name: value for name, value in given.items() if name not in edits.FIGURES}
    return _save(ctx, amending.amended(ctx, stored.trade, given, call, None), stored, given)


@operation(writes=True)
def remember_trade(
    ctx: Context,
    symbol: Name | None = None,
    direction: Annotated[Direction | None, "long or short"] = None,
    entry_price: Number | None = None,
    exit_price: Number | None = None,
    pnl: Annotated[Number | None, "Net of all costs; worked out if it can be"] = None,
    strategy_name: Name | None = None,
    pnl_r: Number | None = None,
    max_adverse_excursion: Number | None = None,
    trade_id: Name | None = None,
    timestamp: Annotated[str | None, "ISO time of the exit; default now"] = None,
    entry_timestamp: str | None = None,
    exit_timestamp: str | None = None,
    fills: Annotated[list[GivenFill] | None, "Added to the trade's; also to scale in"] = None,
    replace_fills: Annotated[bool, "fills is the whole list"] = False,
    correction: Annotated[bool, "This mends the first stop, the last exit, or the fill or exit at its time"] = False,
    **details: Unpack[Details],
) -> Reply:
    """Record a finished trade. With a known trade_id, give only what changed: exit_price closes it, with a
    smaller lot_size partly (pnl and fees are then that exit's), stop_price moves the stop, and other values
    correct it. Safe to retry."""
    figures = {"entry_price": entry_price, "exit_price": exit_price, "pnl": pnl, "pnl_r": pnl_r}
    named = {
        "symbol": symbol,
        "direction": direction,
        "strategy": strategy_name,
        "mae": max_adverse_excursion,
    }
    given = _fields(ctx, **named, **figures, **details)
    call = _fingerprint(given, timestamp, entry_timestamp, exit_timestamp, fills)
    if timestamp and exit_timestamp and ctx.time(timestamp, "timestamp") < ctx.time(exit_timestamp, "exit_timestamp"):
        entry_timestamp = entry_timestamp or timestamp
    if entry_timestamp:
        given["opened"] = _past(ctx, entry_timestamp, "entry_timestamp")
    if end := exit_timestamp or timestamp:
        given["closed"] = _past(ctx, end, "exit_timestamp" if exit_timestamp else "timestamp")
    executed = [_fill(ctx, fill) for fill in fills or ()]
    dated = given | {"opened": min(fill.time for fill in executed)} if executed else given
    id, stored = _identify(ctx, trade_id, dated, call, timed=bool(dated.keys() & {"opened", "closed"}))
    if stored and not trade_id:
        return _save(ctx, stored.trade, stored, given)
    if stored:
        return _amend(ctx, stored, given, call, executed, replace_fills=replace_fills, correction=correction)
    if symbol is None or (direction is None and not executed) or correction:
        raise JournalError(
            "not_found" if trade_id else "invalid",
            f"This names no known trade_id, and a new trade needs symbol and direction, and no correction. "
            f"{find_duplicate.open_trades(ctx, given.get('symbol'))}",
        )
    if executed:
        told = amending.filled(ctx, None, id, given, executed, edits.refilled)
    else:
        given.setdefault("closed", ctx.now)
        told = Trade(id=id, status="closed", **given)
    if not trade_id and (reply := _add_to_import(ctx, told, given, call)):
        return reply
    return _save(ctx, told if executed else amending.new(ctx, id, "closed", given), None, given)


def _amend(
    ctx: Context,
    stored: Stored,
    given: dict[str, Any],
    call: str,
    fills: list[Fill],
    *,
    replace_fills: bool,
    correction: bool,
) -> Reply:
    old = stored.trade
    differing = {name for name, value in given.items() if getattr(old, name) not in (None, value)}
    if differing >= {"symbol", "entry_price"} and not correction:
        raise invalid(f"{old.id} is another trade ({stored.path}). Use a new trade_id, or none.")
    adding = old.status == "open" and not (fills or given.keys() & amending.ENDING)
    if adding and differing >= {"entry_price", "quantity"} and not correction:
        raise invalid("To add to the position, give fills. To replace its entry_price and lot_size, give correction.")
    if not correction and amending.is_retry(ctx, old, call, timed="closed" in given):
        return _save(ctx, old, stored, given)
    stop = given.get("stop_price")
    given = given if correction else amending.stop_moved(old, given)
    if fills:
        merge = edits.with_mended_fills if correction else edits.with_more_fills
        trade = amending.filled(ctx, old, old.id, given, fills, edits.refilled if replace_fills else merge)
    elif amending.names_an_exit(old, given, correction):
        trade = amending.mended_exit(old, given, given.pop("closed", None))
    else:
        trade = amending.amended(ctx, old, given, call, given.pop("closed", None))
    reply = _save(ctx, trade, stored, given)
    if stop is not None and "stop_price" not in given:
        reply.setdefault("note", "Kept as last_stop: 1R stays. If the first stop was mistyped, add correction.")
    return reply


def _fields(ctx: Context, **arguments: Any) -> dict[str, Any]:
    """What was given, under the names and types of `Trade`."""
    own = arguments.pop("properties", {})
    given: dict[str, Any] = {"context": arguments.get("market_context")} | page_names(arguments)
    given = {"quantity" if name == "lot_size" else name: value for name, value in given.items() if value is not None}
    given = {name: exact(value) if isinstance(value, float) else value for name, value in given.items()}
    own = page_names({"properties": own})
    if taken := [name for name in own if name in {*PROPERTIES, "type"} - {"mfe", "source", "regime", "atr_d1"}]:
        raise invalid(f"{taken[0]} cannot be set among properties. Use its own argument, if it has one.")
    if own:
        page = parse(compose(own, ""))
        if page.problem or not all(name[:1].isalnum() and name.isprintable() for name in own):
            raise invalid("Each of the properties needs a short name that starts with a letter.")
        read = read_properties(page.properties, ctx.zone)
        given = {name: getattr(read, name) for name in own if name in PROPERTIES} | given | {"extra": read.extra}
    for name in ("symbol", "currency"):
        if name in given:
            given[name] = given[name].upper().lstrip("$") or given[name]
    if "tags" in given:
        given["tags"] = tuple(tag.lstrip("#").replace(" ", "-") for tag in given["tags"] if tag.strip("#"))
    if "thesis" in given:
        given["thesis"] = wikilink(ctx.find(given["thesis"]))
    return given | {name: "\n".join(given[name].strip().splitlines()) for name in PROSE if name in given}


def _fingerprint(*parts: object) -> str:
    return digest(orjson.dumps(parts, default=str, option=orjson.OPT_SORT_KEYS).decode())


def _past(ctx: Context, text: str, name: str) -> datetime:
    if (moment := ctx.time(text, name)) > ctx.now + timedelta(days=2):
        raise invalid(f"{name} is {text}, which is in the future. Correct it, or make a plan instead.")
    return moment


def _fill(ctx: Context, fill: GivenFill) -> Fill:
    fees = exact(fill["fees"]) if "fees" in fill else None
    time = _past(ctx, fill["time"], "a fill's time")
    return Fill(time, fill["side"], exact(fill["quantity"]), exact(fill["price"]), fees)


def _identify(
    ctx: Context, trade_id: str | None, given: dict[str, Any], call: str, *, timed: bool
) -> tuple[str, Stored | None]:
    """An id that is not given is made from the call, so that the same call finds the same trade."""
    if trade_id:
        return trade_id, trade_pages.load(ctx, trade_id)
    moments = [given.get("opened") or given["closed"]] if timed else [ctx.now - amending.RETRY, ctx.now]
    name = "-".join(safe_name(given.get("symbol", "")).lower().split())[:24]
    for trade_id in dict.fromkeys(f"{moment.astimezone(ctx.zone).date()}-{name}-{call}" for moment in moments):
        if stored := trade_pages.load(ctx, trade_id):
            return trade_id, stored
    return str(trade_id), None


def _add_to_import(ctx: Context, told: Trade, given: dict[str, Any], call: str) -> Reply | None:
    """Where the trade has already come from the broker, its figures stand and the rest is added to them."""
    if told.status == "hold" or (stored := find_duplicate.imported(ctx, told)) is None:
        return None
    added = {name: value for name, value in given.items() if name not in (*EXECUTED, "symbol", "account", "pnl_r")}
    if (stored.trade.status, told.status) == ("open", "closed"):
        added |= {name: value for name in ("exit_price", "pnl") if (value := getattr(told, name)) is not None}
    trade = amending.amended(ctx, stored.trade, added, call, told.closed if stored.trade.status == "open" else None)
    note = "This trade was imported already, so it keeps the broker's figures. If it is another, give it a trade_id."
    return _save(ctx, trade, stored, added) | {"note": note}


def _save(ctx: Context, trade: Trade, stored: Stored | None, given: dict[str, Any]) -> Reply:
    old = stored.trade if stored else None
    doubt = consistency.disagreement(trade)
    if old is None or any(getattr(old, name) != getattr(trade, name) for name in edits.FIGURES):
        stated = "multiplier" in given or trade.multiplier != (trade.usual_multiplier or 0)
        trade = consistency.completed(trade, multiplier_stated=stated)
    changes, (path,) = trade_pages.staged(ctx, [(trade, stored)])
    reply: Reply = {"memory_id": trade.id, "path": path, "status": trade.status}
    currency = trade.currency or ctx.settings.base_currency
    if trade.status == "closed":
        result = consistency.worked_out(trade, currency)
        reply |= {"pnl": money(result.pnl), "pnl_r": figure(result.pnl_r), "currency": currency}
    elif trade.fills:
        held = settle(trade.fills, None).steps[-1].held
        reply |= {"entry_price": money(trade.entry_price), "still_held": money(held)}
        if trade.realised_pnl is not None:
            reply |= {"realised_pnl": money(trade.realised_pnl), "currency": currency}
    if not changes:
        note = "Already recorded. If this is another trade just like it, give its own trade_id or timestamp."
        return reply | {"committed": False, "commit": None, "note": note}
    if doubt:
        reply["note"] = f"{doubt} The pnl was kept as the broker's; correct it if it is a slip."
    elif old is None and (other := find_duplicate.still_open(ctx, trade)):
        reply["note"] = f"{other} is still open in {trade.symbol}. If this closed it, undo, and use that trade_id."
    return reply | ctx.commit(subject(old, trade, currency, ctx.zone), changes).reply()
