"""A bet: lines, of which the first that matches pays."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exact_odds.bets.condition import CardList, Condition
from exact_odds.bets.expression import TRUE, Expression, first_match, negation
from exact_odds.bets.facts import turns_read
from exact_odds.bets.multipliers import Multiple, Multipliers
from exact_odds.bets.traversal import detail_read
from exact_odds.game.cards import BY_CARD, Detail
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.tableau import Tableau

LOSE = Fraction(-1)
REMAINDER = "Anything else"
NOT_OFFERED = -1  # in place of a line

Hit = tuple[int, Multiple]  # the line that matches, and what multiplies its win


class Line(NamedTuple):
    name: str
    when: Condition
    pays: Fraction | None  # to 1, before commission; None follows the Tie payout
    commission: bool = False
    jackpot: Fraction = Fraction(0)  # the share of it that is paid as well
    envy: Fraction = Fraction(0)  # an amount, to each other bettor
    multiplied_by: CardList | None = None
    for_one: bool = False  # how the payout was typed, and so is shown


@dataclass(frozen=True, repr=False)
class Bet:
    """A paytable and its conditions. Make one with `load_bet`."""

    name: str
    lines: tuple[Line, ...]
    offered: Condition | None = None
    rule: str | None = None
    source: str | None = None
    fee: Fraction = Fraction(0)
    multipliers: Multipliers | None = None
    tableau: str | None = None  # the catalog's name of the only one that it is dealt under
    game: Game = PUNTO_BANCO
    other_names: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Bet: {self.name}>"

    @cached_property
    def selector(self) -> Expression:
        """The place of the line that a coup matches, the losing remainder last; or NOT_OFFERED."""
        withheld = negation(self.offered.expression if self.offered else TRUE)
        return first_match([withheld, *(line.when.expression for line in self.lines)], NOT_OFFERED)


def detail_needed(bet: Bet) -> Detail:
    return BY_CARD if bet.multipliers else detail_read(bet.selector)


def line_names(bet: Bet) -> list[str]:
    """The lines' names, ending with the losing remainder's."""
    return [*(line.name for line in bet.lines), REMAINDER]


def follows_tie_pays(bet: Bet) -> bool:
    return any(line.pays is None for line in bet.lines)


def takes_commission(bet: Bet) -> bool:
    return any(line.commission for line in bet.lines)


def has_jackpot(bet: Bet) -> bool:
    return any(line.jackpot for line in bet.lines)


def has_envy(bet: Bet) -> bool:
    return any(line.envy for line in bet.lines)


def pays_amounts(bet: Bet) -> bool:
    """Whether some win is not in proportion to the stake."""
    return has_jackpot(bet) or has_envy(bet)


def options_needed(bet: Bet) -> dict[str, str]:
    """By keyword: the value that it must have, or "" for any."""
    needed = {"tableau": bet.tableau} if bet.tableau else {}
    return needed | {"jackpot": ""} if has_jackpot(bet) else needed


def is_shown_by_every_coup(bet: Bet, tableau: Tableau) -> bool:
    """Whether every coup shows all that the bet reads. None shows a card that it does not use."""
    return not bet.game.draws or max(turns_read(bet.selector), default=0) < 4 - bool(
        tableau.printed
    )
