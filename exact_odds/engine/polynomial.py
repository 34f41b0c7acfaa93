"""Writes the ways of each outcome as a polynomial in the shoe's counts.

The ways of an outcome are a sum over multisets of card classes: a coefficient, which is how many of
the multiset's orders give that outcome, times falling factorials of the counts. The coefficients
do not depend on the shoe, so the game is worked out once and then prices any number of shoes.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Axes, check_combinations, numbered, sums_by
from exact_odds.engine.classes import (
    count_multisets,
    grown,
    multisets_of,
    number_of,
    sorted_by_swaps,
)
from exact_odds.engine.grid import Grid, slices
from exact_odds.engine.totals import Values
from exact_odds.errors import LimitError
from exact_odds.game.cards import DECK
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.numeric import Array

_GONE = np.arange(DRAW_SIZE)
_MANY_TERMS = 10_000  # of one outcome, on four cards


class _Terms(NamedTuple):
    """Some terms of a polynomial, all of one degree. Each array has an entry for each term."""

    outcomes: Array
    members: Array  # a row of sorted classes for each term
    coefficients: Array

    def only(self, kept: Array) -> "_Terms":
        return _Terms(*(array[kept] for array in self))

    def added_up(self, classes: int, degree: int) -> Array:
        """Give the coefficient of each multiset of `degree` cards. Unread places take any card."""
        members, coefficients = self.members, self.coefficients
        while members.shape[1] < degree:
            members, coefficients = grown(members, classes), coefficients.repeat(classes)
        return sums_by(number_of(members, classes), coefficients, count_multisets(classes, degree))


class _Factored(NamedTuple):
    """Terms as products of two halves. Those with one outcome and left half make a run."""

    classes: Array  # of the three factors of each distinct half
    gone: Array  # the cards of each factor's class that earlier factors took
    right_halves: Array  # each distinct right half, with its coefficient below
    coefficients: Array
    right_of_term: Array
    first_term_of_run: Array
    left_of_run: Array
    first_run_of_outcome: Array


def _shortened(terms: _Terms, classes: int) -> Iterator[_Terms]:
    """Rewrite terms on four cards as fewer, where two of the cards mostly decide the outcome.

    A perfect pair on either hand goes from 70,330 terms to 1,430. Each pair's own coefficient is
    guessed from five other pairs beside it. What is left over is kept, so any guess is exact.
    """
    is_long = (np.bincount(terms.outcomes) > _MANY_TERMS) & (terms.members.shape[1] == 4)
    for outcome in np.flatnonzero(is_long):
        whole = terms.only(terms.outcomes == outcome).added_up(classes, 4)
        pairs = multisets_of(classes, 2)
        beside = [np.sort(np.insert(pairs, [0, 0], [at, at + 5], axis=1)) for at in range(5)]
        guesses = np.median(whole[number_of(np.array(beside), classes)], axis=0).astype(int) // 2
        short = _Terms(np.full(len(pairs), outcome), pairs, guesses).only(guesses > 0)
        rest = whole - short.added_up(classes, 4)
        yield short
        yield _Terms(np.full(len(rest), outcome), multisets_of(classes, 4), rest).only(rest != 0)
    yield terms.only(~is_long[terms.outcomes])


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
            # A draw's key has a digit for its outcome, and one for each of its cards, sorted.
            keys, base = [np.zeros(0, np.int64)], self.classes.size
            for some in slices(axes):
                if cells := grid.of_classes(pattern, some):
                    outcomes = [numbers.setdefault(each, len(numbers)) for each in cells.outcomes]
                    check_combinations(len(numbers), len(pattern.expressions))
                    keys.append(np.array(outcomes, np.int64)[cells.codes])
                    layout = Axes([axis.astype(np.int8) for axis in some.values()])
                    drawn = [layout.flat(vector)[cells.places] for vector in layout.vectors]
                    for cards in sorted_by_swaps(drawn, np.minimum, np.maximum):
                        keys[-1] = keys[-1] * base + cards
            distinct, orders = np.unique(np.concatenate(keys), return_counts=True)
            digits = distinct[:, None] // base ** np.arange(len(axes), -1, -1, dtype=np.int64)
            members = (digits[:, 1:] % base).astype(np.int8)
            if len(distinct):
                self._terms += _shortened(
                    _Terms(digits[:, 0].astype(np.intp), members, orders), base
                )
        self.outcomes = list(numbers)
        self.degree = max((terms.members.shape[1] for terms in self._terms), default=0)
        self.size = sum(len(terms.outcomes) for terms in self._terms)

    def ways(self, shoe: Shoe) -> list[int]:
        """Count the ways of each of `outcomes` on one shoe."""
        if not self.size:
            return []
        counts = self._membership.dot(_counts_of(shoe))
        return list(self.evaluated(counts, replace=shoe.infinite).tolist())

    @cached_property
    def _membership(self) -> Array:
        """A row for each class that marks its cards, and a last row that marks every card."""
        by_class = np.arange(self.classes.size)[:, None] == self.classes.of_card
        return np.vstack([by_class, np.ones(len(DECK), np.int64)])

    def evaluated(self, counts: Array, *, replace: bool = False) -> Array:
        """Count each outcome's ways, from the count of each class and then that of all cards.

        For several shoes, each count is a row. The sums are in the counts' type, and may wrap.
        """
        plan = self._factored
        factors = counts.take(plan.classes, axis=0)
        first, second, third = factors if replace else (factors.T - plan.gone).T
        halves = first * second * third
        rights = (halves.take(plan.right_halves, axis=0).T * plan.coefficients).T
        runs = np.add.reduceat(rights.take(plan.right_of_term, axis=0), plan.first_term_of_run)
        lefts = halves.take(plan.left_of_run, axis=0)
        return np.add.reduceat(runs * lefts, plan.first_run_of_outcome)

    @cached_property
    def _factored(self) -> _Factored:
        """Split each term into halves of three factors. Few differ, so each is computed once."""
        outcomes = np.concatenate([terms.outcomes for terms in self._terms])
        coefficients = np.concatenate([terms.coefficients for terms in self._terms])
        factors = np.concatenate([self._factors(terms.members) for terms in self._terms])
        halves, numbers = numbered(list(factors.reshape(-1, 3).T))
        gone, classes = np.divmod(halves.T.astype(np.intp, order="C"), self.classes.size + 1)
        rights, right_of = numbered([numbers[1::2], coefficients])
        runs, run_of = numbered([outcomes, numbers[0::2]])
        return _Factored(
            classes=classes,
            gone=gone.T,
            right_halves=rights[:, 0].astype(np.intp),
            coefficients=rights[:, 1],
            right_of_term=right_of[np.argsort(run_of, kind="stable")].astype(np.intp),
            first_term_of_run=np.append(0, np.bincount(run_of).cumsum()[:-1]),
            left_of_run=runs[:, 1].astype(np.intp),
            first_run_of_outcome=np.searchsorted(runs[:, 0], np.arange(len(self.outcomes))),
        )

    def _factors(self, members: Array) -> Array:
        """Give each term's six factors, each a number for its class and the cards gone of it."""
        (terms, degree), rows = members.shape, self.classes.size + 1
        factors = np.tile((_GONE * rows + rows - 1).astype(np.int16), (terms, 1))  # of any card
        for turn in range(degree):
            taken = sum(members[:, earlier] == members[:, turn] for earlier in range(turn))
            factors[:, turn] = members[:, turn] + np.int16(rows) * taken
        return np.roll(factors, (DRAW_SIZE - degree) // 2, axis=1)  # as many classes in each half

    def coefficients(self, groups: Sequence[Sequence[int]]) -> Array:
        """Sum each group of `outcomes` into a row, with a coefficient for each multiset."""
        size = self.classes.size
        rows = np.zeros((len(groups), count_multisets(size, self.degree)), np.int64)
        for row, group in zip(rows, groups, strict=True):
            for terms in self._terms:
                row += terms.only(np.isin(terms.outcomes, group)).added_up(size, self.degree)
        return rows


@lru_cache(maxsize=1)  # every bet asks about the same shoe
def _counts_of(shoe: Shoe) -> Array:
    return np.array(shoe.counts, np.int64 if draws(shoe) < 2**63 else object)
