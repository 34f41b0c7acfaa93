"""Drawing without replacement, as tensor contractions.

Each card has a row and a column, and `matrix` counts the cards that have both. Draws with
replacement are a product of counts. Draws without are a signed sum of those over the partitions of
the turns, where each block is made to hold one and the same card.
"""

from collections.abc import Callable
from functools import cache
from math import factorial, gcd, prod

import numpy as np

from exact_odds.numeric import Array, one_thread


@cache
def partitions(size: int) -> list[tuple[int, ...]]:
    """Every way to split `size` turns into blocks, as each turn's block; the finest is last."""
    found: list[tuple[int, ...]] = [()]
    for _ in range(size):
        found = [(*blocks, new) for blocks in found for new in range(max(blocks, default=-1) + 2)]
    return found


def _mobius(blocks: tuple[int, ...]) -> int:
    return prod((-1) ** (n - 1) * factorial(n - 1) for n in map(blocks.count, set(blocks)))


def _diagonal(tensor: Array, blocks: tuple[int, ...]) -> Array:
    """A view of the cells whose turns agree within each block."""
    return np.asarray(np.einsum(tensor, blocks, sorted(set(blocks))))


class Contraction:
    """For draws of `size` cards; modulo `modulus`, unless that is 0."""

    def __init__(self, matrix: Array, size: int, modulus: int = 0) -> None:
        # Doubles multiply faster, and are exact while no sum can reach 2^53.
        self.type = np.float64 if _bound(int(matrix.sum()), size) < 2**53 else np.int64
        self.matrix = (matrix % modulus if modulus else matrix).astype(self.type)
        self.size, self.modulus = size, modulus

    def _reduced(self, tensor: Array) -> Array:
        return tensor % self.modulus if self.modulus else tensor

    def row_weights(self, columns: Array, *, replace: bool) -> Array:
        """For each row sequence, the draws that have it and a column sequence that is true."""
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
        """For one card of each row and column: the draws, among these sequences, that hold it.

        In each partition the card may fill any one block, and is then used at each of its turns.
        """
        found = np.zeros(self.matrix.shape, np.int64)
        for blocks in partitions(self.size):
            by_block = self._gradients(_diagonal(rows, blocks), _diagonal(columns, blocks))
            for block, gradient in enumerate(by_block):
                found += _mobius(blocks) * blocks.count(block) * gradient.astype(np.int64)
        return self._reduced(found)

    def _gradients(self, rows: Array, columns: Array) -> list[Array]:
        """For each axis, the contraction of the two tensors over all the other axes."""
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
    """The sum over partitions with every sign made positive, which no partial sum exceeds."""
    return prod(range(cards, cards + size))


def exactly(
    compute: Callable[[Contraction], Array], matrix: Array, size: int, modulus_bits: int
) -> Array:
    """What `compute` gives, as Python integers. Past int64, by the Chinese remainder theorem."""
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
        whole, found = prod(moduli), np.zeros((), object)
        for modulus in moduli:
            unit = whole // modulus * pow(whole // modulus, -1, modulus)
            found = found + compute(Contraction(matrix, size, modulus)).astype(object) * unit
        return found % whole
