"""A bet: lines, of which the first that matches pays."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from exact_odds.bets.condition import Condition
from exact_odds.bets.expression import TRUE, Expression, first_match, negation
from exact_odds.bets.traversal import detail_read
from exact_odds.game.cards import Detail

LOSE = Fraction(-1)
REMAINDER = "Anything else"
NOT_OFFERED = -1  # in place of a line


class Line(NamedTuple):
    name: str
    when: Condition
    pays: Fraction | None  # to 1, before commission; None follows the Tie payout
    commission: bool = False


@dataclass(frozen=True, repr=False)
class Bet:
    """A paytable and its conditions. Make one with `load_bet`."""

    name: str
    lines: tuple[Line, ...]
    offered: Condition | None = None
    rule: str | None = None
    source: str | None = None

    def __repr__(self) -> str:
        return f"<Bet: {self.name}>"

    @cached_property
    def selector(self) -> Expression:
        """The place of the line that a coup matches, the losing remainder last; or NOT_OFFERED."""
        withheld = negation(self.offered.expression if self.offered else TRUE)
        return first_match([withheld, *(line.when.expression for line in self.lines)], NOT_OFFERED)


def detail_needed(bet: Bet) -> Detail:
    return detail_read(bet.selector)


def line_names(bet: Bet) -> list[str]:
    """The lines' names, ending with the losing remainder's."""
    return [*(line.name for line in bet.lines), REMAINDER]


def follows_tie_pays(bet: Bet) -> bool:
    return any(line.pays is None for line in bet.lines)


def takes_commission(bet: Bet) -> bool:
    return any(line.commission for line in bet.lines)
