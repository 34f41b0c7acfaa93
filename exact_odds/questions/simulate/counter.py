"""When a counter bets."""

from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import DECK
from exact_odds.game.shoe import DRAW_SIZE, Shoe
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.count import counting_of
from exact_odds.questions.count.result import BetCounts
from exact_odds.reading.tags import Tags
from exact_odds.wording import Phrase

_HARDLY_EVER = Fraction(1, 10**9)


class Counter(NamedTuple):
    """Bets from a true count of `trigger`; or from that running count, if there is a `start`.

    With no trigger, no count is worth a bet.
    """

    tags: Tags
    trigger: Fraction | None
    start: int | None
    lowest: dict[str, int]  # by bet that can be favorable: its break-even count, rounded down
    depth: int  # cards seen, where that was worked out

    def bets_on(self, running: Array, unseen: Array, shoe: Shoe) -> Array:
        if self.trigger is None:
            return np.zeros(len(running), bool)
        # The least sum of tags for each number of unseen cards: no true count is ever rounded.
        size, mean = sum(shoe.counts), self.tags.mean(shoe)
        if self.start is not None:
            return running >= _within_int64(ceil(self.trigger - self.start))
        slope, base = self.trigger / len(DECK) - mean, mean * size
        scale = slope.denominator * base.denominator
        by_card, fixed = int(slope * scale), int(base * scale)
        least = [_within_int64(-((-by_card * n - fixed) // scale)) for n in range(size)]
        return np.asarray(running >= np.array(least, np.int64)[unseen])

    def whole_counts(self, running: Array, unseen: Array, shoe: Shoe) -> Array:
        """The count that the trigger goes by, rounded down."""
        if self.start is not None:
            return running + self.start
        size, (top, bottom) = sum(shoe.counts), self.tags.mean(shoe).as_integer_ratio()
        return np.asarray(
            len(DECK) * (running * bottom - top * (size - unseen)) // (bottom * unseen)
        )


def _within_int64(number: int) -> int:
    return max(-(2**62), min(number, 2**62))


def counter_for(
    assumptions: Assumptions, tags: Tags, trigger: Fraction | None, start: int | None
) -> Counter:
    """With no trigger, it bets where the bet breaks even, three quarters of the way in."""
    size = sum(assumptions.shoe.counts)
    depth = min(size * 3 // 4, size - DRAW_SIZE)
    if trigger is None and len(assumptions.bets) > 1:
        raise InputError.phrased(
            "each bet breaks even at its own count. Give one {bets}, or a {trigger}."
        )
    try:
        with located(Phrase("with no {trigger}, the break-even count is needed")):
            counted = counting_of(assumptions, tags.labelled, depth).bets
    except LimitError:
        if trigger is None:
            raise
        return Counter(tags, trigger, start, dict.fromkeys(assumptions.bets, floor(trigger)), depth)
    lowest = {}
    for key, counts in counted.items():
        if (even := counts.break_even) is not None:
            trigger = round(even, 2) if trigger is None else trigger  # so it can be typed again
            if start is not None:
                even = (
                    start + even * (size - depth) / len(DECK) + tags.mean(assumptions.shoe) * depth
                )
            lowest[key] = floor(even)
        elif _is_ever_favorable(counts):
            if trigger is None:
                raise InputError.phrased(
                    "{} turns favorable at no rising count of these tags, {} cards in. Give a"
                    " {trigger}, or other tags.",
                    key,
                    depth,
                )
            lowest[key] = floor(trigger)
    return Counter(tags, trigger, start, lowest, depth)


def _is_ever_favorable(counts: BetCounts) -> bool:
    return sum(c.probability for c in counts.counts if (c.expectation or 0) > 0) >= _HARDLY_EVER
