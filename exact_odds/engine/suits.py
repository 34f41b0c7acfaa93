"""Counts ranks and suits when a grid of whole cards (up to 52^6 cells) is out of reach.

Each card has a row, which is what the expressions read of its rank, and a column, which is what
they read that involves its suit. Once the columns are known, what is left of an expression reads
only rows, and is called a residual. Sequences of columns that leave the same residuals form a
group. For each group, a `Contraction` gives the ways of every sequence of rows, and the residuals
say which outcome gets them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import compress
from math import factorial, gcd, prod
from typing import NamedTuple

import numpy as np

from exact_odds.bets.expression import (
    ASSOCIATIVE,
    FALSE,
    CardFact,
    Expression,
    Operation,
    Slot,
    apply,
    constant,
    node,
    nodes,
    rewriter,
    table_detail,
)
from exact_odds.engine.arrays import (
    CardGrid,
    Cells,
    add_ways,
    check_combinations,
    numbered,
    program,
    sums_by,
)
from exact_odds.engine.classes import (
    MAX_CELLS,
    WHOLE_DECK,
    CardClasses,
    check_steps,
    operations_by_turns,
    steps_for,
)
from exact_odds.engine.patterns import Pattern
from exact_odds.engine.totals import Values, Ways
from exact_odds.errors import LimitError
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.numeric import Array, one_thread

# What other work costs, in the steps of `MAX_STEPS`.
_STEPS_PER_WEIGHT = 30
_STEPS_PER_PARTITION = 100_000
_STEPS_PER_REWRITE = 10_000
_MAX_REMOVAL_STEPS = 200_000_000_000  # a few minutes
# Moduli whose products, summed over 52 cells or over 13^5, stay inside int64.
_BITS_FOR_WEIGHTS, _BITS_FOR_USES = 28, 21


class Group(NamedTuple):
    """The sequences of columns that leave the same residuals: the cells where `labels == label`."""

    pattern: Pattern
    labels: Array
    label: int
    residuals: tuple[Expression, ...]  # of the pattern's `occurs`, then of its expressions

    @property
    def columns(self) -> Array:
        return np.asarray(self.labels == self.label)


class SuitSplit:
    def __init__(
        self, patterns: Sequence[Pattern], skip: Values | None, places: Sequence[int] = WHOLE_DECK
    ) -> None:
        tables = [fact.table for pattern in patterns for fact in pattern.facts]
        self.rows = CardClasses((t for t in tables if not table_detail(t).suits), places)
        self.columns = CardClasses((t for t in tables if table_detail(t).suits), places)
        self._skip, self.steps = skip, 0
        self.groups = [group for pattern in patterns for group in self._groups_of(pattern)]

    def _spend(self, steps: int) -> None:
        self.steps += steps
        check_steps(self.steps)

    def _spend_on(self, expressions: Sequence[Expression], classes: CardClasses) -> None:
        sizes = dict.fromkeys(range(DRAW_SIZE), classes.size)
        self._spend(steps_for(operations_by_turns(*expressions), sizes))

    def _groups_of(self, pattern: Pattern) -> Iterator[Group]:
        size = len(pattern.turns)
        if self.columns.size**size > MAX_CELLS:
            raise LimitError(
                f"its suit tests tell {self.columns.size} kinds of card apart on {size} cards, over"
                f" the limit of {MAX_CELLS:,} sequences. Name fewer single cards, or split the bet."
            )
        grid = CardGrid(dict.fromkeys(pattern.turns, self.columns.examples))
        parts = [self._residuals(whole, grid) for whole in (pattern.occurs, *pattern.expressions)]
        possible = [residuals for residuals, _ in parts]
        choices, labels = numbered([by_sequence for _, by_sequence in parts])
        labels = grid.flat(labels).reshape(grid.lengths)
        weighing = max(self.rows.size, self.columns.size) ** size * _STEPS_PER_WEIGHT
        weighing += len(partitions(size)) * _STEPS_PER_PARTITION
        self._spend_on([options[0] for options in possible if len(options) == 1], self.rows)
        varies = [len(options) > 1 for options in possible]
        skipped = None if self._skip is None else tuple(map(constant, self._skip))
        for label, choice in enumerate(choices.tolist()):
            residuals = tuple(options[at] for options, at in zip(possible, choice, strict=True))
            if residuals[0] is not FALSE and residuals[1:] != skipped:
                self._spend(weighing)
                self._spend_on(list(compress(residuals, varies)), self.rows)
                yield Group(pattern, labels, label, residuals)

    def _residuals(self, whole: Expression, grid: CardGrid) -> tuple[list[Expression], Array]:
        """Return the residuals that `whole` can leave, and which each column sequence leaves."""
        outline, tests = _extract_suit_tests(whole)
        self._spend_on(tests, self.columns)
        self._spend(len(tests) * prod(grid.lengths) * _STEPS_PER_WEIGHT)
        answers, kinds = numbered(grid.values(program(tests)))
        self._spend(len(answers) * len(nodes(outline)) * _STEPS_PER_REWRITE)
        number: dict[Expression, int] = {}
        which = [
            number.setdefault(_answered(outline, dict(zip(tests, row, strict=True))), len(number))
            for row in answers.tolist()
        ]
        return list(number), np.asarray(np.array(which)[kinds])

    def suit_sequences(self, most: int) -> list[tuple[Pattern, dict[int, Array]]] | None:
        """List the column sequences that matter, as masks of DECK by turn; None if over `most`."""
        if sum(int(group.columns.sum()) for group in self.groups) > most:
            return None
        in_column = np.arange(self.columns.size)[:, None] == self.columns.of_card
        return [
            (group.pattern, dict(zip(group.pattern.turns, in_column[sequence], strict=True)))
            for group in self.groups
            for sequence in np.argwhere(group.columns)
        ]

    def count_matrix(self, by_card: Sequence[int]) -> Array:
        matrix = np.zeros((self.rows.size, self.columns.size), np.int64)
        held = np.flatnonzero(by_card)
        cells = self.rows.of_card[held], self.columns.of_card[held]
        np.add.at(matrix, cells, np.take(by_card, held))
        return matrix

    def cells(self) -> Iterator[tuple[Group, Cells]]:
        """Yield each group, with the outcome of every sequence of rows that counts in it."""
        for pattern in dict.fromkeys(group.pattern for group in self.groups):
            groups = [group for group in self.groups if group.pattern is pattern]
            grid = CardGrid(dict.fromkeys(pattern.turns, self.rows.examples))
            # Bets that read no suit are alike in every group, so they are worked out once, as one.
            choices = list(map(set, zip(*(group.residuals[1:] for group in groups), strict=True)))
            alike = [place for place, options in enumerate(choices) if len(options) == 1]
            if len(alike) < 2:
                alike = []
            others = [place for place in range(len(choices)) if place not in alike]
            shared, codes = numbered(grid.values(program(choices[at].pop() for at in alike)))
            order = np.argsort([*alike, *others])
            for group in groups:
                residuals = (group.residuals[0], *(group.residuals[1 + place] for place in others))
                occurs, *columns = grid.values(program(residuals))
                # The shared code stands last, and has no part in what is skipped.
                if cells := grid.cells(occurs, [*columns, codes], None if alike else self._skip):
                    outcomes = np.array(cells.outcomes)
                    whole = np.hstack([shared[outcomes[:, -1]], outcomes[:, :-1]])[:, order]
                    yield group, cells._replace(outcomes=list(map(tuple, whole.tolist())))

    def ways(self, shoe: Shoe) -> Ways:
        matrix = self.count_matrix(shoe.counts)
        by_outcome: Ways = {}
        for group, cells in self.cells():
            size, summing = len(group.pattern.turns), partial(_sums, group, cells, shoe.infinite)
            sums = exactly(summing, matrix, size, _BITS_FOR_WEIGHTS)
            add_ways(by_outcome, cells, sums, shoe, size)
            check_combinations(len(by_outcome), len(group.residuals))
        return by_outcome

    def without_each_card(self, shoe: Shoe, places: Sequence[int]) -> list[Ways]:
        """Count the ways with one card removed from each place: all, less those that use it."""
        matrix, steps = self.count_matrix(shoe.counts), 0
        results: list[Ways] = [{} for _ in places]
        for group, cells in self.cells():
            size = len(group.pattern.turns)
            steps += len(cells.outcomes) * self.rows.size**size * _STEPS_PER_WEIGHT
            if steps > _MAX_REMOVAL_STEPS:
                raise LimitError(
                    f"its effects of removal take over {_MAX_REMOVAL_STEPS:,} steps, which is the"
                    " limit. Use fewer separate tests that mix suits with ranks."
                )
            unused = draws(shoe, DRAW_SIZE - size, after=size + 1)
            for code, outcome in enumerate(cells.outcomes):
                rows = np.zeros([self.rows.size] * size, bool)
                rows.put(cells.places[cells.codes == code], True)
                using = partial(Contraction.uses, rows=rows, columns=group.columns)
                uses = exactly(using, matrix, size, _BITS_FOR_USES)
                ways = (uses * matrix).sum() // size if size else 1  # each draw uses `size` cards
                for counted, place in zip(results, places, strict=True):
                    left = ways - uses[self.rows.of_card[place], self.columns.of_card[place]]
                    counted[outcome] = counted.get(outcome, 0) + left * unused
        return results


split_of = lru_cache(maxsize=8)(SuitSplit)


def _extract_suit_tests(expression: Expression) -> tuple[Expression, list[Expression]]:
    """Put a slot in place of each largest test of suits. Return that outline, and the tests."""
    reads_suits: dict[Expression, set[bool]] = {}
    for part in nodes(expression):
        here = {table_detail(part.table).suits} if isinstance(part, CardFact) else set()
        reads_suits[part] = here.union(*(reads_suits[operand] for operand in part.operands))

    def replace(part: Expression) -> Expression | None:
        if reads_suits[part] == {True}:
            return node(Slot, part)
        together = [operand for operand in part.operands if reads_suits[operand] == {True}]
        if not isinstance(part, Operation) or part.name not in ASSOCIATIVE or len(together) < 2:
            return None
        rest = (outline_of(other) for other in part.operands if reads_suits[other] != {True})
        return apply(part.name, node(Slot, apply(part.name, *together)), *rest)

    outline_of = rewriter(replace)
    outline = outline_of(expression)
    return outline, [each.part for each in nodes(outline) if isinstance(each, Slot)]


def _answered(outline: Expression, answers: dict[Expression, int]) -> Expression:
    return rewriter(lambda n: constant(answers[n.part]) if isinstance(n, Slot) else None)(outline)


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
    """Counts draws of `size` cards by tensor contractions, modulo `modulus` unless that is 0.

    `matrix` counts the cards of each row and column. The ways with replacement are a product of
    counts. The ways without are a signed sum of such products, one for each partition of the turns
    into blocks, where all turns of a block hold the same card.
    """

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


def _sums(group: Group, cells: Cells, replace: bool, contraction: Contraction) -> Array:
    weights = contraction.row_weights(group.columns, replace=replace).take(cells.places)
    return sums_by(cells.codes, weights.astype(np.int64), len(cells.outcomes))
