"""What one test finds, and the exact tail chances that it rests on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc

from exact_odds.engine.arrays import Array


class Evidence(NamedTuple):
    """`p_value` bounds the chance that a fair deal strays so far, in any of the ways tested.

    `finding` sets what strayed farthest beside what was expected, however far that is.
    """

    p_value: float | None
    finding: str


class NotRun(NamedTuple):
    reason: str


def at_least(hits: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Array:
    """The upper tail of the binomial distribution."""
    k, n = np.asarray(hits, float), np.asarray(trials, float)
    return np.where(k > 0, betainc(np.maximum(k, 1), n - k + 1, np.clip(chance, 0, 1)), 1.0)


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
