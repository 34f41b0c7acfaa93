"""Counts on a grid, with an axis for each card and a cell for each sequence of card classes.

A card that is showing only shortens its axis, so one plan serves whatever is on the table.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from math import prod

import numpy as np

from exact_odds.engine.arrays import Axes, CardGrid, Cells, add_ways, check_combinations, sums_by
from exact_odds.engine.classes import (
    MAX_CELLS,
    MAX_STEPS,
    CardClasses,
    operations_by_turns,
    steps_for,
)
from exact_odds.engine.patterns import Pattern
from exact_odds.engine.totals import Values, Ways
from exact_odds.errors import LimitError
from exact_odds.game.cards import DECK, Card
from exact_odds.game.game import Coup, Position, placed
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.numeric import Array

MOST_CELLS_A_BOX = len(DECK) ** 4  # a little over MAX_CELLS, and enough for four whole cards
_MOST_BOXES = 32
_MOST_CELLS_AT_ONCE = 2**20  # each takes about 60 bytes while it is counted
_EACH_CARD = np.arange(len(DECK))
_ANY_CARD = np.ones(len(DECK), bool)

Box = tuple[Pattern, dict[int, Array]]  # part of a grid: a mask of DECK for each turn
Part = tuple[Pattern, dict[int, Array]]  # a box, with a list of the kinds of card at each turn


class Recorded:
    """The outcome of every cell of a grid, stored for lookup. `axes` has each turn's classes."""

    def __init__(
        self, classes: CardClasses, axes: Mapping[int, Array], cells: Cells | None
    ) -> None:
        self._outcomes = cells.outcomes if cells else []
        # Each card's place along each axis. A turn that nothing reads has one place for all.
        along = np.zeros((DRAW_SIZE, classes.size), np.intp)
        shape = [1] * DRAW_SIZE
        for turn, axis in axes.items():
            along[turn, axis], shape[turn] = np.arange(len(axis)), len(axis)
        self._along = along[:, classes.of_card]
        # A cell holds 0 if it does not count, or else one more than its outcome's place.
        self._codes = np.zeros(shape, np.min_scalar_type(len(self._outcomes)))
        if cells:
            self._codes.put(cells.places, cells.codes + 1)

    def cells(self, cards: Mapping[int, Array]) -> Cells | None:
        """Look up the outcome of every sequence of these cards; None if no sequence counts."""
        codes = self._codes
        for turn in sorted(cards, key=lambda turn: len(cards[turn])):  # shown cards cut the most
            codes = codes.take(self._along[turn][cards[turn]], axis=turn)
        places = (codes.ravel() != 0).nonzero()[0]
        return Cells(places, self._outcomes, codes.take(places) - 1) if len(places) else None


