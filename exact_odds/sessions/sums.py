"""Finds the tail chances of a sum of independent nets whose bets differ from coup to coup.

A few are listed exactly. Otherwise the characteristic function is inverted on the lattice, at the
few frequencies where it can matter: its size is at most exp(-Q), for a sum of cosines Q that one
FFT evaluates everywhere. If those are too many, nets are rounded both ways to a coarser lattice.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil, comb, exp, floor, log, pi, prod, sqrt

import numpy as np

from exact_odds.bets.settlement import Payoff
from exact_odds.enclosed import Enclosed
from exact_odds.errors import LimitError
from exact_odds.numeric import Array
from exact_odds.sessions.blocks import LOOSEST
from exact_odds.sessions.play import common_unit
from exact_odds.sessions.tails import highest_likely

Groups = Sequence[tuple[Payoff, int]]  # each with its number of coups
Tails = tuple[Enclosed, Enclosed]  # the chance of a net or more, and of that net or less

_MOST_LISTED, _MOST_COUPS_LISTED = 200_000, 40
_OUTSIDE = 1e-16  # the chance, on each side, of a sum beyond the window
_MOST_PLACES, _MOST_GRID = 2**31, 2**23
_MOST_TERMS = 60_000_000  # frequencies times nets: about four seconds
_TERMS_AT_ONCE = 1_000_000
_CUTOFFS = (36, 24, 16, 12)  # of Q, past which a frequency is left to the bound


def tails(groups: Groups, net: Fraction) -> Tails:
    """Find the chances that these coups net `net` or more in all, and `net` or less."""
    least, most = (sum(n * pick(payoff.weights) for payoff, n in groups) for pick in (min, max))
    if not least <= net <= most:
        return Enclosed(net < least), Enclosed(net > most)
    at_least, at_most = _tails_within(groups, net)
    return Enclosed(1) if net == least else at_least, Enclosed(1) if net == most else at_most


def _tails_within(groups: Groups, net: Fraction) -> Tails:
    sums = (comb(n + len(payoff.weights) - 1, n) for payoff, n in groups)  # at most, by group
    if sum(coups for _, coups in groups) <= _MOST_COUPS_LISTED and prod(sums) <= _MOST_LISTED:
        return _listed(groups, net)
    unit = common_unit([amount for payoff, _ in groups for amount in payoff.weights])
    if on_lattice := _Lattice(groups, unit, floor).tails(net):
        return on_lattice
    while True:
        unit *= 3
        high = _Lattice(groups, unit, ceil).tails(net)
        if high and (low := _Lattice(groups, unit, floor).tails(net)):
            return _between(low[0], high[0]), _between(high[1], low[1])


def _listed(groups: Groups, net: Fraction) -> Tails:
    whole = Payoff([(Fraction(0), 1)])
    for payoff, coups in groups:
        for _ in range(coups):
            whole += payoff
    at_least = whole.chance(lambda total: total >= net)
    return Enclosed(at_least), Enclosed(whole.chance(lambda total: total <= net))


def _between(low: Enclosed, high: Enclosed) -> Enclosed:
    if high.high - low.low > 2 * LOOSEST:
        raise LimitError(
            "these stakes are too varied to compute the chance to within 0.1%. Round them."
        )
    return Enclosed((low.low + high.high) / 2, (high.high - low.low) / 2)


class _Lattice:
    """The groups' nets, rounded to whole units, in arrays with one padded row for each group."""

    def __init__(self, groups: Groups, unit: Fraction, rounded: Callable[[Fraction], int]) -> None:
        self.unit, self.coups = unit, np.array([coups for _, coups in groups], np.int64)
        shape = len(groups), max(len(payoff.weights) for payoff, _ in groups)
        self.nets, self.chances = np.zeros(shape), np.zeros(shape)
        for row, (payoff, _) in enumerate(groups):
            self.nets[row] = rounded(next(iter(payoff.weights)) / unit)
            for column, (net, weight) in enumerate(payoff.weights.items()):
                self.nets[row, column] = rounded(net / unit)
                self.chances[row, column] = weight / payoff.total
        means = (self.nets * self.chances).sum(axis=1, keepdims=True)
        variances = ((self.nets - means) ** 2 * self.chances).sum(axis=1)
        self.variance = float((self.coups * variances).sum())

    def tails(self, net: Fraction) -> Tails | None:
        """The chances of `net` or more and of `net` or less; None if the unit is too fine."""
        if self.variance > _MOST_PLACES**2 / 100 or abs(self.nets).max() > _MOST_PLACES:
            return None
        # This window holds all likely sums.
        low = -ceil(highest_likely(-self.nets, self.chances, self.coups, _OUTSIDE / 2))
        high = ceil(highest_likely(self.nets, self.chances, self.coups, _OUTSIDE / 2))
        high += (high - low) % 2
        if (size := high - low + 1) >= _MOST_PLACES or not (kept := self._frequencies(size)):
            return None
        frequencies, cutoff = kept
        spectrum = self._spectrum(frequencies, size)
        # The weights of all frequencies in a sum over places come to less than this.
        weight = 2 + log(size)
        rounding = 2.0**-50 * (self.coups.sum() * (self.nets.shape[1] + 8) + 50)
        bound = Fraction(weight * (rounding + exp(-cutoff)) + 2 * _OUTSIDE)

        def chance(first: int, last: int) -> Enclosed:
            first, last = max(first, low), min(last, high)
            if first > last or last - first + 1 == size:
                return Enclosed(first <= last, Fraction(2 * _OUTSIDE))
            opening = _turns(-frequencies * (first % size), size)
            closing = _turns(-frequencies * ((last + 1) % size), size)
            half = pi * frequencies / size
            waves = spectrum * (opening - closing) * np.exp(1j * half) / (1j * np.sin(half))
            estimate = (last - first + 1 + float(waves.real.sum())) / size
            return Enclosed(Fraction(min(max(estimate, 0), 1)), bound)

        return chance(ceil(net / self.unit), high), chance(low, floor(net / self.unit))

    def _frequencies(self, size: int) -> tuple[Array, int] | None:
        """Choose a cutoff, and list the frequencies up to `size` / 2 where Q may be under it."""
        pairs = np.array([*combinations(range(self.nets.shape[1]), 2)] or [(0, 0)]).T
        gaps = abs(self.nets[:, pairs[0]] - self.nets[:, pairs[1]]).astype(np.int64)
        weights = self.coups[:, None] * self.chances[:, pairs[0]] * self.chances[:, pairs[1]]
        # Q bends by no more than the variance, so between grid points it sags by no more than this.
        sag = max(float(weights.sum()) / 4, 1)
        grid = 2 ** ceil(log(2 * pi * sqrt(self.variance / (8 * sag)) + 2, 2))
        if grid > _MOST_GRID:
            return None
        by_gap = np.bincount((gaps.ravel() % grid).astype(int), weights.ravel(), grid)
        on_grid = weights.sum() - np.fft.rfft(by_gap).real
        dip = self.variance * (2 * pi / grid) ** 2 / 8
        lowest = np.minimum(on_grid[:-1], on_grid[1:]) - dip - 0.01
        for cutoff in _CUTOFFS:
            cells = np.flatnonzero(lowest < cutoff).astype(np.int64)
            firsts = cells * size // grid + 1
            counts = (cells + 1) * size // grid + 1 - firsts
            if int(counts.sum()) * self.nets.size <= _MOST_TERMS:
                before = counts.cumsum() - counts
                offsets = np.repeat(firsts - before, counts.astype(int))
                return offsets + np.arange(counts.sum()), cutoff
        return None

    def _spectrum(self, frequencies: Array, size: int) -> Array:
        nets, step = self.nets.astype(np.int64) % size, max(_TERMS_AT_ONCE // self.nets.size, 1)
        parts = []
        for some in np.split(frequencies, range(step, len(frequencies), step)):
            of_a_coup = (_turns(some[:, None, None] * nets, size) * self.chances).sum(axis=2)
            parts.append((of_a_coup**self.coups).prod(axis=1))
        return np.concatenate(parts)


def _turns(parts: Array, size: int) -> Array:
    """Compute exp(2 pi i parts / size). Whole turns come off in integers, to lose no digits."""
    return np.asarray(np.exp(2j * pi / size * (parts % size)))
