"""Counts the ways to deal some cards with each running count, by generating polynomials.

With n cards of each tag t, the ways to deal d cards that count to r are the coefficient of
x^d y^r in the product of (1 + x y^t)^n. A polynomial in y is held as one long integer with a slot
for each coefficient, so that shifting multiplies by y and Python's integers do the rest.
"""

from collections import deque
from collections.abc import Mapping
from itertools import zip_longest
from math import comb, gcd
from operator import mul

from exact_odds.errors import LimitError
from exact_odds.game.shoe import DRAW_SIZE

Taken = tuple[int, ...]  # how many cards of each tag a coup holds

MAX_WORK = 30_000_000_000  # bytes of integers handled: about half a minute
MAX_DEALT = 2_000
_KARATSUBA_EXCESS = 0.585  # Python multiplies n bytes by n bytes in n^1.585 steps
MAX_DIGITS = 4_000  # Python prints no integer much longer


class RunningCounts:
    """Counts the ways to deal `dealt` cards from a shoe, by the running count that they give.

    `cards` is the number with each tag. Weights passed to `ways` must sum to `heaviest` or less.
    """

    def __init__(self, cards: Mapping[int, int], dealt: int, heaviest: int) -> None:
        self.cards, self.dealt = cards, dealt
        self._lowest = min(cards)
        self._step = gcd(*(tag - self._lowest for tag in cards)) or 1
        self._powers = [(tag - self._lowest) // self._step for tag in cards]
        # A coup can take only this many of a tag; the other cards are the same for every coup.
        self._reserved = [min(held, DRAW_SIZE) for held in cards.values()]
        size = sum(cards.values())
        if dealt > MAX_DEALT or (largest := comb(size, dealt) * heaviest) > 10**MAX_DIGITS:
            raise LimitError.phrased(
                "{dealt}: the limit is {:,} cards, and {:,} digits in the ways to deal them."
                " Use fewer cards.",
                MAX_DEALT,
                MAX_DIGITS,
            )
        self._slot_bytes = largest.bit_length() // 8 + 1
        self._shifts = [8 * self._slot_bytes * power for power in self._powers]
        if (work := self._work()) > MAX_WORK:
            raise LimitError(
                f"this count takes {work:,} steps, over the limit of {MAX_WORK:,}. Use smaller"
                " tags, fewer distinct ones or fewer cards dealt; or use simulate."
            )
        self._unreserved = self._unreserved_terms()
        self.deals = self.ways({(0,) * len(cards): 1})  # from the whole shoe, with no coup drawn

    def _work(self) -> int:
        """Estimate the bytes handled by the recurrence, Horner's rule and the last products."""
        tags, per_card = len(self.cards), max(self._powers) * self._slot_bytes
        longest, reserved = self.dealt * per_card, sum(self._reserved)
        recurrence = 2 * self.dealt * tags * longest
        sums = sum(
            comb(settled + DRAW_SIZE, DRAW_SIZE)
            * min(sum(self._reserved[settled:]), self.dealt) ** 2
            for settled in range(tags)
        )
        shorter = min(reserved, self.dealt) * per_card
        products = 4 * reserved * longest * int(shorter**_KARATSUBA_EXCESS)
        return recurrence + sums * per_card + products // 8

    def _unreserved_terms(self) -> list[int]:
        """Return the terms in x^dealt, x^(dealt - 1) and so on, for the unreserved cards."""
        rest = [held - kept for held, kept in zip(self.cards.values(), self._reserved, strict=True)]
        wanted, undealt = sum(self._reserved) + 1, sum(self.cards.values()) - self.dealt
        if self.dealt <= undealt:
            return _last_terms(rest, self._shifts, self.dealt, wanted)[::-1]
        # Deep in a shoe it is quicker to choose the cards left, and take their tags off the total.
        most, total = max(self._shifts), sum(map(mul, rest, self._shifts))
        terms = _last_terms(rest, [most - shift for shift in self._shifts], undealt, wanted)
        numbered = enumerate(terms, undealt + 1 - len(terms))
        mirrored = [(term << total) >> (left * most) for left, term in numbered]
        return [0] * (wanted - len(terms)) + mirrored

    def _reserved_terms(self, weights: Mapping[Taken, int], tag: int) -> list[int]:
        """Return the terms, by power of x, for the reserved cards that these coups leave."""
        if tag == len(self.cards):
            return [sum(weights.values())]
        terms: list[int] = []
        for taken in range(self._reserved[tag] + 1):  # Horner's rule in (1 + x y^t)
            if terms:
                shifted = (term << self._shifts[tag] for term in terms[: self.dealt])
                terms = _added(terms, [0, *shifted])
            if some := {coup: weight for coup, weight in weights.items() if coup[tag] == taken}:
                terms = _added(terms, self._reserved_terms(some, tag + 1))
        return terms

    def ways(self, weights: Mapping[Taken, int]) -> dict[int, int]:
        """By running count, sum each coup's weight times the ways to deal from what it leaves."""
        pairs = zip(self._reserved_terms(weights, 0), self._unreserved, strict=False)
        packed = sum(reserved * unreserved for reserved, unreserved in pairs)
        size = self._slot_bytes
        content = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
        starts = range(0, len(content), size)
        slots = (int.from_bytes(content[at : at + size], "little") for at in starts)
        lowest = self.dealt * self._lowest
        return {lowest + power * self._step: ways for power, ways in enumerate(slots) if ways}


def _last_terms(held: list[int], shifts: list[int], power: int, wanted: int) -> list[int]:
    """Return the last `wanted` terms, up to x^power, of the product of (1 + x 2^shift)^held.

    Differentiating the product gives each term from the one before, however many cards there are.
    """
    terms = deque([1], maxlen=wanted)
    parts = [0] * len(held)
    for reached in range(1, power + 1):
        parts = [(terms[-1] - part) << by for part, by in zip(parts, shifts, strict=True)]
        terms.append(sum(map(mul, held, parts)) // reached)
    return list(terms)


def _added(one: list[int], other: list[int]) -> list[int]:
    return [a + b for a, b in zip_longest(one, other, fillvalue=0)]
