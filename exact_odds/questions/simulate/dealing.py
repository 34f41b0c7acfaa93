"""Deals many shuffled shoes side by side."""

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.game.cards import DECK, Card, Detail
from exact_odds.game.decisions import rules_of
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.numeric import Array


def burn_for(card: Card) -> int:
    """Return how many cards are burned unseen when this one is turned up to start a shoe."""
    return card.value or 10


def shuffled(shoe: Shoe, shoes: int, random: np.random.Generator) -> Array:
    """Shuffle the shoe so many times. Return a row for each, of its cards as places in DECK."""
    cards = np.repeat(np.arange(len(DECK)), shoe.counts)
    return random.permuted(np.tile(cards, (shoes, 1)), axis=1)


class Dealt:
    """Every coup of some shuffled shoes.

    These have an entry for each coup: its `shoe`; its `number` there, from 0; the cards `unseen`
    before it; and `cut_after`: it is dealt only if fewer cards than that stand behind the cut card.
    """

    def __init__(
        self,
        order: Array,
        tableau: Tableau,
        cut_card: int,
        game: Game = PUNTO_BANCO,
        burn: int | None = None,
    ) -> None:
        self.order, (self.shoes, size) = order, order.shape
        self._first = 1 + np.array([burn_for(card) for card in DECK])[order[:, 0]]
        burn, offsets = game.burn if burn is None else burn, np.arange(self.shoes) * size
        longest = game.most_cards - bool(game.draws and tableau.printed)
        used = _cards_used(order, tableau) if game.draws else np.full(order.size, longest, np.int8)
        # A coup that begins after the cut card is reached is the last. Each begins with its burn.
        starts, latest = [np.zeros(self.shoes, np.int64), self._first], size - burn - longest
        while (going_on := (starts[-1] < size - cut_card) & (starts[-1] <= latest)).any():
            taken = burn + used.take(offsets + starts[-1] + burn, mode="clip").astype(np.int64)
            starts.append(starts[-1] + going_on * taken)
        by_shoe = np.array(starts, np.int16).T.copy()
        before, start = by_shoe[:, :-1], by_shoe[:, 1:]
        is_dealt = (before < size - cut_card) & (before < start) & (start <= latest)
        self.shoe, self.number = np.nonzero(is_dealt)
        self._start, self.cut_after = start[is_dealt], size - before[is_dealt]
        self.unseen = size - 1 - self._start + self._first[self.shoe] + burn * self.number
        self._last_seen = offsets[self.shoe] + self._start - 1  # with the shoes end to end
        owners, places = np.nonzero(np.arange(1, self._first.max()) < self._first[:, None])
        self._burned_first = owners, places + 1
        self._burned_later = self.shoe[:, None], self._start[:, None] + np.arange(burn)

    def running(self, table: ArrayLike, some: Array | slice = slice(None)) -> Array:
        """Sum `table`, a number for each card of DECK, over the cards seen before `some` coups."""
        sums = np.asarray(table, np.int64).take(self.order)
        sums[self._burned_later] = 0
        sums[self._burned_first] = 0
        np.cumsum(sums, axis=1, out=sums)
        return np.asarray(sums.take(self._last_seen[some]))

    def counts(self, some: Array, detail: Detail) -> Array:
        """Count the unseen cards of each label before each of `some` coups, a row to a coup."""
        labels = list(detail.labels().values())
        kinds = np.array([labels.index(detail.blur(card)) for card in DECK])
        whole = np.bincount(kinds[self.order[0]], minlength=len(labels))
        unseen = np.empty((len(labels), len(some)), np.int16)
        # One running sum carries as many counts as its bits hold: eight decks' ten values fit.
        bits, waiting = [held.bit_length() for held in whole.tolist()], [*range(len(labels))]
        while waiting:
            table, shifts, used = np.zeros(len(labels), np.int64), {}, 0
            while waiting and used + bits[waiting[-1]] < 63:
                label = waiting.pop()
                table[label], shifts[label], used = 1 << used, used, used + bits[label]
            packed = self.running(table[kinds], some)
            for label, shift in shifts.items():
                unseen[label] = whole[label] - (packed >> shift & 2 ** bits[label] - 1)
        return unseen.T


def _cards_used(order: Array, tableau: Tableau) -> Array:
    """Count the cards that a coup would use if it began at each place, with shoes end to end."""
    values = np.array([card.value for card in DECK], np.int16).take(order).ravel()
    cards = [values[turn : len(values) - DRAW_SIZE + turn] for turn in range(5)]
    if tableau.printed:
        cards.insert(0, np.array(tableau.printed.value, np.int16))
    first, second, third, fourth, fifth = cards[:5]
    by_totals = (3 if tableau.printed else 4) + np.sum(rules_of(tableau).third_cards(), axis=0)
    by_sums = np.tile(by_totals, (2, 2, 1)).astype(np.int8)  # which saves taking each modulo 10
    used = by_sums.take((first + third) * 200 + (second + fourth) * 10 + fifth)
    return np.pad(used, (0, DRAW_SIZE))
