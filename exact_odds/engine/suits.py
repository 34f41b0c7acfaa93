"""Counting when a grid of whole cards (up to 52^6 cells) is out of reach.

Each card has a row, which is what the expression reads of its rank, and a column, which is what
it reads that involves its suit. Column sequences are grouped by what they leave of the expression:
a residual that reads rows alone. For each group, inclusion-exclusion gives the ways of every row
sequence, and the residual says which value gets them.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import factorial, gcd, prod
from typing import NamedTuple

import numpy as np

from exact_odds.bets.expression import (
    ASSOCIATIVE,
    FALSE,
    Expression,
    Position,
    apply,
    constant,
    node,
)
from exact_odds.bets.traversal import nodes, rewrite, table_detail
from exact_odds.engine.grid import (
    MAX_CELLS,
    Array,
    CardClasses,
    check_steps,
    on_grid,
    steps_for,
    tables_in,
)
from exact_odds.engine.patterns import Pattern
from exact_odds.engine.threads import one_thread
from exact_odds.errors import LimitError
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws

# What other work costs, in the steps of `grid.MAX_STEPS`.
_STEPS_PER_WEIGHT = 30
_STEPS_PER_PARTITION = 100_000
_STEPS_PER_REWRITE = 10_000


class Group(NamedTuple):
    """The column sequences, `labels == label`, that leave one residual."""

    positions: tuple[Position, ...]
    labels: Array
    label: int
    residual: Expression


class SuitSplit:
    def __init__(self, patterns: Sequence[Pattern], cards: Sequence[int]) -> None:
        tables = tables_in(pattern.expression for pattern in patterns)
        self._suited = {table for table in tables if table_detail(table).suits}
        self.rows = CardClasses([table for table in tables if table not in self._suited], cards)
        self.columns = CardClasses([table for table in tables if table in self._suited], cards)
        self.steps = 0
        self.groups = [group for pattern in patterns for group in self._groups_of(pattern)]
        self._tallies: dict[tuple[bytes, bool], dict[int, int]] = {}

    def _spend(self, steps: int) -> None:
        self.steps += steps
        check_steps(self.steps)

    def _groups_of(self, pattern: Pattern) -> Iterator[Group]:
        size = len(pattern.positions)
        if self.columns.size**size > MAX_CELLS:
            raise LimitError(
                f"its suit tests tell {self.columns.size} kinds of card apart on {size} cards, over"
                f" the limit of {MAX_CELLS:,} sequences. Name fewer single cards, or split the bet."
            )
        outline, tests = _extract_suit_tests(pattern.expression, self._suited)
        self._spend(sum(steps_for(test, self.columns) for test in tests))
        self._spend(len(tests) * self.columns.size**size * _STEPS_PER_WEIGHT)
        kinds, answers = _distinct_answers(tests, pattern.positions, self.columns)
        self._spend(len(answers) * len(nodes(outline)) * _STEPS_PER_REWRITE)
        residuals: dict[Expression, int] = {}
        labels = [residuals.setdefault(_answered(outline, a), len(residuals)) for a in answers]
        by_sequence = np.array(labels, np.int32)[kinds]
        weighing = max(self.rows.size, self.columns.size) ** size * _STEPS_PER_WEIGHT
        weighing += len(_partitions(size)) * _STEPS_PER_PARTITION
        for residual, label in residuals.items():
            if residual is not FALSE:
                self._spend(weighing + steps_for(residual, self.rows))
                yield Group(pattern.positions, by_sequence, label, residual)

    def count_matrix(self, by_card: Sequence[int]) -> Array:
        matrix = np.zeros((self.rows.size, self.columns.size), np.int64)
        for card, row in self.rows.class_of.items():
            matrix[row, self.columns.class_of[card]] += by_card[card]
        return matrix

    def tally(self, shoe: Shoe) -> dict[int, int]:
        matrix = self.count_matrix(shoe.counts)
        key = matrix.tobytes(), shoe.infinite
        if key not in self._tallies:  # removing any card of one class gives the same matrix
            if len(self._tallies) > 64:
                self._tallies.clear()
            with one_thread():
                self._tallies[key] = self._count(matrix, shoe)
        return dict(self._tallies[key])

    def _count(self, matrix: Array, shoe: Shoe) -> dict[int, int]:
        found: dict[int, int] = {}
        for group in self.groups:
            size = len(group.positions)
            grid = on_grid(group.residual, group.positions, self.rows)
            counted = grid > 0
            values, places = _numbered(grid[counted], group.residual.high)
            moduli = _moduli(sum(shoe.counts), size)
            residues = []
            for modulus in moduli:
                weights = row_weights(group, matrix, replace=shoe.infinite, modulus=modulus)
                sums = np.zeros(len(values), np.int64)
                np.add.at(sums, places, weights[counted].astype(np.int64))
                residues.append(sums.astype(object))
            unused = draws(shoe, DRAW_SIZE - size, after=size)
            for value, ways in zip(values.tolist(), _from_residues(residues, moduli), strict=True):
                if ways:
                    found[value] = found.get(value, 0) + ways * unused
        return found


def _numbered(values: Array, highest: int) -> tuple[Array, Array]:
    """A list that includes all of `values`, and each one's place in it."""
    if highest < 10_000:
        return np.arange(highest + 1), values
    return np.unique(values, return_inverse=True)


