"""Evaluates polynomials in falling factorials on many shoes, as a few small matrix products.

The card classes are split into two halves. A term is a monomial of one half times a monomial of
the other, so the terms that take k cards from the first half form one matrix. For ten values that
means building 502 monomials a shoe in place of 5,005.
"""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from exact_odds.engine.grid import Array
from exact_odds.engine.multisets import how_many, members, number_of
from exact_odds.engine.threads import one_thread

_MOST_SHOES_A_PASS = 1_024
_MOST_CELLS_A_PASS = 2_000_000
_CACHE_LINE = 8  # cells


class _Product(NamedTuple):
    """`matrix[polynomial]` stands between a few factors and the many monomials of one half."""

    matrix: Array
    half: int  # whose monomials: 0 or 1
    degree: int  # of those monomials
    folded: bool = False  # the factors are every count and 1, not the other half's monomials


class Kernel:
    """`coefficients` has a row per polynomial and a column per multiset of `degree` classes."""

    def __init__(self, coefficients: Array, classes: int, degree: int) -> None:
        self.outputs, self.classes, self.degree = len(coefficients), classes, degree
        self.half_size = (classes + 1) // 2
        products = [self._product(coefficients, taken) for taken in range(degree + 1)]
        if degree >= 3:
            ends = self._folded(*products[:2]), self._folded(*products[:-3:-1])
            products = [*ends, *products[2:-2]]
        self.products = [product for product in products if product.matrix.any()]
        self._threads = threading.local()  # each thread has its own buffers

    def _product(self, coefficients: Array, taken: int) -> _Product:
        """The terms with `taken` cards from the first half."""
        first = members(self.half_size, taken)[:, None, :]
        second = members(self.classes - self.half_size, self.degree - taken)[None] + self.half_size
        grid = (len(first), second.shape[1])
        joined = np.dstack([np.broadcast_to(s, (*grid, s.shape[2])) for s in (first, second)])
        matrix = coefficients[:, number_of(joined, self.classes)]
        if 2 * taken > self.degree:
            return _Product(matrix.transpose(0, 2, 1), 0, taken)
        return _Product(matrix, 1, self.degree - taken)

    def _folded(self, top: _Product, below: _Product) -> _Product:
        """One product for both, so that the top monomials, nearly half of all, are never built.

        Each is a monomial of one degree less, times a count, less what that already took of it.
        """
        offsets = (0, self.half_size)
        matrix = np.zeros((self.outputs, self.classes + 1, below.matrix.shape[2]), np.int64)
        matrix[:, offsets[1 - top.half] :][:, : below.matrix.shape[1]] = below.matrix
        cards = members(self.half_size, self.degree)[: top.matrix.shape[2]]
        rest, last = number_of(cards[:, :-1], self.half_size), cards[:, -1]
        already = (cards[:, :-1] == last[:, None]).sum(axis=1)
        for rows, coefficients in zip(matrix, top.matrix[:, 0], strict=True):
            rows[offsets[top.half] + last, rest] = coefficients
            np.subtract.at(rows[-1], rest, coefficients * already)
        return _Product(matrix, top.half, below.degree, folded=True)

    def __call__(self, counts: Array, arithmetic: type) -> Array:
        """The polynomials (rows) on each shoe (columns), computed in a type that must be exact."""
        shoes = counts.shape[1]
        most = _MOST_CELLS_A_PASS // how_many(self.half_size + 1, max(self.degree - 1, 2))
        width = min(_MOST_SHOES_A_PASS, most, 1 << (shoes - 1).bit_length())
        if arithmetic is object:
            width = min(width, 64)
        passes = vars(self._threads)
        if (one_pass := passes.get(key := f"{arithmetic.__name__} {width}")) is None:
            one_pass = passes[key] = _Pass(self, width, arithmetic)
        results = np.empty((self.outputs, shoes), object if arithmetic is object else np.int64)
        with one_thread(), np.errstate():  # leaving errstate restores the buffer size
            np.setbufsize(16)  # or numpy copies each broadcast row, which doubles the time
            for start in range(0, shoes, width):
                results[:, start : start + width] = one_pass(counts[:, start : start + width])
        return results


class _Pass:
    """Buffers for `width` shoes, and the list of array operations that fills them."""

    def __init__(self, kernel: Kernel, width: int, arithmetic: type) -> None:
        self.kernel, self.width, self.arithmetic = kernel, width, arithmetic
        self.steps: list[tuple[Callable[..., Any], Any, Any, Array]] = []
        self.counts_and_one = self._buffer(kernel.classes + 1, width)
        self.counts_and_one[-1] = 1
        # The two halves lie side by side, so that one operation builds the monomials of both.
        self.halves = self._buffer(kernel.half_size, 2 * width)
        monomials = self._plan_monomials(max((p.degree for p in kernel.products), default=0))
        sides = slice(None, width), slice(width, None)
        self.sums: Array = np.zeros((len(kernel.products), kernel.outputs, width), arithmetic)
        for (matrix, half, degree, folded), into in zip(kernel.products, self.sums, strict=True):
            outputs, factors, terms = matrix.shape
            few = monomials[kernel.degree - degree][:factors, sides[1 - half]]
            flat: Array = np.ascontiguousarray(matrix.reshape(-1, terms)).astype(arithmetic)
            product = self._buffer(len(flat), width)
            self.steps.append((np.matmul, flat, monomials[degree][:terms, sides[half]], product))
            weights = self.counts_and_one if folded else few
            self.steps.append((_weighted_sum, product.reshape(outputs, factors, -1), weights, into))

    def _buffer(self, rows: int, width: int) -> Array:
        """Rows that start on cache lines, and are staggered so as not to share cache sets."""
        stride = width + _CACHE_LINE
        cells: Array = np.zeros(rows * stride + _CACHE_LINE, self.arithmetic)
        start = -cells.ctypes.data // cells.itemsize % _CACHE_LINE
        return cells[start : start + rows * stride].reshape(rows, stride)[:, :width]

    def _plan_monomials(self, degree: int) -> list[Array]:
        classes, width = self.kernel.half_size, 2 * self.width
        falling = {1: self.halves}
        for power in range(2, degree + 1):
            into = falling[power] = self._buffer(classes, width)
            self.steps.append((np.subtract, self.halves, power - 1, into))
            self.steps.append((np.multiply, into, falling[power - 1], into))
        monomials = [np.ones((1, width), self.arithmetic), self.halves]
        for size in range(2, degree + 1):
            monomials.append(self._buffer(how_many(classes, size), width))
            filled = 0
            # Multisets are numbered by their last member, and then by how often it repeats.
            for last in range(classes):
                for power in range(1, size + 1):
                    if rows := how_many(last, size - power):
                        rest, into = monomials[size - power][:rows], monomials[size][filled:][:rows]
                        self.steps.append((np.multiply, rest, falling[power][last], into))
                        filled += rows
        return monomials

    def __call__(self, counts: Array) -> Array:
        half, shoes = self.kernel.half_size, counts.shape[1]
        converted = self.counts_and_one[:-1]
        converted[:, :shoes] = counts
        self.halves[:, : self.width] = converted[:half]
        self.halves[: len(counts) - half, self.width :] = converted[half:]
        for operation, left, right, into in self.steps:
            operation(left, right, into)
        return np.asarray(self.sums.sum(axis=0)[:, :shoes])


def _weighted_sum(terms: Array, weights: Array, into: Array) -> None:
    np.einsum("oks,ks->os", terms, weights, out=into)
