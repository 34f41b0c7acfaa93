"""Solves x = b + Q x, where Q holds the chances of moving between nearby states.

Doubles only guess. Each guess is corrected by its residual, which is worked out in integers, and
the last residual is what bounds the error.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.engine.threads import one_thread

SCALE = 2**120  # of the integers that stand for x
MOST_BAND_CELLS = 18_000_000
_MOST_OPERATIONS = 20_000_000_000
_CORRECTIONS = 3
_LEAST_BLOCK = 16


class Moves(NamedTuple):
    """Each of `targets` gets this weight of x at its source. No pair stands twice."""

    sources: Array
    targets: Array
    weight: int


def _widths(moves: list[Moves]) -> tuple[int, int]:
    """How far below and above the diagonal the matrix reaches."""
    offsets = np.concatenate([[0], *(each.targets - each.sources for each in moves)])
    return int(offsets.max()), -int(offsets.min())


def affordable(size: int, moves: list[Moves]) -> bool:
    below, above = sorted(_widths(moves))
    cells = size * (2 * below + above + 1)
    return cells <= MOST_BAND_CELLS and cells * below <= _MOST_OPERATIONS


def solved(constants: Array, moves: list[Moves], total: int) -> tuple[Array, Fraction]:
    """x, for constants that are large Python integers; and the sum of the residuals' sizes."""
    below, above = _widths(moves)
    if below > above:  # the work goes by the width below, so turn the states around
        last = len(constants) - 1
        turned = [Moves(last - each.sources, last - each.targets, each.weight) for each in moves]
        x, error = solved(constants[::-1], turned, total)
        return x[::-1], error
    x, residual = np.zeros(len(constants), object), constants * total
    with one_thread():
        factors = _Factors(len(constants), moves, total)
        for _ in range(_CORRECTIONS):
            change = factors.solve((residual / total).astype(float))
            x += np.array(list(map(int, change.tolist())), object)
            residual = (constants - x) * total
            for sources, targets, weight in moves:
                np.add.at(residual, targets, x[sources] * weight)
    return x, Fraction(abs(residual).sum(), total)


class _Factors:
    """Gaussian elimination of I - Q, a block of rows at a time. Such a matrix needs no pivoting.

    A block's row runs from the diagonal square of the block before it to the end of the band.
    """

    def __init__(self, size: int, moves: list[Moves], total: int) -> None:
        below, self.above = _widths(moves)
        side = self.side = max(below, _LEAST_BLOCK)
        self.blocks = np.zeros((-(-size // side), side, 2 * side + self.above))
        self.blocks[:, range(side), range(side, 2 * side)] = 1
        for sources, targets, weight in moves:
            block, row = np.divmod(targets, side)
            self.blocks[block, row, sources - (block - 1) * side] -= weight / total
        upper = np.zeros((side, self.above))
        for rows in self.blocks:
            rows[:, side : side + self.above] -= rows[:, :side] @ upper
            rows[:, side : 2 * side] = np.linalg.inv(rows[:, side : 2 * side])
            upper = rows[:, 2 * side :] = rows[:, side : 2 * side] @ rows[:, 2 * side :]

    def solve(self, constants: Array) -> Array:
        side, above = self.side, self.above
        x = np.zeros((len(self.blocks) + 1) * side + above)  # with a block of zeros in front
        x[side : side + len(constants)] = constants
        placed = list(zip(range(side, len(x), side), self.blocks, strict=False))
        for at, rows in placed:
            left = x[at : at + side] - rows[:, :side] @ x[at - side : at]
            x[at : at + side] = rows[:, side : 2 * side] @ left
        for at, rows in reversed(placed):
            x[at : at + side] -= rows[:, 2 * side :] @ x[at + side : at + side + above]
        return x[side : side + len(constants)]


def exactly(start: int, size: int, moves: list[Moves], total: int) -> list[Fraction]:
    """x for a constant of 1 at `start`, by elimination in fractions."""
    rows: list[dict[int, Fraction]] = [{} for _ in range(size)]  # the key `size` is the constant
    rows[start][size] = Fraction(1)
    for sources, targets, weight in moves:
        for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
            rows[target][source] = rows[target].get(source, 0) + Fraction(weight, total)
    for place, row in enumerate(rows):
        while (earlier := min(row, default=size)) < place:
            share = row.pop(earlier)
            for other, more in rows[earlier].items():
                row[other] = row.get(other, 0) + share * more
        leaving = 1 - row.pop(place, Fraction(0))
        rows[place] = {other: share / leaving for other, share in row.items()}
    x = [Fraction(0)] * size + [Fraction(1)]
    for place in reversed(range(size)):
        x[place] = sum((share * x[other] for other, share in rows[place].items()), Fraction(0))
    return x[:size]


def work_for_fractions(size: int, moves: list[Moves]) -> int:
    """An entry's digits grow with the states eliminated, and its gcd with their square."""
    below, above = _widths(moves)
    return size * (below + 1) * (above + 1) * (30 + size**2 // 50)
