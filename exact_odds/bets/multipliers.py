"""Random multipliers: before the deal, some of the 52 cards are struck, each with a multiplier."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm
from typing import NamedTuple

from exact_odds.errors import LimitError
from exact_odds.game.cards import DECK
from exact_odds.game.shoe import DRAW_SIZE

MAX_PRODUCTS = 500_000  # each counted once for every case that it can arise in

Multiple = Fraction | int
Uses = tuple[int, ...]  # how often one card counts, for each of some bets


class Multipliers(NamedTuple):
    cards: tuple[tuple[int, int], ...]  # how many distinct cards are struck, with its weight
    times: tuple[tuple[Multiple, int], ...]  # each one's multiplier, with its weight

    @property
    def total(self) -> int:
        """What the weights from `multiples` add up to."""
        by_size = lcm(*(comb(len(DECK), struck) for struck, _ in self.cards))
        return by_size * _sum(self.cards) * int(_sum(self.times) ** DRAW_SIZE)


def check_products(products: int) -> None:
    if products > MAX_PRODUCTS:
        raise LimitError(
            f"the multipliers make {products:,} products or more here, over the limit of"
            f" {MAX_PRODUCTS:,}. Use fewer multipliers, multiplied cards or bets."
        )


def _sum(weighted: tuple[tuple[Multiple, int], ...]) -> int:
    return sum(weight for _, weight in weighted)


@lru_cache(maxsize=64)
def multiples(
    table: Multipliers, cards: tuple[Uses, ...], bets: int
) -> Counter[tuple[Multiple, ...]]:
    """The weight of each tuple of multiples, one for each bet, given the distinct cards dealt."""
    by_strikes: Counter[tuple[int, tuple[Multiple, ...]]] = Counter({(0, (1,) * bets): 1})
    most = max(size for size, _ in table.cards)
    for uses in cards:
        growing = [item for item in by_strikes.items() if item[0][0] < most]
        check_products(len(growing) * len(table.times))
        for (struck, products), weight in growing:
            for times, often in table.times:
                grown = tuple(each * times**used for each, used in zip(products, uses, strict=True))
                by_strikes[struck + 1, grown] += weight * often
    # The weight of striking just so many given cards of those dealt, and no other of them.
    share, others = table.total // _sum(table.cards), len(DECK) - len(cards)
    exactly = [
        sum(
            weight * share // comb(len(DECK), size) * comb(others, size - struck)
            for size, weight in table.cards
            if size >= struck
        )
        // _sum(table.times) ** struck
        for struck in range(len(cards) + 1)
    ]
    found: Counter[tuple[Multiple, ...]] = Counter()
    for (struck, products), weight in by_strikes.items():
        found[products] += weight * exactly[struck]
    return +found
