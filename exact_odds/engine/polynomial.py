"""Writes the ways of each outcome as a polynomial in the shoe's counts.

The ways of an outcome are a sum over multisets of card classes: a coefficient, which is how many of
the multiset's orders give that outcome, times falling factorials of the counts. The coefficients
do not depend on the shoe, so the game is worked out once and then prices any number of shoes.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Axes, check_combinations, numbered
from exact_odds.engine.classes import count_multisets, grown, number_of, sorted_by_swaps
from exact_odds.engine.grid import Grid
from exact_odds.engine.totals import Values, Ways
from exact_odds.errors import LimitError
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.numeric import Array

_GONE = np.arange(DRAW_SIZE)


class _Terms(NamedTuple):
    """Some terms of a polynomial, all of one degree. Each array has an entry for each term."""

    outcomes: Array
    members: Array  # a row of sorted classes for each term
    coefficients: Array


def polynomial_of(grid: Grid) -> "Polynomial | None":
    """Collapse the grid into its polynomial; None if it has too many cells or outcomes."""
    try:
        return Polynomial(grid) if grid.whole_is_in_reach else None
    except LimitError:  # too many outcomes on a whole deck, though perhaps not on a given shoe
        return None


class Polynomial:
    def __init__(self, grid: Grid) -> None:
        self.classes = grid.classes
        numbers: dict[Values, int] = {}
        self._terms: list[_Terms] = []
        for pattern, axes in grid.whole:
            if cells := grid.of_classes(pattern, axes):
                outcomes = np.array([numbers.setdefault(o, len(numbers)) for o in cells.outcomes])
                check_combinations(len(numbers), len(pattern.expressions))
                layout = Axes([axis.astype(np.int8) for axis in axes.values()])
                drawn = [layout.flat(vector)[cells.places] for vector in layout.vectors]
                # Draws that are orders of one multiset, with one outcome, make one term.
                shape = [len(outcomes), *[self.classes.size] * len(drawn)]
                drawn = sorted_by_swaps(drawn, np.minimum, np.maximum)  # far faster than by rows
                keys = np.ravel_multi_index([cells.codes, *drawn], shape)
                distinct, orders = np.unique(keys, return_counts=True)
                digits = np.column_stack(np.unravel_index(distinct, shape))
                members = digits[:, 1:].astype(np.int8)
                self._terms.append(_Terms(outcomes[digits[:, 0]], members, orders))
        self.outcomes = list(numbers)
        self.degree = max((terms.members.shape[1] for terms in self._terms), default=0)

    def ways(self, shoe: Shoe) -> Ways:
        if not self._terms:
            return {}
        by_class = np.bincount(self.classes.of_card, shoe.counts, self.classes.size + 1)
        by_class[-1] = sum(shoe.counts)  # for a card that nothing reads
        factors = (by_class.astype(np.int64)[:, None] - _GONE * (not shoe.infinite)).ravel()
        factors = factors if draws(shoe) < 2**63 else factors.astype(object)
        halves, coefficients, starts = self._factored
        left, right = (factors[table].prod(axis=0).take(which) for table, which in halves)
        left *= right
        left *= coefficients
        sums = np.add.reduceat(left, starts)
        return dict(zip(self.outcomes, sums.tolist(), strict=True))

    @cached_property
    def _factored(self) -> tuple[list[tuple[Array, Array]], Array, Array]:
        """Each term's two halves, its coefficient, and where each outcome's terms start.

        A half is a product of three factors. Few are distinct, so a shoe computes those once.
        """
        outcomes = np.concatenate([terms.outcomes for terms in self._terms])
        order = np.argsort(outcomes, kind="stable")
        factors = np.concatenate([self._factors(terms.members) for terms in self._terms])[order]
        halves = [numbered(list(half.T)) for half in np.hsplit(factors, 2)]
        coefficients = np.concatenate([terms.coefficients for terms in self._terms])[order]
        starts = np.searchsorted(outcomes[order], np.arange(len(self.outcomes)))
        halves = [(rows.T.astype(np.intp, order="C"), at.astype(np.intp)) for rows, at in halves]
        return halves, coefficients, starts

    def _factors(self, members: Array) -> Array:
        """Give each term's six factors as places in the table that `ways` builds."""
        terms, degree = members.shape
        factors = np.empty((terms, DRAW_SIZE), np.int16)
        factors[:] = self.classes.size * DRAW_SIZE + np.arange(DRAW_SIZE)
        for turn in range(degree):
            taken = (members[:, :turn] == members[:, turn, None]).sum(axis=1)
            factors[:, turn] = members[:, turn].astype(np.int16) * DRAW_SIZE + taken
        return np.roll(factors, (DRAW_SIZE - degree) // 2, axis=1)  # as many classes in each half

    def coefficients(self, groups: Sequence[Sequence[int]]) -> Array:
        """Sum each group of `outcomes` into a row, with a coefficient for each multiset."""
        size = self.classes.size
        rows = np.zeros((len(groups), count_multisets(size, self.degree)), np.int64)
        for row, group in zip(rows, groups, strict=True):
            for terms in self._terms:
                chosen = np.isin(terms.outcomes, group)
                members, weights = terms.members[chosen], terms.coefficients[chosen]
                while members.shape[1] < self.degree:  # an unused place takes any card
                    members, weights = grown(members, size), weights.repeat(size)
                np.add.at(row, number_of(members, size), weights)
        return rows
