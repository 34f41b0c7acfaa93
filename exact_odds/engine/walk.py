"""The enumerator: it deals every ordered draw of six cards by the rules, and counts the ways."""

from collections.abc import Iterator, Sequence
from operator import mul

from exact_odds.game.cards import VALUES, Card
from exact_odds.game.shoe import DRAW_SIZE, Shoe, counts_by_value, draws
from exact_odds.game.tableau import Tableau

Hand = tuple[int, int | None]  # the total of its first two cards, and the value of any third


def walk(shoe: Shoe, tableau: Tableau) -> Iterator[tuple[Hand, Hand, int]]:
    """Each Player hand against each Banker hand, with the number of draws that deal them."""
    opening = 3 if tableau.printed else 4  # some games print Player's first card on the table
    # A draw is six cards. After no third card, one or two, these are the ways to draw the rest.
    unused = [draws(shoe, DRAW_SIZE - used, after=used) for used in range(opening, opening + 3)]
    start = Deals([1], [[count] for count in counts_by_value(shoe)], 0 if shoe.infinite else 1)
    # The ways to deal some cards are the same in any order, so each hand is dealt whole.
    for player in VALUES:
        player_dealt = start.then_hand(player, printed=tableau.printed)
        for banker in VALUES:
            both_dealt = player_dealt.then_hand(banker)
            for player_third in VALUES if tableau.player_draws(player, banker) else [None]:
                deals = both_dealt.then_card(player_third)
                banker_draws = tableau.banker_draws(player, banker, player_third)
                thirds = [player_third is not None, banker_draws].count(True)
                for banker_third in VALUES if banker_draws else [None]:
                    ways = deals.ways_with(banker_third) * unused[thirds]
                    yield (player, player_third), (banker, banker_third), ways


class Deals:
    """Several deals of the first few cards, side by side."""

    def __init__(self, ways: list[int], left: list[Sequence[int]], taken: int) -> None:
        self.ways = ways  # of each deal
        self.left = left  # by value: how many such cards each deal leaves in the shoe
        self.taken = taken  # what dealing a card takes off its count: 0 from the infinite shoe

    def ways_with(self, value: int | None) -> int:
        """The ways of all the deals together, each followed by a card of this value, if any."""
        return sum(self.ways if value is None else map(mul, self.ways, self.left[value]))

    def then_card(self, value: int | None) -> "Deals":
        if value is None:
            return self
        left = self.left.copy()
        left[value] = [count - self.taken for count in left[value]]
        return Deals(list(map(mul, self.ways, self.left[value])), left, self.taken)

    def then_hand(self, total: int, printed: Card | None = None) -> "Deals":
        """Each deal, followed by each two cards that make this total, in either order."""
        if printed:
            return self.then_card((total - printed.value) % 10)
        pairs = [(low, high) for low in VALUES if low <= (high := (total - low) % 10)]
        all_ways, shoes = [], []
        for ways, shoe in zip(self.ways, zip(*self.left, strict=True), strict=True):
            for low, high in pairs:
                left = list(shoe)
                left[low] -= self.taken
                all_ways.append(ways * shoe[low] * left[high] * (1 if low == high else 2))
                left[high] -= self.taken
                shoes.append(left)
        return Deals(all_ways, list(zip(*shoes, strict=True)), self.taken)
