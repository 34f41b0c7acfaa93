"""Writes the ways of each outcome as a polynomial in the shoe's counts.

Say that a bet reads three cards, and that a shoe of n cards holds a aces and k kings. The ways to
draw an ace, an ace, a king and then any three cards are a product of six **factors**:

    a (a - 1) k (n - 3) (n - 4) (n - 5)

Each factor is a count, less the cards that are gone from it. The product is the same wherever the
king stands among the three. So an outcome needs only one **term** for each multiset of classes:
that product, times a coefficient, which is how many of the multiset's orders give the outcome. The
coefficients do not depend on the shoe, so they are found once, and then price any number of shoes.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Axes, check_combinations, numbered, sums_by
from exact_odds.engine.classes import count_multisets, multisets_of, number_of, sorted_by_swaps
from exact_odds.engine.grid import Grid, slices
from exact_odds.engine.patterns import Pattern
from exact_odds.engine.totals import Values
from exact_odds.game.cards import DECK
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.numeric import Array

_MANY_TERMS = 10_000  # of one outcome, on four cards


class _Terms(NamedTuple):
    """Some terms that all read the same number of cards. Each array has an entry for each term."""

    outcomes: Array
    members: Array  # the multiset, as a row of sorted classes
    coefficients: Array

    def only(self, kept: Array) -> "_Terms":
        return _Terms(*(array[kept] for array in self))

    def by_multiset(self, classes: int, degree: int) -> Array:
        """Sum the coefficients of each multiset of `degree` cards, as `number_of` orders them."""
        members, coefficients = self.members, self.coefficients
        while members.shape[1] < degree:  # a card that is not read may be of each class
            unread = np.tile(np.arange(classes, dtype=np.int8), len(members))
            members = np.sort(np.column_stack([members.repeat(classes, axis=0), unread]))
            coefficients = coefficients.repeat(classes)
        return sums_by(number_of(members, classes), coefficients, count_multisets(classes, degree))

    def factors(self, classes: int) -> Array:
        """Give each term's six factors, each as one number for its count and the cards gone."""
        terms, degree = self.members.shape
        # A card that is not read comes out of the last count, which is that of all cards.
        count = np.full((terms, DRAW_SIZE), classes, np.int16)
        gone = np.tile(np.arange(DRAW_SIZE, dtype=np.int16), (terms, 1))
        for turn, member in enumerate(self.members.T):
            count[:, turn] = member
            gone[:, turn] = sum(earlier == member for earlier in self.members.T[:turn])
        # The cards that are read move to the middle, so that each half has as many of them.
        return np.roll(gone * (classes + 1) + count, (DRAW_SIZE - degree) // 2, axis=1)


class Polynomial:
    """The terms of each of a grid's `outcomes`. `size` is their number."""

    def __init__(self, grid: Grid) -> None:
        self.classes = grid.classes
        numbers: dict[Values, int] = {}
        self._terms: list[_Terms] = []
        for pattern, axes in grid.whole:
            if terms := _collapsed(grid, pattern, axes, numbers):
                self._terms += _shortened(terms, self.classes.size)
        self.outcomes = list(numbers)
        self.degree = max((terms.members.shape[1] for terms in self._terms), default=0)
        self.size = sum(len(terms.outcomes) for terms in self._terms)

    def ways(self, shoe: Shoe) -> list[int]:
        """Count the ways of each of `outcomes` on one shoe."""
        if not self.size:
            return []
        counts = self._membership.dot(_counts_of(shoe))
        return list(self.factored.ways(counts, replace=shoe.infinite).tolist())

    @cached_property
    def factored(self) -> "_Factored":
        return _Factored(self._terms, self.classes.size)

    @cached_property
    def _membership(self) -> Array:
        """A row for each class that marks its cards, and a last row that marks every card."""
        by_class = np.arange(self.classes.size)[:, None] == self.classes.of_card
        return np.vstack([by_class, np.ones(len(DECK), np.int64)])

    def coefficients(self, groups: Sequence[Sequence[int]]) -> Array:
        """Sum each group of `outcomes` into a row, with a coefficient for each multiset."""
        size = self.classes.size
        rows = np.zeros((len(groups), count_multisets(size, self.degree)), np.int64)
        for row, group in zip(rows, groups, strict=True):
            for terms in self._terms:
                row += terms.only(np.isin(terms.outcomes, group)).by_multiset(size, self.degree)
        return rows


@lru_cache(maxsize=1)  # every bet asks about the same shoe
def _counts_of(shoe: Shoe) -> Array:
    return np.array(shoe.counts, np.int64 if draws(shoe) < 2**63 else object)


def _collapsed(
    grid: Grid, pattern: Pattern, axes: dict[int, Array], numbers: dict[Values, int]
) -> _Terms | None:
    """Turn one box of the grid into terms, if it has any. New outcomes are added to `numbers`."""
    # A cell's key has a digit for its outcome, and then one for each of its cards, sorted.
    # So the cells of one term share a key, and their number is its coefficient.
    keys, classes = [], grid.classes.size
    for some_axes in slices(axes):
        if cells := grid.of_classes(pattern, some_axes):
            outcomes = [numbers.setdefault(values, len(numbers)) for values in cells.outcomes]
            check_combinations(len(numbers), len(pattern.expressions))
            layout = Axes([axis.astype(np.int8) for axis in some_axes.values()])
            drawn = [layout.flat(vector)[cells.places] for vector in layout.vectors]
            key = np.array(outcomes, np.int64)[cells.codes]
            for card in sorted_by_swaps(drawn, np.minimum, np.maximum):
                key = key * classes + card
            keys.append(key)
    if not keys:
        return None
    distinct, orders = np.unique(np.concatenate(keys), return_counts=True)
    digits = np.column_stack(np.unravel_index(distinct, [len(numbers)] + [classes] * len(axes)))
    return _Terms(digits[:, 0], digits[:, 1:].astype(np.int8), orders)


def _shortened(terms: _Terms, classes: int) -> Iterator[_Terms]:
    """Rewrite terms on four cards as fewer, where two of the cards mostly decide the outcome.

    A perfect pair on either hand goes from 70,330 terms to 1,430. They become terms on two cards,
    whose coefficients are guessed, and terms on four for the difference. So any guess is exact.
    """
    is_long = (np.bincount(terms.outcomes) > _MANY_TERMS) & (terms.members.shape[1] == 4)
    for outcome in np.flatnonzero(is_long):
        whole = terms.only(terms.outcomes == outcome).by_multiset(classes, 4)
        pairs, fours = multisets_of(classes, 2), multisets_of(classes, 4)
        # Put each pair beside two other cards, five times over, and take the usual coefficient.
        # That is twice the pair's own, since those two cards may come in either order.
        beside = [np.sort(np.insert(pairs, [0, 0], [at, at + 5], axis=1)) for at in range(5)]
        guesses = np.median(whole[number_of(np.array(beside), classes)], axis=0).astype(int) // 2
        guessed = _Terms(np.full(len(pairs), outcome), pairs, guesses).only(guesses > 0)
        difference = whole - guessed.by_multiset(classes, 4)
        yield guessed
        yield _Terms(np.full(len(fours), outcome), fours, difference).only(difference != 0)
    yield terms.only(~is_long[terms.outcomes])


class _Factored:
    """Adds up terms with few multiplications, by splitting each into two halves of three factors.

    Few halves differ, so each is computed once. The terms of one outcome that share a left half L
    make a **run**, which is worked out as L (c1 R1 + c2 R2 + ...). Each c R is a **weighted** half.
    """

    def __init__(self, parts: Sequence[_Terms], classes: int) -> None:
        outcomes = np.concatenate([terms.outcomes for terms in parts])
        coefficients = np.concatenate([terms.coefficients for terms in parts])
        factors = np.concatenate([terms.factors(classes) for terms in parts])

        halves, half_numbers = numbered(list(factors.reshape(-1, 3).T))
        left_of_term, right_of_term = half_numbers.reshape(-1, 2).T
        three_rows = halves.T.astype(np.intp, order="C")  # one for each factor of a half
        self._gone_of_halves, self._counts_of_halves = np.divmod(three_rows, classes + 1)

        weighted, weighted_of_term = numbered([right_of_term, coefficients])
        self._right_halves, self._weights = weighted[:, 0].astype(np.intp), weighted[:, 1]

        # Terms are put in the order of their runs, and runs come in the order of their outcomes.
        runs, run_of_term = numbered([outcomes, left_of_term])
        self._terms = weighted_of_term[np.argsort(run_of_term, kind="stable")].astype(np.intp)
        self._run_starts = np.append(0, np.bincount(run_of_term).cumsum()[:-1])
        self._left_halves = runs[:, 1].astype(np.intp)
        self._outcome_starts = np.searchsorted(runs[:, 0], np.arange(outcomes.max() + 1))

    def ways(self, counts: Array, *, replace: bool = False) -> Array:
        """Count each outcome's ways, from the count of each class and then that of all cards.

        For several shoes, each count is a row. The sums are in the counts' type, and may wrap.
        """
        factors = counts.take(self._counts_of_halves, axis=0)
        first, second, third = factors if replace else (factors.T - self._gone_of_halves.T).T
        halves = first * second * third
        weighted = (halves.take(self._right_halves, axis=0).T * self._weights).T
        sums = np.add.reduceat(weighted.take(self._terms, axis=0), self._run_starts)
        runs = sums * halves.take(self._left_halves, axis=0)
        return np.add.reduceat(runs, self._outcome_starts)
