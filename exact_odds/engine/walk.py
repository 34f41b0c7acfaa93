"""The enumerator in plain integers: every ordered draw of six cards, by value.

Draws with the same two-card totals and the same third values cannot differ in any total, so they
are counted together as one case. The standard tableau has 3,394.
"""

from collections.abc import Iterator, Sequence
from operator import mul

from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import DRAW_SIZE, Shoe, counts_by_value, draws
from exact_odds.game.tableau import Tableau, third_card_choices

Case = tuple[int, int, int | None, int | None]  # both two-card totals, then both third values
Dealt = tuple[int, list[int]]  # the ways to deal some cards, and the counts that they leave


def walk(shoe: Shoe, tableau: Tableau) -> Iterator[tuple[Case, int]]:
    """Each case, with the number of six-card draws that give it."""
    gone = 0 if shoe.infinite else 1  # what dealing a card takes off its count
    opened = 3 if tableau.printed else 4
    # By the number of third cards: the ways to fill the places that the coup leaves unused.
    unused = [draws(shoe, DRAW_SIZE - used, after=used) for used in range(opened, opened + 3)]
    for player in VALUES:
        if tableau.printed:
            player_hands = _deal_card(counts_by_value(shoe), player - tableau.printed.value, gone)
        else:
            player_hands = _deal_hand([(1, counts_by_value(shoe))], player, gone)
        for banker in VALUES:
            # Each way to open with these totals, and how many of each value it leaves.
            openings, lefts = zip(*_deal_hand(player_hands, banker, gone), strict=True)
            left = list(zip(*lefts, strict=True))
            for third, banker_draws in third_card_choices(tableau, player, banker):
                ways = openings if third is None else list(map(mul, openings, left[third]))
                if not banker_draws:
                    yield (player, banker, third, None), sum(ways) * unused[third is not None]
                    continue
                for last in VALUES:
                    total = sum(map(mul, ways, left[last]))
                    if last == third:  # Player's third card is no longer there
                        total -= gone * sum(ways)
                    yield (player, banker, third, last), total * unused[1 + (third is not None)]


def _deal_hand(so_far: Sequence[Dealt], total: int, gone: int) -> list[Dealt]:
    """Go on from each deal with each pair of values that makes this total, in either order."""
    pairs = [(first, (total - first) % 10) for first in VALUES if first <= (total - first) % 10]
    dealt = []
    for ways, counts in so_far:
        for first, second in pairs:
            left = counts.copy()
            left[first] -= gone
            hands = counts[first] * left[second] * (1 if first == second else 2)
            left[second] -= gone
            dealt.append((ways * hands, left))
    return dealt


def _deal_card(counts: list[int], points: int, gone: int) -> list[Dealt]:
    left = counts.copy()
    left[points % 10] -= gone
    return [(counts[points % 10], left)]
