"""Part of a grid, evaluated once and then looked up: no value in it depends on the shoe."""

from collections.abc import Mapping

import numpy as np

from exact_odds.engine.arrays import Array, Cells
from exact_odds.engine.classes import CardClasses
from exact_odds.game.shoe import DRAW_SIZE


class Recorded:
    def __init__(
        self, classes: CardClasses, axes: Mapping[int, Array], cells: Cells | None
    ) -> None:
        """`cells` are those of the grid with these classes at each turn."""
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
        """What `Grid.cells` would work out."""
        codes = self._codes
        for turn in sorted(cards, key=lambda turn: len(cards[turn])):  # shown cards cut the most
            codes = codes.take(self._along[turn][cards[turn]], axis=turn)
        places = (codes.ravel() != 0).nonzero()[0]
        return Cells(places, self._outcomes, codes.take(places) - 1) if len(places) else None