class Grid:
    """Counts the patterns cell by cell. Draws that give the values `skip` may be left out."""

    def __init__(self, patterns: tuple[Pattern, ...], skip: Values | None) -> None:
        self.patterns, self.skip = patterns, skip
        self.classes = CardClasses(fact.table for each in patterns for fact in each.facts)
        self.widest = self.classes.size ** max((len(each.turns) for each in patterns), default=0)
        self._operations = {p: operations_by_turns(p.occurs, *p.expressions) for p in patterns}

    @cached_property
    def boxes(self) -> list[Box]:
        """The parts of the grid to count: all of it, or if it is large the suits that matter."""
        whole = [(each, dict.fromkeys(each.turns, _ANY_CARD)) for each in self.patterns]
        if self.widest <= MOST_CELLS_A_BOX:
            return whole
        from exact_odds.engine.suits import split_of

        try:
            sequences = split_of(self.patterns, self.skip).suit_sequences(_MOST_BOXES)
        except LimitError:
            return whole
        return whole if sequences is None else sequences

    @cached_property
    def whole(self) -> list[Part]:
        """Each box, with the numbers of all the classes that it allows at each turn."""
        examples = self.classes.examples
        return [
            (pattern, {turn: np.flatnonzero(cards[examples]) for turn, cards in allowed.items()})
            for pattern, allowed in self.boxes
        ]

    @cached_property
    def whole_is_in_reach(self) -> bool:
        return self.within_reach(self.whole, MOST_CELLS_A_BOX)

    @cached_property
    def _recorded(self) -> list[Recorded] | None:
        """The whole grid, computed once and cached; None if it has too many outcomes."""
        try:
            return [Recorded(self.classes, part[1], self.of_classes(*part)) for part in self.whole]
        except LimitError:  # too many outcomes on a whole deck
            return None

    def of_classes(self, pattern: Pattern, axes: Mapping[int, Array]) -> Cells | None:
        return self.cells(pattern, {turn: self.classes.examples[a] for turn, a in axes.items()})

    def within_reach(self, parts: Collection[Part], most_cells: int) -> bool:
        """Whether these parts of the grid are within the limits on cells and on steps."""
        cells = [prod(map(len, axes.values())) for _, axes in parts]
        if max(cells, default=0) > most_cells or sum(cells) > 2 * most_cells:
            return False
        steps = (
            steps_for(self._operations[pattern], {turn: len(a) for turn, a in axes.items()})
            for pattern, axes in parts
        )
        return sum(cells) < MAX_CELLS // 100 or sum(steps) <= MAX_STEPS

    def cells(self, pattern: Pattern, cards: Mapping[int, Array]) -> Cells | None:
        """Evaluate the pattern on every sequence of these cards; None if no cell counts."""
        grid = CardGrid(cards)
        (occurs,) = grid.values(pattern.programs[0])
        if not occurs.any():
            return None
        return grid.cells(occurs, grid.values(pattern.programs[1]), self.skip)

    def ways(self, shoe: Shoe, showing: Coup) -> Ways | None:
        """Count the ways of each outcome with these cards showing; None if that is too large."""
        examples, counts = self._kinds_held(shoe, showing)
        parts = dict(self._axes(examples, showing))
        fits_int64 = draws(shoe, max((len(axes) for _, axes in parts.values()), default=0)) < 2**63
        most_cells = MOST_CELLS_A_BOX if fits_int64 else MAX_CELLS // 4
        if not self.within_reach(parts.values(), most_cells):
            return None
        counts = counts if fits_int64 else counts.astype(object)
        recorded = self._recorded if self.whole_is_in_reach else None
        by_outcome: Ways = {}
        for box, (pattern, all_axes) in parts.items():
            for axes in slices(all_axes):
                cards = {turn: examples[axis] for turn, axis in axes.items()}
                if cells := recorded[box].cells(cards) if recorded else self.cells(pattern, cards):
                    ways = _ways_to_draw(list(axes.values()), cells.places, counts, shoe.infinite)
                    sums = sums_by(cells.codes, ways, len(cells.outcomes))
                    add_ways(by_outcome, cells, sums, shoe, len(axes))
                    check_combinations(len(by_outcome), len(pattern.expressions))
        return by_outcome

    def _kinds_held(self, shoe: Shoe, showing: Coup) -> tuple[Array, Array]:
        """Return one example of each kind of card in the shoe, and how many it holds of each.

        A kind is a class, split further by which of the shown cards its members could be.
        """
        shown, marks = _shown(showing)
        kinds = self.classes.of_card << len(shown) | marks
        counts = np.bincount(kinds, shoe.counts)
        example = np.zeros(len(counts), np.intp)
        example[kinds] = _EACH_CARD
        (present,) = counts.nonzero()
        return example[present], counts[present].astype(np.int64)

    def _axes(self, examples: Array, showing: Coup) -> Iterator[tuple[int, Part]]:
        """Yield each box that can be dealt: its number, and each turn's places in `examples`."""
        shown, _ = _shown(showing)
        for box, (pattern, in_box) in enumerate(self.boxes):
            allowed = dict(in_box)
            for position, cards in shown:
                if (turn := pattern.turn_of.get(position)) is not None:  # or else it is printed
                    allowed[turn] = cards & allowed.get(turn, _ANY_CARD)
            axes = {turn: allowed[turn][examples].nonzero()[0] for turn in sorted(allowed)}
            if all(map(len, axes.values())):
                yield box, (pattern, axes)


def slices(axes: dict[int, Array]) -> Iterator[dict[int, Array]]:
    """Cut a grid into slices that take little memory, along its first axes."""
    if (cells := prod(map(len, axes.values()))) <= _MOST_CELLS_AT_ONCE:
        yield axes
        return
    turn, axis = next((turn, axis) for turn, axis in axes.items() if len(axis) > 1)
    for part in np.array_split(axis, min(len(axis), cells // _MOST_CELLS_AT_ONCE + 1)):
        yield from slices(axes | {turn: part})


@lru_cache(maxsize=1)  # every bet asks about the same coup
def _shown(showing: Coup) -> tuple[list[tuple[Position, Array]], Array | int]:
    """Return a mask of DECK for each shown card, and the same masks packed a bit to each."""
    shown = [(position, _could_be(card)) for position, card in placed(showing)]
    return shown, sum(cards * 2**bit for bit, (_, cards) in enumerate(shown))


@cache
def _could_be(card: Card) -> Array:
    return np.array([card.covers(each) for each in DECK])


def _ways_to_draw(axes: list[Array], places: Array, counts: Array, replace: bool) -> Array:
    """Count the ways to draw the sequence of kinds in each of these `places` of the grid."""
    ways = np.ones(1, counts.dtype)  # of each sequence so far
    left = counts.astype(np.int32)[None]  # what each of those leaves of each kind
    taken = np.eye(len(counts), dtype=np.int32) * (not replace)
    for kinds in axes[:-2]:
        ways = (ways[:, None] * left.take(kinds, axis=1)).ravel()
        left = (left[:, None] - taken.take(kinds, axis=0)).reshape(len(ways), -1)
    # The last cards multiply the grid's size, so they are dealt only in the cells that count.
    earlier, last = np.divmod(places, prod(map(len, axes[-2:])))
    ways, drawn = ways.take(earlier), [kinds.take(last) for kinds in Axes(axes[-2:]).vectors]
    rows = earlier * len(counts)
    for turn, kinds in enumerate(drawn):
        there = left.take(rows + kinds)
        ways *= there - (kinds == drawn[0]) if turn and not replace else there
    return ways
