"""The sizing exam on other traders: other payoffs, other places for the edge, untidy and short records.

    python benchmarks/other_worlds.py [--seed N] [--journals N] [family ...]

These have no goals. Each line shows the share of the edge captured, with and without memory.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import numpy as np
from judgment import Call, Subject, journal_of, sizing
from worlds import LEVELS, Payoff, Rng, Row, World, additive, effects, total

Family = Callable[[Rng], World]


def rare_winners(rng: Rng, mean: float) -> float:
    """About one trade in seven wins, 6R on average."""
    return float(6 * rng.lognormal(-0.18, 0.6)) if rng.random() < (mean + 1) / 7 else -float(rng.gamma(50, 1 / 50))


def rare_disasters(rng: Rng, mean: float) -> float:
    """Most trades win about 0.6R. Losses average 3R, and some are several times that."""
    return float(rng.gamma(9, 0.6 / 9)) if rng.random() < (mean + 3) / 3.6 else -float(3 * rng.lognormal(-0.32, 0.8))


def longer_runs(rng: Rng, mean: float) -> float:
    """The win rate never changes: the edge is in how far winners run."""
    return float(rng.exponential((mean + 0.9) / 0.4)) if rng.random() < 0.4 else -1.5


def paying(payoff: Payoff, scale: float = 1, most: float = np.inf) -> Family:
    def family(rng: Rng) -> World:
        edge = additive(rng).edge
        return World(lambda setup, t: min(scale * edge(setup, t), most), payoff)

    return family


def symbol_and_side(rng: Rng) -> World:
    return World(total(effects(rng, 0.3, "symbol"), effects(rng, 0.2, "direction")))


def side_by_regime(rng: Rng) -> World:
    return World(total(effects(rng, 0.35, "direction", "regime"), effects(rng, 0.1, "symbol")))


def one_niche(rng: Rng) -> World:
    niche = rng.choice(LEVELS["symbol"]), rng.choice(LEVELS["session"])
    return World(lambda setup, _: 0.8 if (setup["symbol"], setup["session"]) == niche else -0.1)


def band_edges(rng: Rng) -> World:
    sign = rng.choice([-1, 1])
    return World(total(lambda s, _: sign * (0.45 - 1.8 * abs(s["bollinger_position"] - 0.5))))


def overbought(rng: Rng) -> World:
    return World(total(lambda s, _: -0.5 if s["rsi"] > 62 else 0.2, effects(rng, 0.1, "session")))


def slope_by_strategy(rng: Rng) -> World:
    slopes = dict(zip(LEVELS["strategy"], rng.permutation([-0.025, 0, 0.025]), strict=True))
    return World(total(lambda s, _: slopes[s["strategy"]] * (s["rsi"] - 50)))


def slow_rotation(rng: Rng) -> World:
    then, now = effects(rng, 0.35, "symbol"), effects(rng, 0.35, "symbol")
    return World(total(lambda s, t: (1 - t) * then(s, t) + t * now(s, t)))


def late_break(rng: Rng) -> World:
    broken = rng.choice(LEVELS["strategy"])
    return World(lambda s, t: (0.45 if t < 0.72 else -0.5) if s["strategy"] == broken else 0.15)


def no_stops(trades: list[Row]) -> list[Row]:
    return [{name: trade[name] for name in trade if name not in ("stop_price", "pnl_r")} for trade in trades]


def in_tickets(trades: list[Row]) -> list[Row]:
    """Each position as one to four tickets, seconds apart."""
    tickets = []
    for nth, trade in enumerate(trades):
        count = 1 + nth % 4
        part = {name: trade[name] / count for name in ("quantity", "pnl")}
        for n in range(count):
            tickets.append(
                trade | part | {"id": f"{trade['id']}-{n}", "opened": trade["opened"] + timedelta(seconds=n)}
            )
    return tickets


def recorded(change: Callable[[list[Row]], list[Row]]) -> Subject:
    return lambda trades: journal_of(change(trades))


@contextmanager
def with_moods(trades: list[Row]) -> Iterator[Call]:
    """What the exam calls the regime is a property of the trader's own."""
    with journal_of([{"mood" if name == "regime" else name: t[name] for name in t} for t in trades]) as call:
        yield lambda name, context_regime, **rest: call(name, properties={"mood": context_regime}, **rest)


PLACES = (
    symbol_and_side,
    side_by_regime,
    one_niche,
    band_edges,
    overbought,
    slope_by_strategy,
    slow_rotation,
    late_break,
)
TRADERS: dict[str, tuple[Family, Subject]] = {
    "rare_winners": (paying(rare_winners), journal_of),
    "rare_disasters": (paying(rare_disasters, 0.6, 0.5), journal_of),
    "longer_runs": (paying(longer_runs), journal_of),
    **{family.__name__: (family, journal_of) for family in PLACES},
    "own_property": (additive, with_moods),
    "no_stops": (additive, recorded(no_stops)),
    "tickets": (additive, recorded(in_tickets)),
    "tickets_no_stops": (additive, recorded(lambda trades: in_tickets(no_stops(trades)))),
    "100_trades": (additive, recorded(lambda trades: trades[-100:])),
    "20_trades": (additive, recorded(lambda trades: trades[-20:])),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(TRADERS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--journals", type=int, default=20, help="journals for each family")
    options = parser.parse_args()
    print(f"{'':20}captured  no memory  error in R  inside 90%  Kelly on losers, %")
    warnings.simplefilter("ignore", RuntimeWarning)  # a family with no losing setups has no mean Kelly on them
    for name in options.families:
        family, subject = TRADERS[name]
        captured, _, *others = sizing(subject, np.random.default_rng(options.seed), options.journals, {name: family})
        figures = [captured.value, captured.low, *(mark.value for mark in others)]
        print(f"{name:17}", *(f"{value:10.2f}" for value in figures), flush=True)


if __name__ == "__main__":
    main()
