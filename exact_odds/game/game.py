"""A game: who holds the cards, how many each gets, and how the hands rank."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from exact_odds.game.cards import Card
from exact_odds.game.coup import HANDS, Coup, deal
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.game.tableau import Tableau


class Game(NamedTuple):
    """Punto banco draws by a tableau, and has no `cards`. Make any other with `load_game`."""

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
        """That a coup can use."""
        return DRAW_SIZE if self.cards is None else 2 * self.cards


PUNTO_BANCO = Game("Punto banco", HANDS, None, ("hand.total",), commission=Fraction(1, 20))


def label_of(outcome: str) -> str:
    return "Tie" if outcome == "tie" else f"{outcome.title()} wins"


def dealt(cards: Iterator[Card], game: Game, tableau: Tableau) -> Coup:
    """The two hands of one coup, in the game's order."""
    if game.draws:
        return deal(cards, tableau)
    taken = [next(cards) for _ in range(game.most_cards)]
    return Coup(tuple(taken[0::2]), tuple(taken[1::2]))
