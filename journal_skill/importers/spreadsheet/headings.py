"""What the columns of somebody's own sheet hold, from their headings and their cells."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ...model.fill import Side
from ...model.trade import PROPERTIES, PROSE
from ..parsing import cells
from ..parsing.table import Table

HEADINGS = {
    "id": "id tradeid memoryid ticket fillid executionid execid dealid positionid tradenumber tradeno order orderid "
    "orderno ordernumber ticketno",
    "symbol": "symbol ticker tickersymbol instrument pair currencypair asset market contract stock security underlying "
    "coin item product scrip tradingsymbol stocksymbol contractname "
    "símbolo simbolo symbole ativo activo",
    "direction": "direction side longshort buysell ls bs action tradetype transactiontype type position transaction "
    "ordertype dir marketpos buyorsell longorshort dirección richtung tipo sens",
    "opened": "opened entrydatetime opendatetime entrytime opentime entrydate opendate dateopened timeopened openedat "
    "enteredat entered openingtime openingdate entrytimestamp datein timein dateofentry entry open",
    "closed": "closed exitdatetime closedatetime exittime closetime exitdate closedate dateclosed timeclosed closedat "
    "exitedat exited closingtime closingdate exittimestamp dateout timeout dateofexit exit close",
    "time": "time datetime timestamp date tradedate tradetime executiontime executedat filltime filledtime exectime "
    "orderexecutiontime transactiondate transactiontime executiondate activitydate fecha datum data",
    "entry_price": "entryprice entry avgentry avgentryprice averageentry averageentryprice openprice openingprice "
    "priceopen pricein entrylevel open entrada einstieg",
    "exit_price": "exitprice exit avgexit avgexitprice averageexit averageexitprice closeprice closingprice priceclose "
    "priceout exitlevel close salida ausstieg",
    "price": "fillprice filledprice avgfillprice executionprice execprice tradeprice price avgprice averageprice "
    "pricepershare priceshare unitprice rate precio preis kurs prix preço",
    "buy_price": "buyprice purchaseprice boughtat avgbuyprice buy",
    "sell_price": "sellprice saleprice soldat avgsellprice sellingprice sell",
    "buy_time": "buydate buytime datebought purchasedate dateacquired",
    "sell_time": "selldate selltime datesold saledate",
    "quantity": "filledqty filledquantity fillqty qtyfilled quantity qty quantityno shares lots lotsize lot "
    "contracts units size positionsize sizequantity volume vol "
    "closedtotalvol noofshares numberofshares tradesize cantidad menge anzahl stück quantité quantidade amount",
    "stop_price": "stopprice initialstop stop stoploss sl stoplossprice slprice",
    "target_price": "targetprice target takeprofit tp profittarget tpprice",
    "strike": "strike strikeprice",
    "expiry": "expiry expiration expirydate expirationdate expdate exp",
    "multiplier": "multiplier pointvalue contractsize contractmultiplier",
    "net": "netpnl netpl netprofit netprofitloss netresult pnlnet plnet netgainloss netreturn netrealizedpnl net",
    "pnl": "pnl pl pandl profitloss profitandloss realizedpnl realisedpnl realizedpl realisedpl realizedprofit "
    "realisedprofit closedpnl closedpl totalpnl totalpl tradepnl tradepl profit gainloss gain result return "
    "resultado beneficio gewinn ergebnis",
    "gross": "grosspnl grosspl grossprofit grossprofitloss gross",
    "pnl_r": "pnlr r rmultiple resultr realizedr realisedr plr",
    "fees": "fees fee commission commissions comm comms commissionfees commissionsfees feescommissions totalfees "
    "charges chargesswap brokerage costs tax taxes entryfee exitfee secfee regfees exchangefees tradingfee "
    "transactionfee comisión gebühren gebühr frais",
    "swap": "swap swaps rollover funding financing",
    "fee_currency": "feecurrency feeasset feecoin feeccy commissionasset commissioncurrency",
    "fee_per_unit": "",
    "cash": "",
    "value": "",
    "currency": "currency ccy währung moneda",
    "status": "status state tradestatus",
    "outcome": "outcome winloss wl winlose wonlost result status",
    "effect": "openclose poseffect positioneffect effect",
    "strategy": "strategy strategyname setup playbook system estrategia strategie",
    "account": "account accountname accountid accountdisplayname accountnumber accountno acct",
    "regime": "regime contextregime marketregime",
    "atr_d1": "atrd1 contextatrd1",
    "tags": "tags tag labels",
    "context": "context marketcontext",
    "reasoning": "reasoning reason rationale entryreason reasonforentry",
    "reflection": "reflection lesson lessons lessonslearned review notes note comments comment remarks",
    **{name: cells.key(name) for name in ("agent", "confidence", "session", "rsi", "bollinger_position")},
    **{name: name for name in ("volatility", "mae", "mfe", "thesis")},
}
"""For each thing that a column can hold, its headings, best first. One with none must be named by the user."""

RANKED = sorted(
    (rank, order, heading, role)
    for order, (role, headings) in enumerate(HEADINGS.items())
    for rank, heading in enumerate(headings.split())
)
OF_ORDERS = {"filled": "quantity", "executed": "quantity", "avgprice": "price", "averageprice": "price"}
"""In a list of orders, these say what happened, and Price and Quantity only what was asked for."""
KNOWN = {heading for _, _, heading, _ in RANKED}
TIMES = {"opened", "closed", "time", "buy_time", "sell_time"}
PRICES = ("entry_price", "exit_price", "price", "buy_price", "sell_price")
OPTIONAL_NUMBERS = {"confidence", "atr_d1", "rsi", "bollinger_position", "volatility", "mae", "mfe", "pnl_r"}
OPTIONAL_NUMBERS |= {"stop_price", "target_price"}
SEVERAL = {"fees", "swap", "reflection", *TIMES}
"""Fees add up, notes follow each other, and a date joins its time of day."""
VAGUE = {"entry", "exit", "open", "close", "result", "return", "status", "state", "type", "position", "action",
         "transaction", "ordertype", "tradetype", "amount", "data", "closed", "opened", "net", "rate", "buy",
         "sell", "dir"}  # fmt: skip
"""Headings that only their cells can explain."""
SIDES: dict[Side, re.Pattern[str]] = {
    "buy": re.compile(r"\b(buy|bought|bot|long|b|l|bto|btc|bc|cover|compra|kauf|achat)\b|^\+?1$"),
    "sell": re.compile(r"\b(sell|sold|sld|short|s|ss|sto|stc|venta|venda|verkauf|vente)\b|^-1$"),
}
UNFILLED = re.compile(r"cancel|reject|expired$|pending|planned|missed|working", re.IGNORECASE)
REMOVAL = re.compile(r"expir|assign|exercise", re.IGNORECASE)
SERIAL_DAY = re.compile(r"4\d{4}([.,]\d+)?")
"""A date from 2009 to 2036 that has lost its format in a spreadsheet program."""
STATUS = re.compile(r"open|close|hold|active|filled|executed|complete|done", re.IGNORECASE)
FEE = re.compile(r"fees?$|^fees|commission|stampduty")
NO_FEE = re.compile(r"rate|pct|per|cum|running|after|before|net|incl|excl|pnl|profit|coffee|^pl")
MONEY = re.compile(r"[$€£₹¥]|(?<![A-Za-z])(USD[TC]?|EUR|GBP|INR|JPY|CAD|AUD|CHF|Rs)(?![A-Za-z])")
CLOCK_ONLY = re.compile(r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?( [A-Z]{2,4})?")
NO_SIDE = "which is no side. Write buy, sell, long or short. For a split, restate the earlier rows and remove it"
IGNORED = ("", "ignore")

Roles = dict[str, list[int]]


def key(heading: str) -> str:
    """As `cells.key`, but P/L and P/L % differ."""
    return cells.key(cells.line(heading[:200]).replace("%", "pct"))


def bare(heading: str) -> str:
    """`Net P/L (USD)` gives `netpl`. A result in percent, pips or R is not money, and keeps its unit."""
    heading = cells.line(heading[:200]).replace("%", " pct").replace("#", " no")
    if re.search(r"(?i)\b(pct|pips?|points?|pts|ticks?|r)\b", heading) or cells.key(heading) in KNOWN:
        return cells.key(heading)
    return cells.key(re.sub(r"[(\[].*|(?i:(in |\b|_)(USDT?|EUR|GBP|INR|JPY|CAD|AUD|CHF))\s*$", "", heading))


@lru_cache(256)
def side(text: str) -> Side | None:
    """`Sell short` is a sale, and so are `Close long` and `Long > Short`."""
    words = cells.line(text[:200]).lower().replace("_", " ").rpartition(">")[2]
    found = sorted((match.start(), name) for name, pattern in SIDES.items() if (match := pattern.search(words)))
    if found and re.match(r"(close|exit) +(long|short)", words):
        return "sell" if found[0][1] == "buy" else "buy"
    return found[0][1] if found else None


def is_side(text: str) -> bool:
    """Whether it may stand in a column of sides."""
    return cells.is_blank(text) or text.lower() == "hold" or bool(side(text) or REMOVAL.search(text))


def is_money(text: str) -> bool:
    """Whether a heading or a cell names a currency."""
    return bool(MONEY.search(text.replace("_usd", " USD")))


def score(headings: Sequence[str], given: Mapping[str, str]) -> int:
    """How much a row looks like a header."""
    named = {cells.key(name) for pair in given.items() for name in pair}
    return len({name for name in map(bare, headings[:500]) if name in KNOWN or (name and name in named)})


def roles(table: Table, chosen: dict[int, str]) -> tuple[Roles, dict[int, str]]:
    """The columns that hold each known thing, and the property that each other column becomes."""
    found: Roles = {}
    for at, name in chosen.items():
        if name in HEADINGS:
            found.setdefault(name, []).append(at)
    fixed = set(found)
    free: dict[str, list[int]] = {}
    for at, heading in enumerate(table.header.cells):
        if at not in chosen:
            free.setdefault(bare(heading), []).append(at)
    _by_heading(table, found, free, fixed)
    _all_fees(table, found, free)
    _twice_headed(table, found, free, chosen)
    return found, _own(table, free, chosen)


def _by_heading(table: Table, found: Roles, free: dict[str, list[int]], fixed: set[str]) -> None:
    """The best heading for each thing first. The user's mapping has settled those that are `fixed`, but fees still add
    up, and a time of day still joins its date."""
    orders = OF_ORDERS if any(text.lower() == "filled" for text in table.texts("status")) else {}
    for heading, role in (*orders.items(), *(ranked[2:] for ranked in RANKED)):
        for at in list(free.get(heading, ())):
            joins = role == "fees" or (role in TIMES and any(map(CLOCK_ONLY.fullmatch, table.texts(at)[:20])))
            open_to = role not in found or (role in SEVERAL and (role not in fixed or joins))
            if role == "quantity" and is_money(table.header.cell(at)):
                continue
            if open_to and _holds(role, heading, table.texts(at)):
                found.setdefault(role, []).append(at)
                free[heading].remove(at)


def _twice_headed(table: Table, found: Roles, free: dict[str, list[int]], chosen: dict[int, str]) -> None:
    """As pasted from a terminal, the first Price and Time are the entry's, and the second the exit's."""
    for role, first, second in (("price", "entry_price", "exit_price"), ("time", "opened", "closed")):
        twice = [at for at, heading in enumerate(table.header.cells) if bare(heading) == role and at not in chosen]
        if len(twice) == 2 and not found.keys() & {first, second}:
            found.pop(role, None)
            free[role], found[first], found[second] = [], twice[:1], twice[1:]


def _own(table: Table, free: dict[str, list[int]], chosen: dict[int, str]) -> dict[int, str]:
    own = {at: name for at, name in chosen.items() if name not in HEADINGS and name not in IGNORED}
    width = max(len(row.cells) for row in (table.header, *table.rows))
    for at in sorted([*(at for ats in free.values() for at in ats), *range(len(table.header.cells), width)]):
        if any(table.texts(at)):
            own[at] = property_name(table.header.cell(at) or f"column {at + 1}", set(own.values()))
    return own


def _all_fees(table: Table, found: Roles, free: dict[str, list[int]]) -> None:
    """Fees go by many names. Where a column is their total, the others are only its parts."""
    for heading, ats in free.items():
        if FEE.search(heading) and not NO_FEE.search(heading):
            for at in [at for at in ats if _holds("fees", "amount", table.texts(at))]:
                found.setdefault("fees", []).append(at)
                ats.remove(at)
    if totals := [at for at in found.get("fees", ()) if "total" in bare(table.header.cell(at))][:1]:
        free["fees"] = [at for at in found["fees"] if at not in totals]
        found["fees"] = totals


def property_name(heading: str, taken: set[str]) -> str:
    """A name that is free: it must not pass for a property that has a meaning to the tools."""
    name = re.sub(r"[\W_]+", "_", heading[:60].lower().replace("%", " pct")).strip("_") or "number"
    name = f"sheet_{name}" if name in {*PROPERTIES, "type", "title", "position", *PROSE} else name
    return next(n for n in (name, *(f"{name}_{count}" for count in range(2, len(taken) + 3))) if n not in taken)


def _holds(role: str, heading: str, texts: list[str]) -> bool:
    """A plain heading is believed, so that a slip in one of its cells is named and not passed over."""
    if _has_another_unit(role, texts):
        return False
    if heading not in VAGUE and role not in OPTIONAL_NUMBERS and role != "direction":
        return True
    filled = [text for text in texts[:200] if not cells.is_blank(text)]
    if not filled:
        return heading in (role, "exit", "close") and (role not in TIMES or heading == role)
    if heading in ("opened", "closed") and all(SERIAL_DAY.fullmatch(text) for text in filled):
        return True
    return 2 * sum(_fits(role, text) for text in filled) > len(filled) or heading in ("direction", "side")


def _has_another_unit(role: str, texts: list[str]) -> bool:
    """A size is not money, and a result is not a percentage or a multiple of the risk."""
    if role == "quantity":
        return bool(re.search("[$€£₹]", "".join(texts)))
    filled = list(filter(None, texts[:200])) if role in ("net", "pnl", "gross") else []
    return 2 * sum(bool(re.search(r"\d ?[%R]\)?$", text)) for text in filled) > len(filled)


def _fits(role: str, text: str) -> bool:
    if role == "direction":
        return bool(side(text) or REMOVAL.search(text))
    if role == "status":
        return bool(STATUS.match(text) or UNFILLED.match(text))
    try:
        cells.number(text)
        numeric = not text.endswith(("%", "R")) or role in OPTIONAL_NUMBERS
    except ValueError:
        numeric = False
    if role in TIMES:
        return not numeric and bool(re.search(r"\d[-/.: ]+\w", text))
    return not numeric and not text[:1].isdigit() if role == "outcome" else numeric
