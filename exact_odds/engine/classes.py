"""Cards that a question cannot tell apart form a class, and are counted as one kind.

All that matters to the ways of a draw is its multiset of classes, so those are numbered here.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import comb, prod

import numpy as np

from exact_odds.bets.expression import CardFact, Expression, Table, nodes, table_detail
from exact_odds.errors import LimitError
from exact_odds.game.cards import DECK
from exact_odds.numeric import Array

WHOLE_DECK = tuple(range(len(DECK)))
MAX_CELLS = 13**6  # in one grid: the ranks of six cards
MAX_STEPS = 20_000_000_000  # a step is one operation on one cell: the limit is about 20 seconds


class CardClasses:
    """Some places in DECK, grouped so that none of `tables` tells two of a class apart."""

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
    """How many operations read the cards of each set of turns."""
    turns: dict[Expression, frozenset[int]] = {}
    operations: Counter[frozenset[int]] = Counter()
    for node in nodes(*expressions):
        own = [node.position.order] if isinstance(node, CardFact) else []
        turns[node] = frozenset(own).union(*(turns[operand] for operand in node.operands))
        operations[turns[node]] += len(node.operands)
    return operations


def steps_for(operations: Mapping[frozenset[int], int], sizes: Mapping[int, int]) -> int:
    """The steps that these operations take on a grid with these sizes, by turn."""
    return sum(count * prod(sizes[t] for t in turns) for turns, count in operations.items())


def check_steps(steps: int) -> None:
    if steps > MAX_STEPS:
        raise LimitError(
            f"counting this takes {steps:,} steps or more, over the limit of {MAX_STEPS:,}."
            " Use fewer separate tests that mix suits with ranks or totals, or split the bet."
        )


def count_multisets(classes: int, size: int) -> int:
    return comb(classes + size - 1, size) if size else 1


def number_of(sorted_members: Array, classes: int) -> Array:
    """The number of each multiset along the last axis, in the combinatorial number system."""
    numbers = np.zeros(sorted_members.shape[:-1], np.int32)
    for place in range(sorted_members.shape[-1]):
        below = np.array([comb(member + place, place + 1) for member in range(classes)], np.int32)
        numbers += below[sorted_members[..., place]]
    return numbers


@lru_cache(maxsize=64)
def multisets_of(classes: int, size: int) -> Array:
    """A row of sorted members for each multiset, in numbered order."""
    if size == 0 or classes == 0:
        return np.zeros((count_multisets(classes, size), size), np.int8)
    smaller = multisets_of(classes, size - 1)
    # In this order, the multisets with no member above `last` come first.
    blocks = [smaller[: count_multisets(last + 1, size - 1)] for last in range(classes)]
    lasts = np.repeat(np.arange(classes, dtype=np.int8), [len(block) for block in blocks])
    return np.column_stack([np.concatenate(blocks), lasts])


def grown(sorted_members: Array, classes: int) -> Array:
    """Each multiset with one more card, of each class in turn."""
    joining = np.tile(np.arange(classes, dtype=np.int8), len(sorted_members))
    return np.sort(np.column_stack([sorted_members.repeat(classes, axis=0), joining]))
