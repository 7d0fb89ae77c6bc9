"""An account's `fee_per_contract`, for the trades whose file had no fees. It is never written on their pages."""

from dataclasses import replace

from ..instruments.instrument import Instrument
from ..row import Row
from ..steps import Step

CENT = 0.011
FEWEST_UNITS = 1000
"""A quantity of a currency that is this large is not in lots."""


def charged(row: Row, fee: float) -> Row:
    """Net of `fee` for each contract and side. Each exit bears both sides of what it closes."""
    if not row.quantity or not _lacks_fees(row):
        return row
    steps = row.steps and [_charged_step(step, fee) for step in row.steps]
    if row.status != "closed":
        realised, sold = row.properties.get("realised_pnl"), _sold(row, with_costs=False)
        net = {"realised_pnl": round(realised - 2 * fee * sold, 8)} if isinstance(realised, float) else {}
        return replace(row, steps=steps, properties=row.properties | net)
    if row.pnl is None or not (fees := round(2 * fee * (row.quantity - _sold(row, with_costs=True)), 8)):
        return row
    pnl = round(row.pnl - fees, 8)
    pnl_r = round(pnl / row.risk, 3) if row.risk else row.pnl_r
    return replace(row, fees=(row.fees or 0) + fees, pnl=pnl, pnl_r=pnl_r, won=1 if pnl > 0 else 0, steps=steps)


def is_by_contract(traded: Instrument) -> bool:
    """Shares, coins and units of a currency are not. A share's ticker with a multiplier of 100 is an option on it."""
    if traded.future or traded.option or traded.is_index:
        return True
    if traded.listed or traded.point_value is None:
        return not traded.is_share
    return traded.point_value > 1 or (traded.kind == "coin" and traded.point_value != 1)


def _counts_contracts(row: Row) -> bool:
    in_units = row.instrument.kind == "forex" and (row.quantity or 0) >= FEWEST_UNITS
    return is_by_contract(row.instrument) and not in_units


def _lacks_fees(row: Row) -> bool:
    """Platforms write 0 where they do not know. A result that was told is net, unless the prices give it."""
    if not _counts_contracts(row):
        return False
    if not row.imported and _sold(row, with_costs=True):
        return True  # the other exits do
    if row.fees:
        return False
    if row.imported or row.status != "closed":
        return row.imported or row.fees is None
    if row.fees is not None or row.entry_price is None or row.exit_price is None or not row.multiplier:
        return False
    move = (row.exit_price - row.entry_price) * (-1 if row.direction == "short" else 1)
    return abs(move * (row.quantity or 0) * row.multiplier - (row.pnl or 0)) < CENT


def _sold(row: Row, *, with_costs: bool) -> float:
    """In the exits whose costs were told, or in the others."""
    return -sum(step.change for step in row.steps or () if step.change < 0 and step.has_costs == with_costs)


def _charged_step(step: Step, fee: float) -> Step:
    if step.change >= 0 or step.made is None or step.has_costs:
        return step
    cost = round(-2 * fee * step.change, 8)
    return step._replace(made=round(step.made - cost, 8), cost=cost)
