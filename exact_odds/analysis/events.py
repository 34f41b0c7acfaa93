"""Probabilities that involve no bet."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from exact_odds.analysis.edges import Odds, odds_of, shown_ways, tally_coups
from exact_odds.assumptions import Assumptions, CoupOptions, assume
from exact_odds.bets.condition import parse_condition
from exact_odds.bets.expression import apply
from exact_odds.bets.facts import TOTALS
from exact_odds.engine.tally import require_detail
from exact_odds.errors import located
from exact_odds.game.cards import VALUES
from exact_odds.inputs.shoes import ShoeSource


@dataclass(frozen=True)
class Scores:
    """`scores[p][b]` is the chance that Player ends on p and Banker on b."""

    assumptions: Assumptions
    total_ways: int | None
    scores: tuple[tuple[Odds, ...], ...]


@dataclass(frozen=True)
class Chance:
    assumptions: Assumptions
    condition: str
    total_ways: int | None
    ways: int | None
    probability: Fraction


def scores(shoe: ShoeSource | None = None, **options: Unpack[CoupOptions]) -> Scores:
    """The probability of each final Player total against each final Banker total."""
    return scores_of(assume(shoe, options, CoupOptions))


def scores_of(assumptions: Assumptions) -> Scores:
    player, banker = TOTALS
    ways, total = tally_coups(apply("add", apply("mul", player, 10), banker, 1), assumptions)
    rows = tuple(
        tuple(odds_of(ways.get(10 * p + b + 1, 0), total, assumptions.shoe) for b in VALUES)
        for p in VALUES
    )
    return Scores(assumptions, shown_ways(total, assumptions.shoe), rows)


def chance(
    shoe: ShoeSource | None = None, *, condition: str, **options: Unpack[CoupOptions]
) -> Chance:
    """The probability that a coup meets `condition`."""
    assumptions = assume(shoe, options, CoupOptions)
    with located("the condition"):
        event = parse_condition(condition)
        require_detail(event.expression, assumptions.shoe.detail)
    ways, total = tally_coups(apply("add", event.expression, 1), assumptions)
    odds = odds_of(ways.get(2, 0), total, assumptions.shoe)
    total_ways = shown_ways(total, assumptions.shoe)
    return Chance(assumptions, event.text, total_ways, odds.ways, odds.probability)
