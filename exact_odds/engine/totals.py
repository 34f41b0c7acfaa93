"""Expressions that read no single card, only totals and draws: most bets are such."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import product

from exact_odds.bets.evaluation import values_on
from exact_odds.bets.expression import Expression, HandFact, apply, card_facts, lookup, nodes
from exact_odds.engine.walk import Hand, walk
from exact_odds.game.cards import VALUES
from exact_odds.game.game import HANDS
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau

Values = tuple[int, ...]  # one for each of some expressions
Ways = dict[Values, int]


@lru_cache(maxsize=256)
def reads_only_totals(expression: Expression) -> bool:
    return not card_facts(expression)


class Totals:
    """Such expressions, evaluated once for each combination of the facts that they read."""

    def __init__(self, expressions: Sequence[Expression], tableau: Tableau) -> None:
        self.expressions, self.tableau = expressions, tableau
        leaves = (node for node in nodes(*expressions) if isinstance(node, HandFact))
        self.facts = sorted(leaves, key=lambda leaf: (leaf.hand, leaf.fact))

    def ways(self, shoe: Shoe) -> Ways:
        by_reading = _ways_by_reading(tuple(self.facts), shoe, self.tableau)
        found: Ways = defaultdict(int)
        for reading, values in self._values_on(list(by_reading)).items():
            found[values] += by_reading[reading]
        return found

    def _values_on(self, readings: list[Values]) -> dict[Values, Values]:
        keys = [(leaf.hand, leaf.fact) for leaf in self.facts]
        coups = dict(zip(keys, zip(*readings, strict=True), strict=True))
        return dict(zip(readings, values_on(self.expressions, coups, len(readings)), strict=True))

    @cached_property
    def values(self) -> dict[Values, Values]:
        """The expressions' values, for each reading of the facts that the tableau allows."""
        any_shoe = Shoe.from_decks("inf")
        return self._values_on(list(_ways_by_reading(tuple(self.facts), any_shoe, self.tableau)))

    @cached_property
    def outcomes(self) -> list[Values]:
        return sorted(set(self.values.values()))

    @cached_property
    def as_one(self) -> Expression:
        """One expression, whose value is a place in `outcomes`. On arrays it is one lookup."""
        strides = [1]
        for leaf in self.facts:
            strides.append(strides[-1] * (leaf.high + 1))
        table = [0] * strides.pop()
        number = {outcome: place for place, outcome in enumerate(self.outcomes)}
        for reading, values in self.values.items():
            table[sum(fact * by for fact, by in zip(reading, strides, strict=True))] = number[
                values
            ]
        digits = (apply("mul", leaf, by) for leaf, by in zip(self.facts, strides, strict=True))
        return lookup(table, apply("add", 0, *digits))


@lru_cache(maxsize=4)
def _walked(shoe: Shoe, tableau: Tableau) -> list[tuple[Hand, Hand, int]]:
    return list(walk(shoe, tableau))


@lru_cache(maxsize=16)
def _ways_by_reading(facts: tuple[HandFact, ...], shoe: Shoe, tableau: Tableau) -> Ways:
    """A reading is a value for each of these facts, Banker's first."""
    of_player, of_banker = (_readings(hand, facts, tableau) for hand in HANDS)
    found: Ways = defaultdict(int)
    for player, banker, ways in _walked(shoe, tableau):
        found[of_banker[banker] + of_player[player]] += ways
    return found


def _readings(side: str, facts: Sequence[HandFact], tableau: Tableau) -> dict[Hand, Values]:
    """The values of one side's facts, for each hand that it could hold."""
    own = [leaf.fact for leaf in facts if leaf.hand == side]
    suited = not tableau.printed

    def reading(initial: int, third: int | None) -> Values:
        known = {
            "initial": initial,
            "natural": initial in tableau.naturals,
            "drew": third is not None,
            "total": (initial + (third or 0)) % 10,
            "suited": suited,
        }
        return tuple(map(known.__getitem__, own))

    return {hand: reading(*hand) for hand in product(VALUES, (*VALUES, None))}
