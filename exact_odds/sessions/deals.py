"""What the house gives back of a final loss."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exact_odds.enclosed import Enclosed
from exact_odds.sessions.ending import ZERO, Ending


class Tier(NamedTuple):
    """The highest tier that a loss reaches pays its rate on the whole of it."""

    loss: Fraction
    rate: Fraction


Tiers = tuple[Tier, ...]  # ascending in both


def flat_rate(tiers: Tiers) -> Fraction | None:
    """The rate, if it is the same on every loss."""
    return tiers[0].rate if len(tiers) == 1 and not tiers[0].loss else None


def expected_rebate(ending: Ending, tiers: Tiers) -> Enclosed:
    rises = pairwise([Tier(Fraction(0), Fraction(0)), *tiers])
    return sum(
        (ending.expected_loss_from(t.loss) * (t.rate - below.rate) for below, t in rises), ZERO
    )
