"""The band in which the net of many flat bets falls, between percentiles of its true distribution.

The distribution of a sum is the inverse Fourier transform of a power of one coup's transform. That
is quick for any number of coups, and each source of error has a bound.
"""

from fractions import Fraction
from functools import cache
from math import ceil, floor, log, sqrt

import numpy as np

from exact_odds.bets.settlement import Payoff
from exact_odds.enclosed import Enclosed
from exact_odds.numeric import Array
from exact_odds.sessions.play import common_unit
from exact_odds.sessions.tails import likely_sums

_GridSum = tuple[Enclosed, Fraction, Array]  # the first point, the step, the cumulative chances
_MOST_CELLS = 2**20

# A transform of 2^20 doubles errs by under 2e-14 in each term (Higham, Accuracy and Stability of
# Numerical Algorithms, chapter 24). The power multiplies that by the coups, and summing the chances
# by under 20.
_ROUNDOFF_PER_COUP = 1e-12


def band_of(payoff: Payoff, coups: int, tail: Fraction) -> tuple[Enclosed, Enclosed] | None:
    """Find the percentiles at `tail` and 1 - `tail` of the net of so many flat bets.

    The answer is None if rounding could hide so small a tail.
    """
    neglected = float(tail) * 1e-5
    doubt = 4 * neglected + (coups + 1_000) * _ROUNDOFF_PER_COUP
    if doubt >= tail / 2:
        return None

    @cache
    def capped_sum(cap: Fraction) -> _GridSum:
        return _sum_on_a_grid(payoff.map(lambda net: min(net, cap)), coups, neglected)

    def percentile(level: Fraction) -> Enclosed:
        start, step, cumulative = capped_sum(_cap(payoff, coups, level))
        low, high = np.searchsorted(cumulative, [level - doubt, level + doubt]).tolist()
        return start + Enclosed(low + high, high - low) * (step / 2)

    return percentile(tail), percentile(1 - tail)


def _cap(payoff: Payoff, coups: int, level: Fraction) -> Fraction:
    """Find a win so large that any sum which includes it is above the percentile at `level`.

    Cutting larger wins down to it keeps the percentile, and spares a rare jackpot's vast range.
    """
    nets, seldom = sorted(payoff.weights), (1 - level) / 2
    greatest, rare_ways = nets[-1], payoff.weights[nets[-1]]
    while coups * rare_ways <= seldom * payoff.total:
        nets.pop()
        rare_ways += payoff.weights[nets[-1]]
    ordinary = payoff.map(lambda net: min(net, nets[-1]))
    # By Cantelli's inequality, a sum with no rare win is seldom above this.
    above = coups * ordinary.mean + ceil(sqrt(coups * ordinary.variance / seldom))
    return min(greatest, nets[0] + floor(above - coups * nets[0]) + 1)


def _sum_on_a_grid(payoff: Payoff, coups: int, neglected: float) -> _GridSum:
    """Find the distribution of the net of so many coups, with each coup's net moved to a grid."""
    usual = max(payoff.weights, key=payoff.weights.__getitem__)
    step = _grid_step(payoff.map(lambda net: net - usual), coups, neglected)
    on_grid = payoff.map(lambda net: Fraction(round((net - usual) / step)))
    first, cumulative = _cumulative_chances(on_grid, coups, neglected)
    # By Bernstein's inequality, what the grid leaves out adds up to near its mean.
    rest = payoff.map(lambda net: net - step * round((net - usual) / step))
    odds = -log(neglected)
    spread = sqrt(2 * coups * rest.variance * odds) + step * odds if rest.variance else 0
    return Enclosed(step * first + coups * rest.mean, Fraction(spread)), step, cumulative


def _grid_step(payoff: Payoff, coups: int, neglected: float) -> Fraction:
    """Choose the grid's spacing: the nets' common unit, or a coarser one if that is too fine."""
    unit = common_unit(payoff.weights)
    low, high = likely_sums(payoff.weights, coups, neglected)
    finest = Fraction(high - low) / _MOST_CELLS
    if finest <= unit:
        return unit
    return Fraction(ceil(finest)) if finest > 1 else Fraction(1, floor(1 / finest))


def _cumulative_chances(payoff: Payoff, coups: int, neglected: float) -> tuple[int, Array]:
    """Find the lowest likely sum of whole nets, and the cumulative chances from there up."""
    low, high = likely_sums(payoff.weights, coups, neglected)
    first = floor(low)
    size = 2 ** (ceil(high) - first + 1).bit_length()
    chances = np.zeros(size)
    for net, chance in payoff:
        chances[int(net) % size] += float(chance)
    transform = np.fft.rfft(chances)
    lasting = np.abs(transform) > 1e-30 ** (1 / coups)  # the power of any other term is nothing
    powers = np.zeros_like(transform)
    powers[lasting] = transform[lasting] ** coups
    return first, np.roll(np.fft.irfft(powers, size), -first).cumsum()
