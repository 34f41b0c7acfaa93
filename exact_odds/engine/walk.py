"""The enumerator. It counts every ordered draw of six cards, by the hands that the rules deal."""

from collections.abc import Iterator
from itertools import product

from exact_odds.game.cards import VALUES, Card
from exact_odds.game.shoe import DRAW_SIZE, Shoe, counts_by_value, draws
from exact_odds.game.tableau import Tableau

Hand = tuple[int, int | None]  # the total of its first two cards, and the value of any third
Deal = tuple[int, list[int]]  # its number of ways, and how many cards of each value it leaves


def walk(shoe: Shoe, tableau: Tableau) -> Iterator[tuple[Hand, Hand, int]]:
    """Yield each `Hand` of Player and of Banker that the rules allow, with their ways together."""
    taken = 0 if shoe.infinite else 1  # what dealing a card takes off its count

    def then_card(deals: list[Deal], value: int) -> list[Deal]:
        """Continue each deal with a card of this value."""
        continued = []
        for ways, counts in deals:
            left = counts.copy()
            left[value] -= taken
            continued.append((ways * counts[value], left))  # 0 ways, once the value has run out
        return continued

    def then_hand(deals: list[Deal], total: int, printed: Card | None = None) -> list[Deal]:
        """Continue each deal with each pair of values that makes this total."""
        if printed:  # some games print Player's first card on the table, so it is not dealt
            return then_card(deals, (total - printed.value) % 10)
        continued = []
        for first in VALUES:
            second = (total - first) % 10
            if first <= second:  # a pair is dealt once, and counted for both its orders
                orders = 1 if first == second else 2
                for ways, left in then_card(then_card(deals, first), second):
                    continued.append((ways * orders, left))
        return continued

    # Every draw has six cards, so a shorter coup counts once for each way to draw the rest.
    # rest[n] is the number of those ways after a coup with n third cards.
    opening = 3 if tableau.printed else 4
    rest = [draws(shoe, DRAW_SIZE - opening - n, after=opening + n) for n in (0, 1, 2)]

    # The ways to deal some cards are the same in any order, so each hand is dealt whole.
    no_cards = [(1, counts_by_value(shoe))]
    for player, banker in product(VALUES, VALUES):
        openings = then_hand(then_hand(no_cards, player, tableau.printed), banker)
        player_thirds = VALUES if tableau.player_draws(player, banker) else [None]
        for player_third in player_thirds:
            deals = openings if player_third is None else then_card(openings, player_third)
            drawn = 0 if player_third is None else 1
            if tableau.banker_draws(player, banker, player_third):
                for banker_third in VALUES:
                    all_ways = sum([ways * counts[banker_third] for ways, counts in deals])
                    yield (player, player_third), (banker, banker_third), all_ways * rest[drawn + 1]
            else:
                all_ways = sum([ways for ways, _ in deals])
                yield (player, player_third), (banker, None), all_ways * rest[drawn]
