"""The enumerator in plain integers: every ordered draw of six cards, by value.

Draws with the same two-card totals and the same third values cannot differ in any total, so they
are counted together as one case. The standard tableau has 3,394.
"""

from functools import cache, cached_property, partial
from itertools import combinations

from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import DRAW_SIZE, Shoe, counts_by_value, draws
from exact_odds.game.tableau import Tableau, choices_by_totals

Hands = tuple[tuple[int, int, int], ...]  # each is two values, and how many orders they have

_PAIRS = [(a, b, 1 if a == b else 2) for a in VALUES for b in VALUES[a:]]
_HANDS = [tuple((a, b, n) for a, b, n in _PAIRS if (a + b) % 10 == total) for total in VALUES]
_PRINTED = 10  # a card printed on the table is dealt as an eleventh value, of which there is one


def walk(shoe: Shoe, tableau: Tableau) -> list[int]:
    """The six-card draws that give each case: by both totals, then by both third values."""
    opened = 3 if (printed := tableau.printed) else 4
    # By the number of third cards: the ways to fill the places that the coup leaves unused.
    unused = [draws(shoe, DRAW_SIZE - used, after=used) for used in range(opened, opened + 3)]
    deal = cache(partial(_Openings, [*counts_by_value(shoe), 1], 0 if shoe.infinite else 1))
    found = []
    for (player, banker), choices in choices_by_totals(tableau).items():
        hands = (((player - printed.value) % 10, _PRINTED, 1),) if printed else _HANDS[player]
        openings = deal(*sorted([hands, _HANDS[banker]]))  # who holds which changes no count
        for third, banker_draws in choices:
            if third is None:
                lasts = openings.fifth if banker_draws else [openings.ways]
            else:
                lasts = openings.sixth(third) if banker_draws else [openings.fifth[third]]
            fillings = unused[(third is not None) + banker_draws]
            found += lasts if fillings == 1 else [ways * fillings for ways in lasts]
    return found


class _Openings:
    """The ways to deal one of `hands` and one of `others`, and to go on with each value."""

    def __init__(self, counts: list[int], gone: int, hands: Hands, others: Hands) -> None:
        self.counts, self.gone = counts, gone  # `gone` is what dealing a card takes off its count
        deals = {}
        for a, b, orders in hands:
            left = counts.copy()
            left[a] -= gone
            first_hand = orders * counts[a] * left[b]
            left[b] -= gone
            for c, d, more in others:
                deals[a, b, c, d] = first_hand * more * left[c] * (left[d] - gone * (c == d))
        self.ways = sum(deals.values())
        self.taken = deals if gone else {}  # the ways in which each four values are out
        self.out = out = [0] * len(counts)  # the cards out of each value, summed over those ways
        for cards, ways in self.taken.items():
            for value in cards:
                out[value] += ways
        self.fifth = [self.ways * counts[v] - out[v] for v in VALUES]

    @cached_property
    def both_out(self) -> list[list[int]]:
        """The same sum, of a card of one value with a later card of another."""
        both = [[0] * len(self.counts) for _ in self.counts]
        for cards, ways in self.taken.items():
            for one, other in combinations(cards, 2):
                both[one][other] += ways
        return both

    def sixth(self, fifth: int) -> list[int]:
        """By value: the sum of (count - out) of the fifth times (count - out) of the sixth."""
        before, counts, out, both = self.fifth[fifth], self.counts, self.out, self.both_out
        held, beside = counts[fifth], both[fifth]
        ways = [before * counts[v] - held * out[v] + beside[v] + both[v][fifth] for v in VALUES]
        ways[fifth] += out[fifth]  # each card paired with itself, which `both` leaves out
        ways[fifth] -= self.gone * before  # the fifth card is out too
        return ways
