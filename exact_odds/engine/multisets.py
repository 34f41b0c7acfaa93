"""Numbers the multisets of card classes: all that matters to a draw's ways is its multiset."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb

import numpy as np

from exact_odds.engine.grid import Array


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


@lru_cache(maxsize=64)
def growth(classes: int, size: int) -> Array:
    """The number of a multiset of this size (row) after a card of some class (column) joins."""
    grown = np.empty((how_many(classes, size), classes, size + 1), np.int8)
    grown[:, :, :size] = members(classes, size)[:, None, :]
    grown[:, :, size] = np.arange(classes)
    return number_of(np.sort(grown), classes)


def numbers_on_grid(classes: int, size: int) -> Array:
    """The number of the multiset of every sequence of `size` classes."""
    numbers = np.zeros((), np.int32)
    for held in range(size):
        numbers = growth(classes, held).take(numbers, axis=0)
    return numbers


def ways_per_order(counts: Sequence[int], size: int, *, replace: bool) -> Array:
    """For each multiset, the ways to draw it in one given order, as Python integers."""
    rows = members(len(counts), size)
    available = np.array(counts, object)
    ways = np.ones(len(rows), object)
    for place in range(size):
        gone = 0 if replace else (rows[:, :place] == rows[:, place, None]).sum(axis=1)
        ways *= available[rows[:, place]] - gone
    return ways
