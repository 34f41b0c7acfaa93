"""Ways as a polynomial in the shoe's counts.

The ways of a value are a sum over multisets of card classes: a coefficient, which is how many of
the multiset's orders give that value, times falling factorials of the counts. The coefficients
do not depend on the shoe, so the game is worked out once and then prices any number of shoes.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from exact_odds.engine import multisets
from exact_odds.engine.grid import MAX_CELLS, Array, CardClasses, check_steps, on_grid, steps_for
from exact_odds.engine.patterns import Pattern
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws


class _Terms(NamedTuple):
    """The terms of one degree, as parallel arrays."""

    degree: int
    values: Array
    multisets: Array
    coefficients: Array


class Polynomial:
    def __init__(self, patterns: Sequence[Pattern], classes: CardClasses) -> None:
        check_steps(sum(steps_for(pattern.expression, classes) for pattern in patterns))
        self.classes = classes
        self._terms = [self._terms_of(pattern) for pattern in patterns]
        self.degree = max((terms.degree for terms in self._terms), default=0)

    def _terms_of(self, pattern: Pattern) -> _Terms:
        degree = len(pattern.positions)
        size = multisets.how_many(self.classes.size, degree)
        values = on_grid(pattern.expression, pattern.positions, self.classes)
        counted = values > 0
        numbers = multisets.numbers_on_grid(self.classes.size, degree)
        codes = values[counted] * np.int64(size) + numbers[counted]
        if pattern.expression.high * size <= MAX_CELLS:
            orders = np.bincount(codes)
            found = np.flatnonzero(orders)
            return _Terms(degree, found // size, found % size, orders[found])
        found, orders = np.unique(codes, return_counts=True)
        return _Terms(degree, found // size, found % size, orders)

    def tally(self, shoe: Shoe) -> dict[int, int]:
        counts = self.classes.counts(shoe.counts)
        found: dict[int, int] = {}
        for terms in self._terms:
            per_order = multisets.ways_per_order(counts, terms.degree, replace=shoe.infinite)
            unused = draws(shoe, DRAW_SIZE - terms.degree, after=terms.degree)
            values, starts = np.unique(terms.values, return_index=True)
            sums = np.add.reduceat(per_order[terms.multisets] * terms.coefficients, starts)
            for value, ways in zip(values.tolist(), sums.tolist(), strict=True):
                if ways:
                    found[value] = found.get(value, 0) + ways * unused
        return found

    def covers_every_draw(self, values: Iterable[int]) -> bool:
        """Whether the expression always takes one of these values."""
        orders = self.coefficients([list(values)]).sum()
        return bool(orders == self.classes.size**self.degree)

    def coefficients(self, groups: Sequence[Sequence[int]]) -> Array:
        """For each group of values (row), the coefficient of each multiset of `degree` cards."""
        size = self.classes.size
        rows = np.zeros((len(groups), multisets.how_many(size, self.degree)), np.int64)
        for row, group in zip(rows, groups, strict=True):
            for terms in self._terms:
                chosen = np.isin(terms.values, group)
                numbers, weights = terms.multisets[chosen], terms.coefficients[chosen]
                for held in range(terms.degree, self.degree):  # an unused place takes any card
                    numbers = multisets.growth(size, held)[numbers].ravel()
                    weights = weights.repeat(size)
                np.add.at(row, numbers, weights)
        return rows
