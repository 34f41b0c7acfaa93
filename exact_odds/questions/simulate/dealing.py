"""Deals many shuffled shoes side by side, and says when a counter bets."""

from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import DECK, Card, Detail
from exact_odds.game.decisions import rules_of
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.count import BetCounts, counting_of
from exact_odds.reading.shoes import Tags
from exact_odds.wording import Phrase

_COUNT_BITS = 12  # a shoe holds at most 1,450 cards
_COUNTS_A_WORD = 5
_HARDLY_EVER = Fraction(1, 10**9)


def burn_for(card: Card) -> int:
    """Return how many cards are burned unseen when this one is turned up to start a shoe."""
    return card.value or 10


def shuffled(shoe: Shoe, shoes: int, random: np.random.Generator) -> Array:
    """Shuffle the shoe so many times. Return a row for each, of its cards as places in DECK."""
    cards = np.repeat(np.arange(len(DECK)), shoe.counts)
    return random.permuted(np.tile(cards, (shoes, 1)), axis=1)


class Dealt:
    """Every coup of some shuffled shoes.

    `shoe`, `unseen` and `cut_after` have an entry for each coup: its shoe, the cards unseen before
    it, and a limit: it is dealt only if fewer cards than that stand behind the cut card.
    """

    def __init__(
        self, order: Array, tableau: Tableau, cut_card: int, game: Game = PUNTO_BANCO
    ) -> None:
        self.order, (self.shoes, size) = order, order.shape
        self._first = 1 + np.array([burn_for(card) for card in DECK])[order[:, 0]]
        offsets, stride = np.arange(self.shoes) * size, game.burn + game.most_cards
        used = _cards_used(order, tableau) if game.draws else np.full(order.size, stride, np.int8)
        # A coup that begins after the cut card is reached is the last.
        starts = [np.zeros(self.shoes, np.int64), self._first]
        while (going_on := starts[-1] < size - cut_card).any():
            starts.append(starts[-1] + going_on * used[offsets + starts[-1]])
        by_shoe = np.array(starts).T
        is_dealt = by_shoe[:, :-1] < size - cut_card
        self.shoe = np.repeat(np.arange(self.shoes), is_dealt.sum(axis=1))
        self._start, self.cut_after = by_shoe[:, 1:][is_dealt], size - by_shoe[:, :-1][is_dealt]
        self.unseen = size - 1 - self._start + self._first[self.shoe]
        self._burned_later = None
        if game.burn:
            places = np.arange(size) - self._first[:, None]
            self._burned_later = (places >= 0) & (places % stride < game.burn)
            self.unseen += (self._start - self._first[self.shoe]) // stride * game.burn

    def running(self, table: ArrayLike, some: Array | slice = slice(None)) -> Array:
        """Sum `table`, a number for each card of DECK, over the cards seen before `some` coups."""
        sums = np.asarray(table, np.int64).take(self.order)
        if self._burned_later is not None:
            sums[self._burned_later] = 0
        np.cumsum(sums, axis=1, out=sums)
        burned = sums[np.arange(self.shoes), self._first - 1] - sums[:, 0]
        shoe = self.shoe[some]
        return np.asarray(sums[shoe, self._start[some] - 1] - burned[shoe])

    def counts(self, some: Array, detail: Detail) -> Array:
        """Count the unseen cards of each label before each of `some` coups, a row to a coup."""
        labels = list(detail.labels().values())
        kinds = np.array([labels.index(detail.blur(card)) for card in DECK])
        whole = np.bincount(kinds[self.order[0]], minlength=len(labels))
        unseen = np.empty((len(labels), len(some)), np.int16)
        for first in range(0, len(labels), _COUNTS_A_WORD):  # one running sum carries several
            width = min(_COUNTS_A_WORD, len(labels) - first)
            shifts = _COUNT_BITS * np.arange(width, dtype=np.int64)
            table = np.zeros(len(labels), np.int64)
            table[first : first + width] = 1 << shifts
            packed = self.running(table[kinds], some)
            for label, shift in enumerate(shifts, first):
                unseen[label] = whole[label] - (packed >> shift & 2**_COUNT_BITS - 1)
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


class Counter(NamedTuple):
    """A bettor who counts cards with `tags`, and bets when the count is `trigger` or more.

    That is the true count, or the running count if there is a `start`. With no trigger, the
    counter never bets.
    """

    tags: Tags
    trigger: Fraction | None
    start: int | None
    lowest: dict[str, int]  # for each bet that can be favorable, its break-even count rounded down
    depth: int  # how many cards had been seen where the break-even counts were worked out

    def bets_on(self, running: Array, unseen: Array, shoe: Shoe) -> Array:
        if self.trigger is None:
            return np.zeros(len(running), bool)
        if self.start is not None:
            return running >= _within_int64(ceil(self.trigger - self.start))
        # The least sum of tags for each number of unseen cards: no true count is ever rounded.
        size, mean = sum(shoe.counts), self.tags.mean(shoe)
        slope, base = self.trigger / len(DECK) - mean, mean * size
        scale = slope.denominator * base.denominator
        by_card, fixed = int(slope * scale), int(base * scale)
        least = [_within_int64(-((-by_card * n - fixed) // scale)) for n in range(size)]
        return np.asarray(running >= np.array(least, np.int64)[unseen])

    def whole_counts(self, running: Array, unseen: Array, shoe: Shoe) -> Array:
        """Convert sums of tags to the count that the trigger goes by, rounded down."""
        if self.start is not None:
            return running + self.start
        size, (top, bottom) = sum(shoe.counts), self.tags.mean(shoe).as_integer_ratio()
        less_drift = running * bottom - top * (size - unseen)
        return np.asarray(len(DECK) * less_drift // (bottom * unseen))


def _within_int64(number: int) -> int:
    return max(-(2**62), min(number, 2**62))


def counter_for(
    assumptions: Assumptions, tags: Tags, trigger: Fraction | None, start: int | None
) -> Counter:
    """Make a counter. The default trigger is the break-even count, three quarters of the way in."""
    size = sum(assumptions.shoe.counts)
    depth = min(size * 3 // 4, size - DRAW_SIZE)
    if trigger is None and len(assumptions.bets) > 1:
        raise InputError.phrased(
            "each bet breaks even at its own count. Give one {bets}, or a {trigger}."
        )
    try:
        with located(Phrase("with no {trigger}, the break-even count is needed")):
            counted = counting_of(assumptions, tags, depth).bets
    except LimitError:
        if trigger is None:
            raise
        return Counter(tags, trigger, start, dict.fromkeys(assumptions.bets, floor(trigger)), depth)
    lowest, drift = {}, tags.mean(assumptions.shoe) * depth
    for key, counts in counted.items():
        if (even := counts.break_even) is not None:
            trigger = round(even, 2) if trigger is None else trigger  # so it can be typed again
            if start is not None:
                even = start + even * (size - depth) / len(DECK) + drift
            lowest[key] = floor(even)
        elif _is_ever_favorable(counts):
            if trigger is None:
                raise InputError.phrased(
                    "{} has no break-even count: with these tags, {} cards in, it does not turn"
                    " favorable as the count rises. Give a {trigger}, or other tags.",
                    key,
                    depth,
                )
            lowest[key] = floor(trigger)
    return Counter(tags, trigger, start, lowest, depth)


def _is_ever_favorable(counts: BetCounts) -> bool:
    return sum(c.probability for c in counts.counts if (c.expectation or 0) > 0) >= _HARDLY_EVER
