"""A game says who holds the cards, how many each gets and how they rank. A coup is one round."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

from exact_odds.game.cards import Card, total_of
from exact_odds.game.shoe import DRAW_SIZE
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


class Game(NamedTuple):
    """A game's hands and payouts. Punto banco has no fixed `cards`. Make one with `load_game`."""

    name: str
    hands: tuple[str, str]
    cards: int | None  # to each hand in turn
    ranking: tuple[str, ...]  # of `hand`, compared in order: higher, or true, wins
    decks: int = 8
    tie_pays: Fraction = Fraction(8)
    tie_loses: Fraction = Fraction(0)  # of a bet on a hand
    commission: Fraction = Fraction(0)
    burn: int = 0  # unseen, before each coup
    rule: str | None = None
    source: str | None = None

    @property
    def draws(self) -> bool:
        return self.cards is None

    @property
    def outcomes(self) -> tuple[str, str, str]:
        return (*self.hands, "tie")

    @property
    def most_cards(self) -> int:
        """The most cards that one coup can use."""
        return DRAW_SIZE if self.cards is None else 2 * self.cards


PUNTO_BANCO = Game("Punto banco", HANDS, None, ("hand.total",), commission=Fraction(1, 20))


def dealt(cards: Iterator[Card], game: Game, tableau: Tableau) -> Coup:
    """Deal one coup: to each hand in turn, and then any third cards that the tableau asks for."""
    if not game.draws:
        taken = [next(cards) for _ in range(game.most_cards)]
        return Coup(tuple(taken[0::2]), tuple(taken[1::2]))
    opening = [tableau.printed or next(cards), next(cards), next(cards), next(cards)]
    player, banker = opening[0::2], opening[1::2]
    totals = total_of(player), total_of(banker)
    if tableau.player_draws(*totals):
        player.append(next(cards))
    if tableau.banker_draws(*totals, player[2].value if player[2:] else None):
        banker.append(next(cards))
    return Coup(tuple(player), tuple(banker))


def dealing_order(tableau: Tableau, player_draws: bool, banker_draws: bool) -> list[Position]:
    """List the position to which `dealt` gives each card of the shoe in turn."""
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


def label_of(outcome: str) -> str:
    return "Tie" if outcome == "tie" else f"{outcome.title()} wins"
