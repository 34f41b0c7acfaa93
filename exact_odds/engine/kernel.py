"""Evaluates polynomials in falling factorials on many shoes, as a few small matrix products.

The card classes are split into two halves. A term is a monomial of one half times a monomial of
the other, so the terms that take k cards from the first half form one matrix. For ten values that
means building 502 monomials a shoe in place of 5,005.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from exact_odds.engine.classes import count_multisets, multisets_of, number_of
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.numeric import Array, one_thread

# Doubles hold every integer up to 2^53. With N cards, no sum in a matrix product exceeds
# 6 N (N - 1) ... (N - 4), and no later one (N + 1) N ... (N - 4). In int64 only the ways themselves
# must fit, since an overflow on the way wraps back. Past that, doubles err by under 10^-12 N^6,
# which settles how often int64 wrapped as long as it stays below 2^63.
MOST_CARDS_IN_FLOAT64 = 457
MOST_CARDS_IN_FLOAT64_PRODUCTS = 1_085
MOST_CARDS_IN_INT64 = 1_450
MOST_CARDS_IN_TWO_PASSES = 100_000

_MOST_SHOES_A_PASS = 1_024
_MOST_CELLS_A_PASS = 1_000_000
_MOSTLY_DISTINCT = 0.8  # of the rows of a matrix; then to copy the others costs more than it saves
_CACHE_LINE = 8  # cells
_TRANSPOSED_AT_ONCE = 4_096  # shoes, which then fit in the cache


class _Product(NamedTuple):
    """Some of the terms, as a matrix for each polynomial: a few factors by many monomials."""

    matrix: Array
    half: int  # whose monomials: 0 or 1
    degree: int  # of those monomials
    folded: bool = False  # the factors are every count and 1, not the other half's monomials


def counts_by_class(rows: Array, class_of_column: Sequence[int], classes: int) -> Array:
    """Turn a row of counts for each shoe into a row for each class, with a column for each shoe."""
    counts = np.zeros((classes, len(rows)), np.int32)
    for start in range(0, len(rows), _TRANSPOSED_AT_ONCE):
        some = slice(start, start + _TRANSPOSED_AT_ONCE)
        for card_class, column in zip(class_of_column, rows[some].T, strict=True):
            counts[card_class, some] += column
    return counts


class Kernel:
    """Evaluates polynomials on many shoes. Each is a row of `coefficients`, by multiset."""

    def __init__(
        self, coefficients: Array, class_of_column: Sequence[int], classes: int, degree: int
    ) -> None:
        self.outputs, self.classes, self.degree = len(coefficients), classes, degree
        self.class_of_column, self.half_size = class_of_column, (classes + 1) // 2
        products = [self._product(coefficients, taken) for taken in range(degree + 1)]
        if degree >= 3:
            all_second = self._folded(top=products[0], below=products[1])
            all_first = self._folded(top=products[degree], below=products[degree - 1])
            products = [all_second, all_first, *products[2 : degree - 1]]
        self.products = [product for product in products if product.matrix.any()]
        self.highest = max((product.degree for product in self.products), default=0)
        self._threads = threading.local()  # each thread has its own buffers

    def _product(self, coefficients: Array, taken: int) -> _Product:
        """Gather the terms that take `taken` cards from the first half of the classes."""
        first = multisets_of(self.half_size, taken)
        second = multisets_of(self.classes - self.half_size, self.degree - taken) + self.half_size
        every_pair = np.hstack([first.repeat(len(second), 0), np.tile(second, (len(first), 1))])
        numbers = number_of(every_pair, self.classes).reshape(len(first), len(second))
        if 2 * taken > self.degree:
            return _Product(coefficients[:, numbers.T], 0, taken)
        return _Product(coefficients[:, numbers], 1, self.degree - taken)

    def _folded(self, top: _Product, below: _Product) -> _Product:
        """Merge two products, so that the top monomials, nearly half of all, are never built.

        A top monomial is one of the degree below, times a count less the cards already taken.
        """
        first_class = (0, self.half_size)  # of each half
        this_half, other_half = first_class[top.half], first_class[1 - top.half]
        _, others, monomials = below.matrix.shape
        matrix = np.zeros((self.outputs, self.classes + 1, monomials), np.int64)
        matrix[:, other_half : other_half + others] = below.matrix
        cards = multisets_of(self.half_size, self.degree)[: top.matrix.shape[2]]
        rest, last = number_of(cards[:, :-1], self.half_size), cards[:, -1]
        already = (cards[:, :-1] == last[:, None]).sum(axis=1)
        for rows, coefficients in zip(matrix, top.matrix[:, 0], strict=True):
            rows[this_half + last, rest] = coefficients
            np.subtract.at(rows[-1], rest, coefficients * already)
        return _Product(matrix, top.half, below.degree, folded=True)

    def __call__(self, rows: Array, sizes: Array) -> Array:
        """Count the ways of each polynomial (row) on each shoe (column), in the type of `sizes`."""
        counts = counts_by_class(rows, self.class_of_column, self.classes)
        ways = self._exact(counts, int(sizes.max(initial=0))).astype(sizes.dtype, copy=False)
        for out in range(self.degree, DRAW_SIZE):
            ways *= sizes - out
        return ways

    def _exact(self, counts: Array, cards: int) -> Array:
        """Evaluate in the fastest arithmetic that is exact on shoes of up to so many cards."""
        if cards <= MOST_CARDS_IN_FLOAT64:
            return self._computed(counts, np.float64, np.float64)
        if cards <= MOST_CARDS_IN_FLOAT64_PRODUCTS:
            return self._computed(counts, np.float64, np.int64)
        if cards > MOST_CARDS_IN_TWO_PASSES:
            return self._computed(counts, object, object)
        wrapped = self._computed(counts, np.int64, np.int64)
        if cards <= MOST_CARDS_IN_INT64:
            return wrapped
        wraps = np.rint((self._computed(counts, np.float64, np.float64) - wrapped) / 2.0**64)
        return np.asarray((wraps.astype(np.int64).astype(object) << 64) + wrapped)

    def _computed(self, counts: Array, products: type, sums: type) -> Array:
        """Evaluate with matrix products in the type `products`, and the last sums in `sums`."""
        shoes = counts.shape[1]
        cells = 2 * count_multisets(self.half_size + 1, self.highest) + self.outputs
        cells += sum(product.matrix[..., 0].size for product in self.products)
        most = 64 if sums is object else _MOST_SHOES_A_PASS
        width = max(1, min(most, _MOST_CELLS_A_PASS // cells, 1 << (shoes - 1).bit_length()))
        passes = vars(self._threads)
        key = f"{products.__name__} {sums.__name__}"
        if key not in passes or not width <= passes[key].width <= 4 * width:
            passes[key] = _Pass(self, width, products, sums)
        one_pass = passes[key]
        results: Array = np.empty((self.outputs, shoes), sums)
        with one_thread(), np.errstate():  # leaving errstate restores the buffer size
            np.setbufsize(16)  # or numpy copies each broadcast row, which doubles the time
            for start in range(0, shoes, one_pass.width):
                some = slice(start, start + one_pass.width)
                results[:, some] = one_pass(counts[:, some])
        return results


class _Pass:
    """Evaluates a kernel on up to `width` shoes at a time, by fixed steps on reused buffers."""

    def __init__(self, kernel: Kernel, width: int, products: type, sums: type) -> None:
        self.kernel, self.width, self.arithmetic = kernel, width, products
        self.steps: list[tuple[Callable[..., Any], Any, Any, Array]] = []
        self.counts_and_one = self._buffer(kernel.classes + 1, width)
        self.counts_and_one[-1] = 1
        # The two halves lie side by side, so that one operation builds the monomials of both.
        self.halves = self._buffer(kernel.half_size, 2 * width)
        monomials = self._plan_monomials(kernel.highest)
        sides = slice(None, width), slice(width, None)
        self.sums: Array = np.zeros((len(kernel.products), kernel.outputs, width), sums)
        for (matrix, half, degree, folded), into in zip(kernel.products, self.sums, strict=True):
            outputs, factors, terms = matrix.shape
            few = monomials[kernel.degree - degree][:factors, sides[1 - half]]
            many = monomials[degree][:terms, sides[half]]
            product = self._plan_product(matrix.reshape(-1, terms), many)
            weights = self.counts_and_one if folded else few
            self.steps.append((_weighted_sum, product.reshape(outputs, factors, -1), weights, into))

    def _buffer(self, rows: int, width: int) -> Array:
        """Allocate rows that start on cache lines, staggered so as not to share cache sets."""
        stride = width + _CACHE_LINE
        cells: Array = np.zeros(rows * stride + _CACHE_LINE, self.arithmetic)
        start = -cells.ctypes.data // cells.itemsize % _CACHE_LINE
        return cells[start : start + rows * stride].reshape(rows, stride)[:, :width]

    def _plan_product(self, matrix: Array, monomials: Array) -> Array:
        """Add the steps of one matrix product. If many rows are alike, each is multiplied once."""
        numbers: dict[bytes, int] = {}
        which = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in matrix])
        if len(numbers) > _MOSTLY_DISTINCT * len(matrix):
            product = self._buffer(len(matrix), self.width)
            self.steps.append((np.matmul, matrix.astype(self.arithmetic, "C"), monomials, product))
            return product
        distinct: Array = matrix[np.unique(which, return_index=True)[1]].astype(self.arithmetic)
        product = np.zeros((len(distinct), self.width), self.arithmetic)  # `take` wants no gaps
        self.steps.append((np.matmul, distinct, monomials, product))
        repeated: Array = np.zeros((len(matrix), self.width), self.arithmetic)
        self.steps.append((_take_rows, product, which, repeated))
        return repeated

    def _plan_monomials(self, degree: int) -> list[Array]:
        classes, width = self.kernel.half_size, 2 * self.width
        falling = {1: self.halves}
        for power in range(2, degree + 1):
            into = falling[power] = self._buffer(classes, width)
            self.steps.append((np.subtract, self.halves, power - 1, into))
            self.steps.append((np.multiply, into, falling[power - 1], into))
        monomials = [np.ones((1, width), self.arithmetic), self.halves]
        for size in range(2, degree + 1):
            monomials.append(self._buffer(count_multisets(classes, size), width))
            filled = 0
            # Multisets are numbered by their last member, and then by how often it repeats.
            for last in range(classes):
                for power in range(1, size + 1):
                    if rows := count_multisets(last, size - power):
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
    terms, weights = (each.astype(into.dtype, copy=False) for each in (terms, weights))
    np.einsum("oks,ks->os", terms, weights, out=into)


def _take_rows(rows: Array, which: Array, into: Array) -> None:
    np.take(rows, which, axis=0, out=into, mode="clip")  # in any other mode, numpy fills a copy
