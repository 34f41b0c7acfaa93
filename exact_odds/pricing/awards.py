"""A bet's greatest and rarest wins, which decide how long a sample of it must be."""

from fractions import Fraction

from exact_odds.pricing.odds import BetOdds, LineOdds

FEWEST_HITS = 10  # the usual rule of thumb for a normal approximation


def top_award(odds: BetOdds) -> tuple[Fraction, Fraction] | None:
    """The greatest win to 1, multipliers included, and its probability."""
    top = max(odds.before_fee.weights)
    return (top, odds.before_fee.chance(lambda win: win == top)) if top > 0 else None


def rarest_award(odds: BetOdds) -> LineOdds | None:
    awards = (line for line in odds.lines if line.pays > 0 and line.probability)
    return min(awards, key=lambda line: line.probability, default=None)
