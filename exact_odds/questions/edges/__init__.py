"""The house edge of Player, Banker and Tie, or of any bets."""

from collections.abc import Container
from functools import lru_cache
from typing import Unpack

from exact_odds.bets.bet import Bet
from exact_odds.bets.expression import Expression
from exact_odds.engine.joint import Coups, joint, marginals
from exact_odds.errors import LimitError, Problem, warn
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.options import BETS, COUP, GAME, MONEY
from exact_odds.pricing.assumptions import Assumptions, Options, assume
from exact_odds.pricing.odds import no_such_coup, odds_by_line, odds_of
from exact_odds.questions import Question
from exact_odds.questions.edges.result import Analysis
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import quoted

TOPIC = "Look up the odds"


def analyze(shoe: ShoeSource | None = None, **options: Unpack[Options]) -> Analysis:
    """The exact odds of one coup, and of each bet on it.

    The defaults are eight decks, the standard tableau, the Player, Banker and Tie bets, Tie at
    8 to 1 and 5% commission. Each option reads what the command-line option of its name reads.

    >>> analyze(decks=6, tie_pays=8).bets["banker"].house_edge
    Fraction(460294100, 43594702723)
    """
    return analysis_of(assume(shoe, options, in_money=True))


def analysis_of(assumptions: Assumptions) -> Analysis:
    shoe, outcome_names = assumptions.shoe, assumptions.game.outcomes
    # The outcome has no key. It is counted with the bets, since most of them read only totals.
    selectors = {key: bet.selector for key, bet in assumptions.bets.items()}
    wanted: dict[str | None, Expression] = {None: assumptions.vocabulary.outcome}
    found = marginals(wanted | selectors, shoe, assumptions.coups)
    if not (total := sum(found[None].values())):
        raise no_such_coup(assumptions)
    outcomes = {
        name: odds_of(found[None].get(place, 0), total, assumptions)
        for place, name in enumerate(outcome_names)
    }
    bets = {key: odds_by_line(key, assumptions, found[key]) for key in assumptions.bets}
    for key, bet in assumptions.bets.items():
        _warn_of_unreachable_lines(key, bet, found[key], assumptions.tableau)
    return Analysis(assumptions, assumptions.shown_ways(total), outcomes, bets)


@lru_cache(maxsize=256)
def _reachable(selector: Expression, tableau: Tableau) -> set[int]:
    try:
        return {line for (line,) in joint([selector], Shoe.from_decks("inf"), Coups(tableau))}
    except LimitError:  # affordable only on the given shoe, so its word must do
        return set()


def _warn_of_unreachable_lines(
    key: str, bet: Bet, matched: Container[int], tableau: Tableau
) -> None:
    """A line that this shoe or these conditions rule out is no mistake; one that all do, is."""
    printed = tableau.player_first_card
    when = f" with the printed {printed} as Player's first card" if printed else ""
    for place, line in enumerate(bet.lines):
        if place not in matched and place not in _reachable(bet.selector, tableau):
            where = f"{key}, line {place + 1} ({quoted(line.name)})"
            text = (
                f"no coup can reach this line{when}. Its condition never holds, or an earlier line"
                " always matches first."
            )
            warn(Problem(text, (where,), "bets", ("line", place)))


QUESTION = Question(
    "edges",
    analyze,
    [*GAME, *BETS, *MONEY, *COUP],
    examples=[
        "--decks 6 --tie-pays 8",
        '--remove "5=12 K=3" --bet dragon-7',
    ],
)
