"""One round of the game."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from exact_odds.game.cards import Card, total_of
from exact_odds.game.tableau import Tableau

HANDS: tuple[str, str] = ("player", "banker")
OUTCOMES = ("player", "banker", "tie")
SHOE = "shoe"


class Position(NamedTuple):
    """A card's place, from 0, in a hand or in the order of the SHOE."""

    hand: str
    order: int


class Coup(NamedTuple):
    player: tuple[Card, ...]
    banker: tuple[Card, ...]


NO_CARDS = Coup((), ())
FIRST = Position("player", 0)  # the card that a tableau may print


def deal(cards: Iterator[Card], tableau: Tableau) -> Coup:
    """Deal Player, Banker, Player, Banker, then the third cards that the tableau asks for."""
    opening = [tableau.printed or next(cards), next(cards), next(cards), next(cards)]
    player, banker = opening[0::2], opening[1::2]
    totals = total_of(player), total_of(banker)
    if tableau.player_draws(*totals):
        player.append(next(cards))
    if tableau.banker_draws(*totals, player[2].value if player[2:] else None):
        banker.append(next(cards))
    return Coup(tuple(player), tuple(banker))


def dealing_order(tableau: Tableau, player_draws: bool, banker_draws: bool) -> list[Position]:
    """Where `deal` puts each card of the shoe in turn."""
    opening = [Position(hand, order) for order in (0, 1) for hand in HANDS]
    drawing = compress(HANDS, (player_draws, banker_draws))
    return [*opening[bool(tableau.printed) :], *(Position(hand, 2) for hand in drawing)]


def placed(coup: Coup) -> list[tuple[Position, Card]]:
    return [
        (Position(hand, order), card)
        for hand, cards in zip(HANDS, coup, strict=True)
        for order, card in enumerate(cards)
    ]


def winner(player_total: int, banker_total: int) -> str:
    if player_total == banker_total:
        return "tie"
    return "player" if player_total > banker_total else "banker"
