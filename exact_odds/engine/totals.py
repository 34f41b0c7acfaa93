"""Counts expressions that read only totals and draws, never a single card, as most bets do."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import product
from operator import mul

from exact_odds.bets.expression import (
    Expression,
    HandFact,
    apply,
    card_facts,
    lookup,
    nodes,
    values_on,
)
from exact_odds.engine.walk import Hand, walk
from exact_odds.game.cards import DECK, VALUES
from exact_odds.game.game import HANDS
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.game.tableau import Tableau, choices_by_totals

Values = tuple[int, ...]  # one for each of some expressions
Ways = dict[Values, int]

# The ways on fresh decks are a polynomial in the number of decks, with coefficients under
# 57! / 51!. So the ways on this many decks, written in this base, have the coefficients as digits.
_VAST = 2**36


class _VastShoe(Shoe):
    def __post_init__(self) -> None:
        """Allow a shoe of any size."""


def on_fresh_decks(vast_ways: int, shoe: Shoe) -> int:
    """Convert ways on the vast shoe to ways on a shoe of fresh decks, or on the infinite shoe."""
    coefficients = []
    for _ in range(DRAW_SIZE + 1):
        vast_ways, digit = divmod(vast_ways + _VAST // 2, _VAST)  # a digit may be negative
        coefficients.append(digit - _VAST // 2)
    if not (decks := shoe.decks):
        return coefficients[-1]
    return sum(coefficient * decks**power for power, coefficient in enumerate(coefficients))


@lru_cache(maxsize=256)
def reads_only_totals(expression: Expression) -> bool:
    return not card_facts(expression)


class Totals:
    """Evaluates expressions on totals and draws, once for each combination of the facts read."""

    def __init__(self, expressions: Sequence[Expression], tableau: Tableau) -> None:
        self.expressions, self.tableau = expressions, tableau
        leaves = (node for node in nodes(*expressions) if isinstance(node, HandFact))
        self.facts = sorted(leaves, key=lambda leaf: (leaf.hand, leaf.fact))

    @cached_property
    def vast_ways(self) -> Ways:
        """The ways of each tuple of the expressions' values, on the vast shoe."""
        ways: Ways = defaultdict(int)
        for reading, count in _ways_by_reading(tuple(self.facts), self.tableau).items():
            ways[self.values[reading]] += count
        return ways

    @cached_property
    def values(self) -> dict[Values, Values]:
        """The expressions' values, for each combination of facts that the tableau allows."""
        of_player, of_banker = (_readings(hand, self.facts, self.tableau) for hand in HANDS)
        pairs = possible_hands(self.tableau)
        readings = list({of_banker[banker] + of_player[player] for player, banker in pairs})
        keys = [(leaf.hand, leaf.fact) for leaf in self.facts]
        coups = dict(zip(keys, zip(*readings, strict=True), strict=True))
        return dict(zip(readings, values_on(self.expressions, coups, len(readings)), strict=True))

    @cached_property
    def outcomes(self) -> list[Values]:
        return sorted(set(self.values.values()))

    @cached_property
    def as_one(self) -> Expression:
        """All the expressions merged into one lookup, whose value is a place in `outcomes`."""
        strides = [1]
        for leaf in self.facts:
            strides.append(strides[-1] * (leaf.high + 1))
        table = [0] * strides.pop()
        number = {outcome: place for place, outcome in enumerate(self.outcomes)}
        for reading, values in self.values.items():
            table[sum(map(mul, reading, strides))] = number[values]
        digits = (apply("mul", leaf, by) for leaf, by in zip(self.facts, strides, strict=True))
        return lookup(table, apply("add", 0, *digits))


@lru_cache(maxsize=4)
def possible_hands(tableau: Tableau) -> list[tuple[Hand, Hand]]:
    """List each Player hand and Banker hand that the rules allow, without counting their ways."""
    return [
        ((player, third), (banker, last))
        for (player, banker), choices in choices_by_totals(tableau).items()
        for third, banker_draws in choices
        for last in (VALUES if banker_draws else [None])
    ]


@lru_cache(maxsize=4)
def _walked(tableau: Tableau) -> list[tuple[Hand, Hand, int]]:
    return list(walk(_VastShoe((_VAST,) * len(DECK)), tableau))


@lru_cache(maxsize=16)
def _ways_by_reading(facts: tuple[HandFact, ...], tableau: Tableau) -> Ways:
    """Count the ways of each reading: a tuple of these facts' values, with Banker's first."""
    of_player, of_banker = (_readings(hand, facts, tableau) for hand in HANDS)
    by_reading: Ways = defaultdict(int)
    for player, banker, ways in _walked(tableau):
        by_reading[of_banker[banker] + of_player[player]] += ways
    return by_reading


def _readings(side: str, facts: Sequence[HandFact], tableau: Tableau) -> dict[Hand, Values]:
    """Map each hand that one side could hold to the values of that side's facts."""
    wanted = [leaf.fact for leaf in facts if leaf.hand == side]
    hands = {hand: facts_of(hand, tableau) for hand in product(VALUES, (*VALUES, None))}
    return {hand: tuple(map(known.__getitem__, wanted)) for hand, known in hands.items()}


def facts_of(hand: Hand, tableau: Tableau) -> dict[str, int]:
    initial, third = hand
    return {
        "initial": initial,
        "natural": initial in tableau.naturals,
        "drew": third is not None,
        "total": (initial + (third or 0)) % 10,
        "suited": not tableau.printed,
    }
