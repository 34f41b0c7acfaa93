"""Probabilities that involve no bet."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from exact_odds.analysis.edges import Odds, counted, odds_of, shown_ways
from exact_odds.assumptions import Assumptions, CoupOptions, assume, check_playable
from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.bets.condition import Condition, parse_condition
from exact_odds.bets.expression import apply, lookup, negation
from exact_odds.bets.facts import TOTALS
from exact_odds.bets.settlement import Terms
from exact_odds.bets.traversal import require_detail
from exact_odds.catalog import bet_names, load_bet
from exact_odds.errors import located
from exact_odds.game.cards import VALUES
from exact_odds.game.tableau import Tableau
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result


@dataclass(frozen=True)
class Scores(Result):
    """`scores[p][b]` is the chance that Player ends on p and Banker on b."""

    assumptions: Assumptions
    total_ways: int | None
    scores: tuple[tuple[Odds, ...], ...]


@dataclass(frozen=True)
class Chance(Result):
    assumptions: Assumptions
    condition: str
    total_ways: int | None
    ways: int | None
    probability: Fraction


def scores(shoe: ShoeSource | None = None, **options: Unpack[CoupOptions]) -> Scores:
    """The probability of each final Player total against each final Banker total.

    >>> scores().scores[9][9].ways
    55146054060032
    """
    return scores_of(assume(shoe, options, CoupOptions))


def scores_of(assumptions: Assumptions) -> Scores:
    ways = counted(TOTALS, assumptions)
    total = sum(ways.values())
    rows = tuple(
        tuple(odds_of(ways.get((p, b), 0), total, assumptions.shoe) for b in VALUES) for p in VALUES
    )
    return Scores(assumptions, shown_ways(total, assumptions.shoe), rows)


def chance(
    shoe: ShoeSource | None = None, *, condition: str, **options: Unpack[CoupOptions]
) -> Chance:
    """The probability that a coup meets `condition`, or that the catalog bet so named wins.

    >>> chance(condition="player.pair").probability
    Fraction(31, 415)
    """
    assumptions = assume(shoe, options, CoupOptions)
    event = read_event(condition, assumptions, "the condition")
    # Negated, since the engine is quickest where the highest value is the commonest.
    ways = counted([negation(event.expression)], assumptions)
    total = sum(ways.values())
    odds = odds_of(ways.get((0,), 0), total, assumptions.shoe)
    total_ways = shown_ways(total, assumptions.shoe)
    return Chance(assumptions, event.text, total_ways, odds.ways, odds.probability)


def read_event(text: str, assumptions: Assumptions, place: str) -> Condition:
    """A condition, or a catalog bet's name for the coups on which it wins."""
    with located(place):
        event = _event(text, assumptions.tableau)
        require_detail(event.expression, assumptions.shoe.detail)
    return event


def _event(text: str, tableau: Tableau) -> Condition:
    name = "-".join(str(text).lower().split())
    if name == "tie" or name not in bet_names(all=True):  # as a fact, "tie" means the same
        return parse_condition(text)
    bet = load_bet(name)
    terms = Terms(jackpot=Fraction(10**9))  # so that any share of it is a win
    check_playable(name, bet, tableau, terms)
    wins = [False, *(net > 0 for net in terms.payouts(bet))]
    return Condition(f"the {name} bet wins", lookup(wins, apply("sub", bet.selector, NOT_OFFERED)))
