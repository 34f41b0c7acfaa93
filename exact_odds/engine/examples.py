"""Finds an actual coup for each value of an expression, however rare."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from exact_odds.bets.expression import Expression, Position
from exact_odds.bets.facts import POSITIONS
from exact_odds.engine.grid import Array, on_grid
from exact_odds.engine.patterns import split_by_draws
from exact_odds.engine.suits import Group, SuitSplit, row_weights
from exact_odds.engine.tally import cards_in
from exact_odds.game.cards import DECK, SUITS, total_of
from exact_odds.game.coup import HANDS, Coup, deal
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.game.tableau import Tableau


def example_coups(expression: Expression, shoe: Shoe, tableau: Tableau) -> dict[int, Coup]:
    """A coup that the shoe can deal for each positive value, with as few cards as any."""
    split = SuitSplit(split_by_draws(expression, tableau), cards_in(shoe))
    # No coup needs more than six of anything.
    counts = [DRAW_SIZE if shoe.infinite else min(count, DRAW_SIZE) for count in shoe.counts]
    matrix = split.count_matrix(counts).clip(max=DRAW_SIZE)
    found: dict[int, Coup] = {}
    for group in split.groups:
        weights = row_weights(group, matrix, replace=False)
        values = on_grid(group.residual, group.positions, split.rows)
        for value in np.flatnonzero(np.bincount(np.ravel(values * (weights > 0)))).tolist():
            if value and value not in found:
                rows = np.unravel_index(np.argmax(weights * (values == value)), np.shape(weights))
                classes = zip(rows, _columns_for(rows, group, matrix), strict=True)
                kinds = {
                    position: set(split.rows.members[row]) & set(split.columns.members[column])
                    for position, (row, column) in zip(group.positions, classes, strict=True)
                }
                found[value] = _dealt(kinds, counts, tableau)
    return found


def _columns_for(rows: Sequence[np.intp], group: Group, matrix: Array) -> Sequence[np.intp]:
    """A column sequence of the group that the shoe can supply along with these rows."""
    columns: Sequence[Array] = np.indices(np.shape(group.labels), sparse=True)
    possible = group.labels == group.label
    for place, (row, column) in enumerate(zip(rows, columns, strict=True)):
        taken = sum(columns[other] == column for other in range(place) if rows[other] == row)
        possible = possible & (matrix[row, column] > taken)
    return np.unravel_index(np.argmax(possible), np.shape(possible))


def _dealt(kinds: dict[Position, set[int]], counts: list[int], tableau: Tableau) -> Coup:
    """Cards of these kinds at these positions, and any others that the coup needs."""
    left, cards = Counter(dict(enumerate(counts))), {}
    for turn, position in enumerate(dict.fromkeys([*kinds, *POSITIONS])):
        held = [place for place in kinds.get(position, left) if left[place]]
        # Vary the cards, so that the example suggests no pair or flush that it does not need.
        place = min(
            held,
            key=lambda at: (
                counts[at] - left[at],
                (at - turn) % len(SUITS),
                (at - 9 * turn) % len(DECK),
            ),
        )
        left[place] -= 1
        cards[position] = DECK[place]
    player, banker = ([cards[Position(hand, order)] for order in range(3)] for hand in HANDS)
    opening = [player[0], banker[0], player[1], banker[1]]
    player_draws = tableau.player_draws(total_of(player[:2]), total_of(banker[:2]))
    return deal(iter([*opening, *player[2:][:player_draws], banker[2]]), tableau)
