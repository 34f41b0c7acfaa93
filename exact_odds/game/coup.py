"""One round of the game."""

from collections.abc import Iterator
from typing import NamedTuple

from exact_odds.game.cards import Card, total_of
from exact_odds.game.tableau import Tableau

HANDS = ("player", "banker")
OUTCOMES = ("player", "banker", "tie")


class Coup(NamedTuple):
    player: tuple[Card, ...]
    banker: tuple[Card, ...]


def deal(cards: Iterator[Card], tableau: Tableau) -> Coup:
    """Deal Player, Banker, Player, Banker, then the third cards that the tableau asks for."""
    opening = [next(cards) for _ in range(4)]
    player, banker = opening[0::2], opening[1::2]
    totals = total_of(player), total_of(banker)
    if tableau.player_draws(*totals):
        player.append(next(cards))
    if tableau.banker_draws(*totals, player[2].value if player[2:] else None):
        banker.append(next(cards))
    return Coup(tuple(player), tuple(banker))
