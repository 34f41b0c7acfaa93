"""Counts the ways of the same expressions on many shoes, given a row of counts for each."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from exact_odds.bets.expression import TRUE, Expression, negation
from exact_odds.engine import Coups, bundles, joint
from exact_odds.engine.classes import count_multisets
from exact_odds.engine.kernel import MOST_CARDS_IN_INT64, Kernel, counts_by_class
from exact_odds.engine.plans import plan_for
from exact_odds.engine.polynomial import Polynomial
from exact_odds.engine.totals import Values
from exact_odds.errors import located
from exact_odds.game.cards import DECK, Detail
from exact_odds.game.shoe import DRAW_SIZE, Shoe, filing_place
from exact_odds.numeric import Array

_MOST_COEFFICIENTS = 2_000_000  # in one kernel; past this, shoes are priced one by one
_COEFFICIENTS_PER_TERM = 50  # a kernel takes so many in the time of one term that stands alone
_SHOES_A_PASS = 128


class _Bundle:
    """Expressions counted together. `ways` has a row for each value of each, but its highest."""

    def __init__(self, expressions: tuple[Expression, ...], coups: Coups, detail: Detail) -> None:
        self.expressions, self.coups, self.detail = expressions, coups, detail
        self.places = [filing_place(card) for card in detail.labels().values()]
        self.rows = [
            (which, value)
            for which, expression in enumerate(expressions)
            for value in range(expression.low, expression.high)
        ]
        self.plan = plan_for(expressions, coups.tableau, coups.condition)
        self.kernel = self.plan.polynomial and self._kernel(self.plan.polynomial)

    def _kernel(self, polynomial: Polynomial) -> Callable[[Array, Array], Array] | None:
        """Make a function that counts some sums of outcomes on all shoes; None if it is too large.

        Each of `rows` is then the total of the sums that its entry in `self.parts` lists.
        """
        outcomes = list(map(self.plan.values_of, polynomial.outcomes))
        groups = [
            tuple(place for place, outcome in enumerate(outcomes) if outcome[which] == value)
            for which, value in self.rows
        ]
        sums = list(dict.fromkeys(groups))
        self.parts = [[sums.index(group)] for group in groups]
        # Player, Banker and Tie have five rows, but only three outcomes, of which one is the rest.
        if self.plan.grid.skip is None and 1 < len(outcomes) <= len(sums):
            sums = [(place,) for place in range(len(outcomes) - 1)]
            self.parts = [list(group) for group in groups]
        classes, degree = polynomial.classes, polynomial.degree
        of_column = classes.of_card[self.places].tolist()
        size = len(sums) * count_multisets(classes.size, degree)
        if 0 < polynomial.size * _COEFFICIENTS_PER_TERM < min(size, _MOST_COEFFICIENTS):
            return partial(_term_by_term, polynomial, sums, of_column)
        if size > _MOST_COEFFICIENTS:
            return None
        return Kernel(polynomial.coefficients(sums), of_column, classes.size, degree)

    def ways(self, counts: Array, sizes: Array, total: Array) -> Sequence[Array]:
        """Count each of `rows` on every shoe. `total` is the ways of all the coups counted."""
        if self.kernel:
            sums = list(self.kernel(counts, sizes))
            sums.append(total - sum(sums))
            return [sum((sums[at] for at in part), total * 0) for part in self.parts]
        ways = np.zeros((len(self.rows), len(counts)), sizes.dtype)
        row_of = {pair: row for row, pair in enumerate(self.rows)}
        for column, by_label in zip(ways.T, counts, strict=True):
            filed = np.zeros(len(DECK), np.int64)
            filed[self.places] = by_label
            shoe = Shoe(tuple(filed.tolist()), self.detail)
            for values, count in joint(self.expressions, shoe, self.coups).items():
                for pair in row_of.keys() & enumerate(values):
                    column[row_of[pair]] += count
        return list(ways)


def _term_by_term(
    polynomial: Polynomial, sums: list[Values], of_column: list[int], rows: Array, sizes: Array
) -> Array:
    """Do a kernel's work for a polynomial whose few terms would leave its matrices nearly empty."""
    counts = np.vstack([counts_by_class(rows, of_column, polynomial.classes.size), sizes])
    passes = np.hsplit(counts, range(_SHOES_A_PASS, len(rows), _SHOES_A_PASS))
    ways = np.hstack([polynomial.factored.ways(some) for some in passes])
    return np.array([ways[list(group)].sum(axis=0) for group in sums])


_bundle = lru_cache(maxsize=32)(_Bundle)


class Batch:
    """Counts each named expression on many shoes, whose columns are the labels of `detail`."""

    def __init__(self, expressions: Mapping[str, Expression], coups: Coups, detail: Detail) -> None:
        self._expressions = expressions
        self._bundles = []
        for names in bundles(expressions):
            with located(f"cannot price {names[-1]}"):
                together = tuple(expressions[name] for name in names)
                self._bundles.append((names, _bundle(together, coups, detail)))
        self._unmet = None
        if coups.condition is not TRUE:
            self._unmet = _bundle((negation(coups.condition),), Coups(coups.tableau), detail)

    @property
    def is_quick(self) -> bool:
        """Whether every expression can be counted on all shoes at once, not a shoe at a time."""
        return all(bundle.kernel for _, bundle in self._bundles)

    def steps(self, shoe: Shoe) -> int:
        """The steps that the suit split takes on a shoe like this; 0 if it is not needed."""
        return sum(bundle.plan.steps(shoe) for _, bundle in self._bundles)

    def ways(self, counts: Array) -> dict[str, dict[int, Array]]:
        """Count the ways of each name's values on every shoe, in int64 if that can hold them."""
        sizes = sizes_of(counts)
        if sizes.max(initial=0) > MOST_CARDS_IN_INT64:
            sizes = sizes.astype(object)
        # Row 0 of a negated condition is where it holds; if that is nowhere, it has no row.
        total = all_draws(sizes)
        if self._unmet:
            total = sum(self._unmet.ways(counts, sizes, total), total * 0)
        by_name: dict[str, dict[int, Array]] = {name: {} for name in self._expressions}
        for names, bundle in self._bundles:
            by_row = bundle.ways(counts, sizes, total)
            for (which, value), ways in zip(bundle.rows, by_row, strict=True):
                by_name[names[which]][value] = ways
        for name, by_value in by_name.items():
            by_value[self._expressions[name].high] = total - sum(by_value.values())
        return by_name


def sizes_of(counts: Array) -> Array:
    """Count the cards in each shoe. Along so short an axis, einsum is faster than sum."""
    return np.asarray(np.einsum("ij->i", counts), np.int64)


def all_draws(sizes: Array) -> Array:
    draws = sizes.copy()
    for out in range(1, DRAW_SIZE):
        draws *= sizes - out
    return draws
