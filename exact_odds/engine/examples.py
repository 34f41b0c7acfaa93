"""Finds an actual coup for each value of an expression, however rare."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from exact_odds.bets.expression import Expression
from exact_odds.engine import Coups
from exact_odds.engine.patterns import split_by_draws
from exact_odds.engine.suits import Contraction, Group, SuitSplit
from exact_odds.engine.totals import facts_of, possible_hands
from exact_odds.engine.walk import Hand
from exact_odds.game.cards import DECK, SUITS, Card
from exact_odds.game.game import HANDS, Coup, Game, dealt
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.numeric import Array

Kinds = dict[int, set[int]]  # the places in DECK that will do at some turns


def example_coups(expression: Expression, shoe: Shoe, coups: Coups, game: Game) -> dict[int, Coup]:
    """For each value of the expression, find a coup that the shoe can deal, with fewest cards."""
    patterns = split_by_draws([expression], coups.tableau, coups.condition)
    split = SuitSplit(patterns, None, shoe.places_held)
    # No coup needs more than six of anything.
    counts = [DRAW_SIZE if shoe.infinite else min(count, DRAW_SIZE) for count in shoe.counts]
    matrix = split.count_matrix(counts).clip(max=DRAW_SIZE)
    examples: dict[int, Coup] = {}
    for group, cells in split.cells():
        wanted = {value: at for at, (value,) in enumerate(cells.outcomes) if value not in examples}
        if not wanted:
            continue
        weights = Contraction(matrix, group.labels.ndim).row_weights(group.columns, replace=False)
        for value, code in wanted.items():
            possible, places = np.zeros(weights.shape), cells.places[cells.codes == code]
            possible.put(places, weights.take(places))
            if possible.any():
                cards = _cards(_kinds(split, group, possible, matrix), counts)
                examples[value] = dealt(iter(cards), game, coups.tableau)
        if len(examples) > expression.high - expression.low:
            break
    return examples


def _kinds(split: SuitSplit, group: Group, weights: Array, matrix: Array) -> Kinds:
    """Choose the cards allowed at each turn: the likeliest ranks, in suits that the shoe holds."""
    rows, possible = _first_greatest(weights), group.columns
    columns: Sequence[Array] = np.indices(possible.shape, sparse=True)
    for place, (row, column) in enumerate(zip(rows, columns, strict=True)):
        taken = sum(columns[other] == column for other in range(place) if rows[other] == row)
        possible = possible & (matrix[row, column] > taken)
    classes = zip(group.pattern.turns, rows, _first_greatest(possible), strict=True)
    return {
        turn: set(split.rows.members[row]) & set(split.columns.members[column])
        for turn, row, column in classes
    }


def _first_greatest(grid: Array) -> Sequence[np.intp]:
    return np.unravel_index(np.argmax(grid), grid.shape)


def _cards(kinds: Kinds, counts: list[int]) -> list[Card]:
    """Pick six cards from the shoe: of the given kinds at their turns, and any at the others."""
    left, cards = Counter(dict(enumerate(counts))), {}
    for picked, turn in enumerate(dict.fromkeys([*kinds, *range(DRAW_SIZE)])):
        held = [place for place in kinds.get(turn, left) if left[place]]
        # Vary the cards, so that the example suggests no pair or flush that it does not need.
        *_, place = min(
            (counts[at] - left[at], (at - picked) % len(SUITS), (at - 9 * picked) % len(DECK), at)
            for at in held
        )
        left[place] -= 1
        cards[turn] = DECK[place]
    return [cards[turn] for turn in range(DRAW_SIZE)]


@lru_cache(maxsize=4)
def every_pair_of_hands(tableau: Tableau) -> tuple[list[tuple[Hand, Hand]], dict[object, Array]]:
    """List the hands that the rules allow, those with fewest cards first, and their facts."""
    pairs = sorted(possible_hands(tableau), key=lambda pair: -[*chain(*pair)].count(None))
    columns: dict[object, Array] = {}
    for side, hands in zip(HANDS, zip(*pairs, strict=True), strict=True):
        facts = {hand: facts_of(hand, tableau) for hand in set(hands)}
        for fact in facts[hands[0]]:
            columns[side, fact] = np.array([facts[hand][fact] for hand in hands], np.int8)
    return pairs, columns
