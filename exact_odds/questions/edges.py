"""The house edge of Player, Banker and Tie, or of any bets."""

from exact_odds.document.analysis import Analysis, analysis_of
from exact_odds.options import taking
from exact_odds.options.shared import OddsOptions
from exact_odds.pricing.assumptions import assume
from exact_odds.questions import Question


@taking(OddsOptions)
def analyze(options: OddsOptions) -> Analysis:
    """The exact odds of one coup, and of each bet on it.

    The defaults are eight decks, the standard tableau, the Player, Banker and Tie bets, Tie at
    8 to 1 and 5% commission. Each option reads what the command-line option of its name reads.

    >>> analyze(decks=6, tie_pays=8).bets["banker"].house_edge
    Fraction(460294100, 43594702723)
    """
    return analysis_of(assume(options, in_money=True))


QUESTION = Question(
    "edges",
    analyze,
    examples={
        "What are the edges at six decks?": "--decks 6 --tie-pays 8",
        "What is Dragon 7 worth with some cards out?": '--remove "5=12 K=3" --bet dragon-7',
    },
)
