"""Counts draws, by the cheapest method that can see what an expression reads."""

from functools import lru_cache
from typing import TYPE_CHECKING

from exact_odds.bets.expression import Expression
from exact_odds.bets.traversal import detail_read
from exact_odds.engine import cases
from exact_odds.errors import DetailError
from exact_odds.game.cards import DECK, Detail
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau

if TYPE_CHECKING:
    from exact_odds.engine.polynomial import Polynomial
    from exact_odds.engine.suits import SuitSplit

WHOLE_DECK = tuple(range(len(DECK)))


def tally(expression: Expression, shoe: Shoe, tableau: Tableau) -> dict[int, int]:
    """The ways for each positive value of `expression`; draws where it is 0 are left out.

    For the infinite shoe, ways are draws with replacement from one deck.
    """
    require_detail(expression, shoe.detail)
    if cases.suffice_for(expression):
        return cases.tally(expression, shoe, tableau)
    return plan(expression, tableau, cards_in(shoe)).tally(shoe)


def cards_in(shoe: Shoe) -> tuple[int, ...]:
    return tuple(place for place, count in enumerate(shoe.counts) if count)


def require_detail(expression: Expression, known: Detail) -> None:
    if lacking := known.lacks(detail_read(expression)):
        example = "Kh=8" if "suits" in lacking else "10=32 J=32 Q=32 K=32"
        raise DetailError(
            f"it needs {lacking}, which the shoe does not know. Give them for every card of the"
            f" shoe and every card removed, as in '{example}'."
        )


@lru_cache(maxsize=64)
def plan(
    expression: Expression, tableau: Tableau, cards: tuple[int, ...] = WHOLE_DECK
) -> "Polynomial | SuitSplit":
    """The work that does not depend on the counts, for any shoe made of these places in DECK."""
    # Imported here because numpy alone takes longer to load than the main bets take to price.
    from exact_odds.engine.grid import MAX_CELLS, CardClasses, tables_in
    from exact_odds.engine.patterns import split_by_draws
    from exact_odds.engine.polynomial import Polynomial
    from exact_odds.engine.suits import SuitSplit

    patterns = split_by_draws(expression, tableau)
    classes = CardClasses(tables_in(pattern.expression for pattern in patterns), cards)
    if all(classes.size ** len(pattern.positions) <= MAX_CELLS for pattern in patterns):
        return Polynomial(patterns, classes)
    return SuitSplit(patterns, cards)
