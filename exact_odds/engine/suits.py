"""Counts ranks and suits when a grid of whole cards (up to 52^6 cells) is out of reach.

Each card has a row, which is what the expressions read of its rank, and a column, which is what
they read that involves its suit. Once the columns are known, what is left of an expression reads
only rows, and is called a residual. Sequences of columns that leave the same residuals form a
group. For each group, `contraction` gives the ways of every sequence of rows, and the residuals
say which outcome gets them.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from math import prod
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
from exact_odds.engine.contraction import Contraction, exactly, partitions
from exact_odds.engine.patterns import Pattern
from exact_odds.engine.totals import Values, Ways
from exact_odds.errors import LimitError
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.numeric import Array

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
        skipped = None if self._skip is None else tuple(map(constant, self._skip))
        for label, choice in enumerate(choices.tolist()):
            residuals = tuple(options[at] for options, at in zip(possible, choice, strict=True))
            if residuals[0] is not FALSE and residuals[1:] != skipped:
                self._spend(weighing)
                varying = [
                    left for left, options in zip(residuals, possible, strict=True) if options[1:]
                ]
                self._spend_on(varying, self.rows)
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


def _sums(group: Group, cells: Cells, replace: bool, contraction: Contraction) -> Array:
    weights = contraction.row_weights(group.columns, replace=replace).take(cells.places)
    return sums_by(cells.codes, weights.astype(np.int64), len(cells.outcomes))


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
