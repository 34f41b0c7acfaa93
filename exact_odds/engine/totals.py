"""Expressions that read no single card, only totals and draws: most bets are such."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from exact_odds.bets.evaluation import values_on
from exact_odds.bets.expression import Expression, HandFact, apply, lookup
from exact_odds.bets.traversal import card_facts, nodes
from exact_odds.engine.walk import Case, walk
from exact_odds.game.cards import VALUES
from exact_odds.game.coup import HANDS
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau, third_card_choices

Values = tuple[int, ...]  # one for each of some expressions
Ways = dict[Values, int]


@lru_cache(maxsize=256)
def reads_only_totals(expression: Expression) -> bool:
    return not card_facts(expression)


class Totals:
    """Such expressions, evaluated once for each combination of the facts that they read."""

    def __init__(self, expressions: Sequence[Expression], tableau: Tableau) -> None:
        self.tableau = tableau
        leaves = (node for node in nodes(*expressions) if isinstance(node, HandFact))
        self.facts = sorted(leaves, key=lambda leaf: (leaf.hand, leaf.fact))
        cases = _cases(tableau)
        columns = [_column(leaf, cases, tableau) for leaf in self.facts]
        self.readings = list(zip(*columns, strict=True)) or [()] * len(cases)  # one for each case
        distinct = list(dict.fromkeys(self.readings))
        keys = [(leaf.hand, leaf.fact) for leaf in self.facts]
        coups = dict(zip(keys, zip(*distinct, strict=True), strict=True))
        self.values = dict(zip(distinct, values_on(expressions, coups, len(distinct)), strict=True))

    def ways(self, shoe: Shoe) -> Ways:
        by_reading = dict.fromkeys(self.values, 0)
        for reading, ways in zip(self.readings, _ways_by_case(shoe, self.tableau), strict=True):
            by_reading[reading] += ways
        found = dict.fromkeys(self.values.values(), 0)
        for reading, ways in by_reading.items():
            found[self.values[reading]] += ways
        return found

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


def _cases(tableau: Tableau) -> list[Case]:
    """The cases, in the order in which `walk` yields them."""
    return [
        (player, banker, third, last)
        for player in VALUES
        for banker in VALUES
        for third, banker_draws in third_card_choices(tableau, player, banker)
        for last in (VALUES if banker_draws else (None,))
    ]


def _column(leaf: HandFact, cases: list[Case], tableau: Tableau) -> list[int]:
    initial = HANDS.index(leaf.hand)
    third = initial + len(HANDS)
    if leaf.fact == "suited":
        return [not tableau.printed] * len(cases)
    if leaf.fact == "drew":
        return [case[third] is not None for case in cases]
    if leaf.fact == "natural":
        return [case[initial] in tableau.naturals for case in cases]
    totals = [case[initial] or 0 for case in cases]
    if leaf.fact == "initial":
        return totals
    return [(two + (case[third] or 0)) % 10 for two, case in zip(totals, cases, strict=True)]


@lru_cache(maxsize=2)
def _ways_by_case(shoe: Shoe, tableau: Tableau) -> list[int]:
    return [ways for _, ways in walk(shoe, tableau)]