def _extract_suit_tests(
    expression: Expression, suited: set[tuple[int, ...]]
) -> tuple[Expression, list[Expression]]:
    """The expression with a slot for each largest part that reads only columns; those parts."""
    sides: dict[Expression, set[bool]] = {}
    for part in nodes(expression):
        own = {part.data[1] in suited} if part.kind == "card" else set()
        sides[part] = own.union(*(sides[operand] for operand in part.operands))
    tests: dict[Expression, int] = {}
    outlines: dict[Expression, Expression] = {}

    def slot(test: Expression) -> Expression:
        return node("slot", (), tests.setdefault(test, len(tests)), test.low, test.high)

    def replace(part: Expression) -> Expression | None:
        if sides[part] == {True}:
            return slot(part)
        together = [operand for operand in part.operands if sides[operand] == {True}]
        if part.kind not in ASSOCIATIVE or len(together) < 2:
            return None
        if part not in outlines:
            rest = (rewrite(other, replace) for other in part.operands if sides[other] != {True})
            outlines[part] = apply(part.kind, slot(apply(part.kind, *together)), *rest)
        return outlines[part]

    return rewrite(expression, replace), list(tests)


def _distinct_answers(
    tests: Sequence[Expression], positions: Sequence[Position], columns: CardClasses
) -> tuple[Array, list[list[int]]]:
    """Each distinct list of answers to `tests`, and which of them every column sequence gives."""
    shape = [columns.size] * len(positions)
    kinds = np.zeros(prod(shape), np.int64)
    answers = np.zeros((1, 0), np.int64)
    for test in tests:
        offsets = on_grid(test, positions, columns).ravel().astype(np.int64) - test.low
        span = test.high - test.low + 1
        codes, kinds = np.unique(kinds * span + offsets, return_inverse=True)
        check_steps(len(codes) * len(tests) * _STEPS_PER_REWRITE)
        answers = np.column_stack([answers[codes // span], codes % span + test.low])
    return kinds.reshape(shape), answers.tolist()


def _answered(outline: Expression, answers: list[int]) -> Expression:
    return rewrite(outline, lambda n: constant(answers[n.data]) if n.kind == "slot" else None)


@cache
def _partitions(size: int) -> list[tuple[int, ...]]:
    """Every way to split `size` places into blocks, as each place's block; the finest is last."""
    found: list[tuple[int, ...]] = [()]
    for _ in range(size):
        found = [(*blocks, new) for blocks in found for new in range(max(blocks, default=-1) + 2)]
    return found


def row_weights(group: Group, matrix: Array, *, replace: bool, modulus: int = 0) -> Array:
    """For each row sequence, the draws that have it and one of the group's column sequences.

    Draws with replacement are a product of counts. Draws without are a signed sum of those over
    the partitions of the places, where each block is made to hold one and the same card.
    """
    # Doubles multiply faster, and are exact while no sum can reach 2^53.
    exact_type = np.float64 if _bound(int(matrix.sum()), len(group.positions)) < 2**53 else np.int64
    chosen = (group.labels == group.label).astype(exact_type)
    by_column = (matrix % modulus if modulus else matrix).T.astype(exact_type)

    def with_replacement(tensor: Array) -> Array:
        shape = [len(matrix)] * tensor.ndim
        for _ in shape:  # each product turns the first axis into a row axis and puts it last
            tensor = tensor.reshape(len(by_column), -1).T @ by_column
            if modulus:
                tensor %= modulus
        return tensor.reshape(shape)

    weights = with_replacement(chosen)
    for blocks in () if replace else _partitions(chosen.ndim)[:-1]:
        axes = list(range(max(blocks) + 1))
        mobius = prod((-1) ** (n - 1) * factorial(n - 1) for n in map(blocks.count, axes))
        diagonal = np.einsum(weights, blocks, axes)  # a view, so this adds to `weights`
        diagonal += mobius * with_replacement(np.einsum(chosen, blocks, axes))
    return weights


def _bound(cards: int, size: int) -> int:
    """The sum over partitions with every sign made positive, which no partial sum exceeds."""
    return prod(range(cards, cards + size))


def _moduli(cards: int, size: int) -> list[int]:
    """Coprime moduli that keep every sum inside int64; [0] if the sums fit as they are."""
    bound = _bound(cards, size)
    if bound < 2**63:
        return [0]
    moduli: list[int] = []
    candidate = 2**28
    while prod(moduli) <= bound:
        candidate -= 1
        if gcd(candidate, prod(moduli)) == 1:
            moduli.append(candidate)
    return moduli


def _from_residues(residues: list[Array], moduli: list[int]) -> list[int]:
    """The numbers with these residues, by the Chinese remainder theorem."""
    if moduli == [0]:
        return list(residues[0])
    whole = prod(moduli)
    units = [whole // modulus * pow(whole // modulus, -1, modulus) for modulus in moduli]
    return list(np.array(units, object) @ np.array(residues) % whole)
