"""Groups cards that a question cannot tell apart into classes, and numbers multisets of those.

The ways of a draw depend only on its multiset: how many cards of each class it holds.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import comb, prod
from typing import TypeVar

import numpy as np

from exact_odds.bets.expression import CardFact, Expression, Table, nodes, table_detail
from exact_odds.errors import LimitError
from exact_odds.game.cards import DECK
from exact_odds.numeric import Array

Item = TypeVar("Item")

WHOLE_DECK = tuple(range(len(DECK)))
MAX_CELLS = 13**6  # in one grid: the ranks of six cards
MAX_STEPS = 20_000_000_000  # a step is one operation on one cell: the limit is about 20 seconds


class CardClasses:
    """Groups some places in DECK into classes: cards that agree in all `tables` share a class."""

    def __init__(self, tables: Iterable[Table], places: Sequence[int] = WHOLE_DECK) -> None:
        distinct = list(dict.fromkeys(tables))
        suited = [table for table in distinct if table_detail(table).suits]
        # Classes alike in suit stand together, so that `kernel` halves them by color where it can.
        by_suit: dict[Table, dict[Table, list[int]]] = {}
        for place in places:
            groups = by_suit.setdefault(tuple(table[place] for table in suited), {})
            groups.setdefault(tuple(table[place] for table in distinct), []).append(place)
        self.members = [group for groups in by_suit.values() for group in groups.values()]
        self.size = len(self.members)
        self.examples = np.array([group[0] for group in self.members])
        self.of_card = np.full(len(DECK), -1)
        for number, group in enumerate(self.members):
            self.of_card[group] = number


def operations_by_turns(*expressions: Expression) -> Counter[frozenset[int]]:
    """Count the operations in these expressions, by the set of turns whose cards they read."""
    turns: dict[Expression, frozenset[int]] = {}
    operations: Counter[frozenset[int]] = Counter()
    for node in nodes(*expressions):
        read = [node.position.order] if isinstance(node, CardFact) else []
        turns[node] = frozenset(read).union(*(turns[operand] for operand in node.operands))
        operations[turns[node]] += len(node.operands)
    return operations


def steps_for(operations: Mapping[frozenset[int], int], sizes: Mapping[int, int]) -> int:
    """Count the steps that these operations take on a grid with these lengths of axis, by turn."""
    return sum(count * prod(sizes[t] for t in turns) for turns, count in operations.items())


def check_steps(steps: int) -> None:
    if steps > MAX_STEPS:
        raise LimitError(
            f"counting this takes {steps:,} steps or more, over the limit of {MAX_STEPS:,}."
            " Use fewer separate tests that mix suits with ranks or totals, or split the bet."
        )


def sorted_by_swaps(
    items: list[Item], lower: Callable[[Item, Item], Item], higher: Callable[[Item, Item], Item]
) -> list[Item]:
    """Sort a few arrays or expressions cell by cell, using only the lower and higher of pairs."""
    for end in range(1, len(items)):
        for at in range(end, 0, -1):
            pair = items[at - 1], items[at]
            items[at - 1], items[at] = lower(*pair), higher(*pair)
    return items


def count_multisets(classes: int, size: int) -> int:
    return comb(classes + size - 1, size) if size else 1


def number_of(sorted_members: Array, classes: int) -> Array:
    """Give each multiset, whose members lie along the last axis, its row in `multisets_of`."""
    numbers = np.zeros(sorted_members.shape[:-1], np.int32)
    for place in range(sorted_members.shape[-1]):
        below = np.array([comb(member + place, place + 1) for member in range(classes)], np.int32)
        numbers += below[sorted_members[..., place]]
    return numbers


@lru_cache(maxsize=64)
def multisets_of(classes: int, size: int) -> Array:
    """List every multiset of `size` cards from so many classes, as rows of sorted members."""
    if size == 0 or classes == 0:
        return np.zeros((count_multisets(classes, size), size), np.int8)
    smaller = multisets_of(classes, size - 1)
    # In this order, the multisets with no member above `last` come first.
    blocks = [smaller[: count_multisets(last + 1, size - 1)] for last in range(classes)]
    lasts = np.repeat(np.arange(classes, dtype=np.int8), [len(block) for block in blocks])
    return np.column_stack([np.concatenate(blocks), lasts])
