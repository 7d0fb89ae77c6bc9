"""Setting what the trader believed beside what followed."""

from datetime import date
from typing import Annotated, NotRequired, TypedDict, cast

from ...analytics.table.trades import Trades
from ...model.words import shortened
from ...store import paths
from ..arguments import Account, AsOf, Limit, Name, Offset
from ..context import Context
from ..prices.replies import Valued
from ..registry import operation
from ..reports import figures
from ..reports.figures import NoRate, RateUsed
from ..summaries import Notes, fitting, noted
from ..trades import find_thesis
from .thesis_conviction import Meaning
from .thesis_prices import PriceSince
from .thesis_review import Reason, Reviewed, ThesisReview

ROOM_FOR_EACH, ROOM_FOR_LOOKS = 600, 4500
MOST_OPEN, LONGEST_TITLE = 3, 80


class OpenPosition(Valued):
    memory_id: str
    symbol: str
    currency: str


class ShownThesis(TypedDict):
    path: str
    status: str | None
    conviction: str | None
    verdict: str | None
    written: date
    wrong_if: str | None
    trades: int
    """Closed, with a position of several legs once."""
    wins: int
    net: float | None
    open_trades: int
    title: NotRequired[str]
    """Unless its file is so named."""
    symbol: NotRequired[str]
    direction: NotRequired[str]
    first_conviction: NotRequired[str]
    open: NotRequired[list[OpenPosition]]
    """The latest."""
    unlinked_trades: NotRequired[int]
    price: NotRequired[PriceSince]
    needs_a_look: NotRequired[list[Reason]]


class NeedsALook(TypedDict):
    path: str
    reasons: list[Reason]
    why: str
    title: NotRequired[str]


class Extras(TypedDict, total=False):
    next_offset: int
    needs_a_look_total: int
    rates: list[RateUsed]
    no_rate: NoRate


class ThesesReviewed(Extras, Notes):
    theses: list[ShownThesis]
    total: int
    net_currency: str
    needs_a_look: list[NeedsALook]
    conviction: Meaning
    confidence: Meaning


@operation()
def review_theses(
    ctx: Context,
    symbol: Name | None = None,
    status: Annotated[Name | None, "e.g. active"] = None,
    account: Account = None,
    as_of: AsOf = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> ThesesReviewed:
    """Each thesis beside its trades and the price since, those that need a look, and whether conviction and
    confidence have paid. A verdict is the trader's: ask, then edit_page."""
    review = ThesisReview(ctx, account, as_of)
    chosen = [each for each in review.theses if _is_wanted(each, symbol, status)]
    shown = fitting((_shown(ctx, review, each) for each in chosen[offset : offset + limit]), limit * ROOM_FOR_EACH)
    pressing = [_needs_a_look(each) for each in chosen if each.looks]
    listed, extras = fitting(pressing, ROOM_FOR_LOOKS), Extras()
    if offset + len(shown) < len(chosen):
        extras["next_offset"] = offset + len(shown)
    if len(listed) < len(pressing):
        extras["needs_a_look_total"] = len(pressing)
    totals = figures.totals(review.results_of(chosen))
    extras |= cast(Extras, {name: value for name, value in totals.items() if name in ("rates", "no_rate")})
    return {
        "theses": shown,
        "total": len(chosen),
        "net_currency": totals["net_currency"],
        "needs_a_look": listed,
        "conviction": review.conviction(),
        "confidence": review.confidence(),
        **extras,
        **noted(_notes(chosen)),
    }


def _is_wanted(each: Reviewed, symbol: str | None, status: str | None) -> bool:
    thesis = each.life.latest
    about = symbol is None or find_thesis.is_about(each.life.path, thesis.properties, symbol)
    return about and (status is None or status.lower() == thesis.status)


def _shown(ctx: Context, review: ThesisReview, each: Reviewed) -> ShownThesis:
    life, thesis, closed = each.life, each.life.latest, each.results.closed
    shown: ShownThesis = {
        "path": life.path,
        "status": thesis.status,
        "conviction": thesis.conviction,
        "verdict": thesis.verdict,
        "written": life.written.astimezone(ctx.zone).date(),
        "wrong_if": shortened(thesis.wrong_if) or None,
        "trades": len(closed),
        "wins": int(closed.won.sum()),
        "net": each.net,
        "open_trades": len(each.held),
    }
    where_known = {
        "title": _title(each),
        "symbol": thesis.symbol,
        "direction": thesis.direction,
        "first_conviction": life.first_conviction if life.first_conviction != thesis.conviction else None,
        "open": _open(review, each.held[-MOST_OPEN:]),
        "unlinked_trades": each.unlinked,
        "price": each.prices.since_written(),
        "needs_a_look": each.reasons,
    }
    return cast(ShownThesis, shown | {name: value for name, value in where_known.items() if value})


def _open(review: ThesisReview, held: Trades) -> list[OpenPosition]:
    return [
        {"memory_id": row.id, "symbol": row.symbol, "currency": row.currency, **value}
        for row, value in zip(held.rows(), review.valued(held), strict=True)
    ]


def _needs_a_look(each: Reviewed) -> NeedsALook:
    look: NeedsALook = {"path": each.life.path, "reasons": each.reasons, "why": each.why}
    if title := _title(each):
        look["title"] = title
    return look


def _title(each: Reviewed) -> str | None:
    title = each.life.latest.title
    return shortened(title, LONGEST_TITLE) if title and not each.life.path.endswith(f"/{title}.md") else None


def _notes(chosen: list[Reviewed]) -> list[str]:
    notes = []
    if unchecked := [each.life.path for each in chosen if not each.life.latest.ended and each.prices.unchecked()]:
        notes.append(f"No bars since, so levels were not checked: {paths.listed(unchecked)}. import_prices adds bars.")
    if any(each.unlinked for each in chosen):
        notes.append(
            "unlinked_trades link to no thesis, and count for the one that was live for their symbol at entry."
        )
    return notes
