"""Numbers the multisets of card classes: all that matters to a draw's ways is its multiset."""

from functools import lru_cache
from math import comb

import numpy as np

from exact_odds.engine.arrays import Array


def how_many(classes: int, size: int) -> int:
    return comb(classes + size - 1, size) if size else 1


def number_of(sorted_members: Array, classes: int) -> Array:
    """The number of each multiset along the last axis, in the combinatorial number system."""
    numbers = np.zeros(sorted_members.shape[:-1], np.int32)
    for place in range(sorted_members.shape[-1]):
        below = np.array([comb(member + place, place + 1) for member in range(classes)], np.int32)
        numbers += below[sorted_members[..., place]]
    return numbers


@lru_cache(maxsize=64)
def members(classes: int, size: int) -> Array:
    """A row of sorted members for each multiset, in numbered order."""
    if size == 0 or classes == 0:
        return np.zeros((how_many(classes, size), size), np.int8)
    smaller = members(classes, size - 1)
    # In this order, the multisets with no member above `last` come first.
    blocks = [smaller[: how_many(last + 1, size - 1)] for last in range(classes)]
    lasts = np.repeat(np.arange(classes, dtype=np.int8), [len(block) for block in blocks])
    return np.column_stack([np.concatenate(blocks), lasts])


def grown(sorted_members: Array, classes: int) -> Array:
    """Each multiset with one more card, of each class in turn."""
    joining = np.tile(np.arange(classes, dtype=np.int8), len(sorted_members))
    return np.sort(np.column_stack([sorted_members.repeat(classes, axis=0), joining]))
