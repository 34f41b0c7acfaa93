"""What one test finds, and the exact tail chances that it rests on."""

from math import exp, lgamma, log, log1p, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.engine.arrays import Array


class Evidence(NamedTuple):
    """`p_value` bounds the chance that a fair deal strays so far, in any of the ways tested.

    `finding` sets what strayed farthest beside what was expected, however far that is.
    """

    p_value: float | None
    finding: str


class NotRun(NamedTuple):
    reason: str


def _upper_tail(hits: int, trials: int, chance: float) -> float:
    """Of the binomial distribution: a sum of terms, which shrink away from the mean."""
    if hits <= 0 or chance >= 1 or chance <= 0 or hits > trials:
        return float(hits <= 0 or (chance >= 1 and hits <= trials))
    if hits < trials * chance:
        return 1 - _upper_tail(trials - hits + 1, trials, 1 - chance)
    ways = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1)
    first = exp(ways + hits * log(chance) + (trials - hits) * log1p(-chance))
    more = np.arange(hits, min(trials, hits + 50 + int(10 * sqrt(trials * chance * (1 - chance)))))
    return first * float(1 + np.cumprod((trials - more) / (more + 1) * chance / (1 - chance)).sum())


def at_least(hits: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Array:
    cases = np.broadcast(hits, trials, chance)
    return np.reshape([_upper_tail(int(k), int(n), float(p)) for k, n, p in cases], cases.shape)


def at_most(hits: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Array:
    return at_least(np.subtract(trials, hits), trials, np.subtract(1, chance))


def strangest_count(hits: Array, trials: ArrayLike, chances: ArrayLike) -> tuple[int, float]:
    """The place of the count that strays farthest, and a p-value for them all, by Bonferroni."""
    tails = np.minimum(at_least(hits, trials, chances), at_most(hits, trials, chances)).ravel()
    # Where tails are too small for a double, the gap in standard errors tells them apart.
    mean = np.multiply(trials, chances)
    gaps = (abs(hits - mean) / np.sqrt(mean * np.subtract(1, chances) + 1)).ravel()
    place = int(np.lexsort((-gaps, tails))[0])
    return place, min(1.0, 2 * len(tails) * float(tails[place]))


def seen(hits: int, trials: int, chance: float, what: str) -> str:
    mean = trials * chance
    expected = f"{mean:,.0f}" if mean >= 10 else f"{mean:.2g}"
    return f"{hits:,} of {trials:,} {what}, where about {expected} are expected"
