"""Expressions that read no single card, only totals and draws: most bets are such."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import count

from exact_odds.bets.evaluation import values_on
from exact_odds.bets.expression import Expression, HandFact, apply, lookup
from exact_odds.bets.traversal import card_facts, nodes
from exact_odds.engine.walk import walk
from exact_odds.game.cards import VALUES
from exact_odds.game.coup import HANDS
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau, choices_by_totals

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
        self._cases_of = _cases_by_reading(tuple(self.facts), tableau)
        distinct = list(self._cases_of)
        keys = [(leaf.hand, leaf.fact) for leaf in self.facts]
        coups = dict(zip(keys, zip(*distinct, strict=True), strict=True))
        self.values = dict(zip(distinct, values_on(expressions, coups, len(distinct)), strict=True))

    def ways(self, shoe: Shoe) -> Ways:
        ways_of = _ways_by_case(shoe, self.tableau).__getitem__
        found = dict.fromkeys(self.values.values(), 0)
        for reading, cases in self._cases_of.items():
            found[self.values[reading]] += sum(map(ways_of, cases))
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


@lru_cache(maxsize=16)
def _cases_by_reading(facts: tuple[HandFact, ...], tableau: Tableau) -> dict[Values, list[int]]:
    """The places in `walk` of the cases in which these facts, Banker's first, have each value."""
    of_player, of_banker = (_readings(hand, facts, tableau) for hand in HANDS)
    found = defaultdict(list)
    places = count()
    for (player, banker), choices in choices_by_totals(tableau).items():
        bankers = of_banker[banker]
        for third, banker_draws in choices:
            players = of_player[player][third]
            for last in VALUES if banker_draws else (None,):
                found[bankers[last] + players].append(next(places))
    return found


def _readings(
    hand: str, facts: Sequence[HandFact], tableau: Tableau
) -> list[dict[int | None, Values]]:
    """The values of one hand's facts, by its two-card total and its third value."""
    own = [leaf.fact for leaf in facts if leaf.hand == hand]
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

    return [{third: reading(initial, third) for third in (*VALUES, None)} for initial in VALUES]


_ways_by_case = lru_cache(maxsize=2)(walk)
