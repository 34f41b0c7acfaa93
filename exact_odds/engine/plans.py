"""Chooses the method by which to count some expressions, and keeps its work for the next shoe.

| Method       | Is for                                                               |
|--------------|----------------------------------------------------------------------|
| `walk`       | Totals and draws on fresh decks. It needs no numpy                   |
| `polynomial` | Any other shoe or question, and batches of shoes                     |
| `grid`       | Cards showing; or too large a polynomial, on a shoe of few kinds     |
| `suits`      | Ranks and suits of so many cards that a grid of them is out of reach |

The **rest** is the draws on which every expression has its highest value, as when a bet loses. A
method may skip it or miscount it, since `joint` always finds it by subtraction.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from exact_odds.bets.expression import Expression, all_of, detail_read
from exact_odds.bets.facts import starts_with
from exact_odds.engine.totals import Totals, Values, Ways, on_fresh_decks, reads_only_totals
from exact_odds.errors import LimitError
from exact_odds.game.cards import finest
from exact_odds.game.game import NO_CARDS, Coup
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau

# The other methods are imported on use, since numpy takes longer to load than many walks.
if TYPE_CHECKING:
    from exact_odds.engine.grid import Grid
    from exact_odds.engine.polynomial import Polynomial
    from exact_odds.engine.suits import SuitSplit


class Plan:
    def __init__(
        self, expressions: tuple[Expression, ...], tableau: Tableau, given: Expression
    ) -> None:
        self.expressions, self.tableau, self.given = expressions, tableau, given
        self._on_totals = [each for each in expressions if reads_only_totals(each)]
        self._on_cards = [each for each in expressions if not reads_only_totals(each)]
        self._walkable = not self._on_cards and reads_only_totals(given)
        self._totals = Totals(self._on_totals, tableau)
        self.detail = finest(map(detail_read, expressions))
        self.rest = tuple(each.high for each in expressions)

    def ways(self, shoe: Shoe, showing: Coup = NO_CARDS) -> Ways:
        outcomes, ways = self._counted(shoe, showing)
        return dict(zip(outcomes.values, ways, strict=True))

    def marginals(self, shoe: Shoe, showing: Coup, total: int) -> list[dict[int, int]]:
        """Count the ways of each expression's values, out of the `total` of all these draws."""
        outcomes, ways = self._counted(shoe, showing)
        by_expression = []
        for expression, places_by_value in zip(self.expressions, outcomes.places, strict=True):
            by_value, rest = {}, total
            for value, places in places_by_value:
                if count := sum(map(ways.__getitem__, places)):
                    by_value[value], rest = count, rest - count
            if rest:
                by_value[expression.high] = rest
            by_expression.append(by_value)
        return by_expression

    def _counted(self, shoe: Shoe, showing: Coup) -> tuple["_Outcomes", list[int]]:
        """Count by the first method that suits. Return the outcomes, and the ways of each."""
        if showing == NO_CARDS and self._walkable and (shoe.decks or shoe.infinite):
            outcomes, vast_ways = self._walked
            return outcomes, [on_fresh_decks(ways, shoe) for ways in vast_ways]
        if showing == NO_CARDS and self.polynomial:
            return self._of_polynomial, self.polynomial.ways(shoe)
        on_grid = self.grid.ways(shoe, showing)
        if on_grid is None and showing != NO_CARDS:  # then the cards showing become a condition
            given = all_of(self.given, starts_with(showing))
            return plan_for(self.expressions, self.tableau, given)._counted(shoe, NO_CARDS)
        if on_grid is None:
            on_grid = self._split_for(shoe).ways(shoe)
        return _Outcomes(self.rest, map(self.values_of, on_grid)), list(on_grid.values())

    def without_each_card(self, shoe: Shoe, places: Sequence[int]) -> list[Ways]:
        if self.polynomial:
            return [self.ways(shoe.less_one(place)) for place in places]
        counted = self._split_for(shoe).without_each_card(shoe, places)
        return [{self.values_of(key): n for key, n in ways.items()} for ways in counted]

    def steps(self, shoe: Shoe) -> int:
        """The steps that the suit split takes on this shoe; 0 if the polynomial serves."""
        return 0 if self.polynomial else self._split_for(shoe).steps

    @cached_property
    def _walked(self) -> tuple["_Outcomes", list[int]]:
        ways = Totals([self.given, *self.expressions], self.tableau).vast_ways
        given = {values[1:]: count for values, count in ways.items() if values[0]}
        return _Outcomes(self.rest, given), list(given.values())

    @cached_property
    def _of_polynomial(self) -> "_Outcomes":
        assert self.polynomial
        return _Outcomes(self.rest, map(self.values_of, self.polynomial.outcomes))

    @cached_property
    def grid(self) -> "Grid":
        """The grid for these expressions. Those on totals are merged into one, which is first."""
        from exact_odds.engine.grid import Grid
        from exact_odds.engine.patterns import split_by_draws

        merged = [self._totals.as_one] if self._on_totals else []
        patterns = split_by_draws([*merged, *self._on_cards], self.tableau, self.given)
        # A merged expression's highest value may be one that `joint` wants counted.
        skip = tuple(each.high for each in (*merged, *self._on_cards))
        is_rest = self.expressions and self.values_of(skip) == self.rest
        return Grid(patterns, skip if is_rest else None)

    @cached_property
    def polynomial(self) -> "Polynomial | None":
        """The grid, collapsed into its polynomial; None if it has too many cells or outcomes."""
        from exact_odds.engine.polynomial import Polynomial

        try:
            return Polynomial(self.grid) if self.grid.whole_is_in_reach else None
        except LimitError:  # too many outcomes on a whole deck, though perhaps not on a given shoe
            return None

    def _split_for(self, shoe: Shoe) -> "SuitSplit":
        from exact_odds.engine.suits import split_of

        # A shoe that lacks some cards may be within reach when the whole deck is not.
        return self._whole_split or split_of(self.grid.patterns, self.grid.skip, shoe.places_held)

    @cached_property
    def _whole_split(self) -> "SuitSplit | None":
        from exact_odds.engine.suits import split_of

        try:
            return split_of(self.grid.patterns, self.grid.skip)
        except LimitError:
            return None

    def values_of(self, on_grid: Values) -> Values:
        """Convert a tuple of values that `grid` counts into a value for each expression."""
        if not self._on_totals:
            return on_grid
        on_totals = self._totals.outcomes[on_grid[0]]
        if not self._on_cards:
            return on_totals
        known = dict(zip([*self._on_totals, *self._on_cards], on_totals + on_grid[1:], strict=True))
        return tuple(known[each] for each in self.expressions)


class _Outcomes:
    """The tuples of values that a method counts, in the order in which it gives their ways."""

    def __init__(self, highest: Values, values: Iterable[Values]) -> None:
        self.highest, self.values = highest, list(values)

    @cached_property
    def places(self) -> list[list[tuple[int, list[int]]]]:
        """For each expression, pair each value but its highest with its places in `values`."""
        by_expression: list[dict[int, list[int]]] = [{} for _ in self.highest]
        for place, values in enumerate(self.values):
            for places, value, highest in zip(by_expression, values, self.highest, strict=True):
                if value != highest:
                    places.setdefault(value, []).append(place)
        return [list(places.items()) for places in by_expression]


plan_for = lru_cache(maxsize=128)(Plan)
