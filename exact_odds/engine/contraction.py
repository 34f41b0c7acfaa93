"""Counts draws without replacement by tensor contractions, for the suit split.

Each card has a row and a column (see `suits`), and `matrix` counts the cards that have both. The
ways with replacement are a product of counts. The ways without are a signed sum of such products,
one for each partition of the turns into blocks, where all turns of a block hold the same card.
"""

from collections.abc import Callable
from functools import cache
from math import factorial, gcd, prod

import numpy as np

from exact_odds.numeric import Array, one_thread


@cache
def partitions(size: int) -> list[tuple[int, ...]]:
    """List every split of `size` turns into blocks, as each turn's block number, finest last."""
    splits: list[tuple[int, ...]] = [()]
    for _ in range(size):
        splits = [(*blocks, new) for blocks in splits for new in range(max(blocks, default=-1) + 2)]
    return splits


def _mobius(blocks: tuple[int, ...]) -> int:
    return prod((-1) ** (n - 1) * factorial(n - 1) for n in map(blocks.count, set(blocks)))


def _diagonal(tensor: Array, blocks: tuple[int, ...]) -> Array:
    """Return a view of the cells whose index is the same on all the axes of each block."""
    return np.asarray(np.einsum(tensor, blocks, sorted(set(blocks))))


class Contraction:
    """Counts draws of `size` cards from `matrix`. Counts are modulo `modulus`, unless it is 0."""

    def __init__(self, matrix: Array, size: int, modulus: int = 0) -> None:
        # Doubles multiply faster, and are exact while no sum can reach 2^53.
        self.type = np.float64 if _bound(int(matrix.sum()), size) < 2**53 else np.int64
        self.matrix = (matrix % modulus if modulus else matrix).astype(self.type)
        self.size, self.modulus = size, modulus

    def _reduced(self, tensor: Array) -> Array:
        return tensor % self.modulus if self.modulus else tensor

    def row_weights(self, columns: Array, *, replace: bool) -> Array:
        """For each sequence of rows, count its draws whose columns are marked in `columns`."""
        columns = columns.astype(self.type)
        weights = self._with_replacement(columns)
        for blocks in () if replace else partitions(self.size)[:-1]:
            cells = _diagonal(weights, blocks)
            cells += _mobius(blocks) * self._with_replacement(_diagonal(columns, blocks))
        return weights

    def _with_replacement(self, tensor: Array) -> Array:
        rows, columns = self.matrix.shape
        shape = [rows] * tensor.ndim
        for _ in shape:  # each product turns the first axis into a row axis and puts it last
            tensor = self._reduced(tensor.reshape(columns, -1).T @ self.matrix.T)
        return tensor.reshape(shape)

    def uses(self, rows: Array, columns: Array) -> Array:
        """For a single card of each row and column, count the marked draws that hold it.

        `rows` and `columns` mark the sequences that count. In each partition the card may fill
        any one block, and is then used at each of that block's turns.
        """
        uses = np.zeros(self.matrix.shape, np.int64)
        for blocks in partitions(self.size):
            by_block = self._gradients(_diagonal(rows, blocks), _diagonal(columns, blocks))
            for block, gradient in enumerate(by_block):
                uses += _mobius(blocks) * blocks.count(block) * gradient.astype(np.int64)
        return self._reduced(uses)

    def _gradients(self, rows: Array, columns: Array) -> list[Array]:
        """For each axis, contract the two tensors over all the other axes."""
        if not (rows.ndim and columns.any() and rows.any()):
            return []
        height, width = self.matrix.shape
        # For axis i, both tensors are brought to columns after it and rows before it.
        from_rows = [rows.astype(self.type).reshape(-1, height)]
        from_columns = [columns.astype(self.type).reshape(width, -1)]
        for _ in range(rows.ndim - 1):
            from_rows.append(self._reduced(self.matrix.T @ from_rows[-1].T).reshape(-1, height))
            turned = self._reduced(from_columns[-1].T @ self.matrix.T)
            from_columns.append(turned.reshape(width, -1))
        pairs = zip(from_columns, reversed(from_rows), strict=True)
        return [self._reduced(left @ right).T for left, right in pairs]


def _bound(cards: int, size: int) -> int:
    """Return a number that no partial sum exceeds: the sum over partitions, without its signs."""
    return prod(range(cards, cards + size))


def exactly(
    compute: Callable[[Contraction], Array], matrix: Array, size: int, modulus_bits: int
) -> Array:
    """Run `compute` for exact Python integers, by the Chinese remainder theorem if past int64."""
    bound = _bound(int(matrix.sum()), size)
    with one_thread():
        if bound < 2**63:
            return compute(Contraction(matrix, size)).astype(object)
        moduli: list[int] = []
        candidate = 2**modulus_bits
        while prod(moduli) <= bound:
            candidate -= 1
            if gcd(candidate, prod(moduli)) == 1:
                moduli.append(candidate)
        product, total = prod(moduli), np.zeros((), object)
        for modulus in moduli:
            unit = product // modulus * pow(product // modulus, -1, modulus)
            total = total + compute(Contraction(matrix, size, modulus)).astype(object) * unit
        return total % product
