"""Bayesian regression on factors and pairs of factors, each shrunk by its own evidence.

A term is one factor or one pair. It is either absent or has effects of one of a few sizes, and the data
weigh these possibilities. Results come in units of their own spread, so no constant here is an R.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..table.labels import Floats, Ints

SIZES = np.array([0.0, 0.05, 0.1, 0.2, 0.4, 0.8])
SIZE_CHANCES = np.array([0.0, 0.22, 0.33, 0.3, 0.12, 0.03])
"""The typical effect of a term that is present, and how likely each is."""
SPREADS, SPREAD_CHANCES = np.array([0.5, 3.0]), np.array([0.8, 0.2])
"""Within a term, a few effects have several times the variance of the rest."""
OVERALL = 0.12
"""The least prior deviation of the overall mean, which is never taken to be absent."""
DOUBT = 3
"""For how many results the noise is presumed to be 1."""
MOST_JOINT_PAIRS = 24
ROUNDS = 3
TINY = 1e-9


class Factor(NamedTuple):
    field: str
    columns: Floats
    """One row for each component: centred, uncorrelated, and scaled as its effect is expected to be."""
    alone: float
    """The chance that it matters, before the data are seen."""
    paired: float
    """Two factors matter together with the product of theirs."""


class Shrunk(NamedTuple):
    kept: Floats
    """The share of each raw estimate that is believed."""
    variance: Floats
    """Of each effect, with the doubt about its term's size."""


def shrink(score: Floats, precision: Floats, starts: Ints, chance: Floats) -> Shrunk:
    """For raw estimates `score / precision`, in terms that begin at `starts` and are present by `chance`."""
    prior = np.multiply.outer(SPREADS, SIZES**2)[..., None]
    gain = 1 + prior * precision
    left = prior / gain
    evidence = 0.5 * (score**2 * left - np.log(gain)) + np.log(SPREAD_CHANCES)[:, None, None]
    peak = evidence.max(axis=0)
    weights = np.exp(evidence - peak)
    total = weights.sum(axis=0)
    chances = SIZE_CHANCES[:, None] * chance
    chances[0] = 1 - chance
    by_size = np.add.reduceat(peak + np.log(total), starts, axis=1) + np.log(chances + TINY)
    by_size = np.exp(by_size - by_size.max(axis=0))
    weights *= np.repeat(by_size / by_size.sum(axis=0), np.diff(starts, append=len(score)), axis=1) / total
    usual = (weights * left).sum(axis=(0, 1))
    return Shrunk(usual * precision, usual + score**2 * (weights * (left - usual) ** 2).sum(axis=(0, 1)))


def prior_variance(chance: float) -> float:
    """Of an effect that no result bears on."""
    return float(chance * (SIZE_CHANCES @ SIZES**2) * (SPREAD_CHANCES @ SPREADS))


class Regression:
    """Factors, and the pairs with most evidence, are fitted together, so that one is not credited with
    another's effect. The other pairs are fitted to what is left over.

    What matters is learned from `tame`, the results with their few extremes pulled in, so that one freak
    cannot be explained away as a term of its own. The effects are then those of the `results` in full.
    """

    def __init__(self, factors: Sequence[Factor], tame: Floats, results: Floats) -> None:
        left, right, starts, chance, self.terms = _candidates(factors)
        rows = [np.ones((1, len(tame))), *(factor.columns for factor in factors)]
        alone = sum(map(len, rows))
        # All the large arrays are parts of one, since getting fresh memory takes longer than the arithmetic.
        whole, spare = np.split(np.empty((2 * alone + MOST_JOINT_PAIRS, len(tame))), [-alone])
        base = np.concatenate(rows, out=whole[:alone])
        squares = np.square(base, out=spare)
        sizes = (squares @ squares.T)[left, right] + TINY
        joint, design, gram, moment = np.arange(len(base)), base, base @ base.T, base @ tame
        prior, noise = np.full(len(left), SIZES[3] ** 2), 1.0
        for step in range(ROUNDS + 1):
            prior[0] = max(prior[0], OVERALL**2)
            covariance = np.linalg.inv(gram / noise + np.diag(1 / prior[joint]))
            mean, own = covariance @ moment / noise, covariance.diagonal()
            if step in (0, ROUNDS):
                rest, free = tame - mean @ design, len(tame) - (1 - own / prior[joint]).sum() + DOUBT
                left_over = (rest @ rest + DOUBT) / free
                products = np.multiply(base, rest, out=spare) @ base.T
                score, precision = products[left, right] / left_over, sizes / left_over
            # What the data say of each joint effect once the others are allowed for, without its own prior.
            score[joint], precision[joint] = mean / own, np.maximum(1 / own - 1 / prior[joint], TINY)
            kept, variance = shrink(score, precision, starts, chance)
            wanted = np.maximum(kept / np.maximum(1 - kept, TINY) / precision, TINY)
            prior = np.sqrt(prior * wanted) if step else wanted
            if step == 0:
                best = len(base) + np.argsort(-kept[len(base) :], kind="stable")[:MOST_JOINT_PAIRS]
                joint, noise = np.concatenate((joint, best)), left_over
                design = whole[: len(joint)]
                for pair, row in zip(best, design[alone:], strict=True):
                    np.multiply(base[left[pair]], base[right[pair]], out=row)
                gram, moment = design @ design.T, design @ tame
        mean = covariance @ (design @ results) / noise
        self.tame_rest: Floats = rest
        self.rest: Floats = results - mean @ design
        """What the joint fit leaves unexplained."""
        self.noise = float((self.rest @ self.rest + DOUBT) / free)
        """Its variance."""
        self._left, self._right, self._starts, self._joint = left, right, starts, joint
        self._covariance = covariance * self.noise / noise
        self._effects, self._doubts = kept * score / precision, variance
        self._effects[joint], self._doubts[joint] = mean, np.maximum(variance[joint] - own, 0)

    def predict(self, point: Floats) -> tuple[Floats, float]:
        """For the factors' components at one setup: each of the `terms`' part of the mean, and its variance."""
        point = np.concatenate(([1.0], point))
        row = point[self._left] * point[self._right]
        joint = row[self._joint]
        variance = joint @ self._covariance @ joint + row**2 @ self._doubts
        return np.add.reduceat(row * self._effects, self._starts), float(variance)


def _candidates(factors: Sequence[Factor]) -> tuple[Ints, Ints, Ints, Floats, list[tuple[str, ...]]]:
    """Each candidate is a product of two components, of which the first of all is the constant. They come
    term by term: the constant, each factor, the pairs. Also gives each term's start, chance and fields."""
    owner = np.repeat(np.arange(len(factors) + 1), [1, *(len(factor.columns) for factor in factors)])
    paired, fields = np.array([0, *(f.paired for f in factors)]), np.array(["", *(f.field for f in factors)])
    chances = np.triu(np.outer(paired, paired) * (fields[:, None] != fields))
    chances[0] = [1, *(factor.alone for factor in factors)]
    left, right = np.nonzero(chances[np.ix_(owner, owner)])
    term = owner[left] * len(chances) + owner[right]
    order = np.argsort(term, kind="stable")
    terms, starts = np.unique(term[order], return_index=True)
    names = [tuple(filter(None, pair)) for pair in fields[np.column_stack(np.divmod(terms, len(chances)))].tolist()]
    return left[order], right[order], starts, chances.ravel()[terms], names
