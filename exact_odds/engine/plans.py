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

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from exact_odds.bets.expression import Expression, all_of
from exact_odds.bets.facts import starts_with
from exact_odds.engine.totals import Totals, Values, Ways, on_fresh_decks, reads_only_totals
from exact_odds.errors import LimitError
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

    def ways(self, shoe: Shoe, showing: Coup = NO_CARDS) -> Ways:
        if showing == NO_CARDS and self._walkable and (shoe.decks or shoe.infinite):
            return {values: on_fresh_decks(ways, shoe) for values, ways in self._walked.items()}
        if showing == NO_CARDS and self.polynomial:
            return self._per_expression(self.polynomial.ways(shoe))
        if (on_grid := self.grid.ways(shoe, showing)) is not None:
            return self._per_expression(on_grid)
        if showing != NO_CARDS:
            given = all_of(self.given, starts_with(showing))
            return plan_for(self.expressions, self.tableau, given).ways(shoe)
        return self._per_expression(self._split_for(shoe).ways(shoe))

    def without_each_card(self, shoe: Shoe, places: Sequence[int]) -> list[Ways]:
        if self.polynomial:
            on_grid = [self.polynomial.ways(shoe.less_one(place)) for place in places]
        else:
            on_grid = self._split_for(shoe).without_each_card(shoe, places)
        return list(map(self._per_expression, on_grid))

    def steps(self, shoe: Shoe) -> int:
        """The steps that the suit split takes on this shoe; 0 if the polynomial serves."""
        return 0 if self.polynomial else self._split_for(shoe).steps

    @cached_property
    def _walked(self) -> Ways:
        ways = Totals([self.given, *self.expressions], self.tableau).vast_ways
        return {tuple(values): count for (is_given, *values), count in ways.items() if is_given}

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self._on_totals, self.tableau)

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

    @property
    def rest(self) -> Values:
        return tuple(each.high for each in self.expressions)

    @cached_property
    def polynomial(self) -> "Polynomial | None":
        from exact_odds.engine.polynomial import polynomial_of

        return polynomial_of(self.grid)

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

    def _per_expression(self, counted: Ways) -> Ways:
        return {self.values_of(on_grid): ways for on_grid, ways in counted.items()}


@lru_cache(maxsize=128)
def plan_for(expressions: tuple[Expression, ...], tableau: Tableau, given: Expression) -> Plan:
    return Plan(expressions, tableau, given)
