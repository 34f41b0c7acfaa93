"""The enumerator in plain integers: every ordered draw of six cards, by value.

Draws with the same two-card totals and the same third values cannot differ in any total, so they
are counted together as one case. The standard tableau has 3,394.
"""

from collections.abc import Iterator
from functools import cache, partial

from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import DRAW_SIZE, Shoe, counts_by_value, draws
from exact_odds.game.tableau import Tableau, third_card_choices

Case = tuple[int, int, int | None, int | None]  # both two-card totals, then both third values
Hands = tuple[tuple[int, int, int], ...]  # each is two values, and how many orders they have

_PAIRS = [(a, b, 1 if a == b else 2) for a in VALUES for b in VALUES[a:]]
_HANDS = [tuple(pair for pair in _PAIRS if sum(pair[:2]) % 10 == total) for total in VALUES]
_PRINTED = 10  # a card printed on the table is dealt as an eleventh value, of which there is one


def walk(shoe: Shoe, tableau: Tableau) -> Iterator[tuple[Case, int]]:
    """Each case, with the number of six-card draws that give it."""
    opened = 3 if (printed := tableau.printed) else 4
    # By the number of third cards: the ways to fill the places that the coup leaves unused.
    unused = [draws(shoe, DRAW_SIZE - used, after=used) for used in range(opened, opened + 3)]
    deal = cache(partial(_Openings, [*counts_by_value(shoe), 1], 0 if shoe.infinite else 1))
    for player in VALUES:
        hands = (((player - printed.value) % 10, _PRINTED, 1),) if printed else _HANDS[player]
        for banker in VALUES:
            openings = deal(*sorted([hands, _HANDS[banker]]))  # who holds which changes no count
            for third, banker_draws in third_card_choices(tableau, player, banker):
                drew = third is not None
                if banker_draws:
                    lasts = openings.fifth if third is None else openings.sixth(third)
                    for last in VALUES:
                        yield (player, banker, third, last), lasts[last] * unused[drew + 1]
                else:
                    ways = openings.ways if third is None else openings.fifth[third]
                    yield (player, banker, third, None), ways * unused[drew]


class _Openings:
    """The ways to deal one of `hands` and one of `others`, and to go on with each value."""

    def __init__(self, counts: list[int], gone: int, hands: Hands, others: Hands) -> None:
        self.counts, self.gone = counts, gone  # `gone` is what dealing a card takes off its count
        self.ways = 0
        # Summed over all those ways: the cards out of one value, times the cards out of another.
        self.both_out = both_out = [[0] * len(counts) for _ in counts]
        for a, b, orders in hands:
            left = counts.copy()
            left[a] -= gone
            first_hand = orders * counts[a] * left[b]
            left[b] -= gone
            for c, d, more in others:
                ways = first_hand * more * left[c] * (left[d] - gone if c == d else left[d])
                self.ways += ways
                for row in both_out[a], both_out[b], both_out[c], both_out[d]:
                    row[a] += ways
                    row[b] += ways
                    row[c] += ways
                    row[d] += ways
        self.out = [sum(row) // 4 for row in both_out]  # the same sum, of one value's cards out
        self.fifth = [self.ways * counts[v] - gone * self.out[v] for v in VALUES]

    def sixth(self, fifth: int) -> list[int]:
        """By value: the sum of (count - out) of the fifth times (count - out) of the sixth."""
        before, counts, both = self.fifth[fifth], self.counts, self.both_out[fifth]
        lost = [counts[fifth] * self.out[v] - both[v] for v in VALUES]
        lost[fifth] += before  # the fifth card is out too
        return [before * counts[v] - self.gone * lost[v] for v in VALUES]
