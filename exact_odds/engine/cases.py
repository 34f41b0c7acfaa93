"""Counting by totals, in plain integers.

Draws with the same two-card totals and the same third values cannot differ in any total, so they
are merged into one case: 3,394 under the standard tableau.
"""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

from exact_odds.bets.expression import OPERATIONS, Expression
from exact_odds.bets.traversal import evaluate, nodes
from exact_odds.game.cards import DECK, VALUES
from exact_odds.game.shoe import Shoe, draws
from exact_odds.game.tableau import Tableau, third_card_choices

_ON_TRUTHS: dict[str, Callable[[int, int], int]] = {"min": operator.and_, "max": operator.or_}


def suffice_for(expression: Expression) -> bool:
    return all(node.kind != "card" for node in nodes(expression))


def tally(expression: Expression, shoe: Shoe, tableau: Tableau) -> dict[int, int]:
    found: dict[int, int] = {}
    values = evaluate(expression, _cases(tableau))
    for value, ways in zip(values, _ways(shoe, tableau), strict=True):
        found[value] = found.get(value, 0) + ways
    return {int(value): ways for value, ways in found.items() if value and ways}


class _Cases:
    """Arithmetic on every case at once: a value is a list with an entry per case."""

    def __init__(self, tableau: Tableau) -> None:
        cases = [
            (player, banker, player_third, banker_third)
            for player in VALUES
            for banker in VALUES
            for player_third, banker_draws in third_card_choices(tableau, player, banker)
            for banker_third in (VALUES if banker_draws else (None,))
        ]
        player, banker, player_third, banker_third = zip(*cases, strict=True)
        self.hands = {"player": (player, player_third), "banker": (banker, banker_third)}
        self.naturals = tableau.naturals
        self.size = len(cases)

    def leaf(self, node: Expression) -> Sequence[int]:
        if node.kind == "constant":
            return [node.low] * self.size
        hand, fact = node.data
        initials, thirds = self.hands[hand]
        if fact == "total":
            return [(two + (third or 0)) % 10 for two, third in zip(initials, thirds, strict=True)]
        if fact == "drew":
            return [third is not None for third in thirds]
        return [two in self.naturals for two in initials] if fact == "natural" else initials

    def look_up(self, node: Expression, index: Sequence[int]) -> Sequence[int]:
        return list(map(node.data.__getitem__, index))

    def combine(self, node: Expression, left: Sequence[int], right: Sequence[int]) -> Sequence[int]:
        if node.kind in _ON_TRUTHS and all(0 <= o.low <= o.high <= 1 for o in node.operands):
            return list(map(_ON_TRUTHS[node.kind], left, right))
        if node.kind == "max":  # three times as fast as mapping the builtin
            return [a if a > b else b for a, b in zip(left, right, strict=True)]
        return list(map(OPERATIONS[node.kind], left, right))


_cases = lru_cache(maxsize=4)(_Cases)


def _add_hand(
    so_far: int, counts: list[int], total: int, taken: int
) -> list[tuple[int, list[int]]]:
    """The ways, and the counts left, after each pair of values with this total, in any order."""
    dealt = []
    for first in VALUES:
        second = (total - first) % 10
        if first <= second:
            left = counts.copy()
            ways = so_far * left[first]
            left[first] -= taken
            ways *= left[second]
            left[second] -= taken
            dealt.append((ways if first == second else 2 * ways, left))
    return dealt


@lru_cache(maxsize=4)
def _ways(shoe: Shoe, tableau: Tableau) -> list[int]:
    """The ways of each case, in the order of `_Cases`."""
    counts = [0] * len(VALUES)
    for card, count in zip(DECK, shoe.counts, strict=True):
        counts[card.value] += count
    taken = 0 if shoe.infinite else 1
    two_unused, one_unused = draws(shoe, 2, after=4), draws(shoe, 1, after=5)
    found = []
    for player in VALUES:
        hands = _add_hand(1, counts, player, taken)
        for banker in VALUES:
            openings = [each for hand in hands for each in _add_hand(*hand, banker, taken)]
            opening_ways, lefts = zip(*openings, strict=True)
            left_by_value = list(zip(*lefts, strict=True))
            for third, banker_draws in third_card_choices(tableau, player, banker):
                ways: Sequence[int] = opening_ways
                if third is not None:
                    ways = list(map(operator.mul, ways, left_by_value[third]))
                if not banker_draws:
                    found.append(sum(ways) * (two_unused if third is None else one_unused))
                    continue
                by_value = [sum(map(operator.mul, ways, left)) for left in left_by_value]
                if third is None:
                    by_value = [each * one_unused for each in by_value]
                else:
                    by_value[third] -= taken * sum(ways)
                found += by_value
    return found
