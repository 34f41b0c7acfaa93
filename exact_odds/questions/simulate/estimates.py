"""Estimates and standard errors, with a shoe as one observation."""

from dataclasses import dataclass
from math import fsum, sqrt

import numpy as np

from exact_odds.engine.arrays import Array

SHOES, COUPS, PLACED, GAIN, SHOES_BET_ON = range(5)
# A few shoes hold most of the gain. A small sample lacks them, and so understates its error.
LEAST_SHOES = 100


@dataclass(frozen=True)
class Estimate:
    """A simulated figure. Either part is None if too little was observed."""

    estimate: float | None
    standard_error: float | None


def moments(coups: Array, bets: Array, gain: Array) -> Array:
    """Sums over shoes of the products of each two columns. Those of chunks add up."""
    columns = (np.ones(len(coups)), coups, bets, gain, bets > 0)
    return np.array([[fsum((one * other).tolist()) for one in columns] for other in columns])


def ratio(sums: Array, top: int, bottom: int, scale: int = 1) -> Estimate:
    """The ratio of two totals, with its standard error by the delta method."""
    shoes, total = float(sums[SHOES, SHOES]), float(sums[SHOES, bottom])
    if not total:
        return Estimate(None, None)
    value = float(sums[SHOES, top]) / total
    if sums[SHOES, SHOES if top == COUPS else SHOES_BET_ON] < LEAST_SHOES:
        return Estimate(scale * value, None)
    scatter = sums[top, top] - 2 * value * sums[top, bottom] + value**2 * sums[bottom, bottom]
    error = scale * sqrt(max(scatter, 0) * shoes / (shoes - 1)) / total
    return Estimate(scale * value, error)
