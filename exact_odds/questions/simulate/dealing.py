"""Deals many shuffled shoes side by side, a coup at a time."""

from collections.abc import Iterator

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.engine.rules import rules_of
from exact_odds.game.cards import DECK, Card, Detail
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.game.tableau import Tableau


def burn_for(card: Card) -> int:
    """How many cards are burned unseen when this one is turned up."""
    return card.value or 10


def shuffled(shoe: Shoe, shoes: int, random: np.random.Generator) -> Array:
    """A row of places in DECK for each shoe."""
    cards = np.repeat(np.arange(len(DECK)), shoe.counts)
    return random.permuted(np.tile(cards, (shoes, 1)), axis=1)


def before_each_coup(
    order: Array, tableau: Tableau, cut_card: int, detail: Detail
) -> Iterator[tuple[Array, Array]]:
    """Coup by coup: the shoes still in play, and the counts of their unseen cards, by label."""
    shoes, size = order.shape
    labels = list(detail.labels().values())
    kinds = np.array([labels.index(detail.blur(card)) for card in DECK], np.int8)[order].ravel()
    value_of = np.array([card.value for card in labels])
    printed = tableau.printed
    cards_used = (3 if printed else 4) + np.sum(rules_of(tableau).third_cards(), axis=0)
    playing = np.arange(shoes, dtype=np.int64)
    unseen = np.tile(np.bincount(kinds[:size], minlength=len(labels)), (shoes, 1))
    unseen[playing, kinds[::size]] -= 1
    dealt = 1 + np.array([burn_for(card) for card in DECK])[order[:, 0]]
    places = np.arange(DRAW_SIZE)[:, None]
    while len(playing):
        yield playing, unseen
        # A coup that begins after the cut card is reached is the last.
        if not (going_on := dealt < size - cut_card).all():
            playing, unseen, dealt = playing[going_on], unseen[going_on], dealt[going_on]
        cards = kinds[playing * size + dealt + places]
        values = [printed.value, *value_of[cards]] if printed else value_of[cards]
        first, second, third, fourth, fifth = values[:5]
        used = cards_used[(first + third) % 10, (second + fourth) % 10, fifth]
        cells = (np.arange(len(playing)) * len(labels) + cards)[places < used]
        unseen = unseen - np.bincount(cells, minlength=unseen.size).reshape(unseen.shape)
        dealt = dealt + used
